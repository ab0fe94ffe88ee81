"""OPTICS and its two extractions."""

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KDTree

import botrys
from support import twins
from support.checks import assert_equal_rows_share_labels, assert_same_partition
from support.data import (
    CASES,
    SMALL,
    Case,
    Metric,
    clustered,
    each,
    flat_metrics,
    radius,
    radius_graph,
    three_blobs,
    tiny_points,
    uniform,
)


def assert_equals_twin(model, D, weights=None):
    for name, expected in twins.optics(D, model.min_samples, model.max_eps, weights).items():
        assert_array_equal(getattr(model, name), expected, err_msg=name)


def order_of(model, *names):
    return {name: getattr(model, f"{name}_") for name in ("reachability", "ordering", *names)}


@each("case", CASES)
def test_equals_the_twin(case):
    X, weights = case.points(), case.weights()
    D = case.metric.distances(X)
    min_samples = case.pick(2, 3, 5, 10, 40)
    limits = [np.inf, radius(D, min_samples + 2)]
    for max_eps in limits if case.n < 2000 else limits[:1]:
        model = botrys.OPTICS(min_samples=min_samples, max_eps=max_eps, **case.metric.params)
        assert_equals_twin(model.fit(X, sample_weight=weights), D, weights)


@given(tiny_points(), flat_metrics, st.integers(2, 8), st.none() | st.integers(1, 8))
def test_tiny_input_equals_the_twin(X, metric, min_samples, rank):
    D = metric.distances(X)
    max_eps = radius(D, rank) if rank else np.inf
    model = botrys.OPTICS(min_samples=min_samples, max_eps=max_eps, **metric.params)
    assert_equals_twin(model.fit(X), D)
    assert_equal_rows_share_labels(X, model.labels_)


@each("form", ("square", "sparse", "upper"))
@each("case", SMALL[1::5])
def test_distances_equal_the_twin(case, form):
    given = D = case.metric.distances(case.points()).astype(case.dtype)
    limit = radius(D, 12)
    if form != "square":
        given = radius_graph(D, limit, upper=form == "upper")
        D = np.where(limit >= D, D, np.inf)
    model = botrys.OPTICS(max_eps=case.pick(np.inf, radius(D, 5)), metric="precomputed")
    weights = case.weights()
    assert_equals_twin(model.fit(given, sample_weight=weights), D.astype(float), weights)


@pytest.mark.parametrize(
    ("case", "params"),
    [
        (Case(clustered, 250, 2), {}),
        (Case(clustered, 200, 3), {"max_eps": 3, "min_cluster_size": 0.05}),
        (Case(uniform, 150, 8), {"min_samples": 0.03, "p": 1, "algorithm": "ball_tree"}),
        (Case(clustered, 200, 5), {"cluster_method": "dbscan", "eps": 3, "leaf_size": 5}),
    ],
    ids=str,
)
def test_equals_scikit_learn(case, params):
    X = case.points()
    ours, theirs = botrys.OPTICS(**params).fit(X), sklearn.cluster.OPTICS(**params).fit(X)
    for name in ("ordering_", "predecessor_", "labels_"):
        assert_array_equal(getattr(ours, name), getattr(theirs, name), err_msg=name)
    assert_allclose(ours.core_distances_, theirs.core_distances_, rtol=1e-9)
    assert_allclose(ours.reachability_, theirs.reachability_, rtol=1e-9)
    if ours.cluster_method == "xi":
        assert_array_equal(ours.cluster_hierarchy_, theirs.cluster_hierarchy_)


@each("case", [Case(clustered, 40_000, 2), Case(clustered, 20_000, 5, metric=Metric("manhattan"))])
def test_many_rows_hold_dbscans_clusters_at_every_radius(case):
    X = case.points()
    model = botrys.OPTICS(min_samples=6, **case.metric.params).fit(X)
    neighbours, _ = KDTree(X, metric=case.metric.name).query(X, 6)
    assert_allclose(model.core_distances_, neighbours[:, -1], rtol=1e-9)
    for eps in np.quantile(model.core_distances_, [0.2, 0.8]) * (1 + 1e-7):
        expected = botrys.DBSCAN(eps, min_samples=6, **case.metric.params).fit(X)
        labels = botrys.cluster_optics_dbscan(**order_of(model, "core_distances"), eps=eps)
        core = expected.core_sample_indices_
        assert_same_partition(labels[core], expected.labels_[core])


