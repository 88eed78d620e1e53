"""The objects of several images as columns, and the report that sums them up."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from .. import _native
from .._count.counts import Counts
from .._count.images import Image
from .._native import Array
from .._read.labels import concatenate
from .._read.roles import NO_ROLES
from .._read.rows import SIDES
from .columns import Columns, label_column
from .report import Lines

_BLANK = Image.of(Counts(_native.Table()), NO_ROLES)
_DIVISIONS = ("split", "merge")
_NO_CONTESTS = 1.0
"""The threshold to ask for where the matches do not matter: it never needs the solver."""


def _stacked(images: Sequence[Image], rows_of: Callable[[Image], Mapping[str, Array]]) -> Columns:
    """Each image's rows in turn. The columns named for a side go from keys to labels."""
    parts = []
    for image in images or [_BLANK]:
        rows = dict(rows_of(image))
        for side, vocabulary in zip(SIDES, image.vocabularies, strict=True):
            if side in rows:
                rows[side] = vocabulary.decode(rows[side])
        parts.append(rows)
    columns = {name: label_column(concatenate([rows[name] for rows in parts])) for name in parts[0]}
    if len(images) == 1:
        return columns
    lengths = [len(next(iter(rows.values()))) for rows in parts]
    return {"image": np.repeat(np.arange(len(parts)), lengths), **columns}


def pairs(images: Sequence[Image], iou: float) -> Columns:
    def rows_of(image: Image) -> dict[str, Array]:
        overlaps = image.objects.overlaps(iou)
        rows = np.flatnonzero(overlaps["matched"])
        return {name: overlaps[name][rows] for name in (*SIDES, "iou")}

    return _stacked(images, rows_of)


def unmatched(images: Sequence[Image], side: int, iou: float) -> Columns:
    def rows_of(image: Image) -> dict[str, Array]:
        objects = image.objects.of_side(side, iou)
        rows = np.flatnonzero(objects["matched"] == 0)
        sources = {SIDES[side]: "label", "size": "size", "best_iou": "best_iou"}
        return {name: objects[source][rows] for name, source in sources.items()}

    return _stacked(images, rows_of)


def _parts_of(image: Image, side: int) -> dict[str, Array]:
    overlaps = image.objects.overlaps(_NO_CONTESTS)
    whole, part = SIDES[side], SIDES[1 - side]
    rows = np.flatnonzero(overlaps[_DIVISIONS[side]])
    rows = rows[np.argsort(overlaps[whole][rows], kind="stable")]
    sources = {whole: whole, part: part, "overlap": "count", "iou": "iou"}
    return {name: overlaps[source][rows] for name, source in sources.items()}


def parts(images: Sequence[Image], side: int) -> Columns:
    """The objects of one side that hold several of the other's, with a row for each of those."""
    return _stacked(images, lambda image: _parts_of(image, side))


def _count_divided(images: Sequence[Image], side: int) -> int:
    return sum(len(set(_parts_of(image, side)[SIDES[side]].tolist())) for image in images)


def _objects_line(side: str, by_image: Array) -> tuple[str, str]:
    hint = " (never two in an image; label the pieces of a binary mask first)"
    return f"{side} objects", f"{by_image.sum():,}{hint if by_image.max(initial=0) == 1 else ''}"


def describe(
    images: Sequence[Image], scores: Mapping[str, float], by_image: Columns
) -> tuple[str, Lines]:
    """The title and lines of the report, from the scores at an IoU of 0.5."""
    lines = [
        _objects_line("reference", by_image["tp"] + by_image["fn"]),
        _objects_line("predicted", by_image["tp"] + by_image["fp"]),
        ("matched (tp)", f"{scores['tp']:,}"),
        ("spurious (fp)", f"{scores['fp']:,}"),
        ("missed (fn)", f"{scores['fn']:,}"),
        ("splits", f"{_count_divided(images, 0):,}"),
        ("merges", f"{_count_divided(images, 1):,}"),
    ]
    for name in ("precision", "recall", "f1", "average_precision", "panoptic_quality"):
        lines.append((name, "undefined" if math.isnan(scores[name]) else f"{scores[name]:.4f}"))
    return f"Objects of {len(images):,} image{'s' * (len(images) != 1)} at IoU >= 0.5", lines
