"""The self-organising map."""

from __future__ import annotations

from typing import Self

import numpy as np

from botrys import _core
from botrys._estimators.means import MeansClusterer
from botrys._estimators.regroup import ward_groups
from botrys._input import as_matrix, as_weights
from botrys._options import as_seed, progress_bar
from botrys._types import Float64Array, Int32Array, Metric, RandomSource, Table, Weights


class SelfOrganizingMap(MeansClusterer):
    """A grid of centres, called units, whose neighbours are alike (Kohonen, 1990).

    It is the batch method. Units are numbered row after row.

    Parameters
    ----------
    n_rows, n_columns : int, default=10
        The size of the grid.
    topology : {"rectangular", "hexagonal"}, default="rectangular"
        Whether a unit has four neighbours or six.
    n_clusters : int, optional
        Group the units into this many clusters, by Ward's method. By default each is a cluster.
    initial_sigma : float, optional
        The width of the Gaussian neighbourhood in the first epoch, in steps of the grid. By default
        it is half the longer side.
    final_sigma : float, default=0.5
        Its width in the last. More gives a smoother map, and less a closer fit.
    n_epochs : int, default=20
        The passes over the rows.
    init : {"pca", "random"}, default="pca"
        Start on the plane of the first two principal components, or from random rows.
    random_state, n_jobs, verbose
        As in `KMeans`.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_units, n_features)
        The units.
    positions_ : ndarray of shape (n_units, 2)
        Their places in the plane, for drawing.
    u_matrix_ : ndarray of shape (n_rows, n_columns)
        Each unit's mean distance to its neighbours. Ridges lie between clusters.
    unit_labels_ : ndarray of shape (n_units,)
        The cluster of each unit.
    best_units_, labels_ : ndarray of shape (n_samples,)
        The nearest unit of each row, and that unit's cluster.
    inertia_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys, numpy as np
    >>> som = botrys.SelfOrganizingMap(1, 4).fit(np.arange(8.0)[:, None])
    >>> som.best_units_
    array([0, 0, 1, 1, 2, 2, 3, 3], dtype=int32)
    """

    positions_: Float64Array
    u_matrix_: Float64Array
    unit_labels_: Int32Array
    best_units_: Int32Array
    n_clusters: int | None  # type: ignore[assignment]

    def __init__(
        self,
        n_rows: int = 10,
        n_columns: int = 10,
        *,
        topology: str = "rectangular",
        n_clusters: int | None = None,
        initial_sigma: float | None = None,
        final_sigma: float = 0.5,
        n_epochs: int = 20,
        init: str = "pca",
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_rows = n_rows
        self.n_columns = n_columns
        self.topology = topology
        self.n_clusters = n_clusters
        self.initial_sigma = initial_sigma
        self.final_sigma = final_sigma
        self.n_epochs = n_epochs
        self.init = init
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Fit the map. The arguments are those of `KMeans.fit`, but `X` is dense."""
        points = as_matrix(X)
        weights = as_weights(sample_weight, len(points))
        with progress_bar(self.verbose, "SelfOrganizingMap") as progress:
            centers, best, inertia, n_iter, _, positions, heights = _core.self_organizing_map(
                X=points,
                n_rows=self.n_rows,
                n_columns=self.n_columns,
                topology=self.topology,
                initial_sigma=self.initial_sigma,
                final_sigma=self.final_sigma,
                n_epochs=self.n_epochs,
                init=self.init,
                seed=as_seed(self.random_state),
                sample_weight=weights,
                n_jobs=self.n_jobs,
                progress=progress,
            )
        self.unit_labels_ = self._group(centers.reshape(len(heights), -1), best, weights)
        self._record(X, points, Metric("euclidean"))
        self._keep_centers(centers, points)
        self.best_units_, self.inertia_, self.n_iter_ = best, inertia, n_iter
        self.labels_ = self.unit_labels_[best]
        self.positions_ = positions.reshape(-1, 2)
        self.u_matrix_ = heights.reshape(self.n_rows, self.n_columns)
        return self

    def best_units(self, X: Table) -> Int32Array:
        """The nearest unit of each row of `X`."""
        return super().predict(X)

    def predict(self, X: Table) -> Int32Array:
        """The cluster of that unit."""
        units = self.best_units(X)
        return self.unit_labels_[units]

    def _group(
        self, units: Float64Array, best: Int32Array, weights: Float64Array | None
    ) -> Int32Array:
        if self.n_clusters is None:
            return np.arange(len(units), dtype=np.int32)
        hits = np.bincount(best, weights, len(units)).astype(float)
        used = hits > 0
        cure = "no more units have rows; take a larger map, or remove far outliers"
        groups = ward_groups(units[used], hits[used], self.n_clusters, self.n_jobs, cure)
        nearest_used, _ = _core.kmeans_predict(
            X=units,
            cluster_centers_=units[used],
            spherical=False,
            with_inertia=False,
            sample_weight=None,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return groups[nearest_used]
