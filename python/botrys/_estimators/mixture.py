"""Gaussian mixtures by maximum likelihood."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._estimators.em import SingleMixture, counts_of
from botrys._input import as_matrix
from botrys._types import RandomSource, Table, Weights


class GaussianMixture(SingleMixture):
    """A mixture of Gaussians, fitted by EM.

    Parameters
    ----------
    n_components : int, default=1
        The number of Gaussians.
    covariance_type : str, default="full"
        "full", "tied", "diag", "spherical", or one of the 14 models of Celeux and Govaert (1995):
        "EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV"
        and "VVV". The letters say whether the components' volumes, shapes and orientations are
        Equal, Vary, or are those of the Identity.
    tol : float, default=1e-3
        A run stops when the mean log-likelihood changes by less than this.
    reg_covar : float, optional
        Added to every variance. By default it is a millionth of the column's variance within the
        starting clusters, so the data's unit does not matter.
    max_iter : int, default=100
        The most iterations in a run.
    n_init : int, default=1
        The number of runs, of which the likeliest is kept.
    init_params : str or array-like of shape (n_samples,), default="kmeans"
        The rows' first components: by "kmeans", by the nearest seed of "k-means++", by the nearest
        of some rows ("random_from_data"), "random", or these labels, of any type.
    weights_init, means_init, precisions_init : array-like, optional
        Each replaces that part of the start. Their shapes are those of the attributes.
    random_state, verbose, n_jobs
        As in `KMeans`.
    warm_start : bool, default=False
        Whether `fit` goes on from the last fit.
    verbose_interval : int, default=10
        Unused.

    Attributes
    ----------
    weights_ : ndarray of shape (n_components,)
    means_ : ndarray of shape (n_components, n_features)
    covariances_, precisions_, precisions_cholesky_ : ndarray
        The covariances, their inverses, and upper triangular factors of those. The shape is
        (n_features, n_features) for "tied", (n_components, n_features) for "diag", (n_components,)
        for "spherical", and otherwise (n_components, n_features, n_features).
    labels_ : ndarray of shape (n_samples,)
        The likeliest component of each row.
    n_parameters_ : int
        The number of free parameters.
    converged_ : bool
    n_iter_ : int
    lower_bounds_ : list of float
        The mean log-likelihood before each iteration's update.
    lower_bound_ : float
        The last of them.
    n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys
    >>> X = [[0], [2], [20], [24]]
    >>> gm = botrys.GaussianMixture(2, covariance_type="diag", init_params=[0, 0, 1, 1]).fit(X)
    >>> gm.means_.ravel(), gm.covariances_.ravel().round(3)
    (array([ 1., 22.]), array([1., 4.]))
    """

    n_parameters_: int

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-3,
        reg_covar: float | None = None,
        max_iter: int = 100,
        n_init: int = 1,
        init_params: str | ArrayLike = "kmeans",
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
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
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Fit the mixture. The arguments are those of `KMeans.fit`, but `X` is dense."""
        points = self._new_points(X) if self._continues() else as_matrix(X)
        d = points.shape[1]
        start = self._start(d, self.weights_init, self.means_init, self.precisions_init)
        (gaussians,) = self._solve(_core.gaussian_mixture, points, sample_weight, **start)
        self._keep_gaussians(X, d, gaussians)
        self.n_parameters_ = _core.count_parameters(
            covariance_type=self.covariance_type, n_components=self.n_components, n_features=d
        )
        return self._finish_fit(points)

    def aic(self, X: Table, sample_weight: Weights = None) -> float:
        """Akaike's information criterion on `X`. Lower is better."""
        return self._criteria(X, sample_weight)[0]

    def bic(self, X: Table, sample_weight: Weights = None) -> float:
        """The Bayesian information criterion on `X`. Lower is better, unlike mclust's."""
        return self._criteria(X, sample_weight)[1]

    def icl(self, X: Table, sample_weight: Weights = None) -> float:
        """`bic` with a penalty for components that overlap (Biernacki et al., 2000)."""
        return self._criteria(X, sample_weight)[2]

    def _criteria(self, X: Table, sample_weight: Weights) -> tuple[float, float, float]:
        _, densities, certainties, _ = self._predict(X)
        counts = counts_of(sample_weight, len(densities))
        deviance = -2 * float(np.sum(densities * counts))
        bic = deviance + self.n_parameters_ * float(np.log(counts.sum()))
        overlap = -2 * float(np.sum(np.log(certainties) * counts))
        return deviance + 2 * self.n_parameters_, bic, bic + overlap
