"""Loads the extension, and with it the C library."""

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

_EXTENSION = find_spec(f"{__package__}._extension")
if _EXTENSION is None or _EXTENSION.origin is None:
    raise ModuleNotFoundError(
        "this is the source folder of n4m_metrics: run from another one, or use `pip install -e .`"
    )
# In an editable install, the built files do not lie beside this one.
_INSTALLED = os.path.dirname(os.path.dirname(_EXTENSION.origin))
if sys.platform == "win32":
    os.add_dll_directory(os.path.join(_INSTALLED, "lib"))

from ._extension import LIBRARY_NAME, check, ffi, lib  # noqa: E402

if TYPE_CHECKING:
    from ._extension import CData
else:
    CData = ffi.CData

__all__ = ["CData", "check", "ffi", "lib"]

Array = NDArray[Any]
constant = ffi.integer_const
"""The value of a name in one of the headers' enums."""


def text(pointer: CData) -> str:
    return ffi.string(pointer).decode("utf-8", "replace")


def address(pointer: CData) -> int:
    return int(ffi.cast("uintptr_t", pointer))


LIBRARY_PATH = os.path.join(_INSTALLED, "lib", LIBRARY_NAME)
INCLUDE_PATH = os.path.join(_INSTALLED, "include")

_BUILD = text(lib.n4m_get_version_string())
if lib.n4m_check_abi_compatibility(
    constant("N4M_ABI_VERSION_MAJOR"), constant("N4M_ABI_VERSION_MINOR")
):
    raise ImportError(f"{LIBRARY_PATH} is version {_BUILD}, whose ABI this package does not match")

VERSION = _BUILD.partition("+")[0]
DTYPES: dict[np.dtype[Any], int] = {np.dtype(bool): constant("N4M_DTYPE_BOOL")} | {
    np.dtype(code): constant(f"N4M_DTYPE_{code[0].upper()}{8 * int(code[1])}")
    for code in ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
}
