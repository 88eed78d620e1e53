"""Write vectors.json, the cases that every language passes: python tests/vectors.py

The expected values come from oracle.py, never from the library.
A score of null is NaN. `noise` and `drop` hold one label, or one for each named side. A case has
a `matching` where only one is best. It lacks any score on which its best matchings disagree.
"""

import json
from pathlib import Path

from oracle import SIDES, all_scores, count_cells, only_best_matching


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
