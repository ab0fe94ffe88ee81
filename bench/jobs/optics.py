"""OPTICS with no radius. An answer is the ordering, the reachabilities and the core distances."""

import numpy as np

from bench import distances
from bench.case import MIN_SAMPLES
from bench.jobs.base import (
    ALL_METRICS,
    Contestant,
    JobWithoutK,
    Verdict,
    excess,
    judge_distances,
    pair_cost,
)
from bench.jobs.dbscan import neighbor_list_bytes
from bench.jobs.r import start_r

#: R's names for the metrics that it has.
R_METRICS = {
    "euclidean": "euclidean",
    "manhattan": "manhattan",
    "chebyshev": "maximum",
    "minkowski": "minkowski",
    "precomputed": "precomputed",
}


class Optics(JobWithoutK):
    metrics = ALL_METRICS
    sequential = True

    def ours(self, case, X, n_jobs):
        from botrys import OPTICS

        return _fit(OPTICS, case, X, n_jobs=n_jobs)

    def peers(self, case):
        r = [Contestant("R dbscan", _r), Contestant("R dbscan", _r, eps="Inf")]
        return r * (case.metric in R_METRICS) + [Contestant("scikit-learn", _sklearn)]

    def outsiders(self, case):
        return [Contestant("R dbscan", _r, search="linear")]

    def reference(self, case):
        return Contestant("NumPy", _by_definition)

    def judge(self, case, answer, expected):
        """Another rule for ties gives another order, with nearly the same reachabilities."""
        if (verdict := judge_distances(case, answer[2], expected[2])).wrong:
            return Verdict("NO", f"core distances: {verdict.detail}")
        if np.array_equal(answer[0], expected[0]):
            return judge_distances(case, answer[1], expected[1])
        change = excess(*(reach[order[1:]].sum() for order, reach, _ in (answer, expected)))
        detail = f"another order, total reachability {change:+.3%}"
        return Verdict("close" if abs(change) < 1e-2 else "NO", detail)

    def cost(self, case):
        n, pair = case.points.n, pair_cost(case, products=False)
        if case.metric == "euclidean":
            return n * n * (1.5e-8 + 2 * pair)
        return n * n * (1e-7 + 2 * pair) + (0 if case.metric in R_METRICS else 7e-4 * n)

    def exempt_bytes(self, case):
        return neighbor_list_bytes(case)


def _fit(estimator, case, X, **options):
    return (
        lambda _: estimator(min_samples=MIN_SAMPLES, **case.metric_options, **options).fit(X),
        lambda fit: (fit.ordering_, fit.reachability_, fit.core_distances_),
    )


def _sklearn(case, X):
    from sklearn.cluster import OPTICS

    # Its n_jobs starts a pool for each row, which is far slower.
    return _fit(OPTICS, case, X)


def _by_definition(case, X):
    """Unlike scikit-learn it does not round distances. A tie goes to the lowest row."""

    def run(_):
        n = len(X)
        ordering, reach, core = np.empty(n, int), np.full(n, np.inf), np.empty(n)
        left = np.arange(n)
        for step in range(n):
            place = reach[left].argmin()
            row = ordering[step] = left[place]
            left = np.delete(left, place)
            to_all = distances.from_rows(case, X, [row])[0]
            core[row] = np.partition(to_all, MIN_SAMPLES - 1)[MIN_SAMPLES - 1]
            reach[left] = np.minimum(reach[left], np.maximum(to_all[left], core[row]))
        return ordering, reach, core

    return run, tuple


def _r(case, X, eps="NULL", search="kdtree"):
    """Given no radius R takes the largest core distance, which can leave groups unreached."""
    metric = R_METRICS[case.metric]
    data = (
        "x" if metric in ("euclidean", "precomputed") else f"dist(x, '{metric}', p={case.p or 2})"
    )
    run, numbers = start_r(
        "dbscan",
        X,
        setup="x <- as.dist(x)" if metric == "precomputed" else "",
        run=f"optics({data}, eps = {eps}, minPts = {MIN_SAMPLES}, search = '{search}')",
        result="c(fit$order, fit$reachdist, fit$coredist)",
    )

    def read(fit):
        ordering, reach, core = numbers(fit).reshape(3, -1)
        return ordering.astype(int) - 1, reach, core

    return run, read
