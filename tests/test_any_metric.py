"""Every method that takes a metric, on every kind of data, against its result on the matrix."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

import botrys
from support import twins
from support.checks import assert_same_partition
from support.data import each, radius
from support.jobs import ESTIMATORS, Settings, assert_close, assert_identical, jobs_with
from support.kinds import FIXED_KINDS, KINDS, take

JOBS = jobs_with("metric", "precomputed")
PREDICTING = [job for job in ESTIMATORS if job.has("metric")]
#: More than one tile across.
N = 290


def problem(kind, n=N):
    X = kind.rows(n)
    D = botrys.pairwise_distances(X, metric=kind.metric)
    return X, D, Settings(k=4, eps=radius(D, 8))


def assert_agree(job, result, expected):
    """Repeats are merged only where the rows are known, which breaks ties in another order."""
    if job.name in ("single", "slink"):
        assert_allclose(result["lengths"], expected["lengths"], rtol=1e-12)
    elif job.name == "diana":
        assert result["heights"][-1] == expected["heights"][-1]
    elif "total" in expected:
        assert result["total"] == pytest.approx(expected["total"], rel=0.05)
    elif job.name in ("OPTICS-xi", "DeLiClu", "OPTICS-dbscan"):
        assert_close(result, {key: expected[key] for key in ("rows", "lengths")}, 1e-12)
    else:
        assert_close(result, expected, 1e-12)


@each("kind", KINDS)
@each("job", [job for job in JOBS if job.name not in ("average", "complete")])
def test_equals_the_result_on_the_matrix(job, kind):
    X, D, settings = problem(kind)
    result = job(X, settings, metric=kind.metric)
    assert_agree(job, result, job(D, settings, metric="precomputed"))


@each("kind", [kind for kind in KINDS if kind.name in ("gower", "sparse", "bits", "canberra")])
@each("job", jobs_with("metric", "precomputed", without="matrix"))
def test_too_many_rows_to_tabulate(job, kind):
    X, D, settings = problem(kind, 2400 if kind.name == "canberra" else 1300)
    result = job(X, settings, metric=kind.metric, n_jobs=1)
    assert_agree(job, result, job(D, settings, metric="precomputed"))
    assert_identical(job(X, settings, metric=kind.metric, n_jobs=5), result)


@each("kind", KINDS)
@each("method", ("complete", "average"))
def test_each_merge_has_the_height_of_its_definition(method, kind):
    X, D, _ = problem(kind, 1100 if kind.name in ("gower", "sparse") else 120)
    Z = botrys.linkage(X, method, kind.metric)
    members = [[row] for row in range(len(D))]
    for left, right, height, _ in Z:
        a, b = members[int(left)], members[int(right)]
        block = D[np.ix_(a, b)]
        assert height == pytest.approx(block.max() if method == "complete" else block.mean())
        members.append(a + b)
    assert (np.diff(Z[:, 2]) >= 0).all()
    assert Z[np.count_nonzero(Z[:, 2] == 0), 2] >= D[D > 0].min() / len(D)

    tree = botrys.Dendrogram(Z)
    expected = tree.cophenetic_correlation(squareform(D))
    assert tree.cophenetic_correlation(X, kind.metric) == pytest.approx(expected, rel=1e-9)
    ordered = botrys.optimal_leaf_ordering(Z, X, kind.metric)
    assert_array_equal(ordered, botrys.optimal_leaf_ordering(Z, squareform(D)))


@each("kind", KINDS)
def test_medoids_have_their_nearest_rows(kind):
    X, D, _ = problem(kind)
    for cls in (botrys.KMedoids, botrys.CLARA, botrys.CLARANS):
        model = cls(4, metric=kind.metric, random_state=0).fit(X)
        to_medoids = D[:, model.medoid_indices_]
        assert_array_equal(model.labels_, to_medoids.argmin(axis=1))
        assert_array_equal(model.transform(X), to_medoids)
        assert model.inertia_ == pytest.approx(to_medoids.min(axis=1).sum(), rel=1e-9)
        assert model.score(X) == pytest.approx(-model.inertia_, rel=1e-9)
    if kind.name != "gower":  # whose centres have no column names
        assert_array_equal(model.predict(model.cluster_centers_), np.arange(4))


@each("kind", FIXED_KINDS)
@each("job", PREDICTING)
def test_predict_follows_the_distances_to_the_training_rows(job, kind):
    X, D, settings = problem(kind, 160)
    fitted, new = np.arange(120), np.arange(120, 160)
    model = job.fit(take(X, fitted), settings, metric=kind.metric)
    labels = model.predict(take(X, new))
    if job.name == "Canopy":
        centers = twins.canopy_centers(D[:120, :120], settings.eps)
        assert_array_equal(labels, D[120:, centers].argmin(axis=1))
        return
    given = job.fit(D[:120, :120], settings, metric="precomputed")
    if job.has("tree"):
        assert_array_equal(labels, model.labels_[D[120:, :120].argmin(axis=1)])
    elif hasattr(model, "medoid_indices_"):
        assert_array_equal(labels, D[120:, model.medoid_indices_].argmin(axis=1))
    elif np.array_equal(model.labels_, given.labels_):
        assert_array_equal(labels, given.predict(D[120:, :120]))
    else:
        assert job.name.startswith(("OPTICS", "DeLiClu"))  # which unify the labels of repeats


@each("kind", KINDS)
@each("job", PREDICTING)
def test_a_row_gets_one_label_alone_in_company_and_after_pickling(job, kind):
    X, _, settings = problem(kind, 160)
    model = job.fit(take(X, np.arange(120)), settings, metric=kind.metric)
    labels = model.predict(take(X, np.arange(110, 160)))
    alone = [model.predict(take(X, [row]))[0] for row in range(110, 160, 5)]
    assert_array_equal(alone, labels[::5])
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X)[110:], labels)


@each("kind", KINDS)
@each("job", [job for job in PREDICTING if job.name in ("DBSCAN", "HDBSCAN", "pam")])
def test_a_weight_is_a_number_of_copies(job, kind):
    X, _, settings = problem(kind, 150)
    counts = np.random.default_rng(0).integers(0, 4, 150)
    copies = np.repeat(np.arange(150), counts)
    weighted = job.fit(X, settings, counts, metric=kind.metric)
    copied = job.fit(take(X, copies), settings, metric=kind.metric)
    if job.name == "pam":
        assert weighted.inertia_ == pytest.approx(copied.inertia_, rel=1e-9)
    else:
        assert_same_partition(weighted.labels_[copies], copied.labels_)
    absent = np.flatnonzero(counts == 0)
    assert_array_equal(weighted.labels_[absent], weighted.predict(take(X, absent)))


def test_dbscan_with_more_neighbours_than_it_can_list():
    rng = np.random.default_rng(0)
    X = 1 + rng.random((5000, 2)) + 50 * (np.arange(5000) % 2)[:, None]
    X[::500] *= 10.0 ** np.arange(3, 13)[:, None]
    model = botrys.DBSCAN(0.5, metric="canberra").fit(X)
    assert_same_partition(model.labels_, np.where(np.arange(5000) % 500, np.arange(5000) % 2, -1))


def test_very_many_repeats_take_no_time():
    X = ["GATTACA", "GATTACC", "TTTTTTTTTTTT"] * 100_000
    for model in (
        botrys.DBSCAN(1, metric="levenshtein"),
        botrys.HDBSCAN(100_001, 5, metric="levenshtein", allow_single_cluster=True),
    ):
        labels = model.fit(X).labels_
        assert len(set(labels[::3]) | set(labels[1::3])) == 1


@each("kind", KINDS)
def test_hdbscans_membership_and_medoids(kind):
    X, D, _ = problem(kind)
    model = botrys.HDBSCAN(8, metric=kind.metric, store_centers="medoid").fit(X)
    given = botrys.HDBSCAN(8, metric="precomputed").fit(D)
    assert_allclose(model.membership(X), given.membership(D), atol=1e-9)
    assert (
        np.shape(np.asarray(model.medoids_, object) if isinstance(X, list) else model.medoids_)[0]
        == model.labels_.max() + 1
    )


@each("kind", KINDS)
def test_ward_is_euclidean_and_dense(kind):
    with pytest.raises(ValueError, match=r"Euclidean|dense"):
        botrys.linkage(kind.rows(30), "ward", kind.metric)


def test_connectivity_under_a_metric_without_coordinates():
    X = ["a", "ab", "abc", "xxxxxx", "xxxxxy", "a"]
    chain = np.eye(6, k=1)
    model = botrys.AgglomerativeClustering(
        3, metric="levenshtein", linkage="average", connectivity=chain
    )
    assert_same_partition(model.fit_predict(X), [0, 0, 0, 1, 1, 2])
