"""scikit-learn's estimator contract, kept cheap for plain arrays."""

from __future__ import annotations

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.validation import validate_data

from botrys._input import as_matrix, is_frame
from botrys._types import FloatArray, SparseRows, Table, Weights


class Clusterer(ClusterMixin, BaseEstimator):
    """An estimator whose `fit` takes weights and sets `labels_`."""

    labels_: NDArray[np.signedinteger[Any]]
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def fit_predict(
        self, X: Table, y: object = None, sample_weight: Weights = None
    ) -> NDArray[np.signedinteger[Any]]:
        """Call `fit` with these arguments and return `labels_`."""
        self.fit(X, sample_weight=sample_weight)
        return self.labels_

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = getattr(self, "metric", None) == "precomputed"
        tags.input_tags.positive_only = tags.input_tags.pairwise
        return tags

    def _record_columns(self, X: Table, data: FloatArray | SparseRows) -> None:
        """Notes the columns of `X`, of which `data` is the converted form."""
        if is_frame(X):
            validate_data(self, X, reset=True, skip_check_array=True)
        else:
            self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_ = data.shape[1]

    def _check_columns(self, X: Table, data: FloatArray | SparseRows) -> None:
        """Raises unless `X` has the columns of the fit."""
        if (
            data.shape[1] != self.n_features_in_
            or "feature_names_in_" in self.__dict__
            or (X is not data and is_frame(X))
        ):
            validate_data(self, X, reset=False, skip_check_array=True)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")


class CenterClusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """A clusterer with one centre a cluster, whose `transform` gives the distances to them."""

    n_clusters: int
    inertia_: float
    n_iter_: int

    def fit_transform(self, X: Table, y: object = None, sample_weight: Weights = None) -> Table:
        """Call `fit` with these arguments and return `transform(X)`."""
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _queries(self, X: Table) -> FloatArray:
        self._check_fitted()
        data = as_matrix(X)
        self._check_columns(X, data)
        return data

    def _finish_fit(self, n_clusters_found: int) -> Self:
        self._n_features_out = int(self.n_clusters)
        if n_clusters_found < self.n_clusters:
            warnings.warn(
                f"Found only {n_clusters_found} distinct clusters for n_clusters={self.n_clusters}:"
                " X probably has fewer distinct rows than that",
                ConvergenceWarning,
                stacklevel=3,
            )
        return self
