"""Parquet, arrays, stores, images and folders."""

from pathlib import Path

import h5py
import imagecodecs
import numpy as np
import pandas as pd
import pytest
import tifffile
import zarr
from command import CLUSTERS, IDS, SHUFFLE, TYPES, expected, lines, run_fixture, write  # noqa: F401
from PIL import Image

MASK = np.repeat([[0, 0, 1, 1, 2, 2, 3]], 6, axis=0).astype(np.uint8)
OTHER = np.roll(MASK, 5)


def test_parquet(run):
    frame = pd.DataFrame({"id": IDS, "cluster": CLUSTERS}).iloc[SHUFFLE]
    frame.to_parquet("plain.parquet", index=False)
    frame.to_parquet("row_numbers.parquet")
    frame.set_index("id").astype("category").to_parquet("indexed.parquet")
    Path("parts").mkdir()
    frame[:5].to_parquet("parts/0.parquet", index=False)
    frame[5:].to_parquet("parts/1.parquet", index=False)
    frame.to_parquet("hive.parquet", index=False, partition_cols=["cluster"])
    for name in (
        "plain.parquet",
        "row_numbers.parquet",
        "indexed.parquet",
        "parts",
        "hive.parquet",
    ):
        assert run.scores("a.csv", name) == expected()


def test_parquet_whose_ids_pandas_stored_as_a_range(run):
    pd.DataFrame({"k": CLUSTERS}, pd.RangeIndex(111, 99, -1, name="id")).to_parquet("b.parquet")
    write("a.csv", lines(range(111, 99, -1), TYPES, order=SHUFFLE))
    assert run.scores("a.csv", "b.parquet") == expected()


def test_numbers_meet_text_as_they_are_written(run):
    ids = 2**63 + np.arange(12, dtype=np.uint64)
    pd.DataFrame({"id": ids, "k": ids[np.abs(CLUSTERS)]}).to_parquet("b.parquet")
    write("a.csv", lines(ids, TYPES, order=SHUFFLE))
    assert run.scores("a.csv", "b.parquet") == expected(TYPES, np.abs(CLUSTERS))
    pd.DataFrame({"id": range(12), "k": CLUSTERS}).to_parquet("b.parquet")
    write("a.csv", lines([f"{at:02}" for at in range(12)], TYPES))
    assert "10 ids that b.parquet lacks, such as '00'" in run.error("a.csv", "b.parquet")


@pytest.mark.parametrize("dtype", ["float64", "Int64", "string"])
def test_nulls_in_parquet(run, dtype):
    labels = [None, *CLUSTERS[1:]]
    pd.DataFrame({"type": TYPES, "k": pd.array(labels, "Int64").astype(dtype)}).to_parquet("t.pq")
    assert "t.pq:k has 1 missing label" in run.error("t.pq:type", "t.pq:k")
    found = run.scores("t.pq:type", "t.pq:k", "--missing", "drop", "--noise=-1")
    assert found == expected(TYPES, labels, missing="drop", noise={"predicted": -1})


@pytest.mark.parametrize("dtype", ["i1", ">i4", "f4", "U3", "S3"])
def test_npy(run, dtype):
    np.save("types.npy", TYPES)
    np.save("b.npy", np.array(CLUSTERS).astype(dtype))
    write("a.txt", lines(TYPES))
    for reference in ("types.npy", "a.txt"):
        assert run.scores(reference, "b.npy", "--noise=-1") == expected(noise={"predicted": -1})


def test_npy_with_ids(run):
    np.save("a.npy", np.c_[100:112, np.abs(CLUSTERS)])
    np.save("b.npy", np.c_[100:112, CLUSTERS][SHUFFLE])
    np.save("records.npy", np.rec.fromarrays([IDS, CLUSTERS], names="id,k")[SHUFFLE])
    assert run.scores("a.npy", "b.npy") == expected(np.abs(CLUSTERS))
    assert run.scores("a.csv", "records.npy") == expected()


