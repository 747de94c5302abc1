"""Agents work at a pace that a person can follow, with the board open: python3 demo/main.py --board"""

import contextlib
import heapq
import random
import sys
import time
from collections.abc import Iterator

from act_change import CART, FILES, PRICES, PURPOSE, SETTINGS, rename_in
from mcp_client import Refusal, StdioClient
from scratch import ScratchRepository

# An agent is a generator. It yields the seconds that pass before its next step.
Agent = Iterator[float]

GLANCE_SECONDS = 0.3
ROUTES = "shop/routes.py"

# id, name, files, dependencies, seconds of work
TASKS: list[tuple[str, str, list[str], list[str], int]] = [
    ("schema", "Design the schema", ["db/schema.sql", "shop/models.py"], [], 9),
    ("layout", "Lay out the pages", ["web/layout.html", "web/site.css"], [], 13),
    ("passwords", "Hash passwords", ["shop/auth/passwords.py"], [], 7),
    ("login", "Log in and out", ["shop/auth/session.py", "web/login.html"], ["schema", "passwords"], 14),
    ("search", "Search products", ["shop/api/search.py"], ["schema"], 16),
    ("catalog", "Show the catalog", ["shop/api/catalog.py", "web/catalog.html"], ["schema", "layout"], 12),
    ("orders", "Take orders", ["shop/api/orders.py", "shop/models.py"], ["login", "catalog"], 18),
    ("profile", "Edit a profile", ["web/profile.html"], ["login"], 10),
    ("filters", "Filter by price", ["shop/api/search.py"], ["search", "catalog"], 9),
    ("release", "Write release notes", ["CHANGELOG.md"], ["orders", "profile", "filters"], 8),
]

# What each of these agents wants, one claim after another. Nearly all of it needs one file.
ERRANDS = {
    "eli": [("Add a health check", [ROUTES]), ("Redirect old URLs", [ROUTES]),
            ("Describe the routes", ["docs/api.md"]), ("Version the API", [ROUTES, "docs/api.md"])],
    "fay": [("Rate-limit the API", [ROUTES, "shop/limits.py"]), ("Add the sitemap", [ROUTES]),
            ("Document the limits", ["docs/api.md"])],
    "gus": [("Serve product images", [ROUTES]), ("Log slow requests", [ROUTES, "shop/logs.py"]),
            ("Document image sizes", ["docs/api.md"])],
}


def run(speed: float, opens_browser: bool) -> None:
    with (ScratchRepository(FILES, location="shop") as repository,
          StdioClient(repository.root, repository.environment) as dibs,
          contextlib.suppress(KeyboardInterrupt)):
        dibs.initialize()
        board = repository.dibs("board", *([] if opens_browser else ["--no-open"]))
        if board.returncode:
            sys.exit(board.stderr)
        print(f"The board of a scratch repository is at\n\n   {board.stdout.strip()}\n", flush=True)
        pause("Press Enter once it is open, and seven agents will work for about a minute. ")
        print("Try the views with the keys 1 to 5. In Now, raise a waiter's priority or release a claim.\n")
        plan_id = create_plan(dibs)
        play([*(work_on_plan(dibs, name, plan_id) for name in ("bo", "cy", "dee")),
              *(run_errands(dibs, name) for name in ERRANDS),
              make_change(dibs, repository, "ada")], speed)
        print(f"\nAll are done. Timeline shows who waited, and Contention that {ROUTES} is why.")
        pause("Press Enter to stop the server and remove the repository. ")


def pause(prompt: str) -> None:
    if sys.stdin.isatty():
        with contextlib.suppress(EOFError):
            input(prompt)


def play(agents: list[Agent], speed: float) -> None:
    started = time.monotonic()
    steps = [(number * 0.7, number) for number in range(len(agents))]
    while steps:
        due, number = heapq.heappop(steps)
        time.sleep(max(0, started + due / speed - time.monotonic()))
        with contextlib.suppress(StopIteration):
            heapq.heappush(steps, (due + next(agents[number]), number))


def say(name: str, words: str) -> None:
    print(f"   {name:<4} {words}", flush=True)


@contextlib.contextmanager
def unless_released(name: str) -> Iterator[None]:
    """The person who watches may release any claim."""
    try:
        yield
    except Refusal as refusal:
        say(name, f"is told: {refusal.error['message']}")


def create_plan(dibs: StdioClient) -> str:
    tasks = [{"id": task_id, "name": name, "files": files, "dependencies": needs, "estimatedTime": seconds}
             for task_id, name, files, needs, seconds in TASKS]
    plan_id: str = dibs.call("actionPlan_create", name="Build the shop", tasks=tasks)["planId"]
    return plan_id


def work_on_plan(dibs: StdioClient, name: str, plan_id: str) -> Agent:
    while True:
        reply = dibs.call("actionPlan_claim_next", planId=plan_id, agentId=name)
        if task := reply.get("task"):
            say(name, f"takes the task \"{task['name']}\"")
            yield task["estimatedTime"]
            with unless_released(name):
                dibs.call("actionPlan_update_task", planId=plan_id, taskId=task["id"], agentId=name,
                          task={"status": "completed"})
        elif reply["reason"] != "waiting":
            return
        yield GLANCE_SECONDS


def run_errands(dibs: StdioClient, name: str) -> Agent:
    dice = random.Random(name)
    for purpose, files in ERRANDS[name]:
        intent = dibs.call("file_intent_create", files=files, description=purpose, claimedBy=name)
        if intent["status"] == "queued":
            say(name, f"queues for {files[0]}")
        while intent["status"] == "queued":
            yield GLANCE_SECONDS
            intent = dibs.call("file_intent_get", id=intent["id"])
        if intent["status"] == "active":
            yield dice.uniform(6, 9)
            with unless_released(name):
                dibs.call("file_intent_complete", id=intent["id"], closedBy=name)
        yield dice.uniform(1, 2)


def make_change(dibs: StdioClient, repository: ScratchRepository, name: str) -> Agent:
    """Strays outside its scope and breaks an import, is refused, and mends both."""
    change_id = dibs.call("start_controlled_change", scope=[PRICES], intent=PURPOSE, agent=name)["intent_id"]
    yield 14
    rename_in(repository, PRICES)
    repository.write(SETTINGS, "DEBUG = True\n")
    verdict = dibs.call("finish_controlled_change", intent_id=change_id)
    say(name, f"finishes \"{PURPOSE}\": {verdict['status']}. See Changes.")
    yield 18
    with unless_released(name):
        repository.write(SETTINGS, FILES[SETTINGS])
        dibs.call("start_controlled_change", intent_id=change_id, scope=[CART])
        rename_in(repository, CART)
        yield 6
        verdict = dibs.call("finish_controlled_change", intent_id=change_id,
                            review_text="The cart imports it too. Tax is added later, hence the name.")
        say(name, f"mends it and finishes again: {verdict['status']}")
