"""The stored form of counts and roles: a dict of plain values and arrays, described in
docs/large-data.md. A change to it needs a new version and a reader for the old one."""

import contextlib
import datetime
import enum
import numbers
import uuid
import zlib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from . import _native
from ._count.counts import Counts
from ._count.snapshot import Snapshot
from ._native import Array
from ._read.arrays import read_array
from ._read.labels import Time, are_plain, identity, to_list
from ._read.policy import ANY_VALUES
from ._read.roles import parse_roles
from ._read.rows import SIDES
from ._read.vocabulary import MISSING, Integers, Listed, Vocabulary, recode

State = dict[str, Any]
"""What `pickle` hands back, which may have been damaged into anything."""

VERSION = 2


def _spell(value: object) -> str:
    """Text for a stored value that every process and every version will spell alike. An object of
    an unknown class is only noted; `_checksum` covers what it does to the scores."""
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            values = value.tolist()
            is_simple = set(map(type, values)) != {tuple} and are_plain(values)
            return ascii(values) if is_simple else _spell(values)
        little = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
        return f"{little.dtype.str}{little.shape}{zlib.crc32(little.ravel().view(np.uint8).data)}"
    if isinstance(value, Mapping):
        return _spell(sorted(value.items(), key=lambda entry: entry[0]))
    if isinstance(value, (list, tuple, frozenset)):
        parts = list(map(_spell, value))
        return f"({','.join(sorted(parts) if isinstance(value, frozenset) else parts)})"
    return _spell_label(value)


def _spell_label(label: object) -> str:
    if isinstance(label, enum.Enum):
        return f"enum {label.name!a}"
    if isinstance(time := identity(label), Time):
        return f"{time.kind} {time.months} {time.attoseconds}"
    if isinstance(label, (str, bytes)):
        return ascii(str.__str__(label) if isinstance(label, str) else bytes(label))
    if isinstance(label, (numbers.Integral, np.bool_)):
        return str(int(label))
    if isinstance(label, (float, np.floating)):
        return float(label).hex()
    if label is None or isinstance(label, (Decimal, numbers.Rational, datetime.time, uuid.UUID)):
        return str(label)
    return "object"


def checksum(state: Mapping[str, object]) -> int:
    """The CRC-32 of every entry but the checksum itself."""
    return zlib.crc32(_spell({k: v for k, v in state.items() if k != "checksum"}).encode())


@contextlib.contextmanager
def opening(state: object, kind: str, newest: int) -> Iterator[int]:
    """Gives the state's version, and turns any failure to read it into one ValueError."""
    version = state.get("version") if isinstance(state, dict) else None
    if isinstance(version, int) and version > newest:
        raise ValueError(
            f"this {kind} was stored in format version {version}, which is newer than the "
            f"{newest} that this n4m-metrics reads; upgrade n4m-metrics"
        )
    try:
        if not isinstance(version, int) or version < 1:
            raise ValueError("it has no known version")
        yield version
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"this stored {kind} is damaged: {error!r}") from error


def counts_state(counts: Counts) -> State:
    """Pass counts that are `in_order`, since those hold no label that was masked or unused."""
    state: State = {"cells": np.stack(counts.table.cells()), "ranks": {}}
    for side, vocabulary in zip(SIDES, counts.vocabularies, strict=True):
        if isinstance(vocabulary, Listed):
            state[side], state["ranks"][side] = vocabulary.labels, vocabulary.ranks
        else:
            state[side], state["ranks"][side] = vocabulary.dtype.name, None
    return state


def read_counts(state: State) -> Counts:
    cells = state["cells"].astype(np.int64, casting="equiv")
    if cells.ndim != 2 or len(cells) != 3:
        raise ValueError("its cells are not three rows")
    ranks = state.get("ranks", {})
    vocabularies = []
    for number, side in enumerate(SIDES):
        cells[number], vocabulary = _read_side(cells[number], state[side], ranks.get(side))
        vocabularies.append(vocabulary)
    return Counts.from_cells(list(cells), vocabularies)


def _read_side(keys: Array, stored: str | Array, ranks: Array | None) -> tuple[Array, Vocabulary]:
    if isinstance(stored, str):
        if (dtype := np.dtype(stored)) not in _native.DTYPES:
            raise ValueError(f"its labels cannot be of type {stored}")
        if (Integers(dtype).decode(keys).astype(np.int64) != keys).any():
            raise ValueError(f"its labels do not fit {stored}")
        return keys, Integers(dtype)
    if (
        stored.ndim != 1
        or not keys.min(initial=0) >= MISSING
        or keys.max(initial=-1) >= len(stored)
    ):
        raise ValueError("a cell has no label")
    if len(set(to_list(stored))) != len(stored):
        raise ValueError("a label is listed twice")
    # Version 1 kept some equal labels apart, such as tuples with a NaN. Reading joins them.
    new_keys, vocabulary = read_array(stored, "a stored label", ANY_VALUES).listed()
    keys = recode(keys, new_keys)
    return keys, Listed(vocabulary.labels, bool((keys == MISSING).any()), ranks)


def to_state(snapshot: Snapshot) -> State:
    view = snapshot.view(in_order=True)
    roles = None if snapshot.roles is None else snapshot.roles.keywords()
    state = {"version": VERSION, **counts_state(view.counts), "roles": roles}
    return state | {"checksum": _checksum(state, snapshot, True)}


def _checksum(state: State, snapshot: Snapshot, in_order: bool) -> int:
    """With the keys that the roles select, which ties labels of any class to their roles."""
    selected = [[sorted(own) for own in role] for role in snapshot.view(in_order).keys]
    return checksum({**state, "selected": selected})


def from_state(state: State) -> Snapshot:
    with opening(state, "Comparison", VERSION) as version:
        keywords = state["roles"]
        if version == 1:
            if zlib.crc32(np.ascontiguousarray(state["cells"], "<i8").data) != state["checksum"]:
                raise ValueError("its cells do not match their checksum")
            keywords = keywords and {**keywords, **_listed_roles(keywords)}
        counts = read_counts(state)
        roles = None if keywords is None else parse_roles(**keywords, policy=ANY_VALUES)
        snapshot = Snapshot(counts, roles)
        if version > 1 and _checksum(state, snapshot, False) != state["checksum"]:
            raise ValueError("its contents do not match their checksum")
        if roles is None and state["cells"].size:
            raise ValueError("it has cells but no settings")
        for side, vocabulary in enumerate(counts.vocabularies):
            if roles and vocabulary.has_missing and roles.missing[side] == "error":
                raise ValueError("it has missing labels but no setting for them")
        return snapshot


def _listed_roles(keywords: State) -> State:
    """Version 1 has one label or None for each side, where later ones have a list."""
    return {
        role: {side: [] if label is None else [label] for side, label in keywords[role].items()}
        for role in ("noise", "drop")
    }
