"""`dibs prune`."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

from support.cases import all_intents, claim, complete, ids, status_of
from support.commands import CommandCase
from support.plans import Plan, task
from support.processes import crash_server, eventually

from mcp_client import tool_result_of

FUTURE = "2200-01-01"


def moment():
    """A time that is later than all that has happened, and earlier than all that will."""
    time.sleep(0.003)
    now = datetime.now(UTC)
    time.sleep(0.003)
    return now


class PruneCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.client = self.connect()

    def prune(self, before=FUTURE):
        if isinstance(before, datetime):
            before = before.isoformat(timespec="milliseconds")
        self.assertRegex(self.dibs("prune", "--before", before).stdout, r"Removed [\d,]+ events?")
        self.dibs("check")
        self.dibs("log")

    def closed(self, **arguments):
        return complete(self.client, claim(self.client, "ann", "closed.ts", **arguments))

    def start(self, path, agent="gus"):
        return self.client.call("start_controlled_change", scope=[path], intent="Edit", agent=agent)

    def finish(self, change):
        return self.client.call("finish_controlled_change", intent_id=change["intent_id"])

    def accept(self, path):
        change = self.start(path)
        self.repository.write(path, "new\n")
        return self.finish(change)

    def remaining(self, **filters):
        return ids(all_intents(self.client, **filters))


class WhatGoesTest(PruneCase):
    def test_intents_go_by_when_they_ended(self):
        old, ends_later = self.closed(), claim(self.client, "bob", "b.ts")
        self.client.call("file_intent_cancel", id=claim(self.client, "cy", "c.ts")["id"], closedBy="cy")
        self.client.call("file_intent_delete", id=claim(self.client, "cy", "c.ts")["id"])
        before = moment()
        complete(self.client, ends_later)
        recent = self.closed()
        events = [event for event in self.events() if event["intentId"] in ids([ends_later, recent])]

        self.prune(before)
        self.assertEqual(self.remaining(), ids([recent, ends_later]))
        for filters in ({"claimedBy": "ann"}, {"filePathContains": "closed"}):
            self.assertEqual(self.remaining(**filters), ids([recent]))
        self.assertEqual(self.remaining(status=["cancelled"]), [])
        self.assertEqual([event for event in self.events() if "intentId" in event], events)
        with self.assert_refused("not_found"):
            status_of(self.client, old)

    def test_completed_plans_go_and_free_their_ids(self):
        old, recent = Plan(self.client, "old"), Plan(self.client, "recent")
        for plan in (old, recent):
            plan.create(task("only", files=[f"{plan.id}/"]))
            plan.claim_next(plan.id)
        old.finish("only", "old")
        before = moment()
        recent.finish("only", "recent")

        self.prune(before)
        self.assertEqual(len(self.client.call("actionPlan_getAll")["plans"]), 1)
        self.assertEqual(recent.tasks()["only"]["status"], "completed")
        old.create(task("other"))
        self.assertEqual(list(old.tasks()), ["other"])

    def test_a_deleted_plan_does_not_come_back_under_its_successor(self):
        plan = Plan(self.client, "shop")
        plan.create(task("first"), task("second"))
        plan.call("delete")
        plan.create(task("third"))
        self.prune()
        self.assertEqual(list(plan.tasks()), ["third"])

    def test_the_store_shrinks(self):
        def size():
            self.dibs("stop")
            return sum(file.stat().st_size for file in self.store.rglob("*") if file.is_file())

        for number in range(40):
            self.closed(description=random.Random(number).randbytes(30_000).hex())
        full = size()
        self.prune()
        self.assertLess(size(), full / 4)


class WhatStaysTest(PruneCase):
    def test_holders_and_the_order_of_the_queue(self):
        first = claim(self.client, "ann", "a.ts")
        holder, last = claim(self.client, "bob", "a.ts"), claim(self.client, "cy", "a.ts")
        complete(self.client, first)
        urgent = claim(self.client, "di", "a.ts", priority=9, autoExpire=True)
        self.client.call("file_intent_update", id=holder["id"], files=["a.ts", "b.ts"])
        live = all_intents(self.client, status=["active", "queued"])

        self.prune()
        self.assertEqual(all_intents(self.client), live)
        complete(self.client, holder)
        self.assertEqual([status_of(self.client, intent) for intent in (urgent, last)], ["active", "queued"])

    def test_a_plan_in_progress_with_its_finished_and_running_tasks(self):
        plan = Plan(self.client, "shop")
        plan.create(task("schema", files=["db/"]), task("api", "schema", files=["api/"]), task("docs", "api"))
        plan.claim_next("ann")
        plan.finish("schema", "ann", result="Two tables")
        plan.claim_next("ann")
        tasks = plan.tasks()

        self.prune()
        self.assertEqual(plan.tasks(), tasks)
        self.assertEqual(self.remaining(), self.remaining(status=["active"]))
        plan.finish("api", "ann")
        self.assertEqual(plan.claim_next("bob")["task"]["id"], "docs")
        plan.change("schema", status="pending")
        self.dibs("check")

    def test_a_failed_plan_can_still_be_retried(self):
        plan = Plan(self.client, "shop")
        plan.create(task("only", files=["db/"]))
        plan.claim_next("ann")
        plan.change("only", "ann", status="failed")
        self.prune()
        plan.change("only", status="pending")
        self.assertEqual(plan.claim_next("bob")["task"]["id"], "only")

    def test_an_open_change_with_its_uncommitted_baseline_and_what_others_did_since(self):
        self.repository.write("src/app.ts", "export {};\n// draft\n")
        change = self.start("src/app.ts")
        other = claim(self.client, "bob", "docs/guide.md")
        self.repository.write("docs/guide.md", "# Bob's\n")
        complete(self.client, other)
        self.repository.write("src/app.ts", "export {};\n// draft\n// final\n")

        self.prune()
        verdict = self.finish(change)
        self.assertEqual((verdict["status"], verdict["scope_check"]["external_files"]),
                         ("accepted", ["docs/guide.md"]))
        (file,) = self.json_of("receipt", "show", "r1")["files"]
        self.assertEqual((file["lines_added"], file["lines_removed"]), (1, 0))

    def test_memory_and_the_receipt_chain(self):
        def kept():
            return [self.dibs(*command.split()).stdout
                    for command in ("memory search . --json", "receipt export", "receipt show r1")]

        note = self.client.call("record_memory", statement="Keep it lazy", subject_paths=["src/app.ts"])
        self.accept("one.txt")
        self.accept("two.txt")
        before = kept()
        self.assertIn("Keep it lazy", before[0])

        self.prune()
        self.assertEqual((self.remaining(), kept()), ([], before))
        self.assertEqual(self.accept("three.txt")["receipt"]["receipt_id"], "r3")
        self.repository.write("../export.jsonl", self.dibs("receipt", "export").stdout)
        self.dibs("receipt", "verify", "../export.jsonl")
        later = self.client.call("record_memory", statement="And small", subject_paths=["src/app.ts"])
        self.assertNotEqual(later["id"], note["id"])

    def test_ids_fences_and_sequence_numbers_go_on_through_two_prunes_and_a_crash(self):
        old = [self.closed() for _ in range(3)]
        last_event = self.events()[-1]["sequence"]
        self.prune()
        self.prune()
        crash_server(self.store)
        new = claim(self.client, "ann", "a.ts")
        self.assertNotIn(new["id"], ids(old))
        self.assertGreater(new["fence"], old[-1]["fence"])
        self.assertIn(new["id"], [event.get("intentId") for event in self.events("--after", last_event)])

    def test_an_id_that_dibs_made_up_for_a_plan_is_not_given_again(self):
        old = self.client.call("actionPlan_create", name="Old")["planId"]
        Plan(self.client, old).call("delete")
        self.prune()
        self.assertNotEqual(self.client.call("actionPlan_create", name="New")["planId"], old)

    def test_a_retry_still_does_nothing_new(self):
        held = claim(self.client, "bob", "a.ts", requestId="held")
        self.closed(requestId="closed")
        self.prune()
        self.assertEqual(claim(self.client, "bob", "a.ts", requestId="held")["id"], held["id"])
        with self.assert_refused("not_found"):
            claim(self.client, "ann", "closed.ts", requestId="closed")
        self.assertEqual(self.remaining(status=["active"]), ids([held]))

    def test_a_backup_of_a_pruned_store_opens(self):
        self.closed()
        held = claim(self.client, "bob", "a.ts")
        self.prune()
        self.dibs("backup", "../copy")
        self.addCleanup(self.dibs, "stop", "--store", "../copy")
        self.assertEqual(ids(self.json_of("intent", "list", "--store", "../copy")["intents"]), ids([held]))


class CommandTest(PruneCase):
    def test_a_wait_and_a_follower_of_the_log_carry_on(self):
        held = claim(self.client, "ann", "a.ts")
        next_event = self.follow("a.ts")
        next_event()
        waiter = self.connect()
        queued = claim(waiter, "bob", "a.ts")
        next_event()
        wait = waiter.start_call("file_intent_wait", id=queued["id"], timeoutSeconds=50)
        status_of(waiter, queued)

        self.prune()
        complete(self.client, held)
        self.assertEqual(tool_result_of(waiter.reply_to(wait))["status"], "active")
        self.assertEqual(next_event()["type"], "intent_closed")

    def test_bridges_under_load_get_no_error_and_lose_no_claim(self):
        held, is_over = [], threading.Event()

        def work(client, agent):
            while not is_over.is_set():
                complete(client, claim(client, agent, f"{agent}.ts"))
                held.append(claim(client, agent, f"{agent}/{len(held)}.ts")["id"])

        with ThreadPoolExecutor() as pool:
            workers = [pool.submit(work, self.connect(), agent) for agent in ("ann", "bob", "cy")]
            try:
                eventually(lambda: len(held) > 20, "the load is on")
                self.prune(moment())
            finally:
                is_over.set()
            for worker in workers:
                worker.result()
        self.assertCountEqual(self.remaining(status=["active"], limit=500), held)

    def test_it_refuses_while_a_server_runs_in_the_foreground(self):
        server, old = self.serve(), self.closed()
        self.assertIn("dibs stop", self.dibs("prune", "--before", FUTURE, status=1).stderr)
        self.assertIsNone(server.process.poll())
        self.assertEqual(self.remaining(), ids([old]))

    def test_a_repository_with_no_store_yet(self):
        self.prune()

    def test_a_store_of_a_newer_format_is_left_alone(self):
        self.closed()
        self.dibs("stop")
        (self.store / "format").write_text("99\n")
        files = sorted(self.store.glob("db/*"))
        self.assertIn("format", self.dibs("prune", "--before", FUTURE, status=1).stderr)
        self.assertEqual(sorted(self.store.glob("db/*")), files)

    def test_a_log_that_lacks_synced_events_is_not_passed_as_sound(self):
        self.closed()
        self.dibs("stop")
        (self.store / "mark").write_bytes((1000).to_bytes(8, "little"))
        self.assertIn("damaged", self.dibs("prune", "--before", FUTURE, status=1).stderr)

    def test_spellings_of_the_date(self):
        for hours in (0, 9, -9):
            with self.subTest(hours=hours):
                self.closed()
                before = moment().astimezone(timezone(timedelta(hours=hours)))
                recent = self.closed()
                self.prune(before.isoformat().replace("+00:00", "Z"))
                self.assertEqual(self.remaining(), ids([recent]))
        self.prune("2001-01-31")
        self.assertEqual(self.remaining(), ids([recent]))

    def test_a_bad_date_removes_nothing(self):
        old = self.closed()
        self.dibs("prune", status=2)
        for date in ("", "yesterday", "30", "2200-02-30", "2200-13-01", "01/31/2200", "2200-01-31x"):
            with self.subTest(date=date):
                refused = self.repository.dibs("prune", "--before", date)
                self.assertIn(refused.returncode, (1, 2))
                self.assertIn("--before", refused.stderr)
        self.assertEqual(self.remaining(), ids([old]))
