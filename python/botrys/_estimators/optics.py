"""OPTICS and DeLi-Clu."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from botrys import _core
from botrys._density import as_count
from botrys._estimators.indexed import DensityClusterer
from botrys._metric import MetricLike
from botrys._options import progress_bar
from botrys._types import (
    Float64Array,
    IntArray,
    Table,
    Weights,
)


class OPTICS(DensityClusterer):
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
    metric : str, instance from `botrys.distances` or callable, default="minkowski"
        As in `DBSCAN`.
    p : float, default=2
        The exponent of "minkowski".
    metric_params : dict, optional
        The metric's settings, as in `pairwise_distances`. A "p" here overrides `p`.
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
        X : array-like, data frame, sparse matrix or list
            Rows that the metric takes or, with "precomputed", their square matrix of distances.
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
        data, metric, weights = self._read(
            X, None if callable(self.metric) else self.p, sample_weight
        )
        n = data.shape[0]
        with progress_bar(self.verbose, type(self).__name__) as progress:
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
        return _core.nearest_predict(**self._queries(X)).astype(np.intp)


class DeLiClu(OPTICS):
    """DeLi-Clu: the ordering of `OPTICS` with no radius to choose (Achtert et al., 2006).

    The paper reaches that ordering through closest pairs instead of range queries, as `OPTICS` does
    here, so the two share their results, attributes and methods.

    Parameters
    ----------
    min_samples, metric, p, cluster_method, xi, predecessor_correction, min_cluster_size
        As in `OPTICS`.
    eps : float, optional
        The radius for ``cluster_method="dbscan"``.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Examples
    --------
    >>> import botrys
    >>> botrys.DeLiClu(min_samples=2).fit([[0], [50], [1], [51], [2]]).ordering_
    array([0, 2, 4, 1, 3])
    """

    max_eps = np.inf
    metric_params = None
    algorithm = "auto"

    def __init__(
        self,
        *,
        min_samples: float = 5,
        metric: MetricLike = "euclidean",
        p: float | None = None,
        cluster_method: str = "xi",
        eps: float | None = None,
        xi: float = 0.05,
        predecessor_correction: bool = True,
        min_cluster_size: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.min_samples = min_samples
        self.metric = metric
        self.p = p
        self.cluster_method = cluster_method
        self.eps = eps
        self.xi = xi
        self.predecessor_correction = predecessor_correction
        self.min_cluster_size = min_cluster_size
        self.n_jobs = n_jobs
        self.verbose = verbose
