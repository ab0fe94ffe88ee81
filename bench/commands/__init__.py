"""One module a command, with `add_arguments(parser)` and `run(args, launcher)`.

`run` returns whether botrys always finished with no wrong answer; a missed target is only printed.
"""

from argparse import ArgumentParser

from bench.workloads import Row


def add_filter(parser: ArgumentParser) -> None:
    parser.add_argument("filter", nargs="*", help="only the rows that contain one of these")


def add_peer_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reuse-peers", action="store_true", help="take peers and references from their last run"
    )
    parser.add_argument("--all-peers", action="store_true", help="print every peer's result")


def select(rows: list[Row], words: list[str]) -> list[Row]:
    """The rows whose name or job contains any of `words`, in either case; all if there are none."""
    chosen = [
        row
        for row in rows
        if not words or any(word.lower() in f"{row.name} {row.case.job}".lower() for word in words)
    ]
    if not chosen:
        raise SystemExit(f"no row contains {' or '.join(map(repr, words))}")
    return chosen
