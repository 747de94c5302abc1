"""Starting, finishing and managing controlled changes."""

import json
import os
import shutil

from support.cases import FreshRepositoryCase, claim, complete, ids
from support.changes import ChangeCase, kinds
from support.messages import request
from support.plans import Plan, task
from support.processes import eventually

from mcp_client import tool_result_of

BROKEN = {"shop/new.py": "def (\n"}


class StartTest(ChangeCase):
    def test_a_change_is_an_ordinary_intent_that_expires(self):
        scope = {"allowed_files": ["a.txt"], "allowed_related": ["shop/"], "forbidden": ["b.txt"]}
        change = self.start(scope=scope, agent="ada", intent="Tidy", priority=8)
        self.assert_fields(change, status="active", edit_allowed=True, scope=scope, memory=[])
        self.assert_fields(
            self.intent_of(change), claimedBy="ada", description="Tidy", priority=8, environmentId="default",
            maxAutoExpireMinutes=60,
            files=[{"filePath": "a.txt", "intentLevel": 3}, {"filePath": "shop/", "intentLevel": 3}])
        self.assertEqual(claim(self.client, "bo", "shop/tax.py")["status"], "queued")

    def test_its_intent_leads_back_to_the_change_and_not_past_its_check(self):
        holder = claim(self.client, "bo", "a.txt")
        change = self.start("a.txt", agent="ada")
        self.assertIn("action promote", self.intent_of(change)["message"])
        self.restart()
        complete(self.client, holder)
        [notice] = self.client.call("file_intent_check_overlap", files=["b.txt"], claimedBy="ada")["notices"]
        self.assertIn("action promote", notice["message"])
        self.assertIn("finish_controlled_change", self.intent_of(change)["message"])
        self.assertIn("file_intent_complete", claim(self.client, "bo", "b.txt")["message"])

    def test_bad_arguments_are_named_and_claim_nothing(self):
        for field, value in (("scope", None), ("intent", None), ("strictness", "lax"), ("ttl_seconds", 0),
                             ("max_lines", -1), ("on_conflict", "steal"), ("priority", 11)):
            with self.subTest(field), self.assert_refused("invalid_argument", field):
                self.start("a.txt", **{field: value})
        for scope in ([], ["../outside"], {"forbidden": ["a.txt"]}):
            with self.subTest(scope), self.assert_refused("invalid_argument"):
                self.start(scope=scope)
        with self.assert_refused("limit", "wait_seconds"):
            self.start("a.txt", wait_seconds=51)
        self.assertEqual(self.client.call("file_intent_list")["intents"], [])

    def test_the_blast_radius(self):
        self.commit({"shop/till.py": "import shop.cart\n", "tests/test_tax.py": "import shop.tax\n"})
        nearby = claim(self.client, "bo", "shop/cart.py")
        claim(self.client, "cy", "a.txt")
        radius = self.start("shop/tax.py")["blast_radius"]
        self.assert_fields(radius, radius_level="medium", direct_count=2, transitive_count=3,
                           direct_dependents=["shop/cart.py", "tests/test_tax.py"],
                           tests=["tests/test_tax.py"])
        for found in (radius, self.start("shop/till.py")["blast_radius"]):
            self.assertEqual([work["intent_id"] for work in found["nearby_work"]], [nearby["id"]])

    def test_the_radius_level_follows_the_number_of_dependents(self):
        for count, level in ((0, "low"), (5, "medium"), (6, "high"), (25, "high")):
            with self.subTest(count):
                importers = {f"use{count}_{number}.py": f"import lib{count}\n" for number in range(count)}
                self.write(importers | {f"lib{count}.py": ""})
                radius = self.start(f"lib{count}.py")["blast_radius"]
                self.assert_fields(radius, radius_level=level, direct_count=count)
                self.assertEqual(len(radius["direct_dependents"]), min(count, 20))

    def test_the_budget_lists_the_gates_in_force(self):
        self.assert_fields(self.start("shop/tax.py", max_lines=9)["budget"], max_lines=9,
                           gates=["syntax_error", "broken_reference", "import_cycle", "clone"],
                           headroom={"complexity": 19, "coupling": 10, "cohesion": 3})
        self.assert_fields(self.start("a.txt", strictness="relaxed")["budget"], gates=[], max_lines=None)
        self.assertEqual(len(self.start("b.txt", strictness="strict")["budget"]["gates"]), 9)

    def test_a_second_start_never_evicts_the_first(self):
        first, second = self.start("a.txt"), self.start("b.txt")
        self.touch("a.txt", "b.txt")
        self.assert_sorted(self.finish(first), own=["a.txt"], external=["b.txt"])
        self.assert_sorted(self.finish(second), own=["b.txt"], external=["a.txt"])

    def test_an_equal_scope_is_the_same_change_unless_it_may_be_a_sub_agents(self):
        unnamed, named = self.start("a.txt"), self.start("b.txt", agent="ada")
        self.assertEqual(self.start("a.txt")["intent_id"], unnamed["intent_id"])
        self.assertEqual(self.start("b.txt", agent="ada", intent="Other")["intent_id"], named["intent_id"])
        self.assert_fields(self.start("a.txt", intent="Other"), status="queued", edit_allowed=False)

    def test_a_retry_makes_no_second_change_even_after_a_restart(self):
        arguments = {"scope": ["a.txt"], "intent": "Edit", "requestId": "once"}
        first = self.call_from_shell("start_controlled_change", arguments)
        self.touch("a.txt")
        self.restart()
        self.assert_fields(self.call_from_shell("start_controlled_change", arguments),
                           intent_id=first["intent_id"], status="active")
        self.assert_sorted(self.finish(first), own=["a.txt"])


