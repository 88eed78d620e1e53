"""Matched objects: against brute force and StarDist, on the inputs that users hold."""

import copy
import math
import pickle
from collections import Counter
from fractions import Fraction
from pathlib import Path

import dask.array as da
import h5py
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
import zarr
from matplotlib import pyplot
from PIL import Image

import n4m_metrics as nm

THRESHOLDS = [0, 0.1, 0.25, 1 / 3, 0.5, 0.6, 1]


def boxes(rng, shape=(40, 50), count=14):
    """Rectangles on a background of 0, and a prediction that moves them and misses some."""
    reference, predicted = np.zeros((2, *shape), np.int32)
    for label in range(1, count + 1):
        corner, size = rng.integers(0, shape), rng.integers(3, 14, len(shape))
        reference[tuple(map(slice, corner, corner + size))] = label
        corner = np.abs(corner + rng.integers(-2, 3, len(shape)))
        if rng.random() < 0.85:
            predicted[tuple(map(slice, corner, corner + size))] = 2 * (count - label) + 1
    return reference, predicted


def best_matching(ious, rows, taken=frozenset()):
    """The most pairs, and then their largest total IoU, by trying every matching."""
    if not rows:
        return 0, 0
    options = [best_matching(ious, rows[1:], taken)]
    for (row, col), iou in ious.items():
        if row == rows[0] and col not in taken:
            pairs, total = best_matching(ious, rows[1:], taken | {col})
            options.append((pairs + 1, total + iou))
    return max(options)


def brute_force(reference, predicted, threshold, background):
    rows, cols = Counter(reference), Counter(predicted)
    del rows[background[0]], cols[background[1]]
    cells = sorted(Counter(zip(reference, predicted, strict=True)).items())
    shared = {(row, col): n for (row, col), n in cells if row in rows and col in cols}
    unions = {(row, col): rows[row] + cols[col] - n for (row, col), n in shared.items()}
    ious = {cell: Fraction(n, unions[cell]) for cell, n in shared.items()}
    allowed = {cell: iou for cell, iou in ious.items() if float(iou) >= threshold}
    tp, total = best_matching(allowed, list(rows))
    best = [
        max((cell for cell in ious if cell[0] == row), key=lambda cell: (ious[cell], shared[cell]))
        for row in {row for row, _ in ious}
    ]
    unpaired = sum(
        size
        for side, sizes in enumerate((rows, cols))
        for label, size in sizes.items()
        if label not in {cell[side] for cell in best}
    )
    fp, fn = len(cols) - tp, len(rows) - tp
    ratios = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "average_precision": (tp, tp + fp + fn),
        "segmentation_quality": (total, tp),
        "panoptic_quality": (2 * total, 2 * tp + fp + fn),
        "mean_best_iou": (sum(map(ious.get, best)), len(rows)),
        "aggregated_jaccard": (sum(map(shared.get, best)), sum(map(unions.get, best)) + unpaired),
        "seg": (sum(ious[cell] for cell, n in shared.items() if 2 * n > rows[cell[0]]), len(rows)),
    }
    scores = {name: float(a / b) if b else math.nan for name, (a, b) in ratios.items()}
    return {"tp": tp, "fp": fp, "fn": fn} | scores


def as_lists(table):
    return {name: list(column) for name, column in table.items()}


def test_against_brute_force(rng):
    for _ in range(120):
        n = rng.integers(0, 40)
        reference, predicted = (
            np.repeat(rng.integers(-1, 6, n), rng.integers(1, 7, n))[:n] for _ in range(2)
        )
        background = [[0, 0, 3, None][i] for i in rng.integers(0, 4, 2)]
        by_side = {"reference": background[0], "predicted": background[1]}
        m = nm.match_objects(reference, predicted, by_side, drop={"reference": -1})
        kept, curve = reference != -1, m.curve(THRESHOLDS)
        for row, iou in enumerate(THRESHOLDS):
            labels = reference[kept].tolist(), predicted[kept].tolist()
            expected = pytest.approx(brute_force(*labels, iou, background), abs=1e-14, nan_ok=True)
            assert m.scores(iou) == expected
            assert {name: curve[name][row] for name in m.scores()} == expected


