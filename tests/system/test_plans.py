"""The plan tools, through the real binaries."""

import contextlib
import json

from support.cases import ids, pages, status_of
from support.messages import tool_call
from support.plans import Plan, PlanCase, task
from support.processes import eventually

from mcp_client import Refusal, tool_result_of


class ShellClient:
    """Makes each call with a new `dibs call`."""

    def __init__(self, repository):
        self._repository = repository

    def call(self, tool, **arguments):
        finished = self._repository.dibs("call", tool, json.dumps(arguments))
        reply = json.loads(finished.stdout)
        if finished.returncode:
            raise Refusal(reply["error"])
        return reply


class TransportChecks:
    """What must be the same on every transport."""

    def test_a_plan_from_creation_to_deletion(self):
        created = self.create(task("a", files=["/src/app.ts"], priority="high"))
        self.assert_fields(created, planId=self.plan.id, status="pending", counts={
            "pending": 1, "blocked": 0, "in-progress": 0, "completed": 0, "failed": 0, "cancelled": 0})
        self.assert_fields(self.plan.add(task("b", "a", files=["docs"])), status="blocked",
                           blockedBy=[{"dependency": "a", "reason": "waiting"}])
        self.assert_fields(self.plan.call("get"), ready=["a"], criticalPath=["a", "b"])

        first = self.plan.claim_next(self.ada)
        self.assert_fields(first["task"], id="a", status="in-progress", assignedTo=self.ada, attempts=1,
                           intentId=first["intent"]["id"])
        self.assert_fields(first["intent"], status="active", claimedBy=self.ada, priority=7,
                           files=[{"filePath": "src/app.ts", "intentLevel": 3}])
        self.assertEqual(self.plan.finish("a", self.ada, result="Note")["unblocked"], ["b"])
        self.assertEqual(status_of(self.client, first["intent"]), "completed")

        second = self.plan.claim_next(self.bo)
        self.assertEqual(second["dependencyResults"], [{"id": "a", "name": "Do a", "result": "Note"}])
        self.assert_fields(self.plan.call("update", name="Renamed"), name="Renamed", status="in-progress")
        self.assert_fields(self.client.call("actionPlan_getAll")["plans"][0], name="Renamed", tasks=[
            {"id": "a", "name": "Do a", "status": "completed"},
            {"id": "b", "name": "Do b", "status": "in-progress"}])

        self.assertEqual(self.plan.call("delete"), {"planId": self.plan.id, "deleted": True})
        self.assertEqual(status_of(self.client, second["intent"]), "cancelled")
        with self.assert_refused("not_found", "planId"):
            self.plan.call("get")

    def test_calls_in_the_shape_of_the_published_samples(self):
        bare = self.client.call("actionPlan_create", name="Tidy up", description="Everywhere")
        self.assert_fields(Plan(self.client, bare["planId"]).call("get"), name="Tidy up", tasks=[])
        details = {"name": "Billing", "description": "Move to invoices", "agentId": self.ada,
                   "agentName": "Planner", "status": "pending"}
        self.assert_fields(self.plan.call("create", explanation="Asked to", **details),
                           warnings=None, **details)

        self.assert_fields(self.plan.add({"name": "Draft"}), status="pending", priority="medium")
        fields = {"name": "Send", "description": "By mail", "priority": "high", "taskType": "testing",
                  "assignedTo": self.bo, "estimatedTime": 90, "dependencies": ["x-1", "x-2"]}
        self.assert_fields(self.plan.add({**fields, "status": "pending"}), status="blocked", **fields)

    def test_the_spellings_of_planner_agents(self):
        self.create()

        def add(**fields):
            added = self.client.call("actionPlan_addTask", planId=self.plan.id, task=fields)
            self.assertNotIn("warnings", added)
            return added

        first = add(name="Set up", priority="High", estimated_time="30m", type="task")
        self.assert_fields(first, priority="high", estimatedTime=30)
        self.assert_fields(add(name="Build", dependencies=["Set up"], estimated_time="15 minutes"),
                           dependencies=[first["id"]], estimatedTime=15)
        self.assert_fields(add(name="Extra", status="skipped"), status="cancelled")
        self.assert_fields(add(name="Begun", status="in_progress", assignedTo=self.ada), status="in-progress")

    def test_a_retry_does_nothing_new(self):
        for _ in range(2):
            self.assertEqual(ids(self.create(task("a"), task("b"), requestId="create")["tasks"]), ["a", "b"])
        added, added_again = (self.plan.add({"name": "C"}, requestId="add") for _ in range(2))
        self.assertEqual(added_again, added)
        taken, taken_again = (self.plan.claim_next(self.ada, requestId="take") for _ in range(2))
        self.assertEqual(taken_again, taken)
        self.assertEqual([listed["attempts"] for listed in self.plan.tasks().values()], [1, 0, 0])

        give_back = {"taskId": "a", "agentId": self.ada, "task": {"status": "pending"}, "requestId": "back"}
        self.plan.call("update_task", **give_back)
        self.plan.claim_next(self.bo, taskId="a")
        self.assert_fields(self.plan.call("update_task", **give_back),
                           status="in-progress", assignedTo=self.bo)
        for _ in range(2):
            self.assertTrue(self.plan.call("delete", requestId="delete")["deleted"])


