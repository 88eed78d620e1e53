"""Whatever says which item is which is honoured or refused, and never dropped."""

import datetime
from types import SimpleNamespace

import dask.array as da
import dask.dataframe as dd
import duckdb
import igraph
import narwhals as nw
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
import zarr
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm

ari = nm.adjusted_rand_index
P = [0, 0, 1, 1, 2, 2]
ORDER = [0, 2, 4, 1, 3, 5]


@pytest.fixture
def merged(rng):
    labels, order = rng.integers(0, 9, 10_000), rng.permutation(10_000)
    truth = dd.from_pandas(pd.DataFrame({"id": np.arange(10_000), "truth": labels}), 5)
    guess = dd.from_pandas(pd.DataFrame({"id": order, "pred": labels[order]}), 4)
    return truth.merge(guess, on="id")


def test_the_columns_of_a_merged_dask_frame_pair(merged):
    kept, indexed = merged[merged.id > 5], merged.set_index("truth", drop=False)
    for frame in (merged, kept, merged.repartition(npartitions=2), indexed):
        assert ari(frame.truth, frame.pred) == 1
    assert ari(merged.truth.astype(str), merged.pred + 1, weights=merged.pred) == 1
    assert nm.pairwise(merged.truth, [merged.pred]).tolist() == [[1]]
    assert nm.pairwise(merged[["truth", "pred"]]).tolist() == [[1, 1], [1, 1]]
    found = nm.difference(merged.truth, merged.pred, merged.id % 9)
    assert found.difference == pytest.approx(1, abs=0.01)


def test_rows_that_lost_their_shared_shuffle_are_refused(merged):
    for pair in [
        (merged.truth.values, merged.pred.values),
        (merged.truth, merged.pred.values),
        (merged.truth.to_dask_array(lengths=True), merged.pred.to_dask_array(lengths=True)),
        (merged.truth, merged.pred.compute()),
    ]:
        for function in (ari, lambda a, b: nm.pairwise([a], [b])):
            with pytest.raises(ValueError, match="shuffle"):
                function(*pair)


def test_dask_columns_keep_their_index_in_every_function():
    s = pd.Series(P)
    a, b = (dd.from_pandas(x, 2, sort=False) for x in (s, s.iloc[ORDER]))
    assert nm.pairwise([a], [b], align="index").tolist() == [[1]]
    assert ari(a, s.iloc[ORDER], align="index") == 1
    with pytest.raises(ValueError, match="different indexes"):
        nm.pairwise([a], [b])


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pd.Categorical, list, dd.from_array])
def test_a_column_beside_a_dask_array(column):
    lazy, other = da.from_array(np.array(P), 4), column(np.array([5, 5, 7, 7, 7, 9]))
    assert ari(lazy, other) == ari(other, lazy) == ari(P, [5, 5, 7, 7, 7, 9])


@pytest.mark.parametrize("chunks", [None, 7])
def test_xarrays_pair_by_coordinate(rng, chunks, monkeypatch):
    labels = rng.integers(0, 5, (20, 30))
    image = xr.DataArray(labels, {"y": np.arange(20) * 0.5, "x": np.arange(30)}, ("y", "x"))
    image = image.chunk(chunks) if chunks else image
    monkeypatch.setattr(da.Array, "__array__", lambda *_, **__: pytest.fail("read whole"))
    for a, b in [(image, image.sortby("x", False)), (image[0], image[0].sortby("x", False))]:
        with pytest.raises(ValueError, match="different indexes"):
            ari(a, b)
        assert ari(a, b, align="index") == 1
    assert ari(image, image[::-1], align="position") == ari(labels, labels[::-1])
    cropped = nm.compare(image, image[::-1, 3:], align="index", missing="drop")
    assert (cropped["adjusted_rand_index"], cropped.n, cropped.n_dropped) == (1, 540, 60)
    with pytest.raises(ValueError, match="predicted has 60 missing"):
        ari(image, image[:, 3:], align="index")
    assert ari(image[0], pd.Series(labels[0])[::-1], align="index") == 1


def test_a_coordinate_that_is_no_index_still_counts():
    cells = xr.DataArray(P, {"barcode": ("cell", list("abcdef"))}, "cell")
    with pytest.raises(ValueError, match="coordinate 'barcode'"):
        ari(cells, cells[ORDER])
    a, b = (x.swap_dims({"cell": "barcode"}) for x in (cells, cells[ORDER]))
    assert ari(a, b, align="index") == ari(cells, cells) == 1


def test_the_axis_names_of_zarr_arrays_must_agree():
    data = np.array([[0, 0], [1, 2]])
    a, b = (zarr.create_array({}, data=data, dimension_names=list(d)) for d in ("yx", "xy"))
    assert ari(a, a) == 1
    with pytest.raises(ValueError, match="transpose one"):
        ari(a, b)


@pytest.mark.parametrize("other", [P, np.array(P), pl.Series(P), da.from_array(np.array(P), 2)])
def test_aligning_needs_an_index_on_both_sides(other):
    for indexed in (pd.Series(P), dd.from_pandas(pd.Series(P), 2)):
        with pytest.raises(ValueError, match="predicted has only an order and no index"):
            ari(indexed, other, align="index")
    with pytest.raises(ValueError, match="reference has only an order and no index"):
        ari(other, other, align="index")


