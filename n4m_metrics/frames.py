"""Scores for two columns of a table, counted by the table's own engine."""

from ._docstrings import documented
from ._read.roles import Missing, parse_roles
from .comparison import Comparison, compare


@documented
def compare_columns(
    frame: object,
    reference: object,
    predicted: object,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
) -> Comparison:
    """Compare two columns of a table, without bringing its rows into Python.

    A lazy table's engine groups and counts the rows, and only the nonzero cells come back. A table
    in memory is counted where it lies. It needs the extra ``[frames]``.

    Parameters
    ----------
    frame : table
        A pandas, Polars (also lazy), Dask or PySpark DataFrame, a pyarrow Table, or a DuckDB
        relation.
    reference, predicted : str
        The names of the columns that hold the labels. Nulls and NaNs are missing labels.
    weights : str, optional
        The name of a column of whole numbers, 0 or more: as if each row were repeated.
    {roles}

    Returns
    -------
    Comparison
        The same as `compare` gives for those columns.

    Examples
    --------
    >>> import duckdb
    >>> items = duckdb.sql("SELECT range % 4 AS truth, range % 2 AS guess FROM range(6000)")
    >>> compare_columns(items, "truth", "guess")["purity"]
    0.5
    """
    try:
        from ._frame_engine import fetch_columns
    except ModuleNotFoundError as error:
        raise ImportError(
            "compare_columns needs narwhals, which the extra [frames] installs"
        ) from error
    parse_roles(noise, drop, missing)  # so that a mistake in them fails before the long count
    names = {"reference": reference, "predicted": predicted}
    columns = fetch_columns(frame, names if weights is None else names | {"weights": weights})
    return compare(
        columns.reference,
        columns.predicted,
        weights=columns.weights,
        noise=noise,
        drop=drop,
        missing=missing,
    )
