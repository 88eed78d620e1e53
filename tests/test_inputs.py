"""The one conversion: the same labels in any container give the same table, or a clear error."""

import datetime
from collections import Counter, deque
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from helpers import assert_same_bits, cells_of, run_python, similar

import n4m_metrics as nm
from n4m_metrics._read.column import Items, Naming
from n4m_metrics._read.items import find_text_items

ari = nm.adjusted_rand_index


def words(x):
    return [None if v is None else "é" * (v % 3) + "cell " * (v % 5) + str(v) for v in x]


def unaligned(x):
    return np.frombuffer(b"\0" + np.array(x).tobytes(), np.int64, offset=1)


def in_a_record(x):
    records = np.zeros(len(x), "i1, i4")
    records["f1"] = x
    return records["f1"]


def masked(x, dtype):
    return np.ma.array([0 if v is None else v for v in x], mask=[v is None for v in x]).astype(
        dtype
    )


def chunked(x, convert=lambda chunk: chunk, kind=None):
    return pa.chunked_array([convert(pa.array(part, kind)) for part in (x[:17], x[17:])])


def large(x, offset):
    return [None if v is None else v + offset for v in x]


class OnlyDLPack:
    def __init__(self, x):
        self.array = np.array(x)
        self.__dlpack__, self.__dlpack_device__ = (
            self.array.__dlpack__,
            self.array.__dlpack_device__,
        )


