"""Scored links between the items of a reference."""

from typing import NamedTuple, NoReturn

import numpy as np

from .._native import Array
from . import libraries
from .arrays import compound
from .column import Column, Items, Naming
from .containers import frame_columns, read_column
from .items import Align, are_same_items, find_items, find_text_items, ids_as_labels
from .labels import NUMBERS, kinds_of, to_list
from .members import repeated
from .policy import Lenient, Policy
from .reals import read_reals
from .vocabulary import MISSING, Integers


class _Ids(Lenient):
    """A float that is too coarse may already name the wrong item."""

    coarse_float = Policy.coarse_float


class Links(NamedTuple):
    """The ends are positions in the reference."""

    left: Array
    right: Array
    score: Array


def read_links(
    reference: Column, left: object, right: object, score: object, align: Align
) -> Links:
    check_one_index({"left": left, "right": right, "score": score})
    items = _named_items(reference, align)
    ends = None if items is None else _find_text_ends(left, right, items)
    if ends is None:
        if items is not None:
            _check_distinct(items)
        ends = [
            _vector(_positions(_read_end(value, name), name, items), name)
            for name, value in (("left", left), ("right", right))
        ]
    return Links(ends[0], ends[1], _vector(read_reals(score, "score"), "score"))


def _find_text_ends(left: object, right: object, items: Items) -> list[Array] | None:
    """A shortcut that makes no Python strings. None for other ids, and where there is an error."""
    # Ids are numbered as they first appear, so the last is found in the last place only if none
    # repeats.
    found = find_text_items([left, right, items.ids[-1:]], items)
    if found is None:
        return None
    *ends, last = found
    are_distinct = last.tolist() == [len(items.ids) - 1]
    return ends if are_distinct and all(end.min(initial=0) >= 0 for end in ends) else None


def _read_end(value: object, name: str) -> Column:
    """A frame's row is one id of several parts, such as a source and a number."""
    columns = frame_columns(value)
    if columns is None or len(columns) < 2:
        return read_column(value, name, _Ids())
    return compound([read_column(column, name, _Ids()) for _, column in columns])


def _vector(array: Array, name: str) -> Array:
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} has shape {array.shape}; it must have one entry for each link")
    return array.reshape(-1)


def check_one_index(columns: dict[str, object]) -> None:
    """For columns that go by order, where a user of pandas would expect indexes to pair them."""
    indexed = [
        (name, Items(Naming.INDEX, value.index))
        for name, value in columns.items()
        if libraries.is_pandas_series(value) or libraries.is_pandas_frame(value)
    ]
    for name, items in indexed[1:]:
        if not are_same_items(indexed[0][1], items):
            raise ValueError(
                f"{indexed[0][0]} and {name} have different indexes; pass columns of one frame, or "
                "pass .to_numpy() of each to go by order"
            )


def _named_items(reference: Column, align: Align) -> Items | None:
    """The items that links name, or None if they name positions."""
    items = reference.items() if reference.keys.ndim == 1 else None
    if items is None or items.naming is Naming.POSITIONS:
        return None
    return items if items.naming is Naming.KEYS or align != "position" else None


def _check_distinct(items: Items) -> None:
    if items.naming is Naming.KEYS:  # reading them has checked that
        return
    ids = items.ids
    if repeated(ids) if isinstance(ids, np.ndarray) else not ids.is_unique:
        raise ValueError(
            f"reference has the item {repeated(ids_as_labels(ids))[0]!r} twice, so links cannot "
            'name it; make its index unique, or pass align="position" if links hold positions'
        )


def _positions(end: Column, name: str, items: Items | None) -> Array:
    keys, vocabulary = end.keys, end.vocabulary
    if (links := end.items()) and links.naming is Naming.KEYS:
        raise TypeError(f"{name} must be a sequence with one item for each link")
    if vocabulary.has_missing and (keys == MISSING).any():
        raise ValueError(f"{name} has missing values; leave out the links that lack an end")
    if keys.size == 0:
        return np.empty(keys.shape, np.intp)
    if items is None:
        if not isinstance(vocabulary, Integers) or keys.dtype == bool:
            return _whole_numbers(vocabulary.decode(keys.reshape(-1)), name).reshape(keys.shape)
        return keys
    if isinstance(vocabulary, Integers):
        found = find_items(keys.reshape(-1), items).reshape(keys.shape)
    else:
        found = find_items(vocabulary.labels, items)[keys]
    if found.min() < 0:
        _refuse_unknown(vocabulary.decode(keys[found < 0]), name, items)
    return found


def _whole_numbers(values: Array, name: str) -> Array:
    """Positions that came as categories or objects. C checks that they are whole and in range."""
    if kinds_of(values) != {NUMBERS}:
        raise TypeError(
            f"{name} holds {to_list(values[:1])[0]!r}, but links name positions here; to name "
            "items, pass reference as a dict of item: label, or a Series indexed by item"
        )
    return values.astype(np.float64)


def _refuse_unknown(unknown: Array, name: str, items: Items) -> NoReturn:
    example = to_list(unknown[:1])[0]
    message = f"{name} names the item {example!r}, which reference lacks"
    known = ids_as_labels(items.ids[:1])
    if len(known) and kinds_of(known) != kinds_of(unknown[:1]):
        message += f": its items are like {to_list(known)[0]!r}. Give both the same type"
    else:
        message += '. Add every linked item, with None for an unknown label, and missing="drop"'
    if items.naming is not Naming.KEYS and kinds_of(unknown) == {NUMBERS}:
        message += '; or pass align="position" if links hold positions'
    raise ValueError(message)
