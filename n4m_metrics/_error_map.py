"""Knowing an image's pixels again, and marking each with what became of its objects."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _native
from ._count.counts import Counts
from ._count.images import Image
from ._native import Array
from ._native.library import constant
from ._read.column import Column, Shape
from ._read.items import Align
from ._read.labels import to_list
from ._read.policy import ANY_VALUES
from ._read.rows import SIDES, Arguments, Rows, pair
from ._read.vocabulary import MISSING, Integers, Vocabulary, recode


class Pixels(NamedTuple):
    """The rows are flat, in C order."""

    rows: Rows
    shape: Shape


def read_pixels(reference: object, predicted: object, weights: object, align: Align) -> Pixels:
    """They must come from an image that was accepted, so a crop is not judged by its looks."""
    paired = pair(Arguments((reference, predicted), SIDES, weights, align, ANY_VALUES))
    rows = paired.rows()
    columns = [Column(column.keys.ravel(), column.vocabulary) for column in rows.columns]
    flat_weights = None if rows.weights is None else rows.weights.ravel()
    return Pixels(Rows(columns, weights=flat_weights), paired.sources[0].shape)


def error_map(images: Sequence[Image], number: int | None, pixels: Pixels, iou: float) -> Array:
    """`number` says which image the pixels are from, if the caller knows."""
    if number is not None:
        if not -len(images) <= operator.index(number) < len(images):
            raise IndexError(f"image is {number}, but there are {len(images):,} images")
        images = [images[number]]
    rows, shape = pixels
    if rows.weights is None:
        return _paint(images, rows, iou).reshape(shape)
    counted = np.flatnonzero(rows.weights)  # the image lacks a label whose pixels all weigh 0
    part = Rows([column.take(counted) for column in rows.columns], weights=rows.weights[counted])
    kinds = np.full(shape, constant("N4M_PIXEL_DROPPED"), np.uint8)
    kinds.flat[counted] = _paint(images, part, iou)
    return kinds


def _paint(images: Sequence[Image], rows: Rows, iou: float) -> Array:
    candidates = images
    if len(images) != 1:  # a part could be from several, so only a whole image is recognised
        counts = Counts.of(rows).in_order().table.cells()[2]
        candidates = [image for image in images if np.array_equal(image.cells[2], counts)]
    for image in candidates:
        if keys := _keys_of_part(image, rows):
            return image.objects.error_map(iou, *keys)
    advice = "pass them in the same order, and with the same weights"
    if len(images) == 1:
        raise ValueError(f"reference and predicted are not from the matched image; {advice}")
    raise ValueError(
        f"reference and predicted are none of the {len(images):,} matched images; {advice}; for a "
        "crop or a slice, pass its image's number as image="
    )


def _keys_of_part(image: Image, rows: Rows) -> tuple[Array, Array] | None:
    """The image's keys for these rows; None unless they can be a part of it."""
    reference, predicted = map(_translate, rows.columns, image.vocabularies)
    if reference is None or predicted is None:
        return None
    # Adding a part to the whole makes no new cell, and at most doubles each.
    table = _native.Table().update(*image.cells).update(reference, predicted, rows.weights)
    both, own = table.cells()[2], image.cells[2]
    return (reference, predicted) if len(both) == len(own) and (both <= 2 * own).all() else None


def _translate(column: Column, vocabulary: Vocabulary) -> Array | None:
    """The column's keys in another vocabulary; None if that lacks one of its labels."""
    if isinstance(column.vocabulary, Integers) and isinstance(vocabulary, Integers):
        return column.keys
    keys, listed = column.compacted().listed()
    new_keys = vocabulary.keys_of(to_list(listed.labels))
    if None in new_keys or (not vocabulary.has_missing and (keys == MISSING).any()):
        return None
    return recode(keys, np.array(new_keys, np.int64))
