"""The contingency table, and the calls that count several labelings themselves."""

from collections.abc import Sequence
from typing import Self

from ._extension import new_table, score_table, update_table
from .calls import Handle, Result, call
from .configs import Config
from .library import Array, constant, lib
from .measures import measure_name

_INTERVAL = ("estimate", "low", "high")


class Table(Handle):
    """A contingency table of integer keys."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(new_table())

    def update(self, reference: Array, predicted: Array, counts: Array | None) -> Self:
        update_table(self, reference, predicted, counts)
        return self

    def add_table(self, counts: Array, first_reference: int = 0, first_predicted: int = 0) -> Self:
        call(lib.n4m_contingency_add_table, self, counts, first_reference, first_predicted)
        return self

    def merge(self, other: "Table") -> Self:
        call(lib.n4m_contingency_merge, self, other)
        return self

    def freeze(self) -> None:
        call(lib.n4m_contingency_freeze, self)

    def cells(self) -> tuple[Array, Array, Array]:
        return Result(lib.n4m_contingency_export, self).cells()

    def margin(self, side: int) -> tuple[Array, Array]:
        """The keys of one side in order, and their sizes."""
        result = Result(lib.n4m_contingency_margin, self, side)
        return result.array("label"), result.array("size")

    def summary(self, config: Config, names: Sequence[str]) -> dict[str, int]:
        result = Result(lib.n4m_contingency_summary, config, self)
        return {name: int(result.scalar(name)) for name in names}

    def scores(self, config: Config, names: Sequence[str]) -> dict[str, float]:
        found = score_table(config, self)
        return {name: found[name] for name in names}

    def pair_counts(self) -> Array:
        return Result(lib.n4m_preflight_pair_counts, None, self).array("pairs")

    def matching(self, config: Config, majority: bool) -> tuple[Array, Array, Array]:
        method = constant("N4M_MATCHING_MAJORITY" if majority else "N4M_MATCHING_ONE_TO_ONE")
        return Result(lib.n4m_preflight_matching, config, self, method).cells()

    def clusters(self, config: Config, side: int) -> dict[str, Array]:
        return Result(lib.n4m_preflight_clusters, config, self, side).columns()

    def interval(self, config: Config, measure: str, level: float) -> dict[str, float]:
        result = Result(lib.n4m_preflight_interval, config, self, measure_name(measure), level)
        return result.scalars(_INTERVAL)


def difference(
    config: Config, measure: str, level: float, labelings: Sequence[Array], weights: Array | None
) -> dict[str, float]:
    """The labelings are the reference and two predictions."""
    name = measure_name(measure)
    result = Result(lib.n4m_preflight_difference, config, name, level, *labelings, weights)
    return result.scalars(_INTERVAL)


def pairwise(
    config: Config, measure: str, labelings: Sequence[Array], references: int, weights: Array | None
) -> Array:
    """The labelings after the first `references`, if there are any, are the predictions."""
    rows, columns = list(labelings[:references]), list(labelings[references:])
    sides = rows, len(rows), columns or None, len(columns)
    result = Result(lib.n4m_preflight_pairwise, config, measure_name(measure), *sides, weights)
    return result.array("scores")
