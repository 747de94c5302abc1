"""Reads #include lines without a preprocessor, so one under a false #if counts too."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


class Include(NamedTuple):
    line: int
    name: str


@functools.cache
def includes_of(source: Path) -> list[Include]:
    lines = source.read_text(encoding="utf-8", errors="replace").split("\n")
    matches = enumerate(map(_INCLUDE.match, lines), start=1)
    return [Include(number, match[1]) for number, match in matches if match]


def locate(include: Include, source: Path, folders: list[Path]) -> Path | None:
    """The file that `include` names, looking beside `source` and then in `folders`."""
    candidates = (Path(os.path.normpath(folder / include.name)) for folder in [source.parent, *folders])
    return next((path for path in candidates if path.is_file()), None)


def reachable_from(unit: Path, folders: list[Path]) -> set[Path]:
    """`unit`, and all that it includes from `folders`, directly or not."""
    reached = {unit}
    unread = [unit]
    while unread:
        source = unread.pop()
        for include in includes_of(source):
            header = locate(include, source, folders)
            if header and header not in reached:
                reached.add(header)
                unread.append(header)
    return reached
