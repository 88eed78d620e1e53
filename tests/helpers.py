import subprocess
import sys
import textwrap
from collections import Counter

import numpy as np
import pytest

from n4m_metrics._read import libraries


def similar(rng, n, k, error=0.2):
    reference = rng.integers(0, k, n)
    predicted = rng.permutation(k)[reference]
    return reference, np.where(rng.random(n) < error, rng.integers(0, k, n), predicted)


def cells_of(comparison):
    table = comparison.table()
    columns = (c.tolist() if isinstance(c, np.ndarray) else c for c in table.values())
    return Counter({(a, b): count for a, b, count in zip(*columns, strict=True)})


def assert_close(scores, expected, tolerance=1e-12):
    """An expected None means NaN."""
    wanted = {name: np.nan if value is None else value for name, value in expected.items()}
    found = {name: scores[name] for name in wanted}
    assert found == pytest.approx(wanted, abs=tolerance, rel=0, nan_ok=True)


def assert_same_bits(first, second, names=None):
    assert repr(first.scores(names)) == repr(second.scores(names))


def as_if_on_device(library, monkeypatch):
    """Sends this library's CPU arrays down the path for a GPU, and returns what makes one."""
    put = pytest.importorskip(library).asarray
    kind = type(put(np.zeros(1)))
    monkeypatch.setattr(libraries, "is_on_device", lambda value: isinstance(value, kind))
    return put


def run_python(code, timeout=120):
    done = subprocess.run(
        [sys.executable, "-P", "-c", textwrap.dedent(code)],
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
