"""What every plot needs: somewhere to draw, and labels that fit."""

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_CAPTION_LENGTH = 30


class _TextProperties(TypedDict):
    parse_math: bool
    usetex: bool


PLAIN_TEXT: _TextProperties = {"parse_math": False, "usetex": False}
"""The properties that keep matplotlib from typesetting a user's text."""


def new_axes(width: float, height: float) -> "Axes":
    """The axes of a new figure, whose size is in inches."""
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plot needs matplotlib, which the extra [plot] installs") from error
    ax: Axes = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    return ax


def caption(label: object, length: int = _MAX_CAPTION_LENGTH) -> str:
    """A label as one short line."""
    text = " ".join(("missing" if label is None else str(label)).splitlines())
    return text if len(text) <= length else f"{text[: length - 1]}…"
