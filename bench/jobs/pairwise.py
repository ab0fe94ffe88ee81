"""Distances from every row to every row, or to k other rows. An answer is a sample of them."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from bench import distances
from bench.jobs.base import (
    POINT_METRICS,
    Contestant,
    Job,
    judge_distances,
    pair_cost,
    random_centers,
    sample_of,
    spread_rows,
    with_thread_counts,
)


class Pairwise(Job):
    metrics = POINT_METRICS

    def inputs(self, case, X):
        return {"X": X} | ({"Y": random_centers(X, case.k)} if case.k else {})

    def ours(self, case, X, n_jobs, Y=None):
        from botrys import pairwise_distances

        return _matrix(pairwise_distances, case, X, Y, n_jobs)

    def peers(self, case):
        peers = with_thread_counts("scikit-learn", _sklearn, case)
        if case.metric != "haversine":
            peers.append(Contestant("SciPy", _scipy))
            if case.k is None:
                peers.append(Contestant("SciPy", _scipy, half=True))
        return peers

    def reference(self, case):
        return Contestant("NumPy", _sample_only)

    def judge(self, case, answer, expected):
        return judge_distances(case, answer, expected)

    def vary(self, case, rng):
        return replace(case, k=None) if rng.random() < 0.5 else case

    def cost(self, case):
        n = case.points.n
        return n * (case.k or n) * (8e-9 + pair_cost(case))


def _matrix(function, case, X, Y, n_jobs):
    return lambda _: function(X, Y, n_jobs=n_jobs, **case.metric_options), sample_of


def _sklearn(case, X, Y=None, n_jobs=None):
    from sklearn.metrics import pairwise_distances

    return _matrix(pairwise_distances, case, X, Y, n_jobs)


def _scipy(case, X, Y=None, half=False):
    options = distances.scipy_options(case)
    if half:
        return lambda _: squareform(pdist(X, **options)), sample_of
    return lambda _: cdist(X, X if Y is None else Y, **options), sample_of


def _sample_only(case, X, Y=None):
    Y = X if Y is None else Y
    return lambda _: distances.between(
        case, X[spread_rows(len(X))], Y[spread_rows(len(Y))]
    ), np.asarray
