"""Checks on the scoring options, ahead of the cache that needs them hashable."""

import numbers
from typing import Any

from . import _native
from ._native import NO_KEYS, Config, RoleKeys


def number(name: str, value: Any) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def config(
    keys: tuple[RoleKeys, RoleKeys] = (NO_KEYS, NO_KEYS),
    average: Any = "geometric",
    base: Any = None,
    beta: Any = 1.0,
    measures: tuple[Any, ...] = (),
) -> Config:
    for name in measures:
        if type(name) is not str:
            _native.measure_name(name)
    return _native.config(
        *keys,
        average if isinstance(average, str) else repr(average),
        base if base is None else number("base", base),
        number("beta", beta),
        measures,
    )
