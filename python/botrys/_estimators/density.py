"""DBSCAN and OPTICS."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from botrys import _core
from botrys._density import as_count
from botrys._distance import MetricLike, as_metric
from botrys._estimators.base import Clusterer
from botrys._input import as_matrix, as_sparse_rows, as_weights, is_sparse
from botrys._options import check_choice, progress_bar
from botrys._types import (
    Float64Array,
    FloatArray,
    Int32Array,
    IntArray,
    Metric,
    SparseRows,
    Table,
    Weights,
)


def _as_data(X: Table, metric: Metric) -> FloatArray | SparseRows:
    return as_sparse_rows(X) if metric.precomputed and is_sparse(X) else as_matrix(X)


class _DensityClusterer(Clusterer):
    """Reads points or distances, and keeps what `predict` needs."""

    labels_: IntArray
    metric: MetricLike
    metric_params: Mapping[str, Any] | None
    p: float | None
    algorithm: str
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.pairwise
        return tags

    def _read(self, X: Table) -> tuple[FloatArray | SparseRows, Metric]:
        check_choice("algorithm", self.algorithm, ("auto", "ball_tree", "kd_tree", "brute"))
        metric = as_metric(self.metric, self.p, self.metric_params)
        return _as_data(X, metric), metric

    def _keep(
        self,
        X: Table,
        data: FloatArray | SparseRows,
        metric: Metric,
        predictor: dict[str, NDArray[Any]],
    ) -> None:
        self._record_columns(X, data)
        self._metric = metric
        self._predictor = predictor
        self._points: FloatArray | None = None
        if isinstance(data, np.ndarray) and not metric.precomputed:
            converted = isinstance(X, list | tuple) or (
                isinstance(X, np.ndarray) and not np.may_share_memory(X, data)
            )
            self._points = data if converted else data.copy()

    def _predict(self, X: Table, predict: Callable[..., Int32Array]) -> IntArray:
        self._check_fitted()
        data = _as_data(X, self._metric)
        self._check_columns(X, data)
        labels = predict(
            X=data,
            training=None if self._points is None else as_matrix(self._points),
            predictor=self._predictor,
            metric=self._metric,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return labels.astype(np.intp)


class DBSCAN(_DensityClusterer):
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
    metric : str or Haversine, default="euclidean"
        As in `pairwise_distances`. With "precomputed", `fit` takes a square matrix of distances,
        and `predict` takes distances from new rows to the training rows. Either may be sparse; a
        pair that is not stored is infinitely far.
    metric_params : dict, optional
        ``{"p": value}`` is another way to give `p`.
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
        X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
            Points or, with ``metric="precomputed"``, their square matrix of distances.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts. A row of weight 0 is never core.

        Returns
        -------
        DBSCAN
            This estimator.
        """
        data, metric = self._read(X)
        with progress_bar(self.verbose, "DBSCAN") as progress:
            labels, core_rows, predictor = _core.dbscan(
                X=data,
                eps=self.eps,
                min_samples=self.min_samples,
                metric=metric,
                sample_weight=as_weights(sample_weight, data.shape[0]),
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._keep(X, data, metric, predictor)
        self.labels_ = labels.astype(np.intp)
        self.core_sample_indices_ = core_rows.astype(np.intp)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the lowest-numbered cluster with a core row within `eps`, or -1."""
        return self._predict(X, _core.dbscan_predict)

    @property
    def components_(self) -> FloatArray:
        """A copy of the core rows, of shape (n_core_samples, n_features)."""
        self._check_fitted()
        if self._points is None:
            raise AttributeError(
                "components_ is not kept with metric='precomputed'; use X[core_sample_indices_]"
            )
        return self._points[self.core_sample_indices_]


class OPTICS(_DensityClusterer):
    """OPTICS: an ordering of the rows that shows the dense clusters at every radius.

    Each step takes the row that is easiest to reach from those already taken, and the lowest such
    row on a tie (Ankerst et al., 1999). Clusters are the valleys of ``reachability_[ordering_]``.
    Memory grows with the rows and `min_samples`, never with the radius.

    Parameters
    ----------
    min_samples : int or float, default=5
        A row's core distance is the radius at which its neighbours, itself included, weigh this
        much. A float is a share of the total weight.
    max_eps : float, default=inf
        Rows farther apart than this are never neighbours.
    metric : str or Haversine, default="minkowski"
        As in `DBSCAN`.
    p : float, default=2
        The exponent of "minkowski".
    metric_params : dict, optional
        ``{"p": value}`` is another way to give `p`, and overrides it.
    cluster_method : {"xi", "dbscan"}, default="xi"
        Find the labels as `cluster_optics_xi` does, or as `cluster_optics_dbscan` does.
    eps : float, optional
        The radius for "dbscan"; `max_eps` by default.
    xi : float, default=0.05
        For "xi", the relative change of reachability that counts as steep, from 0 to 1.
    predecessor_correction : bool, default=True
        For "xi", trim the rows that were reached from outside their cluster.
    min_cluster_size : int or float, optional
        For "xi", the smallest cluster; `min_samples` by default. A float is a share, as there.
    algorithm : {"auto", "ball_tree", "kd_tree", "brute"}, default="auto"
        Unused: botrys chooses the search, and every search gives the same result.
    leaf_size : int, default=30
        Unused, likewise.
    memory : object, optional
        Unused: nothing is cached on disk.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, or -1 for noise. Equal points get equal labels.
    ordering_ : ndarray of shape (n_samples,)
        The row numbers in the order taken. The arrays below are indexed by row number.
    reachability_ : ndarray of shape (n_samples,)
        The distance at which each row was reached; infinite if no earlier row reaches it.
    core_distances_ : ndarray of shape (n_samples,)
        Infinite for a row with too few neighbours within `max_eps`.
    predecessor_ : ndarray of shape (n_samples,)
        The row from which each was reached, or -1.
    cluster_hierarchy_ : ndarray of shape (n_clusters, 2)
        For "xi" only: the first and last place in `ordering_` of every cluster, inner ones first.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> optics = botrys.OPTICS(min_samples=2).fit([[0], [1], [2], [50], [51], [52]])
    >>> optics.labels_
    array([0, 0, 0, 1, 1, 1])
    >>> optics.reachability_[optics.ordering_]
    array([inf,  1.,  1., 48.,  1.,  1.])
    """

    ordering_: IntArray
    reachability_: Float64Array
    core_distances_: Float64Array
    predecessor_: IntArray
    cluster_hierarchy_: IntArray

    def __init__(
        self,
        *,
        min_samples: float = 5,
        max_eps: float = np.inf,
        metric: MetricLike = "minkowski",
        p: float | None = 2,
        metric_params: Mapping[str, Any] | None = None,
        cluster_method: str = "xi",
        eps: float | None = None,
        xi: float = 0.05,
        predecessor_correction: bool = True,
        min_cluster_size: float | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        memory: object = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.min_samples = min_samples
        self.max_eps = max_eps
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.cluster_method = cluster_method
        self.eps = eps
        self.xi = xi
        self.predecessor_correction = predecessor_correction
        self.min_cluster_size = min_cluster_size
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.memory = memory
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Order the rows and find the clusters.

        Parameters
        ----------
        X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
            Points or, with ``metric="precomputed"``, their square matrix of distances.
        y : object, optional
            Unused.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts. Rows of weight 0 come last in the ordering, and are
            labelled as `predict` would label them.

        Returns
        -------
        OPTICS
            This estimator.
        """
        data, metric = self._read(X)
        n = data.shape[0]
        weights = as_weights(sample_weight, n)
        with progress_bar(self.verbose, "OPTICS") as progress:
            order, labels, hierarchy, predictor = _core.optics(
                X=data,
                min_samples=as_count("min_samples", self.min_samples, n, weights),
                max_eps=self.max_eps,
                metric=metric,
                cluster_method=self.cluster_method,
                eps=self.eps,
                xi=self.xi,
                min_cluster_size=as_count("min_cluster_size", self.min_cluster_size, n, weights),
                predecessor_correction=self.predecessor_correction,
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._keep(X, data, metric, predictor)
        ordering, self.reachability_, self.core_distances_, predecessor = order
        self.ordering_ = ordering.astype(np.intp)
        self.predecessor_ = predecessor.astype(np.intp)
        self.labels_ = labels.astype(np.intp)
        if self.cluster_method == "xi":
            self.cluster_hierarchy_ = hierarchy.astype(np.intp).reshape(-1, 2)
        else:
            self.__dict__.pop("cluster_hierarchy_", None)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the label of the nearest training row if within its radius, or -1.

        That radius is `eps` for ``cluster_method="dbscan"``. For "xi" it is the training row's core
        distance, at most `max_eps`.
        """
        return self._predict(X, _core.optics_predict)