WITHOUT_MISSING = {
    **{
        code: lambda x, code=code: np.array(x, code)
        for code in ("u2", "i4", ">i8", ">u4", "f2", ">f8", "U", "S", "T")
    },
    "reversed": lambda x: np.array(x[::-1])[::-1],
    "strided": lambda x: np.repeat(x, 3)[::3],
    "unaligned": unaligned,
    "record field": in_a_record,
    "records": lambda x: np.array([(v, "a") for v in x], "i4, U1"),
    "column": lambda x: np.array(x)[:, None],
    "big-endian text": lambda x: np.array(words(x), ">U40"),
    "huge floats": lambda x: np.array(x) * 2.0**41,
    "numpy scalars": lambda x: list(np.array(x)),
    "0-d arrays": lambda x: [np.array(v, float) for v in x],
    "tuples": lambda x: [(v // 3, str(v % 3)) for v in x],
    "dlpack": OnlyDLPack,
    "index": pd.Index,
    "multi-index": lambda x: pd.MultiIndex.from_arrays([x, words(x)]),
    "frame": lambda x: pd.DataFrame({"x": x}),
    "polars frame": lambda x: pl.DataFrame({"x": x}),
    "polars struct": lambda x: pl.DataFrame({"x": x, "y": words(x)}).to_struct(),
    "arrow table": lambda x: pa.table({"x": x}),
}
WITH_MISSING = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "deque": deque,
    "words": words,
    "fresh NaNs": lambda x: [float("nan") if v is None else v for v in x],
    "beyond 64 bits": lambda x: large(x, 2**80),
    "objects": lambda x: np.array(words(x), object),
    "repeated objects": lambda x: np.array([*words(range(3000)), None], object)[
        [-1 if v is None else v for v in x]
    ],
    "nul bytes": lambda x: [v and "\0" * (len(v) % 2) + v for v in words(x)],
    "f4": lambda x: np.array(x, "f4"),
    "signalling NaNs": lambda x: np.where(
        [v is None for v in x], np.uint64(0x7FF00000000007A2), (np.array(x, float) - 9).view("u8")
    ).view(float),
    "floats around 2^51": lambda x: np.array(x, float) + (2**51 - 3),
    "floats around -2^51": lambda x: np.array(x, float) - (2**51 + 3),
    "longdouble": lambda x: np.array(x, np.longdouble),
    "datetime": lambda x: np.array(x, "M8[ns]"),
    "timedelta": lambda x: np.array(x, "m8[D]"),
    "StringDType": lambda x: np.array(words(x), np.dtypes.StringDType(na_object=None)),
    "masked": lambda x: masked(x, "i2"),
    "masked text": lambda x: masked(x, "U"),
    "series": pd.Series,
    "series of text": lambda x: pd.Series(words(x)),
    "python strings": lambda x: pd.Series(words(x), dtype="string[python]"),
    "Int64": lambda x: pd.Series(large(x, 2**53), dtype="Int64"),
    "Float32": lambda x: pd.array(x, dtype="Float32"),
    "arrow-backed": lambda x: pd.Series(pa.array(large(x, 2**60)), dtype="int64[pyarrow]"),
    "categorical": lambda x: pd.Categorical(words(x)).add_categories(["unused"]),
    "unused fraction": lambda x: pd.Series(np.array(x, float), dtype="category").cat.add_categories(
        [0.5]
    ),
    "time zone": lambda x: pd.Series(np.array(x, "M8[ns]")).dt.tz_localize("Asia/Tokyo"),
    "sparse": lambda x: pd.Series(np.array(x, float), dtype="Sparse[float]"),
    "polars": lambda x: pl.Series(large(x, 2**63), dtype=pl.UInt64),
    "polars 128": lambda x: pl.Series(large(x, 2**90), dtype=pl.Int128),
    "polars floats": lambda x: pl.Series(x, dtype=pl.Float64),
    "polars text": lambda x: pl.concat(
        [pl.Series(["skip", *words(x[:9])])[1:], pl.Series(words(x[9:]))]
    ),
    "polars slice": lambda x: pl.Series(["skip", *words(x)])[1:],
    "polars bytes": lambda x: pl.Series(words(x)).cast(pl.Binary),
    "polars categorical": lambda x: pl.Series(words(x), dtype=pl.Categorical),
    "polars enum": lambda x: pl.Series(words(x), dtype=pl.Enum(words(range(3001)))),
    "polars date": lambda x: pl.Series(x).cast(pl.Date),
    "polars time": lambda x: (pl.Series(x) * 1000).cast(pl.Time),
    "arrow": lambda x: pa.array(large(x, 2**60)),
    "arrow chunks": chunked,
    "arrow slice": lambda x: pa.array(["skip", *words(x)])[1:],
    "arrow text chunks": lambda x: chunked(words(x), kind=pa.large_string()),
    "arrow views": lambda x: pa.array(words(x), pa.string_view()),
    "arrow dictionaries": lambda x: chunked(words(x), lambda chunk: chunk.dictionary_encode()),
    "null in a dictionary": lambda x: chunked(x, lambda chunk: chunk.dictionary_encode("encode")),
    "repeats in a dictionary": lambda x: pa.DictionaryArray.from_arrays(
        pa.array([v if v is None or i % 2 else v + 3000 for i, v in enumerate(x)]),
        words([*range(3000)] * 2),
    ),
    "arrow timestamps": lambda x: pa.array(x, pa.timestamp("ns")),
    "arrow decimals": lambda x: pa.array([v if v is None else Decimal(v) for v in x]),
    "arrow scalars": lambda x: list(pa.array(words(x))),
}


@pytest.mark.parametrize(("n", "k"), [(60, 7), (5000, 30), (5000, 2000)])
@pytest.mark.parametrize("name", WITHOUT_MISSING | WITH_MISSING)
def test_every_container(rng, name, n, k):
    a, b = similar(rng, n, k)
    convert, weights = (WITHOUT_MISSING | WITH_MISSING)[name], rng.integers(0, 3, n)
    # Renaming reorders the labels, and three measures follow that order where matchings tie.
    names = [m for m in nm.MEASURES if m not in ("balanced_accuracy", "matched_f1", "matched_iou")]
    assert_same_bits(nm.compare(convert(a.tolist()), convert(b.tolist())), nm.compare(a, b), names)
    expected = nm.compare(a, b, weights=weights)
    assert_same_bits(nm.compare(convert(a.tolist()), b, weights=weights.tolist()), expected, names)
    label = nm.compare(convert(a.tolist()), np.arange(n)).matching("majority")[0]
    for role in ("noise", "drop"):
        found = nm.compare(convert(a.tolist()), b, **{role: {"reference": label}})
        assert_same_bits(found, nm.compare(a, b, **{role: {"reference": a[0]}}), names)


@pytest.mark.parametrize("name", WITH_MISSING)
def test_missing_labels_in_every_container(rng, name):
    a, b = similar(rng, 5000, 30)
    holes, convert = [None if v == a[3] else v for v in a.tolist()], WITH_MISSING[name]
    with pytest.raises(
        ValueError, match=f'reference has {holes.count(None)} missing.*"drop".*"noise"'
    ):
        ari(convert(holes), b)
    for role in ("noise", "drop"):
        expected = nm.compare(a, b, **{role: {"reference": a[3]}})
        assert_same_bits(nm.compare(convert(holes), b, missing=role), expected)


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        pd.Series,
        pd.Categorical,
        pl.Series,
        pa.array,
        lambda x: np.array(x, object),
        lambda x: pd.array(x, dtype="Float64"),
        lambda x: pa.array(x).dictionary_encode(),
        lambda x: [np.float32(v) for v in x],
    ],
)
def test_fractions_and_infinities_are_not_labels(convert):
    with pytest.raises(ValueError, match=r"reference holds 0\.5: these look like scores"):
        ari(convert([1.0] * 2000 + [0.5]), np.zeros(2001))
    with pytest.raises(ValueError, match="predicted holds inf"):
        ari([0, 1], convert([1.0, np.inf]))


