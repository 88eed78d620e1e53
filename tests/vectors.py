"""Write vectors.json, the cases that every language passes: python tests/vectors.py

The expected values come from fractions, mpmath and exhaustive search, never from the library.
A score of null is NaN. `noise` and `drop` hold one label, or one for each named side. A case has
a `matching` where only one is best.
"""

import json
from collections import Counter
from fractions import Fraction
from math import comb
from pathlib import Path

import mpmath as mp

mp.mp.dps = 50
SIDES = ("reference", "predicted")
MAX_ITEMS_FOR_AMI = 1000
MEANS = {
    "geometric": lambda x, y: mp.sqrt(x * y),
    "arithmetic": lambda x, y: (x + y) / 2,
    "min": min,
    "max": max,
}


class Singleton:
    """The cluster of one noise item."""


def case(name, reference, predicted, **options):
    return {"name": name, "reference": [*reference], "predicted": [*predicted], "options": options}


WORKED = ("AAABBB", [1, 1, 2, 2, 2, 3])
STRAYS = ([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1])
CASES = [
    case("worked example", *WORKED),
    case("bits, arithmetic mean and beta", *WORKED, base=2, average="arithmetic", beta=0.5),
    case("lower entropy", *WORKED, average="min"),
    case("higher entropy", *WORKED, average="max"),
    case("negative labels", [0, 0, 1, 1, 2, 2], [-2, -2, -1, -1, 0, 0]),
    case("more clusters than classes", [0, 0, 0, 1, 1, 1], [0, 0, 1, 2, 2, 3]),
    case("greedy matching fails", [0] * 5 + [1] * 2, [0, 0, 0, 1, 1, 0, 0]),
    case("a full matching loses", [0, 0, 1], [0, 1, 0], weights=[5, 1, 1]),
    case("identical and lopsided", [0] * 2 + [1] * 28, [0] * 2 + [1] * 28),
    case("independent", [0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]),
    case("b-cubed", [0, 0, 0, 1, 1], [0, 0, 1, 1, 1]),
    case("one predicted cluster", [1, 1, 1, 2, 2, 2], [1] * 6),
    case("predicted singletons", [0, 0, 1, 1, 2, 2], range(6), average="min"),
    case("one cluster on both sides", [7] * 4, [3] * 4),
    case("singletons on both sides", [1, 2, 3], [6, 5, 4]),
    case("one item", [1], [2]),
    case("-1 is an ordinary label", *STRAYS),
    case("noise", *STRAYS, noise=-1),
    case("drop", *STRAYS, drop=-1),
    case("noise on the other side", *STRAYS, noise={"reference": -1}),
    case("drop on one side", [1, 2, 3, 3, 4, 4], [1, 1, 2, 2, 0, 0], drop={"predicted": 0}, base=2),
    case("drop everything", [0, 0], [1, 2], drop=0),
    case(
        "drop and noise",
        [0, 0, 1, 1, 1, 2, 2, 2, 2],
        [0, 5, 0, 0, -1, 5, 5, 5, -1],
        drop={"reference": 0},
        noise={"predicted": -1},
    ),
    case(
        "text",
        ["café", "café", "cafe", "cafe", "細胞", "細胞", "", "", "?", "?"],
        ["b", "b", "B", "B", "b ", "b ", "a", "a", "a", "none"],
        drop={"reference": "?"},
    ),
    case("text noise", "aaabbbb", "xx-yyy-", noise="-"),
    case("weights", [0, 0, 1, 1], [0, 1, 1, 1], weights=[3, 1, 2, 2]),
    case("a weight of zero", [0, 0, 1, 2], [0, 1, 1, 2], weights=[3, 1, 2, 0]),
    case(
        "billions of items", [0, 0, 1, 1], [0, 1, 0, 1], weights=[k * 10**9 for k in (3, 1, 1, 3)]
    ),
    case("a giant among strays", [0, 0, 1, 2], [0, 1, 1, 2], weights=[10**12, 1, 2, 1]),
    case("labels beyond 32 bits", [2**32, 2**32, 0, 0, 2**53 - 1], [1 - 2**53] * 2 + [1, 1, 2**48]),
]
REFUSED = [
    case("unequal lengths", [0, 1, 1], [0, 1]),
    case("a fractional label", [0, 0.5], [0, 1]),
    case("a negative weight", [0, 1], [0, 1], weights=[1, -1]),
    case("a fractional weight", [0, 1], [0, 1], weights=[1, 1.5]),
    case("too few weights", [0, 1], [0, 1], weights=[1]),
    case("noise that is also dropped", [0, 1], [0, 1], noise=0, drop=0),
    case("text noise among numbers", [0, 1], [0, 1], noise="1"),
    case("a numeric drop among text", "01", "01", drop=1),
    case("an unknown side", [0, 1], [0, 1], drop={"truth": 0}),
    case("an unknown average", [0, 1], [0, 1], average="median"),
    case("a base of 1", [0, 1], [0, 1], base=1),
    case("a negative beta", [0, 1], [0, 1], beta=-1),
]


