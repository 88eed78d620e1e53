"""Pairing labelings that name their items: dicts, sets of items and pandas indexes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._native import Array
from .containers import Column
from .objects import number_items
from .vocabulary import MISSING, Listed, listed


def check_align(align: Any) -> None:
    if not (align is None or (isinstance(align, str) and align in ("index", "position"))):
        raise ValueError(f'align must be "index", "position" or None, not {align!r}')


def pair_items(
    columns: list[Column], names: Sequence[str], count: int, align: str | None
) -> list[Column]:
    """The first `count` columns are labelings, and only they bring items."""
    indexed = [i for i, column in enumerate(columns) if column.items is not None]
    by_item = any(isinstance(columns[i].items, list) for i in indexed)
    if not by_item:
        different = [
            i for i in indexed[1:] if not columns[i].items.equals(columns[indexed[0]].items)
        ]
        if not different or align == "position":
            return columns
        if align is None:
            raise ValueError(
                f"{names[indexed[0]]} and {names[different[0]]} have different indexes; pass "
                'align="index" to pair their rows by index, or align="position" to go by order'
            )
    for name, column in zip(names, columns, strict=True):
        if column.items is None and column.keys.size:
            raise TypeError(
                f"{name} has only an order, so it cannot be paired with the others by item or "
                "index; pass it as a dict or a Series too"
            )
        if column.items is not None and not isinstance(column.items, list):
            if align != "index":
                raise ValueError(
                    f'{name} is a Series; pass align="index" to pair it with items by its index'
                )
            if not column.items.is_unique:
                raise ValueError(
                    f'{name} has duplicate index values, so align="index" cannot pair its rows'
                )
    positions = (
        _positions_by_item(columns, count) if by_item else _positions_by_index(columns, count)
    )
    return list(map(_take, columns, positions))


def _as_list(items: Any) -> list[Any]:
    return items if isinstance(items, list) else items.tolist()


def _positions_by_item(columns: list[Column], count: int) -> list[Array]:
    items = [[] if column.items is None else _as_list(column.items) for column in columns]
    if all(own == items[0] for own in items[1:]):
        return [np.arange(len(items[0]))] * len(items)
    numbers = number_items(items)
    total = max(own.max(initial=-1) for own in numbers[:count]) + 1
    positions = np.full((len(numbers), max(own.max(initial=-1) for own in numbers) + 1), -1)
    for row, own in zip(positions, numbers, strict=True):
        row[own] = np.arange(len(own))
    return list(positions[:, :total])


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
