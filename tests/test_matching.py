import numpy as np
import pytest
from helpers import cells_of, similar
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

import n4m_metrics as nm


def best_total(weights):
    return weights[linear_sum_assignment(weights, maximize=True)].sum()


@pytest.mark.parametrize(
    ("n", "rows", "cols", "error"),
    [
        (30, 5, 9, 1),
        (2000, 400, 400, 1),
        (5000, 1000, 1000, 1),
        (40_000, 300, 300, 1),
        (40_000, 500, 500, 0.5),
        (9000, 2000, 7, 1),
        (9000, 7, 2000, 1),
        (10**5, 60, 90, 1),
        (30_000, 1500, 1200, 1),
    ],
)
def test_all_three_weightings_agree_with_scipy(rng, n, rows, cols, error):
    for _ in range(4):
        a = rng.integers(0, rows, n)
        c = nm.compare(a, np.where(rng.random(n) < error, rng.integers(0, cols, n), a))
        table = c.table(dense=True)
        row_sizes, col_sizes = table.sum(1, keepdims=True), table.sum(0, keepdims=True)
        assert c["clustering_accuracy"] == best_total(table) / n
        expected = (best_total(table / row_sizes) - 1) / (len(table) - 1)
        assert c["normalized_clustering_accuracy"] == pytest.approx(expected, abs=1e-12)
        chance = (
            sum(map(min, *(sorted(s.ravel(), reverse=True) for s in (row_sizes, col_sizes)))) / n
        )
        expected = (best_total(table / np.maximum(row_sizes, col_sizes)) - chance) / (
            max(table.shape) - chance
        )
        assert c["pair_sets_index"] == pytest.approx(max(expected, 0), abs=1e-12)

        matching, cells = c.matching(), cells_of(c)
        shared = [cells[reference, predicted] for predicted, reference in matching.items()]
        assert len(set(matching.values())) == len(matching)
        assert (min(shared) > 0, sum(shared)) == (True, best_total(table))


@pytest.mark.parametrize("density", [0.03, 1])
@pytest.mark.parametrize("shape", [(300, 300), (250, 400), (400, 250)])
def test_large_counts_with_few_ties(rng, shape, density):
    rows, cols = rng.integers(1, 10**4, (shape[0], 1)), rng.integers(1, 10**4, shape[1])
    for table in (rows * cols, rows + cols + rng.integers(0, 3, shape), np.minimum(rows, cols)):
        table = table * (rng.random(shape) < density)
        matching = nm.compare_table(table).matching()
        assert len(set(matching.values())) == len(matching)
        assert sum(table[row, col] for col, row in matching.items()) == best_total(table)


def test_a_large_sparse_table_agrees_with_scipy(rng):
    a, b = similar(rng, 40_000, 8000, 1)
    gain = sparse.csr_array((np.ones(len(a)), (a, b)))
    gain.data += 1
    gain = sparse.hstack([gain, sparse.eye_array(gain.shape[0])], format="csr")
    total = gain[min_weight_full_bipartite_matching(gain, maximize=True)].sum() - gain.shape[0]
    assert nm.clustering_accuracy(a, b) == total / len(a)


def test_a_shuffled_chain(rng):
    i = np.arange(100_000)
    assert (
        nm.clustering_accuracy(
            rng.permutation(50_001)[i // 2], rng.permutation(50_001)[(i + 1) // 2]
        )
        == 0.5
    )


@pytest.mark.parametrize("method", ["one-to-one", "majority"])
def test_ties_do_not_depend_on_row_order_or_batches(rng, method):
    a, b = similar(rng, 20_000, 5000, 1)
    for reference in (
        a,
        a.astype(str),
        np.array([(x,) if x % 2 else x for x in a.tolist()], object),
    ):
        expected, order = nm.compare(reference, b).matching(method), rng.permutation(len(a))
        batches = (nm.compare(reference[rows], b[rows]) for rows in np.array_split(order, 3))
        assert sum(batches).matching(method) == expected


def test_noise_is_never_matched():
    c = nm.compare([0, 0, 0, 0, 1, -1], [-1, -1, -1, 5, 6, 7], noise=-1)
    assert c.matching() == c.matching("majority") == {5: 0, 6: 1}


def test_relabel():
    c = nm.compare(list("AAABBB"), [1, 1, 2, 2, 2, 3])
    assert c.relabel([1, 2, 3, 99]).tolist() == ["A", "B", None, None]
    assert c.relabel([1, 3], method="majority").tolist() == ["A", "B"]
    assert c.relabel(np.array([[1, 2], [3, 1]]), unmatched="other").tolist() == [
        ["A", "B"],
        ["other", "A"],
    ]
    assert c.relabel({"x": 2.0, "y": "1"}) == {"x": "B", "y": None}
    with pytest.raises(ValueError, match="unmatched='A' is a reference label"):
        c.relabel([1], unmatched="A")
    with pytest.raises(ValueError, match="method must be"):
        c.relabel([1], method="hungarian")


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (np.array([0, 255], np.uint8), [0, 255, -1]),
        ([-1, -2], [-1, -2, -3]),
        (np.array([1, 2**64 - 1], np.uint64), [1, 2**64 - 1, -1]),
        ([True, False], [True, False, -1]),
        (np.array([1.0, 2.0]), [1, 2, -1]),
        ([1, "1"], [1, "1", None]),
    ],
)
def test_the_unmatched_value_is_never_a_reference_label(reference, expected):
    assert nm.compare(reference, [0, 1]).relabel([0, 1, 2]).tolist() == expected


def test_a_partner_need_not_be_the_best_overlap():
    row = {
        name: column[0] for name, column in nm.compare_table([[6, 4], [90, 0]]).clusters().items()
    }
    assert (row["best"], row["jaccard"]) == (0, 0.06)
    assert (row["matched"], row["matched_iou"], row["max_iou"]) == (1, 0.4, 0.4)


@pytest.mark.parametrize("measure", ["balanced_accuracy", "matched_f1", "matched_iou"])
def test_measures_of_partners_follow_the_matching_through_ties(rng, measure):
    runs = [rng.integers(0, k, 400) for k in (150, 200, 90)]
    for labels in (runs, [run * 10**12 for run in runs], [run.astype(str) for run in runs]):
        expected = [[nm.compare(a, b)[measure] for b in labels] for a in labels]
        assert np.asarray(nm.pairwise(labels, measure=measure)).tolist() == expected
        order = rng.permutation(400)
        assert nm.compare(labels[0][order], labels[1][order])[measure] == expected[0][1]


def test_many_clusters_that_mostly_agree(rng):
    a, b = similar(rng, 400_000, 80_000, 0.15)
    c = nm.compare(a, b)
    spread = nm.compare(a * 3, b * 5)  # with empty rows and columns between the others
    assert {j * 5: i * 3 for j, i in c.matching().items()} == spread.matching()
    assert c.clusters()["matched_iou"].mean() == pytest.approx(c["matched_iou"], abs=1e-12)
