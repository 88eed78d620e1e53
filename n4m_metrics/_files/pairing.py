"""Whether the rows of tables pair by id or by position."""

from collections.abc import Mapping, Sequence

from .choosing import Column, looks_like_ids
from .database import Database
from .join import ID_ADVICE, join
from .rows import Rows, group
from .source import Table, counted


def _files(database: Database, columns: Mapping[str, Column]) -> list[Rows]:
    by_table: dict[Table, dict[str, Column]] = {}
    for role, column in columns.items():
        by_table.setdefault(column.table, {})[role] = column
    return [Rows(database, roles) for roles in by_table.values()]


def _is_joined(files: Sequence[Rows]) -> bool:
    if any(file.ids is None for file in files):
        return False
    # pandas numbers the rows from 0 and R from 1, so a join on those would be off by one.
    are_unnamed = all(file.ids is not None and not file.table.columns[file.ids] for file in files)
    are_alike = are_unnamed and len({file.filled_rows for file in files}) == 1
    return not (are_alike and all(file.has_row_numbers() for file in files))


def _refuse_unused_ids(database: Database, files: Sequence[Rows]) -> None:
    """Whatever may say which row is which is never passed over without asking."""
    without = [file.table.name for file in files if file.ids is None]
    for file in files:
        if without and file.ids is not None and not file.has_row_numbers():
            file.check_ids()
            raise ValueError(
                f"{file.table.name} has ids in {file.id_title} and {without[0]} has none; "
                f"{ID_ADVICE}"
            )
    first, second = files[:2]
    if first.table.has_names and second.table.has_names:
        for at, name in first.table.columns.items():
            is_spare = at != first.ids and at not in first.roles.values()
            is_shared = is_spare and name in second.table.columns.values()
            if is_shared and looks_like_ids(database, first.table, at):
                raise ValueError(
                    f"both files have a column {name!r} that looks like ids; {ID_ADVICE}"
                )


def _common_length(files: Sequence[Rows]) -> int:
    """A blank line is a missing label if the other files have a row for it, and else nothing."""
    if len(files) == 1 and files[0].ids is not None:
        return files[0].filled_rows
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


def count_cells(
    database: Database, columns: Mapping[str, Column], missing: Mapping[str, str], by_position: bool
) -> tuple[str, str]:
    """The table of cells that `group` makes, and in words how the rows were paired.

    `columns` has the reference and predicted labels, and may have `groups` and `weights`.
    """
    files = _files(database, columns)
    for file in files:
        if not file.filled_rows:
            raise ValueError(f"{file.table.name} has no rows")
    if len(files) > 1 and not by_position:
        if _is_joined(files):
            return join(database, files, missing)
        _refuse_unused_ids(database, files)
    for file in files:
        if file.ids is not None and not file.is_id_guessed:
            file.check_ids()
    length = _common_length(files)
    rows = " POSITIONAL JOIN ".join(file.by_position(length) for file in files)
    return group(database, rows, [*columns]), "paired by position"
