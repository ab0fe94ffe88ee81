"""Sparse TF-IDF rows: k-means, and under the cosine metric DBSCAN and HDBSCAN."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from bench.case import MIN_SAMPLES
from bench.datasets import VOCABULARY
from bench.jobs.base import Contestant, JobOn, judge_distances, judge_labels


class OnText(JobOn):
    """botrys and scikit-learn make the estimator of one name, with `options`."""

    source = "documents"
    estimator: str

    def options(self, case, seed):
        raise NotImplementedError

    def read(self, fit):
        return fit.labels_

    def inputs(self, case, X):
        from sklearn.feature_extraction.text import TfidfTransformer

        starts = np.arange(len(X) + 1) * X.shape[1]
        counts = sparse.csr_matrix(
            (np.ones(X.size), X.ravel().astype(int), starts), (len(X), VOCABULARY)
        )
        counts.sum_duplicates()
        rows = TfidfTransformer().fit_transform(counts).astype(X.dtype)
        return {"values": rows.data, "columns": rows.indices, "starts": rows.indptr}

    def ours(self, case, n_jobs, **rows):
        import botrys

        return self._fit(botrys, case, **rows, n_jobs=n_jobs)

    def theirs(self, case, **keywords):
        import sklearn.cluster

        return self._fit(sklearn.cluster, case, **keywords)

    def peers(self, case):
        return [self.reference(case)]

    def reference(self, case):
        return Contestant("scikit-learn", self.theirs)

    def _fit(self, module, case, values, columns, starts, **options):
        X = sparse.csr_matrix((values, columns, starts), (len(starts) - 1, VOCABULARY))
        estimator = getattr(module, self.estimator)
        return lambda seed: estimator(**self.options(case, seed), **options).fit(X), self.read


class TextKMeans(OnText):
    estimator = "KMeans"
    randomised = True

    def options(self, case, seed):
        return {"n_clusters": case.k, "random_state": seed}

    def read(self, fit):
        return float(fit.inertia_)

    def cost(self, case):
        return 4e-8 * case.k * (VOCABULARY + case.points.n * case.points.d)

    def exempt_bytes(self, case):
        return 5 * 8 * (case.k + 8) * VOCABULARY


class TextDbscan(OnText):
    estimator = "DBSCAN"

    def options(self, case, seed):
        return {"eps": 0.6, "min_samples": MIN_SAMPLES, "metric": "cosine"}

    def peers(self, case):
        return [Contestant("scikit-learn", self.theirs, n_jobs=-1), self.reference(case)]

    def judge(self, case, answer, expected):
        return judge_labels(answer, expected)

    def vary(self, case, rng):
        return replace(super().vary(case, rng), k=None)

    def cost(self, case):
        return case.points.n**2 * 2e-10 * (50 + case.points.d)


class TextHdbscan(TextDbscan):
    estimator = "HDBSCAN"

    def options(self, case, seed):
        return {"min_cluster_size": MIN_SAMPLES, "metric": "cosine"}

    def read(self, fit):
        """The lengths of the tree's edges. Short texts tie too often to judge by labels."""
        if hasattr(fit, "minimum_spanning_tree_"):
            return fit.minimum_spanning_tree_[:, 2]
        return np.sort(fit._single_linkage_tree_["value"])

    def judge(self, case, answer, expected):
        return judge_distances(case, answer, expected)
