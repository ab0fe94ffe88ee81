"""k-means: Lloyd's iterations from given centres, the whole default fit, and the seeding alone."""

import math

import numpy as np

from bench import distances
from bench.jobs.base import Contestant, Job, Verdict, excess, judge_labels, random_centers

ITERATIONS = 20


class Lloyd(Job):
    def inputs(self, case, X):
        return {"X": X, "start": random_centers(X, case.k)}

    def ours(self, case, X, start, n_jobs):
        from botrys import KMeans

        return _lloyd(KMeans, case, X, start, n_jobs=n_jobs)

    def peers(self, case):
        return [
            Contestant("aoclda", _aoclda_lloyd),
            Contestant("scikit-learn-intelex", _intelex_lloyd),
            self.reference(case),
        ]

    def outsiders(self, case):
        elkan = [
            Contestant("aoclda", _aoclda_lloyd, algorithm="elkan"),
            Contestant("scikit-learn", _sklearn_lloyd, algorithm="elkan"),
        ]
        return elkan + [Contestant("faiss", _faiss_lloyd)] * (case.points.dtype == "float32")

    def reference(self, case):
        return Contestant("scikit-learn", _sklearn_lloyd)

    def judge(self, case, answer, expected):
        """Rounding, or another rule for empty clusters, can lead to a result that is as good."""
        verdict, worse = judge_labels(answer[0], expected[0]), excess(answer[1], expected[1])
        if not verdict.wrong and abs(worse) < 1e-5:
            return verdict
        detail = f"{verdict.detail or 'same labels'}, objective {worse:+.3%}"
        return Verdict("close" if worse < 1e-3 else "NO", detail)

    def cost(self, case):
        return ITERATIONS * step_cost(case)

    def exempt_bytes(self, case):
        return _bounds_bytes(case)


class KMeans(Job):
    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import KMeans

        return _fit(KMeans, case, X, n_jobs=n_jobs)

    def peers(self, case):
        return [
            Contestant("scikit-learn-intelex", _intelex_fit),
            Contestant("scikit-learn", _sklearn_fit),
        ]

    def cost(self, case):
        return 100 * step_cost(case) + Seeding().cost(case)

    def exempt_bytes(self, case):
        return _bounds_bytes(case)


class Seeding(Job):
    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import kmeans_plusplus

        return _seed(kmeans_plusplus, case, X, n_jobs=n_jobs)

    def peers(self, case):
        return [Contestant("daal4py", _daal_seed), Contestant("scikit-learn", _sklearn_seed)]

    def cost(self, case):
        return 1e-10 * case.points.n * case.k * _trials(case) * (case.points.d + 10)


def step_cost(case):
    """Roughly the best peer's seconds for one assignment of every row."""
    n, d = case.points.n, case.points.d
    return n * (d + 20) * (5e-10 + case.k * (1e-11 if case.points.dtype == "float32" else 2e-11))


def _bounds_bytes(case):
    return 4 * min(case.k, 64) * case.points.n


def _trials(case):
    return 2 + int(math.log(case.k))


def _inertia(X, centers, labels):
    """In float64, whatever the contestant's own precision."""
    centers, step = centers.astype(np.float64), max(1, 2**18 // X.shape[1])
    blocks = (slice(i, i + step) for i in range(0, len(X), step))
    return sum(float(((X[block] - centers[labels[block]]) ** 2).sum()) for block in blocks)


def _answer(X, centers, labels):
    return labels.astype(np.int32), _inertia(X, centers, labels)


def _lloyd(estimator, case, X, start, **options):
    options |= {"init": start, "n_init": 1, "max_iter": ITERATIONS, "tol": 0}
    return (
        lambda _: estimator(case.k, **options).fit(X),
        lambda fit: _answer(X, fit.cluster_centers_, fit.labels_),
    )


def _sklearn_lloyd(case, X, start, **options):
    from sklearn.cluster import KMeans

    return _lloyd(KMeans, case, X, start, **options)


def _intelex_lloyd(case, X, start):
    from sklearnex.cluster import KMeans

    return _lloyd(KMeans, case, X, start)


def _aoclda_lloyd(case, X, start, algorithm="lloyd"):
    from aoclda.clustering import kmeans

    options = {"C": start, "n_init": 1, "max_iter": ITERATIONS, "algorithm": algorithm, "tol": 0.0}
    return (
        lambda _: kmeans(case.k, "supplied", **options).fit(X),
        lambda fit: _answer(X, fit.cluster_centres.reshape(start.shape), fit.labels),
    )


def _faiss_lloyd(case, X, start):
    import faiss

    def run(_):
        no_sampling = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
        model = faiss.Kmeans(X.shape[1], case.k, niter=ITERATIONS, **no_sampling)
        model.train(X, init_centroids=start)
        return model.centroids, model.assign(X)[1]

    return run, lambda result: _answer(X, *result)


def _fit(estimator, case, X, **options):
    return (
        lambda seed: estimator(case.k, random_state=seed, **options).fit(X),
        lambda fit: _inertia(X, fit.cluster_centers_, fit.labels_),
    )


def _sklearn_fit(case, X):
    from sklearn.cluster import KMeans

    return _fit(KMeans, case, X)


def _intelex_fit(case, X):
    from sklearnex.cluster import KMeans

    return _fit(KMeans, case, X)


def _potential(case, X):
    return lambda centers: _inertia(X, centers, distances.nearest(case, X, centers))


def _seed(function, case, X, **options):
    return lambda seed: function(X, case.k, random_state=seed, **options)[0], _potential(case, X)


def _sklearn_seed(case, X):
    from sklearn.cluster import kmeans_plusplus

    return _seed(kmeans_plusplus, case, X)


def _daal_seed(case, X):
    import daal4py

    fptype = "float" if X.dtype == np.float32 else "double"

    def run(seed):
        engine = daal4py.engines_mt19937(fptype=fptype, seed=seed)
        options = {"method": "plusPlusDense", "nTrials": _trials(case), "engine": engine}
        return daal4py.kmeans_init(case.k, fptype=fptype, **options).compute(X).centroids

    return run, _potential(case, X)
