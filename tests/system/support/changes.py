"""Short ways to edit a worktree and to make the calls of a controlled change."""

import shutil
import subprocess

from scratch import ScratchRepository

from .cases import FreshRepositoryCase

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": "from shop.tax import rate\n\n\ndef total(net):\n    return net * rate()\n",
    "shop/tax.py": "def rate():\n    return 2\n\n\ndef region():\n    return 'north'\n",
    "a.txt": "a\n",
    "b.txt": "b\n",
    "c.txt": "c\n",
}


def write(root, files):
    """Text is written as it is, line ends included. None removes the file."""
    for path, content in files.items():
        file = root / path
        if content is None:
            file.unlink()
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


def kinds(verdict, only_blocking=False):
    return sorted({found["kind"] for found in verdict["findings"] if found["blocking"] or not only_blocking})


class ChangeCase(FreshRepositoryCase):
    files = SHOP

    def setUp(self):
        super().setUp()
        self.root = self.repository.root
        self.client = self.connect()

    def new_repository(self, location="project"):
        return self.enterContext(ScratchRepository(self.files, location))

    def write(self, files):
        write(self.root, files)

    def touch(self, *paths):
        """Adds a line to each file."""
        for path in paths:
            with (self.root / path).open("a") as file:
                file.write("# more\n")

    def git(self, *arguments, directory=None):
        identity = ["-c", "user.name=Scratch", "-c", "user.email=scratch@example.invalid"]
        finished = subprocess.run(["git", *identity, *arguments], cwd=directory or self.root, text=True,
                                  env=self.repository.environment, capture_output=True)
        self.assertEqual(finished.returncode, 0, finished)
        return finished.stdout.strip()

    def commit(self, files=None, directory=None):
        write(directory or self.root, files or {})
        self.git("add", "--all", directory=directory)
        self.git("commit", "--quiet", "--allow-empty", "--message=Edit", directory=directory)
        return self.git("rev-parse", "HEAD", directory=directory)

    def start(self, *paths, **arguments):
        arguments = {"scope": list(paths) or None, "intent": "Edit", **arguments}
        return self.client.call("start_controlled_change", **arguments)

    def finish(self, change, **arguments):
        return self.client.call("finish_controlled_change", intent_id=change["intent_id"], **arguments)

    def manage(self, action, change, **arguments):
        return self.client.call("manage_change_intent", action=action, intent_id=change["intent_id"],
                                **arguments)

    def intent_of(self, change):
        return self.client.call("file_intent_get", id=change["intent_id"])

    def restart(self):
        self.assertEqual(self.repository.dibs("stop").returncode, 0)

    def trial(self, before, edits, **arguments):
        """The verdict on these edits to a repository that holds `before` and nothing else."""
        for entry in self.root.iterdir():
            if entry.name != ".git":
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self.commit(before)
        change = self.start(*edits, **arguments)
        try:
            self.write(edits)
            return self.manage("check", change)
        finally:
            self.manage("clear", change)

    def assert_fields(self, actual, **expected):
        self.assertEqual({name: actual.get(name) for name in expected}, expected, actual)

    def assert_sorted(self, verdict, own=(), unexpected=(), forbidden=(), external=()):
        """Checks where each changed path went, and the status that follows from that."""
        self.assertEqual(verdict["scope_check"], {
            "actual_changed_files": list(own), "unexpected_files": list(unexpected),
            "forbidden_touched": list(forbidden), "external_files": list(external)}, verdict)
        if unexpected or forbidden:
            self.assert_fields(verdict, status="violated", reason="scope_violation", intent_cleared=False)
        else:
            self.assert_fields(verdict, status="accepted")

    def assert_blocks(self, verdict, kind, file=None):
        self.assert_fields(verdict, status="violated", reason="structural_regression")
        files = [found["file"] for found in verdict["findings"]
                 if found["kind"] == kind and found["blocking"]]
        self.assertTrue(file in files if file else files, verdict)

    def assert_passes(self, verdict):
        self.assertEqual((verdict["status"], kinds(verdict, only_blocking=True)), ("accepted", []), verdict)