def test_against_stardist(rng):
    from stardist.matching import matching_dataset

    references, predictions = zip(*(boxes(rng) for _ in range(12)), strict=True)
    m = nm.match_objects(references, predictions)
    thresholds = [0.0625, 0.25, 0.375, 0.5, 0.75]  # exact in its single precision
    for theirs in matching_dataset(references, predictions, thresholds, show_progress=False):
        ours = m.scores(theirs.thresh)
        names = {name: name for name in ("tp", "fp", "fn", "precision", "recall", "f1")}
        names["average_precision"] = "accuracy"
        if theirs.thresh > 0.5:  # below, pairs under the threshold sway its choice of matching
            names["segmentation_quality"] = "mean_matched_score"
            names["panoptic_quality"] = "panoptic_quality"
        assert {name: ours[name] for name in names} == pytest.approx(
            {name: getattr(theirs, their_name) for name, their_name in names.items()}
        )
        assert ours["panoptic_quality"] >= theirs.panoptic_quality - 1e-6


def test_a_missed_object_is_not_matched_to_the_background():
    m = nm.match_objects(np.repeat([0, 1, 2], 4), np.repeat([0, 0, 7], 4))
    assert [m.scores()[name] for name in ("tp", "fp", "fn")] == [1, 0, 1]
    assert as_lists(m.pairs(0)) == {"reference": [2], "predicted": [7], "iou": [1]}


def test_the_best_partner_has_the_highest_iou_not_the_largest_overlap():
    m = nm.match_objects([1] * 5 + [0] * 10, [5, 5, 5, 6, 6] + [5] * 10)
    assert as_lists(m.pairs(0.1)) == {"reference": [1], "predicted": [6], "iou": [2 / 5]}
    assert (m.scores()["mean_best_iou"], m.scores()["seg"]) == (2 / 5, 3 / 15)


def test_the_usual_thresholds_are_met_exactly():
    for percent in range(50, 100, 5):
        curve = nm.match_objects([1] * 100, [1] * percent + [0] * (100 - percent)).curve()
        assert curve["iou"][curve["tp"] == 1][-1] == percent / 100


@pytest.mark.parametrize("iou", [-0.1, 1.5, 50, math.nan])
def test_thresholds_outside_the_unit_interval(iou):
    image = np.array([[0, 1], [1, 1]])
    for m in (nm.match_objects(image, image), nm.ObjectMatch()):
        for call in (m.scores, m.curve, m.by_image, m.pairs, m.missed, m.spurious):
            with pytest.raises(ValueError, match="iou must be a share from 0 to 1"):
                call(iou)
    with pytest.raises(ValueError, match="iou must be a share from 0 to 1"):
        nm.match_objects(image, image).error_map(image, image, iou)


def test_lists_of_errors():
    reference = list("aaaaaabbbccc..dd..")
    predicted = list("pppqqqrrrrrr....ss")
    m = nm.match_objects(reference, predicted, ".")
    assert as_lists(m.missed(0.6)) == {
        "reference": ["a", "b", "c", "d"],
        "size": [6, 3, 3, 2],
        "best_iou": [0.5, 0.5, 0.5, 0],
    }
    assert as_lists(m.spurious()) == {"predicted": ["q", "s"], "size": [3, 2], "best_iou": [0.5, 0]}
    halves = {"overlap": [3, 3], "iou": [0.5, 0.5]}
    assert as_lists(m.splits()) == {"reference": ["a", "a"], "predicted": ["p", "q"], **halves}
    assert as_lists(m.merges()) == {"predicted": ["r", "r"], "reference": ["b", "c"], **halves}
    for table in ((m + m).pairs(), m.pairs(1), nm.ObjectMatch().splits()):
        assert pd.DataFrame(table).shape == pl.DataFrame(table).shape
    assert not len(nm.match_objects([1, 1, 1, 0], [5, 5, 6, 6]).splits()["iou"])  # only half of 6


