"""`predict` on one row or a million, with the same centres for everyone."""

from dataclasses import replace

import numpy as np

from bench import distances
from bench.jobs.base import POINT_METRICS, Contestant, Job, judge_labels, pair_cost, random_centers
from bench.jobs.kmeans import step_cost


class Predict(Job):
    def inputs(self, case, X):
        return {"X": X[-case.queries :], "centers": random_centers(X, case.k)}

    def reference(self, case):
        return Contestant("NumPy", _nearest)

    def judge(self, case, answer, expected):
        return judge_labels(answer, expected)

    def vary(self, case, rng):
        # The data's seed outlasts redraws, so a small budget does not favour the single row.
        queries = 1_000_000 if case.points.seed % 2 else 1
        points = replace(case.points, n=max(queries, 4 * case.k))
        return replace(case, points=points, queries=queries)


class KMeansPredict(Predict):
    def ours(self, case, X, centers, n_jobs):
        from botrys import KMeans

        return _kmeans(KMeans, X, centers, n_jobs=n_jobs)

    def peers(self, case):
        return [
            Contestant("aoclda", _aoclda),
            Contestant("scikit-learn-intelex", _intelex),
            Contestant("scikit-learn", _sklearn),
            Contestant("SciPy", _scipy),
        ]

    def cost(self, case):
        return step_cost(case) * case.queries / case.points.n


class KMedoidsPredict(Predict):
    metrics = POINT_METRICS

    def ours(self, case, X, centers, n_jobs):
        from botrys import KMedoids

        options = {"init": np.arange(case.k), "max_iter": 0, "n_jobs": n_jobs}
        return _predict(KMedoids(case.k, **options, **case.metric_options).fit(centers), X)

    def peers(self, case):
        return [Contestant("scikit-learn", _argmin)]

    def cost(self, case):
        return case.queries * (case.k + 20) * pair_cost(case)


def _labels(labels):
    return np.asarray(labels, np.int32)


def _predict(model, X):
    return lambda _: model.predict(X), _labels


def _kmeans(estimator, X, centers, **options):
    """A fit on the centres, from the centres, leaves them where they are."""
    model = estimator(len(centers), init=centers, n_init=1, max_iter=1, **options)
    # scikit-learn-intelex leaves its fast path unless there are more rows than centres.
    return _predict(model.fit(np.tile(centers, (2, 1))), X)


def _sklearn(case, X, centers):
    from sklearn.cluster import KMeans

    return _kmeans(KMeans, X, centers)


def _intelex(case, X, centers):
    from sklearnex.cluster import KMeans

    return _kmeans(KMeans, X, centers)


def _aoclda(case, X, centers):
    from aoclda.clustering import kmeans

    return _predict(kmeans(case.k, "supplied", C=centers, n_init=1, max_iter=1).fit(centers), X)


def _scipy(case, X, centers):
    from scipy.cluster.vq import vq

    return lambda _: vq(X, centers)[0], _labels


def _argmin(case, X, centers):
    """What `kmedoids.KMedoids.predict` calls; that has no way to pass `p`."""
    from sklearn.metrics import pairwise_distances_argmin

    options = {"metric": case.metric, "metric_kwargs": case.p and {"p": case.p}}
    return lambda _: pairwise_distances_argmin(X, centers, **options), _labels


def _nearest(case, X, centers):
    return lambda _: distances.nearest(case, X, centers), _labels