def test_labels_are_equal_when_python_says_so():
    class Caseless(str):
        def __eq__(self, other):
            return self.lower() == other.lower()

        def __hash__(self):
            return hash(self.lower())

    assert ari([1, 1, "1", "1"], [0, 0, 1, 1]) == 1
    assert ari([1, 1.0, True, 0, -0.0], [0, 0, 0, 1, 1]) == 1
    assert ari(np.array([0.0, -0.0, 1e15, 1e15]), [0, 0, 1, 1]) == 1
    assert ari([2**53 + 1, 2**53 + 1, 2.0**53 - 1, 2**53 - 1], [0, 0, 1, 1]) == 1
    assert ari([-1, -1, 2**64 - 1, 2**64 - 1], [0, 0, 1, 1]) == 1
    assert ari(["a", "a", "a\0", "a\0", b"a", b"a"], [0, 0, 1, 1, 2, 2]) == 1
    names = [Caseless(f"{letter}{i}") for letter in "aA" for i in range(3000)]
    assert ari(names, [*range(3000)] * 2) == 1
    assert ari([f"\ud800{i // 2}" for i in range(9000)], np.arange(9000) // 2) == 1
    assert nm.compare(range(10, 0, -3), range(2**64, 2**64 + 4)).matching()[2**64 + 1] == 7


def test_text_hidden_under_a_null_is_not_a_label():
    _, offsets, text = pa.array(["a", "a", "b", "b"]).buffers()
    array = pa.Array.from_buffers(pa.string(), 4, [pa.py_buffer(bytes([0b1110])), offsets, text])
    assert cells_of(nm.compare(array, [0, 1, 2, 2], missing="noise")) == {
        (None, 0): 1,
        ("a", 1): 1,
        ("b", 2): 2,
    }


def test_special_labels_match_by_value():
    unsigned = np.array([2**64 - 1, 0], np.uint64)
    assert nm.compare(unsigned, [0, 0], drop=-1).n_dropped == 0
    assert nm.compare(unsigned, [-1, -1], drop=2**64 - 1).n_dropped == 1
    assert nm.compare(np.array([255, 0], np.uint8), [0, 0], drop=-1).n_dropped == 0
    assert nm.compare(["a", "b"], [-1, 0], noise=np.float32(-1)).n_noise == 1
    assert (
        nm.compare(
            np.array(["2020-01-01"], "M8[s]"), [0], drop=datetime.datetime(2020, 1, 1)
        ).n_dropped
        == 1
    )


def test_images_pair_by_element_in_any_order(rng, tmp_path):
    a, b = (side.reshape(10, 20, 30) for side in similar(rng, 6000, 9))
    np.save(tmp_path / "a.npy", a)
    expected = Counter(zip(a.ravel().tolist(), b.ravel().tolist(), strict=True))
    fortran = np.asfortranarray
    for pair in [
        (a, fortran(b)),
        (fortran(a), fortran(b)),
        (a.swapaxes(0, 1), b.swapaxes(0, 1).copy()),
        (a[::-1], b[::-1]),
        (np.load(tmp_path / "a.npy", mmap_mode="r"), fortran(b, float)),
    ]:
        assert cells_of(nm.compare(*pair)) == expected
    assert_same_bits(
        nm.compare(fortran(a.astype(str)), b, weights=fortran(b)),
        nm.compare(a.ravel(), b.ravel(), weights=b.ravel()),
    )


def test_named_axes_in_another_order_are_refused():
    image = xr.DataArray([[0, 0], [1, 2]], dims=("y", "x"))
    assert ari(image, image) == 1
    with pytest.raises(ValueError, match="transpose one"):
        ari(image, image.T)


def test_large_sparse_integers_stay_apart():
    labels = pd.arrays.SparseArray(np.array([2**53, 2**53 + 1]), fill_value=np.nan).take(
        [0, 0, 1, 1]
    )
    assert ari(labels, [0, 0, 1, 1]) == 1


@pytest.mark.parametrize("dtype", ["i1", "u8", "f4"])
def test_masked_labels_keep_their_names(dtype):
    labels = np.array([-2, -1, 1, 3, 3]).astype(dtype)
    found = nm.compare(np.ma.array(labels, mask=[0, 0, 1, 0, 0]), [0] * 5, missing="drop")
    low, high = labels[:2].tolist()
    assert cells_of(found) == {(low, 0): 1, (high, 0): 1, (3, 0): 2}


def test_indexes():
    a, b = pd.Series([0, 0, 1, 1], list("pqrs")), pd.Series([0, 1, 0, 1], list("prqs"))
    with pytest.raises(ValueError, match="different indexes; pass align"):
        ari(a, b)
    with pytest.raises(ValueError, match="reference and weights have different indexes"):
        ari(a, a, weights=b)
    assert (ari(a, b, align="index"), ari(a, b, align="position"), ari(a, b.to_numpy())) == (
        1,
        -0.5,
        -0.5,
    )
    assert cells_of(nm.compare(a, a, weights=b, align="index")) == {(1, 1): 2}
    assert nm.compare(a, b[:3], align="index", missing="drop").n_dropped == 1
    with pytest.raises(ValueError, match="predicted has duplicate index values"):
        ari(a, b.set_axis(list("ppqs")), align="index")


def test_dicts_and_communities_pair_by_item():
    graph = nx.karate_club_graph()
    clubs, found = (
        nx.get_node_attributes(graph, "club"),
        nx.community.louvain_communities(graph, seed=0),
    )
    labels = {node: k for k, community in enumerate(found) for node in community}
    expected = nm.compare([clubs[node] for node in graph], [labels[node] for node in graph])
    for predicted in (found, iter(found), labels, set(map(frozenset, found))):
        assert_same_bits(nm.compare(clubs, predicted), expected)
    assert_same_bits(nm.compare(pd.Series(clubs), found, align="index"), expected)
    assert nm.compare(clubs, found, weights=dict.fromkeys(reversed(list(graph)), 2)).n == 68
    c = nm.compare(
        {"a": 0, "b": 0, "c": 1},
        [{"b"}, {"c", "d"}],
        missing={"reference": "drop", "predicted": "noise"},
    )
    assert (c.n, c.n_dropped, c.n_noise) == (3, 1, 1)


EYE = np.eye(3)[[0, 1, 2, 0]]


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (([0, 1, 2], [0, 1]), {}, ValueError, "reference has 3 items and predicted has 2"),
        ((EYE, EYE), {}, ValueError, "one-hot.*argmax"),
        ((EYE > 0, EYE.astype(int)), {}, ValueError, "one-hot.*argmax"),
        ((EYE, EYE / 2), {}, ValueError, "predicted holds 0.5.*argmax"),
        ((EYE, [0, 1, 2, 0]), {}, ValueError, r"shape \(4, 3\).*argmax.*ravel"),
        ((np.zeros((2, 3)), np.zeros((3, 2))), {}, ValueError, "must be the same"),
        (("aab", [0, 0, 1]), {}, TypeError, "reference must be a sequence"),
        (([0], 0), {}, TypeError, "predicted must be a sequence"),
        ((np.array(0), np.array(0)), {}, TypeError, "reference .* scalar"),
        ((np.array(0), [0]), {}, TypeError, "reference .* scalar"),
        (({0, 1}, [0, 1]), {}, TypeError, "reference is a set"),
        (([[0, 1], [2]], [0, 1]), {}, TypeError, "predicted has only an order"),
        (([[0, 1], [1, 2]], [0, 1]), {}, ValueError, "reference holds lists.*np.array"),
        (([0, [1]], [0, 1]), {}, TypeError, "reference holds a list"),
        (([(0, []), 1], [0, 1]), {}, TypeError, "reference holds a label that cannot be hashed"),
        ((np.array([1j]), [0]), {}, TypeError, "complex"),
        ((pd.DataFrame(EYE), [0] * 4), {}, ValueError, "reference is a frame of 3 columns"),
        (([{1, 2}, {2}], {1: 0, 2: 0}), {}, ValueError, "item 2 in two sets"),
        (({0: 0, 1: 1}, [0, 1]), {}, TypeError, "predicted has only an order"),
        (({0: 0}, {0: 0, 1: 1}), {}, ValueError, "reference has 1 missing label "),
        (
            ({0: 0, 1: 0}, {0: 0, 1: 1}),
            {"weights": {0: 1}},
            ValueError,
            "weights must have a number",
        ),
        ((["-1"], ["-1"]), {"noise": -1}, TypeError, "noise=-1 could never match"),
        ((["-1"], [0]), {"drop": {"reference": -1}}, TypeError, "drop=-1 could never match"),
        (([0], [0]), {"noise": np.nan}, ValueError, 'pass missing="noise"'),
        (([0], [0]), {"drop": (0, 1)}, TypeError, "several in a list"),
        (([0], [0]), {"drop": [0, 1], "noise": {1, 2}}, ValueError, "noise and drop are both 1"),
        (([0], [0]), {"missing": "ignore"}, ValueError, "missing must be"),
        (([0], [0]), {"align": "left"}, ValueError, "align must be"),
        (([0, 1], [0, 1]), {"weights": [1, -1]}, ValueError, "weights holds a negative"),
        (([0, 1], [0, 1]), {"weights": [1, 0.5]}, ValueError, "weights must be whole"),
        (([0, 1], [0, 1]), {"weights": [1, Decimal("0.5")]}, ValueError, "weights must be whole"),
        (([0, 1], [0, 1]), {"weights": ["1", "2"]}, TypeError, "weights must be whole"),
        (([0, 1], [0, 1]), {"weights": [1]}, ValueError, "weights has 1"),
        (([0, 1], [0, 1]), {"weights": 2}, TypeError, "weights must be a sequence"),
        (([0, 1], [0, 1]), {"weights": [2**53, 1]}, ValueError, r"2\^53"),
    ],
)
def test_refusals_name_the_cause(arguments, options, error, message):
    for function in (ari, nm.compare):
        with pytest.raises(error, match=message):
            function(*arguments, **options)


