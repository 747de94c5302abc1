"""The linters that need only a command line."""

import subprocess
from pathlib import Path

from . import sources


def clang_format(files: list[Path]) -> bool:
    return _passes("clang-format --dry-run -Werror", sources.cpp(files))


def reformat(files: list[Path]) -> bool:
    return _passes("clang-format -i", sources.cpp(files))


def shellcheck(files: list[Path]) -> bool:
    return _passes("shellcheck --external-sources", sources.shell(files))


def flake8(files: list[Path]) -> bool:
    return _passes("flake8", sources.python(files))


def mypy(files: list[Path]) -> bool:
    typed = sources.without_tests(sources.python(files))
    # Each top folder is a program of its own, and two may use one module name.
    programs = sorted({path.parts[0] for path in typed})
    command = "mypy --strict --no-error-summary --cache-dir=.cache/mypy"
    return all([_passes(command, [path for path in typed if path.parts[0] == top]) for top in programs])


def eslint(files: list[Path]) -> bool:
    return _passes("node_modules/.bin/eslint --max-warnings=0", sources.javascript(files))


def tsc(files: list[Path]) -> bool:
    command = (
        "node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --skipLibCheck"
        " --module nodenext --target es2023 --types node"
    )
    return _passes(command, sources.without_tests(sources.javascript(files)))


def _passes(command: str, files: list[Path]) -> bool:
    return not files or subprocess.call([*command.split(), *map(str, files)]) == 0
