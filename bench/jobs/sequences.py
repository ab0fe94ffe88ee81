"""Time series and strings: matrices of distances, and k-means under dynamic time warping."""

from dataclasses import replace

import numpy as np

from bench.jobs.base import Contestant, JobOn, judge_distances, sample_of, spread_rows


class Matrix(JobOn):
    def judge(self, case, answer, expected):
        return judge_distances(case, answer, expected)

    def vary(self, case, rng):
        return replace(super().vary(case, rng), k=None)

    def exempt_bytes(self, case):
        return 8 * case.points.n**2


class Dtw(Matrix):
    source = "walks"

    def ours(self, case, X, n_jobs):
        from botrys import pairwise_distances

        return lambda _: pairwise_distances(X, metric="dtw", n_jobs=n_jobs), sample_of

    def peers(self, case):
        return [Contestant("tsdistances", _tsdistances), Contestant("dtaidistance", _dtaidistance)]

    def reference(self, case):
        return Contestant("tslearn", _tslearn_sample)

    def cost(self, case):
        return case.points.n**2 * (2e-7 + 5e-10 * case.points.d**2)


def _tsdistances(case, X):
    from tsdistances import dtw_distance

    return lambda _: dtw_distance(X), lambda squares: np.sqrt(sample_of(squares))


def _dtaidistance(case, X):
    from dtaidistance.dtw import distance_matrix_fast

    return lambda _: distance_matrix_fast(X), sample_of


def _tslearn_sample(case, X):
    from tslearn.metrics import cdist_dtw

    return lambda _: cdist_dtw(X[spread_rows(len(X))]), np.asarray


class SeriesKMeans(JobOn):
    source = "walks"
    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import TimeSeriesKMeans

        options = {"n_jobs": n_jobs}
        return (
            lambda seed: TimeSeriesKMeans(case.k, random_state=seed, **options).fit(X).inertia_,
            float,
        )

    def peers(self, case):
        return [Contestant("tslearn", _tslearn), Contestant("tslearn", _tslearn, n_jobs=-1)]

    def cost(self, case):
        return case.points.n * (50 + 2 * case.k) * (4e-5 + 6e-9 * case.points.d**2)


def _tslearn(case, X, n_jobs=None):
    from tslearn.clustering import TimeSeriesKMeans

    def run(seed):
        return TimeSeriesKMeans(case.k, metric="dtw", random_state=seed, n_jobs=n_jobs).fit(X)

    return run, lambda fit: fit.inertia_ * len(X)


class Levenshtein(Matrix):
    source = "peptides"

    def ours(self, case, X, n_jobs):
        from botrys import pairwise_distances

        words = _words(X)
        return lambda _: pairwise_distances(words, metric="levenshtein", n_jobs=n_jobs), sample_of

    def peers(self, case):
        return [self.reference(case)]

    def reference(self, case):
        return Contestant("RapidFuzz", _rapidfuzz)

    def cost(self, case):
        return case.points.n**2 * (3e-9 + 2e-10 * case.points.d * (1 + case.points.d / 64))


def _words(X):
    return [bytes(row[row > 0].astype(np.uint8)).decode() for row in X]


def _rapidfuzz(case, X):
    from rapidfuzz.distance.Levenshtein import distance
    from rapidfuzz.process import cdist

    words = _words(X)
    return lambda _: cdist(words, words, scorer=distance, workers=-1), sample_of
