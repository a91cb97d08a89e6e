"""Times how long `cuvet lsp` takes to answer an edit: lsp.py CUVET [FILE [ROOT]]

Each edit changes the text, and is timed from its message to the diagnostics for its version. With
no file it uses two of its own, one of them with Thrust. The cache starts empty unless ROOT is given.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

EDITS = 30
HEADERS = {
    "plain": ["algorithm", "cstdio", "iostream", "string", "vector"],
    "thrust": ["iostream", "thrust/device_vector.h", "thrust/reduce.h", "thrust/sort.h"],
}
STEP = """
__global__ void scale{n}(float *data, int count) {{
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    data[index] *= {n};
}}
void step{n}(float *host, int count) {{
  float *device = nullptr;
  cudaMalloc(&device, count * sizeof(float));
  cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice);
  scale{n}<<<(count + 255) / 256, 256>>>(device, count);
  cudaMemcpy(host, device, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device);
}}
"""
SORT = """
float total(const float *host, int count) {
  thrust::device_vector<float> values(host, host + count);
  thrust::sort(values.begin(), values.end());
  return thrust::reduce(values.begin(), values.end());
}
"""


class Client:
    def __init__(self, command: list[str], root: Path) -> None:
        self.server = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.send("initialize", {"rootUri": root.as_uri(), "capabilities": {}}, id=1)
        self.receive()

    def send(self, method: str, params: dict[str, Any], **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        size = int(self.server.stdout.readline().split()[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(size))

    def answer(self, method: str, params: dict[str, Any]) -> tuple[float, list[Any]]:
        """Sends a version of a document, and waits for its diagnostics."""
        start = time.perf_counter()
        self.send(method, params)
        while True:
            reply = self.receive().get("params", {})
            if all(reply.get(key) == params["textDocument"][key] for key in ("uri", "version")):
                return (time.perf_counter() - start) * 1000, reply["diagnostics"]


def measure(command: list[str], file: Path, root: Path) -> None:
    client = Client(command, root)
    text = file.read_text()
    document = {"uri": file.as_uri(), "languageId": "cuda", "version": 0, "text": text}
    first, _ = client.answer("textDocument/didOpen", {"textDocument": document})
    times = []
    for version in range(1, EDITS + 1):
        time.sleep(0.5)
        edited = f"{text}\nvoid typed{time.time_ns()}() {{ cudaSetDevice({version}); }}\n"
        change = {"textDocument": {"uri": file.as_uri(), "version": version}}
        spent, diagnostics = client.answer(
            "textDocument/didChange", {**change, "contentChanges": [{"text": edited}]}
        )
        # An answer counts only if it has the finding that the edit adds.
        last = edited.count("\n") - 1
        assert any(item["range"]["start"]["line"] == last for item in diagnostics), diagnostics
        times.append(spent)
    client.server.kill()
    print(
        f"{file.name} ({len(text.splitlines())} lines): first answer {first:.0f} ms; "
        f"{EDITS} edits: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    )


def main(cuvet: str, file: str = "", root: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(Path(cuvet).resolve()), "lsp"]
        command += [] if root else ["--cache-dir", f"{scratch}/cache"]
        if file:
            path = Path(file).resolve()
            measure(command, path, Path(root).resolve() if root else path.parent)
            return
        for name, headers in HEADERS.items():
            path = Path(scratch, name, f"{name}.cu")
            path.parent.mkdir()
            path.write_text(
                "".join(f"#include <{header}>\n" for header in headers)
                + "".join(STEP.format(n=n) for n in range(20))
                + (SORT if name == "thrust" else "")
            )
            measure(command, path, path.parent)


if __name__ == "__main__":
    main(*sys.argv[1:])
