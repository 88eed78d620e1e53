"""The short report that printing a `Comparison` gives."""

import html
import math
from collections.abc import Callable

from ._labels.roles import SIDES, Roles

Lines = list[tuple[str, str]]

SUMMARY = (
    "n",
    "n_dropped",
    *(f"{side}_{what}" for side in SIDES for what in ("clusters", "noise")),
)
_SCORES = {
    "adjusted_rand_index": "adjusted Rand index",
    "normalized_mutual_info": "NMI (geometric mean)",
    "adjusted_mutual_info": "AMI (geometric mean)",
    "clustering_accuracy": "accuracy (one-to-one)",
    "purity": "purity (many-to-one)",
}


def title(summary: dict[str, int]) -> str:
    return f"Comparison of {summary['n']:,} item{'s' * (summary['n'] != 1)}"


def lines(summary: dict[str, int], roles: Roles, score: Callable[[str], float]) -> Lines:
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
    for name, caption in _SCORES.items() if summary["n"] else ():
        value = score(name)
        found.append((caption, "undefined" if math.isnan(value) else f"{value:.4f}"))
    return found


def _causes(roles: Roles, role: str, *sides: int) -> str:
    labels = [getattr(roles, role)[side] for side in sides]
    causes = [f"labelled {label!r}" for label in labels if label is not None]
    causes += ["missing" for side in sides if roles.missing[side] == role]
    return f" ({', '.join(dict.fromkeys(causes))})"


def as_text(heading: str, rows: Lines) -> str:
    width = max(len(caption) for caption, _ in rows)
    return "\n".join([heading, *(f"  {caption:{width}}  {value}" for caption, value in rows)])


def as_html(heading: str, rows: Lines) -> str:
    def cell(tag: str, text: str) -> str:
        return f'<{tag} style="text-align: left">{html.escape(text)}</{tag}>'

    body = "".join(f"<tr>{cell('th', caption)}{cell('td', value)}</tr>" for caption, value in rows)
    # The classes keep a notebook from typesetting a label between dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore">{cell("caption", heading)}{body}</table>'
