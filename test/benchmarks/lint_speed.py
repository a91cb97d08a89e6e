#!/usr/bin/env python3
"""Times `cuvet check` against clang-tidy on a compilation database. No file of it is changed.

clang-tidy gets cuvet's translation of the flags, without which it parses no nvcc entry. It may be
run on a seeded sample of the files, whose mean then stands for all; cuvet always runs on all.
Where clang-tidy is stopped at the limit for one file, its figure is a lower bound.
"""

import argparse
import json
import random
import re
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from lint_measure import CUVET, Cost, check, measure

Entry = dict[str, Any]
CHEAP_CHECK = "misc-unused-using-decls"
FUNCTION_START = re.compile(rb"^\w[^;{}#]*\)\s*\{", re.MULTILINE)
NOT_PLAIN_HOST = re.compile(rb"__global__|__device__|constexpr")


def run_peer(options: argparse.Namespace, entry: Entry, checks: str) -> Cost:
    # Clang's CUDA mode has its own idea of the macros that nvcc defines.
    flags = [
        flag
        for flag in entry["arguments"][1:-1]
        if not flag.startswith(("-D__CUDA", "-D__CUVET", "-D__NVCC"))
    ]
    if "-xcuda" in flags:
        flags += ["--cuda-host-only", "-nocudalib", f"--cuda-path={options.cuda}"]
    config = f"--config={{Checks: '-*,{checks}'}}"
    command = [options.clang_tidy, config, entry["file"], "--", *flags, "-Wno-everything"]
    return measure("prlimit", f"--cpu={options.limit}", *command)


def time_peer(options: argparse.Namespace, entries: list[Entry], checks: str, count: int) -> float:
    """The CPU time for all entries."""
    sample = random.Random(options.seed).sample(entries, min(count, len(entries)))
    costs = [run_peer(options, entry, checks) for entry in sample]
    times = [cost.cpu for cost in costs]
    total = statistics.mean(times) * len(entries)
    unsampled = 1 - len(times) / len(entries)
    error = (statistics.variance(times) * unsampled / len(times)) ** 0.5 * len(entries)
    failed = sum(cost.status > 0 for cost in costs)
    stopped = sum(cost.status < 0 for cost in costs)
    print(
        f"clang-tidy, {checks}: {total:.0f} s, standard error {error:.0f} s "
        f"(from {len(times)} of {len(entries)} files, {failed} with errors, {stopped} stopped)"
    )
    return total


def stand_in(database: Path, file: str, folder: Path) -> Path:
    """Makes `database` compile a copy of `file`, which may then be edited."""
    copy = Path(tempfile.mkdtemp(dir=folder)) / Path(file).name
    copy.write_bytes(Path(file).read_bytes())
    entries = json.loads(database.read_text())
    for entry in entries:
        if Path(entry["directory"], entry["file"]).resolve() == Path(file).resolve():
            arguments = entry.get("arguments") or shlex.split(entry["command"])
            entry.update(file=str(copy), arguments=[*arguments, "-iquote", str(Path(file).parent)])
    database.write_text(json.dumps(entries))
    return copy


def edit(file: Path) -> None:
    """Moves every line, and gives the last host function a call that changes its summary."""
    text = file.read_bytes()
    starts = [m.end() for m in FUNCTION_START.finditer(text) if not NOT_PLAIN_HOST.search(m[0])]
    if starts:
        call = b"\nvoid edited%d(); edited%d();" % (len(text), len(text))
        text = text[: starts[-1]] + call + text[starts[-1] :]
    file.write_bytes(b"\n" + text)


def time_cuvet(options: argparse.Namespace, cuda: list[Entry], scratch: Path) -> tuple[Cost, Cost]:
    """Gives the cold and the warm run."""
    database, cache = scratch / "compile_commands.json", scratch / "cache"
    entries = json.loads(options.database.read_text())
    for entry in entries:
        entry["directory"] = str(options.database.resolve().parent / entry["directory"])
    database.write_text(json.dumps(entries))
    files = [entry["file"] for entry in cuda]
    thrust = [file for file in files if b"<thrust/" in Path(file).read_bytes()]
    plain = [file for file in files if file not in thrust]
    choose = random.Random(options.seed).sample
    edited = {
        kind: [stand_in(database, file, scratch) for file in choose(pool, min(count, len(pool)))]
        for kind, pool, count in (("file", plain, 7), ("Thrust file", thrust, 3))
    }

    cold = check(options.cuvet, cache, "-p", database)
    print(cold.output.splitlines()[-1])
    print(
        f"cuvet, cold: {cold.cpu:.1f} s, {cold.mebibytes} MiB; worker {cold.largest_worker()} MiB"
    )
    warm = check(options.cuvet, cache, "-p", database)
    print(f"cuvet, nothing changed: {warm.cpu:.2f} s")
    for scope in ("the whole tree", "that file"):
        for kind, copies in edited.items():
            times = []
            for copy in copies:
                named = [copy] if scope == "that file" else []
                check(options.cuvet, cache, "-p", database, *named)
                edit(copy)
                times.append(check(options.cuvet, cache, "-p", database, *named).cpu)
            if times:
                figures = " ".join(f"{time:.2f}" for time in sorted(times))
                print(f"cuvet, one {kind} edited and {scope} checked: {figures} s")
    return cold, warm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json")
    parser.add_argument("--cuvet", type=Path, default=CUVET)
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--cuda", default="/usr/local/cuda", help="the toolkit for clang-tidy")
    parser.add_argument("--sample", type=int, default=10**9, help="files for the cheap check")
    parser.add_argument("--analyzer-sample", type=int, default=6, help="for clang-analyzer-*")
    parser.add_argument("--limit", type=int, default=30, help="clang-tidy's CPU seconds a file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    command = [options.cuvet, "check", "-p", options.database, "--print-commands"]
    entries = json.loads(subprocess.check_output(command))
    cuda = [entry for entry in entries if "-xcuda" in entry["arguments"]]
    if not cuda:
        parser.error("the database compiles no CUDA file")
    with tempfile.TemporaryDirectory() as folder:
        cold, warm = time_cuvet(options, cuda, Path(folder))
        small = min(cuda, key=lambda entry: Path(entry["file"]).stat().st_size)
        alone = check(options.cuvet, Path(folder, "empty"), "-p", options.database, small["file"])
    theirs = run_peer(options, small, CHEAP_CHECK)
    print(f"smallest file, empty cache: cuvet {alone.cpu:.2f} s, clang-tidy {theirs.cpu:.2f} s")
    if options.sample:
        peer = time_peer(options, entries, CHEAP_CHECK, options.sample)
        print(f"  {peer / cold.cpu:.1f}x cuvet cold, {peer / warm.cpu:.0f}x with nothing changed")
    if options.analyzer_sample:
        analyzer = time_peer(options, entries, "clang-analyzer-*", options.analyzer_sample)
        print(f"  {analyzer / cold.cpu:.1f}x cuvet cold")


if __name__ == "__main__":
    main()
