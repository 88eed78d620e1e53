"""A label is the same label in any container, keyword, sum and stored copy."""

import datetime
import enum
import itertools
import pickle
from decimal import Decimal
from zoneinfo import ZoneInfo

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from dask.distributed import Client, LocalCluster
from helpers import assert_same_bits, cells_of

import n4m_metrics as nm

ari = nm.adjusted_rand_index
P = [0, 0, 1, 1, 2, 2]
DAYS = [datetime.date(2020, 1, i + 9) for i in P]
INSTANTS = [datetime.datetime(2020, 1, i + 9, tzinfo=ZoneInfo("Asia/Tokyo")) for i in P]
SPANS = [datetime.timedelta(days=i + 9) for i in P]
FORMS = {
    "dates": [
        DAYS,
        pl.Series(DAYS),
        pa.array(DAYS),
        pa.array(DAYS, pa.date64()),
        pd.Series(DAYS),
        pd.to_datetime(DAYS),
        pd.Categorical(pd.to_datetime(DAYS)),
        *(np.array(DAYS, f"M8[{unit}]") for unit in ("D", "h", "ms", "ns")),
    ],
    "instants": [
        INSTANTS,
        pl.Series(INSTANTS),
        pl.Series(INSTANTS).dt.cast_time_unit("ns").dt.convert_time_zone("America/Lima"),
        pa.array(INSTANTS),
        pd.Series(INSTANTS),
        pd.Series(INSTANTS).dt.tz_convert("UTC").dt.as_unit("s"),
    ],
    "spans": [SPANS, pl.Series(SPANS), pd.Series(SPANS), np.array(SPANS, "m8[ns]")],
    "nanoseconds": [
        index := pd.to_datetime(P, utc=True),
        list(index),
        pl.Series(index),
        pa.array(index.tz_convert("Asia/Tokyo")),
    ],
    "compound": [
        list(zip(DAYS, P, strict=True)),
        pl.DataFrame({"day": DAYS, "p": P}).to_struct(),
        pd.MultiIndex.from_arrays([pd.to_datetime(DAYS), P]),
        np.rec.fromarrays([np.array(DAYS, "M8[ns]"), P]),
    ],
}


@pytest.mark.parametrize("kind", FORMS)
def test_times_are_equal_in_any_unit_zone_and_library(kind):
    firsts = [nm.compare(form, P).labels()[0] for form in FORMS[kind]]
    for (first, second), label in zip(
        itertools.product(FORMS[kind], repeat=2),
        itertools.cycle([*firsts, firsts[0]]),
        strict=False,
    ):
        parts = [nm.compare(form, P, drop={"reference": label}) for form in (first, second)]
        total = pickle.loads(pickle.dumps(parts[0] + parts[1]))
        assert (total.n_dropped, total.table()["count"].tolist()) == (4, [4, 4])
        assert list(total.matching()) == [1, 2]
        assert list(nm.compare([7, 7, 8, 8, 9, 9], first).relabel(second)) == [7, 7, 8, 8, 9, 9]


def test_a_time_zone_is_never_guessed():
    naive = INSTANTS[0].replace(tzinfo=None)
    for zoned in FORMS["instants"]:
        with pytest.raises(TypeError, match="dates with a time zone"):
            nm.compare(zoned, P, drop=naive)
    with pytest.raises(TypeError, match="only one side"):
        nm.compare(INSTANTS, DAYS, drop=naive)
    with pytest.raises(ValueError, match="time zone"):
        nm.compare(INSTANTS, P) + nm.compare(DAYS, P)


def test_null_structs_are_missing():
    rows = [{"x": 1, "y": None}] * 2 + [None] * 2 + [{"x": None, "y": None}] * 2
    for column in (pl.Series(rows), pa.array(rows), list(pa.array(rows))):
        with pytest.raises(ValueError, match="reference has 2 missing"):
            ari(column, P)
        assert cells_of(nm.compare(column, P, missing="drop")) == {
            ((1, None), 0): 2,
            ((None, None), 2): 2,
        }


def test_compound_labels_with_a_nan_or_a_wrapper_inside():
    floats = np.where(np.array(P) == 1, np.nan, P)
    for labels in (
        [("a", float(value)) for value in floats],
        [("a", (np.array(value),)) for value in floats],
        np.rec.fromarrays([floats, floats + 0.5]),
        pl.DataFrame({"x": floats, "y": floats}).to_struct(),
        pd.MultiIndex.from_arrays([floats, floats]),
    ):
        assert ari(labels, P) == 1
        assert len((nm.compare(labels, P) + nm.compare(labels, P)).labels()) == 3
    torch = pytest.importorskip("torch")
    assert ari(list(zip(torch.tensor(P), "aaaaaa", strict=True)), P) == 1


