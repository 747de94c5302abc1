"""Runs clang-tidy on the project's translation units, skipping those that passed as they are now."""

import functools
import hashlib
import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import sources
from .includes import reachable_from

_BUILD = Path("build")
_PASSES = sources.CACHE / "clang-tidy"
_JOBS = 2
_COMMAND = [
    "clang-tidy",
    f"-p={_BUILD}",
    "--quiet",
    "--warnings-as-errors=*",
    # The compile commands are GCC's.
    "--extra-arg=-Wno-unknown-warning-option",
    "--extra-arg=-Wno-ignored-optimization-argument",
]


@dataclass(frozen=True)
class Unit:
    source: Path
    compile_command: str
    inputs: set[Path]


def check(files: list[Path]) -> bool:
    """Lints each unit that is one of `files` or includes one."""
    wanted = set(sources.cpp(files))
    if not wanted:
        return True
    units = [unit for unit in _project_units() if unit.inputs & wanted]
    stale = [unit for unit in units if not _pass_marker(unit).exists()]
    print(f"  {len(stale)} of {len(units)} units changed since they last passed", flush=True)
    _PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(_JOBS) as pool:
        return all(list(pool.map(_lint, stale)))


def _project_units() -> list[Unit]:
    commands: dict[Path, str] = {}
    for entry in json.loads((_BUILD / "compile_commands.json").read_text()):
        source = _within_project(Path(entry["directory"], entry["file"]))
        if source and not source.is_relative_to(_BUILD):
            # clang-tidy lints a file once for each target that compiles it.
            commands[source] = f"{commands.get(source, '')} {entry['command']}"
    return [
        Unit(source, command, reachable_from(source, _include_folders(command)))
        for source, command in commands.items()
    ]


def _include_folders(compile_command: str) -> list[Path]:
    flags = [flag for flag in shlex.split(compile_command) if flag.startswith("-I")]
    folders = (_within_project(_BUILD / flag.removeprefix("-I")) for flag in flags)
    return [folder for folder in folders if folder]


def _within_project(path: Path) -> Path | None:
    path = path.resolve()
    return path.relative_to(sources.ROOT) if path.is_relative_to(sources.ROOT) else None


@functools.cache
def _tool_version() -> str:
    # The other lines describe the host's processor.
    lines = subprocess.check_output(["clang-tidy", "--version"], text=True).splitlines()
    return next(line for line in lines if "version" in line)


def _pass_marker(unit: Unit) -> Path:
    """A file named after all that decides the verdict, which leaves out where the checkout is."""
    configs = {folder / ".clang-tidy" for path in unit.inputs for folder in path.parents}
    files = sorted(path for path in unit.inputs | configs if path.is_file())
    key = [
        _tool_version(),
        _COMMAND,
        unit.compile_command.replace(str(sources.ROOT), "."),
        [(os.fspath(path), hashlib.sha256(path.read_bytes()).hexdigest()) for path in files],
    ]
    return _PASSES / hashlib.sha256(json.dumps(key).encode()).hexdigest()


def _lint(unit: Unit) -> bool:
    marker = _pass_marker(unit)
    run = subprocess.run([*_COMMAND, str(unit.source)], capture_output=True, text=True, errors="replace")
    if run.returncode != 0:
        print(f"  {unit.source}: FAILED\n{run.stdout}{run.stderr}", flush=True)
        return False
    # A file edited during the run may not be the one that passed.
    if marker == _pass_marker(unit):
        marker.touch()
    print(f"  {unit.source}: ok", flush=True)
    return True
