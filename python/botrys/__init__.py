"""Fast, exact cluster analysis.

The estimators follow scikit-learn and `linkage` follows SciPy. Scores are in `botrys.metrics`, and
metrics with settings of their own in `botrys.distances`.

Examples
--------
>>> import botrys
>>> X = [[0, 0], [0, 1], [9, 9], [9, 8]]
>>> labels = botrys.DBSCAN(eps=2, min_samples=2).fit_predict(X)
>>> labels
array([0, 0, 1, 1])
>>> round(botrys.metrics.silhouette_score(X, labels), 2)
0.92
"""

import importlib as _importlib
import typing as _typing

from botrys import _core, distances, metrics
from botrys._centroid import kmeans_plusplus
from botrys._config import show_config
from botrys._core import __version__
from botrys._density import cluster_optics_dbscan, cluster_optics_xi
from botrys._distance import pairwise_distances
from botrys._hierarchy import linkage

__all__ = [
    "DBSCAN",
    "OPTICS",
    "KMeans",
    "KMedoids",
    "__version__",
    "cluster_optics_dbscan",
    "cluster_optics_xi",
    "distances",
    "kmeans_plusplus",
    "linkage",
    "metrics",
    "pairwise_distances",
    "show_config",
]

# threadpoolctl finds an OpenMP library by itself.
if not _core.OPENMP:
    from botrys import _threadpool

    _threadpool.register()

# Estimators need scikit-learn, which takes about a second to import, so they load on first use.
_FAMILIES = {"DBSCAN": "density", "KMeans": "centroid", "KMedoids": "medoid", "OPTICS": "density"}

if _typing.TYPE_CHECKING:
    from botrys._estimators.centroid import KMeans
    from botrys._estimators.density import DBSCAN, OPTICS
    from botrys._estimators.medoid import KMedoids
else:

    def __getattr__(name):
        if name not in _FAMILIES:
            raise AttributeError(f"module 'botrys' has no attribute {name!r}")
        family = _importlib.import_module(f"botrys._estimators.{_FAMILIES[name]}")
        estimator = globals()[name] = getattr(family, name)
        return estimator


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
