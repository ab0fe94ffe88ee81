"""Compare peak memory beyond the input with twice the input plus 200 bytes a row (Linux only)."""

from dataclasses import replace

from bench import report
from bench.case import Case
from bench.commands import add_filter, select
from bench.jobs import JOBS
from bench.process import Failure
from bench.race import Race
from bench.timing import THOROUGH
from bench.workloads import TABLE, Row, blobs

_HUGE = blobs(10_000_000, 2, 30)
ROWS = [
    *TABLE,
    Row("DBSCAN, blobs(10,000,000, 2, 30), eps 0.02", Case("dbscan", _HUGE, eps=0.02)),
    Row("DBSCAN, blobs(10,000,000, 2, 30), eps 2", Case("dbscan", _HUGE, eps=2)),
    Row("Single linkage, blobs(10,000,000, 2, 30)", Case("single", _HUGE)),
    Row("Ward, blobs(1,000,000, 2, 30)", Case("ward", blobs(1_000_000, 2, 30))),
    Row("Average linkage, blobs(200,000, 3, 30)", Case("average", blobs(200_000, 3, 30))),
    Row("Complete linkage, blobs(200,000, 3, 30)", Case("complete", blobs(200_000, 3, 30))),
]
#: Thread stacks and the allocator's own growth hide any peak below this.
RESOLUTION = 1e6


def add_arguments(parser):
    add_filter(parser)


def run(args, launcher):
    rows = select(ROWS, args.filter)
    report.header("Workload", "Time", "Input", "Peak", "Allowance", "Exempt", "Within")
    sound = True
    for name, case, _ in rows:
        ours = Race(launcher, case, replace(THOROUGH, rounds=1, seconds=0, seeds=1)).time_ours()
        allowance = 2 * case.input_bytes + 200 * case.points.n
        exempt = JOBS[case.job].exempt_bytes(case)
        peak = within = "-"
        if isinstance(ours, Failure):
            sound = False
        else:
            peak = report.megabytes(ours.peak_bytes)
            within = report.met(ours.peak_bytes <= max(allowance + exempt, RESOLUTION))
        limits = map(report.megabytes, (allowance, exempt))
        given = report.megabytes(case.input_bytes)
        report.row(name, report.time_of(ours), given, peak, *limits, within)
    return sound
