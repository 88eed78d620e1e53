"""The extension's readers of Python objects and of Arrow's structs, against plain Python."""

import datetime
import decimal
import enum
import gc
import sys

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from n4m_metrics import _native


def numbered(values, absent=()):
    """The codes and first items that a dict gives."""
    known, first = {}, []
    for i, value in enumerate(values):
        if value not in known and value not in absent:
            known[value] = len(first)
            first.append(i)
    return [known.get(value, -1) for value in values], first


def as_lists(arrays):
    return tuple(array.tolist() for array in arrays)


def object_vector(values):
    return np.fromiter(values, object, len(values))


def words(rng, n, k):
    """Separate objects of 0 to 70 bytes, of which many differ only in the middle."""
    return [f"{'é' * (i % 17)}{i or ''}{'x' * (i % 31)}" for i in rng.integers(0, k, n).tolist()]


STRANGERS = [None, 1, 1.0, True, np.str_("1x"), b"1x", ("é", 1), float("nan"), "1x", "\0", ""]


@pytest.mark.parametrize(("n", "k"), [(0, 1), (50, 9), (3000, 40), (70_000, 900), (70_000, 10**5)])
@pytest.mark.parametrize("extra", [[], STRANGERS, ["\ud800"]], ids=["text", "mixed", "surrogate"])
def test_objects_are_equal_as_the_keys_of_a_dict(rng, n, k, extra):
    separate = words(rng, n, k) + extra * 3
    rng.shuffle(separate)
    shared = [separate[i] for i in rng.integers(0, min(len(separate), 200), len(separate))]
    for values in (separate, shared):
        expected = numbered(values)
        strided = object_vector(values[::-1])[::-1]
        for container in (values, tuple(values), object_vector(values), strided):
            assert as_lists(_native.encode_objects(container)) == expected


@pytest.mark.parametrize("last", [(1, "a", None), (True, "a", 1.0), (1, "a"), "a", ((), 2, 3)])
def test_tuples_are_equal_part_by_part(rng, last):
    numbers, others = rng.integers(-3, 3, 2000).tolist(), rng.choice([None, 1, np.nan], 2000)
    values = [*zip(numbers, [*words(rng, 1000, 9), *"a" * 1000], others, strict=True), last]
    assert as_lists(_native.encode_objects(values)) == numbered(values)


def test_several_sequences_of_strings_share_their_codes(rng):
    left, right = words(rng, 300, 200), words(rng, 100, 200)
    assert as_lists(_native.encode_strings(left, [], object_vector(right))) == numbered(
        left + right
    )
    for stranger in (None, np.str_("a"), "\ud800"):
        assert _native.encode_strings(left, [stranger]) is None


@pytest.mark.parametrize("repeats", [1, 2000])
def test_an_unhashable_object_is_refused_and_no_reference_is_lost(repeats):
    label, unhashable = object(), []
    values = [label, "a", unhashable] * repeats
    before = sys.getrefcount(label), sys.getrefcount(unhashable)
    with pytest.raises(TypeError, match="unhashable"):
        _native.encode_objects(values)
    _native.encode_objects(values[::3])
    assert (sys.getrefcount(label), sys.getrefcount(unhashable)) == before


def test_a_list_that_empties_while_it_is_read_gives_an_error(rng):
    class Vandal:
        def __hash__(self):
            values.clear()
            return 0

    values = [Vandal(), *words(rng, 5000, 5000)]
    with pytest.raises(IndexError):
        _native.encode_objects(values)


def test_only_plain_integers_are_packed():
    fitting = [0, -(2**63), 2**63 - 1, np.int8(-3), np.uint64(7)]
    assert _native.pack_integers(fitting).tolist() == fitting
    member = enum.IntEnum("Kind", "A").A
    for other in (2**63, np.uint64(2**63), True, np.True_, 1.0, None, member, np.timedelta64(1)):
        assert _native.pack_integers((1, other)) is None


def test_string_dtype_is_read_in_place(rng):
    values = [*words(rng, 3000, 500), None, ""][::-1]
    array = np.array(values[::-1], np.dtypes.StringDType(na_object=None))[::-1]
    assert as_lists(_native.encode_string_array(array)) == numbered(values, [None])


@pytest.mark.parametrize("width", [1, 7, 8, 20, 31, 32])
def test_fixed_text_tells_wide_characters_from_their_low_bytes(rng, width):
    letters = ["", "a", "š", "ÿ", "Ā", "ǿ", "\U00010061"]
    labels = ["b" * place + letter for place in range(width) for letter in letters]
    values = [labels[i] for i in rng.integers(0, len(labels), 4000)]
    assert as_lists(_native.encode_fixed_text(np.array(values))) == numbered(values)


def test_only_plain_vectors_take_the_short_way():
    def score(a, b):
        return _native.score_plain(b"purity", a, b, _native.DEFAULT_CONFIG)

    a = np.array([0, 0, 1, 1])
    assert score(a[::-1], np.broadcast_to(True, 4)) == 0.5
    for other in (a.tolist(), a[:3], a[None], a * 1.0, a.astype(">i4"), np.ma.array(a)):
        assert score(a, other) is None
        assert score(other, a) is None


def in_pieces(array):
    """The same rows as sliced chunks, whose bits start inside a byte."""
    padded = pa.concat_arrays([array[:3], array])[3:]
    return pa.chunked_array([padded[:10], padded[10:10], pa.concat_arrays([padded[10:]])])


