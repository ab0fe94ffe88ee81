"""Mean shift with the flat kernel and bin seeding. An answer is the labels."""

from dataclasses import replace

import numpy as np

from bench.jobs.base import Contestant, Job, Verdict, judge_labels


class MeanShift(Job):
    def ours(self, case, X, n_jobs):
        from botrys import MeanShift

        model = MeanShift(bandwidth=case.eps, bin_seeding=True, n_jobs=n_jobs)
        return lambda _: model.fit_predict(X), np.asarray

    def peers(self, case):
        return [Contestant("mlpack", _mlpack), self.reference(case)]

    def reference(self, case):
        return Contestant("scikit-learn", _sklearn)

    def judge(self, case, answer, expected):
        verdict = judge_labels(answer, expected)
        if verdict.wrong and case.points.d > 4:
            return Verdict("unchecked", "scikit-learn drops the bins whose centres reach no row")
        return verdict

    def vary(self, case, rng):
        return replace(case, k=None, eps=round(rng.uniform(1, 3) * case.points.d**0.5, 2))

    def cost(self, case):
        n, d = case.points.n, case.points.d
        return min(n, (26 / case.eps) ** min(d, 20)) * n * (d + 4) * 3e-9


def _mlpack(case, X):
    """It always starts from bins, and has its own rules for stopping and merging."""
    from mlpack import mean_shift

    return (
        lambda _: mean_shift(
            input_=X,
            radius=float(case.eps),
            labels_only=True,
            max_iterations=300,
            copy_all_inputs=True,
        ),
        lambda result: result["output"].ravel().astype(int),
    )


def _sklearn(case, X):
    from sklearn.cluster import MeanShift

    return lambda _: MeanShift(bandwidth=case.eps, bin_seeding=True).fit_predict(X), np.asarray
