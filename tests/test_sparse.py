"""Sparse points, and spherical k-means."""

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

import botrys
from botrys import pairwise_distances
from support import twins
from support.checks import assert_same_partition
from support.data import FLOATS, each, three_blobs
from support.kinds import documents

METRICS = (
    "euclidean",
    "sqeuclidean",
    "manhattan",
    "cosine",
    "braycurtis",
    "hamming",
    "jaccard",
    "dice",
)


def weighted(n, dtype=float):
    X = documents(n)
    X.data *= np.random.default_rng(0).uniform(0.5, 2, X.nnz)
    return X.astype(dtype)


@each("dtype", FLOATS)
@each("metric", METRICS)
def test_distances_equal_those_of_dense_rows(metric, dtype):
    X = weighted(1100, dtype)
    if metric != "braycurtis":
        X.data[::3] *= -1
    X.data[::17] = 0
    X.data[::5] = 1
    expected = pairwise_distances(X[:70].toarray(), X.toarray().astype(float), metric)
    assert_allclose(
        pairwise_distances(X[:70], X.toarray().astype(float), metric), expected, rtol=1e-9
    )


@each("metric", ("euclidean", "manhattan", "cosine"))
def test_far_from_the_origin(metric):
    X = three_blobs()[0] + 1.7e9
    expected = pairwise_distances(X, metric=metric)
    assert_allclose(pairwise_distances(sparse.csr_array(X), metric=metric), expected, rtol=1e-9)


def unsorted(X):
    X = sparse.csr_matrix(X)
    halves = sparse.hstack([X[:, ::-1], X[:, ::-1]], format="csr") / 2
    return sparse.csr_matrix(
        (halves.data, X.shape[1] - 1 - halves.indices % X.shape[1], halves.indptr), X.shape
    )


def with_long_indices(X):
    X = X.copy()
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


@pytest.mark.parametrize(
    "convert",
    [
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        sparse.lil_matrix,
        sparse.dok_array,
        unsorted,
        with_long_indices,
        lambda X: X.astype(np.int16),
    ],
)
def test_every_format(convert):
    X = documents(60)
    given = convert(X)
    before = given.copy()
    assert_array_equal(pairwise_distances(given), pairwise_distances(X.toarray()))
    assert given.dtype == before.dtype
    assert given.nnz == before.nnz


def test_is_never_made_dense():
    X = documents(200)
    wide = sparse.csr_array((X.data, X.indices * 5_000_000, X.indptr), (200, 2**31 - 2))
    for model in (
        botrys.DBSCAN(0.3, metric="cosine"),
        botrys.HDBSCAN(),
        botrys.KMedoids(3, random_state=0),
    ):
        assert_array_equal(model.fit_predict(X), model.fit(wide).labels_)
    labels = np.arange(200) % 3
    scores = [botrys.metrics.silhouette_score(rows, labels, metric="cosine") for rows in (wide, X)]
    assert scores[0] == pytest.approx(scores[1], rel=1e-9)
    with pytest.raises(MemoryError, match="GB"):
        botrys.KMeans(100).fit(wide)


def test_faults_are_named():
    X = documents(30)
    with pytest.raises(ValueError, match="sparse rows take the metrics"):
        pairwise_distances(X, metric="chebyshev")
    X.data[X.indptr[17]] = np.nan
    for call in (pairwise_distances, botrys.KMeans(2).fit):
        with pytest.raises(ValueError, match=f"NaN at row 17, column {X.indices[X.indptr[17]]}"):
            call(X)


@each("cls", (botrys.KMeans, botrys.KMedoids, botrys.DBSCAN, botrys.HDBSCAN))
def test_predict_takes_either_form(cls):
    X = weighted(150)
    for fitted in (X, X.toarray()):
        model = cls(metric="cosine").fit(fitted)
        assert_array_equal(model.predict(X), model.predict(X.toarray()))