@each("case", SMALL[::2])
def test_extractions_equal_scikit_learns(case):
    X = case.points()
    model = botrys.OPTICS(max_eps=case.pick(np.inf, 8), **case.metric.params).fit(X)
    options = order_of(model, "predecessor") | {
        "min_samples": case.pick(2, 5, 0.04),
        "min_cluster_size": case.pick(None, 2, 12, 0.1),
        "xi": case.pick(0, 0.01, 0.05, 0.3),
        "predecessor_correction": case.pick(True, False),
    }
    labels, hierarchy = botrys.cluster_optics_xi(**options)
    with np.errstate(divide="ignore"):
        their_labels, their_hierarchy = sklearn.cluster.cluster_optics_xi(**options)
    assert_array_equal(hierarchy, their_hierarchy.reshape(-1, 2))
    assert_array_equal(labels, their_labels)

    options = order_of(model, "core_distances") | {"eps": radius(case.metric.distances(X), 5)}
    theirs = sklearn.cluster.cluster_optics_dbscan(**options)
    assert_array_equal(botrys.cluster_optics_dbscan(**options), theirs)


@each("case", SMALL)
def test_new_rows_take_the_nearest_rows_label_within_its_radius(case):
    X, queries = case.split()
    D, to_training = case.metric.distances(X), case.metric.distances(queries, X)
    eps = radius(D, 5)
    params = case.pick({}, {"max_eps": eps}, {"cluster_method": "dbscan", "eps": eps})
    on_points = botrys.OPTICS(**params, **case.metric.params).fit(X)
    on_matrix = botrys.OPTICS(**params, metric="precomputed").fit(D)
    assert_equal_rows_share_labels(X, on_points.labels_)
    for model, new in ((on_points, queries), (on_matrix, to_training)):
        radii = np.minimum(model.core_distances_, model.max_eps)
        if model.cluster_method == "dbscan":
            radii[:] = eps
        expected = twins.optics_predict(to_training, radii, model.labels_)
        assert_array_equal(model.predict(new), expected)


@pytest.mark.parametrize(
    "params",
    [
        {"min_samples": -1},
        {"max_eps": -1},
        {"xi": 1.5},
        {"min_cluster_size": -3},
        {"cluster_method": "leaf"},
        {"eps": 3, "max_eps": 2, "cluster_method": "dbscan"},
    ],
    ids=str,
)
def test_bad_parameters(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        botrys.OPTICS(**params).fit(three_blobs()[0])


@pytest.mark.parametrize("ordering", [[0, 1], [0, 1, 3], [0, 1, -1], [0, 1, 1]], ids=str)
def test_extractions_refuse_what_is_no_ordering(ordering):
    order = {"reachability": np.array([np.inf, 1, 1]), "ordering": np.array(ordering)}
    with pytest.raises(ValueError, match="ordering"):
        botrys.cluster_optics_dbscan(**order, core_distances=np.ones(3), eps=1)
    with pytest.raises(ValueError, match="ordering"):
        botrys.cluster_optics_xi(**order, predecessor=np.array([-1, 0, 1]), min_samples=2)


@each("row", [-2, 3])
def test_xi_refuses_a_predecessor_that_is_no_row(row):
    order = {"reachability": np.array([np.inf, 1, 1]), "ordering": np.arange(3)}
    with pytest.raises(ValueError, match="predecessor"):
        botrys.cluster_optics_xi(**order, predecessor=np.array([-1, 0, row]), min_samples=2)


def test_deliclu_is_optics_without_a_radius():
    X = Case(clustered, 900, 3).points()
    model = botrys.DeLiClu(min_samples=7).fit(X)
    for name, expected in twins.optics(botrys.pairwise_distances(X), 7).items():
        assert_array_equal(getattr(model, name), expected)
