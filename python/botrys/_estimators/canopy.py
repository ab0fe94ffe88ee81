"""Canopy clustering."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse

from botrys import _core
from botrys._data import alike, joined, read_training, shown
from botrys._estimators.centers import MetricCenterClusterer
from botrys._input import as_weights
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._types import Data, Float64Array, Metric, Table, Weights


class Canopy(MetricCenterClusterer):
    """Canopies: overlapping groups, found in one pass (McCallum et al., 2000).

    In order, each row that is not within `t2` of a centre becomes one. A canopy holds the rows
    within `t1` of its centre. They serve to cut a large problem into small ones, or as a start.

    Parameters
    ----------
    t1 : float, optional
        The loose radius, of at least `t2`. By default it is twice that.
    t2 : float, default=1.0
        The tight radius.
    metric, p, metric_params, n_jobs, verbose
        As in `KMedoids`, but not "precomputed".

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters_, n_features), or rows of the kind in `X`
    n_clusters_ : int
    labels_ : ndarray of shape (n_samples,)
        The nearest centre of each row. After `partial_fit`, those of the last part.
    inertia_, n_features_in_, feature_names_in_
        As in `KMedoids`.

    Examples
    --------
    >>> import botrys
    >>> X = [[0], [1], [3], [9]]
    >>> canopy = botrys.Canopy(t1=2, t2=1).fit(X)
    >>> canopy.cluster_centers_.ravel()
    array([0., 3., 9.])
    >>> canopy.canopies(X).toarray()[1]
    array([ True,  True, False])
    """

    cluster_centers_: Table
    n_clusters_: int
    _center_rows: Data

    def __init__(
        self,
        t1: float | None = None,
        t2: float = 1.0,
        *,
        metric: MetricLike = "euclidean",
        p: float | None = None,
        metric_params: Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.t1 = t1
        self.t2 = t2
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres. A row of weight 0 is never one."""
        metric = as_metric(self.metric, self.p, self.metric_params)
        if metric.precomputed:
            raise ValueError('Canopy takes rows, so its metric cannot be "precomputed"')
        data, metric, weights = read_training(X, metric, sample_weight, self.n_jobs)
        centers = self._extended(None, data, metric, weights)
        self._record(X, data, metric)
        return self._keep(centers, data, weights)

    def partial_fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Go on with more rows. The centres are those of one `fit` on all of the parts."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, sample_weight=sample_weight)
        metric = self._metric
        if metric.learns or (metric.codebook is not None and not metric.codebook.is_plain):
            raise ValueError(
                f"metric {metric.kind!r} takes its scales or categories from all of the rows, so "
                "they cannot come in parts; call fit"
            )
        data, centers = alike(self._new_data(X), self._center_rows)
        weights = as_weights(sample_weight, data.shape[0])
        return self._keep(self._extended(centers, data, metric, weights), data, weights)

    def canopies(self, X: Table) -> sparse.csr_array:
        """Whether each row of `X` is in each canopy, of shape (n_samples, n_clusters_)."""
        data, centers = alike(self._new_data(X), self._center_rows)
        starts, columns = _core.canopy_members(
            X=data,
            centers=centers,
            radius=self._loose_radius(),
            metric=self._metric,
            sample_weight=None,
            n_jobs=self.n_jobs,
            progress=None,
        )
        shape = data.shape[0], self.n_clusters_
        return sparse.csr_array((np.ones(len(columns), bool), columns, starts), shape)

    def _loose_radius(self) -> float:
        if not (isinstance(self.t2, Real) and 0 <= self.t2 < np.inf):
            raise ValueError(f"t2 must be a finite number of at least 0, not {self.t2!r}")
        if self.t1 is None:
            return 2 * self.t2
        if not (isinstance(self.t1, Real) and self.t1 >= self.t2):
            raise ValueError(f"t1 must be a number of at least t2={self.t2}, not {self.t1!r}")
        return self.t1

    def _extended(
        self, centers: Data | None, data: Data, metric: Metric, weights: Float64Array | None
    ) -> Data:
        self._loose_radius()
        with progress_bar(self.verbose, "Canopy") as progress:
            rows = _core.canopy_centers(
                X=data,
                centers=centers,
                radius=self.t2,
                metric=metric,
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        return data[rows] if centers is None else joined(centers, data[rows])

    def _keep(self, centers: Data, data: Data, weights: Float64Array | None) -> Self:
        self._center_rows = centers
        self.cluster_centers_ = shown(centers, self._metric)
        self.n_clusters_ = self._n_features_out = centers.shape[0]
        labels, self.inertia_ = self._assign(data, weights)
        self.labels_ = labels.astype(np.intp)
        return self

    def _centers(self) -> Data:
        return self._center_rows
