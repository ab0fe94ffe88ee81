"""The relatives of k-means, each against its definition."""

import itertools

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels

import botrys
from support.checks import assert_same_partition
from support.data import clustered, each, three_blobs


def points(n=400, d=5, seed=0):
    return clustered(np.random.default_rng(seed), n, d)


def blobs(k, d, n=150, seed=0):
    rng = np.random.default_rng(seed)
    grid = np.array(list(itertools.product(range(5), repeat=2)))[rng.permutation(25)[:k]]
    groups = np.arange(k * n) % k
    return rng.normal(size=(k * n, d)) + np.pad(grid, [(0, 0), (0, d - 2)])[groups] * 14, groups


@each("d", (1, 5, 40))
def test_no_exchange_improves_hartigan_wong(d):
    X = points(d=d)
    model = botrys.KMeans(9, algorithm="hartigan-wong", random_state=0).fit(X)
    sizes, own = np.bincount(model.labels_), (np.arange(len(X)), model.labels_)
    squares = cdist(X, model.cluster_centers_, "sqeuclidean")
    saved = squares[own] * (sizes / np.maximum(sizes - 1, 1))[model.labels_]
    added = squares * sizes / (sizes + 1)
    added[own] = np.inf
    assert (added.min(axis=1) >= saved * (1 - 1e-9)).all()


def test_a_mini_batch_centre_is_the_mean_of_the_rows_it_was_given():
    X = points()
    model = botrys.MiniBatchKMeans(6, init=X[:6], reassignment_ratio=0)
    centers, sums, counts = X[:6], np.zeros((6, 5)), np.zeros(6)
    for part in np.split(X, 4):
        members = np.eye(6)[cdist(part, centers).argmin(axis=1)]
        sums, counts = sums + members.T @ part, counts + members.sum(axis=0)
        centers = sums / counts[:, None]
        assert_allclose(model.partial_fit(part).cluster_centers_, centers, rtol=1e-9)
    assert model.n_steps_ == 4


@each("name", ("MiniBatchKMeans", "BisectingKMeans"))
def test_as_good_as_scikit_learn(name):
    X = points(5000)
    ours, theirs = (
        np.mean(
            [getattr(package, name)(12, random_state=seed).fit(X).inertia_ for seed in range(8)]
        )
        for package in (botrys, sklearn.cluster)
    )
    assert ours < 1.05 * theirs


@each("name", ("MiniBatchKMeans", "BisectingKMeans"))
def test_sparse_rows(name):
    X, y = three_blobs(6)
    model = getattr(botrys, name)(3, init="k-means++", random_state=0).fit(sparse.csr_array(X))
    assert_same_partition(model.labels_, y)
    assert_array_equal(model.predict(X), model.labels_)


def test_mini_batches_without_labels():
    X, y = three_blobs()
    model = botrys.MiniBatchKMeans(3, compute_labels=False, random_state=0)
    assert_same_partition(model.fit_predict(X), y)
    assert not hasattr(model, "labels_")


@each("strategy", ("biggest_inertia", "largest_cluster"))
def test_bisecting_splits_one_cluster_at_a_time(strategy):
    X = points()
    before, after = (
        botrys.BisectingKMeans(k, bisecting_strategy=strategy, random_state=0).fit(X)
        for k in (5, 6)
    )
    squares = ((X - before.cluster_centers_[before.labels_]) ** 2).sum(axis=1)
    sizes = np.bincount(before.labels_, squares if strategy == "biggest_inertia" else None)
    parts = [len(set(after.labels_[before.labels_ == c])) for c in range(5)]
    assert_array_equal(parts, 1 + (sizes == sizes.max()))
    assert before.inertia_ == pytest.approx(squares.sum()) == -before.score(X)


@each("weighted", (False, True))
def test_k_medians_ends_at_a_fixed_point(weighted):
    X = points()
    counts = np.random.default_rng(0).integers(1, 4 if weighted else 2, len(X))
    model = botrys.KMedians(7, random_state=0).fit(X, sample_weight=counts if weighted else None)
    D = cdist(X, model.cluster_centers_, "cityblock")
    assert_array_equal(model.labels_, D.argmin(axis=1))
    assert model.inertia_ == pytest.approx(D.min(axis=1) @ counts)
    for c, center in enumerate(model.cluster_centers_):
        rows = X.repeat(counts * (model.labels_ == c), axis=0)
        assert_allclose(center, np.median(rows, axis=0))


@each("m", (1.2, 2, 3.5))
def test_fuzzy_steps(m):
    X = points()
    centers = X[:5] + 0.1
    model = botrys.FuzzyCMeans(5, m=m, init=centers, max_iter=4, tol=0).fit(X)
    for step in range(5):
        squares = cdist(X, centers, "sqeuclidean")
        U = squares ** (-1 / (m - 1))
        U /= U.sum(axis=1, keepdims=True)
        if step < 4:
            centers = (U**m).T @ X / (U**m).sum(axis=0)[:, None]
    assert_allclose(model.cluster_centers_, centers, rtol=1e-8)
    assert_allclose(model.membership_, U, atol=1e-9)
    assert_array_equal(model.predict_proba(X), model.membership_)
    assert model.inertia_ == pytest.approx((U**m * squares).sum()) == -model.score(X)
    assert_allclose(model.predict_proba(model.cluster_centers_), np.eye(5), atol=1e-12)


