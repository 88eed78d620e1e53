"""What a run found, ready for any format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = dict[str, object]
Drawing = Callable[["Axes"], object]


@dataclass
class Report:
    notes: list[str] = field(default_factory=list)
    """What was read."""
    scores: list[Row] = field(default_factory=list)
    """A row for each prediction, group or image."""
    summary: list[Row] = field(default_factory=list)
    """Means or pooled scores over those rows, which only text shows."""
    clusters: list[Row] = field(default_factory=list)
    drawings: list[tuple[str, Drawing]] = field(default_factory=list)
    """A title and a panel for each prediction."""


def rows_of(columns: Mapping[str, object], leading: Row) -> list[Row]:
    lists = [np.asarray(values, object).tolist() for values in columns.values()]
    return [leading | dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
