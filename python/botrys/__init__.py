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
from botrys._dendrogram import Dendrogram, fcluster, optimal_leaf_ordering
from botrys._density import cluster_optics_dbscan, cluster_optics_xi, k_distances, suggest_eps
from botrys._distance import pairwise_distances
from botrys._hierarchy import diana, linkage
from botrys._mean_shift import estimate_bandwidth

__all__ = [
    "CLARA",
    "CLARANS",
    "CURE",
    "DBSCAN",
    "HDBSCAN",
    "OPTICS",
    "STDBSCAN",
    "AgglomerativeClustering",
    "DeLiClu",
    "Dendrogram",
    "DivisiveClustering",
    "FeatureAgglomeration",
    "KMeans",
    "KMedoids",
    "KModes",
    "KPrototypes",
    "MeanShift",
    "TimeSeriesKMeans",
    "__version__",
    "cluster_optics_dbscan",
    "cluster_optics_xi",
    "diana",
    "distances",
    "estimate_bandwidth",
    "fcluster",
    "k_distances",
    "kmeans_plusplus",
    "linkage",
    "metrics",
    "optimal_leaf_ordering",
    "pairwise_distances",
    "show_config",
    "suggest_eps",
]

# threadpoolctl finds an OpenMP library by itself.
if not _core.OPENMP:
    from botrys import _threadpool

    _threadpool.register()

# Estimators need scikit-learn, which takes about a second to import, so they load on first use.
_FAMILIES = {
    "AgglomerativeClustering": "hierarchy",
    "CLARA": "sampling",
    "CLARANS": "sampling",
    "CURE": "cure",
    "DBSCAN": "dbscan",
    "DeLiClu": "optics",
    "DivisiveClustering": "hierarchy",
    "FeatureAgglomeration": "features",
    "HDBSCAN": "hdbscan",
    "KMeans": "centroid",
    "KMedoids": "medoid",
    "KModes": "prototypes",
    "KPrototypes": "prototypes",
    "MeanShift": "mean_shift",
    "OPTICS": "optics",
    "STDBSCAN": "stdbscan",
    "TimeSeriesKMeans": "series",
}

if _typing.TYPE_CHECKING:
    from botrys._estimators.centroid import KMeans
    from botrys._estimators.cure import CURE
    from botrys._estimators.dbscan import DBSCAN
    from botrys._estimators.features import FeatureAgglomeration
    from botrys._estimators.hdbscan import HDBSCAN
    from botrys._estimators.hierarchy import AgglomerativeClustering, DivisiveClustering
    from botrys._estimators.mean_shift import MeanShift
    from botrys._estimators.medoid import KMedoids
    from botrys._estimators.optics import OPTICS, DeLiClu
    from botrys._estimators.prototypes import KModes, KPrototypes
    from botrys._estimators.sampling import CLARA, CLARANS
    from botrys._estimators.series import TimeSeriesKMeans
    from botrys._estimators.stdbscan import STDBSCAN
else:

    def __getattr__(name):
        if name not in _FAMILIES:
            raise AttributeError(f"module 'botrys' has no attribute {name!r}")
        family = _importlib.import_module(f"botrys._estimators.{_FAMILIES[name]}")
        estimator = globals()[name] = getattr(family, name)
        return estimator


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
