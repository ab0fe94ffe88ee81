"""AgglomerativeClustering and FeatureAgglomeration."""

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.cluster import hierarchy
from sklearn.feature_extraction.image import grid_to_graph
from sklearn.neighbors import kneighbors_graph

import botrys
from support.checks import assert_same_partition
from support.data import SMALL, Case, clustered, each, three_blobs, uniform

SHARED = ("ward", "complete", "average", "single")
LINKAGES = (*SHARED, "weighted", "centroid", "median")


def assert_equals_scikit_learn(X, **options):
    ours = botrys.AgglomerativeClustering(**options).fit(X)
    theirs = sklearn.cluster.AgglomerativeClustering(
        **options, compute_distances=True, compute_full_tree=True
    ).fit(X)
    # scikit-learn's numbers depend on the order of a merge's parts, which it does not always sort.
    is_sorted = (np.diff(theirs.children_) > 0).all()
    (assert_array_equal if is_sorted else assert_same_partition)(ours.labels_, theirs.labels_)
    assert_array_equal(ours.children_, np.sort(theirs.children_))
    assert_allclose(ours.distances_, theirs.distances_, rtol=1e-9)
    for name in ("n_clusters_", "n_leaves_", "n_connected_components_"):
        assert getattr(ours, name) == getattr(theirs, name)


@each("linkage", SHARED)
def test_equals_scikit_learn(linkage):
    X = Case(clustered, 400, 3).points()
    assert_equals_scikit_learn(X, n_clusters=7, linkage=linkage)
    assert_equals_scikit_learn(X, n_clusters=None, distance_threshold=3.5, linkage=linkage)


def test_clusters_exactly_at_the_threshold_stay_apart():
    model = botrys.AgglomerativeClustering(None, distance_threshold=4, linkage="single")
    assert_same_partition(model.fit_predict([[0], [1], [5], [8]]), [0, 0, 1, 1])


@each("linkage", SHARED)
def test_connectivity_equals_scikit_learn(linkage):
    X = Case(uniform, 500, 3).points()
    assert_equals_scikit_learn(
        X, n_clusters=7, linkage=linkage, connectivity=kneighbors_graph(X, 6)
    )
    assert_equals_scikit_learn(
        X[:, :1], n_clusters=7, linkage=linkage, connectivity=grid_to_graph(20, 25)
    )


@each("linkage", SHARED)
def test_components_are_joined_as_in_scikit_learn(linkage):
    X = Case(uniform, 300, 2).points()
    with pytest.warns(UserWarning, match="components"):
        assert_equals_scikit_learn(
            X, n_clusters=7, linkage=linkage, connectivity=kneighbors_graph(X, 2)
        )


@each("linkage", LINKAGES)
def test_a_complete_graph_constrains_nothing(linkage):
    X = Case(clustered, 120, 4).points()
    expected = botrys.linkage(X, linkage)
    upper = np.triu(np.ones((120, 120), bool))
    for graph in (upper, sparse.coo_array(upper), lambda X: upper.tolist()):
        model = botrys.AgglomerativeClustering(linkage=linkage, connectivity=graph).fit(X)
        assert_allclose(model.dendrogram_, expected, rtol=1e-9)


@each("linkage", ("single", "complete", "average"))
def test_connectivity_with_distances(linkage):
    X = Case(uniform, 200, 2).points()
    model = botrys.AgglomerativeClustering(
        linkage=linkage, connectivity=kneighbors_graph(X, 2), metric="manhattan"
    )
    with pytest.warns(UserWarning, match="components"):
        expected = model.fit(X).dendrogram_
    with pytest.warns(UserWarning, match="components"):
        model.set_params(metric="precomputed").fit(botrys.pairwise_distances(X, metric="manhattan"))
    assert_array_equal(model.dendrogram_, expected)


def test_a_row_of_weight_zero_leaves_the_graph():
    model = botrys.AgglomerativeClustering(connectivity=sparse.eye(5, k=1))
    with pytest.warns(UserWarning, match="2 components"):
        model.fit(np.c_[:5], sample_weight=[1, 1, 0, 1, 1])
    assert model.n_connected_components_ == 2


@each("linkage", LINKAGES)
def test_the_flat_regions_of_an_image_merge_first(linkage):
    mask = np.random.default_rng(0).random((60, 60)) < 0.3
    specks, count = ndimage.label(mask)
    regions = np.where(mask, specks, count + ndimage.label(~mask)[0]).ravel()
    model = botrys.AgglomerativeClustering(
        regions.max(), linkage=linkage, connectivity=grid_to_graph(60, 60)
    )
    assert_same_partition(model.fit_predict(mask.reshape(-1, 1)), regions)


@each("n", (200, 1500))
@each("linkage", LINKAGES)
def test_a_weight_is_a_number_of_copies(linkage, n):
    X = Case(clustered, n, 3).points()
    counts = np.random.default_rng(0).integers(0, 4, n)
    copies = np.repeat(np.arange(n), counts)
    heights = hierarchy.linkage(X[copies], linkage)[:, 2]
    expected = heights[heights > 0]
    for data, metric in [(X, "euclidean"), (botrys.pairwise_distances(X), "precomputed")]:
        model = botrys.AgglomerativeClustering(9, linkage=linkage, metric=metric).fit(
            data, sample_weight=counts
        )
        assert_allclose(model.distances_[model.distances_ > 0], expected, rtol=1e-9)
        assert_array_equal(model.predict(data), model.labels_)


@each("case", SMALL[::7])
def test_predict_takes_the_nearest_row(case):
    X, queries = case.split()
    model = botrys.AgglomerativeClustering(2, linkage="average", **case.metric.keywords).fit(X)
    assert_array_equal(
        model.predict(queries), model.labels_[case.metric.distances(queries, X).argmin(axis=1)]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": None}, "exactly one"),
        ({"distance_threshold": 1}, "exactly one"),
        ({"n_clusters": None, "distance_threshold": -1}, "distance_threshold"),
        ({"n_clusters": 0}, "n_clusters"),
        ({"linkage": "mean"}, "linkage"),
        ({"metric": "cosine"}, "Euclidean"),
        ({"connectivity": np.eye(3)}, r"connectivity.*300"),
    ],
    ids=str,
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        botrys.AgglomerativeClustering(**options).fit(three_blobs()[0])


@pytest.mark.parametrize("pooling", [np.mean, np.max])
def test_feature_agglomeration_equals_scikit_learn(pooling):
    X = Case(clustered, 60, 40).points().T
    options = {"n_clusters": 8, "connectivity": grid_to_graph(6, 10), "pooling_func": pooling}
    ours = botrys.FeatureAgglomeration(**options).fit(X)
    theirs = sklearn.cluster.FeatureAgglomeration(**options).fit(X)
    assert_same_partition(ours.labels_, theirs.labels_)
    assert_allclose(
        ours.inverse_transform(ours.transform(X)), theirs.inverse_transform(theirs.transform(X))
    )
    assert len(ours.get_feature_names_out()) == 8


def test_feature_agglomeration_names_a_bad_cell():
    X = three_blobs(9)[0]
    X[217, 6] = np.nan
    with pytest.raises(ValueError, match=r"row 217.*column 6"):
        botrys.FeatureAgglomeration().fit(X)
