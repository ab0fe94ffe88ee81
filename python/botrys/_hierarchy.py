"""Agglomerative hierarchies."""

from __future__ import annotations

from botrys import _core
from botrys._distance import PRECOMPUTED, MetricLike, as_metric
from botrys._input import as_floats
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
    y : array-like or data frame
        Points of shape (n, n_features); or their n (n - 1) / 2 distances as a condensed 1-D array;
        or, with ``metric="precomputed"``, their square matrix of distances.
    method : {"single", "complete"}, default="single"
        Two clusters are as far apart as their nearest rows, or as their farthest. "single" takes
        linear memory and "complete" quadratic memory.
    metric : str or Haversine, default="euclidean"
        As in `pairwise_distances`. Unused for a condensed array.
    optimal_ordering : bool, default=False
        Only False is supported.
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
        At once, if complete linkage cannot fit in memory.

    Examples
    --------
    >>> import botrys
    >>> botrys.linkage([[0], [1], [5], [11]])
    array([[0., 1., 1., 2.],
           [2., 4., 4., 3.],
           [3., 5., 6., 4.]])
    """
    if optimal_ordering:
        raise ValueError(
            "optimal_ordering=True is not supported; SciPy's optimal_leaf_ordering can reorder the "
            "result"
        )
    data = as_floats(y, "y")
    with progress_bar(verbose, "linkage") as progress:
        merges = _core.linkage(
            y=data,
            method=method,
            metric=PRECOMPUTED if data.ndim == 1 else as_metric(metric, p),
            algorithm=algorithm,
            n_jobs=n_jobs,
            progress=progress,
        )
    return merges.reshape(-1, 4)
