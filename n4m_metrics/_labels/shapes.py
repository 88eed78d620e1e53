"""Pairing arrays element by element, and refusing shapes that only look like labels."""

import math
from collections.abc import Sequence
from typing import Any

from .._native import Array
from .containers import is_instance, to_host
from .policy import ARGMAX_HINT, Policy, Shape

_PROBED_ITEMS = 1 << 22
_ONE_HOT_BY_CHANCE = 32
"""With fewer rows than this, a mask may well look one-hot."""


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


def check_axis_names(names: Sequence[str], arrays: Sequence[Any]) -> None:
    """xarray pairs axes by name, so its users would not expect them to pair by position."""
    named = [
        (name, x.dims)
        for name, x in zip(names, arrays, strict=True)
        if is_instance(x, "xarray", "DataArray")
    ]
    for name, dims in named[1:]:
        if dims != named[0][1] and set(dims) == set(named[0][1]):
            raise ValueError(
                f"{named[0][0]} has the axes {named[0][1]} and {name} has {dims}; transpose one"
            )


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


def flatten(
    arrays: list[Array], names: Sequence[str], numbers: list[Array | None], policy: Policy
) -> list[Array]:
    """Walks the arrays in the first one's memory order, so those that share it are not copied.
    `numbers` has each labeling that is numeric, and None for the others."""
    shape = common_shape(names, [array.shape for array in arrays], policy)
    if len(shape) == 1:
        return [array.reshape(-1) for array in arrays]
    refuse_one_hot(names, numbers, shape)
    axes = sorted(range(len(shape)), key=lambda axis: -abs(arrays[0].strides[axis]))
    return [array.transpose(axes).reshape(-1) for array in arrays]
