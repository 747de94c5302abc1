"""Raw connections to a test's own server, and what its process uses."""

import json
import re
import resource
import socket
import struct
from pathlib import Path
from urllib.parse import urlsplit

from mcp_client import PATIENCE_SECONDS

MIB = 1024 * 1024
HELLO, PAYLOAD = 1, 2
FRAME_HEADER = struct.Struct("=IHHQ")


def allow_descriptors(count):
    """Says whether this process may now have that many open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(count, hard)), hard))
    return count <= hard


def memory_of(pid, field="VmRSS"):
    """In bytes."""
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


def address_of(server):
    return "127.0.0.1", urlsplit(server.url).port


def open_http(server):
    return socket.create_connection(address_of(server), PATIENCE_SECONDS)


def post_header(server, length, *more_lines):
    lines = ["POST /mcp HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {server.token}",
             "Content-Type: application/json",
             "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}", *more_lines]
    return "".join(f"{line}\r\n" for line in [*lines, ""]).encode()


def post(server, message):
    body = json.dumps(message).encode()
    return post_header(server, len(body)) + body


def status_from(connection):
    return int(connection.recv(4096).split()[1])


def frame(kind, body, slot=0, serial=0):
    return FRAME_HEADER.pack(len(body), kind, slot, serial) + body


def open_link(store):
    """A connection to the store's socket that has greeted the server, as `dibs call` does."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE_SECONDS)
    connection.connect(str(store / "socket"))
    connection.sendall(frame(HELLO, bytes(store.parents[1]), serial=connection.fileno() << 32))
    return connection
