"""SQL for the rows that one table brings to a comparison, and for counting them once paired."""

from collections.abc import Mapping, Sequence

from .choosing import Column
from .database import Database
from .source import counted


class Rows:
    """A table, with the column that it gives to each role."""

    def __init__(self, database: Database, roles: Mapping[str, Column]) -> None:
        first = next(iter(roles.values()))
        self._database = database
        self.table, self.ids, self.is_id_guessed = first.table, first.ids, first.is_id_guessed
        self.roles = {role: column.at for role, column in roles.items()}
        self.filled_rows = self.table.rows - self.table.blank_rows

    @property
    def id_title(self) -> str:
        assert self.ids is not None
        return self.table.title(self.ids)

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
                f"{table.name} has {fault} in {self.id_title}; give each row its own id, "
                f"or name the labels as {table.name}:COLUMN and pass --id COLUMN or --align "
                f"position; {table.list_columns()}"
            )


def group(database: Database, rows: str, roles: Sequence[str]) -> str:
    """A new table of cells, with a column for each role but the weights, and `items`, `weight`
    and `has_bad_weight`."""
    weighed = "items AS weight, false AS has_bad_weight"
    if "weights" in roles:
        # Doubles add whole numbers exactly up to 2**53, which is the most items there may be.
        weight = "try_cast(weights AS DOUBLE)"
        is_good = f"isfinite({weight}) AND {weight} >= 0 AND {weight} = floor({weight})"
        weighed = f"sum({weight}) AS weight, bool_or(({is_good}) IS NOT TRUE) AS has_bad_weight"
    keys = ", ".join(role for role in roles if role != "weights")
    cells = database.new_name()
    database.rows(
        f"CREATE TEMP TABLE {cells} AS SELECT {keys}, count(*) AS items, {weighed} "
        f"FROM {rows} GROUP BY {keys}"
    )
    return cells
