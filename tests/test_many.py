"""`pairwise` and `cluster_stability`."""

import copy

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import pairwise_distances

import n4m_metrics as nm

CENTERS = [[0, 0], [12, 0], [0, 12]]


def one_by_one(references, predictions, measure, **options):
    return [[nm.compare(a, b, **options)[measure] for b in predictions] for a in references]


@pytest.mark.parametrize("measure", nm.MEASURES)
def test_pairwise_is_compare_for_every_measure(rng, measure):
    runs = [rng.integers(0, k, 300) * step for k, step in [(3, 1), (5, 10**15), (280, 1), (1, 1)]]
    np.testing.assert_allclose(
        nm.pairwise(runs, measure=measure), one_by_one(runs, runs, measure), atol=1e-14
    )


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("sizes", [[4] * 7, [20] * 6, [2, 30, 7, 200, 70_000, 9, 9, 16]])
def test_pairwise_on_long_labelings(rng, configure, sizes, threads):
    configure("avx512", threads)
    runs = np.array([rng.integers(-1, k - 1, 100_003) for k in sizes])
    for measure, options in [("adjusted_rand_index", {}), ("purity", {"noise": -1})]:
        expected = np.array(one_by_one(runs, runs, measure, **options))
        np.testing.assert_equal(nm.pairwise(runs, measure=measure, **options), expected)
        np.testing.assert_equal(
            nm.pairwise(runs[:2], runs[1:], measure=measure, **options), expected[:2, 1:]
        )


def test_pairwise_takes_frames_and_dicts(rng):
    runs = rng.integers(0, 4, (3, 50))
    named = dict(zip("xyz", runs, strict=True))
    for given in (
        named,
        pd.DataFrame(named),
        pl.DataFrame(named),
        runs.tolist(),
        iter(runs),
        np.asfortranarray(runs),
    ):
        np.testing.assert_equal(nm.pairwise(given), nm.pairwise(runs))
    with pytest.raises(ValueError, match=r"labelings\['y'\] has 2"):
        nm.pairwise({"x": [0, 1, 1], "y": [0, 1]})
    with pytest.raises(TypeError, match=r"labelings\[1\]"):
        nm.pairwise([[0, 1, 1], 1])


@pytest.mark.parametrize(
    "options",
    [
        {"noise": -1, "missing": "drop"},
        {"drop": {"predicted": -1}, "missing": "noise"},
        {
            "noise": {"reference": 1, "predicted": -1},
            "drop": 2,
            "missing": {"reference": "drop", "predicted": "noise"},
        },
    ],
)
def test_pairwise_applies_roles_to_each_pair(rng, options):
    runs = [
        [None if v == 3 + i % 2 else v for v in rng.integers(-1, 5, 80).tolist()] for i in range(3)
    ]
    runs.append(rng.integers(-1, 4, 80))
    by_item = [{item: run[item] for item in rng.permutation(80)[:60].tolist()} for run in runs]
    for given in (runs, by_item):
        np.testing.assert_equal(
            nm.pairwise(given, **options),
            one_by_one(given, given, "adjusted_rand_index", **options),
        )


@pytest.mark.parametrize("seed", range(3))
def test_hdbscan_is_stable_on_blobs_and_not_on_uniform_points(seed):
    model = HDBSCAN(min_cluster_size=15, copy=True)
    blobs, uniform = (
        make_blobs(300, centers=CENTERS, random_state=seed)[0],
        np.random.default_rng(seed).random((500, 2)),
    )
    found = nm.cluster_stability(model, blobs, 15, noise=-1, random_state=seed)
    assert found.mean_ari > 0.95
    assert found.clusters["recovered"].tolist() == [1, 1, 1]
    assert nm.cluster_stability(model, uniform, 15, noise=-1, random_state=seed).mean_ari < 0.75
    dropping = nm.cluster_stability(model, uniform, 15, drop=-1, random_state=seed)
    assert dropping.summary["scored_share"] < 0.8
    assert f"on {dropping.summary['scored_share']:.0%} of the sampled rows" in repr(dropping)
    assert not hasattr(model, "labels_")


def test_stability_from_labels():
    full = ["a", "a", "a", "b", "b", "b", "-", "c"]
    labelings = [["x", "x", "y", "y", "-"], ["x", "x"], ["x", "-", "-", "y"]]
    found = nm.stability_from_labels(
        full, labelings, [[0, 1, 3, 4, 6], [0, 1], [0, 1, 2, 3]], noise="-"
    )
    np.testing.assert_equal(found.ari, [1, np.nan, 0])
    assert (found.mean_ari, found.n_undefined, found.rows.tolist()) == (0.5, 1, [5, 2, 4])
    np.testing.assert_allclose(found.noise_share, [0.2, 0, 0.5])
    assert (found.clusters["label"], found.clusters["resamples"].tolist()) == (
        ["a", "b", "c"],
        [3, 2, 0],
    )
    np.testing.assert_allclose(found.clusters["mean_jaccard"], [7 / 9, 1, np.nan])
    np.testing.assert_allclose(found.clusters["recovered"], [2 / 3, 1, np.nan])
    for rows in ([[0, 8]], [[0]], [], [[0, 1], [0, 1]]):
        with pytest.raises(ValueError, match="rows"):
            nm.stability_from_labels(full, [["x", "y"]], rows)


