"""Times one contestant on one case. This runs in the contestant's process."""

import math
import signal
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from bench import cache, system
from bench.case import Case
from bench.jobs import JOBS
from bench.jobs.base import Contestant

#: Added to a time limit, for what a library does on its first call only.
GRACE_SECONDS = 0.3


@dataclass(frozen=True)
class Effort:
    #: After the warm-up there are at least this many rounds, lasting at least this long in all.
    rounds: int
    seconds: float
    #: A round of a randomised job has this many seeds, since the seed decides how much work it is.
    seeds: int
    #: The longest that one call of a peer may take.
    budget: float


THOROUGH = Effort(rounds=3, seconds=1, seeds=5, budget=120)


@dataclass(frozen=True)
class Timing:
    #: The best time of the rounds; for a randomised job, its mean over the seeds.
    seconds: float
    #: The peak of the first call beyond its input, with its result.
    peak_bytes: int
    #: One for each seed.
    answers: list


def measure(
    case: Case, inputs: Path, who: Contestant, effort: Effort, limit: float, to_beat: float
) -> Timing:
    """Dies if a call passes `limit`, and stops early where `to_beat` is far out of reach."""
    run, read = who.setup(case, **cache.load_arrays(inputs), **who.options)
    memory = system.PeakMemory()
    _timed(run, 0, limit)
    peak_bytes = memory.read()

    best = [math.inf] * (effort.seeds if JOBS[case.job].randomised else 1)
    answers = []
    rounds, spent = 0, 0.0
    while rounds < effort.rounds or spent < effort.seconds:
        for seed in range(len(best)):
            seconds, result = _timed(run, seed, limit)
            best[seed] = min(best[seed], seconds)
            spent += seconds
            if rounds == 0:
                answers.append(read(result))
            del result
        rounds += 1
        if spent > effort.seconds and statistics.fmean(best) > 2 * to_beat:
            break
    return Timing(statistics.fmean(best), peak_bytes, answers)


def exact_answer(case: Case, inputs: Path, who: Contestant, limit: float):
    """The answer of one call on the same values as float64."""
    arrays = {
        name: values.astype("float64") if values.dtype == "float32" else values
        for name, values in cache.load_arrays(inputs).items()
    }
    run, read = who.setup(case, **arrays, **who.options)
    return read(_timed(run, 0, limit)[1])


def _timed(run, seed, limit):
    # SIGALRM's default action ends the process, even inside native code.
    signal.setitimer(signal.ITIMER_REAL, limit + GRACE_SECONDS)
    start = time.perf_counter()
    result = run(seed)
    seconds = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
    return seconds, result
