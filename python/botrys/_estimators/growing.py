"""k-means that finds the number of clusters."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Integral
from typing import Self

from botrys import _core
from botrys._estimators.means import Init, MeansClusterer, Run
from botrys._input import as_matrix
from botrys._types import Metric, RandomSource, Table, Weights


class GrowingClusterer(MeansClusterer):
    """Starts with few clusters and splits them."""

    n_clusters_: int
    min_clusters: int
    max_clusters: int
    tol: float

    def _grow(
        self, solver: Callable[..., Run], X: Table, sample_weight: Weights, alpha: float | None
    ) -> Self:
        if not isinstance(self.min_clusters, Integral) or self.min_clusters < 1:
            raise ValueError(
                f"min_clusters must be an integer of at least 1, not {self.min_clusters!r}"
            )
        points = as_matrix(X)
        centers, self.labels_, self.inertia_, self.n_iter_, _ = self._solve(
            solver,
            points,
            sample_weight,
            n_clusters=self.min_clusters,
            max_clusters=self.max_clusters,
            tol=self.tol,
            alpha=alpha,
        )
        self._record(X, points, Metric("euclidean"))
        self._keep_centers(centers, points)
        self.n_clusters_ = len(self.cluster_centers_)
        return self


class XMeans(GrowingClusterer):
    """X-means: k-means whose clusters split while that raises the BIC (Pelleg and Moore, 2000).

    The model is of round clusters. A long one is cut in pieces; `GMeans` keeps it whole.

    Parameters
    ----------
    min_clusters : int, default=1
        The number of clusters at the start, and the least at the end.
    max_clusters : int, default=100
        The most.
    init, n_init, max_iter, tol, random_state, n_jobs, verbose
        As in `KMeans`.

    Attributes
    ----------
    n_clusters_ : int
        The number of clusters found.
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> X = np.random.default_rng(0).normal(size=(400, 2)) + np.arange(400)[:, None] % 4 * 20
    >>> botrys.XMeans(random_state=0).fit(X).n_clusters_
    4
    """

    def __init__(
        self,
        *,
        min_clusters: int = 1,
        max_clusters: int = 100,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.min_clusters = min_clusters
        self.max_clusters = max_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters. The arguments are those of `KMeans.fit`, but `X` is dense."""
        return self._grow(_core.xmeans, X, sample_weight, None)


class GMeans(GrowingClusterer):
    """G-means: k-means whose clusters split until each looks Gaussian (Hamerly and Elkan, 2003).

    The test is Anderson and Darling's, along the line between a cluster's two halves.

    Parameters
    ----------
    alpha : float, default=1e-4
        The significance level of each test. Less gives fewer clusters.
    min_clusters, max_clusters, init, n_init, max_iter, tol, random_state, n_jobs, verbose
        As in `XMeans`.

    Attributes
    ----------
    n_clusters_, cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As in `XMeans`.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> X = np.random.default_rng(0).normal(size=(400, 2)) * [5, 1]
    >>> botrys.GMeans(random_state=0).fit(np.r_[X, X + 100]).n_clusters_
    2
    """

    def __init__(
        self,
        *,
        alpha: float = 1e-4,
        min_clusters: int = 1,
        max_clusters: int = 100,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.alpha = alpha
        self.min_clusters = min_clusters
        self.max_clusters = max_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters. The arguments are those of `KMeans.fit`, but `X` is dense."""
        return self._grow(_core.gmeans, X, sample_weight, self.alpha)