class WideningTest(ChangeCase):
    def test_naming_the_change_or_repeating_its_scope_keeps_the_id_and_baseline(self):
        change = self.start("a.txt")
        self.touch("a.txt", "b.txt", "c.txt")
        self.assert_sorted(self.finish(change), own=["a.txt"], unexpected=["b.txt", "c.txt"])
        for widened in (self.start("b.txt", intent_id=change["intent_id"]),
                        self.start("a.txt", "b.txt", "c.txt")):
            self.assert_fields(widened, intent_id=change["intent_id"], edit_allowed=True)
        self.assert_sorted(self.finish(change), own=["a.txt", "b.txt", "c.txt"])

    def test_a_named_agent_widens_from_any_connection(self):
        arguments = {"scope": ["a.txt"], "intent": "Edit", "agent": "ada"}
        change = self.call_from_shell("start_controlled_change", arguments)
        self.assertEqual(self.start("a.txt", "b.txt", agent="ada")["intent_id"], change["intent_id"])

    def test_another_caller_or_a_partial_repeat_queues(self):
        self.start("a.txt", "b.txt")
        wider = self.connect().call("start_controlled_change", scope=["a.txt", "b.txt", "c.txt"],
                                    intent="Edit")
        self.assertEqual((wider["status"], self.start("a.txt", "d.txt")["status"]), ("queued", "queued"))

    def test_taken_files_are_a_conflict_and_the_change_keeps_what_it_had(self):
        change = self.start("a.txt")
        claim(self.client, "bo", "b.txt")
        with self.assert_refused("conflict"):
            self.start("a.txt", "b.txt")
        self.assert_fields(self.manage("get", change), status="active", scope={"allowed_files": ["a.txt"]})

    def test_widening_leaves_a_forbidden_pattern_in_force(self):
        change = self.start(scope={"allowed_files": ["a.txt"], "forbidden": ["b.*"]})
        self.start("b.txt", intent_id=change["intent_id"])
        self.touch("b.txt")
        self.assert_sorted(self.finish(change), forbidden=["b.txt"])

    def test_another_agents_change_cannot_be_widened(self):
        change = self.start("a.txt", agent="ada")
        with self.assert_refused("not_owner"):
            self.start("b.txt", agent="bo", intent_id=change["intent_id"])

    def test_a_plain_intent_comes_under_control_without_its_reads(self):
        intent = claim(self.client, "ada", "a.txt", {"filePath": "b.txt", "intentLevel": 1})
        change = self.client.call("start_controlled_change", intent_id=intent["id"])
        self.assert_fields(change, intent_id=intent["id"], scope={"allowed_files": ["a.txt"]})
        self.touch("b.txt")
        self.assert_sorted(self.finish(change), unexpected=["b.txt"])

    def test_acceptance_completes_a_task(self):
        plan = Plan(self.client, "plan")
        plan.create(task("first", files=["a.txt"]), task("second", "first"))
        change = self.client.call("start_controlled_change", intent_id=plan.claim_next("ada")["intent"]["id"])
        self.touch("a.txt")
        self.assert_sorted(self.finish(change), own=["a.txt"])
        self.assertEqual([listed["status"] for listed in plan.tasks().values()], ["completed", "pending"])


