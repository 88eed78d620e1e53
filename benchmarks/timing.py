"""Measuring and printing."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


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
