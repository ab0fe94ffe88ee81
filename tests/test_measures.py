"""The distances between numbers, counts, booleans and objects that are not plain norms."""

import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, minkowski
from scipy.stats import chi2_contingency

import botrys
from botrys import pairwise_distances
from botrys.distances import Mahalanobis, SEuclidean
from support.child import in_child
from support.data import FLOATS, each
from support.kinds import KINDS, all_pairs, counts, points, take

CONFIG = botrys.show_config(mode="dicts")


@each("d", (3, 8, 21))
@each("dtype", FLOATS)
@each("metric", ("correlation", "canberra", "braycurtis", "seuclidean", "mahalanobis", "hamming"))
def test_numbers_equal_scipy(metric, dtype, d):
    rng = np.random.default_rng(d)
    X = (rng.normal(size=(90, d)) @ rng.normal(size=(d, d)) + 1).round(1).astype(dtype)
    D = pairwise_distances(X[:50], X[50:].astype(float), metric)
    expected = cdist(X[:50].astype(float), X[50:].astype(float), metric)
    assert_allclose(D, expected, rtol=1e-9, atol=1e-15)


@each("d", (1, 63, 64, 65, 2100))
@each("dtype", (bool, np.uint8, float))
@pytest.mark.parametrize(
    ("metric", "theirs"),
    [
        ("hamming",) * 2,
        ("matching", "hamming"),
        ("jaccard",) * 2,
        ("dice",) * 2,
        ("lance_williams", "dice"),
    ],
)
def test_booleans_equal_scipy(metric, theirs, dtype, d):
    X = np.random.default_rng(d).random((43, d)) < np.linspace(0, 1, 43)[:, None]
    with np.errstate(invalid="ignore"):
        expected = np.nan_to_num(cdist(X, X, theirs))
    assert_allclose(pairwise_distances(X.astype(dtype), metric=metric), expected, rtol=1e-15)


def test_booleans_against_other_numbers():
    flags, numbers = np.array([[True, False, True]]), [[1, 2, 0.5]]
    assert pairwise_distances(flags, numbers, "hamming") == 2 / 3
    assert pairwise_distances(numbers, flags, "jaccard") == 1 / 3
    assert pairwise_distances(flags, numbers, "braycurtis") == 2.5 / 5.5


def test_hamming_compares_categories_of_any_type():
    X = pd.DataFrame({"id": [2**60, 2**60 + 1], "tea": ["green", "green"], "hot": [True, False]})
    assert pairwise_distances(X, metric="hamming")[0, 1] == 2 / 3
    assert_array_equal(pairwise_distances(X, X.assign(tea="black"), "hamming")[0], [1 / 3, 1])
    with pytest.raises(ValueError, match="row 1, column 1"):
        pairwise_distances(X.assign(tea=["green", None]), metric="hamming")


def test_chi_square_is_the_root_of_pearsons_statistic():
    X = counts(40)

    def statistic(a, b):
        return chi2_contingency(np.array([a, b])[:, a + b > 0], correction=False).statistic

    expected, totals = all_pairs(statistic, X, X), X.sum(axis=1)
    assert_allclose(pairwise_distances(X, metric="chisquare") ** 2, expected, atol=1e-12)
    phi = pairwise_distances(X, metric="phisquare")
    assert_allclose(phi**2, expected / (totals + totals[:, None]), atol=1e-12)


