"""The cases and refusals that every language shares. vectors.py describes them."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_close

import n4m_metrics as nm

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text("utf-8"))
SCORING = ("average", "base", "beta")


def as_held(values, items):
    if items is not None:
        return dict(zip(items, values, strict=True))
    return np.array(values) if isinstance(values[0], list) else values


def run(case):
    given = {side: case[side] for side in ("reference", "predicted")} | case["options"]
    for name in given.keys() & {"reference", "predicted", "weights"}:
        given[name] = as_held(given[name], case.get("items", {}).get(name))
    scoring = {key: given.pop(key) for key in SCORING if key in given}
    comparison = nm.compare(**given)
    return comparison, comparison.scores(**scoring)


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_case(case):
    comparison, scores = run(case)
    assert_close(scores, case["scores"])
    assert (comparison.n, comparison.n_dropped) == (case["n"], case["n_dropped"])
    if pairs := case.get("matching"):
        expected = dict(zip(pairs["predicted"], pairs["reference"], strict=True))
        assert comparison.matching() == expected


@pytest.mark.parametrize("case", VECTORS["refused"], ids=lambda case: case["name"])
def test_refusal(case):
    with pytest.raises((ValueError, TypeError), match=case["says"]):
        run(case)
