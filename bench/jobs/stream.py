"""Methods of one pass: BIRCH and canopies."""

from dataclasses import replace

import numpy as np

from bench.jobs.base import Contestant, Job, judge_labels
from bench.jobs.variants import scatter


class WithRadius(Job):
    sequential = True

    def inputs(self, case, X):
        """A random case's radius is a quarter of the rows' own."""
        radius = case.eps or np.sqrt(X.var(axis=0).sum()) / 4
        return {"X": X, "radius": np.array(radius, float)}


class Birch(WithRadius):
    """betula-cluster runs its own pipeline, which chooses its threshold."""

    randomised = True

    def ours(self, case, X, radius, n_jobs):
        from botrys import Birch

        return _birch(Birch, case, X, radius, n_jobs=n_jobs)

    def peers(self, case):
        return [Contestant("betula-cluster", _betula), Contestant("scikit-learn", _sklearn_birch)]

    def cost(self, case):
        return case.points.n * (6e-7 + 3e-8 * case.points.d)


def _birch(estimator, case, X, radius, **options):
    model = estimator(threshold=float(radius), n_clusters=case.k, **options)
    return lambda _: model.fit_predict(X), lambda labels: scatter(X, labels)


def _sklearn_birch(case, X, radius):
    from sklearn.cluster import Birch

    return _birch(Birch, case, X, radius)


def _betula(case, X, **_):
    from betula_cluster import Betula

    return lambda _: Betula(case.k, method="ward").fit_predict(X), lambda labels: scatter(X, labels)


class Canopy(WithRadius):
    """No maintained package has it. The peer is the method in NumPy, with SciPy's labelling."""

    def ours(self, case, X, radius, n_jobs):
        from botrys import Canopy

        return lambda _: Canopy(t2=float(radius), n_jobs=n_jobs).fit_predict(X), np.asarray

    def peers(self, case):
        return [self.reference(case)]

    def reference(self, case):
        return Contestant("SciPy", _canopies)

    def judge(self, case, answer, expected):
        return judge_labels(answer, expected)

    def vary(self, case, rng):
        return replace(case, k=None)

    def cost(self, case):
        n, d = case.points.n, case.points.d
        return n * min(n, 3.0 ** min(d, 20) * 10) * 1e-9 * (d + 4)


def _canopies(_case, X, radius):
    from scipy.cluster.vq import vq
    from scipy.spatial.distance import cdist

    def run(_):
        left, centers = X, []
        while len(left):
            centers.append(left[0].copy())
            left = left[cdist(left[:1], left)[0] > radius]
        return vq(X, np.array(centers))[0]

    return run, np.asarray
