"""The calls to the library."""

import math
from collections.abc import Iterator, Mapping
from typing import TypedDict

import n4m_metrics as nm

from .._files.database import Database
from .._files.opening import Place
from .._files.source import SIDES
from .._files.spelling import labels_meant
from .arguments import Request
from .inputs import Inputs, Paired, pair_images
from .progress import Progress
from .report import Drawing, Report, Row, rows_of

_MEASURES = ["adjusted_rand_index", "normalized_mutual_info", "clustering_accuracy"]
_OBJECT_MEASURES = ["tp", "fp", "fn", "precision", "recall", "f1", "panoptic_quality"]


class _Keywords(TypedDict):
    weights: object
    noise: Mapping[str, object]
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
    return {side: labels for side, labels in meant.items() if labels}


def _keywords(request: Request, paired: Paired) -> _Keywords:
    return _Keywords(
        weights=paired.arrays.get("weights"),
        noise=_labels("noise", request, paired),
        drop=_labels("drop", request, paired),
        missing={name: side.missing for name, side in request.sides.items()},
    )


def _cluster_rows(comparison: nm.Comparison, request: Request, paired: Paired) -> list[Row]:
    own = request.clusters or "reference"
    other = SIDES[1 - SIDES.index(own)]
    rows = rows_of(comparison.clusters(own), {})
    for column, side in (("label", own), ("matched", other), ("best", other)):
        for row in rows if side in paired.coloured else ():
            if isinstance(label := row[column], int):
                row[column] = f"#{label:06x}"
    return rows


class _Prediction:
    """Scores one prediction, which may be a folder of images, into the report."""

    def __init__(self, request: Request, report: Report, predicted: Place) -> None:
        self._request, self._report, self._name = request, report, str(predicted)
        self._files: Row = {"reference": str(request.reference), "predicted": self._name}
        self._measures = request.measures or _MEASURES
        self._rows: list[Row] = []
        self._pooled: nm.ObjectMatch | None = None

    def add(self, paired: Paired, image: str | None = None) -> Drawing:
        """Returns the picture of this one pair."""
        leading = self._files if image is None else self._files | {"image": image}
        if self._request.objects:
            return self._add_objects(paired, leading)
        if "groups" in paired.arrays:
            return self._add_groups(paired, leading)
        return self._add_whole(paired, leading)

    def _add_whole(self, paired: Paired, leading: Row) -> Drawing:
        request, arrays = self._request, paired.arrays
        comparison = nm.compare(
            arrays["reference"], arrays["predicted"], **_keywords(request, paired)
        )
        scores = comparison.scores(self._measures, average=request.average)
        self._rows.append({**leading, "n": comparison.n, **scores})
        if self._report.clusters is not None:
            rows = _cluster_rows(comparison, request, paired)
            self._report.clusters += [leading | row for row in rows]
        return comparison.plot

    def _add_groups(self, paired: Paired, leading: Row) -> Drawing:
        table = nm.score_groups(
            *(paired.arrays[role] for role in (*SIDES, "groups")),
            measures=self._measures,
            average=self._request.average,
            **_keywords(self._request, paired),
        )
        self._rows += rows_of(table, leading)
        return lambda ax: table.plot(ax=ax)

    def _object_rows(self, match: "nm.ObjectMatch", leading: Row, n: object) -> Iterator[Row]:
        for iou in self._request.thresholds:
            scores = match.scores(iou=iou)
            names = self._request.measures or _OBJECT_MEASURES
            names = [*scores] if "all" in names else names
            if unknown := [name for name in names if name not in scores]:
                raise ValueError(
                    f"--objects has no measure {unknown[0]!r}; it has {', '.join(scores)}"
                )
            yield {**leading, "iou": iou, "n": n, **{name: scores[name] for name in names}}

    def _add_objects(self, paired: Paired, leading: Row) -> Drawing:
        request, (reference, predicted) = self._request, (paired.arrays[side] for side in SIDES)
        background = _labels("background", request, paired)
        keywords = _keywords(request, paired)
        match = nm.match_objects(
            reference,
            predicted,
            background={side: background.get(side, [None])[0] for side in SIDES},
            drop=keywords["drop"],
            missing=keywords["missing"],
        )
        self._rows += self._object_rows(match, leading, math.prod(reference.shape))
        self._pooled = match if self._pooled is None else self._pooled + match
        if len(reference.shape) != 2:
            return lambda ax: match.curve().plot(ax=ax)
        return lambda ax: match.plot(reference, predicted, iou=request.thresholds[0], ax=ax)

    def summarise(self, index: str) -> Drawing:
        """Over the groups or images. Returns their picture."""
        rows, pooled = self._rows, self._pooled
        if pooled is not None:
            n = sum(map(int, (str(row["n"]) for row in rows))) // len(self._request.thresholds)
            self._report.summary += self._object_rows(pooled, self._files | {index: "(pooled)"}, n)
            return lambda ax: pooled.curve().plot(ax=ax)
        table = nm.ScoreTable({key: [row[key] for row in rows] for key in (index, *self._measures)})
        self._report.summary.append({**self._files, index: "(mean)", **table.mean()})
        return lambda ax: table.plot(ax=ax)

    def finish(self, drawing: Drawing) -> None:
        self._report.scores += self._rows
        if self._request.plot is not None:  # a drawing keeps its labels in memory
            self._report.drawings.append((self._name, drawing))


def score_files(database: Database, request: Request, progress: Progress) -> Report:
    if not request.objects:
        nm.Comparison().scores(request.measures)  # a misspelt name fails before the reading
    report, inputs = Report(clusters=[] if request.clusters else None), Inputs(database, request)
    for predicted in request.predictions:
        prediction = _Prediction(request, report, predicted)
        if request.reference.is_image_folder != predicted.is_image_folder:
            raise ValueError(
                f"only one of {request.reference} and {predicted} is a folder of images"
            )
        if predicted.is_image_folder:
            pairs, note = pair_images(request, predicted)
            for done, (image, places) in enumerate(pairs.items()):
                progress.show(f"{predicted}: image {done + 1:,} of {len(pairs):,}")
                paired = inputs.pair(*places)
                try:
                    prediction.add(paired, image)
                except (TypeError, ValueError) as error:
                    raise ValueError(f"image {image!r}: {error}") from error
                report.notes += [] if done else [note, *(f"  first {n}" for n in paired.notes)]
            drawing = prediction.summarise("image")
        else:
            progress.show(f"reading {request.reference} and {predicted}")
            paired = inputs.pair(request.reference, predicted)
            progress.show(f"scoring {predicted}")
            report.notes += paired.notes
            drawing = prediction.add(paired)
            if request.by is not None:
                prediction.summarise("group")
        prediction.finish(drawing)
    return report
