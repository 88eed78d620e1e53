"""A `ScoreTable` as text for a terminal and as HTML for a notebook."""

import html
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .figures import caption

Values = NDArray[np.generic] | Sequence[object]

_MAX_ROWS = 30
_ROWS_AT_EACH_END = 5
_LINE_WIDTH = 100
_GAP = "  "


class _Printed(NamedTuple):
    """One column."""

    cells: list[str]  # its name first
    is_numeric: bool

    @property
    def width(self) -> int:
        return max(map(len, self.cells))


class Grid:
    """The part of a table that is shown. `index` names the columns that identify a row."""

    def __init__(
        self, columns: Mapping[str, Values], index: Collection[str], scores: Collection[str]
    ) -> None:
        printed = {name: _print(name, values, name in scores) for name, values in columns.items()}
        self._index = [column for name, column in printed.items() if name in index]
        self._others = [column for name, column in printed.items() if name not in index]
        rows = max(map(len, columns.values()), default=0)
        self._notes = [] if 0 < rows <= _MAX_ROWS else [f"{rows:,} rows"]
        for name in scores:
            if undefined := np.count_nonzero(np.isnan(np.asarray(columns[name], float))):
                self._notes.append(f"{name} is undefined in {undefined:,} of {rows:,} rows")

    def _blocks(self) -> Iterator[list[_Printed]]:
        """Groups of columns that fit a line, each led by the index."""
        block = list(self._index)
        for column in self._others:
            width = sum(other.width + len(_GAP) for other in block) + column.width
            if width > _LINE_WIDTH and len(block) > len(self._index):
                yield block
                block = list(self._index)
            block.append(column)
        yield block

    def as_text(self) -> str:
        def lines(block: list[_Printed]) -> str:
            padded = [_padded(column) for column in block]
            return "\n".join(_GAP.join(row).rstrip() for row in zip(*padded, strict=False))

        return "\n".join(["\n\n".join(map(lines, self._blocks())), *self._notes])

    def as_html(self) -> str:
        columns = [_html_cells(column) for column in self._index + self._others]
        rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=False)]
        table = f"<thead>{''.join(rows[:1])}</thead><tbody>{''.join(rows[1:])}</tbody>"
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self._notes)
        # The classes keep a notebook from typesetting a label between dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table>{notes}</div>'


def _padded(column: _Printed) -> list[str]:
    pad = str.rjust if column.is_numeric else str.ljust
    return [pad(cell, column.width) for cell in column.cells]


def _html_cells(column: _Printed) -> list[str]:
    style = f'style="text-align: {"right" if column.is_numeric else "left"}"'
    name, *cells = map(html.escape, column.cells)
    return [f"<th {style}>{name}</th>", *(f"<td {style}>{cell}</td>" for cell in cells)]


def _print(name: str, values: Values, is_score: bool) -> _Printed:
    is_long = len(values) > _MAX_ROWS
    shown = [*values[:_ROWS_AT_EACH_END], *values[-_ROWS_AT_EACH_END:]] if is_long else [*values]
    floats = [float(value) for value in shown if isinstance(value, float | np.floating)]
    if len(floats) < len(shown):
        cells = [_printable(caption(value, _LINE_WIDTH)) for value in shown]
    elif is_score:
        cells = [f"{value:.4f}" for value in floats]
    else:
        cells = _distinguished(floats)
    if is_long:
        cells.insert(_ROWS_AT_EACH_END, "...")
    is_numeric = all(isinstance(value, int | float | np.number) for value in shown)
    return _Printed([_printable(str(name)), *cells], is_numeric)


def _printable(text: str) -> str:
    """A control character would otherwise command the terminal."""
    return text if text.isprintable() else repr(text)[1:-1]


def _distinguished(values: list[float]) -> list[str]:
    """Six digits, or as many more as tell apart thresholds such as 0.9999991 and 0.9999992."""
    distinct = len(set(map(repr, values)))
    for digits in range(6, 18):
        cells = [f"{value:.{digits}g}" for value in values]
        if len(set(cells)) == distinct:
            break
    return cells
