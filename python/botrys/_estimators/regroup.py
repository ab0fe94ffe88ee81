"""The second step of methods that first sum the rows up in many small clusters."""

from __future__ import annotations

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from botrys import _core
from botrys._types import Float64Array, FloatArray, Int32Array, Metric


def ward_groups(
    centers: FloatArray, weights: Float64Array, n_clusters: int, n_jobs: int | None, cure: str
) -> Int32Array:
    """A label for each weighted centre, by Ward's method. Too few get a warning with `cure`."""
    if not isinstance(n_clusters, int | np.integer) or n_clusters < 1:
        raise ValueError(f"n_clusters must be None or an integer of at least 1, not {n_clusters!r}")
    if len(centers) < n_clusters:
        message = f"Found only {len(centers)} distinct clusters for n_clusters={n_clusters}: {cure}"
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    if len(centers) <= n_clusters:
        return np.arange(len(centers), dtype=np.int32)
    tree = _core.linkage(
        y=centers,
        method="ward",
        metric=Metric("euclidean"),
        algorithm="auto",
        sample_weight=weights,
        connectivity=None,
        n_jobs=n_jobs,
        progress=None,
    )
    return _core.cut(
        Z=tree.reshape(-1, 4), by_heap=False, n_clusters=n_clusters, n_jobs=n_jobs, progress=None
    )
