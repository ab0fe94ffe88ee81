"""Bisecting k-means."""

from __future__ import annotations

from typing import Self

from botrys import _core
from botrys._estimators.means import Init, MeansClusterer
from botrys._input import as_points
from botrys._options import check_choice
from botrys._types import Data, Float64Array, Int32Array, RandomSource, Table, Weights


class BisectingKMeans(MeansClusterer):
    """Bisecting k-means: split one cluster in two until there are enough (Steinbach et al., 2000).

    A row's cluster is the one it reaches by going to the nearer centre of each split, which is not
    always the nearest of all. It takes dense or sparse rows.

    Parameters
    ----------
    n_clusters, random_state, verbose, copy_x, n_jobs
        As in `KMeans`.
    init : {"random", "k-means++"}, default="random"
        The start of each split.
    n_init : int, default=1
        The runs of each split, of which the best is kept.
    max_iter, tol
        As in `KMeans`, for each split.
    algorithm : {"lloyd", "elkan"}, default="lloyd"
        A hint that never changes the result.
    bisecting_strategy : {"biggest_inertia", "largest_cluster"}, default="biggest_inertia"
        Which cluster to split next.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys
    >>> km = botrys.BisectingKMeans(3, random_state=0).fit([[0], [2], [20], [22], [90], [92]])
    >>> sorted(km.cluster_centers_.tolist())
    [[1.0], [21.0], [91.0]]
    """

    _takes_sparse = True

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "random",
        n_init: int = 1,
        random_state: RandomSource = None,
        max_iter: int = 300,
        verbose: int = 0,
        tol: float = 1e-4,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        bisecting_strategy: str = "biggest_inertia",
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.random_state = random_state
        self.max_iter = max_iter
        self.verbose = verbose
        self.tol = tol
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.bisecting_strategy = bisecting_strategy
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the clusters. The arguments are those of `KMeans.fit`."""
        check_choice("algorithm", self.algorithm, ("lloyd", "elkan"))
        check_choice("init", self.init, ("random", "k-means++"))
        points = as_points(X)
        run = self._solve(
            _core.bisecting_kmeans,
            points,
            sample_weight,
            n_clusters=self.n_clusters,
            tol=self.tol,
            bisecting_strategy=self.bisecting_strategy,
        )
        self._split_centers, self._split_next = run[5:]
        return self._keep_run(X, points, run)

    def _assign(
        self, points: Data, weights: Float64Array | None, *, with_inertia: bool
    ) -> tuple[Int32Array, float]:
        return _core.bisecting_predict(
            X=points,
            split_centers=self._split_centers,
            split_next=self._split_next,
            cluster_centers_=self._centers(),
            sample_weight=weights,
            n_jobs=self.n_jobs,
            progress=None,
        )
