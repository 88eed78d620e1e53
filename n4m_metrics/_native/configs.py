"""The options that the library scores with."""

from functools import lru_cache

from ._extension import new_config
from .calls import Handle
from .library import check, constant, ffi, lib
from .measures import measure_name

RoleKeys = tuple[tuple[int, ...], tuple[int, ...]]
"""The keys of one role, for each side."""

NO_KEYS: RoleKeys = ((), ())
AVERAGES = {
    name: constant(f"N4M_AVERAGE_{name.upper()}")
    for name in ("geometric", "arithmetic", "min", "max")
}


class Config(Handle):
    """Made by `config`, and never changed afterwards."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(new_config())


DEFAULT_CONFIG = Config()


@lru_cache(maxsize=256)
def config(
    noise: RoleKeys = NO_KEYS,
    drop: RoleKeys = NO_KEYS,
    average: str = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    measures: tuple[str, ...] = (),
) -> Config:
    made = Config()
    handle = made.pointer
    for side in (0, 1):
        status = lib.n4m_config_set_noise(handle, side, noise[side], len(noise[side]))
        check(status, "noise has too many labels")
        status = lib.n4m_config_set_drop(handle, side, drop[side], len(drop[side]))
        check(status, "drop has too many labels")
    if average not in AVERAGES:
        raise ValueError(f"average must be one of {', '.join(AVERAGES)}, not {average!r}")
    check(lib.n4m_config_set_average(handle, AVERAGES[average]))
    if base is not None:
        status = lib.n4m_config_set_base(handle, base)
        check(status, f"base must be a finite number above 1, not {base!r}")
    status = lib.n4m_config_set_beta(handle, beta)
    check(status, f"beta must be a finite number, 0 or more, not {beta!r}")
    names = [ffi.new("char[]", measure_name(name)) for name in measures]
    check(lib.n4m_config_set_measures(handle, names, len(names)))
    return made
