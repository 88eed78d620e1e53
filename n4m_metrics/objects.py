"""Instance segmentations, scored by the objects that they find."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final, Literal, Self

import numpy as np

from . import _storage
from ._count import count, locate
from ._count.images import Image, Pool, images_in
from ._count.snapshot import Snapshot
from ._docstrings import documented
from ._error_map import error_map, read_pixels
from ._native import Array
from ._native.objects import pooled_scores, scores_by_image
from ._options import number
from ._present import object_lists, report
from ._present.columns import Columns
from ._present.error_plot import draw_errors
from ._read.items import Align
from ._read.label_images import check_image, parse_background, split_images
from ._read.roles import NO_ROLES, Missing, Roles
from ._read.rows import SIDES, Paired, Rows
from ._read.stacks import refuse_stack
from .score_table import Direction, ScoreTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COUNTS = ("tp", "fp", "fn")
_RATIOS = (
    *("precision", "recall", "f1", "average_precision", "segmentation_quality"),
    *("panoptic_quality", "mean_best_iou", "aggregated_jaccard", "seg"),
)
_DIRECTIONS: dict[str, Direction] = dict.fromkeys(_RATIOS, 1)
_USUAL_IOUS = tuple(percent / 100 for percent in range(50, 100, 5))
_STORED_VERSION = 1


def _thresholds(iou: object) -> list[float]:
    """One number or several, perhaps in an array or a tensor. C checks their range."""
    given = iou.tolist() if hasattr(iou, "tolist") else iou
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [number("iou", one) for one in several]


def _threshold(iou: object) -> float:
    if len(ious := _thresholds(iou)) != 1:
        raise TypeError("iou must be one number; for several thresholds, call curve")
    return ious[0]


class ObjectMatch:
    """The objects of one or more images, and how they overlap.

    `match_objects` makes one; ``ObjectMatch()`` has no images. They add with ``+`` and `sum`, which
    pool the images and never mix their ids. An ``ObjectMatch`` never changes, and can be pickled.

    Attributes
    ----------
    BACKGROUND, MATCHED, MISSED, SPURIOUS, DROPPED : int
        The values in an `error_map`: 0 to 4.

    Examples
    --------
    >>> m = match_objects([1, 1, 0, 2, 2, 0], [5, 5, 0, 0, 0, 6])
    >>> m.scores()["f1"], (m + m).scores()["tp"]
    (0.5, 2)
    """

    BACKGROUND: Final = 0
    MATCHED: Final = 1
    MISSED: Final = 2
    SPURIOUS: Final = 3
    DROPPED: Final = 4

    def __init__(self) -> None:
        self._pool: Pool = []
        self._roles: Roles | None = None

    @classmethod
    def _of(cls, pool: Pool, roles: Roles | None) -> Self:
        match = cls()
        match._pool, match._roles = pool, roles
        return match

    def _images(self) -> list[Image]:
        images = self._pool = images_in(self._pool)
        return images

    @property
    def n_images(self) -> int:
        """The number of images that are pooled."""
        return len(self._images())

    def _pooled(self, ious: Sequence[float]) -> dict[str, Array]:
        return _named_scores(pooled_scores([image.objects for image in self._images()], ious))

    def scores(self, iou: float = 0.5) -> dict[str, float]:
        """The counts and scores at one threshold, over all images together.

        Parameters
        ----------
        iou : float
            The least intersection over union, from 0 to 1, at which two objects may match.

        Returns
        -------
        dict
            The whole numbers ``tp``, ``fp`` and ``fn``; ``precision``, ``recall``, ``f1``,
            ``average_precision``, ``segmentation_quality`` and ``panoptic_quality``; and
            ``mean_best_iou``, ``aggregated_jaccard`` and ``seg``, which ignore the threshold.
            A score that comes to 0/0 is NaN.

        Examples
        --------
        >>> scores = match_objects([1, 1, 1, 1, 0, 2], [5, 5, 5, 0, 0, 0]).scores()
        >>> scores["tp"], scores["fn"], scores["panoptic_quality"]
        (1, 1, 0.5)
        """
        return {name: column.item() for name, column in self._pooled([_threshold(iou)]).items()}

    def curve(self, iou: Iterable[float] | float = _USUAL_IOUS) -> ScoreTable:
        """The `scores` at each of several thresholds.

        Parameters
        ----------
        iou : list of float
            From 0 to 1; by default 0.5, 0.55 and so on to 0.95.

        Returns
        -------
        ScoreTable
            A row for each threshold, with the column ``iou`` and one for each score.

        Examples
        --------
        >>> match_objects([1, 1, 1, 1, 0, 2], [5, 5, 5, 0, 0, 0]).curve([0.5, 0.9])["tp"]
        array([1, 0])
        """
        ious = _thresholds(iou)
        columns = {"iou": np.array(ious), **self._pooled(ious)}
        return ScoreTable(columns, directions=_DIRECTIONS, style="lines")

    def by_image(self, iou: float = 0.5) -> ScoreTable:
        """The `scores` of each image alone.

        Parameters
        ----------
        iou : float
            As in `scores`.

        Returns
        -------
        ScoreTable
            The column ``image``, from 0 in the order of adding, and one for each score.

        Examples
        --------
        >>> m = match_objects([1, 1, 0], [5, 5, 0]) + match_objects([1, 0, 2], [5, 0, 0])
        >>> m.by_image()["recall"]
        array([1. , 0.5])
        """
        objects = [image.objects for image in self._images()]
        scores = _named_scores(scores_by_image(objects, _threshold(iou)))
        return ScoreTable({"image": np.arange(len(objects)), **scores}, directions=_DIRECTIONS)

    def pairs(self, iou: float = 0.5) -> ScoreTable:
        """The matched objects.

        Parameters
        ----------
        iou : float
            As in `scores`.

        Returns
        -------
        ScoreTable
            The labels ``reference`` and ``predicted``, and their ``iou``. With several images, this
            and the other lists start with the column ``image``.

        Examples
        --------
        >>> match_objects([1, 1, 1, 1, 0, 2], [5, 5, 5, 0, 0, 0]).pairs()
        reference  predicted     iou
                1          5  0.7500
        """
        return _table(object_lists.pairs(self._images(), _threshold(iou)))

    def missed(self, iou: float = 0.5) -> ScoreTable:
        """The reference objects that have no match.

        Parameters
        ----------
        iou : float
            As in `scores`.

        Returns
        -------
        ScoreTable
            The label ``reference``, its ``size`` in pixels, and its ``best_iou`` with any object.

        Examples
        --------
        >>> match_objects([1, 1, 1, 1, 0, 2], [5, 0, 0, 0, 0, 6]).missed()
        reference  size  best_iou
                1     4    0.2500
        """
        return _table(object_lists.unmatched(self._images(), 0, _threshold(iou)))

    def spurious(self, iou: float = 0.5) -> ScoreTable:
        """The predicted objects that have no match.

        Parameters
        ----------
        iou : float
            As in `scores`.

        Returns
        -------
        ScoreTable
            The label ``predicted``, its ``size`` in pixels, and its ``best_iou`` with any object.

        Examples
        --------
        >>> match_objects([1, 1, 0, 0, 0], [5, 5, 0, 6, 6]).spurious()
        predicted  size  best_iou
                6     2    0.0000
        """
        return _table(object_lists.unmatched(self._images(), 1, _threshold(iou)))

    def splits(self) -> ScoreTable:
        """The reference objects that hold more than half of each of several predicted objects.

        Returns
        -------
        ScoreTable
            A row for each piece: the labels ``reference`` and ``predicted``, their ``overlap`` in
            pixels, and their ``iou``. No threshold plays a part.

        Examples
        --------
        >>> match_objects([1, 1, 1, 1], [5, 5, 5, 6]).splits()
        reference  predicted  overlap     iou
                1          5        3  0.7500
                1          6        1  0.2500
        """
        return _table(object_lists.parts(self._images(), 0))

    def merges(self) -> ScoreTable:
        """The predicted objects that hold more than half of each of several reference objects.

        Returns
        -------
        ScoreTable
            As for `splits`, but in order of the predicted label.

        Examples
        --------
        >>> match_objects([1, 1, 1, 2], [5, 5, 5, 5]).merges()
        predicted  reference  overlap     iou
                5          1        3  0.7500
                5          2        1  0.2500
        """
        return _table(object_lists.parts(self._images(), 1))

    @documented
    def error_map(
        self,
        reference: object,
        predicted: object,
        iou: float = 0.5,
        *,
        image: int | None = None,
        weights: object = None,
        align: Align = None,
    ) -> Array:
        """Say for each pixel what became of the objects that cover it.

        Parameters
        ----------
        reference, predicted : labels
            An image that was matched, or the same crop or slice of both sides. Objects keep the
            matches that they have in the whole image. The labels are read into memory.
        iou : float
            As in `scores`.
        image : int, optional
            Which of several images this is. A whole image is recognised without it.
        weights : numbers, optional
            Those of these pixels, if the image was matched with any.
        {align}

        Returns
        -------
        numpy.ndarray
            Bytes in the shape of the reference: 0 for background on both sides, 1 in a matched
            object, 2 in a missed one, 3 in a spurious one, and 4 where dropped. Where two objects
            overlap, missed comes before spurious, and both before matched.

        Raises
        ------
        ValueError
            If these pixels are not from an image that was matched.

        Examples
        --------
        >>> truth, guess = [1, 1, 0, 2, 2, 0], [5, 5, 0, 0, 0, 6]
        >>> match_objects(truth, guess).error_map(truth, guess)
        array([1, 1, 0, 2, 2, 3], dtype=uint8)
        """
        pixels = read_pixels(reference, predicted, weights, align)
        return error_map(self._images(), image, pixels, _threshold(iou))

    @documented
    def plot(
        self,
        reference: object,
        predicted: object,
        iou: float = 0.5,
        *,
        image: int | None = None,
        weights: object = None,
        align: Align = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the `error_map` of a 2-D image, with a legend and the objects' outlines.

        It needs matplotlib, the extra ``[plot]``.

        Parameters
        ----------
        reference, predicted, iou, image, weights
            As in `error_map`. Of a volume, pass one slice.
        {align}
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes drawn in.

        Examples
        --------
        >>> truth, guess = np.array([[1, 1, 0], [0, 0, 2]]), np.array([[5, 5, 0], [6, 0, 0]])
        >>> match_objects(truth, guess).plot(truth, guess).get_title()
        'Objects at IoU ≥ 0.5'
        """
        pixels = read_pixels(reference, predicted, weights, align)
        shape = pixels.shape
        if len(shape) != 2 or 0 in shape:
            raise ValueError(
                f"plot draws a 2-D image, but reference has shape {shape}; of a volume, pass the "
                "same slice of each side, such as reference[z] and predicted[z]"
            )
        first, second = (column.keys.reshape(shape) for column in pixels.rows.columns)
        kinds = error_map(self._images(), image, pixels, _threshold(iou))
        return draw_errors(kinds, (first, second), iou, ax)

    def __add__(self, other: "ObjectMatch") -> "ObjectMatch":
        if not isinstance(other, ObjectMatch):
            return NotImplemented
        if self._roles is None or other._roles is None:
            return other if self._roles is None else self
        try:
            roles = self._roles.joined(other._roles)
        except ValueError as error:
            reason = str(error).replace("comparisons", "images").replace("noise", "background")
            raise ValueError(reason) from None
        return self._of((self._pool, other._pool), roles)

    def __radd__(self, other: Literal[0]) -> "ObjectMatch":
        """`sum` starts from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __copy__(self) -> Self:
        return self

    def __getstate__(self) -> _storage.State:
        images = [_storage.to_state(Snapshot(one.counts(), self._roles)) for one in self._images()]
        return {"version": _STORED_VERSION, "images": images, "checksum": _checksum(images)}

    def __setstate__(self, state: _storage.State) -> None:
        with _storage.opening(state, "ObjectMatch", _STORED_VERSION):
            if _checksum(state["images"]) != state["checksum"]:
                raise ValueError("its images do not match their checksum")
            snapshots = list(map(_storage.from_state, state["images"]))
            self._roles = snapshots[0].roles if snapshots else None
            self._pool = [Image.of(one.view().counts, one.roles or NO_ROLES) for one in snapshots]

    def _described(self) -> tuple[str, report.Lines]:
        return object_lists.describe(self._images(), self.scores(), self.by_image())

    def __repr__(self) -> str:
        return report.as_text(*self._described())

    def _repr_html_(self) -> str:
        return report.as_html(*self._described())


def _named_scores(columns: dict[str, Array]) -> dict[str, Array]:
    return {name: columns[name] for name in _COUNTS + _RATIOS}


def _table(columns: Columns) -> ScoreTable:
    index = [name for name in columns if name in ("image", *SIDES)]
    return ScoreTable(columns, index=index, directions={"iou": 1, "best_iou": 1})


def _checksum(images: Sequence[_storage.State]) -> int:
    """Each image has its own, which leaves their number and order."""
    return _storage.checksum({"images": [image["checksum"] for image in images]})


@documented
def match_objects(
    reference: object,
    predicted: object,
    background: object = 0,
    *,
    weights: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> ObjectMatch:
    """Count how the objects of two label images overlap, for scores at any threshold.

    Parameters
    ----------
    reference, predicted : labels, or lists of them
        A label for each pixel, in any form that `compare` takes. An array of any dimension is one
        image, so a 3-D array is a volume. A list or a dict of arrays is several images, whose
        ids never mix: for a stack of 2-D images, pass ``list(stack)``.
    background : label, list, dict or None
        The label, or labels, that are no object. A dict such as
        ``{"reference": 0, "predicted": None}`` gives each side its own.
    {weights}
    drop : label, list or dict, optional
        The label, or labels, of pixels to ignore, such as ``{"reference": 255}``.
    missing : {"error", "drop", "background"} or dict
        What None, NaN, null and masked pixels are.
    {align}

    Returns
    -------
    ObjectMatch
        It gives the scores, lists the errors and draws them.

    Examples
    --------
    >>> scores = match_objects([0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 7, 7]).scores()
    >>> scores["tp"], scores["fp"], scores["fn"]
    (1, 0, 1)
    """
    roles = parse_background(background, drop, missing)
    images = []
    for arguments in split_images(reference, predicted, weights, align):
        located = locate(arguments)
        if isinstance(located, Rows):
            refuse_stack(located.columns[0], arguments.names[0])
        elif isinstance(located, Paired):
            refuse_stack(located.sources[0], arguments.names[0])
        counts = count(located)
        check_image(roles, counts, arguments.names)
        images.append(Image.of(counts, roles))
    return ObjectMatch._of(images, roles)
