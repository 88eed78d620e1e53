"""Parquet: one file, or the folder of parts that Spark and Dask write."""

import json
from pathlib import Path
from typing import Any

from .database import Database
from .source import Table


def _pandas_index(database: Database, files: str) -> list[Any]:
    """A column's name for each level, or for a range its start and step."""
    found = database.rows(
        f"SELECT value FROM parquet_kv_metadata({files}) WHERE key = 'pandas' LIMIT 1"
    )
    return list(json.loads(found[0][0])["index_columns"]) if found else []


def read_parquet(database: Database, path: Path, name: str) -> Table:
    files = database.file(path, "/**/*.parquet" if path.is_dir() else "")
    # In a folder, subfolders named like batch=3 hold a column.
    scan = f"read_parquet({files}, hive_partitioning = {path.is_dir()})"
    columns = dict(enumerate(row[0] for row in database.rows(f"DESCRIBE FROM {scan}")))
    relation = f"(FROM {scan} AS file({', '.join(f'c{at}' for at in columns)}))"
    (rows,) = database.row(f"SELECT count(*) FROM {scan}")

    index = None
    match _pandas_index(database, files):
        case [str(level)] if level in columns.values():
            index = list(columns.values()).index(level)
            if level in ("__index_level_0__", "__null_dask_index__"):
                columns[index] = ""
        case [{"start": int(start), "step": int(step), "name": level}] if path.is_file():
            if (level, start, step) != (None, 0, 1):
                index = len(columns)
                columns[index] = str(level or "")
                numbers = f"{start} + {step} * (row_number() OVER () - 1)"
                relation = f"(SELECT *, {numbers} AS c{index} FROM {relation})"
    return Table(name, columns, rows, lambda _: relation, "Parquet", index)
