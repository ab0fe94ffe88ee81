"""One result at any number of threads and under every instruction set."""

import hashlib
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

import botrys
from support import twins
from support.checks import tolerance
from support.child import in_child
from support.data import CASES, EUCLIDEAN, MEDIUM, Case, clustered, each, radius
from support.jobs import JOBS, Settings, assert_close, assert_identical

CONFIG = botrys.show_config(mode="dicts")


def applies(job, case):
    return job.has("metric") or case.metric == EUCLIDEAN


@cache
def problem(case):
    X, weights = case.points(), case.weights()
    anchors = np.flatnonzero(twins.or_ones(weights, case.n))[:40]
    D = case.metric.distances(X[anchors], X)
    n_distinct = np.count_nonzero(~np.tril(D[:, anchors] == 0, -1).any(axis=1))
    k = min(case.pick(3, 7, 18), n_distinct)
    labels = D[:k].argmin(axis=0)
    labels[anchors[0]] = k  # so that even constant data has two clusters to score
    return X, weights, Settings(k, radius(D, 6), labels=labels)


def solve(job, case, n_jobs=None):
    X, weights, settings = problem(case)
    keywords = case.metric.keywords if job.has("metric") else {}
    if job.has("weights"):
        keywords["sample_weight"] = weights
    with warnings.catch_warnings():
        # Warping makes [0, 0, 1] and [0, 1, 1] one series; summaries of the rows can be few, and
        # fuzzy centres can coincide.
        if job.has("series") or job.name in (
            "Birch",
            "SelfOrganizingMap",
            "KernelKMeans",
            "FuzzyCMeans",
        ):
            warnings.simplefilter("ignore", ConvergenceWarning)
        return job(X, settings, n_jobs=n_jobs, **keywords)


@pytest.mark.parametrize(
    ("job", "case"), [(job, case) for job in JOBS for case in MEDIUM if applies(job, case)], ids=str
)
def test_threads_change_no_bit(job, case):
    expected = solve(job, case, n_jobs=1)
    for n_jobs in (2, 7):
        assert_identical(solve(job, case, n_jobs), expected)


@each("job", JOBS)
def test_threads_change_no_bit_of_many_float32_rows(job):
    is_sequential = job.name.startswith(("OPTICS", "DeLiClu", "median"))
    n = (
        3000
        if job.has("all_pairs") or job.name in ("CURE", "Birch")
        else 12_000
        if is_sequential
        else 50_000
    )
    X = np.random.default_rng(0).normal(size=(n, 8)).astype("f4")
    settings = Settings(k=8, eps=1)
    expected = job(X, settings, n_jobs=1)
    for n_jobs in (2, 7):
        assert_identical(job(X, settings, n_jobs=n_jobs), expected)


def test_calls_from_several_threads_do_not_disturb_each_other():
    case = Case(clustered, 900, 17)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda job: solve(job, case, n_jobs=2), JOBS * 2))
    for job, result in zip(JOBS * 2, results, strict=True):
        assert_identical(result, solve(job, case))


def solve_all():
    """The instruction set, and every result: its sums as they are, and a digest of the rest."""
    results = {}
    for job in JOBS:
        for case in [case for case in CASES if applies(job, case)]:
            result = solve(job, case)
            sums = {
                name: result.pop(name) for name in ("total", "widths", "shares") if name in result
            }
            digests = {name: hashlib.sha1(a.tobytes()).hexdigest() for name, a in result.items()}
            results[job.name, case] = sums, digests
    return botrys.show_config(mode="dicts")["simd"], results


@pytest.fixture(scope="module")
def results_here():
    """The other files hold this process's instruction set to the twins on the same cases."""
    return solve_all()[1]


@each("level", [level for level in CONFIG["simd_available"] if level != CONFIG["simd"]])
def test_instruction_sets_agree(level, results_here):
    level_used, results = in_child(solve_all, BOTRYS_SIMD=level)
    assert level_used == level
    differing = []
    for (name, case), (sums, digests) in results.items():
        expected_sums, expected_digests = results_here[name, case]
        try:
            assert_close(sums, expected_sums, tolerance(case.dtype))
        except AssertionError:
            differing.append(f"{name}-{case}: sums")
        differing += [
            f"{name}-{case}: {key}" for key, _ in digests.items() - expected_digests.items()
        ]
    assert not differing, "\n".join(differing)
