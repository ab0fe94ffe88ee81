"""k-means of time series."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from botrys import _core
from botrys._data import read_training
from botrys._estimators.centers import MetricCenterClusterer
from botrys._input import as_weights
from botrys._items import as_series
from botrys._metric import DTW, as_metric
from botrys._options import as_seed, progress_bar
from botrys._types import Data, Float64Array, Int32Array, RandomSource, Table, Weights


class TimeSeriesKMeans(MetricCenterClusterer):
    """k-means under dynamic time warping, for series that have like shapes at different times.

    A centre is a barycentre: each of its steps is the mean of the values that warping matches to it
    (Petitjean et al., 2011). Series may differ in length and have several channels.

    Parameters
    ----------
    n_clusters : int, default=3
        The number of centres.
    metric : "dtw" or DTW, default="dtw"
        ``distances.DTW(window=)`` limits the warping, which is also quicker.
    metric_params : dict, optional
        ``{"window": steps}`` is another way to do so.
    init : {"k-means++", "random"} or series, default="k-means++"
        The start: well-spread series, random ones, or `n_clusters` given centres.
    n_init : int, default=1
        The number of runs, of which the one with the lowest inertia is kept.
    max_iter : int, default=50
        The most iterations in a run, which stops sooner when no series changes cluster.
    max_iter_barycenter : int, default=100
        The most times that a centre is averaged in an iteration.
    tol : float, default=1e-6
        Averaging stops sooner when the cluster's inertia falls by no more than this share.
    random_state : int, RandomState or Generator, optional
        An integer gives the same result at any number of threads.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : int or bool, default=0
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_steps, n_channels)
        The barycentres, which are as long as the longest series, or the longest in `init`.
    labels_ : ndarray of shape (n_series,)
        The nearest centre of each series; the lower-numbered one on a tie.
    inertia_ : float
        The weighted sum of squared distances from series to their centres.
    n_iter_ : int
        The iterations of the run that was kept.
    n_features_in_ : int
        The greatest length in `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names, if `X` was a data frame and they are strings.

    Examples
    --------
    >>> import botrys
    >>> peaks, dips = [[0, 5, 0, 0], [0, 0, 5, 0], [0, 5, 0]], [[0, -5, 0, 0], [0, 0, -5, 0]]
    >>> km = botrys.TimeSeriesKMeans(2, random_state=0).fit(peaks + dips)
    >>> km.labels_, km.inertia_
    (array([0, 0, 0, 1, 1]), 0.0)
    """

    cluster_centers_: Float64Array

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        metric: str | DTW = "dtw",
        metric_params: Mapping[str, Any] | None = None,
        init: str | Table = "k-means++",
        n_init: int = 1,
        max_iter: int = 50,
        max_iter_barycenter: int = 100,
        tol: float = 1e-6,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.metric_params = metric_params
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.max_iter_barycenter = max_iter_barycenter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres.

        Parameters
        ----------
        X : array-like, data frame or list
            An array of shape (n_series, n_steps) or (n_series, n_steps, n_channels), in which NaN
            pads shorter series at the end; or a list of series.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_series,), optional
            How many times each series counts.

        Returns
        -------
        TimeSeriesKMeans
            This estimator.
        """
        if not isinstance(self.metric, DTW) and self.metric != "dtw":
            raise ValueError(
                f"metric must be 'dtw' or a distances.DTW, not {self.metric!r}. For Euclidean "
                "distances, use KMeans"
            )
        data, metric, weights = read_training(
            X, as_metric(self.metric, None, self.metric_params), sample_weight
        )
        with progress_bar(self.verbose, "TimeSeriesKMeans") as progress:
            centers, labels, inertia, n_iter, n_clusters_found = _core.series_kmeans(
                X=data,
                n_clusters=self.n_clusters,
                metric=metric,
                init=self.init if isinstance(self.init, str) else as_series(self.init, "init"),
                n_init=self.n_init,
                max_iter=self.max_iter,
                max_iter_barycenter=self.max_iter_barycenter,
                tol=self.tol,
                seed=as_seed(self.random_state),
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._record(X, data, metric)
        self.cluster_centers_ = centers.reshape(self.n_clusters, -1, data.values.shape[1])
        self.labels_ = labels.astype(np.intp)
        self.inertia_ = inertia
        self.n_iter_ = n_iter
        return self._finish_fit(n_clusters_found)

    def _centers(self) -> Data:
        return as_series(self.cluster_centers_, "cluster_centers_")

    def _assign(self, data: Data, sample_weight: Weights) -> tuple[Int32Array, float]:
        return _core.series_kmeans_predict(
            X=data,
            centers=self._centers(),
            metric=self._metric,
            sample_weight=as_weights(sample_weight, data.shape[0]),
            n_jobs=self.n_jobs,
            progress=None,
        )
