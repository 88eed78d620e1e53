"""Pairing arguments that say which item is which: dicts, members, indexes and coordinates."""

import itertools
from collections.abc import Sequence, Sized
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from .. import _native
from .._native import Array
from .column import Axis, Items, Naming, Source
from .frames import arrow_text, python_objects, read_pandas
from .labels import kinds_of, number_together, object_array, places, to_list
from .policy import ANY_VALUES
from .spelling import spellings

if TYPE_CHECKING:
    import pandas as pd

Align = Literal["index", "position"] | None

_GLANCE, _FEWEST_FOR_GLANCE = 16, 1 << 15
"""pandas compares all of two indexes, however early they differ. A slice of each takes 50 µs."""


class _Argument(NamedTuple):
    """One axis of one argument."""

    name: str
    axis: Axis
    is_labeling: bool
    is_empty: bool


def check_align(align: object) -> None:
    if not (align is None or (isinstance(align, str) and align in ("index", "position"))):
        raise ValueError(f'align must be "index", "position" or None, not {align!r}')


def ids_as_labels(ids: "Array | pd.Index") -> Array:
    if isinstance(ids, np.ndarray):
        return ids
    if isinstance(ids.dtype, np.dtype) and ids.dtype.kind in "iu":
        return np.asarray(ids)
    if (objects := python_objects(ids)) is not None and _native.types_of(objects) == {str}:
        return np.asarray(objects)
    column = read_pandas(ids, "an index", ANY_VALUES)
    return column.vocabulary.decode(column.keys)


def find_items(wanted: "Array | pd.Index", items: Items) -> Array:
    """The position of each wanted id among some items that are all different, or -1."""
    return places(ids_as_labels(wanted), ids_as_labels(items.ids))


def find_text_items(columns: Sequence[object], items: Items) -> list[Array] | None:
    """`find_items` in one pass for several columns as the user gave them. None unless they and the
    ids are all Arrow's strings, or all Python's, with none missing."""
    sequences = [items.ids, *columns]
    codes = _number_arrow_text(sequences)
    if codes is None:
        objects = [python_objects(sequence) for sequence in sequences]
        known = [own for own in objects if own is not None]
        if len(known) < len(objects) or (encoded := _native.encode_strings(*known)) is None:
            return None
        codes = _split(encoded[0], known)
    return [np.where(own < len(items.ids), own, -1) for own in codes[1:]]


def are_same_items(first: Items, second: Items) -> bool:
    """Whether the same ids stand in the same order."""
    if first.ids is second.ids:
        return True
    if not isinstance(first.ids, np.ndarray) and not isinstance(second.ids, np.ndarray):
        return are_same_indexes(first.ids, second.ids)
    mine, theirs = _number_ids([first, second])
    return np.array_equal(mine, theirs)


def are_same_indexes(first: "pd.Index", second: "pd.Index") -> bool:
    second = _with_levels_of(first, second)
    if len(first) >= _FEWEST_FOR_GLANCE and not first[:_GLANCE].equals(second[:_GLANCE]):
        return False
    return bool(first.equals(second))


def _with_levels_of(model: "Array | pd.Index", ids: "Array | pd.Index") -> "Array | pd.Index":
    """The levels of a MultiIndex pair by name."""
    if getattr(ids, "nlevels", 1) == 1:
        return ids
    wanted, names = (list(getattr(index, "names", ())) for index in (model, ids))
    is_reordered = wanted != names and set(wanted) == set(names) and len(set(names)) == len(names)
    return ids.reorder_levels(wanted) if is_reordered else ids  # type: ignore[union-attr]


def _number_ids(all_items: Sequence[Items]) -> list[Array]:
    """Codes in order of first appearance, across all the arguments."""
    all_ids = [_with_levels_of(all_items[0].ids, items.ids) for items in all_items]
    if (codes := _number_arrow_text(all_ids)) is not None:
        return codes
    return _split(number_together(list(map(ids_as_labels, all_ids)))[0], all_ids)


def _number_arrow_text(sequences: Sequence[object]) -> list[Array] | None:
    """In place, without making a Python string of each."""
    texts = [text for sequence in sequences if (text := arrow_text(sequence)) is not None]
    if len(texts) < len(sequences):
        return None
    return _split(_native.ArrowText(texts).encode()[0], texts)


def _split(codes: Array, parts: Sequence[Sized]) -> list[Array]:
    ends = itertools.accumulate(map(len, parts), initial=0)
    return [codes[start:end] for start, end in itertools.pairwise(ends)]


def pair_items(
    sources: Sequence[Source], names: Sequence[str], labelings: int, align: Align
) -> tuple[list[Source], str]:
    """Put the same items at the same positions. Only the first `labelings` sources bring items;
    the others, such as weights, follow. The text adds to the error for missing labels."""
    paired, advice = list(sources), ""
    _check_axis_names(sources, names)
    for i in range(max(1, *(len(source.axes) for source in sources))):
        arguments = [
            _Argument(name, (*source.axes[i:], Axis())[0], k < labelings, 0 in source.shape)
            for k, (name, source) in enumerate(zip(names, sources, strict=True))
        ]
        if _is_in_order(arguments, align):
            continue
        positions, advice = _positions(arguments, align)
        for k, own in enumerate(positions):
            if not _is_identity(own, paired[k].shape[i]):
                paired[k] = paired[k].take(own, i)
    return paired, advice


