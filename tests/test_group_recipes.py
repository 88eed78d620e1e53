"""The figures of two recipes, beside the ways in which papers compute them."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, confusion_matrix, normalized_mutual_info_score

RECIPES = Path(__file__).parents[1] / "docs" / "recipes"


def variables_of(name, folder):
    """Runs a page's snippets."""
    text = re.sub(r"^```$", "", (RECIPES / name).read_text("utf-8"), flags=re.MULTILINE)
    variables = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for example in doctest.DocTestParser().get_examples(text):
            exec(example.source, variables)
    return variables


@pytest.fixture(scope="module")
def deep(tmp_path_factory):
    pytest.importorskip("torchmetrics")
    return variables_of("deep-clustering.md", tmp_path_factory.mktemp("deep"))


def hungarian(target, preds):
    """The confusion matrix, with each class's cluster on the diagonal."""
    table = confusion_matrix(target, preds)
    return table[:, linear_sum_assignment(table, maximize=True)[1]]


def test_leiden_sweep(tmp_path):
    page = variables_of("single-cell.md", tmp_path)
    known = page["obs"].dropna(subset="cell_type")
    runs = [known[f"leiden_{r}"] for r in page["resolutions"]]
    ari = [adjusted_rand_score(known.cell_type, run) for run in runs]
    nmi = [normalized_mutual_info_score(known.cell_type, run) for run in runs]
    assert page["sweep"]["adjusted_rand_index"] == pytest.approx(ari)
    assert page["sweep"]["normalized_mutual_info"] == pytest.approx(nmi)
    assert page["sweep"]["clusters"].tolist() == [run.nunique() for run in runs]
    assert page["best"] == page["resolutions"][np.argmax(ari)]
    chosen = f"leiden_{page['best']}"
    by_donor = [
        adjusted_rand_score(own.cell_type, own[chosen]) for _, own in known.groupby("donor")
    ]
    assert page["donors"]["adjusted_rand_index"] == pytest.approx(by_donor)


def test_all_old_and_new_accuracy(deep):
    table = hungarian(deep["target"], deep["preds"])
    right, sizes = np.diag(table), table.sum(1)
    parts = {"All": slice(None), "Old": slice(5), "New": slice(5, None)}
    expected = {name: right[part].sum() / sizes[part].sum() for name, part in parts.items()}
    assert deep["discovery"] == pytest.approx(expected)
    assert deep["epoch"]["clustering_accuracy"].item() == pytest.approx(expected["All"])


def test_hungarian_mean_iou(deep):
    is_known = deep["masks"] != 255
    table = hungarian(deep["masks"][is_known], deep["found"][is_known])
    iou = np.diag(table) / (table.sum(0) + table.sum(1) - np.diag(table))
    assert deep["pooled"]["matched_iou"] == pytest.approx(iou.mean())
    assert deep["pooled"].clusters()["matched_iou"] == pytest.approx(iou)


def test_mean_foreground_ari(deep):
    pairs = zip(deep["objects"], deep["slots"], strict=True)
    each = [adjusted_rand_score(truth[truth > 0], found[truth > 0]) for truth, found in pairs]
    assert deep["by_image"].mean() == pytest.approx({"adjusted_rand_index": np.mean(each)})
