"""Plants faults in a project's tree, on targets drawn at random."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from checkout import Checkout
from client import Json
from imports import Import, find_imports, with_import
from sources import Sources, is_test

KINDS = ("stray_file", "syntax_error", "broken_reference", "import_cycle", "clone")
CLONE_LINES = 10

_DEFINITION = r"(?m)^(?:export |pub )?(?:async )?(?:def|class|function|const|func|type|fn|struct|enum) "


@dataclass(frozen=True)
class Fault:
    kind: str
    description: str
    edits: dict[str, str | None]  # None deletes the file.
    other_scope: str | None = None

    def is_caught_by(self, verdict: Json) -> bool:
        if verdict["status"] != "violated":
            return False
        if self.kind == "stray_file":
            return set(verdict["scope_check"].get("unexpected_files", [])) == set(self.edits)
        return any(finding["kind"] == self.kind for finding in blocking_findings(verdict))


def blocking_findings(verdict: Json) -> list[Json]:
    return [finding for finding in verdict.get("findings", []) if finding["blocking"]]


def choose_faults(sources: Sources, count: int, seed: int) -> Iterator[Fault]:
    """Up to `count` of each kind that dibs decides in this language."""
    imports = find_imports(sources)
    for candidates in (_strays(sources), _syntax_errors(sources), _removals(sources, imports),
                       _cycles(sources, imports), _copies(sources)):
        distinct = list({fault.description: fault for fault in candidates}.values())
        yield from random.Random(seed).sample(distinct, min(count, len(distinct)))


def plant(checkout: Checkout, head: str, fault: Fault) -> Json:
    checkout.go_to(head)
    intent_id = checkout.start([fault.other_scope] if fault.other_scope else fault.edits, fault.description)
    for path, text in fault.edits.items():
        if text is None:
            (checkout.root / path).unlink()
        else:
            (checkout.root / path).write_text(text, encoding="utf-8", errors="surrogateescape")
    return checkout.finish(intent_id)


def _strays(sources: Sources) -> Iterator[Fault]:
    paths = list(sources.texts)
    for scope, path in zip(paths, paths[1:]):
        yield Fault("stray_file", f"edit {path}", {path: sources.texts[path] + "\n"}, scope)
        yield Fault("stray_file", f"delete {path}", {path: None}, scope)
        yield Fault("stray_file", f"create {path}.notes", {f"{path}.notes": "A stray file.\n"}, scope)


def _syntax_errors(sources: Sources) -> Iterator[Fault]:
    if sources.language == "C/C++":
        return
    for function in sources.functions():
        text = sources.texts[function.path]
        places = {"first parenthesis": text.index("(", function.start)}
        if sources.language != "Python":
            places["closing brace"] = text.rindex("}", 0, function.end)
        for what, place in places.items():
            yield Fault("syntax_error", f"drop the {what} of {function.name} in {function.path}",
                        {function.path: text[:place] + text[place + 1:]})


def _removals(sources: Sources, imports: list[Import]) -> Iterator[Fault]:
    texts = sources.texts
    for found in imports:
        yield Fault("broken_reference", f"delete {', '.join(found.targets)}", dict.fromkeys(found.targets))
        for name in found.names:
            word = rf"\b{re.escape(name)}\b"
            homes = [path for path in found.targets if re.search(_DEFINITION + word, texts[path])]
            if homes:
                yield Fault("broken_reference", f"rename {name} in {', '.join(homes)} alone",
                            {path: re.sub(word, f"{name}Gone", texts[path]) for path in homes})


def _cycles(sources: Sources, imports: list[Import]) -> Iterator[Fault]:
    if sources.language not in {"Python", "TypeScript", "JavaScript", "Go"}:
        return
    for found in imports:
        targets = [path for path in found.targets if not is_test(path)]
        is_new = found.importer not in _reached_from(found.targets, imports)
        if targets and is_new and not is_test(found.importer) and not found.importer.endswith("__init__.py"):
            yield Fault("import_cycle", f"import {found.importer} from {targets[0]}",
                        {targets[0]: with_import(sources, targets[0], found.importer)})


def _reached_from(paths: tuple[str, ...], imports: list[Import]) -> set[str]:
    reached = set(paths)
    while more := {path for edge in imports if edge.importer in reached for path in edge.targets} - reached:
        reached |= more
    return reached


def _copies(sources: Sources) -> Iterator[Fault]:
    for function in sources.functions():
        text = sources.texts[function.path]
        original = text[function.start:function.end]
        if _code_lines(original) >= CLONE_LINES and not sources.is_in_tests(function):
            # Another object's method of the same name is no recursion, and keeps its name.
            own_name = rf"(?:(?<!\.)|(?<=self\.)|(?<=this\.))\b{function.name}\b"
            copy = re.sub(own_name, f"{function.name}Again", original)
            yield Fault("clone", f"copy {function.name} in {function.path}",
                        {function.path: f"{text[:function.end]}\n{copy}{text[function.end:]}"})


def _code_lines(text: str) -> int:
    code = re.sub(r'(?s:""".*?"""|/\*.*?\*/)|(?m:^\s*(//|# ).*)', "", text)
    return sum(1 for line in code.splitlines() if line.strip())
