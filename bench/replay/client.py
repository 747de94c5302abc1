"""One `dibs mcp` process, called one tool at a time."""

import itertools
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class CallFailed(Exception):
    """dibs declined a call, or did not answer it."""


class Client:
    def __init__(self, dibs: Path, directory: Path, environment: Mapping[str, str]) -> None:
        self._process = subprocess.Popen(
            [dibs, "mcp"], cwd=directory, env=environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._request_ids = itertools.count(1)
        self._request("initialize", {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "dibs-replay", "version": "1"},
        })
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> Json:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise CallFailed(f"{tool}: {text}")
        content: Json = json.loads(text)
        return content

    def close(self) -> None:
        self._process.communicate()

    def _send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self._input, flush=True)

    def _request(self, method: str, params: Json) -> Json:
        request_id = next(self._request_ids)
        self._send({"id": request_id, "method": method, "params": params})
        for line in self._output:
            reply = json.loads(line)
            if reply.get("id") != request_id:
                continue
            if "result" not in reply:
                raise CallFailed(line)
            result: Json = reply["result"]
            return result
        raise CallFailed("dibs mcp closed its output")
