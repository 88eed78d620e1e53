"""Goes through the predictions, and through the images of folders."""

from .._files.database import Database
from .._files.opening import Place
from .arguments import Request
from .inputs import Inputs, pair_images
from .progress import Progress
from .report import Drawing, Report, Row
from .scorers import ClusterScorer, ObjectScorer


def score_files(database: Database, request: Request, progress: Progress) -> Report:
    report, inputs, reference = Report(), Inputs(database, request), request.reference

    def score_file(scorer: ClusterScorer | ObjectScorer, predicted: Place, files: Row) -> Drawing:
        progress.show(f"reading {reference} and {predicted}")
        paired = inputs.pair(reference, predicted)
        report.notes += paired.notes
        progress.show(f"scoring {predicted}")
        return scorer.add(paired, files)

    def score_folder(scorer: ClusterScorer | ObjectScorer, predicted: Place, files: Row) -> Drawing:
        pairs, note = pair_images(request, predicted)
        for number, (image, places) in enumerate(pairs.items(), 1):
            progress.show(f"{predicted}: image {number:,} of {len(pairs):,}")
            paired = inputs.pair(*places)
            if number == 1:
                report.notes += [f"{note}; the first:", *paired.notes]
            try:
                scorer.add(paired, files | {"image": image})
            except (TypeError, ValueError) as error:
                raise ValueError(f"image {image!r}: {error}") from error
        return scorer.sum_up_images(files)

    for predicted in request.predictions:
        if reference.is_image_folder != predicted.is_image_folder:
            raise ValueError(f"only one of {reference} and {predicted} is a folder of images")
        scorer = (ObjectScorer if request.objects else ClusterScorer)(request, report)
        score = score_folder if predicted.is_image_folder else score_file
        drawing = score(
            scorer, predicted, {"reference": str(reference), "predicted": str(predicted)}
        )
        if request.plot is not None:  # a drawing keeps its labels in memory
            report.drawings.append((str(predicted), drawing))
    return report
