"""BIRCH."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import clone

from botrys import _core
from botrys._distance import distances_between
from botrys._estimators.base import CenterClusterer
from botrys._estimators.regroup import ward_groups
from botrys._input import as_matrix, as_weights
from botrys._options import progress_bar
from botrys._types import Float64Array, FloatArray, Int32Array, IntArray, Metric, Table, Weights

_EUCLIDEAN = Metric("euclidean")


class Birch(CenterClusterer):
    """BIRCH: sum the rows up in small subclusters in one pass, and then cluster those.

    A subcluster is a mean and the squared deviations from it, as in BETULA (Lang and Schubert,
    2020), so data far from the origin keeps its digits. The result depends on the rows' order.

    Parameters
    ----------
    threshold : float, default=0.5
        The greatest root mean squared distance of a subcluster's rows from their mean.
    branching_factor : int, default=50
        The most entries in a node of the tree.
    n_clusters : int, estimator or None, default=3
        Group the subclusters into this many by Ward's method, each with its weight; or by this
        estimator's ``fit_predict``; or not at all.
    compute_labels : bool, default=True
        Whether to label the rows at the end.
    n_jobs, verbose
        As in `KMeans`.

    Attributes
    ----------
    subcluster_centers_ : ndarray of shape (n_subclusters, n_features)
    subcluster_weights_, subcluster_labels_ : ndarray of shape (n_subclusters,)
    labels_ : ndarray of shape (n_samples,)
        The label of each row's nearest subcluster. After `partial_fit`, those of the last part.
    n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys
    >>> birch = botrys.Birch(threshold=1, n_clusters=2)
    >>> for part in ([[0], [1], [10]], [[11], [30]]):
    ...     birch = birch.partial_fit(part)
    >>> birch.subcluster_centers_.ravel(), birch.subcluster_labels_
    (array([ 0.5, 10.5, 30. ]), array([0, 0, 1]))
    """

    subcluster_centers_: Float64Array
    subcluster_weights_: Float64Array
    subcluster_labels_: IntArray
    n_clusters: Any
    _tree: tuple[Int32Array, Float64Array]

    def __init__(
        self,
        *,
        threshold: float = 0.5,
        branching_factor: int = 50,
        n_clusters: Any = 3,
        compute_labels: bool = True,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.threshold = threshold
        self.branching_factor = branching_factor
        self.n_clusters = n_clusters
        self.compute_labels = compute_labels
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Build a new tree. The arguments are those of `KMeans.fit`, but `X` is dense."""
        points = as_matrix(X)
        self._add(points, sample_weight, (None, None))
        self._record(X, points, _EUCLIDEAN)
        return self

    def partial_fit(self, X: Table = None, y: object = None, sample_weight: Weights = None) -> Self:
        """Add rows to the tree. Without `X`, only group the subclusters again.

        On a long stream, keep ``n_clusters=None`` and ``compute_labels=False``. Set `n_clusters`
        at the end and call this once more without `X`.
        """
        if X is None:
            self._check_fitted()
            self._keep_subclusters(self.subcluster_centers_, self.subcluster_weights_)
        elif self.__sklearn_is_fitted__():
            self._add(self._new_points(X), sample_weight, self._tree)
        else:
            self.fit(X, sample_weight=sample_weight)
        return self

    def predict(self, X: Table) -> IntArray:
        """For each row of `X`, the label of the nearest subcluster."""
        return self._label(self._new_points(X))

    def transform(self, X: Table) -> Table:
        """The distance from each row of `X` to each subcluster's centre."""
        points = self._new_points(X)
        float32 = points.dtype == np.float32
        return distances_between(points, self._centers(), _EUCLIDEAN, self.n_jobs, float32=float32)

    def _add(
        self,
        points: FloatArray,
        sample_weight: Weights,
        tree: tuple[Int32Array | None, Float64Array | None],
    ) -> None:
        with progress_bar(self.verbose, "Birch") as progress:
            centers, weights, links, features = _core.birch(
                X=points,
                links=tree[0],
                features=tree[1],
                threshold=self.threshold,
                branching_factor=self.branching_factor,
                sample_weight=as_weights(sample_weight, len(points)),
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self._keep_subclusters(centers.reshape(len(weights), -1), weights)
        self._tree = links, features
        self.__dict__.pop("labels_", None)
        if self.compute_labels:
            self.labels_ = self._label(points)

    def _keep_subclusters(self, centers: Float64Array, weights: Float64Array) -> None:
        self.subcluster_labels_ = self._group(centers, weights).astype(np.intp)
        self.subcluster_centers_, self.subcluster_weights_ = centers, weights
        self._n_features_out = len(centers)

    def _group(self, centers: Float64Array, weights: Float64Array) -> Table:
        if self.n_clusters is None:
            return np.arange(len(centers))
        if hasattr(self.n_clusters, "fit_predict"):
            return np.asarray(clone(self.n_clusters).fit_predict(centers))
        return ward_groups(centers, weights, self.n_clusters, self.n_jobs, "lower the threshold")

    def _centers(self) -> FloatArray:
        return as_matrix(self.subcluster_centers_, "subcluster_centers_")

    def _label(self, points: FloatArray) -> IntArray:
        centers = self._centers()
        shared: dict[str, Any] = {"metric": _EUCLIDEAN, "n_jobs": self.n_jobs, "progress": None}
        numbers = np.arange(len(centers), dtype=np.int32)
        predictor = _core.nearest_predictor(X=centers, labels=numbers, sample_weight=None, **shared)
        nearest = _core.nearest_predict(X=points, training=centers, predictor=predictor, **shared)
        return self.subcluster_labels_[nearest]
