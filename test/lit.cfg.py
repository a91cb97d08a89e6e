"""The test suite: lit [--param build=FOLDER] test/

It needs a finished build, but not CMake, so a build can be tested on another machine. FileCheck,
not and split-file come from the LLVM that built cuvet, or else from PATH.
"""

import ctypes.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
site = json.loads((build / "test/site.json").read_text())

config.name = "cuvet"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".cpp", ".c", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")

path = os.pathsep.join(
    [
        f"{site['llvm']}/bin",
        f"{site['llvm']}/libexec/llvm",
        # In conda-forge's toolkit, nvcc works only by this path.
        f"{tests.parent}/.deps/cuda/bin",
        f"{site['cuda']}/bin",
        f"{tests.parent}/.deps/node/bin",
        f"{tests.parent}/.deps/editors/bin",
        config.environment["PATH"],
        f"{tests.parent}/.deps/cuobjdump/bin",
    ]
)
config.environment["PATH"] = path
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
for name in ("CUDA_HOME", "CUDA_VISIBLE_DEVICES", "LIBRARY_PATH", "__EGL_VENDOR_LIBRARY_FILENAMES"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# Root is bound by file modes only once it has given up these.
unprivileged = "setpriv --bounding-set=-dac_override,-dac_read_search" if os.geteuid() == 0 else ""

config.substitutions += [
    ("%unprivileged", unprivileged),
    ("%verify", f"'{sys.executable}' '{tests}/verify.py' %cuvet"),
    ("%python", f"'{sys.executable}'"),
    ("%cuvet", f"'{build}/bin/cuvet'"),
    ("%build", f"'{build}'"),
    ("%kernels", f"'{tests.parent}/kernels'"),
    ("%repository", f"'{tests.parent}'"),
    ("%toolkit", f"'{site['cuda']}'"),
]


def gpu_capability():
    """As in "90", or empty with no GPU."""
    smi = shutil.which("nvidia-smi", path=path)
    query = [smi, "-i", "0", "--query-gpu=compute_cap", "--format=csv,noheader"]
    done = smi and subprocess.run(query, capture_output=True, text=True, check=False)
    return done.stdout.strip().replace(".", "") if done and done.returncode == 0 else ""


programs = "nvcc cuobjdump mpirun nvim actionlint pre-commit cmake dpkg-deb micromamba"
for program in programs.split():
    if shutil.which(program, path=path):
        config.available_features.add(program)
if (tests.parent / "editors/vscode/node_modules").exists():
    config.available_features.add("vscode-packages")
if (tests.parent / ".deps/sarif-schema.json").exists():
    config.available_features.add("sarif-schema")
if capability := gpu_capability():
    config.available_features |= {"gpu", f"sm_{capability}"}
    config.substitutions.append(("%capability", capability))
    if ctypes.util.find_library("EGL"):
        config.available_features.add("egl")
