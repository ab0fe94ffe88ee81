"""The relatives of k-means. Each is a whole fit, and is judged by its objective."""

import numpy as np

from bench.jobs.base import Contestant, Job, distinct_rows, pair_cost, random_centers
from bench.jobs.kmeans import step_cost
from bench.jobs.r import start_r

EPOCHS = 20
KERNEL_STARTS = 3


def scatter(X, labels):
    """The sum of squared distances from rows to the means of their clusters."""
    codes = np.unique(labels, return_inverse=True)[1]
    total = 0.0
    for column in X.T:
        means = np.bincount(codes, column) / np.bincount(codes)
        total += float(((column - means[codes]) ** 2).sum())
    return total


def _fit(make, X, **keywords):
    return lambda seed: make(seed).fit(X, **keywords), lambda fit: scatter(X, fit.labels_)


class Variant(Job):
    randomised = True
    #: The cost, in assignments of every row by the best k-means.
    steps = 100

    def cost(self, case):
        return self.steps * step_cost(case)


class Namesake(Variant):
    """An estimator that scikit-learn has too, with its defaults."""

    def __init__(self, name):
        self.name = name

    def ours(self, case, X, n_jobs):
        import botrys

        estimator = getattr(botrys, self.name)
        return _fit(lambda seed: estimator(case.k, random_state=seed, n_jobs=n_jobs), X)

    def peers(self, case):
        return [Contestant("scikit-learn", _sklearn, estimator=self.name)]


def _sklearn(case, X, estimator):
    from sklearn import cluster

    return _fit(lambda seed: getattr(cluster, estimator)(case.k, random_state=seed), X)


class HartiganWong(Variant):
    sequential = True
    steps = 500

    def ours(self, case, X, n_jobs):
        from botrys import KMeans

        options = {"init": X[_start_rows(case, X)], "algorithm": "hartigan-wong", "n_jobs": n_jobs}
        return lambda _: KMeans(case.k, **options).fit(X).inertia_, float

    def peers(self, case):
        return [Contestant("R stats", _r_kmeans)]


def _start_rows(case, X):
    return distinct_rows(X, case.k, np.random.default_rng(0))


def _r_kmeans(case, X):
    rows = ",".join(str(row + 1) for row in _start_rows(case, X))
    run, read = start_r(
        "stats",
        X,
        setup=f"start <- x[c({rows}), , drop = FALSE]",
        run="suppressWarnings(kmeans(x, start, iter.max = 300))",
        result="fit$tot.withinss",
    )
    return run, lambda fit: read(fit).item()


class KMedians(Variant):
    steps = 2000

    def ours(self, case, X, n_jobs):
        from botrys import KMedians

        model = KMedians(case.k, init=random_centers(X, case.k), n_jobs=n_jobs)
        return lambda _: model.fit(X).inertia_, float

    def peers(self, case):
        return [Contestant("pyclustering", _kmedians)]


def _kmedians(case, X):
    from pyclustering.cluster.kmedians import kmedians
    from pyclustering.utils.metric import distance_metric, type_metric

    rows, start = X.tolist(), random_centers(X, case.k).tolist()
    options = {"metric": distance_metric(type_metric.MANHATTAN), "itermax": 300}

    def read(fit):
        parts = zip(fit.get_clusters(), fit.get_medians(), strict=True)
        return sum(float(np.abs(X[members] - median).sum()) for members, median in parts)

    return lambda _: kmedians(rows, start, **options).process(), read


class Growing(Variant):
    """Up to twice `k` clusters. The objective is the BIC of round clusters, as a variance."""

    steps = 5000

    def __init__(self, name):
        self.name = name

    def ours(self, case, X, n_jobs):
        import botrys

        estimator, options = getattr(botrys, self.name), {"max_clusters": 2 * case.k}
        return (
            lambda seed: estimator(random_state=seed, n_jobs=n_jobs, **options).fit(X),
            lambda fit: _penalized(X, fit.labels_),
        )

    def peers(self, case):
        return [Contestant("pyclustering", _growing, method=self.name.lower())]


