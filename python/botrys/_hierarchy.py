"""Building hierarchies."""

from __future__ import annotations

from botrys import _core
from botrys._data import read_points_or_distances
from botrys._dendrogram import optimal_leaf_ordering
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._types import Float64Array, Table


def linkage(
    y: Table,
    method: str = "single",
    metric: MetricLike = "euclidean",
    optimal_ordering: bool = False,
    *,
    algorithm: str = "auto",
    p: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Float64Array:
    """Build a hierarchy by merging the two closest clusters until one is left.

    Parameters
    ----------
    y : array-like, data frame, sparse matrix or list
        n rows that the metric takes; or their n (n - 1) / 2 distances as a condensed 1-D array;
        or, with ``metric="precomputed"``, their square matrix of distances.
    method : str, default="single"
        How far apart two clusters are:

        - "single", "complete": as their nearest rows, or their farthest.
        - "average": the mean over their pairs of rows (UPGMA).
        - "weighted": the mean of the distances from a cluster's two parts (WPGMA).
        - "ward": the root of twice what merging them adds to the sum of squares.
        - "centroid": as their means.
        - "median": as their centres, each midway between those of its two parts.

        The last three are Euclidean. On points they take linear memory, as "single" does.
    metric : str, instance from `botrys.distances` or callable, default="euclidean"
        As in `pairwise_distances`. Unused for a condensed array.
    optimal_ordering : bool, default=False
        Pass the result through `optimal_leaf_ordering`.
    algorithm : {"auto", "slink", "clink"}, default="auto"
        "auto" takes the fastest exact route. "slink" is single linkage by Sibson (1973). "clink",
        for ``method="complete"``, is the linear-memory method of Defays (1977): its result
        depends on the order of the rows and is not exact complete linkage.
    p : float, optional
        The exponent of "minkowski"; 2 by default.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Returns
    -------
    ndarray of shape (n - 1, 4)
        SciPy's linkage matrix. The input rows are clusters 0 to n - 1. Row i makes cluster n + i,
        and holds its two parts, the distance between them, and its size.

    Raises
    ------
    MemoryError
        If the method needs a matrix that cannot fit in memory.

    Examples
    --------
    >>> import botrys
    >>> botrys.linkage([[0], [1], [5], [11]])
    array([[0., 1., 1., 2.],
           [2., 4., 4., 3.],
           [3., 5., 6., 4.]])
    """
    data, resolved, _ = read_points_or_distances(y, as_metric(metric, p), n_jobs)
    with progress_bar(verbose, "linkage") as progress:
        Z = _core.linkage(
            y=data,
            method=method,
            metric=resolved,
            algorithm=algorithm,
            sample_weight=None,
            connectivity=None,
            n_jobs=n_jobs,
            progress=progress,
        ).reshape(-1, 4)
    if optimal_ordering:
        return optimal_leaf_ordering(Z, y, metric, p=p, n_jobs=n_jobs, verbose=verbose)
    return Z


def diana(
    X: Table,
    metric: MetricLike = "euclidean",
    *,
    p: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Float64Array:
    """Build a hierarchy by splitting clusters until each is one row (Kaufman and Rousseeuw, 1990).

    The row farthest from the rest of its cluster starts a splinter group, and rows that are nearer
    to that group than to the rest follow it, one at a time. Memory is linear in the rows.

    Parameters
    ----------
    X : array-like or data frame
        Points or their distances, as in `linkage`.
    metric, p, n_jobs, verbose
        As in `linkage`.

    Returns
    -------
    ndarray of shape (n - 1, 4)
        A linkage matrix, which lists the last split first. A cluster's height is its diameter.

    Examples
    --------
    >>> import botrys
    >>> botrys.diana([[0], [1], [7], [11]])[:, 2]
    array([ 1.,  4., 11.])
    """
    data, resolved, _ = read_points_or_distances(X, as_metric(metric, p), n_jobs)
    with progress_bar(verbose, "DIANA") as progress:
        merges = _core.diana(
            X=data, metric=resolved, sample_weight=None, n_jobs=n_jobs, progress=progress
        )
    return merges.reshape(-1, 4)
