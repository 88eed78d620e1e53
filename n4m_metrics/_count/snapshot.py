"""What a result holds: raw counts and the roles under which they are read."""

import os
import threading
from collections.abc import Callable
from typing import NamedTuple

from .._read.roles import NO_ROLES, Keys, Roles
from .counts import Counts
from .sums import Sum


class View(NamedTuple):
    """Counts, and which of their keys are noise or dropped."""

    counts: Counts
    keys: Keys


class Snapshot:
    """It never changes, so readers take no lock. With no roles it is empty, and takes on any."""

    __slots__ = ("_sum", "_views", "roles")

    def __init__(self, counts: Counts | Sum, roles: Roles | None) -> None:
        self._sum = Sum(counts) if isinstance(counts, Counts) else counts
        self.roles = roles
        self._views: dict[bool, View] = {}

    def view(self, in_order: bool = False) -> View:
        """With `in_order`, the keys rise with the labels."""
        if (view := self._views.get(in_order)) is None:
            counts = self._sum.total().in_order() if in_order else self._sum.total()
            keys = (self.roles or NO_ROLES).keys(counts.vocabularies)
            view = self._views[in_order] = View(counts, keys)
        return view

    def plus(self, other: "Snapshot") -> "Snapshot":
        if self.roles is None or other.roles is None:
            return other if self.roles is None else self
        roles = self.roles.joined(other.roles)
        return Snapshot(self._sum.plus(other._sum), roles)


_swapping = threading.Lock()


def _renew_lock() -> None:
    """A child must not wait for a thread that stayed in its parent."""
    global _swapping
    _swapping = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


def update(owner: object, attribute: str, change: Callable[..., object]) -> None:
    """Replace an attribute by `change` of it, and again if another thread replaced it meanwhile."""
    while True:
        before = getattr(owner, attribute)
        after = change(before)
        with _swapping:
            if getattr(owner, attribute) is before:
                setattr(owner, attribute, after)
                return
