import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import run_python, similar
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV

from n4m_metrics import sklearn as ours

DEGENERATE = [
    ([], []),
    ([0], [1]),
    ([0, 0], [1, 1]),
    ([0, 1], [1, 0]),
    ([0, 0, 0], [0, 1, 2]),
    ([0, 1, 1], [5, 5, 5]),
]


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures_values_and_types_match(rng, name):
    mine, theirs = getattr(ours, name), getattr(metrics.cluster, name)

    def parameters(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    assert parameters(mine) == parameters(theirs)
    a, b = similar(rng, 400, 12)
    shuffled = pd.Series(b, rng.permutation(400))
    for labels in [(a, b), (a.astype(str), b.tolist()), (pd.Series(a), shuffled), *DEGENERATE]:
        try:
            expected = theirs(*labels)
        except ValueError:
            assert labels == ([], [])
            continue
        found = mine(*labels)
        assert type(found) is type(expected)
        assert np.asarray(found).dtype == np.asarray(expected).dtype
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_the_tests_that_ship_with_scikit_learn_pass(tmp_path):
    output = run_python(f"""
        import sys, pytest, sklearn.metrics.cluster as cluster
        from n4m_metrics import sklearn as ours
        for name in ours.__all__:
            setattr(cluster, name, getattr(ours, name))
        folder = "sklearn.metrics.cluster.tests"
        modules = [folder + ".test_supervised", folder + ".test_common"]
        options = ["-q", "-p", "no:cacheprovider", "--rootdir", {str(tmp_path)!r}]
        status = pytest.main([*options, "--pyargs", *modules])
        assert all(sys.modules[module].rand_score is ours.rand_score for module in modules)
        sys.exit(status)
    """)
    assert " passed" in output


def test_sparse_and_smoothed_tables(rng):
    a, b = similar(rng, 100, 5)
    for options in ({"sparse": True}, {"eps": 0.1}, {"dtype": np.float32}):
        found, expected = (m.contingency_matrix(a, b, **options) for m in (ours, metrics.cluster))
        assert (type(found), found.dtype) == (type(expected), expected.dtype)
        assert abs(found - expected).sum() == 0


def test_fractions_are_labels_with_a_warning():
    with pytest.warns(
        UserWarning, match="continuous values for label, and binary values"
    ) as caught:
        assert ours.adjusted_rand_score([0.5, 0.5, 1.5, 1.5], [0, 0, 1, 1]) == 1
    assert caught[0].filename == __file__


def test_it_does_not_misread():
    assert ours.adjusted_rand_score([1, 1, "1", "1"], [0, 0, 1, 1]) == 1
    assert (
        ours.adjusted_rand_score(
            pd.Series([2**53] * 2 + [2**53 + 1] * 2, dtype="Int64"), [0, 0, 1, 1]
        )
        == 1
    )
    with pytest.raises(ValueError, match="labels_true contains NaN"):
        ours.adjusted_rand_score(["a", "a", np.nan], [0, 0, 1])


def test_grid_search():
    X, y = make_blobs(150, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    scorer = metrics.make_scorer(ours.adjusted_rand_score)
    with warnings.catch_warnings(action="error"):
        search = GridSearchCV(
            KMeans(random_state=0), {"n_clusters": [2, 3, 6]}, scoring=scorer
        ).fit(X, y)
    assert search.best_params_ == {"n_clusters": 3}
