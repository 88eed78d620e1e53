"""Which of a text file's first lines is its header, if any.

DuckDB's own choice cannot be trusted with labels: it takes the first row of any all-text file
for a header, and may skip rows until the rest fit. Either loses items without a word. So a line
is a header or a row only on evidence, and without any the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .spelling import NO_NUMBER, USUAL_NAME

_MAX_TITLE_LINES = 20
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][+-]\d+)?")


class Line(NamedTuple):
    number: int
    """From 1."""
    cells: list[str]

    def __str__(self) -> str:
        return f"line {self.number} ({', '.join(map(repr, self.cells[:4]))})"


def _is_nothing(cell: str) -> bool:
    return cell in ("", "NA") or cell.lower() in NO_NUMBER


def _shape(cell: str) -> str:
    """What cell_1 and cell_22 have in common."""
    return _NUMBER.sub("0", cell)


class _Below:
    """The shapes that each column has below some line."""

    def __init__(self, lines: Sequence[Line]) -> None:
        columns = zip(*(line.cells for line in lines), strict=True)
        self._shapes = [
            {_shape(cell) for cell in set(cells) if not _is_nothing(cell)} for cells in columns
        ]

    def fits(self, column: int, cell: str) -> bool:
        return bool(self._shapes) and _shape(cell) in self._shapes[column]

    def stands_out(self, column: int, cell: str) -> bool:
        """A word above cells that all have a number in them."""
        shapes = self._shapes[column] if self._shapes else set()
        is_numbered = bool(shapes) and all("0" in shape for shape in shapes)
        is_odd = _shape(cell) not in shapes and (len(shapes) == 1 or "0" not in _shape(cell))
        return is_numbered and is_odd and not _is_nothing(cell)


def _is_plain(line: Line) -> bool:
    """Unlike a title such as "Cluster labels", which a spreadsheet pads with empty cells."""
    return " " not in "".join(line.cells) and all(line.cells[1:])


def _named_header(lines: Sequence[Line], wanted: Collection[str]) -> Line | None:
    """By names that the user gave or that are usual, and that do not recur as labels."""
    header = None
    for at, line in enumerate(lines[:_MAX_TITLE_LINES]):
        below, first = lines[at + 1 :], line.cells[0]
        given = {cell for cell in line.cells if cell in wanted and not cell.isdecimal()}
        if not given and _Below(below).fits(0, first):
            break
        names = [
            cell
            for column, cell in enumerate(line.cells)
            if (cell in given or USUAL_NAME.fullmatch(cell))
            and all(other.cells[column] != cell for other in below)
        ]
        # Further down, one such word beside an id is more likely a rare label.
        if names and (at == 0 or given or first in ("", *names) or len(names) > 1):
            if _is_plain(line):
                return line
            header = header or line
    return header


def _is_header(line: Line, rest: Sequence[Line]) -> bool | None:
    """By how it differs from the lines below; None if nothing tells."""
    below, first = _Below(rest), line.cells[0]
    if (
        rest
        and line.cells == [str(at) for at in range(len(line.cells))]
        and not below.fits(0, first)
    ):
        return True  # as pandas names columns that have no names
    if len(line.cells) > 1 and rest and len({other.cells[0] for other in rest}) == len(rest):
        # The first column holds ids. pandas and R leave its name empty.
        if below.fits(0, first):
            return False
        if not first:
            return True
    is_odd = any(below.stands_out(*cell) for cell in enumerate(line.cells))
    is_usual = any(below.fits(*cell) for cell in enumerate(line.cells))
    is_usual |= all(_NUMBER.fullmatch(cell) or _is_nothing(cell) for cell in line.cells)
    return None if is_odd == is_usual else is_odd


def usual_width(lines: Sequence[Line]) -> int:
    """Titles are at the top, so among equals the last line decides."""
    return Counter(len(line.cells) for line in reversed(lines)).most_common(1)[0][0]


def find_header(lines: Sequence[Line], wanted: Collection[str], given: bool | None) -> Line | None:
    """`lines` are not blank, `wanted` are the columns that the user named, and `given` is what
    the user said about a header. Whatever lies above the header is a title."""
    if given is False:
        return None
    width = usual_width(lines)
    full = [line for line in lines if len(line.cells) == width]
    header = _named_header(full, wanted)
    if header and _is_plain(header):
        return header
    above = [line for line in lines if line.number < full[0].number]
    is_header = header is not None or _is_header(full[0], full[1:])
    if not is_header and above and len(above[-1].cells) == width - 1:
        # R's write.table leaves out the name of its index.
        short = Line(above[-1].number, ["", *above[-1].cells])
        if not _Below(full).fits(0, short.cells[1]):
            return short
    if header is None and (is_header is not False or given):
        header = full[0]
    if header is None or given:
        return header
    rows = [line for line in full if line.number > header.number]
    if len(rows) > 2 and _is_second_header(rows):
        raise ValueError(
            f"{rows[0]} is unlike the rows below it; if it is the header, pass "
            f"--skip {rows[0].number - 1}, and if it is a row, --header yes"
        )
    if is_header is None:
        raise ValueError(
            f"{header} could be a header or a row; pass --header yes or --header no, or "
            "--skip N to leave out the first N lines"
        )
    return header


def _is_second_header(rows: Sequence[Line]) -> bool:
    below = _Below(rows[1:])
    cells = [cell for cell in enumerate(rows[0].cells) if cell[1]]
    is_unlike = not any(below.fits(*cell) for cell in cells)
    return is_unlike and any(below.stands_out(*cell) for cell in cells)
