"""Holds cuvet to a correct program: unchanged.py CUVET INSTRUMENTED NOT COMMAND...

Under `cuvet run`, with and without --deep, the command must print what it prints alone, succeed,
and get no finding. --deep must instrument at least INSTRUMENTED kernels, and leave at most NOT
unchanged.
"""

import json
import subprocess
import sys
from pathlib import Path


def main(cuvet, instrumented, unchanged, *command):
    def output(*prefix):
        run = subprocess.run([*prefix, *command], stdout=subprocess.PIPE, check=False, timeout=120)
        return run.returncode, run.stdout

    native, path = output(), Path(f"{command[0]}.json")
    if native[0] != 0:
        return f"it fails alone: {native}"
    for options in [], ["--deep"]:
        checked = output(cuvet, "run", *options, "--format", "json", "--output", path, "--")
        report = json.loads(path.read_text())
        if checked != native or report["findings"] or report["summary"]["skipped"]:
            return f"{options}: {checked}, and alone {native}\n{path.read_text()}"
    counts = report["summary"]
    print(Path(command[0]).name, counts["instrumentedKernels"], counts["unchangedKernels"])
    if counts["instrumentedKernels"] < int(instrumented) or counts["unchangedKernels"] > int(
        unchanged
    ):
        return f"too few kernels were instrumented\n{path.read_text()}"
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
