"""Adding and storing comparisons."""

import copy
import datetime
import pickle
import zlib
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm
from n4m_metrics._count.counts import Counts
from n4m_metrics._read.containers import read_column
from n4m_metrics._read.policy import LABELS

STORED = Path(__file__).with_name("stored") / "comparison-v1.pickle"
BATCHES = [
    np.array([-1, 0, 1], np.int8),
    np.array([2**64 - 1, 1, 255], np.uint64),
    np.array([0, 7, 7], np.uint64),
    np.array([1.0, -1.0, 2.0**50]),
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
    assert_same_bits(total, nm.compare([-1, -1, 0, 9, 9], [0, 0, 0, 1, 1], noise=-1))
    assert total["adjusted_rand_index"] == nm.adjusted_rand_index([7, 8, 0, 9, 9], [0, 0, 0, 1, 1])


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


def test_format_1_joins_labels_that_it_wrongly_kept_apart():
    cells, day = np.array([[0, 1, 2, 3], [0, 0, 1, 1], [1, 2, 3, 4]]), datetime.date(2020, 1, 1)
    labels = [("a", float("nan")), ("a", float("nan")), day, np.datetime64(day, "ns")]
    sides = ("reference", "predicted")
    roles = {role: dict.fromkeys(sides) for role in ("noise", "drop")}
    state = {
        "version": 1,
        "cells": cells,
        "checksum": zlib.crc32(cells.astype("<i8").data),
        "reference": np.fromiter(labels, object),
        "predicted": "int64",
        "roles": roles | {"missing": dict.fromkeys(sides, "error")},
    }
    loaded = nm.Comparison()
    loaded.__setstate__(state)
    assert cells_of(loaded) == {(("a", None), 0): 3, (day, 1): 7}


def test_the_sample_of_format_2_loads():
    text, ordered, dated, empty = pickle.loads(STORED.with_stem("comparison-v2").read_bytes())
    assert cells_of(text) == {("a", 0): 3, ("b", 1): 2**40, ("b", -1): 2}
    assert (text.n_dropped, text.n_noise) == (9, 2)
    assert (ordered.labels(), ordered.matching()) == (
        [None, "low", "high"],
        {0: "high", 2**64 - 1: "low"},
    )
    assert (dated.labels(), dated.n_dropped) == ([(datetime.date(2020, 1, 1), 1.5)], 1)
    assert (empty + text).n == text.n


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3, which is newer"),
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


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"noise one", b"noise two"), (b"plain", b"plane"), (b"\x8c\x04drop", b"\x8c\x04drip")],
)
def test_the_checksum_covers_labels_and_roles(before, after):
    labels = ["noise one", "plain", "plain", "noise one"]
    stored = pickle.dumps(nm.compare(labels, [0, 0, 1, 1], noise="noise one"))
    assert before in stored
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(stored.replace(before, after))


def test_every_entry_of_the_state_is_covered():
    ordered = pd.Categorical(["b", "a", None], ["b", "a"], ordered=True)
    state = nm.compare(ordered, np.int8([0, 1, 1]), drop=0, missing="drop").__getstate__()
    for change in [
        {"reference": state["reference"][::-1]},
        {"predicted": "int64"},
        {"ranks": {"reference": None, "predicted": None}},
        {"roles": state["roles"] | {"drop": {"reference": [], "predicted": [1]}}},
        {"roles": state["roles"] | {"missing": "noise"}},
        {"version": 1},
    ]:
        with pytest.raises(ValueError, match="damaged"):
            nm.Comparison().__setstate__(state | change)


def test_a_stored_comparison_holds_no_masked_or_unused_label():
    for labels in (
        np.ma.array(["seen", "secret"], mask=[0, 1]),
        pd.Categorical(["seen", None], ["seen", "secret"]),
    ):
        state = nm.compare(labels, [0, 0], missing="drop").__getstate__()
        assert state["reference"].tolist() == ["seen"]


def test_a_sum_merges_each_cell_a_few_times(monkeypatch):
    merged, total = [], Counts.total
    monkeypatch.setattr(
        Counts,
        "total",
        lambda parts: merged.extend(len(part.keys(0)) for part in parts) or total(parts),
    )
    batches = (np.char.add(f"{i} ", np.arange(200).astype(str)) for i in range(1000))
    assert sum(nm.compare(batch, batch) for batch in batches).n == 200_000
    assert 200_000 <= sum(merged) <= 4 * 200_000


@pytest.mark.parametrize("convert", [pd.Series, pa.array, pl.Series])
def test_unused_categories_are_not_read(convert):
    batch = convert(pd.Series(np.arange(50_000).astype(str), dtype="category"))[:10]
    column = read_column(batch, "batch", LABELS)
    assert len(column.vocabulary.labels) == 10
