"""A minimal MCP client that talks to its own `dibs mcp` process over stdio."""

import contextlib
import itertools
import json
import queue
import subprocess
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from binary import DIBS

Json = dict[str, Any]

LATEST_HANDSHAKE = "2025-11-25"

# Only there to turn a hang into an error; far above what any reply needs.
PATIENCE_SECONDS = 30


class ProtocolError(Exception):
    """The server answered with a JSON-RPC error, or not at all."""


class Refusal(Exception):
    """A tool declined the call."""

    def __init__(self, error: Json) -> None:
        super().__init__(json.dumps(error))
        self.error = error


def result_of(reply: Json) -> Json:
    if "result" not in reply:
        raise ProtocolError(json.dumps(reply))
    result: Json = reply["result"]
    return result


def tool_result_of(reply: Json) -> Json:
    result = result_of(reply)
    content: Json = json.loads(result["content"][0]["text"])
    if result.get("isError"):
        raise Refusal(content["error"])
    return content


class StdioClient:
    """One connection. Requests may overlap, but only one thread may use it."""

    def __init__(self, directory: Path, environment: Mapping[str, str], options: Sequence[str] = ()) -> None:
        self.process = subprocess.Popen(
            [str(DIBS), "mcp", *options], cwd=directory, env=environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._request_ids = itertools.count(1)
        self._early_replies: dict[object, Json] = {}
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_lines, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def initialize(self, revision: str = LATEST_HANDSHAKE) -> Json:
        result = self.request("initialize", {
            "protocolVersion": revision,
            "capabilities": {},
            "clientInfo": {"name": "dibs-demo", "version": "1"},
        })
        self.notify("notifications/initialized", {})
        return result

    def call(self, tool: str, **arguments: object) -> Json:
        """Returns the tool's result, or raises Refusal."""
        return tool_result_of(self.reply_to(self.start_call(tool, **arguments)))

    def request(self, method: str, params: Json) -> Json:
        return result_of(self.reply_to(self.start_request(method, params)))

    def notify(self, method: str, params: Json) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def start_call(self, tool: str, **arguments: object) -> int:
        return self.start_request("tools/call", {"name": tool, "arguments": arguments})

    def start_request(self, method: str, params: Json) -> int:
        request_id = next(self._request_ids)
        self.send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        return request_id

    def reply_to(self, request_id: int) -> Json:
        while request_id not in self._early_replies:
            message = self.receive()
            self._early_replies[message.get("id")] = message
        return self._early_replies.pop(request_id)

    def send(self, message: object) -> None:
        self.send_bytes(json.dumps(message).encode() + b"\n")

    def send_bytes(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def receive(self) -> Any:
        line = self._next_line()
        if not line:
            raise ProtocolError("dibs mcp closed its output")
        return json.loads(line)

    def unread_messages(self) -> list[Any]:
        """Everything that nobody asked for, up to the end of output. Call it after close()."""
        return [*self._early_replies.values(), *map(json.loads, iter(self._next_line, b""))]

    def close(self) -> int:
        """Ends the connection as MCP clients do, by closing stdin, and returns the exit status."""
        with contextlib.suppress(BrokenPipeError):
            self._input.close()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
            raise ProtocolError("dibs mcp did not exit when its input ended") from None

    def _next_line(self) -> bytes:
        try:
            return self._lines.get(timeout=PATIENCE_SECONDS)
        except queue.Empty:
            raise ProtocolError(f"dibs mcp said nothing for {PATIENCE_SECONDS} s") from None

    def _read_lines(self) -> None:
        with self._output:
            for line in self._output:
                self._lines.put(line)
        self._lines.put(b"")