class QueueTest(ChangeCase):
    def setUp(self):
        super().setUp()
        self.holder = self.start("a.txt", agent="ada")

    def test_a_queued_change_may_not_edit_or_finish(self):
        queued = self.start("a.txt", agent="bo", wait_seconds=0.05)
        self.assert_fields(queued, status="queued", edit_allowed=False, blast_radius=None, run_id=None)
        self.assertEqual([other["intent_id"] for other in queued["blocked_by"]], [self.holder["intent_id"]])
        self.assertIn("promote", queued["next_step"])
        self.assert_fields(self.finish(queued), status="unverified", reason="intent_not_active")
        self.assertEqual(self.intent_of(queued)["status"], "queued")

    def test_it_may_ask_to_fail_instead(self):
        with self.assert_refused("conflict"):
            self.start("a.txt", agent="bo", on_conflict="fail")

    def test_promote_waits_and_takes_the_baseline_at_the_grant(self):
        queued = self.start("a.txt", agent="bo")
        wait = self.client.start_call("manage_change_intent", action="promote", intent_id=queued["intent_id"],
                                      wait_seconds=50)
        self.touch("a.txt")
        self.assert_sorted(self.finish(self.holder), own=["a.txt"])
        promoted = tool_result_of(self.client.reply_to(wait))
        self.assert_fields(promoted, status="active", edit_allowed=True, intent_id=queued["intent_id"])
        self.assertIn("blast_radius", promoted)
        self.assert_sorted(self.finish(queued))

    def test_start_waits_too(self):
        wait = self.client.start_call("start_controlled_change", scope=["a.txt"], intent="Edit",
                                      wait_seconds=50)
        eventually(lambda: self.client.call("file_intent_list", status="queued")["intents"], "it has queued")
        self.finish(self.holder)
        self.assert_fields(tool_result_of(self.client.reply_to(wait)), status="active", edit_allowed=True)

    def test_promote_never_jumps_the_queue(self):
        claim(self.client, "bo", "a.txt")
        last = self.start("a.txt", agent="cy")
        self.finish(self.holder)
        self.assert_fields(self.manage("promote", last), status="queued", edit_allowed=False)

    def test_a_grant_that_was_never_promoted_has_no_baseline(self):
        queued = self.start("a.txt", agent="bo")
        self.finish(self.holder)
        self.assert_fields(self.finish(queued), status="unverified", reason="intent_not_active")


