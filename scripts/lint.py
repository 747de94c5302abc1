"""Runs every linter over the project, or over the files named. `./dev lint` installs them first."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from linters import clang_tidy, layering, standard
from linters.sources import ROOT, project_files

Linter = Callable[[list[Path]], bool]

# Each picks the files that concern it and says whether they pass. The slowest goes last.
LINTERS: dict[str, Linter] = {
    "layering": layering.check,
    "clang-format": standard.clang_format,
    "shellcheck": standard.shellcheck,
    "flake8": standard.flake8,
    "mypy": standard.mypy,
    "eslint": standard.eslint,
    "tsc": standard.tsc,
    "clang-tidy": clang_tidy.check,
}


def project_file(argument: str) -> Path:
    path = Path(argument).resolve()
    if not path.is_file() or not path.is_relative_to(ROOT):
        raise argparse.ArgumentTypeError(f"{argument} is not a file of this project")
    return path.relative_to(ROOT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=project_file, help="default: all that git does not ignore")
    parser.add_argument("--skip", action="append", default=[], choices=LINTERS, help="leave a linter out")
    parser.add_argument("--format", action="store_true", help="reformat the C++ instead of linting")
    options = parser.parse_args()

    os.chdir(ROOT)
    files = options.files or project_files()
    if options.format:
        return 0 if standard.reformat(files) else 1

    failed = []
    for name, linter in LINTERS.items():
        if name not in options.skip:
            print(f"lint: {name}", flush=True)
            if not linter(files):
                failed.append(name)
    print(f"lint: FAILED {', '.join(failed)}" if failed else "lint: clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