def test_an_array_that_looks_one_hot(run):
    masks = np.eye(4, dtype=np.uint8)[MASK]
    np.save("masks.npy", masks)
    assert "--align position" in run.error("masks.npy", "masks.npy")
    assert run.scores("masks.npy", "masks.npy", "--align", "position")["n"] == masks.size


def test_npy_is_never_unpickled(run):
    np.save("b.npy", np.array(TYPES, object))
    assert "b.npy" in run.error("b.npy", "b.npy")


@pytest.fixture(params=["h5", "zarr"])
def store(request, run):
    """Makes a file from {path: array} and {path: attributes}."""

    def make(arrays, attributes=None):
        name = f"store.{request.param}"
        root = h5py.File(name, "w") if request.param == "h5" else zarr.open_group(name, mode="w")
        for path, values in arrays.items():
            array = np.asarray(values)
            if array.dtype.kind == "U":
                array = array.astype(h5py.string_dtype() if request.param == "h5" else "T")
            root[path] = array
        for path, values in (attributes or {}).items():
            root[path].attrs.update(values)
        if request.param == "h5":
            root.close()
        return name

    return make


def test_datasets(run, store):
    ids, clusters = np.array(IDS)[SHUFFLE], np.array(CLUSTERS)[SHUFFLE]
    name = store({"m/truth": MASK, "m/guess": OTHER, "id": ids, "k": clusters, "k2": clusters % 2})
    assert run.scores(f"{name}:m/truth", f"{name}:/m/guess") == expected(MASK, OTHER)
    assert run.scores("a.csv", f"{name}:k", "--id", "id") == expected()
    assert run.scores(f"{name}:k", f"{name}:k2", "--id", "id") == expected(clusters, clusters % 2)
    for word in (name, f"{name}:m", f"{name}:nothing"):
        assert "datasets are 'id', 'k', 'k2', 'm/guess', 'm/truth'" in run.error(word, word)


def test_a_store_of_one_array_needs_no_name(run, store):
    zarr.save_array("array.zarr", OTHER)
    np.savez("both.npz", truth=MASK, guess=OTHER)
    assert run.scores(store({"deep/mask": MASK}), "array.zarr") == expected(MASK, OTHER)
    assert run.scores("both.npz:truth", "both.npz:guess") == expected(MASK, OTHER)


def test_anndata(run, store):
    clusters = np.array(CLUSTERS)[SHUFFLE]
    categories, codes = np.unique(clusters, return_inverse=True)
    is_gap = np.array(SHUFFLE) == 0
    columns = {
        "plain": {"": clusters},
        "words": {"/categories": categories.astype(str), "/codes": np.where(is_gap, -1, codes)},
        "numbers": {"/categories": categories, "/codes": np.where(is_gap, -1, codes)},
        "nullable": {"/values": clusters, "/mask": is_gap},
        "nullable_text": {"/values": clusters.astype(str), "/mask": is_gap},
        "old": {"": np.where(is_gap, -1, codes)},
    }
    arrays = {f"obs/{key}{part}": v for key, parts in columns.items() for part, v in parts.items()}
    arrays |= {"obs/cell": np.array(IDS)[SHUFFLE], "obs/__categories/old": categories, "var/x": [0]}
    name = store(
        arrays,
        {"obs": {"_index": "cell", "column-order": [*columns]}, "obs/old": {"categories": "there"}},
    )
    assert run.scores("a.csv", f"{name}:plain") == expected()
    assert run.scores("a.csv", f"{name}:obs/plain", "--id", "id") == expected()
    for column in [*columns][1:]:
        found = run.scores("a.csv", f"{name}:{column}", "--missing", "drop", "--noise=-1")
        assert found == expected(TYPES[1:], CLUSTERS[1:], noise={"predicted": -1})
    assert "its columns are 'cell', 'plain', 'words'" in run.error("a.csv", name)