class VerdictTest(ChangeCase):
    def test_a_violation_stays_active_until_it_is_mended(self):
        change = self.start("a.txt")
        self.touch("a.txt", "b.txt")
        refused = self.finish(change)
        self.assert_sorted(refused, own=["a.txt"], unexpected=["b.txt"])
        self.assertRegex(refused["next_step"], "widen.*not_mine")
        self.assertNotIn("receipt", refused)
        self.assertEqual(self.intent_of(change)["status"], "active")

        self.write({"b.txt": "b\n"})
        accepted = self.finish(change)
        self.assert_fields(accepted, status="accepted", intent_cleared=True, next_step=None)
        self.assertEqual(self.intent_of(change)["status"], "completed")
        self.touch("c.txt")
        self.restart()
        self.assertEqual(self.finish(change)["receipt"], accepted["receipt"])

    def test_forbidden_wins_over_allowed_but_not_over_another_holder(self):
        change = self.start(scope={"allowed_files": ["shop/"], "allowed_related": ["a.txt"],
                                   "forbidden": ["**/tax.py", "b.txt"]})
        claim(self.client, "bo", "b.txt")
        self.touch("shop/cart.py", "shop/tax.py", "a.txt", "b.txt")
        self.assert_sorted(self.finish(change), own=["a.txt", "shop/cart.py"], forbidden=["shop/tax.py"],
                           external=["b.txt"])

    def test_a_file_stays_external_after_its_holder_is_done(self):
        change = self.start("a.txt")
        held = claim(self.client, "bo", "b.txt", "c.txt")
        self.write({"b.txt": "theirs\n", "c.txt": None})
        complete(self.client, held)
        self.restart()
        self.assert_sorted(self.finish(change), external=["b.txt", "c.txt"])

    def test_a_reader_a_waiter_or_an_earlier_holder_excuses_nothing(self):
        complete(self.client, claim(self.client, "bo", "d.txt"))
        change = self.start("a.txt")
        claim(self.client, "bo", {"filePath": "b.txt", "intentLevel": 1})
        claim(self.client, "cy", "a.txt", "c.txt")
        self.touch("b.txt", "c.txt", "d.txt")
        self.assert_sorted(self.finish(change), unexpected=["b.txt", "c.txt", "d.txt"])

    def test_claiming_a_stray_edit_afterwards_does_not_excuse_it(self):
        change = self.start("a.txt")
        self.touch("b.txt", "c.txt", "shop/tax.py")
        claim(self.client, "bo", "b.txt")
        self.start("c.txt")
        claim(self.client, "cy", "shop/*.py")
        self.assert_sorted(self.finish(change), unexpected=["b.txt", "c.txt", "shop/tax.py"])

    def test_claiming_a_stray_deletion_afterwards_does_not_excuse_it(self):
        change = self.start("a.txt")
        self.write({"b.txt": None})
        claim(self.client, "bo", "b.txt")
        self.touch("a.txt")
        self.assert_sorted(self.finish(change), own=["a.txt"], unexpected=["b.txt"])

    def test_not_mine_covers_only_files_outside_the_scope(self):
        change = self.start("shop/new.py")
        self.write(BROKEN | {"persons.py": "def (\n"})
        verdict = self.finish(change, not_mine=["./persons.py", "shop/new.py"])
        self.assert_fields(verdict["scope_check"], actual_changed_files=["shop/new.py"],
                           external_files=["persons.py"])
        self.assert_blocks(verdict, "syntax_error", "shop/new.py")
        self.assertEqual(len(verdict["findings"]), 1)

    def test_changed_files_is_only_compared_with_the_truth(self):
        change = self.start("a.txt")
        self.touch("b.txt")
        verdict = self.finish(change, changed_files=["a.txt"])
        self.assert_sorted(verdict, unexpected=["b.txt"])
        for path in ("a.txt", "b.txt"):
            self.assertIn(path, " ".join(verdict["warnings"]))

    def test_a_waiver_lets_one_finding_pass_wherever_its_line_moves(self):
        change = self.start("shop/")
        self.write(BROKEN)
        refused = self.finish(change)
        self.assertIn("waive", refused["next_step"])
        self.assert_blocks(self.finish(change, waive=[{"id": "unknown", "reason": "Meant"}]), "syntax_error")
        self.write({"shop/new.py": "\n\ndef (\n"})
        waiver = {"id": refused["findings"][0]["id"], "reason": "Meant"}
        self.assert_passes(self.finish(change, waive=[waiver]))

    def test_relaxed_reports_findings_and_still_checks_the_scope(self):
        change = self.start("shop/", strictness="relaxed")
        self.write(BROKEN | {"b.txt": "stray\n"})
        self.assertEqual(self.finish(change)["reason"], "scope_violation")
        verdict = self.finish(change, not_mine=["b.txt"])
        self.assert_passes(verdict)
        self.assertEqual(kinds(verdict), ["syntax_error"])

    def test_finishing_cannot_lower_the_strictness(self):
        change = self.start("shop/")
        self.write(BROKEN)
        self.assert_blocks(self.finish(change, strictness="relaxed"), "syntax_error")

    def test_scope_comes_before_the_budget_and_the_budget_before_findings(self):
        change = self.start("a.txt", "shop/", max_lines=3)
        self.write(BROKEN | {"a.txt": "one\ntwo\n", "b.txt": "stray\n"})
        self.assertEqual(self.finish(change)["reason"], "scope_violation")
        self.write({"b.txt": "b\n"})
        self.assert_fields(self.finish(change), reason="budget_exceeded", lines_changed=4)
        self.write({"a.txt": "one\n"})
        self.assert_fields(self.finish(change), reason="structural_regression", lines_changed=3)

    def test_a_run_is_stale_once_the_changes_own_files_differ_from_it(self):
        change = self.start("a.txt")
        self.start("b.txt")
        self.touch("a.txt")
        for run_id in (change["run_id"], "unknown"):
            self.assert_fields(self.finish(change, after_run_id=run_id), status="unverified",
                               reason="stale_run")
        run_id = self.client.call("analyze_repository")["run_id"]
        self.touch("b.txt")
        self.assert_sorted(self.finish(change, after_run_id=run_id), own=["a.txt"], external=["b.txt"])

    def test_an_unknown_or_ended_change(self):
        with self.assert_refused("not_found", "intent_id"):
            self.finish({"intent_id": "unknown"})
        change = self.start("a.txt", agent="ada")
        self.client.call("file_intent_cancel", id=change["intent_id"], closedBy="ada")
        self.assert_fields(self.finish(change), status="unverified", reason="intent_not_active")

    def test_a_file_that_cannot_be_read_leaves_the_change_unverified(self):
        change = self.start("a.txt")
        self.touch("a.txt")
        (self.root / "a.txt").chmod(0)
        if os.access(self.root / "a.txt", os.R_OK):
            self.skipTest("this user can read any file")
        self.assert_fields(self.finish(change), status="unverified", reason="unreadable")
        (self.root / "a.txt").chmod(0o644)
        self.assert_sorted(self.finish(change), own=["a.txt"])

    def test_an_intent_that_is_not_under_control_has_no_baseline(self):
        intent = claim(self.client, "ada", "a.txt")
        self.assert_fields(self.finish({"intent_id": intent["id"]}), status="unverified",
                           reason="intent_not_active")


