"""One agent process: it reads files, thinks, and writes them back with a line added.

Its assignment is one line of JSON on stdin. It prints "ready" once connected, starts at the next
line of input, and ends by printing how often it had to queue.
"""

import json
import os
import sys
import time
from pathlib import Path

from mcp_client import StdioClient

THINKING_SECONDS = 0.02


def add_line(paths: list[str], line: str) -> None:
    texts = {path: Path(path).read_text(encoding="utf-8") for path in paths}
    time.sleep(THINKING_SECONDS)
    for path, text in texts.items():
        # Replacing the file whole means that only a stale read can lose an edit, never a torn write.
        draft = Path(f"{path}.{os.getpid()}")
        draft.write_text(f"{text}{line}\n", encoding="utf-8")
        draft.replace(path)


def add_line_under_claim(dibs: StdioClient, agent: str, paths: list[str], line: str) -> bool:
    """The whole protocol that an agent follows. Returns whether it had to queue."""
    intent = dibs.call("file_intent_create", files=paths, description="Add a line", claimedBy=agent)
    queued: bool = intent["status"] == "queued"
    while intent["status"] == "queued":
        intent = dibs.call("file_intent_wait", id=intent["id"])
    if intent["status"] != "active":
        raise RuntimeError(f"{agent} never got its turn: {intent}")
    add_line(paths, line)
    dibs.call("file_intent_complete", id=intent["id"], closedBy=agent)
    return queued


def main() -> None:
    assignment = json.loads(input())
    times_queued = 0
    with StdioClient(Path.cwd(), os.environ) as dibs:
        dibs.initialize()
        print("ready", flush=True)
        if not sys.stdin.readline():
            return  # The run was called off.
        for task in assignment["tasks"]:
            if assignment["claims"]:
                times_queued += add_line_under_claim(dibs, assignment["agent"], task["paths"], task["line"])
            else:
                add_line(task["paths"], task["line"])
    print(times_queued)


if __name__ == "__main__":
    main()
