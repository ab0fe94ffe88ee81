"""KMeans and kmeans_plusplus."""

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import botrys
from support import twins
from support.checks import tolerance
from support.data import (
    EUCLIDEAN_CASES,
    SQEUCLIDEAN,
    Case,
    clustered,
    each,
    lattice,
    one_hot,
    three_blobs,
    tiny_points,
    uniform,
)

# On both sides of the multiples of 16 in which centres are grouped.
CLUSTER_COUNTS = (1, 2, 5, 16, 17, 33, 64)
# The last assignment of a run that is cut short may leave a cluster empty.
stops_early = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def distinct_rows(X, weights=None):
    """The first copy of each point that has weight."""
    present = np.flatnonzero(twins.or_ones(weights, len(X)))
    return present[np.sort(np.unique(X[present], axis=0, return_index=True)[1])]


def centers(model):
    """The centres that settle the labels; `cluster_centers_` rounds them for float32 input."""
    unrounded = model._unrounded_centers
    assert_array_equal(model.cluster_centers_, unrounded.astype(model.cluster_centers_.dtype))
    return unrounded


def assert_assigned_to_nearest(model, X, weights=None):
    D = SQEUCLIDEAN.distances(X, centers(model))
    assert_array_equal(model.labels_, D.argmin(axis=1))
    inertia = D.min(axis=1) @ twins.or_ones(weights, len(X))
    rounding = 1e-28 * np.square(X, dtype=float).sum()
    assert model.inertia_ == pytest.approx(inertia, rel=tolerance(X.dtype), abs=rounding)


def assert_lloyd_steps(X, start, weights, steps):
    """Checks each step from the centres before it, so that rounding cannot part two runs."""

    def after(n_steps):
        model = botrys.KMeans(len(start), init=start, max_iter=n_steps, tol=0)
        return model.fit(X, sample_weight=weights)

    for step in steps:
        before = start if step == 1 else centers(after(step - 1))
        labels = SQEUCLIDEAN.distances(X, before).argmin(axis=1)
        means = twins.cluster_means(X, labels, weights, len(start))
        model = after(step)
        assert_assigned_to_nearest(model, X, weights)
        if not np.isnan(means).any():  # empty clusters have their own test
            noise = 1e-14 * np.abs(X).max()
            assert_allclose(model.cluster_centers_, means, rtol=tolerance(X.dtype), atol=noise)


@stops_early
@each("case", EUCLIDEAN_CASES)
def test_every_step_is_lloyds(case):
    X, weights = case.points(), case.weights()
    k = 260 if case.n > 2000 else case.pick(*CLUSTER_COUNTS)
    assert_lloyd_steps(X, X[distinct_rows(X, weights)[:k]], weights, steps=(1, 2, 4, 9))


@stops_early
@given(tiny_points(), st.integers(1, 6))
def test_tiny_input_takes_lloyds_steps(X, k):
    assert_lloyd_steps(X, X[distinct_rows(X)[:k]], None, steps=(1, 2, 3))


@each("case", EUCLIDEAN_CASES)
def test_new_rows_go_to_the_nearest_centre(case):
    X, queries = case.split()
    k = min(case.pick(*CLUSTER_COUNTS), len(distinct_rows(X)))
    model = botrys.KMeans(k, random_state=0).fit(X)
    assert_assigned_to_nearest(model, X)
    D = SQEUCLIDEAN.distances(queries, centers(model))
    weights = np.arange(len(queries)) % 3
    rtol = tolerance(case.dtype)
    assert_array_equal(model.predict(queries), D.argmin(axis=1))
    assert_allclose(model.transform(queries), np.sqrt(D), rtol=rtol)
    assert_allclose(model.score(queries, sample_weight=weights), -D.min(axis=1) @ weights, rtol)


def assert_greedy_seeds(X, k, weights, seed, exact):
    """Repeats the draws. Unless sums are exact, a candidate within rounding of the best may win."""
    _, chosen = botrys.kmeans_plusplus(X, k, sample_weight=weights, random_state=seed)
    w, rng = twins.or_ones(weights, len(X)), np.random.RandomState(seed)
    assert len(chosen) == k
    assert chosen[0] == rng.choice(len(X), p=w / w.sum())
    nearest = SQEUCLIDEAN.distances(X[chosen[:1]], X)[0]
    for row in chosen[1:]:
        mass = np.cumsum(nearest * w)
        candidates = np.searchsorted(mass, rng.random(2 + int(np.log(k))) * mass[-1])
        outcomes = np.minimum(nearest, SQEUCLIDEAN.distances(X[candidates], X))
        costs = outcomes @ w
        best = candidates[costs <= costs.min() + 1e-12 * mass[-1]]
        assert row in (best[:1] if exact else best)
        nearest = outcomes[np.argmax(candidates == row)]


