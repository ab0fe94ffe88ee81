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
from botrys._types import FloatArray, Table, Weights


class Estimator(BaseEstimator):
    """An estimator that remembers the columns of its fit."""

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = getattr(self, "metric", None) == "precomputed"
        tags.input_tags.positive_only = tags.input_tags.pairwise
        return tags

    def _record_columns(self, X: Table, n_columns: int) -> None:
        if is_frame(X):
            validate_data(self, X, reset=True, skip_check_array=True)
        else:
            self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_ = n_columns

    def _check_columns(self, X: Table, n_columns: int) -> None:
        """Raises unless `X` has the columns of the fit."""
        if (
            n_columns != self.n_features_in_
            or "feature_names_in_" in self.__dict__
            or (type(X) is not np.ndarray and is_frame(X))
        ):
            validate_data(self, X, reset=False, skip_check_array=True)

    def _new_points(self, X: Table) -> FloatArray:
        self._check_fitted()
        data = as_matrix(X)
        self._check_columns(X, data.shape[1])
        return data

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")


class Clusterer(ClusterMixin, Estimator):
    """An estimator whose `fit` takes weights and sets `labels_`."""

    labels_: NDArray[np.signedinteger[Any]]

    def fit_predict(
        self, X: Table, y: object = None, sample_weight: Weights = None
    ) -> NDArray[np.signedinteger[Any]]:
        """Call `fit` with these arguments and return `labels_`."""
        self.fit(X, sample_weight=sample_weight)
        return self.labels_


def warn_if_fewer(found: int, n_clusters: int, stacklevel: int = 3) -> None:
    """Warns if the data had fewer different clusters than were asked for."""
    if found < n_clusters:
        warnings.warn(
            f"Found only {found} distinct clusters for n_clusters={n_clusters}: X probably has "
            "fewer distinct rows than that",
            ConvergenceWarning,
            stacklevel=stacklevel,
        )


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

    def _finish_fit(self, n_clusters_found: int) -> Self:
        self._n_features_out = int(self.n_clusters)
        warn_if_fewer(n_clusters_found, self.n_clusters, stacklevel=4)
        return self
