"""Gaussian mixtures by variational inference."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._estimators.em import SingleMixture
from botrys._estimators.gaussians import Layout, flat
from botrys._input import as_matrix
from botrys._options import check_choice
from botrys._types import Float64Array, RandomSource, Table, Weights


class BayesianGaussianMixture(SingleMixture):
    """A mixture of Gaussians with priors, which gives almost no weight to needless components.

    It is fitted by variational inference (Attias, 2000; Blei and Jordan, 2006).

    Parameters
    ----------
    n_components : int, default=1
        The most Gaussians.
    covariance_type : {"full", "tied", "diag", "spherical"}, default="full"
    tol, reg_covar, max_iter, n_init, init_params, random_state, warm_start
        As in `GaussianMixture`.
    verbose, verbose_interval, n_jobs
        Likewise.
    weight_concentration_prior_type : str, default="dirichlet_process"
        Or "dirichlet_distribution".
    weight_concentration_prior : float, optional
        Less favours fewer components. By default it is ``1 / n_components``.
    mean_prior : array-like of shape (n_features,), optional
        Where the means are expected; by default at the mean of `X`.
    mean_precision_prior : float, optional
        How many rows that belief is worth; by default 1.
    covariance_prior : array-like or float, optional
        The covariance that is expected, in the shape of one component's; by default that of `X`.
    degrees_of_freedom_prior : float, optional
        How many rows that belief is worth; by default n_features.

    Attributes
    ----------
    weights_, means_, covariances_, precisions_, precisions_cholesky_, labels_
        As in `GaussianMixture`.
    converged_, n_iter_, lower_bounds_, lower_bound_, n_features_in_, feature_names_in_
        Likewise, with the variational bound for the likelihood.
    weight_concentration_, mean_precision_, degrees_of_freedom_
        The posterior, by component. Under the Dirichlet process the first is a pair of arrays.
    weight_concentration_prior_, mean_prior_, mean_precision_prior_
        The priors that were used.
    covariance_prior_, degrees_of_freedom_prior_
        Likewise.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> X = np.random.default_rng(0).normal(size=(400, 2)) + np.arange(400)[:, None] % 2 * 10
    >>> gm = botrys.BayesianGaussianMixture(n_components=5, max_iter=500, random_state=0).fit(X)
    >>> int((gm.weights_ > 0.05).sum())
    2
    """

    weight_concentration_: Any
    mean_precision_: Float64Array
    degrees_of_freedom_: Any
    weight_concentration_prior_: float
    mean_prior_: Float64Array
    mean_precision_prior_: float
    covariance_prior_: Any
    degrees_of_freedom_prior_: float

    def __init__(
        self,
        *,
        n_components: int = 1,
        covariance_type: str = "full",
        tol: float = 1e-3,
        reg_covar: float | None = None,
        max_iter: int = 100,
        n_init: int = 1,
        init_params: str | ArrayLike = "kmeans",
        weight_concentration_prior_type: str = "dirichlet_process",
        weight_concentration_prior: float | None = None,
        mean_precision_prior: float | None = None,
        mean_prior: ArrayLike | None = None,
        degrees_of_freedom_prior: float | None = None,
        covariance_prior: ArrayLike | None = None,
        random_state: RandomSource = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weight_concentration_prior_type = weight_concentration_prior_type
        self.weight_concentration_prior = weight_concentration_prior
        self.mean_precision_prior = mean_precision_prior
        self.mean_prior = mean_prior
        self.degrees_of_freedom_prior = degrees_of_freedom_prior
        self.covariance_prior = covariance_prior
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Fit the mixture. The arguments are those of `KMeans.fit`, but `X` is dense."""
        check_choice("covariance_type", self.covariance_type, ("full", "tied", "diag", "spherical"))
        points = self._new_points(X) if self._continues() else as_matrix(X)
        d = points.shape[1]
        one = Layout(self.covariance_type, 1, d)
        shape = one.shape if self.covariance_type == "tied" else one.shape[1:]
        mean, covariance = self.mean_prior, self.covariance_prior
        if covariance is not None:
            values = flat(covariance, "covariance_prior", shape).reshape(one.shape)
            covariance = one.for_core(values, "covariance_prior")
        gaussians, priors, posterior = self._solve(
            _core.bayesian_mixture,
            points,
            sample_weight,
            weight_concentration_prior_type=self.weight_concentration_prior_type,
            weight_concentration_prior=self.weight_concentration_prior,
            mean_precision_prior=self.mean_precision_prior,
            mean_prior=None if mean is None else flat(mean, "mean_prior", (d,)),
            degrees_of_freedom_prior=self.degrees_of_freedom_prior,
            covariance_prior=covariance,
            log_weights=self._log_weights if self._continues() else None,
            **self._start(d, None, None, None),
        )
        self._keep_gaussians(X, d, gaussians)
        (
            self.weight_concentration_prior_,
            self.mean_precision_prior_,
            self.mean_prior_,
            self.degrees_of_freedom_prior_,
            used_covariance,
        ) = priors
        self.covariance_prior_ = one.shown(used_covariance).reshape(shape)[()]
        concentration, self.mean_precision_, freedom, self._log_weights = posterior
        is_process = self.weight_concentration_prior_type == "dirichlet_process"
        self.weight_concentration_ = (
            tuple(np.split(concentration, 2)) if is_process else concentration
        )
        self.degrees_of_freedom_ = freedom[0] if self.covariance_type == "tied" else freedom
        return self._finish_fit(points)
