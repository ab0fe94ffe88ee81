"""MeanShift and estimate_bandwidth."""

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import botrys
from support import twins
from support.checks import assert_same_partition
from support.data import (
    EUCLIDEAN_CASES,
    Case,
    clustered,
    duplicated,
    each,
    radius,
    three_blobs,
    uniform,
)


def twin(X, bandwidth, kernel, weights):
    """The centres, from every row that has weight."""
    seeds = X[weights > 0].copy()
    densities, moving = np.zeros(len(seeds)), np.arange(len(seeds))
    for _ in range(301):
        D = cdist(seeds[moving], X)
        W = weights * (
            np.exp(-((D / bandwidth) ** 2) / 2) if kernel == "gaussian" else bandwidth >= D
        )
        densities[moving] = W.sum(axis=1)
        steps = W @ X / W.sum(axis=1, keepdims=True) - seeds[moving]
        seeds[moving] += steps
        moving = moving[np.linalg.norm(steps, axis=1) > 1e-3 * bandwidth]
    centers = np.empty((0, X.shape[1]))
    for seed in seeds[np.lexsort([*seeds.T[::-1], densities])[::-1]]:
        if not (cdist([seed], centers) <= bandwidth).any():
            centers = np.vstack([centers, seed])
    return centers


@each("kernel", ("flat", "gaussian"))
@each(
    "case",
    [Case(shape, 500, d) for shape in (clustered, uniform, duplicated) for d in (1, 2, 5, 13, 40)],
)
def test_equals_the_twin(case, kernel):
    (X, queries), weights = case.split(), case.weights()
    bandwidth = 1.001 * radius(cdist(X, X), case.pick(30, 150)) / (3 if kernel == "gaussian" else 1)
    model = botrys.MeanShift(bandwidth=bandwidth, kernel=kernel, cluster_all=False).fit(
        X, sample_weight=weights
    )
    expected = twin(X, bandwidth, kernel, twins.or_ones(weights, case.n))
    # Peaks whose densities differ only by rounding may come in either order.
    assert len(model.cluster_centers_) == len(expected)
    assert cdist(expected, model.cluster_centers_).min(axis=1).max() < 1e-9 * bandwidth
    for points, labels in [(X, model.labels_), (queries, model.predict(queries))]:
        D = cdist(points, model.cluster_centers_)
        assert_array_equal(labels, np.where(D.min(axis=1) <= bandwidth, D.argmin(axis=1), -1))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bandwidth": 2, "bin_seeding": True},
        {"bandwidth": 2, "bin_seeding": True, "min_bin_freq": 4, "cluster_all": False},
        {"bandwidth": 3, "seeds": [[0, 0], [5, 5], [-7, 3], [99, 99]], "max_iter": 2},
    ],
    ids=str,
)
def test_equals_scikit_learn(options):
    X = Case(clustered, 250, 2).points()
    ours, theirs = botrys.MeanShift(**options).fit(X), sklearn.cluster.MeanShift(**options).fit(X)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, rtol=1e-9)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert ours.n_iter_ == theirs.n_iter_


@each("bin_seeding", (False, True))
@each("kernel", ("flat", "gaussian"))
def test_two_repeated_values(kernel, bin_seeding):
    groups = np.arange(100) % 2
    model = botrys.MeanShift(kernel=kernel, bin_seeding=bin_seeding).fit(np.c_[groups * 7.0])
    assert_same_partition(model.labels_, groups)


@each("shift", (0, 4.4))
def test_bins_in_many_dimensions(shift):
    X, y = three_blobs(60)
    assert_same_partition(botrys.MeanShift(bin_seeding=True).fit_predict(X[:200] + shift), y[:200])


@each("case", EUCLIDEAN_CASES[::3])
def test_the_bandwidth_equals_the_twin(case):
    X, quantile = case.points(), case.pick(0, 0.01, 0.1, 0.3, 1)
    counts = case.pick(None, None, case.rng().integers(0, 3, case.n))
    copies = X if counts is None else X.repeat(counts, axis=0)
    radii = np.sort(case.metric.distances(copies))[:, max(int(len(copies) * quantile), 1) - 1]
    assert botrys.estimate_bandwidth(X, quantile=quantile, sample_weight=counts) == pytest.approx(
        radii.mean(), rel=1e-9
    )


def test_the_bandwidth_of_a_sample_equals_scikit_learn():
    X, options = Case(clustered, 900, 3).points(), {"n_samples": 200, "random_state": 4}
    assert botrys.estimate_bandwidth(X, **options) == pytest.approx(
        sklearn.cluster.estimate_bandwidth(X, **options)
    )


def test_weights_that_add_up_to_one():
    X, y = three_blobs()
    assert_same_partition(
        botrys.MeanShift(bin_seeding=True).fit_predict(X, sample_weight=np.full(300, 1 / 300)), y
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bandwidth": 0}, "bandwidth"),
        ({"kernel": "round"}, "kernel"),
        ({"max_iter": -1}, "max_iter"),
        ({"seeds": [[1, 2, 3]]}, "seeds has 3 columns"),
        ({"seeds": [[-99, 99]], "bandwidth": 1}, "no seed"),
        ({"bin_seeding": True, "min_bin_freq": 999}, "min_bin_freq"),
    ],
    ids=str,
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        botrys.MeanShift(**options).fit(three_blobs()[0])


@each("d", (1, 2, 60))
def test_the_gaussian_kernels_default_bandwidth_parts_clear_blobs(d):
    expected = np.arange(500) % (4 if d < 60 else 3)
    X = np.random.default_rng(0).normal(size=(500, d))
    X[:, 0] += 20 * expected
    assert_same_partition(botrys.MeanShift(kernel="gaussian").fit_predict(X), expected)