def _is_identity(positions: Array, n: int) -> bool:
    """The positions are distinct and below n, or -1."""
    if len(positions) != n or (n and (positions[0] != 0 or positions[-1] != n - 1)):
        return False
    return bool((positions[:-1] < positions[1:]).all())


def _check_axis_names(sources: Sequence[Source], names: Sequence[str]) -> None:
    """xarray pairs axes by name, so its users would not expect them to pair by position."""
    seen: dict[object, tuple[int, int]] = {}
    for k, source in enumerate(sources):
        for place, axis in enumerate(source.axes):
            first, first_place = seen.setdefault(axis.name, (k, place))
            if axis.name is not None and first != k and first_place != place:
                theirs, mine = (tuple(a.name for a in sources[j].axes) for j in (first, k))
                raise ValueError(
                    f"{names[first]} has the axes {theirs} and {names[k]} has {mine}; transpose one"
                )


def _is_in_order(arguments: list[_Argument], align: Align) -> bool:
    """Whether positions pair the items along this axis; an error if `align` must say."""
    named = [(a.name, a.axis.items) for a in arguments if a.axis.items is not None]
    if any(items.naming is Naming.KEYS for _, items in named):
        return False
    if align == "position":
        return True
    _check_coordinates(arguments)
    is_other_axis = not named and any(a.axis.name is not None for a in arguments)
    if align == "index" and not is_other_axis:
        if any(a.is_labeling and a.axis.items is None for a in arguments):
            return False
    else:
        named = [(name, items) for name, items in named if items.naming is not Naming.POSITIONS]
    for name, items in named[1:]:
        if not are_same_items(named[0][1], items):
            if align is None and any(other.naming is Naming.INDEX for _, other in named):
                raise ValueError(
                    f'{named[0][0]} and {name} have different indexes; pass align="index" to pair '
                    'their rows by index, or align="position" to go by order'
                )
            return False
    return True


def _check_coordinates(arguments: list[_Argument]) -> None:
    described = [a for a in arguments if a.axis.coordinates]
    for other in described[1:]:
        first = described[0]
        for key, values in (first.axis.coordinates or {}).items():
            if not values.equals((other.axis.coordinates or {}).get(key, values)):
                raise ValueError(
                    f"{first.name} and {other.name} differ in the coordinate {key!r}, which is no "
                    f"index; pass each with .swap_dims({{{first.axis.name!r}: {key!r}}}) and "
                    'align="index" to pair by it, or align="position" to go by order'
                )


def _items_of(argument: _Argument, align: Align) -> Items:
    items = argument.axis.items
    if items is None:
        if argument.is_empty:
            return Items(Naming.KEYS, np.empty(0, np.int64))
        raise (ValueError if align == "index" else TypeError)(
            f"{argument.name} has only an order and no index, so it cannot be paired with the "
            "others by item or index; pass it as a dict or a Series too"
            + ', or align="position" to go by order'
            * (align == "index" and argument.is_labeling)
        )
    if items.naming is Naming.INDEX and align != "index":
        raise ValueError(
            f'{argument.name} is a Series; pass align="index" to pair it with items by its index'
        )
    return items


def _positions(arguments: list[_Argument], align: Align) -> tuple[list[Array], str]:
    """For each argument, where it has each item of the labelings, or -1."""
    all_items = [_items_of(argument, align) for argument in arguments]
    codes = _number_ids(all_items)
    ends = [int(own.max(initial=-1)) + 1 for own in codes]
    total = max(end for end, a in zip(ends, arguments, strict=True) if a.is_labeling)
    positions = []
    for argument, own in zip(arguments, codes, strict=True):
        found = np.full(max(ends), -1, np.int32)
        # The first argument's codes rise from 0, unless an id repeats.
        where = slice(len(own)) if own is codes[0] and ends[0] == len(own) else own
        found[where] = np.arange(len(own), dtype=np.int32)
        if np.count_nonzero(found >= 0) < len(own):
            raise ValueError(
                f"{argument.name} has duplicate index values, so its rows cannot be paired by them"
            )
        positions.append(found[:total])
    advice = ""
    for k, argument in enumerate(arguments):
        if k and argument.is_labeling and not len(codes[0]) == len(codes[k]) == total:
            names = arguments[0].name, argument.name
            advice += _check_strangers(
                names, all_items[0], all_items[k], positions[0], positions[k]
            )
    return positions, advice


def _check_strangers(
    names: tuple[str, str], first: Items, second: Items, at_first: Array, at_second: Array
) -> str:
    """Refuse items that only fail to pair because one side has 7 and the other "7"."""
    only_first, only_second = at_first[at_second < 0], at_second[at_first < 0]
    mine = ids_as_labels(first.ids[only_first[only_first >= 0]])
    theirs = ids_as_labels(second.ids[only_second[only_second >= 0]])
    if not (len(mine) and len(theirs)):
        return ""
    example, other_example = to_list(mine[:1])[0], to_list(theirs[:1])[0]
    examples = f"{names[0]} has items such as {example!r} and {names[1]} has {other_example!r}"
    is_none_shared = len(mine) == len(first.ids)
    if kinds_of(mine).isdisjoint(kinds_of(theirs)):
        if is_none_shared:
            raise TypeError(
                f"no item is shared, and their types differ: {examples}; convert the items of one "
                "to the type of the other"
            )
        if (places(object_array(spellings(example)), theirs) >= 0).any():
            raise TypeError(f"items differ only in their types: {examples}; convert one side's")
    return f". But no item is shared, so check the ids first: {examples}" * is_none_shared
