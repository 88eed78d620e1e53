"""Labels that should not come into this process's memory are counted where they are.

A counter takes `compare`, the labelings, the weights, the roles and `align`, and returns a
`Comparison` or its `Counts`. It calls `compare` on blocks or on cells, so the one conversion still
reads them.
"""

from collections.abc import Callable
from typing import Any

from numpy import ndarray

from .blocks import count_blocks, is_stored
from .dask import count_with_dask, is_dask
from .device import count_on_device, is_on_device, may_be_on_device

_COUNTERS: dict[tuple[type, ...], Callable[..., Any] | None] = {}
"""By the arguments' types, since asking every library would slow small calls."""


def counter_for(reference: Any, predicted: Any, weights: Any) -> Callable[..., Any] | None:
    if type(reference) is ndarray and type(predicted) is ndarray and weights is None:
        return None
    types = type(reference), type(predicted), type(weights)
    if types not in _COUNTERS:
        arguments = reference, predicted, weights
        _COUNTERS[types] = (
            count_with_dask
            if any(map(is_dask, arguments))
            else count_blocks
            if any(map(is_stored, arguments))
            else count_on_device
            if may_be_on_device(reference)
            else None
        )
    counter = _COUNTERS[types]
    if counter is count_on_device and not (is_on_device(reference) and is_on_device(predicted)):
        return None
    return counter
