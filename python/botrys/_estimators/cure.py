"""CURE."""

from __future__ import annotations

from typing import Self

import numpy as np

from botrys import _core
from botrys._estimators.base import Clusterer, warn_if_fewer
from botrys._input import as_matrix, as_weights
from botrys._options import progress_bar
from botrys._types import Float64Array, IntArray, Table, Weights


class CURE(Clusterer):
    """CURE: merge clusters by a few scattered rows that stand for each (Guha et al., 1998).

    The representatives let clusters be long or bent, and moving them towards the mean keeps stray
    rows from bridging two. Every row is used, under the Euclidean metric, in linear memory.

    Parameters
    ----------
    n_clusters : int, default=2
        The number of clusters. A far outlier is a cluster of its own.
    n_representatives : int, default=10
        The most rows that stand for a cluster.
    shrink : float, default=0.3
        The share of the way to the cluster's mean that they move. 1 gives centroid linkage.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row. Clusters are numbered by their first rows.
    representatives_ : ndarray of shape (n_kept, n_features)
        The representatives, after moving.
    representative_labels_ : ndarray of shape (n_kept,)
        The cluster of each.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> cure = botrys.CURE(2, shrink=0.5).fit([[0], [4], [20], [22]])
    >>> cure.labels_, cure.representatives_.ravel()
    (array([0, 0, 1, 1]), array([ 1. ,  3. , 20.5, 21.5]))
    """

    labels_: IntArray
    representatives_: Float64Array
    representative_labels_: IntArray

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_representatives: int = 10,
        shrink: float = 0.3,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_representatives = n_representatives
        self.shrink = shrink
        self.n_jobs = n_jobs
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
            How many times each row counts in its cluster's mean.

        Returns
        -------
        CURE
            This estimator.
        """
        data = as_matrix(X)
        with progress_bar(self.verbose, "CURE") as progress:
            labels, representatives, owners = _core.cure(
                X=data,
                n_clusters=self.n_clusters,
                n_representatives=self.n_representatives,
                shrink=self.shrink,
                sample_weight=as_weights(sample_weight, len(data)),
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._record_columns(X, data.shape[1])
        self.labels_ = labels.astype(np.intp)
        self.representatives_ = representatives.reshape(-1, data.shape[1])
        self.representative_labels_ = owners.astype(np.intp)
        warn_if_fewer(int(owners[-1]) + 1, self.n_clusters)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the cluster of the nearest representative."""
        nearest, _ = _core.kmeans_predict(
            X=self._new_points(X),
            cluster_centers_=as_matrix(self.representatives_),
            spherical=False,
            with_inertia=False,
            sample_weight=None,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return self.representative_labels_[nearest]