def test_anndata_with_columns_by_position(run, store):
    arrays = {"obs/columns": ["", "a/b"], "obs/column_0": IDS[::-1], "obs/column_1": CLUSTERS[::-1]}
    name = store(arrays | {"var/x": [0]}, {"obs": {"df:shape": [12, 2], "df:index": 0}})
    assert run.scores("a.csv", f"{name}:a/b") == expected()


def palette_png(name):
    image = Image.fromarray(MASK)
    image.putpalette([9, 9, 9] * 4)  # by colour it would be one cluster
    image.save(name)


# No one channel tells all four apart.
COLOURS = np.array([[0, 0, 0], [255, 0, 0], [0, 255, 0], [255, 255, 0]], np.uint8)
# The background is transparent, and an object is black.
WITH_ALPHA = np.array([[7, 7, 7, 0], [0, 0, 0, 255], [9, 0, 0, 255], [9, 0, 0, 99]], np.uint8)
IMAGES = {
    "palette.png": palette_png,
    "grey.png": lambda name: Image.fromarray(MASK).save(name),
    "deep.png": lambda name: Image.fromarray(MASK.astype(np.uint16) * 256).save(name),
    "colour.png": lambda name: Image.fromarray(COLOURS[MASK]).save(name),
    "alpha.png": lambda name: Image.fromarray(WITH_ALPHA[MASK]).save(name),
    "deep_colour.png": lambda name: write(name, imagecodecs.png_encode(COLOURS[MASK].astype("u2"))),
    "lzw.tif": lambda name: tifffile.imwrite(name, MASK * np.int32(70_000), compression="lzw"),
    "float.TIFF": lambda name: tifffile.imwrite(name, MASK.astype(np.float32)),
    "colour.tif": lambda name: tifffile.imwrite(name, COLOURS[MASK]),
    "palette.tif": palette_png,
    "planes.tif": lambda name: tifffile.imwrite(
        name, np.moveaxis(COLOURS[MASK], -1, 0), photometric="rgb", planarconfig=2, metadata=None
    ),
}


@pytest.mark.parametrize("name", IMAGES)
def test_images(run, name):
    IMAGES[name](name)
    np.save("other.npy", OTHER)
    found = run.scores(name, "other.npy", "--drop", "reference=0")
    assert found == expected(MASK, OTHER, drop={"reference": 0})


def test_colours_are_named_in_hex(run):
    IMAGES["colour.png"]("a.png")
    rows = run.rows("a.png", "a.png", "--clusters", "--drop", "#FF0000")
    assert [row["label"] for row in rows] == ["#000000", "#00ff00", "#ffff00"]


@pytest.mark.parametrize("slices", [2, 3, 5])
def test_tiff_stacks(run, slices):
    volume = np.stack([np.roll(MASK, shift) for shift in range(slices)]).astype(np.uint16)
    np.save("other.npy", volume[::-1])
    for page in volume:
        tifffile.imwrite("paged.tif", page, append=True)
    tifffile.imwrite("whole.tif", volume, photometric="rgb" if slices == 3 else "minisblack")
    for name in ("paged.tif", "whole.tif"):
        assert run.scores(name, "other.npy") == expected(volume, volume[::-1])


def test_images_that_are_refused(run):
    Image.fromarray(MASK).save("a.png")
    Image.fromarray(MASK.T).save("turned.png")
    Image.fromarray(MASK).save("lossy.jpg")
    Image.fromarray(MASK).save("lossy.png", "JPEG")
    tifffile.imwrite("lossy.tif", MASK, compression="jpeg")
    tifffile.imwrite("unclear.tif", np.stack([MASK] * 3), photometric="rgb")
    for name, cause in {
        "turned.png": "turned.png: PNG, 7 x 6",
        "lossy.jpg": "JPEG",
        "lossy.png": "not a PNG",
        "lossy.tif": "JPEG",
        "unclear.tif": "slices or colours",
        "a.png:x": "has no column 'x'",
        "b.csv": "cannot be paired with the rows of a table",
    }.items():
        assert cause in run.error("a.png", name)


