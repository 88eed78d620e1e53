"""Adding and storing comparisons."""

import copy
import pickle
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm

STORED = Path(__file__).with_name("stored") / "comparison-v1.pickle"
BATCHES = [
    np.array([-1, 0, 1], np.int8),
    np.array([2**64 - 1, 1, 255], np.uint64),
    np.array([0, 7, 7], np.uint64),
    np.array([1.0, -1.0, 2.0**60]),
    np.array([True, False, True]),
    np.array([2**60 + 1, 255, 3]),
    ["1", 1, None],
    np.array(["1", "long label", "1"]),
    np.array(["x", "1", "y"]),
    pd.Categorical(["y", "x", None], ["y", "z", "x"]),
    np.array([1.0, np.nan, 3.0], np.float32),
]


def as_objects(batch):
    return [None if pd.isna(label) else label for label in np.asarray(batch, object).tolist()]


def test_any_order_and_grouping_equals_one_call(rng):
    options = {"missing": "drop"}
    for _ in range(200):
        pairs = [
            [BATCHES[i] for i in rng.integers(len(BATCHES), size=2)]
            for _ in range(rng.integers(1, 6))
        ]
        rows = [row for pair in pairs for row in zip(*map(as_objects, pair), strict=True)]
        expected = nm.compare(*zip(*rows, strict=True), **options)
        parts = [nm.compare(*pair, **options) for pair in pairs]
        while len(parts) > 1:
            first, second = (parts.pop(rng.integers(len(parts))) for _ in range(2))
            if rng.random() < 0.3:
                first.matching()
                second = pickle.loads(pickle.dumps(second))
            parts.append(first + second if rng.random() < 0.5 else first.__iadd__(second))
        assert cells_of(parts[0]) == Counter(row for row in rows if None not in row)
        assert parts[0].matching() == expected.matching()
        assert_same_bits(parts[0], expected)


def test_noise_applies_to_the_sum():
    batches = [([-1, -1, 0], [0, 0, 0]), (np.array([2**64 - 1] * 2, np.uint64), [1, 1])]
    total = sum(nm.compare(*batch, noise=-1) for batch in batches)
    assert_same_bits(total, nm.compare([7, 8, 0, 9, 9], [0, 0, 0, 1, 1]))


def test_adding_changes_only_the_target():
    first, second = nm.compare(["a"], [0]), nm.compare(["b"], [0])
    total = alias = nm.Comparison()
    total += first
    total += second
    total += total
    assert total is alias
    assert (cells_of(total), cells_of(first)) == ({("a", 0): 2, ("b", 0): 2}, {("a", 0): 1})
    for copied in (sum([first]), copy.copy(first), first + nm.Comparison()):
        copied += second
        assert (copied.n, first.n) == (2, 1)


def test_dates_of_different_units_merge():
    days, seconds = (np.array(["2020-01-01"], f"M8[{unit}]") for unit in ("D", "ns"))
    assert (nm.compare(days, [0]) + nm.compare(seconds, [0])).table()["count"].tolist() == [2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise": 0}, "different noise"),
        ({"drop": {"reference": 0}}, "different drop"),
        ({"missing": "noise"}, "different missing"),
        ({"weights": [2**53]}, r"2\^53"),
    ],
)
def test_a_refused_addition_loses_nothing(options, message):
    total = nm.compare([5, None], [1, 1], missing="drop")
    with pytest.raises(ValueError, match=message):
        total += nm.compare([0], [0], **options)
    assert (cells_of(total), total.n_dropped) == ({(5, 1): 1}, 1)


def test_the_sample_of_format_1_loads():
    text, unsigned, empty = pickle.loads(STORED.read_bytes())
    assert cells_of(text) == {("a", 0): 3, ("b", 1): 2**40, ("b", -1): 2}
    assert (text.n_dropped, text.n_noise, text.matching()) == (5, 2, {0: "a", 1: "b"})
    assert cells_of(unsigned) == {(2**64 - 1, True): 1, (0, False): 1}
    assert (empty + text).n == text.n


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2, which is newer"),
        ({"version": None}, "damaged"),
        ({"cells": np.array([[0, 1], [0, 1], [1, 3]])}, "damaged.*checksum"),
        ({"cells": [1]}, "damaged"),
        ({"reference": np.array(["a"])}, "damaged.*no label"),
        ({"reference": np.array(["a", "a"])}, "damaged.*twice"),
        ({"predicted": "complex128"}, "damaged"),
        ({"roles": {"noise": 1}}, "damaged"),
        ({"roles": None}, "damaged"),
    ],
)
def test_a_newer_or_damaged_state_is_refused(change, message):
    state = nm.compare(["a", "b"], [0, 1]).__getstate__()
    with pytest.raises(ValueError, match=message):
        nm.Comparison().__setstate__(state | change)


def test_group_by_in_a_database(rng):
    items = pd.DataFrame(dict(zip(("truth", "guess"), similar(rng, 5000, 30), strict=True)))
    cells = duckdb.from_df(items).aggregate("truth, guess, count(*) AS n").fetchnumpy()
    assert_same_bits(
        nm.compare(cells["truth"], cells["guess"], weights=cells["n"]),
        nm.compare(items.truth, items.guess),
    )
