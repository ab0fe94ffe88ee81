"""DBSCAN."""

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import botrys
from support import twins
from support.data import (
    CASES,
    SMALL,
    Case,
    Metric,
    clustered,
    duplicated,
    each,
    flat_metrics,
    heavy_tailed,
    lattice,
    radius,
    radius_graph,
    three_blobs,
    tiny_points,
    uniform,
)


def assert_equals_twin(model, D, weights=None):
    labels, core = twins.dbscan(D, model.eps, model.min_samples, weights)
    assert_array_equal(model.core_sample_indices_, core)
    assert_array_equal(model.labels_, labels)


def assert_predicts(model, queries, to_training):
    fitted = model.eps, model.labels_, model.core_sample_indices_
    assert_array_equal(model.predict(queries), twins.dbscan_predict(to_training, *fitted))


@each("case", CASES)
def test_equals_the_twin(case):
    (X, queries), weights = case.split(), case.weights()
    D, to_training = case.metric.distances(X), case.metric.distances(queries, X)
    for min_samples, rank in ((1, 1), (5, 4), (case.pick(3, 20, 80), 40)):
        model = botrys.DBSCAN(radius(D, rank), min_samples=min_samples, **case.metric.params)
        assert_equals_twin(model.fit(X, sample_weight=weights), D, weights)
        assert_array_equal(model.components_, X[model.core_sample_indices_])
        assert_predicts(model, queries, to_training)


@each("case", SMALL)
def test_a_pair_one_step_past_eps_is_out(case):
    X = case.points()
    D = case.metric.distances(X)
    model = botrys.DBSCAN(np.nextafter(radius(D, 1), 0), min_samples=2, **case.metric.params)
    assert_equals_twin(model.fit(X), D)


@given(tiny_points(), flat_metrics, st.integers(1, 8), st.integers(1, 8))
def test_tiny_input_equals_the_twin(X, metric, min_samples, rank):
    D = metric.distances(X)
    model = botrys.DBSCAN(radius(D, rank), min_samples=min_samples, **metric.params)
    assert_equals_twin(model.fit(X), D)
    assert_array_equal(model.predict(X), model.labels_)


@each("form", ("square", "sparse", "upper"))
@each("case", SMALL[::5])
def test_distances_equal_the_twin(case, form):
    (X, queries), weights = case.split(), case.weights()
    D = case.metric.distances(X).astype(case.dtype)
    to_training = case.metric.distances(queries, X).astype(case.dtype)
    model = botrys.DBSCAN(radius(D, 4), metric="precomputed")
    given, new = D, to_training
    if form != "square":
        given = radius_graph(D, 1.5 * model.eps, upper=form == "upper")
        new = radius_graph(to_training, 1.5 * model.eps)
    assert_equals_twin(model.fit(given, sample_weight=weights), D.astype(float), weights)
    assert_predicts(model, new, to_training.astype(float))


@pytest.mark.parametrize(
    ("case", "eps"),
    [
        (Case(clustered, 50_000, 2), 0.06),
        (Case(lattice, 40_000, 3), 1.5),
        (Case(heavy_tailed, 20_000, 5), 0.3),
        (Case(clustered, 20_000, 8), 1.0),
        (Case(clustered, 20_000, 33), 2.6),
        (Case(uniform, 30_000, 3, metric=Metric("chebyshev")), 0.03),
        (Case(clustered, 20_000, 2, metric=Metric("haversine")), 0.02),
    ],
    ids=str,
)
def test_many_rows_equal_scikit_learn(case, eps):
    X = case.points()
    ours = botrys.DBSCAN(eps, min_samples=8, **case.metric.params).fit(X)
    theirs = sklearn.cluster.DBSCAN(eps, min_samples=8, **case.metric.params).fit(X)
    assert theirs.labels_.max() > 1
    assert_array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)
    assert_array_equal(ours.labels_, theirs.labels_)


def test_many_copies_equal_scikit_learn_on_the_distinct_rows():
    X = Case(duplicated, 50_000, 3).points()
    _, first, counts = np.unique(X, axis=0, return_index=True, return_counts=True)
    rows = np.sort(first)
    theirs = sklearn.cluster.DBSCAN(0.3, min_samples=20)
    theirs.fit(X[rows], sample_weight=counts[np.argsort(first)])
    assert_array_equal(botrys.DBSCAN(0.3, min_samples=20).fit_predict(X)[rows], theirs.labels_)


@pytest.mark.parametrize(
    "params",
    [
        {"algorithm": "ball_tree", "leaf_size": 3},
        {"algorithm": "brute"},
        {"metric": "minkowski", "p": 1},
        {"metric": "minkowski", "p": 3},
        {"metric": "cosine", "eps": 0.001},
    ],
    ids=str,
)
def test_scikit_learns_parameters(params):
    X = Case(clustered, 600, 3).points()
    params = {"eps": 1.2} | params
    theirs = sklearn.cluster.DBSCAN(**params).fit_predict(X)
    assert_array_equal(botrys.DBSCAN(**params).fit_predict(X), theirs)


def test_distance_exactly_eps():
    X = np.indices((10, 10)).reshape(2, -1).T
    expected = np.zeros(100)
    expected[[0, 9, 90, 99]] = -1
    assert_array_equal(botrys.DBSCAN(1, min_samples=5).fit_predict(X), expected)


def test_a_shared_border_point_joins_the_lower_cluster():
    X = np.array([0, 1, 2, 4, 8, 12, 14, 15, 16])[:, None]
    assert_array_equal(botrys.DBSCAN(4, min_samples=4).fit_predict(X), [0] * 5 + [1] * 4)


@pytest.mark.parametrize("params", [{"eps": 0}, {"eps": np.nan}, {"min_samples": 0}], ids=str)
def test_bad_parameters(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        botrys.DBSCAN(**params).fit(three_blobs()[0])
