"""The plainest load-time imports of each language, found without dibs."""

import ast
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sources import Sources, python_statements


@dataclass(frozen=True)
class Import:
    """`targets` is one file, or all those of a Go package. `names` are what is used from them."""

    importer: str
    targets: tuple[str, ...]
    names: tuple[str, ...] = ()


def find_imports(sources: Sources) -> list[Import]:
    finder = {"Python": _python, "TypeScript": _script, "JavaScript": _script, "Go": _go,
              "Rust": _rust, "Java": _java, "C/C++": _c}[sources.language]
    return [found for path, text in sources.texts.items() for found in finder(sources, path, text)
            if found.targets and path not in found.targets]


def with_import(sources: Sources, path: str, target: str) -> str:
    """The text of `path`, once it imports `target` at load time."""
    text = sources.texts[path]
    relative = posixpath.relpath(posixpath.splitext(target)[0], posixpath.dirname(path) or ".")
    if sources.language == "Go":
        package = posixpath.normpath(posixpath.join(_go_module(sources), posixpath.dirname(target)))
        return re.sub(r"(?m)^package .*\n", rf'\g<0>\nimport _ "{package}"\n', text, count=1)
    if sources.language == "Python":
        return f"{text}\nfrom .{relative.replace('../', '.').replace('/', '.')} import *\n"
    if "module.exports" in text:
        return f"{text}\nrequire('./{relative}')\n"
    return f"{text}\nimport './{relative}'\n"


def _beside(sources: Sources, path: str, relative: str, *endings: str) -> tuple[str, ...]:
    stem = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
    return tuple(stem + ending for ending in endings if stem + ending in sources.texts)[:1]


def _python(sources: Sources, path: str, text: str) -> Iterator[Import]:
    for node in python_statements(text):
        if isinstance(node, ast.ImportFrom) and node.level and node.module:
            relative = "../" * (node.level - 1) + node.module.replace(".", "/")
            names = tuple(alias.name for alias in node.names)
            yield Import(path, _beside(sources, path, relative, ".py"), names)


def _script(sources: Sources, path: str, text: str) -> Iterator[Import]:
    endings = ("", ".ts", ".tsx", ".js", "/index.ts", "/index.js")
    for names, relative in re.findall(r"""(?m)^import \{([\w\s,]+)\} from ['"](\.[^'"]*)""", text):
        if used := tuple(re.findall(r"(?:^|,)\s*(?!type )(\w+)", names)):
            yield Import(path, _beside(sources, path, relative, *endings), used)
    for relative in re.findall(r"""(?m)^(?:var|let|const) \w+ = require\(['"](\.[^'"]*)""", text):
        yield Import(path, _beside(sources, path, relative, *endings))


def _go_module(sources: Sources) -> str:
    return str(re.findall(r"(?m)^module (\S+)", (sources.root / "go.mod").read_text(encoding="utf-8"))[0])


def _go(sources: Sources, path: str, text: str) -> Iterator[Import]:
    for folder in re.findall(rf'(?m)^(?:\t|import )"{re.escape(_go_module(sources))}/([^"]+)"', text):
        package = tuple(file for file in sources.texts if posixpath.dirname(file) == folder)
        names = re.findall(rf"\b{posixpath.basename(folder)}\.([A-Z]\w*)", re.sub(r"//.*", "", text))
        yield Import(path, package, tuple(names))


def _rust(sources: Sources, path: str, text: str) -> Iterator[Import]:
    if posixpath.basename(path) in {"lib.rs", "main.rs", "mod.rs"}:
        for module in re.findall(r"(?m)^(?:pub )?mod (\w+);", text):
            used = re.findall(rf"(?m)^(?:pub )?use crate::{module}::(\w+|\{{[\w\s,]+\}});", text)
            names = tuple(re.findall(r"\w+", " ".join(used)))
            yield Import(path, _beside(sources, path, module, ".rs", "/mod.rs"), names)


def _java(sources: Sources, path: str, text: str) -> Iterator[Import]:
    for name in re.findall(r"(?m)^import ([\w.]+);", text):
        ending = f"/{name.replace('.', '/')}.java"
        yield Import(path, tuple(file for file in sources.texts if file.endswith(ending)))


def _c(sources: Sources, path: str, text: str) -> Iterator[Import]:
    for relative in re.findall(r'(?m)^#include "([^"]+)"', text):
        yield Import(path, _beside(sources, path, relative, ""))
