"""scikit-learn's estimator contract, kept cheap for plain arrays."""

from __future__ import annotations

import warnings
from functools import partial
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

from botrys._data import as_data
from botrys._input import as_matrix, is_frame
from botrys._items import Items
from botrys._types import Data, FloatArray, Metric, Table, Weights

#: What n_init="auto" means where the starts are not already well spread or fixed.
_RANDOM_RESTARTS = 10


class Estimator(BaseEstimator):
    """An estimator that remembers the columns of its fit."""

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _metric: Metric
    #: False after a fit on series or strings of any length.
    _has_columns = True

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

    def _record(self, X: Table, data: Data, metric: Metric) -> None:
        """Keeps what `_new_data` needs."""
        self._record_columns(X, len(X.columns) if is_frame(X) else data.shape[1])
        self._metric = metric
        self._has_columns = not isinstance(data, Items) or data.columns is not None

    def _new_data(self, X: Table) -> Data:
        self._check_fitted()
        check = partial(self._check_columns, X) if self._has_columns else None
        data = as_data(X, self._metric, "X", check)
        if isinstance(data, Items) and is_frame(X) and "feature_names_in_" in self.__dict__:
            self._check_columns(X, len(X.columns))
        return data

    def _check_columns(self, X: Table, n_columns: int) -> None:
        """Raises unless `X` has the columns of the fit."""
        if (
            n_columns != self.n_features_in_
            or "feature_names_in_" in self.__dict__
            or (type(X) is not np.ndarray and is_frame(X))
        ):
            try:
                validate_data(self, X, reset=False, skip_check_array=True)
            except ValueError as error:
                raise ValueError(f"{error}{self._difference(X)}") from None

    def _difference(self, X: Table) -> str:
        """What scikit-learn's message about other columns leaves out."""
        names = getattr(self, "feature_names_in_", ())
        given = X.columns if is_frame(X) else ()
        for j, (name, fitted) in enumerate(zip(given, names, strict=False)):
            if isinstance(name, str) and name != fitted:
                return f"Column {j} is {name!r}, and was {fitted!r}."
        is_series = getattr(self, "_metric", Metric("")).kind == "dtw"
        return " Give series of other lengths as a list." if is_series else ""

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
        return self.labels_ if hasattr(self, "labels_") else self.predict(X)


def count_runs(n_init: int | str, is_random: bool) -> int:
    """What `n_init` means, for starts that are drawn at random or are not."""
    if isinstance(n_init, str) and n_init == "auto":
        return _RANDOM_RESTARTS if is_random else 1
    if not isinstance(n_init, int | np.integer) or n_init < 1:
        raise ValueError(f"n_init must be 'auto' or an integer of at least 1, not {n_init!r}")
    return n_init


def warn_if_fewer(found: int, n_clusters: int, stacklevel: int = 3) -> None:
    """Warns if the data had fewer different clusters than were asked for."""
    if found < n_clusters:
        warnings.warn(
            f"Found only {found} distinct clusters for n_clusters={n_clusters}: X probably has "
            "fewer distinct rows than that",
            ConvergenceWarning,
            stacklevel=stacklevel,
        )


def warn_if_few_rows(points: FloatArray, n_clusters: int, stacklevel: int) -> None:
    """The same for soft clusters, which need not each be the likeliest of some row."""
    distinct: set[bytes] = set()
    for row in points:
        distinct.add(row.tobytes())
        if len(distinct) >= n_clusters:
            return
    warn_if_fewer(len(distinct), n_clusters, stacklevel + 2)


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

    def _finish_fit(self, n_clusters_found: int, stacklevel: int = 4) -> Self:
        self._n_features_out = int(self.n_clusters)
        warn_if_fewer(n_clusters_found, self.n_clusters, stacklevel)
        return self
