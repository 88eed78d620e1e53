"""The calls to the library. A scorer serves one prediction, which may be many images."""

import math
from collections.abc import Mapping
from typing import TypedDict

import n4m_metrics as nm

from .._files.source import SIDES
from .._files.spelling import labels_meant
from .arguments import Request
from .inputs import Paired
from .report import Drawing, Report, Row, rows_of

_MEASURES = ["adjusted_rand_index", "normalized_mutual_info", "clustering_accuracy"]
_OBJECT_MEASURES = ["tp", "fp", "fn", "precision", "recall", "f1", "panoptic_quality"]


class _Roles(TypedDict):
    drop: Mapping[str, object]
    missing: Mapping[str, str]


def _labels(option: str, request: Request, paired: Paired) -> dict[str, list[object]]:
    """The labels that --noise, --drop or --background means on each side."""
    words = {side: getattr(request.sides[side], option) for side in SIDES}
    meant = {
        side: labels_meant(words[side], paired.arrays[side], side in paired.coloured)
        for side in SIDES
        if words[side]
    }
    if meant and all(labels is None for labels in meant.values()):
        word = words[next(iter(meant))][0]
        raise ValueError(f"--{option} {word} could never match: the labels are whole numbers")
    return {side: meant.get(side) or [] for side in SIDES}


def _roles(request: Request, paired: Paired) -> _Roles:
    return _Roles(drop=_labels("drop", request, paired), missing=request.missing)


def _cluster_rows(columns: dict[str, object], side: str, paired: Paired, leading: Row) -> list[Row]:
    rows, other = rows_of(columns, leading), SIDES[1 - SIDES.index(side)]
    for name, owner in (("label", side), ("matched", other), ("best", other)):
        for row in rows if owner in paired.coloured else ():
            if isinstance(row[name], int):
                row[name] = f"#{row[name]:06x}"
    return rows


class ClusterScorer:
    def __init__(self, request: Request, report: Report) -> None:
        self._request, self._report = request, report
        self._measures = request.measures or _MEASURES
        self._first_row = len(report.scores)
        nm.Comparison().scores(self._measures)  # a misspelt name fails before the reading

    def add(self, paired: Paired, leading: Row) -> Drawing:
        """Adds rows that begin with `leading` to the report, and returns their picture."""
        request, arrays = self._request, paired.arrays
        sides, weights = (arrays["reference"], arrays["predicted"]), arrays.get("weights")
        noise, roles = _labels("noise", request, paired), _roles(request, paired)
        if "groups" in arrays:
            table = nm.score_groups(
                *sides,
                arrays["groups"],
                self._measures,
                average=request.average,
                weights=weights,
                noise=noise,
                **roles,
            )
            self._report.scores += rows_of(table, leading)
            self._report.summary.append({**leading, "group": "(mean)", **table.mean()})
            return lambda ax: table.plot(ax=ax)
        comparison = nm.compare(*sides, weights=weights, noise=noise, **roles)
        scores = comparison.scores(self._measures, average=request.average)
        self._report.scores.append({**leading, "n": comparison.n, **scores})
        if side := request.clusters:
            self._report.clusters += _cluster_rows(comparison.clusters(side), side, paired, leading)
        return comparison.plot

    def sum_up_images(self, leading: Row) -> Drawing:
        rows = self._report.scores[self._first_row :]
        table = nm.ScoreTable(
            {key: [row[key] for row in rows] for key in ("image", *self._measures)}
        )
        self._report.summary.append({**leading, "image": "(mean)", **table.mean()})
        return lambda ax: table.plot(ax=ax)


class ObjectScorer:
    def __init__(self, request: Request, report: Report) -> None:
        self._request, self._report = request, report
        self._pooled, self._pixels = nm.ObjectMatch(), 0
        known = [*self._pooled.scores()]
        self._measures = (
            known if "all" in request.measures else request.measures or _OBJECT_MEASURES
        )
        for name in self._measures:
            if name not in known:
                raise ValueError(f"--objects has no measure {name!r}; it has {', '.join(known)}")

    def _rows(self, match: nm.ObjectMatch, leading: Row, pixels: int) -> list[Row]:
        found = {iou: match.scores(iou) for iou in self._request.thresholds}
        return [
            {**leading, "iou": iou, "n": pixels, **{name: scores[name] for name in self._measures}}
            for iou, scores in found.items()
        ]

    def add(self, paired: Paired, leading: Row) -> Drawing:
        request, (reference, predicted) = self._request, (paired.arrays[side] for side in SIDES)
        background = _labels("background", request, paired)
        match = nm.match_objects(reference, predicted, background, **_roles(request, paired))
        pixels = math.prod(reference.shape)
        self._report.scores += self._rows(match, leading, pixels)
        self._pooled += match
        self._pixels += pixels
        if len(reference.shape) != 2:
            return _curves(match)
        return lambda ax: match.plot(reference, predicted, request.thresholds[0], ax=ax)

    def sum_up_images(self, leading: Row) -> Drawing:
        pooled = self._rows(self._pooled, leading | {"image": "(pooled)"}, self._pixels)
        self._report.summary += pooled
        return _curves(self._pooled)


def _curves(match: nm.ObjectMatch) -> Drawing:
    return lambda ax: match.curve().plot(["precision", "recall", "f1", "panoptic_quality"], ax=ax)
