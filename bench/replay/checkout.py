"""A throwaway clone, in which edits are made as controlled changes."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from client import CallFailed, Client, Json

# Nothing inherited may point git or dibs at someone's real work.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "DIBS_"))}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(directory: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=directory, env=ENVIRONMENT, encoding="utf-8")


@dataclass(frozen=True)
class Checkout:
    root: Path
    client: Client

    def git(self, *arguments: str) -> str:
        return git(self.root, *arguments)

    def paths(self, command: str, *arguments: str) -> list[str]:
        return self.git(command, "-z", *arguments).split("\0")[:-1]

    def go_to(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "--force", "-dx")

    def start(self, scope: Iterable[str], intent: str) -> str:
        change = self.client.call("start_controlled_change", scope=list(scope), intent=intent)
        if not change["edit_allowed"]:
            raise CallFailed(f"the change may not edit: {change}")
        return str(change["intent_id"])

    def finish(self, intent_id: str) -> Json:
        verdict = self.client.call("finish_controlled_change", intent_id=intent_id)
        if verdict["status"] != "accepted":
            self.client.call("manage_change_intent", action="clear", intent_id=intent_id)
        return verdict


@contextlib.contextmanager
def cloned(repository: Path, dibs: Path) -> Iterator[Checkout]:
    with tempfile.TemporaryDirectory(prefix="dibs-replay-") as folder:
        root = Path(folder).resolve()
        git(root, "clone", "--quiet", "--shared", "--template=", str(repository), ".")
        try:
            with contextlib.closing(Client(dibs, root, ENVIRONMENT)) as client:
                yield Checkout(root, client)
        finally:
            subprocess.run([dibs, "stop"], cwd=root, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
