"""ARI of labels on a CUDA device, beside PyTorch and torchmetrics: python benchmarks/gpu.py"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from timing import best_seconds, milliseconds, print_table
from torchmetrics.functional.clustering import adjusted_rand_score

import n4m_metrics as nm

CASES = [(10**8, 20), (10**8, 1000), (70_000, 10), (10**8, 10**7)]


def timed(function: Callable[[], Any]) -> float:
    def finished() -> None:
        function()
        torch.cuda.synchronize()

    finished()
    return best_seconds(finished)


def row(n: int, k: int) -> list[str]:
    a, other = torch.randint(k, (2, n), device="cuda")
    b = torch.where(torch.rand(n, device="cuda") < 0.2, other, torch.randperm(k, device="cuda")[a])
    assert nm.adjusted_rand_index(a, b) == nm.adjusted_rand_index(a.cpu(), b.cpu())
    ours = timed(partial(nm.adjusted_rand_index, a, b))
    peers = [lambda: torch.bincount(a * k + b, minlength=k * k), partial(adjusted_rand_score, a, b)]
    times = [timed(peer) for peer in peers] if k <= 1000 else []
    ratios = [f"{milliseconds(t)} ({t / ours:.1f}x)" for t in times] or ["needs a dense table"] * 2
    reading, copying = timed(lambda: (a.max(), b.max())), timed(lambda: (a.cpu(), b.cpu()))
    return [f"{n:,}", f"{k:,}", milliseconds(ours), *ratios, *map(milliseconds, (reading, copying))]


if __name__ == "__main__":
    print(torch.cuda.get_device_name())
    header = [
        "items",
        "clusters",
        "ours",
        "torch.bincount",
        "torchmetrics",
        "reading",
        "copying to the host",
    ]
    print_table(header, (row(n, k) for n, k in CASES))
