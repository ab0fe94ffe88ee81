"""k_distances and suggest_eps."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import botrys
from support import twins
from support.data import CASES, each, radius, radius_graph, three_blobs


@each("case", CASES[::2])
def test_k_distances_equal_the_twin(case):
    X, weights, k = case.points(), case.weights(), case.pick(1, 2, 6, 40, 200)
    D, w = case.metric.distances(X), twins.or_ones(weights, case.n)
    expected = twins.core_distances(D, k, np.inf, w)
    assert_array_equal(
        botrys.k_distances(X, k, sample_weight=weights, **case.metric.keywords), expected
    )
    assert_array_equal(
        botrys.k_distances(D, k, sample_weight=weights, metric="precomputed"), expected
    )
    limit = radius(D, 10)
    near = botrys.k_distances(
        radius_graph(D, limit), k, sample_weight=weights, metric="precomputed"
    )
    assert_array_equal(near, np.where(expected <= limit, expected, np.inf))


def test_long_lists_among_many_rows():
    X = np.random.default_rng(0).integers(0, 200, (20_000, 2))
    rows = np.arange(0, len(X), 97)
    expected = np.sort(botrys.pairwise_distances(X[rows], X))[:, 129]
    assert_array_equal(botrys.k_distances(X, 130)[rows], expected)


@each("sentinel", (False, True))
@each("unit", (1, 1e-9))
@each("d", (2, 10))
def test_the_suggested_radius_parts_clusters_from_noise(d, unit, sentinel):
    blobs, y = three_blobs(d)
    X = np.vstack([blobs, np.random.default_rng(1).uniform(-20, 60, (30, d))]) * unit
    X[-1] = -1e9 if sentinel else X[-1]
    labels = botrys.DBSCAN(botrys.suggest_eps(X)).fit_predict(X)
    assert np.mean(labels[:300] == y) > 0.95
    assert np.mean(labels[300:] == -1) > 0.85


@pytest.mark.parametrize(("X", "message"), [(np.ones((9, 2)), "copies"), (np.eye(3), "neighbours")])
def test_no_radius_can_be_suggested(X, message):
    with pytest.raises(ValueError, match=message):
        botrys.suggest_eps(X)
