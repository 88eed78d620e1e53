"""What makes two labels the same, and which comes first.

Labels keep the form in which the user gave them, for results. `identity` is the one form under
which they are compared, and `number` is the one lookup: it serves noise and dropped labels, sums,
`relabel`, storage and the pairing of items.
"""

import datetime
import functools
import itertools
import numbers
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from .. import _native
from .._native import Array

Label = Hashable

NUMBERS, BOOLEANS, TEXT, BYTES, TUPLES = "numbers", "booleans", "text", "bytes", "tuples"
DATES, ZONED_DATES, DURATIONS = "dates with no time zone", "dates with a time zone", "durations"
SETS, OTHER_KIND = "sets", "objects"
_KINDS: tuple[tuple[str, type | tuple[type, ...]], ...] = (
    (DURATIONS, (np.timedelta64, datetime.timedelta)),  # NumPy calls its own a number
    (BOOLEANS, (bool, np.bool_)),
    (NUMBERS, numbers.Number),
    (TEXT, str),
    (BYTES, bytes),
    (DATES, (np.datetime64, datetime.date)),
    (TUPLES, tuple),
    (SETS, frozenset),
)
PLAIN_TYPES = frozenset({str, int, bool, bytes, type(None)})
"""Labels of these types need no check, and are their own identity."""

_SECOND = 10**18
_ATTOSECONDS = {"W": 604_800 * _SECOND, "D": 86_400 * _SECOND, "h": 3600 * _SECOND} | {
    "m": 60 * _SECOND,
    **{
        unit: _SECOND // 1000**i for i, unit in enumerate(("s", "ms", "us", "ns", "ps", "fs", "as"))
    },
}
_MONTHS = {"Y": 12, "M": 1, "generic": 0}


@dataclass(frozen=True, order=True, slots=True)
class Time:
    """A date or a duration, whatever its library, unit and zone. A day begins at midnight."""

    kind: str
    months: int
    attoseconds: int


def _time_of(label: object) -> Time:
    kind = kind_of(label)
    if hasattr(label, "to_numpy"):  # pandas keeps nanoseconds that `datetime` cannot see
        return _numpy_time(kind, label.to_numpy())
    if isinstance(label, datetime.timedelta):
        return Time(kind, 0, label // datetime.timedelta.resolution * _ATTOSECONDS["us"])
    if isinstance(label, datetime.date):
        if not isinstance(label, datetime.datetime):
            label = datetime.datetime.combine(label, datetime.time())
        epoch = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC if kind == ZONED_DATES else None)
        return Time(kind, 0, _time_of(label - epoch).attoseconds)
    return _numpy_time(kind, np.asarray(label))


def _numpy_time(kind: str, value: Array) -> Time:
    if kind != DURATIONS and np.datetime_data(value.dtype)[0] in _MONTHS:
        value = value.astype("M8[D]")
    unit, step = np.datetime_data(value.dtype)
    count = int(value.astype(np.int64)) * step
    return Time(
        kind, count * _MONTHS.get(unit, 0), count * _ATTOSECONDS.get(unit, unit == "generic")
    )


@functools.cache
def _kind_of_type(label_type: type) -> str:
    return next((kind for kind, types in _KINDS if issubclass(label_type, types)), OTHER_KIND)


def kind_of(label: object) -> str:
    """Labels of different kinds are never equal, except for booleans, numbers and `OTHER_KIND`."""
    if isinstance(label, datetime.datetime) and label.utcoffset() is not None:
        return ZONED_DATES
    label_type: type = type(label)
    return _kind_of_type(label_type)


def kinds_of(labels: Array) -> set[str]:
    if labels.dtype != object:
        return set(map(kind_of, labels[:1]))
    kinds = set(map(_kind_of_type, _native.types_of(labels)))
    return set(map(kind_of, labels)) if DATES in kinds else kinds


