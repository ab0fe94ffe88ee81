"""Formats measurements, and prints Markdown tables a row at a time."""

from bench.process import Failure
from bench.race import Field


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|", flush=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell).replace("|", "/") for cell in cells) + " |", flush=True)


def seconds(value: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e-3)):
        if value >= 0.9995 * scale:
            return f"{value / scale:.3g} {unit}"
    return f"{value / 1e-6:.3g} µs"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"


def ratio(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}x" if value >= 100 else f"{value:.3g}x"


def met(success: bool) -> str:
    return "yes" if success else "NO"


def time_of(run) -> str:
    """The time of a run, or why it has none."""
    return str(run) if isinstance(run, Failure) else seconds(run.seconds)


def fastest_peer(field: Field) -> tuple[str, str]:
    """Its name and time. Peers that are missing or broken are named too."""
    name, time = "none finished", "-"
    if field.fastest:
        name, finish = field.fastest
        name, time = name + " (differs)" * finish.verdict.wrong, seconds(finish.seconds)
    absent = [
        f"{peer}: {run.kind}"
        for peer, run in field.peers.items()
        if isinstance(run, Failure) and run.kind != "cut off"
    ]
    return "; ".join([name, *absent]), time


def every_peer(field: Field) -> str:
    return "; ".join(
        f"{name}: {time_of(run)}" + ("" if isinstance(run, Failure) else f", {run.verdict}")
        for name, run in field.peers.items()
    )
