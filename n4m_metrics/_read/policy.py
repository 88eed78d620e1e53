"""What reading refuses, and in which words. Each kind of argument has its own policy."""

from collections.abc import Sequence
from typing import NoReturn

from .column import Shape

ARGMAX_HINT = (
    "for rows of probabilities or one-hot rows, pass .argmax(axis=-1); for a mask, .ravel()"
)


class Policy:
    """The rules for labels. Where a method returns, the input is accepted."""

    pairs_by_position = False
    """Whether to ignore indexes and coordinates."""
    refuses_lookalikes = True
    """Whether to refuse id tables, colour images and one-hot masks."""
    sample_axes = 0
    """How many leading axes number the samples of a batch, and so are no channels or columns."""

    def nested(self, name: str, values: Sequence[object]) -> None:
        """Sees a list of lists, before it is read as clusters of members."""

    def distinct_tuples(self, name: str) -> None:
        raise TypeError(
            f"{name} holds tuples of which none repeats, so they may be clusters, (id, label) "
            f"pairs or compound labels; pass clusters as sets, pairs as dict({name}), and compound "
            f"labels as np.fromiter({name}, object) or a pandas Series"
        )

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

    def fraction(self, name: str, value: object) -> None:
        raise ValueError(
            f"{name} holds {value}: these look like scores, not labels, which must be whole "
            f"numbers if they are floats ({ARGMAX_HINT})"
        )

    def infinity(self, name: str, value: object) -> None:
        raise ValueError(f"{name} holds {value}; an infinite float is not a label")

    def coarse_float(self, name: str, value: object, bits: int) -> None:
        """Sees a float of 2^bits or more, where its type skips whole numbers."""
        raise ValueError(
            f"{name} holds the float {value}; from 2^{bits} on, its type cannot tell whole numbers "
            "apart, so ids may already have merged; load the labels as integers (in pandas, "
            'dtype="Int64") or as text'
        )

    def missing(self, name: str, count: int, advice: str = "") -> NoReturn:
        raise ValueError(
            f"{name} has {count} missing label{'s' * (count != 1)} (None, NaN, null, masked, or an "
            'item that only the other side has); pass missing="drop" to leave those items out, or '
            f'missing="noise" to count each as a cluster of its own{advice}'
        )


class Parts(Policy):
    """For the parts of a compound label, and for groups such as doses: both may be fractions."""

    def __init__(self, whole: Policy) -> None:
        self._whole = whole

    def fraction(self, name: str, value: object) -> None:
        pass

    infinity = fraction

    def coarse_float(self, name: str, value: object, bits: int) -> None:
        self._whole.coarse_float(name, value, bits)


class _KnownLabels(Policy):
    """For a table's cells and for predictions to relabel, whose tuples need not repeat."""

    def distinct_tuples(self, name: str) -> None:
        pass


class Lenient(Policy):
    """For values that are only compared: ids, and labels that were stored."""

    refuses_lookalikes = False

    def distinct_tuples(self, name: str) -> None:
        pass

    def fraction(self, name: str, value: object) -> None:
        pass

    def infinity(self, name: str, value: object) -> None:
        pass

    def coarse_float(self, name: str, value: object, bits: int) -> None:
        pass


class _Counts(Lenient):
    def fraction(self, name: str, value: object) -> NoReturn:
        raise ValueError(f"{name} must be whole numbers, 0 or more, but holds {value}")

    infinity = fraction


LABELS = Policy()
KNOWN_LABELS = _KnownLabels()
ANY_VALUES = Lenient()
COUNTS = _Counts()
