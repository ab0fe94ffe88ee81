"""Cutting, ordering, judging and exporting a hierarchy."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from botrys import _core
from botrys._data import read_points_or_distances
from botrys._input import as_floats
from botrys._metric import MetricLike, as_metric
from botrys._options import progress_bar
from botrys._types import Float64Array, Int32Array, IntArray, Table

_PLAIN: dict[str, Any] = {"n_jobs": None, "progress": None}


def _as_linkage_matrix(Z: ArrayLike) -> Float64Array:
    matrix = as_floats(Z, "Z").astype(np.float64, copy=False)
    if matrix.ndim != 2 or matrix.shape[1] != 4:
        raise ValueError(
            f"Z must be a linkage matrix of shape (n - 1, 4), but has shape {matrix.shape}"
        )
    return matrix


class Dendrogram:
    """A hierarchy, from the linkage matrix of `linkage`, `diana` or SciPy.

    ``np.asarray`` gives the matrix back, read-only. A tree may be of any depth.

    Parameters
    ----------
    Z : array-like of shape (n - 1, 4)
        The linkage matrix, which is checked and copied.

    Examples
    --------
    >>> import botrys
    >>> tree = botrys.Dendrogram(botrys.linkage([[0], [1], [5], [11]]))
    >>> tree.cut(n_clusters=2)
    array([0, 0, 0, 1])
    >>> tree.cut(height=1)
    array([0, 0, 1, 2])
    >>> tree.to_newick("abcd")
    "('d':6,('c':4,('a':1,'b':1):3):2);"
    """

    def __init__(self, Z: ArrayLike) -> None:
        self._Z = _as_linkage_matrix(Z).copy()
        _core.check_tree(Z=self._Z, **_PLAIN)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        view = self._Z.view()
        view.flags.writeable = False
        return np.array(view, dtype) if copy else np.asarray(view, dtype)

    def __repr__(self) -> str:
        return f"<Dendrogram of {self.n_leaves} rows>"

    @property
    def n_leaves(self) -> int:
        """The number of rows."""
        return len(self._Z) + 1

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> IntArray:
        """Flat clusters, numbered from 0 by their first rows. Give one of the two arguments.

        Parameters
        ----------
        n_clusters : int, optional
            Undo the last merges until there are exactly this many, whatever their heights.
        height : float, optional
            Keep the largest clusters that have no merge above this.

        Returns
        -------
        ndarray of shape (n,)
            The cluster of each row.
        """
        if n_clusters is not None and height is None:
            return _core.cut(Z=self._Z, n_clusters=n_clusters, by_heap=False, **_PLAIN).astype(
                np.intp
            )
        if height is not None and n_clusters is None:
            return _core.cut_at_height(Z=self._Z, height=height, **_PLAIN).astype(np.intp)
        raise ValueError("give exactly one of n_clusters and height")

    def leaf_order(self) -> IntArray:
        """The rows from left to right, as a drawing of the tree has them."""
        return _core.leaf_order(Z=self._Z, **_PLAIN).astype(np.intp)

    def optimal_leaf_order(
        self,
        X: Table,
        metric: MetricLike = "euclidean",
        *,
        p: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> IntArray:
        """The `leaf_order` of the tree that `optimal_leaf_ordering` gives for these arguments."""
        turned = optimal_leaf_ordering(self._Z, X, metric, p=p, n_jobs=n_jobs, verbose=verbose)
        return Dendrogram(turned).leaf_order()

    def cophenetic_distances(self, *, n_jobs: int | None = None) -> Float64Array:
        """For each pair of rows, the height of the merge that joins them, as a condensed matrix."""
        return _core.cophenetic_distances(Z=self._Z, n_jobs=n_jobs, progress=None)

    def cophenetic_correlation(
        self,
        X: Table,
        metric: MetricLike = "euclidean",
        *,
        p: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> float:
        """Pearson's correlation of the cophenetic distances with the true ones, in linear memory.

        Parameters
        ----------
        X : array-like or data frame
            The tree's points or their distances, as in `linkage`.
        metric, p, n_jobs, verbose
            As in `linkage`.

        Returns
        -------
        float
            NaN if either kind of distance is the same for all pairs.
        """
        data, resolved, _ = read_points_or_distances(X, as_metric(metric, p), n_jobs)
        with progress_bar(verbose, "cophenetic correlation") as progress:
            return _core.cophenetic_correlation(
                Z=self._Z, X=data, metric=resolved, n_jobs=n_jobs, progress=progress
            )

    def agglomerative_coefficient(self) -> float:
        """The mean over the rows of 1 - (the height of its first merge / the greatest height).

        It is near 1 for clear clusters. For the tree of `diana` it is the divisive coefficient.
        """
        return _core.agglomerative_coefficient(Z=self._Z, **_PLAIN)

    def to_newick(self, names: Iterable[object] | None = None) -> str:
        """The tree in Newick's format. A branch is as long as the heights at its ends differ.

        Parameters
        ----------
        names : iterable of length n, optional
            The rows' names, which are quoted; their numbers by default.
        """
        listed = [] if names is None else list(names)
        if names is not None and not listed:
            raise ValueError(f"there are 0 names for {self.n_leaves} rows")
        return _core.newick(Z=self._Z, names=listed, **_PLAIN)


def fcluster(Z: ArrayLike, t: float, criterion: str = "inconsistent", depth: int = 2) -> Int32Array:
    """Flat clusters from a linkage matrix, by SciPy's rules and with its numbers, which start at 1.

    Parameters
    ----------
    Z : array-like of shape (n - 1, 4), or Dendrogram
        The hierarchy.
    t : float
        The threshold of the criterion.
    criterion : {"inconsistent", "distance", "maxclust"}, default="inconsistent"
        "distance" keeps clusters with no merge above `t`. "maxclust" makes the lowest such cut that
        leaves at most `t` clusters; `Dendrogram.cut` leaves exactly so many. "inconsistent" keeps
        clusters in which no merge is more than `t` standard deviations above those near it.
    depth : int, default=2
        For "inconsistent", the levels of merges that count as near, a merge's own included.

    Returns
    -------
    ndarray of shape (n,)
        The cluster of each row.

    Examples
    --------
    >>> import botrys
    >>> botrys.fcluster(botrys.linkage([[0], [1], [5], [11]]), 2, "maxclust")
    array([1, 1, 1, 2], dtype=int32)
    """
    return _core.fcluster(Z=_as_linkage_matrix(Z), t=t, criterion=criterion, depth=depth, **_PLAIN)


def optimal_leaf_ordering(
    Z: ArrayLike,
    y: Table,
    metric: MetricLike = "euclidean",
    *,
    p: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Float64Array:
    """Turn a tree's branches so that the distances between adjacent rows have the least sum.

    This takes up to cubic time and quadratic memory (Bar-Joseph et al., 2001).

    Parameters
    ----------
    Z : array-like of shape (n - 1, 4), or Dendrogram
        The hierarchy.
    y : array-like or data frame
        Its points or their distances, as in `linkage`.
    metric, p, n_jobs, verbose
        As in `linkage`.

    Returns
    -------
    ndarray of shape (n - 1, 4)
        The linkage matrix, with the two parts of some merges swapped.

    Examples
    --------
    >>> import botrys
    >>> X = [[0], [11], [5], [1]]
    >>> botrys.Dendrogram(botrys.optimal_leaf_ordering(botrys.linkage(X), X)).leaf_order()
    array([1, 2, 3, 0])
    """
    data, resolved, _ = read_points_or_distances(y, as_metric(metric, p), n_jobs)
    with progress_bar(verbose, "leaf order") as progress:
        merges = _core.optimal_leaf_ordering(
            Z=_as_linkage_matrix(Z), X=data, metric=resolved, n_jobs=n_jobs, progress=progress
        )
    return merges.reshape(-1, 4)
