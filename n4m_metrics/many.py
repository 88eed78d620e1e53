"""Comparisons among more than two labelings."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from . import _native, _options
from ._labels.containers import Column, frame_columns, read_column, to_host
from ._labels.pairing import Rows, read_rows
from ._labels.policy import LABELS
from ._labels.roles import Roles, parse_roles
from ._labels.vocabulary import MISSING, listed, recode
from ._native import Array, RoleKeys
from .comparison import Align, Average, Missing, compare


class Difference(NamedTuple):
    """A difference between two scores, and its paired confidence interval."""

    difference: float
    low: float
    high: float


def _share_keys(
    rows: Rows, names: Sequence[str], roles: Roles, by_side: tuple[range, range]
) -> tuple[list[Array], tuple[RoleKeys, RoleKeys]]:
    """C takes one set of noise and dropped keys for a whole side, so give each such label the same
    key in every labeling. `by_side` says which labelings serve on which side."""
    keys, vocabularies, _ = rows
    for side, members in enumerate(by_side):
        for i in members:
            roles.check_missing(side, names[i], keys[i], vocabularies[i], LABELS)
    roles.check_kinds([[vocabularies[i] for i in members] for members in by_side])
    special = list(
        dict.fromkeys(label for label in (*roles.noise, *roles.drop) if label is not None)
    )
    own_keys = [[vocabulary.key_of(label) for label in special] for vocabulary in vocabularies]
    any_missing = any(vocabulary.has_missing for vocabulary in vocabularies)
    if not any_missing and all(found == own_keys[0] for found in own_keys):
        return keys, roles.keys([vocabularies[0]] * 2)

    shared = []
    for labels in zip(keys, vocabularies, strict=True):
        codes, vocabulary = listed(labels)
        new_keys = np.arange(len(vocabulary.labels), dtype=np.int32)
        for number, label in enumerate(special):
            if (key := vocabulary.key_of(label)) is not None:
                new_keys[key] = MISSING - 1 - number
        shared.append(recode(codes, new_keys))
    return shared, roles.keys([_SharedKeys(special)] * 2)


class _SharedKeys:
    has_missing = True

    def __init__(self, special: list[Any]) -> None:
        self._special = special

    def key_of(self, label: Any) -> int:
        return MISSING - 1 - self._special.index(label)


def _labelings(collection: Any, name: str) -> dict[str, Any]:
    """The members, under the names that messages give them."""
    if isinstance(collection, Mapping):
        found = {f"{name}[{key!r}]": labeling for key, labeling in collection.items()}
    else:
        if (members := frame_columns(collection)) is None:
            if isinstance(collection, (str, bytes, Set)) or not isinstance(collection, Iterable):
                raise TypeError(
                    f"{name} must be a sequence of labelings, not {type(collection).__name__}"
                )
            members = list(to_host(collection) if hasattr(collection, "__dlpack__") else collection)
        found = {f"{name}[{i}]": labeling for i, labeling in enumerate(members)}
    if not found:
        raise ValueError(f"{name} holds no labeling")
    return found


def pairwise(
    labelings: Any,
    others: Any = None,
    *,
    measure: str = "adjusted_rand_index",
    average: Average = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> Array:
    """Score every pair of labelings.

    Parameters
    ----------
    labelings
        An (m, n) array, a sequence of labelings, or a frame or dict with one per column.
    others
        A second collection, to serve as the predictions.
    measure, average, base, beta
        As in `Comparison.scores`.
    weights, noise, drop, missing, align
        As in `compare`. They apply to each pair on its own.

    Returns
    -------
    A matrix whose entry [i, j] has labeling i as the reference.

    Examples
    --------
    >>> pairwise([[0, 0, 1, 1], [5, 5, 7, 7], [0, 1, 0, 1]])[0].tolist()
    [1.0, 1.0, -0.5]
    """
    roles = parse_roles(noise, drop, missing)
    _options.config(average=average, base=base, beta=beta, measures=(measure,))
    named = _labelings(labelings, "labelings")
    count = len(named)
    named |= {} if others is None else _labelings(others, "others")
    by_side = range(count), range(0 if others is None else count, len(named))
    columns = [Column(*read_column(labeling, name, LABELS)) for name, labeling in named.items()]

    if "noise" in roles.missing and (
        align == "index" or any(isinstance(c.items, list) for c in columns)
    ):
        # Each pair has items of its own: one that neither labeling has must not count as noise.
        def score(i: int, j: int) -> float:
            found = compare(
                columns[i], columns[j], weights=weights, align=align, **roles.keywords()
            )
            return found.scores(measure, average=average, base=base, beta=beta)[measure]

        return np.array([[score(i, j) for j in by_side[1]] for i in by_side[0]])

    rows = read_rows(columns, list(named), weights, align, LABELS)
    keys, role_keys = _share_keys(rows, list(named), roles, by_side)
    config = _options.config(role_keys, average, base, beta)
    return _native.pairwise(config, measure, keys, count, rows[2])


def difference(
    reference: Any,
    predicted_a: Any,
    predicted_b: Any,
    measure: str = "adjusted_rand_index",
    level: float = 0.95,
    *,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> Difference:
    """The score of `predicted_a` minus that of `predicted_b`, with a paired jackknife interval.

    The items are the same in both scores, so this is usually much narrower than the two
    intervals of `Comparison.interval` suggest, and it is refused in the same cases. An item that
    either prediction drops is left out of both. The keywords are those of `compare`.

    Examples
    --------
    >>> found = difference([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 0], [0, 1, 1, 1, 0, 0],
    ...                    weights=[80, 15, 5, 80, 15, 5])
    >>> [round(value, 2) for value in found]
    [0.45, 0.32, 0.58]
    """
    roles = parse_roles(noise, drop, missing)
    names = ("reference", "predicted_a", "predicted_b")
    rows = read_rows((reference, predicted_a, predicted_b), names, weights, align, LABELS)
    keys, role_keys = _share_keys(rows, names, roles, (range(1), range(1, 3)))
    level = _options.number("level", level)
    return Difference(
        *_native.difference(_options.config(role_keys), measure, level, keys, rows[2]).values()
    )
