"""Birch and Canopy, which take their rows in parts."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

import botrys
from support import twins
from support.checks import assert_same_partition
from support.data import clustered, each, three_blobs

X = clustered(np.random.default_rng(0), 1200, 3)


def in_parts(model, rows):
    for start in range(0, 1200, 500):
        model = pickle.loads(pickle.dumps(model.partial_fit(rows[start : start + 500])))
    return model


def test_in_one_leaf_a_row_joins_the_nearest_subcluster_if_it_fits():
    groups = []
    for row in X[:300]:
        nearest = min(groups, key=lambda rows: np.linalg.norm(np.mean(rows, 0) - row), default=[])
        if nearest and np.var([*nearest, row], axis=0).sum() <= 1.5**2:
            nearest.append(row)
        else:
            groups.append([row])
    model = botrys.Birch(threshold=1.5, branching_factor=300, n_clusters=None).fit(X[:300])
    assert_allclose(model.subcluster_centers_, [np.mean(rows, 0) for rows in groups], rtol=1e-9)
    assert_array_equal(model.subcluster_weights_, list(map(len, groups)))


@each("branching", (2, 5, 50))
def test_a_tree_loses_no_row_and_is_the_same_in_parts(branching):
    model = botrys.Birch(branching_factor=branching, n_clusters=None).fit(X)
    assert model.subcluster_weights_.sum() == len(X)
    assert_allclose(model.subcluster_weights_ @ model.subcluster_centers_, X.sum(axis=0))
    assert_array_equal(model.labels_, cdist(X, model.subcluster_centers_).argmin(axis=1))
    streamed = in_parts(botrys.Birch(branching_factor=branching, n_clusters=None), X)
    assert_array_equal(streamed.subcluster_centers_, model.subcluster_centers_)


@each("n_clusters", (3, botrys.DBSCAN(4)))
def test_subclusters_are_grouped_at_the_end(n_clusters):
    rows, y = three_blobs()
    model = botrys.Birch(n_clusters=None, compute_labels=False).partial_fit(rows)
    assert_same_partition(model.set_params(n_clusters=n_clusters).partial_fit().predict(rows), y)


def test_a_bad_part_leaves_the_tree_as_it_was():
    model = botrys.Birch().fit(X[:600])
    with pytest.raises(ValueError, match="NaN"):
        model.partial_fit(np.r_[X, [[np.nan] * 3]])
    expected = botrys.Birch().fit(X).subcluster_centers_
    assert_array_equal(model.partial_fit(X[600:]).subcluster_centers_, expected)


@each("form", (np.asarray, sparse.csr_array))
@each("metric", ("euclidean", "cityblock"))
def test_canopies(metric, form):
    D = cdist(X, X, metric)
    centers = twins.canopy_centers(D, 3)
    model = botrys.Canopy(5, 3, metric=metric).fit(form(X))
    assert_array_equal(model.labels_, D[:, centers].argmin(axis=1))
    assert_array_equal(model.canopies(form(X)).toarray(), D[:, centers] <= 5)
    streamed = in_parts(botrys.Canopy(5, 3, metric=metric), form(X))
    assert_array_equal(streamed.predict(X), model.labels_)


def test_canopies_of_strings_in_parts():
    model = botrys.Canopy(t2=1, metric="levenshtein").partial_fit(["cat", "hat"])
    assert model.partial_fit(["cot", "spring", "string"]).cluster_centers_ == ["cat", "spring"]


def test_canopy_refusals():
    with pytest.raises(ValueError, match="t1"):
        botrys.Canopy(1, 2).fit(X)
    with pytest.raises(ValueError, match="parts"):
        botrys.Canopy(metric="seuclidean").fit(X).partial_fit(X)
