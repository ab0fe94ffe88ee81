"""Clusters from an OPTICS ordering, and the choice of a radius."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from botrys import _core
from botrys._data import read_training
from botrys._input import as_floats, as_indices, as_weights
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._types import Float64Array, IntArray, Metric, Table, Weights

_Size = TypeVar("_Size", bound=float | None)
_Result = TypeVar("_Result")


def as_count(name: str, size: _Size, n_rows: int, weights: Float64Array | None) -> _Size | int:
    """`size` itself or, for a float, that share of the total weight but no less than 2."""
    if not isinstance(size, float | np.floating):
        return size
    if not 0 <= size <= 1:
        raise ValueError(f"{name} must be an integer or a fraction from 0 to 1, not {size}")
    count = float(size) * (n_rows if weights is None else float(weights.sum()))
    return max(2, int(count)) if math.isfinite(count) else 2  # The core refuses such weights.


def cluster_optics_xi(
    *,
    reachability: ArrayLike,
    predecessor: ArrayLike,
    ordering: ArrayLike,
    min_samples: float,
    min_cluster_size: float | None = None,
    xi: float = 0.05,
    predecessor_correction: bool = True,
    sample_weight: Weights = None,
) -> tuple[IntArray, IntArray]:
    """Find clusters as the valleys of a reachability plot, without fitting again.

    Parameters
    ----------
    reachability, predecessor, ordering : array-like of shape (n_samples,)
        The attributes of those names from a fitted `OPTICS`.
    min_samples : int or float
        The value of the fit. A steep area may hold this many rows in a run that are not steep.
    min_cluster_size : int or float, optional
        The smallest cluster; `min_samples` by default. For both, a float is a share of the rows.
    xi : float, default=0.05
        The relative change of reachability that counts as steep, from 0 to 1.
    predecessor_correction : bool, default=True
        Trim the rows that were reached from outside their cluster.
    sample_weight : array-like of shape (n_samples,), optional
        The weights of the fit.

    Returns
    -------
    labels : ndarray of shape (n_samples,)
        The innermost cluster of each row, or -1.
    clusters : ndarray of shape (n_clusters, 2)
        The first and last place in `ordering` of every cluster, inner clusters first.

    Examples
    --------
    >>> import botrys
    >>> fit = botrys.OPTICS(min_samples=2).fit([[0], [1], [2], [50], [51], [52]])
    >>> labels, clusters = botrys.cluster_optics_xi(
    ...     reachability=fit.reachability_,
    ...     predecessor=fit.predecessor_,
    ...     ordering=fit.ordering_,
    ...     min_samples=2,
    ...     xi=0.5,
    ... )
    >>> labels
    array([0, 0, 0, 1, 1, 1])
    """
    order = as_indices(ordering, "ordering")
    weights = as_weights(sample_weight, order.size)
    labels, hierarchy = _core.cluster_optics_xi(
        ordering=order,
        reachability=as_floats(reachability, "reachability"),
        predecessor=as_indices(predecessor, "predecessor"),
        min_samples=as_count("min_samples", min_samples, order.size, weights),
        min_cluster_size=as_count("min_cluster_size", min_cluster_size, order.size, weights),
        xi=xi,
        predecessor_correction=predecessor_correction,
        sample_weight=weights,
        n_jobs=None,
        progress=None,
    )
    return labels.astype(np.intp), hierarchy.astype(np.intp).reshape(-1, 2)


def cluster_optics_dbscan(
    *, reachability: ArrayLike, core_distances: ArrayLike, ordering: ArrayLike, eps: float
) -> IntArray:
    """Read DBSCAN's clusters at a radius off an OPTICS ordering, in linear time.

    Core rows are grouped as `DBSCAN` groups them. A border row may be left as noise, or join
    another cluster that reaches it.

    Parameters
    ----------
    reachability, core_distances, ordering : array-like of shape (n_samples,)
        The attributes of those names from a fitted `OPTICS`.
    eps : float
        The radius, which should not exceed the fit's `max_eps`.

    Returns
    -------
    ndarray of shape (n_samples,)
        The cluster of each row, or -1.

    Examples
    --------
    >>> import botrys
    >>> fit = botrys.OPTICS(min_samples=2).fit([[0], [1], [2], [50], [51], [99]])
    >>> botrys.cluster_optics_dbscan(
    ...     reachability=fit.reachability_,
    ...     core_distances=fit.core_distances_,
    ...     ordering=fit.ordering_,
    ...     eps=5,
    ... )
    array([ 0,  0,  0,  1,  1, -1])
    """
    labels = _core.cluster_optics_dbscan(
        ordering=as_indices(ordering, "ordering"),
        reachability=as_floats(reachability, "reachability"),
        core_distances=as_floats(core_distances, "core_distances"),
        eps=eps,
        n_jobs=None,
        progress=None,
    )
    return labels.astype(np.intp)


def _by_k_distances(
    function: Callable[..., _Result],
    X: Table,
    min_samples: int,
    metric: Metric,
    sample_weight: Weights,
    n_jobs: int | None,
    verbose: bool,
) -> _Result:
    data, metric, weights = read_training(X, metric, sample_weight, n_jobs)
    with progress_bar(verbose, "k-distances") as progress:
        return function(
            X=data,
            min_samples=min_samples,
            metric=metric,
            sample_weight=weights,
            n_jobs=n_jobs,
            progress=progress,
        )


def k_distances(
    X: Table,
    min_samples: int = 5,
    *,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    sample_weight: Weights = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Float64Array:
    """For each row, the least `eps` at which `DBSCAN` makes it a core row.

    Sorted and plotted, these rise slowly over the rows of clusters and steeply over noise.

    Parameters
    ----------
    X : array-like, data frame, sparse matrix or list
        Rows that the metric takes or, with "precomputed", their square matrix of distances.
    min_samples, metric, p, sample_weight, n_jobs, verbose
        As in `DBSCAN`. A row is its own first neighbour.

    Returns
    -------
    ndarray of shape (n_samples,)
        In the order of the rows. Infinite for a row with too few others, or of weight 0.

    Examples
    --------
    >>> import botrys
    >>> botrys.k_distances([[0], [1], [3], [20]], min_samples=2)
    array([ 1.,  1.,  2., 17.])
    """
    return _by_k_distances(
        _core.k_distances, X, min_samples, as_metric(metric, p), sample_weight, n_jobs, verbose
    )


def suggest_eps(
    X: Table,
    min_samples: int = 5,
    *,
    metric: MetricLike = "euclidean",
    p: float | None = None,
    sample_weight: Weights = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> float:
    """A first `eps` to try in `DBSCAN`: the knee of the sorted `k_distances`.

    Parameters
    ----------
    X, min_samples, metric, p, sample_weight, n_jobs, verbose
        As in `k_distances`.

    Returns
    -------
    float
        One of the k-distances, at which at least half of the rows are core.

    Examples
    --------
    >>> import botrys
    >>> botrys.suggest_eps([[0], [1], [2], [3], [10], [11], [12], [40]], min_samples=2)
    1.0
    """
    return _by_k_distances(
        _core.suggest_eps, X, min_samples, as_metric(metric, p), sample_weight, n_jobs, verbose
    )
