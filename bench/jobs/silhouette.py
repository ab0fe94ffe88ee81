"""The mean silhouette width, where each row is labelled by the nearest of k random rows."""

import numpy as np

from bench import distances
from bench.jobs.base import (
    ALL_METRICS,
    Contestant,
    Job,
    Verdict,
    distinct_rows,
    pair_cost,
    with_thread_counts,
)


class Silhouette(Job):
    metrics = ALL_METRICS

    def inputs(self, case, X):
        rows = distinct_rows(X, case.k, np.random.default_rng(0))
        return {"X": X, "labels": distances.from_rows(case, X, rows).argmin(axis=0)}

    def ours(self, case, X, labels, n_jobs):
        from botrys.metrics import silhouette_score

        return _score(silhouette_score, case, X, labels, n_jobs)

    def peers(self, case):
        if case.metric == "precomputed":
            return [Contestant("kmedoids", _kmedoids), Contestant("scikit-learn", _sklearn)]
        return with_thread_counts("scikit-learn", _sklearn, case)

    def reference(self, case):
        return next(who for who in self.peers(case) if who.library == "scikit-learn")

    def judge(self, case, answer, expected):
        """The reference's dot products lose half their digits on close pairs."""
        error = abs(answer - expected)
        if error < (1e-5 if case.points.dtype == "float32" else 1e-8):
            return Verdict("yes")
        return Verdict("close" if error < 1e-4 else "NO", f"off by {error:.1e}")

    def cost(self, case):
        n = case.points.n
        return n * n * (6e-9 + pair_cost(case)) + 5e-6 * n


def _score(function, case, X, labels, n_jobs):
    return lambda _: function(X, labels, n_jobs=n_jobs, **case.metric_options), float


def _sklearn(case, X, labels, n_jobs=None):
    from sklearn.metrics import silhouette_score

    return _score(silhouette_score, case, X, labels, n_jobs)


def _kmedoids(case, X, labels):
    from kmedoids import silhouette

    return lambda _: silhouette(X, labels)[0], float
