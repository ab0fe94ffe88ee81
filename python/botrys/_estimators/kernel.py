"""Kernel k-means."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._estimators.base import Clusterer, warn_if_fewer
from botrys._input import as_matrix, as_start_labels, as_weights
from botrys._options import as_seed, progress_bar
from botrys._types import Int32Array, RandomSource, Table, Weights


class KernelKMeans(Clusterer):
    """k-means in the feature space of a kernel, where clusters need not be convex.

    Time is quadratic in the rows and memory linear (Dhillon et al., 2004).

    Parameters
    ----------
    n_clusters, max_iter, random_state, n_jobs, verbose
        As in `KMeans`.
    kernel : {"rbf", "laplacian", "polynomial", "precomputed"}, default="rbf"
        ``exp(-gamma * squared distance)``, ``exp(-gamma * Manhattan distance)``,
        ``(gamma * x @ y + coef0) ** degree``, or the values in `X`, which then has a column for
        each training row.
    gamma : float, optional
        By default it is 2 over a trimmed mean of those distances in a sample of the rows, or
        ``1 / n_features`` for a polynomial.
    degree : int, default=3
    coef0 : float, default=1.0
    init : array-like of shape (n_samples,), optional
        A cluster for each row to start from. If it is given, there is one run.
    n_init : int, default=10
        The number of runs, of which the one with the lowest inertia is kept.

    Attributes
    ----------
    labels_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.
    inertia_ : float
        The weighted sum of squared distances in the feature space.
    gamma_ : float
        The value that was used.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> angles = np.linspace(0, 2 * np.pi, 50, endpoint=False)
    >>> ring = np.c_[np.cos(angles), np.sin(angles)]
    >>> km = botrys.KernelKMeans(2, gamma=0.2, random_state=0)
    >>> labels = km.fit_predict(np.r_[ring, 6 * ring])
    >>> len(set(labels[:50])), len(set(labels[50:]))
    (1, 1)
    """

    labels_: Int32Array
    inertia_: float
    n_iter_: int
    gamma_: float

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        init: ArrayLike | None = None,
        n_init: int = 10,
        max_iter: int = 300,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters. The arguments are those of `KMeans.fit`, but `X` is dense."""
        points = as_matrix(X)
        kernel: dict[str, Any] = {"kernel": self.kernel, "degree": self.degree, "coef0": self.coef0}
        with progress_bar(self.verbose, "KernelKMeans") as progress:
            run = _core.kernel_kmeans(
                X=points,
                n_clusters=self.n_clusters,
                gamma=self.gamma,
                init=None
                if self.init is None
                else as_start_labels(self.init, "init", self.n_clusters),
                n_init=self.n_init,
                max_iter=self.max_iter,
                seed=as_seed(self.random_state),
                sample_weight=as_weights(sample_weight, len(points)),
                n_jobs=self.n_jobs,
                progress=progress,
                **kernel,
            )
        centers, self.labels_, self.inertia_, self.n_iter_, n_clusters_found, self.gamma_ = run
        self._record_columns(X, points.shape[1])
        self._points = None if self.kernel == "precomputed" else points.copy()
        self._model: dict[str, Any] = kernel | centers
        warn_if_fewer(n_clusters_found, self.n_clusters)
        return self

    def predict(self, X: Table) -> Int32Array:
        """For each row of `X`, the nearest centre in the feature space."""
        return _core.kernel_kmeans_predict(
            X=self._new_points(X),
            training=None if self._points is None else np.require(self._points, None, ("C", "A")),
            gamma=self.gamma_,
            n_jobs=self.n_jobs,
            progress=None,
            **self._model,
        )
