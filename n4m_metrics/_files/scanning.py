"""Has DuckDB read a whole text file once, so that no later scan can fail."""

import re
from pathlib import Path

from .database import Database
from .sniffed import Sample, as_text

# DuckDB's 32 MB default cost 100 MB more for two files of 2M rows, and no less time.
_BUFFER_BYTES = 4_000_000
_FAULT = re.compile(
    r"Line: (\d+)\nOriginal Line: (.*?)\n(Expected Number[^\n]*|Value with unterminated quote)",
    re.DOTALL,
)
_COPY_ADVICE = "pass --encoding utf-8, which reads a tidied copy"


def blank_condition(width: int) -> str:
    # A quoted empty cell is how pandas writes a missing label in a file of one column.
    is_blank = "c0 IS NULL OR (c0 <> '' AND trim(c0) = '')"
    if width > 1:
        is_blank = " AND ".join(f"coalesce(trim(c{at}), '') = ''" for at in range(width))
    # Most rows begin with a visible character. Testing that first made the count 1.5x as fast.
    return f"CASE WHEN c0 >= '!' THEN false ELSE {is_blank} END"


def _explained(error: Exception, delimiter: str) -> Exception:
    """DuckDB's message has dozens of lines, and advises options that the command lacks."""
    message = str(error)
    if "Invalid unicode" in message:
        return UnicodeError()
    if "invalid state" in message:
        return ValueError(f"its line ends change far down; {_COPY_ADVICE}")
    if (found := _FAULT.search(message)) is None:
        return error
    number, line, fault = found.groups()
    if "quote" in fault:
        return ValueError(f"line {number} has a quote out of place; mend that line")
    if not line.strip(f" \t\r\n{delimiter}"):
        return ValueError(f"line {number} is blank but not empty; {_COPY_ADVICE}")
    return ValueError(
        f"line {number} ({line.strip()[:60]!r}) does not fit when split at {delimiter!r} "
        f"({fault.lower()}); mend that line, or pass --delimiter, or --skip N if the first N lines "
        "are a title"
    )


def scan_rows(
    database: Database, path: Path, is_gzipped: bool, sample: Sample, skip: int
) -> tuple[str, int, int]:
    """SQL for the rows, how many there are, and how many of them are blank."""
    import duckdb

    scan = f"""read_csv({database.file(path)}, {as_text(sample.delimiter, sample.width)},
        skip = {skip}, compression = '{"gzip" if is_gzipped else "none"}',
        buffer_size = {_BUFFER_BYTES})"""
    counts = f"SELECT count(*), count(*) FILTER ({blank_condition(sample.width)}) FROM {scan}"
    try:
        rows, blank = database.row(counts)
    except duckdb.InvalidInputException as error:
        raise _explained(error, sample.delimiter) from None
    return scan, rows, blank
