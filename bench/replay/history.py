"""Replays real commits, each as a change scoped to its own files."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from checkout import Checkout
from client import Json
from sources import language_of


@dataclass(frozen=True)
class Replayed:
    commit: str
    subject: str
    verdict: Json


def replay(checkout: Checkout, head: str, count: int) -> Iterator[Replayed]:
    newest_first = list(itertools.islice(_source_commits(checkout, head), count))
    for commit, subject, paths in reversed(newest_first):
        checkout.go_to(f"{commit}^")
        intent_id = checkout.start(paths, subject)
        checkout.git("read-tree", "--reset", "-u", commit)
        yield Replayed(commit, subject, checkout.finish(intent_id))


def _source_commits(checkout: Checkout, head: str) -> Iterator[tuple[str, str, list[str]]]:
    log = checkout.git("log", "--first-parent", "--no-merges", "--min-parents=1", "--format=%h %s", head)
    for line in log.split("\n")[:-1]:
        commit, _, subject = line.partition(" ")
        paths = checkout.paths("diff-tree", "-r", "--name-only", "--no-renames", f"{commit}^", commit)
        if any(map(language_of, paths)) and _can_check_out(checkout, commit):
            yield commit, subject or commit, paths


def _can_check_out(checkout: Checkout, commit: str) -> bool:
    """A partial copy of a repository can lack some of its files."""
    objects = checkout.git("rev-list", "--objects", "--missing=print", "--no-walk", commit, f"{commit}^")
    return "\n?" not in objects
