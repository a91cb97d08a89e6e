"""Lints files and compares the findings with the marks in them: verify.py CUVET PATH... [OPTION...]

A line that should get a finding ends in `// expect: CHECK`, or in `// expect: CHECK: TEXT` where
the message should contain TEXT. `// note: TEXT` marks a line that a note should point at, and
`// missed: CHECK` a known miss. Any other finding, and any file not analysed whole, fails.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

MARK = re.compile(r"// (expect|note): (.*?)(?= // |$)")


def marks_in(paths):
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix in (".cu", ".cuh", ".cpp", ".c", ".h"):
                for number, line in enumerate(file.read_text().splitlines(), 1):
                    for kind, text in MARK.findall(line):
                        yield kind, (file.resolve(), number), text


def place(item):
    return Path(item["file"]).resolve(), item["line"]


def main(cuvet, *arguments):
    run = subprocess.run(
        [cuvet, "check", "--format", "json", *arguments], stdout=subprocess.PIPE, check=False
    )
    report = json.loads(run.stdout)
    findings = report["findings"]
    notes = [note for finding in findings for note in finding["notes"]]
    failures = [f"{gap['subject']}: {gap['cause']}" for gap in report["gaps"]]
    paths = [Path(argument) for argument in arguments if Path(argument).exists()]
    for kind, where, text in marks_in(paths):
        check, _, words = text.partition(": ") if kind == "expect" else (None, "", text)
        matching = [
            item
            for item in (findings if check else notes)
            if place(item) == where and item.get("check") == check and words in item["message"]
        ]
        if not matching:
            failures.append(f"{where[0]}:{where[1]}: missing {kind}: {text}")
        elif check:
            findings = [finding for finding in findings if finding not in matching]
    for finding in findings:
        failures.append("{file}:{line}: unexpected {check}: {message}".format(**finding))
    return "\n".join(failures) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
