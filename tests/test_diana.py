"""DIANA and DivisiveClustering."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import botrys
from support.checks import assert_same_partition
from support.data import SMALL, Case, clustered, each, heavy_tailed, lattice, multi_scale, uniform
from support.trees import assert_well_formed


def twin(D):
    """The diameter of the last cluster that each pair of rows shares."""
    heights = np.zeros(D.shape)
    waiting = [np.arange(len(D))]
    while waiting:
        rows = waiting.pop()
        if len(rows) < 2:
            continue
        own = D[np.ix_(rows, rows)]
        moved = np.arange(len(rows)) == own.sum(axis=1).argmax()
        while (rest := (~moved).sum()) > 1:
            gains = np.where(moved, 0, (own @ ~moved) * moved.sum() - (own @ moved) * (rest - 1))
            if gains.max() <= 0:
                break
            moved[gains.argmax()] = True
        heights[np.ix_(rows[moved], rows[~moved])] = own.max()
        waiting += [rows[moved], rows[~moved]]
    return squareform(heights + heights.T)


TIE_FREE = [
    case
    for case in SMALL
    if case.shape in (clustered, uniform, heavy_tailed, multi_scale)
    and case.n < 300
    and case.d > 1
    # Sums of these distances often tie.
    and case.metric.name not in ("manhattan", "chebyshev")
]


@each("case", [*TIE_FREE, Case(clustered, 1100, 20)])
def test_equals_the_twin(case):
    X = case.points()
    D = case.metric.distances(X)
    Z = botrys.diana(X, **case.metric.keywords)
    assert_well_formed(Z, len(X))
    assert_array_equal(hierarchy.cophenet(Z), twin(D))
    assert_array_equal(botrys.diana(squareform(D)), Z)


@each("d", (1, 2, 5))
def test_ties_go_to_the_lowest_row(d):
    X = Case(lattice, 200, d).points()
    D = botrys.pairwise_distances(X, metric="manhattan")
    assert_array_equal(hierarchy.cophenet(botrys.diana(X, "manhattan")), twin(D))
    assert_array_equal(hierarchy.cophenet(botrys.diana(D, "precomputed")), twin(D))


def test_a_weight_is_a_number_of_copies():
    X = Case(clustered, 150, 3).points()
    counts = np.random.default_rng(0).integers(1, 5, 150)
    model = botrys.DivisiveClustering().fit(X, sample_weight=counts)
    expected = twin(botrys.pairwise_distances(X.repeat(counts, axis=0)))
    assert_allclose(np.unique(model.distances_), np.unique(expected)[1:])


def test_a_threshold_bounds_the_diameters():
    X = Case(clustered, 300, 2).points()
    D = botrys.pairwise_distances(X)
    model = botrys.DivisiveClustering(None, distance_threshold=5).fit(X)
    assert D[model.labels_ == model.labels_[:, None]].max() < 5
    coarser = model.dendrogram_.cut(model.n_clusters_ - 1)
    assert D[coarser == coarser[:, None]].max() >= 5


def test_a_very_light_row_changes_no_other_split():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = botrys.DivisiveClustering(60)
    labels = model.fit_predict(np.r_[X, [[0.1, 0.1]]], sample_weight=np.r_[np.ones(300), 1e-12])
    assert_same_partition(labels[:300], model.fit_predict(X))
