"""What a reader returns: a table of columns, or an array."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

SIDES = ("reference", "predicted")
MISSING_ADVICE = (
    "pass --missing drop to leave those items out, or --missing noise to count each as a cluster "
    "of its own"
)
_MAX_LISTED = 20


class Stored(Protocol):
    """An array in NumPy, HDF5 or Zarr."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[np.generic]: ...


@dataclass(frozen=True)
class Array:
    name: str
    """As the user wrote it."""
    values: Stored
    layout: str
    """How it was read, in words."""
    is_colour: bool = False

    def describe(self) -> str:
        shape = " x ".join(f"{length:,}" for length in self.values.shape)
        return f"{self.name}: {self.layout}, {shape} labels"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """As the user wrote it."""
    columns: Mapping[int, str]
    """Their names by position, from 0. The unnamed index of pandas and R has the name ""."""
    rows: int
    relation: Callable[[Collection[int]], str]
    """SQL for a relation with at least the given columns, which it calls c0, c1 and so on."""
    layout: str
    """How it was read, in words."""
    index: int | None = None
    """The column that the file itself marks as the names of its rows."""
    prefix: str = ""
    """Its path within its file, which the user may put before a column's name."""
    has_names: bool = True
    is_header_guessed: bool = False
    is_text: bool = False
    """Whether its cells are untyped text, which may be padded, empty or NA."""
    is_selection: bool = False
    """Whether it holds only the datasets that were asked for, of a file that may have others."""
    blank_rows: int = 0
    blank_condition: str = "false"

    def find(self, wanted: str) -> int | None:
        """A column by its name, by that name in another case, or by its number from 1."""
        wanted = wanted.removeprefix(self.prefix).strip()
        for same in (str, str.casefold):
            found = [at for at, name in self.columns.items() if same(name) == same(wanted)]
            if len(found) > 1:
                raise ValueError(
                    f"{self.name} has {len(found)} columns named {wanted!r}; give the number of "
                    f"one, such as {found[0] + 1}"
                )
            if found:
                return found[0]
        return int(wanted) - 1 if wanted.isdecimal() and int(wanted) - 1 in self.columns else None

    def column(self, wanted: str) -> int:
        found = self.find(wanted)
        if found is None:
            raise ValueError(f"{self.name} has no column {wanted!r}; {self.list_columns()}")
        return found

    def title(self, column: int) -> str:
        if not self.has_names:
            return f"column {column + 1}"
        return repr(self.columns[column]) if self.columns[column] else "the unnamed index"

    def list_columns(self) -> str:
        if not self.has_names:
            return f"it has no header, so its columns are {listing(self.columns.values())}"
        return f"its columns are {listing(map(self.title, self.columns))}"

    def describe(self) -> str:
        rows = counted(self.rows - self.blank_rows, "row")
        blank = f" and {self.blank_rows:,} blank" if self.blank_rows else ""
        columns = counted(len(self.columns), "column")
        if self.has_names:
            columns = (
                f"column{'s' * (len(self.columns) > 1)} {listing(map(self.title, self.columns))}"
            )
        return f"{self.name}: {self.layout}, {rows}{blank}, {columns}"

    def cleaned(self, expression: str) -> str:
        """SQL for a cell's value. Accents that macOS stores apart from their letters are joined."""
        if not self.is_text:
            return expression
        return f"nullif(nullif(nfc_normalize(trim({expression})), ''), 'NA')"


def numbered(count: int) -> dict[int, str]:
    """Names for columns that have none."""
    return {at: str(at + 1) for at in range(count)}


def listing(names: Iterable[str]) -> str:
    listed = list(names)
    rest = len(listed) - _MAX_LISTED
    return ", ".join(listed[:_MAX_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
