"""Runs a command for the linter's benchmarks, and says what it cost."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CUVET = Path(__file__).resolve().parents[2] / "build/bin/cuvet"


@dataclass
class Cost:
    cpu: float
    wall: float
    mebibytes: int
    status: int
    output: str

    def largest_worker(self) -> int:
        """In MiB, from the lines of --print-parses."""
        return max(map(int, re.findall(r" ms, (\d+) MiB, ", self.output)), default=0)


def measure(*command: object) -> Cost:
    """CPU time is that of the process and all its children, and memory that of the largest."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.monotonic()
        child = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        wall = time.monotonic() - start
        output.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(cpu, wall, usage.ru_maxrss >> 10, child.returncode, output.read())


def check(cuvet: Path, cache: Path, *arguments: object) -> Cost:
    cost = measure(cuvet, "check", "-j1", "--print-parses", "--cache-dir", cache, *arguments)
    if "analysed whole" not in cost.output:
        raise SystemExit(f"cuvet failed:\n{cost.output}")
    return cost
