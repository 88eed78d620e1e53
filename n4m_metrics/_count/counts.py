"""A raw table together with the names of its keys."""

from collections.abc import Sequence

import numpy as np

from .. import _native
from .._native import Array
from .._read.column import Column, end_to_end
from .._read.rows import SIDES, Rows
from .._read.vocabulary import INT64, INTEGERS, Integers, Vocabulary

_UINT64 = np.dtype(np.uint64)


class Counts:
    """It never changes, so threads share it without a lock."""

    __slots__ = ("advice", "table", "vocabularies")
    names = SIDES

    def __init__(
        self,
        table: _native.Table,
        vocabularies: Sequence[Vocabulary] = (INT64, INT64),
        advice: str = "",
    ) -> None:
        """Takes the table over."""
        self.table = table
        self.vocabularies = tuple(vocabularies)
        self.advice = advice

    @classmethod
    def of(cls, rows: Rows) -> "Counts":
        rows = rows.flat()
        reference, predicted = rows.columns
        table = _native.Table().update(reference.keys, predicted.keys, rows.weights)
        return cls(table, (reference.vocabulary, predicted.vocabulary), rows.advice)

    @classmethod
    def from_cells(
        cls, cells: Sequence[Array], vocabularies: Sequence[Vocabulary], advice: str = ""
    ) -> "Counts":
        """From reference keys, predicted keys and counts. A cell may repeat."""
        # C must know whether negative keys stand for unsigned labels.
        reference, predicted = (
            keys.view(_UINT64) if _is_unsigned(vocabulary) else keys
            for keys, vocabulary in zip(cells, vocabularies, strict=False)
        )
        return cls(_native.Table().update(reference, predicted, cells[2]), vocabularies, advice)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        """For Dask's workers. What users keep goes through `_storage`."""
        return Counts.from_cells, (self.table.cells(), self.vocabularies, self.advice)

    def decode(self, side: int, keys: Array) -> Array:
        return self.vocabularies[side].decode(keys)

    def keys(self, side: int) -> Array:
        """The keys that hold an item, in order."""
        return self.table.margin(side)[0]

    def items_with(self, column: int, key: int | None) -> int:
        """How many items have this key, or with None any key."""
        keys, sizes = self.table.margin(column)
        return int((sizes if key is None else sizes[keys == key]).sum())

    def _is_wrapped(self, side: int) -> bool:
        """Whether a negative key stands for a label of 2^63 or more."""
        return _is_unsigned(self.vocabularies[side]) and bool(self.keys(side).min(initial=0) < 0)

    def in_order(self) -> "Counts":
        """The same counts under keys that rise with the labels, and with no unused label. Then
        neither the order of results nor the choice among tied matchings follows the rows."""
        sides = [
            side
            for side, vocabulary in enumerate(self.vocabularies)
            if not isinstance(vocabulary, Integers) or self._is_wrapped(side)
        ]
        if not sides:
            return self
        cells, vocabularies = list(self.table.cells()), list(self.vocabularies)
        for side in sides:
            column = Column(cells[side], vocabularies[side]).compacted().in_order()
            cells[side], vocabularies[side] = column.keys, column.vocabulary
        return Counts.from_cells(cells, vocabularies)

    @staticmethod
    def total(parts: Sequence["Counts"]) -> "Counts":
        """The sum, at a cost that follows the parts' cells and labels."""
        advice = parts[0].advice
        parts = [part for part in parts if len(part.keys(0))] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        shared = [_shared_integers(parts, side) for side in (0, 1)]
        if shared[0] and shared[1]:
            table = _native.Table()
            for part in parts:
                table.merge(part.table)
            table.freeze()
            return Counts(table, (shared[0], shared[1]), advice)

        *keys, counts = zip(*(part.table.cells() for part in parts), strict=True)
        columns = []
        for side, integers in enumerate(shared):
            if integers:
                columns.append(Column(np.concatenate(keys[side]), integers))
            else:
                vocabularies = [part.vocabularies[side] for part in parts]
                columns.append(end_to_end(list(map(Column, keys[side], vocabularies))))
        cells = [*(column.keys for column in columns), np.concatenate(counts)]
        return Counts.from_cells(cells, [column.vocabulary for column in columns], advice)


def _is_unsigned(vocabulary: Vocabulary) -> bool:
    return isinstance(vocabulary, Integers) and vocabulary.dtype == _UINT64


def _shared_integers(parts: Sequence[Counts], side: int) -> Integers | None:
    """The vocabulary of the sum, if every part's keys can stay as they are."""
    vocabularies = [part.vocabularies[side] for part in parts]
    integers = [vocabulary for vocabulary in vocabularies if isinstance(vocabulary, Integers)]
    if len(integers) < len(parts):
        return None
    dtypes = {vocabulary.dtype for vocabulary in integers}
    if len(dtypes) == 1:
        return integers[0]
    if any(part._is_wrapped(side) for part in parts):
        return None  # a negative key could mean two labels
    return INTEGERS.get(np.result_type(*dtypes), INT64)