class SettingsTest(ChangeCase):
    def test_the_baselines_copy_sets_the_least_strictness_and_the_forbidden_paths(self):
        self.commit({"dibs.toml": 'strictness = "ci"\nforbidden = ["b.*"]\n'})
        change = self.start(".", strictness="relaxed")
        self.write(BROKEN | {"dibs.toml": 'exclude = ["shop/"]\n', "b.txt": "edited\n"})
        self.restart()
        self.assertEqual(self.finish(change)["scope_check"]["forbidden_touched"], ["b.txt"])
        self.write({"b.txt": "b\n"})
        self.assert_blocks(self.finish(change), "syntax_error")

    def test_the_lower_line_budget_holds(self):
        self.commit({"dibs.toml": "max_lines = 5\n"})
        for path, asked, given in (("a.txt", None, 5), ("b.txt", 9, 5), ("c.txt", 2, 2)):
            self.assertEqual(self.start(path, max_lines=asked)["budget"]["max_lines"], given)

    def test_thresholds(self):
        settings = {"dibs.toml": 'strictness = "strict"\n[thresholds]\ncomplexity = 1\n'}
        edits = {"app.py": "def main(a):\n    if a:\n        return 1\n"}
        self.assert_blocks(self.trial(settings, edits), "complexity")

    def test_excluded_files_get_the_scope_check_alone(self):
        self.commit({"dibs.toml": 'exclude = ["shop/", "vendor/"]\n'})
        change = self.start("shop/")
        self.write(BROKEN | {"vendor/lib.py": "def (\n"})
        verdict = self.finish(change)
        self.assert_sorted(verdict, own=["shop/new.py"], unexpected=["vendor/lib.py"])
        self.assertEqual(verdict["findings"], [])

    def test_a_faulty_file_is_refused_with_its_line_and_claims_nothing(self):
        for text in ("= 1", 'strictness = "lax"', "max_lines = -1", 'forbidden = ["../a"]', "colour = 1"):
            self.write({"dibs.toml": f"# Settings\n{text}\n"})
            with self.subTest(text), self.assert_refused("wrong_state", mentioning="dibs.toml, line 2"):
                self.start("a.txt")
        self.assertEqual(self.client.call("file_intent_list")["intents"], [])


