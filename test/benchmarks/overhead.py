#!/usr/bin/env python3
"""Measures what `cuvet run` costs: overhead.py [options] COMMANDS

COMMANDS is a file with a shell command on each line. Each runs alone and under cuvet in turns, and
the medians of the wall times are compared. A command may print figures of its own, as lines of the
form `figure NAME NUMBER`, which are compared too. Inputs/ has programs that do. The range after a
ratio holds 95% of those that come from resampling the rounds, so it needs several rounds.

Where the machine's speed drifts between runs, use --turns: both sides then run at once, and are
given a line on stdin alternately. Each must answer with one figure, whose mean is the round's.
"""

import argparse
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

FIGURE = re.compile(rb"^figure (\S+) (\S+)$", re.MULTILINE)
WALL = "wall-ms"

RESAMPLES = 1000

Samples = dict[str, list[float]]
# One figure of one command in each round, native and under cuvet.
Rounds = list[tuple[float, float]]


def run(command: list[str], environment: dict[str, str], samples: Samples) -> int:
    start = time.perf_counter()
    done = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    samples[WALL].append((time.perf_counter() - start) * 1000)
    for name, value in FIGURE.findall(done.stdout):
        samples[name.decode()].append(float(value))
    return done.returncode


def compare(
    line: str, prefix: list[str], environment: dict[str, str], rounds: int
) -> dict[str, Rounds]:
    native: Samples = defaultdict(list)
    checked: Samples = defaultdict(list)
    shell = ["sh", "-c", line]
    sides = [(shell, native, {0}), ([*prefix, *shell], checked, {0, 1})]
    for _ in range(rounds):
        for command, samples, accepted in sides:
            if (status := run(command, environment, samples)) not in accepted:
                raise ChildProcessError(f"{shlex.join(command)} exits with {status}")
        # Whichever runs second finds the caches warmer.
        sides.reverse()
    return {
        name: list(zip(values, checked[name], strict=False))
        for name, values in native.items()
        if checked[name]
    }


def compare_in_turns(
    line: str, prefix: list[str], environment: dict[str, str], rounds: int, turns: int
) -> dict[str, Rounds]:
    shell = ["sh", "-c", line]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    figures: dict[str, Rounds] = defaultdict(list)
    for _ in range(rounds):
        with ExitStack() as stack:
            sides = [
                stack.enter_context(subprocess.Popen(command, bufsize=0, env=environment, **pipes))
                for command in (shell, [*prefix, *shell])
            ]
            # The first turn only waits until both have started.
            (name, _), _ = map(take_turn, sides)
            pairs = [[take_turn(side)[1] for side in sides] for _ in range(turns)]
        native, checked = map(statistics.mean, zip(*pairs, strict=True))
        figures[name].append((native, checked))
    return figures


def take_turn(side: subprocess.Popen) -> tuple[str, float]:
    with suppress(BrokenPipeError):
        side.stdin.write(b"\n")
    if not (figure := FIGURE.match(side.stdout.readline())):
        raise ChildProcessError(f"{shlex.join(side.args)} does not answer with a figure")
    return figure[1].decode(), float(figure[2])


def medians(rounds: Rounds) -> tuple[float, float]:
    native, checked = zip(*rounds, strict=True)
    return statistics.median(native), statistics.median(checked)


def ratio(rounds: Rounds) -> float:
    native, checked = medians(rounds)
    return checked / native


def mean_ratio(commands: list[Rounds]) -> str:
    """The geometric mean, and its range."""
    chance = random.Random(0)
    resampled = [
        statistics.geometric_mean(ratio(chance.choices(each, k=len(each))) for each in commands)
        for _ in range(RESAMPLES)
    ]
    low, *_, high = statistics.quantiles(resampled, n=40)
    return f"{statistics.geometric_mean(map(ratio, commands)):.3f} ({low:.3f} to {high:.3f})"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commands", type=argparse.FileType())
    parser.add_argument("--cuvet", default=Path(__file__).parents[2] / "build/bin/cuvet")
    parser.add_argument("--options", default="", help="for cuvet run, as in --options=--deep")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--turns", type=int, help="how many each side takes in a round")
    parser.add_argument(
        "--kernel-time", metavar="LIBRARY", help="the build of Inputs/kernel_time.cpp to inject"
    )
    args = parser.parse_args()
    prefix = [str(args.cuvet), "run", *shlex.split(args.options), "--"]
    environment = dict(os.environ)
    if args.kernel_time:
        environment["CUDA_INJECTION64_PATH"] = os.path.abspath(args.kernel_time)

    measured: dict[str, list[Rounds]] = defaultdict(list)
    failed = False
    print(f"{'figure':24}{'native':>12}{'cuvet':>12}{'ratio':>24}  command")
    for line in filter(None, map(str.strip, args.commands)):
        try:
            if args.turns:
                figures = compare_in_turns(line, prefix, environment, args.rounds, args.turns)
            else:
                figures = compare(line, prefix, environment, args.rounds)
        except ChildProcessError as error:
            print(f"not measured: {error}", flush=True)
            failed = True
            continue
        for name, rounds in figures.items():
            native, checked = medians(rounds)
            text = ""
            if min(map(min, rounds)) > 0:
                measured[name].append(rounds)
                text = mean_ratio([rounds])
            print(f"{name:24}{native:12.3f}{checked:12.3f}{text:>24}  {line}", flush=True)
    for name, commands in measured.items():
        if len(commands) > 1:
            mean, worst = mean_ratio(commands), max(map(ratio, commands))
            print(f"{name}: geometric mean {mean} over {len(commands)}, worst {worst:.3f}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