def test_sums_keep_ids_apart(rng):
    pairs = [boxes(rng) for _ in range(4)]
    alone = [nm.match_objects(*pair) for pair in pairs]
    total = sum(alone)
    references, predictions = (np.stack(side) for side in zip(*pairs, strict=True))
    ragged = np.fromiter(references, object)
    for same in (
        alone[0] + (alone[1] + alone[2]) + nm.ObjectMatch() + alone[3],
        nm.match_objects(list(references), predictions),
        nm.match_objects(iter(references), tuple(predictions)),
        nm.match_objects(ragged, dict(enumerate(predictions)).values()),
        nm.match_objects(dict(enumerate(references)), {i: predictions[i] for i in (3, 1, 0, 2)}),
        nm.match_objects(pd.Series(ragged), predictions),
        nm.match_objects(map(Image.fromarray, references), predictions),
    ):
        assert as_lists(same.by_image()) == as_lists(total.by_image())
    for i, m in enumerate(alone):
        assert m.n_images == 1
        assert {name: total.by_image(0.3)[name][i] for name in m.scores()} == m.scores(0.3)
        listed = total.missed()
        assert list(listed["reference"][listed["image"] == i]) == list(m.missed()["reference"])
    apart = [
        np.where(side > 0, side + 100 * np.arange(4)[:, None, None], 0)
        for side in (references, predictions)
    ]
    assert total.scores(0.2) == nm.match_objects(*apart).scores(0.2) == sum(alone[::-1]).scores(0.2)


@pytest.mark.parametrize("copies", [50, 20_000])
def test_copies_multiply_the_objects(rng, copies):
    m = nm.match_objects(*boxes(rng))
    expected = {k: v * copies if isinstance(v, int) else v for k, v in m.scores().items()}
    assert sum([m] * copies).scores() == pytest.approx(expected, abs=1e-14)


def test_empty_images():
    blank, one = np.zeros((3, 3), int), np.pad([[7]], 1)
    m = nm.match_objects([blank, blank, one, one], [blank, one, blank, one])
    np.testing.assert_array_equal(m.by_image()["panoptic_quality"], [np.nan, 0, 0, 1])
    assert m.scores()["panoptic_quality"] == 0.5
    assert "undefined" in repr(nm.match_objects(blank, blank))
    assert "0 images" in repr(nm.ObjectMatch())
    assert not m.error_map(blank, blank).any()


def stored(images, tmp_path):
    file = h5py.File(tmp_path / "images.h5", "w")
    return [file.create_dataset(str(i), data=image) for i, image in enumerate(images)]


FORMS = {
    "dask": lambda pair, _: [da.from_array(x, chunks=(7, 9, 4)) for x in pair],
    "zarr": lambda pair, _: [zarr.array(x, chunks=(7, 9, 4)) for x in pair],
    "hdf5": stored,
    "fortran": lambda pair, _: [np.asfortranarray(pair[0]), pair[1]],
    "float": lambda pair, _: [x.astype(np.float32) for x in pair],
    "huge ids": lambda pair, _: [x.astype(np.uint64) * np.uint64(2**59) for x in pair],
    "objects": lambda pair, _: [x.astype(object) for x in pair],
    "xarray": lambda pair, _: [xr.DataArray(x, dims=list("xyz")) for x in pair],
}


@pytest.mark.parametrize("form", FORMS)
def test_any_container(rng, tmp_path, form):
    pair = boxes(rng, (20, 18, 9))
    plain, given = nm.match_objects(*pair), FORMS[form](pair, tmp_path)
    m = nm.match_objects(*given)
    assert m.scores(0.3) == plain.scores(0.3)
    for match in (m, plain + pickle.loads(pickle.dumps(m))):
        np.testing.assert_array_equal(match.error_map(*given, 0.3), plain.error_map(*pair, 0.3))


