"""score_links and score_tree, against clustering again and comparing."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import assert_close
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import AgglomerativeClustering
from sklearn.neighbors import kneighbors_graph

import n4m_metrics as nm

REFUSED = ("adjusted_mutual", "element", "accuracy", "pair_sets", "matched", "exact")
SERVED = [name for name in nm.MEASURES if not any(word in name for word in REFUSED)]

TRUTH = ["x", "x", "y", "y", "z"]
LEFT, RIGHT, SCORE = [0, 2, 1, 0], [1, 3, 2, 3], [0.9, 0.7, 0.2, 0.1]
IDS = np.array(["ann", "anne", "bob", "rob", "sue"], object)
EXPECTED = {"threshold": [0.9, 0.7, 0.2], "clusters": [4, 3, 2], "pair_f1": [2 / 3, 1, 0.5]}


def as_lists(table):
    return {name: column.tolist() for name, column in table.items()}


def row(table, i):
    return {name: column[i] for name, column in table.items()}


def components(n, left, right):
    return connected_components(coo_array((np.ones(len(left)), (left, right)), (n, n)))


def cut(merges, n, count):
    """The labels after `count` merges."""
    parents = np.repeat(n + np.arange(count), 2)
    children = np.asarray(merges)[:count, :2].astype(int).ravel()
    return components(n + count, parents, children)[1][:n]


def random_case(rng, n):
    """A reference, and keywords for both a sweep and `compare`."""
    reference = rng.integers(0, rng.choice([2, 5, n]), n).tolist()
    keywords = {"weights": rng.integers(0, 4, n)} if rng.random() < 0.5 else {}
    for role, label in (("noise", 0), ("drop", 1)):
        if rng.random() < 0.4:
            keywords[role] = {"reference": label}
    if rng.random() < 0.4:
        reference[-1] = reference[0] = None
        keywords["missing"] = str(rng.choice(["drop", "noise"]))
    return reference, keywords


@pytest.mark.parametrize("seed", range(30))
def test_each_threshold_equals_compare(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(3, 40))
    reference, keywords = random_case(rng, n)
    left, right, score = *rng.integers(0, n, (2, 2 * n)), rng.normal(size=2 * n).round(1)
    table = nm.score_links(reference, left, right, score, SERVED, average="min", **keywords)
    rows, before = 0, n
    for threshold in np.unique(score)[::-1]:
        count, labels = components(n, left[score >= threshold], right[score >= threshold])
        if count < before:
            expected = nm.compare(reference, labels, **keywords).scores(SERVED, average="min")
            assert_close(row(table, rows), expected | {"threshold": threshold, "clusters": count})
            rows, before = rows + 1, count
    assert list(table) == ["threshold", "clusters", *SERVED]
    assert len(table["threshold"]) == rows


@pytest.mark.parametrize("method", ["ward", "single", "centroid"])
@pytest.mark.parametrize("seed", range(5))
def test_each_merge_equals_compare(seed, method):
    rng = np.random.default_rng(seed)
    reference, keywords = random_case(rng, 25)
    tree = linkage(rng.normal(size=(25, 4)), method)
    table = nm.score_tree(reference, tree, SERVED, base=2, beta=3, **keywords)
    assert table["height"].tolist() == tree[:, 2].tolist()
    assert not np.shares_memory(table["height"], tree)
    for k in range(24):
        c = nm.compare(reference, cut(tree, 25, k + 1), **keywords)
        assert_close(row(table, k), c.scores(SERVED, base=2, beta=3) | {"clusters": 24 - k})


@pytest.mark.parametrize("classes", ["one stray", "few", "many"])
def test_no_error_builds_up_along_a_chain(classes):
    n, rng = 300_000, np.random.default_rng(0)
    reference = rng.integers(0, {"one stray": 1, "few": 3, "many": n // 3}[classes], n)
    reference[n // 2] = -5
    items = np.arange(n)
    table = nm.score_links(reference, items[:-1], items[1:], -items[1:], SERVED, average="min")
    for k in (0, n // 2, n - 4, n - 3, n - 2):
        expected = nm.compare(reference, np.maximum(items, k + 1)).scores(SERVED, average="min")
        assert_close(row(table, k), expected, 1e-13)


def test_the_right_clustering_scores_exactly():
    rng = np.random.default_rng(0)
    reference = np.sort(rng.integers(0, 300, 2000))
    score = rng.random(1999) + (np.diff(reference) == 0)
    best = nm.score_links(reference, range(1999), range(1, 2000), score, SERVED).best("pair_f1")
    for name in SERVED:
        if "entropy" not in name and name != "mutual_info":
            assert best[name] == (0 if name.startswith(("vi", "variation", "split")) else 1), name


@pytest.mark.parametrize(
    "column",
    [list, np.array, pd.Series, pd.Categorical, lambda x: pl.Series(list(x)), pa.array, iter],
)
@pytest.mark.parametrize("ids", [None, IDS, np.array([4, 3, 0, 1, 2]), np.arange(5) * 2**60])
def test_links_in_any_container(column, ids):
    references = [TRUTH, pd.Series(TRUTH), [{0, 1}, {2, 3}, {4}]]
    left, right = LEFT, RIGHT
    if ids is not None:
        by_id = pd.Series(TRUTH, ids)
        references = [by_id, by_id[::-1], by_id.to_dict()]
        left, right = ids[LEFT].tolist(), ids[RIGHT].tolist()
    for reference in references:
        table = nm.score_links(reference, column(left), column(right), column(SCORE), "pair_f1")
        assert as_lists(table) == EXPECTED


def test_an_index_can_be_ignored():
    reference = pd.Series(TRUTH, [7, 7, 8, 9, 0])
    with pytest.raises(ValueError, match=r"item 7 twice.*align=\"position\""):
        nm.score_links(reference, LEFT, RIGHT, SCORE)
    with pytest.raises(ValueError, match=r"names the item 0.*align=\"position\""):
        nm.score_links(pd.Series(TRUTH, range(1, 6)), LEFT, RIGHT, SCORE)
    table = nm.score_links(reference, LEFT, RIGHT, SCORE, "pair_f1", align="position")
    assert as_lists(table) == EXPECTED


@pytest.mark.parametrize("dtype", [str, object])
def test_bad_text_ids(dtype):
    left, right = (pd.Series(IDS[end], dtype=dtype) for end in (LEFT, RIGHT))
    with pytest.raises(ValueError, match="item 'ann' twice"):
        nm.score_links(
            pd.Series([0, *range(5)], pd.Index(["ann", *IDS], dtype)), left, right, SCORE
        )
    with pytest.raises(ValueError, match="left names the item 'ann'"):
        nm.score_links(pd.Series(range(4), pd.Index(IDS[1:], dtype)), left, right, SCORE)


def test_compound_ids_and_weights_by_item():
    ids = [("a", 1), ("b", 1), ("a", 2), ("b", 2), ("b", 3)]
    weights = dict(zip(ids[::-1], [1, 1, 1, 1, 2], strict=True))
    expected = as_lists(nm.score_links(TRUTH, LEFT, RIGHT, SCORE, weights=[2, 1, 1, 1, 1]))
    ends = [[ids[i] for i in end] for end in (LEFT, RIGHT)]
    reference = dict(zip(ids, TRUTH, strict=True))
    assert as_lists(nm.score_links(reference, *ends, SCORE, weights=weights)) == expected
    reference = pd.Series(TRUTH, pd.MultiIndex.from_tuples(ids))
    ends = map(pd.DataFrame, ends)
    table = nm.score_links(reference, *ends, SCORE, weights=weights, align="index")
    assert as_lists(table) == expected


def test_links_name_an_images_pixels_row_by_row():
    image = np.asfortranarray([[1, 1, 2], [3, 3, 2]])
    assert nm.score_links(image, [0, 2, 3], [1, 5, 4], [1, 1, 1], "pair_f1")["pair_f1"] == [1]


def test_unlabelled_items_connect_others():
    table = nm.score_links(["a", None, "a"], [0, 1], [1, 2], [2, 1], "pair_recall", missing="drop")
    assert as_lists(table) == {"threshold": [2, 1], "clusters": [2, 1], "pair_recall": [0, 1]}


def test_undefined_scores_can_be_replaced():
    keywords = {"measures": "pair_precision", "thresholds": [1, 0.9]}
    assert np.isnan(nm.score_links(TRUTH, LEFT, RIGHT, SCORE, **keywords)["pair_precision"][0])
    table = nm.score_links(TRUTH, LEFT, RIGHT, SCORE, undefined=-1, **keywords)
    assert table["pair_precision"].tolist() == [-1, 1]


def test_chosen_thresholds_fall():
    chosen = [0.7, -np.inf, 2, 0.7, 0.75]
    table = nm.score_links(TRUTH, LEFT, RIGHT, SCORE, "pair_f1", thresholds=chosen)
    assert table["threshold"].tolist() == [2, 0.75, 0.7, 0.7, -np.inf]
    assert table["pair_f1"].tolist() == [0, 2 / 3, 1, 1, 0.5]
    assert nm.score_links(TRUTH, LEFT, RIGHT, SCORE, thresholds=0.7)["clusters"] == [3]
    assert len(nm.score_links(TRUTH, LEFT, RIGHT, SCORE, thresholds=[])["clusters"]) == 0


@pytest.mark.parametrize("dtype", [np.float16, np.float32, ">f4"])
def test_a_short_float_reaches_the_threshold_that_it_prints_as(dtype):
    table = nm.score_links(TRUTH, LEFT, RIGHT, np.array(SCORE, dtype), thresholds=SCORE)
    assert (table["threshold"].tolist(), table["clusters"].tolist()) == (SCORE, [4, 3, 2, 2])


def test_infinite_scores_and_both_zeros():
    table = nm.score_links(TRUTH, [0, 2, 1, 3], [1, 3, 2, 4], [np.inf, 0.0, -0.0, -np.inf])
    assert table["threshold"].tolist() == [np.inf, 0, -np.inf]
    assert table["clusters"].tolist() == [4, 2, 1]


@pytest.mark.parametrize("reference", [[], ["a"], {"ann": 1}])
def test_no_links(reference):
    assert len(nm.score_links(reference, [], [], [])["threshold"]) == 0
    assert nm.score_links(reference, [], [], [], thresholds=[0])["clusters"] == [len(reference)]


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"left": [0, 2, 1, 5]}, ValueError, "left holds 5"),
        ({"right": [0, 2, 1, -1]}, ValueError, "right holds -1"),
        ({"right": [0, 2, 1, 0.5]}, ValueError, "right holds .*fraction"),
        ({"left": [0, 2, 1, None]}, ValueError, "left has missing"),
        ({"left": IDS[LEFT]}, TypeError, "left holds 'ann'.*dict"),
        ({"left": np.array([True, False, True, True])}, TypeError, "left holds True"),
        ({"left": dict(enumerate(LEFT))}, TypeError, "left must be a sequence"),
        ({"left": np.zeros((4, 2), int)}, ValueError, "left has shape"),
        ({"left": [0]}, ValueError, "lengths 1, 4 and 4"),
        ({"score": [1, 2, np.nan, 3]}, ValueError, "score holds NaN at position 2"),
        ({"score": [1, 2, None, 3]}, ValueError, "score holds NaN"),
        ({"score": pd.array([1, 2, None, 3], "Float64")}, ValueError, "score holds NaN"),
        ({"score": np.ma.masked_equal(SCORE, 0.2)}, ValueError, "score holds NaN at position 2"),
        ({"score": pd.Series(["1", "2", "3", "4"])}, TypeError, "score must be.*only numbers"),
        ({"score": [1, 2, 3, [4]]}, TypeError, "score must be.*only numbers"),
        ({"score": np.arange(4) + 2**60}, ValueError, "ranks"),
        ({"score": np.zeros((4, 2))}, ValueError, "score has shape"),
        ({"left": pd.Series(LEFT), "score": pd.Series(SCORE)[::-1]}, ValueError, "indexes"),
        ({"thresholds": [np.nan]}, ValueError, "thresholds holds NaN"),
        ({"reference": dict(enumerate("xxy"))}, ValueError, "right names the item 3.*None"),
        ({"reference": dict(zip("0123", "xxyy", strict=True))}, ValueError, "like '0'"),
        ({"reference": ["x", "x", None, "y"]}, ValueError, "reference has 1 missing"),
        ({"noise": {"predicted": -1}}, ValueError, "have no labels"),
        ({"drop": -1}, TypeError, "never match"),
        ({"weights": [1, 1]}, ValueError, "weights has 2"),
        ({"measures": "ari"}, ValueError, "did you mean"),
    ],
)
def test_bad_links(changes, error, words):
    with pytest.raises(error, match=words):
        nm.score_links(
            **{"reference": TRUTH, "left": LEFT, "right": RIGHT, "score": SCORE} | changes
        )


@pytest.mark.parametrize("measure", sorted(set(nm.MEASURES) - set(SERVED)))
def test_other_measures_are_refused_with_the_list(measure):
    with pytest.raises(ValueError, match=f"{measure} cannot.*pair measures.*bcubed_f1, purity"):
        nm.score_tree([0, 1], [[0, 1, 1.0, 2]], ["purity", measure])


@pytest.mark.parametrize("method", ["ward", "single"])
@pytest.mark.parametrize("has_distances", [False, True])
def test_a_scikit_learn_model(method, has_distances):
    rng = np.random.default_rng(0)
    points, reference = rng.normal(size=(40, 3)), rng.integers(0, 3, 40)
    model = AgglomerativeClustering(4, linkage=method, compute_distances=has_distances)
    with pytest.raises(TypeError, match="after its fit"):
        nm.score_tree(reference, model)
    table = nm.score_tree(reference, model.fit(points))
    expected = nm.score_tree(reference, linkage(points, method))
    if not has_distances:
        expected["height"][:] = np.nan
    for name, column in expected.items():
        np.testing.assert_allclose(table[name], column, atol=1e-12)
    assert table.plot().get_xlabel().startswith("height" if has_distances else "clusters")


def test_a_model_that_stopped_early():
    rng = np.random.default_rng(0)
    points, reference = rng.normal(size=(40, 3)), rng.integers(0, 3, 40)
    model = AgglomerativeClustering(
        6, connectivity=kneighbors_graph(points, 8), compute_full_tree=False, compute_distances=True
    ).fit(points)
    last = row(nm.score_tree(reference, model), -1)
    scores = nm.compare(reference, model.labels_).scores(list(last)[2:])
    assert_close(last, scores | {"clusters": 6, "height": model.distances_[-1]})
    for tree, size in ((model, 40), (model.children_, 35)):
        with pytest.raises(ValueError, match=f"linkage has {size} items and reference has 41"):
            nm.score_tree([*reference, 0], tree)


def test_an_igraph_dendrogram_pairs_by_name():
    igraph = pytest.importorskip("igraph")
    graph = igraph.Graph.Famous("Zachary") + igraph.Graph.Ring(4)
    graph.vs["name"] = [f"v{i}" for i in range(38)]
    reference = {f"v{i}": i // 10 for i in reversed(range(38))}
    dendrogram = graph.community_fastgreedy()
    table = nm.score_tree(reference, dendrogram, "pair_f1")
    assert table["clusters"].tolist() == list(range(37, 1, -1))
    for count, score in zip(table["clusters"], table["pair_f1"], strict=True):
        assert score == nm.compare(reference, dendrogram.as_clustering(count))["pair_f1"]


def test_a_reference_that_names_the_rows():
    tree = linkage([[0.0], [1.0], [5.0], [7.0], [20.0]])
    expected = as_lists(nm.score_tree(TRUTH, tree))
    backward = pd.Series(TRUTH)[::-1]
    assert as_lists(nm.score_tree(backward.to_dict(), tree)) == expected
    assert as_lists(nm.score_tree(backward, tree, align="index")) == expected
    assert as_lists(nm.score_tree(pd.Series(TRUTH, IDS), tree)) == expected
    with pytest.raises(ValueError, match="pass columns of one frame"):
        nm.score_tree(backward, tree, weights=pd.Series([1, 2, 3, 4, 5]))
    with pytest.raises(TypeError, match="no item is shared"):
        nm.score_tree(dict(zip(IDS, TRUTH, strict=True)), tree)
    with pytest.raises(ValueError, match="items that linkage lacks"):
        nm.score_tree(dict(enumerate([*TRUTH, "w"])), tree)


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ([[0, 1, 1, 2], [1, 2, 2, 3]], "row 1 merges 1 for a second time"),
        ([[0, 4, 1, 2], [1, 2, 2, 3]], "row 0 merges 4"),
        ([[0, 1, -1, 2], [2, 3, 2, 3]], "height -1"),
        ([[0, 1, 1, 2], [2, 3, 2, 4]], "size 4"),
        ([[0, 1, 1], [2, 3, 2]], "shape"),
        ([0.5, 0.2, 0.1], "shape"),
        ([[0, 1, 1, 2]], "linkage has 2 items and reference has 3"),
    ],
)
def test_bad_linkages(tree, words):
    with pytest.raises(ValueError, match=words):
        nm.score_tree([0, 0, 1], tree)


def test_heights_that_fall_are_not_the_plots_axis():
    table = nm.score_tree([0, 0, 1], [[0, 1, 2.0, 2], [2, 3, 1.5, 3]], "pair_f1")
    assert table.plot().get_xlabel() == "clusters"
