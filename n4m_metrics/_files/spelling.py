"""Labels as they are written: which are numbers, and which a word on the command line means."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .source import Stored

# No leading zeros: 007 is a name. The exponent is as NumPy, pandas and Excel write it.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(?P<exponent>[eE][+-][0-9]{1,3})?")
# Among words these may be labels: "nan" is a language, and "None" a diagnosis.
NO_NUMBER = frozenset({"nan", "n/a", "#n/a", "<na>", "null", "none", "\\n"})
USUAL_NAME = re.compile(
    r"(.*[ _.])?(ids?|index|key|names?|barcodes?|labels?|clusters?|class|types?|group|community"
    r"|entity|category|annotation|truth|pred|predicted|prediction|reference|leiden|louvain)"
    r"|cell|celltype|sample|item|node|record|guess|target|y_true",
    re.IGNORECASE,
)
"""Of a column."""
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def whole_number(text: str) -> int | None:
    """-1 for "-1", "-1.0" and "-1.000e+00"."""
    if not _NUMBER.fullmatch(text):
        return None
    number = Decimal(text)
    return int(number) if number == number.to_integral_value() else None


def read_numbers(labels: NDArray[Any], rows: int, name: str) -> NDArray[Any]:
    """Text labels as whole numbers, if they all are and no two become one. Missing ones are None.

    That changes no cluster. It puts 2 before 10, as the same labels would be in Python.
    """
    words = labels.tolist()
    others = (
        w
        for w in words
        if w is not None and not _NUMBER.fullmatch(w) and w.lower() not in NO_NUMBER
    )
    if (other := next(others, None)) is not None:
        is_among_numbers = all(w == other for w in others) and len({*words} - {other, None}) > 0
        if is_among_numbers and USUAL_NAME.fullmatch(other):
            raise ValueError(
                f"{name} holds {other!r} among numbers, as when files are concatenated with their "
                "headers; delete all but the first"
            )
        return labels
    numbers = {word: whole_number(word) for word in set(words) if word and _NUMBER.fullmatch(word)}
    if not numbers:
        return labels
    for word, number in numbers.items():
        if number is None and 2 * len(numbers) > rows:
            raise ValueError(
                f"{name} holds {word}, and most of its numbers differ: these look like scores, "
                "not labels; name another column as FILE:COLUMN"
            )
        if number is not None and abs(number) >= 2**53 and "e" in word.lower():
            raise ValueError(
                f"{name} holds {word}, which has lost digits, so different labels may have become "
                "one; save them as integers or text"
            )
    is_exact = None not in numbers.values() and len(set(numbers.values())) == len(numbers)
    meaning = numbers if is_exact else {word: word for word in numbers}
    return np.array([meaning.get(word) for word in words], object)


def labels_meant(words: Sequence[str], labels: Stored, is_colour: bool) -> list[object] | None:
    """The labels that --noise or --drop means on one side; None if it has none of their type."""
    kind = labels.dtype.kind
    if is_colour:
        words = [str(int(w[1:], 16)) if re.fullmatch("#[0-9a-fA-F]{6}", w) else w for w in words]
    numbers = {number for number in map(whole_number, words) if number is not None}
    if kind in "iuf":
        return [*numbers] or None
    if kind == "b":
        return [_TRUTH[word.lower()] for word in words if word.lower() in _TRUTH] or None
    texts = {unicodedata.normalize("NFC", word) for word in words} | {*words}
    present = set(np.asarray(labels).ravel().tolist()) - {None}
    if all(isinstance(label, int) for label in present):
        return [*numbers] or None
    return [
        label
        for label in present
        if str(label) in texts or (numbers and whole_number(str(label)) in numbers)
    ]