def test_ways_to_ignore_pixels_agree(rng):
    reference, predicted = boxes(rng)
    valid = (reference != 3) & (rng.random(reference.shape) < 0.8)
    expected = nm.match_objects(reference[valid], predicted[valid])
    for marked, keywords in [
        (np.where(valid, reference, 255), {"drop": {"reference": 255}}),
        (np.ma.masked_array(reference, ~valid), {"missing": "drop"}),
        (np.where(valid, reference, np.nan), {"missing": {"reference": "drop"}}),
        (reference, {"weights": valid}),
    ]:
        m = nm.match_objects(marked, predicted, **keywords)
        assert m.scores() == expected.scores()
        kinds = m.error_map(marked, predicted, weights=keywords.get("weights"))
        assert (kinds[~valid] == m.DROPPED).all()
        assert (kinds[valid] == expected.error_map(reference[valid], predicted[valid])).all()


def test_missing_pixels_as_background(rng):
    reference, predicted = boxes(rng)
    masked = np.ma.masked_equal(reference, 0)
    with pytest.raises(ValueError, match='missing="background"'):
        nm.match_objects(masked, predicted)
    m = nm.match_objects(masked, predicted, missing="background")
    assert m.scores() == nm.match_objects(reference, predicted).scores()


def test_error_map_follows_the_lists(rng):
    pairs = [boxes(rng, (400, 700), 600) for _ in range(3)]  # enough pixels for threads
    total = sum(nm.match_objects(*pair) for pair in pairs)
    for i, (reference, predicted) in enumerate(pairs):
        m = nm.match_objects(reference, predicted)
        conditions = [
            np.isin(reference, m.missed(0.4)["reference"]),
            np.isin(predicted, m.spurious(0.4)["predicted"]),
            (reference > 0) | (predicted > 0),
        ]
        expected = np.select(conditions, [m.MISSED, m.SPURIOUS, m.MATCHED], m.BACKGROUND)
        np.testing.assert_array_equal(total.error_map(reference, predicted, 0.4), expected)
        for crop in (np.s_[5:90, 30:], np.s_[:, :1], np.s_[7]):
            kinds = total.error_map(reference[crop], predicted[crop], 0.4, image=i)
            np.testing.assert_array_equal(kinds, expected[crop])
            assert kinds.shape == expected[crop].shape


def test_error_map_refuses_other_pixels(rng):
    first, second = boxes(rng), boxes(rng)
    m = nm.match_objects(*first)
    total = m + nm.match_objects(*second)
    for other in (second, first[::-1], (first[0], first[1].astype(str))):
        with pytest.raises(ValueError, match="not from the matched image"):
            m.error_map(*other)
    with pytest.raises(ValueError, match="not from the matched image"):
        total.error_map(*first, image=1)
    with pytest.raises(ValueError, match="image="):
        total.error_map(first[0][:9], first[1][:9])
    with pytest.raises(IndexError, match="there are 2 images"):
        total.error_map(*first, image=2)


def test_plot(rng):
    reference, predicted = boxes(rng, (9, 20, 18))
    m = nm.match_objects(reference, predicted)
    with pytest.raises(ValueError, match="same slice"):
        m.plot(reference, predicted)
    ax = m.plot(reference[5], predicted[5], 0.3)
    kinds, picture = m.error_map(reference[5], predicted[5], 0.3), ax.images[0].get_array()
    legend = ax.get_legend()
    names = [text.get_text() for text in legend.get_texts()]
    assert names[:4] == ["background", "matched", "missed", "spurious"]
    colours = np.array([patch.get_facecolor() for patch in legend.get_patches()])
    np.testing.assert_allclose(picture, 255 * colours[kinds])
    pyplot.close(ax.figure)


