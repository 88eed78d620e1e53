"""The C library behind plain functions. No other package knows about cffi."""

from .library import DTYPES, INCLUDE_PATH, LIBRARY_PATH, VERSION, Array

# isort: split
# `library` comes first, as it prepares the loading of the extension.
from ._extension import (
    encode_string_array,
    encode_strings,
    label_range,
    pack_integers,
    pack_strings,
    score,
    score_plain,
    set_num_threads,
    types_of,
)
from .arrow import ArrowColumn, ArrowText, read_arrow
from .configs import (
    AVERAGES,
    DEFAULT_CONFIG,
    NO_KEYS,
    Config,
    RoleKeys,
    config,
)
from .encoders import encode_fixed_text, encode_integers, encode_objects
from .measures import DIRECTIONS, MEASURES, ORDER_DEPENDENT, measure_name
from .table import Table, difference, pairwise

__all__ = [
    "AVERAGES",
    "DEFAULT_CONFIG",
    "DIRECTIONS",
    "DTYPES",
    "INCLUDE_PATH",
    "LIBRARY_PATH",
    "MEASURES",
    "NO_KEYS",
    "ORDER_DEPENDENT",
    "VERSION",
    "Array",
    "ArrowColumn",
    "ArrowText",
    "Config",
    "RoleKeys",
    "Table",
    "config",
    "difference",
    "encode_fixed_text",
    "encode_integers",
    "encode_objects",
    "encode_string_array",
    "encode_strings",
    "label_range",
    "measure_name",
    "pack_integers",
    "pack_strings",
    "pairwise",
    "read_arrow",
    "score",
    "score_plain",
    "set_num_threads",
    "types_of",
]
