"""Which column of a table holds the labels, and which the ids."""

from collections.abc import Collection
from typing import NamedTuple

from .database import Database
from .source import Table

_SAMPLED_ROWS = 2000


class Column(NamedTuple):
    table: Table
    at: int
    ids: int | None = None
    is_id_guessed: bool = False
    """Whether the ids were found by their looks, and so may be no ids at all."""

    def __str__(self) -> str:
        if len(self.table.columns) == 1:
            return self.table.name
        return f"{self.table.name}:{self.table.columns[self.at]}"


def _sample(database: Database, table: Table, at: int) -> list[str]:
    cell = table.cleaned(f"c{at}")
    rows = database.rows(
        f"SELECT {cell}::VARCHAR FROM {table.relation([at])} LIMIT {_SAMPLED_ROWS}"
    )
    return [value for (value,) in rows if value is not None]


def _is_fraction(cell: str) -> bool:
    whole, _, decimals = cell.lstrip("-").partition(".")
    return whole.isdecimal() and decimals.strip("0") != ""


def looks_like_ids(database: Database, table: Table, at: int) -> bool:
    """A few repeats do not rule it out: those must be reported, not paired by position."""
    cells = _sample(database, table, at)
    is_distinct = 2 * len(set(cells)) > len(cells) and not any(map(_is_fraction, cells))
    return is_distinct or table.columns[at].casefold() == "id"


def _has_numbered_index(database: Database, table: Table) -> bool:
    """pandas and R number the rows of a table that has its ids in an ordinary column."""
    if table.index is None or table.columns[table.index]:
        return False
    return all(map(str.isdecimal, _sample(database, table, table.index)))


def choose(
    database: Database, table: Table, column: str | None, ids: str | None, taken: Collection[int]
) -> Column:
    """`column` and `ids` are what the user named; `taken` are the groups and weights."""
    id_at = None
    if ids is not None:
        # One --id may be meant for the other file, where this one could not bear that name.
        has_own = table.index is not None or not table.has_names
        id_at = table.find(ids) if has_own else table.column(ids)
    at = None if column is None else table.column(column)
    rest = [other for other in table.columns if other not in (at, id_at, table.index, *taken)]
    may_hold_ids = id_at is None and (table.index is None or _has_numbered_index(database, table))
    if at is not None:
        is_first = bool(rest) and rest[0] == min({*table.columns} - {table.index})
        if may_hold_ids and is_first and looks_like_ids(database, table, rest[0]):
            return Column(table, at, rest[0], is_id_guessed=True)
    elif len(rest) == 2 and may_hold_ids:
        return Column(table, rest[1], rest[0])
    elif len(rest) == 1:
        at = rest[0]
    else:
        raise ValueError(
            f"say which column of {table.name} holds the labels, as {table.name}:COLUMN, and "
            f"which the ids with --id; {table.list_columns()}"
        )
    if at == id_at:
        raise ValueError(f"{table.name}: {table.title(at)} cannot be both the labels and the ids")
    if id_at is None:
        return Column(table, at, table.index, is_id_guessed=True)
    return Column(table, at, id_at)
