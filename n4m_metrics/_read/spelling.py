"""The other forms that a label takes when it passes through a text file."""

import contextlib
import datetime
import re

import numpy as np

from .labels import DATES, NUMBERS, ZONED_DATES, Label, kind_of


def spellings(label: Label) -> list[Label]:
    """Labels of other types that look the same when written: -1, "-1", "-1.0" and b"-1"."""
    kind = kind_of(label)
    if isinstance(label, bytes):
        text = label.decode("utf-8", "replace")
        return [text, *_parsed(text)]
    if isinstance(label, str):
        return [label.encode("utf-8", "replace"), *_parsed(label)]
    texts = [str(label)] if kind in (NUMBERS, DATES, ZONED_DATES) else []
    if kind == NUMBERS:
        texts += [form for whole in _parsed(texts[0]) for form in (f"{whole}", f"{whole}.0")]
    if isinstance(label, datetime.date):
        texts.append(label.isoformat())
    return [*texts, *(text.encode() for text in texts)]


def _parsed(text: str) -> list[Label]:
    if found := re.fullmatch(r"([-+]?\d{1,40})(\.0*)?", text):
        return [int(found[1])]
    if re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?", text):
        with contextlib.suppress(ValueError):
            return [np.datetime64(text)]
    return []
