import os

import numpy as np
import pytest

import n4m_metrics as nm

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def rng():
    return np.random.default_rng(2027)


@pytest.fixture
def configure(monkeypatch):
    """Sets the instruction set and the threads; new contexts read the first."""

    def apply(isa, threads):
        monkeypatch.setenv("N4M_METRICS_ISA", isa)
        nm.set_num_threads(threads)

    yield apply
    monkeypatch.undo()
    nm.set_num_threads()
