"""Gaussian, Bayesian and multi-view mixtures."""

import inspect

import numpy as np
import pandas as pd
import pytest
import sklearn.mixture
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

import botrys
from support.checks import assert_same_partition
from support.data import each, three_blobs

TYPES = ("full", "tied", "diag", "spherical")
MODELS = "EII VII EEI VEI EVI VVI EEE VEE EVE VVE EEV VEV EVV VVV".split()  # noqa: SIM905
NAMES = ("GaussianMixture", "BayesianGaussianMixture")
FITTED = ("weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_")
unconverged = pytest.mark.filterwarnings("ignore:.*not converge")


def overlapping(d=4, n=700):
    rng = np.random.default_rng(1)
    groups = rng.integers(0, 3, n)
    shapes = rng.normal(size=(3, d, d)) / np.sqrt(d) + np.eye(d)
    noise = np.einsum("nij,nj->ni", shapes[groups], rng.normal(size=(n, d)))
    return noise + rng.normal(0, 2, (3, d))[groups], groups


def from_labels(cls, labels):
    """scikit-learn's class, started from these labels."""

    class Started(cls):
        def _initialize_parameters(self, X, *_, **__):
            self._initialize(X, np.eye(self.n_components)[labels])

    return Started


@unconverged
@each("d", (1, 4, 19))
@each("kind", TYPES)
@each("name", NAMES)
def test_equals_scikit_learn(name, kind, d):
    X, groups = overlapping(d)
    options = {"n_components": 3, "covariance_type": kind, "reg_covar": 1e-4, "max_iter": 12}
    ours = getattr(botrys, name)(init_params=groups, **options).fit(X)
    theirs = from_labels(getattr(sklearn.mixture, name), groups)(**options).fit(X)
    for attribute, value in vars(theirs).items():
        if attribute.endswith("_"):
            if attribute.startswith(
                "lower_bound"
            ):  # scikit-learn's tied model has an axis to spare.
                value = np.squeeze(value)
            assert np.shape(getattr(ours, attribute)) == np.shape(value), attribute
            assert_allclose(getattr(ours, attribute), value, 1e-7, 1e-9, err_msg=attribute)
    for method in ("predict", "predict_proba", "score_samples", "score", "aic", "bic"):
        if hasattr(theirs, method):
            assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), 1e-7, 1e-9)


@each("name", NAMES)
def test_scikit_learns_parameters_are_kept(name):
    ours = inspect.signature(getattr(botrys, name)).parameters
    for theirs in inspect.signature(getattr(sklearn.mixture, name)).parameters.values():
        default = None if theirs.name == "reg_covar" else theirs.default
        assert (ours[theirs.name].kind, ours[theirs.name].default) == (theirs.kind, default)


@unconverged
@each("kind", TYPES)
def test_a_given_start(kind):
    X, _ = overlapping()
    first = botrys.GaussianMixture(3, covariance_type=kind, max_iter=2, random_state=0).fit(X)
    options = {
        f"{name}init": getattr(first, name) for name in ("weights_", "means_", "precisions_")
    }
    options |= {"covariance_type": kind, "reg_covar": 1e-6, "max_iter": 3}
    ours = botrys.GaussianMixture(3, **options).fit(X)
    theirs = sklearn.mixture.GaussianMixture(3, **options).fit(X)
    assert_allclose(ours.covariances_, theirs.covariances_, rtol=1e-8)


@unconverged
@each("name", NAMES)
def test_a_warm_start_goes_on(name):
    X, groups = overlapping()
    options = {"n_components": 3, "init_params": groups, "tol": 0, "reg_covar": 1e-6}
    whole = getattr(botrys, name)(max_iter=6, **options).fit(X)
    parts = getattr(botrys, name)(max_iter=3, warm_start=True, **options).fit(X).fit(X)
    assert_allclose(parts.means_, whole.means_, rtol=1e-8)


@each("model", MODELS)
def test_each_model_keeps_its_constraints_and_climbs(model):
    X, groups = overlapping()
    fit = botrys.GaussianMixture(3, covariance_type=model, init_params=groups, reg_covar=0).fit(X)
    assert np.diff(fit.lower_bounds_).min() > -1e-10
    S = fit.covariances_
    volumes = np.linalg.det(S) ** (1 / 4)
    shapes = np.linalg.eigvalsh(S) / volumes[:, None]
    assert np.allclose(volumes, volumes[0]) == (model[0] == "E")
    assert np.allclose(shapes, 1) == (model[1] == "I")
    assert np.allclose(shapes, shapes[0]) == (model[1] != "V")
    assert np.allclose(S, S * np.eye(4)) == (model[2] == "I")
    assert np.allclose(S[0] @ S[1], S[1] @ S[0]) == (model[2] != "V")
    parts = zip(fit.weights_, fit.means_, S, strict=True)
    density = sum(w * multivariate_normal(mean, each).pdf(X) for w, mean, each in parts)
    assert_allclose(fit.score_samples(X), np.log(density), rtol=1e-9)


@each("name", [*NAMES, "MultiViewMixture"])
def test_weights_are_copies(name):
    X, groups = overlapping()
    counts = np.random.default_rng(0).integers(0, 4, len(X))
    make = lambda labels: getattr(botrys, name)(n_components=3, init_params=labels, max_iter=500)  # noqa: E731
    weighted = make(groups).fit(X, sample_weight=counts)
    copied = make(groups.repeat(counts)).fit(X.repeat(counts, axis=0))
    for attribute in FITTED:
        assert_allclose(getattr(weighted, attribute), getattr(copied, attribute), 1e-7, 1e-9)


