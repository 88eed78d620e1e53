"""The command line, as a checked `Request`."""

import argparse
import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NoReturn

from .. import MEASURES, __version__
from .._files.opening import Place, locate
from .._files.source import SIDES
from .._files.text import DELIMITERS, Dialect

_DESCRIPTION = """\
Say how well clusterings of the same items agree.

A file is delimited text (also .gz), .parquet, .npy, .npz, .png, .tif, .h5, .h5ad, a Zarr store,
or a folder of images, which are paired by name. FILE:COLUMN picks a column or dataset by name, or
a column by its number from 1. Without it, one column is labels by position, and two are ids and
labels. Rows are joined on their ids."""

_EXAMPLES = """\
examples:
  n4m-metrics truth.csv clusters.csv
  n4m-metrics truth.csv run1.csv run2.csv --measure all --format json
  n4m-metrics meta.tsv:cell_type hdbscan.parquet:label --id barcode --noise predicted=-1
  n4m-metrics cells.h5ad:cell_type cells.h5ad:leiden --by batch
  n4m-metrics truth.csv clusters.csv --clusters --plot table.png
  n4m-metrics masks/ predictions/ --objects --iou 0.5 0.75 --format csv

A mistake prints one line and exits with 2."""


@dataclass(frozen=True)
class Side:
    """The options that may differ between the reference and the predictions."""

    ids: str | None
    dialect: Dialect
    noise: list[str]
    drop: list[str]
    missing: str
    background: list[str]
    """Empty for none."""


@dataclass(frozen=True)
class Request:
    reference: Place
    predictions: list[Place]
    sides: Mapping[str, Side]
    measures: list[str]
    """Empty for the defaults."""
    average: Literal["geometric", "arithmetic", "min", "max"]
    by_position: bool
    by: str | None
    weights: str | None
    objects: bool
    thresholds: list[float]
    clusters: Literal["reference", "predicted"] | None
    plot: str | None
    format: str

    @property
    def missing(self) -> dict[str, str]:
        return {name: side.missing for name, side in self.sides.items()}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see --help")


