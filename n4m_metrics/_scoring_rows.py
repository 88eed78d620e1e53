"""From rows that are read and paired to columns of scores, for groups, batches and runs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _native
from ._count.joining import Joined
from ._native import Array
from ._native import groups as native
from ._options import Measures, Options, follow_label_order, measure_names, number
from ._read.column import Column
from ._read.roles import Keys, Roles
from ._read.rows import Rows
from ._read.vocabulary import MISSING, Integers

Found = dict[str, Array]
"""The columns that C gives: "n", "predicted_clusters", the measures and others."""


class Scorer(NamedTuple):
    """What a call asks of each of its rows."""

    measures: tuple[str, ...]
    roles: Roles
    options: Options
    undefined: float | None

    @classmethod
    def of(cls, measures: Measures, roles: Roles, options: Options, undefined: object) -> "Scorer":
        """Checks them all, before any label is read."""
        names = measure_names(measures)
        if not names:
            raise ValueError("measures is empty; name at least one, or pass n4m_metrics.MEASURES")
        options.config(measures=names)
        return cls(
            names, roles, options, None if undefined is None else number("undefined", undefined)
        )

    def _ordered(self, rows: Rows) -> Rows:
        if not follow_label_order(self.measures):
            return rows
        labelings = [column.in_order() for column in rows.columns[:2]]
        return rows._replace(columns=[*labelings, *rows.columns[2:]])

    def _keys(self, rows: Rows) -> Keys:
        self.roles.check(rows)
        return self.roles.keys(rows.vocabularies)

    def _config(self, keys: Keys) -> _native.Config:
        return self.options.config(keys, self.measures)

    def groups(self, rows: Rows) -> tuple[list[Column], Found]:
        """The columns after the two labelings make the groups. Also returns their sorted labels."""
        for name, column in zip(rows.names[2:], rows.columns[2:], strict=True):
            _refuse_missing_groups(name, column)
        rows = self._ordered(rows)
        reference, predicted, *by = rows.columns
        config, joined = self._config(self._keys(rows)), Joined(by)
        found = native.score_groups(
            config, reference.keys, predicted.keys, joined.keys, rows.weights
        )
        groups = joined.split(found.pop("group"))
        fit_int64 = isinstance(by[0].vocabulary, Integers) and by[0].keys.dtype != np.uint64
        if len(by) == 1 and fit_int64:
            return groups, found  # C has sorted them
        order = np.lexsort([column.compacted().in_order().keys for column in reversed(groups)])
        return [column.take(order) for column in groups], {k: v[order] for k, v in found.items()}

    def stack(self, rows: Rows) -> Found:
        """The first axis of the columns numbers the samples."""
        rows = self._ordered(rows)
        samples, *others = rows.columns[0].shape
        shape = samples, math.prod(others)
        reference, predicted = (column.keys.reshape(shape) for column in rows.columns)
        weights = None if rows.weights is None else rows.weights.reshape(shape)
        return native.score_batch(self._config(self._keys(rows)), reference, predicted, weights)

    def samples(self, samples: Sequence[Rows]) -> Found:
        """Samples whose noise and dropped labels have the same keys go to C together."""
        samples = list(map(self._ordered, samples))
        alike: dict[tuple[Keys, bool], list[int]] = defaultdict(list)
        keys_by_types: dict[tuple[object, ...], Keys] = {}
        for i, rows in enumerate(samples):
            if not rows.columns[0].keys.size:
                keys = Keys()  # an empty list says nothing of the labels' type
            elif all(isinstance(vocabulary, Integers) for vocabulary in rows.vocabularies):
                # Among integers, the keys and their checks follow from the types alone.
                types = tuple(column.keys.dtype for column in rows.columns)
                keys = keys_by_types[types] = keys_by_types.get(types) or self._keys(rows)
            else:
                keys = self._keys(rows)
            alike[keys, rows.weights is not None].append(i)

        parts = []
        for (keys, _), places in alike.items():
            chosen = [samples[i] for i in places]
            references, predictions = (
                [rows.columns[side].keys for rows in chosen] for side in (0, 1)
            )
            weights = [rows.weights for rows in chosen if rows.weights is not None] or None
            parts.append(native.score_samples(self._config(keys), references, predictions, weights))
        order = np.argsort(np.concatenate(list(alike.values())))
        return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}

    def scores(self, found: Found) -> Found:
        """The measures, in the order in which they were asked for."""
        if self.undefined is None:
            return {name: found[name] for name in self.measures}
        return {
            name: np.where(np.isnan(found[name]), self.undefined, found[name])
            for name in self.measures
        }


def _refuse_missing_groups(name: str, column: Column) -> None:
    if column.vocabulary.has_missing and (column.keys == MISSING).any():
        raise ValueError(
            f"{name} has no group for some items (None, NaN, null, masked, or an item that it "
            "lacks); fill in a group for them, such as with fillna, or leave those items out of "
            "every argument"
        )
