"""`dibs log`."""

import subprocess

from support.cases import claim, complete
from support.commands import CommandCase
from support.plans import Plan, task
from support.processes import crash_server

from binary import DIBS
from mcp_client import PATIENCE_SECONDS, tool_result_of


def story(events):
    return [(event["type"], event.get("intentId"), event.get("status")) for event in events]


class LogTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.client = self.connect()

    def test_a_new_store_has_none(self):
        self.assertEqual(self.dibs("log").stdout, "")

    def test_it_tells_a_hand_over_in_order_and_the_same_after_a_crash(self):
        held = claim(self.client, "ann", "src/app.ts", description="Rename the router")
        claim(self.client, "bob", "src/")
        self.client.call("file_intent_cancel", id=held["id"], closedBy="cy", force=True)
        events = self.events()
        self.assertEqual(story(events), [
            ("intent_created", "i1", "active"), ("intent_created", "i2", "queued"),
            ("intent_closed", "i1", "cancelled"), ("intent_granted", "i2", "active")])
        self.assertEqual(events[0]["at"], held["createdAt"])
        self.assertEqual(self.events("--after", events[1]["sequence"]), events[2:])
        self.assertEqual(self.events("--after", 1000), [])
        self.assertRegex(self.dibs("log").stdout.splitlines()[2],
                         r"intent_closed +i1 +cancelled +ann +src/app.ts +Rename the router +\(by cy\)")
        crash_server(self.store)
        self.assertEqual(self.events(), events)

    def test_paths_choose_the_events_that_overlap_them(self):
        for path in ("src/app.ts", "src/", "docs/*.md", "src/other.ts"):
            claim(self.client, "ann", path)
        for paths, directory, expected in ((["src/app.ts"], ".", "i1 i2"), (["app.ts"], "src", "i1 i2"),
                                           (["src"], ".", "i1 i2 i4"), (["docs/guide.md", "x"], ".", "i3"),
                                           (["."], ".", "i1 i2 i3 i4"), (["absent"], ".", "")):
            with self.subTest(paths=paths):
                events = self.events(*paths, directory=self.repository.root / directory)
                self.assertEqual([event["intentId"] for event in events], expected.split())
        self.dibs("log", "../outside", status=1)

    def test_it_tells_of_plans_changes_and_notes(self):
        plan = Plan(self.client, "shop")
        plan.create(task("schema"))
        plan.claim_next("ann")
        plan.finish("schema", "ann")
        self.client.call("record_memory", statement="Keep it lazy", subject_paths=["src/app.ts"])
        change = self.client.call("start_controlled_change", scope=["src/"], intent="Export a")
        self.repository.write("src/app.ts", "export const a = 1;\n")
        self.client.call("finish_controlled_change", intent_id=change["intent_id"])
        printed = self.dibs("log").stdout
        for expected in ("shop.*schema is completed; 1 of 1", "Keep it lazy", "Accepted: Export a",
                         "receipt_issued"):
            self.assertRegex(printed, expected)

    def test_a_deleted_intent_shows_only_its_deletion(self):
        self.client.call("file_intent_delete", id=claim(self.client, "ann", "secret.ts")["id"])
        self.assertEqual(story(self.events()), [("intent_deleted", "i1", None)])

    def test_a_long_log_is_whole_and_ends_quietly_when_its_reader_does(self):
        calls = [self.client.start_call("file_intent_create", files=[f"{n}.ts"], description="E" * 200,
                                        claimedBy="ann") for n in range(1100)]
        made = [tool_result_of(self.client.reply_to(call))["id"] for call in calls]
        self.assertCountEqual([event["intentId"] for event in self.events()], made)
        self.assertEqual(len(self.events("1099.ts")), 1)
        piped = subprocess.run(["sh", "-c", '"$0" log --json | head -n 1', DIBS], cwd=self.repository.root,
                               env=self.repository.environment, capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertEqual((piped.stdout.count(b"\n"), piped.stderr), (1, b""))

    def test_follow_prints_each_event_once_through_a_stop_and_a_crash(self):
        held = claim(self.client, "ann", "src/app.ts")
        next_event = self.follow("src")
        self.assertEqual(story([next_event()]), [("intent_created", "i1", "active")])
        claim(self.client, "bob", "docs/")
        complete(self.client, held)
        self.assertEqual(story([next_event()]), [("intent_closed", "i1", "completed")])
        for interrupt in (lambda: crash_server(self.store), lambda: self.dibs("stop")):
            interrupt()
            made = claim(self.client, "ann", "src/app.ts")
            self.assertEqual(next_event()["intentId"], made["id"])
