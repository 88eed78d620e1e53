"""The `noise`, `drop` and `missing` keywords."""

import functools
from collections.abc import Mapping, Sequence, Set
from typing import Literal, NamedTuple, Protocol

import numpy as np

from .._native import NO_KEYS, RoleKeys, types_of
from .containers import to_host
from .labels import (
    BOOLEANS,
    DATES,
    NUMBERS,
    OTHER_KIND,
    SETS,
    TUPLES,
    ZONED_DATES,
    Label,
    identity,
    kind_of,
    to_list,
)
from .libraries import is_tensor
from .objects import plain_label
from .policy import LABELS, Policy
from .rows import SIDES
from .spelling import spellings
from .vocabulary import MISSING, Integers, Vocabulary

Side = Literal["reference", "predicted"]
Missing = str | Mapping[str, str]
LabelsBySide = tuple[tuple[Label, ...], tuple[Label, ...]]
Simple = tuple[object, ...]

_NO_LABELS: LabelsBySide = ((), ())
_MISSING_CHOICES = ("error", "drop", "noise")
_SAMPLED_TRUTH_SHARE = 0.1
"""A reference that lacks this share of the items may well be a sample."""


class Counted(Protocol):
    """Rows, or their counts."""

    @property
    def names(self) -> Sequence[str]: ...
    @property
    def vocabularies(self) -> Sequence[Vocabulary]: ...
    @property
    def advice(self) -> str: ...
    def items_with(self, column: int, key: int | None) -> int: ...


class Keys(NamedTuple):
    """The keys that C takes for each role."""

    noise: RoleKeys = NO_KEYS
    drop: RoleKeys = NO_KEYS


NO_ROLE_KEYS = Keys()


class Roles(NamedTuple):
    """Each keyword's value for the two sides."""

    noise: LabelsBySide = _NO_LABELS
    drop: LabelsBySide = _NO_LABELS
    missing: tuple[str, str] = ("error", "error")

    def labels(self, role: str) -> LabelsBySide:
        return self.noise if role == "noise" else self.drop

    def keys_of(self, role: str, side: int, vocabulary: Vocabulary) -> tuple[int, ...]:
        labels = self.labels(role)[side]
        keys = [key for key in vocabulary.keys_of(labels) if key is not None] if labels else []
        return (
            (*keys, MISSING) if vocabulary.has_missing and self.missing[side] == role else (*keys,)
        )

    def keys(self, vocabularies: Sequence[Vocabulary]) -> Keys:
        if self is NO_ROLES:
            return NO_ROLE_KEYS
        reference, predicted = vocabularies[:2]
        return Keys(
            (self.keys_of("noise", 0, reference), self.keys_of("noise", 1, predicted)),
            (self.keys_of("drop", 0, reference), self.keys_of("drop", 1, predicted)),
        )

    def check(
        self,
        counted: Counted,
        by_side: Sequence[Sequence[int]] = ((0,), (1,)),
        policy: Policy = LABELS,
    ) -> None:
        """Refuse missing labels that have no role, and role labels that cannot be what was meant.
        `by_side` says which of the labelings serve on which side."""
        vocabularies = counted.vocabularies
        for side, members in enumerate(by_side):
            for i in members:
                if vocabularies[i].has_missing and self.missing[side] == "error":
                    _refuse_missing(counted, i, policy)
        if self is not NO_ROLES:
            check_labels("noise", self.noise, counted, by_side)
            check_labels("drop", self.drop, counted, by_side)

    def joined(self, other: "Roles") -> "Roles":
        """The roles of a sum. A batch with missing="error" has no missing label, so it fits any."""
        if other is self:
            return self
        pairs = list(zip(self.missing, other.missing, strict=True))
        clashes = [
            role
            for role in ("noise", "drop")
            if _identities(self.labels(role)) != _identities(other.labels(role))
        ]
        if any({mine, theirs} == {"drop", "noise"} for mine, theirs in pairs):
            clashes.append("missing")
        for role in clashes:
            raise ValueError(
                f"cannot add comparisons with different {role} settings: "
                f"{self.keywords()[role]} and {other.keywords()[role]}"
            )
        first, second = (theirs if mine == "error" else mine for mine, theirs in pairs)
        return self._replace(missing=(first, second))

    def keywords(self) -> dict[str, dict[str, object]]:
        """The arguments of `parse_roles` that give these roles."""
        return {
            "noise": dict(zip(SIDES, map(list, self.noise), strict=True)),
            "drop": dict(zip(SIDES, map(list, self.drop), strict=True)),
            "missing": dict(zip(SIDES, self.missing, strict=True)),
        }


