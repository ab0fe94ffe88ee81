"""Plain float64 distances, for making inputs and checking answers. Nothing here is timed."""

import numpy as np
from scipy.spatial.distance import cdist

from bench.case import Case

EARTH_RADIUS_KM = 6371.0088
#: Distances held at once by `nearest`.
_BLOCK = 1 << 18


def scipy_options(case: Case) -> dict:
    """The metric as keywords for SciPy, which has no haversine."""
    return case.metric_options | ({"metric": "cityblock"} if case.metric == "manhattan" else {})


def between(case: Case, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Every distance from a row of `X` to a row of `Y`. Equal rows are at exactly 0."""
    X, Y = np.asarray(X, np.float64), np.asarray(Y, np.float64)
    if case.metric == "cosine":
        return cdist(_unit(X), _unit(Y), "sqeuclidean") / 2
    if case.metric == "haversine":
        return _haversine(X, Y)
    if case.metric == "km":
        return EARTH_RADIUS_KM * _haversine(np.radians(X), np.radians(Y))
    return cdist(X, Y, **scipy_options(case))


def from_rows(case: Case, X: np.ndarray, rows) -> np.ndarray:
    """The distances from some rows of a job's input to all of them."""
    return X[rows] if case.metric == "precomputed" else between(case, X[rows], X)


def nearest(case: Case, X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """The nearest centre of each row, up to float64 rounding."""
    centers = centers.astype(np.float64)
    if case.metric in ("euclidean", "sqeuclidean"):
        halves = (centers**2).sum(axis=1) / 2

        def scores(block):
            return halves - block @ centers.T
    else:

        def scores(block):
            return between(case, block, centers)

    step = max(1, _BLOCK // len(centers))
    return np.concatenate([scores(X[i : i + step]).argmin(axis=1) for i in range(0, len(X), step)])


def _unit(X):
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def _haversine(X, Y):
    latitude, longitude = (np.sin(np.abs(X[:, [c]] - Y[:, c]) / 2) ** 2 for c in (0, 1))
    squared = latitude + np.cos(X[:, [0]]) * np.cos(Y[:, 0]) * longitude
    return 2 * np.arcsin(np.sqrt(np.minimum(squared, 1)))
