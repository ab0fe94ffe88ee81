"""Fuzzy c-means."""

from __future__ import annotations

import warnings
from typing import Self

from sklearn.exceptions import ConvergenceWarning

from botrys import _core
from botrys._estimators.base import warn_if_few_rows
from botrys._estimators.means import Init, MeansClusterer
from botrys._input import as_matrix, as_weights
from botrys._types import Float64Array, RandomSource, Table, Weights


class FuzzyCMeans(MeansClusterer):
    """Fuzzy c-means: every row belongs to every cluster by degrees (Bezdek, 1981).

    Parameters
    ----------
    n_clusters, init, n_init, max_iter, random_state, n_jobs, verbose
        As in `KMeans`.
    m : float, default=2.0
        The fuzziness, above 1. Near 1 the result is that of k-means. With many columns a large
        `m` draws the centres together; try 1.1 to 1.5 there.
    tol : float, default=1e-8
        A run stops when the summed squared movement of the centres is at most `tol` times the mean
        variance of the columns.

    Attributes
    ----------
    cluster_centers_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.
    membership_ : ndarray of shape (n_samples, n_clusters)
        Each row's degrees, which sum to 1.
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row's highest degree.
    inertia_ : float
        The weighted sum of ``membership_ ** m`` times the squared distances.

    Examples
    --------
    >>> import botrys
    >>> fcm = botrys.FuzzyCMeans(2, init=[[0], [10]]).fit([[0], [1], [5], [9], [10]])
    >>> fcm.membership_[2].round(3)
    array([0.5, 0.5])
    """

    membership_: Float64Array

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        m: float = 2.0,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-8,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres. The arguments are those of `KMeans.fit`, but `X` is dense."""
        points = as_matrix(X)
        run = self._solve(
            _core.fuzzy_cmeans,
            points,
            sample_weight,
            n_clusters=self.n_clusters,
            tol=self.tol,
            m=self.m,
        )
        self.membership_ = run[5].reshape(len(points), -1)
        self._m = self.m
        if run[4] < self.n_clusters:
            warn_if_few_rows(points, self.n_clusters, stacklevel=2)
        if self.n_clusters > 1 and run[2] > 0 and self.membership_.max() * self.n_clusters < 1.01:
            message = f"With m={self.m} all centres have drawn together; lower m towards 1"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self._keep_run(X, points, (*run[:4], self.n_clusters))

    def predict_proba(self, X: Table) -> Float64Array:
        """The memberships of the rows of `X`, of shape (n_samples, n_clusters)."""
        return self._share(X, None)[0].reshape(-1, len(self.cluster_centers_))

    def score(self, X: Table, y: object = None, sample_weight: Weights = None) -> float:
        """Minus the inertia of `X` about the centres, so that higher is better."""
        return -self._share(X, sample_weight)[1]

    def _share(self, X: Table, sample_weight: Weights) -> tuple[Float64Array, float]:
        points = self._new_points(X)
        return _core.fuzzy_predict(
            X=points,
            cluster_centers_=self._centers(),
            m=self._m,
            sample_weight=as_weights(sample_weight, len(points)),
            n_jobs=self.n_jobs,
            progress=None,
        )
