"""The formulas, against the oracle."""

import math
from collections import Counter
from fractions import Fraction

import mpmath as mp
import numpy as np
import oracle
import pandas as pd
import polars as pl
import pytest
from helpers import assert_close, assert_same_bits, similar
from scipy import sparse

import n4m_metrics as nm

SCORING = ("average", "base", "beta")
MIRRORED = [
    ("pair_precision", "pair_recall"),
    ("entropy_reference", "entropy_predicted"),
    ("homogeneity", "completeness"),
    ("vi_split", "vi_merge"),
    ("purity", "inverse_purity"),
    ("bcubed_precision", "bcubed_recall"),
    ("exact_precision", "exact_recall"),
]
OF_PARTNERS = ["balanced_accuracy", "matched_f1", "matched_iou"]


def run(reference, predicted, options):
    counting = {key: value for key, value in options.items() if key not in SCORING}
    comparison = nm.compare(reference, predicted, **counting)
    return comparison, comparison.scores(**{key: options[key] for key in SCORING if key in options})


def table_cells(table):
    return +Counter({place: int(count) for place, count in np.ndenumerate(table)})


def test_worked_example():
    reference, predicted = list("AAABBB"), [1, 1, 2, 2, 2, 3]
    bits = nm.compare(reference, predicted).scores(base=2)
    names = "entropy_reference", "entropy_predicted", "joint_entropy", "mutual_info"
    assert [round(bits[name], 3) for name in names] == [1, 1.459, 1.918, 0.541]
    assert nm.normalized_mutual_info(reference, predicted) == 0.4477430433558861
    assert round(nm.normalized_mutual_info(reference, predicted, average="arithmetic"), 4) == 0.4399
    assert nm.adjusted_rand_index(reference, predicted) == 2 / 17
    assert nm.clustering_accuracy(reference, predicted) == 4 / 6
    assert nm.purity(reference, predicted) == 5 / 6
    expected = dict(zip(OF_PARTNERS, [2 / 3, 11 / 15, 7 / 12], strict=True))
    assert_close(bits, expected, 1e-15)


