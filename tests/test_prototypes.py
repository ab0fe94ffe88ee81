"""k-modes and k-prototypes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

import botrys
from support.checks import assert_same_partition
from support.data import each
from support.kinds import survey

INITS = ("Cao", "Huang", "random")


def answers(n, d=11, k=4, missing=0.0):
    rng = np.random.default_rng(0)
    groups = np.arange(n) % k
    X = np.where(
        rng.random((n, d)) < 0.75, rng.integers(0, 6, (k, d))[groups], rng.integers(0, 6, (n, d))
    )
    return np.where(rng.random((n, d)) < missing, np.nan, X), groups


def costs(X, centers, numeric, gamma):
    gaps = X[:, None] - centers
    return np.nansum(np.where(numeric, gaps**2, gamma * np.sign(np.abs(gaps))), axis=2)


def naive_fit(X, centers, numeric, gamma, weights):
    centers, labels = centers.copy(), None
    while not np.array_equal(labels, labels := costs(X, centers, numeric, gamma).argmin(axis=1)):
        for c, j in np.ndindex(centers.shape):
            rows = (labels == c) & ~np.isnan(X[:, j]) & (weights > 0)
            if numeric[j]:
                centers[c, j] = np.average(X[rows, j], weights=weights[rows])
            else:
                values, codes = np.unique(X[rows, j], return_inverse=True)
                centers[c, j] = values[np.bincount(codes, weights[rows]).argmax()]
    return centers, labels


@pytest.mark.parametrize("recode", [lambda X: X, lambda X: 0.1 * X - 0.25, lambda X: 1e6 * X])
@each("n_numeric", (0, 3))
def test_equals_the_twin(n_numeric, recode):
    X = recode(answers(1500, missing=0.1)[0])
    numeric = np.arange(11) % 4 == 1 if n_numeric else np.zeros(11, bool)
    rng = np.random.default_rng(0)
    X[:, numeric] = rng.normal(size=(1500, n_numeric)) + 0 * X[:, numeric]
    weights, start = rng.integers(0, 4, 1500), X[~np.isnan(X).any(axis=1)][:5]
    model = botrys.KPrototypes(5, gamma=0.75, categorical=~numeric, init=start).fit(
        X, sample_weight=weights
    )
    centers, labels = naive_fit(X, start, numeric, 0.75, weights)
    assert_array_equal(model.labels_, labels)
    assert_allclose(model.cluster_centers_, centers, atol=1e-12)
    D = costs(X, centers, numeric, 0.75)
    assert_allclose(model.transform(X), D, atol=1e-12)
    assert model.inertia_ == pytest.approx(weights @ D.min(axis=1), rel=1e-12)
    assert model.score(X, sample_weight=weights) == -model.inertia_


def test_caos_seeds():
    X = answers(200, d=6, k=8)[0]
    density = np.sum([(column[:, None] == column).sum(axis=1) for column in X.T], axis=0)
    seeds = [density.argmax()]
    while len(seeds) < 5:
        seeds.append((density * (X[:, None] != X[seeds]).sum(axis=2).min(axis=1)).argmax())
    expected = botrys.KModes(5, init=X[seeds]).fit(X)
    assert_array_equal(botrys.KModes(5).fit(X).cluster_centers_, expected.cluster_centers_)


@each("init", INITS)
def test_modes_find_groups_in_any_type(init):
    X, groups = answers(600, missing=0.1)
    model = botrys.KModes(4, init=init, random_state=0).fit(X)
    assert adjusted_rand_score(groups, model.labels_) > 0.95
    text = pd.DataFrame(X).map(lambda code: "abcdef"[int(code)], na_action="ignore")
    for form in (text, text.astype("category"), text.to_numpy(object).tolist()):
        other = botrys.KModes(4, init=init, random_state=0).fit(form)
        assert_array_equal(other.labels_, model.labels_)
        assert_array_equal(
            other.cluster_centers_, np.array(list("abcdef"))[model.cluster_centers_.astype(int)]
        )


@each("init", INITS)
def test_prototypes_find_the_segments_of_a_frame(init):
    frame, groups = survey(600)
    frame = frame.drop(columns="joined").assign(income=frame.income / 30_000)
    model = botrys.KPrototypes(3, init=init, random_state=0).fit(frame)
    assert adjusted_rand_score(groups, model.labels_) > 0.85
    variances = frame[["income", "children"]].var(ddof=0)
    assert model.gamma_ == pytest.approx(variances.mean() / 2)
    assert sorted(model.cluster_centers_[:, 2:].tolist()) == [
        ["Lima", "solo", "XL", True],
        ["Oslo", "free", "S", False],
        ["Rome", "team", "M", False],
    ]
    assert_array_equal(model.predict(frame), model.labels_)
    other_units = frame.assign(income=frame.income * 1024, children=frame.children * 1024)
    assert_array_equal(model.labels_, model.fit_predict(other_units))


def test_an_unseen_category_matches_nothing():
    model = botrys.KModes(2).fit([["a", "x"], ["a", "x"], ["b", "y"]])
    assert_array_equal(model.transform([["new", "y"], [None, "x"]]), [[2, 1], [0, 1]])


def test_an_empty_cluster_takes_the_farthest_row():
    X = [[0, 0, 0], [0, 0, 1], [5, 5, 5]]
    assert_same_partition(botrys.KModes(2, init=[[0, 0, 0], [9, 9, 9]]).fit_predict(X), [0, 0, 1])


@each("init", INITS)
def test_fewer_distinct_rows_than_clusters(init):
    with pytest.warns(ConvergenceWarning, match="2 distinct"):
        labels = botrys.KModes(4, init=init, random_state=0).fit_predict([["a"], ["b"]] * 9)
    assert_same_partition(labels, [0, 1] * 9)


def test_a_column_with_no_values():
    model = botrys.KModes(2).fit(np.array([[1, np.nan], [2, np.nan], [2, np.nan]]))
    assert_array_equal(model.cluster_centers_, [[2, np.nan], [1, np.nan]])


def test_identifiers_that_floats_cannot_tell_apart():
    X = 2**60 + np.array([[0], [1], [0]])
    assert botrys.KModes(2).fit(X).cluster_centers_.tolist() == [[2**60], [2**60 + 1]]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "'joined'.*dates"),
        ({"gamma": -1}, "gamma"),
        ({"init": "best"}, "init"),
        ({"categorical": ["town"]}, "'town'"),
    ],
)
def test_bad_arguments(keywords, message):
    frame = survey(30)[0]
    with pytest.raises(ValueError, match=message):
        botrys.KPrototypes(2, **keywords).fit(frame.drop(columns="joined") if keywords else frame)


def test_a_start_with_a_category_that_no_row_has():
    with pytest.raises(ValueError, match="column 1 of init"):
        botrys.KModes(2, init=[["a", "x"], ["b", "z"]]).fit([["a", "x"], ["a", "y"], ["b", None]])
