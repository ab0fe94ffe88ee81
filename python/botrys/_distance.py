"""Metrics, and matrices of distances."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from botrys import _core
from botrys._input import as_floats, as_matrix, as_sparse_rows, is_sparse
from botrys._options import check_choice, progress_bar
from botrys._types import FloatArray, Metric, SparseRows, Table

_EARTH_RADIUS = {
    "km": _core.EARTH_RADIUS_KM,
    "m": _core.EARTH_RADIUS_KM * 1000,
    "mi": _core.EARTH_RADIUS_KM / 1.609344,
    "nmi": _core.EARTH_RADIUS_KM / 1.852,
    "rad": 1.0,
}

_ALIASES = {
    "euclidean": ["l2"],
    "sqeuclidean": [],
    "manhattan": ["cityblock", "l1"],
    "chebyshev": ["infinity"],
    "minkowski": ["p"],
    "cosine": [],
    "haversine": [],
    "precomputed": [],
}
_METRICS = {name: Metric(kind) for kind, aliases in _ALIASES.items() for name in [kind, *aliases]}
PRECOMPUTED = _METRICS["precomputed"]


@dataclass(frozen=True)
class Haversine:
    """The great-circle distance between places given as (latitude, longitude) in degrees.

    The Earth is taken as a sphere of radius 6371.0088 km. For coordinates in radians, use
    ``metric="haversine"``.

    Parameters
    ----------
    unit : {"km", "m", "mi", "nmi", "rad"}, default="km"
        The unit of every distance and radius: kilometres, metres, statute miles, nautical miles,
        or the angle in radians.

    Examples
    --------
    >>> import botrys
    >>> paris, rome = [48.857, 2.352], [41.903, 12.496]
    >>> km = botrys.distances.Haversine(unit="km")
    >>> botrys.pairwise_distances([paris], [rome], metric=km).round()
    array([[1105.]])
    """

    unit: str = "km"

    def __post_init__(self) -> None:
        check_choice("unit", self.unit, _EARTH_RADIUS)


MetricLike: TypeAlias = str | Haversine


def as_metric(
    metric: MetricLike, p: float | None = None, metric_params: Mapping[str, Any] | None = None
) -> Metric:
    """A metric and its settings as one immutable value. Only Minkowski's distance reads `p`."""
    if isinstance(metric, Haversine):
        result = Metric("haversine", radius=_EARTH_RADIUS[metric.unit], degrees=True)
    elif not isinstance(metric, str):
        raise TypeError(
            f"metric must be a name or an instance from botrys.distances, not {metric!r}. For a "
            "distance of your own, pass its matrix with metric='precomputed'"
        )
    elif metric in _METRICS:
        result = _METRICS[metric]
    else:
        raise ValueError(
            f"metric must be one of {', '.join(map(repr, _ALIASES))} or an instance from "
            f"botrys.distances, not {metric!r}"
        )

    if metric_params is not None:
        if not isinstance(metric_params, Mapping):
            raise TypeError(f"metric_params must be a dict or None, not {metric_params!r}")
        for key in metric_params:
            if (result.kind, key) != ("minkowski", "p"):
                raise ValueError(
                    f"metric_params has {key!r}, which metric={metric!r} does not take"
                )
        p = metric_params.get("p", p)
    if result.kind != "minkowski" or p is None:
        return result
    if not isinstance(p, Real):
        raise TypeError(f"p must be a number, not {p!r}")
    return Metric("minkowski", p=float(p))


def as_data(X: Table, metric: Metric) -> FloatArray | SparseRows:
    """Points, or under a precomputed metric distances that may be sparse."""
    return as_sparse_rows(X) if metric.precomputed and is_sparse(X) else as_matrix(X)


def as_points_or_distances(
    y: Table, name: str, metric: MetricLike, p: float | None
) -> tuple[FloatArray, Metric]:
    """The data as SciPy's hierarchies read it, where a 1-D array is a condensed matrix."""
    data = as_floats(y, name)
    return data, PRECOMPUTED if data.ndim == 1 else as_metric(metric, p)


def pairwise_distances(
    X: Table,
    Y: Table | None = None,
    metric: MetricLike = "euclidean",
    *,
    p: float | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> FloatArray:
    """The distance from every row of `X` to every row of `Y`.

    Parameters
    ----------
    X : array-like or data frame of shape (n, n_features)
        Points.
    Y : array-like or data frame of shape (m, n_features), optional
        Other points; `X` by default.
    metric : str or Haversine, default="euclidean"
        "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine", "haversine"
        or an instance from `botrys.distances`. "precomputed" returns `X` as it is.
    p : float, optional
        The exponent of "minkowski"; 2 by default.
    n_jobs : int, optional
        The number of threads; every core by default.
    verbose : bool, default=False
        Show a progress bar.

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
    """
    resolved = as_metric(metric, p)
    x = as_matrix(X)
    y = x if Y is None or Y is X else as_matrix(Y, "Y")
    if resolved.precomputed:
        if x.shape[1] != len(y):
            raise ValueError(f"precomputed distances need {len(y)} columns, not {x.shape[1]}")
        return x
    with progress_bar(verbose, "distances") as progress:
        return _core.pairwise_distances(
            X=x,
            Y=y,
            metric=resolved,
            float32=x.dtype == y.dtype == np.float32,
            n_jobs=n_jobs,
            progress=progress,
        )
