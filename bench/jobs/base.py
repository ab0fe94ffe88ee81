"""What describes a job, and the pieces that several jobs use."""

import statistics
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bench.case import Case

POINT_METRICS = (
    "euclidean",
    "sqeuclidean",
    "manhattan",
    "chebyshev",
    "minkowski",
    "cosine",
    "haversine",
)
ALL_METRICS = (*POINT_METRICS, "precomputed")
#: scikit-learn computes these by matrix products, which are threaded already.
PRODUCT_METRICS = ("euclidean", "cosine")


class Contestant:
    """One way to do a job with a library of `bench.process.LIBRARIES`.

    `setup(case, **inputs, **options)` returns two functions. Only `run(seed)` is timed; `read`
    turns its result into the answer that the job judges.
    """

    def __init__(self, library: str, setup: Callable, **options):
        self.library, self.setup, self.options = library, setup, options
        self.name = " ".join([library, *(f"{key}={value}" for key, value in options.items())])


@dataclass(frozen=True)
class Verdict:
    #: "yes", "as good", "close", "unchecked" or "NO".
    word: str
    detail: str = ""

    @property
    def wrong(self) -> bool:
        return self.word == "NO"

    def __str__(self) -> str:
        return f"{self.word} ({self.detail})" if self.detail else self.word


class Job(ABC):
    metrics: tuple[str, ...] = ("euclidean",)
    #: If so, an answer is the objective, and `judge` gets one for each seed from both sides.
    randomised = False
    #: If so, part of the method cannot be shared between threads.
    sequential = False

    def inputs(self, case: Case, X: np.ndarray) -> dict[str, np.ndarray]:
        """The arrays that every contestant's setup receives."""
        return {"X": X}

    @abstractmethod
    def ours(self, case: Case, n_jobs: int | None, **inputs):
        """The setup of botrys."""

    @abstractmethod
    def peers(self, case: Case) -> list[Contestant]:
        """The known leaders, scikit-learn and SciPy, with the likely winner first."""

    def outsiders(self, case: Case) -> list[Contestant]:
        """More peers, which only the table races."""
        return []

    def reference(self, case: Case) -> Contestant:
        """Who gives the exact answer on float64 input. A randomised job has nobody."""
        raise NotImplementedError

    def judge(self, case: Case, answer, expected) -> Verdict:
        """By default, for a randomised job: as good as the best peer, within its spread and 1%."""
        ours, theirs = statistics.median(answer), statistics.median(expected)
        worst, spread = max(expected), max(expected) - min(expected)
        good = ours <= 1.01 * worst + spread
        return Verdict("as good" if good else "NO", f"objective {excess(ours, theirs):+.2%}")

    def vary(self, case: Case, rng: np.random.Generator) -> Case:
        """Fits a random case, which comes with a `k`, to this job's parameters."""
        return case

    @abstractmethod
    def cost(self, case: Case) -> float:
        """Roughly the best peer's seconds on two cores, for sizing random cases."""

    def exempt_bytes(self, case: Case) -> int:
        """Memory that the method needs beyond the general allowance."""
        return 0


class JobWithoutK(Job):
    def vary(self, case, rng):
        return replace(case, k=None)


class JobOn(Job):
    """A job with its own kind of data."""

    source: str

    def vary(self, case, rng):
        points = replace(case.points, source=self.source, d=max(case.points.d, 2), dtype="float64")
        return replace(case, points=points)


def spread_rows(n: int) -> np.ndarray:
    """Up to 50 of `n` rows."""
    return np.linspace(0, n - 1, min(n, 50), dtype=int)


def sample_of(D: np.ndarray) -> np.ndarray:
    """The part of a matrix of distances that is judged."""
    return D[np.ix_(*map(spread_rows, D.shape))]


def pair_cost(case: Case, products: bool = True) -> float:
    """Roughly a peer's seconds for one distance, with or without matrix products."""
    d = case.points.d
    if products and case.metric in PRODUCT_METRICS:
        return 1.5e-11 * (d + 100)
    special = {"precomputed": 1e-9, "haversine": 4e-8, "km": 4e-8, "minkowski": 1.5e-8 * d}
    return special.get(case.metric, 5e-10 * (d + 4))


def with_thread_counts(library: str, setup: Callable, case: Case) -> list[Contestant]:
    """Both ways to run scikit-learn's distances: its own threads can help or hinder."""
    counts = (None, -1) if case.metric in PRODUCT_METRICS else (-1, None)
    return [Contestant(library, setup, **({"n_jobs": n} if n else {})) for n in counts]


def distinct_rows(X: np.ndarray, k: int, rng: np.random.Generator) -> list[int]:
    """The numbers of `k` random rows, no two equal."""
    found = {}
    for row in rng.permutation(len(X)):
        found.setdefault(X[row].tobytes(), row)
        if len(found) == k:
            return list(found.values())
    raise ValueError(f"there are fewer than {k} distinct rows")


def random_centers(X: np.ndarray, k: int) -> np.ndarray:
    """Random rows, moved a little so that no tie makes exact methods differ."""
    rng = np.random.default_rng(0)
    rows = X[distinct_rows(X, k, rng)]
    return (rows + rng.normal(0, 1e-3 * rows.std(), rows.shape)).astype(X.dtype)


def excess(value: float, expected: float) -> float:
    return 0.0 if value == expected else value / max(expected, np.finfo(float).tiny) - 1


def judge_labels(labels: np.ndarray, expected: np.ndarray) -> Verdict:
    different = np.count_nonzero(labels != expected)
    return Verdict("NO", f"{different:,} labels differ") if different else Verdict("yes")


def judge_distances(case: Case, values: np.ndarray, expected: np.ndarray) -> Verdict:
    """Equal to 1e-9, relative, or 1e-5 for float32 input. 1 - cos has an absolute error too."""
    relative = 1e-5 if case.points.dtype == "float32" else 1e-9
    different = np.count_nonzero(~np.isclose(values, expected, rtol=relative, atol=1e-14))
    return Verdict("NO", f"{different:,} distances differ") if different else Verdict("yes")
