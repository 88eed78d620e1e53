"""One GROUP BY, written on narwhals, for every engine that it knows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw

_MAX_LISTED = 20


class Columns(NamedTuple):
    """Of pandas, Polars or pyarrow, so that they keep their types and nulls."""

    reference: object
    predicted: object
    weights: object = None


def _position(names: list[str], argument: str, name: object) -> int:
    if not isinstance(name, str | int | tuple):
        raise TypeError(
            f"{argument} must be the name of a column, not a {type(name).__name__}; to score "
            "the labels themselves, use compare"
        )
    if name not in names:
        listed = ", ".join(map(repr, names[:_MAX_LISTED])) + ", ..." * (len(names) > _MAX_LISTED)
        raise ValueError(f"{argument}={name!r} is not a column of frame, which has {listed}")
    return names.index(name)


def _select(frame: nw.LazyFrame[Any], positions: Mapping[str, int]) -> nw.LazyFrame[Any]:
    """narwhals hands names to the engine as they are. Spark then takes "leiden_0.5" for a field
    of a struct, and DuckDB "*" for every column. So those two first number their columns."""
    native, count = frame.to_native(), len(frame.collect_schema())
    if frame.implementation.is_spark_like():
        frame = nw.from_native(native.toDF(*(f"c{at}" for at in range(count))))
    elif frame.implementation.is_duckdb():
        frame = nw.from_native(native.select(", ".join(f"#{at + 1} c{at}" for at in range(count))))
    return frame.select(**{role: nw.nth(at) for role, at in positions.items()})


def _weighed_cells(rows: nw.LazyFrame[Any]) -> nw.DataFrame[Any]:
    """Each weight is checked here, since a sum would hide a null, a fraction or a negative one."""
    dtype, weight = rows.collect_schema()["weights"], nw.col("weights")
    if not (dtype.is_numeric() or dtype == nw.Boolean):
        raise TypeError(f"weights must be whole numbers, 0 or more, but that column holds {dtype}")
    # Doubles add whole numbers exactly up to 2**53, the most items there may be, and never wrap.
    rows = rows.with_columns(weight.cast(nw.Float64))
    is_good = (weight >= 0) & (weight < float("inf")) & (weight == weight.floor())
    rows = rows.with_columns(bad=nw.when(is_good).then(0).otherwise(1))
    cells = rows.group_by("reference", "predicted").agg(weight.sum(), nw.col("bad").sum()).collect()
    if bad := int(cells["bad"].sum() or 0):
        raise ValueError(
            f"weights must be whole numbers, 0 or more, but {bad:,} of them "
            f"{'is' if bad == 1 else 'are'} null, negative or not whole"
        )
    return cells


def fetch_columns(native: Any, names: Mapping[str, object]) -> Columns:
    """A lazy frame's cells, with their counts as weights; or an eager frame's own columns."""
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            "frame must be a pandas, Polars, Dask or PySpark DataFrame, a pyarrow Table or a "
            f"DuckDB relation, not a {type(native).__name__}; for arrays use compare, and for "
            "files the command n4m-metrics"
        )
    known = frame.collect_schema().names()
    positions = {role: _position(known, role, name) for role, name in names.items()}
    if isinstance(frame, nw.DataFrame):
        # These rows are here already. The library counts them sooner than their engine would,
        # and pandas' groupby rounds large integers beside a None.
        return Columns(*(frame.get_column(known[at]).to_native() for at in positions.values()))
    rows = _select(frame, positions)
    if "weights" in names:
        cells = _weighed_cells(rows)
    else:
        cells = rows.group_by("reference", "predicted").agg(weights=nw.len()).collect()
    return Columns(*(cells[role].to_native() for role in Columns._fields))