def test_counts_in_proportion_or_empty():
    D = pairwise_distances([[1, 2, 4], [3, 6, 12], [0, 0, 0], [0, 0, 0]], metric="phisquare")
    assert_array_equal(D, 1 - np.kron(np.eye(2), np.ones((2, 2))))


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        ([[1, 2], [3, -1]], "chisquare", "negative.*row 1, column 1"),
        ([[1, 2], [5, 5], [-1, -2]], "braycurtis", "rows 0 and 2"),
        ([[1, 2], [3, np.nan]], "canberra", "NaN at row 1, column 1"),
        ([[1, 2], [3, np.nan]], "jaccard", "NaN at row 1, column 1"),
        ([[1, 2], [3, 5]], "mahalanobis", "more than 2 rows"),
        ([[1, 2], [3, 5]], Mahalanobis([[1, 2], [2, 1]]), "semi-definite"),
        ([[1, 2], [3, 5]], Mahalanobis(np.eye(3)), "VI has shape"),
        ([[1, 2], [3, 5]], SEuclidean([1, 0]), "column 1 must be positive"),
    ],
)
def test_what_has_no_distance(X, metric, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(X, metric=metric)


def test_correlation_of_constant_rows():
    D = pairwise_distances(
        [[0.1] * 3, [7e9] * 3, [1, 2, 3], [1e9 + 1, 1e9 + 2, 1e9 + 3]], metric="correlation"
    )
    assert_allclose(D, 1 - np.kron(np.eye(2), np.ones((2, 2))), atol=1e-15)


@each("metric", ("seuclidean", "mahalanobis"))
def test_learned_metrics_ignore_units_offsets_and_constant_columns(metric):
    X = (points(100) * 1024).round() / 1024
    other = np.c_[X * [1e-30, 1, 1, 1e30, 1] + [0, 2**31, 0, 0, 0], np.full(100, 0.1)]
    expected = pairwise_distances(X, metric=metric)
    assert_allclose(pairwise_distances(other, metric=metric), expected, rtol=1e-9)


def test_mahalanobis_with_columns_that_depend_on_others():
    X = points(100)
    wide = np.c_[X, X[:, 0] - 2 * X[:, 3]]
    expected = pairwise_distances(X, metric="mahalanobis")
    assert_allclose(pairwise_distances(wide, metric="mahalanobis"), expected, rtol=1e-7)
    VI = np.linalg.pinv(np.cov(wide.T), hermitian=True, rcond=1e-10)
    assert_allclose(pairwise_distances(wide, metric="mahalanobis", VI=VI), expected, rtol=1e-7)


def test_what_is_learned_is_frozen_at_fit():
    X = points(200)
    for metric, given in [
        ("seuclidean", {"V": X[:100].var(axis=0, ddof=1)}),
        ("mahalanobis", {"VI": np.linalg.inv(np.cov(X[:100].T))}),
    ]:
        model = botrys.KMedoids(3, metric=metric, random_state=0).fit(X[:100])
        expected = cdist(9 * X[100:], model.cluster_centers_, metric, **given)
        assert_allclose(model.transform(9 * X[100:]), expected, rtol=1e-9)
        model = botrys.KMedoids(3, metric=metric, metric_params=given, random_state=0).fit(X[:100])
        assert_allclose(model.transform(9 * X[100:]), expected, rtol=1e-9)


def test_a_function_gets_rows_and_keywords_on_the_calling_thread():
    X, threads = points(300), set()

    def scaled(a, b, factor):
        threads.add(threading.get_ident())
        return factor * np.abs(a - b).max()

    D = pairwise_distances(X, metric=scaled, factor=2, n_jobs=4)
    assert_array_equal(D, 2 * pairwise_distances(X, metric="chebyshev"))
    assert threads == {threading.get_ident()}


def test_a_function_takes_any_objects():
    assert_array_equal(pairwise_distances([3, 10], [4], lambda a, b: abs(a - b)), [[1], [6]])
    frame = pd.DataFrame({"name": ["ab", "b"], "age": [1, 4]})
    D = pairwise_distances(frame, metric=lambda a, b: (a[0] != b[0]) + abs(a[1] - b[1]))
    assert D[0, 1] == 4


def test_a_function_cannot_change_the_input():
    def vandal(a, b):
        a -= b

    with pytest.raises(ValueError, match="read-only"):
        pairwise_distances(points(5), metric=vandal)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda a, b: 1 / 0, ZeroDivisionError, "zero"),
        (lambda a, b: None, TypeError, "must return a number"),
        (lambda a, b: np.nan, ValueError, "nan for rows 0 and 1"),
        (lambda a, b: -1, ValueError, "not negative"),
    ],
)
def test_a_function_that_fails(function, error, message):
    with pytest.raises(error, match=message):
        botrys.DBSCAN(metric=function).fit(points(20))


def all_matrices():
    return {kind.name: pairwise_distances(kind.rows(290), metric=kind.metric) for kind in KINDS}


@each("kind", KINDS)
def test_a_pair_has_one_value(kind):
    X = kind.rows(290)
    D = pairwise_distances(X, metric=kind.metric)
    assert_array_equal(D, D.T)
    assert not D.diagonal().any()
    assert not D[0, ::10].any()
    if kind.name not in ("seuclidean", "mahalanobis"):  # which would count those rows twice
        rows = np.arange(7, 290, 9)
        assert_array_equal(pairwise_distances(take(X, rows), X, kind.metric), D[rows])


@each("level", [level for level in CONFIG["simd_available"] if level != CONFIG["simd"]])
def test_instruction_sets_agree(level):
    theirs = in_child(all_matrices, BOTRYS_SIMD=level)
    for name, D in all_matrices().items():
        assert_array_equal(theirs[name], D, err_msg=name)


def test_a_function_gets_the_same_kind_of_row_in_any_batch():
    def unshared(a, b):
        return len(set(a + b)) - len(set(a) & set(b))

    baskets = [[1, 2], [1, 2], [1, 2, 3], [7, 8], [7, 8], [7, 8, 9]]
    model = botrys.KMedoids(2, metric=unshared, method="pam").fit(baskets)
    assert_array_equal(model.transform([[7, 8]]), [[4, 0]])
    assert_array_equal(pairwise_distances([[7, 8]], baskets[2:4], unshared), [[5, 0]])
    with pytest.raises(ValueError, match="table of rows"):
        botrys.DBSCAN(metric=unshared).fit(baskets[:2]).predict(baskets)


def test_a_function_gets_p_and_whole_numbers():
    assert pairwise_distances([[0, 0]], [[3, 4]], minkowski, p=1) == 7
    X = np.array([[1], [7]], np.uint8)
    assert pairwise_distances(X, metric=lambda a, b: abs(a - b)[0] + (a ^ b)[0])[0, 1] == 12
    assert len(botrys.linkage([1, 5, 9, 20, 21, 22], metric=lambda a, b: abs(a - b))) == 5
