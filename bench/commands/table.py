"""Race botrys against the fastest peers on the fixed workloads."""

from bench import report
from bench.commands import add_filter, add_peer_options, select
from bench.race import Finish, Race
from bench.timing import THOROUGH
from bench.workloads import TABLE


def add_arguments(parser):
    add_filter(parser)
    add_peer_options(parser)


def run(args, launcher):
    rows = select(TABLE, args.filter)
    titles = ["Workload", "botrys", "Fastest peer", "Its time", "Ratio", "Target", "Met"]
    report.header(*titles, "Peak memory", "Agrees", *["Every peer"] * args.all_peers)
    sound = True
    for name, case, target in rows:
        race = Race(launcher, case, THOROUGH)
        result = race.against(race.field(reuse=args.reuse_peers, outsiders=True))
        ours, ratio = result.ours, result.ratio
        finished = isinstance(ours, Finish)
        report.row(
            name,
            report.time_of(ours),
            *report.fastest_peer(result.field),
            report.ratio(ratio),
            report.ratio(target),
            report.met(result.sound and ratio >= target) if ratio else "-",
            report.megabytes(ours.peak_bytes) if finished else "-",
            ours.verdict if finished else "-",
            *[report.every_peer(result.field)] * args.all_peers,
        )
        sound &= result.sound
    return sound
