"""Pairs the rows of tables, by id or by position, and counts each combination of labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .choosing import Column, looks_like_ids
from .database import Database
from .source import Table, counted

SIDES = ("reference", "predicted")
MISSING_ADVICE = (
    "pass --missing drop to leave those items out, or --missing noise to count each as a cluster "
    "of its own"
)


class Cells(NamedTuple):
    relation: str
    """Has a column for each role but the weights, and `items`, `weight` and `has_bad_weight`."""
    pairing: str
    """How the rows were paired, in words."""
    is_joined: bool = False


class _File:
    """A table, with the columns that it gives to each role."""

    def __init__(self, database: Database, roles: Mapping[str, Column]) -> None:
        first = next(iter(roles.values()))
        self._database = database
        self.table, self.ids, self.is_id_guessed = first.table, first.ids, first.is_id_guessed
        self.roles = {role: column.at for role, column in roles.items()}
        self.filled_rows = self.table.rows - self.table.blank_rows

    def _from(self, columns: Sequence[int], keep_blank: bool) -> str:
        relation = self.table.relation(set(columns))
        if keep_blank or not self.table.blank_rows:
            return relation
        return f"{relation} WHERE NOT ({self.table.blank_condition})"

    def _selection(self) -> str:
        return ", ".join(f"c{at} AS {role}" for role, at in self.roles.items())

    def by_position(self, rows: int) -> str:
        """That many rows: those that are filled, or else the first, blank or not."""
        source = self._from([*self.roles.values()], keep_blank=rows != self.filled_rows)
        limit = f"LIMIT {rows}" if rows not in (self.filled_rows, self.table.rows) else ""
        return f"(SELECT {self._selection()} FROM {source} {limit})"

    def by_id(self, cast: str = "") -> str:
        assert self.ids is not None
        source = self._from([self.ids, *self.roles.values()], keep_blank=False)
        ids = self.table.cleaned(f"c{self.ids}")
        return f"(SELECT {ids}{cast} AS id, true AS found, {self._selection()} FROM {source})"

    def last_filled_row(self) -> int:
        if not self.table.blank_rows:
            return self.table.rows
        numbered = f"SELECT *, row_number() OVER () AS number FROM {self.table.relation([])}"
        filled = f"SELECT max(number) FROM ({numbered}) WHERE NOT ({self.table.blank_condition})"
        return int(self._database.row(filled)[0])

    def id_type(self) -> str:
        kind = str(self._database.rows(f"DESCRIBE {self.by_id()}")[0][1])
        return "integer" if kind.endswith(("INT", "INTEGER")) else kind

    def has_row_numbers(self) -> bool:
        """Whether its ids count the rows from 0 or 1, and so say no more than their order."""
        offsets = f"""SELECT coalesce(row_number() OVER () - try_cast(id AS BIGINT), -1) AS ahead
            FROM {self.by_id("::VARCHAR")}"""
        low, high = self._database.row(f"SELECT min(ahead), max(ahead) FROM ({offsets})")
        return low == high and low in (0, 1)

    def check_ids(self) -> None:
        assert self.ids is not None
        repeats = f"SELECT id, count(*) AS n FROM {self.by_id()} GROUP BY id"
        empty, repeated, example = self._database.row(
            f"""SELECT sum(n) FILTER (id IS NULL), count(id), min(id)::VARCHAR
            FROM ({repeats}) WHERE n > 1 OR id IS NULL"""
        )
        table = self.table
        if repeated or empty:
            fault = f"{counted(repeated, 'repeated id')}, such as {example!r},"
            fault = fault if repeated else f"{counted(empty, 'row')} with no id"
            raise ValueError(
                f"{table.name} has {fault} in {table.title(self.ids)}; give each row its own id, "
                f"or name the labels as {table.name}:COLUMN and pass --id COLUMN or --align "
                f"position; {table.list_columns()}"
            )


def _files(database: Database, columns: Mapping[str, Column]) -> list[_File]:
    by_table: dict[Table, dict[str, Column]] = {}
    for role, column in columns.items():
        by_table.setdefault(column.table, {})[role] = column
    return [_File(database, roles) for roles in by_table.values()]


def _is_paired_by_id(database: Database, files: Sequence[_File]) -> bool:
    """Whatever may say which row is which is used, or else the user is asked."""
    named = [file for file in files if file.ids is not None]
    if len(named) == len(files):
        # pandas numbers rows from 0, and R from 1.
        are_unnamed = all(file.table.columns.get(file.ids or 0) == "" for file in files)
        are_alike = are_unnamed and len({file.filled_rows for file in files}) == 1
        return not (are_alike and all(file.has_row_numbers() for file in files))
    other = next(file for file in files if file.ids is None).table
    advice = "pass --id COLUMN, or --align position if the rows are in the same order"
    for file in named:
        if not file.has_row_numbers():
            file.check_ids()
            raise ValueError(
                f"{file.table.name} has ids in {file.table.title(file.ids or 0)} and {other.name} "
                f"has none; {advice}"
            )
    first, second = files[:2]
    if first.table.has_names and second.table.has_names:
        for at, name in first.table.columns.items():
            is_shared = name in second.table.columns.values() and at not in first.roles.values()
            if is_shared and looks_like_ids(database, first.table, at):
                raise ValueError(f"both files have a column {name!r} that looks like ids; {advice}")
    return False


def _common_length(files: Sequence[_File]) -> int:
    """A blank line is a missing label if the other files have a row for it, and else nothing."""
    last = max(file.last_filled_row() for file in files)
    for rows in (last, max(file.filled_rows for file in files)):
        if all(
            file.filled_rows == rows or file.last_filled_row() <= rows <= file.table.rows
            for file in files
        ):
            return rows
    sizes = [
        f"{file.table.name} has {counted(file.filled_rows, 'row')} ({file.table.layout})"
        for file in files
    ]
    is_one_apart = abs(files[0].filled_rows - files[1].filled_rows) == 1
    hint = "; if a header was misjudged, pass --header" * is_one_apart
    raise ValueError(f"{' and '.join(sizes)}; without ids they must have as many{hint}")


def _group(database: Database, rows: str, roles: Sequence[str], extra: str = "") -> str:
    weighed = "items AS weight, false AS has_bad_weight"
    if "weights" in roles:
        # Doubles add whole numbers exactly up to 2**53, which is the most items there may be.
        weight = "try_cast(weights AS DOUBLE)"
        is_good = f"isfinite({weight}) AND {weight} >= 0 AND {weight} = floor({weight})"
        weighed = f"sum({weight}) AS weight, bool_or(({is_good}) IS NOT TRUE) AS has_bad_weight"
    keys = ", ".join(role for role in roles if role != "weights") + extra
    cells = database.new_name()
    database.rows(
        f"CREATE TEMP TABLE {cells} AS SELECT {keys}, count(*) AS items, {weighed} "
        f"FROM {rows} GROUP BY {keys}"
    )
    return cells


def _join(database: Database, files: Sequence[_File], missing: Mapping[str, str]) -> Cells:
    # The id 007 of a text file must not meet the number 7.
    cast = "::VARCHAR" if len({file.id_type() for file in files}) > 1 else ""
    first, second, *others = files
    roles = [role for file in files for role in file.roles]
    joined = f"{first.by_id(cast)} a FULL JOIN {second.by_id(cast)} b ON a.id = b.id"
    for number, file in enumerate(others):
        file.check_ids()
        joined += f" LEFT JOIN {file.by_id(cast)} o{number} ON o{number}.id = coalesce(a.id, b.id)"
    # Ids that repeat on both sides multiply the rows; the limit ends that early.
    rows = f"""(SELECT {", ".join(roles)}, a.found AS in_first, b.found AS in_second FROM {joined}
        LIMIT {first.filled_rows + second.filled_rows + 1})"""
    database.rows("SET preserve_insertion_order = false")
    cells = _group(database, rows, roles, ", in_first, in_second")
    database.rows("SET preserve_insertion_order = true")

    total, *counts = database.row(
        f"""SELECT sum(items), sum(items) FILTER (in_second IS NULL),
        sum(items) FILTER (in_first IS NULL) FROM {cells}"""
    )
    # If every row found exactly one partner, no id repeats, and no more passes are needed.
    if any(counts) or not total == first.filled_rows == second.filled_rows:
        first.check_ids()
        second.check_ids()
    if sum(filter(None, counts)) == total:
        examples = [database.row(f"SELECT min(id)::VARCHAR FROM {f.by_id()}")[0] for f in files[:2]]
        raise ValueError(
            f"{first.table.name} and {second.table.name} share no id: of their {total:,} ids, one "
            f"has {examples[0]!r} and the other {examples[1]!r}; pass --id COLUMN, or --align "
            "position if the rows are in the same order"
        )
    pairing = "Rows are joined on their ids"
    for count, owner, other in zip(counts, (first, second), (second, first), strict=True):
        if not count:
            continue
        only = f"{owner.table.name} has {counted(count, 'id')} that {other.table.name} lacks"
        pairing += f"; {only}"
        if any(missing.get(role) == "error" for role in other.roles):
            (example,) = database.row(
                f"""SELECT min(id)::VARCHAR
                FROM {owner.by_id(cast)} ANTI JOIN {other.by_id(cast)} USING (id)"""
            )
            raise ValueError(f"{only}, such as {example!r}; {MISSING_ADVICE}")
    return Cells(cells, pairing, is_joined=True)


def count_cells(
    database: Database, columns: Mapping[str, Column], missing: Mapping[str, str], by_position: bool
) -> Cells:
    """`columns` has the reference and predicted labels, and may have `groups` and `weights`."""
    files = _files(database, columns)
    for file in files:
        if not file.filled_rows:
            raise ValueError(f"{file.table.name} has no rows")
    if len(files) > 1 and not by_position and _is_paired_by_id(database, files):
        return _join(database, files, missing)
    for file in files:
        if file.ids is not None and not file.is_id_guessed:
            file.check_ids()
    have_ids = all(file.ids is not None for file in files)
    length = max(file.filled_rows for file in files) if have_ids and len(files) == 1 else None
    length = length or _common_length(files)
    rows = " POSITIONAL JOIN ".join(file.by_position(length) for file in files)
    pairing = "Rows are paired by position" if len(files) > 1 else ""
    return Cells(_group(database, rows, [*columns]), pairing)
