"""Act: the same agents make the same edits twice, without claims and with them."""

import json
import random
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

from scratch import ScratchRepository

AGENTS = ["ada", "bo", "cy", "dee", "eli", "fay", "gus", "hal"]
FILES = ["src/api.py", "src/auth.py", "src/models.py", "src/views.py"]
TASKS_PER_AGENT = 8
AGENT_PROGRAM = Path(__file__).resolve().with_name("editing_agent.py")


@dataclass(frozen=True)
class Task:
    """Add one line, unique to this task, to each of these files."""

    paths: list[str]
    line: str


Workload = dict[str, list[Task]]


def run() -> bool:
    """Returns whether every edit made under a claim survived."""
    workload = plan_workload()
    print(f"{len(AGENTS)} agent processes share {len(FILES)} files in a scratch git repository.")
    print("Again and again, each reads a file or two, thinks, and writes them back with a line added.")

    print("\n1. Without claims, an agent overwrites whatever changed while it was thinking.\n")
    play_round(workload, claims=False)

    print("\n2. With claims, each agent asks dibs first, through its own `dibs mcp`:")
    print("   file_intent_create, file_intent_wait while queued, edit, file_intent_complete.\n")
    return play_round(workload, claims=True) == 0


def plan_workload() -> Workload:
    dice = random.Random(1)
    return {
        agent: [Task(dice.sample(FILES, dice.randint(1, 2)), f"# {agent}, task {number}")
                for number in range(TASKS_PER_AGENT)]
        for agent in AGENTS
    }


def play_round(workload: Workload, claims: bool) -> int:
    """Prints the outcome, and returns the number of edits lost."""
    with ScratchRepository(dict.fromkeys(FILES, "")) as repository:
        times_queued = run_agents(repository, workload, claims)
        on_disk = {path: set(repository.read(path).splitlines()) for path in FILES}

    tasks = [task for agent_tasks in workload.values() for task in agent_tasks]
    made = lost = 0
    for path in FILES:
        survived = [task.line in on_disk[path] for task in tasks if path in task.paths]
        made += len(survived)
        lost += survived.count(False)
        bar = "#" * survived.count(True) + "." * survived.count(False)
        print(f"   {path:<14} {survived.count(True):>3} of {len(survived)} edits on disk  {bar}")
    print(f"\n   Lost {'with' if claims else 'without'} claims: {lost} of {made} edits.")
    if claims:
        print(f"   {times_queued} of the {len(tasks)} claims found their files taken, and waited their turn.")
    return lost


def run_agents(repository: ScratchRepository, workload: Workload, claims: bool) -> int:
    """Starts all agents at the same moment, and returns how often they queued."""
    with ExitStack() as running:
        processes = []
        for agent, tasks in workload.items():
            process = running.enter_context(subprocess.Popen(
                [sys.executable, str(AGENT_PROGRAM)], cwd=repository.root, env=repository.environment,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
            # If one agent fails while it holds a file, the others would queue for ever.
            running.callback(process.kill)
            tell(process, json.dumps({"agent": agent, "claims": claims, "tasks": list(map(asdict, tasks))}))
            processes.append(process)
        for process in processes:
            hear(process)
        for process in processes:
            tell(process, "go")
        times_queued = sum(int(hear(process)) for process in in_order_of_finishing(processes))
    return times_queued


def in_order_of_finishing(agents: list[subprocess.Popen[str]]) -> Iterator[subprocess.Popen[str]]:
    working = {agent.stdout: agent for agent in agents if agent.stdout}
    while working:
        finished, _, _ = select.select(working, [], [])
        yield from map(working.pop, finished)


def tell(agent: subprocess.Popen[str], line: str) -> None:
    print(line, file=agent.stdin, flush=True)


def hear(agent: subprocess.Popen[str]) -> str:
    assert agent.stdout
    line: str = agent.stdout.readline()
    if not line:
        sys.exit("An agent failed; its error is above.")
    return line
