"""What is particular to reading instance segmentations: the background, lists of images, and
binary masks, which hold no instances."""

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from typing import NoReturn

import numpy as np

from .batches import paired_samples
from .items import Align
from .labels import BOOLEANS, identity
from .libraries import is_pandas_series
from .policy import Policy
from .roles import Counted, Missing, Roles, check_labels, parse_labels, parse_roles
from .rows import SIDES, Arguments
from .vocabulary import Integers

_WHITE = 255


class _Images(Policy):
    def nested(self, name: str, values: Sequence[object]) -> NoReturn:
        """Clusters of members would be numbered from 0, and the first taken for the background."""
        raise TypeError(
            f"{name} holds lists or sets; pass one image as np.array({name}), several as a list of "
            "arrays, and objects given by their members as a dict of item: label"
        )

    def missing(self, name: str, count: int, advice: str = "") -> NoReturn:
        raise ValueError(
            f"{name} has {count:,} missing label{'s' * (count != 1)} (None, NaN, null, masked, or "
            'only on the other side); pass missing="drop" to ignore those pixels, or '
            'missing="background"'
        )


_IMAGES = _Images()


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
    roles._replace(noise=((), ())).check(counted, policy=_IMAGES)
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


def _dimensions(entry: object) -> int:
    return (
        2 if hasattr(entry, "getpixel") else len(getattr(entry, "shape", ()))
    )  # Pillow's has none


def _holds_images(value: object) -> bool:
    if isinstance(value, Mapping):  # vectors in a dict are clusters of members
        return _dimensions(next(iter(value.values()), None)) > 1
    if isinstance(value, np.ndarray) or is_pandas_series(value):
        is_list = value.dtype == object and value.ndim == 1  # as images of several shapes are saved
    else:
        is_list = isinstance(value, (list, tuple))
    return is_list and _dimensions(next(iter(value), None)) > 0  # type: ignore[call-overload]


def split_images(
    reference: object, predicted: object, weights: object, align: Align
) -> list[Arguments]:
    """The arguments of each image. If one side is a list of arrays, the others are split alike."""
    sides = [
        list(side) if isinstance(side, (Iterator, ValuesView)) else side
        for side in (reference, predicted)
    ]
    if not any(map(_holds_images, sides)):
        return [Arguments(sides, SIDES, weights, align, _IMAGES)]
    images = paired_samples(sides[0], sides[1], weights, align).values()
    return [image._replace(policy=_IMAGES) for image in images]
