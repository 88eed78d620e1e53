"""Reading the arguments of a call together, so that one position means one item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._native import Array
from .column import AnyArray, Column, Remote, Shape, Source
from .containers import open_source, read_column, read_series, reader_of
from .dask_columns import check_same_order, compute_together
from .frames import read_pandas
from .items import Align, are_same_indexes, check_align, pair_items
from .labels import BOOLEANS, NUMBERS
from .lookalikes import refuse_lookalikes
from .policy import COUNTS, LABELS, Parts, Policy
from .shapes import common_shape, flatten
from .vocabulary import MISSING, Integers, Vocabulary

SIDES = ("reference", "predicted")


class Arguments(NamedTuple):
    """What a call was given, under the names that its errors use.

    `values` has the labelings, and then `followers` more columns such as `by`. Like the weights,
    those are looked up by the labelings' items and bring none of their own.
    """

    values: Sequence[object]
    names: Sequence[str] = SIDES
    weights: object = None
    align: Align = None
    policy: Policy = LABELS
    followers: int = 0

    def everything(self) -> tuple[list[object], list[str], list[Policy]]:
        """The values, names and policies, with the weights last."""
        values, names, policies = [*self.values], [*self.names], [self.policy] * len(self.values)
        if self.followers:
            policies[-self.followers :] = [Parts(self.policy)] * self.followers
        if self.weights is None:
            return values, names, policies
        return [*values, self.weights], [*names, "weights"], [*policies, COUNTS]

    def replaced(self, everything: Sequence[object]) -> "Arguments":
        """The same call with other values and weights, in the order of `everything`."""
        count = len(self.values)
        weights = None if self.weights is None else everything[count]
        return self._replace(values=everything[:count], weights=weights)


class Rows(NamedTuple):
    """Columns of one shape, in memory. `advice` adds to the error for missing labels."""

    columns: Sequence[Column]
    names: Sequence[str] = SIDES
    weights: Array | None = None
    advice: str = ""

    @property
    def vocabularies(self) -> list[Vocabulary]:
        return [column.vocabulary for column in self.columns]

    def flat(self) -> "Rows":
        """The same rows as vectors, in whichever order spares a copy."""
        if self.columns[0].keys.ndim == 1:
            return self
        weights = [] if self.weights is None else [self.weights]
        vectors = flatten([column.keys for column in self.columns] + weights)
        columns = list(map(Column, vectors, self.vocabularies))
        return Rows(columns, self.names, vectors[-1] if weights else None, self.advice)

    def items_with(self, column: int, key: int | None) -> int:
        """How many items have this key, or with None any key."""
        keys = self.columns[column].keys
        if key is None and self.weights is None:
            return keys.size
        if key is not None and keys.dtype == np.uint64:
            keys = keys.view(np.int64)
        has_it = np.broadcast_to(True, keys.shape) if key is None else keys == key
        return int((has_it if self.weights is None else self.weights[has_it]).sum())


class Paired(NamedTuple):
    """The arguments, weights last, checked and lined up but perhaps not yet in memory."""

    arguments: Arguments
    sources: Sequence[Source]
    shape: Shape
    advice: str = ""

    def remote_arrays(self) -> list[AnyArray]:
        return [source.array for source in self.sources if isinstance(source, Remote)]

    def rows(self) -> Rows:
        """Read all the sources into memory."""
        return self.layout().rows(self.sources)

    def layout(self) -> "Layout":
        _, names, policies = self.arguments.everything()
        has_weights = self.arguments.weights is not None
        return Layout(names, policies, has_weights, len(self.shape) == 1, self.advice)


class Layout(NamedTuple):
    """What it takes to read one block of each paired source. It holds no data."""

    names: Sequence[str]
    policies: Sequence[Policy]
    has_weights: bool
    is_flat: bool
    advice: str

    def rows(self, blocks: Sequence[object]) -> Rows:
        columns = list(map(read_column, blocks, self.names, self.policies))
        if self.is_flat:
            columns = [c if c.keys.ndim == 1 else c._replace(keys=c.keys[:, 0]) for c in columns]
        weights = as_counts(columns.pop(), "weights") if self.has_weights else None
        return Rows(columns, self.names[: len(columns)], weights, self.advice)


def pair(arguments: Arguments) -> Paired:
    """Open every argument, line up their items, and check their shapes."""
    values, names, policies = arguments.everything()
    policy, align = arguments.policy, arguments.align
    sources = list(map(open_source, values, names, policies))
    if Remote in map(type, sources):
        check_same_order(
            {n: s.array for n, s in zip(names, sources, strict=True) if isinstance(s, Remote)}
        )
    labelings, advice = len(arguments.values) - arguments.followers, ""
    if align is not None or any(source.axes for source in sources):
        check_align(align)
        align = "position" if policy.pairs_by_position else align
        sources, advice = pair_items(sources, names, labelings, align)
    shapes = [source.shape for source in sources]
    shape = shapes[0]
    if len(shape) != 1 or shapes.count(shape) != len(shapes):
        shape = common_shape(names, shapes, policy)
        if policy.refuses_lookalikes:
            refuse_lookalikes(sources[:labelings], names[:labelings], shape, policy.sample_axes)
    return Paired(arguments, sources, shape, advice)


def read_two(arguments: Arguments) -> Rows | None:
    """A short way to `read_rows` for the commonest call: two labelings in memory, and no more.
    It spares 10 µs. None, with nothing read, for any other call."""
    values, names, weights, align, policy, followers = arguments
    if weights is not None or align is not None or followers or len(values) != 2:
        return None
    first, second = values
    if not ((read_first := reader_of(first)) and (read_second := reader_of(second))):
        return None
    if read_first is read_second is read_series and are_same_indexes(first.index, second.index):  # type: ignore[attr-defined]
        read_first = read_second = read_pandas  # the indexes have nothing more to say
    one, other = read_first(first, names[0], policy), read_second(second, names[1], policy)
    shape = one.keys.shape
    if len(shape) == 1 and shape == other.keys.shape and not (one.axes or other.axes):
        return Rows([one, other], names)
    return pair(arguments.replaced([one, other])).rows()


def _computed(arguments: Arguments) -> Arguments:
    values, names, _ = arguments.everything()
    computed = compute_together(values, names, arguments.align)
    return arguments if computed is None else arguments.replaced(computed)


def read_rows(arguments: Arguments) -> Rows:
    """Read the arguments into memory, wherever they are, and pair them."""
    return read_two(arguments) or pair(_computed(arguments)).rows()


def read_columns(arguments: Arguments) -> list[Column]:
    """Read the arguments into memory, weights last, to pair some of them later."""
    return list(map(read_column, *_computed(arguments).everything()))


def as_counts(column: Column, name: str) -> Array:
    """Numbers for C, which refuses negative ones and too large a total."""
    keys, vocabulary = column.keys, column.vocabulary
    if isinstance(vocabulary, Integers):
        return keys
    if vocabulary.has_missing and (keys == MISSING).any():
        raise ValueError(f"{name} must have a number for every item, but some are missing")
    if kinds := vocabulary.kinds() - {NUMBERS, BOOLEANS}:
        raise TypeError(f"{name} must be whole numbers, not {kinds.pop()}")
    values = vocabulary.labels.tolist()
    for value in values:
        if value != int(value.real):
            COUNTS.fraction(name, value)
    return np.array([min(max(int(value.real), -1), 2**62) for value in values], np.int64)[keys]