NO_ROLES = Roles()


def _identities(labels: LabelsBySide) -> list[set[object]]:
    return [set(map(identity, own)) for own in labels]


def _are_integers(labels: LabelsBySide) -> bool:
    return types_of(labels[0] + labels[1]) <= {int}


def _refuse_missing(counted: Counted, column: int, policy: Policy) -> None:
    if not (count := counted.items_with(column, MISSING)):
        return
    advice, name = counted.advice, counted.names[column]
    is_many = count >= max(2, _SAMPLED_TRUTH_SHARE * counted.items_with(column, None))
    if name == SIDES[0] and is_many and not advice:
        advice = (
            ". If the reference is a sample of whole clusters, dropping the rest hides false "
            'merges: use compare(..., missing={"reference": "drop"}).estimate(...) instead'
        )
    policy.missing(name, count, advice)


def check_labels(
    role: str, labels: LabelsBySide, counted: Counted, by_side: Sequence[Sequence[int]]
) -> None:
    """Refuse a label that would silently match nothing, or the wrong thing: -1 is never '-1'."""
    if labels == _NO_LABELS:
        return
    if _are_integers(labels) and all(isinstance(v, Integers) for v in counted.vocabularies):
        return  # they are of one kind, and have no other spelling
    given = _identities(labels)
    kinds = {i: _kinds_in(counted, i) for members in by_side for i in members}
    for side, members in enumerate(by_side):
        for label in labels[side]:
            sides = [other for other in (0, 1) if identity(label) in given[other]]
            found = {i: kinds[i] for other in sides for i in by_side[other] if kinds[i]}
            is_any_empty = len(found) < len({i for other in sides for i in by_side[other]})
            _check_kind(role, label, set().union(*found.values()), is_any_empty, given[side])
        for i in members:
            _check_spellings(role, labels[side], counted, i, kinds[i])


def _kinds_in(counted: Counted, column: int) -> set[str]:
    """A side with no items fits any label, whatever its container's type."""
    return counted.vocabularies[column].kinds() if counted.items_with(column, None) else set()


def _check_kind(
    role: str, label: Label, kinds: set[str], is_any_empty: bool, given: set[object]
) -> None:
    kind = kind_of(label)
    if kind == BOOLEANS and kinds - {BOOLEANS}:
        raise TypeError(
            f"{role}={label!r} would mean the label {label!r}, and the labels are not booleans; "
            f"pass the label itself, such as {role}=-1"
        )
    other_zoning = {DATES: ZONED_DATES, ZONED_DATES: DATES}.get(kind)
    possible = {kind, OTHER_KIND, BOOLEANS if kind == NUMBERS else kind}
    is_possible = is_any_empty or not kinds or not possible.isdisjoint(kinds)
    if other_zoning in kinds and is_possible and kind in kinds:
        raise TypeError(
            f"{role}={label!r} can match only one side, as only some labels have a time zone; "
            'pass a label for each, as {"reference": ..., "predicted": ...}'
        )
    if not is_possible and given.isdisjoint(map(identity, spellings(label))):
        raise TypeError(
            f"{role}={label!r} could never match: the labels are {' and '.join(sorted(kinds))}; "
            f"pass a label of that type{', or several in a list' * (kind in (TUPLES, SETS))}"
        )


