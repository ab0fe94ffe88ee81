"""Runs botrys and its peers on one case, and checks their answers."""

import math
import statistics
from dataclasses import dataclass, replace
from pathlib import Path

from bench import cache, datasets, timing
from bench.case import Case
from bench.jobs import JOBS
from bench.jobs.base import Contestant, Verdict
from bench.process import Failure, Launcher
from bench.timing import Effort, Timing

#: A peer is cut off at this multiple of the best peer's time so far.
PATIENCE = 3
#: botrys and the reference are cut off at this multiple of the budget.
OVERTIME = 20


@dataclass(frozen=True)
class Finish:
    seconds: float
    peak_bytes: int
    verdict: Verdict


@dataclass(frozen=True)
class Field:
    """How the peers did, and the answers that were expected of them."""

    peers: dict[str, Finish | Failure]
    expected: list | Failure

    @property
    def fastest(self) -> tuple[str, Finish] | None:
        """A peer whose answer differs still sets the pace."""
        finished = [item for item in self.peers.items() if isinstance(item[1], Finish)]
        return min(finished, key=lambda item: item[1].seconds, default=None)


@dataclass(frozen=True)
class Result:
    ours: Finish | Failure
    field: Field

    @property
    def ratio(self) -> float | None:
        if isinstance(self.ours, Failure) or not self.field.fastest:
            return None
        return self.field.fastest[1].seconds / self.ours.seconds

    @property
    def sound(self) -> bool:
        """Whether botrys finished, with no answer known to be wrong."""
        return isinstance(self.ours, Finish) and not self.ours.verdict.wrong


class Race:
    """One case, whose inputs are written to the folder `inputs` (by default, in the cache)."""

    def __init__(self, launcher: Launcher, case: Case, effort: Effort, inputs: Path | None = None):
        self.launcher, self.case, self.effort = launcher, case, effort
        self.job = JOBS[case.job]
        self.inputs = inputs or cache.place("inputs", case)

    def time_ours(self, n_jobs: int | None = None) -> Timing | Failure:
        who = Contestant("botrys", self.job.ours, n_jobs=n_jobs)
        return self._time(who, OVERTIME * self.effort.budget, math.inf)

    def against(self, field: Field) -> Result:
        return Result(self._judge(self.time_ours(), field.expected), field)

    def field(self, *, reuse: bool, outsiders: bool) -> Field:
        """Runs the peers, or with `reuse` recalls their last run if there was one."""
        peers = self.job.peers(self.case)
        if outsiders:
            peers += self.job.outsiders(self.case)
        key = (self.case, self.effort, [who.name for who in peers])
        if reuse and (field := cache.load_result(key)):
            return field

        runs, best = {}, math.inf
        for who in peers:
            run = runs[who.name] = self._time(who, min(self.effort.budget, PATIENCE * best), best)
            if isinstance(run, Timing):
                best = min(best, run.seconds)
        expected = self._expected(runs)
        field = Field({name: self._judge(run, expected) for name, run in runs.items()}, expected)
        cache.save_result(key, field)
        return field

    def _time(self, who, limit, to_beat):
        return self._call(timing.measure, who, self.effort, limit, to_beat)

    def _call(self, function, who, *args):
        if not self.inputs.exists():
            problem = self.launcher.call("NumPy", _write_inputs, self.case, self.inputs)
            if problem:
                return replace(problem, detail=f"the data: {problem.detail}")
        return self.launcher.call(who.library, function, self.case, self.inputs, who, *args)

    def _expected(self, runs):
        answers = {name: run.answers for name, run in runs.items() if isinstance(run, Timing)}
        if self.job.randomised:
            return min(answers.values(), key=statistics.median, default=Failure("missing"))
        who = self.job.reference(self.case)
        if who.name in answers and self.case.points.dtype == "float64":
            return answers[who.name]
        if not answers and any(run.kind == "cut off" for run in runs.values()):
            return Failure("cut off", "as were the peers")
        answer = self._call(timing.exact_answer, who, OVERTIME * self.effort.budget)
        return answer if isinstance(answer, Failure) else [answer]

    def _judge(self, run, expected):
        if isinstance(run, Failure):
            return run
        if isinstance(expected, Failure):
            verdict = Verdict("unchecked", f"reference {expected}")
        elif self.job.randomised:
            verdict = self.job.judge(self.case, run.answers, expected)
        else:
            verdict = self.job.judge(self.case, run.answers[0], expected[0])
        return Finish(run.seconds, run.peak_bytes, verdict)


def _write_inputs(case, folder):
    cache.save_arrays(folder, JOBS[case.job].inputs(case, datasets.load(case)))
