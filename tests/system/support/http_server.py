"""`dibs serve --http` on a free loopback port, and a client for it."""

import contextlib
import http.client
import itertools
import json
import select
import subprocess
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

from binary import DIBS
from mcp_client import LATEST_HANDSHAKE, PATIENCE_SECONDS, tool_result_of

from .messages import tool_call

CONNECTION_LOST = (ConnectionError, http.client.HTTPException)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


class HttpServer:
    def __init__(self, repository, variables=None, address="127.0.0.1:0", options=()):
        self.process = subprocess.Popen(
            [DIBS, "serve", "--http", address, *options], cwd=repository.root,
            env=repository.environment | (variables or {}),
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
        self.url = self.process.stdout.readline().strip() if ready else ""
        if not self.url:
            self.close()
            raise AssertionError("dibs serve printed no URL")
        self.token = repository.dibs("token", variables=variables).stdout.strip()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def client(self):
        return HttpClient(urlsplit(self.url).port, self.token)

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self.process.stdout.close()


class HttpClient:
    """One keep-alive connection, over TLS if it is given an `ssl.SSLContext`."""

    def __init__(self, port, token, tls=None):
        place = {"host": "127.0.0.1", "port": port, "timeout": PATIENCE_SECONDS}
        self._connection = HTTPSConnection(**place, context=tls) if tls else HTTPConnection(**place)
        self._request_ids = itertools.count(1)
        self._usual_headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": LATEST_HANDSHAKE,
        }

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._connection.close()

    def call(self, tool, **arguments):
        return tool_result_of(self.post(tool_call(next(self._request_ids), tool, **arguments)).json())

    def post(self, message, headers=None, path="/mcp"):
        self.start_post(message, headers, path)
        return self.response()

    def start_post(self, message, headers=None, path="/mcp"):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        # A server may answer, and stop reading, before an oversized body has all been sent.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self._connection.request("POST", path, body, self._headers(headers))

    def fetch(self, method, path, headers=None):
        self._connection.request(method, path, headers=self._headers(headers))
        return self.response()

    def response(self):
        response = self._connection.getresponse()
        return Response(response.status, response.headers, response.read())

    def _headers(self, changes):
        """A header that is changed to None is left out."""
        merged = self._usual_headers | (changes or {})
        return {name: value for name, value in merged.items() if value is not None}