def _parser() -> _Parser:
    parser = _Parser(
        prog="n4m-metrics",
        usage="%(prog)s REFERENCE PREDICTED [PREDICTED ...] [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("reference", metavar="REFERENCE", help="FILE or FILE:COLUMN")
    parser.add_argument("predictions", metavar="PREDICTED", nargs="+", help="likewise; one or more")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")

    add = parser.add_argument_group("scores").add_argument
    add(
        "--measure",
        action="append",
        metavar="NAME",
        help="one or several, or all; by default ARI, NMI and one-to-one accuracy",
    )
    add(
        "--average",
        choices=("geometric", "arithmetic", "min", "max"),
        default="geometric",
        help="the mean that divides NMI and AMI: geometric, unless given; scikit-learn's is "
        "arithmetic",
    )
    add("--weights", metavar="COLUMN", help="how many items each row stands for; or FILE:COLUMN")
    add("--by", metavar="COLUMN", help="score each group of rows apart; or FILE:COLUMN")
    add("--objects", action="store_true", help="match the objects of instance segmentations")
    add("--iou", action="append", help="one or several thresholds for --objects; by default 0.5")
    add("--align", choices=("position",), help="pair rows in their order, whatever ids they have")

    sided = parser.add_argument_group(
        "labels and files",
        "Each applies to both sides, or to one as in --noise predicted=-1 or --id reference=cell.",
    )
    for option, value, meaning in (
        ("--id", "COLUMN", "the ids to join on"),
        (
            "--noise",
            "LABEL",
            "a label for items in no cluster, which each count as one; repeatable",
        ),
        ("--drop", "LABEL", "a label whose items are left out; repeatable"),
        ("--missing", "{error,drop,noise}", "what empty cells, NA and ids in only one file are"),
        ("--background", "LABEL", "the background for --objects: 0 unless given, or none"),
        ("--header", "{yes,no}", "whether a text file has a header, where that is not clear"),
        ("--delimiter", "CHARACTER", f"one character, or {', '.join(DELIMITERS)}"),
        ("--skip", "N", "the number of lines to leave out at the top of a text file"),
        ("--encoding", "NAME", "of a text file that is not UTF-8, such as cp1252 or utf-16"),
    ):
        sided.add_argument(option, action="append", default=[], metavar=value, help=meaning)

    add = parser.add_argument_group("output").add_argument
    add("--clusters", action="store_true", help="a row for each cluster of one side")
    add("--side", choices=SIDES, help="that side; by default the reference")
    add("--plot", metavar="FILE", help="draw the result as .png, .svg or .pdf")
    add("--format", choices=("text", "json", "csv"), default="text", help="by default text")
    return parser


def _is_further_value(option: str, word: str) -> bool:
    if word.startswith("-") or locate(word):
        return False
    if option == "--iou":
        return word.replace(".", "").replace(",", "").isdecimal()
    return option == "--measure" and word.replace(",", "").isidentifier()


def _with_lists_joined(words: Sequence[str]) -> list[str]:
    """Makes "--iou 0.5 0.75" into "--iou 0.5,0.75". argparse's lists would swallow file names."""
    joined: list[str] = []
    for word in words:
        if len(joined) >= 2 and _is_further_value(joined[-2], word):
            joined[-1] += f",{word}"
        else:
            joined.append(word)
    return joined


def _split(values: Sequence[str] | None) -> list[str]:
    parts = (part.strip() for value in values or () for part in value.split(","))
    return list(dict.fromkeys(filter(None, parts)))


def _for_side(values: Sequence[str], side: str) -> list[str]:
    """Those for both sides, and then those for this one."""
    shared = [value for value in values if not value.startswith(tuple(f"{s}=" for s in SIDES))]
    return shared + [value.partition("=")[2] for value in values if value.startswith(f"{side}=")]


def _side(given: argparse.Namespace, side: str) -> Side:
    def one(option: str, *choices: str) -> str | None:
        values = _for_side(getattr(given, option), side)
        if values and choices and values[-1] not in choices:
            raise ValueError(f"--{option} is one of {', '.join(choices)}, not {values[-1]!r}")
        return values[-1] if values else None

    header, skip, encoding = one("header", "yes", "no"), one("skip") or "0", one("encoding")
    delimiter, background = one("delimiter"), one("background") or "0"
    if delimiter is not None:
        delimiter = {**DELIMITERS, "\\t": "\t"}.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError(f"--delimiter is one character or {', '.join(DELIMITERS)}")
    if not skip.isdecimal():
        raise ValueError(f"--skip is a number of lines, not {skip!r}")
    if encoding is not None and codecs.lookup(encoding).name.startswith("utf-8"):
        encoding = "utf-8-sig"
    noise, drop = _for_side(given.noise, side), _for_side(given.drop, side)
    for option, labels in (("noise", noise), ("drop", drop)):
        if {"", "NA", "nan", "NaN"} & {*labels} and one("missing") is None:
            raise ValueError(f"empty cells, NA and NaN are missing labels; pass --missing {option}")
    return Side(
        ids=one("id"),
        dialect=Dialect(
            None if header is None else header == "yes", delimiter, int(skip), encoding
        ),
        noise=noise,
        drop=drop,
        missing=one("missing", "error", "drop", "noise") or "error",
        background=[] if background == "none" else [background],
    )


def _place(word: str) -> Place:
    place = locate(word)
    if place is None:
        raise ValueError(f"there is no file {word!r}")
    return place


def _thresholds(values: Sequence[str] | None) -> list[float]:
    try:
        return [float(value) for value in _split(values)] or [0.5]
    except ValueError:
        raise ValueError(f"--iou takes numbers from 0 to 1, not {' '.join(values or ())}") from None


def _check_combinations(given: argparse.Namespace) -> None:
    for option, needed in (("iou", "objects"), ("background", "objects"), ("side", "clusters")):
        if getattr(given, option) and not getattr(given, needed):
            raise ValueError(f"--{option} needs --{needed}")
    clashes = [("objects", other) for other in ("by", "weights", "noise", "clusters", "id")]
    for first, second in (*clashes, ("by", "clusters")):
        if getattr(given, first) and getattr(given, second):
            raise ValueError(f"--{first} and --{second} do not go together")


def parse(words: Sequence[str]) -> Request:
    given = _parser().parse_intermixed_args(_with_lists_joined(words))
    _check_combinations(given)
    measures = _split(given.measure)
    if "all" in measures and not given.objects:
        measures = list(MEASURES)
    return Request(
        reference=_place(given.reference),
        predictions=[_place(word) for word in given.predictions],
        sides={side: _side(given, side) for side in SIDES},
        measures=measures,
        average=given.average,
        by_position=given.align == "position",
        by=given.by,
        weights=given.weights,
        objects=given.objects,
        thresholds=_thresholds(given.iou),
        clusters=(given.side or "reference") if given.clusters else None,
        plot=given.plot,
        format=given.format,
    )
