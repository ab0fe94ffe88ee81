"""FasterPAM, from vectors or from their distances."""

from bench import distances, system
from bench.jobs.base import ALL_METRICS, PRODUCT_METRICS, Contestant, Job, pair_cost


class KMedoids(Job):
    metrics = ALL_METRICS
    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import KMedoids

        options = case.metric_options | {"n_jobs": n_jobs}
        return (
            lambda seed: KMedoids(case.k, random_state=seed, **options).fit(X).medoid_indices_,
            _loss(case, X),
        )

    def peers(self, case):
        counts = sorted({1, system.cores()})
        peers = [Contestant("kmedoids", _kmedoids, n_cpu=n) for n in counts]
        if case.metric not in (*PRODUCT_METRICS, "precomputed"):
            peers += [Contestant("kmedoids", _kmedoids, n_cpu=n, n_jobs=-1) for n in counts]
        return peers

    def cost(self, case):
        return case.points.n**2 * (1.5e-8 + pair_cost(case))


def _loss(case, X):
    return lambda medoids: float(distances.from_rows(case, X, medoids).min(axis=0).sum(dtype=float))


def _kmedoids(case, X, n_cpu, n_jobs=None):
    """From vectors its time includes scikit-learn's distances, on `n_jobs` threads."""
    from kmedoids import fasterpam
    from sklearn.metrics import pairwise_distances

    options = case.metric_options | {"n_jobs": n_jobs}

    def run(seed):
        D = X if case.metric == "precomputed" else pairwise_distances(X, **options)
        by_column = D if D.flags.f_contiguous else D.T  # It walks columns, and D is symmetric.
        return fasterpam(by_column, case.k, random_state=seed, n_cpu=n_cpu).medoids

    return run, _loss(case, X)
