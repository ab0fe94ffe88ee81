"""KMedoids."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import botrys
from support import twins
from support.checks import tolerance
from support.data import (
    CASES,
    DIMENSIONS,
    FLOATS,
    SMALL,
    Case,
    Metric,
    clustered,
    each,
    flat_metrics,
    lattice,
    three_blobs,
    tiny_points,
    uniform,
)

METHODS = ("fasterpam", "pam")


def count_distinct(D, weights=None):
    present = twins.or_ones(weights, len(D)) > 0
    return np.count_nonzero(~np.tril(D[np.ix_(present, present)] == 0, -1).any(axis=1))


def assert_no_swap_helps(model, D, weights, dtype):
    w, medoids = twins.or_ones(weights, len(D)), model.medoid_indices_
    assert len(medoids) == model.n_clusters
    assert (np.diff(medoids) > 0).all()
    assert (w[medoids] > 0).all()
    assert_array_equal(model.labels_, D[medoids].argmin(axis=0))
    total = D[medoids].min(axis=0) @ w
    assert model.inertia_ == pytest.approx(total, rel=tolerance(dtype), abs=0)
    assert twins.swap_costs(D, medoids, w).min() >= total * (1 - tolerance(dtype))


@each("case", CASES)
def test_no_swap_improves_the_result(case):
    X, weights = case.points(), case.weights()
    D = case.metric.distances(X)
    k = min(7 if case.n > 2000 else case.pick(1, 2, 3, 8, 17, 40), count_distinct(D, weights))
    method, init = case.pick(
        ("fasterpam", {}),
        ("pam", {}),
        ("fasterpam", {"init": "random"}),
        ("fasterpam", {"init": "build"}),
    )
    model = botrys.KMedoids(k, method=method, random_state=0, **init, **case.metric.params)
    assert_no_swap_helps(model.fit(X, sample_weight=weights), D, weights, case.dtype)
    assert_array_equal(model.cluster_centers_, X[model.medoid_indices_])


@each("case", SMALL[::3])
def test_no_swap_improves_the_result_on_a_matrix(case):
    D, weights = case.metric.distances(case.points()).astype(case.dtype), case.weights()
    k = min(case.pick(1, 4, 20), count_distinct(D, weights))
    model = botrys.KMedoids(k, metric="precomputed", method=case.pick(*METHODS), random_state=0)
    assert_no_swap_helps(model.fit(D, sample_weight=weights), D.astype(float), weights, case.dtype)


@each("method", METHODS)
def test_hundreds_of_clusters(method):
    case = Case(clustered, 500, 8)
    model = botrys.KMedoids(210, method=method, random_state=0).fit(case.points())
    assert_no_swap_helps(model, case.metric.distances(case.points()), None, case.dtype)


@given(tiny_points(), flat_metrics, st.integers(1, 24), st.sampled_from(METHODS))
def test_no_swap_improves_tiny_input(X, metric, k, method):
    D = metric.distances(X)
    k = min(k, count_distinct(D))
    model = botrys.KMedoids(k, method=method, random_state=0, **metric.params).fit(X)
    assert_no_swap_helps(model, D, None, X.dtype)


@each("dtype", FLOATS)
@each("d", DIMENSIONS)
def test_pam_is_build_and_then_the_best_swaps(d, dtype):
    case = Case(uniform if d % 2 else clustered, 200, d, dtype)
    X = case.points()
    # Unequal weights part the two rows of a pair, which are otherwise equally good medoids.
    w = case.rng().uniform(0.5, 2, case.n)
    D = case.metric.distances(X)
    model = botrys.KMedoids(6, method="pam").fit(X, sample_weight=w)
    assert_array_equal(model.medoid_indices_, twins.swap(D, twins.build(D, 6, w), w))


@each("d", (1, 2, 5, 17))
def test_build_gives_ties_to_the_highest_row(d):
    case = Case(lattice, 150, d, metric=Metric("manhattan"))
    X = case.points()
    model = botrys.KMedoids(9, method="pam", max_iter=0, **case.metric.params).fit(X)
    expected = twins.build(case.metric.distances(X), 9, np.ones(case.n))
    assert_array_equal(model.medoid_indices_, expected)


@each("method", METHODS)
def test_given_medoids_are_the_start(method):
    X, _ = three_blobs()
    start = botrys.KMedoids(3, method=method, init=[9, 2, 5], max_iter=0).fit(X)
    assert_array_equal(start.medoid_indices_, [2, 5, 9])
    end = botrys.KMedoids(3, method=method, init=[9, 2, 5]).fit(X)
    assert_array_equal(end.medoid_indices_ // 100, [0, 1, 2])


@each("case", SMALL[::2])
def test_new_rows_go_to_the_nearest_medoid(case):
    X, queries = case.split()
    D, to_training = case.metric.distances(X), case.metric.distances(queries, X)
    k = min(case.pick(2, 5, 20), count_distinct(D))
    on_points = botrys.KMedoids(k, random_state=0, **case.metric.params).fit(X)
    on_matrix = botrys.KMedoids(k, random_state=0, metric="precomputed").fit(D)
    for model, new in ((on_points, queries), (on_matrix, to_training)):
        assert_array_equal(model.predict(new), to_training[:, model.medoid_indices_].argmin(axis=1))


@pytest.mark.parametrize(
    "params",
    [
        {"n_clusters": 0},
        {"method": "clara"},
        {"init": "best"},
        {"init": [0, 1]},
        {"init": [0, 1, 1]},
        {"init": [0, 1, 300]},
        {"init": [0, 1, -2]},
    ],
    ids=str,
)
def test_bad_parameters(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        botrys.KMedoids(**{"n_clusters": 3} | params).fit(three_blobs()[0])
