"""A report as text, JSON or CSV."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence

from .arguments import Request
from .report import Report, Row

_LABELS = frozenset({"group", "iou", "label", "matched", "best"})
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def printable(text: str) -> str:
    """A control character in a label would otherwise command the terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def _as_text(key: str, value: object) -> str:
    if isinstance(value, float) and key not in _LABELS:
        return "undefined" if math.isnan(value) else f"{value:.4f}"
    if isinstance(value, int) and key not in _LABELS:
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def _table(rows: Sequence[Row], hidden: Sequence[str]) -> Iterator[str]:
    columns = []
    for key in rows[0]:
        if key not in hidden:
            cells = [key, *(_as_text(key, row.get(key)) for row in rows)]
            is_numeric = all(isinstance(row.get(key), int | float | None) for row in rows)
            pad, width = str.rjust if is_numeric else str.ljust, max(map(len, cells))
            columns.append([pad(cell, width) for cell in cells])
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def _text(report: Report) -> Iterator[str]:
    yield from map(printable, dict.fromkeys(report.notes))
    has_several = len({row["predicted"] for row in report.scores}) > 1
    hidden = ["reference"] if has_several else ["reference", "predicted"]
    rows = report.scores + report.summary
    yield ""
    if len(rows) == 1:
        shown = {key: _as_text(key, value) for key, value in rows[0].items() if key not in hidden}
        names, values = max(map(len, shown)), max(map(len, shown.values()))
        yield from (f"{key:{names}}  {value:>{values}}" for key, value in shown.items())
    else:
        yield from _table(rows, hidden)
    if report.clusters:
        yield ""
        yield from _table(report.clusters, hidden)


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _for_spreadsheets(value: object) -> object:
    """A leading apostrophe keeps a label from running as a formula."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value):
        return f"'{value}"
    return _finite(value)


def _csv_line(values: Sequence[object]) -> str:
    """Where the list separator is a semicolon, a spreadsheet splits unquoted text at those."""
    line = io.StringIO()
    is_risky = any(isinstance(value, str) and re.search("[;\t]", value) for value in values)
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC if is_risky else csv.QUOTE_MINIMAL).writerow(
        values
    )
    return line.getvalue().removesuffix("\r\n")


def _csv(rows: Sequence[Row]) -> Iterator[str]:
    if rows:
        yield _csv_line([*rows[0]])
    for row in rows:
        yield _csv_line([*map(_for_spreadsheets, row.values())])


def _json(rows: Sequence[Row]) -> Iterator[str]:
    finite = [{key: _finite(value) for key, value in row.items()} for row in rows]
    yield json.dumps(finite, indent=2, default=str)


def write(report: Report, request: Request) -> None:
    form, rows = request.format, report.clusters if request.clusters else report.scores
    lines = _text(report) if form == "text" else _json(rows) if form == "json" else _csv(rows)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8" if form == "csv" else None, errors="backslashreplace"
        )
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
