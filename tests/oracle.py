"""Every measure from its definition, by fractions, mpmath and exhaustive search."""

from collections import Counter
from fractions import Fraction
from math import comb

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


def marks(option, row):
    """For each label of the row, whether `noise` or `drop` names it."""
    named = option if isinstance(option, dict) else dict.fromkeys(SIDES, option)
    chosen = [named.get(side) for side in SIDES]
    return [
        label in (own if isinstance(own, list) else [own])
        for label, own in zip(row, chosen, strict=True)
    ]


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


def best_matchings(cells):
    """Every one-to-one matching with the most items. Noise takes no part."""
    named = [pair for pair in cells if Singleton not in map(type, pair)]
    totals = {pairs: sum(cells[pair] for pair in pairs) for pairs in pairings(named)}
    most = max(totals.values())
    return [pairs for pairs, total in totals.items() if total == most]


def only_best_matching(cells):
    best, *others = best_matchings(cells)
    if others:
        return None
    pairs = sorted(best, key=lambda pair: pair[1])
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


def partner_scores(cells, a, b, pairs):
    classes = sum(not isinstance(i, Singleton) for i in a)

    def mean(term):
        return ratio(sum(term(cells[i, j], a[i], b[j]) for i, j in pairs), classes)

    return {
        "balanced_accuracy": mean(lambda x, row, _column: ratio(x, row)),
        "matched_f1": mean(lambda x, row, column: ratio(2 * x, row + column)),
        "matched_iou": mean(lambda x, row, column: ratio(x, row + column - x)),
    }


def undisputed_partner_scores(cells, a, b):
    """Those on which all the best matchings agree."""
    first, *others = (partner_scores(cells, a, b, pairs) for pairs in best_matchings(cells))
    return {
        name: x
        for name, x in first.items()
        if mp.isnan(x) or all(mp.almosteq(x, other[name]) for other in others)
    }


def exact_scores(cells, a, b):
    whole = sum(x == a[i] == b[j] for (i, j), x in cells.items())
    return {
        "exact_precision": ratio(whole, len(b)),
        "exact_recall": ratio(whole, len(a)),
        "exact_f1": ratio(2 * whole, len(a) + len(b)),
    }


def all_scores(cells, options, matching=None):
    """Without a `matching`, a score that depends on how a tie is broken is left out."""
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
        | (
            undisputed_partner_scores(cells, a, b)
            if matching is None
            else partner_scores(cells, a, b, matching)
        )
        | exact_scores(cells, a, b)
    )
    return {name: None if mp.isnan(x) else float(mp.chop(x, 1e-40)) for name, x in scores.items()}
