"""Shows that the tests can fail: builds them with one fault at a time, and expects each to be caught.

The sources are left alone. A faulty copy of one file is linked ahead of the libraries.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

BUILD = Path("build").resolve()


class Fault(NamedTuple):
    name: str
    source: str
    right: str
    wrong: str
    tests: str


FAULTS = [
    Fault("a reply before its sync", "persistence/log.cpp",
          "synced.sync = true;", "synced.sync = false;", "[power]"),
    Fault("a missed conflict", "rules/paths/path_index.cpp",
          "if (node.patterns.empty()) return;", "if (node.patterns.size() < 2) return;", "[simulation]"),
    Fault("a lost wake-up", "rules/intents/queue.cpp", "std::holds_alternative<IntentPickedUp>(event);",
          "!std::holds_alternative<IntentClosed>(event);", "[simulation]"),
    Fault("a fence reused after a restart", "actors/core/core.cpp",
          "= snapshot.checkpoint.last_fence;", "= snapshot.checkpoint.last_fence / 2;", "[simulation]"),
    Fault("a task without its intent", "rules/environment/environment.cpp",
          "co_await plans_.follow_intents();", "queue_.take_lost_task_intents();", "[simulation]"),
]


def build_with(fault: Fault, scratch: Path) -> Path:
    source = Path(fault.source).resolve()
    text = source.read_text()
    if text.count(fault.right) != 1:
        sys.exit(f"{fault.source} no longer has one place for {fault.name}")
    (scratch / "faulty.cpp").write_text(text.replace(fault.right, fault.wrong))
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    compiling = shlex.split(next(each["command"] for each in commands if each["file"] == str(source)))
    subprocess.run([*compiling[:compiling.index("-o")], "-O0", "-c", "faulty.cpp"], cwd=scratch, check=True)
    linking = subprocess.check_output(["ninja", "-t", "commands", "-s", "dibs-tests"], cwd=BUILD, text=True)
    program = scratch / "tests"
    linking = linking.replace("-o dibs-tests", f"{scratch / 'faulty.o'} -o {program}")
    subprocess.run(linking, shell=True, cwd=BUILD, check=True)
    return program


def is_caught(fault: Fault) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        run = subprocess.run([build_with(fault, Path(scratch)), fault.tests], capture_output=True, text=True,
                             env=os.environ | {"DIBS_TEST_SECONDS": "30", "TMPDIR": scratch})
    failures = [line for line in run.stdout.splitlines() if line.endswith("FAILED:")]
    place = failures[0].removesuffix(": FAILED:") if failures else None
    print(f"{fault.name}: caught at {place}" if place else f"{fault.name}: MISSED", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(0 if all([is_caught(fault) for fault in FAULTS]) else 1)