def _check_spellings(
    role: str, labels: Sequence[Label], counted: Counted, column: int, kinds: set[str]
) -> None:
    def held(wanted: Sequence[Label]) -> list[Label]:
        keys = counted.vocabularies[column].keys_of(wanted)
        found = zip(wanted, keys, strict=True)
        return [
            label for label, key in found if key is not None and counted.items_with(column, key)
        ]

    given = set(map(identity, labels))
    spelt = {
        form: label
        for label in labels
        if kinds - {kind_of(label)}
        for form in spellings(label)
        if kind_of(form) in kinds and identity(form) not in given
    }
    for form in held(list(spelt)):
        if not held([label := spelt[form]]):
            name = counted.names[column]
            raise TypeError(
                f"{role}={label!r} could never match in {name}, which holds {form!r}; pass "
                f"{role}={[label, form]!r} for both, or a label for each side as "
                '{"reference": ..., "predicted": ...}'
            )


def parse_roles(noise: object, drop: object, missing: object, policy: Policy = LABELS) -> Roles:
    if noise is None and drop is None and type(missing) is str and missing == "error":
        return NO_ROLES
    if policy is LABELS and (simple := simple_keywords(noise, drop, missing)) is not None:
        return parse_simple_roles(simple)
    return _parse_roles(noise, drop, missing, policy)


def simple_keywords(noise: object, drop: object, missing: object) -> Simple | None:
    """The keywords as the key of a cache, if they give at most one plain integer for each side.
    Only for those does equality mean the same: 1 equals True and 1.0."""
    if type(missing) is not str:
        return None
    frozen: list[object] = [missing]
    for value in (noise, drop):
        if type(value) is dict:
            for label in value.values():
                if type(label) is not int:
                    return None
            value = tuple(value.items())
        elif value is not None and type(value) is not int:
            return None
        frozen.append(value)
    return tuple(frozen)


@functools.lru_cache(maxsize=256)
def parse_simple_roles(simple: Simple) -> Roles:
    missing, noise, drop = (dict(value) if isinstance(value, tuple) else value for value in simple)
    return _parse_roles(noise, drop, missing, LABELS)


def _parse_roles(noise: object, drop: object, missing: object, policy: Policy) -> Roles:
    choices = _by_side("missing", missing, "error")
    for choice in choices:
        if not isinstance(choice, str) or choice not in _MISSING_CHOICES:
            raise ValueError(f'missing must be "error", "drop" or "noise", not {choice!r}')
    roles = Roles(
        parse_labels("noise", noise, policy),
        parse_labels("drop", drop, policy),
        (str(choices[0]), str(choices[1])),
    )
    for side, dropped in enumerate(_identities(roles.drop)):
        for label in roles.noise[side]:
            if identity(label) in dropped:
                raise ValueError(f"noise and drop are both {label!r} for {SIDES[side]}; choose one")
    return roles


def _by_side(name: str, value: object, default: object) -> tuple[object, object]:
    if isinstance(value, (str, int)) or not isinstance(value, Mapping):
        return value, value
    if unknown := [key for key in value if key not in SIDES]:
        raise ValueError(
            f'{name} has the key {unknown[0]!r}; its keys may be "reference" and "predicted"'
        )
    return value.get("reference", default), value.get("predicted", default)


def parse_labels(name: str, value: object, policy: Policy = LABELS) -> LabelsBySide:
    """A keyword that takes no label, one or several, for both sides or in a dict by side."""
    if value is None:
        return _NO_LABELS
    reference, predicted = _by_side(name, value, None)
    return _labels(name, reference, policy), _labels(name, predicted, policy)


def _labels(name: str, value: object, policy: Policy) -> tuple[Label, ...]:
    """A tuple is one compound label."""
    if value is None:
        return ()
    if getattr(value, "ndim", 0) and (isinstance(value, np.ndarray) or is_tensor(value)):
        value = to_list(to_host(value).ravel())
    is_several = isinstance(value, (list, Set, range)) or len(getattr(value, "shape", ())) == 1
    labels: dict[object, Label] = {}
    for given in value if is_several else [value]:  # type: ignore[attr-defined]
        if (label := plain_label(given, name, policy)) is None:
            raise ValueError(f'{name}={given!r} is a missing label; pass missing="{name}" instead')
        if isinstance(label, np.generic) and label.dtype.kind not in "mM":
            label = label.item()
        labels.setdefault(identity(label), label)
    return tuple(labels.values())


def side_number(side: object) -> int:
    if not isinstance(side, str) or side not in SIDES:
        raise ValueError(f'side must be "reference" or "predicted", not {side!r}')
    return SIDES.index(side)
