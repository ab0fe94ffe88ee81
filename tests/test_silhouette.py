"""Silhouette widths and their mean."""

import numpy as np
import pytest
import sklearn.metrics
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from botrys.metrics import silhouette_samples, silhouette_score
from support import twins
from support.checks import tolerance
from support.data import (
    CASES,
    SMALL,
    Case,
    Metric,
    clustered,
    each,
    flat_metrics,
    three_blobs,
    tiny_points,
)


def assert_widths(widths, expected, dtype):
    """A width is a difference of ratios, so its accuracy is relative to 1."""
    assert_allclose(widths, expected, rtol=0, atol=tolerance(dtype))


def labelings(case, D):
    """Compact clusters, which let the core skip far ones, and scattered ones, which do not."""
    k = case.pick(2, 3, 17, 50)
    compact = D[:k].argmin(axis=0)
    compact[-1] = k  # alone in its cluster
    return compact, case.rng().integers(0, k, case.n) * 1000 - 7


@each("case", CASES)
def test_equals_the_twin(case):
    X = case.points()
    D = case.metric.distances(X)
    for labels in labelings(case, D):
        widths = silhouette_samples(X, labels, **case.metric.keywords)
        assert_widths(widths, twins.silhouette(D, labels), case.dtype)


@each("case", CASES[::7])
def test_distances_equal_the_twin(case):
    D = case.metric.distances(case.points()).astype(case.dtype)
    for labels in labelings(case, D):
        widths = silhouette_samples(D, labels, metric="precomputed")
        assert_widths(widths, twins.silhouette(D.astype(float), labels), case.dtype)


@given(tiny_points(min_rows=3), flat_metrics, st.integers(2, 12), st.integers(0, 99))
def test_tiny_input_equals_the_twin(X, metric, k, seed):
    labels = np.random.default_rng(seed).integers(0, k, len(X))
    assume(1 < len(set(labels)) < len(X))
    expected = twins.silhouette(metric.distances(X), labels)
    assert_widths(silhouette_samples(X, labels, **metric.keywords), expected, X.dtype)
    assert_widths(silhouette_score(X, labels, **metric.keywords), expected.mean(), X.dtype)


@each("case", SMALL[::2])
def test_a_weight_is_a_number_of_copies(case):
    X, counts = case.points(), case.rng().integers(0, 4, case.n)
    D = case.metric.distances(X)
    labels = labelings(case, D)[1]
    copies = np.repeat(np.arange(case.n), counts)
    expected = twins.silhouette(D[np.ix_(copies, copies)], labels[copies])
    options = {"sample_weight": counts, **case.metric.keywords}
    widths = silhouette_samples(X, labels, **options)
    assert_array_equal(np.isnan(widths), counts == 0)
    assert_widths(widths[copies], expected, case.dtype)
    assert_widths(silhouette_score(X, labels, **options), expected.mean(), case.dtype)


def test_fractional_weights_add_up():
    X, y = three_blobs()
    share = np.random.default_rng(0).random(300)
    parts = np.concatenate([1 + share, 2 - share])
    whole = silhouette_score(X, y, sample_weight=np.full(300, 3))
    split = silhouette_score(np.vstack([X, X]), np.tile(y, 2), sample_weight=parts)
    assert_widths(split, whole, X.dtype)


@each("case", [Case(clustered, 20_000, 3), Case(clustered, 6000, 70, metric=Metric("cosine"))])
def test_many_rows_equal_the_definition_on_a_sample(case):
    X = case.points()
    labels = case.metric.distances(X, X[:20]).argmin(axis=1)
    members = labels[:, None] == np.arange(20)
    sample = np.arange(0, case.n, 50)
    own = members[sample]
    sums = sklearn.metrics.pairwise_distances(X[sample], X, metric=case.metric.name) @ members
    means = sums / (members.sum(axis=0) - own)
    inside, outside = means[own], np.where(own, np.inf, means).min(axis=1)
    widths = silhouette_samples(X, labels, **case.metric.keywords)
    # scikit-learn's distances are good to about the root of the float64 precision.
    assert_allclose(widths[sample], (outside - inside) / np.maximum(inside, outside), atol=1e-8)


@each("options", [{}, {"metric": "manhattan"}, {"sample_size": 100, "random_state": 4}])
def test_equals_scikit_learn(options):
    X = Case(clustered, 800, 5).points()
    names = np.array(["left", "middle", "right"])[np.digitize(X[:, 0], [-3, 3])]
    theirs = sklearn.metrics.silhouette_score(X, names, **options)
    assert silhouette_score(X, names, **options) == pytest.approx(theirs, rel=1e-9)


def test_noise_is_left_out_unless_asked_for():
    X, labels = np.array([0, 1, 10, 11, -50, 60])[:, None], [0, 0, 1, 1, -1, -1]
    assert silhouette_score(X, labels) == pytest.approx(0.89975, abs=5e-6)
    assert_array_equal(np.isnan(silhouette_samples(X, labels)), [0, 0, 0, 0, 1, 1])
    theirs = sklearn.metrics.silhouette_score(X, labels)
    assert silhouette_score(X, labels, noise="cluster") == pytest.approx(theirs, rel=1e-9)


@pytest.mark.parametrize(
    ("x", "widths"),
    [([-1, 1, -5, 5], [0.6, 0.6, -0.5, -0.5]), ([0, 0, 9, 9], [1] * 4), ([3, 3, 3, 3], [0] * 4)],
    ids=str,
)
def test_degenerate_clusters(x, widths):
    assert_widths(silhouette_samples(np.c_[x], [0, 0, 1, 1]), widths, np.float64)


@each("labels", [[0, 0, 0, 0], [0, 1, 2, 3], [0, 0, -1, -1], [-1] * 4, [0, 0, 1]])
def test_bad_labels(labels):
    with pytest.raises(ValueError, match=r"label|cluster"):
        silhouette_score(np.c_[[0, 1, 5, 6]], labels)


def test_unknown_noise_rule():
    with pytest.raises(ValueError, match="noise"):
        silhouette_score(*three_blobs(), noise="ignore")
