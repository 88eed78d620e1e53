"""What `compare_columns` must do on any engine. A subclass supplies the fixture `frame_of`,
which turns a pyarrow Table into that engine's frame."""

import datetime

import numpy as np
import pyarrow as pa
import pytest

import n4m_metrics as nm

BIG = 2**62 + 1
DAY = datetime.date(2020, 1, 1)
LABELS = {
    "text": ["a", "a", None, "", "nan", "nan", None, "a"],
    "floats": [1.0, np.nan, None, 0.0, -0.0, np.nan, 1.0, None],
    "large": [BIG, BIG + 1, None, BIG, -1, -1, BIG + 1, BIG],
    "bool": [True, None, False, True, True, False, None, False],
    "dates": [DAY, None, DAY, DAY.replace(day=2), DAY, None, DAY.replace(day=2), DAY],
}
OTHER = [0, 0, 1, 1, 2, 2, 2, -1]


def assert_same(found, right):
    assert (found.n, found.n_dropped, found.n_noise) == (right.n, right.n_dropped, right.n_noise)
    np.testing.assert_equal(found.scores(), right.scores())
    assert found.matching() == right.matching()


class FrameChecks:
    def test_random_columns(self, frame_of, rng):
        truth, guess = rng.integers(-1, 9, (2, 3000))
        weights = rng.integers(0, 128, 3000).astype(np.int8)  # whose sums do not fit their type
        frame = frame_of(pa.table({"truth": truth, "guess": guess, "w": weights}))
        assert_same(nm.compare_columns(frame, "truth", "guess"), nm.compare(truth, guess))
        roles = {"noise": {"predicted": -1}, "drop": {"reference": 3}}
        assert_same(
            nm.compare_columns(frame, "truth", "guess", weights="w", **roles),
            nm.compare(truth, guess, weights=weights, **roles),
        )

    @pytest.mark.parametrize("kind", LABELS)
    def test_nulls_and_nans_are_missing(self, frame_of, kind):
        frame = frame_of(pa.table({"truth": LABELS[kind], "guess": OTHER}))
        for missing in ("drop", "noise"):
            assert_same(
                nm.compare_columns(frame, "truth", "guess", missing=missing),
                nm.compare(LABELS[kind], OTHER, missing=missing),
            )

    def test_the_error_counts_missing_items(self, frame_of):
        frame = frame_of(pa.table({"truth": [1, 1, 1, 1], "guess": [None, None, None, 1]}))
        with pytest.raises(ValueError, match="predicted has 3 missing labels"):
            nm.compare_columns(frame, "truth", "guess")

    @pytest.mark.parametrize("bad", [[-1, 2], [0.5, 0.5], [None, 1], [np.nan, 1], [np.inf, 1]])
    def test_a_bad_weight_that_a_sum_would_hide(self, frame_of, bad):
        frame = frame_of(pa.table({"truth": [1, 1], "guess": [1, 1], "w": bad}))
        with pytest.raises(ValueError, match="weights"):
            nm.compare_columns(frame, "truth", "guess", weights="w")

    @pytest.mark.parametrize("name", ["count", "predicted", "a.b", 'a "b" `c`; --', "^.*$", "*"])
    def test_any_column_name(self, frame_of, name):
        frame = frame_of(pa.table({"reference": OTHER, name: OTHER[::-1]}))
        assert_same(nm.compare_columns(frame, name, "reference"), nm.compare(OTHER[::-1], OTHER))

    def test_one_column_in_every_role(self, frame_of):
        frame = frame_of(pa.table({"k": [1, 2, 2]}))
        assert nm.compare_columns(frame, "k", "k", weights="k").n == 5

    def test_no_rows(self, frame_of):
        frame = frame_of(pa.table({"k": pa.array([], pa.int64())}))
        assert nm.compare_columns(frame, "k", "k").n == 0
        assert nm.compare_columns(frame, "k", "k", weights="k").n == 0

    def test_mistakes(self, frame_of):
        frame = frame_of(pa.table({"truth": ["a"], "guess": [1]}))
        with pytest.raises(ValueError, match=r"predicted='k' is not a column .* 'truth', 'guess'"):
            nm.compare_columns(frame, "truth", "k")
        with pytest.raises((TypeError, ValueError), match="weights"):
            nm.compare_columns(frame, "truth", "guess", weights="truth")
        with pytest.raises((TypeError, ValueError), match="compare_columns"):
            nm.compare(frame, "truth")