def test_torch_tensors(rng):
    torch = pytest.importorskip("torch")
    a, b = similar(rng, 500, 9)
    tensor = torch.from_numpy(a)
    for given in (
        tensor,
        tensor.bfloat16(),
        tensor.double().requires_grad_(),
        list(tensor),
        list(tensor.float()),
    ):
        assert_same_bits(nm.compare(given, b), nm.compare(a, b))


def test_importing_loads_no_optional_library():
    loaded = run_python("""
        import sys, n4m_metrics.sklearn
        n4m_metrics.compare(["a"], [0]).scores()
        print(*{name.partition(".")[0] for name in sys.modules})
    """).split()
    optional = "pandas polars pyarrow scipy sklearn matplotlib dask tqdm joblib cupy torch"
    assert "numpy" in loaded
    assert not {*optional.split(), "array_api_compat"} & set(loaded)


@pytest.mark.parametrize("empty", [[], np.empty(0, int), np.empty(0), pd.Series([], dtype="int8")])
def test_a_side_with_no_items_fits_any_label(empty):
    batch = nm.compare(["a", "void"], ["b", "b"], drop="void")
    assert (nm.compare(empty, empty, drop="void") + batch).n_dropped == 1
    assert np.isnan(nm.purity(empty, empty, drop="void"))


