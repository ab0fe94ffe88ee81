"""HDBSCAN."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from botrys import _core
from botrys._data import shown
from botrys._estimators.indexed import DensityClusterer
from botrys._metric import MetricLike
from botrys._options import check_choice, progress_bar
from botrys._types import Float64Array, IntArray, Table, Weights

_SELECTION = (
    "min_cluster_size",
    "cluster_selection_method",
    "cluster_selection_epsilon",
    "max_cluster_size",
    "allow_single_cluster",
)


class HDBSCAN(DensityClusterer):
    """HDBSCAN: the clusters of DBSCAN that last longest as its radius shrinks.

    It finds clusters of any shape and of different densities, and leaves the rest as noise
    (Campello et al., 2015). The partition does not depend on the order of the rows.

    Parameters
    ----------
    min_cluster_size : int, default=5
        The least weight of a cluster.
    min_samples : int, optional
        A row's core distance is the radius at which its neighbours, itself included, weigh this
        much; `min_cluster_size` by default. More leaves more rows as noise.
    cluster_selection_epsilon : float, default=0.0
        Clusters are not split below this distance.
    max_cluster_size : int, optional
        For "eom", the greatest weight of a cluster.
    metric : str, instance from `botrys.distances` or callable, default="euclidean"
        As in `DBSCAN`.
    metric_params : dict, optional
        The metric's settings, as in `pairwise_distances`.
    alpha : float, default=1.0
        Distances, but not core distances, are divided by this.
    algorithm : {"auto", "ball_tree", "kd_tree", "brute"}, default="auto"
        Unused: botrys chooses the search, and every search gives the same result.
    leaf_size : int, default=40
        Unused, likewise.
    n_jobs : int, optional
        The number of threads; every core by default.
    cluster_selection_method : {"eom", "leaf"}, default="eom"
        Take the most stable clusters (excess of mass), or the finest.
    allow_single_cluster : bool, default=False
        Let all the data be one cluster.
    store_centers : {"centroid", "medoid", "both"}, optional
        Also find `centroids_`, `medoids_` or both.
    copy : object, optional
        Unused: `X` is never changed.
    p : float, optional
        The exponent of "minkowski"; 2 by default.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, or -1 for noise. The largest cluster is 0, and so on.
    probabilities_ : ndarray of shape (n_samples,)
        How firmly each row belongs to its cluster, from 0 for noise to 1.
    outlier_scores_ : ndarray of shape (n_samples,)
        GLOSH, from 0 at the peak of a cluster to 1 far from it.
    core_distances_ : ndarray of shape (n_samples,)
        Infinite if there are too few rows.
    centroids_, medoids_ : ndarray of shape (n_clusters, n_features)
        Each cluster's mean, and its most central row, with rows weighted by `probabilities_`.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a data frame whose column names are strings.

    Examples
    --------
    >>> import botrys
    >>> X = [[0], [1], [2], [6], [7], [8], [50], [51], [52], [53], [200]]
    >>> hdb = botrys.HDBSCAN(min_cluster_size=3, min_samples=2).fit(X)
    >>> hdb.labels_
    array([ 1,  1,  1,  2,  2,  2,  0,  0,  0,  0, -1])
    >>> hdb.extract(min_cluster_size=4).labels_
    array([ 0,  0,  0,  0,  0,  0,  1,  1,  1,  1, -1])
    """

    probabilities_: Float64Array
    outlier_scores_: Float64Array
    core_distances_: Float64Array
    centroids_: Float64Array
    medoids_: Table

    def __init__(
        self,
        min_cluster_size: int = 5,
        min_samples: int | None = None,
        cluster_selection_epsilon: float = 0.0,
        max_cluster_size: int | None = None,
        metric: MetricLike = "euclidean",
        metric_params: Mapping[str, Any] | None = None,
        alpha: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 40,
        n_jobs: int | None = None,
        cluster_selection_method: str = "eom",
        allow_single_cluster: bool = False,
        store_centers: str | None = None,
        copy: object = "warn",
        *,
        p: float | None = None,
        verbose: bool = False,
    ) -> None:
        self.min_cluster_size = min_cluster_size
        self.min_samples = min_samples
        self.cluster_selection_epsilon = cluster_selection_epsilon
        self.max_cluster_size = max_cluster_size
        self.metric = metric
        self.metric_params = metric_params
        self.alpha = alpha
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.n_jobs = n_jobs
        self.cluster_selection_method = cluster_selection_method
        self.allow_single_cluster = allow_single_cluster
        self.store_centers = store_centers
        self.copy = copy
        self.p = p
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
            How many times each row counts. Rows of weight 0 are labelled as `predict` would.

        Returns
        -------
        HDBSCAN
            This estimator.
        """
        data, metric, weights = self._read(X, self.p, sample_weight)
        if self.store_centers is not None:
            check_choice("store_centers", self.store_centers, ("centroid", "medoid", "both"))
            if metric.precomputed:
                raise ValueError("store_centers needs points, not metric='precomputed'")
            has_means = isinstance(data, np.ndarray) and data.dtype != bool
            if self.store_centers != "medoid" and not (has_means and metric.codebook is None):
                raise ValueError("only dense numbers have centroids; use store_centers='medoid'")
        with progress_bar(self.verbose, "HDBSCAN") as progress:
            self._tree, clusters, predictor = _core.hdbscan(
                X=data,
                min_samples=self.min_samples,
                metric=metric,
                alpha=self.alpha,
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
                **self._selection(),
            )
        self._keep(X, data, metric, predictor)
        self._weights = None if weights is None else weights.copy()
        self._min_samples = self.min_samples or self.min_cluster_size
        self.core_distances_ = self._tree[2].copy()
        return self._keep_clusters(clusters)

    def extract(self, min_cluster_size: int | None = None, **selection: Any) -> Self:
        """A fitted copy with other clusters from the same tree, which is much quicker than a fit.

        Parameters
        ----------
        min_cluster_size : int, optional
            The new value. `min_samples` stays what it was in the fit.
        **selection
            New values of `cluster_selection_method`, `cluster_selection_epsilon`,
            `max_cluster_size` and `allow_single_cluster`.

        Returns
        -------
        HDBSCAN
            The copy, which equals a fit with its parameters.
        """
        self._check_fitted()
        if others := sorted(selection.keys() - _SELECTION):
            raise TypeError(f"extract cannot change {others[0]}; it takes {', '.join(_SELECTION)}")
        if min_cluster_size is not None:
            selection["min_cluster_size"] = min_cluster_size
        result: Self = copy.copy(self).set_params(min_samples=self._min_samples, **selection)
        clusters, labels, radii = _core.hdbscan_extract(
            tree=self._tree,
            sample_weight=self._weights,
            n_jobs=self.n_jobs,
            progress=None,
            **result._selection(),
        )
        result._predictor = self._predictor | {"labels": labels, "radii": radii}
        return result._keep_clusters(clusters)

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the label of the nearest training row, or -1.

        It is -1 if that row is as far away as the distance at which its cluster splits off.
        """
        return _core.nearest_predict(**self._queries(X)).astype(np.intp)

    def membership(self, X: Table) -> Float64Array:
        """How much each row of `X`, new or not, belongs to each cluster.

        Returns
        -------
        ndarray of shape (n_samples, n_clusters)
            A row's shares fall with the square of its distance from each cluster. They add up to
            its probability in the nearest one, which for noise is small.
        """
        keywords, peaks = self._queries(X), self._clusters["peaks"]
        shares = _core.hdbscan_membership(
            core_distances=self._tree[2],
            row_distances=self._clusters["row_distances"],
            peaks=peaks,
            **keywords,
        )
        return shares.reshape(keywords["X"].shape[0], len(peaks))

    def dbscan_clustering(self, cut_distance: float, min_cluster_size: int = 5) -> IntArray:
        """The large enough clusters of DBSCAN's core rows at a radius. Other rows are -1."""
        self._check_fitted()
        labels = _core.hdbscan_cut(
            tree=self._tree,
            cut_distance=cut_distance,
            min_cluster_size=min_cluster_size,
            sample_weight=self._weights,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return labels.astype(np.intp)

    @property
    def minimum_spanning_tree_(self) -> Float64Array:
        """The n_samples - 1 edges, shortest first: two rows and their mutual reachability."""
        self._check_fitted()
        return np.column_stack([self._tree[0].reshape(-1, 2), self._tree[1]])

    @property
    def condensed_tree_(self) -> NDArray[np.void]:
        """The tree of large enough clusters, with a record for each row and each later cluster.

        `child` leaves `parent` at the density `lambda_val`, which is 1 / distance, and weighs
        `child_size`. Rows are 0 to n_samples - 1, and the root is n_samples. `label` is the child's
        label if it is a row or a selected cluster, and otherwise -1.
        """
        self._check_fitted()
        parts, n = self._clusters, len(self.labels_)
        with np.errstate(divide="ignore"):
            columns = {
                "parent": n + np.r_[parts["row_clusters"], parts["parents"][1:]].astype(np.intp),
                "child": np.r_[:n, n + 1 : n + len(parts["parents"])],
                "lambda_val": 1 / np.r_[parts["row_distances"], parts["births"][1:]],
                "child_size": np.r_[
                    np.ones(n) if self._weights is None else self._weights, parts["sizes"][1:]
                ],
                "label": np.r_[self.labels_, parts["cluster_labels"][1:]],
            }
        fields = [(name, values.dtype) for name, values in columns.items()]
        return np.asarray(np.rec.fromarrays(list(columns.values()), fields))

    def _selection(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SELECTION}

    def _keep_clusters(self, clusters: dict[str, NDArray[Any]]) -> Self:
        labels = clusters.pop("labels")
        self.labels_ = labels.astype(np.intp)
        self.probabilities_ = clusters.pop("probabilities")
        self.outlier_scores_ = clusters.pop("outlier_scores")
        self._clusters = clusters
        for name in ("centroids_", "medoids_"):
            self.__dict__.pop(name, None)
        points = self._training()
        if self.store_centers is None or points is None:
            return self
        keywords: dict[str, Any] = {
            "X": points,
            "labels": labels,
            "metric": self._metric,
            "sample_weight": self.probabilities_ * (1 if self._weights is None else self._weights),
            "n_jobs": self.n_jobs,
            "progress": None,
        }
        if self.store_centers != "medoid":
            self.centroids_ = _core.cluster_means(**keywords).reshape(-1, points.shape[1])
        if self.store_centers != "centroid":
            self.medoids_ = shown(points[_core.cluster_medoids(**keywords)], self._metric)
        return self
