"""The GoogleTest programs of the build, as part of the test suite."""

from pathlib import Path

import lit.formats

default = Path(__file__).resolve().parents[2] / "build"
programs = Path(lit_config.params.get("build", default)).resolve() / "unit"

config.name = "cuvet-unit"
config.test_format = lit.formats.GoogleTest(".", ".unit")
config.test_source_root = config.test_exec_root = str(programs)
