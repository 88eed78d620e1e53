import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from frame_checks import OTHER, FrameChecks, assert_same

import n4m_metrics as nm


def to_dask(table):
    types = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    types[pa.date32()] = pd.ArrowDtype(pa.date32())
    return dd.from_pandas(table.to_pandas(types_mapper=types.get), npartitions=3)


ENGINES = {
    "pandas": lambda table: table.to_pandas(integer_object_nulls=True),
    "pandas on Arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "Polars": pl.from_arrow,
    "lazy Polars": lambda table: pl.from_arrow(table).lazy(),
    "pyarrow": lambda table: table,
    "DuckDB": duckdb.from_arrow,
    "Dask": to_dask,
}


class TestEngines(FrameChecks):
    @pytest.fixture(params=ENGINES)
    def frame_of(self, request):
        return ENGINES[request.param]


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, dd.from_pandas])
def test_categories(convert):
    labels = ["b", None, "a", "b", "a", None, "b", "b"]
    truth = pd.Categorical(labels, ["unused", "b", "a"])
    frame = pd.DataFrame({"truth": truth, "guess": pd.Categorical(list(map(str, OTHER)))})
    found = nm.compare_columns(convert(frame), "truth", "guess", missing="noise")
    np.testing.assert_equal(
        found.scores("adjusted_rand_index"),
        nm.compare(labels, OTHER, missing="noise").scores("adjusted_rand_index"),
    )
    assert "unused" not in found.labels()


def test_pandas_with_numbered_columns_and_a_repeated_index():
    frame = pd.DataFrame(np.c_[OTHER, OTHER[::-1]], index=[7] * 8, columns=[1, 0])
    before = frame.copy()
    assert_same(nm.compare_columns(frame, 1, 0), nm.compare(OTHER, OTHER[::-1]))
    pd.testing.assert_frame_equal(frame, before)


def test_a_merged_dask_frame(rng):
    labels = pd.DataFrame({"id": range(1000), "k": rng.integers(0, 9, 1000)})
    left, right = (dd.from_pandas(t, 4, sort=False) for t in (labels, labels.sample(frac=1)))
    assert nm.compare_columns(left.merge(right, on="id"), "k_x", "k_y")["adjusted_rand_index"] == 1


def test_what_is_not_a_frame_or_a_name():
    frame = pd.DataFrame({"k": OTHER})
    for other in ("labels.csv", frame.k, {"k": OTHER}):
        with pytest.raises(TypeError, match="frame must be"):
            nm.compare_columns(other, "k", "k")
    with pytest.raises(TypeError, match="reference must be the name of a column"):
        nm.compare_columns(frame, frame.k, "k")