def marks(option, row):
    """For each label of the row, whether `noise` or `drop` names it."""
    named = option if isinstance(option, dict) else dict.fromkeys(SIDES, option)
    return [label == named.get(side) for side, label in zip(SIDES, row, strict=True)]


def count_cells(rows, weights, options):
    cells = Counter()
    for row, weight in zip(rows, weights, strict=True):
        if any(marks(options.get("drop"), row)):
            continue
        noise = marks(options.get("noise"), row)
        if not any(noise):
            cells[row] += weight
            continue
        for _ in range(weight):
            cells[tuple(Singleton() if noise[s] else row[s] for s in (0, 1))] = 1
    return +cells


def pairings(cells):
    """Every set of cells that share no row and no column."""
    yield ()
    for k, (i, j) in enumerate(cells):
        for rest in pairings([(x, y) for x, y in cells[k + 1 :] if x != i and y != j]):
            yield ((i, j), *rest)


def only_best_matching(cells):
    totals = {pairs: sum(cells[pair] for pair in pairs) for pairs in pairings(list(cells))}
    best = {
        frozenset(pair for pair in pairs if Singleton not in map(type, pair))
        for pairs, total in totals.items()
        if total == max(totals.values())
    }
    if len(best) > 1:
        return None
    pairs = sorted(best.pop(), key=lambda pair: pair[1])
    return {side: [pair[s] for pair in pairs] for s, side in enumerate(SIDES)}


def ratio(x, y):
    return x / mp.mpmathify(y) if y else mp.nan


def pair_scores(cells, a, b, n):
    t, p, q = (sum(comb(x, 2) for x in sizes.values()) for sizes in (cells, a, b))
    pairs = comb(n, 2)
    chance = mp.mpmathify(Fraction(p * q, pairs or 1))
    one_is_zero = (p == 0) != (q == 0)
    return {
        "rand_index": ratio(pairs - p - q + 2 * t, pairs),
        "adjusted_rand_index": ratio(t - chance, mp.mpf(p + q) / 2 - chance),
        "fowlkes_mallows": 0 if one_is_zero else ratio(t, mp.sqrt(p * q)),
        "adjusted_fowlkes_mallows": (
            0 if one_is_zero else ratio(t - chance, mp.sqrt(p * q) - chance)
        ),
        "pair_precision": ratio(t, q),
        "pair_recall": ratio(t, p),
        "pair_f1": ratio(2 * t, p + q),
        "pair_jaccard": ratio(t, p + q - t),
    }


def adjusted_mutual_info(a, b, n, info, mean):
    if len(a) in (1, n) or len(b) in (1, n):
        return mp.nan if len(a) == len(b) else 0
    chance = sum(
        ratio(k * comb(x, k) * comb(n - x, y - k), n * comb(n, y)) * mp.log(ratio(n * k, x * y))
        for x in a.values()
        for y in b.values()
        for k in range(1, min(x, y) + 1)
    )
    return (info - chance) / (mean - chance)


