"""HDBSCAN. An answer is the labels and, where known, the lengths in the spanning tree."""

import numpy as np

from bench.case import MIN_SAMPLES
from bench.jobs.base import Contestant, JobWithoutK, Verdict, judge_distances, pair_cost

MIN_CLUSTER_SIZE = 50


class Hdbscan(JobWithoutK):
    metrics = ("euclidean", "manhattan", "cosine", "precomputed")

    def ours(self, case, X, n_jobs):
        from botrys import HDBSCAN

        model = HDBSCAN(MIN_CLUSTER_SIZE, MIN_SAMPLES, metric=case.metric, n_jobs=n_jobs)
        return lambda _: model.fit(X), lambda fit: (fit.labels_, fit.minimum_spanning_tree_[:, 2])

    def peers(self, case):
        return [
            Contestant("hdbscan-rs", _rust),
            self.reference(case),
            Contestant("scikit-learn", _sklearn),
        ]

    def reference(self, case):
        return Contestant("hdbscan", _hdbscan)

    def judge(self, case, answer, expected):
        """The others cut tied edges one at a time, which moves a few rows."""
        from sklearn.metrics import adjusted_rand_score

        (labels, lengths), (expected_labels, expected_lengths) = answer, expected
        if (
            lengths is not None
            and (verdict := judge_distances(case, lengths, expected_lengths)).wrong
        ):
            return verdict
        agreement = adjusted_rand_score(labels, expected_labels)
        if agreement == 1:
            return Verdict("yes")
        if lengths is not None:
            return Verdict("close", f"the same tree; ARI {agreement:.4f}")
        return Verdict("close" if agreement >= 0.99 else "NO", f"ARI {agreement:.4f}")

    def cost(self, case):
        n, d = case.points.n, case.points.d
        brute = n * n * (5e-9 + pair_cost(case, products=False))
        return min(brute, 5e-7 * n * d**2.2) if case.metric == "euclidean" and d <= 8 else brute

    def exempt_bytes(self, case):
        return 16 * MIN_SAMPLES * case.points.n


def _rust(case, X):
    from hdbscan_rs import HDBSCAN

    model = HDBSCAN(MIN_CLUSTER_SIZE, MIN_SAMPLES, metric=case.metric)
    return lambda _: model.fit_predict(X.astype(float, copy=False)), lambda labels: (
        np.asarray(labels),
        None,
    )


def _hdbscan(case, X):
    """It does not count a row as its own neighbour."""
    from hdbscan import HDBSCAN

    has_tree = case.metric in ("euclidean", "manhattan")
    algorithm = (
        ("boruvka_kdtree" if case.points.d <= 10 else "prims_kdtree") if has_tree else "generic"
    )
    model = HDBSCAN(
        MIN_CLUSTER_SIZE,
        MIN_SAMPLES - 1,
        metric=case.metric,
        algorithm=algorithm,
        approx_min_span_tree=False,
        core_dist_n_jobs=1,
    )
    return lambda _: model.fit(X.astype(float)), lambda fit: (
        fit.labels_,
        fit.single_linkage_tree_.to_numpy()[:, 2],
    )


def _sklearn(case, X):
    from sklearn.cluster import HDBSCAN

    model = HDBSCAN(MIN_CLUSTER_SIZE, MIN_SAMPLES, metric=case.metric, n_jobs=-1, copy=True)
    return lambda _: model.fit_predict(X), lambda labels: (labels, None)
