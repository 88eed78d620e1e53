"""Write vectors.json, the cases that every language passes: python tests/vectors.py

The expected values come from oracle.py, never from the library.
A score of null is NaN. `noise` and `drop` hold a label or a list of them, for both sides or for
each named side. A case has a `matching` where only one is best. `items` names the items of some
arguments, to be paired by name. A refusal's message must match the pattern `says`.
"""

import json
from pathlib import Path

from oracle import SIDES, all_scores, count_cells, only_best_matching


def case(name, reference, predicted, items=None, **options):
    given = {"name": name, "reference": [*reference], "predicted": [*predicted], "options": options}
    return given | ({"items": {key: [*names] for key, names in items.items()}} if items else {})


def refusal(name, says, *arguments, **options):
    return case(name, *arguments, **options) | {"says": says}


def image(pixel_of_region, regions):
    """An image of 6 by 6 pixels, whose rows lie in the given regions."""
    return [[pixel_of_region[region]] * 6 for region in regions]


def channels_first(regions):
    return [image([int(k == channel) for k in range(3)], regions) for channel in range(3)]


WORKED = ("AAABBB", [1, 1, 2, 2, 2, 3])
STRAYS = ([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1])
SHUFFLED = {"reference": "pqrs", "predicted": "prqs"}
IDS = range(101, 107)
REGIONS, RENAMED = [0, 0, 1, 1, 2, 2], [1, 1, 2, 2, 0, 0]
COLOURS = [[255, 0, 0], [0, 128, 255], [30, 200, 90]]
ONE_HOT = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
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
    case(
        "several noise labels",
        [0, 0, 1, 1, 2, 2, 3, 3],
        [0, 0, 1, 1, -1, -1, -3, -3],
        noise=[-1, -2, -3],
    ),
    case(
        "several dropped labels",
        "aabbccdd",
        [0, 0, 1, 1, 1, 2, 2, 2],
        drop={"reference": ["a", "d"]},
    ),
    case("numeric noise beside text", "aabbcc", STRAYS[1], noise=-1),
    case("a text drop beside numbers", "aabb??", STRAYS[1], drop="?"),
    case("a dropped label of each type", "?abbccc", [0, 0, 1, 1, 1, -1, 2], drop=["?", -1]),
    case(
        "a spelling on a side that is not named",
        ["u", "u", "-1", "-1"],
        [0, 0, 1, -1],
        drop={"predicted": -1},
    ),
    case("a label in both forms", ["u", "u", "v", "v", "-1", "w"], STRAYS[1], drop=[-1, "-1"]),
    case("a form that no side could hold", *STRAYS, noise=[-1, "-1"]),
    case("bool noise", [True, True, False, False], [True, False, False, False], noise=False),
    case("0 is false", [True, True, True, False, False], [1, 1, 2, 2, 3], drop=0),
    case("items in another order", [1, 1, 2, 2], "xyxy", SHUFFLED),
    case(
        "weights by item",
        [1, 1, 2, 2],
        "xyyy",
        SHUFFLED | {"weights": "tsrqp"},
        weights=[9, 1, 2, 3, 4],
    ),
]
REFUSED = [
    refusal("unequal lengths", "predicted", [0, 1, 1], [0, 1]),
    refusal("a fractional label", "reference", [0, 0.5], [0, 1]),
    refusal("a float of 2^53", "predicted", [0, 1], [0.0, 2.0**53]),
    refusal("a float of -2^53", "reference", [0.0, -(2.0**53)], [0, 1]),
    refusal("a negative weight", "weight|count", [0, 1], [0, 1], weights=[1, -1]),
    refusal("a fractional weight", "weight|count", [0, 1], [0, 1], weights=[1, 1.5]),
    refusal("too few weights", "weight|count", [0, 1], [0, 1], weights=[1]),
    refusal("noise that is also dropped", "noise", [0, 1], [0, 1], noise=0, drop=0),
    refusal("one of several in both", "noise", [0, 1], [0, 1], noise=[0, 1], drop=[1, 2]),
    refusal("text noise among numbers", "noise", [0, 1], [0, 1], noise="none"),
    refusal("a numeric drop among text", "drop", "ab", "ab", drop=1),
    refusal("a numeric drop for the text side", "drop", "ab", [0, 1], drop={"reference": 1}),
    refusal("one of several of no side's type", "drop", [0, 1], [0, 1], drop=[0, "none"]),
    refusal("a number spelled as text", "drop", ["u", "-1"], [0, 1], drop=-1),
    refusal("a float spelled as text", "noise", [0, -1], ["u", "-1.0"], noise=-1),
    refusal("text that spells a number", "noise", ["u", "-1"], [0, -1], noise="-1"),
    refusal("one of several spelled as text", "drop", ["u", "-2"], [0, 1], drop=[-1, -2]),
    refusal("a third form", "drop", ["u", "-1.0"], [0, -1], drop=[-1, "-1"]),
    refusal("bool noise among numbers", "noise", [0, 1], [0, 1], noise=True),
    refusal("a bool drop among text", "drop", "ab", "ab", drop=False),
    refusal("an unknown side", "drop", [0, 1], [0, 1], drop={"truth": 0}),
    refusal("an unknown average", "average", [0, 1], [0, 1], average="median"),
    refusal("a base of 1", "base", [0, 1], [0, 1], base=1),
    refusal("a negative beta", "beta", [0, 1], [0, 1], beta=-1),
    refusal("no item in common", "item", [0, 1], [0, 1], {"reference": "pq", "predicted": "rs"}),
    refusal(
        "an item on one side",
        "item|missing",
        [0, 1],
        [0, 1, 1],
        {"reference": "pq", "predicted": "pqr"},
    ),
    refusal("items against an order", "predicted", [0, 1], [0, 1], {"reference": "pq"}),
    refusal(
        "weights with only an order",
        "weights",
        [1, 1, 2, 2],
        "xyxy",
        SHUFFLED,
        weights=[1, 2, 3, 4],
    ),
    refusal(
        "an item without a weight",
        "weights",
        [1, 1, 2, 2],
        "xyxy",
        SHUFFLED | {"weights": "pqr"},
        weights=[1, 2, 3],
    ),
    refusal(
        "columns of ids and labels",
        r"\Wids?\W",
        zip(IDS, [0, 0, 0, 1, 1, 1], strict=True),
        zip(IDS, [0, 1, 2, 0, 1, 2], strict=True),
    ),
    refusal(
        "rows of ids and labels",
        r"\Wids?\W",
        [[*IDS], [0, 0, 0, 1, 1, 1]],
        [[*IDS], [0, 1, 2, 0, 1, 2]],
    ),
    refusal("colour masks", "colour", image(COLOURS, REGIONS), image(COLOURS, RENAMED)),
    refusal(
        "one-hot rows", "one-hot", [ONE_HOT[k] for k in REGIONS], [ONE_HOT[k] for k in RENAMED]
    ),
    refusal(
        "one-hot masks, channels first", "one-hot", channels_first(REGIONS), channels_first(RENAMED)
    ),
]


def in_reference_order(given, argument, values):
    if "items" not in given or values is None:
        return values
    by_item = dict(zip(given["items"][argument], values, strict=True))
    return [by_item[item] for item in given["items"]["reference"]]


def solve(given):
    options = given["options"]
    rows = list(zip(*(in_reference_order(given, side, given[side]) for side in SIDES), strict=True))
    weights = in_reference_order(given, "weights", options.get("weights")) or [1] * len(rows)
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
