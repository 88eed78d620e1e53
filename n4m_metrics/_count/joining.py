"""Several columns as one key, and rows reduced to the distinct ones with their weights."""

from collections.abc import Sequence

import numpy as np

from .. import _native
from .._native import Array
from .._read.column import Column, end_to_end
from .._read.rows import Rows
from .._read.vocabulary import Integers, Vocabulary

_MAX_BASE = 2**31
"""Two digits below this fit one int64."""


def column_of(keys: Array, vocabulary: Vocabulary) -> Column:
    """From keys that C gave as int64; integer labels go back to their own type."""
    return Column(vocabulary.decode(keys) if isinstance(vocabulary, Integers) else keys, vocabulary)


class _Digit:
    """Keys as numbers from 0 to below `base`."""

    def __init__(self, keys: Array) -> None:
        self._lowest, highest = _native.label_range(keys)
        self.base, self._keys = highest - self._lowest + 1, None
        if self.base > _MAX_BASE:
            codes, first = _native.encode_integers(keys)
            self._lowest, self.base, self._keys, keys = 0, len(first), keys[first], codes
        self.numbers = np.subtract(keys, self._lowest, dtype=np.int64, casting="unsafe")

    def keys(self, numbers: Array) -> Array:
        return numbers + self._lowest if self._keys is None else self._keys[numbers]


class Joined:
    """One key for each combination of some flat columns' labels."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._vocabularies = [column.vocabulary for column in columns]
        self._digits: list[tuple[_Digit, _Digit]] = []
        self.keys = columns[0].keys
        for column in columns[1:]:
            high, low = _Digit(self.keys), _Digit(column.keys)
            self.keys = high.numbers  # changed in place, to spare two arrays
            self.keys *= low.base
            self.keys += low.numbers
            self._digits.append((high, low))

    def split(self, keys: Array) -> list[Column]:
        """The columns' labels in each of these combinations."""
        parts = []
        for high, low in reversed(self._digits):
            quotient, remainder = np.divmod(keys, low.base)
            parts.append(low.keys(remainder))
            keys = high.keys(quotient)
        return list(map(column_of, [keys, *reversed(parts)], self._vocabularies))


def distinct_rows(rows: Rows) -> Rows:
    """Each distinct row once, with its total weight. Rows that weigh 0 are listed too, so that a
    group of nothing else is not lost."""
    rows = rows.flat()
    joined, last = Joined(rows.columns[:-1]), rows.columns[-1]
    cells = list(_native.Table().update(joined.keys, last.keys, rows.weights).cells())
    if rows.weights is not None and (is_weightless := rows.weights == 0).any():
        table = _native.Table().update(joined.keys[is_weightless], last.keys[is_weightless], None)
        *keys, counts = table.cells()
        cells = list(map(np.concatenate, zip(cells, [*keys, np.zeros_like(counts)], strict=True)))
    columns = [*joined.split(cells[0]), column_of(cells[1], last.vocabulary)]
    return Rows(columns, rows.names, cells[2], rows.advice)


def _concatenated(columns: Sequence[Column]) -> Column:
    first = columns[0]
    if all(
        isinstance(c.vocabulary, Integers) and c.keys.dtype == first.keys.dtype for c in columns
    ):
        return Column(np.concatenate([column.keys for column in columns]), first.vocabulary)
    return end_to_end(columns)


def add_rows(parts: Sequence[Rows]) -> Rows:
    """The sum of results of `distinct_rows`."""
    parts = [part for part in parts if part.columns[0].keys.size] or parts[:1]
    columns = [_concatenated(own) for own in zip(*(part.columns for part in parts), strict=True)]
    weights = np.concatenate([part.weights for part in parts if part.weights is not None])
    return distinct_rows(Rows(columns, parts[0].names, weights, parts[0].advice))
