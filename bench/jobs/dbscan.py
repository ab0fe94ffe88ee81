"""DBSCAN."""

from dataclasses import replace

import numpy as np

from bench import distances
from bench.case import MIN_SAMPLES
from bench.jobs.base import ALL_METRICS, Contestant, Job, judge_labels, pair_cost

#: The metrics that scikit-learn's trees take, and those that aoclda takes at all.
TREE_METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "haversine", "km")
AOCLDA_METRICS = ("euclidean", "sqeuclidean", "manhattan", "minkowski", "cosine")


class Dbscan(Job):
    metrics = (*ALL_METRICS, "km")

    def inputs(self, case, X):
        return {"X": X, "eps": np.array(case.eps or _radius(case, X), np.float64)}

    def ours(self, case, X, eps, n_jobs):
        import botrys

        options = case.metric_options
        if case.metric == "km":
            options["metric"] = botrys.distances.Haversine(unit="km")
        return _fit(botrys.DBSCAN, X, eps, n_jobs=n_jobs, **options)

    def peers(self, case):
        d = case.points.d
        grid = [Contestant("dbscan", _grid)] * (case.metric == "euclidean" and 2 <= d <= 20)
        aoclda = [Contestant("aoclda", _aoclda)] * (case.metric in AOCLDA_METRICS)
        sklearn = [self.reference(case), Contestant("scikit-learn", _sklearn)]
        return grid + sklearn + aoclda if d <= 8 else aoclda + sklearn + grid

    def outsiders(self, case):
        if case.metric != "euclidean":
            return []
        return [
            Contestant("scikit-learn-intelex", _intelex),
            Contestant("aoclda", _aoclda, algorithm="brute" if case.points.d > 8 else "kd_tree"),
        ]

    def reference(self, case):
        return Contestant("scikit-learn", _sklearn, n_jobs=-1)

    def judge(self, case, answer, expected):
        return judge_labels(answer, expected)

    def vary(self, case, rng):
        return replace(case, k=None, neighbors=int(rng.choice([5, 10, 20, 50, 200])))

    def cost(self, case):
        n, d = case.points.n, case.points.d
        brute = n * n * pair_cost(case) + 5e-8 * n * case.neighbors
        if case.metric not in TREE_METRICS or d > 8:
            return brute
        if case.metric == "euclidean" and d > 1:
            return 4e-7 * n * d**2
        return n * (case.neighbors + 30) * d**2 * (5e-8 + 5 * pair_cost(case, products=False))

    def exempt_bytes(self, case):
        return neighbor_list_bytes(case)


def neighbor_list_bytes(case):
    """A row number and a distance for `min_samples` neighbours of each row."""
    return 12 * MIN_SAMPLES * case.points.n


def _radius(case, X):
    """A radius within which a typical row has `case.neighbors` rows other than its copies."""
    radii = []
    for row in range(15):
        others = distances.from_rows(case, X, [row])[0]
        others = others[others > 0]
        rank = min(case.neighbors, len(others) // 2)
        radii.append(np.partition(others, rank)[rank])
    return 1.0001 * float(np.median(radii))  # Not itself the distance of a pair.


def _by_first_row(labels):
    """The same partition, with its clusters numbered as they first appear."""
    values, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.where(values < 0, -1, first).astype(np.int32)[inverse]


def _fit(estimator, X, eps, **options):
    options |= {"eps": float(eps), "min_samples": MIN_SAMPLES}
    return lambda _: estimator(**options).fit(X).labels_, _by_first_row


def _sklearn(case, X, eps, n_jobs=None):
    from sklearn.cluster import DBSCAN

    options = case.metric_options
    if case.metric == "km":
        X, eps = np.radians(X, dtype=np.float64), eps / distances.EARTH_RADIUS_KM
        options["metric"] = "haversine"
    return _fit(DBSCAN, X, eps, n_jobs=n_jobs, **options)


def _intelex(case, X, eps):
    from sklearnex.cluster import DBSCAN

    return _fit(DBSCAN, X, eps)


def _aoclda(case, X, eps, algorithm="auto"):
    from aoclda.clustering import DBSCAN

    options = {"eps": float(eps), "power": case.p or 2.0, "algorithm": algorithm}
    return lambda _: DBSCAN(MIN_SAMPLES, case.metric, **options).fit(X).labels, _by_first_row


def _grid(case, X, eps):
    from dbscan import DBSCAN

    return lambda _: DBSCAN(X, float(eps), MIN_SAMPLES)[0], _by_first_row
