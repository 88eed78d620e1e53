"""Brings counted cells out of DuckDB as arrays, once nothing is amiss in them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .choosing import Column
from .database import Database
from .source import MISSING_ADVICE, SIDES, counted
from .spelling import read_numbers

_FETCHED_AS_THEY_ARE = ("BOOLEAN", "FLOAT", "DOUBLE", "TINYINT", "SMALLINT", "INTEGER", "BIGINT")


def _expression(database: Database, cells: str, role: str, column: Column) -> str:
    """Text that spells plain integers is fetched as those, which spares a string for each cell."""
    kind = database.row(f"DESCRIBE SELECT {role} FROM {cells}")[1]
    if kind.removeprefix("U") in _FETCHED_AS_THEY_ARE:
        return role
    text = column.table.cleaned(f"{role}::VARCHAR")
    if column.table.is_text:  # a no-break space, from a web page, would make a new label unseen
        text = f"replace({text}, chr(160), ' ')"
    number = f"try_cast({text} AS BIGINT)"
    others = f"SELECT 1 FROM {cells} WHERE {number}::VARCHAR IS DISTINCT FROM {text} LIMIT 1"
    return text if database.rows(others) else number


def _is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    if values.dtype == object:
        return np.asarray(np.equal(values, np.array(None)))
    return np.asarray(np.ma.getmaskarray(values) | np.isnan(np.ma.getdata(values)))


def fetch_cells(
    database: Database, cells: str, columns: Mapping[str, Column], missing: Mapping[str, str]
) -> dict[str, NDArray[Any]]:
    """An array for each role, and always `weights`."""
    roles = [role for role in columns if role != "weights"]
    selection = [f"{_expression(database, cells, role, columns[role])} AS {role}" for role in roles]
    found = database.arrays(
        f"""SELECT {", ".join(selection)}, items, coalesce(weight, 0) AS weights, has_bad_weight
        FROM {cells}"""
    )
    database.rows(f"DROP TABLE {cells}")
    items, has_bad_weight = found.pop("items"), found.pop("has_bad_weight")
    for role in roles:
        if found[role].dtype == object:
            text = np.where(np.ma.getmaskarray(found[role]), np.array(None), found[role])
            found[role] = read_numbers(text, int(items.sum()), str(columns[role]))

    is_dropped = np.zeros(len(items), bool)
    for side in SIDES:
        is_missing = _is_missing(found[side])
        if missing[side] == "error" and is_missing.any():
            raise ValueError(
                f"{columns[side]} has {counted(int(items[is_missing].sum()), 'missing label')} "
                f"(an empty cell, NA, null or a blank line); {MISSING_ADVICE}"
            )
        is_dropped |= is_missing & (missing[side] == "drop")

    # A row that only the other file has is without a group or weight; if it is dropped, it needs
    # neither.
    has_no_group = _is_missing(found["groups"]) if "groups" in found else np.zeros_like(is_dropped)
    if (has_bad_weight & ~is_dropped).any():
        raise ValueError(
            f"{columns['weights']} must give each item a weight that is a whole number, 0 or more"
        )
    if count := int(items[has_no_group & ~is_dropped].sum()):
        raise ValueError(f"{columns['groups']} gives no group to {counted(count, 'item')}")
    is_kept = ~(has_bad_weight | has_no_group)
    return found if is_kept.all() else {role: values[is_kept] for role, values in found.items()}
