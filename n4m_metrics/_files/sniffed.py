"""What DuckDB makes of the first lines of a text file: their delimiter, cells and header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from .database import Database

# Left to itself, DuckDB may take apostrophes for quotes, and # for a comment in the label #ff0000.
_QUOTING = """quote = '"', escape = '"', comment = ''"""


class Line(NamedTuple):
    number: int
    """From 1."""
    cells: list[str]

    def __str__(self) -> str:
        return f"line {self.number} ({', '.join(map(repr, self.cells[:4]))})"


def as_text(delimiter: str, width: int) -> str:
    """Options of read_csv that keep every cell as written, in columns c0, c1 and so on."""
    columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(width))
    return f"""auto_detect = false, header = false, hive_partitioning = false, {_QUOTING},
        allow_quoted_nulls = false, delim = chr({ord(delimiter)}), columns = {{{columns}}}"""


def tidied(line: str, delimiter: str) -> str:
    """Without spaces that fill a blank line or line up columns, which DuckDB takes for cells."""
    if not line.strip(f" \t\n{delimiter}"):
        return "\n"
    return re.sub(r'("[^"]*")|( ) +', r"\1\2", line.strip()) + "\n" if delimiter == " " else line


def _saved(database: Database, lines: Sequence[str]) -> str:
    path = database.new_path()
    path.write_text("".join(lines), "utf-8")
    return database.file(path)


def _sniff(database: Database, lines: Sequence[str], answer: str, options: str) -> object:
    sniffed = f"sniff_csv({_saved(database, lines)}, {_QUOTING}, strict_mode = false, {options})"
    return database.row(f"SELECT {answer} FROM {sniffed}")[0]


class Sample:
    """The first lines, split leniently, since a title need not fit the table."""

    def __init__(self, database: Database, head: Sequence[str], delimiter: str) -> None:
        self._database, self.delimiter = database, delimiter
        # DuckDB would pass over an empty line, and the others would lose their numbers.
        self._text = [tidied(line, delimiter).lstrip("\n") or f"{delimiter}\n" for line in head]
        options = as_text(delimiter, 1 + max(line.count(delimiter) for line in self._text))
        self.lines: list[Line] = []
        number = 0
        for row in database.rows(
            f"""FROM read_csv({_saved(database, self._text)}, {options}, strict_mode = false,
            null_padding = true, nullstr = chr(10), parallel = false)"""
        ):
            cells = [cell for cell in row if cell is not None]  # only the padding is null
            number += 1 + "".join(cells).count("\n")
            if "".join(cells).strip():
                self.lines.append(Line(number, [cell.strip() for cell in cells]))
        widths = Counter(len(line.cells) for line in reversed(self.lines))  # a title loses a tie
        self.width = max(widths, key=widths.__getitem__, default=1)

    def is_guessed_header(self, line: Line) -> bool:
        """DuckDB says so of text above numbers, but also of any line above nothing but text."""
        # Beside a column of nulls it would see no header, so no cell is null.
        options = f"""delim = chr({ord(self.delimiter)}), skip = 0, ignore_errors = true,
            nullstr = chr(10), auto_type_candidates = ['DOUBLE']"""
        return bool(_sniff(self._database, self._text[line.number - 1 :], "HasHeader", options))


def _delimiters(database: Database, lines: Sequence[str]) -> Iterator[str]:
    lower = lines[len(lines) // 2 :]
    if all("\t" in line for line in lower):
        yield "\t"  # DuckDB would prefer any commas in the labels
    yield str(_sniff(database, lines, "Delimiter", "all_varchar = true"))
    # A wide title or a ragged row makes DuckDB take the whole for one column.
    yield str(_sniff(database, lower, "Delimiter", "all_varchar = true, null_padding = true"))


def _are_phrases(spaced: Sample, wanted: Collection[str]) -> bool:
    """Whether the lines are labels such as "T cell", which repeat as rows with ids do not."""
    rows = [tuple(line.cells) for line in spaced.lines]
    is_named = any(cell in wanted for row in rows if len(row) > 1 for cell in row)
    has_ids = len({row[0] for row in rows}) > 0.9 * len(rows)
    is_numeric = re.fullmatch(r"[-+.\deE]+", "".join(rows[-1]))
    return len(set(rows)) < len(rows) and not (is_named or has_ids or is_numeric)


def sniff(database: Database, head: Sequence[str], wanted: Collection[str]) -> Sample:
    """`wanted` are the columns that the user named."""
    for delimiter in _delimiters(database, [line for line in head if line.strip()]):
        sample = Sample(database, head, delimiter)
        if any(len(line.cells) > 1 for line in sample.lines[len(sample.lines) // 2 :]):
            return sample
    spaced = Sample(database, head, " ")  # DuckDB never tries spaces
    return sample if spaced.width == 1 or _are_phrases(spaced, wanted) else spaced
