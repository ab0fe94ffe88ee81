"""k-means."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._distance import distances_between
from botrys._estimators.base import CenterClusterer, count_runs
from botrys._input import as_matrix, as_points, as_weights
from botrys._options import as_random_state, as_seed, check_choice, progress_bar
from botrys._types import Data, FloatArray, Int32Array, Metric, RandomSource, Table, Weights


class KMeans(CenterClusterer):
    """k-means: centres that make the sum of squared distances to their rows small.

    This is Lloyd's algorithm. Bounds spare most distances without changing the result, and a row
    equally near two centres goes to the lower-numbered one.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of centres.
    init : {"k-means++", "random"}, array-like or callable, default="k-means++"
        The start: `kmeans_plusplus`, random rows, centres of shape (n_clusters, n_features), or a
        function ``init(X, n_clusters, random_state)`` that returns such centres.
    n_init : int or "auto", default="auto"
        The number of runs, of which the one with the lowest inertia is kept. "auto" is 10 for
        "random" and for a callable, and otherwise 1.
    max_iter : int, default=300
        The most iterations in a run.
    tol : float, default=1e-4
        A run stops when no row changes cluster, or when the summed squared movement of the centres
        is at most `tol` times the mean variance of the columns.
    verbose : int or bool, default=0
        Show a progress bar.
    random_state : int, RandomState or Generator, optional
        An integer gives the same result at any number of threads.
    copy_x : bool, default=True
        Unused, since `X` is never changed.
    algorithm : {"lloyd", "elkan"}, default="lloyd"
        A hint that never changes the result.
    metric : {"euclidean", "cosine"}, default="euclidean"
        "cosine" is spherical k-means, for text and embeddings. Only the rows' directions count, the
        centres have unit length, and the inertia is the sum of cosine distances.
    n_jobs : int, optional
        The number of threads; every core by default.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres, as float32 if `X` was. Predictions use their unrounded values, unless this
        attribute has been replaced or edited.
    labels_ : ndarray of shape (n_samples,)
        The nearest centre of each row.
    inertia_ : float
        The weighted sum of squared distances from rows to their centres.
    n_iter_ : int
        The iterations of the run that was kept.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> km = botrys.KMeans(2, init=[[0, 0], [5, 5]]).fit([[0, 0], [0, 2], [9, 9], [9, 7]])
    >>> km.cluster_centers_
    array([[0., 1.],
           [9., 8.]])
    >>> km.predict([[8, 8], [1, 1]])
    array([1, 0], dtype=int32)
    """

    cluster_centers_: FloatArray
    labels_: Int32Array

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike | Callable[..., ArrayLike] = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: RandomSource = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        metric: str = "euclidean",
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.metric = metric
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres.

        Parameters
        ----------
        X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
            Points.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts.

        Returns
        -------
        KMeans
            This estimator.
        """
        check_choice("algorithm", self.algorithm, ("lloyd", "elkan"))
        check_choice("metric", self.metric, ("euclidean", "cosine"))
        points = as_points(X)
        weights = as_weights(sample_weight, points.shape[0])
        with progress_bar(self.verbose, "KMeans") as progress:
            best = None
            for init, n_init, seed in self._starts(points):
                run = _core.kmeans(
                    X=points,
                    n_clusters=self.n_clusters,
                    spherical=self.metric == "cosine",
                    init=init,
                    n_init=n_init,
                    max_iter=self.max_iter,
                    tol=self.tol,
                    seed=seed,
                    sample_weight=weights,
                    n_jobs=self.n_jobs,
                    progress=progress,
                )
                if best is None or run[2] < best[2]:
                    best = run
        assert best is not None
        self._record(X, points, Metric(self.metric))
        centers, self.labels_, self.inertia_, self.n_iter_, n_clusters_found = best
        self._unrounded_centers = centers.reshape(-1, points.shape[1])
        self.cluster_centers_ = self._unrounded_centers.astype(points.dtype, copy=False)
        rounded = self.cluster_centers_ is not self._unrounded_centers
        self._rounded_bytes = bytearray(self.cluster_centers_.data if rounded else b"")
        return self._finish_fit(n_clusters_found)

    def predict(self, X: Table) -> Int32Array:
        """The nearest centre of each row of `X`, as an array of shape (n_samples,)."""
        return self._assign(X, None, with_inertia=False)[0]

    def score(self, X: Table, y: object = None, sample_weight: Weights = None) -> float:
        """Minus the inertia of `X` about the centres, so that higher is better."""
        return -self._assign(X, sample_weight, with_inertia=True)[1]

    def transform(self, X: Table) -> Table:
        """The distance from each row of `X` to each centre, of shape (n_samples, n_clusters)."""
        points = self._new_data(X)
        float32 = points.dtype == np.asarray(self.cluster_centers_).dtype == np.float32
        return distances_between(
            points, self._centers(), self._metric, self.n_jobs, float32=float32
        )

    def _starts(self, points: Data) -> Iterator[tuple[str | FloatArray, int, int]]:
        """The init, n_init and seed of each call to the core."""
        init = self.init
        n_init = count_runs(
            self.n_init, init == "random" if isinstance(init, str) else callable(init)
        )
        if isinstance(init, str):
            yield init, n_init, as_seed(self.random_state)
        elif callable(init):
            random_state = as_random_state(self.random_state)
            for _ in range(n_init):
                centers = init(points, self.n_clusters, random_state=random_state)
                yield as_matrix(centers, "init"), 1, 0
        else:
            if n_init > 1:
                message = f"n_init={n_init} is ignored: given centres make every run the same"
                warnings.warn(message, RuntimeWarning, stacklevel=3)
            yield as_matrix(init, "init"), 1, 0

    def _centers(self) -> FloatArray:
        """`cluster_centers_`, unrounded if it is still as `fit` left it."""
        public = as_matrix(self.cluster_centers_, "cluster_centers_")
        exact = self._unrounded_centers
        if public is exact or public.dtype != np.float32 or public.shape != exact.shape:
            return public
        return exact if self._rounded_bytes == public.data else public

    def _assign(
        self, X: Table, sample_weight: Weights, *, with_inertia: bool
    ) -> tuple[Int32Array, float]:
        points = self._new_data(X)
        return _core.kmeans_predict(
            X=points,
            cluster_centers_=self._centers(),
            spherical=self._metric.kind == "cosine",
            with_inertia=with_inertia,
            sample_weight=as_weights(sample_weight, points.shape[0]),
            n_jobs=self.n_jobs,
            progress=None,
        )