@pytest.mark.parametrize(
    ("reference", "label", "spelling"),
    [
        (np.array(["u", "u", "v", "v", "-1", "-1"]), -1, "-1"),
        (["u", "u", "v", "v", "-1.0", "-1.0"], -1, "-1.0"),
        (pd.Categorical(["u", "u", "v", "v", "-1", "-1"]), -1.0, "-1"),
        (np.array([b"u", b"u", b"v", b"v", b"-1", b"-1"]), -1, b"-1"),
        ([0, 0, 1, 1, -1, -1], "-1", -1),
    ],
)
def test_a_role_is_refused_where_a_side_holds_its_spelling(reference, label, spelling):
    predicted = [0, 0, 1, 1, 0, 1] if label != "-1" else list("001101")
    for function in (ari, nm.compare, lambda a, b, **role: nm.pairwise([a], [b], **role)):
        with pytest.raises(TypeError, match=f"which holds {spelling!r}"):
            function(reference, predicted, drop=label)
    assert ari(reference, predicted, drop=[label, spelling]) == 1
    assert ari(reference, predicted, drop={"reference": spelling}) == 1


def test_an_unused_spelling_is_harmless():
    unused = pd.Categorical(list("uuvvww"), ["u", "v", "w", "-1"])
    assert nm.compare(unused, [0, 0, 1, 1, -1, -1], drop=-1).n_dropped == 2


def test_true_is_a_label_only_among_booleans():
    for flag in (True, np.True_, False):
        with pytest.raises(TypeError, match="not booleans"):
            ari(P, P, noise=flag)
    mask = np.array(P) > 0
    assert nm.compare(mask, mask.tolist(), noise=True).n_noise == 4
    assert nm.compare(mask, P, drop={"reference": 0}).n_dropped == 2


@pytest.mark.parametrize("several", [list, set, np.array, pd.Series, lambda x: range(-300, 0)])
def test_several_noise_or_dropped_labels(several):
    a, b, labels = [0, 0, 1, 1, 2, 2, 3, 3], [0, 0, 1, 1, -1, -1, -3, -3], several([-1, -2, -3])
    assert ari(a, b, noise=labels) == nm.pairwise(a, b, noise=labels).item() == 12 / 19
    c = nm.compare(a, b, drop={"predicted": labels})
    assert (c.n, (c + pickle.loads(pickle.dumps(c))).n_dropped) == (4, 8)
    assert nm.compare(a, b, drop=[]).n == 8


class Level(enum.IntEnum):
    LOW, HIGH = 2, 10


@pytest.mark.parametrize(
    "labels",
    [
        [datetime.date(2020, 2, 1), datetime.date(2020, 10, 1)],
        [datetime.datetime(2020, 2, 1, 9), datetime.datetime(2020, 2, 1, 10)],
        [datetime.time(2), datetime.time(10)],
        [datetime.timedelta(2), datetime.timedelta(10)],
        [Decimal(2), Decimal(10)],
        [pd.Interval(2, 3), pd.Interval(10, 11)],
        [("a", datetime.date(2020, 2, 1)), ("a", datetime.date(2020, 10, 1))],
        list(Level),
    ],
)
def test_labels_come_in_their_own_order(labels):
    assert nm.compare(labels[::-1] * 2, [0] * 4).labels() == labels


def test_ordered_categories_keep_their_order_in_sums_and_pickles():
    order = ["low", "middle", "high", "unused"]
    for convert in (
        lambda x: pd.Categorical(x, order, ordered=True),
        lambda x: pl.Series(x, dtype=pl.Enum(order)),
        lambda x: pa.array(pd.Categorical(x, order, ordered=True)),
    ):
        high, others = (nm.compare(convert(x), range(len(x))) for x in (["high"], order[1::-1] * 3))
        assert others.labels() == order[:2]
        assert (pickle.loads(pickle.dumps(high)) + others).labels() == order[:3]
        assert (others + nm.compare(["high"], [0])).labels() == sorted(order[:3])


def test_roles_are_checked_on_the_sum_of_the_blocks():
    mixed = np.array(["a", "b", -1, -1], object)
    assert_same_bits(
        nm.compare(da.from_array(mixed, 2), da.from_array(mixed, 2), noise=-1),
        nm.compare(mixed, mixed, noise=-1),
    )
    holes = da.from_array(np.array([np.nan, 1, np.nan, 2]), 2)
    with pytest.raises(ValueError, match="predicted has 2 missing"):
        ari(mixed, holes)
    text, numbers = np.array(list("aabbcc")), np.array([0, 0, 1, 1, -100, -100])
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=1, scheduler_kwargs={"dashboard": False}, **options) as cluster,
        Client(cluster),
    ):
        for reference in (da.from_array(text, 2), pd.Series(text, dtype="category")):
            assert nm.compare(reference, da.from_array(numbers, 2), drop=-100).n_dropped == 2


def test_a_sampled_reference_is_pointed_to_the_estimates():
    with pytest.raises(ValueError, match=r"\.estimate\("):
        ari(["a", "a", "b", "b", None, None], P)
    with pytest.raises(ValueError, match=r"of its own$"):
        ari([None, *range(99)], range(100))
