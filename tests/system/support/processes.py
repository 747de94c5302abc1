"""Watching, and crashing, the server of a test's own store."""

import contextlib
import os
import signal
import time
from pathlib import Path

from mcp_client import PATIENCE_SECONDS


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.005)


def is_running(pid):
    """An orphan that has exited stays a zombie in a container whose first process reaps nothing."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        threads = len(os.listdir(f"/proc/{pid}/task"))
    except (FileNotFoundError, ProcessLookupError):
        return False
    # Its files stay open until its last thread has ended.
    return state not in "ZX" or threads > 1


def server_pid(store):
    return int((store / "lock").read_text())


def servers_using(store):
    """The ids of the server processes that have a file of this store open."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # Processes come and go.
            if (process / "comm").read_text().strip() == "dibs-server" and _has_open(process, store):
                found.add(int(process.name))
    return found


def _has_open(process, folder):
    for descriptor in (process / "fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if descriptor.readlink().is_relative_to(folder):
                return True
    return False


def signal_server(store, signal_number):
    pid = server_pid(store)
    # A stale lock could name somebody else's process.
    if pid not in servers_using(store):
        raise AssertionError(f"the lock names process {pid}, which is not this store's server")
    os.kill(pid, signal_number)
    return pid


def crash_server(store):
    pid = signal_server(store, signal.SIGKILL)
    eventually(lambda: not is_running(pid), "the killed server is gone")
    return pid
