"""k-means under constraints."""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import Self

from numpy.typing import ArrayLike

from botrys import _core
from botrys._estimators.means import Init, MeansClusterer
from botrys._input import as_indices, as_matrix
from botrys._types import Int32Array, RandomSource, Table, Weights


class COPKMeans(MeansClusterer):
    """k-means in which given pairs of rows must, or cannot, share a cluster.

    This is COP-k-means (Wagstaff et al., 2001). Every constraint holds in `labels_`, or else `fit`
    raises an error that names a pair. `predict` knows no constraints: it gives the nearest centre.

    Parameters
    ----------
    n_clusters, init, n_init, max_iter, tol, random_state, n_jobs, verbose
        As in `KMeans`.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.

    Examples
    --------
    >>> import botrys
    >>> km = botrys.COPKMeans(2, init=[[0], [9]])
    >>> km.fit_predict([[0], [1], [3], [8], [9]], cannot_link=[(0, 2)])
    array([0, 0, 1, 1, 1], dtype=int32)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: RandomSource = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self,
        X: Table,
        y: object = None,
        sample_weight: Weights = None,
        *,
        must_link: ArrayLike | None = None,
        cannot_link: ArrayLike | None = None,
    ) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X, y, sample_weight
            As in `KMeans.fit`, but `X` is dense.
        must_link, cannot_link : array-like of shape (n_pairs, 2), optional
            Pairs of row numbers, counted from 0.

        Returns
        -------
        COPKMeans
            This estimator.
        """
        points = as_matrix(X)
        run = self._solve(
            _core.cop_kmeans,
            points,
            sample_weight,
            n_clusters=self.n_clusters,
            tol=self.tol,
            must_link=_as_pairs(must_link, "must_link"),
            cannot_link=_as_pairs(cannot_link, "cannot_link"),
        )
        return self._keep_run(X, points, run)

    def fit_predict(
        self,
        X: Table,
        y: object = None,
        sample_weight: Weights = None,
        *,
        must_link: ArrayLike | None = None,
        cannot_link: ArrayLike | None = None,
    ) -> Int32Array:
        """Call `fit` with these arguments and return `labels_`."""
        return self.fit(X, y, sample_weight, must_link=must_link, cannot_link=cannot_link).labels_

    def fit_transform(
        self, X: Table, y: object = None, sample_weight: Weights = None, **links: ArrayLike | None
    ) -> Table:
        """Call `fit` with these arguments and return `transform(X)`."""
        return self.fit(X, y, sample_weight, **links).transform(X)


def _as_pairs(value: ArrayLike | None, name: str) -> Int32Array | None:
    if value is None:
        return None
    pairs = as_indices(list(value) if isinstance(value, Set | Iterator) else value, name)
    if pairs.size == 0:
        return None
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(f"{name} must be pairs of row numbers, but has shape {pairs.shape}")
    return pairs