def test_an_image_keeps_its_shape_although_it_offers_arrow():
    image = pytest.importorskip("PIL.Image")
    pixels = np.arange(2000, dtype=np.uint8).reshape(40, 50) // 32
    assert nm.adjusted_rand_index(image.fromarray(pixels), pixels) == 1
    with pytest.raises(ValueError, match="shape"):
        nm.adjusted_rand_index(image.fromarray(pixels), image.fromarray(pixels.T))


def test_remembered_keywords_do_not_pass_for_equal_ones():
    a, b = np.array([0, 0, 1, 1, 2, 2]), np.array([0, 0, 0, 1, 2, 2])
    for one, true in [(1, True), ({"reference": 1}, {"reference": True})]:
        assert (
            nm.adjusted_rand_index(a, b, drop=one)
            == nm.compare(a, b, drop=one)["adjusted_rand_index"]
        )
        with pytest.raises(TypeError, match="not booleans"):
            nm.adjusted_rand_index(a, b, drop=true)
    with pytest.raises(ValueError, match="choose one"):
        nm.adjusted_rand_index(a, b, drop=1, noise=1)
    highest = (a - 1).astype(np.uint64)  # 2^64 - 1 has the bits of -1
    assert nm.purity(highest, b, drop={"reference": -1}) == nm.purity(a, b) == 5 / 6


