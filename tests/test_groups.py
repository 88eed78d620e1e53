"""score_groups, score_batch and score_runs: each row is `compare` on those items alone."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
import zarr
from helpers import as_if_on_device

import n4m_metrics as nm
from n4m_metrics._read.rows import Paired

ARI = "adjusted_rand_index"
SOME = [ARI, "adjusted_mutual_info", "matched_iou", "bcubed_f1"]
KEYWORDS = [
    {},
    {"drop": [0, 2]},
    {"noise": {"predicted": 1}, "drop": {"reference": 0}},
    {"noise": [0, 2]},
]


def assert_rows(table, comparisons, measures=SOME, **options):
    comparisons = list(comparisons)
    assert table["n"].tolist() == [c.n for c in comparisons]
    alone = [c.scores(measures, **options) for c in comparisons]
    for name in measures:
        np.testing.assert_array_equal(table[name], [scores[name] for scores in alone], name)


def assert_same(found, expected):
    assert list(found) == list(expected)
    for name in expected:
        np.testing.assert_array_equal(found[name], expected[name], name)


def by_group(a, b, by, weights=None, **keywords):
    for group in np.unique(by):
        own = by == group
        yield nm.compare(
            a[own], b[own], weights=None if weights is None else weights[own], **keywords
        )


def labelings(rng, shape, k=4):
    a = rng.integers(0, k, shape)
    return a, np.where(rng.random(shape) < 0.6, (a + 1) % k, rng.integers(0, k + 1, shape))


# Groups


@pytest.mark.parametrize("keywords", KEYWORDS)
@pytest.mark.parametrize(("groups", "k"), [(1, 3), (40, 4), (300, 3), (25, 500)])
def test_every_measure_of_every_group(rng, keywords, groups, k):
    (a, b), by = labelings(rng, 600, k), rng.integers(-groups, groups, 600) // 2 * 7
    for weights in (None, rng.integers(0, 3, 600)):
        table = nm.score_groups(a, b, by, nm.MEASURES, weights=weights, **keywords)
        assert list(table) == ["group", "n", *nm.MEASURES]
        assert table["group"].tolist() == np.unique(by).tolist()
        assert_rows(table, by_group(a, b, by, weights, **keywords), nm.MEASURES)
        pairs_only = nm.score_groups(a, b, by, ARI, weights=weights, **keywords)
        assert_same(pairs_only, {name: table[name] for name in ("group", "n", ARI)})


@pytest.mark.parametrize("n", [300, 300_000])
def test_ids_that_belong_to_one_group_each(rng, n):
    a, b = labelings(rng, n, n // 4)
    by = rng.integers(0, 30, n // 4)[a]
    for _ in range(2):
        assert_rows(nm.score_groups(a, b, by, SOME, drop=1), by_group(a, b, by, drop=1))
        a[-1] = a[by != by[-1]][0]  # now one id is in two groups


def test_groups_of_more_than_2_to_the_32_items(rng):
    (a, b), by = labelings(rng, 200), rng.integers(0, 3, 200)
    weights = rng.integers(1, 9, 200) << by * 20
    assert_rows(nm.score_groups(a, b, by, ARI, weights=weights), by_group(a, b, by, weights), [ARI])


def test_options_reach_the_measures(rng):
    (a, b), by = labelings(rng, 200), rng.integers(0, 3, 200)
    options = {"average": "max", "base": 2, "beta": 3}
    names = ["v_measure", "mutual_info", "normalized_mutual_info"]
    table = nm.score_groups(a, b, by, names, **options)
    assert list(table)[2:] == names
    assert_rows(table, by_group(a, b, by), names, **options)


@pytest.mark.parametrize(
    "spell",
    [
        lambda x: np.array(["pear", "fig", "lime", "apple", "kiwi"])[x],
        lambda x: (x - 2).astype("i8").view("u8"),
        lambda x: x * 2**60 - 2**61,
        lambda x: x.astype("f4"),
        lambda x: np.datetime64("2024-01-09") - x,
    ],
)
def test_any_labels_tie_and_sort_as_alone(rng, spell):
    a, b, by = map(spell, (*labelings(rng, 40), rng.integers(0, 5, 40)))
    table = nm.score_groups(a, b, by, SOME)
    np.testing.assert_array_equal(table["group"], np.unique(by))
    assert_rows(table, by_group(a, b, by))


@pytest.mark.parametrize("hold", [list, pd.Series, pd.Categorical, pl.Series, pa.array, np.array])
def test_any_container_for_by(hold):
    table = nm.score_groups([0, 0, 1, 0, 0, 1], [0, 0, 1, 0, 1, 1], hold(list("yyyxxx")), ARI)
    assert (list(table["group"]), table[ARI].tolist()) == (["x", "y"], [-0.5, 1])
    assert pl.DataFrame(table).shape == pd.DataFrame(table).shape == (2, 3)


def test_groups_may_be_fractions_or_ordered_categories():
    a = [0, 1, 0, 1]
    assert list(nm.score_groups(a, a, [0.5, 0.5, 0.25, 0.25])["group"]) == [0.25, 0.5]
    doses = pd.Categorical(["high", "high", "low", "low"], ["none", "low", "high"], ordered=True)
    assert list(nm.score_groups(a, a, doses)["group"]) == ["low", "high"]


@pytest.mark.parametrize(
    "hold",
    [pd.DataFrame, pl.DataFrame, pa.table, lambda x: [s for _, s in pd.DataFrame(x).items()]],
)
def test_several_columns_make_the_groups(rng, hold):
    a, b = labelings(rng, 300)
    by = {
        "site": rng.choice(["b", "a", "c"], 300).tolist(),
        "id": rng.choice([2**62, -(2**62)], 300),
        "year": rng.integers(2020, 2022, 300),
    }
    table = nm.score_groups(a, b, hold(by), SOME)
    groups = pd.DataFrame({"a": a, "b": b, **by}).groupby(list(by))
    assert list(table)[:4] == ["site", "id", "year", "n"]
    assert table["group"] == [key for key, _ in groups]
    assert_rows(table, (nm.compare(own.a, own.b) for _, own in groups))


def test_by_follows_the_items():
    a, b = {"p": 0, "q": 0, "r": 1, "s": 1}, {"s": 5, "r": 6, "q": 7, "p": 7}
    table = nm.score_groups(a, b, {"r": "y", "p": "x", "s": "y", "q": "x", "t": "z"}, "pair_recall")
    assert (list(table["group"]), table["pair_recall"].tolist()) == (["x", "y"], [1, 0])
    a, by = pd.Series([0, 0, 1, 1]), pd.Series(list("xxxy"), index=[3, 2, 1, 0])
    with pytest.raises(ValueError, match="reference and by have different indexes"):
        nm.score_groups(a, a, by)
    by = pd.Series(list("xxyy"), index=[3, 1, 2, 0])
    assert nm.score_groups(a, a, by, "mutual_info", align="index", base=2).mean() == {
        "mutual_info": 1
    }


@pytest.mark.parametrize("missing", ["drop", "noise"])
def test_missing_labels(rng, missing):
    (a, b), by = labelings(rng, 200), rng.integers(0, 6, 200)
    a = np.where(a == 3, np.nan, a)
    with pytest.raises(ValueError, match=r"reference has \d+ missing labels"):
        nm.score_groups(a, b, by)
    assert_rows(
        nm.score_groups(a, b, by, SOME, missing=missing), by_group(a, b, by, missing=missing)
    )


@pytest.mark.parametrize(
    ("by", "error", "message"),
    [
        (["x", None], ValueError, "by has no group for some items"),
        (pd.DataFrame({"a": [1, 2], "b": [1, np.nan]}), ValueError, r"by\['b'\] has no group"),
        (pd.DataFrame({"a": [1, 2], "n": [1, 2]}), ValueError, "two columns named 'n'"),
        (pd.DataFrame(index=[0, 1]), ValueError, "no column"),
        ([1, 2, 3], ValueError, "reference has 2 items and by has 3"),
        ("donor", TypeError, r"frame\['donor'\]"),
    ],
)
def test_bad_groups(by, error, message):
    with pytest.raises(error, match=message):
        nm.score_groups([0, 1], [0, 1], by, missing="drop")


def test_undefined_scores():
    arguments = [1, 1, 0, 0, 1, 2], [4, 4, 4, 5, 4, 4], list("aabbcc"), ARI
    table = nm.score_groups(*arguments, drop=0)
    assert (table["n"].tolist(), np.isnan(table[ARI]).tolist()) == ([2, 0, 2], [True, True, False])
    assert np.isnan(table.mean()[ARI])
    assert nm.score_groups(*arguments, drop=0, undefined=1)[ARI].tolist() == [1, 1, 0]
    with pytest.raises(TypeError, match="undefined must be a number"):
        nm.score_groups(*arguments, undefined="skip")
    with pytest.raises(ValueError, match="measures is empty"):
        nm.score_groups(*arguments[:3], [])


def test_no_items():
    assert [len(column) for column in nm.score_groups([], [], []).values()] == [0] * 4
    none = np.zeros((0, 4, 4), int)
    assert len(nm.score_batch(none, none)[ARI]) == 0
    for empty in (np.zeros((2, 0), int), da.zeros((2, 0), dtype=int)):
        assert nm.score_batch(empty, empty)["n"].tolist() == [0, 0]


# Batches


def test_samples_are_not_pooled():
    a, b = [[0, 0, 1, 1], [0, 0, 1, 1]], [[0, 0, 1, 1], [1, 1, 0, 0]]
    for pair in [(np.array(a), np.array(b)), (a, b), (np.array(a), b)]:
        table = nm.score_batch(*pair)
        assert list(table) == ["sample", "n", ARI, "normalized_mutual_info"]
        assert (table["sample"].tolist(), table[ARI].tolist()) == ([0, 1], [1, 1])


@pytest.mark.parametrize("keywords", KEYWORDS)
@pytest.mark.parametrize("shape", [(5, 1), (70, 9), (3, 20, 30), (2, 5, 6, 7)])
def test_every_sample(rng, keywords, shape):
    (a, b), weights = labelings(rng, shape), rng.integers(0, 3, shape)
    for pair in [(a, b), (np.asfortranarray(a), b.astype("u1")), (list(a), list(b))]:
        alone = (nm.compare(x, y, **keywords) for x, y in zip(a, b, strict=True))
        assert_rows(nm.score_batch(*pair, SOME, **keywords), alone)
    alone = (nm.compare(x, y, weights=w, **keywords) for x, y, w in zip(a, b, weights, strict=True))
    assert_rows(nm.score_batch(a, b, SOME, weights=weights, **keywords), alone)


def test_samples_of_different_sizes_and_labels(rng):
    a = [["x", "void", "y", "y"], ["void", "z", "z", "x", None], [], ["y", "y", "x"]]
    b = [rng.integers(0, 2, len(own)) for own in a]
    keywords = {"drop": {"reference": "void"}, "missing": "noise"}
    table = nm.score_batch(a, b, SOME, **keywords)
    pairs = zip(a, b, strict=True)
    assert_rows(table, (nm.compare(x, y, **keywords) if x else nm.Comparison() for x, y in pairs))
    with pytest.raises(ValueError, match=r"reference\[1\] has 1 missing label"):
        nm.score_batch(a, b)


def test_named_samples_pair_by_name():
    table = nm.score_batch({"b": [0, 0, 1], "a": [0, 1, 1]}, {"a": [5, 6, 6], "b": [5, 6, 6]}, ARI)
    assert (table["sample"], table[ARI].tolist()) == (["b", "a"], [-0.5, 1])
    a = xr.DataArray([[0, 0, 1], [0, 1, 1]], dims=("image", "x"), coords={"image": ["p", "q"]})
    table = nm.score_batch(a, a[::-1], ARI, align="index")
    assert (list(table["sample"]), table[ARI].tolist()) == (["p", "q"], [1, 1])


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (np.array([0, 1]), np.array([0, 1]), "one labeling, not a batch"),
        ([[0, 1]], [[0, 1], [0, 1]], "1 samples and predicted has 2"),
        ([[0, 1]], [[0, 1, 1]], r"reference\[0\] has 2 items and predicted\[0\] has 3"),
        ({"a": [0]}, {"b": [0]}, "the sample 'a' and predicted does not"),
        (pd.Series([[0], [1]]), pd.Series([[0], [1]], [1, 0]), "different indexes"),
        (np.zeros((2, 8, 8), int), np.zeros((2, 3, 8, 8), int), "argmax"),
    ],
)
def test_bad_batches(a, b, message):
    with pytest.raises(ValueError, match=message):
        nm.score_batch(a, b)


# Runs


def test_runs_keep_their_names_and_order(rng):
    a = rng.choice(["T", "B", "NK"], 90)
    runs = {0.8: rng.integers(-1, 5, 90), 0.4: rng.integers(-1, 2, 90), 0.1: np.zeros(90, int)}
    keywords = {"noise": {"predicted": -1}, "weights": rng.integers(1, 4, 90)}
    for held, names in [
        (runs, list(runs)),
        (pd.DataFrame(runs), list(runs)),
        (pl.DataFrame({str(key): run for key, run in runs.items()}), list(map(str, runs))),
        (np.stack(list(runs.values())), [0, 1, 2]),
    ]:
        table = nm.score_runs(a, held, SOME, **keywords)
        assert list(table)[:3] == ["run", "n", "clusters"]
        assert (list(table["run"]), table["clusters"].tolist()) == (names, [5, 2, 1])
        assert_rows(table, (nm.compare(a, run, **keywords) for run in runs.values()))
    assert nm.score_runs(a, runs).plot().lines[0].get_xdata().tolist() == list(runs)


def test_each_run_is_paired_with_the_reference_alone():
    a, runs = {"p": 0, "q": 0, "r": 1}, [{"r": "x", "q": "y", "p": "y"}, {"p": "z", "s": "z"}]
    table = nm.score_runs(a, runs, SOME, missing="noise")
    assert_rows(table, (nm.compare(a, run, missing="noise") for run in runs))
    assert table["n"].tolist() == [3, 4]


# Counting where the labels are


def check_elsewhere(rng, put):
    (a, b), by = labelings(rng, (6, 10, 8)), rng.integers(0, 5, (6, 10, 8)) * 2**40
    weights = rng.integers(0, 3, a.shape) * (by > 0)
    weights[2] = 0
    a = np.where(a == 3, np.nan, a)
    for own in (None, weights):
        keywords = {"measures": SOME, "noise": 1, "missing": "drop"}
        moved = {**keywords, "weights": None if own is None else put(own)}
        keywords["weights"] = own
        assert_same(
            nm.score_groups(put(a), put(b), put(by), **moved), nm.score_groups(a, b, by, **keywords)
        )
        assert_same(nm.score_batch(put(a), put(b), **moved), nm.score_batch(a, b, **keywords))
    keywords = {"measures": SOME, "missing": "noise"}
    assert_same(nm.score_runs(put(a[0]), put(b), **keywords), nm.score_runs(a[0], b, **keywords))
    listed = ([put(x) for x in side] for side in (a, b))
    assert_same(nm.score_batch(*listed, **keywords), nm.score_batch(a, b, **keywords))


def test_dask_arrays(rng):
    check_elsewhere(rng, lambda x: da.from_array(x, chunks=(4, 5, 8)[-x.ndim :]))


def test_stored_arrays(rng, monkeypatch):
    monkeypatch.setattr("n4m_metrics._count.blocks._BLOCK_ITEMS", 200)
    check_elsewhere(rng, lambda x: zarr.array(x, chunks=(4, 5, 8)[-x.ndim :]))


@pytest.mark.parametrize("name", ["torch", "array_api_strict"])
def test_device_arrays(rng, monkeypatch, name):
    put, read = as_if_on_device(name, monkeypatch), Paired.rows

    def read_only_from_memory(paired):
        assert not paired.remote_arrays(), "a whole array was copied to the host"
        return read(paired)

    monkeypatch.setattr(Paired, "rows", read_only_from_memory)
    check_elsewhere(rng, put)


def test_dask_frames(rng):
    a, b = labelings(rng, 200)
    frame = pd.DataFrame({"a": np.array(list("wxyz"))[a], "b": b, "year": rng.integers(0, 3, 200)})
    frame["site"] = np.sort(rng.choice(["p", "q", "r"], 200))[::-1]
    lazy = dd.from_pandas(frame, npartitions=10)
    for by in ("site", ["site", "year"]):
        found = nm.score_groups(lazy.a, lazy.b, lazy[by], SOME, drop={"reference": "x"})
        assert_same(
            found, nm.score_groups(frame.a, frame.b, frame[by], SOME, drop={"reference": "x"})
        )
    assert_same(
        nm.score_runs(lazy.a, lazy[["b", "year"]]), nm.score_runs(frame.a, frame[["b", "year"]])
    )


def test_a_dask_index_makes_groups():
    labels = pd.Series([0, 1, 0, 0, 1, 1], index=[1, 1, 2, 2, 3, 3])
    lazy, index = dd.from_pandas(labels, 2), dd.from_pandas(labels, 3).index
    assert_same(nm.score_groups(lazy, lazy, index), nm.score_groups(labels, labels, labels.index))