def test_fuzzy_centres_that_draw_together_get_a_warning():
    with pytest.warns(ConvergenceWarning, match="lower m"):
        botrys.FuzzyCMeans(4, random_state=0).fit(np.random.default_rng(0).normal(size=(300, 50)))


def test_distances_are_no_kernel():
    with pytest.raises(ValueError, match="distances"):
        botrys.KernelKMeans(3, kernel="precomputed").fit(botrys.pairwise_distances(points()))


@each("kernel", ("rbf", "laplacian", "polynomial"))
def test_kernel_k_means_steps(kernel):
    X, labels = points(200) / 5, np.arange(200) % 4
    K = pairwise_kernels(X, metric=kernel, gamma=0.1)
    model = botrys.KernelKMeans(4, kernel=kernel, gamma=0.1, init=labels).fit(X)
    given = botrys.KernelKMeans(4, kernel="precomputed", init=labels).fit(K)
    members = np.eye(4)[model.labels_]
    members /= members.sum(axis=0)
    squares = K.diagonal()[:, None] - 2 * K @ members + (members.T @ K @ members).diagonal()
    for result in (model.labels_, model.predict(X), given.labels_, given.predict(K)):
        assert_array_equal(result, squares.argmin(axis=1))
    assert model.inertia_ == pytest.approx(squares.min(axis=1).sum())


@each("d", (2, 30))
@each("k", (1, 2, 7, 20))
@each("name", ("XMeans", "GMeans"))
def test_the_number_of_clusters_is_found(name, k, d):
    X, groups = blobs(k, d)
    model = getattr(botrys, name)(random_state=0).fit(X)
    assert model.n_clusters_ == k
    assert_same_partition(model.labels_, groups)


@each("name", ("XMeans", "GMeans"))
def test_limits_on_the_number_of_clusters(name):
    make, X = getattr(botrys, name), blobs(7, 2)[0]
    assert make(max_clusters=4, random_state=0).fit(X).n_clusters_ == 4
    assert make(min_clusters=9, random_state=0).fit(X).n_clusters_ >= 9


@each("seed", range(6))
def test_constraints_that_can_hold_do(seed):
    rng = np.random.default_rng(seed)
    X, hidden, pairs = points(seed=seed), rng.integers(0, 4, 400), rng.integers(0, 400, (300, 2))
    same = hidden[pairs[:, 0]] == hidden[pairs[:, 1]]
    labels = botrys.COPKMeans(4, random_state=seed).fit_predict(
        X, must_link=pairs[same], cannot_link=pairs[~same]
    )
    assert_array_equal(labels[pairs[:, 0]] == labels[pairs[:, 1]], same)


def test_constraints_from_an_iterator():
    model = botrys.COPKMeans(3, random_state=0)
    model.fit_transform(three_blobs()[0], must_link=zip([0], [299], strict=True))
    assert model.labels_[0] == model.labels_[299]


def test_without_constraints_it_is_k_means():
    X = points()
    expected = botrys.KMeans(6, init=X[:6]).fit_predict(X)
    assert_array_equal(botrys.COPKMeans(6, init=X[:6]).fit_predict(X, must_link=[]), expected)


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({"must_link": [(11, 12), (12, 13)], "cannot_link": [(11, 13)]}, r"11.*13"),
        ({"cannot_link": [(11, 12), (12, 13), (11, 13)]}, r"1[12].*1[23]|13.*1[12]|12.*11"),
        ({"cannot_link": [(7, 400)]}, "400"),
        ({"must_link": [1, 2, 3]}, "pairs"),
    ],
)
def test_constraints_that_cannot_hold(constraints, message):
    with pytest.raises(ValueError, match=message):
        botrys.COPKMeans(2).fit(points(), **constraints)


@each("topology", ("rectangular", "hexagonal"))
def test_a_map_keeps_neighbours_together(topology):
    X = np.random.default_rng(0).random((3000, 2))
    som = botrys.SelfOrganizingMap(6, 7, topology=topology).fit(X)
    units, steps = som.cluster_centers_, cdist(som.positions_, som.positions_)
    best, second = cdist(X, units).argsort(axis=1)[:, :2].T
    assert_array_equal(som.best_units_, best)
    assert (steps[best, second] < 1.5).mean() > 0.97
    adjacent = np.isclose(steps, 1)
    assert adjacent.sum(axis=1).max() == (4 if topology == "rectangular" else 6)
    heights = (cdist(units, units) * adjacent).sum(axis=1) / adjacent.sum(axis=1)
    assert_allclose(som.u_matrix_, heights.reshape(6, 7))
