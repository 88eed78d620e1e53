"""--plot: a panel for each prediction."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from .._present.figures import PLAIN_TEXT
from .arguments import Request
from .output import printable
from .report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL_INCHES = (7, 5.6)


def prepare(request: Request) -> "Figure | None":
    """An empty figure, if one is wanted. What would keep it from being saved fails now."""
    if request.plot is None:
        return None
    from matplotlib.figure import Figure

    figure, path = Figure(layout="constrained"), Path(request.plot).resolve()
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise ValueError(f"--plot needs a name that ends in .png, .svg or .pdf, not {request.plot}")
    if not path.parent.is_dir():
        raise ValueError(f"--plot: there is no folder {path.parent}")
    inputs = {place.path.resolve() for place in (request.reference, *request.predictions)}
    if inputs & {path, path.parent}:
        raise ValueError(f"--plot {request.plot} would be written over or among the inputs")
    return figure


def save(figure: "Figure", request: Request, report: Report) -> None:
    columns = math.ceil(math.sqrt(len(report.drawings)))
    rows = math.ceil(len(report.drawings) / columns)
    figure.set_size_inches(_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows)
    for number, (title, draw) in enumerate(report.drawings, 1):
        ax = figure.add_subplot(rows, columns, number)
        draw(ax)
        ax.set_title(f"{printable(title)}\n{ax.get_title()}".strip(), **PLAIN_TEXT)
    figure.savefig(str(request.plot), dpi=150, bbox_inches="tight")
