"""ST-DBSCAN."""

from __future__ import annotations

from datetime import timedelta
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._data import as_data, read_training
from botrys._estimators.indexed import IndexedClusterer
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._times import Clock, count_columns, split_times
from botrys._types import (
    IntArray,
    Table,
    Weights,
)


class STDBSCAN(IndexedClusterer):
    """ST-DBSCAN: DBSCAN with one radius in space and another in time (Birant and Kut, 2007).

    Rows are neighbours if they are within both radii. All else is as in `DBSCAN`.

    Parameters
    ----------
    eps : float, default=0.5
        The radius in space.
    eps_time : float or timedelta, default=1.0
        The radius in time: a number if the times are numbers, and otherwise a duration, from
        `datetime`, NumPy or pandas.
    min_samples : int, default=5
        A row is core if its neighbours, itself included, weigh at least this much.
    metric : str, instance from `botrys.distances` or callable, default="euclidean"
        The distance in space, as in `DBSCAN`. "precomputed" needs `times`.
    time_column : str or int, optional
        The name or the position of the times in `X`. By default it is the column of dates if there
        is one, and otherwise the last. It is unused if `fit` is given `times`.
    p : float, optional
        The exponent of "minkowski"; 2 by default.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, or -1 for noise. Clusters are numbered by their first core row.
    core_sample_indices_ : ndarray of shape (n_core_samples,)
        The core rows' numbers, ascending.
    n_features_in_ : int
        The number of columns of `X`, any column of times included.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> X = [[0, 1], [1, 2], [0, 60], [1, 61], [9, 61]]  # a place, and then a time
    >>> botrys.STDBSCAN(eps=2, eps_time=5, min_samples=2).fit_predict(X)
    array([ 0,  0,  1,  1, -1])
    """

    core_sample_indices_: IntArray

    def __init__(
        self,
        eps: float = 0.5,
        eps_time: float | timedelta | np.timedelta64 = 1.0,
        *,
        min_samples: int = 5,
        metric: MetricLike = "euclidean",
        time_column: str | int | None = None,
        p: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.eps = eps
        self.eps_time = eps_time
        self.min_samples = min_samples
        self.metric = metric
        self.time_column = time_column
        self.p = p
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self,
        X: Table,
        y: object = None,
        sample_weight: Weights = None,
        *,
        times: ArrayLike | None = None,
    ) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
            Places and their times. With `times`, only the places, or their matrix of distances.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts. A row of weight 0 is never core.
        times : array-like of shape (n_samples,), optional
            Numbers, dates or durations, if they are not in `X`.

        Returns
        -------
        STDBSCAN
            This estimator.
        """
        metric = as_metric(self.metric, self.p)
        if metric.precomputed and times is None:
            raise ValueError("with metric='precomputed', pass the times as fit(X, times=...)")
        places, moments, column = split_times(X, times, self.time_column)
        data, metric, weights = read_training(places, metric, sample_weight, self.n_jobs)
        clock = Clock.starting_with(moments)
        with progress_bar(self.verbose, "STDBSCAN") as progress:
            labels, core_rows, predictor = _core.stdbscan(
                X=data,
                times=clock.read(moments),
                eps=self.eps,
                eps_time=clock.duration(self.eps_time, "eps_time"),
                min_samples=self.min_samples,
                metric=metric,
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._keep(X, data, metric, predictor)
        self.n_features_in_ = data.shape[1] + (column is not None)
        self._clock, self._column = clock, column
        self.labels_ = labels.astype(np.intp)
        self.core_sample_indices_ = core_rows.astype(np.intp)
        return self

    def fit_predict(
        self,
        X: Table,
        y: object = None,
        sample_weight: Weights = None,
        *,
        times: ArrayLike | None = None,
    ) -> IntArray:
        """Call `fit` with these arguments and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight, times=times).labels_

    def predict(self, X: Table, *, times: ArrayLike | None = None) -> IntArray:
        """For each row, the lowest-numbered cluster with a core row within both radii, or -1.

        The times are given as they were to `fit`.
        """
        self._check_fitted()
        if (times is None) == (self._column is None):
            where = "as times=" if times is None else "in X"
            raise ValueError(f"fit was given the times {where}, and predict needs them there too")
        if times is None:
            self._check_columns(X, count_columns(X))
        places, moments, _ = split_times(X, times, self._column)
        keywords = self._placing(
            as_data(places, self._metric) if times is None else self._new_data(X)
        )
        return _core.stdbscan_predict(times=self._clock.read(moments), **keywords).astype(np.intp)
