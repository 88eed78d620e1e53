"""Labels that do not fit in memory."""

import tempfile
import time
from fractions import Fraction
from math import comb
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import zarr
from dask.distributed import Client, LocalCluster
from labels import Array
from timing import peak_megabytes, print_table

import n4m_metrics as nm


def streaming() -> None:
    """Item i has the labels i % 1000 and i % 600, so the exact ARI is known."""
    n, batch, total = 10_002_000_000, 3_000_000, nm.Comparison()

    def count() -> None:
        nonlocal total
        for start in range(0, n, batch):
            reference, predicted = (
                np.tile(np.arange(start, start + k) % k, batch // k) for k in (1000, 600)
            )
            total += nm.compare(reference, predicted)

    start = time.perf_counter()
    peak = peak_megabytes(count)
    seconds = time.perf_counter() - start
    t, a, b = (k * comb(n // k, 2) for k in (3000, 1000, 600))
    expected = Fraction(a * b, comb(n, 2))
    exact = float((t - expected) / (Fraction(a + b, 2) - expected))
    assert (total.n, total["adjusted_rand_index"]) == (n, exact)
    print_table(
        ["items", "seconds", "peak MB", "ARI, equal to the exact one"],
        [[f"{n:,}", f"{seconds:.1f}", f"{peak:.0f}", repr(exact)]],
    )


def boxes(z: Array, y: Array, x: Array, shift: int) -> Array:
    return ((z + shift) // 40 * 1_000_000 + (y + shift) // 40 * 1000 + (x + shift) // 40).astype(
        np.uint32
    )


def zarr_on_dask() -> None:
    shape, chunks, limit = (1024, 1024, 768), (128, 256, 256), "1GB"
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit=limit,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster),
    ):
        axes = [
            da.arange(length, chunks=size, dtype=np.uint32)
            for length, size in zip(shape, chunks, strict=True)
        ]
        volumes = []
        for shift in (0, 13):
            path = Path(folder) / f"{shift}.zarr"
            stored = zarr.create_array(path, shape=shape, chunks=chunks, dtype=np.uint32)
            boxes(axes[0][:, None, None], axes[1][:, None], axes[2], shift).store(
                stored, lock=False
            )
            volumes.append(da.from_zarr(path))

        def read() -> None:
            blocks = zip(*(volume.to_delayed().ravel() for volume in volumes), strict=True)
            dask.compute([dask.delayed(np.shares_memory)(*pair) for pair in blocks])

        seconds: list[list[float]] = [[], []]
        for _ in range(3):
            for found, job in zip(
                seconds, (read, lambda: nm.adjusted_rand_index(*volumes)), strict=True
            ):
                start = time.perf_counter()
                job()
                found.append(time.perf_counter() - start)
    reading, scoring = map(min, seconds)
    size = f"2 x {volumes[0].nbytes / 1e9:.1f} GB"
    print_table(
        ["volumes", "limit per worker", "only reading, s", "ARI, s", "ratio"],
        [[size, limit, f"{reading:.2f}", f"{scoring:.2f}", f"{scoring / reading:.2f}x"]],
    )
