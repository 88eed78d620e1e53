"""What an installation holds besides the Python code. packaging.sh also runs this on the wheel."""

import ctypes
import sys
from importlib.resources import files
from pathlib import Path

import pytest

import n4m_metrics as nm


def test_headers_types_and_kernel_are_there():
    assert Path(nm.get_include(), "n4m", "metrics.h").is_file()
    assert (files(nm) / "py.typed").is_file()
    assert list(Path(nm.__file__).parent.glob("*/count_pairs.cu"))


def test_the_library_loads_by_its_path():
    assert ctypes.CDLL(nm.get_library()).n4m_measure_count() == len(nm.MEASURES)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_extension_uses_that_library_and_no_copy():
    """Repairing a wheel copies in, under another name, any library that it takes for foreign."""
    lines = Path("/proc/self/maps").read_text("utf-8").splitlines()
    mapped = {line.split(maxsplit=5)[-1] for line in lines if "libn4m_metrics" in line}
    assert mapped == {str(Path(nm.get_library()).resolve())}
