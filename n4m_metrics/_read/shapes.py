"""Pairing arrays element by element."""

from collections.abc import Sequence

from .._native import Array
from .column import Shape
from .policy import Policy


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


def flatten(arrays: Sequence[Array]) -> list[Array]:
    """Walks arrays of one shape in the first one's memory order, so that those which share it are
    not copied."""
    strides = arrays[0].strides
    axes = sorted(range(len(strides)), key=lambda axis: -abs(strides[axis]))
    return [array.transpose(axes).reshape(-1) for array in arrays]
