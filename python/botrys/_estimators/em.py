"""What the mixtures share: the options of EM, and prediction."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import DensityMixin
from sklearn.exceptions import ConvergenceWarning

from botrys import _core
from botrys._estimators.base import Estimator, warn_if_few_rows
from botrys._estimators.gaussians import Layout, flat
from botrys._input import as_start_labels, as_weights
from botrys._options import as_random_state, as_seed, progress_bar
from botrys._types import Float64Array, FloatArray, IntArray, RandomSource, Table, Weights


class Mixture(DensityMixin, Estimator):
    """An estimator whose components each take a share of every row."""

    n_components: int
    covariance_type: str
    tol: float
    reg_covar: float | None
    max_iter: int
    n_init: int
    init_params: str | ArrayLike
    random_state: RandomSource
    verbose: int
    n_jobs: int | None

    labels_: IntArray
    converged_: bool
    n_iter_: int
    lower_bound_: float
    lower_bounds_: list[float]
    #: What replaces the logarithms of the weights in predictions, if anything does.
    _log_weights: Float64Array | None = None

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Fit the mixture."""
        raise NotImplementedError

    def fit_predict(self, X: Table, y: object = None, sample_weight: Weights = None) -> IntArray:
        """Call `fit` with these arguments and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Table) -> IntArray:
        """The likeliest component of each row of `X`."""
        return self._predict(X)[0].astype(np.intp)

    def predict_proba(self, X: Table) -> Float64Array:
        """The probability of each component for each row, of shape (n_samples, n_components)."""
        return self._predict(X, with_probabilities=True)[3]

    def score_samples(self, X: Table) -> Float64Array:
        """The logarithm of the density at each row of `X`."""
        return self._predict(X)[1]

    def score(self, X: Table, y: object = None, sample_weight: Weights = None) -> float:
        """The mean of `score_samples`."""
        densities = self.score_samples(X)
        weights = counts_of(sample_weight, len(densities))
        return float(np.sum(densities * weights) / weights.sum())

    def _views(self) -> list[tuple[Float64Array, Float64Array, Float64Array]]:
        raise NotImplementedError

    def _predict(self, X: Table, *, with_probabilities: bool = False) -> _core._MixturePrediction:
        points, views = self._new_points(X), self._views()
        labels, densities, certainties, probabilities = _core.mixture_predict(
            X=points,
            views=views,
            log_weights=self._log_weights,
            with_probabilities=with_probabilities,
            n_jobs=self.n_jobs,
            progress=None,
        )
        return labels, densities, certainties, probabilities.reshape(-1, len(views[0][0]))

    def _solve(
        self,
        solver: Callable[..., tuple[Any, ...]],
        points: FloatArray,
        sample_weight: Weights,
        **keywords: Any,
    ) -> tuple[Any, ...]:
        """Runs the core, keeps its record of the run, and returns the rest."""
        init = self.init_params
        if not isinstance(init, str):
            init = as_start_labels(init, "init_params", self.n_components)
        options = {
            "n_components": self.n_components,
            "covariance_type": self.covariance_type,
            "tol": self.tol,
            "reg_covar": self.reg_covar,
            "max_iter": self.max_iter,
            "n_init": self.n_init,
            "init_params": init,
            "weights_init": None,
            "means_init": None,
            "precisions_init": None,
            "seed": as_seed(self.random_state),
            "sample_weight": as_weights(sample_weight, len(points)),
            "n_jobs": self.n_jobs,
        }
        with progress_bar(self.verbose, type(self).__name__) as progress:
            (labels, bounds, self.converged_), *rest = solver(
                X=points, progress=progress, **options | keywords
            )
        self.labels_ = labels.astype(np.intp)
        self.lower_bounds_ = bounds.tolist()
        self.n_iter_ = len(bounds)
        self.lower_bound_ = self.lower_bounds_[-1] if self.n_iter_ else -np.inf
        return tuple(rest)

    def _finish_fit(self, points: FloatArray) -> Self:
        if not np.bincount(self.labels_, minlength=self.n_components).all():
            warn_if_few_rows(points, self.n_components, stacklevel=3)
        if self.n_iter_ and not self.converged_:
            message = f"EM did not converge in {self.n_iter_} iterations: raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self


class SingleMixture(Mixture):
    """One mixture over all of the columns."""

    warm_start: bool
    weights_: Float64Array
    means_: Float64Array
    covariances_: Float64Array
    precisions_: Float64Array
    precisions_cholesky_: Float64Array
    _layout: Layout

    def sample(self, n_samples: int = 1) -> tuple[Float64Array, IntArray]:
        """Random rows from the mixture, and the component of each, in the components' order."""
        self._check_fitted()
        if not isinstance(n_samples, int | np.integer) or n_samples < 1:
            raise ValueError(f"n_samples must be an integer of at least 1, not {n_samples!r}")
        layout = self._layout
        random = as_random_state(self.random_state)
        counts = random.multinomial(n_samples, self.weights_)
        covariances = layout.for_core(self.covariances_, "covariances_")
        parts = []
        for count, mean, covariance in zip(
            counts, self.means_, covariances.reshape(layout.k, layout.d, -1), strict=True
        ):
            noise = random.standard_normal((count, layout.d))
            if layout.is_diagonal:
                parts.append(mean + noise * np.sqrt(covariance.T))
            else:
                parts.append(mean + noise @ np.linalg.cholesky(covariance).T)
        return np.vstack(parts), np.arange(layout.k).repeat(counts)

    def _continues(self) -> bool:
        return bool(self.warm_start) and self.__sklearn_is_fitted__()

    def _start(
        self,
        d: int,
        weights: ArrayLike | None,
        means: ArrayLike | None,
        precisions: ArrayLike | None,
    ) -> dict[str, Any]:
        """The core's keywords for a start from these, or else from the last fit."""
        start: dict[str, Any] = {}
        if self._continues():
            if self._layout != (self.covariance_type, self.n_components, d):
                raise ValueError(
                    "warm_start needs the n_components and covariance_type of the last fit"
                )
            weights, means, precisions = self.weights_, self.means_, self.precisions_
            start = {"n_init": 1, "init_params": "kmeans"}
        k = self.n_components
        if weights is not None:
            start["weights_init"] = flat(weights, "weights_init", (k,))
        if means is not None:
            start["means_init"] = flat(means, "means_init", (k, d))
        if precisions is not None:
            layout = Layout(self.covariance_type, k, d)
            start["precisions_init"] = layout.for_core(precisions, "precisions_init")
        return start

    def _keep_gaussians(self, X: Table, d: int, arrays: tuple[Float64Array, ...]) -> None:
        self._record_columns(X, d)
        self._layout = Layout(self.covariance_type, int(self.n_components), d)
        (
            self.weights_,
            self.means_,
            self.covariances_,
            self.precisions_cholesky_,
            self.precisions_,
        ) = self._layout.shown_gaussians(arrays)

    def _views(self) -> list[tuple[Float64Array, Float64Array, Float64Array]]:
        return [self._layout.for_prediction(self.weights_, self.means_, self.precisions_cholesky_)]


def counts_of(sample_weight: Weights, n_rows: int) -> Float64Array:
    """Checked weights, for sums that are taken outside the core."""
    weights = as_weights(1 if sample_weight is None else sample_weight, n_rows)
    assert weights is not None
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("there must be rows whose weights are finite, not negative and not all 0")
    return weights
