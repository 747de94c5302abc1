"""The edit guard, as each client runs it."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from support.agent_clients import Claude, Codex, Cursor, Gemini, VsCode, patch_of
from support.cases import claim, complete, status_of
from support.guards import GuardCase, SharedGuardCase
from support.plans import Plan, task
from support.processes import crash_server

from binary import DIBS


def start(agent, *scope, **arguments):
    arguments = {"scope": list(scope), "intent": "Edit", **arguments}
    return agent.call("start_controlled_change", **arguments)


def at_level(path, level, **entry):
    return {"filePath": path, "intentLevel": level, **entry}


class TableTest(SharedGuardCase):
    def test_files_outside_the_repository_and_ignored_ones_pass_unclaimed(self):
        self.hold("**")
        for path in (self.repository.sandbox / "notes.txt", "../notes.txt", "debug.log", "build/new/out.txt"):
            with self.subTest(path=path):
                self.assert_passes(self.ada.edit(path))
        self.assertEqual(self.held_files(), ["**"])

    def test_a_tracked_file_is_guarded_whatever_gitignore_says(self):
        self.hold("kept.log")
        self.assert_denied(self.ada.edit("kept.log"))

    def test_a_denial_names_the_file_the_holder_the_purpose_and_the_way_to_wait(self):
        self.hold("src/", description="Rename the app")
        self.assert_denied(self.ada.edit("src/new.txt"), "src/new.txt", "cy", "Rename the app",
                           "file_intent_wait")
        self.assertEqual(self.held_files(), ["src/"])

    def test_holders_above_level_1_deny_even_with_sections(self):
        for level in (2, 3, 4):
            with self.subTest(level=level):
                held = self.hold(at_level("a.txt", level, targetSections=["L1-2"]))
                self.assert_denied(self.ada.edit("a.txt"))
                complete(self.client, held)

    def test_readers_and_waiters_deny_nothing(self):
        self.hold(at_level("a.txt", 1), "c.txt")
        self.assertEqual(claim(self.client, "di", "b.txt", "c.txt")["status"], "queued")
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_passes(self.ada.edit("b.txt"))

    def test_a_free_file_is_claimed_once_for_ten_minutes(self):
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_passes(self.ada.edit("a.txt"))
        (intent,) = self.active()
        self.assertEqual(intent["files"], [at_level("a.txt", 3)])
        expires, updated = (datetime.fromisoformat(intent[name]) for name in ("expiresAt", "updatedAt"))
        self.assertEqual(expires - updated, timedelta(minutes=10))
        self.assert_denied(self.bo.edit("a.txt"), intent["claimedBy"])

    def test_an_automatic_claim_is_an_intent_like_any_other(self):
        self.ada.edit("a.txt")
        waiter = self.hold("a.txt")
        self.assertEqual(waiter["status"], "queued")
        self.assert_passes(self.ada.edit("a.txt"))
        self.ada.stop()
        self.assertEqual(status_of(self.client, waiter), "active")
        self.assert_denied(self.ada.edit("a.txt"))

    def test_one_of_many_that_edit_at_once_passes(self):
        agents = [self.agent() for _ in range(8)]
        with ThreadPoolExecutor(len(agents)) as pool:
            outcomes = list(pool.map(lambda agent: agent.edit("a.txt"), agents))
        self.assertEqual(sum(not outcome.denied for outcome in outcomes), 1)

    def test_every_spelling_of_a_held_file_is_denied(self):
        self.hold("src/app.txt", "app/[id]/é.txt")
        (self.root / "link").symlink_to("src")
        (self.root / "alias.log").symlink_to("src/app.txt")
        (self.repository.sandbox / "door").symlink_to(self.root)
        for path in ("src/../src/app.txt", "SRC/App.txt", "link/app.txt", "alias.log", "../door/src/app.txt",
                     "app/[id]/e\u0301.txt"):
            with self.subTest(path=path):
                self.assert_denied(self.ada.edit(path))

    def test_an_agent_that_has_left_the_project_is_still_guarded(self):
        self.hold("a.txt")
        self.assert_denied(self.agent(directory=self.repository.sandbox).edit(self.root / "a.txt"))

    def test_another_environment_denies_in_the_same_worktree(self):
        self.hold("a.txt", environmentId="trial")
        self.assert_denied(self.ada.edit("a.txt"), "cy", "trial")

    def test_control_characters_do_not_reach_the_terminal(self):
        self.hold("*.txt", description="Tidy\x1b[2J\x07\r\x9b\nup")
        outcome = self.ada.edit("odd\x1b[1m.txt")
        self.assert_denied(outcome, "Tidy")
        self.assertNotRegex(outcome.told, "[\x00-\x09\x0b-\x1f\x7f-\x9f]|\nup")


class ClientsTest(SharedGuardCase):
    def test_each_client_claims_and_is_denied(self):
        for kind in self.each_client():
            with self.subTest(client=kind.name):
                self.assert_passes(self.agent(kind).edit("a.txt"))
                self.assert_denied(self.agent(kind).edit("a.txt"), "a.txt", kind.name)

    def test_each_client_frees_its_files_at_a_stop_a_prompt_and_its_exit(self):
        for kind in self.each_client():
            agent = self.agent(kind)
            for end in (agent.stop, agent.prompt, agent.exit)[:3 if kind.exit_event else 2]:
                with self.subTest(client=kind.name, end=end.__name__):
                    self.assert_passes(agent.edit("a.txt"))
                    self.assert_passes(end())
                    self.assertEqual(self.held_files(), [])

    def test_each_client_owns_what_it_claims_through_the_tools(self):
        for kind in self.each_client():
            with self.subTest(client=kind.name):
                agent = self.agent(kind)
                claim(agent, "any name", "a.txt")
                self.assert_passes(agent.edit("a.txt"))
                agent.stop()
                self.assert_denied(self.bo.edit("a.txt"), "any name")

    def test_every_edit_tool_is_guarded(self):
        self.hold("a.txt")
        held, free = str(self.root / "a.txt"), str(self.root / "b.txt")
        for kind, tool, arguments in (
                (Claude, "Write", {"file_path": held}),
                (Claude, "MultiEdit", {"file_path": held}),
                (Claude, "NotebookEdit", {"notebook_path": held}),
                (Cursor, "Delete", {"path": "a.txt"}),
                (Cursor, "StrReplace", {"path": held}),
                (Cursor, "Write", json.dumps({"file_path": held})),
                (Gemini, "replace", {"file_path": held}),
                (VsCode, "create_file", {"filePath": held}),
                (VsCode, "insert_edit_into_file", {"filePath": held}),
                (VsCode, "edit_notebook_file", {"filePath": held}),
                (VsCode, "apply_patch", {"input": patch_of(f"Update File: {held}")}),
                (VsCode, "multi_replace_string_in_file",
                 {"replacements": [{"filePath": free}, {"filePath": held}]})):
            with self.subTest(client=kind.name, tool=tool):
                self.assert_denied(self.agent(kind).use(tool, arguments), "a.txt")
        self.assertEqual(self.held_files(), ["a.txt"])

    def test_tools_that_only_read_pass(self):
        self.hold("a.txt")
        for tool, key in (("read_file", "filePath"), ("list_dir", "path"), ("mcp_other_write", "file_path")):
            self.assert_passes(self.agent(VsCode).use(tool, {key: str(self.root / "a.txt")}))

    def test_a_patch_passes_whole_or_not_at_all(self):
        held = self.hold("a.txt")
        codex = self.agent(Codex)
        for heading in ("Add File", "Update File", "Delete File", "Move to"):
            with self.subTest(heading=heading):
                patch = patch_of("Update File: b.txt", f"{heading}: a.txt \r", "Add File: new.txt")
                self.assert_denied(codex.use("apply_patch", {"command": patch}), "a.txt")
                self.assertEqual(self.held_files(), ["a.txt"])
        complete(self.client, held)
        self.assert_passes(codex.use("apply_patch", {"command": patch}))
        self.assertEqual(self.held_files(), ["a.txt", "b.txt", "new.txt"])

    def test_a_heading_in_a_patchs_added_lines_names_no_file(self):
        self.hold("a.txt")
        patch = "*** Begin Patch\n*** Add File: new.txt\n+*** Update File: a.txt\n*** End Patch\n"
        self.assert_passes(self.agent(Codex).use("apply_patch", {"command": patch}))

    def test_relative_paths_start_where_the_agent_works(self):
        self.hold("src/app.txt")
        for kind in (Codex, Gemini):
            self.assert_denied(self.agent(kind, directory=self.root / "src").edit("app.txt"), "src/app.txt")

    def test_a_patch_that_works_in_a_nested_repository_or_outside_is_guarded(self):
        nested, codex = self.root / "vendor", self.agent(Codex)
        self.git("init", "--quiet", str(nested))
        self.addCleanup(shutil.rmtree, nested)
        self.addCleanup(self.repository.dibs, "stop", directory=nested)
        self.hold("vendor/lib.txt")
        use = codex.tool_fields("apply_patch", {"command": patch_of(f"Add File: {nested / 'lib.txt'}")})
        for directory in (nested, self.repository.sandbox):
            with self.subTest(directory=directory.name):
                self.assert_denied(codex.fire(codex.before_tool, **use, cwd=str(directory)))

    def test_paths_are_read_as_gemini_will_rewrite_them(self):
        self.hold("src/app.txt")
        for path in ("@src/app.txt", "src/%61pp.txt", "app.txt"):
            with self.subTest(path=path):
                self.assert_denied(self.agent(Gemini).use("replace", {"file_path": path, "old_string": "a"}))

    def test_a_hook_may_run_twice(self):
        for kind in (Cursor, VsCode):
            agent = self.agent(kind)
            use = agent.tool_fields(*agent.edit_call(self.root / f"{kind.name}.txt"))
            self.assert_passes(agent.fire(agent.before_tool, **use))
            self.assert_passes(agent.fire(agent.before_tool, **use))
        self.assertEqual(self.held_files(), ["cursor.txt", "vscode.txt"])

    def test_large_content_and_half_a_character_pass(self):
        for content in ("x" * 9_000_000, "cut \ud83d"):
            arguments = {"file_path": str(self.root / "a.txt"), "content": content}
            self.assert_passes(self.ada.use("Write", arguments))
        self.assertEqual(self.held_files(), ["a.txt"])

    def test_deep_nesting_in_another_tools_input_passes(self):
        nested = json.loads('{"a":' * 80 + "1" + "}" * 80)
        self.assert_passes(self.agent(VsCode).use("mcp_other_query", nested))

    def test_input_that_is_no_payload_is_denied_with_the_cause(self):
        for text in ("", "{", "[]"):
            finished = subprocess.run([DIBS, "hook"], input=text, cwd=self.root, text=True,
                                      env=self.repository.environment, capture_output=True)
            self.assertEqual((finished.returncode, finished.stdout), (2, ""))
            self.assertIn("JSON", finished.stderr)


class IdentityTest(SharedGuardCase):
    def test_the_queue_treats_all_an_agents_names_as_one(self):
        self.ada.edit("a.txt")
        for name in ("first", "second"):
            self.assertEqual(claim(self.ada, name, "a.txt")["status"], "active")
        self.assertEqual(claim(self.bo, "third", "a.txt")["status"], "queued")

    def test_a_task_that_it_takes_is_its_own(self):
        Plan(self.client, "plan").create(task("first", files=["a.txt"]))
        Plan(self.ada, "plan").claim_next("worker")
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_denied(self.bo.edit("a.txt"), "worker")

    def test_a_claim_to_read_gives_no_right_to_edit(self):
        claim(self.ada, "ada", at_level("a.txt", 1))
        self.assert_passes(self.bo.edit("a.txt"))
        self.assert_denied(self.ada.edit("a.txt"))

    def test_a_waiter_may_edit_once_it_is_granted(self):
        self.bo.edit("a.txt")
        claim(self.ada, "ada", "a.txt")
        self.assert_denied(self.ada.edit("a.txt"))
        self.bo.stop()
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_denied(self.bo.edit("a.txt"), "ada")

    def test_holders_of_different_sections_both_pass(self):
        claim(self.ada, "ada", at_level("a.txt", 2, targetSections=["L1-5"]))
        claim(self.bo, "bo", at_level("a.txt", 2, targetSections=["L10-15"]))
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_passes(self.bo.edit("a.txt"))

    def test_its_claim_in_another_environment_is_its_own(self):
        claim(self.ada, "ada", "a.txt", environmentId="trial")
        self.assert_passes(self.ada.edit("a.txt"))
        self.assertEqual(self.held_files(), ["a.txt"])

    def test_dibs_agent_names_the_agent_and_makes_claims_in_that_name_its_own(self):
        self.hold("a.txt")
        agent = self.agent(DIBS_AGENT="cy")
        self.assert_passes(agent.edit("a.txt"))
        self.assert_passes(agent.edit("b.txt"))
        self.assertEqual([intent["claimedBy"] for intent in self.active()], ["cy", "cy"])

    def test_a_claim_from_its_shell_does_not_stand_against_it(self):
        self.assertEqual(self.ada.shell("dibs claim a.txt --as script").status, 0)
        self.assert_denied(self.bo.edit("a.txt"), "script")
        self.assert_passes(self.ada.edit("a.txt"))

    def test_its_shell_can_claim_a_file_that_it_has_edited(self):
        self.ada.edit("a.txt")
        self.assertEqual(self.ada.shell("dibs claim a.txt --as script").status, 0)
        self.assertEqual(self.bo.shell("dibs claim a.txt --as other").status, 3)

    def test_a_sub_agents_claim_stands_against_its_siblings_and_not_its_launcher(self):
        for kind, path in ((Claude, "a.txt"), (Codex, "b.txt")):
            launcher = self.agent(kind)
            first, second = launcher.sub_agent(), launcher.sub_agent()
            self.assert_passes(first.edit(path))
            self.assert_denied(second.edit(path))
            self.assert_denied(self.bo.edit(path))
            self.assert_passes(launcher.edit(path))
            first.stop()
            self.assert_passes(second.edit(path))

    def test_a_sub_agents_claim_does_not_queue_its_launcher(self):
        self.ada.sub_agent().edit("a.txt")
        claim(self.ada.sub_agent(), "helper", "b.txt")
        self.assertEqual(claim(self.ada, "ada", "a.txt", "b.txt")["status"], "active")

    def test_siblings_that_share_a_name_and_a_connection_are_told_apart(self):
        first, second = self.ada.sub_agent(), self.ada.sub_agent()
        claim(first, "worker", "a.txt")
        self.assertEqual(claim(second, "worker", "a.txt")["status"], "queued")
        self.assert_passes(first.edit("a.txt"))
        self.assert_denied(second.edit("a.txt"))

    def test_a_sub_agent_may_work_on_after_its_launchers_turn_but_not_its_exit(self):
        self.ada.prompt()
        self.ada.edit("a.txt")
        self.ada.sub_agent().edit("b.txt")
        self.ada.stop()
        self.ada.prompt()
        self.assertEqual(self.held_files(), ["b.txt"])
        self.ada.exit()
        self.assertEqual(self.held_files(), [])

    def test_the_prompt_after_an_interrupt_ends_the_sub_agents_claims_too(self):
        self.ada.prompt()
        self.ada.sub_agent().edit("a.txt")
        self.bo.edit("b.txt")
        self.ada.prompt()
        self.assertEqual(self.held_files(), ["b.txt"])


class ScopeTest(SharedGuardCase):
    def test_an_edit_outside_the_scope_is_denied_until_the_scope_is_widened(self):
        change = start(self.ada, "a.txt")
        self.assert_passes(self.ada.edit("a.txt"))
        self.assert_denied(self.ada.edit("b.txt"), "b.txt", change["intent_id"], "start_controlled_change")
        self.assertEqual(self.held_files(), ["a.txt"])
        start(self.ada, "b.txt", intent_id=change["intent_id"])
        self.assert_passes(self.ada.edit("b.txt"))
        self.assert_passes(self.ada.edit("a.txt"))

    def test_the_scope_comes_after_ignored_files_and_before_its_own_claims(self):
        claim(self.ada, "ada", "b.txt")
        start(self.ada, "a.txt")
        self.assert_passes(self.ada.edit("debug.log"))
        self.assert_denied(self.ada.edit("b.txt"), "scope")

    def test_a_forbidden_file_is_denied(self):
        start(self.ada, scope={"allowed_files": ["*.txt"], "forbidden": ["b.txt"]})
        self.assert_denied(self.ada.edit("b.txt"), "forbidden")

    def test_the_scope_binds_only_its_agent_and_only_until_the_finish(self):
        change = start(self.ada, "a.txt")
        self.assert_passes(self.bo.edit("c.txt"))
        self.assert_denied(self.bo.edit("a.txt"))
        verdict = self.ada.call("finish_controlled_change", intent_id=change["intent_id"])
        self.assertEqual(verdict["status"], "accepted")
        self.assertEqual(verdict["scope_check"]["external_files"], ["c.txt"])
        self.assert_passes(self.ada.edit("b.txt"))

    def test_a_sub_agent_is_bound_by_its_launchers_change_unless_it_has_one(self):
        start(self.ada, "a.txt")
        helper = self.ada.sub_agent()
        self.assert_passes(helper.edit("a.txt"))
        self.assert_denied(helper.edit("b.txt"), "scope")
        start(helper, "b.txt")
        self.assert_passes(helper.edit("b.txt"))
        self.assert_denied(helper.edit("a.txt"), "scope")

    def test_a_sub_agent_can_widen_its_launchers_change_as_the_denial_says(self):
        change = start(self.ada, "a.txt")
        helper = self.ada.sub_agent()
        self.assert_denied(helper.edit("b.txt"), change["intent_id"])
        start(helper, "b.txt", intent_id=change["intent_id"])
        self.assert_passes(helper.edit("b.txt"))
        self.assert_denied(self.ada.edit("c.txt"), "scope")
        verdict = self.ada.call("finish_controlled_change", intent_id=change["intent_id"])
        self.assertEqual(verdict["scope_check"]["actual_changed_files"], ["b.txt"])

    def test_a_start_widens_the_change_of_the_agent_that_the_hooks_identify(self):
        first, second = self.ada.sub_agent(), self.ada.sub_agent()
        change = start(first, "a.txt")
        self.assertEqual(start(first, "a.txt", "b.txt")["intent_id"], change["intent_id"])
        other = start(second, "a.txt", "b.txt", "c.txt")
        self.assertNotEqual(other["intent_id"], change["intent_id"])
        self.assertFalse(other["edit_allowed"])

    def test_a_change_can_start_on_a_file_that_its_agent_has_edited(self):
        self.ada.edit("a.txt")
        self.assertTrue(start(self.ada, "a.txt")["edit_allowed"])

    def test_not_mine_cannot_cover_a_file_that_the_guard_saw_it_edit(self):
        self.ada.edit("b.txt")
        change = start(self.ada, "a.txt")
        self.ada.shell("echo more >> b.txt")
        verdict = self.ada.call("finish_controlled_change", intent_id=change["intent_id"], not_mine=["b.txt"])
        self.assertEqual(verdict["scope_check"]["unexpected_files"], ["b.txt"])


class GivingWayTest(SharedGuardCase):
    def setUp(self):
        super().setUp()
        self.ada.edit("a.txt")
        self.bo.edit("b.txt")
        self.bo.edit("c.txt")

    def test_a_denied_agent_gives_up_just_what_another_was_denied(self):
        self.assertNotIn("gave up", self.ada.edit("b.txt").told)
        self.assert_denied(self.bo.edit("a.txt"), "gave up b.txt")
        self.assertEqual(self.held_files(), ["a.txt", "c.txt"])
        self.assert_passes(self.ada.edit("b.txt"))

    def test_an_agent_that_waits_gives_way(self):
        self.assert_denied(self.ada.edit("b.txt"))
        waiter = claim(self.bo, "bo", "a.txt")
        reply = self.bo.call("file_intent_wait", id=waiter["id"], timeoutSeconds=0.05)
        self.assertIn("gave up b.txt", json.dumps([waiter, reply]))
        self.assert_passes(self.ada.edit("b.txt"))

    def test_an_agent_that_is_already_waiting_gives_way(self):
        arguments = {"id": claim(self.bo, "bo", "a.txt")["id"]}
        self.bo.announce("file_intent_wait", **arguments)
        wait = self.bo.connection.start_call("file_intent_wait", **arguments)
        self.bo.connection.call("file_intent_list")
        self.ada.edit("b.txt")
        self.assertFalse(self.ada.edit("b.txt").denied)
        self.ada.stop()
        self.assertIn("gave up b.txt", json.dumps(self.bo.connection.reply_to(wait)))

    def test_a_denied_agent_gives_way_to_a_waiter(self):
        waiter = claim(self.ada, "ada", "b.txt")
        self.assert_denied(self.bo.edit("a.txt"), "gave up b.txt")
        self.assertEqual(status_of(self.client, waiter), "active")

    def test_claims_made_through_the_tools_are_kept(self):
        claim(self.bo, "bo", "src/")
        self.assert_denied(self.ada.edit("src/app.txt"))
        self.assert_denied(self.bo.edit("a.txt"))
        self.assertIn("src/", self.held_files())


class WorktreesTest(SharedGuardCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.other = cls.shared.sandbox / "other"
        cls.shared.git("worktree", "add", "--quiet", "-b", "other", str(cls.other))

    def tearDown(self):
        self.git("reset", "--quiet", "--hard", directory=self.other)
        super().tearDown()

    def test_in_another_worktree_each_client_passes_and_is_told(self):
        for kind in self.each_client():
            with self.subTest(client=kind.name):
                self.agent(DIBS_AGENT="ada").edit("a.txt")
                self.assert_passes(self.agent(kind, self.other).edit("a.txt"), told="ada.*a.txt")
                self.assert_denied(self.agent(project=self.other).edit("a.txt"), kind.name)

    def test_an_automatic_claim_blocks_no_intent_in_another_worktree(self):
        self.ada.edit("a.txt")
        self.assertEqual(claim(self.connect(self.other), "di", "a.txt")["status"], "active")

    def test_a_default_intent_denies_everywhere_and_another_environments_only_at_home(self):
        self.hold("a.txt")
        self.hold("b.txt", environmentId="trial")
        agent = self.agent(project=self.other)
        self.assert_denied(agent.edit("a.txt"), "cy")
        self.assert_passes(agent.edit("b.txt"), told="cy.*b.txt")

    def test_a_file_belongs_to_the_worktree_that_it_lies_in(self):
        self.assert_passes(self.ada.edit(self.other / "a.txt"))
        self.assert_denied(self.agent(project=self.other).edit("a.txt"))
        self.assertFalse(self.bo.edit("a.txt").denied)

    def test_a_change_follows_an_agent_that_has_entered_a_worktree(self):
        agent = self.agent(directory=self.other)
        change = start(agent, "a.txt")
        self.assert_passes(agent.edit("a.txt"))
        self.assert_denied(agent.edit("b.txt"), "scope")
        verdict = agent.call("finish_controlled_change", intent_id=change["intent_id"])
        self.assertEqual(verdict["scope_check"]["actual_changed_files"], ["a.txt"])


class ServerTest(GuardCase):
    def test_a_worktree_in_an_ignored_folder_is_guarded(self):
        nested = self.worktree("nested", self.root / "build" / "nested")
        self.assert_passes(self.ada.edit(nested / "a.txt"))
        self.assert_denied(self.bo.edit(nested / "a.txt"))

    def test_the_guard_starts_a_server_that_remembers_whose_claims_are_whose(self):
        self.ada.edit("a.txt")
        claim(self.ada, "any name", "b.txt")
        start(self.bo, "c.txt")
        for end_server in (lambda: crash_server(self.root / ".git" / "dibs"), self.restart):
            end_server()
            self.assert_denied(self.agent().edit("a.txt"))
            self.assert_passes(self.ada.edit("a.txt"))
            self.assert_passes(self.ada.edit("b.txt"))
            self.assert_denied(self.bo.edit("src/app.txt"), "scope")
        self.restart()
        self.ada.stop()
        self.assertEqual(self.held_files(), ["b.txt", "c.txt"])

    def test_with_no_answer_only_edits_are_denied(self):
        store = self.repository.sandbox / "not-a-folder"
        store.write_text("")
        for kind in (Claude, Cursor):
            agent = self.agent(kind, DIBS_STORE=str(store))
            self.assert_denied(agent.edit("a.txt"), "not-a-folder", "DIBS_GUARD=off")
            for outcome in (agent.prompt(), agent.shell("true"), agent.stop(), agent.exit()):
                self.assert_passes(outcome)

    def test_dibs_guard_turns_it_off(self):
        self.hold("a.txt")
        for kind in (Claude, Cursor):
            agent = self.agent(kind, DIBS_GUARD="off")
            self.assert_passes(agent.edit("a.txt"))
            self.assert_passes(agent.edit("b.txt"))
        self.assertEqual(self.held_files(), ["a.txt"])
