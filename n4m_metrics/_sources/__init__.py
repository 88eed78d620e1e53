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
from .device import count_on_device, is_on_device


def counter_for(reference: Any, predicted: Any, weights: Any) -> Callable[..., Any] | None:
    if type(reference) is ndarray and type(predicted) is ndarray and weights is None:
        return None
    arguments = reference, predicted, weights
    if any(map(is_dask, arguments)):
        return count_with_dask
    if any(map(is_stored, arguments)):
        return count_blocks
    return count_on_device if is_on_device(reference) and is_on_device(predicted) else None