@pytest.mark.parametrize("suffix", ["parquet", "npy", "npz", "h5ad", "png", "tif", "csv.gz"])
def test_damaged_files(run, suffix):
    assert f"bad.{suffix}" in run.error("a.csv", write(f"bad.{suffix}", "not what it says"))


@pytest.fixture
def folders(run):
    for folder in ("truth", "guess"):
        Path(folder).mkdir()
        write(f"{folder}/._one.png", "left by macOS")
        write(f"{folder}/notes.txt", "no image")
    for name, guess in (("one", MASK), ("two", OTHER)):
        Image.fromarray(MASK).save(f"truth/{name}.png")
        tifffile.imwrite(f"guess/{name}.tif", guess)
    return "truth", "guess"


def test_folders(run, folders):
    files = {"reference": "truth", "predicted": "guess"}
    right = [
        files | {"image": "one"} | expected(MASK, MASK),
        files | {"image": "two"} | expected(MASK, OTHER),
    ]
    assert run.rows(*folders) == right
    assert (
        f"{(1 + right[1]['adjusted_rand_index']) / 2:.4f}" in run.text(*folders).split("(mean)")[1]
    )

    Image.fromarray(MASK).save("truth/alone.png")
    assert "truth has 1 image that guess lacks, such as 'alone'" in run.error(*folders)
    assert run.rows(*folders, "--missing", "drop") == right
    Image.fromarray(MASK).save("guess/one.png")
    assert "have one name" in run.error(*folders)
    assert "only one of" in run.error("truth", "a.csv")


def test_objects(run, folders):
    """Shifted by a column, the three objects have best IoUs of 1/3, 1/2 and 0."""
    tifffile.imwrite("guess/two.tif", np.roll(MASK, -1, axis=1))
    rows = run.rows(*folders, "--objects", "--iou", "0.3", "0.5")
    found = [tuple(row[key] for key in ("image", "iou", "tp", "fp", "fn")) for row in rows]
    assert found == [
        ("one", 0.3, 3, 0, 0),
        ("one", 0.5, 3, 0, 0),
        ("two", 0.3, 2, 1, 1),
        ("two", 0.5, 1, 2, 2),
    ]
    pooled = run.text(*folders, "--objects", "--measure", "tp", "fn").splitlines()[-1]
    assert pooled.split() == ["(pooled)", "0.5", "84", "4", "2"]

    pair = "truth/one.png", "guess/one.tif", "--objects"
    assert run.rows(*pair, "--background", "none")[0]["tp"] == 4
    assert run.rows(*pair, "--drop", "reference=3")[0]["tp"] == 2
    assert run.rows(*pair, "--measure", "all")[0]["aggregated_jaccard"] == 1
    assert "has no measure 'purity'" in run.error(*pair, "--measure", "purity")
    assert "iou" in run.error(*pair, "--iou", "50")
    assert "needs images" in run.error("a.csv", "b.csv", "--objects")


@pytest.mark.parametrize(
    "words",
    [
        ("a.csv", "b.csv", "a.csv"),
        ("truth", "guess"),
        ("truth", "guess", "--objects"),
        ("truth/two.png", "guess/two.tif", "--objects"),
    ],
)
def test_plots(run, folders, words):
    run.text(*words, "--plot", "figure.png")
    assert len(Image.open("figure.png").getcolors(10**6)) > 10


def test_a_plot_never_replaces_an_input(run, folders):
    for words in (folders, ("truth/one.png", "guess/one.tif")):
        assert "over or among the inputs" in run.error(*words, "--plot", "truth/one.png")
    np.testing.assert_array_equal(Image.open("truth/one.png"), MASK)
