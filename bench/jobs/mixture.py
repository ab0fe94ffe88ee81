"""Mixtures and fuzzy c-means: a fixed number of steps from one start."""

import warnings

import numpy as np

from bench.jobs.base import Contestant, Job, Verdict, random_centers

STEPS = 20
REGULARIZATION = 1e-6


class FromCenters(Job):
    """An answer is the means after the steps."""

    def inputs(self, case, X):
        return {"X": X, "start": random_centers(X, case.k).astype(float)}

    def judge(self, case, answer, expected):
        error = np.abs(answer - expected).max() / max(np.ptp(expected), 1e-300)
        return Verdict("yes") if error < 1e-4 else Verdict("NO", f"means are off by {error:.1g}")


class Em(FromCenters):
    """Every component starts with the columns' variances and an equal weight."""

    def __init__(self, covariance):
        self.covariance = covariance

    def ours(self, case, X, start, n_jobs):
        from botrys import GaussianMixture

        return _em(GaussianMixture, case, X, start, self.covariance, n_jobs=n_jobs)

    def peers(self, case):
        return [Contestant("daal4py", _daal_em, covariance=self.covariance), self.reference(case)]

    def reference(self, case):
        return Contestant("scikit-learn", _sklearn_em, covariance=self.covariance)

    def cost(self, case):
        d = case.points.d
        each = 1e-8 + d * (5e-11 * d if self.covariance == "full" else 2e-10)
        return STEPS * case.points.n * case.k * each

    def exempt_bytes(self, case):
        return 8 * case.points.n * case.points.d


def _steps(estimator, case, X, **options):
    warnings.filterwarnings("ignore", ".*not converge")
    options |= {"n_components": case.k, "max_iter": STEPS, "tol": 0, "reg_covar": REGULARIZATION}
    return lambda seed: estimator(random_state=seed, **options).fit(X)


def _variances(case, X, covariance):
    variances = X.var(axis=0, dtype=float) + REGULARIZATION
    return np.array([np.diag(variances) if covariance == "full" else variances] * case.k)


def _em(estimator, case, X, start, covariance, **options):
    variances = _variances(case, X, covariance)
    options |= {
        "covariance_type": covariance,
        "init_params": "random_from_data",
        "weights_init": np.full(case.k, 1 / case.k),
        "means_init": start,
        "precisions_init": np.linalg.inv(variances) if covariance == "full" else 1 / variances,
    }
    return _steps(estimator, case, X, **options), lambda fit: fit.means_


def _sklearn_em(case, X, start, covariance):
    from sklearn.mixture import GaussianMixture

    return _em(GaussianMixture, case, X, start, covariance)


def _daal_em(case, X, start, covariance):
    import daal4py

    options = {
        "fptype": "float" if X.dtype == np.float32 else "double",
        "maxIterations": STEPS,
        "accuracyThreshold": 0.0,
        "covarianceStorage": "full" if covariance == "full" else "diagonal",
    }
    weights = np.full((1, case.k), 1 / case.k)
    variances = list(map(np.atleast_2d, _variances(case, X, covariance)))
    return (
        lambda _: daal4py.em_gmm(case.k, **options).compute(X, weights, start, variances),
        lambda fit: fit.means,
    )


class Bayesian(Job):
    """From k-means. The objective is the rows' negative log-likelihood."""

    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import BayesianGaussianMixture

        return _steps(BayesianGaussianMixture, case, X, n_jobs=n_jobs), _surprise(X)

    def peers(self, case):
        return [Contestant("scikit-learn", _sklearn_bayesian)]

    def cost(self, case):
        return 10 * Em("full").cost(case)

    exempt_bytes = Em.exempt_bytes


def _surprise(X):
    """As a length, so that it is positive and ratios mean something."""
    return lambda fit: float(np.exp(-fit.score(X) / X.shape[1]))


def _sklearn_bayesian(case, X):
    from sklearn.mixture import BayesianGaussianMixture

    return _steps(BayesianGaussianMixture, case, X), _surprise(X)


class MultiView(Bayesian):
    """No package has co-EM for mixtures. The peer makes as many steps on each half by itself."""

    def ours(self, case, X, n_jobs):
        from botrys import MultiViewMixture

        return _steps(MultiViewMixture, case, X, n_jobs=n_jobs), _surprise(X)

    def peers(self, case):
        return [Contestant("scikit-learn", _sklearn_views)]


def _sklearn_views(case, X):
    from sklearn.mixture import GaussianMixture

    views = [view.copy() for view in np.array_split(X, min(2, X.shape[1]), axis=1)]
    runs = [_steps(GaussianMixture, case, view) for view in views]

    def read(fits):
        score = sum(fit.score(view) for fit, view in zip(fits, views, strict=True))
        return float(np.exp(-score / X.shape[1]))

    return lambda seed: [run(seed) for run in runs], read


class Fuzzy(FromCenters):
    def ours(self, case, X, start, n_jobs):
        from botrys import FuzzyCMeans

        model = FuzzyCMeans(case.k, init=start, max_iter=STEPS, tol=0, n_jobs=n_jobs)
        return lambda _: model.fit(X), lambda fit: fit.cluster_centers_

    def peers(self, case):
        return [self.reference(case)]

    def reference(self, case):
        return Contestant("scikit-fuzzy", _skfuzzy)

    def cost(self, case):
        return STEPS * case.points.n * case.k * (4e-8 + 1e-9 * case.points.d)

    def exempt_bytes(self, case):
        return 8 * case.points.n * (case.points.d + case.k)


def _skfuzzy(case, X, start):
    from scipy.spatial.distance import cdist
    from skfuzzy import cmeans

    nearness = 1 / cdist(start, X, "sqeuclidean")
    memberships = nearness / nearness.sum(axis=0)
    return lambda _: cmeans(X.T, case.k, 2, 0, STEPS, init=memberships), lambda fit: fit[0]
