"""A project's source files and functions, found without dibs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

EXTENSIONS = {
    "Python": (".py",),
    "TypeScript": (".ts", ".tsx", ".mts", ".cts"),
    "JavaScript": (".js", ".jsx", ".mjs", ".cjs"),
    "Go": (".go",),
    "Rust": (".rs",),
    "Java": (".java",),
    "C/C++": (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp"),
}

_TEST = re.compile(r"(^|[/_.-])(tests?|spec|testing|testdata|fixtures)[/_.-]|Tests?\.java$")
_RUST_TEST = re.compile(r"(?m:^mod tests? \{)|#\[test\]\n\Z")
_GENERATED = re.compile(r"(?m)^// Code generated .* DO NOT EDIT\.$")

# These rely on formatted code: a function ends at the first brace indented like its header.
_SCRIPT_HEADER = r"(?:export )?(?:(?:async )?function |const (?=\w+ = (?:async )?\(.*=> \{))(?P<name>\w+)"
_HEADERS = {
    "TypeScript": _SCRIPT_HEADER,
    "JavaScript": _SCRIPT_HEADER,
    "Go": r"func (?:\(.*?\) )?(?P<name>\w+)",
    "Rust": r"(?:pub(?:\(\w+\))? )?fn (?P<name>\w+)",
    "Java": r"(?:public|protected|private|static) [\w<>\[\]?,. ]+ (?P<name>\w+)(?=\()",
    "C/C++": r"(?:inline|static|auto|void|int|bool) [\w:<>*& ]*?(?P<name>\w+)(?=\()",
}


def language_of(path: str) -> str | None:
    return next((language for language, endings in EXTENSIONS.items() if path.endswith(endings)), None)


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


@dataclass(frozen=True)
class Function:
    """`start` and `end` are offsets of whole lines in the file's text."""

    path: str
    name: str
    start: int
    end: int


class Sources:
    """The files in the project's commonest language, less generated ones, which dibs does not parse."""

    def __init__(self, root: Path, paths: list[str]) -> None:
        self.root = root
        self.language = Counter(filter(None, map(language_of, paths))).most_common(1)[0][0]
        texts = {path: (root / path).read_text(encoding="utf-8", errors="surrogateescape") for path in paths
                 if language_of(path) == self.language and not (root / path).is_symlink()}
        self.texts = {path: text for path, text in texts.items() if not _GENERATED.search(text)}

    def functions(self) -> Iterator[Function]:
        for path, text in self.texts.items():
            if self.language == "Python":
                yield from _python_functions(path, text)
            else:
                yield from _braced_functions(path, text, _HEADERS[self.language])

    def is_in_tests(self, function: Function) -> bool:
        text_before = self.texts[function.path][:function.start]
        return is_test(function.path) or _RUST_TEST.search(text_before) is not None


def python_statements(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except (SyntaxError, ValueError):
        return []


def _python_functions(path: str, text: str) -> Iterator[Function]:
    offsets = [0, *(match.end() for match in re.finditer(r"\n|\Z", text))]
    for statement in python_statements(text):
        for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.end_lineno:
                yield Function(path, node.name, offsets[node.lineno - 1], offsets[node.end_lineno])


def _braced_functions(path: str, text: str, header: str) -> Iterator[Function]:
    body = r".*\{\n(?:(?P=indent)[ \t].*\n|\n)+(?P=indent)\};?\n"
    for match in re.finditer(rf"^(?P<indent>[ \t]*){header}{body}", text, re.MULTILINE):
        in_comment = text.rfind("/*", 0, match.start()) > text.rfind("*/", 0, match.start())
        if not in_comment:
            yield Function(path, match["name"], match.start(), match.end())
