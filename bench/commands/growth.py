"""Time the nearly linear jobs at n rows and at ten times as many."""

from dataclasses import replace

from bench import report
from bench.case import Case
from bench.commands import add_filter, select
from bench.process import Failure
from bench.race import Race
from bench.timing import THOROUGH
from bench.workloads import Row, blobs

#: The most that ten times the rows may multiply the time by.
LIMIT = 15


def add_arguments(parser):
    add_filter(parser)
    parser.add_argument("--rows", type=int, default=100_000, help="n (default: 100,000)")


def run(args, launcher):
    rows = select(_rows(args.rows), args.filter)
    sizes = (args.rows, 10 * args.rows)
    report.header("Workload", *(f"{n:,} rows" for n in sizes), "Growth", f"At most {LIMIT}x")
    sound = True
    for name, case, _ in rows:
        cases = (replace(case, points=replace(case.points, n=n)) for n in sizes)
        small, large = (Race(launcher, sized, THOROUGH).time_ours() for sized in cases)
        figures = ["-"] * 2
        if isinstance(small, Failure) or isinstance(large, Failure):
            sound = False
        else:
            growth = large.seconds / small.seconds
            figures = [report.ratio(growth), report.met(growth <= LIMIT)]
        report.row(name, report.time_of(small), report.time_of(large), *figures)
    return sound


def _rows(n):
    rows = [
        Row(f"Lloyd, {d}-D blobs, k=100", Case("lloyd", blobs(n, d, 100), k=100)) for d in (3, 32)
    ]
    for d in (2, 3):
        points = blobs(n, d, 30)
        rows += [
            Row(f"DBSCAN, {d}-D blobs, eps 0.2", Case("dbscan", points, eps=0.2)),
            Row(f"DBSCAN, {d}-D blobs, 20 neighbours", Case("dbscan", points, neighbors=20)),
            Row(f"OPTICS, {d}-D blobs", Case("optics", points)),
            Row(f"Single linkage, {d}-D blobs", Case("single", points)),
            Row(f"Ward, {d}-D blobs", Case("ward", points)),
            Row(f"HDBSCAN, {d}-D blobs", Case("hdbscan", points)),
        ]
    return rows