@each("names", ([1, 2, 3], [0.0, 1.0, 2.0], ["a", "b", "c"]))
def test_a_start_from_labels_of_any_type(names):
    X, groups = overlapping()
    model = botrys.GaussianMixture(3, init_params=pd.Series(np.array(names)[groups])).fit(X)
    assert_array_equal(model.means_, botrys.GaussianMixture(3, init_params=groups).fit(X).means_)


def test_no_iterations_leave_the_start():
    X, groups = overlapping()
    model = botrys.GaussianMixture(3, init_params=groups, max_iter=0).fit(X)
    assert_allclose(model.means_, [X[groups == c].mean(axis=0) for c in range(3)])
    assert botrys.GaussianMixture(3, max_iter=0, n_init=2).fit(X).n_iter_ == 0


def test_icl_adds_the_uncertainty_of_the_labels():
    X, _ = overlapping()
    model = botrys.GaussianMixture(3, random_state=0).fit(X)
    penalty = -2 * np.log(model.predict_proba(X).max(axis=1)).sum()
    assert penalty > 1
    assert model.icl(X) == pytest.approx(model.bic(X) + penalty)
    assert model.bic(X, sample_weight=2) == pytest.approx(model.bic(np.r_[X, X]))


@each("kind", ("full", "diag", "EVI", "tied"))
def test_samples_follow_the_model(kind):
    model = botrys.GaussianMixture(3, covariance_type=kind, random_state=0).fit(overlapping()[0])
    X, labels = model.sample(60_000)
    again = botrys.GaussianMixture(3, covariance_type=kind, init_params=labels).fit(X)
    assert_allclose(again.covariances_, model.covariances_, rtol=0.1, atol=0.1)


@each("init", ("kmeans", "k-means++", "random_from_data"))
def test_restarts_find_the_groups(init):
    X, y = three_blobs()
    model = botrys.GaussianMixture(3, init_params=init, n_init=10, random_state=0)
    assert_same_partition(model.fit_predict(X), y)


@each("kind", [*TYPES, "VEV", "EVE"])
def test_constant_and_repeated_columns(kind):
    X, y = three_blobs()
    model = botrys.GaussianMixture(3, covariance_type=kind, random_state=0)
    assert_same_partition(model.fit_predict(np.c_[X, X[:, 0], np.full(300, 7)]), y)


def test_a_collapse_names_the_cure():
    with pytest.raises(ValueError, match=r"collapsed.*reg_covar"):
        botrys.GaussianMixture(2, reg_covar=0).fit([[0, 0], [1, 1], [50, 50], [51, 52]])


def test_no_convergence_is_a_warning():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        botrys.GaussianMixture(3, max_iter=1).fit(overlapping()[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariance_type": "EVX"}, "covariance_type"),
        ({"init_params": [0, 1]}, r"\b2\b.*300|300.*\b2\b"),
        ({"init_params": np.arange(300) % 4}, "label 3"),
        ({"init_params": np.arange(300) % 4 - 1}, "label -1"),
        ({"means_init": np.zeros((2, 3))}, "means_init"),
        ({"weights_init": [1, 1, 1]}, "weights"),
        ({"precisions_init": -np.ones((3, 2, 2))}, "precisions"),
        ({"reg_covar": -1}, "reg_covar"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        botrys.GaussianMixture(3, **options).fit(three_blobs()[0])


def two_views():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 900)
    return [rng.normal(size=(900, d)) + 2.5 * np.eye(3, d)[groups] for d in (3, 4)], groups


def test_two_views_do_better_than_either():
    views, groups = two_views()
    alone = [botrys.GaussianMixture(3, random_state=0).fit_predict(view) for view in views]
    together = botrys.MultiViewMixture(3, random_state=0).fit_predict(views)
    best = max(adjusted_rand_score(groups, labels) for labels in alone)
    assert adjusted_rand_score(groups, together) > best + 0.1


@unconverged
def test_views_that_are_not_coupled_are_separate_mixtures():
    views, groups = two_views()
    options = {"init_params": groups, "max_iter": 5, "tol": 0}
    model = botrys.MultiViewMixture(3, coupling=0, **options).fit(views)
    for view, means in zip(views, model.means_, strict=True):
        assert_allclose(means, botrys.GaussianMixture(3, **options).fit(view).means_, rtol=1e-9)


def test_views_as_columns_of_one_table():
    views, _ = two_views()
    expected = botrys.MultiViewMixture(3, random_state=0).fit_predict(views)
    frame = pd.DataFrame(np.hstack(views[::-1]), columns=list("abcdefg"))
    model = botrys.MultiViewMixture(3, views=[list("efg"), slice(4)], random_state=0).fit(frame)
    for labels in (model.labels_, model.predict(frame), model.predict(views)):
        assert_array_equal(labels, expected)
    with pytest.raises(ValueError, match="same rows"):
        model.predict([views[0], views[1][:5]])
    with pytest.raises(ValueError, match="'z'"):
        model.set_params(views=[["a"], ["z"]]).fit(frame)