def rows_of(column):
    """A column as nested lists, through nothing but its interface."""
    if column.dictionary is not None:
        labels = rows_of(column.dictionary)
        rows = [labels[i] if i < len(labels) else None for i in column.values().tolist()]
    elif column.is_text:
        strings = _native.ArrowText([column])
        codes, first = strings.encode()
        rows = [[*strings.take(first), None][code] for code in codes]
    elif column.format == "+s":
        fields = {child.name: rows_of(child) for child in column.children}
        rows = [{name: fields[name][i] for name in fields} for i in range(len(column))]
    elif column.children:
        elements, ends = rows_of(column.children[0]), column.offsets()
        rows = [elements[ends[i] : ends[i + 1]] for i in range(len(column))]
    else:
        rows = [0] * len(column) if column.format == "n" else column.values().tolist()
    nulls = column.nulls()
    return [None if nulls is not None and nulls[i] else row for i, row in enumerate(rows)]


TEXT = ["", "a", None, "twelve bytes", "thirteen byte", "é" * 30]
DAY = datetime.datetime(2020, 1, 2)
ARRAYS = [
    *((TEXT, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    *(([b"\xff", None, b""], kind) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())),
    *(([1, None, 100], kind) for kind in (pa.int8(), pa.uint16(), pa.int64(), pa.float32())),
    ([True, None, False], pa.bool_()),
    ([None], pa.null()),
    ([DAY.date(), None], pa.date32()),
    ([DAY, None], pa.timestamp("us")),
    ([datetime.timedelta(seconds=-3)], pa.duration("ms")),
    ([b"abc", None], pa.binary(3)),
    (TEXT, pa.dictionary(pa.int8(), pa.string())),
    ([{"x": 1, "y": "a"}, None, {"x": None, "y": "b"}], None),
    ([[1, 2], None, [], [3]], pa.list_(pa.int32())),
    ([["a"], ["b", None]], pa.large_list(pa.string())),
    ([[1, 2], None, [3, 4]], pa.list_(pa.int8(), 2)),
]


@pytest.mark.parametrize(("values", "kind"), ARRAYS, ids=lambda x: str(x)[:24])
def test_arrow_columns_read_as_pyarrow_reads_them(rng, values, kind):
    rows = [values[i] for i in rng.integers(0, len(values), 41)]
    array = pa.array(rows, kind)
    separate = pa.chunked_array([pa.array(part, array.type) for part in (rows[:2], rows[2:])])
    for source in (array, in_pieces(array), separate):
        assert rows_of(_native.read_arrow(source)) == rows
    assert rows_of(_native.read_arrow(array[13:30])) == rows[13:30]
    assert rows_of(_native.read_arrow(pa.chunked_array([], array.type))) == []


def test_runs_read_as_a_dictionary():
    rows = list("aaabbcaaa")
    runs = pc.run_end_encode(pa.array(rows))
    assert rows_of(_native.read_arrow(pa.chunked_array([runs[1:7], runs]))) == rows[1:7] + rows


def test_formats_without_a_numpy_twin():
    def values(value, kind):
        return _native.read_arrow(pa.array([value], kind)).values()

    assert values(datetime.time(0, 1), pa.time32("s"))[0] == np.timedelta64(60, "s")
    assert values(0, pa.timestamp("ns", "Asia/Tokyo"))[0] == np.datetime64(0, "ns")
    for kind in (pa.decimal128(5, 2), pa.decimal256(5, 2)):
        assert int.from_bytes(values(decimal.Decimal("1.5"), kind).tobytes(), "little") == 150
    with pytest.raises(TypeError, match="format"):
        values([1], pa.list_view(pa.int8()))


def test_a_frame_is_a_struct_with_its_fields_details():
    frame = pl.DataFrame({"kind": pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"])), "n": [1, None]})
    assert rows_of(_native.read_arrow(frame)) == frame.to_dicts()
    kind = pa.dictionary(pa.int8(), pa.string(), ordered=True)
    schema = pa.schema([pa.field("x", kind, nullable=False)])
    (field,) = _native.read_arrow(pa.table({"x": ["a"]}, schema=schema)).children
    assert (field.is_ordered, field.is_nullable) == (True, False)


def test_values_keep_arrow_memory_alive_and_then_release_it():
    gc.collect()
    before = pa.total_allocated_bytes()
    values = _native.read_arrow(pa.chunked_array([range(1000)])).values()
    assert pa.total_allocated_bytes() > before
    assert values.tolist() == list(range(1000))
    del values
    assert pa.total_allocated_bytes() == before


def test_a_stream_that_fails_gives_its_reason():
    def batches():
        yield pa.record_batch({"x": [1]})
        raise OSError("the disk is gone")

    reader = pa.RecordBatchReader.from_batches(pa.schema({"x": pa.int64()}), batches())
    with pytest.raises(ValueError, match="the disk is gone"):
        _native.read_arrow(reader)


@pytest.mark.parametrize("k", [30, 10**5])
def test_text_columns_of_different_layouts_share_their_codes(rng, k):
    left, right = words(rng, 40_000, k), [None, *words(rng, 40_000, k)]
    sources = in_pieces(pa.array(left)), pl.Series(right)
    strings = _native.ArrowText([_native.read_arrow(source) for source in sources])
    assert as_lists(strings.encode()) == numbered(left + right, [None])
    assert strings.take(np.array([40_001, 7, 40_000])) == [right[1], left[7], None]