class StdioPlanTest(TransportChecks, PlanCase):
    def test_two_connections_cannot_work_under_one_name(self):
        self.create(task("a"), task("b"))
        self.plan.claim_next(self.ada)
        with self.assert_refused("name_in_use"):
            self.plan.through(self.connect()).claim_next(self.ada)


class HttpPlanTest(TransportChecks, PlanCase):
    def new_client(self):
        return self.enterContext(self.server.client())


class ShellPlanTest(TransportChecks, PlanCase):
    def new_client(self):
        return ShellClient(self.repository)


class HandOutTest(PlanCase):
    def test_the_order_is_inherited_priority_then_longest_chain_then_age(self):
        self.create(task("old"), task("young"), task("long"), task("tail", "long", estimatedTime="2h"),
                    task("needed", priority="low"), task("urgent", "needed", priority="critical"))
        expected = ["needed", "long", "old", "young"]
        self.assert_fields(self.plan.call("get"), ready=expected, criticalPath=["long", "tail"])
        self.assertEqual([self.plan.claim_next(self.ada)["task"]["id"] for _ in expected], expected)

    def test_tasks_with_taken_files_or_another_assignee_are_passed_over(self):
        self.create(task("taken", files=["src/"]), task("theirs", assignedTo=self.cy), task("free"))
        self.claim(self.bo, "src/app.ts")
        self.assertEqual(self.plan.claim_next(self.ada)["task"]["id"], "free")
        idle = self.plan.claim_next(self.ada)
        self.assertEqual(idle["reason"], "waiting")
        for agent in (self.bo, self.cy):
            self.assertIn(agent, idle["message"])

    def test_a_stuck_plan_names_each_cause(self):
        self.create(task("broken", status="failed"), task("parked", status="blocked"), task("c", "missing"))
        idle = self.plan.claim_next(self.ada, waitSeconds=50)
        self.assertEqual(idle["reason"], "stuck")
        self.assertRegex(idle["message"], "broken.*parked.*missing")
        self.assertEqual(self.plan.call("get")["status"], "failed")
        self.assertEqual(self.plan.add(task("missing", status="completed"))["status"], "completed")
        self.assertEqual(self.plan.claim_next(self.ada)["task"]["id"], "c")

    def test_a_stopped_plan_hands_nothing_out_until_it_is_set_back(self):
        self.create(task("a"))
        self.plan.call("update", status="failed")
        self.assertEqual(self.plan.claim_next(self.ada)["reason"], "stuck")
        self.plan.call("update", status="in-progress")
        self.assertEqual(self.plan.claim_next(self.ada)["task"]["id"], "a")

    def test_an_expired_task_goes_to_a_waiter_and_the_late_result_is_refused(self):
        self.create(task("a", files=["a.ts"]))
        self.plan.claim_next(self.ada, autoExpire=True, maxAutoExpireMinutes=0.002)
        self.assert_fields(self.plan.claim_next(self.bo, waitSeconds=50)["task"], id="a", attempts=2)
        with self.assert_refused("not_owner"):
            self.plan.finish("a", self.ada)
        (notice,) = self.plan.claim_next(self.ada)["notices"]
        self.assertEqual(notice["kind"], "expired")

    def test_completing_only_the_intent_leaves_the_task_running(self):
        self.create(task("a", files=["a.ts"]))
        intent_id = self.plan.claim_next(self.ada)["intent"]["id"]
        self.client.call("file_intent_complete", id=intent_id, closedBy=self.ada)
        self.client.call("file_intent_delete", id=intent_id)
        self.assertTrue(self.check_overlap(files=["a.ts"])["canProceed"])
        self.assertEqual(self.plan.tasks()["a"]["status"], "in-progress")

    def test_reopening_a_task_blocks_its_dependents_again(self):
        self.create(task("a", status="completed"), task("b", "a"))
        self.plan.change("a", status="pending")
        self.assertEqual(list(self.plan.tasks(status="blocked")), ["b"])


