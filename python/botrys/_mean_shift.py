"""Choosing a bandwidth for mean shift."""

from __future__ import annotations

from numbers import Integral

from botrys import _core
from botrys._input import as_matrix, as_weights, require_finite
from botrys._options import as_random_state, progress_bar
from botrys._types import RandomSource, Table, Weights


def estimate_bandwidth(
    X: Table,
    *,
    quantile: float = 0.3,
    n_samples: int | None = None,
    random_state: RandomSource = 0,
    sample_weight: Weights = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> float:
    """The mean, over the rows, of the radius that holds a share of the rows.

    The time is quadratic in the rows that are used.

    Parameters
    ----------
    X : array-like or data frame of shape (n_rows, n_features)
        Points.
    quantile : float, default=0.3
        That share, from 0 to 1.
    n_samples : int, optional
        Use only this many random rows.
    random_state : int, RandomState, Generator or None, default=0
        Decides which.
    sample_weight : array-like of shape (n_rows,), optional
        How many times each row counts.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

    Returns
    -------
    float
        The bandwidth. It is 0 if every row has that many copies.

    Examples
    --------
    >>> import botrys
    >>> botrys.estimate_bandwidth([[0], [1], [10], [12]], quantile=0.5)
    1.5
    """
    data = as_matrix(X)
    weights = as_weights(sample_weight, len(data))
    if n_samples is not None:
        if not isinstance(n_samples, Integral) or n_samples < 1:
            raise ValueError(f"n_samples must be a positive integer, not {n_samples!r}")
        if weights is not None and len(weights) != len(data):
            raise ValueError(f"sample_weight has {len(weights)} values for {len(data)} rows")
        require_finite(data)
        rows = as_random_state(random_state).permutation(len(data))[:n_samples]
        data, weights = data[rows], None if weights is None else weights[rows]
    with progress_bar(verbose, "bandwidth") as progress:
        return _core.estimate_bandwidth(
            X=data, quantile=quantile, sample_weight=weights, n_jobs=n_jobs, progress=progress
        )
