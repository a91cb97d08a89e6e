"""Builds and runs a broken program and its twin: twins.py CUVET ARCH FOLDER SCRATCH [OPTION...]

A line of bad.cu that should get a finding at run time, or one of its notes, ends in `// run: CHECK`
or `// run: CHECK: TEXT`. Where no line does, the linter's `// expect:` marks hold. Any other finding
fails, and good.cu must have none and succeed. `// nvcc: FLAGS` gives more flags for the build.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def run(cuvet, architecture, source, scratch, options):
    program, report = f"{scratch}.{source.stem}", Path(f"{scratch}.{source.stem}.json")
    flags = " ".join(re.findall(r"// nvcc: (.*)", source.read_text())).split()
    build = ["nvcc", "-w", "-g", "-lineinfo", f"-arch={architecture}", source, "-o", program]
    subprocess.run([*build, *flags], check=True)
    command = [cuvet, "run", "--format", "json", "--output", report, *options, "--", program]
    status = subprocess.run(command, check=False, timeout=60).returncode
    result = json.loads(report.read_text())
    assert result["summary"]["skipped"] == 0, result["summary"]["text"]
    return status, result


def marks_in(source, kind):
    return [
        (number, check, words)
        for number, line in enumerate(source.read_text().splitlines(), 1)
        for check, words in re.findall(rf"// {kind}: ([a-z-]+)(?:: (.*))?", line)
    ]


def main(cuvet, architecture, folder, scratch, *options):
    bad = Path(folder, "bad.cu")
    findings = run(cuvet, architecture, bad, scratch, options)[1]["findings"]
    unexpected, failures = list(findings), []
    marks = marks_in(bad, "run") or marks_in(bad, "expect")
    for number, check, words in marks:
        matching = [
            finding
            for finding in findings
            if finding["check"] == check
            and words in finding["message"]
            and any(place["line"] == number for place in [finding, *finding["notes"]])
        ]
        unexpected = [finding for finding in unexpected if finding not in matching]
        if not matching:
            failures.append(f"{bad}:{number}: missing {check}: {words}")
    status, report = run(cuvet, architecture, Path(folder, "good.cu"), scratch, options)
    for finding in unexpected + report["findings"]:
        failures.append("{file}:{line}: unexpected {check}: {message}".format(**finding))
    failures += [f"good.cu: {gap['cause']}" for gap in report["gaps"]]
    if status != 0 or not marks:
        failures.append(f"good.cu exits with {status}, and bad.cu has {len(marks)} marks")
    return "\n".join(failures) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
