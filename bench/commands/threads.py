"""Time each workload on one thread and on all, and estimate its serial share by Amdahl's law."""

from bench import report, system
from bench.commands import add_filter, select
from bench.jobs import JOBS
from bench.process import Failure
from bench.race import Race
from bench.timing import THOROUGH
from bench.workloads import TABLE

#: The serial share should allow at least this speed-up on this many cores.
TARGET, CORES = 8, 16


def add_arguments(parser):
    add_filter(parser)
    parser.add_argument("--threads", type=int, default=system.cores(), help="default: every core")


def run(args, launcher):
    rows, threads = select(TABLE, args.filter), args.threads
    if threads < 2:
        raise SystemExit("this needs at least two threads")
    titles = ["Workload", "1 thread", f"{threads} threads", "Speed-up", "Serial share"]
    report.header(*titles, f"Cap on {CORES} cores", f"At least {TARGET}x")
    sound = True
    for name, case, _ in rows:
        race = Race(launcher, case, THOROUGH)
        one, many = race.time_ours(1), race.time_ours(threads)
        figures = ["-"] * 4
        if isinstance(one, Failure) or isinstance(many, Failure):
            sound = False
        else:
            figures = _amdahl(one.seconds / many.seconds, threads, JOBS[case.job].sequential)
        report.row(name, report.time_of(one), report.time_of(many), *figures)
    return sound


def _amdahl(speedup, threads, exempt):
    """Every loss counts as serial work, shared memory bandwidth included."""
    serial = min(1, max(0, (threads / speedup - 1) / (threads - 1)))
    cap = 1 / (serial + (1 - serial) / CORES)
    met = "exempt" if exempt else report.met(cap >= TARGET)
    return [report.ratio(speedup), f"{serial:.1%}", report.ratio(cap), met]
