"""Medoids of many rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from botrys import _core
from botrys._estimators.medoid import MedoidClusterer
from botrys._metric import MetricLike
from botrys._types import RandomSource, Table, Weights


class CLARA(MedoidClusterer):
    """CLARA: of the medoids of several samples, those that suit all rows best.

    Time and memory are linear in the rows (Kaufman and Rousseeuw, 1990). Each sample includes the
    best medoids so far. A cluster too small to be in a sample may be missed.

    Parameters
    ----------
    n_clusters, metric, p, metric_params, random_state, n_jobs, verbose
        As in `KMedoids`.
    n_sampling : int, optional
        The rows in a sample. By default it is ``sqrt(n_samples * n_clusters)``, but from 400 to
        2,000, and at least ``80 + 4 * n_clusters``.
    n_sampling_iter : int, default=5
        The number of samples.

    Attributes
    ----------
    medoid_indices_, cluster_centers_, labels_, inertia_, n_iter_
        As in `KMedoids`.
    n_features_in_, feature_names_in_
        Likewise.

    Examples
    --------
    >>> import botrys
    >>> X = [[i % 3 + 100 * (i % 2)] for i in range(6000)]
    >>> sorted(botrys.CLARA(2, random_state=0).fit(X).cluster_centers_.tolist())
    [[1.0], [101.0]]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: MetricLike = "euclidean",
        p: float | None = None,
        metric_params: Mapping[str, Any] | None = None,
        n_sampling: int | None = None,
        n_sampling_iter: int = 5,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.n_sampling = n_sampling
        self.n_sampling_iter = n_sampling_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the medoids. The arguments are those of `KMedoids.fit`."""
        return self._fit(
            _core.clara,
            X,
            sample_weight,
            n_sampling=self.n_sampling,
            n_sampling_iter=self.n_sampling_iter,
        )


class CLARANS(MedoidClusterer):
    """CLARANS: medoids that are swapped with random rows until many in turn bring no gain.

    Every swap is judged on all rows (Ng and Han, 2002), so it is slower than `CLARA` and misses
    fewer small clusters. Memory, and the time of a try, are linear in the rows.

    Parameters
    ----------
    n_clusters, metric, p, metric_params, random_state, n_jobs, verbose
        As in `KMedoids`.
    n_init : int, default=2
        The number of runs, of which the one with the lowest inertia is kept.
    max_neighbors : int, default=250
        A run ends when this many rows in turn would improve on none of the medoids.

    Attributes
    ----------
    medoid_indices_, cluster_centers_, labels_, inertia_, n_iter_
        As in `KMedoids`.
    n_features_in_, feature_names_in_
        Likewise.

    Examples
    --------
    >>> import botrys
    >>> words = ["cat", "hat", "cot", "spring", "string", "sprint"]
    >>> botrys.CLARANS(2, metric="levenshtein", random_state=0).fit(words).cluster_centers_
    ['cat', 'spring']
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: MetricLike = "euclidean",
        p: float | None = None,
        metric_params: Mapping[str, Any] | None = None,
        n_init: int = 2,
        max_neighbors: int = 250,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.n_init = n_init
        self.max_neighbors = max_neighbors
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the medoids. The arguments are those of `KMedoids.fit`."""
        return self._fit(
            _core.clarans, X, sample_weight, n_init=self.n_init, max_neighbors=self.max_neighbors
        )
