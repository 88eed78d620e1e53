"""A table together with the names of its keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._labels.vocabulary import (
    INT64,
    INTEGERS,
    Integers,
    Listed,
    Vocabulary,
    listed,
    recode,
    sorting_order,
)
from ._native import Array

_UINT64 = np.dtype(np.uint64)


class Counts:
    """Not safe for threads. A failed method leaves the counts and their names as they were."""

    def __init__(
        self, table: _native.Table, vocabularies: Sequence[Vocabulary] = (INT64, INT64)
    ) -> None:
        self.table = table
        self.vocabularies = tuple(vocabularies)

    @classmethod
    def from_cells(cls, cells: Sequence[Array], vocabularies: Sequence[Vocabulary]) -> "Counts":
        """C must know whether negative keys stand for unsigned labels."""
        reference, predicted = (
            keys.view(_UINT64) if isinstance(v, Integers) and v.dtype == _UINT64 else keys
            for keys, v in zip(cells, vocabularies, strict=False)
        )
        return cls(_native.Table().update(reference, predicted, cells[2]), vocabularies)

    def copy(self) -> "Counts":
        vocabularies = [v.copy() if isinstance(v, Listed) else v for v in self.vocabularies]
        return Counts(_native.Table().merge(self.table), vocabularies)

    def _become(self, other: "Counts") -> None:
        self.table, self.vocabularies = other.table, other.vocabularies

    def _has_negative_key(self, side: int) -> bool:
        self.table.freeze()
        return bool(self.table.cells()[side].min(initial=0) < 0)

    def _list_labels(self, sides: Sequence[int]) -> None:
        cells, vocabularies = list(self.table.cells()), list(self.vocabularies)
        for side in sides:
            cells[side], vocabularies[side] = listed((cells[side], vocabularies[side]))
        self._become(Counts.from_cells(cells, vocabularies))

    def _shared_integers(self, other: "Counts", side: int) -> Integers | None:
        """The vocabulary of the sum, if both tables' keys can stay as they are."""
        mine, theirs = self.vocabularies[side], other.vocabularies[side]
        if not (isinstance(mine, Integers) and isinstance(theirs, Integers)):
            return None
        if mine.dtype == theirs.dtype:
            return mine
        common = np.promote_types(mine.dtype, theirs.dtype)
        if common in INTEGERS:
            return INTEGERS[common]
        if _UINT64 not in (mine.dtype, theirs.dtype):
            return INT64
        # A negative key would mean different labels in the two.
        for without, deciding in ((other, mine), (self, theirs)):
            if not without._has_negative_key(side):
                return deciding if deciding.dtype == _UINT64 else INT64
        return None

    def add(self, other: "Counts") -> None:
        """Once this table's labels are listed, the cost follows the size of `other` alone."""
        shared = [self._shared_integers(other, side) for side in (0, 1)]
        unlisted = [
            s for s in (0, 1) if not shared[s] and isinstance(self.vocabularies[s], Integers)
        ]
        if unlisted:
            self._list_labels(unlisted)
        vocabularies = [shared[side] or self.vocabularies[side] for side in (0, 1)]
        if not all(shared):
            cells = list(other.table.cells())
            for side, mine in enumerate(vocabularies):
                if isinstance(mine, Listed):
                    keys, theirs = listed((cells[side], other.vocabularies[side]))
                    cells[side] = recode(keys, mine.absorb(theirs.labels))
                    mine.has_missing |= theirs.has_missing
            other = Counts.from_cells(cells, vocabularies)
        self.table.merge(other.table)
        self.vocabularies = tuple(vocabularies)

    def sort_labels(self) -> None:
        """Make the keys rise with the labels, so that neither the order of the results nor the
        choice among tied matchings depends on the order of the rows."""
        wrapped = [
            side
            for side, v in enumerate(self.vocabularies)
            if isinstance(v, Integers) and v.dtype == _UINT64 and self._has_negative_key(side)
        ]
        if wrapped:
            self._list_labels(wrapped)
        if all(isinstance(v, Integers) or v.is_sorted for v in self.vocabularies):
            return
        cells, vocabularies = list(self.table.cells()), list(self.vocabularies)
        for side, vocabulary in enumerate(vocabularies):
            if isinstance(vocabulary, Listed) and not vocabulary.is_sorted:
                order = sorting_order(vocabulary.labels)
                ranks = np.empty_like(order)
                ranks[order] = np.arange(len(order))
                cells[side] = recode(cells[side], ranks)
                vocabularies[side] = Listed(vocabulary.labels[order], vocabulary.has_missing, True)
        self._become(Counts.from_cells(cells, vocabularies))

    def decode(self, side: int, keys: Array) -> Any:
        return self.vocabularies[side].decode(keys)