@pytest.mark.parametrize("white", [True, np.uint8(255)])
def test_binary_masks_are_refused(white):
    labels = np.array([[1, 1, 0, 2, 2], [0, 0, 0, 2, 2]])
    with pytest.raises(ValueError, match=r"predicted\[1\] is a binary mask"):
        nm.match_objects([labels, labels], [labels, (labels > 0) * white])
    assert "binary mask" in repr(nm.match_objects(labels, (labels > 0).astype(int)))
    assert "binary mask" not in repr(nm.match_objects(labels, labels))


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"drop": {"reference": 0}}, ValueError, "background and drop are both 0 for reference"),
        ({"background": {"predicted": -1}}, ValueError, "name both"),
        ({"background": "0"}, TypeError, "background='0' could never match"),
        ({"background": {"truth": 0}}, ValueError, "background has the key 'truth'"),
    ],
)
def test_unclear_settings(keywords, error, message):
    with pytest.raises(error, match=message):
        nm.match_objects([0, 1, 2], [0, 1, 1], **keywords)


def test_a_stack_of_images_is_not_taken_for_a_volume(rng):
    pairs = [boxes(rng, (90, 100), 20) for _ in range(6)]
    references, predictions = (np.stack(side) for side in zip(*pairs, strict=True))
    for form in (np.asarray, da.from_array, lambda stack: stack[:, None]):
        with pytest.raises(ValueError, match=r"looks like a stack.*list\(reference\)"):
            nm.match_objects(form(references), form(predictions))
        m = nm.match_objects(list(form(references)), list(form(predictions)))
        assert m.scores() == sum(nm.match_objects(*pair) for pair in pairs).scores()
    for volume in (boxes(rng, (8, 90, 100), 60)[0], rng.integers(0, 900, (4, 90, 100))):
        assert nm.match_objects(volume, volume).scores()["f1"] == 1


def test_what_cannot_be_pooled():
    image = np.array([0, 1, 2])
    with pytest.raises(TypeError, match=r"np.array\(reference\)"):
        nm.match_objects([[1, 2], [3, 4]], [[1, 2], [4, 3]])
    with pytest.raises(ValueError, match="reference has 2 samples and predicted has 1"):
        nm.match_objects([image, image], [image])
    with pytest.raises(ValueError, match=r"reference\[1\] has 3 items"):
        nm.match_objects([image, image], [image, image[:2]])
    with pytest.raises(ValueError, match="images with different background settings"):
        nm.match_objects(image, image) + nm.match_objects(image, image, None)
    with pytest.raises(TypeError):
        nm.match_objects(image, image) + nm.compare(image, image)


def test_pickles(rng):
    m = sum(nm.match_objects(*boxes(rng), drop={"reference": 2}) for _ in range(3))
    for same in (pickle.loads(pickle.dumps(m)), copy.deepcopy(m), copy.copy(m)):
        assert as_lists((same + m).pairs(0.2)) == as_lists((m + m).pairs(0.2))
    assert pickle.loads(pickle.dumps(nm.ObjectMatch())).n_images == 0

    def load(change):
        change(state := m.__getstate__())
        nm.ObjectMatch().__setstate__(state)

    with pytest.raises(ValueError, match="upgrade n4m-metrics"):
        load(lambda state: state.update(version=99))
    for damage in (
        lambda state: state["images"].pop(),
        lambda state: state["images"].reverse(),
        lambda state: state["images"][1]["cells"][2].fill(1),
        lambda state: state["images"][1]["roles"]["noise"]["predicted"].append(5),
        dict.clear,
    ):
        with pytest.raises(ValueError, match="ObjectMatch is damaged"):
            load(damage)


def test_what_version_1_stored_still_opens():
    m = pickle.loads((Path(__file__).parent / "stored" / "object-match-v1.pickle").read_bytes())
    assert as_lists(m.pairs()) == {"image": [0], "reference": [1], "predicted": [5], "iou": [2 / 3]}
    assert as_lists(m.by_image())["fp"] == [0, 1]  # the first image's other object is dropped
    assert (m + nm.match_objects([1], [1], drop={"reference": 9})).scores()["tp"] == 2
