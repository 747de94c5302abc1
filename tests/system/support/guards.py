"""Base classes for tests in a repository where `dibs init` has been run."""

import os
import subprocess

from binary import DIBS
from scratch import ScratchRepository

from .agent_clients import CLIENTS, Claude
from .cases import DibsCase, all_intents, claim

LINES = "".join(f"line {number}\n" for number in range(1, 21))
FILES = {"a.txt": LINES, "b.txt": "b\n", "c.txt": "c\n", "src/app.txt": "app\n", "kept.log": "kept\n"}


def git(repository, *arguments, directory=None, variables=None):
    return subprocess.run(["git", *arguments], cwd=directory or repository.root, text=True,
                          env=repository.environment | (variables or {}), capture_output=True)


def set_up(repository):
    repository.environment.pop("CLAUDE_PROJECT_DIR", None)
    repository.environment["PATH"] = f"{DIBS.parent}{os.pathsep}{repository.environment['PATH']}"
    for role in ("AUTHOR", "COMMITTER"):
        repository.environment[f"GIT_{role}_NAME"] = "Scratch"
        repository.environment[f"GIT_{role}_EMAIL"] = "scratch@example.invalid"
    finished = repository.dibs("init", *(word for client in CLIENTS for word in ("--client", client.name)))
    assert finished.returncode == 0, finished
    repository.write(".gitignore", "*.log\nbuild/\n")
    repository.git("add", "--all")
    repository.git("commit", "--quiet", "--no-verify", "--message=Set up")
    return repository


class GuardCase(DibsCase):
    """Each test has a repository of its own. `client` has no hooks; `ada` and `bo` are Claude Code."""

    def setUp(self):
        self.repository = self.provide_repository()
        self.root = self.repository.root
        self.client = self.connect()
        self.ada, self.bo = self.agent(), self.agent()

    def provide_repository(self):
        return set_up(self.enterContext(ScratchRepository(FILES)))

    def agent(self, kind=Claude, project=None, directory=None, **variables):
        return kind(project or self.root, self.repository.environment | variables, self.connect, directory)

    def git(self, *arguments, directory=None):
        finished = git(self.repository, *arguments, directory=directory)
        self.assertEqual(finished.returncode, 0, finished)
        return finished.stdout.strip()

    def worktree(self, branch, top=None):
        top = top or self.repository.sandbox / branch
        self.git("worktree", "add", "--quiet", "-b", branch, str(top))
        return top

    def restart(self):
        self.assertEqual(self.repository.dibs("stop").returncode, 0)

    def hold(self, *files, **arguments):
        """A claim by an agent that has no hooks."""
        return claim(self.client, "cy", *files, **arguments)

    def active(self):
        return all_intents(self.client, status=["active"])

    def held_files(self):
        return sorted(entry["filePath"] for intent in self.active() for entry in intent["files"])

    def assert_passes(self, outcome, told=None):
        """It passes in silence, unless `told` is given."""
        self.assertFalse(outcome.denied, outcome)
        self.assertRegex(outcome.told, told or r"\A\Z")

    def assert_denied(self, outcome, *words):
        self.assertTrue(outcome.denied, outcome)
        for word in words:
            self.assertIn(word, outcome.told)


class SharedGuardCase(GuardCase):
    """The tests of a class share a repository and its server, which each leaves as it found them."""

    @classmethod
    def setUpClass(cls):
        cls.shared = set_up(cls.enterClassContext(ScratchRepository(FILES)))
        cls.shared.git("tag", "start")

    def provide_repository(self):
        return self.shared

    def tearDown(self):
        self.free_everything()
        self.git("reset", "--quiet", "--hard", "start")
        self.git("clean", "--quiet", "-dfx")

    def free_everything(self):
        for status in ("queued", "active"):
            for intent in all_intents(self.client, status=[status]):
                self.client.call("file_intent_cancel", id=intent["id"], closedBy="test", force=True)

    def each_client(self):
        """The kinds of client, each with no files held."""
        for kind in CLIENTS:
            yield kind
            self.free_everything()
