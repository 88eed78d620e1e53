"""Refusing arrays that would pass for label images: id tables, colour images and one-hot masks.

Each test reads a window of the array, so its cost is bounded wherever the array lives.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from .._native import Array
from .arrays import compound, read_array
from .column import Column, Remote, Shape, Source
from .containers import to_host
from .labels import number
from .policy import ANY_VALUES, ARGMAX_HINT
from .vocabulary import Integers

_BY_CHANCE = 32
"""With fewer rows than this, one side alone may well look one-hot, or have no repeat."""
_GLANCE, _WINDOW = 1 << 8, 1 << 16
"""How many elements a first and a closer look read."""
_SAMPLED_UP_TO = 1 << 24
"""A larger array outside memory is read only in its middle, since strides touch every chunk."""
_MAX_TABLE_COLUMNS = 4
_MIN_SMALL_IDS = 5
_MAX_CLASSES = 256
"""A longer axis of a volume is taken for space, unless it is the last."""
_MIN_COVERED, _MIN_COVERED_SHARE = 64, 0.05
"""Scattered voxels that cover this much would almost surely lie behind each other somewhere."""
_DARKEST_COLOUR = 32
"""Where no value reaches this, the values are ids: as colours, all would look black."""


def refuse_lookalikes(
    sources: Sequence[Source], names: Sequence[str], shape: Shape, sample_axes: int
) -> None:
    """The first `sample_axes` axes number the samples of a batch."""
    if len(shape) - sample_axes < 2 or 0 in shape:
        return
    if any(map(_may_be_one_hot, sources)):
        _refuse_one_hot(sources, names, shape, sample_axes)
    if len(shape) == 2:
        _refuse_id_tables(sources, names, shape)
    axes = len(shape) - sample_axes
    channel_axes = (-1, -3) if axes > 2 else (-1,) if shape[-2] >= _BY_CHANCE else ()
    for axis in channel_axes:
        if shape[axis] in (3, 4):
            _refuse_colours(sources, names, shape, axis)


def _window(source: Source, axis: int, size: int) -> Array:
    """About `size` elements, as a row for each of some whole lines along the axis."""
    shape = source.shape
    where, lines = [slice(None)] * len(shape), max(size // shape[axis], 1)
    is_strided = isinstance(source, Column) or math.prod(shape) <= _SAMPLED_UP_TO
    others = sorted((i for i in range(len(shape)) if i != axis), key=shape.__getitem__)
    for done, i in enumerate(others):
        count = min(shape[i], math.ceil(lines ** (1 / (len(others) - done))))
        step = shape[i] // count if is_strided else 1
        start = (shape[i] - (count - 1) * step) // 2
        where[i] = slice(start, start + (count - 1) * step + 1, step)
        lines = max(lines // count, 1)
    return np.moveaxis(_read(source, tuple(where)), axis, -1).reshape(-1, shape[axis])


def _read(source: Source, where: tuple[slice, ...]) -> Array:
    if isinstance(source, Remote):
        return np.asarray(to_host(source.array[where]))
    keys, vocabulary = source.keys[where], source.vocabulary
    if isinstance(vocabulary, Integers) or vocabulary.labels.dtype.kind not in "biuf":
        return keys if isinstance(vocabulary, Integers) else keys.astype("m8[s]")  # not numbers
    return np.append(vocabulary.labels, np.nan).take(keys)


def _may_be_one_hot(source: Source) -> bool:
    """A glance that clears most label images in a microsecond or two."""
    if isinstance(source, Remote) or not isinstance(source.vocabulary, Integers):
        return True
    keys = source.keys
    if keys.ndim == 2:
        return 1 in (np.count_nonzero(keys[0]), np.count_nonzero(keys[:, 0]))
    return bool(keys.flat[:: keys.size // _GLANCE | 1].max() <= 1)


def _hot_axes(source: Source, shape: Shape, sample_axes: int) -> dict[int, bool]:
    """The axes along which no line has two ones, and whether every line has one."""
    found, last = {}, len(shape) - 1
    for axis in reversed(range(sample_axes, len(shape))):
        classes, lines = shape[axis], math.prod(shape) // shape[axis]
        is_space = classes >= lines or (last > 1 and classes > _MAX_CLASSES)
        if classes < 2 or (axis != last and is_space):
            continue
        for size in (_GLANCE, _WINDOW):
            rows = _window(source, axis, size)
            if rows.dtype.kind not in "biuf" or not ((rows == 0) | (rows == 1)).all():
                return {}
            ones = np.count_nonzero(rows, axis=1)
            if ones.max() > 1 or (last - sample_axes == 1 and ones.min() == 0):
                break
        else:
            covered, has_classes = np.count_nonzero(ones), np.count_nonzero(rows.any(0)) > 1
            if covered == len(rows) and (has_classes or axis == last):
                found[axis] = True
            elif has_classes and covered >= max(_MIN_COVERED, _MIN_COVERED_SHARE * len(rows)):
                found[axis] = False
    return found


def _refuse_one_hot(
    sources: Sequence[Source], names: Sequence[str], shape: Shape, sample_axes: int
) -> None:
    found = [_hot_axes(source, shape, sample_axes) for source in sources]
    for name, axes in zip(names, found, strict=True):
        for axis, is_full in axes.items():
            is_everywhere = all(axis in others for others in found)
            if not (is_everywhere or (is_full and math.prod(shape) >= _BY_CHANCE * shape[axis])):
                continue
            if is_full and axis == len(shape) - 1:
                raise ValueError(
                    f"{name} of shape {shape} looks like one-hot rows, not labels; {ARGMAX_HINT}"
                )
            labels = f".argmax(axis={axis})"
            if not all(others.get(axis, True) for others in found):
                labels = f"(x.argmax(axis={axis}) + 1) * x.any(axis={axis})"
            raise ValueError(
                f"{name} of shape {shape} looks one-hot along axis {axis}, with a mask for each "
                f"cluster; pass {labels}, or .ravel() if it is a binary image"
            )


def _distinct(values: Array) -> int:
    return len(number(read_array(values, "", ANY_VALUES).keys)[1])


def _may_be_chance(columns: Sequence[Array]) -> bool:
    """A few small labels often differ by chance, but seldom are the same ones on every side."""
    if any(ids.dtype.kind not in "biuf" or ids.max() >= _BY_CHANCE for ids in columns):
        return False
    shared = functools.reduce(np.intersect1d, columns)
    return len(shared) < max(_MIN_SMALL_IDS, 0.75 * len(columns[0]))


def _refuse_id_tables(sources: Sequence[Source], names: Sequence[str], shape: Shape) -> None:
    """A narrow table has a column in which nothing repeats, as no image has."""
    axis = int(shape[1] <= shape[0])  # of the fields; `loadtxt(unpack=True)` puts them first
    fields, rows = shape[axis], shape[1 - axis]
    is_long = rows >= _BY_CHANCE
    if rows < 3 or not 2 <= fields <= (_MAX_TABLE_COLUMNS if is_long else 2):
        return
    head = (slice(min(rows, _WINDOW)), slice(None))[:: 1 if axis else -1]
    tables = [np.moveaxis(_read(source, head), axis, 0) for source in sources]
    is_unique = np.array([[_distinct(field) == len(field) for field in t] for t in tables])
    if is_unique.all() and not (is_long and fields == 2):
        return
    is_id = is_unique.any(0) if is_long else is_unique.all(0)
    for ids in np.flatnonzero(is_id).tolist():
        if not is_long and _may_be_chance([table[ids] for table in tables]):
            continue
        name, at = names[int(is_unique[:, ids].argmax())], ":, " * axis
        labels = 0 if ids == fields - 1 else fields - 1
        raise ValueError(
            f"{name} of shape {shape} looks like a table of ids and labels, as x[{at}{ids}] never "
            f"repeats; pass each side as dict(zip(x[{at}{ids}], x[{at}{labels}])) "
            "to pair by id, or .ravel() if it is an image"
        )


def _is_colour(pixels: Array, is_last: bool) -> bool:
    """Whether these rows of 3 or 4 values are colours, not lines through a thin volume.

    Objects carry their ids from one slice of a volume to the next, where a colour's channels
    differ. The first axis is far more often a stack of images, so it needs more evidence.
    """
    if pixels.dtype.kind not in "iuf" or not (pixels.min() >= 0 and 1 < pixels.max() <= 255):
        return False
    is_bright = bool(pixels.max() >= _DARKEST_COLOUR)
    if not is_bright and len(pixels) < 2 * _BY_CHANCE:
        return False
    channels = [read_array(channel, "", ANY_VALUES) for channel in pixels.T]
    colours = _distinct(compound(channels).keys)
    values_by_channel = sorted(map(_distinct, pixels.T))
    if colours == 1:
        return False

    alpha = pixels[:, 3:]
    shades = pixels[:, :3] if alpha.any() and np.isin(alpha, (0, 255)).all() else pixels
    is_mixed = (shades != shades[:, :1]).any(1)
    if not is_mixed.any():  # a grey image, as OpenCV reads a mask, or else an extruded one
        return bool(is_last and pixels.dtype == np.uint8 and shades.shape[1] == 3)
    is_background = ~is_mixed & np.isin(shades[:, 0], (0, 255))
    if 2 * is_mixed.sum() < (~is_background).sum():
        return False
    possible = min(math.prod(values_by_channel), len(pixels))
    if values_by_channel[0] > 1 and colours >= max(8, 0.9 * possible):  # unrelated slices
        return False

    if is_last:  # COCO packs small ids into the red channel alone
        return is_bright or values_by_channel[-2] == 1
    is_palette = ((pixels % _DARKEST_COLOUR == 0) | (pixels == 255)).all()
    have_same_edges = colours <= 1.25 * values_by_channel[-2]
    return bool(is_palette or (is_bright and have_same_edges))


def _refuse_colours(
    sources: Sequence[Source], names: Sequence[str], shape: Shape, axis: int
) -> None:
    for name, source in zip(names, sources, strict=True):
        if _is_colour(_window(source, len(shape) + axis, _WINDOW), axis == -1):
            channels = "x" if axis == -1 else "np.moveaxis(x, -3, -1)"
            raise ValueError(
                f"{name} of shape {shape} looks like a colour image; pack its channels into one "
                f"label for each pixel, as {channels}.astype(np.int64) @ 256 ** "
                f"np.arange({shape[axis]}), or pass .ravel() if it is a thin volume"
            )
