"""Every public function, with every container and keyword, gives the answer for NumPy arrays.

Functions are found in `__all__` and called by the names of their parameters, so a new one is
tested as it stands, or fails here until its arguments are listed.
"""

import inspect
import zlib

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
import zarr
from helpers import as_if_on_device, similar

import n4m_metrics as nm

N = 240
TAKE_NO_LABELS = {"get_include", "get_library", "set_num_threads"}
HAVE_TESTS_OF_THEIR_OWN = {"compare_table", "compare_columns", "cluster_stability"}
"""They take a table, a frame and an estimator, not containers of labels."""
FUNCTIONS = [
    name
    for name in nm.__all__
    if inspect.isfunction(getattr(nm, name))
    and name not in TAKE_NO_LABELS | HAVE_TESTS_OF_THEIR_OWN
]


def objects(x):
    return x.tolist()  # a masked entry becomes None


def arrow(x):
    return pa.array(objects(x), pa.int64())


def series(x, rows=slice(None)):
    return pd.Series(objects(x), dtype="Int64").iloc[rows]


def floats(x):
    return x.astype(float).filled(np.nan)


# Each takes a masked array of integers, and an order for containers that name their items.
BY_POSITION = {
    "list": lambda x, _: objects(x),
    "floats": lambda x, _: floats(x),
    "masked": lambda x, _: x.astype("i2"),
    "categorical": lambda x, _: pd.Categorical(objects(x)),
    "series": lambda x, _: series(x),
    "polars": lambda x, _: pl.Series(objects(x)),
    "arrow": lambda x, _: pa.chunked_array([arrow(x[:50]), arrow(x[50:])]),
    "xarray": lambda x, _: xr.DataArray(floats(x)),
    "zarr": lambda x, _: zarr.create_array({}, data=floats(x), chunks=(100,)),
    "dask array": lambda x, _: da.from_array(x, 130),
    "dask column": lambda x, _: dd.from_pandas(series(x), 2),
    "tensor": lambda x, _: pytest.importorskip("torch").from_numpy(floats(x)),
}
BY_INDEX = {
    "shuffled series": series,
    "shuffled xarray": lambda x, rows: xr.DataArray(floats(x), {"item": range(N)})[rows],
    "shuffled dask xarray": lambda x, rows: BY_INDEX["shuffled xarray"](x, rows).chunk(130),
    "dict": lambda x, rows: {item: objects(x[item : item + 1])[0] for item in rows.tolist()},
}
KEYWORDS = [
    {},
    {"weights": ...},
    {"noise": [1, 2]},
    {"drop": {"reference": 3}},
    {"missing": "drop"},
    {"missing": "noise", "drop": 3, "weights": ...},
]


def arguments_of(name, columns, convert):
    """The required arguments, each made by `convert` from one of the columns."""
    chain = np.c_[[0, *range(N, 2 * N - 2)], 1:N, 1:N, 2 : N + 1].astype(float)
    makers = {
        "reference": lambda: convert(columns["reference"]),
        "predicted": lambda: convert(columns["predicted"]),
        "predicted_a": lambda: convert(columns["predicted"]),
        "predicted_b": lambda: convert(columns["other"]),
        "by": lambda: convert(columns["by"]),
        "full": lambda: convert(columns["reference"]),
        "labelings": lambda: [convert(columns["predicted"]), convert(columns["other"])],
        "runs": lambda: [convert(columns["predicted"]), convert(columns["other"])],
        "rows": lambda: [np.arange(N)] * 2,
        "left": lambda: np.arange(N - 1),
        "right": lambda: np.arange(1, N),
        "score": lambda: np.arange(N - 1) % 7,
        "linkage": lambda: chain,
    }
    parameters = inspect.signature(getattr(nm, name)).parameters
    found = [makers[p.name]() for p in parameters.values() if p.default is p.empty]
    return [[labeling] for labeling in found] if name == "score_batch" else found


def figures(result):
    if hasattr(result, "scores"):
        return result.scores()
    return {"ari": result.ari, **result.clusters} if isinstance(result, nm.Stability) else result


def call(name, columns, convert, keywords):
    arguments = arguments_of(name, columns, convert)
    if "weights" in keywords:
        weights = convert(columns["weights"])
        keywords = keywords | {"weights": [weights] if name == "score_batch" else weights}
    return figures(getattr(nm, name)(*arguments, **keywords))


def check(name, make_converter, **align):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    accepted = inspect.signature(getattr(nm, name)).parameters.keys()
    for keywords in KEYWORDS:
        if not keywords.keys() <= accepted:
            continue
        reference, predicted = similar(rng, N, 6)
        labelings = {"reference": reference, "predicted": predicted, "other": predicted // 2}
        share = 0.1 if "missing" in keywords else 0
        columns = {key: np.ma.array(x, mask=rng.random(N) < share) for key, x in labelings.items()}
        columns |= {key: np.ma.array(rng.integers(0, 3, N)) for key in ("weights", "by")}
        expected = call(name, columns, lambda x: x if x.mask.any() else x.data, keywords)
        used = keywords | {key: value for key, value in align.items() if key in accepted}
        found = call(name, columns, make_converter(rng), used)
        np.testing.assert_equal(found, expected, err_msg=f"with {keywords}")


@pytest.mark.parametrize("container", BY_POSITION)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_containers_that_pair_by_position(name, container):
    check(name, lambda _: lambda x: BY_POSITION[container](x, None))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_different_containers_in_one_call(name):
    makers = [make for kind, make in BY_POSITION.items() if kind != "tensor"]
    for _ in range(2):
        makers.reverse()
        check(name, lambda rng: lambda x: makers[rng.integers(len(makers))](x, None))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_arrays_on_a_device(name, monkeypatch):
    put = as_if_on_device("torch", monkeypatch)
    check(name, lambda _: lambda x: put(floats(x)))


@pytest.mark.parametrize("container", BY_INDEX)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_containers_that_pair_by_item(name, container):
    def make_converter(rng):
        """A tree's leaves and a resample's rows are positions in the first argument."""
        orders = [np.arange(N)]
        return lambda x: BY_INDEX[container](x, orders.pop() if orders else rng.permutation(N))

    if container == "dict" and name == "stability_from_labels":
        with pytest.raises(ValueError, match="in order"):
            check(name, make_converter)
    else:
        check(name, make_converter, align="index")
