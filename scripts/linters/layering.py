"""Keeps includes pointing down the layers, and each heavy library in the folders that own it."""

from pathlib import Path

from . import sources
from .includes import Include, includes_of, locate

# Code may include from its own row and from those before it.
_ROWS = [
    ["messages"],
    ["rules"],
    ["persistence"],
    ["analysis"],
    ["actors"],
    ["transports"],
    ["tests", "bench", "examples"],
]
_ROW_OF = {folder: number for number, row in enumerate(_ROWS) for folder in row}

_LIBRARY_USERS = {
    "caf": ["actors", "transports", "tests", "examples"],
    "rocksdb": ["persistence", "tests"],
}


def check(files: list[Path]) -> bool:
    clean = True
    for source in sources.cpp(files):
        for include in includes_of(source):
            if reason := _objection(source, include):
                print(f"{source}:{include.line}: may not include {include.name}: {reason}")
                clean = False
    return clean


def _objection(source: Path, include: Include) -> str | None:
    home = source.parts[0]
    target = (locate(include, source, []) or Path(include.name)).parts[0]
    if target in _LIBRARY_USERS and home not in _LIBRARY_USERS[target]:
        return f"{target} is only for {', '.join(_LIBRARY_USERS[target])}"
    if home in _ROW_OF and target in _ROW_OF and _ROW_OF[target] > _ROW_OF[home]:
        return f"{target}/ is a later layer than {home}/"
    return None
