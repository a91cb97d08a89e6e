"""The editor's side of a session with `cuvet lsp`, whose program is the first argument."""

import json
import signal
import subprocess
import sys
from pathlib import Path


class Client:
    def __init__(self) -> None:
        signal.alarm(300)
        self.server = subprocess.Popen([sys.argv[1], "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.request("initialize", {"rootUri": Path.cwd().as_uri(), "capabilities": {}})

    def write(self, data: bytes) -> None:
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: object, **fields: object) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode())

    def receive(self) -> dict:
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def request(self, method: str, params: object) -> dict:
        self.notify(method, params, id=method)
        while (message := self.receive()).get("id") != method:
            pass
        return message

    def stop(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        return self.server.wait()
