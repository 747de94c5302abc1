"""A server for other machines, and stand-ins for those: clones, and network namespaces."""

import contextlib
import os
import shlex
import ssl
import subprocess
import unittest
from unittest import mock
from urllib.parse import urlsplit

from binary import DIBS
from mcp_client import PATIENCE_SECONDS, StdioClient

from .commands import CommandCase
from .http_server import HttpClient, HttpServer


def make_certificate(stem, names):
    """A self-signed one, as `names` in OpenSSL's subjectAltName form. Returns its file and its key's."""
    certificate, key = f"{stem}.crt", f"{stem}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                    "-nodes", "-days", "2", "-subj", f"/CN={stem.name}", "-addext", f"subjectAltName={names}",
                    "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


class RemoteCase(CommandCase):
    """`repository` is the server's. `clone` stands for the same project on another machine."""

    def setUp(self):
        super().setUp()
        self.clone = self.new_repository("clone")

    def serve_tls(self, names="IP:127.0.0.1", address="127.0.0.1:0"):
        self.certificate, self.key = make_certificate(self.repository.sandbox / "server", names)
        self.serve_with("--tls-cert", self.certificate, "--tls-key", self.key, address=address)

    def serve_with(self, *options, address="127.0.0.1:0"):
        self.server = self.enterContext(HttpServer(self.repository, address=address, options=options))

    def token(self, agent=None):
        """Read-only, unless it is for an agent."""
        right = ["--agent", agent] if agent else ["--read-only"]
        return self.dibs("token", "create", *right).stdout.strip()

    def settings(self, token):
        return {"DIBS_URL": self.server.url, "DIBS_CA": self.certificate, "DIBS_TOKEN": token}

    def from_afar(self, variables, *arguments, **options):
        return self.dibs(*arguments, directory=self.clone.root, variables=variables, **options)

    def bridge(self, token):
        options = ["--url", self.server.url, "--ca", self.certificate]
        client = self.enterContext(
            StdioClient(self.clone.root, self.clone.environment | {"DIBS_TOKEN": token}, options))
        client.initialize()
        return client

    def https(self, token):
        trust = ssl.create_default_context(cafile=self.certificate)
        return self.enterContext(HttpClient(urlsplit(self.server.url).port, token, trust))

    @contextlib.contextmanager
    def assert_nothing_happens(self):
        before = self.events()
        yield
        self.assertEqual(self.events(), before)


class Machine:
    """A network namespace, which lasts until it is closed or this process ends."""

    def __init__(self, folder, address, beside=None):
        self.address, self._launcher = address, folder / f"dibs-at-{address}"
        # A user namespace is what lets an ordinary user make the other. Both machines share one.
        unshare = [*beside.prefix, "unshare"] if beside else ["unshare", "--map-root-user"]
        self._keeper = subprocess.Popen([*unshare, "--net", "sh", "-c", "echo; exec cat"], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if not self._keeper.stdout.readline():
            raise OSError(self._keeper.communicate()[1].strip())
        self.pid = self._keeper.pid
        self.prefix = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]
        self._launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*self.prefix, str(DIBS)])} "$@"\n')
        self._launcher.chmod(0o755)

    def close(self):
        self._keeper.communicate(timeout=PATIENCE_SECONDS)

    def ip(self, arguments):
        finished = subprocess.run([*self.prefix, "ip", *arguments.split()], text=True, capture_output=True,
                                  env=os.environ | {"PATH": f"{os.environ['PATH']}:/usr/sbin"})
        if finished.returncode != 0:
            raise OSError(finished.stderr.strip())

    @contextlib.contextmanager
    def running_dibs(self):
        """Every dibs that is started meanwhile runs here."""
        with mock.patch("scratch.DIBS", self._launcher), mock.patch("mcp_client.DIBS", self._launcher):
            with mock.patch("support.http_server.DIBS", self._launcher):
                yield


@contextlib.contextmanager
def two_machines(folder):
    """They reach only each other, by a veth pair whose ends are both named `wire`."""
    with contextlib.ExitStack() as stack:
        try:
            near = stack.enter_context(contextlib.closing(Machine(folder, "192.0.2.1")))
            far = stack.enter_context(contextlib.closing(Machine(folder, "192.0.2.2", near)))
            near.ip(f"link add wire type veth peer name wire netns {far.pid}")
        except OSError as error:
            raise unittest.SkipTest(f"cannot make network namespaces with a veth pair ({error})") from error
        for machine in (near, far):
            machine.ip(f"address add {machine.address}/24 dev wire")
            machine.ip("link set wire up")
        yield near, far
