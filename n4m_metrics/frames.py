"""Scores for two columns of a table, counted by the table's own engine."""

from .comparison import Comparison, Missing, compare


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
    frame
        A pandas, Polars (also lazy), Dask or PySpark DataFrame, a pyarrow Table, or a DuckDB
        relation.
    reference, predicted
        The names of the columns that hold the labels.
    weights
        The name of a column of whole numbers, 0 or more: as if each row were repeated.
    noise
        A label that means "in no cluster". Each such item counts as a cluster of its own.
    drop
        A label whose rows are left out.
    missing : {"error", "drop", "noise"}
        What nulls and NaNs are, on every engine. As in `compare`, this, ``noise`` and ``drop``
        apply to both sides, or take a dict such as ``{"predicted": -1}``.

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
    compare([], [], noise=noise, drop=drop, missing=missing)  # fail before the long count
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
