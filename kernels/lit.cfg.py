"""The twins, on a GPU: lit [--param build=FOLDER] kernels/"""

import sys
from pathlib import Path

kernels = Path(__file__).resolve().parent
lit_config.load_config(config, str(kernels.parent / "test/lit.cfg.py"))

config.name = "cuvet-kernels"
config.suffixes = [".test"]
config.test_source_root = str(kernels)
config.test_exec_root += "/kernels"
Path(config.test_exec_root).mkdir(exist_ok=True)
twins = f"'{sys.executable}' '{kernels.parent}/test/twins.py' %cuvet sm_%capability '%S' '%t'"
config.substitutions.insert(0, ("%twins", twins))
