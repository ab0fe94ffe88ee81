"""Mini-batch k-means."""

from __future__ import annotations

from typing import Any, Self

from botrys import _core
from botrys._estimators.base import warn_if_few_rows
from botrys._estimators.means import Init, MeansClusterer, Run
from botrys._input import as_points, as_weights
from botrys._options import as_seed
from botrys._types import Data, Float64Array, Metric, RandomSource, Table, Weights

_RANDOM_STARTS = 3


class MiniBatchKMeans(MeansClusterer):
    """k-means from small random batches (Sculley, 2010), or from data that comes in parts.

    Its inertia is a little above that of `KMeans`. It takes dense or sparse rows.

    Parameters
    ----------
    n_clusters, init, verbose, random_state, n_jobs
        As in `KMeans`.
    max_iter : int, default=100
        The most passes' worth of rows.
    batch_size : int, default=1024
        The rows in a batch.
    compute_labels : bool, default=True
        Whether to label all rows at the end. If not, `inertia_` is estimated from the batches.
    tol : float, default=0.0
        Stop when the summed squared movement of the centres is at most `tol` times the mean
        variance of the columns. 0 sets no such limit.
    max_no_improvement : int or None, default=10
        Stop after this many batches in turn that do not lower the smoothed inertia.
    init_size : int, optional
        The rows that starts are chosen from; three batches by default.
    n_init : int or "auto", default="auto"
        The number of starts, of which the best is run. "auto" is 3 for "random" and for a
        callable, and otherwise 1.
    reassignment_ratio : float, default=0.01
        A centre with less than this share of the busiest one's weight moves to another row.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_features_in_, feature_names_in_
        As in `KMeans`. After `partial_fit`, the labels and inertia are those of the last part.
    n_steps_ : int
        The number of batches.
    n_iter_ : int
        The passes' worth of rows in them, rounded up.

    Examples
    --------
    >>> import botrys
    >>> km = botrys.MiniBatchKMeans(2, init=[[0], [10]])
    >>> for part in ([[0], [10]], [[2], [14]]):
    ...     km = km.partial_fit(part)
    >>> km.cluster_centers_.ravel()
    array([ 1., 12.])
    """

    _takes_sparse = True
    n_steps_: int
    _counts: Float64Array
    _waited: int

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        max_iter: int = 100,
        batch_size: int = 1024,
        verbose: int = 0,
        compute_labels: bool = True,
        random_state: RandomSource = None,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        init_size: int | None = None,
        n_init: int | str = "auto",
        reassignment_ratio: float = 0.01,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.verbose = verbose
        self.compute_labels = compute_labels
        self.random_state = random_state
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.init_size = init_size
        self.n_init = n_init
        self.reassignment_ratio = reassignment_ratio
        self.n_jobs = n_jobs

    def fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Find the centres. The arguments are those of `KMeans.fit`."""
        points = as_points(X)
        run = self._solve(_core.minibatch_kmeans, points, sample_weight, **self._options())
        self._record(X, points, Metric("euclidean"))
        self._keep_state(run, points)
        n_rows = points.shape[0]
        self.n_iter_ = -(-self.n_steps_ * min(self.batch_size, n_rows) // n_rows)
        warn_if_few_rows(self._unrounded_centers, self.n_clusters, stacklevel=2)
        return self

    def partial_fit(self, X: Table, y: object = None, sample_weight: Weights = None) -> Self:
        """Move the centres by one batch, which is all of `X`. The first part chooses the start."""
        if not self.__sklearn_is_fitted__():
            points = as_points(X)
            state = {"cluster_centers_": None, "counts": None, "n_steps": 0, "waited": 0}
            run = self._solve(
                _core.minibatch_step, points, sample_weight, **state, **self._options()
            )
            self._record(X, points, Metric("euclidean"))
        else:
            points = self._new_data(X)
            run = _core.minibatch_step(
                X=points,
                cluster_centers_=self._centers(),
                counts=self._counts,
                n_steps=self.n_steps_,
                waited=self._waited,
                init="random",
                n_init=1,
                max_iter=self.max_iter,
                seed=as_seed(self.random_state),
                sample_weight=as_weights(sample_weight, points.shape[0]),
                n_jobs=self.n_jobs,
                progress=None,
                **self._options(),
            )
        self._keep_state(run, points)
        return self

    def _options(self) -> dict[str, Any]:
        return {
            "n_clusters": self.n_clusters,
            "tol": self.tol,
            "batch_size": self.batch_size,
            "max_no_improvement": self.max_no_improvement,
            "init_size": self.init_size,
            "reassignment_ratio": self.reassignment_ratio,
            "compute_labels": self.compute_labels,
        }

    def _count_runs(self, is_random: bool) -> int:
        count = super()._count_runs(is_random)
        return min(count, _RANDOM_STARTS) if self.n_init == "auto" else count

    def _keep_state(self, run: Run, points: Data) -> None:
        centers, self.labels_, self.inertia_, self._counts, self.n_steps_, self._waited = run
        self._keep_centers(centers, points)
        if not self.compute_labels:
            del self.labels_
