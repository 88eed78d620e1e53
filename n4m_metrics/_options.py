"""The scoring options, checked ahead of the cache that needs them hashable."""

import numbers
from collections.abc import Iterable
from typing import Literal, NamedTuple

from . import _native
from ._read.roles import NO_ROLE_KEYS, Keys

Average = Literal["geometric", "arithmetic", "min", "max"]
Measures = str | Iterable[str]

USUAL_MEASURES = ("adjusted_rand_index", "normalized_mutual_info")
_NAMES = frozenset(_native.MEASURES)


def number(name: str, value: object) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def measure_names(measures: Measures) -> tuple[str, ...]:
    """One name or several, checked, each once."""
    if (
        type(measures) is list
        and _native.types_of(measures) == {str}
        and _NAMES.issuperset(measures)
    ):
        return tuple(dict.fromkeys(measures))
    is_one = isinstance(measures, str) or not isinstance(measures, Iterable)
    return tuple(
        dict.fromkeys(
            _native.measure_name(name).decode() for name in ([measures] if is_one else measures)
        )
    )


def follow_label_order(measures: Iterable[str]) -> bool:
    """Whether any of them needs keys that rise with the labels."""
    return not _native.ORDER_DEPENDENT.isdisjoint(measures)


class Options(NamedTuple):
    average: Average = "geometric"
    base: float | None = None
    beta: float = 1.0

    def config(self, keys: Keys = NO_ROLE_KEYS, measures: tuple[str, ...] = ()) -> _native.Config:
        return _native.config(
            *keys,
            self.average if isinstance(self.average, str) else repr(self.average),
            None if self.base is None else number("base", self.base),
            number("beta", self.beta),
            measures,
        )


DEFAULTS = Options()
