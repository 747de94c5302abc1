"""Act: agents drain a plan whose tasks share files, and one of them is killed in the middle of a task."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from mcp_client import Json, StdioClient
from planning_agent import LEASE_SECONDS, line_of
from scratch import ScratchRepository

AGENTS = ["ada", "bo", "cy", "dee"]
AGENT_PROGRAM = Path(__file__).resolve().with_name("planning_agent.py")
API, AUTH, MODELS, VIEWS = FILES = ["src/api.py", "src/auth.py", "src/models.py", "src/views.py"]


@dataclass(frozen=True)
class Task:
    """Add the task's own line to each of these files."""

    id: str
    files: list[str]
    dependencies: list[str]


TASKS = [
    Task("schema", [MODELS], []),
    Task("layout", [VIEWS], []),
    Task("passwords", [AUTH], []),
    Task("login", [API, AUTH], ["schema", "passwords"]),
    Task("search", [API, MODELS], ["schema"]),
    Task("catalog", [MODELS, VIEWS], ["schema", "layout"]),
    Task("logout", [AUTH], ["login"]),
    Task("profile", [API, VIEWS], ["login", "layout"]),
    Task("release", FILES, ["search", "catalog", "logout", "profile"]),
]
FATAL_TASK = "login"


def run() -> bool:
    """Returns whether the killed agent's task came back, and every task was done once and in order."""
    print(f"3. With a plan, {len(AGENTS)} agent processes share {len(TASKS)} tasks. "
          "actionPlan_claim_next hands each a")
    print(f"   task that can start, with its files, for {LEASE_SECONDS} s. "
          f"Whoever gets \"{FATAL_TASK}\" first will not live.\n")
    with (ScratchRepository(dict.fromkeys(FILES, "")) as repository,
          StdioClient(repository.root, repository.environment) as dibs):
        dibs.initialize()
        plan_id = dibs.call("actionPlan_create", name="Build the shop",
                            tasks=[{"name": task.id, **vars(task)} for task in TASKS])["planId"]
        lost = run_agents(repository, plan_id)
        plan = dibs.call("actionPlan_get", planId=plan_id)
        lost_intent = dibs.call("file_intent_get", id=lost["intentId"])
        on_disk = {path: repository.read(path).splitlines() for path in FILES}

    (redone,) = (task for task in plan["tasks"] if task["id"] == lost["id"])
    print(f"\n   The killed agent's claim is {lost_intent['status']}, and \"{redone['id']}\" was "
          f"{redone['status']} by {redone.get('assignedTo')}, at attempt {redone['attempts']}.")
    print(f"   The plan is {plan['status']}: {plan['counts']['completed']} of {len(TASKS)} tasks.\n")
    for path, lines in on_disk.items():
        print(f"   {path:<14} {' '.join(lines)}")
    came_back = lost_intent["status"] == "expired" and redone.get("assignedTo") != lost["assignedTo"]
    return came_back and plan["status"] == "completed" and all(map(is_as_planned, FILES, on_disk.values()))


def run_agents(repository: ScratchRepository, plan_id: str) -> Json:
    """Runs until every agent has left, and returns the task that was in the killed agent's hands."""
    lost: Json = {}
    with ExitStack() as running:
        reading_end, writing_end = os.pipe()
        handouts = running.enter_context(open(reading_end, encoding="utf-8"))
        processes = {}
        with open(writing_end, "wb") as output:
            for agent in AGENTS:
                processes[agent] = running.enter_context(subprocess.Popen(
                    [sys.executable, str(AGENT_PROGRAM), agent, plan_id], cwd=repository.root,
                    env=repository.environment, stdin=subprocess.PIPE, stdout=output, text=True))
                running.callback(processes[agent].kill)

        for task in map(json.loads, handouts):
            agent = task["assignedTo"]
            paths = " ".join(entry["filePath"] for entry in task["files"])
            again = f"  (attempt {task['attempts']})" if task["attempts"] > 1 else ""
            print(f"   {agent:<4} takes {task['id']:<10} {paths}{again}", flush=True)
            if task["id"] == FATAL_TASK and not lost:
                lost = task
                victim = processes.pop(agent)
                victim.kill()
                victim.wait()
                print(f"   {agent:<4} is killed with SIGKILL, still holding those files", flush=True)
            else:
                print("go", file=processes[agent].stdin, flush=True)
        if any(process.wait() for process in processes.values()):
            sys.exit("An agent failed; its error is above.")
    if not lost:
        sys.exit(f"dibs never handed out \"{FATAL_TASK}\".")
    return lost


def is_as_planned(path: str, lines: list[str]) -> bool:
    """Whether each task of this file wrote to it exactly once, and after its dependencies did."""
    tasks = [task for task in TASKS if path in task.files]
    return sorted(lines) == sorted(line_of(task.id) for task in tasks) and not any(
        line_of(dependency) in lines[lines.index(line_of(task.id)):]
        for task in tasks for dependency in task.dependencies)