class RefusalTest(PlanCase):
    def setUp(self):
        super().setUp()
        self.create(task("running", files=["a.ts"]), task("after", "running"), task("early", "late"),
                    task("rival", files=["a.ts"]), task("theirs", assignedTo=self.cy),
                    task("twin-1", name="Twin"), task("twin-2", name="Twin"))
        self.plan.claim_next(self.ada, taskId="running")

    @contextlib.contextmanager
    def assert_refused_whole(self, code, field=None, mentioning=None):
        before = self.plan.call("get"), self.intents()
        with self.assert_refused(code, field, mentioning):
            yield
        self.assertEqual((self.plan.call("get"), self.intents()), before)

    def test_loops(self):
        with self.assert_refused_whole("cycle", mentioning="self"):
            self.plan.add(task("self", "self"))
        with self.assert_refused_whole("cycle", mentioning="late -> early"):
            self.plan.add(task("late", "early"))
        with self.assert_refused_whole("cycle", mentioning="rival -> early"):
            self.plan.change("rival", name="late", dependencies=["early"])

    def test_ids_that_are_taken_or_unknown(self):
        with self.assert_refused_whole("already_exists", "planId", self.plan.id):
            self.plan.create()
        with self.assert_refused_whole("already_exists", "task.id", "after"):
            self.plan.add(task("after"))
        with self.assert_refused_whole("not_found", "taskId", "nobody"):
            self.plan.finish("nobody")

    def test_an_ambiguous_name(self):
        with self.assert_refused_whole("invalid_argument", "task.dependencies[1]", "Twin"):
            self.plan.add(task("new", "after", "Twin"))

    def test_bad_values(self):
        for field, value in (("name", None), ("name", ""), ("priority", "urgent"), ("status", "done"),
                             ("estimatedTime", -1), ("estimatedTime", "soon")):
            with self.subTest(value=value), self.assert_refused_whole("invalid_argument", f"task.{field}"):
                self.plan.add(task("new", **{field: value}))

    def test_tasks_that_cannot_start(self):
        for task_id, code in (("after", "wrong_state"), ("running", "wrong_state"), ("theirs", "not_owner"),
                              ("rival", "conflict")):
            with self.subTest(task_id=task_id), self.assert_refused_whole(code, mentioning=task_id):
                self.plan.claim_next(self.bo, taskId=task_id)
        with self.assert_refused_whole("conflict"):
            self.plan.add(task("late", files=["a.ts"], status="in-progress"))

    def test_a_blocked_task_cannot_be_completed(self):
        with self.assert_refused_whole("wrong_state", mentioning="after"):
            self.plan.finish("after", name="Renamed")

    def test_a_running_task_is_its_agents_unless_forced(self):
        with self.assert_refused_whole("not_owner", mentioning=self.ada):
            self.plan.finish("running", self.bo)
        for fields in ({"files": ["b.ts"]}, {"dependencies": ["rival"]}, {"assignedTo": self.bo}):
            with self.subTest(fields=fields), self.assert_refused_whole("wrong_state"):
                self.plan.change("running", self.ada, **fields)
        forced = self.plan.call("update_task", taskId="running", task={"status": "pending"}, force=True)
        self.assert_fields(forced, status="pending", assignedTo=None)
        self.assertEqual(self.intents()[0]["status"], "cancelled")

    def test_one_bad_task_creates_no_plan(self):
        other = Plan(self.client, f"other-{self.plan.id}")
        started = task("a", "c", status="completed"), task("c", status="in-progress", files=["c.ts"])
        for bad, code in ((task("a"), "already_exists"), (task("b", "b"), "cycle"),
                          (task("b", files=["../b"]), "invalid_argument"),
                          (task("b", status="in-progress", files=["a.ts"]), "conflict")):
            with self.subTest(code=code):
                with self.assert_refused_whole(code):
                    other.create(*started, bad, environmentId=self.environment_id)
                with self.assert_refused("not_found"):
                    other.call("get")


