"""The stored form of a `Comparison`: a dict of plain values and arrays, described in
docs/large-data.md. A change to it needs a new version and a reader for the old one."""

import zlib
from typing import Any

import numpy as np

from ._counts import Counts
from ._labels.roles import SIDES, Roles, parse_roles
from ._labels.vocabulary import MISSING, Integers, Listed, Vocabulary, to_list
from ._native import DTYPES

VERSION = 1


def _checksum(cells: Any) -> int:
    return zlib.crc32(np.ascontiguousarray(cells, "<i8").data)


def to_state(counts: Counts, roles: Roles | None) -> dict[str, Any]:
    cells = np.stack(counts.table.cells())
    state = {"version": VERSION, "cells": cells, "checksum": _checksum(cells)}
    for side, vocabulary in zip(SIDES, counts.vocabularies, strict=True):
        state[side] = vocabulary.labels if isinstance(vocabulary, Listed) else vocabulary.dtype.name
    return state | {"roles": None if roles is None else roles.keywords()}


def from_state(state: Any) -> tuple[Counts, Roles | None]:
    version = state.get("version") if isinstance(state, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"this Comparison was stored in format version {version}, which is newer than the "
            f"{VERSION} that this n4m-metrics reads; upgrade n4m-metrics"
        )
    try:
        if version != VERSION:
            raise ValueError("it has no known version")
        return _read(state)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"this stored Comparison is damaged: {error!r}") from error


def _read(state: dict[str, Any]) -> tuple[Counts, Roles | None]:
    cells = state["cells"].astype(np.int64, casting="equiv")
    if cells.ndim != 2 or len(cells) != 3 or _checksum(cells) != state["checksum"]:
        raise ValueError("its cells do not match their checksum")
    vocabularies = [
        _vocabulary(state[side], keys) for side, keys in zip(SIDES, cells, strict=False)
    ]
    roles = None if state["roles"] is None else parse_roles(**state["roles"])
    if roles is None and cells.size:
        raise ValueError("it has cells but no settings")
    for side, vocabulary in enumerate(vocabularies):
        if roles and vocabulary.has_missing and roles.missing[side] == "error":
            raise ValueError("it has missing labels but no setting for them")
    return Counts.from_cells(list(cells), vocabularies), roles


def _vocabulary(stored: Any, keys: Any) -> Vocabulary:
    if isinstance(stored, str):
        dtype = np.dtype(stored)
        if dtype not in DTYPES:
            raise ValueError(f"its labels cannot be of type {stored}")
        vocabulary = Integers(dtype)
        if (vocabulary.decode(keys).astype(np.int64) != keys).any():
            raise ValueError(f"its labels do not fit {stored}")
        return vocabulary
    lowest = keys.min(initial=0)
    if stored.ndim != 1 or lowest < MISSING or keys.max(initial=MISSING) >= len(stored):
        raise ValueError("a cell has no label")
    if len(set(to_list(stored))) != len(stored):
        raise ValueError("a label is listed twice")
    return Listed(stored, bool(lowest == MISSING))
