"""What an `ObjectMatch` keeps of its images."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import _native
from .._native import Array
from .._native.objects import Objects
from .._read.roles import Roles
from .._read.vocabulary import Vocabulary
from .counts import Counts


class Image(NamedTuple):
    """It keeps cells in place of the table, whose margins may span many unused ids."""

    cells: tuple[Array, Array, Array]
    vocabularies: Sequence[Vocabulary]
    objects: Objects

    @classmethod
    def of(cls, counts: Counts, roles: Roles) -> "Image":
        counts = counts.in_order()
        objects = Objects(_native.config(*roles.keys(counts.vocabularies)), counts.table)
        return cls(counts.table.cells(), counts.vocabularies, objects)

    def counts(self) -> Counts:
        return Counts.from_cells(self.cells, self.vocabularies)


Pool = list[Image] | tuple["Pool", "Pool"]
"""Images, or two pools end to end. Joining pools copies neither, so `sum` takes linear time."""


def images_in(pool: Pool) -> list[Image]:
    if isinstance(pool, list):
        return pool
    images: list[Image] = []
    waiting: list[Pool] = [pool]
    while waiting:
        part = waiting.pop()
        if isinstance(part, list):
            images += part
        else:
            waiting += reversed(part)
    return images
