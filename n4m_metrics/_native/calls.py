"""How the wrappers call the library, and read what it returns.

A wrapper is usually one line::

    def pair_counts(config: Config, table: Table) -> Array:
        return Result(lib.n4m_preflight_pair_counts, config, table).array("pairs")
"""

from collections.abc import Callable, Iterable
from typing import cast

import numpy as np

from ._extension import capsule_address, pack_views, take_result
from .library import Array, CData, address, check, ffi, lib, text


class Handle:
    """Owns one of the library's handles. Its destructor must be a C function, since Ctrl-C would
    be lost in one written in Python."""

    __slots__ = ("capsule", "pointer")
    pointer: CData

    def __init__(self, capsule: object) -> None:
        self.capsule = capsule  # for the C helpers, which cannot read cffi's pointers
        self.pointer = ffi.cast("void*", capsule_address(capsule))


Argument = Array | list[Array] | Handle | CData | bytes | int | float | None
"""A vector or matrix is passed as a view, a list as a C array of views, and None as NULL."""


def call(function: Callable[..., int], *arguments: Argument) -> None:
    """Call a function that takes a context first, without the GIL, and raise its failure."""
    passed: list[object] = []
    kept = []
    for argument in arguments:
        if isinstance(argument, Handle):
            passed.append(argument.pointer)
        elif isinstance(argument, (np.ndarray, list)):
            views, arrays = pack_views(argument if isinstance(argument, list) else [argument])
            passed.append(ffi.from_buffer("n4m_matrix_view_t[]", views))
            kept.append(arrays)
        else:
            passed.append(ffi.NULL if argument is None else argument)
    context = lib.nm_new_context()
    try:
        if not context:
            raise MemoryError("could not allocate a context")
        if status := function(context, *passed):
            check(status, text(lib.n4m_context_last_error(context)))
    finally:
        lib.n4m_context_destroy(context)


class Result:
    """The entries from a `call` to a function whose last parameter takes a result."""

    __slots__ = ("entries",)

    def __init__(self, function: Callable[..., int], *arguments: Argument) -> None:
        created = ffi.new("n4m_method_result_t**")
        try:
            call(function, *arguments, created)
        finally:  # Ctrl-C may come just after the call has succeeded
            self.entries = take_result(address(created[0]))

    def scalar(self, name: str) -> float:
        return cast(float, self.entries[name])

    def scalars(self, names: Iterable[str]) -> dict[str, float]:
        return {name: self.scalar(name) for name in names}

    def array(self, name: str) -> Array:
        """A vector of integers, or a matrix of doubles."""
        return cast(Array, self.entries[name])

    def columns(self) -> dict[str, Array]:
        """Every array as a vector, for a result whose matrices have one column."""
        return {
            name: entry.ravel()
            for name, entry in self.entries.items()
            if isinstance(entry, np.ndarray)
        }

    def encoding(self) -> tuple[Array, Array]:
        return self.array("codes"), self.array("first")

    def cells(self) -> tuple[Array, Array, Array]:
        return self.array("reference"), self.array("predicted"), self.array("count")
