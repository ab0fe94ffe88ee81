"""DBSCAN."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from botrys import _core
from botrys._data import shown
from botrys._estimators.indexed import DensityClusterer
from botrys._metric import MetricLike
from botrys._options import progress_bar
from botrys._types import (
    IntArray,
    Table,
    Weights,
)


class DBSCAN(DensityClusterer):
    """DBSCAN: clusters of any shape as dense regions, with the rest left as noise.

    A row with enough neighbours is a core row. Core rows that are neighbours share a cluster, and
    any other row joins the lowest-numbered cluster that has a core row among its neighbours (Ester
    et al., 1996). Memory is linear in the rows at any radius.

    Parameters
    ----------
    eps : float, default=0.5
        Rows at this distance or less are neighbours.
    min_samples : int, default=5
        A row is core if its neighbours, itself included, weigh at least this much.
    metric : str, instance from `botrys.distances` or callable, default="euclidean"
        As in `pairwise_distances`. With "precomputed", `fit` takes a square matrix of distances,
        and `predict` takes distances from new rows to the training rows. Either may be sparse; a
        pair that is not stored is infinitely far.
    metric_params : dict, optional
        The metric's settings, as in `pairwise_distances`.
    algorithm : {"auto", "ball_tree", "kd_tree", "brute"}, default="auto"
        Unused: botrys chooses the search, and every search gives the same result.
    leaf_size : int, default=30
        Unused, likewise.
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
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> db = botrys.DBSCAN(eps=1.5, min_samples=2).fit([[0], [1], [2], [10], [11], [50]])
    >>> db.labels_
    array([ 0,  0,  0,  1,  1, -1])
    >>> db.predict([[12], [30]])
    array([ 1, -1])
    """

    core_sample_indices_: IntArray

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: MetricLike = "euclidean",
        metric_params: Mapping[str, Any] | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.metric_params = metric_params
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : array-like, data frame, sparse matrix or list
            Rows that the metric takes or, with "precomputed", their square matrix of distances.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts. A row of weight 0 is never core.

        Returns
        -------
        DBSCAN
            This estimator.
        """
        data, metric, weights = self._read(X, self.p, sample_weight)
        with progress_bar(self.verbose, "DBSCAN") as progress:
            labels, core_rows, predictor = _core.dbscan(
                X=data,
                eps=self.eps,
                min_samples=self.min_samples,
                metric=metric,
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._keep(X, data, metric, predictor)
        self.labels_ = labels.astype(np.intp)
        self.core_sample_indices_ = core_rows.astype(np.intp)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the lowest-numbered cluster with a core row within `eps`, or -1."""
        return _core.dbscan_predict(**self._queries(X)).astype(np.intp)

    @property
    def components_(self) -> Table:
        """A copy of the core rows."""
        self._check_fitted()
        if self._points is None:
            raise AttributeError(
                "components_ is not kept with metric='precomputed'; use X[core_sample_indices_]"
            )
        return shown(self._points[self.core_sample_indices_], self._metric)
