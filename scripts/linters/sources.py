"""Finds the project's files, and tells their languages apart."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Outside the checkout, so that a fresh clone starts warm.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dibs"


def project_files() -> list[Path]:
    """Tracked files, and new ones that git does not ignore."""
    listing = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    paths = {Path(os.fsdecode(name)) for name in listing.split(b"\0")}
    return sorted(path for path in paths if path.is_file())


def cpp(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix in {".cpp", ".hpp", ".h"}]


def python(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix == ".py"]


def javascript(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix in {".js", ".mjs"}]


def shell(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix == ".sh" or _has_shell_shebang(path)]


def without_tests(files: list[Path]) -> list[Path]:
    return [path for path in files if path.parts[0] != "tests"]


def _has_shell_shebang(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb"#!.*\b(ba)?sh\b", file.readline(200)) is not None
