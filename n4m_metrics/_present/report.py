"""The short report that printing a `Comparison` gives."""

import html
import math
from collections.abc import Callable, Mapping, Sequence

from .._read.roles import Roles
from .._read.rows import SIDES

Lines = list[tuple[str, str]]

SUMMARY = (
    *("n", "n_dropped", "cells"),
    *(f"{side}_{what}" for side in SIDES for what in ("clusters", "noise")),
)
_SCORES = {
    "adjusted_rand_index": "adjusted Rand index",
    "normalized_mutual_info": "NMI (geometric mean)",
    "adjusted_mutual_info": "AMI (geometric mean)",
    "clustering_accuracy": "accuracy (one-to-one)",
    "purity": "purity (many-to-one)",
}
_MANY_CELLS, _MANY_CLUSTERS = 500_000, 10_000
"""With more of both, the matching can take over a second: 1.4 s for a chain of 10^6 cells."""
_SHOWN_LABELS = 5


def title(summary: Mapping[str, int]) -> str:
    return f"Comparison of {summary['n']:,} item{'s' * (summary['n'] != 1)}"


def lines(
    summary: Mapping[str, int], roles: Roles, score: Callable[[Sequence[str]], Mapping[str, float]]
) -> Lines:
    found = []
    for number, side in enumerate(SIDES):
        text, noise = f"{summary[f'{side}_clusters']:,}", summary[f"{side}_noise"]
        if noise:
            text += (
                f", and {noise:,} noise item{'s' * (noise != 1)}{_causes(roles, 'noise', number)}"
            )
        found.append((f"{side} clusters", text))
    if summary["n_dropped"]:
        found.append(("items left out", f"{summary['n_dropped']:,}{_causes(roles, 'drop', 0, 1)}"))
    if not summary["n"]:
        return found
    clusters = min(summary[f"{side}_clusters"] for side in SIDES)
    is_large = summary["cells"] > _MANY_CELLS and clusters > _MANY_CLUSTERS
    slow = {"clustering_accuracy"} if is_large else set()
    scores = score([name for name in _SCORES if name not in slow])
    for name, caption in _SCORES.items():
        if name in slow:
            found.append((caption, f"left out of so large a table; ask for [{name!r}]"))
        else:
            found.append(
                (caption, "undefined" if math.isnan(scores[name]) else f"{scores[name]:.4f}")
            )
    return found


def _causes(roles: Roles, role: str, *sides: int) -> str:
    labels = list(
        dict.fromkeys(repr(label) for side in sides for label in roles.labels(role)[side])
    )
    if len(labels) > _SHOWN_LABELS:
        labels[_SHOWN_LABELS:] = [f"{len(labels) - _SHOWN_LABELS:,} others"]
    causes = [f"labelled {' or '.join(labels)}"] if labels else []
    if any(roles.missing[side] == role for side in sides):
        causes.append("missing")
    return f" ({', '.join(causes)})"


def as_text(heading: str, rows: Lines) -> str:
    width = max(len(caption) for caption, _ in rows)
    return "\n".join([heading, *(f"  {caption:{width}}  {value}" for caption, value in rows)])


def as_html(heading: str, rows: Lines) -> str:
    def cell(tag: str, text: str) -> str:
        return f'<{tag} style="text-align: left">{html.escape(text)}</{tag}>'

    body = "".join(f"<tr>{cell('th', caption)}{cell('td', value)}</tr>" for caption, value in rows)
    # The classes keep a notebook from typesetting a label between dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore">{cell("caption", heading)}{body}</table>'
