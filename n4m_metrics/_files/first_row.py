"""Checks that no item is lost to a header or a title, and that neither becomes an item.

DuckDB's guess cannot stand alone. It takes the first row of any all-text file for a header, and
pandas' `,0` for a row. It sees no title that is as wide as the table, as any is in one column, and
it skips all the rows above one that is too wide.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from .sniffed import Line, Sample
from .spelling import NO_NUMBER, USUAL_NAME

_MAX_TITLE_LINES = 20
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][+-]\d+)?")
_MISSING = {"", "na", *NO_NUMBER}


def _shapes(cells: Collection[str]) -> set[str]:
    """cell_1 and cell_22 have one shape, and a missing label has none."""
    return {_NUMBER.sub("0", cell) for cell in cells if cell.lower() not in _MISSING}


def _recurs(cell: str, rows: Sequence[Line], column: int = 0) -> bool:
    return bool(_shapes([cell]) & _shapes({row.cells[column] for row in rows}))


def _compare(line: Line, rows: Sequence[Line]) -> tuple[bool, bool]:
    """Whether any cell recurs in the rows, and whether any is a word above numbered cells."""
    recurs = is_odd = False
    for at, cell in enumerate(line.cells):
        own, below = _shapes([cell]), _shapes({row.cells[at] for row in rows})
        if own & below:
            recurs = True
        elif own and below and all("0" in shape for shape in below):
            is_odd |= len(below) == 1 or "0" not in own.pop()
    return recurs, is_odd


def _naming_columns(lines: Sequence[Line], wanted: Collection[str]) -> Iterator[Line]:
    """In an all-text file, only the word tells the header `type` from a label that occurs once."""
    for at, line in enumerate(lines[:_MAX_TITLE_LINES]):
        rows, first = lines[at + 1 :], line.cells[0]
        given = [cell for cell in line.cells if cell in wanted and not cell.isdecimal()]
        if not given and _recurs(first, rows):
            return
        names = [
            cell
            for column, cell in enumerate(line.cells)
            if (cell in given or USUAL_NAME.fullmatch(cell))
            and all(row.cells[column] != cell for row in rows)
        ]
        # Further down, one such word beside an id is more likely a rare label.
        if names and (at == 0 or given or first in ("", *names) or len(names) > 1):
            yield line


def _checked_guess(sample: Sample, line: Line, rows: Sequence[Line]) -> bool | None:
    """Whether the line is a header; None if the rows do not bear out what DuckDB says."""
    has_ids = sample.width > 1 and len({row.cells[0] for row in rows}) == len(rows) > 0
    # pandas numbers the columns that have no names, and like R leaves its index without one.
    is_unnamed = line.cells == [str(at) for at in range(sample.width)]
    if _recurs(line.cells[0], rows):
        if has_ids:
            return False
    elif (is_unnamed and rows) or (has_ids and not line.cells[0]):
        return True
    recurs, is_odd = _compare(line, rows)
    if recurs or _shapes(line.cells) <= {"0"}:  # a number or NA is no name
        return None if is_odd else False
    return is_odd if sample.is_guessed_header(line) == is_odd else None


def checked_header(sample: Sample, wanted: Collection[str], is_certain: bool) -> Line | None:
    """It `is_certain` if the user said that there is one. Whatever lies above it is a title."""
    full = [line for line in sample.lines if len(line.cells) == sample.width]
    named = list(_naming_columns(full, wanted))
    for line in named:  # "Cluster labels" may be a title, which a spreadsheet pads with empty cells
        if " " not in "".join(line.cells) and all(line.cells[1:]):
            return line
    header, *rows = full[full.index(named[0]) :] if named else full
    is_header = bool(named) or _checked_guess(sample, header, rows)
    above = [line for line in sample.lines if line.number < header.number]
    is_short = above and len(above[-1].cells) == sample.width - 1  # R's write.table names no index
    if is_short and not is_header and not _recurs(above[-1].cells[0], full):
        return Line(above[-1].number, ["", *above[-1].cells])
    if is_certain or is_header is False:
        return header if is_certain else None
    if len(rows) > 2 and (rows[0] in named or _compare(rows[0], rows[1:]) == (False, True)):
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
