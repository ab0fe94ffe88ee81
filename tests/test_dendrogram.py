"""Cuts, orders, scores and exports of a tree."""

import itertools
import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import botrys
from botrys import Dendrogram
from support.checks import assert_same_partition, cut, renumbered
from support.data import Case, clustered, each, lattice, tiny_points

METHODS = ("single", "average", "ward", "centroid")
X = Case(clustered, 300, 3).points()
TREES = {method: botrys.linkage(X, method) for method in METHODS}
TREES["tied"] = botrys.linkage(Case(lattice, 300, 2).points(), "complete")


@pytest.mark.parametrize(
    "Z", [TREES["centroid"], botrys.linkage(np.c_[:8])], ids=["inversions", "ties"]
)
def test_a_cut_has_exactly_k_clusters(Z):
    tree = Dendrogram(Z)
    for k in range(1, tree.n_leaves + 1):
        assert_array_equal(tree.cut(n_clusters=k), cut(Z, k))
        assert tree.cut(k).max() == k - 1


@each("name", TREES)
def test_cuts_by_height_equal_scipy(name):
    Z = TREES[name]
    for height in [-1, 0, *Z[::17, 2], np.inf]:
        expected = hierarchy.fcluster(Z, height, "distance")
        assert_array_equal(botrys.fcluster(Z, height, "distance"), expected, strict=True)
        assert_array_equal(Dendrogram(Z).cut(height=height), renumbered(expected))


@each("name", TREES)
def test_maxclust_equals_scipy(name):
    Z = TREES[name]
    for t in (1, 2, 3, 7.5, 40, 150, 298, 299, 300, 1000):
        assert_array_equal(botrys.fcluster(Z, t, "maxclust"), hierarchy.fcluster(Z, t, "maxclust"))


@each("depth", (1, 2, 3, 1000))
@each("name", METHODS)
def test_inconsistent_equals_scipy(name, depth):
    Z = TREES[name]
    for t in (0.5, 0.9, 1.1, 2.5):
        assert_array_equal(
            botrys.fcluster(Dendrogram(Z), t, depth=depth), hierarchy.fcluster(Z, t, depth=depth)
        )


@each("name", TREES)
def test_order_and_cophenetic_distances_equal_scipy(name):
    Z = TREES[name]
    tree = Dendrogram(Z)
    correlation, distances = hierarchy.cophenet(Z, pdist(X))
    assert_array_equal(tree.leaf_order(), hierarchy.leaves_list(Z))
    assert_array_equal(tree.cophenetic_distances(), distances)
    for data, metric in [
        (X, "euclidean"),
        (pdist(X), "euclidean"),
        (squareform(pdist(X)), "precomputed"),
    ]:
        assert tree.cophenetic_correlation(data, metric) == pytest.approx(correlation, rel=1e-9)


def test_the_correlation_of_constants_is_undefined():
    assert np.isnan(Dendrogram(botrys.linkage(np.c_[:9] * 0.5)).cophenetic_correlation(np.c_[:9]))
    assert np.isnan(Dendrogram(botrys.linkage([[0], [1]])).cophenetic_correlation([[0], [1]]))


def test_the_agglomerative_coefficient():
    tree = Dendrogram(botrys.linkage([[0], [1], [5], [11]]))
    assert tree.agglomerative_coefficient() == pytest.approx(1 - (1 + 1 + 4 + 6) / 4 / 6)
    assert Dendrogram(botrys.linkage(np.ones((3, 1)))).agglomerative_coefficient() == 0


def shortest_length(Z, D):
    """By the recurrence: for each cluster, the least length between each two ends."""
    best = [{(row, row): 0} for row in range(len(D))]
    for left, right in Z[:, :2].astype(int):
        joined = {}
        for ((u, m), a), ((k, w), b) in itertools.product(best[left].items(), best[right].items()):
            joined[u, w] = joined[w, u] = min(joined.get((u, w), np.inf), a + D[m, k] + b)
        best.append(joined)
    return min(best[-1].values())


def length(order, D):
    return D[order[:-1], order[1:]].sum()


