"""Delimited text. DuckDB finds the delimiter and then reads strictly, every cell as text."""

import csv
import gzip
import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from .database import Database
from .header import Line, find_header, usual_width
from .source import Table, counted, numbered

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}

_HEAD_LINES = 300
_HEAD_CHARACTERS = 1_000_000
# "#ff0000" and "#17" are labels and ids. "sep=;" is a note for Excel.
_COMMENT = re.compile(r"\s*(#([\s#].*)?|sep=.)?\s*")
# DuckDB's 32 MB default cost 100 MB more for two files of 2M rows, and no less time.
_BUFFER_BYTES = 4_000_000


@dataclass(frozen=True)
class Dialect:
    """What the user said about a file."""

    header: bool | None = None
    delimiter: str | None = None
    skip: int = 0
    encoding: str | None = None


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    width: int
    skip: int
    """The lines above the first row."""
    first_row: list[str]


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _open(path: Path, dialect: Dialect) -> TextIO:
    opener = gzip.open if _is_gzipped(path) else open
    return io.TextIOWrapper(opener(path, "rb"), dialect.encoding or "utf-8-sig")


def _parse(
    text: Iterable[str], delimiter: str, skipped: int, is_whole: bool = False
) -> Iterator[Line]:
    """Unless the text `is_whole`, it may end within quotes."""
    if delimiter == " ":
        text = (line.strip() + "\n" for line in text)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=is_whole)
    number = skipped
    try:
        for cells in reader:
            number = skipped + reader.line_num
            yield Line(number, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise ValueError(f"line {number + 1} has a quote out of place ({error})") from None


def _filled(text: Iterable[str], delimiter: str, skipped: int = 0) -> list[Line]:
    return [line for line in _parse(text, delimiter, skipped) if any(line.cells)]


def _is_spaced_table(lines: Sequence[Line], wanted: Collection[str]) -> bool:
    """Whether spaces part the columns, and not the words of labels such as "T cell"."""
    if usual_width(lines) == 1:
        return False
    rows = [line.cells for line in lines]
    if any(set(wanted) & set(cells) for cells in rows if len(cells) > 1):
        return True
    is_numeric = all(re.fullmatch(r"[-+.\deE]+", cell) for cell in rows[-1])
    has_repeats = len(set(map(tuple, rows))) < len(rows)
    return is_numeric or not has_repeats or len({cells[0] for cells in rows}) > 0.9 * len(rows)


def _sniff(database: Database, lines: Sequence[str], may_be_ragged: bool) -> str:
    sample = database.new_path()
    sample.write_text("".join(lines), "utf-8")
    (delimiter,) = database.row(
        f"""SELECT Delimiter FROM sniff_csv({database.file(sample)}, quote = '"', escape = '"',
        comment = '', all_varchar = true, strict_mode = false, null_padding = {may_be_ragged})"""
    )
    return str(delimiter)


def _delimiter(database: Database, head: list[str], wanted: Collection[str]) -> str:
    lines = [line for line in head if line.strip()]
    lower = lines[len(lines) // 2 :]  # free of titles
    if all("\t" in line for line in lower):
        return "\t"  # DuckDB would prefer any commas in the labels
    # Rather than see a ragged row, DuckDB takes a file for one column, unless it may pad rows.
    for sample, may_be_ragged in ((lines, False), (lower, True)):
        delimiter = _sniff(database, sample, may_be_ragged)
        if any(len(line.cells) > 1 for line in _parse(lower, delimiter, 0)):
            return delimiter
    return " " if _is_spaced_table(_filled(head, " "), wanted) else delimiter


def _scan(database: Database, path: Path, layout: _Layout) -> str:
    columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(layout.width))
    return f"""read_csv({database.file(path)}, auto_detect = false, header = false,
        columns = {{{columns}}}, delim = chr({ord(layout.delimiter)}), quote = '"', escape = '"',
        allow_quoted_nulls = false, skip = {layout.skip}, hive_partitioning = false,
        compression = '{"gzip" if _is_gzipped(path) else "none"}', buffer_size = {_BUFFER_BYTES})"""


def _rewrite(path: Path, dialect: Dialect, layout: _Layout, target: Path) -> _Layout:
    """Copy the rows as plain CSV, or say which line is at fault."""
    with _open(path, dialect) as text, target.open("w", encoding="utf-8", newline="") as copy:
        writer = csv.writer(copy)
        rows = itertools.islice(text, layout.skip, None)
        for line in _parse(rows, layout.delimiter, layout.skip, is_whole=True):
            if len(line.cells) >= layout.width and not any(line.cells[layout.width :]):
                writer.writerow(line.cells[: layout.width])
            elif any(line.cells):
                raise ValueError(
                    f"{line} has {counted(len(line.cells), 'field')} where others have "
                    f"{layout.width}, when split at {layout.delimiter!r}; mend that line, or pass "
                    "--delimiter, or --skip N if the first N lines are a title"
                )
            elif layout.width == 1:
                writer.writerow([])
    return _Layout(",", layout.width, 0, layout.first_row)


def _blank_condition(width: int) -> str:
    # A quoted empty cell is how pandas writes a missing label in a file of one column.
    is_blank = "c0 IS NULL OR (c0 <> '' AND trim(c0) = '')"
    if width > 1:
        is_blank = " AND ".join(f"coalesce(trim(c{at}), '') = ''" for at in range(width))
    # Most rows begin with a visible character. Testing that first made the count 1.5x as fast.
    return f"CASE WHEN c0 >= '!' THEN false ELSE {is_blank} END"


def _count(database: Database, scan: str, width: int) -> tuple[int, int]:
    """The rows, and how many are blank. It reads every cell, so later scans cannot fail."""
    rows, blank = database.row(f"SELECT count(*), count_if({_blank_condition(width)}) FROM {scan}")
    return rows, blank


def _read_rows(
    database: Database, path: Path, dialect: Dialect, layout: _Layout
) -> tuple[str, int, int]:
    """SQL for the rows, and their `_count`. DuckDB reads the file itself if it can, which leaves
    out other encodings, mixed line ends and columns lined up with spaces."""
    import duckdb

    if dialect.encoding is None:
        scan = _scan(database, path, layout)
        try:
            first = database.rows(f"FROM {scan} LIMIT 1")
            if [(cell or "").strip() for row in first for cell in row] == layout.first_row:
                return scan, *_count(database, scan, layout.width)
        except duckdb.InvalidInputException:
            pass
    copy = database.new_path()
    scan = _scan(database, copy, _rewrite(path, dialect, layout, copy))
    return scan, *_count(database, scan, layout.width)


def _head(path: Path, dialect: Dialect) -> tuple[int, list[str]]:
    """How many lines are skipped or comments, and the first ones after those."""
    head: list[str] = []
    skipped = size = 0
    with _open(path, dialect) as text:
        for line in text:
            if not head and (skipped < dialect.skip or _COMMENT.fullmatch(line)):
                skipped += 1
                continue
            head.append(line)
            size += len(line)
            if len(head) == _HEAD_LINES or size > _HEAD_CHARACTERS:
                break
    return skipped, head


def _column_names(header: Line | None, rows: Sequence[Line], width: int) -> dict[int, str]:
    """Without the empty columns that a delimiter at the end of each line makes."""
    given = header.cells if header else [""] * width
    names = {at: given[at] or number for at, number in numbered(width).items()}
    if header and width > 1 and given[0] in ("", "Unnamed: 0"):
        names[0] = ""
    for at in reversed(range(1, width)):
        if given[at] or any(any(row.cells[at:]) for row in rows):
            break
        del names[at]
    return names


def read_text(
    database: Database, path: Path, name: str, dialect: Dialect, wanted: Collection[str]
) -> Table:
    """`wanted` are the columns that the user named."""
    skipped, head = _head(path, dialect)
    delimiter = dialect.delimiter or (_delimiter(database, head, wanted) if head else ",")
    lines = _filled(head, delimiter, skipped)
    header = find_header(lines, wanted, dialect.header) if lines else None
    rows = [line for line in lines if header is None or line.number > header.number]
    if not rows:
        raise ValueError("it has no rows")
    width = usual_width(lines)
    skip = header.number if header else skipped
    first_row = next(_parse(head[skip - skipped :], delimiter, skip)).cells
    layout = _Layout(delimiter, width, skip, rows[0].cells if width > 1 else first_row or [""])
    scan, count, blank = _read_rows(database, path, dialect, layout)

    columns = _column_names(header, rows, width)
    word = {mark: word for word, mark in DELIMITERS.items()}.get(delimiter, repr(delimiter))
    described = "text" if width == 1 else f"{word}-separated"
    described += f", header on line {header.number}" if header else ", no header"
    return Table(
        name,
        columns,
        count,
        lambda _: scan,
        described,
        index=0 if columns[0] == "" else None,
        has_names=header is not None,
        is_text=True,
        blank_rows=blank,
        blank_condition=_blank_condition(width),
    )
