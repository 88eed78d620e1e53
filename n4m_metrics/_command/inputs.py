"""Opens the files of a request, and pairs the reference with one prediction."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .._files import opening
from .._files.cells import fetch_cells
from .._files.choosing import Column, choose
from .._files.database import Database
from .._files.opening import Place
from .._files.pairing import count_cells
from .._files.source import SIDES, Array, Stored, Table, counted
from .._files.stores import array_as_table
from .._files.text import Dialect
from .arguments import Request, Side


class Paired(NamedTuple):
    arrays: Mapping[str, Stored]
    """What the library is given: the two sides, and perhaps `groups` and `weights`."""
    coloured: frozenset[str]
    """The sides whose labels stand for colours."""
    notes: list[str]
    """What was read, in words."""


def pair_images(request: Request, predicted: Place) -> tuple[dict[str, tuple[Place, Place]], str]:
    """The images of two folders by name, and a note on them."""
    folders = request.reference, predicted
    found = [opening.images_in(folder) for folder in folders]
    pairs = {name: (place, found[1][name]) for name, place in found[0].items() if name in found[1]}
    note = f"{folders[0]} and {folders[1]}: {counted(len(pairs), 'pair')} of images"
    for own, other in ((0, 1), (1, 0)):
        if alone := [name for name in found[own] if name not in pairs]:
            only = f"{folders[own]} has {counted(len(alone), 'image')} that {folders[other]} lacks"
            if not pairs:
                raise ValueError(f"{only}, such as {alone[0]!r}; images are paired by name")
            if request.sides[SIDES[other]].missing != "drop":
                raise ValueError(f"{only}, such as {alone[0]!r}; --missing drop leaves them out")
            note += f"; {only}"
    return pairs, note


class Inputs:
    """A file is read once, however many of its columns are scored in a row."""

    def __init__(self, database: Database, request: Request) -> None:
        self._database, self._request = database, request
        self._extras = {
            role: word
            for role, word in (("groups", request.by), ("weights", request.weights))
            if word is not None
        }
        self._tables: dict[tuple[str, Dialect], Table] = {}

    def _is_matrix_of_columns(self, array: Array, place: Place, side: Side) -> bool:
        """As `np.loadtxt` gives for a text file. Any other matrix is an image."""
        shape = array.values.shape
        if len(shape) != 2 or self._request.objects or place.suffix != ".npy":
            return False
        return shape[1] <= 2 or place.column is not None or side.ids is not None

    def _open(self, place: Place, side: Side) -> Array | Table:
        key = place.name, side.dialect
        if key in self._tables:
            return self._tables[key]
        wanted = {place.column, side.ids, *self._extras.values()}
        source = opening.read(
            self._database, place, side.dialect, side.ids, {*filter(None, wanted)}
        )
        if isinstance(source, Table):
            if not source.is_selection:
                self._tables[key] = source
            return source
        if source.values.dtype.names or self._is_matrix_of_columns(source, place, side):
            return array_as_table(self._database, source)
        if place.column is not None and source.name == place.name:
            raise ValueError(f"{place.name} is one array, and has no column {place.column!r}")
        return source

    def _as_table(self, source: Array | Table) -> Table:
        if isinstance(source, Table):
            return source
        if source.values.shape[1:] not in ((), (1,)):
            raise ValueError(f"{source.describe()}, cannot be paired with the rows of a table")
        return array_as_table(self._database, source)

    def pair(self, reference: Place, predicted: Place) -> Paired:
        request = self._request
        places = {"reference": reference, "predicted": predicted}
        sources = {side: self._open(places[side], request.sides[side]) for side in SIDES}
        tables = [source for source in sources.values() if isinstance(source, Table)]
        within: dict[str, Column] = {}
        for role, word in self._extras.items():
            if holder := next((table for table in tables if table.find(word) is not None), None):
                within[role] = Column(holder, holder.column(word))
            elif place := opening.locate(word):
                places[role], sources[role] = place, self._open(place, request.sides["reference"])
            else:
                known = "".join(
                    f"; for {t.name}, {t.list_columns()}" for t in dict.fromkeys(tables)
                )
                raise ValueError(f"there is no column or file {word!r} for the {role}{known}")

        arrays = {role: source for role, source in sources.items() if isinstance(source, Array)}
        if len(arrays) < len(sources):
            return self._pair_tables(places, sources, within)
        if any(side.ids is not None for side in request.sides.values()):
            raise ValueError(f"{reference.name} and {predicted.name} have no ids; leave out --id")
        if len({tuple(n for n in array.values.shape if n != 1) for array in arrays.values()}) > 1:
            described = "; ".join(array.describe() for array in arrays.values())
            raise ValueError(f"the shapes must be the same: {described}")
        # As vectors they pass the library's tests for one-hot masks and colours in disguise.
        is_flattened = request.by_position
        return Paired(
            {
                role: np.ravel(np.asarray(array.values)) if is_flattened else array.values
                for role, array in arrays.items()
            },
            frozenset(role for role, array in arrays.items() if array.is_colour),
            [array.describe() for array in arrays.values()],
        )

    def _pair_tables(
        self,
        places: Mapping[str, Place],
        sources: Mapping[str, Array | Table],
        within: Mapping[str, Column],
    ) -> Paired:
        """`within` are the groups and weights that are further columns of the two sides."""
        request, columns = self._request, {}
        if request.objects:
            raise ValueError("--objects needs images or arrays, not tables")
        for role, source in sources.items():
            table, place = self._as_table(source), places[role]
            side = request.sides.get(role, request.sides["reference"])
            # An array has had its dataset chosen already.
            column = place.column if table.name == place.name else None
            taken = [extra.at for extra in within.values() if extra.table is table]
            columns[role] = choose(self._database, table, column, side.ids, taken)
        all_columns, missing = {**columns, **within}, request.missing
        cells, how = count_cells(self._database, all_columns, missing, request.by_position)
        notes = [column.table.describe() for column in columns.values()]
        reference, predicted = (columns[side].table.title(columns[side].at) for side in SIDES)
        notes.append(f"{predicted} against {reference}, {how}")
        return Paired(fetch_cells(self._database, cells, all_columns, missing), frozenset(), notes)
