"""The report, the per-cluster figures, the table and the plot."""

import itertools
import math
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from helpers import similar
from matplotlib.figure import Figure

import n4m_metrics as nm


def test_the_report_names_sizes_omissions_and_scores():
    c = nm.compare(
        ["a", "a", "b", "b", "<i>", None], [0, 0, 1, -1, 1, 1], noise=-1, drop="<i>", missing="drop"
    )
    text = " ".join(repr(c).split())
    for part in (
        "4 items",
        "predicted clusters 2, and 1 noise item (labelled -1)",
        "left out 2 (labelled '<i>', missing)",
        "NMI (geometric mean) 0.8165",
        "accuracy (one-to-one) 0.7500 purity (many-to-one) 1.0000",
    ):
        assert part in text
    assert "&lt;i&gt;" in c._repr_html_()
    assert "<i>" not in c._repr_html_()
    assert "0 items" in repr(nm.Comparison())


def test_the_report_leaves_out_a_slow_score_by_size(rng):
    c = nm.compare(*rng.integers(0, 20_000, (2, 600_000)))
    assert "ask for ['clustering_accuracy']" in repr(c)
    assert "ask for" not in repr(nm.compare(*rng.integers(0, 2000, (2, 600_000))))


@pytest.mark.parametrize("side", ["reference", "predicted"])
def test_cluster_figures_follow_their_definitions(rng, side):
    a, b = (labels - 1 for labels in similar(rng, 300, 9, 0.5))
    c = nm.compare(a, b, noise=-1, drop=0)
    own, other = (a, b) if side == "reference" else (b, a)
    frame = pd.DataFrame(c.clusters(side)).set_index("label")
    assert frame.index.tolist() == list(range(1, 8))
    for label, row in frame.iterrows():
        scored = other[(own == label) & (other != 0)]
        overlaps = Counter(scored[scored > 0].tolist())
        assert row["overlap"] == overlaps[row["best"]] == max(overlaps.values())
        in_own, in_other = own == label, other == row["best"]
        shares = [row["overlap"] / in_other.sum(), row["overlap"] / in_own.sum()]
        assert [row["precision"], row["recall"]] == (
            shares if side == "reference" else shares[::-1]
        )
        assert row["f1"] == pytest.approx(2 * math.prod(shares) / sum(shares))
        assert (row["size"], row["jaccard"]) == (
            in_own.sum(),
            row["overlap"] / (in_own | in_other).sum(),
        )
        assert row["parts"] == len(overlaps) + (scored == -1).sum()
        assert row["wrong_pairs"] == sum(
            x != y or x == -1 for x, y in itertools.combinations(scored, 2)
        )
    term = "vi_split" if side == "reference" else "vi_merge"
    assert c.clusters(side, base=2)[term].sum() == pytest.approx(c.scores(base=2)[term])
    pairs = frame["matched"].dropna().to_dict().items()
    assert dict(pairs if side == "predicted" else map(reversed, pairs)) == c.matching()


@pytest.mark.parametrize("names", [[3, 5], ["x", "y"], [2**60 + 1, 2**60 + 2], [True, False]])
def test_columns_go_into_frames_with_their_labels_intact(names):
    c = nm.compare([names[0]] * 3 + [names[1]] * 3, [2, 2, 1, 1, 1, 0])
    for frame in (pd.DataFrame, pl.DataFrame):
        matched = frame(c.clusters("predicted"))["matched"].to_list()
        assert pd.isna(matched[0])
        assert matched[1:] == names[::-1]
        assert sorted(set(frame(c.table())["reference"].to_list())) == sorted(names)


def test_dense_tables():
    c = nm.compare(list("bbaac"), [9, 9, 9, 4, 4], drop="c")
    assert c.table(dense=True).tolist() == [[1, 1], [0, 2]]
    assert (c.labels(), c.labels("predicted")) == (["a", "b"], [4, 9])
    with pytest.raises(ValueError, match="20,000 x 20,000 = 400,000,000 cells"):
        nm.compare(range(20_000), range(20_000)).table(dense=True)


def draw(comparison):
    ax = comparison.plot(Figure().subplots())
    ax.figure.draw_without_rendering()
    return ax, ax.images[0].get_array().filled(0)


def test_the_plot_puts_matches_on_the_diagonal_and_keeps_labels_as_text():
    label = r"$\frac{$"
    ax, pixels = draw(nm.compare([label] * 2 + ["b"] * 4, [7, 7, 3, 3, 3, 1]))
    assert pixels.tolist() == [[3, 0, 1], [0, 2, 0]]
    assert [text.get_text() for text in ax.get_yticklabels()] == ["b", label]
    assert [text.get_text() for text in ax.get_xticklabels()] == ["3", "7", "1"]


def test_the_plot_of_many_clusters_keeps_every_item(rng):
    ax, pixels = draw(nm.compare(*similar(rng, 100_000, 5000)))
    assert (pixels.shape, pixels.sum()) == ((200, 200), 100_000)
    assert np.trace(pixels) > 80_000
    assert len(ax.get_xticks()) <= 20


def test_the_figures_against_the_matched_partner():
    row = pd.DataFrame(nm.compare_table([[6, 4], [90, 0]]).clusters()).iloc[0]
    assert (row["best"], row["jaccard"], row["matched"]) == (0, 0.06, 1)
    assert row[["matched_overlap", "matched_recall", "matched_iou", "max_iou"]].tolist() == [
        4,
        0.4,
        0.4,
        0.4,
    ]


def test_relabel_gives_back_the_kind_of_container():
    c, labels = nm.compare([7, 7, 9, 9], [1, 1, 2, 2]), [2, 1, 3]
    series = c.relabel(pd.Series(labels, list("xyz"), name="run"))
    assert (series.to_dict(), series.name) == ({"x": 9, "y": 7, "z": -1}, "run")
    assert c.relabel(pl.Series("run", labels)).equals(
        pl.Series("run", [9, 7, -1]), check_names=True
    )
    assert c.relabel(xr.DataArray(labels, {"x": [5, 6, 7]})).sel(x=6) == 7
    assert c.relabel([[4], [5, 6]]) == {4: -1, 5: 7, 6: 7}
    torch = pytest.importorskip("torch")
    assert c.relabel(torch.tensor([labels] * 2)).equal(torch.tensor([[9, 7, -1]] * 2))


def test_unmatched_may_be_a_dropped_label():
    a, b = [0, 1, 1, 2, 2], [5, 6, 6, 7, 7]
    assert nm.compare(a, b, drop={"reference": 0}).relabel(b, unmatched=0).tolist() == a
    with pytest.raises(ValueError, match="unmatched=0 is a reference label"):
        nm.compare(a, b).relabel(b, unmatched=0)
