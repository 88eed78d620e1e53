"""Dask, Zarr and HDF5."""

import os
import signal

import dask.array as da
import dask.dataframe as dd
import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from dask.distributed import Client, LocalCluster
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm
from n4m_metrics._count import blocks


@pytest.fixture
def volumes(rng):
    return [side.reshape(20, 30, 40) for side in similar(rng, 24_000, 12)]


@pytest.fixture
def frame(rng):
    a, b = similar(rng, 3000, 12)
    return pd.DataFrame(
        {"a": pd.Series(a.astype(str)).mask(a == 3), "b": b, "w": rng.integers(0, 3, 3000)}
    )


def test_arrays_with_differing_chunks_and_every_keyword(volumes):
    a, b = volumes
    holes = np.where(b == 5, np.nan, b)
    options = {"noise": 1, "drop": {"reference": 0}, "missing": "noise"}
    expected = nm.compare(a, holes, weights=a, **options)
    lazy = da.from_array(a, (7, 30, 9))
    for predicted in (da.from_array(holes, (20, 4, 40)), holes, np.ma.masked_equal(b, 5)):
        assert_same_bits(nm.compare(lazy, predicted, weights=lazy.rechunk(15), **options), expected)
    assert nm.normalized_mutual_info(lazy, b, average="max") == nm.normalized_mutual_info(
        a, b, average="max"
    )
    assert nm.purity(lazy.ravel()[:, None], b.ravel().tolist()) == nm.purity(a, b)


def test_shapes_are_checked_as_a_whole():
    eye = da.from_array(np.eye(4, dtype=int), 2)
    with pytest.raises(ValueError, match="one-hot"):
        nm.compare(eye, eye)
    with pytest.raises(ValueError, match=r"shape \(4, 4\)"):
        nm.compare(eye, da.zeros((2, 8)))
    mask = da.concatenate([eye, eye * 0])
    assert nm.compare(mask, mask).n == 32


def test_columns(frame):
    lazy, expected = (
        dd.from_pandas(frame, 11),
        nm.compare(frame.a, frame.b, weights=frame.w, missing="drop"),
    )
    for predicted in (lazy.b, dd.from_pandas(frame.b, 4), lazy.b.values):
        assert_same_bits(nm.compare(lazy.a, predicted, weights=lazy.w, missing="drop"), expected)
    kept = lazy[lazy.w > 0].clear_divisions()
    assert_same_bits(
        nm.compare(kept.a.astype("category"), kept.b, weights=kept.w, missing="drop"), expected
    )
    shorter = dd.from_pandas(frame.b[100:], 3)
    found = nm.compare(lazy.a, shorter, align="index", missing="drop")
    assert_same_bits(found, nm.compare(frame.a[100:], frame.b[100:], missing="drop"))


def test_partitions_that_cannot_be_paired_are_refused(frame):
    lazy = dd.from_pandas(frame, 4)
    shuffled = dd.from_pandas(frame.sample(frac=1, random_state=0), 4, sort=False)
    for other, options in [
        (shuffled.b, {}),
        (shuffled.b, {"align": "index", "missing": "drop"}),
        (dd.from_pandas(frame, 3, sort=False).b.clear_divisions(), {}),
        (lazy.b[lazy.w > 0], {"align": "position"}),
    ]:
        with pytest.raises(ValueError, match="cannot be paired"):
            nm.compare(lazy.b, other, **options)
    assert nm.adjusted_rand_index(lazy.b, frame.b) == 1
    with pytest.raises(ValueError, match="different indexes"):
        nm.compare(lazy.b, frame.b[::-1])


def test_stored_arrays_are_read_block_by_block(volumes, tmp_path, monkeypatch):
    a, b = volumes
    monkeypatch.setattr(blocks, "_BLOCK_ITEMS", 1000)
    for kind in (zarr.Array, h5py.Dataset):
        monkeypatch.setattr(kind, "__array__", lambda *_, **__: pytest.fail("read whole"))
    stored = zarr.create_array(tmp_path / "a.zarr", data=a, chunks=(6, 7, 8))
    with h5py.File(tmp_path / "b.h5", "w") as file:
        plain, chunked = (
            file.create_dataset("plain", data=b),
            file.create_dataset("chunked", data=b, chunks=(3, 3, 40)),
        )
        for predicted in (plain, chunked, b, da.from_array(b, 11)):
            assert cells_of(nm.compare(stored, predicted, drop=0)) == cells_of(
                nm.compare(a, b, drop=0)
            )


def test_a_cluster_survives_a_killed_worker_and_no_label_reaches_the_client(tmp_path):
    client_id, marker = os.getpid(), tmp_path / "killed"

    def labels(block, block_id=None):
        assert os.getpid() != client_id
        if block_id == (12,) and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block % 7

    i = da.arange(2_400_000, chunks=100_000)
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, scheduler_kwargs={"dashboard": False}, **options) as cluster,
        Client(cluster),
    ):
        found = nm.compare(i.map_blocks(labels, meta=np.array([], int)), i % 5)
    assert marker.exists()
    assert cells_of(found) == cells_of(
        nm.compare(np.arange(2_400_000) % 7, np.arange(2_400_000) % 5)
    )
