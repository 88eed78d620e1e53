"""Measuring and printing."""

import ctypes
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np


def best_seconds(function: Callable[[], Any], budget: float = 0.4) -> float:
    """The fastest of the calls that start within the budget."""
    best, end = math.inf, time.perf_counter() + budget
    while (start := time.perf_counter()) < end or best == math.inf:
        function()
        best = min(best, time.perf_counter() - start)
    return best


def milliseconds(seconds: float) -> str:
    value = seconds * 1e3
    return f"{value:,.{max(2 - math.floor(math.log10(value)), 0)}f}"


def times(ratio: float) -> str:
    return f"{ratio:,.{int(ratio < 10)}f}x"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, a row as soon as it is known."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def _megabytes(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def peak_megabytes(function: Callable[[], Any]) -> float:
    """How far one call raises the resident memory. It needs Linux with glibc."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _megabytes("VmRSS")
    function()
    return _megabytes("VmHWM") - before


def race(
    ours: Callable[..., Any], peers: Mapping[str, Callable[..., Any]], *inputs: Any
) -> tuple[float, dict[str, float]]:
    """Our time and each peer's, fastest first, after checking that they agree with us."""
    answer, seconds = ours(*inputs), {}
    for name, peer in peers.items():
        start = time.perf_counter()
        np.testing.assert_allclose(peer(*inputs), answer, rtol=0, atol=1e-7, err_msg=name)
        first = time.perf_counter() - start
        seconds[name] = first if first > 2 else best_seconds(partial(peer, *inputs))
    return best_seconds(partial(ours, *inputs)), dict(
        sorted(seconds.items(), key=lambda item: item[1])
    )


def versus(ours: float, peers: dict[str, float]) -> list[str]:
    """The cells for VERSUS."""
    name, seconds = next(iter(peers.items()))
    return [milliseconds(ours), name, milliseconds(seconds), times(seconds / ours)]


VERSUS = ["ours, ms", "fastest peer", "its ms", "ratio"]
