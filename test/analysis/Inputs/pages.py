"""Compares the example that `cuvet explain` prints for each check with its twins."""

import re
import subprocess
import sys
from pathlib import Path

cuvet, kernels = sys.argv[1:]


def explain(*name):
    return subprocess.check_output([cuvet, "explain", *name], text=True)


names = [line.split()[0] for line in explain().splitlines()]
assert names
for name in names:
    example = re.search(r"```diff\n(.*?)```", explain(name), re.DOTALL)
    assert example, f"{name} has no example"
    for twin, signs in (("bad", " -"), ("good", " +")):
        source = Path(kernels, name, f"{twin}.cu").read_text()
        for line in example[1].splitlines():
            if line[:1] in signs and line != " ...":
                assert line[1:] in source, f"{name}/{twin}.cu lacks: {line}"
