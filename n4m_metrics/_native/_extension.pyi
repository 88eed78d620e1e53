"""The compiled module: cffi's `ffi` and `lib`, and the helpers in c_src/python."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, final

from numpy.typing import NDArray

from .configs import Config
from .table import Table

_Array: TypeAlias = NDArray[Any]
_Objects: TypeAlias = list[Any] | tuple[object, ...] | _Array

@final
class CData:
    """A C pointer, array or number. Only this stub has the name."""

    def __getitem__(self, index: int) -> Any: ...  # the C type decides
    def __getattr__(self, field: str) -> Any: ...
    def __setattr__(self, field: str, value: object) -> None: ...
    def __setitem__(self, index: int, value: object) -> None: ...
    def __add__(self, offset: int) -> CData: ...
    def __int__(self) -> int: ...
    def __len__(self) -> int: ...

class _FFI:
    NULL: CData
    def new(self, c_type: str, initial: object = None, /) -> CData: ...
    def cast(self, c_type: str, value: CData | int, /) -> CData: ...
    def from_buffer(self, c_type: str, buffer: object, /) -> CData: ...
    def gc(self, pointer: CData, destructor: Callable[[CData], object], /) -> CData: ...
    def string(self, pointer: CData, /) -> bytes: ...
    def integer_const(self, name: str, /) -> int: ...

class _Library:
    """The functions that are not listed return a status or a count."""

    def nm_new_context(self) -> CData: ...
    def n4m_context_last_error(self, context: CData, /) -> CData: ...
    def n4m_get_version_string(self) -> CData: ...
    def n4m_measure_name(self, index: int, /) -> CData: ...
    def __getattr__(self, name: str) -> Callable[..., int]: ...

ffi: _FFI
lib: _Library
LIBRARY_NAME: str

def check(status: int, message: str = "", /) -> None:
    """Raise for a failure: MemoryError, what a signal handler raised, or ValueError."""

def set_num_threads(threads: int, /) -> None: ...
def new_config() -> object: ...
def new_table() -> object: ...
def capsule_address(capsule: object, name: str = ..., /) -> int: ...
def pack_views(arrays: Sequence[_Array], /) -> tuple[bytes, list[_Array]]:
    """A C array of views, and the arrays to keep while it is in use."""

def take_result(address: int, /) -> dict[str, float | _Array]:
    """Take a result handle over, and return its entries; none for NULL."""

def score(
    config: Config, measure: bytes, reference: _Array, predicted: _Array, weights: _Array | None, /
) -> float: ...
def score_plain(
    measure: bytes, reference: object, predicted: object, config: Config, /
) -> float | None:
    """None unless both are exactly ndarray: vectors of one length, of bools or native integers
    other than uint64. So each label is its own key."""

def update_table(
    table: Table, reference: _Array, predicted: _Array, weights: _Array | None, /
) -> None: ...
def score_table(config: Config, table: Table, /) -> dict[str, float]: ...
def label_range(labels: _Array, /) -> tuple[int, int]:
    """Raises ValueError if a float is not a whole number that fits 64 bits."""

def encode_objects(values: _Objects, /) -> tuple[_Array, _Array]:
    """Codes in order of first appearance, and the index of each code's first item.

    Objects are equal when they would be as the keys of a dict. TypeError if one has no hash.
    """

def encode_strings(*sequences: _Objects) -> tuple[_Array, _Array] | None:
    """The same for several sequences end to end; None unless each object is exactly a str."""

def split_tuples(values: _Objects, /) -> list[_Array] | None:
    """An object vector for each part, if these are short tuples of one length that are mostly
    separate objects."""

def types_of(values: _Objects, /) -> set[type]: ...
def pack_strings(values: _Objects, /) -> _Array | None:
    """An object vector; None unless each is exactly a str."""

def pack_integers(values: _Objects, /) -> _Array | None:
    """None unless each is a Python or NumPy integer that fits int64; bools and enums are not."""

def encode_string_array(strings: _Array, /) -> tuple[_Array, _Array]:
    """As `encode_objects`, for a StringDType vector. Its missing value has the code -1."""

def list_strings(address: int, n: int, is_utf8: bool, /) -> list[Any]:
    """A C array of n4m_string_t as str or bytes, with None for an absent one."""

def fetch_arrow_schema(stream: object, /) -> object: ...
def fetch_arrow_array(stream: object, /) -> object | None:
    """The next array of a stream, or None at its end. Both are capsules."""

def borrow_bytes(owner: object, address: int, size: int, /) -> _Array:
    """A read-only uint8 vector that keeps the owner of its memory alive."""
