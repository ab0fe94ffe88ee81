"""The linkages. An answer is the merges' heights and, where known, their sizes."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from bench import distances
from bench.jobs.base import (
    ALL_METRICS,
    Contestant,
    JobWithoutK,
    Verdict,
    judge_distances,
    pair_cost,
)


class Linkage(JobWithoutK):
    """The job's name is the method's."""

    metrics = ALL_METRICS

    def inputs(self, case, X):
        return {"X": squareform(X, checks=False) if case.metric == "precomputed" else X}

    def ours(self, case, X, n_jobs):
        from botrys import linkage

        return lambda _: linkage(X, case.job, n_jobs=n_jobs, **case.metric_options), _read

    def peers(self, case):
        return [Contestant("fastcluster", _fastcluster), Contestant("SciPy", _scipy)]

    def reference(self, case):
        return Contestant("SciPy", _scipy)

    def judge(self, case, answer, expected):
        (heights, sizes), (expected_heights, expected_sizes) = answer, expected
        verdict = judge_distances(case, heights, expected_heights)
        tied = np.isclose(expected_heights[1:], expected_heights[:-1], rtol=1e-12, atol=1e-14)
        if verdict.wrong:
            if case.job != "single" and tied[expected_heights[1:] > 1e-14].any():
                return Verdict("unchecked", "tied distances allow several trees")
            return verdict
        if sizes is None or expected_sizes is None or tied.any():
            return verdict
        return verdict if np.array_equal(sizes, expected_sizes) else Verdict("NO", "sizes differ")


class Single(Linkage):
    def peers(self, case):
        tree = [Contestant("quitefastmst", _quitefastmst)] * (
            case.metric == "euclidean" and case.points.d > 1
        )
        prim = case.metric in ("euclidean", "manhattan", "chebyshev")
        return tree + super().peers(case) + [Contestant("scikit-learn", _sklearn_single)] * prim

    def reference(self, case):
        """SciPy needs the whole matrix."""
        return self.peers(case)[0]

    def cost(self, case):
        n, d = case.points.n, case.points.d
        brute = n * n / 2 * (3e-9 + pair_cost(case, products=False))
        return min(brute, 2.5e-7 * n * d**2.5) if case.metric == "euclidean" and d <= 8 else brute


class OnMatrix(Linkage):
    def cost(self, case):
        return case.points.n**2 / 2 * (5e-8 + pair_cost(case, products=False))

    def exempt_bytes(self, case):
        return 4 * case.points.n**2


class OnCenters(Linkage):
    metrics = ("euclidean", "precomputed")

    def peers(self, case):
        if case.metric == "precomputed":
            return super().peers(case)
        return [Contestant("fastcluster", _fastcluster, vectors=True), *super().peers(case)]

    def reference(self, case):
        """SciPy needs the whole matrix."""
        return self.peers(case)[0 if case.points.n > 25_000 else -1]

    def cost(self, case):
        return case.points.n**2 * (5e-9 + 2 * pair_cost(case, products=False))

    def exempt_bytes(self, case):
        return 8 * case.points.n**2 * (case.metric == "precomputed")


def _read(Z):
    return Z[:, 2].copy(), Z[:, 3].astype(np.int32)


def _condensed(case, X):
    if case.metric == "precomputed":
        return X
    if case.metric == "haversine":
        from sklearn.metrics import DistanceMetric

        return squareform(DistanceMetric.get_metric("haversine").pairwise(X), checks=False)
    return pdist(X, **distances.scipy_options(case))


def _scipy(case, X):
    from scipy.cluster.hierarchy import linkage

    return lambda _: linkage(_condensed(case, X), case.job), _read


def _fastcluster(case, X, vectors=False):
    from fastcluster import linkage, linkage_vector

    if vectors or (case.job == "single" and case.metric not in ("precomputed", "haversine")):
        metric = distances.scipy_options(case)["metric"]
        metric = "chebychev" if metric == "chebyshev" else metric
        return lambda _: linkage_vector(X, case.job, metric, case.p), _read
    given = case.metric == "precomputed"
    return lambda _: linkage(_condensed(case, X), case.job, preserve_input=given), _read


def _quitefastmst(case, X):
    """It builds the spanning tree only."""
    from quitefastmst import mst_euclid

    return lambda _: mst_euclid(X), lambda tree: (np.sort(tree[0]), None)


def _sklearn_single(case, X):
    from sklearn.cluster import linkage_tree

    return (
        lambda _: linkage_tree(X, linkage="single", affinity=case.metric, return_distance=True),
        lambda tree: (tree[-1], None),
    )
