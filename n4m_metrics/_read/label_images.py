"""What is particular to reading instance segmentations: the background, lists of images, and
binary masks, which hold no instances."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import NoReturn

import numpy as np

from .labels import BOOLEANS, identity
from .libraries import is_pandas_series
from .policy import Policy
from .roles import Counted, Missing, Roles, check_labels, parse_labels, parse_roles
from .rows import SIDES, Arguments
from .vocabulary import Integers

_WHITE = 255


class _Images(Policy):
    def missing(self, name: str, count: int, advice: str = "") -> NoReturn:
        raise ValueError(
            f"{name} has {count:,} missing label{'s' * (count != 1)} (None, NaN, null, masked, or "
            'only on the other side); pass missing="drop" to ignore those pixels, or '
            'missing="background"'
        )


IMAGES = _Images()


def parse_background(background: object, drop: object, missing: Missing) -> Roles:
    """The background takes the role of noise: both are in no cluster."""

    def as_role(choice: str) -> str:
        return "noise" if isinstance(choice, str) and choice == "background" else choice

    if isinstance(missing, Mapping):
        missing = {side: as_role(choice) for side, choice in missing.items()}
    else:
        missing = as_role(missing)
    roles = parse_roles(None, drop, missing)._replace(noise=parse_labels("background", background))
    # Naming 0 for one side can only mean that the other has none. Naming another label might not.
    if isinstance(background, Mapping) and len(background) < 2 and (0,) not in roles.noise:
        raise ValueError(
            f"background={background!r} leaves open whether 0 is the other side's background; "
            'name both, as in {"reference": 0, "predicted": -1}, with None for a side that has none'
        )
    for side, own, dropped in zip(SIDES, roles.noise, roles.drop, strict=True):
        for label in own:
            if identity(label) in map(identity, dropped):
                raise ValueError(
                    f"background and drop are both {label!r} for {side}; leave it out of drop, "
                    "which would hide false or missed objects, or if it marks pixels that nobody "
                    'annotated, pass background={"reference": ..., "predicted": ...} with None '
                    f"for {side}"
                )
    return roles


def check_image(roles: Roles, counted: Counted, names: Sequence[str]) -> None:
    roles._replace(noise=((), ())).check(counted, policy=IMAGES)
    check_labels("background", roles.noise, counted, ((0,), (1,)))
    for side, name in enumerate(names):
        if roles.noise[side] and _is_binary(roles, counted, side):
            raise ValueError(
                f"{name} is a binary mask, whose whole foreground would count as one object; give "
                "each object its own label, with skimage.measure.label(mask), or for a stack of "
                "one mask per object with (mask.argmax(0) + 1) * mask.any(0); if it is one object, "
                "pass mask.astype(int)"
            )


def _is_binary(roles: Roles, counted: Counted, side: int) -> bool:
    """Booleans, or black and white as a PNG file holds them. Zeros and ones may be one object."""
    vocabulary = counted.vocabularies[side]
    if vocabulary.kinds() == {BOOLEANS}:
        return True
    is_bytes = isinstance(vocabulary, Integers) and vocabulary.dtype == np.uint8
    if not is_bytes or _WHITE in (*roles.noise[side], *roles.drop[side]):
        return False
    white = counted.items_with(side, _WHITE)
    return white > 0 and white + counted.items_with(side, 0) == counted.items_with(side, None)


def _is_image(entry: object) -> bool:
    is_picture = hasattr(entry, "getpixel")  # Pillow's has no shape
    return is_picture or bool(getattr(entry, "shape", ()))


def _peek(value: object, name: str) -> tuple[object, bool]:
    """The value, still whole, and whether it is a list or an iterator of images."""
    if isinstance(value, np.ndarray):  # NumPy saves images of different shapes as objects
        return value, value.dtype == object and value.ndim == 1 and any(map(_is_image, value[:1]))
    if isinstance(value, Mapping) or is_pandas_series(value):
        if any(_is_image(entry) for _, entry in itertools.islice(value.items(), 1)):
            raise TypeError(
                f"{name} holds images by name; pass both sides as lists in one order, such as "
                f"[{name}[name] for name in names]"
            )
    elif isinstance(value, (Sequence, ValuesView, Iterator)):
        first = list(itertools.islice(value, 1))
        whole = itertools.chain(first, value) if isinstance(value, Iterator) else value
        return whole, any(map(_is_image, first))
    return value, False


def split_images(arguments: Arguments) -> Iterator[Arguments]:
    """The arguments of each image. If any is a list of arrays, the others are split alike."""
    given, names, _ = arguments.everything()
    values, are_lists = zip(*map(_peek, given, names), strict=True)
    if not any(are_lists):
        yield arguments.replaced(values)
        return
    for number, entries in enumerate(_in_step(values, names)):
        numbered = [f"{side}[{number}]" for side in SIDES]
        yield arguments.replaced(entries)._replace(names=numbered)


def _in_step(values: Sequence[object], names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    lists = []
    for name, value in zip(names, values, strict=True):
        if isinstance(value, Mapping) or not isinstance(value, Iterable):
            raise TypeError(
                f"{name} must be a list of images like the other arguments, "
                f"not {type(value).__name__}"
            )
        lists.append(value)
    end = object()
    for number, entries in enumerate(itertools.zip_longest(*lists, fillvalue=end)):
        has_ended = [entry is end for entry in entries]
        if any(has_ended):
            raise ValueError(
                f"{names[has_ended.index(True)]} has {number:,} image{'s' * (number != 1)} and "
                f"{names[has_ended.index(False)]} has more; they must list the same images"
            )
        yield entries
