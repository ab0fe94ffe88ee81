"""Race botrys against the peers on random sizes, types, metrics and data."""

import secrets
import statistics
import tempfile
from argparse import ArgumentTypeError
from pathlib import Path

from bench import cells, report
from bench.commands import add_peer_options
from bench.jobs import JOBS
from bench.process import Failure
from bench.race import Finish, Race
from bench.timing import Effort

#: No cell may be slower than a peer, and each job's geometric mean should reach this.
TARGET = 2
WORST_SHOWN = 3


def add_arguments(parser):
    parser.add_argument(
        "jobs",
        nargs="*",
        type=_choice,
        metavar="job[:cell]",
        help=f"all by default: {', '.join(JOBS)}. dbscan:7 is one cell of a seed and budget",
    )
    parser.add_argument("--cells", type=int, default=40, help="cells for each job (default: 40)")
    parser.add_argument("--seed", type=int, help="a new one by default")
    parser.add_argument(
        "--budget", type=float, default=10.0, help="most seconds for a peer's call (default: 10)"
    )
    add_peer_options(parser)


def run(args, launcher):
    seed = secrets.randbelow(10**6) if args.seed is None else args.seed
    effort = Effort(rounds=2, seconds=0.03, seeds=3, budget=args.budget)
    print(f"Repeat with --seed {seed} --budget {args.budget:g}\n")
    titles = ["Cell", "Case", "botrys", "Fastest peer", "Its time", "Ratio", "Agrees"]
    report.header(*titles, *["Every peer"] * args.all_peers)
    results = {}
    for job, only in args.jobs or [(job, None) for job in JOBS]:
        for number in range(args.cells) if only is None else [only]:
            case = cells.draw(job, seed, number, args.budget)
            case, result = _race(launcher, case, effort, args.reuse_peers)
            results.setdefault(job, {})[f"{job}:{number}"] = case, result
            report.row(
                f"{job}:{number}",
                case,
                report.time_of(result.ours),
                *report.fastest_peer(result.field),
                report.ratio(result.ratio),
                result.ours.verdict if isinstance(result.ours, Finish) else "-",
                *[report.every_peer(result.field)] * args.all_peers,
            )
    print()
    report.header("Job", "Cells", "Geometric mean", "Slower", "Met", "Wrong or failed", "Worst")
    for job, named in results.items():
        _summarize(job, named)
    return all(result.sound for named in results.values() for _, result in named.values())


def _choice(text):
    job, _, number = text.partition(":")
    if job not in JOBS:
        raise ArgumentTypeError(f"{job!r} is not one of {', '.join(JOBS)}")
    return job, int(number) if number else None


def _race(launcher, case, effort, reuse):
    """Shrinks the case for as long as every peer is cut off."""
    while True:
        with tempfile.TemporaryDirectory() as folder:
            race = Race(launcher, case, effort, Path(folder, "inputs"))
            field = race.field(reuse=reuse, outsiders=False)
            kinds = [run.kind for run in field.peers.values() if isinstance(run, Failure)]
            if field.fastest or "cut off" not in kinds or not (smaller := cells.shrink(case)):
                return case, race.against(field)
        case = smaller


def _summarize(job, named):
    unsound = [name for name, (_, result) in named.items() if not result.sound]
    timed = [(result.ratio, name, case) for name, (case, result) in named.items() if result.ratio]
    mean = statistics.geometric_mean(ratio for ratio, _, _ in timed) if timed else None
    slower = sum(ratio < 1 for ratio, _, _ in timed)
    worst = sorted(timed)[:WORST_SHOWN]
    report.row(
        job,
        len(timed),
        report.ratio(mean),
        slower,
        report.met(mean >= TARGET and not slower and not unsound) if mean else "-",
        " ".join(unsound) or "none",
        "; ".join(f"{report.ratio(ratio)} {name} ({case})" for ratio, name, case in worst),
    )
