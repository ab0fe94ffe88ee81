"""Draws the random cases of the sweep."""

import math
import zlib
from dataclasses import replace

import numpy as np

from bench.case import Case, Points
from bench.jobs import JOBS

ROWS = (100, 2_000_000)
CLUSTERS = (2, 2_000)
COLUMNS = (1, 2, 3, 5, 8, 16, 25, 64, 256, 784)
#: The share of cells that are Euclidean outright; the rest draw from all the job's metrics.
EUCLIDEAN_SHARE = 0.3
#: Inputs stay within these sizes: for each second of budget, and in all.
BYTES_PER_SECOND = 400e6
MOST_BYTES = 1.6e9


def draw(job: str, seed: int, number: int, budget: float) -> Case:
    """A case that depends on these arguments only, and that the best peer should finish in time."""
    rng = np.random.default_rng([seed, zlib.crc32(job.encode()), number])
    data_seed = int(rng.integers(2**31))
    for _ in range(1000):
        case = _shape(job, data_seed, rng)
        if case.queries is None:
            case = _size(case, rng, budget)
        if _fits(case, budget):
            break
    return case


def shrink(case: Case) -> Case | None:
    """The case with a third of the rows, if it can have fewer."""
    n = case.points.n // 3
    return _with_rows(case, n) if case.queries is None and n >= ROWS[0] else None


def _shape(job, data_seed, rng):
    """Everything but the number of rows."""
    metric = "euclidean" if rng.random() < EUCLIDEAN_SHARE else str(rng.choice(JOBS[job].metrics))
    # In one dimension every cosine distance is 0 or 2.
    columns = {"haversine": (2,), "km": (2,), "cosine": COLUMNS[1:]}.get(metric, COLUMNS)
    k = _log_uniform(rng, *CLUSTERS)
    source = str(rng.choice(["blobs", "uniform", "duplicated"]))
    points = Points(
        source,
        n=ROWS[1],
        d=int(rng.choice(columns)),
        dtype=str(rng.choice(["float32", "float64"])),
        groups=k if source == "duplicated" else _log_uniform(rng, 2, 200),
        seed=data_seed,
    )
    p = float(rng.choice([1.5, 3])) if metric == "minkowski" else None
    return JOBS[job].vary(Case(job, points, k=k, metric=metric, p=p), rng)


def _size(case, rng, budget):
    most = ROWS[1]
    while most > ROWS[0] and not _fits(_with_rows(case, most), budget):
        most = max(ROWS[0], int(0.8 * most))
    return _with_rows(case, _log_uniform(rng, ROWS[0], most))


def _with_rows(case, n):
    """There are at least four rows a cluster."""
    points = replace(case.points, n=n, groups=min(case.points.groups, n // 4))
    return replace(case, points=points, k=case.k and min(case.k, n // 4))


def _fits(case, budget):
    small = case.input_bytes <= min(BYTES_PER_SECOND * budget, MOST_BYTES)
    return small and JOBS[case.job].cost(case) <= 0.7 * budget


def _log_uniform(rng, low, high):
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))
