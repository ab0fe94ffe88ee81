"""Clustering columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from botrys._data import read_training
from botrys._estimators.hierarchy import Agglomerator, Connectivity
from botrys._input import as_floats, as_matrix, require_finite
from botrys._metric import MetricLike, as_metric
from botrys._types import FloatArray, Table


class FeatureAgglomeration(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Agglomerator):
    """Cluster the columns as `AgglomerativeClustering` does rows, and pool each cluster into one.

    Parameters
    ----------
    n_clusters, metric, memory, connectivity, compute_full_tree, linkage
        As in `AgglomerativeClustering`, with columns for rows.
    pooling_func : callable, default=np.mean
        Called with the columns of a cluster and ``axis=1``.
    distance_threshold, compute_distances, p, n_jobs, verbose
        As in `AgglomerativeClustering`.

    Attributes
    ----------
    labels_ : ndarray of shape (n_features,)
        The cluster of each column.
    n_clusters_, dendrogram_, children_, distances_, n_leaves_, n_connected_components_
        As in `AgglomerativeClustering`.
    n_features_in_, feature_names_in_
        Likewise.

    Examples
    --------
    >>> import botrys
    >>> botrys.FeatureAgglomeration(2).fit_transform([[1, 2, 30], [3, 4, 50]])
    array([[ 1.5, 30. ],
           [ 3.5, 50. ]])
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        metric: MetricLike = "euclidean",
        memory: object = None,
        connectivity: Connectivity = None,
        compute_full_tree: str | bool = "auto",
        linkage: str = "ward",
        pooling_func: Callable[..., NDArray[Any]] = np.mean,
        distance_threshold: float | None = None,
        compute_distances: bool = False,
        p: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.memory = memory
        self.connectivity = connectivity
        self.compute_full_tree = compute_full_tree
        self.linkage = linkage
        self.pooling_func = pooling_func
        self.distance_threshold = distance_threshold
        self.compute_distances = compute_distances
        self.p = p
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def fit(self, X: Table, y: object = None) -> Self:
        """Cluster the columns of `X`. With ``metric="precomputed"``, it has their distances."""
        if not callable(self.pooling_func):
            raise TypeError(f"pooling_func must be callable, not {self.pooling_func!r}")
        data, metric = as_matrix(X), as_metric(self.metric, self.p)
        needed = max(2, self.n_clusters if isinstance(self.n_clusters, int | np.integer) else 0)
        if len(data) == 0 or data.shape[1] < needed:
            raise ValueError(
                f"X has {len(data)} rows and {data.shape[1]} feature(s), but needs at least 1 row "
                f"and {needed} features"
            )
        require_finite(data)
        columns, metric, _ = read_training(data.T, metric, None, self.n_jobs)
        self._cut(self._agglomerate(columns, metric, None), None)
        self._record_columns(X, data.shape[1])
        self._n_features_out = self.n_clusters_
        return self

    def transform(self, X: Table) -> FloatArray:
        """One pooled column for each cluster."""
        data = self._new_points(X)
        require_finite(data)
        columns = np.split(
            np.argsort(self.labels_, kind="stable"), np.bincount(self.labels_).cumsum()[:-1]
        )
        return np.stack([self.pooling_func(data[:, some], axis=1) for some in columns], axis=1)

    def inverse_transform(self, X: Table) -> FloatArray:
        """Give each original column the value of its cluster."""
        self._check_fitted()
        pooled = as_floats(X, "X")
        if pooled.shape[-1:] != (self.n_clusters_,):
            raise ValueError(
                f"X must have {self.n_clusters_} columns, but has shape {pooled.shape}"
            )
        return pooled[..., self.labels_]
