"""Estimators that place new points by searching their training rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from botrys._distance import MetricLike, as_data, as_metric
from botrys._estimators.base import Clusterer
from botrys._input import as_matrix
from botrys._options import check_choice
from botrys._types import (
    FloatArray,
    IntArray,
    Metric,
    SparseRows,
    Table,
)


class IndexedClusterer(Clusterer):
    """Keeps a copy of the training points, and the core's index of them."""

    labels_: IntArray
    n_jobs: int | None

    def _keep(
        self,
        X: Table,
        data: FloatArray | SparseRows,
        metric: Metric,
        predictor: dict[str, NDArray[Any]],
    ) -> None:
        self._metric = metric
        self._predictor = predictor
        self._points: FloatArray | None = None
        if isinstance(data, np.ndarray) and not metric.precomputed:
            converted = isinstance(X, list | tuple) or (
                isinstance(X, np.ndarray) and not np.may_share_memory(X, data)
            )
            self._points = data if converted else data.copy()

    def _queries(self, X: Table) -> dict[str, Any]:
        """The keywords with which the core places the rows of `X`."""
        self._check_fitted()
        data = as_data(X, self._metric)
        self._check_columns(X, data.shape[1])
        return self._placing(data)

    def _placing(self, data: FloatArray | SparseRows) -> dict[str, Any]:
        return {
            "X": data,
            "training": None if self._points is None else as_matrix(self._points),
            "predictor": self._predictor,
            "metric": self._metric,
            "n_jobs": self.n_jobs,
            "progress": None,
        }


class DensityClusterer(IndexedClusterer):
    """Reads points, or distances that may be sparse."""

    metric: MetricLike
    metric_params: Mapping[str, Any] | None
    algorithm: str

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.pairwise
        return tags

    def _read(self, X: Table, p: float | None) -> tuple[FloatArray | SparseRows, Metric]:
        check_choice("algorithm", self.algorithm, ("auto", "ball_tree", "kd_tree", "brute"))
        metric = as_metric(self.metric, p, self.metric_params)
        return as_data(X, metric), metric