def test_resamples_are_seeded_in_any_container_and_in_parallel(rng):
    X, model = rng.random((120, 2)), KMeans(5, n_init=1, random_state=0)
    before, expected = (
        copy.deepcopy(vars(model)),
        nm.cluster_stability(model, X, 4, random_state=1).ari,
    )
    for data in (
        pd.DataFrame(X, rng.permutation(120)),
        pl.DataFrame(X),
        X.tolist(),
        sparse.coo_array(X),
    ):
        np.testing.assert_equal(nm.cluster_stability(model, data, 4, random_state=1).ari, expected)
    np.testing.assert_equal(
        nm.cluster_stability(model, X, 4, random_state=1, n_jobs=2).ari, expected
    )
    assert (nm.cluster_stability(model, X, 4, random_state=2).ari != expected).any()
    assert vars(model) == before


def test_groups_are_sampled_whole():
    groups, seen = np.repeat(list("abcde"), 4), []

    def record(rows):
        seen.append(np.bincount(rows[:, 0] // 4, minlength=5))
        return rows[:, 0] % 2

    nm.cluster_stability(record, np.arange(20)[:, None], 6, 0.6, groups, random_state=0)
    assert [sorted(counts) for counts in seen[1:]] == [[0, 0, 4, 4, 4]] * 6


def test_precomputed_distances_are_subsampled_on_both_axes():
    distances = pairwise_distances(make_blobs(90, centers=CENTERS, random_state=0)[0])
    assert nm.cluster_stability(DBSCAN(4, metric="precomputed"), distances, 3).mean_ari == 1


def test_pairwise_keeps_entries_whose_keys_print_alike():
    class Run:
        def __repr__(self):
            return "run"

    assert nm.pairwise({Run(): [0, 0, 1, 1], Run(): [0, 1, 0, 1]}).tolist() == [
        [1, -0.5],
        [-0.5, 1],
    ]


def test_pairwise_takes_a_single_labeling_as_either_argument(rng):
    truth, *runs = rng.integers(0, 4, (4, 50))
    expected = nm.pairwise([truth], runs)
    for one in (truth, truth.tolist(), iter(truth), pd.Series(truth), pl.Series(truth.astype(str))):
        np.testing.assert_equal(nm.pairwise(one, runs), expected)
    np.testing.assert_equal(nm.pairwise(runs, truth), expected.T)
    by_item = [dict(enumerate(run)) for run in runs]
    for one in (dict(enumerate(truth)), [set(np.flatnonzero(truth == k)) for k in range(4)]):
        np.testing.assert_equal(nm.pairwise(one, by_item), expected)


@pytest.mark.parametrize("measure", ["balanced_accuracy", "matched_iou"])
def test_pairwise_breaks_ties_as_compare_does(rng, measure):
    runs = [[None if v == 0 else str(v) for v in rng.integers(0, 6, 12)] for _ in range(8)]
    runs += list(rng.integers(0, 6, (3, 12)) * 10**12)
    for options in ({"missing": "drop"}, {"missing": "noise", "drop": ["3", 10**12]}):
        found = nm.pairwise(runs, measure=measure, **options)
        for i, j in np.ndindex(8, 3):
            expected = nm.compare(runs[i], runs[8 + j], **options)[measure]
            np.testing.assert_equal(found[i, 8 + j], expected)


def test_recovered_and_dissolved_follow_hennig():
    labelings = [[0] * kept + list(range(1, 9 - kept)) for kept in (7, 6, 5, 4)]
    found = nm.stability_from_labels([0] * 8, labelings, [range(8)] * 4).clusters
    assert (found["recovered"].tolist(), found["dissolved"].tolist()) == ([0.25], [0.25])


@pytest.mark.parametrize("convert", [np.array, pd.DataFrame, sparse.csr_array, np.ndarray.tolist])
def test_an_estimator_cannot_overwrite_the_data(rng, convert):
    def vandal(rows):
        if isinstance(rows, list):
            rows[0][0] = 0
        else:
            values = rows.data if sparse.issparse(rows) else np.asarray(rows)
            values.flags.writeable = True
            values[:] = 0
        return np.arange(np.shape(rows)[0]) % 2

    original = rng.random((20, 2)) + 1
    X = convert(original)
    nm.cluster_stability(vandal, X, 2, 1.0)
    np.testing.assert_equal(X.toarray() if sparse.issparse(X) else np.asarray(X), original)