class WaitTest(PlanCase):
    def setUp(self):
        super().setUp()
        self.create(task("gate"), task("first", "gate"), task("second", "gate"))
        self.plan.claim_next(self.ada)

    def start_wait(self, client, agent):
        wait = client.start_call("actionPlan_claim_next", planId=self.plan.id, agentId=agent, waitSeconds=50)
        self.plan.through(client).call("get")  # The wait has arrived once this is answered.
        return wait

    def assert_no_waiter_takes_a_task(self):
        self.plan.finish("gate", self.ada)
        self.assertEqual(self.plan.call("get")["ready"], ["first", "second"])

    def test_waits_are_served_in_order_of_arrival(self):
        clients = [self.connect() for _ in range(3)]
        waits = [self.start_wait(client, f"{self.bo}-{place}") for place, client in enumerate(clients)]
        self.plan.finish("gate", self.ada)
        self.plan.finish("first", f"{self.bo}-0")
        self.plan.finish("second", f"{self.bo}-1")
        first, second, third = (tool_result_of(client.reply_to(wait)) for client, wait in zip(clients, waits))
        self.assertEqual((first["task"]["id"], second["task"]["id"]), ("first", "second"))
        self.assertEqual(third["reason"], "done")

    def test_a_wait_ends_when_files_come_free(self):
        self.plan.add(task("edit", files=["a.ts"]))
        held = self.claim(self.cy, "a.ts")
        wait = self.start_wait(self.client, self.bo)
        self.client.call("file_intent_complete", id=held["id"], closedBy=self.cy)
        self.assertEqual(tool_result_of(self.client.reply_to(wait))["task"]["id"], "edit")

    def test_a_wait_ends_when_the_plan_gets_stuck(self):
        wait = self.start_wait(self.client, self.bo)
        self.plan.change("gate", self.ada, status="failed")
        self.assertEqual(tool_result_of(self.client.reply_to(wait))["reason"], "stuck")

    def test_a_wait_ends_when_the_plan_is_deleted(self):
        wait = self.start_wait(self.client, self.bo)
        self.plan.call("delete")
        with self.assert_refused("not_found", "planId"):
            tool_result_of(self.client.reply_to(wait))

    def test_a_wait_whose_time_is_up_says_on_whom(self):
        idle = self.plan.claim_next(self.bo, waitSeconds=0.05)
        self.assertEqual(idle["reason"], "waiting")
        self.assertIn(self.ada, idle["message"])

    def test_a_cancelled_wait_takes_no_task(self):
        self.client.notify("notifications/cancelled", {"requestId": self.start_wait(self.client, self.bo)})
        self.assert_no_waiter_takes_a_task()

    def test_a_killed_bridges_wait_takes_no_task(self):
        waiter = self.connect()
        self.plan.through(waiter).add(task("own"))
        self.plan.through(waiter).claim_next(self.bo)
        self.start_wait(waiter, self.bo)
        waiter.process.kill()
        eventually(lambda: self.name_is_free(self.bo), "the server has seen the connection close")
        self.assert_no_waiter_takes_a_task()

    def test_a_closed_http_connections_wait_takes_no_task(self):
        with self.server.client() as witness:
            with self.server.client() as waiter:
                self.plan.through(waiter).call("get")
                waiter.start_post(tool_call(1, "actionPlan_claim_next", planId=self.plan.id,
                                            agentId=self.bo, waitSeconds=50))
                self.plan.through(witness).call("update", name="The wait has arrived")
            self.plan.through(witness).call("update", name="Its connection has closed")
        self.assert_no_waiter_takes_a_task()

    def name_is_free(self, agent):
        with contextlib.suppress(Refusal):
            return self.plan.claim_next(agent)
        return False


