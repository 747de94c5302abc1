"""Two versions of dibs in one repository. The others are copies of this one with another number."""

import contextlib
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from support.cases import claim, complete, status_of
from support.commands import CommandCase
from support.processes import eventually, is_running, server_pid, servers_using

from binary import DIBS
from mcp_client import tool_result_of


def copy_with_version(folder, version, other):
    folder.mkdir()
    for name in ("dibs", "dibs-server", "dibs-remote"):
        program = DIBS.with_name(name).read_bytes()
        (folder / name).write_bytes(program.replace(version.encode() + b"\0", other.encode() + b"\0"))
        shutil.copymode(DIBS, folder / name)
    return folder / "dibs"


@contextlib.contextmanager
def using(program):
    with mock.patch("scratch.DIBS", program), mock.patch("mcp_client.DIBS", program):
        with mock.patch("support.http_server.DIBS", program):
            yield


class UpgradeTest(CommandCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.version = subprocess.check_output([DIBS, "--version"], text=True).split()[1]
        cls.old_version, cls.new_version = (re.sub(r"\d", digit, cls.version) for digit in "09")
        cls.older = copy_with_version(folder / "older", cls.version, cls.old_version)
        cls.newer = copy_with_version(folder / "newer", cls.version, cls.new_version)

    def assert_served_by(self, program):
        eventually(lambda: servers_using(self.store) == {server_pid(self.store)}, "one server is left")
        self.assertEqual(Path(f"/proc/{server_pid(self.store)}/exe").readlink().parent, program.parent)

    def test_a_newer_one_takes_over_with_every_claim_and_the_queue(self):
        with using(self.older):
            self.dibs("claim", "a.ts", "--as", "ann")
            for agent in ("bob", "cy"):
                self.dibs("intent", "create", "a.ts", "--description", "Edit", "--claimed-by", agent)
            before = self.json_of("status")
        self.assert_served_by(self.older)
        pid = server_pid(self.store)

        for program in (DIBS, self.newer):
            with using(program):
                self.assertEqual(self.json_of("status"), before)
            self.assert_served_by(program)
        eventually(lambda: not is_running(pid), "the older server has left")

    def test_open_bridges_and_their_waits_carry_on(self):
        with using(self.older):
            holder, *waiters = [self.connect() for _ in range(5)]
        held = claim(holder, "ann", "src/")
        waits = [waiter.start_call("file_intent_wait", id=claim(waiter, f"w{n}", f"src/{n}.ts")["id"],
                                   timeoutSeconds=50) for n, waiter in enumerate(waiters)]
        for waiter in waiters:
            waiter.call("file_intent_list")

        for program in (DIBS, self.newer):
            with using(program):
                self.dibs("status")
            self.assertEqual(status_of(holder, held), "active")
            self.assert_served_by(program)
        complete(holder, held)
        for waiter, wait in zip(waiters, waits):
            self.assertEqual(tool_result_of(waiter.reply_to(wait))["status"], "active")

    def test_many_newer_clients_at_once_get_one_server(self):
        with using(self.older):
            self.dibs("status")
        with ThreadPoolExecutor(8) as pool:
            claims = list(pool.map(lambda n: self.dibs("claim", f"{n}.ts", "--as", "ann"), range(8)))
        self.assertEqual({finished.stderr for finished in claims}, {""})
        self.assertEqual(self.json_of("status")["active"], 8)
        self.assert_served_by(DIBS)

    def test_an_older_command_names_both_versions_and_changes_nothing(self):
        self.dibs("status")
        pid = server_pid(self.store)
        with using(self.older):
            refused = self.dibs("claim", "a.ts", "--as", "ann", status=1)
        self.assertIn(self.old_version, refused.stderr)
        self.assertIn(self.version, refused.stderr)
        self.assertEqual((server_pid(self.store), self.json_of("status")["active"]), (pid, 0))

    def test_an_older_bridge_uses_the_newer_server(self):
        self.dibs("status")
        with using(self.older):
            self.assertEqual(claim(self.connect(), "ann", "a.ts")["status"], "active")
        self.assert_served_by(DIBS)

    def test_an_older_serve_does_not_displace_a_newer_server(self):
        self.dibs("status")
        with using(self.older):
            refused = self.dibs("serve", status=1)
        self.assertIn(self.old_version, refused.stderr)
        self.assertIn(self.version, refused.stderr)
        self.assert_served_by(DIBS)

    def test_an_older_server_in_the_foreground_is_named_and_kept(self):
        with using(self.older):
            server = self.serve()
        claimed = self.dibs("claim", "a.ts", "--as", "ann")
        for expected in (self.old_version, self.version, "dibs stop"):
            self.assertIn(expected, claimed.stderr)
        self.assertIsNone(server.process.poll())

        self.dibs("stop")
        self.assertEqual(self.json_of("status")["active"], 1)
        self.assert_served_by(DIBS)
