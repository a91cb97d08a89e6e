"""Edits a tree at random, and fails if what earlier runs kept changes a finding or a summary.

usage: random_edits.py ROUNDS CUVET [OPTION...], in a scratch copy of the tree
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def edit(lines, choose):
    statements = [i for i, line in enumerate(lines) if re.match(rb"\s+\w[^{}]*;\s*$", line)]
    at, other = choose.choices(statements or [0], k=2)
    kind = choose.randrange(5)
    if kind == 0:
        lines.insert(choose.randrange(len(lines)), b"\n")
    elif kind == 1:
        del lines[at]
    elif kind == 2:
        lines.insert(at, lines[at])
    elif kind == 3:
        lines[at], lines[other] = lines[other], lines[at]
    else:
        lines[at] = re.sub(rb"\b\d+\b", b"%d" % choose.randrange(9), lines[at], count=1)


def check(cache, *options):
    command = [sys.argv[2], "check", "--cache-dir", cache, *options, *sys.argv[3:]]
    done = subprocess.run(command, capture_output=True, check=False)
    return done.stdout + done.stderr


def main():
    choose = random.Random(1)
    files = sorted(path for path in Path().rglob("*") if path.suffix in (".cu", ".cpp", ".h"))
    with tempfile.TemporaryDirectory() as scratch:
        kept, parsed, fresh = (Path(scratch, name) for name in ("kept", "parsed", "fresh"))
        for turn in range(int(sys.argv[1])):
            file = choose.choice(files)
            lines = file.read_bytes().splitlines(keepends=True) or [b"\n"]
            edit(lines, choose)
            file.write_bytes(b"".join(lines))
            # A shard holds parses, and nothing of the analysis.
            check(parsed, "--shard", "1/1")
            shutil.rmtree(fresh, ignore_errors=True)
            shutil.copytree(parsed, fresh, copy_function=lambda old, new: Path(new).hardlink_to(old))
            # A dump reads every summary back, which an ordinary run does not.
            dump = ["--dump", "summaries"] if turn % 2 else []
            expected, got = (check(cache, "--no-fold", *dump) for cache in (fresh, kept))
            if got != expected or b"analysed whole" not in got:
                Path("expected.txt").write_bytes(expected)
                Path("got.txt").write_bytes(got)
                sys.exit(f"edit {turn}, of {file}: expected.txt and got.txt differ")


main()