def test_the_levels_of_an_index_pair_by_name():
    s = pd.Series([0, 0, 1, 1], pd.MultiIndex.from_product([[0, 1], [0, 1]], names=["y", "x"]))
    assert ari(s, s.swaplevel().sort_index(), align="index") == 1


def test_a_wrapped_series_keeps_its_index():
    s = pd.Series(P)
    with pytest.raises(ValueError, match="different indexes"):
        ari(s, nw.from_native(s.iloc[ORDER], series_only=True))


@pytest.mark.parametrize("missing", ["error", "drop", "noise"])
def test_items_that_differ_in_type_are_always_refused(missing):
    numbers, texts = {0: 0, 1: 0, 2: 1}, {"0": 0, "1": 0, "2": 1}
    for a, b, align in [
        (numbers, texts, None),
        ([{0, 1}, {2}], texts, None),
        (pd.Series(numbers), pd.Series(texts), "index"),
        (*(dd.from_pandas(pd.Series(x), 1) for x in (numbers, texts)), "index"),
    ]:
        with pytest.raises(TypeError, match=r"no item is shared.* types"):
            ari(a, b, missing=missing, align=align)
    with pytest.raises(TypeError, match="differ only in their types"):
        ari(numbers | {"x": 1}, texts | {"x": 1}, missing=missing)


def test_the_missing_label_error_says_when_no_item_is_shared():
    with pytest.raises(ValueError, match=r"no item is shared.*'a-1'.*'a'"):
        ari({"a-1": 0, "b-1": 0}, {"a": 0, "b": 0})


def test_items_are_the_same_in_any_library():
    days = [datetime.date(2020, 1, i + 1) for i in range(6)]
    by_day = dict(zip(days, P, strict=True))
    assert ari(by_day, pd.Series(P, pd.DatetimeIndex(days)).iloc[ORDER], align="index") == 1
    assert ari(dict(enumerate(P)), [np.array([1, 0]), np.array([2, 3]), range(4, 6)]) == 1


def test_clusters_as_member_lists_and_by_name():
    first, second = [[0, 1, 2], [3, 4, 5]], [[0, 1], [2, 3, 4, 5]]
    assert ari(first, second) == 12 / 37
    for members in (list, set, frozenset, np.array):
        named = dict(zip("xy", map(members, second), strict=True))
        assert cells_of(nm.compare(first, named)) == {(0, "x"): 2, (0, "y"): 1, (1, "y"): 3}
    assert ari(SimpleNamespace(communities=first), second) == 12 / 37  # as cdlib gives them
    with pytest.raises(ValueError, match="item 2 in two sets"):
        ari(SimpleNamespace(communities=[[0, 1, 2], [2, 3]]), second)


def test_igraph_results_pair_by_vertex_or_by_name(rng):
    karate = nx.karate_club_graph()
    clubs = nx.get_node_attributes(karate, "club")
    graph = igraph.Graph(list(karate.edges))
    found = graph.community_fastgreedy().as_clustering()
    expected = nm.compare(list(clubs.values()), found.membership)
    for reference in (clubs, list(clubs.values()), pd.Series(clubs).set_axis(range(50, 84))):
        assert_same_bits(nm.compare(reference, found), expected)
    assert_same_bits(nm.compare(clubs, found.as_cover()), expected)

    graph.vs["name"], graph.vs["group"] = [f"v{i}" for i in clubs], found.membership
    shuffled = graph.permute_vertices(rng.permutation(34).tolist())
    again = igraph.VertexClustering(shuffled, shuffled.vs["group"])
    assert ari(found, again) == 1
    assert_same_bits(nm.compare({f"v{i}": club for i, club in clubs.items()}, again), expected)


def test_stability_honours_indexes():
    s, rows = pd.Series(P), [np.arange(6)]
    for full, part in [(s, s.iloc[ORDER]), (s.iloc[ORDER], s)]:
        with pytest.raises(ValueError, match="different indexes"):
            nm.stability_from_labels(full, [part], rows)
        assert nm.stability_from_labels(full, [part], rows, align="index").mean_ari == 1
    assert nm.stability_from_labels(s, [pd.Series([4, 4, 7, 7])], [[2, 3, 4, 5]]).mean_ari == 1
    with pytest.raises(ValueError, match="different indexes"):
        nm.stability_from_labels(s, [[4, 4, 7, 7]], [(s > 0).iloc[ORDER]])


def test_an_estimator_may_give_its_rows_back_in_another_order(rng):
    X = pd.DataFrame({"x": rng.integers(0, 4, 60)}, [f"row {i}" for i in range(60)])
    found = nm.cluster_stability(lambda rows: rows.x.sort_values(), X, 3, groups=X.x[::-1] // 2 * 0)
    assert found.mean_ari == 1
    seen = []
    nm.cluster_stability(lambda rows: seen.append(rows) or rows.x, X, 3, 0.25, X.x[::-1])
    assert [rows.x.nunique() for rows in seen] == [4, 1, 1, 1]


def test_a_query_with_no_fixed_order_is_refused(rng):
    a, b = similar(rng, 100, 4)
    connection = duckdb.connect()
    connection.register("t", pd.DataFrame({"id": range(100), "a": a}))
    assert ari(connection.sql("SELECT a FROM t"), b) == ari(a, b)
    joined = "SELECT x.a FROM t x JOIN t y USING (id)"
    assert ari(connection.sql(f"{joined} ORDER BY id"), b) == ari(a, b)
    with pytest.raises(ValueError, match=r"no fixed order.*compare_columns"):
        ari(connection.sql(joined), b)