@each("case", EUCLIDEAN_CASES)
def test_seeds_are_the_best_of_their_draws(case):
    X, weights = case.points(), case.weights()
    k = min(case.pick(*CLUSTER_COUNTS), len(distinct_rows(X, weights)))
    assert_greedy_seeds(X, k, weights, seed=case.n, exact=case.shape in (lattice, one_hot))


@given(tiny_points(), st.integers(1, 24), st.integers(0, 2**32 - 1))
def test_tiny_input_is_seeded_greedily(X, k, seed):
    assert_greedy_seeds(X, min(k, len(distinct_rows(X))), None, seed, exact=False)


@pytest.mark.parametrize("n_local_trials", [None, 1, 20])
@each("case", [Case(clustered, 900, 2), Case(uniform, 2000, 17), Case(clustered, 20_000, 8)])
def test_seeds_equal_scikit_learns(case, n_local_trials):
    X = case.points()
    options = {"sample_weight": case.weights(), "random_state": 5, "n_local_trials": n_local_trials}
    seeds, rows = botrys.kmeans_plusplus(X, 20, **options)
    assert_array_equal(rows, sklearn.cluster.kmeans_plusplus(X, 20, **options)[1])
    assert_array_equal(seeds, X[rows])


def assert_equals_scikit_learn(X, weights=None, **params):
    ours = botrys.KMeans(**params).fit(X, sample_weight=weights)
    theirs = sklearn.cluster.KMeans(**params).fit(X, sample_weight=weights)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, rtol=1e-9, atol=1e-11)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, rel=1e-9)
    assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"tol": 0},
        {"tol": 0.05},
        {"max_iter": 2},
        {"n_init": 4},
        {"init": "random"},
        {"init": "random", "n_init": 1},
        {"algorithm": "elkan", "copy_x": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("weighted", [False, True])
@each("case", [Case(clustered, 700, 3), Case(uniform, 500, 33)])
def test_a_seed_gives_scikit_learns_result(case, weighted, params):
    weights = case.rng().uniform(0.1, 3, case.n) if weighted else None
    assert_equals_scikit_learn(case.points(), weights, n_clusters=18, random_state=3, **params)


@pytest.mark.parametrize(
    ("case", "k"),
    [
        (Case(clustered, 50_000, 3), 64),
        (Case(uniform, 20_000, 16), 300),
        (Case(clustered, 20_000, 70), 40),
        (Case(uniform, 20_000, 2), 1100),
    ],
    ids=str,
)
def test_many_rows_give_scikit_learns_result(case, k):
    X = case.points()
    assert_equals_scikit_learn(X, n_clusters=k, init=X[:k], tol=0, max_iter=15)


def test_an_empty_cluster_takes_the_farthest_row():
    X = np.array([[0.0], [1], [2], [10], [11], [17]])
    model = botrys.KMeans(3, init=[[1], [11], [1000]], max_iter=1).fit(X)
    assert_array_equal(model.cluster_centers_, [[1], [10.5], [17]])


def test_several_empty_clusters_are_all_filled():
    X = Case(clustered, 400, 5).points()
    model = botrys.KMeans(20, init=np.zeros((20, 5))).fit(X)
    assert len(np.unique(model.labels_)) == 20
    assert_assigned_to_nearest(model, X)


def test_a_callable_gives_the_start():
    X = Case(clustered, 300, 3).points()
    assert_equals_scikit_learn(X, n_clusters=6, init=lambda X, k, **_: X[:k].copy(), n_init=1)


def test_a_generator_as_random_state_is_repeatable_and_advances():
    X = Case(uniform, 300, 3).points()
    state = np.random.RandomState(0)
    first, second = (botrys.kmeans_plusplus(X, 9, random_state=state)[1] for _ in range(2))
    again = botrys.kmeans_plusplus(X, 9, random_state=np.random.RandomState(0))[1]
    assert_array_equal(first, again)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 1000), (np.float64, 1e9)])
def test_long_sums_do_not_drift(dtype, offset):
    X = np.random.default_rng(0).standard_normal((4_000_000, 1), dtype=dtype)
    X[::2] -= offset
    X[1::2] += offset
    model = botrys.KMeans(2, init=X[:2]).fit(X)
    halves = X[::2].astype(float) + offset, X[1::2].astype(float) - offset
    means = [[halves[0].mean() - offset], [halves[1].mean() + offset]]
    inertia = sum(half.var() * len(half) for half in halves)
    assert_allclose(model.cluster_centers_, means, rtol=4 * np.finfo(dtype).eps + 1e-13)
    assert model.inertia_ == pytest.approx(inertia, rel=tolerance(dtype))


@pytest.mark.parametrize(
    "params",
    [
        {"n_clusters": 0},
        {"n_init": 0},
        {"max_iter": 0},
        {"tol": -1},
        {"init": "best"},
        {"init": np.zeros((8, 3))},
        {"init": np.zeros((4, 4))},
        {"init": np.full((8, 2), np.nan)},
    ],
)
def test_bad_parameters(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        botrys.KMeans(**params).fit(three_blobs()[0])
