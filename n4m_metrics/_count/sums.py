"""A sum of counts that is never changed, and yet grows at the cost of what is added."""

from typing import NamedTuple

from .. import _native
from .._read.labels import DATES, ZONED_DATES
from .._read.rows import SIDES
from .._read.vocabulary import Listed
from .counts import Counts

_MAX_ITEMS = 2**53
_HANDLE_SIZE = 64
"""What a waiting part costs in itself, in cells of 16 bytes."""
_ALWAYS_WAITING = 1 << 14
"""Small parts wait until they come to this many cells, which spreads a merge's fixed cost."""


class _Waiting(NamedTuple):
    """A linked list, whose tail several sums may share."""

    part: Counts
    earlier: "_Waiting | None"


class _Totals(NamedTuple):
    """All that an addition must check at once, although its merge may come later."""

    n: int
    size: int
    date_kinds: tuple[frozenset[str], ...]

    @classmethod
    def of(cls, counts: Counts) -> "_Totals":
        found = counts.table.summary(_native.DEFAULT_CONFIG, ("n", "cells"))
        labels = sum(len(v.labels) for v in counts.vocabularies if isinstance(v, Listed))
        kinds = (frozenset(v.kinds() & {DATES, ZONED_DATES}) for v in counts.vocabularies)
        return cls(found["n"], found["cells"] + labels + _HANDLE_SIZE, tuple(kinds))

    def plus(self, other: "_Totals") -> "_Totals":
        if self.n + other.n > _MAX_ITEMS:
            raise ValueError("the sum would have more than 2^53 items")
        pairs = list(zip(self.date_kinds, other.date_kinds, strict=True))
        for side, (mine, theirs) in zip(SIDES, pairs, strict=True):
            if mine and theirs and mine.isdisjoint(theirs):
                raise ValueError(
                    f"cannot add {side} labels that are {ZONED_DATES} to {DATES}; give both a "
                    "zone, or convert the former to UTC and remove theirs"
                )
        kinds = tuple(mine | theirs for mine, theirs in pairs)
        return _Totals(self.n + other.n, self.size + other.size, kinds)


class _State(NamedTuple):
    merged: Counts
    waiting: _Waiting | None = None
    merged_size: int = 0
    totals: _Totals | None = None  # a sum that is never added to does not need them


class Sum:
    """Parts wait until they are as large as what is merged already, so each cell is merged a
    bounded number of times on average. Reading merges them and keeps the result; threads that race
    to do so store equal states."""

    __slots__ = ("_state",)

    def __init__(self, counts: Counts) -> None:
        self._state = _State(counts)

    def _measured(self) -> tuple[_State, _Totals]:
        state = self._state
        if (totals := state.totals) is None:
            totals = _Totals.of(state.merged)
            state = self._state = _State(state.merged, None, totals.size, totals)
        return state, totals

    def total(self) -> Counts:
        state = self._state
        if state.waiting is None:
            return state.merged
        parts = []
        waiting: _Waiting | None = state.waiting
        while waiting is not None:
            parts.append(waiting.part)
            waiting = waiting.earlier
        merged = Counts.total([state.merged, *reversed(parts)])
        self._state = _State(merged)
        return merged

    def plus(self, other: "Sum") -> "Sum":
        (state, mine), (other_state, theirs) = self._measured(), other._measured()
        totals = mine.plus(theirs)
        if theirs.size > max(mine.size, _ALWAYS_WAITING):
            state, other = other_state, self
        result = Sum(state.merged)
        result._state = state._replace(
            waiting=_Waiting(other.total(), state.waiting), totals=totals
        )
        if totals.size - state.merged_size > max(state.merged_size, _ALWAYS_WAITING):
            result.total()
        return result
