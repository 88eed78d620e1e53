"""The objects of one image, and the scores of several images."""

from collections.abc import Sequence

import numpy as np

from .calls import Handle, Result, call
from .configs import Config
from .library import Array, CData, ffi, lib
from .table import Table


class Objects(Handle):
    """The config's noise keys are the background."""

    __slots__ = ()

    def __init__(self, config: Config, table: Table) -> None:
        created = ffi.new("n4m_objects_t**")
        try:
            call(lib.n4m_objects_create, config, table, None, None, created)
        finally:  # Ctrl-C may come just after the call has succeeded
            self.pointer = ffi.gc(created[0], lib.n4m_objects_destroy)

    def of_side(self, side: int, iou: float) -> dict[str, Array]:
        return Result(lib.n4m_objects_list, self, side, iou).columns()

    def overlaps(self, iou: float) -> dict[str, Array]:
        return Result(lib.n4m_objects_overlaps, self, iou).columns()

    def error_map(self, iou: float, reference: Array, predicted: Array) -> Array:
        kinds = np.empty(len(reference), np.uint8)
        target = ffi.from_buffer("uint8_t[]", kinds)
        call(lib.n4m_objects_error_map, self, iou, reference, predicted, target)
        return kinds


def _pointers(images: Sequence[Objects]) -> CData:
    return ffi.new("n4m_objects_t*[]", [image.pointer for image in images])


def pooled_scores(images: Sequence[Objects], ious: Sequence[float]) -> dict[str, Array]:
    arguments = _pointers(images), len(images), ffi.new("double[]", ious), len(ious)
    return Result(lib.n4m_objects_scores, *arguments).columns()


def scores_by_image(images: Sequence[Objects], iou: float) -> dict[str, Array]:
    return Result(lib.n4m_objects_scores_by_image, _pointers(images), len(images), iou).columns()
