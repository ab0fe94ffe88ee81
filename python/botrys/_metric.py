"""Metrics: their names, their settings, and the one value that the core reads."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from botrys import _core
from botrys._options import check_choice
from botrys._types import Metric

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
    "correlation": ["pearson"],
    "seuclidean": [],
    "mahalanobis": [],
    "canberra": [],
    "braycurtis": ["lance_williams"],
    "chisquare": ["chi2"],
    "phisquare": ["phi2"],
    "hamming": ["matching"],
    "jaccard": [],
    "dice": [],
    "gower": [],
    "dtw": [],
    "levenshtein": [],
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


@dataclass(frozen=True)
class Gower:
    """Gower's distance between rows of numbers, dates and categories, with missing values.

    It is the weighted mean of the columns' differences, over the columns where both rows have a
    value. A column's type decides its kind. Columns are named by label or by position.

    Parameters
    ----------
    weights : array-like or dict, optional
        A weight for each column, or a dict of those that are not 1.
    asymmetric : list of columns, optional
        Boolean or 0/1 columns in which two rows that are both false are not compared.
    categorical : list of columns, optional
        Columns to read as unordered categories whatever their type, such as postcodes.

    Examples
    --------
    >>> import botrys
    >>> people = [[20, "Oslo"], [30, "Oslo"], [60, None], [60, "Rome"]]
    >>> botrys.pairwise_distances(people, metric="gower")[0]
    array([0.   , 0.125, 1.   , 1.   ])
    >>> botrys.pairwise_distances(people, metric=botrys.distances.Gower(weights=[1, 4]))[0]
    array([0.  , 0.05, 1.  , 1.  ])
    """

    weights: ArrayLike | Mapping[Any, float] | None = None
    asymmetric: Collection[Hashable] | None = None
    categorical: Collection[Hashable] | None = None


@dataclass(frozen=True)
class DTW:
    """Dynamic time warping: the root of the least sum of squared differences along a warping path.

    Series may differ in length and have several channels.

    Parameters
    ----------
    window : int, optional
        How many steps a path may stray from the diagonal, beyond the difference in length (Sakoe
        and Chiba, 1978). There is no limit by default.

    Examples
    --------
    >>> import botrys
    >>> early, late = [0, 3, 0, 0, 0], [0, 0, 0, 3, 0]
    >>> botrys.pairwise_distances([early], [late], metric="dtw")
    array([[0.]])
    >>> botrys.pairwise_distances([early], [late], metric=botrys.distances.DTW(window=1)).round(2)
    array([[4.24]])
    """

    window: int | None = None

    def __post_init__(self) -> None:
        window = self.window
        if window is None:
            return
        if isinstance(window, bool) or not isinstance(window, Integral):
            raise TypeError(f"window must be a whole number of steps or None, not {window!r}")
        if not 0 <= window < 2**31:
            raise ValueError(f"window must be from 0 to {2**31 - 1}, not {window}")


@dataclass(frozen=True)
class SEuclidean:
    """The Euclidean distance with each column in units of its standard deviation.

    Parameters
    ----------
    V : array-like of shape (n_features,), optional
        The columns' variances; by default those of the training data.

    Examples
    --------
    >>> import botrys
    >>> botrys.pairwise_distances([[0, 0]], [[3, 40]], botrys.distances.SEuclidean(V=[1, 100]))
    array([[5.]])
    """

    V: ArrayLike | None = None


@dataclass(frozen=True)
class Mahalanobis:
    """The Euclidean distance once the covariance of the columns is undone.

    Parameters
    ----------
    VI : array-like of shape (n_features, n_features), optional
        The inverse of the covariance matrix; by default that of the training data.

    Examples
    --------
    >>> import botrys
    >>> metric = botrys.distances.Mahalanobis(VI=[[1, 0], [0, 4]])
    >>> botrys.pairwise_distances([[0, 0]], [[3, 2]], metric)
    array([[5.]])
    """

    VI: ArrayLike | None = None


MetricLike: TypeAlias = (
    str | Haversine | Gower | DTW | SEuclidean | Mahalanobis | Callable[..., float]
)

#: The class that holds each named metric's `metric_params`.
_SETTINGS: dict[str, Any] = {
    "gower": Gower,
    "dtw": DTW,
    "seuclidean": SEuclidean,
    "mahalanobis": Mahalanobis,
}


def as_metric(
    metric: MetricLike, p: float | None = None, metric_params: Mapping[str, Any] | None = None
) -> Metric:
    """A metric and its settings as one immutable value. Minkowski's and a function take `p`."""
    if not (metric_params is None or isinstance(metric_params, Mapping)):
        raise TypeError(f"metric_params must be a dict or None, not {metric_params!r}")
    params = metric_params or {}
    if isinstance(metric, str):
        return _named(metric, p, params)
    if callable(metric) and not isinstance(metric, type):
        params = params if p is None else {"p": p, **params}
        return Metric("custom", function=partial(metric, **params) if params else metric)
    _check_keys(metric, params, ())
    return _configured(metric)


def _named(name: str, p: float | None, params: Mapping[str, Any]) -> Metric:
    if name not in _METRICS:
        raise ValueError(
            f"metric must be one of {', '.join(map(repr, _ALIASES))}, an instance from "
            f"botrys.distances or a function, not {name!r}"
        )
    metric = _METRICS[name]
    if settings := _SETTINGS.get(metric.kind):
        _check_keys(name, params, settings.__dataclass_fields__)
        return _configured(settings(**params))
    _check_keys(name, params, ("p",) if metric.kind == "minkowski" else ())
    p = params.get("p", p)
    if metric.kind != "minkowski" or p is None:
        return metric
    if not isinstance(p, Real):
        raise TypeError(f"p must be a number, not {p!r}")
    return Metric("minkowski", p=float(p))


def _configured(settings: object) -> Metric:
    match settings:
        case Haversine(unit):
            return Metric("haversine", radius=_EARTH_RADIUS[unit], degrees=True)
        case DTW(window):
            return Metric("dtw", window=-1 if window is None else int(window))
        case Gower():
            return Metric("gower", settings=settings)
        case SEuclidean(V):
            return Metric("seuclidean", settings=V)
        case Mahalanobis(VI):
            return Metric("mahalanobis", settings=VI)
    raise TypeError(
        f"metric must be a name, an instance from botrys.distances or a function, not {settings!r}"
    )


def _check_keys(metric: object, params: Mapping[str, Any], allowed: Collection[str]) -> None:
    for key in params:
        if key not in allowed:
            raise ValueError(f"metric_params has {key!r}, which metric={metric!r} does not take")
