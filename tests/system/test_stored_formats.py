"""A store that an earlier release wrote is read whole, and goes on.

stores/format-1.tar.gz holds a repository with the store that dibs 0.1.0 left in it, the replies that
0.1.0 gave about that store, and its receipts. The signing key in it has signed nothing else. Never
remake the archive: a new format gets a new one.
"""

import json
import shutil
import tarfile
from pathlib import Path

from support.cases import all_intents, claim, complete
from support.commands import CommandCase
from support.plans import Plan

STORES = Path(__file__).with_name("stores")
# Advice, and what depends on who is connected.
NOT_STORED = {"message", "next_step", "notices", "ownerGone"}


class FormatOneTest(CommandCase):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.repository.root)
        with tarfile.open(STORES / "format-1.tar.gz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(self.repository.sandbox)
        self.assertEqual((self.store / "format").read_text(), "1\n")
        self.receipts = (self.repository.sandbox / "receipts.jsonl").read_text()
        self.client = self.connect()

    def assert_includes(self, actual, expected, where):
        """A later release may add fields."""
        if isinstance(expected, dict):
            for key in expected.keys() - NOT_STORED:
                self.assertIn(key, actual, where)
                self.assert_includes(actual[key], expected[key], f"{where}.{key}")
        elif isinstance(expected, list):
            self.assertEqual(len(actual), len(expected), where)
            for index, pair in enumerate(zip(actual, expected)):
                self.assert_includes(*pair, f"{where}[{index}]")
        else:
            self.assertEqual(actual, expected, where)

    def test_it_gives_the_replies_that_it_gave_then_and_again_after_a_restart(self):
        for _ in range(2):
            for call in json.loads((self.repository.sandbox / "replies.json").read_text()):
                reply = self.client.call(call["tool"], **call["arguments"])
                self.assert_includes(reply, call["reply"], call["tool"])
            self.assertEqual(self.dibs("receipt", "export").stdout, self.receipts)
            self.dibs("stop")

    def test_its_whole_log_is_read_and_agrees_with_its_records(self):
        self.assertEqual({event["type"] for event in self.events()}, {
            "intent_created", "intent_updated", "intent_granted", "intent_picked_up", "intent_closed",
            "intent_deleted", "plan_changed", "plan_deleted", "change_written", "memory_written",
            "receipt_issued"})
        self.assertIn("agree", self.dibs("check").stdout)

    def test_its_queue_plan_and_receipt_chain_go_on(self):
        old = {intent["id"]: intent for intent in all_intents(self.client)}
        complete(self.client, old["i2"])
        granted = self.client.call("file_intent_wait", id="i3")
        self.assertGreater(granted["fence"], max(intent.get("fence", 0) for intent in old.values()))
        self.assertNotIn(claim(self.client, "jo", "new.txt")["id"], old)

        plan = Plan(self.client, "shop")
        plan.finish("api", "fay")
        self.assertEqual(plan.claim_next("fay")["task"]["id"], "docs")

        change = self.client.call("start_controlled_change", scope=["later.txt"], intent="Add", agent="jo")
        self.repository.write("later.txt", "later\n")
        self.client.call("finish_controlled_change", intent_id=change["intent_id"])
        exported = self.dibs("receipt", "export").stdout
        self.assertEqual(exported.splitlines()[:-1], self.receipts.splitlines())
        self.repository.write("../export.jsonl", exported)
        self.dibs("receipt", "verify", "../export.jsonl")
        self.dibs("check")

    def test_it_can_be_pruned_before_any_server_has_converted_it(self):
        self.dibs("prune", "--before", "2200-01-01")
        self.assertNotEqual((self.store / "format").read_text(), "1\n")
        self.assertEqual(self.dibs("receipt", "export").stdout, self.receipts)
        self.assertEqual(self.client.call("file_intent_get", id="i3")["status"], "queued")
        self.dibs("check")
