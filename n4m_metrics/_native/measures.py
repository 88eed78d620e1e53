"""The library's list of measures."""

from .calls import call
from .library import CData, check, ffi, lib, text

MEASURES = tuple(text(lib.n4m_measure_name(i)) for i in range(lib.n4m_measure_count()))


def _read_info(index: int) -> CData:
    info = ffi.new("n4m_measure_info_t*")
    check(lib.n4m_measure_info(index, info))
    return info


_INFO = {name: _read_info(index) for index, name in enumerate(MEASURES)}
DIRECTIONS: dict[str, int] = {name: info.direction for name, info in _INFO.items()}
"""1 where higher is better, -1 where lower is, and 0 for a description."""
ORDER_DEPENDENT = frozenset(name for name, info in _INFO.items() if info.depends_on_label_order)


def measure_name(name: object) -> bytes:
    """The name as C takes it, or an error that suggests the right one."""
    if not isinstance(name, str):
        raise TypeError(f"a measure is named by a string, such as 'v_measure', not {name!r}")
    encoded = name.encode("ascii", "replace").replace(b"\0", b"?")
    if name not in MEASURES:
        call(lib.n4m_measure_find, encoded, ffi.new("int32_t*"))
    return encoded