def information_scores(cells, a, b, n, options):
    hr, hp, hj = (
        sum(ratio(x, n) * mp.log(ratio(n, x)) for x in sizes.values()) for sizes in (a, b, cells)
    )
    info = mp.chop(hr + hp - hj, 1e-40)
    mean = MEANS[options.get("average", "geometric")](hr, hp)
    unit, beta = mp.log(options.get("base", mp.e)), options.get("beta", 1)
    h, c = info / hr if hr else 1, info / hp if hp else 1
    scores = {
        "entropy_reference": hr / unit,
        "entropy_predicted": hp / unit,
        "joint_entropy": hj / unit,
        "mutual_info": info / unit,
        "normalized_mutual_info": 0 if (hr == 0) != (hp == 0) else ratio(info, mean),
        "homogeneity": h,
        "completeness": c,
        "v_measure": (1 + beta) * h * c / (beta * h + c) if beta * h + c else 0,
        "vi_split": (hj - hr) / unit,
        "vi_merge": (hj - hp) / unit,
        "variation_of_information": (2 * hj - hr - hp) / unit,
    }
    if n <= MAX_ITEMS_FOR_AMI:
        scores["adjusted_mutual_info"] = adjusted_mutual_info(a, b, n, info, mean)
    return scores


def overlap_scores(cells, a, b, n):
    in_rows = sum(max(x for (i, _), x in cells.items() if i == row) for row in a)
    in_columns = sum(max(x for (_, j), x in cells.items() if j == column) for column in b)
    precision = sum(ratio(x * x, b[j] * n) for (_, j), x in cells.items())
    recall = sum(ratio(x * x, a[i] * n) for (i, _), x in cells.items())
    return {
        "purity": ratio(in_columns, n),
        "inverse_purity": ratio(in_rows, n),
        "split_join_distance": 2 * n - in_rows - in_columns,
        "bcubed_precision": precision,
        "bcubed_recall": recall,
        "bcubed_f1": 2 * precision * recall / (precision + recall),
        "element_centric_similarity": sum(
            ratio(x * x, max(a[i], b[j]) * n) for (i, j), x in cells.items()
        ),
    }


def matched_scores(cells, a, b, n):
    def best(divisor):
        return max(
            sum(ratio(cells[i, j], divisor(i, j)) for i, j in pairs)
            for pairs in pairings(list(cells))
        )

    k, accuracy = max(len(a), len(b)), best(lambda _i, _j: n)
    sizes = (sorted(side.values(), reverse=True) for side in (a, b))
    chance = ratio(sum(map(min, *sizes)), n)
    pair_sets = ratio(best(lambda i, j: max(a[i], b[j])) - chance, k - chance)
    return {
        "clustering_accuracy": accuracy,
        "normalized_pivoted_accuracy": ratio(k * accuracy - 1, k - 1),
        "normalized_clustering_accuracy": ratio(best(lambda i, _j: a[i]) - 1, len(a) - 1),
        "pair_sets_index": 0 if pair_sets < 0 else pair_sets,
    }


def all_scores(cells, options):
    if not cells:
        return dict.fromkeys(all_scores(Counter({(0, 0): 1}), options))
    a, b, n = Counter(), Counter(), cells.total()
    for (i, j), x in cells.items():
        a[i] += x
        b[j] += x
    scores = (
        pair_scores(cells, a, b, n)
        | information_scores(cells, a, b, n, options)
        | overlap_scores(cells, a, b, n)
        | matched_scores(cells, a, b, n)
    )
    return {name: None if mp.isnan(x) else float(mp.chop(x, 1e-40)) for name, x in scores.items()}


def solve(given):
    rows, options = list(zip(*(given[side] for side in SIDES), strict=True)), given["options"]
    weights = options.get("weights", [1] * len(rows))
    cells = count_cells(rows, weights, options)
    solved = given | {"n": cells.total(), "n_dropped": sum(weights) - cells.total()}
    if matching := only_best_matching(cells):
        solved["matching"] = matching
    return solved | {"scores": all_scores(cells, options)}


def as_lines(cases):
    return "[\n" + ",\n".join(json.dumps(one, ensure_ascii=False) for one in cases) + "\n]"


if __name__ == "__main__":
    cases, refused = as_lines(map(solve, CASES)), as_lines(REFUSED)
    text = f'{{"tolerance": 1e-12,\n"cases": {cases},\n"refused": {refused}}}\n'
    Path(__file__).with_suffix(".json").write_text(text, "utf-8")
