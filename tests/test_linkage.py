"""Single and complete linkage, SLINK and CLINK."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import Delaunay
from scipy.spatial.distance import squareform

import botrys
from support import twins
from support.data import (
    CASES,
    SMALL,
    Case,
    Metric,
    clustered,
    each,
    flat_metrics,
    heavy_tailed,
    multi_scale,
    three_blobs,
    tiny_points,
    uniform,
)

EXACT_ROUTES = {
    "single": {"method": "single"},
    "slink": {"method": "single", "algorithm": "slink"},
    "complete": {"method": "complete"},
}


def assert_well_formed(Z, n):
    assert Z.shape == (n - 1, 4)
    assert Z.dtype == np.float64
    left, right = Z[:, :2].astype(int).T
    sizes = np.concatenate([np.ones(n), Z[:, 3]])
    assert_array_equal(np.sort(Z[:, :2], axis=None), np.arange(2 * n - 2))
    assert ((left < right) & (right < n + np.arange(n - 1))).all()
    assert_array_equal(Z[:, 3], sizes[left] + sizes[right])
    assert (np.diff(Z[:, 2]) >= 0).all()


def assert_merges_closest_pairs(Z, D, method):
    """Replays the merges on the matrix of distances between clusters.

    A merge joins a closest pair if its height is its clusters' distance and neither has a nearer
    one: any closer pair elsewhere is caught when one of its two merges, at this height or above.
    """
    assert_well_formed(Z, len(D))
    combine = {"single": np.minimum, "complete": np.maximum}[method]
    D = D.astype(float)
    slot, alive = list(range(len(D))), np.ones(len(D), bool)
    for left, right, height, _ in Z.tolist():
        a, b = slot[int(left)], slot[int(right)]
        assert D[a, b] == height
        alive[a] = alive[b] = False
        assert np.minimum(D[a], D[b])[alive].min(initial=np.inf) >= height
        D[a] = D[:, a] = combine(D[a], D[b])
        alive[a] = True
        slot.append(a)


def assert_is_defays(Z, D):
    assert_well_formed(Z, len(D))
    expected = twins.pointer_cophenetic(*twins.clink(D))
    assert_array_equal(squareform(hierarchy.cophenet(Z)), expected)


@each("route", EXACT_ROUTES)
@each("case", CASES)
def test_every_merge_is_a_closest_pair(case, route):
    X, options = case.points(), EXACT_ROUTES[route]
    Z = botrys.linkage(X, **options, **case.metric.keywords)
    assert_merges_closest_pairs(Z, case.metric.distances(X), options["method"])


@given(tiny_points(min_rows=2), flat_metrics, st.sampled_from(list(EXACT_ROUTES.values())))
def test_tiny_input_merges_closest_pairs(X, metric, options):
    D = metric.distances(X)
    Z = botrys.linkage(squareform(D), **options)
    assert_merges_closest_pairs(Z, D, options["method"])


@each("route", EXACT_ROUTES)
@each("case", CASES[2::9])
def test_distances_merge_closest_pairs(case, route):
    D, options = case.metric.distances(case.points()).astype(case.dtype), EXACT_ROUTES[route]
    Z = botrys.linkage(D, **options, metric="precomputed")
    assert_merges_closest_pairs(Z, D, options["method"])
    assert_array_equal(botrys.linkage(squareform(D), **options), Z)


@each("case", [case for case in SMALL if case.n < 200])
def test_clink_equals_the_twin(case):
    X = case.points()
    D = case.metric.distances(X)
    Z = botrys.linkage(X, "complete", algorithm="clink", **case.metric.keywords)
    assert_is_defays(Z, D)
    assert_array_equal(botrys.linkage(squareform(D), "complete", algorithm="clink"), Z)


@given(tiny_points(min_rows=2), flat_metrics)
def test_clink_of_tiny_input_equals_the_twin(X, metric):
    D = metric.distances(X)
    assert_is_defays(botrys.linkage(D, "complete", "precomputed", algorithm="clink"), D)


@pytest.mark.parametrize(
    ("case", "route"),
    [
        (Case(clustered, 20_000, 8), "single"),
        (Case(heavy_tailed, 5000, 33), "single"),
        (Case(uniform, 4000, 3), "slink"),
        (Case(clustered, 7000, 2), "complete"),
        (Case(multi_scale, 5000, 8), "complete"),
        (Case(uniform, 4000, 33), "complete"),
        (Case(clustered, 500, 5, metric=Metric("cosine")), "complete"),
    ],
    ids=str,
)
def test_equals_scipy(case, route):
    X, options = case.points(), EXACT_ROUTES[route]
    Z = botrys.linkage(X, **options, **case.metric.keywords)
    expected = hierarchy.linkage(X, options["method"], case.metric.name)
    assert_array_equal(Z[:, [0, 1, 3]], expected[:, [0, 1, 3]])
    assert_allclose(Z[:, 2], expected[:, 2], rtol=1e-9)


def test_more_pairs_than_an_int32_holds():
    """In the plane the spanning tree is part of the Delaunay triangulation."""
    X = Case(clustered, 66_000, 2).points()
    starts, ends = Delaunay(X).vertex_neighbor_vertices
    origins = np.repeat(np.arange(len(X)), np.diff(starts))
    lengths = np.linalg.norm(X[origins] - X[ends], axis=1)
    tree = minimum_spanning_tree(coo_array((lengths, (origins.astype(ends.dtype), ends))))
    Z = botrys.linkage(X, "single")
    assert_well_formed(Z, len(X))
    assert_allclose(Z[:, 2], np.sort(tree.data), rtol=1e-9)


@each("route", EXACT_ROUTES)
def test_a_deep_tree(route):
    X, options = np.arange(3000.0)[:, None] ** 2, EXACT_ROUTES[route]
    Z = pickle.loads(pickle.dumps(botrys.linkage(X, **options)))
    assert_merges_closest_pairs(Z, np.abs(X - X.T), options["method"])


@each("route", EXACT_ROUTES)
def test_a_tied_tree_can_be_cut_into_any_number_of_clusters(route):
    cuts = hierarchy.cut_tree(botrys.linkage(np.arange(8.0)[:, None], **EXACT_ROUTES[route]))
    assert [len(set(labels)) for labels in cuts.T] == [8, 7, 6, 5, 4, 3, 2, 1]


@each("route", EXACT_ROUTES)
def test_one_row_has_no_tree(route):
    with pytest.raises(ValueError, match=r"(?=.*\b(1|one)\b)(?=.*\b(2|two)\b)"):
        botrys.linkage([[3.0, 4.0]], **EXACT_ROUTES[route])


def test_a_square_matrix_needs_its_name():
    x = np.array([0.0, 1, 5, 11])
    D = np.abs(x - x[:, None])
    with pytest.raises(ValueError, match=r"""metric=["']precomputed"""):
        botrys.linkage(D, "single")
    assert_array_equal(botrys.linkage(D, "single", metric="precomputed")[:, 2], [1, 4, 6])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "simple"}, "simple"),
        ({"algorithm": "fastest"}, "fastest"),
        ({"method": "single", "algorithm": "clink"}, "clink"),
        ({"method": "complete", "algorithm": "slink"}, "slink"),
    ],
    ids=str,
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=f"(?i){message}"):
        botrys.linkage(three_blobs()[0], **options)


@pytest.mark.parametrize(
    ("y", "message"),
    [([1.0, 2, 3, 4], r"\b4\b"), ([1, -2.0, 3], "negative"), ([1, np.nan, 3], "(?i)nan")],
    ids=str,
)
def test_bad_condensed_matrix(y, message):
    with pytest.raises(ValueError, match=message):
        botrys.linkage(y)
