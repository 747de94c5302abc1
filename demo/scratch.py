"""A throwaway git repository, with a dibs store of its own."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from binary import DIBS
from mcp_client import PATIENCE_SECONDS


def isolated_environment() -> dict[str, str]:
    """The caller's environment, less whatever could point git or dibs at their real work."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "DIBS_"))}
    return inherited | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class ScratchRepository:
    """`root` is the worktree. `sandbox` is the temporary folder around it, and goes with it."""

    def __init__(self, files: Mapping[str, str], location: str = "project") -> None:
        self.environment = isolated_environment()
        self.sandbox = Path(tempfile.mkdtemp(prefix="dibs-")).resolve()
        self.root = self.sandbox / location
        self.root.mkdir(parents=True)
        for path, text in files.items():
            self.write(path, text)
        self.git("init", "--quiet", "--template=", "--initial-branch=main")
        self.git("add", ".")
        self.git("commit", "--quiet", "--allow-empty", "--message=Start")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self.dibs("stop")
        finally:
            shutil.rmtree(self.sandbox)

    def read(self, path: str) -> str:
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def git(self, *arguments: str) -> None:
        identity = ["-c", "user.name=Scratch", "-c", "user.email=scratch@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, env=self.environment, check=True)

    def dibs(self, *arguments: str, directory: Path | None = None,
             variables: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        """Runs one dibs command to its end, whatever its exit status."""
        return subprocess.run(
            [str(DIBS), *arguments], cwd=directory or self.root, env=self.environment | (variables or {}),
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
