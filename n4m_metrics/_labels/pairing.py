"""Lining the arguments up, so that one position means one item."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._native import Array
from .containers import Column, read_column, to_host
from .policy import ARGMAX_HINT, COUNTS, Policy, Shape
from .vocabulary import MISSING, Integers, Listed, Vocabulary, listed

Rows = tuple[list[Array], list[Vocabulary], Array | None]
"""For each labeling, a vector of keys and its vocabulary; and the weights."""

_PROBED_ITEMS = 1 << 22
_ONE_HOT_BY_CHANCE = 32
"""With fewer rows than this, a mask may well look one-hot."""


def read_rows(
    labelings: Sequence[Any], names: Sequence[str], weights: Any, align: str | None, policy: Policy
) -> Rows:
    keys: list[Array] = []
    vocabularies: list[Vocabulary] = []
    items: list[Any] = []
    is_lined_up = weights is None and align is None
    for labeling in labelings:
        vector, vocabulary, index = read_column(labeling, names[len(keys)], policy)
        keys.append(vector)
        vocabularies.append(vocabulary)
        items.append(index)
        if index is not None or vector.ndim != 1 or len(vector) != len(keys[0]):
            is_lined_up = False
    if is_lined_up:
        return keys, vocabularies, None

    check_align(align)
    align = "position" if policy.pairs_by_position else align
    count = len(keys)
    columns = list(map(Column, keys, vocabularies, items))
    if weights is not None:
        names = [*names, "weights"]
        columns.append(Column(*read_column(weights, "weights", COUNTS)))
    columns = _pair_items(columns, names, count, align)
    keys = [column.keys for column in columns[:count]]
    if weights is not None:
        keys.append(as_counts(columns[-1], "weights"))
    numbers = [c.keys if isinstance(c.vocabulary, Integers) else None for c in columns[:count]]
    keys = _flatten(keys, names, numbers, policy)
    return (
        keys[:count],
        [c.vocabulary for c in columns[:count]],
        None if weights is None else keys[-1],
    )


def check_align(align: Any) -> None:
    if not (align is None or (isinstance(align, str) and align in ("index", "position"))):
        raise ValueError(f'align must be "index", "position" or None, not {align!r}')


def as_counts(column: Column, name: str) -> Array:
    """Numbers for C, which refuses negative ones and too large a total."""
    keys, vocabulary, _ = column
    if isinstance(vocabulary, Integers):
        return keys
    if vocabulary.has_missing and (keys == MISSING).any():
        raise ValueError(f"{name} must have a number for every item, but some are missing")
    if kinds := vocabulary.kinds() - {"numbers"}:
        raise TypeError(f"{name} must be whole numbers, not {kinds.pop()}")
    values = vocabulary.labels.tolist()
    for value in values:
        if value != int(value.real):
            COUNTS.fraction(name, value)
    return np.array([min(max(int(value.real), -1), 2**62) for value in values], np.int64)[keys]


def _pair_items(
    columns: list[Column], names: Sequence[str], count: int, align: str | None
) -> list[Column]:
    """The first `count` columns are labelings, and only they bring items."""
    indexed = [i for i, column in enumerate(columns) if column.items is not None]
    has_dict = any(isinstance(columns[i].items, dict) for i in indexed)
    if not has_dict:
        different = [
            i for i in indexed[1:] if not columns[i].items.equals(columns[indexed[0]].items)
        ]
        if not different or align == "position":
            return columns
        if align is None:
            raise ValueError(
                f'{names[indexed[0]]} and {names[different[0]]} have different indexes; pass align="index" '
                'to pair their rows by index, or align="position" to pair them in order'
            )
    for name, column in zip(names, columns, strict=True):
        if column.items is None and column.keys.size:
            raise TypeError(
                f"{name} has only an order, so it cannot be paired with the others by item or "
                "index; pass it as a dict or a Series too"
            )
        if column.items is not None and not isinstance(column.items, dict):
            if align != "index":
                raise ValueError(
                    f'{name} is a Series; pass align="index" to pair it with items by its index'
                )
            if not column.items.is_unique:
                raise ValueError(
                    f'{name} has duplicate index values, so align="index" cannot pair its rows'
                )
    positions = (
        _positions_by_dict(columns, count) if has_dict else _positions_by_index(columns, count)
    )
    return list(map(_take, columns, positions))


def _positions_by_dict(columns: list[Column], count: int) -> list[Array]:
    places = [
        items
        if isinstance(items, dict)
        else dict(zip(() if items is None else items, itertools.count()))
        for _, _, items in columns
    ]
    every: dict[Any, int] = {}
    for place in places[:count]:
        every.update(place)
    return [
        np.fromiter(map(place.get, every, itertools.repeat(-1)), np.intp, len(every))
        for place in places
    ]


def _positions_by_index(columns: list[Column], count: int) -> list[Array]:
    every = columns[0].items
    for column in columns[1:count]:
        every = every.union(column.items, sort=False)
    return [column.items.get_indexer(every) for column in columns]


def _take(column: Column, positions: Array) -> Column:
    """Position -1 is a missing label."""
    if not (positions < 0).any():
        return Column(column.keys[positions], column.vocabulary)
    keys, vocabulary = listed(column[:2])
    return Column(np.append(keys, np.int32(MISSING))[positions], Listed(vocabulary.labels, True))


def common_shape(names: Sequence[str], shapes: Sequence[Shape], policy: Policy) -> Shape:
    """The shape to which every argument can be reshaped without mixing items up."""
    policy.check_shapes(names, shapes)
    for name, shape in zip(names, shapes, strict=True):
        if not shape:
            raise TypeError(f"{name} must have one entry per item, but is a scalar")
    squeezed = [shape[:1] if shape[1:] == (1,) else shape for shape in shapes]
    for i, shape in enumerate(squeezed):
        if shape != squeezed[0]:
            policy.unequal_shapes((names[0], names[i]), (shapes[0], shapes[i]))
    return squeezed[0]


def _is_one_hot(array: Any) -> bool:
    """Reads on from the first row only while the rows are one-hot, and never much at once."""
    if len(array.shape) > 2:
        return all(_is_one_hot(array[i, ...]) for i in range(array.shape[0]))
    start = 0
    while start < array.shape[0]:
        stop = min(start + min(8 * start, _PROBED_ITEMS // array.shape[1]) + 1, array.shape[0])
        rows = to_host(array[start:stop, :])
        if (
            rows.dtype.kind not in "biuf"
            or not ((rows == 0) | (rows == 1)).all()
            or (rows.sum(1) != 1).any()
        ):
            return False
        start = stop
    return True


def refuse_one_hot(names: Sequence[str], arrays: Sequence[Any], shape: Shape) -> None:
    """Such arrays would pass for binary images. They may be of any array library, or None."""
    if len(shape) < 2 or shape[-1] < 2 or 0 in shape:
        return
    found = [
        name
        for name, array in zip(names, arrays, strict=False)
        if array is not None and _is_one_hot(array)
    ]
    if len(found) == len(arrays) or (found and math.prod(shape[:-1]) >= _ONE_HOT_BY_CHANCE):
        raise ValueError(
            f"{found[0]} of shape {shape} looks like one-hot rows, not labels; {ARGMAX_HINT}"
        )


def _flatten(
    arrays: list[Array], names: Sequence[str], numbers: list[Array | None], policy: Policy
) -> list[Array]:
    """Walks all the arrays in the first one's memory order, so those that share it are not copied."""
    shape = common_shape(names, [array.shape for array in arrays], policy)
    if len(shape) == 1:
        return [array.reshape(-1) for array in arrays]
    refuse_one_hot(names, numbers, shape)
    axes = sorted(range(len(shape)), key=lambda axis: -abs(arrays[0].strides[axis]))
    return [array.transpose(axes).reshape(-1) for array in arrays]
