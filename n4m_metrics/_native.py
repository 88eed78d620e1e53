"""The C library behind plain functions. No other module knows about cffi."""

import ctypes
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

try:
    from ._ffi import LIBRARY_NAME, ffi
except ModuleNotFoundError as error:
    error.add_note("This is the source folder: run from another one, or use `pip install -e .`")
    raise

Array = NDArray[Any]
Config = Any
RoleKeys = tuple[tuple[int, ...], tuple[int, ...]]
"""The keys of one role, for each side."""

LIBRARY_PATH = str(files(__package__) / "lib" / LIBRARY_NAME)
INCLUDE_PATH = str(files(__package__) / "include")
_lib = ffi.dlopen(LIBRARY_PATH)
ctypes.CDLL(LIBRARY_PATH)  # never unloaded: handles are still destroyed after `_lib` has gone
_NULL, _from_buffer, _score = ffi.NULL, ffi.from_buffer, _lib.n4m_preflight_score


def _text(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


_BUILD = _text(_lib.n4m_get_version_string())
if _lib.n4m_check_abi_compatibility(_lib.N4M_ABI_VERSION_MAJOR, _lib.N4M_ABI_VERSION_MINOR):
    raise ImportError(f"{LIBRARY_PATH} is version {_BUILD}, whose ABI this package does not match")

VERSION = _BUILD.partition("+")[0]
MEASURES = tuple(_text(_lib.n4m_measure_name(i)) for i in range(_lib.n4m_measure_count()))
AVERAGES = {
    name: getattr(_lib, f"N4M_AVERAGE_{name.upper()}")
    for name in ("geometric", "arithmetic", "min", "max")
}
DTYPES: dict[np.dtype[Any], int] = {np.dtype(bool): _lib.N4M_DTYPE_BOOL} | {
    np.dtype(code): getattr(_lib, f"N4M_DTYPE_{code[0].upper()}{8 * int(code[1])}")
    for code in ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
}
NO_KEYS: RoleKeys = ((), ())
DEFAULT_CONFIG: Config = _NULL


def _create(kind: str) -> Any:
    handle = ffi.new(f"n4m_{kind}_t**")
    if getattr(_lib, f"n4m_{kind}_create")(handle):
        raise MemoryError(f"could not allocate a {kind}")
    return ffi.gc(handle[0], getattr(_lib, f"n4m_{kind}_destroy"))


def _new_views(count: int) -> Any:
    return ffi.new("n4m_matrix_view_t[]", [{"cols": 1, "col_stride": 1}] * count)


def _point(view: Any, vector: Array) -> Array:
    """Aim the view at a vector. Keep what this returns alive while the view is in use."""
    try:
        view.data = _from_buffer(vector)
        view.row_stride = 1
    except ValueError:  # not contiguous
        stride, remainder = divmod(vector.strides[0], vector.itemsize)
        if stride <= 0 or remainder:
            return _point(view, vector.copy())
        view.data = _from_buffer(vector[:1])
        view.row_stride = stride
    view.rows = len(vector)
    view.dtype = DTYPES[vector.dtype]
    return vector


class _Session:
    """A context with its argument buffers, reused because making them costs more than a call."""

    __slots__ = ("_callback", "_views", "context", "deadline", "number", "raised", "views")

    def __init__(self) -> None:
        self.context = _create("context")
        self._views = _new_views(3)
        self.views = tuple(self._views + i for i in range(3))
        self.number = ffi.new("double*")
        self.deadline = float("inf")
        self.raised: BaseException | None = None
        # Entering Python runs the signal handlers, so Ctrl-C is raised in the callback.
        self._callback = ffi.callback("n4m_progress_fn", self._poll, error=1, onerror=self._keep)
        _lib.n4m_context_set_progress(self.context, self._callback, _NULL)
        _lib.n4m_context_set_num_threads(self.context, _pool.threads)

    def _poll(self, _data: Any) -> int:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        return 0

    def _keep(self, _kind: Any, error: BaseException, _traceback: Any) -> None:
        self.raised = error

    def fail(self, status: int) -> NoReturn:
        if self.raised is not None:
            error, self.raised = self.raised, None
            raise error
        kind = MemoryError if status == _lib.N4M_ERR_OUT_OF_MEMORY else ValueError
        raise kind(_text(_lib.n4m_context_last_error(self.context)))


class _Pool(list[_Session]):
    """Idle sessions. Taking one and putting it back are atomic, so threads need no lock."""

    def __init__(self, threads: int) -> None:
        self.threads = threads


_pool = _Pool(0)


def set_num_threads(threads: int) -> None:
    global _pool
    _pool = _Pool(threads)


def _take(pool: _Pool) -> _Session:
    try:
        return pool.pop()
    except IndexError:
        return _Session()


def _call(function: Callable[..., int], *arguments: Any, seconds: float = float("inf")) -> None:
    """Call with a context first, and each array as a view."""
    pool = _pool
    session = _take(pool)
    passed, alive, views = list(arguments), [], iter(session.views)
    try:
        for i, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                passed[i] = next(views)
                alive.append(_point(passed[i], argument))
            elif argument is None:
                passed[i] = _NULL
        session.deadline = time.monotonic() + seconds
        if status := function(session.context, *passed):
            session.fail(status)
    finally:
        session.deadline = float("inf")
        pool.append(session)


def score(
    config: Config, measure: bytes, reference: Array, predicted: Array, weights: Array | None
) -> float:
    """Like `_call`, spelt out because small inputs take only microseconds."""
    pool = _pool
    session = _take(pool)
    first, second, third = session.views
    try:
        reference, predicted = _point(first, reference), _point(second, predicted)
        if weights is None:
            third = _NULL
        else:
            weights = _point(third, weights)
        if status := _score(session.context, config, measure, first, second, third, session.number):
            session.fail(status)
        value: float = session.number[0]
        return value
    finally:
        pool.append(session)


class _Result:
    """Arrays that it returns share its memory, and keep it alive."""

    def __init__(self, function: Callable[..., int], *arguments: Any, **limit: float) -> None:
        handle = ffi.new("n4m_method_result_t**")
        try:
            _call(function, *arguments, handle, **limit)
        finally:
            self._handle = ffi.gc(handle[0], _lib.n4m_method_result_destroy)

    def scalars(self, names: Sequence[str]) -> dict[str, float]:
        value, found = ffi.new("double*"), {}
        for name in names:
            _lib.n4m_method_result_get_scalar(self._handle, name.encode(), value)
            found[name] = value[0]
        return found

    def _array(self, pointer: Any, size: int, dtype: str) -> Array:
        owner = ffi.gc(pointer, lambda _, handle=self._handle: None)
        return np.frombuffer(ffi.buffer(owner, size * int(dtype[1])), dtype)

    def codes(self) -> tuple[Array, Array]:
        data, size = ffi.new("int32_t**"), ffi.new("int32_t*")
        _lib.n4m_method_result_get_int_vector(self._handle, b"codes", data, size)
        return self._array(data[0], size[0], "i4"), self.integers("first")

    def integers(self, name: str) -> Array:
        data, size = ffi.new("int64_t**"), ffi.new("int64_t*")
        _lib.n4m_method_result_get_int64_vector(self._handle, name.encode(), data, size)
        return self._array(data[0], size[0], "i8")

    def matrix(self, name: str) -> Array:
        data, shape = ffi.new("double**"), ffi.new("int64_t[2]")
        _lib.n4m_method_result_get_double_matrix(
            self._handle, name.encode(), data, shape, shape + 1
        )
        return self._array(data[0], shape[0] * shape[1], "f8").reshape(shape[0], shape[1])

    def cells(self) -> tuple[Array, Array, Array]:
        return self.integers("reference"), self.integers("predicted"), self.integers("count")


def measure_name(name: Any) -> bytes:
    """The name as C takes it, or an error that suggests the right one."""
    if not isinstance(name, str):
        raise TypeError(f"a measure is named by a string, such as 'v_measure', not {name!r}")
    encoded = name.encode("ascii", "replace").replace(b"\0", b"?")
    if name not in MEASURES:
        _call(_lib.n4m_measure_find, encoded, ffi.new("int32_t*"))
    return encoded


@lru_cache(maxsize=256)
def config(
    noise: RoleKeys = NO_KEYS,
    drop: RoleKeys = NO_KEYS,
    average: str = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    measures: tuple[str, ...] = (),
) -> Config:
    handle = _create("config")
    for side in (0, 1):
        _lib.n4m_config_set_noise(handle, side, noise[side], len(noise[side]))
        _lib.n4m_config_set_drop(handle, side, drop[side], len(drop[side]))
    if average not in AVERAGES:
        raise ValueError(f"average must be one of {', '.join(AVERAGES)}, not {average!r}")
    _lib.n4m_config_set_average(handle, AVERAGES[average])
    if base is not None and _lib.n4m_config_set_base(handle, base):
        raise ValueError(f"base must be a finite number above 1, not {base!r}")
    if _lib.n4m_config_set_beta(handle, beta):
        raise ValueError(f"beta must be a finite number, 0 or more, not {beta!r}")
    names = [ffi.new("char[]", measure_name(name)) for name in measures]
    _lib.n4m_config_set_measures(handle, names, len(names))
    return handle


_INTERVAL = ("estimate", "low", "high")


class Table:
    """A contingency table of integer keys."""

    def __init__(self) -> None:
        self._handle = _create("contingency")

    def update(self, reference: Array, predicted: Array, counts: Array | None) -> "Table":
        _call(_lib.n4m_contingency_update, self._handle, reference, predicted, counts)
        return self

    def add_table(
        self, counts: Array, first_reference: int = 0, first_predicted: int = 0
    ) -> "Table":
        if any(stride <= 0 or stride % counts.itemsize for stride in counts.strides):
            counts = counts.copy()
        view, data = ffi.new("n4m_matrix_view_t*"), ffi.cast("void*", counts.ctypes.data)
        strides = (max(stride // counts.itemsize, 1) for stride in counts.strides)
        _lib.n4m_matrix_view_init_strided(view, data, *counts.shape, *strides, DTYPES[counts.dtype])
        _call(_lib.n4m_contingency_add_table, self._handle, view, first_reference, first_predicted)
        return self

    def merge(self, other: "Table") -> "Table":
        other.freeze()
        _call(_lib.n4m_contingency_merge, self._handle, other._handle)
        return self

    def freeze(self) -> None:
        _call(_lib.n4m_contingency_freeze, self._handle)

    def cells(self) -> tuple[Array, Array, Array]:
        return _Result(_lib.n4m_contingency_export, self._handle).cells()

    def summary(self, config: Config, names: Sequence[str]) -> dict[str, int]:
        result = _Result(_lib.n4m_contingency_summary, config, self._handle)
        return {name: int(value) for name, value in result.scalars(names).items()}

    def scores(self, config: Config, names: Sequence[str], **limit: float) -> dict[str, float]:
        """With `seconds`, raises TimeoutError if it takes longer."""
        return _Result(_lib.n4m_preflight_compare, config, self._handle, **limit).scalars(names)

    def pair_counts(self) -> Array:
        return _Result(_lib.n4m_preflight_pair_counts, None, self._handle).integers("pairs")

    def matching(self, config: Config, majority: bool) -> tuple[Array, Array, Array]:
        method = _lib.N4M_MATCHING_MAJORITY if majority else _lib.N4M_MATCHING_ONE_TO_ONE
        return _Result(_lib.n4m_preflight_matching, config, self._handle, method).cells()

    def clusters(self, config: Config, side: int) -> dict[str, Array]:
        result = _Result(_lib.n4m_preflight_clusters, config, self._handle, side)
        integers = ("label", "size", "best", "overlap", "parts")
        reals = ("precision", "recall", "f1", "jaccard", "max_jaccard", "wrong_pairs", "vi")
        return {name: result.integers(name) for name in integers} | {
            name: result.matrix(name).ravel() for name in reals
        }

    def interval(self, config: Config, measure: str, level: float) -> dict[str, float]:
        arguments = config, self._handle, measure_name(measure), level
        return _Result(_lib.n4m_preflight_interval, *arguments).scalars(_INTERVAL)


def _view_array(vectors: Sequence[Array]) -> tuple[Any, list[Array]]:
    views = _new_views(len(vectors))
    return views, [_point(views + i, vector) for i, vector in enumerate(vectors)]


def difference(
    config: Config, measure: str, level: float, labelings: Sequence[Array], weights: Array | None
) -> dict[str, float]:
    views, _alive = _view_array(labelings)
    arguments = config, measure_name(measure), level, views, views + 1, views + 2, weights
    return _Result(_lib.n4m_preflight_difference, *arguments).scalars(_INTERVAL)


def pairwise(
    config: Config, measure: str, labelings: Sequence[Array], references: int, weights: Array | None
) -> Array:
    """The labelings after the first `references`, if there are any, are the predictions."""
    views, _alive = _view_array(labelings)
    predictions = len(labelings) - references
    sides = views, references, views + references if predictions else None, predictions
    result = _Result(_lib.n4m_preflight_pairwise, config, measure_name(measure), *sides, weights)
    return result.matrix("scores")


def label_range(labels: Array) -> tuple[int, int]:
    """Raises ValueError if a float is not a whole number that fits 64 bits."""
    bounds = ffi.new("int64_t[2]")
    _call(_lib.n4m_labels_range, labels, bounds, bounds + 1)
    return bounds[0], bounds[1]


# Each encoder returns a code for each item, and the index of each code's first item.


def encode_integers(labels: Array) -> tuple[Array, Array]:
    return _Result(_lib.n4m_encode_integers, labels).codes()


def encode_fixed_text(labels: Array) -> tuple[Array, Array]:
    data = _from_buffer(np.ascontiguousarray(labels))
    return _Result(_lib.n4m_encode_fixed_text, data, len(labels), labels.itemsize).codes()


def encode_offset_text(text: Any, offsets: Array) -> tuple[Array, Array]:
    data = _from_buffer(text)
    return _Result(_lib.n4m_encode_offset_text, data, len(data), offsets).codes()


def encode_view_text(
    views: int, n: int, buffers: int, sizes: int, buffer_count: int
) -> tuple[Array, Array]:
    """Takes the addresses of an exported Arrow array."""
    pointers = ffi.cast("void**", buffers), ffi.cast("int64_t*", sizes)
    arguments = ffi.cast("void*", views), n, *pointers, buffer_count
    return _Result(_lib.n4m_encode_view_text, *arguments).codes()


def addresses(objects: Array) -> Array:
    """The identities in a contiguous object array, in its memory: keep the array alive."""
    memory = ffi.buffer(ffi.cast("void*", objects.ctypes.data), objects.nbytes)
    return np.frombuffer(memory, np.intp)
