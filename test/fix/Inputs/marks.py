"""Compares the fixes in a JSON report on stdin with the marks in the files given.

A line that ends in `// safe`, `// unsafe` or `// no fix` has a finding with such a fix. No other line has a safe one.
"""

import json
import re
import sys
from pathlib import Path

wanted = {
    (Path(file).resolve(), number, mark[1])
    for file in sys.argv[1:]
    for number, line in enumerate(Path(file).read_text().splitlines(), 1)
    if (mark := re.search(r"// (safe|unsafe|no fix)$", line))
}
found = {
    (
        Path(finding["file"]).resolve(),
        finding["line"],
        "no fix" if "fix" not in finding else "safe" if finding["fix"]["safe"] else "unsafe",
    )
    for finding in json.load(sys.stdin)["findings"]
}
missing = wanted - found
extra = {entry for entry in found - wanted if entry[2] == "safe"}
for fault, entries in ("missing", missing), ("not marked", extra):
    for file, number, mark in sorted(entries):
        print(f"{file.name}:{number}: {fault}: {mark}")
sys.exit(bool(missing or extra or not wanted))
