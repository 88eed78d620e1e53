"""The `noise`, `drop` and `missing` keywords."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._native import NO_KEYS, Array, RoleKeys
from .objects import plain_label
from .policy import LABELS, Policy
from .vocabulary import MISSING, OTHER_KIND, Vocabulary, kind_of

SIDES = ("reference", "predicted")
_MISSING_CHOICES = ("error", "drop", "noise")


class Lookup(Protocol):
    has_missing: bool

    def key_of(self, label: Any) -> int | None: ...


class Roles(NamedTuple):
    """Each keyword's value for the two sides."""

    noise: tuple[Any, Any] = (None, None)
    drop: tuple[Any, Any] = (None, None)
    missing: tuple[str, str] = ("error", "error")

    def keys(self, vocabularies: Sequence[Lookup]) -> tuple[RoleKeys, RoleKeys]:
        """The keys that are noise, and those that are dropped."""
        if self is NO_ROLES:
            return NO_KEYS, NO_KEYS

        def of(role: str, side: int) -> tuple[int, ...]:
            label, vocabulary = getattr(self, role)[side], vocabularies[side]
            key = None if label is None else vocabulary.key_of(label)
            takes_missing = vocabulary.has_missing and self.missing[side] == role
            return (() if key is None else (key,)) + ((MISSING,) if takes_missing else ())

        return (of("noise", 0), of("noise", 1)), (of("drop", 0), of("drop", 1))

    def check_missing(
        self, side: int, name: str, keys: Array, vocabulary: Vocabulary, policy: Policy
    ) -> None:
        if vocabulary.has_missing and self.missing[side] == "error":
            policy.missing(name, int(np.count_nonzero(keys == MISSING)))

    def check_kinds(self, by_side: Sequence[Sequence[Vocabulary]]) -> None:
        """Refuse a label of a type that none of its sides has: -1 is never '-1'."""
        for role, labels in (("noise", self.noise), ("drop", self.drop)):
            for label in labels:
                if label is None:
                    continue
                kinds = [
                    v.kinds() for side in (0, 1) if labels[side] is label for v in by_side[side]
                ]
                possible = {kind_of(type(label)), OTHER_KIND}
                if all(found and possible.isdisjoint(found) for found in kinds):
                    raise TypeError(
                        f"{role}={label!r} could never match: the labels are "
                        f"{' and '.join(sorted(set().union(*kinds)))}; pass a label of that type"
                    )

    def check(
        self,
        names: Sequence[str],
        keys: Sequence[Array],
        vocabularies: Sequence[Vocabulary],
        policy: Policy,
    ) -> None:
        """Both checks, for one pair of labelings."""
        if vocabularies[0].has_missing or vocabularies[1].has_missing:
            for side in (0, 1):
                self.check_missing(side, names[side], keys[side], vocabularies[side], policy)
        if self is not NO_ROLES:
            self.check_kinds((vocabularies[:1], vocabularies[1:]))

    def joined(self, other: "Roles") -> "Roles":
        """The roles of a sum. A batch with missing="error" has no missing label, so it fits any."""
        pairs = list(zip(self.missing, other.missing, strict=True))
        clashes = [
            role for role in ("noise", "drop") if getattr(self, role) != getattr(other, role)
        ]
        if any({mine, theirs} == {"drop", "noise"} for mine, theirs in pairs):
            clashes.append("missing")
        for role in clashes:
            mine, theirs = (dict(zip(SIDES, getattr(r, role), strict=True)) for r in (self, other))
            raise ValueError(
                f"cannot add comparisons with different {role} settings: {mine} and {theirs}"
            )
        first, second = (theirs if mine == "error" else mine for mine, theirs in pairs)
        return self._replace(missing=(first, second))

    def keywords(self) -> dict[str, Any]:
        return {
            role: dict(zip(SIDES, values, strict=True)) for role, values in self._asdict().items()
        }


NO_ROLES = Roles()


def parse_roles(noise: Any, drop: Any, missing: Any) -> Roles:
    if noise is None and drop is None and type(missing) is str and missing == "error":
        return NO_ROLES
    roles = Roles(
        _labels("noise", noise), _labels("drop", drop), _by_side("missing", missing, "error")
    )
    for side in (0, 1):
        choice = roles.missing[side]
        if not isinstance(choice, str) or choice not in _MISSING_CHOICES:
            raise ValueError(f'missing must be "error", "drop" or "noise", not {choice!r}')
        if roles.noise[side] is not None and (roles.noise[side],) == (roles.drop[side],):
            raise ValueError(
                f"noise and drop are both {roles.noise[side]!r} for {SIDES[side]}; choose one"
            )
    return roles


def _by_side(name: str, value: Any, default: Any) -> tuple[Any, Any]:
    if isinstance(value, (str, int)) or not isinstance(value, Mapping):
        return value, value
    if unknown := [key for key in value if key not in SIDES]:
        raise ValueError(
            f'{name} has the key {unknown[0]!r}; its keys may be "reference" and "predicted"'
        )
    return value.get("reference", default), value.get("predicted", default)


def _labels(name: str, value: Any) -> tuple[Any, Any]:
    def label(given: Any) -> Any:
        if isinstance(given, (list, set)) or getattr(given, "ndim", False):
            raise TypeError(
                f'{name} takes one label, or one per side as {{"reference": ..., "predicted": ...}}'
            )
        plain = plain_label(given, name, LABELS)
        if plain is None and given is not None:
            raise ValueError(f'{name}={given!r} is a missing label; pass missing="{name}" instead')
        return (
            plain.item()
            if isinstance(plain, np.generic) and plain.dtype.kind not in "mM"
            else plain
        )

    if value is None:
        return None, None
    first, second = _by_side(name, value, None)
    return (label(first),) * 2 if first is second else (label(first), label(second))


def side_number(side: Any) -> int:
    if not isinstance(side, str) or side not in SIDES:
        raise ValueError(f'side must be "reference" or "predicted", not {side!r}')
    return SIDES.index(side)
