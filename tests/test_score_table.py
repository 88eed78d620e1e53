"""ScoreTable: its summaries, and how it prints, plots, converts and is stored."""

import copy
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot

from n4m_metrics.score_table import ScoreTable


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def table():
    return ScoreTable(
        {
            "group": ["a", "b", "c"],
            "n": np.array([4, 10, 6]),
            "pair_f1": np.array([np.nan, 0.5, 1.0]),
            "variation_of_information": np.array([0.5, 0.25, 0.75]),
            "joint_entropy": np.array([1.0, 2.0, 3.0]),
        }
    )


def stars(ax):
    return [tuple(marks.get_offsets()[0]) for marks in ax.collections]


def test_frames_take_it(table):
    for frame in (pd.DataFrame(table), pl.DataFrame(table)):
        assert list(frame.columns) == list(table)
        assert (list(frame["group"]), list(frame["n"])) == (["a", "b", "c"], [4, 10, 6])


def test_mean_skips_undefined_rows_only_when_asked(table):
    means = table.mean()
    assert math.isnan(means.pop("pair_f1"))
    assert means == {"variation_of_information": 0.5, "joint_entropy": 2.0}
    assert table.mean(skip_undefined=True)["pair_f1"] == 0.75


def test_best_knows_the_direction(table):
    assert table.best()["group"] == table.best("pair_f1")["group"] == "c"
    row = table.best("variation_of_information")
    assert (row["group"], row["n"], type(row["n"])) == ("b", 10, int)
    with pytest.raises(ValueError, match="neither high nor low"):
        table.best("joint_entropy")
    with pytest.raises(ValueError, match="no score 'purity'; it has pair_f1"):
        table.best("purity")


def test_other_scores_take_a_direction():
    table = ScoreTable({"iou": [0.5, 0.6], "fp": [3, 1], "tp": [1, 2]}, directions={"fp": -1})
    assert (table.best("fp")["iou"], table.mean()) == (0.6, {"fp": 2.0})


@pytest.mark.parametrize("values", [[], [np.nan]])
def test_without_a_defined_score(values):
    table = ScoreTable({"group": [0] * len(values), "purity": np.array(values)})
    assert math.isnan(table.mean(skip_undefined=True)["purity"])
    assert repr(table).startswith("group  purity")
    with pytest.raises(ValueError, match="no best row"):
        table.best()


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="one length"):
        ScoreTable({"group": [1, 2], "purity": [1.0]})


def test_text(table):
    assert repr(table).splitlines() == [
        "group   n  pair_f1  variation_of_information  joint_entropy",
        "a       4      nan                    0.5000         1.0000",
        "b      10   0.5000                    0.2500         2.0000",
        "c       6   1.0000                    0.7500         3.0000",
        "pair_f1 is undefined in 1 of 3 rows",
    ]


def test_long_and_wide_tables_stay_readable():
    wide = {f"a_rather_long_name_{i}": np.arange(1000) for i in range(8)}
    table = ScoreTable({"threshold": 1 - np.arange(1000) * 1e-9, **wide})
    lines = repr(table).splitlines()
    assert max(map(len, lines)) <= 100
    assert (lines[2].split()[0], lines[-1], len(lines)) == ("0.999999999", "1,000 rows", 26)
    assert table._repr_html_().count("<tr>") == 12


def test_labels_stay_text():
    labels = ["<script>", "$\\bad{$", "\x1b[2J"]
    table = ScoreTable({"<b>$\\bad{$": labels, "purity": [0.1, 0.9, 0.3]})
    assert "\x1b" not in repr(table)
    page = table._repr_html_()
    assert ("<script>" in page, "<b>" in page, "mathjax_ignore" in page) == (False, False, True)
    ax = ScoreTable({"$\\bad{$": labels[:2], "purity": [0.1, 0.9]}).plot()
    ax.figure.canvas.draw()  # mathtext would raise
    assert [tick.get_text() for tick in ax.get_xticklabels()] == labels[:2]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, ScoreTable.copy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_copies_keep_everything(clone):
    table = ScoreTable({"iou": [0.5, 0.6], "fp": [3, 1]}, directions={"fp": -1}, style="lines")
    other = clone(table)
    assert (type(other), repr(other), other.best()) == (ScoreTable, repr(table), table.best())
    assert stars(other.plot()) == [(0.6, 1)]


def test_dots_mark_the_best_of_each_score(table):
    marked = stars(table.plot())
    assert [(round(x), y) for x, y in marked] == [(2, 1.0), (1, 0.25)]


def test_many_groups_are_ranked(rng):
    scores = rng.random(500)
    ax = ScoreTable({"group": np.arange(500), "purity": scores}).plot()
    assert np.array_equal(ax.lines[0].get_ydata(), np.sort(scores))
    assert stars(ax) == [(500, scores.max())]


def test_a_long_curve_keeps_its_outline(rng):
    thresholds, scores = np.sort(rng.random(200_000))[::-1], 0.4 + rng.random(200_000) / 5
    scores[[77_777, 123_456, 123_457]] = 0.99, 0.01, np.nan
    ax = ScoreTable({"threshold": thresholds, "pair_f1": scores}, style="steps").plot()
    x, y = ax.lines[0].get_data()
    assert len(x) < 15_000
    assert (x[0], x[-1], np.nanmin(y), np.nanmax(y)) == (thresholds[0], thresholds[-1], 0.01, 0.99)
    assert stars(ax) == [(thresholds[77_777], 0.99)]
