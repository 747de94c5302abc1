"""The demo, run as a newcomer runs it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
import tomllib
import unittest
from pathlib import Path

from support import DEMO
from support.processes import eventually, servers_using

from binary import DIBS


def run_demo(*options, **variables):
    return subprocess.run([sys.executable, DEMO / "main.py", *options], env=os.environ | variables,
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=120)


class DemoTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.scratch_space = folder / "scratch"
        cls.scratch_space.mkdir()
        cls.users_store = folder / "store"

        awkward_folder = folder / "it's \"my\" café"
        awkward_folder.mkdir()
        cls.binary = shutil.copy(DIBS, awkward_folder / "dibs")
        for helper in ("dibs-server", "dibs-receipts", "dibs-remote", "dibs-setup"):
            (awkward_folder / helper).symlink_to(DIBS.with_name(helper))

        cls.demo = run_demo(DIBS=str(cls.binary), TMPDIR=str(cls.scratch_space),
                            DIBS_STORE=str(cls.users_store))

    def setUp(self):
        self.assertEqual(self.demo.returncode, 0, self.demo.stdout + self.demo.stderr)

    def printed(self, pattern):
        match = re.search(pattern, self.demo.stdout)
        self.assertIsNotNone(match, self.demo.stdout)
        return match

    def test_claims_save_the_edits_that_are_otherwise_lost(self):
        lost_without, made_without = map(int, self.printed(r"without claims: (\d+) of (\d+)").groups())
        lost_with, made_with = map(int, self.printed(r"with claims: (\d+) of (\d+)").groups())
        self.assertGreater(lost_without, 0)
        self.assertEqual(lost_with, 0)
        self.assertEqual(made_with, made_without)

    def test_the_killed_agents_task_goes_to_another_and_the_plan_completes(self):
        killed = self.printed(r"(\w+) +is killed")[1]
        heir = self.printed(r'claim is expired, and "login" was completed by (\w+), at attempt 2')[1]
        self.assertNotEqual(heir, killed)
        self.printed(r"The plan is completed: (\d+) of \1 tasks")

    def test_it_leaves_nothing_behind(self):
        self.assertEqual(list(self.scratch_space.iterdir()), [])
        eventually(lambda: not servers_using(self.scratch_space), "the demo's server is gone")
        self.assertEqual(self.demo.stderr, "")

    def test_it_keeps_out_of_the_users_own_store(self):
        self.assertFalse(self.users_store.exists())

    def test_each_clients_setup_names_the_binary_in_its_own_syntax(self):
        expected = [str(self.binary), "mcp"]
        self.assertEqual(shlex.split(self.printed(r"claude mcp add dibs -- (.*)")[1]), expected)
        codex = tomllib.loads(textwrap.dedent(self.printed(r" *\[mcp_servers.*\n.*\n.*")[0]))["mcp_servers"]
        cursor = json.loads(self.printed(r'\{"mcpServers".*')[0])["mcpServers"]
        for servers in (codex, cursor):
            self.assertEqual([servers["dibs"]["command"], *servers["dibs"]["args"]], expected)

    def test_a_missing_binary_is_named(self):
        missing = str(self.scratch_space / "dibs")
        demo = run_demo(DIBS=missing)
        self.assertEqual(demo.returncode, 1)
        self.assertIn(missing, demo.stderr)


class BoardDemoTest(unittest.TestCase):
    def test_it_prints_the_address_plays_to_the_end_and_leaves_nothing_behind(self):
        scratch_space = Path(self.enterContext(tempfile.TemporaryDirectory()))
        demo = run_demo("--board", "--no-open", "--speed=100", TMPDIR=str(scratch_space))
        self.assertEqual((demo.returncode, demo.stderr), (0, ""))
        self.assertRegex(demo.stdout, r"(?s)http://127\.0\.0\.1:\d+/#token=.*violated.*accepted")
        self.assertIn("Write release notes", demo.stdout)
        self.assertEqual(list(scratch_space.iterdir()), [])
