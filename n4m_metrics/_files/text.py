"""Delimited text, which DuckDB reads strictly, every cell as text."""

import gzip
import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from .database import Database
from .first_row import checked_header
from .scanning import blank_condition, scan_rows
from .sniffed import Line, Sample, sniff, tidied
from .source import Table, numbered

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}

_HEAD_LINES = 300
_HEAD_CHARACTERS = 1_000_000
# DuckDB finds no comment in a file of one column, and cannot tell one from "#ff0000" or "#17",
# which are labels and ids. "sep=;" is a note for Excel.
_COMMENT = re.compile(r"\s*(#([\s#].*)?|sep=.)?\s*")


@dataclass(frozen=True)
class Dialect:
    """What the user said about a file."""

    header: bool | None = None
    delimiter: str | None = None
    skip: int = 0
    encoding: str | None = None


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _open(path: Path, dialect: Dialect) -> TextIO:
    opener = gzip.open if _is_gzipped(path) else open
    return opener(path, "rt", encoding=dialect.encoding or "utf-8-sig")


def _head(text: TextIO, skip: int) -> tuple[list[str], list[str]]:
    """The lines that are skipped or comments, and the first ones after those."""
    skipped, size = list(itertools.islice(text, skip)), 0
    head: list[str] = []
    for line in text:
        if not head and _COMMENT.fullmatch(line):
            skipped.append(line)
            continue
        head.append(line)
        size += len(line)
        if len(head) == _HEAD_LINES or size > _HEAD_CHARACTERS:
            break
    return skipped, head


def _needs_copy(head: Sequence[str], sample: Sample, skip: int) -> bool:
    """Whether DuckDB cannot read the lines as they stand. It fails on spaces where it expects no
    cell, and without a word loses megabytes of rows to a stray quote in a line that it skips."""
    safe = re.compile(rf'[^"]*|("[^"]*"[{re.escape(sample.delimiter)}\n])+')
    is_padded = any(tidied(line, sample.delimiter) != line for line in head[skip:])
    # Where later rows come out short, the spaces stood around empty cells.
    rows = [line for line in sample.lines if line.number > skip]
    is_full = all(len(row.cells) >= sample.width for row in rows[1:])
    return (is_padded and is_full) or not all(map(safe.fullmatch, head[:skip]))


def _tidy_copy(database: Database, path: Path, dialect: Dialect, delimiter: str, skip: int) -> Path:
    """In UTF-8, with one kind of line end, and with the skipped lines emptied."""
    with _open(path, dialect) as text, database.new_path().open("w", encoding="utf-8") as copy:
        copy.writelines("\n" for _ in itertools.islice(text, skip))
        copy.writelines(tidied(line, delimiter) for line in text)
    return Path(copy.name)


def _column_names(sample: Sample, header: Line | None) -> dict[int, str]:
    """Without the empty columns that a delimiter at the end of each line makes."""
    given = header.cells if header else [""] * sample.width
    names = {at: given[at] or number for at, number in numbered(sample.width).items()}
    if header and sample.width > 1 and given[0] in ("", "Unnamed: 0"):
        names[0] = ""
    table = [line for line in sample.lines if header is None or line.number > header.number]
    for at in reversed(range(1, sample.width)):
        if given[at] or any(any(line.cells[at:]) for line in table):
            break
        del names[at]
    return names


def read_text(
    database: Database, path: Path, name: str, dialect: Dialect, wanted: Collection[str]
) -> Table:
    """`wanted` are the columns that the user named."""
    with _open(path, dialect) as text:
        skipped, head = _head(text, dialect.skip)
        has_mixed_ends = isinstance(text.newlines, tuple)
    if not head:
        raise ValueError("it has no rows")
    top, given = ["\n"] * len(skipped) + head, dialect.delimiter
    sample = Sample(database, top, given) if given else sniff(database, top, wanted)
    header = None
    if sample.lines and dialect.header is not False:
        header = checked_header(sample, wanted, is_certain=bool(dialect.header))
    delimiter, skip = sample.delimiter, header.number if header else len(skipped)
    # DuckDB would download an extension for most encodings, and fails on mixed line ends.
    if dialect.encoding or has_mixed_ends or _needs_copy(skipped + head, sample, skip):
        path = _tidy_copy(database, path, dialect, delimiter, skip)
    scan, rows, blank = scan_rows(database, path, _is_gzipped(path), sample, skip)
    if rows == blank:
        raise ValueError("it has no rows")

    columns = _column_names(sample, header)
    word = {mark: word for word, mark in DELIMITERS.items()}.get(delimiter, repr(delimiter))
    described = "text" if sample.width == 1 else f"{word}-separated"
    described += f", header on line {header.number}" if header else ", no header"
    return Table(
        name,
        columns,
        rows,
        lambda _: scan,
        described,
        index=0 if columns[0] == "" else None,
        has_names=header is not None,
        is_header_guessed=header is not None and dialect.header is None,
        is_text=True,
        blank_rows=blank,
        blank_condition=blank_condition(sample.width),
    )