class SizeTest(PlanCase):
    def test_tasks_are_paged_in_the_order_added(self):
        task_ids = [f"t{number}" for number in range(400)]
        created = self.create(*map(task, task_ids))
        self.assertEqual((ids(created["tasks"]), created["ready"]), (task_ids[:50], task_ids[:50]))
        self.assertCountEqual(created["shortened"], ["tasks", "ready"])
        self.assertEqual(ids(self.plan.call("get", cursor=created["nextCursor"])["tasks"]), task_ids[50:100])
        self.assertIn("nextCursor", self.plan.call("get", limit=500))
        self.assertEqual(list(self.plan.tasks()), task_ids)
        with self.assert_refused("invalid_argument", "cursor"):
            self.plan.call("get", cursor="not a cursor")

    def test_plans_are_paged_newest_first_with_20_tasks_each(self):
        made = [self.client.call("actionPlan_create", name="Plan", status="failed",
                                 tasks=list(map(task, range(21))))["planId"] for _ in range(3)]
        self.create()
        found = [page["plans"] for page in pages(self.client, "actionPlan_getAll", status="failed", limit=2)]
        self.assertEqual([[plan["planId"] for plan in page] for page in found], [made[:0:-1], made[:1]])
        self.assertEqual((len(found[0][0]["tasks"]), found[0][0]["shortened"]), (20, ["tasks"]))

    def test_long_text_is_cut_in_lists_only(self):
        texts = {"description": "é" * 5000, "result": "é" * 5000}
        self.create(task("a", status="completed", **texts), task("b", "a"))
        listed = self.plan.tasks()["a"]
        self.assertCountEqual(listed["shortened"], texts)
        self.assertRegex(listed["result"], r"^é{990,1000}…?$")
        self.assert_fields(self.plan.claim_next(self.ada)["dependencyResults"][0],
                           result=listed["result"], shortened=["result"])
        self.assert_fields(self.plan.change("a"), **texts)

    def test_limits(self):
        self.create()
        for field, limit, stated_as, value_of_size in (
                ("dependencies", 10_000, "10,?000", lambda size: list(map(str, range(size)))),
                ("name", 256, "256", lambda size: "x" * size),
                ("result", 64 * 1024, "64 KiB|65,?536", lambda size: "x" * size)):
            with self.subTest(field=field):
                with self.assert_refused("limit", f"task.{field}", stated_as):
                    self.plan.add({**task(field), field: value_of_size(limit + 1)})
                self.assertEqual(self.plan.add({**task(field), field: value_of_size(limit)})["id"], field)
        with self.assert_refused("limit", "waitSeconds", "50"):
            self.plan.claim_next(self.ada, waitSeconds=51)

    def test_tasks_in_a_plan(self):
        with self.assert_refused("limit", "tasks", "250,?000"):
            self.create(*[{"name": "x"}] * 250_001)
        self.assertEqual(self.create(*[{"name": "x"}] * 250_000)["counts"]["pending"], 250_000)
        with self.assert_refused("limit", mentioning="250,?000"):
            self.plan.add({"name": "x"})

    def test_a_loop_through_a_long_chain_is_found(self):
        created = self.create(*(task(number, number + 1) for number in range(50_000)))
        self.assertEqual(created["criticalPath"][:2], ["49999", "49998"])
        with self.assert_refused("cycle"):
            self.plan.add(task(50_000, 0))
