"""Joins tables on their ids, and accounts for every row that finds no partner or several."""

from collections.abc import Mapping, Sequence

from .database import Database
from .rows import Rows, group
from .source import MISSING_ADVICE, counted

ID_ADVICE = "pass --id COLUMN, or --align position if the rows are in the same order"


def _joined_cells(database: Database, files: Sequence[Rows], cast: str) -> str:
    """Any files after the first two only add groups or weights."""
    first, second, *others = files
    joined = f"{first.by_id(cast)} a FULL JOIN {second.by_id(cast)} b ON a.id = b.id"
    for number, file in enumerate(others):
        file.check_ids()
        joined += f" LEFT JOIN {file.by_id(cast)} o{number} ON o{number}.id = coalesce(a.id, b.id)"
    roles = [role for file in files for role in file.roles]
    # Ids that repeat on both sides multiply the rows. The limit ends that early, and runs in
    # parallel only if the order is free.
    rows = f"""(SELECT {", ".join(roles)}, a.found AS in_first, b.found AS in_second FROM {joined}
        LIMIT {first.filled_rows + second.filled_rows + 1})"""
    database.rows("SET preserve_insertion_order = false")
    cells = group(database, rows, [*roles, "in_first", "in_second"])
    database.rows("SET preserve_insertion_order = true")
    return cells


def _check_header(database: Database, file: Rows, other: Rows) -> None:
    """A supposed header that holds one of the other file's ids is an item about to be lost."""
    assert file.ids is not None
    name = file.table.columns[file.ids]
    alone = f"{other.by_id('::VARCHAR')} ANTI JOIN {file.by_id('::VARCHAR')} USING (id)"
    if file.table.is_header_guessed and database.rows(f"FROM {alone} WHERE id = ?", name):
        raise ValueError(
            f"the header of {file.table.name} holds {name!r}, which is an id in "
            f"{other.table.name}; for that side, pass --header no if it is a row, or --header yes"
        )


def join(database: Database, files: Sequence[Rows], missing: Mapping[str, str]) -> tuple[str, str]:
    """The table of cells, and in words how the rows were paired."""
    first, second = files[:2]
    # The id 007 of a text file must not meet the number 7.
    cast = "::VARCHAR" if len({file.id_type() for file in files}) > 1 else ""
    cells = _joined_cells(database, files, cast)
    total, *unmatched = database.row(
        f"""SELECT sum(items), sum(if(in_second, 0, items)), sum(if(in_first, 0, items))
        FROM {cells}"""
    )
    # If every row found exactly one partner, no id repeats, and no more passes are needed.
    if any(unmatched) or not total == first.filled_rows == second.filled_rows:
        first.check_ids()
        second.check_ids()
        _check_header(database, first, second)
        _check_header(database, second, first)

    def example(owner: Rows, other: Rows) -> object:
        alone = f"{owner.by_id(cast)} ANTI JOIN {other.by_id(cast)} USING (id)"
        return database.row(f"SELECT min(id)::VARCHAR FROM {alone}")[0]

    if sum(unmatched) == total:
        raise ValueError(
            f"{first.table.name} and {second.table.name} share no id: one has {unmatched[0]:,} "
            f"such as {example(first, second)!r}, and the other {unmatched[1]:,} such as "
            f"{example(second, first)!r}; {ID_ADVICE}"
        )
    how = f"joined on {' and '.join(dict.fromkeys([first.id_title, second.id_title]))}"
    for count, owner, other in zip(unmatched, (first, second), (second, first), strict=True):
        if count:
            only = f"{owner.table.name} has {counted(count, 'id')} that {other.table.name} lacks"
            if any(missing.get(role) == "error" for role in other.roles):
                raise ValueError(f"{only}, such as {example(owner, other)!r}; {MISSING_ADVICE}")
            how += f"; {only}"
    return cells, how
