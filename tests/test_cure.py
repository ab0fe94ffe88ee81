"""CURE."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import botrys
from support.checks import assert_same_partition, cut
from support.data import Case, clustered, each, heavy_tailed, three_blobs, uniform


def twin(X, k, count, shrink, weights):
    """The labels, and each cluster's representatives by its first row."""
    labels, kept = np.arange(len(X)), {row: X[[row]] for row in range(len(X))}
    D = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    while len(kept) > k:
        a, b = np.unravel_index(D.argmin(), D.shape)
        labels[labels == b] = a
        members = X[labels == a]
        mean = np.average(members, axis=0, weights=weights[labels == a])
        chosen = members[[cdist(members, [mean]).argmax()]]
        while len(chosen) < min(count, len(members)):
            chosen = np.vstack([chosen, members[cdist(members, chosen).min(axis=1).argmax()]])
        del kept[b]
        kept[a] = chosen + shrink * (mean - chosen)
        owners = np.repeat(list(kept), [len(points) for points in kept.values()])
        D[a] = D[b] = D[:, b] = np.inf
        np.minimum.at(D[a], owners, cdist(kept[a], np.vstack(list(kept.values()))).min(axis=0))
        D[a, a] = np.inf
        D[:, a] = D[a]
    return labels, kept


@pytest.mark.parametrize(("count", "shrink"), [(10, 0.3), (3, 0), (70, 0.6)])
@each("case", [Case(clustered, 400, 2), Case(heavy_tailed, 200, 5), Case(uniform, 300, 30)])
def test_equals_the_twin(case, count, shrink):
    X, queries = case.split()
    weights = case.rng().uniform(0.5, 2, case.n)
    model = botrys.CURE(6, n_representatives=count, shrink=shrink).fit(X, sample_weight=weights)
    labels, kept = twin(X, 6, count, shrink, weights)
    assert_same_partition(model.labels_, labels)
    assert_allclose(model.representatives_, np.vstack(list(kept.values())), rtol=1e-9)
    nearest = cdist(queries, model.representatives_).argmin(axis=1)
    assert_array_equal(model.predict(queries), model.representative_labels_[nearest])


@pytest.mark.parametrize(
    ("options", "method"),
    [({"shrink": 1}, "centroid"), ({"shrink": 0, "n_representatives": 900}, "single")],
)
def test_its_extremes_are_linkages(options, method):
    X = Case(clustered, 900, 2).points()
    assert_same_partition(
        botrys.CURE(20, **options).fit_predict(X), cut(botrys.linkage(X, method), 20)
    )


@pytest.mark.parametrize(
    "options", [{"shrink": 1.1}, {"shrink": np.nan}, {"n_representatives": 0}], ids=str
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        botrys.CURE(**options).fit(three_blobs()[0])
