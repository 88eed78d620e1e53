"""What the conversion refuses, and in which words."""

from collections.abc import Sequence
from typing import Any, NoReturn

Shape = tuple[int, ...]
ARGMAX_HINT = (
    "for rows of probabilities or one-hot rows, pass .argmax(axis=-1); for a mask, .ravel()"
)


class Policy:
    pairs_by_position = False
    """Whether to ignore pandas indexes."""

    def nested(self, name: str, values: Sequence[Any]) -> None:
        """Sees a list of lists, which is about to be refused."""

    def check_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> None:
        """Sees the shapes of any arguments that are not all vectors of one length."""

    def unequal_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> NoReturn:
        if all(len(shape) == 1 for shape in shapes):
            raise ValueError(
                f"{names[0]} has {shapes[0][0]} items and {names[1]} has {shapes[1][0]}; "
                "they must describe the same items"
            )
        raise ValueError(
            f"{names[0]} has shape {shapes[0]} and {names[1]} has shape {shapes[1]}; "
            f"they must be the same ({ARGMAX_HINT})"
        )

    def fraction(self, name: str, value: Any) -> None:
        """If this returns, fractions are taken as labels."""
        raise ValueError(
            f"{name} holds {value}: these look like scores, not labels, which must be whole "
            f"numbers if they are floats ({ARGMAX_HINT})"
        )

    def infinity(self, name: str, value: Any) -> NoReturn:
        raise ValueError(f"{name} holds {value}; an infinite float is not a label")

    def missing(self, name: str, count: int) -> NoReturn:
        raise ValueError(
            f"{name} has {count} missing label{'s' * (count != 1)} (None, NaN, null, masked, or an "
            'item that only the other side has); pass missing="drop" to leave those items out, or '
            'missing="noise" to count each as a cluster of its own'
        )


class CountPolicy(Policy):
    def fraction(self, name: str, value: Any) -> NoReturn:
        raise ValueError(f"{name} must be whole numbers, 0 or more, but holds {value}")

    def infinity(self, name: str, value: Any) -> NoReturn:
        self.fraction(name, value)


LABELS = Policy()
COUNTS = CountPolicy()
