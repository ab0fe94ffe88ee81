"""HDBSCAN."""

import numpy as np
import pytest
import sklearn.cluster
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import botrys
from support import twins
from support.checks import assert_equal_rows_share_labels, assert_same_partition
from support.data import (
    CASES,
    SMALL,
    Case,
    clustered,
    each,
    flat_metrics,
    radius_graph,
    three_blobs,
    tiny_points,
    uniform,
)

SELECTIONS = (
    {},
    {"cluster_selection_method": "leaf"},
    {"allow_single_cluster": True},
    {"cluster_selection_epsilon": 0.9},
    {"cluster_selection_epsilon": 0.9, "cluster_selection_method": "leaf"},
    {"cluster_selection_epsilon": 3.0, "allow_single_cluster": True},
    {"max_cluster_size": 30},
)


def reachabilities(D, min_samples, weights=None, alpha=1):
    core = twins.core_distances(D, min_samples, np.inf, twins.or_ones(weights, len(D)))
    return np.maximum(D / alpha, np.maximum(core, core[:, None]))


def twin(M, min_size, weights):
    """From the top, by the definition: each row's last level, and the labels of excess of mass."""
    joins = squareform(hierarchy.cophenet(hierarchy.linkage(squareform(M, checks=False))))
    np.fill_diagonal(joins, M.diagonal())
    levels = np.zeros(len(M))

    def follow(rows, birth):
        """The best stability at or below this cluster, and the clusters that have it."""
        members, stability, parts = rows, 0, [rows]
        while len(parts) == 1:
            rows = parts[0]
            own = joins[np.ix_(rows, rows)]
            levels[rows] = level = own.max()
            groups = np.where((own < level).any(axis=1), (own < level).argmax(axis=1), -1)
            parts = [rows[groups == g] for g in np.unique(groups[groups >= 0])]
            parts = [part for part in parts if weights[part].sum() >= min_size]
            leaving = weights[rows].sum() - (weights[parts[0]].sum() if len(parts) == 1 else 0)
            stability += leaving * ((1 / level if level else np.inf) - 1 / birth)
        below = [follow(part, level) for part in parts]
        total = sum(best for best, _ in below)
        if birth < np.inf and stability >= total:
            return stability, [members]
        return total, [cluster for _, clusters in below for cluster in clusters]

    labels = np.full(len(M), -1)
    for label, rows in enumerate(follow(np.arange(len(M)), np.inf)[1]):
        labels[rows] = label
    return levels, labels


def assert_equals_the_twin(model, D, weights=None):
    w = twins.or_ones(weights, len(D))
    present = w > 0
    M = reachabilities(D[np.ix_(present, present)], model.min_samples, w[present], model.alpha)
    assert_array_equal(model.core_distances_[present], M.diagonal())
    if np.isinf(M).any() or len(M) < 2:
        assert (model.labels_ == -1).all()
        return
    levels, labels = twin(M, model.min_cluster_size, w[present])
    assert_same_partition(model.labels_[present], labels)
    if w.sum() >= model.min_cluster_size:
        assert_allclose(
            1 / model.condensed_tree_["lambda_val"][: len(D)][present], levels, rtol=1e-12
        )
    for scores in (model.probabilities_, model.outlier_scores_):
        assert ((scores >= 0) & (scores <= 1)).all()


@each("case", SMALL)
def test_equals_the_twin(case):
    X, weights = case.points(), case.weights()
    options = {"min_cluster_size": case.pick(3, 8, 20), "min_samples": case.pick(1, 2, 5, 17)}
    D = case.metric.distances(X)
    model = botrys.HDBSCAN(**options, **case.metric.params).fit(X, sample_weight=weights)
    assert_equals_the_twin(model, D, weights)
    assert_array_equal(model.predict(X), model.labels_)
    for matrix in (D, radius_graph(D, np.inf)):
        given_distances = botrys.HDBSCAN(**options, metric="precomputed").fit(
            matrix, sample_weight=weights
        )
        assert_array_equal(given_distances.labels_, model.labels_)
        assert_array_equal(given_distances.outlier_scores_, model.outlier_scores_)


@given(tiny_points(), flat_metrics, st.integers(2, 5), st.integers(1, 5))
def test_tiny_input_equals_the_twin(X, metric, min_cluster_size, min_samples):
    model = botrys.HDBSCAN(min_cluster_size, min_samples, **metric.params).fit(X)
    assert_equals_the_twin(model, metric.distances(X))


