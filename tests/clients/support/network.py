"""A network namespace with only loopback, so that no client can reach its maker."""

import ctypes
import fcntl
import os
import socket
import struct
import unittest
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1

_isolated = False


def isolate():
    """Moves this process, which must have one thread, and its future children. There is no way back."""
    global _isolated
    if _isolated:
        return
    try:
        _unshare()
        _bring_up_loopback()
    except OSError as error:
        raise unittest.SkipTest(f"no client was run: cannot make a network namespace ({error})") from error
    _isolated = True


def require_isolation():
    if not _isolated:
        raise AssertionError("a client may run only after network.isolate()")


def _unshare():
    user, group = os.geteuid(), os.getegid()
    # A user namespace is what lets an ordinary user make the other.
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def _bring_up_loopback():
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
