"""Mean shift."""

from __future__ import annotations

from typing import Self

import numpy as np

from botrys import _core
from botrys._estimators.base import Clusterer
from botrys._input import as_matrix, as_weights
from botrys._options import progress_bar
from botrys._types import Float64Array, IntArray, Table, Weights


class MeanShift(Clusterer):
    """Mean shift: a cluster for each peak of the density (Comaniciu and Meer, 2002).

    Each seed moves to the mean of the rows around it until it stays. Of end points within the
    bandwidth of each other the densest is kept, and rows go to the nearest.

    Parameters
    ----------
    bandwidth : float, optional
        The radius of the flat kernel, or the standard deviation of the Gaussian. By default it is
        `estimate_bandwidth`, which takes quadratic time, or for the Gaussian half of that.
    seeds : array-like of shape (n_seeds, n_features), optional
        The points to start from; by default the rows, or the bins.
    bin_seeding : bool, default=False
        Start from the cells of a grid, a bandwidth wide, which is much quicker.
    min_bin_freq : int, default=1
        Use only the cells that have this many rows.
    cluster_all : bool, default=True
        If False, a row with no centre within the bandwidth is noise.
    n_jobs : int, optional
        The number of threads; every core by default.
    max_iter : int, default=300
        The most steps that a seed takes after its first.
    kernel : {"flat", "gaussian"}, default="flat"
        How the rows around a seed count.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The peaks, densest first.
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, or -1 for noise.
    bandwidth_ : float
        The bandwidth used.
    n_iter_ : int
        The most steps that a seed took after its first.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> botrys.MeanShift(bandwidth=3).fit([[0], [1], [2], [10], [11]]).cluster_centers_
    array([[ 1. ],
           [10.5]])
    """

    cluster_centers_: Float64Array
    labels_: IntArray
    bandwidth_: float
    n_iter_: int

    def __init__(
        self,
        *,
        bandwidth: float | None = None,
        seeds: Table | None = None,
        bin_seeding: bool = False,
        min_bin_freq: int = 1,
        cluster_all: bool = True,
        n_jobs: int | None = None,
        max_iter: int = 300,
        kernel: str = "flat",
        verbose: bool = False,
    ) -> None:
        self.bandwidth = bandwidth
        self.seeds = seeds
        self.bin_seeding = bin_seeding
        self.min_bin_freq = min_bin_freq
        self.cluster_all = cluster_all
        self.n_jobs = n_jobs
        self.max_iter = max_iter
        self.kernel = kernel
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            Points.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts.

        Returns
        -------
        MeanShift
            This estimator.
        """
        data = as_matrix(X)
        seeds = None if self.seeds is None else as_matrix(self.seeds, "seeds")
        if seeds is not None and len(seeds) == 0:
            raise ValueError("seeds has 0 rows, and at least 1 is needed")
        with progress_bar(self.verbose, "MeanShift") as progress:
            centers, labels, self.bandwidth_, self.n_iter_ = _core.mean_shift(
                X=data,
                bandwidth=self.bandwidth,
                kernel=self.kernel,
                seeds=seeds,
                bin_seeding=self.bin_seeding,
                min_bin_freq=self.min_bin_freq,
                cluster_all=self.cluster_all,
                max_iter=self.max_iter,
                sample_weight=as_weights(sample_weight, len(data)),
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._record_columns(X, data.shape[1])
        self._radius = np.inf if self.cluster_all else self.bandwidth_
        self.cluster_centers_ = centers.reshape(-1, data.shape[1])
        self.labels_ = labels.astype(np.intp)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the nearest centre; without `cluster_all`, -1 past the bandwidth."""
        labels = _core.mean_shift_predict(
            X=self._new_points(X),
            centers=as_matrix(self.cluster_centers_),
            radius=self._radius,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return labels.astype(np.intp)
