"""What the benchmarks share: paths, timers and the rows of the table."""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("STIMFORGE_SHARED", ROOT.parent / "shared"))
STIMFORGE = ROOT / "build/bin/stimforge"
PROGRAMS = ROOT / "build/tests/bin"
PYTHON = sys.executable
# The program's own allocator settings, for both sides of a timed call. Without them, page faults that depend on each
# heap's history can be a third of the time.
ALLOCATOR = [f"MALLOC_MMAP_THRESHOLD_={32 << 20}", f"MALLOC_TRIM_THRESHOLD_={256 << 20}"]


@dataclass
class Row:
    task: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


@dataclass
class Cost:
    seconds: float
    megabytes: float
    processor_seconds: float


def use_the_programs_allocator():
    """ALLOCATOR, for what runs in this process."""
    m_mmap_threshold, m_trim_threshold = -3, -1
    for option, setting in zip((m_mmap_threshold, m_trim_threshold), ALLOCATOR, strict=True):
        ctypes.CDLL(None).mallopt(option, int(setting.split("=")[1]))


def best_seconds(action, runs=5):
    """The shortest of several timings. Other work on the machine only ever adds time."""
    timings = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        timings.append(time.perf_counter() - start)
    return min(timings)


def output_of(*command):
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def process_cost(*command, runs=5, before=lambda: None):
    """Best wall and processor times, and largest resident memory, of a whole process."""
    timings, used, peak = [], [], 0
    for _ in range(runs):
        before()
        # A child of Python would inherit Python's own peak memory, so GNU time starts the process.
        with tempfile.NamedTemporaryFile("r") as report:
            timings.append(best_seconds(lambda: output_of("time", "-f%M %U %S", "-o", report.name, *command), runs=1))
            kibibytes, user, system = map(float, report.read().split())
            peak = max(peak, kibibytes)
            used.append(user + system)
    return Cost(min(timings), peak * 1024 / 1e6, min(used))