def identity(label: Label) -> Hashable:
    """Equal for two labels exactly if they are the same label."""
    if type(label) in PLAIN_TYPES:
        return label
    if isinstance(label, tuple):
        return tuple(map(identity, label))
    if isinstance(label, frozenset):
        return frozenset(map(identity, label))
    return _time_of(label) if _kind_of_type(type(label)) in (DATES, DURATIONS) else label


def are_plain(labels: list[Any] | Array) -> bool:
    """Whether all are of `PLAIN_TYPES`, or all are tuples of those."""
    types = _native.types_of(labels)
    if types == {tuple}:
        types = _native.types_of(list(itertools.chain.from_iterable(labels)))
    return types <= PLAIN_TYPES


def object_array(labels: Iterable[object], count: int = -1) -> Array:
    """Unlike `np.array`, this keeps tuples whole and mixed types apart."""
    return np.fromiter(labels, object, count)


def to_list(labels: Array) -> list[Label]:
    # `tolist` would turn nanosecond times into integers.
    return list(labels) if labels.dtype.kind in "mM" else labels.tolist()


def concatenate(arrays: Sequence[Array]) -> Array:
    """The labels end to end, in a type that changes none of them."""
    arrays = [array for array in arrays if len(array)] or arrays[:1]
    dtypes = {array.dtype for array in arrays}
    kinds = {dtype.kind for dtype in dtypes}
    are_integers = kinds <= set("iu") and np.result_type(*dtypes).kind != "f"
    if len(dtypes) == 1 or are_integers or kinds in ({"U"}, {"S"}):
        return np.concatenate(arrays)
    return object_array(itertools.chain.from_iterable(map(to_list, arrays)))


def number(labels: Array) -> tuple[Array, Array]:
    """A code for each label, in order of first appearance, and where each code first occurs."""
    kind = labels.dtype.kind
    if kind in "US":
        return _native.encode_fixed_text(labels)
    if kind in "biu":
        return _native.encode_integers(labels)
    if kind in "mMf" and labels.itemsize <= 8:
        bits = labels + 0 if kind == "f" else labels  # adding 0 makes -0.0 into 0.0
        return _native.encode_integers(bits.view(f"i{labels.itemsize}"))
    if kind == "O" and (encoded := _native.encode_strings(labels)):
        return encoded
    values = labels if kind == "O" else labels.tolist()
    return _native.encode_objects(values if are_plain(values) else list(map(identity, values)))


def number_together(arrays: Sequence[Array]) -> tuple[Array, Array]:
    """`number` for several vectors end to end."""
    are_objects = all(array.dtype == object for array in arrays)
    return (are_objects and _native.encode_strings(*arrays)) or number(concatenate(arrays))


def places(labels: Array, among: Array) -> Array:
    """Where each label is among some distinct labels, or -1."""
    codes = number_together([among, labels])[0][len(among) :]
    return np.where(codes < len(among), codes, -1)


def _compare_objects(first: object, second: object) -> int:
    try:
        return int(second < first) - int(first < second)  # type: ignore[operator]
    except TypeError:
        return _compare_objects(repr(first), repr(second))


def _sort_key(form: Hashable) -> tuple[str, object]:
    """Kinds stand apart, and each is in its own order."""
    if isinstance(form, tuple):
        return TUPLES, [_sort_key(part) for part in form]
    if isinstance(form, frozenset):
        return SETS, sorted(map(_sort_key, form))
    if isinstance(form, Time):
        return form.kind, form
    if isinstance(form, (numbers.Real, Decimal, np.bool_)):
        return NUMBERS, form.item() if isinstance(form, np.generic) else form
    if isinstance(form, (str, bytes)):
        return kind_of(form), form
    return f"{OTHER_KIND} {type(form).__name__}", functools.cmp_to_key(_compare_objects)(form)


def sorting_order(labels: Array) -> Array:
    if labels.dtype != object:
        return np.argsort(labels, kind="stable")
    values = labels.tolist()
    if _native.types_of(values) not in ({str}, {int}, {bytes}):
        values = [_sort_key(identity(label)) for label in values]
    return np.array(sorted(range(len(values)), key=values.__getitem__), np.intp)
