"""`dibs contention`. Expected waits are worked out from the intents' own times."""

import json
from datetime import datetime

from support.cases import claim, complete
from support.commands import CONTROLS, CommandCase
from support.guards import GuardCase
from support.processes import crash_server

NOTHING = {"files": [], "agents": [], "truncated": False}


def counts(delays, name):
    return {delay[name]: (delay["waits"], delay["denials"]) for delay in delays}


class ContentionTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.client = self.connect()

    def cancel(self, intent):
        self.client.call("file_intent_cancel", id=intent["id"], closedBy=intent["claimedBy"])

    def seconds_until(self, field, intent):
        times = self.client.call("file_intent_get", id=intent["id"])
        start, end = (datetime.fromisoformat(times[name]) for name in ("createdAt", field))
        return (end - start).total_seconds()

    def files(self, *options):
        return counts(self.json_of("contention", *options)["files"], "filePath")

    def test_claims_that_never_waited_cost_nothing(self):
        complete(self.client, claim(self.client, "ann", "a.ts"))
        claim(self.client, "bob", "a.ts")
        self.dibs("claim", "a.ts", "--as", "cy", status=3)
        self.assertEqual(self.json_of("contention"), NOTHING)
        self.assertEqual(self.dibs("contention").stdout, "No agent has had to wait.\n")

    def test_a_wait_ends_with_its_grant_or_its_cancellation_and_survives_a_crash(self):
        held = claim(self.client, "ann", "a.ts")
        granted, cancelled = (claim(self.client, agent, "a.ts") for agent in ("bob", "cy"))
        self.dibs("status")
        self.cancel(cancelled)
        complete(self.client, held)
        expected = {"bob": self.seconds_until("grantedAt", granted),
                    "cy": self.seconds_until("closedAt", cancelled)}

        report = self.json_of("contention")
        (file,) = report["files"]
        self.assertEqual(counts([file], "filePath"), {"a.ts": (2, 0)})
        self.assertAlmostEqual(file["waitedSeconds"], sum(expected.values()), delta=0.002)
        self.assertEqual(file["agents"], report["agents"])
        for agent in report["agents"]:
            self.assertAlmostEqual(agent["waitedSeconds"], expected.pop(agent["agent"]), delta=0.001)
        self.assertEqual(expected, {})

        crash_server(self.store)
        self.assertEqual(self.json_of("contention"), report)

    def test_only_the_files_that_were_in_the_way_are_charged_and_the_agent_once(self):
        claim(self.client, "ann", "a.ts", "b.ts")
        claim(self.client, "bob", "a.ts", "b.ts", "free.ts")
        report = self.json_of("contention")
        self.assertEqual(counts(report["files"], "filePath"), {"a.ts": (1, 0), "b.ts": (1, 0)})
        self.assertEqual(counts(report["agents"], "agent"), {"bob": (1, 0)})
        self.assertEqual(len({delay["waitedSeconds"] for delay in report["files"] + report["agents"]}), 1)

    def test_a_directory_or_pattern_is_charged_to_the_file_that_blocked_it(self):
        for environment, held, wanted in (("1", "src/app.ts", "src/"), ("2", "src/app.ts", "src/*.ts"),
                                          ("3", "src/", "src/app.ts")):
            claim(self.client, "ann", held, environmentId=environment)
            claim(self.client, "bob", wanted, environmentId=environment)
        self.assertEqual(self.files(), {"src/app.ts": (3, 0)})

    def test_the_costliest_come_first_and_limit_keeps_them(self):
        claim(self.client, "ann", "a.ts", "z.ts")
        for agent, path in (("bob", "z.ts"), ("cy", "z.ts"), ("di", "a.ts")):
            claim(self.client, agent, path)
        self.assertEqual(list(self.files()), ["z.ts", "a.ts"])
        report = self.json_of("contention", "--limit", 1)
        self.assertEqual((report["files"][0]["filePath"], len(report["files"]), len(report["agents"])),
                         ("z.ts", 1, 1))
        self.assertRegex(self.dibs("contention").stdout, r"(?m)^ *z\.ts +[\d.]+ \w+ +2 +0 +bob, cy$")

    def test_since_leaves_out_what_is_older(self):
        claim(self.client, "ann", "a.ts")
        self.cancel(claim(self.client, "bob", "a.ts"))
        for span in ("90m", "8h", "30"):
            self.assertEqual(self.files("--since", span), {"a.ts": (1, 0)})
        self.assertEqual(self.files("--since", "0.00001"), {})

    def test_bad_options_are_refused(self):
        for options in (("--since", "lately"), ("--since=-5",), ("--limit", 0), ("--limit", 501)):
            with self.subTest(options=options):
                self.assertEqual(self.dibs("contention", *options, status=1).stdout, "")

    def test_a_deleted_intent_is_forgotten(self):
        claim(self.client, "ann", "a.ts")
        self.client.call("file_intent_delete", id=claim(self.client, "bob", "a.ts")["id"])
        self.assertEqual(self.json_of("contention"), NOTHING)

    def test_names_cannot_steer_the_terminal(self):
        claim(self.client, "ann", "a.ts")
        claim(self.client, f"bob{CONTROLS}\nforged", "a.ts")
        self.assert_printable(self.dibs("contention").stdout)


class DeniedEditTest(GuardCase):
    def files(self):
        return counts(json.loads(self.repository.dibs("contention", "--json").stdout)["files"], "filePath")

    def test_each_denied_edit_counts_and_is_in_the_log(self):
        held = self.hold("a.txt")
        for agent in (self.ada, self.ada, self.bo):
            self.assert_denied(agent.edit("a.txt"))
        self.assert_passes(self.ada.edit("b.txt"))
        self.restart()
        self.assertEqual(self.files(), {"a.txt": (0, 3)})
        denials = [event for event in self.client.call("log")["events"] if event["type"] == "edit_denied"]
        self.assertEqual([(event["files"], event["intentId"]) for event in denials],
                         [(["a.txt"], held["id"])] * 3)

    def test_an_edit_counts_once_however_many_hold_the_file(self):
        for agent, lines in (("cy", "L1-5"), ("di", "L10-15")):
            claim(self.client, agent, {"filePath": "a.txt", "targetSections": [lines]})
        self.assert_denied(self.ada.edit("a.txt"))
        self.assertEqual(self.files(), {"a.txt": (0, 1)})

    def test_the_doctors_trial_is_not_contention(self):
        self.assertIn("denied", self.repository.dibs("doctor").stdout)
        self.assertEqual(self.files(), {})