@each("k", (1, 3, 8, 37))
@each("metric", ("euclidean", "cosine"))
def test_kmeans_equals_that_of_dense_rows(metric, k):
    X, weights = weighted(700), np.random.default_rng(0).integers(0, 3, 700)
    start = np.random.default_rng(1).random((k, X.shape[1])) * X.mean(axis=0)
    ours, dense = (
        botrys.KMeans(k, init=start, metric=metric).fit(rows, sample_weight=weights)
        for rows in (X, X.toarray())
    )
    if metric == "euclidean" or k < 8:  # Empty clusters take zero rows, which tie under cosine.
        assert_array_equal(ours.labels_, dense.labels_)
        assert_allclose(ours.cluster_centers_, dense.cluster_centers_, atol=1e-12)
        assert ours.n_iter_ == dense.n_iter_
    D = twins.distances(X.toarray(), ours.cluster_centers_, metric)
    assert_allclose(ours.transform(X), D, atol=1e-12)
    assert_array_equal(ours.predict(X), ours.labels_)
    assert ours.inertia_ == pytest.approx(
        weights @ D.min(axis=1) ** (2 if metric == "euclidean" else 1), rel=1e-9
    )


def test_kmeans_equals_scikit_learn():
    X = sparse.csr_matrix(weighted(700))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    ours, theirs = (
        cls(6, random_state=3).fit(X) for cls in (botrys.KMeans, sklearn.cluster.KMeans)
    )
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-12)
    seeds = sklearn.cluster.kmeans_plusplus(X, 6, random_state=3)
    assert_array_equal(botrys.kmeans_plusplus(X, 6, random_state=3)[0], seeds[0])


def test_kmeans_far_from_the_origin():
    X, y = three_blobs()
    model = botrys.KMeans(3, random_state=0).fit(sparse.csr_array(X + 1.7e9))
    assert_same_partition(model.labels_, y)
    assert model.inertia_ == pytest.approx(
        botrys.KMeans(3, random_state=0).fit(X + 1.7e9).inertia_, rel=1e-9
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_spherical_centres_are_mean_directions(form):
    X = weighted(300).toarray()
    X = X[X.any(axis=1)]
    lengths = 10.0 ** np.random.default_rng(0).integers(-100, 100, (len(X), 1))
    model = botrys.KMeans(3, metric="cosine", tol=0, random_state=0).fit(form(X * lengths))
    means = twins.cluster_means(normalize(X), model.labels_, None, 3)
    assert_allclose(model.cluster_centers_, normalize(means), atol=1e-12)
    assert_array_equal(model.labels_, (normalize(X) @ model.cluster_centers_.T).argmax(axis=1))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_zero_rows_and_too_few_directions(form):
    groups = np.arange(60) % 3
    X = np.array([[0.3, 0.7, 0], [0, 0.1, 5], [0, 0, 0]])[groups] * np.arange(1, 61)[:, None]
    model = botrys.KMeans(3, metric="cosine", random_state=0).fit(form(X))
    assert_same_partition(model.labels_, groups)
    assert not model.cluster_centers_[model.labels_[2]].any()
    with pytest.warns(ConvergenceWarning, match="3 distinct"):
        botrys.KMeans(5, random_state=0).fit(form(X[groups]))


@each("metric", ("euclidean", "cosine"))
def test_threads_change_no_bit(metric):
    X = weighted(6000)
    one, many = (botrys.KMeans(11, metric=metric, random_state=0, n_jobs=n).fit(X) for n in (1, 5))
    assert_array_equal(one.cluster_centers_, many.cluster_centers_)
    assert one.inertia_ == many.inertia_


@each("k", (3, 40, 400))
@each("metric", ("sqeuclidean", "cosine", "euclidean"))
def test_silhouette_equals_that_of_dense_rows(metric, k):
    X, rng = weighted(500), np.random.default_rng(0)
    labels = rng.integers(-1, k, 500)
    keywords = {"metric": metric, "sample_weight": rng.integers(0, 3, 500)}
    ours, dense = (
        botrys.metrics.silhouette_samples(rows, labels, **keywords) for rows in (X, X.toarray())
    )
    assert_allclose(ours, dense, atol=1e-9)