@pytest.mark.parametrize("labels", [["b", "a", "c"], ["b", None, "a"]])
def test_a_long_polars_categorical_reads_as_its_text(rng, labels):
    text = pl.Series(labels).gather(picks := rng.integers(0, 3, 70_000))
    found, expected = (
        nm.compare(x, picks, missing="drop") for x in (text.cast(pl.Categorical), text)
    )
    assert (cells_of(found), found.n_dropped) == (cells_of(expected), expected.n_dropped)


ID_FORMS = {
    "close integers": lambda ids: ids - 5,
    "far integers": lambda ids: ids * 2**40,
    "Arrow text": lambda ids: pd.Index(ids.astype(str), "string[pyarrow]"),
    "Python text": lambda ids: pd.Index(ids.astype(str), object),
    "tuples": lambda ids: pd.MultiIndex.from_arrays([ids % 7, ids // 7]),
}


@pytest.mark.parametrize("form", ID_FORMS)
@pytest.mark.parametrize("n", [300, 40_000])
def test_many_ids_pair_in_each_form(rng, form, n):
    a, b = rng.integers(0, 5, (2, n))
    ids, order = rng.permutation(n), rng.permutation(n)[:-9]
    first, second = pd.Series(a, ID_FORMS[form](ids)), pd.Series(b, ID_FORMS[form](ids)).iloc[order]
    expected = nm.adjusted_rand_index(a[order], b[order])
    for pair in [
        (first, second),
        (second, first),
        (first.to_dict(), second),
        (first.to_dict(), second.to_dict()),
    ]:
        assert nm.adjusted_rand_index(*pair, align="index", missing="drop") == expected
    for pair in [(first, second.iloc[[0, 1, 0]]), (second.iloc[[0, 1, 1]], first)]:
        with pytest.raises(ValueError, match="duplicate"):
            nm.adjusted_rand_index(*pair, align="index", missing="drop")


def test_text_columns_find_their_items_in_one_pass_or_not_at_all():
    ids, wanted = ["b", "a", "c"], ["c", "x", "b"]
    in_arrow = Items(Naming.INDEX, pd.Index(ids, "string[pyarrow]"))
    in_python = Items(Naming.KEYS, np.array(ids, object))
    for items, columns in [
        (in_arrow, [pl.Series(wanted), pa.array(wanted)]),
        (in_python, [wanted, pd.Series(wanted, dtype=object)]),
    ]:
        assert [found.tolist() for found in find_text_items(columns, items)] == [[2, -1, 0]] * 2
        for other in (pl.Series(["a", None]), ["a", None], pa.array([b"a"]), [1]):
            assert find_text_items([columns[0], other], items) is None
