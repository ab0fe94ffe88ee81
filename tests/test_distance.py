"""pairwise_distances and the metrics."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

import botrys
from support import twins
from support.checks import tolerance
from support.data import (
    CASES,
    FLAT_METRICS,
    SMALL,
    Case,
    clustered,
    each,
    flat_metrics,
    tiny_points,
)

# Metrics whose every bit follows from "float64, in coordinate order, no fused multiply-add".
EXACT = ("euclidean", "sqeuclidean", "manhattan", "chebyshev")
# What rounding in a direction leaves of an angle near zero.
FLOOR = {"cosine": 1e-18, "haversine": 1e-15, "km": 1e-11}


def assert_canonical(D, X, Y, metric):
    expected = twins.distances(X, Y, metric.name, metric.p)
    if metric.name in EXACT:
        assert_array_equal(D, expected)
    else:
        assert_allclose(D, expected, rtol=1e-9, atol=FLOOR.get(metric.name, 0))


@each("case", CASES)
def test_square_matrix_equals_the_twin(case):
    X = case.points()
    D = case.metric.distances(X)
    rows = slice(None, None, case.n // 100 + 1)
    assert_canonical(D[rows], X[rows], X, case.metric)
    assert np.array_equal(D, D.T)
    assert not D.diagonal().any()


@each("case", SMALL)
def test_a_pair_has_one_value_in_any_block_and_float_type(case):
    X = case.points()
    expected = case.metric.distances(X)
    D = botrys.pairwise_distances(X[3:40], X[7:], **case.metric.keywords)
    assert D.dtype == case.dtype
    if case.dtype == np.float64:
        assert_array_equal(D, expected[3:40, 7:])
    assert_allclose(D, expected[3:40, 7:], rtol=tolerance(case.dtype))


@given(tiny_points(), flat_metrics)
def test_tiny_input_equals_the_twin(X, metric):
    assert_canonical(metric.distances(X, X[::-1]), X, X[::-1], metric)


@each("metric", FLAT_METRICS)
def test_equals_scipy(metric):
    X, Y = Case(clustered, 90, 7).split()
    theirs = metric.keywords | ({"metric": "cityblock"} if metric.name == "manhattan" else {})
    D = botrys.pairwise_distances(X, Y, **metric.keywords)
    assert_allclose(D, cdist(X, Y, **theirs), rtol=1e-9, atol=1e-15)


def test_haversine_equals_scikit_learn():
    X = np.random.default_rng(0).uniform(-1.5, 1.5, (80, 2)) * [1, 2]
    D = botrys.pairwise_distances(X, metric="haversine")
    assert_allclose(D, haversine_distances(X), rtol=1e-9)


@pytest.mark.parametrize(("unit", "kilometres"), [("km", 1), ("m", 1e-3), ("mi", 1.609344)])
def test_haversine_units(unit, kilometres):
    equator_and_pole = [[0, 30], [90, 0]]
    D = botrys.pairwise_distances(equator_and_pole, metric=botrys.distances.Haversine(unit=unit))
    assert D[0, 1] * kilometres == pytest.approx(twins.EARTH_RADIUS_KM * np.pi / 2, rel=1e-9)


@pytest.mark.parametrize(
    ("keywords", "same"),
    [
        ({"metric": "l1"}, "manhattan"),
        ({"metric": "cityblock"}, "manhattan"),
        ({"metric": "l2"}, "euclidean"),
        ({"metric": "minkowski"}, "euclidean"),
        ({"metric": "minkowski", "p": 1}, "manhattan"),
        ({"metric": "minkowski", "p": np.inf}, "chebyshev"),
    ],
    ids=str,
)
def test_other_names_of_a_metric(keywords, same):
    X = Case(clustered, 40, 5).points()
    assert_array_equal(botrys.pairwise_distances(X, **keywords), twins.distances(X, X, same))


def test_mixed_float_types_give_float64():
    X, Y = Case(clustered, 40, 5).split()
    X = X.astype(np.float32)
    assert_array_equal(botrys.pairwise_distances(X, Y), twins.distances(X, Y), strict=True)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"metric": "euclidian"}, "euclidian"),
        ({"metric": "minkowski", "p": 0}, r"\bp\b"),
        ({"metric": "minkowski", "p": np.nan}, r"\bp\b"),
        ({"metric": "haversine"}, "latitude"),
        ({"Y": np.zeros((2, 5))}, "3.*5|5.*3"),
    ],
)
def test_bad_arguments(keywords, message):
    with pytest.raises(ValueError, match=message):
        botrys.pairwise_distances(np.zeros((4, 3)), **keywords)


def test_unknown_unit():
    with pytest.raises(ValueError, match="furlong"):
        botrys.distances.Haversine(unit="furlong")
