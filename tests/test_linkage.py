"""The seven linkages, SLINK and CLINK."""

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
    EUCLIDEAN,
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
from support.trees import assert_merges_closest_pairs, assert_well_formed

EXACT_ROUTES = {
    "single": {"method": "single"},
    "slink": {"method": "single", "algorithm": "slink"},
    "complete": {"method": "complete"},
    "average": {"method": "average"},
    "weighted": {"method": "weighted"},
    "ward": {"method": "ward"},
    "centroid": {"method": "centroid"},
    "median": {"method": "median"},
}
CENTERED = ("ward", "centroid", "median")


def assert_is_defays(Z, D):
    assert_well_formed(Z, len(D))
    expected = twins.pointer_cophenetic(*twins.clink(D))
    assert_array_equal(squareform(hierarchy.cophenet(Z)), expected)


@pytest.mark.parametrize(
    ("case", "route"),
    [
        (case, route)
        for case in CASES
        for route in EXACT_ROUTES
        if case.metric == EUCLIDEAN or route not in CENTERED
    ],
    ids=str,
)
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
        (Case(clustered, 5000, 3), "average"),
        (Case(uniform, 3000, 33), "weighted"),
        (Case(heavy_tailed, 5000, 2), "ward"),
        (Case(uniform, 3000, 50), "ward"),
        (Case(clustered, 2500, 2), "centroid"),
        (Case(uniform, 1500, 20), "median"),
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


def test_ward_on_more_pairs_than_an_int32_holds():
    """The merges' costs add up to the sum of squares, and so do those above any cut."""
    X = Case(clustered, 66_000, 2).points()
    Z = botrys.linkage(X, "ward")
    assert_well_formed(Z, len(X))
    for k in (1, 50):
        labels = botrys.Dendrogram(Z).cut(k)
        within = np.square(X - twins.cluster_means(X, labels, None, k)[labels]).sum()
        assert np.square(Z[: len(X) - k, 2]).sum() / 2 == pytest.approx(within, rel=1e-9)


@pytest.mark.parametrize(
    ("method", "metric"),
    [
        ("complete", "euclidean"),
        ("average", "euclidean"),
        ("weighted", "manhattan"),
        ("average", "km"),
    ],
)
def test_too_many_clusters_for_the_matrix(method, metric):
    """Groups that are far apart merge as they would alone, where each fits a matrix."""
    rng = np.random.default_rng(0)
    groups = [
        rng.random((1500, 2)) * scale + [0, 4 * i - 90]
        for i, scale in enumerate(rng.uniform(0.1, 0.5, 44))
    ]
    keywords = Metric(metric).keywords
    Z = botrys.linkage(np.vstack(groups), method, **keywords)
    alone = [botrys.linkage(group, method, **keywords)[:, 2] for group in groups]
    assert_allclose(Z[: 1 - len(groups), 2], np.sort(alone, axis=None), rtol=1e-9)


@each("method", CENTERED)
def test_centres_keep_their_digits_in_groups_far_apart(method):
    rng = np.random.default_rng(0)
    offsets = np.repeat([0, 1.7e9], 700)[:, None]
    X = rng.normal(size=(1400, 2)) + offsets
    alone = [hierarchy.linkage(half, method)[:, 2] for half in np.split(X - offsets, 2)]
    assert_allclose(
        np.sort(botrys.linkage(X, method)[:-1, 2]), np.sort(alone, axis=None), rtol=1e-9
    )


@each("method", ("average", *CENTERED))
def test_one_hub_is_nearest_to_all(method):
    X = np.random.default_rng(0).normal(size=(1100, 400)) * np.geomspace(1, 3, 1100)[:, None]
    assert_allclose(botrys.linkage(X, method), hierarchy.linkage(X, method), rtol=1e-9)


@each("method", CENTERED)
def test_centres_need_the_euclidean_metric(method):
    with pytest.raises(ValueError, match="Euclidean"):
        botrys.linkage(three_blobs()[0], method, "manhattan")
    with pytest.raises(ValueError, match="too small"):
        botrys.linkage([1e-200, 2e-200, 2e-200], method)


@each("route", EXACT_ROUTES)
def test_a_deep_tree(route):
    X, options = np.arange(3000.0)[:, None] ** 2, EXACT_ROUTES[route]
    Z = pickle.loads(pickle.dumps(botrys.linkage(X, **options)))
    assert_merges_closest_pairs(Z, np.abs(X - X.T), options["method"])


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
