"""The machine's cores and memory. The memory figures need Linux, and are 0 elsewhere."""

import os
from contextlib import suppress
from pathlib import Path


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def physical_memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def process_memory(field: str, pid: int | str = "self") -> int:
    """A size in bytes from the status of a process, such as "VmRSS"."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith(f"{field}:"):
                return int(line.split()[1]) * 1024
    return 0


class PeakMemory:
    """The most memory that this process has added since now, leaving out code that it paged in."""

    def __init__(self) -> None:
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # Resets the high-water mark.
        self._start = process_memory("RssAnon")

    def read(self) -> int:
        return max(0, process_memory("VmHWM") - process_memory("RssFile") - self._start)