class ManageTest(ChangeCase):
    def expire(self, change):
        self.manage("renew", change, ttl_seconds=0.05)
        eventually(lambda: self.intent_of(change)["status"] == "expired", "the change has expired")

    def test_queue_and_declare_start_changes_that_get_and_list_workspace_show(self):
        self.finish(self.start("b.txt"))
        claim(self.client, "cy", "c.txt")
        changes = [self.client.call("manage_change_intent", action=action, scope=["a.txt"], intent=action)
                   for action in ("declare", "queue")]
        listed = self.client.call("manage_change_intent", action="list_workspace")["changes"]
        self.assertEqual({change["intent_id"]: change["status"] for change in listed},
                         {changes[0]["intent_id"]: "active", changes[1]["intent_id"]: "queued"})
        self.assert_fields(self.manage("get", changes[0]), intent="declare", root=str(self.root))

    def test_an_action_needs_a_known_change(self):
        for action in ("promote", "check", "get", "renew", "recover", "clear"):
            with self.subTest(action):
                with self.assert_refused("invalid_argument", "intent_id"):
                    self.client.call("manage_change_intent", action=action)
                with self.assert_refused("not_found"):
                    self.manage(action, {"intent_id": "unknown"})

    def test_check_changes_nothing(self):
        change = self.start("a.txt")
        self.assert_fields(self.manage("check", change), status="accepted", intent_cleared=False,
                           receipt=None)
        self.touch("b.txt")
        self.assert_sorted(self.manage("check", change), unexpected=["b.txt"])
        self.assertEqual(self.intent_of(change)["status"], "active")
        self.assertEqual(self.client.call("get_relevant_memory", scope=["."])["records"], [])

    def test_renew_starts_the_time_again(self):
        change = self.start("a.txt", ttl_seconds=600)
        first = self.intent_of(change)["expiresAt"]
        eventually(lambda: self.manage("renew", change)["expires_at"] > first, "the expiry has moved")
        self.assertEqual(self.intent_of(change)["maxAutoExpireMinutes"], 10)

    def test_clear_frees_the_files_and_lists_the_edits_left_behind(self):
        change = self.start("a.txt", "b.txt")
        waiter = claim(self.client, "bo", "a.txt")
        self.write({"a.txt": "half done\n"})
        self.assert_fields(self.manage("clear", change), status="cancelled", edited_files=["a.txt"])
        self.assertEqual(ids(self.client.call("file_intent_list", status="active")["intents"]),
                         [waiter["id"]])
        self.assertEqual(self.repository.read("a.txt"), "half done\n")

    def test_a_working_owners_change_is_not_anothers_to_take_or_clear(self):
        change = self.start("a.txt", agent="ada")
        for action in ("recover", "clear"):
            with self.subTest(action), self.assert_refused("not_owner"):
                self.manage(action, change, agent="bo")

    def test_an_expired_change_is_recovered_once_with_its_scope_and_baseline(self):
        change = self.start("a.txt", "b.txt", agent="ada")
        self.touch("a.txt")
        self.expire(change)
        self.assertIn("recover", self.finish(change)["next_step"])
        heir = self.manage("recover", change, agent="bo", ttl_seconds=600)
        self.assert_fields(heir, status="active", agent="bo", scope=change["scope"], edited_files=["a.txt"])
        self.assertNotEqual(heir["intent_id"], change["intent_id"])
        with self.assert_refused("wrong_state"):
            self.manage("recover", change, agent="cy")
        self.assert_sorted(self.finish(heir), own=["a.txt"])
        records = self.client.call("get_relevant_memory", scope=["a.txt"])["records"]
        self.assertEqual(sorted(record["type"] for record in records), ["decision", "incident"])

    def test_a_recovered_change_queues_anew(self):
        change = self.start("a.txt")
        self.expire(change)
        claim(self.client, "bo", "a.txt")
        self.assert_fields(self.manage("recover", change, ttl_seconds=600), status="queued",
                           edit_allowed=False)


