"""Tables of categories and numbers: k-modes, k-prototypes, Gower's distance and CLARA."""

from dataclasses import replace

import numpy as np

from bench.jobs.base import Contestant, Job, JobOn, judge_distances, sample_of, spread_rows
from bench.jobs.r import start_r


class KModes(JobOn):
    """One start, by Cao's method."""

    source = "answers"
    randomised = True

    def inputs(self, case, X):
        return {"X": X.astype(np.int64)}

    def ours(self, case, X, n_jobs):
        from botrys import KModes

        return _one_start(KModes, case, X, {}, n_jobs=n_jobs)

    def peers(self, case):
        return [Contestant("kmodes", _kmodes)]

    def cost(self, case):
        return case.points.n * (1e-4 + 2e-7 * case.k * case.points.d)


class KPrototypes(KModes):
    source = "mixed"

    def inputs(self, case, X):
        return {"X": X}

    def ours(self, case, X, n_jobs):
        from botrys import KPrototypes

        return _one_start(KPrototypes, case, X, _categories(X), gamma=1, n_jobs=n_jobs)

    def peers(self, case):
        return [Contestant("kmodes", _kprototypes)]

    def cost(self, case):
        return 10 * super().cost(case)


def _categories(X):
    return {"categorical": list(range(X.shape[1] // 2))}


def _one_start(estimator, case, X, columns, **options):
    def run(seed):
        return estimator(case.k, n_init=1, random_state=seed, **options).fit(X, **columns)

    return run, lambda fit: float(fit.cost_)


def _kmodes(case, X):
    from kmodes.kmodes import KModes

    return _one_start(KModes, case, X, {})


def _kprototypes(case, X):
    from kmodes.kprototypes import KPrototypes

    return _one_start(KPrototypes, case, X, _categories(X), gamma=1)


class Gower(JobOn):
    """The whole matrix of a data frame whose first half is categories."""

    source = "mixed"

    def ours(self, case, X, n_jobs):
        from botrys import pairwise_distances

        frame = _frame(X, "category")
        return lambda _: pairwise_distances(frame, metric="gower", n_jobs=n_jobs), sample_of

    def peers(self, case):
        return [self.reference(case), Contestant("gower", _gower)]

    def reference(self, case):
        return Contestant("R cluster", _daisy)

    def judge(self, case, answer, expected):
        return judge_distances(case, answer, expected)

    def vary(self, case, rng):
        return replace(super().vary(case, rng), k=None)

    def cost(self, case):
        return case.points.n**2 * 3e-9 * (4 + case.points.d)

    def exempt_bytes(self, case):
        return 8 * case.points.n**2


def _frame(X, dtype):
    import pandas as pd

    labels = pd.DataFrame(X[:, : X.shape[1] // 2].astype(int).astype(str)).astype(dtype)
    return pd.concat([labels, pd.DataFrame(X[:, X.shape[1] // 2 :])], axis=1, ignore_index=True)


def _gower(case, X):
    from gower import gower_matrix

    frame = _frame(X, object)
    return lambda _: gower_matrix(frame), sample_of


def _daisy(case, X):
    rows = ",".join(map(str, spread_rows(len(X)) + 1))
    run, read = start_r(
        "cluster",
        X,
        setup="f <- as.data.frame(x); for (j in seq_len(ncol(x) %/% 2)) f[[j]] <- factor(f[[j]])",
        run="daisy(f, metric = 'gower')",
        result=f"as.matrix(fit)[c({rows}), c({rows})]",
    )
    return run, lambda fit: read(fit).reshape(len(spread_rows(len(X))), -1)


class Clara(Job):
    """Five samples of one size. R's takes only numbers."""

    randomised = True

    def ours(self, case, X, n_jobs):
        from botrys import CLARA

        options = {"n_sampling": _sample_size(case), "n_jobs": n_jobs}
        return lambda seed: CLARA(case.k, random_state=seed, **options).fit(X).inertia_, float

    def peers(self, case):
        return [Contestant("R cluster", _clara)]

    def cost(self, case):
        pairs = case.k * case.points.n + _sample_size(case) ** 2 * (1 + case.k / 3)
        return 5 * pairs * 2e-9 * (8 + case.points.d)


def _sample_size(case):
    return min(case.points.n, max(400, 80 + 4 * case.k))


def _clara(case, X):
    size = _sample_size(case)
    run, read = start_r(
        "cluster",
        X,
        run=f"clara(x, {case.k}, sampsize = {size}, rngR = TRUE, pamLike = TRUE)",
        result="fit$objective * nrow(x)",
    )
    return run, lambda fit: read(fit).item()
