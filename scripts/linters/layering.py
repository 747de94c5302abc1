"""Keeps includes pointing one way, and each heavy library in the folders that own it."""

from pathlib import Path

from . import sources
from .includes import Include, includes_of, locate

# Code may include from its own part and from the rows before it, but not from its row's other parts.
# A file belongs to the longest name that its path starts with.
_ROWS = [
    ["messages/"],
    ["rules/"],
    ["rules/paths/"],
    ["rules/changes/", "rules/intents/"],
    ["rules/plans/", "rules/guards/"],
    ["rules/environment/"],
    ["persistence/"],
    ["analysis/crypto/"],
    ["analysis/git/", "analysis/facts/"],
    ["analysis/project/", "analysis/receipts/"],
    ["analysis/languages/"],
    ["analysis/"],
    ["actors/clock."],
    ["actors/engine_options."],
    ["actors/core/"],
    ["actors/changes/", "actors/readers/"],
    ["actors/guards/"],
    ["actors/"],
    ["transports/"],
    ["transports/mcp/", "transports/board/"],
    ["transports/client/", "transports/server/"],
    ["transports/hooks/", "transports/remote/", "transports/receipts/"],
    ["transports/setup/"],
    ["transports/cli/"],
    ["tests/", "bench/", "examples/"],
]
_ROW_OF = {part: number for number, row in enumerate(_ROWS) for part in row}

_LIBRARY_USERS = {
    "caf/": ("actors/", "transports/server/adapter.cpp", "tests/", "examples/"),
    "rocksdb/": ("persistence/", "tests/"),
    "boost/beast": ("transports/server/", "bench/"),
}


def check(files: list[Path]) -> bool:
    clean = True
    for source in sources.cpp(files):
        for include in includes_of(source):
            if reason := _objection(source, include):
                print(f"{source}:{include.line}: may not include {include.name}: {reason}")
                clean = False
    return clean


def _part_of(path: str) -> str | None:
    parts = [part for part in _ROW_OF if path.startswith(part)]
    return max(parts, key=len) if parts else None


def _objection(source: Path, include: Include) -> str | None:
    included = str(locate(include, source, []) or include.name)
    for library, users in _LIBRARY_USERS.items():
        if included.startswith(library) and not str(source).startswith(users):
            return f"{library} is only for {', '.join(users)}"
    home, target = _part_of(str(source)), _part_of(included)
    if home is None:
        return "its own folder is in no layer"
    if target is not None and target != home and _ROW_OF[target] >= _ROW_OF[home]:
        return f"{target} does not come before {home}"
    return None
