#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, for scripts/lint.

Nearly all of its time would go to the same headers again and again, so the sources of one folder
are read together. A group whose private names clash is split until they do not.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST_GROUP = 16


def flags_of(command: str) -> tuple[str, ...]:
    """A compile command without its files, and without CMake's precompiled header."""
    arguments = shlex.split(command)
    pairs = {
        index + offset
        for index, argument in enumerate(arguments)
        if argument in ("-o", "-c", "-Xclang")
        for offset in (0, 1)
    }
    return tuple(word for index, word in enumerate(arguments) if index and index not in pairs)


def tidy(program: str, sources: list[Path], flags: tuple[str, ...]) -> str:
    """What clang-tidy objects to, or nothing."""
    with tempfile.NamedTemporaryFile("w", suffix=sources[0].suffix) as group:
        group.writelines(f'#include "{source}"\n' for source in sources)
        group.flush()
        config = f"--config-file={ROOT / '.clang-tidy'}"
        # Warnings are the build's business.
        command = [program, "--quiet", config, group.name, "--", *flags, "-w"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode == 0:
        return ""
    if len(sources) == 1 or "[clang-diagnostic-error]" not in run.stdout:
        return run.stdout + run.stderr
    named = {Path(path) for path in re.findall(r"^(.+):\d+:\d+: error: ", run.stdout, re.MULTILINE)}
    apart = [source for source in sources[1:] if source in named] or sources[len(sources) // 2 :]
    rest = [source for source in sources if source not in apart]
    return tidy(program, rest, flags) + tidy(program, apart, flags)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument("-j", type=int, required=True)
    parser.add_argument("files", nargs="+", type=Path, help="a header stands for its source")
    options = parser.parse_args()

    wanted = {file.resolve().with_suffix("") for file in options.files}
    alike: defaultdict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.with_suffix("") in wanted:
            wanted.remove(source.with_suffix(""))
            alike[source.parent, flags_of(entry["command"])].append(source)

    with ThreadPoolExecutor(options.j) as pool:
        runs = [
            pool.submit(tidy, options.clang_tidy, sources[start : start + LARGEST_GROUP], flags)
            for (_, flags), sources in alike.items()
            for start in range(0, len(sources), LARGEST_GROUP)
        ]
        complaints = "".join(run.result() for run in runs)
    print(complaints, end="")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
