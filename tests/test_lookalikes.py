"""What is not a vector of labels is refused, with advice that gives the right score."""

import re
from pathlib import Path

import dask.array as da
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm

ari = nm.adjusted_rand_index
PLACES = {"numpy": np.asarray, "dask": lambda x: da.from_array(x, 16)}


@pytest.fixture(params=PLACES)
def put(request):
    return PLACES[request.param]


def regions(rng, k, shape=(48, 64), patch=8):
    coarse = rng.integers(0, k, [-(-length // patch) for length in shape])
    return coarse[np.ix_(*(np.arange(length) // patch for length in shape))]


def refusal(a, b, message):
    with pytest.raises(ValueError, match=message) as caught:
        ari(a, b)
    return str(caught.value)


@pytest.mark.parametrize("dtype", [int, float, str, object])
def test_tables_of_ids_and_labels(put, dtype):
    a, b = np.c_[101:107, [0, 0, 0, 1, 1, 1]], np.c_[101:107, [0, 1, 2, 0, 1, 2]][::-1]
    for arrange in (np.asarray, np.fliplr, np.transpose):
        pair = [arrange(x).astype(dtype) for x in (a, b)]
        advice = re.search(r"dict\(zip.*\)\)", refusal(*map(put, pair), "ids and labels"))[0]
        c = nm.compare(*(eval(advice, {"x": x}) for x in pair))
        assert (c["adjusted_rand_index"], c["normalized_mutual_info"]) == (-4 / 11, 0)


def test_longer_tables_and_records(rng):
    a, b = similar(rng, 100, 5)
    refusal(np.c_[:100, a, a], np.c_[:100, b, b], "ids and labels")
    refusal(np.c_[:6, a[:6]], np.c_[1:7, b[:6]], "ids and labels")
    refusal(np.c_[:100, a], np.c_[b, b], "ids and labels")
    refusal(np.rec.fromarrays([range(100), a], names="id,label"), b, "field 'id'")


PALETTES = {
    "random": lambda rng: rng.integers(0, 256, (6, 3)),
    "primary": lambda rng: 255 * (rng.permutation(7)[:6, None] >> np.arange(3) & 1),
    "voc": lambda rng: 64 * (rng.permutation(27)[:6, None] // [1, 3, 9] % 3),
    "alpha": lambda rng: np.c_[rng.integers(0, 256, (6, 3)), [255] * 6],
}


@pytest.mark.parametrize("axis", [-1, -3])
@pytest.mark.parametrize("palette", PALETTES)
def test_colour_masks(rng, put, palette, axis):
    image = regions(rng, 6)
    pair = [np.moveaxis(PALETTES[palette](rng).astype("u1")[image], -1, axis) for _ in range(2)]
    advice = re.search(r"as (.*), or", refusal(*map(put, pair), "colour image"))[1]
    assert ari(*(eval(advice, {"x": x, "np": np}) for x in pair)) == 1


def test_grey_tiny_and_packed_id_colour_masks(rng):
    image = regions(rng, 6)
    for colours in (
        np.repeat(image[..., None], 3, -1).astype("u1"),
        np.stack([image, 0 * image, 0 * image], -1),
        np.array([[[255, 0, 0], [255, 0, 0]], [[0, 0, 255], [0, 200, 0]]]),
        np.stack([rng.integers(0, 256, (6, 3))[image]] * 2),
        rng.integers(0, 256, (6, 3))[image.ravel()],
    ):
        refusal(colours, colours, "colour image")


@pytest.mark.parametrize("has_background", [False, True])
@pytest.mark.parametrize(("shape", "axis"), [((48, 64), 0), ((2, 48, 64), 1), ((48, 64), 2)])
def test_one_hot_masks_along_any_axis(rng, put, shape, axis, has_background):
    image, eye = regions(rng, 5, shape), np.eye(5, dtype="u1")[:, has_background:]
    pair = [
        np.moveaxis(eye[:, order][image], -1, axis)
        for order in (slice(None), slice(None, None, -1))
    ]
    found = refusal(*map(put, pair), "one-hot")
    advice = re.search(r"pass (\S*argmax.*?\))[,;]", found)[1]
    assert f"axis={axis}" in advice or (axis == len(shape) and "axis=-1" in advice)
    assert ari(*(eval(advice if has_background else f"x{advice}", {"x": x}) for x in pair)) == 1


def test_one_hot_columns():
    refusal(*(np.eye(3)[:, x] for x in ([0, 0, 1, 1, 2, 2], [2, 2, 0, 0, 1, 1])), "axis 0")


def test_real_images_and_volumes_pass(rng, put):
    def line(shape):
        image = np.zeros(shape, bool)
        image[1] = True
        return image

    for make in [
        lambda: regions(rng, 200, (48, 64, 3)),
        lambda: regions(rng, 200, (4, 48, 64)).astype("u1"),
        lambda: np.stack([np.roll(regions(rng, 200), 3 * i, 1) for i in range(3)]).astype("u1"),
        lambda: regions(rng, 5000, (48, 64, 4), 1),
        lambda: rng.integers(0, 6, (10, 12, 3)),
        lambda: rng.integers(0, 60, (10, 12, 4)),
        lambda: regions(rng, 2, (20, 48, 64)) > 0,
        lambda: (255 * rng.integers(0, 2, (20, 20, 3))).astype("u1"),
        lambda: rng.random((32, 32, 32)) < 0.001,
        lambda: regions(rng, 3, (200, 2), 1),
        lambda: regions(rng, 3, (2, 200)),
        lambda: np.arange(6).reshape(3, 2),
        lambda: np.array([[[0, 1, 1, 0], [0, 2, 2, 0], [3, 0, 0, 0]]], "u1"),
        lambda: np.array([[0, 1], [0, 2], [0, 3]]),
        lambda: np.array([[0, 1, 2], [0, 1, 1]]),
        lambda: line((5, 40)),
        lambda: np.zeros((9, 9, 3), "u1"),
    ]:
        a, b = make(), make()
        assert cells_of(nm.compare(put(a), put(b))) == cells_of(nm.compare(a.ravel(), b.ravel()))


def test_tuples_of_which_none_repeats_are_ambiguous():
    first, second = [(0, 1, 2), (3, 4, 5)], [(0, 3), (1, 2, 4, 5)]
    for wrap in (list, tuple, iter, lambda x: dict(enumerate(x))):
        with pytest.raises(TypeError, match="none repeats"):
            nm.compare(wrap(first), wrap(second))
    assert nm.clustering_accuracy(list(map(set, first)), list(map(set, second))) == 0.5
    assert nm.compare(np.fromiter(first, object), pd.Series(second)).n == 2
    assert ari([("a", 1), ("a", 1), ("a", 2), ("b", 1)], [0, 0, 1, 2]) == 1


@pytest.mark.parametrize("names", [int, str, lambda label: (label, "x")])
def test_a_table_of_cells_comes_back_whole(rng, names):
    a, b = similar(rng, 300, 3)
    c = nm.compare(pd.Series([names(label) for label in a.tolist()]), b + 1)
    for frame in (dict, pd.DataFrame, *([pl.DataFrame, pa.table] if names in (int, str) else [])):
        assert cells_of(nm.compare_table(frame(c.table()))) == cells_of(c)


def test_frames_that_are_no_tables_of_counts(rng):
    items = pd.DataFrame(dict(zip("ab", similar(rng, 300, 3), strict=True)))
    items["c"], table = items.a % 2, pd.crosstab(items.a, items.b)
    for frame, message in [
        (items.groupby(["a", "b"]).size().reset_index(), "weights="),
        (table.reset_index(), "make that column the index"),
        (items[["a", "b"]].value_counts().to_frame(), "unstack"),
        (pd.crosstab([items.c, items.a], items.b, margins=True), "without margins"),
        (pd.crosstab([items.c, items.a], [items.b, items.c], margins=True), "without margins"),
        (pd.crosstab(items.a, items.b, margins=True, margins_name="N"), "without margins"),
        (table.assign(Total=table.sum(axis=1)), "without margins"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            nm.compare_table(frame)
    found = nm.compare_table(pd.crosstab([items.c, items.a], items.b))
    assert_same_bits(found, nm.compare(items.a, items.b))


@pytest.mark.parametrize(("dtype", "bits"), [("f8", 53), ("f4", 24), ("f2", 11)])
@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        list,
        lambda x: np.append(x[1:], x.dtype.type("nan")),
        lambda x: [(label, 0) for label in x],
        lambda x: pa.array(x).dictionary_encode() if x.itemsize > 2 else pa.array(x),
        lambda x: da.from_array(x, 2),
        pd.Series,
    ],
)
def test_floats_that_may_have_merged(convert, dtype, bits):
    exact = np.array([0, 0, 2**bits - 1, 2**bits - 1], dtype)
    assert nm.compare(convert(exact), [0] * 4, missing="noise").n == 4
    for sign in (1, -1):
        with pytest.raises(ValueError, match=rf"2\^{bits} on.*as integers"):
            ari(convert(sign * (exact + exact.dtype.type(1))), [0] * 4, missing="noise")


def test_bfloat16_merges_early():
    torch = pytest.importorskip("torch")
    with pytest.raises(ValueError, match=r"2\^8 on"):
        ari(torch.tensor([256, 257]).bfloat16(), [0, 1])


class OnlyArrow:
    def __init__(self, source):
        self.__arrow_c_stream__ = source.__arrow_c_stream__


def test_arrow_streams_and_structs(rng):
    a, b = similar(rng, 100, 6)
    table = pa.table({"x": a // 2, "y": (a % 2).astype(str)})
    for given in (
        table.to_struct_array(),
        OnlyArrow(table.to_struct_array()),
        OnlyArrow(pa.chunked_array([a[:9], a[9:]])),
        pa.table({"x": a}).to_reader(),
    ):
        assert ari(given, b) == ari(a, b)
    with pytest.raises(ValueError, match="frame of 2 columns"):
        ari(OnlyArrow(table), b)


def test_frames_and_files_point_to_what_scores_them():
    frame = pl.DataFrame({"a": [0], "b": [0]})
    for given in (frame, frame.lazy(), frame.to_pandas(), duckdb.sql("SELECT 0 a, 0 b")):
        with pytest.raises((TypeError, ValueError), match="compare_columns"):
            nm.compare(given, "a")
    for path in ("truth.csv", Path("truth")):
        with pytest.raises(TypeError, match="the command n4m-metrics"):
            nm.compare(path, path)