def test_cases_that_overflow_elsewhere():
    i = np.arange(200_000)
    assert nm.adjusted_rand_index(i // 100_000, i // 50_000) == 199996 / 399995
    assert nm.adjusted_rand_index(i // 2, (i + 1) // 2) == -199998 / 39999400003
    assert nm.clustering_accuracy(i // 2, (i + 1) // 2) == 0.5
    ami = nm.adjusted_mutual_info(i[:30_000] % 800, i[:30_000] % 700, average="arithmetic")
    assert ami == pytest.approx(0.450578210939804993, abs=1e-13)


def test_random_labelings_with_every_option(rng):
    for _ in range(250):
        n = rng.integers(1, 9)
        reference, predicted = (rng.integers(-1, rng.integers(0, 4), n).tolist() for _ in range(2))
        options = {
            "weights": rng.integers(0, 3, n).tolist(),
            "average": rng.choice([*oracle.MEANS]),
        }
        options |= [{}, {"noise": -1}, {"drop": -1}, {"noise": -1, "drop": {"reference": 0}}][
            rng.integers(4)
        ]
        options |= {"base": rng.choice([2, 10]).item(), "beta": rng.choice([0, 0.5, 2]).item()}
        cells = oracle.count_cells(
            list(zip(reference, predicted, strict=True)), options["weights"], options
        )
        comparison, scores = run(reference, predicted, options)
        matching = {(i, j) for j, i in comparison.matching().items()}
        assert matching in map(set, oracle.best_matchings(cells))
        assert_close(scores, oracle.all_scores(cells, options, matching))


@pytest.mark.parametrize("scale", [10**4, 10**9, 10**12, 2**49])
def test_huge_tables(rng, scale):
    tables = [
        np.array([[3, 1], [1, 3]]) * scale,
        np.array([[scale, 0], [1, 1]]),
        np.diag([scale, 1, 1]),
    ]
    tables += [np.array([[scale, 1], [1, 0]]), np.array([[scale, scale + 1], [scale + 1, scale]])]
    tables += [np.array([[scale, scale], [1, 0]]), np.array([[scale, 2], [3, 1]])]
    tables += [
        rng.integers(0, scale, (3, 3)) // 10 ** rng.integers(0, 13, (3, 3)) + 1 for _ in range(20)
    ]
    for table in tables:
        for average in ("geometric", "min"):
            scores = nm.compare_table(table).scores(average=average)
            expected = oracle.all_scores(table_cells(table), {"average": average})
            assert_close(scores, expected)
        ari = expected["adjusted_rand_index"]
        assert abs(scores["adjusted_rand_index"] - ari) <= math.ulp(ari)


def expected_overlap_term(a, b, n):
    """E[x log(x n / (a b))] / n, over all of the hypergeometric that has any weight."""
    mean = mp.mpf(a) * b / n
    reach = int(12 * mp.sqrt(mean * (n - a) * (n - b)) / n) + 40
    low, high = max(a + b - n, 0, int(mean) - reach), min(a, b, int(mean) + reach)
    weight, weights, total = mp.mpf(1), 0, 0
    for x in range(low, high + 1):
        weights += weight
        total += weight * x * mp.log(x / mean) if x else 0
        weight *= Fraction((a - x) * (b - x), (x + 1) * (n - a - b + x + 1))
    return total / weights / n


def exact_ami(row_sizes, col_sizes, cell_sizes, average):
    """Each argument maps a size to how often it occurs."""
    n = sum(size * times for size, times in row_sizes.items())
    hr, hp, hj = (
        sum(times * size * mp.log(mp.mpf(n) / size) for size, times in sizes.items()) / n
        for sizes in (row_sizes, col_sizes, cell_sizes)
    )
    chance = sum(
        s * t * expected_overlap_term(a, b, n)
        for a, s in row_sizes.items()
        for b, t in col_sizes.items()
    )
    return float((hr + hp - hj - chance) / (oracle.MEANS[average](hr, hp) - chance))


@pytest.mark.parametrize("average", oracle.MEANS)
@pytest.mark.parametrize(
    "table",
    [
        [[290, 10], [20, 281]],
        [[5000, 900], [700, 6000]],
        [[400_000, 310_000], [300_000, 350_000]],
        [[10**12, 1], [1, 1]],
        [[10**12, 200], [1, 0]],
        [[10**12, 10**6], [10**6, 10**7]],
        [[10**9, 10**9], [3, 1]],
    ],
)
def test_adjusted_mutual_info_of_large_clusters(table, average):
    table = np.array(table)
    sizes = (Counter(x[x > 0].tolist()) for x in (table.sum(1), table.sum(0), table))
    found = nm.compare_table(table).scores("adjusted_mutual_info", average=average)
    assert found["adjusted_mutual_info"] == pytest.approx(exact_ami(*sizes, average), abs=1e-11)


def few_and_many_sizes(rng, smallest, ratio, giant):
    """Two rows, a small one and the rest, against 60 columns of distinct sizes and a giant."""
    columns = np.append(np.unique(smallest * ratio ** rng.random(60)).astype(np.int64), giant)
    small_row = (columns * rng.random(len(columns)) * min(0.5, 300 / columns.max())).astype(int)
    return np.array([small_row + (np.arange(len(columns)) < 2), columns])


@pytest.mark.parametrize(
    ("smallest", "ratio", "giant"),
    [
        (16, 2, 1),
        (20, 1.9, 10**4),
        (30, 8, 1),
        (1000, 4, 10**6),
        (10**9, 2, 1),
        (10**12, 2, 10**14),
    ],
)
def test_adjusted_mutual_info_of_many_sizes_on_one_side(rng, smallest, ratio, giant):
    table = few_and_many_sizes(rng, smallest, ratio, giant)
    sizes = (Counter(x[x > 0].tolist()) for x in (table.sum(1), table.sum(0), table))
    found = nm.compare_table(table).scores("adjusted_mutual_info", average="min")
    assert found["adjusted_mutual_info"] == pytest.approx(exact_ami(*sizes, "min"), abs=1e-11)


@pytest.mark.parametrize(("smallest", "noise"), [(18, 0), (500, 0), (18, 10**9), (10**6, 10**13)])
def test_adjusted_mutual_info_of_many_sizes_on_both_sides(rng, smallest, noise):
    kept = rng.choice(smallest // 2, 9, replace=False) + smallest + np.array([[0], [smallest // 2]])
    kept = kept.ravel()
    moved = np.full(len(kept), smallest // 4)
    rows = np.arange(len(kept))
    found = nm.adjusted_mutual_info(
        [*rows, *rows, -1], [*rows, *np.roll(rows, 1), -1], weights=[*kept, *moved, noise], noise=-1
    )
    sizes = [
        Counter(x.tolist()) + Counter({1: noise}) for x in (kept + moved, np.append(kept, moved))
    ]
    assert found == pytest.approx(exact_ami(sizes[0], *sizes, "geometric"), abs=1e-11)


@pytest.mark.parametrize("average", oracle.MEANS)
@pytest.mark.parametrize("singletons", [10**3, 10**6, 10**12])
def test_adjusted_mutual_info_near_all_singletons(singletons, average):
    weights = [2, 1, 1, singletons]
    found = nm.adjusted_mutual_info(
        [0, 0, -1, -1], [0, 1, 1, -1], weights=weights, noise=-1, average=average
    )
    sizes = {3: 1, 1: singletons + 1}, {2: 2, 1: singletons}, {2: 1, 1: singletons + 2}
    assert found == pytest.approx(exact_ami(*sizes, average), abs=1e-11)


def test_noise_equals_its_expansion(rng):
    labels = [side - 1 for side in similar(rng, 3000, 12, 0.4)]
    expanded = [np.where(side < 0, 100 + np.arange(3000), side) for side in labels]
    names = [name for name in nm.MEASURES if name not in OF_PARTNERS]  # they leave noise out
    assert_close(nm.compare(*labels, noise=-1).scores(), nm.compare(*expanded).scores(names))


def test_identical_partitions_score_exactly(rng):
    distances = {"vi_split", "vi_merge", "variation_of_information", "split_join_distance"}
    for k in (2, 7, 300):
        sizes = rng.integers(2, 10 ** rng.integers(1, 13), k)
        scores = nm.compare(np.arange(k), rng.permutation(k), weights=sizes).scores(beta=0.3)
        for name, value in scores.items():
            if "entropy" not in name and name != "mutual_info":
                assert value == (0 if name in distances else 1), name


def test_independent_partitions_share_exactly_nothing():
    scores = nm.compare_table(np.outer([3, 7, 11], [5, 13])).scores()
    assert scores["mutual_info"] == scores["v_measure"] == scores["normalized_mutual_info"] == 0


def test_symmetry_range_renaming_and_order(rng):
    for n, k in [(50, 4), (2000, 40), (3000, 1500)]:
        a, b = similar(rng, n, k, 0.5)
        forward, backward = nm.compare(a, b).scores(), nm.compare(b, a).scores()
        for first, second in MIRRORED:
            backward[first], backward[second] = backward[second], backward[first]
        for name in ("normalized_clustering_accuracy", *OF_PARTNERS):
            del backward[name]
        assert_close(forward, backward, 1e-14)
        unbounded = ("entropy", "vi_", "variation", "split", "mutual")
        assert all(
            0 <= v <= 1
            for name, v in forward.items()
            if not any(word in name for word in unbounded)
        )
        order, names = rng.permutation(n), rng.integers(-(2**62), 2**62, k)
        renamed = nm.compare(names[a][order], b.astype(str)[order]).scores()
        assert {name for name in forward if renamed[name] != forward[name]} <= set(OF_PARTNERS)
        in_order = np.sort(names)[a][order], np.char.zfill(b.astype(str), 4)[order]
        assert_same_bits(nm.compare(a, b), nm.compare(*in_order))


def test_no_items():
    assert all(map(math.isnan, nm.compare([], []).scores().values()))
    assert list(nm.Comparison().scores()) == list(nm.MEASURES)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ajusted_rand_index", "adjusted_rand_index"),
        ("ARI", "adjusted_rand_index"),
        ("nmi", "normalized_mutual_info"),
        ("ami", "adjusted_mutual_info"),
        ("mi", "mutual_info"),
        ("ri", "rand_index"),
        ("ACC", "clustering_accuracy"),
        ("nca", "normalized_clustering_accuracy"),
        ("fmi", "fowlkes_mallows"),
        ("vi", "variation_of_information"),
        ("voi", "variation_of_information"),
        ("mIoU", "matched_iou"),
        ("rand_score", "rand_index"),
        ("adjusted_rand_score", "adjusted_rand_index"),
        ("mutual_info_score", "mutual_info"),
        ("normalized_mutual_info_score", "normalized_mutual_info"),
        ("adjusted_mutual_info_score", "adjusted_mutual_info"),
        ("fowlkes_mallows_score", "fowlkes_mallows"),
        ("homogeneity_score", "homogeneity"),
        ("completeness_score", "completeness"),
        ("accuracy_score", "clustering_accuracy"),
        ("balanced_accuracy_score", "balanced_accuracy"),
        ("accuracy", "clustering_accuracy"),
        ("normalised_mutual_info", "normalized_mutual_info"),
        ("v_measure_score", "v_measure"),
        ("purity\0", "purity"),
    ],
)
def test_misspelt_names_get_a_suggestion(typed, meant):
    with pytest.raises(ValueError, match=f"did you mean '{meant}'"):
        nm.compare([0], [0])[typed]


def test_a_frame_without_an_index_is_not_a_table():
    with pytest.raises(TypeError, match="column of labels would pass for counts"):
        nm.compare_table(pl.DataFrame({"truth": [1, 2], "x": [5, 0], "y": [1, 4]}))


def test_every_kind_of_table_agrees(rng):
    a, b = similar(rng, 500, 6)
    crosstab = pd.crosstab(pd.Series(list("uvwxyz"))[a].to_numpy(), b)
    padded = np.pad(crosstab.to_numpy(), 2)
    for table in (
        crosstab,
        padded,
        padded.tolist(),
        padded.astype(float),
        np.asfortranarray(padded),
        sparse.csr_array(padded),
        sparse.coo_matrix((np.ones(500), (a, b))),
    ):
        assert_same_bits(nm.compare_table(table), nm.compare(a, b))
    assert set(nm.compare_table(crosstab).matching().values()) == set("uvwxyz")
    assert nm.compare_table(crosstab, drop={"reference": "u"}).n_dropped == (a == 0).sum()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, -1]], "counts holds a negative"),
        ([[1.5, 1]], "counts must be whole"),
        ([[np.nan, 1]], "some are missing"),
        ([1, 2], "two dimensions"),
        ([[1, 2], [3]], "equal length"),
        (sparse.csr_array([[0.5]]), "counts must be whole"),
        ([[2**53, 1]], r"2\^53"),
        ([[2**70]], r"2\^53"),
        (pd.crosstab(np.array([0, 1]), np.array([0, 1]), margins=True), "totals"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(ValueError, match=message):
        nm.compare_table(table)
