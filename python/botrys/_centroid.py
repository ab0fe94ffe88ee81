"""Seeding for k-means."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._input import as_points, as_weights, is_sparse
from botrys._options import as_seed, progress_bar
from botrys._types import FloatArray, IntArray, RandomSource, Table, Weights


def kmeans_plusplus(
    X: Table,
    n_clusters: int,
    *,
    sample_weight: Weights = None,
    x_squared_norms: ArrayLike | None = None,
    random_state: RandomSource = None,
    n_local_trials: int | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> tuple[FloatArray, IntArray]:
    """Choose well-spread rows as starting centres, by greedy k-means++.

    Each centre is the best of a few rows drawn in proportion to their squared distance from the
    centres so far (Arthur and Vassilvitskii, 2007).

    Parameters
    ----------
    X : array-like, data frame or sparse matrix of shape (n_samples, n_features)
        Points.
    n_clusters : int
        The number of centres.
    sample_weight : array-like of shape (n_samples,), optional
        How many times each row counts.
    x_squared_norms : array-like, optional
        Unused; accepted for code written for scikit-learn.
    random_state : int, RandomState or Generator, optional
        An integer makes the choice repeatable.
    n_local_trials : int, optional
        The rows tried for each centre; ``2 + int(log(n_clusters))`` by default. 1 gives plain
        k-means++.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Returns
    -------
    centers : ndarray of shape (n_clusters, n_features)
        The chosen rows.
    indices : ndarray of shape (n_clusters,)
        Their places in `X`.

    Examples
    --------
    >>> import botrys
    >>> centers, indices = botrys.kmeans_plusplus([[0], [1], [50], [51]], 2, random_state=0)
    >>> sorted((indices // 2).tolist())  # one from each pair
    [0, 1]
    """
    points = as_points(X)
    with progress_bar(verbose, "k-means++") as progress:
        indices = _core.kmeans_plusplus(
            X=points,
            n_clusters=n_clusters,
            n_local_trials=n_local_trials,
            seed=as_seed(random_state),
            sample_weight=as_weights(sample_weight, points.shape[0]),
            n_jobs=n_jobs,
            progress=progress,
        )
    centers = points[indices]
    return centers.toarray() if is_sparse(centers) else centers, indices.astype(np.intp)
