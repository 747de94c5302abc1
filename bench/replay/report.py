"""The results, as Markdown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from client import Json
from faults import KINDS, Fault, blocking_findings
from history import Replayed


@dataclass(frozen=True)
class Measured:
    name: str
    head: str
    language: str
    commits: list[Replayed]
    faults: list[tuple[Fault, Json]]


def report(projects: list[Measured]) -> Iterator[str]:
    columns = ["language", "commits", "violated", "by kind", "unverified"]
    columns += [f"{kind} caught" for kind in KINDS]
    yield _row(columns)
    yield _row(["---"] * len(columns))
    for language in dict.fromkeys(project.language for project in projects):
        yield _totals(language, [project for project in projects if project.language == language])
    yield _totals("all", projects)
    for project in projects:
        yield f"\n## {project.name} at {project.head} ({project.language})\n"
        yield from _details(project)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _causes(verdict: Json) -> list[str]:
    if verdict["reason"] != "structural_regression":
        return [verdict["reason"]]
    return sorted({finding["kind"] for finding in blocking_findings(verdict)})


def _totals(title: str, projects: list[Measured]) -> str:
    verdicts = [commit.verdict for project in projects for commit in project.commits]
    violated = [verdict for verdict in verdicts if verdict["status"] == "violated"]
    causes = Counter(cause for verdict in violated for cause in _causes(verdict))
    cells = [title, str(len(verdicts)), str(len(violated)),
             ", ".join(f"{cause} {count}" for cause, count in causes.most_common()) or "-",
             str(sum(verdict["status"] == "unverified" for verdict in verdicts))]
    for kind in KINDS:
        caught = [fault.is_caught_by(verdict)
                  for project in projects for fault, verdict in project.faults if fault.kind == kind]
        cells.append(f"{sum(caught)}/{len(caught)}" if caught else "-")
    return _row(cells)


def _details(project: Measured) -> Iterator[str]:
    for commit in project.commits:
        if commit.verdict["status"] != "accepted":
            yield f"- {commit.commit} {commit.subject}: {commit.verdict['reason']}"
            yield from _evidence(commit.verdict)
    for fault, verdict in project.faults:
        if not fault.is_caught_by(verdict):
            yield f"- Missed {fault.kind}, {fault.description}: {verdict['status']}"
            yield from _evidence(verdict)


def _evidence(verdict: Json) -> Iterator[str]:
    for path in verdict.get("scope_check", {}).get("unexpected_files", []):
        yield f"  - unexpected: {path}"
    for finding in blocking_findings(verdict):
        yield f"  - {finding['kind']} at {finding['file']}:{finding['line']}: {finding['message']}"