def _penalized(X, labels):
    shares = np.unique(labels, return_counts=True)[1] / len(X)
    penalty = len(shares) * (X.shape[1] + 1) * np.log(len(X)) / len(X) - 2 * shares @ np.log(shares)
    return scatter(X, labels) * float(np.exp(penalty / X.shape[1]))


def _growing(case, X, method):
    from pyclustering.cluster.gmeans import gmeans
    from pyclustering.cluster.xmeans import xmeans

    rows, most = X.tolist(), 2 * case.k

    def run(seed):
        if method == "xmeans":
            return xmeans(rows, rows[:2], kmax=most, random_state=seed).process()
        return gmeans(rows, k_max=most, repeat=1, random_state=seed).process()

    def read(fit):
        labels = np.empty(len(X), int)
        for label, members in enumerate(fit.get_clusters()):
            labels[members] = label
        return _penalized(X, labels)

    return run, read


class Constrained(Variant):
    """One random pair in 50 rows, which cannot share a cluster."""

    steps = 100_000

    def ours(self, case, X, n_jobs):
        from botrys import COPKMeans

        options = {"n_jobs": n_jobs}
        return _fit(
            lambda seed: COPKMeans(case.k, random_state=seed, **options), X, cannot_link=_pairs(X)
        )

    def peers(self, case):
        return [Contestant("active-semi-supervised-clustering", _cop_kmeans)]


def _pairs(X):
    return np.random.default_rng(0).permutation(len(X))[: len(X) // 50 * 2].reshape(-1, 2).tolist()


def _cop_kmeans(case, X):
    from active_semi_clustering.semi_supervised.pairwise_constraints import COPKMeans

    def make(seed):
        np.random.seed(seed)
        return COPKMeans(case.k)

    return _fit(make, X, cl=_pairs(X))


class Kernel(Variant):
    def ours(self, case, X, n_jobs):
        from botrys import KernelKMeans

        options = {"gamma": _gamma(X), "n_init": KERNEL_STARTS, "n_jobs": n_jobs}
        return _fit(lambda seed: KernelKMeans(case.k, random_state=seed, **options), X)

    def peers(self, case):
        return [Contestant("tslearn", _tslearn_kernel)]

    def cost(self, case):
        return case.points.n**2 * (pair_cost(case) + KERNEL_STARTS * 1e-7)

    def exempt_bytes(self, case):
        return 8 * min(case.points.n, 4096) ** 2


def _gamma(X):
    return 1 / max(float(X.var(axis=0).sum()), 1e-300)


def _tslearn_kernel(case, X):
    from tslearn.clustering import KernelKMeans

    options = {"kernel": "rbf", "kernel_params": {"gamma": _gamma(X)}, "n_init": KERNEL_STARTS}
    return _fit(lambda seed: KernelKMeans(case.k, random_state=seed, **options), X)


class Map(Variant):
    """A square map of about `k` units, by the batch method."""

    steps = 20_000

    def ours(self, case, X, n_jobs):
        from botrys import SelfOrganizingMap

        side = _side(case)
        return _fit(lambda _: SelfOrganizingMap(side, side, n_epochs=EPOCHS, n_jobs=n_jobs), X)

    def peers(self, case):
        return [Contestant("MiniSom", _minisom)]


def _side(case):
    return max(2, round(case.k**0.5))


def _minisom(case, X):
    from minisom import MiniSom

    side = _side(case)

    def run(seed):
        som = MiniSom(side, side, X.shape[1], sigma=side / 2, random_seed=seed)
        som.random_weights_init(X)
        som.train_batch_offline(X, EPOCHS)
        return som

    return run, lambda som: scatter(X, [np.dot(som.winner(row), (side, 1)) for row in X])
