"""Estimators that place a new row with the nearest of their centres, under any metric."""

from __future__ import annotations

import numpy as np

from botrys import _core
from botrys._data import alike
from botrys._distance import distances_between
from botrys._estimators.base import CenterClusterer
from botrys._input import as_weights
from botrys._types import Data, Float64Array, Int32Array, IntArray, Metric, Table, Weights


class MetricCenterClusterer(CenterClusterer):
    """Its metric is `_metric`."""

    labels_: IntArray
    n_jobs: int | None

    def predict(self, X: Table) -> IntArray:
        """The nearest centre of each row of `X`, as an array of shape (n_samples,)."""
        return self._assign(self._new_data(X), None)[0].astype(np.intp)

    def score(self, X: Table, y: object = None, sample_weight: Weights = None) -> float:
        """Minus the inertia of `X` about the centres, so that higher is better."""
        return -self._assign(self._new_data(X), sample_weight)[1]

    def transform(self, X: Table) -> Table:
        """The distance from each row of `X` to each centre, of shape (n_samples, n_clusters)."""
        return distances_between(self._new_data(X), self._centers(), self._metric, self.n_jobs)

    def _centers(self) -> Data:
        """As the core reads them."""
        raise NotImplementedError

    def _assign(self, data: Data, sample_weight: Weights) -> tuple[Int32Array, float]:
        weights = as_weights(sample_weight, data.shape[0])
        return nearest_centers(data, self._centers(), self._metric, weights, self.n_jobs)


def nearest_centers(
    data: Data, centers: Data, metric: Metric, weights: Float64Array | None, n_jobs: int | None
) -> tuple[Int32Array, float]:
    """Each row's nearest centre, and the weighted sum of the distances to those."""
    data, centers = alike(data, centers)
    return _core.kmedoids_predict(
        X=data,
        centers=centers,
        medoids=None,
        metric=metric,
        sample_weight=weights,
        n_jobs=n_jobs,
        progress=None,
    )