@each("case", CASES[len(SMALL) :])
def test_the_tree_is_minimal(case):
    X, min_samples, alpha = case.points(), case.pick(1, 4, 12, 150), case.pick(1, 1, 0.7, 1.5)
    weights = case.pick(
        None, case.rng().integers(1, 4, case.n), case.rng().integers(1, 16, case.n) / 8
    )
    model = botrys.HDBSCAN(20, min_samples, alpha=alpha, **case.metric.params).fit(
        X, sample_weight=weights
    )
    M = reachabilities(case.metric.distances(X), min_samples, weights, alpha)
    a, b, lengths = model.minimum_spanning_tree_.T
    assert_array_equal(model.core_distances_, M.diagonal())
    assert_allclose(lengths, M[a.astype(int), b.astype(int)], rtol=1e-14)
    assert_allclose(lengths, hierarchy.linkage(squareform(M, checks=False))[:, 2], rtol=1e-14)


# scikit-learn's search for epsilon raises a TypeError under NumPy 2.4.
@each(
    "selection",
    [selection for selection in SELECTIONS if "cluster_selection_epsilon" not in selection],
)
@each("case", [Case(clustered, 500, 2), Case(uniform, 300, 3), Case(clustered, 1800, 3)])
def test_equals_scikit_learn_where_no_edges_tie(case, selection):
    X, options = case.points(), {"min_cluster_size": 8, "min_samples": 2, "store_centers": "both"}
    ours = botrys.HDBSCAN(**options, **selection).fit(X)
    theirs = sklearn.cluster.HDBSCAN(**options, **selection, copy=True).fit(X)
    assert_same_partition(ours.labels_, theirs.labels_)
    assert_allclose(ours.probabilities_, theirs.probabilities_, rtol=1e-9)
    order = [theirs.labels_[ours.labels_ == label][0] for label in range(ours.labels_.max() + 1)]
    assert_allclose(ours.centroids_, theirs.centroids_[order], rtol=1e-9)
    assert_array_equal(ours.medoids_, theirs.medoids_[order])


@each("n", (300, 3000))
def test_row_order_changes_nothing(n):
    rng = np.random.default_rng(0)
    X = rng.integers(0, round(1.45 * n**0.5), (n, 2))
    expected = botrys.HDBSCAN().fit(X)
    assert expected.labels_.max() > 3
    for _ in range(10):
        order = rng.permutation(n)
        model = botrys.HDBSCAN().fit(X[order])
        assert_same_partition(model.labels_, expected.labels_[order])
        assert_array_equal(model.probabilities_, expected.probabilities_[order])
        assert_array_equal(model.outlier_scores_, expected.outlier_scores_[order])


def test_scores_are_relative_to_the_peak():
    model = botrys.HDBSCAN(3, 1).fit(np.c_[[0, 1, 2, 6, 100, 102, 104, 300]])
    assert_array_equal(model.labels_, [0, 0, 0, 0, 1, 1, 1, -1])
    assert_allclose(model.probabilities_, [1, 1, 1, 1 / 4, 1, 1, 1, 0])
    assert_allclose(model.outlier_scores_, [0, 0, 0, 3 / 4, 0, 0, 0, 1 - 1 / 196])
    assert model.condensed_tree_[-3:].tolist() == [
        (8, 7, 1 / 196, 1, -1),
        (8, 9, 1 / 94, 3, 1),
        (8, 10, 1 / 94, 4, 0),
    ]


def test_glosh_compares_a_row_with_the_densest_below_its_cluster():
    X = Case(clustered, 900, 2).points()
    model = botrys.HDBSCAN(8, 5).fit(X)
    tree, densest = model.condensed_tree_, np.zeros(2 * len(X))
    rows = tree[: len(X)]
    np.maximum.at(densest, rows["parent"], rows["lambda_val"])
    for parent, child, *_ in tree[len(X) :][::-1].tolist():
        densest[parent] = max(densest[parent], densest[child])
    assert_allclose(
        model.outlier_scores_, 1 - rows["lambda_val"] / densest[rows["parent"]], atol=1e-12
    )


def test_repeated_rows_do_not_flatten_the_scores():
    X, _ = three_blobs()
    X[:12] = X[0]
    model = botrys.HDBSCAN(20, 5).fit(X)
    assert_equal_rows_share_labels(X, model.labels_)
    assert 0.2 < np.median(model.probabilities_[:100]) < 1
    assert 0 < np.median(model.outlier_scores_[:100]) < 0.8


@each("method", ("eom", "leaf"))
@each("epsilon", (0.2, 0.5, 1.1, 50))
def test_epsilon_takes_the_first_ancestor_above_it(epsilon, method):
    X = Case(clustered, 1500, 2).points()
    plain = botrys.HDBSCAN(8, 4, cluster_selection_method=method).fit(X)
    tree = {
        child: (parent, 1 / density)
        for parent, child, density, *_ in plain.condensed_tree_.tolist()
    }
    chosen = set()
    for _, cluster, *_, label in plain.condensed_tree_[len(X) :].tolist():
        while tree[cluster][1] < epsilon and tree[cluster][0] in tree:
            cluster = tree[cluster][0]
        chosen |= {cluster} if label >= 0 else set()

    def highest(node):
        above = highest(tree[node][0]) if node in tree else -1
        return node if above < 0 and node in chosen else above

    labels = plain.extract(cluster_selection_epsilon=epsilon).labels_
    assert_same_partition(labels, [highest(row) for row in range(len(X))])


