"""Matrices of distances."""

from __future__ import annotations

from typing import Any

import numpy as np

from botrys import _core
from botrys._data import alike, as_data, is_float32, learned, read_first
from botrys._input import as_matrix
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._types import Data, FloatArray, Metric, Table


def pairwise_distances(
    X: Table,
    Y: Table | None = None,
    metric: MetricLike = "euclidean",
    *,
    p: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
    **metric_params: Any,
) -> FloatArray:
    """The distance from every row of `X` to every row of `Y`.

    Parameters
    ----------
    X : array-like, data frame, sparse matrix or list
        n rows of the kind that the metric takes.
    Y : the same, optional
        m other rows; `X` by default.
    metric : str, instance from `botrys.distances` or callable, default="euclidean"
        - Numbers: "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine",
          "correlation", "seuclidean", "mahalanobis", "canberra", "braycurtis", "haversine".
        - Counts: "chisquare", "phisquare".
        - Booleans: "jaccard", "dice", "lance_williams"; also categories: "hamming", "matching".
        - Mixed tables: "gower". Time series: "dtw". Strings: "levenshtein".
        - A symmetric function of two rows, which is slow.
        - "precomputed" returns `X` as it is.

        Ranges and covariances are those of `X` and `Y` together.
    p : float, optional
        The exponent of "minkowski"; 2 by default.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.
    **metric_params
        The settings of a named metric's class in `botrys.distances`, or a function's keywords.

    Returns
    -------
    ndarray of shape (n, m)
        float32 if both inputs are, and otherwise float64.

    Examples
    --------
    >>> import botrys
    >>> botrys.pairwise_distances([[0, 0], [3, 4]])
    array([[0., 5.],
           [5., 0.]])
    >>> botrys.pairwise_distances(["kitten"], ["sitting", "mitten"], metric="levenshtein")
    array([[3., 1.]])
    """
    resolved = as_metric(metric, p, metric_params)
    is_square = Y is None or Y is X
    if resolved.precomputed:
        D = as_matrix(X)
        count = len(D if is_square else as_matrix(Y, "Y"))
        if D.shape[1] != count:
            raise ValueError(f"precomputed distances need {count} columns, not {D.shape[1]}")
        return D
    x, resolved = read_first(X, resolved)
    y = x if is_square else as_data(Y, resolved, "Y")
    if resolved.function and not resolved.keeps_lists and y.columns != x.columns:
        resolved = resolved._replace(keeps_lists=True)
        x, y = as_data(X, resolved), as_data(Y, resolved, "Y")
    is_stacked = resolved.learns and not is_square and x.shape[1] == y.shape[1]
    resolved = learned(resolved, np.vstack([x, y]) if is_stacked else x, None, n_jobs)
    return distances_between(x, y, resolved, n_jobs, verbose)


def distances_between(
    x: Data,
    y: Data,
    metric: Metric,
    n_jobs: int | None,
    verbose: bool = False,
    *,
    float32: bool = False,
) -> FloatArray:
    """As `pairwise_distances`, for rows that have been read. `float32` asks for that type."""
    x, y = alike(x, y)
    with progress_bar(verbose, "distances") as progress:
        return _core.pairwise_distances(
            X=x,
            Y=y,
            metric=metric,
            float32=float32 or (is_float32(x) and is_float32(y)),
            n_jobs=n_jobs,
            progress=progress,
        )