class HelpTest(ChangeCase):
    def test_each_topic_has_a_short_guide(self):
        topics = self.client.call("help")["topics"]
        self.assertLessEqual({"change_control", "file_intents", "plans", "memory"}, set(topics))
        self.assertEqual(self.client.call("help", topic="cookery")["topics"], topics)
        for topic in topics:
            with self.subTest(topic):
                self.assertIn(len(self.client.call("help", topic=topic)["guide"]), range(100, 4000))


class ProgressTest(FreshRepositoryCase):
    """Only slow work is reported, so the server gets a git that dawdles once."""

    def setUp(self):
        super().setUp()
        git = self.repository.sandbox / "git"
        git.write_text(f'#!/bin/sh\n[ -e "$0.slow" ] && rm -f "$0.slow" && sleep 0.4\n'
                       f'exec {shutil.which("git")} "$@"\n')
        git.chmod(0o755)
        self.server = self.serve({"PATH": f"{git.parent}:{self.repository.environment['PATH']}"})
        git.with_suffix(".slow").touch()

    def analysis(self, **meta):
        return request("analysis", "tools/call", name="analyze_repository", arguments={}, _meta=meta)

    def assert_progress_then_reply(self, messages, token):
        *notifications, reply = messages
        self.assertEqual(tool_result_of(reply)["languages"]["typescript"], 1)
        self.assertEqual([message["method"] for message in notifications], ["notifications/progress"])
        progress = notifications[0]["params"]
        self.assertEqual((progress["progressToken"], progress["progress"], progress["total"]), (token, 1, 1))

    def test_on_stdio(self):
        client = self.connect()
        client.send(self.analysis(progressToken=7))
        messages = [client.receive()]
        while "id" not in messages[-1]:
            messages.append(client.receive())
        self.assert_progress_then_reply(messages, 7)

    def test_on_http(self):
        with self.server.client() as client:
            response = client.post(self.analysis(progressToken="seven"))
        self.assertEqual(response.headers["Content-Type"], "text/event-stream")
        events = [json.loads(line[5:]) for line in response.body.splitlines() if line.startswith(b"data:")]
        self.assert_progress_then_reply(events, "seven")

    def test_none_is_sent_without_a_token(self):
        client = self.connect()
        client.send(self.analysis())
        self.assertEqual(client.receive().get("id"), "analysis")