def test_epsilon_joins_clusters_and_predict_follows():
    X = np.repeat([0, 1, 3, 4, 50, 51, 53, 54], 20)[:, None] + np.random.default_rng(0).normal(
        0, 0.05, (160, 1)
    )
    assert botrys.HDBSCAN(10).fit(X).labels_.max() == 7
    model = botrys.HDBSCAN(10, cluster_selection_epsilon=5).fit(X)
    assert_same_partition(model.labels_, np.arange(160) // 80)
    assert_array_equal(model.predict(X), model.labels_)
    assert_array_equal(model.predict([[2], [40], [500]]), [*model.labels_[::80], -1])


@each("selection", SELECTIONS)
def test_extract_equals_a_fit(selection):
    case = Case(clustered, 1500, 2)
    X, queries = case.split()
    weights = case.rng().integers(0, 3, case.n)
    model = botrys.HDBSCAN(6, store_centers="both").fit(X, sample_weight=weights)
    before = model.predict(queries)
    other = model.extract(25, **selection)
    expected = botrys.HDBSCAN(25, 6, store_centers="both", **selection).fit(
        X, sample_weight=weights
    )
    assert other.get_params() == expected.get_params()
    for name in (
        "labels_",
        "probabilities_",
        "outlier_scores_",
        "condensed_tree_",
        "centroids_",
        "medoids_",
    ):
        assert_array_equal(getattr(other, name), getattr(expected, name))
    assert_array_equal(other.membership(queries), expected.membership(queries))
    assert_array_equal(other.predict(queries), expected.predict(queries))
    assert_array_equal(model.predict(queries), before)
    with pytest.raises(TypeError, match="min_samples"):
        model.extract(min_samples=3)


@each("case", SMALL[::5])
def test_membership(case):
    X, queries = case.split()
    model = botrys.HDBSCAN(8, 4, **case.metric.params).fit(X)
    shares, members = model.membership(X), model.labels_ >= 0
    assert shares.shape == (len(X), model.labels_.max() + 1)
    if not members.any():
        return
    assert_array_equal(shares[members].argmax(axis=1), model.labels_[members])
    assert_allclose(shares[members].sum(axis=1), model.probabilities_[members], rtol=1e-9)
    D = case.metric.distances(queries, X)
    gaps = np.stack(
        [D[:, model.labels_ == label].min(axis=1) for label in range(shares.shape[1])], axis=1
    )
    spread = (
        model.membership(queries)
        * np.maximum(gaps, model.core_distances_[D.argmin(axis=1), None]) ** 2
    )
    assert_allclose(spread, spread[:, :1] + 0 * spread, rtol=1e-9)
    on_distances = botrys.HDBSCAN(8, 4, metric="precomputed").fit(case.metric.distances(X))
    assert_array_equal(on_distances.membership(D), model.membership(queries))


def test_a_cut_is_dbscan_without_border_rows():
    X = Case(clustered, 2000, 2).points()
    dbscan = botrys.DBSCAN(0.3, min_samples=7).fit(X)
    expected = np.full(len(X), -1)
    expected[dbscan.core_sample_indices_] = dbscan.labels_[dbscan.core_sample_indices_]
    model = botrys.HDBSCAN(7).fit(X)
    assert_array_equal(model.dbscan_clustering(0.3, min_cluster_size=1), expected)
    expected[np.bincount(expected + 1)[expected + 1] < 5] = -1
    assert_same_partition(model.dbscan_clustering(0.3), expected)


def test_a_centroid_on_the_antimeridian():
    X = np.c_[np.tile(np.linspace(0, 0.1, 20), 2), [179.99, -179.99] * 10 + [0.01, -0.01] * 10]
    model = botrys.HDBSCAN(
        15, 3, metric=botrys.distances.Haversine(), store_centers="centroid"
    ).fit(X)
    assert_allclose(np.abs(model.centroids_), [[0.05, 180], [0.05, 0]], atol=1e-2)


@pytest.mark.parametrize(
    "options",
    [
        {"min_cluster_size": 1},
        {"min_samples": 0},
        {"alpha": 0},
        {"cluster_selection_epsilon": -1},
        {"cluster_selection_method": "best"},
        {"max_cluster_size": 0},
        {"store_centers": "mean"},
    ],
    ids=str,
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        botrys.HDBSCAN(**options).fit(three_blobs()[0])
