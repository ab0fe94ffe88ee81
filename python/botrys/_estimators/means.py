"""What k-means and its relatives share: their starts, and centres that are points."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._distance import distances_between
from botrys._estimators.base import CenterClusterer, count_runs
from botrys._input import as_matrix, as_weights
from botrys._options import as_random_state, as_seed, progress_bar
from botrys._types import (
    Data,
    Float64Array,
    FloatArray,
    Int32Array,
    Metric,
    RandomSource,
    Table,
    Weights,
)

Init: TypeAlias = str | ArrayLike | Callable[..., ArrayLike]
#: Centres, labels, inertia, iterations and clusters found, and then whatever a method adds.
Run: TypeAlias = tuple[Any, ...]


class MeansClusterer(CenterClusterer):
    """Places a row with the nearest of `cluster_centers_`."""

    cluster_centers_: FloatArray
    labels_: Int32Array
    init: Init
    n_init: int | str
    max_iter: int
    random_state: RandomSource
    n_jobs: int | None
    verbose: int
    _takes_sparse = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse
        return tags

    def predict(self, X: Table) -> Int32Array:
        """The cluster of each row of `X`, as an array of shape (n_samples,)."""
        return self._assign(self._new_data(X), None, with_inertia=False)[0]

    def score(self, X: Table, y: object = None, sample_weight: Weights = None) -> float:
        """Minus the inertia of `X` about the centres, so that higher is better."""
        points = self._new_data(X)
        weights = as_weights(sample_weight, points.shape[0])
        return -self._assign(points, weights, with_inertia=True)[1]

    def transform(self, X: Table) -> Table:
        """The distance from each row of `X` to each centre, of shape (n_samples, n_clusters)."""
        points = self._new_data(X)
        float32 = points.dtype == np.asarray(self.cluster_centers_).dtype == np.float32
        return distances_between(
            points, self._centers(), self._metric, self.n_jobs, float32=float32
        )

    def _solve(
        self, solver: Callable[..., Run], points: Data, sample_weight: Weights, **keywords: Any
    ) -> Run:
        """The run of lowest inertia."""
        weights = as_weights(sample_weight, points.shape[0])
        best = None
        with progress_bar(self.verbose, type(self).__name__) as progress:
            for init, n_init, seed in self._starts(points, keywords["n_clusters"]):
                run = solver(
                    X=points,
                    init=init,
                    n_init=n_init,
                    max_iter=self.max_iter,
                    seed=seed,
                    sample_weight=weights,
                    n_jobs=self.n_jobs,
                    progress=progress,
                    **keywords,
                )
                if best is None or run[2] < best[2]:
                    best = run
        assert best is not None
        return best

    def _starts(self, points: Data, n_clusters: int) -> Iterator[tuple[str | FloatArray, int, int]]:
        """The init, n_init and seed of each call to the core."""
        init = self.init
        n_init = self._count_runs(init == "random" if isinstance(init, str) else callable(init))
        if isinstance(init, str):
            yield init, n_init, as_seed(self.random_state)
        elif callable(init):
            random_state = as_random_state(self.random_state)
            for _ in range(n_init):
                centers = init(points, n_clusters, random_state=random_state)
                yield as_matrix(centers, "init"), 1, as_seed(self.random_state)
        else:
            if n_init > 1:
                message = f"n_init={n_init} is ignored: given centres make every run the same"
                warnings.warn(message, RuntimeWarning, stacklevel=4)
            yield as_matrix(init, "init"), 1, as_seed(self.random_state)

    def _count_runs(self, is_random: bool) -> int:
        return count_runs(self.n_init, is_random)

    def _keep_run(self, X: Table, points: Data, run: Run, metric: str = "euclidean") -> Self:
        centers, self.labels_, self.inertia_, self.n_iter_, n_clusters_found = run[:5]
        self._record(X, points, Metric(metric))
        self._keep_centers(centers, points)
        return self._finish_fit(n_clusters_found, stacklevel=5)

    def _keep_centers(self, centers: Float64Array, points: Data) -> None:
        self._unrounded_centers = centers.reshape(-1, points.shape[1])
        self.cluster_centers_ = self._unrounded_centers.astype(points.dtype, copy=False)
        rounded = self.cluster_centers_ is not self._unrounded_centers
        self._rounded_bytes = bytearray(self.cluster_centers_.data if rounded else b"")
        self._n_features_out = len(self.cluster_centers_)

    def _centers(self) -> FloatArray:
        """`cluster_centers_`, unrounded if it is still as `fit` left it."""
        public = as_matrix(self.cluster_centers_, "cluster_centers_")
        exact = self._unrounded_centers
        if public is exact or public.dtype != np.float32 or public.shape != exact.shape:
            return public
        return exact if self._rounded_bytes == public.data else public

    def _assign(
        self, points: Data, weights: Float64Array | None, *, with_inertia: bool
    ) -> tuple[Int32Array, float]:
        return _core.kmeans_predict(
            X=points,
            cluster_centers_=self._centers(),
            spherical=self._metric.kind == "cosine",
            with_inertia=with_inertia,
            sample_weight=weights,
            n_jobs=self.n_jobs,
            progress=None,
        )
