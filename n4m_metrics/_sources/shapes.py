"""Pairing arrays that are not in memory, by the rules for those that are."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._labels.containers import is_instance
from .._labels.items import check_align
from .._labels.policy import LABELS, Shape
from .._labels.roles import Roles
from .._labels.shapes import common_shape, refuse_one_hot
from .._labels.vocabulary import object_array

NAMES = ("reference", "predicted", "weights")
Compare = Callable[..., Any]


def given(reference: Any, predicted: Any, weights: Any) -> list[Any]:
    return [reference, predicted] if weights is None else [reference, predicted, weights]


def sliceable(value: Any, name: str) -> Any:
    """An argument that pairs by position with an array that is read in blocks."""
    if isinstance(value, (list, tuple, range)):
        return object_array(value)
    if is_instance(value, "pandas", "Series"):
        return value.array
    if not hasattr(value, "shape") or isinstance(value, np.generic):
        raise TypeError(
            f"{name} must be an array to be paired with one, not {type(value).__name__}"
        )
    return value


def checked_shape(arrays: Sequence[Any], align: Any) -> Shape:
    check_align(align)
    shape = common_shape(NAMES[: len(arrays)], [tuple(array.shape) for array in arrays], LABELS)
    refuse_one_hot(NAMES, arrays[:2], shape)
    return shape


def compare_block(compare: Compare, roles: Roles, align: Any, *blocks: Any) -> Any:
    """The shapes were checked as a whole; a block alone might look one-hot."""
    if all(isinstance(block, np.ndarray) for block in blocks):
        order = "F" if all(block.flags.f_contiguous for block in blocks) else "C"
        blocks = tuple(block.ravel(order) for block in blocks)
    weights = blocks[2] if len(blocks) > 2 else None
    return compare(*blocks[:2], weights=weights, align=align, **roles.keywords())
