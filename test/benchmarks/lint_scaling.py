#!/usr/bin/env python3
"""Shows how the time and memory of `cuvet check` grow, on generated programs of several sizes."""

import argparse
import json
import tempfile
from pathlib import Path

from lint_measure import CUVET, check

COMMON = """\
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>
#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)
"""

# Each stage calls the one at half its number, so that the files form one program.
STAGE = """\
#include "common.h"
void stage{parent}(float *data, int count);

static __global__ void scale(float *data, int count) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    data[i] *= {number};
}}

void stage{number}(float *data, int count) {{
  std::vector<float> host(count + {number});
  float *scratch = nullptr;
  CHECK(cudaMalloc(&scratch, count * sizeof(float)));
  CHECK(cudaMemcpy(scratch, data, count * sizeof(float), cudaMemcpyDeviceToDevice));
  scale<<<(count + 255) / 256, 256>>>(scratch, count);
  CHECK(cudaGetLastError());
  stage{parent}(scratch, count);
  CHECK(cudaMemcpy(host.data(), scratch, count * sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(scratch));
}}
"""


def generate(folder: Path, count: int) -> None:
    (folder / "common.h").write_text(COMMON)
    entries = []
    for number in range(1, count + 1):
        name = f"stage{number}.cu"
        (folder / name).write_text(STAGE.format(number=number, parent=number // 2))
        entries.append({"directory": str(folder), "file": name, "command": f"nvcc -c {name}"})
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[500, 5000], help="numbers of files")
    parser.add_argument("--cuvet", type=Path, default=CUVET)
    options = parser.parse_args()
    for count in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), count)
            cold, warm = (check(options.cuvet, Path(folder, "cache"), "-p", folder) for _ in "cw")
        print(
            f"{count} files: cold {cold.cpu:.1f} s, {cold.mebibytes} MiB; "
            f"worker {cold.largest_worker()} MiB; "
            f"nothing changed {warm.cpu:.2f} s, {warm.mebibytes} MiB"
        )


if __name__ == "__main__":
    main()