@given(tiny_points(min_rows=2), st.sampled_from(METHODS))
def test_the_optimal_order_is_the_shortest(points, method):
    D = squareform(pdist(points.astype(float), "cityblock"))
    Z = botrys.linkage(squareform(D), method)
    turned = botrys.optimal_leaf_ordering(Z, D, "precomputed")
    assert_array_equal(np.c_[np.sort(turned[:, :2]), turned[:, 2:]], Z)
    assert length(hierarchy.leaves_list(turned), D) == pytest.approx(shortest_length(Z, D))


@each("method", METHODS)
def test_the_optimal_order_of_a_larger_tree(method):
    points = X[:70]
    D, Z = squareform(pdist(points)), botrys.linkage(points, method)
    order = Dendrogram(Z).optimal_leaf_order(points)
    assert length(order, D) == pytest.approx(shortest_length(Z, D))
    assert_array_equal(
        hierarchy.leaves_list(botrys.linkage(points, method, optimal_ordering=True)), order
    )
    line = np.random.default_rng(0).permutation(900)[:, None] ** 1.5
    steps = np.diff(line[Dendrogram(botrys.linkage(line, method)).optimal_leaf_order(line), 0])
    assert (steps > 0).all() or (steps < 0).all()


def test_newick_quotes_every_name():
    tree = Dendrogram(botrys.linkage([[0], [1], [5.5]]))
    assert tree.to_newick() == "(2:4.5,(0:1,1:1):3.5);"
    assert (
        tree.to_newick(["it's", "a,b:(c);", "Zoë 1"])
        == "('Zoë 1':4.5,('it''s':1,'a,b:(c);':1):3.5);"
    )
    for names in ([], ["a"]):
        with pytest.raises(ValueError, match="names for 3 rows"):
            tree.to_newick(names)


def test_a_deep_tree():
    points = np.arange(3000.0)[:, None] ** 2
    tree = pickle.loads(pickle.dumps(Dendrogram(botrys.linkage(points))))
    assert_same_partition(tree.cut(2), np.arange(3000) == 2999)
    assert_same_partition(botrys.fcluster(tree, 2, "maxclust"), np.arange(3000) == 2999)
    assert_array_equal(tree.leaf_order()[:-2], np.arange(2999, 1, -1))
    assert_array_equal(np.abs(np.diff(tree.optimal_leaf_order(points))), 1)
    assert_allclose(tree.cophenetic_distances()[:2999], np.diff(points[:, 0]))
    assert len(re.findall(r"\(", tree.to_newick())) == 2999


def test_the_matrix_comes_back_and_cannot_be_changed():
    Z = TREES["ward"].copy()
    tree = Dendrogram(Z)
    Z[:] = 0
    assert_array_equal(np.asarray(tree), TREES["ward"], strict=True)
    assert hierarchy.is_valid_linkage(tree)
    np.array(tree)[:] = 0
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(tree)[:] = 0


@pytest.mark.parametrize(
    ("Z", "message"),
    [
        ([[0, 1, 1]], "shape"),
        ([[0, 2, 1, 2]], "does not exist"),
        ([[0, 0.5, 1, 2]], "does not exist"),
        ([[0, 1, 1, 2], [1, 2, 1, 2]], "again"),
        ([[0, 1, np.nan, 2]], "height"),
        ([[0, 1, 1, 3]], "size"),
    ],
    ids=str,
)
def test_a_bad_matrix(Z, message):
    for use in (Dendrogram, lambda Z: botrys.fcluster(Z, 1)):
        with pytest.raises(ValueError, match=message):
            use(Z)


def test_bad_arguments():
    tree = Dendrogram(TREES["ward"])
    for call, message in [
        (tree.cut, "exactly one"),
        (lambda: tree.cut(2, height=1), "exactly one"),
        (lambda: tree.cut(301), "301"),
        (lambda: tree.cut(height=np.nan), "NaN"),
        (lambda: botrys.fcluster(tree, 0, "maxclust"), "at least 1"),
        (lambda: tree.cophenetic_correlation(X[:5]), "300 rows"),
        (lambda: tree.optimal_leaf_order(X[:5]), "300 rows"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
