"""kill -9 loses no task, hands none out twice, and parts none from its intent."""

import contextlib
import random
from concurrent.futures import ThreadPoolExecutor

from support.cases import FreshRepositoryCase, all_intents
from support.http_server import CONNECTION_LOST
from support.plans import Plan, task
from support.processes import crash_server, eventually

ROUNDS = 4
WORKERS = 6
TASKS = 1500
TASKS_BETWEEN_CRASHES = 50


def tangled_tasks():
    dice = random.Random(1)
    for number in range(TASKS):
        dependencies = [f"t{earlier}" for earlier in dice.sample(range(number), min(number // 20, 2))]
        yield task(f"t{number}", *dependencies, files=[f"{file}.ts" for file in dice.sample(range(30), 2)])


class PlanCrashTest(FreshRepositoryCase):
    def setUp(self):
        super().setUp()
        self.handed_out = []
        self.completed = []

    def work(self, plan, agent):
        while (reply := plan.claim_next(agent, waitSeconds=10)).get("reason") != "done":
            self.assertNotEqual(reply.get("reason"), "stuck", reply)
            if "task" in reply:
                self.handed_out.append(reply["task"])
                self.completed.append(plan.finish(reply["task"]["id"], agent)["id"])

    def work_until_the_crash(self, server, agent):
        with server.client() as client, contextlib.suppress(*CONNECTION_LOST):
            self.work(Plan(client, "plan"), agent)

    def crash_after_more_work(self, workers):
        target = len(self.completed) + TASKS_BETWEEN_CRASHES
        try:
            eventually(lambda: len(self.completed) >= target or any(worker.done() for worker in workers),
                       "the load has made progress")
        finally:
            crash_server(self.store)

    def check_recovery(self, plan):
        stored = plan.tasks()
        self.assertEqual(len(stored), TASKS)
        self.assertEqual(len({taken["id"] for taken in self.handed_out}), len(self.handed_out))
        for taken in self.handed_out:
            for field in ("assignedTo", "intentId"):
                self.assertEqual(stored[taken["id"]][field], taken[field])
        for task_id in self.completed:
            self.assertEqual(stored[task_id]["status"], "completed")

        started = [listed for listed in stored.values() if listed["attempts"]]
        intents = {intent["id"]: intent for intent in all_intents(plan.client, limit=500)}
        self.assertCountEqual([listed["intentId"] for listed in started], intents)
        for listed in started:
            self.assertEqual(listed["attempts"], 1)
            self.assertIn((listed["status"], intents[listed["intentId"]]["status"]),
                          [("in-progress", "active"), ("completed", "completed")])
            for dependency in listed["dependencies"]:
                self.assertEqual(stored[dependency]["status"], "completed")
        held = [entry["filePath"] for listed in started if listed["status"] == "in-progress"
                for entry in listed["files"]]
        self.assertEqual(len(set(held)), len(held), "a file has two holders")

    def test_what_http_agents_were_told_survives(self):
        server = self.serve()
        with server.client() as client:
            Plan(client, "plan").create(*tangled_tasks())
        for _ in range(ROUNDS):
            with ThreadPoolExecutor(WORKERS) as pool:
                workers = [pool.submit(self.work_until_the_crash, server, f"agent-{number}")
                           for number in range(WORKERS)]
                self.crash_after_more_work(workers)
            for worker in workers:
                worker.result()
            server = self.serve()
            with server.client() as client:
                plan = Plan(client, "plan")
                self.check_recovery(plan)
                for running in plan.tasks(status="in-progress").values():
                    plan.finish(running["id"], running["assignedTo"])

    def test_bridges_drain_the_plan_with_no_error_and_no_task_done_twice(self):
        plan = Plan(self.connect(), "plan")
        plan.create(*tangled_tasks())
        clients = [self.connect() for _ in range(WORKERS)]
        with ThreadPoolExecutor(WORKERS) as pool:
            workers = [pool.submit(self.work, plan.through(client), f"agent-{number}")
                       for number, client in enumerate(clients)]
            try:
                for _ in range(ROUNDS):
                    self.crash_after_more_work(workers)
                eventually(lambda: any(worker.done() for worker in workers), "the plan is done")
            finally:
                # Ends the waits, should a worker have failed with a task in hand.
                plan.call("update", status="completed")
            for worker in workers:
                worker.result()
        self.assertEqual(len(self.completed), TASKS)
        self.check_recovery(plan)

    def test_a_request_id_is_remembered(self):
        plan = Plan(self.connect(), "plan")
        plan.create(task("a"), task("b"))
        first = plan.claim_next("ada", requestId="once")
        crash_server(self.store)
        self.assertEqual(plan.claim_next("ada", requestId="once"), first)
        self.assertEqual(plan.call("get")["ready"], ["b"])
