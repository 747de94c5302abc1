"""Shell commands that change files which other agents hold."""

from concurrent.futures import ThreadPoolExecutor

from support.agent_clients import Codex, patch_of
from support.cases import claim
from support.guards import SharedGuardCase


class ShellWriteTest(SharedGuardCase):
    def setUp(self):
        super().setUp()
        # Incidents outlive a test, so each has a file of its own.
        self.file = f"src/{self._testMethodName}.txt"
        self.repository.write(self.file, "first\n")
        self.overwrite = f"echo more >> {self.file}"

    def incidents(self):
        records = self.client.call("get_relevant_memory", scope=[self.file])["records"]
        return [record for record in records if record["type"] == "incident"]

    def start(self):
        return self.bo.call("start_controlled_change", scope=["b.txt"], intent="Edit")

    def finish(self, change, **arguments):
        return self.bo.call("finish_controlled_change", intent_id=change["intent_id"], **arguments)

    def assert_told_without_blame(self, outcome):
        self.assert_passes(outcome, told=self.file)
        self.assertEqual(self.incidents(), [])

    def test_each_client_is_told_at_once(self):
        for kind in self.each_client():
            with self.subTest(client=kind.name):
                self.hold(self.file, description="Rewrite it")
                outcome = self.agent(kind).shell(self.overwrite)
                self.assert_passes(outcome, told=f"{self.file}.*cy.*Rewrite it")

    def test_other_commands_pass_in_silence_and_claim_nothing(self):
        self.ada.edit(self.file)
        self.hold({"filePath": "a.txt", "intentLevel": 1})
        self.bo.edit("b.txt")
        self.assert_passes(self.bo.shell(f"cat {self.file} | tee a.txt b.txt c.txt"))
        self.assertEqual(self.held_files(), ["a.txt", "b.txt", self.file])

    def test_every_kind_of_change_is_seen(self):
        self.hold("src/")
        for command, path in (("printf 'APP\\n' > src/app.txt", "src/app.txt"),
                              ("sed -i s/APP/app/ src/app.txt", "src/app.txt"),
                              ("echo new > src/new.txt", "src/new.txt"),
                              ("rm src/app.txt", "src/app.txt"),
                              (f"{self.overwrite}; exit 3", self.file)):
            with self.subTest(command=command):
                self.assert_passes(self.bo.shell(command), told=path)
        self.assert_passes(self.bo.shell("echo more > src/debug.log"))

    def test_a_file_that_ends_as_it_began_has_not_changed(self):
        self.ada.edit(self.file)
        for command in (f"touch {self.file}", f"cp {self.file} copy && mv copy {self.file}"):
            self.assert_passes(self.bo.shell(command))
        self.assertEqual(self.incidents(), [])

    def test_a_lone_writer_causes_an_incident_and_its_finish_counts_the_file(self):
        change = self.start()
        self.ada.edit(self.file)
        self.assert_passes(self.bo.shell(self.overwrite), told="incident")
        self.assertEqual(len(self.incidents()), 1)
        self.restart()
        verdict = self.finish(change)
        self.assertEqual(verdict["status"], "violated")
        self.assertEqual(verdict["scope_check"]["unexpected_files"], [self.file])
        self.assertEqual(self.finish(change, not_mine=[self.file])["status"], "accepted")

    def test_a_holder_that_claimed_through_the_tools_has_hooks_too(self):
        claim(self.ada, "ada", self.file)
        self.bo.shell(self.overwrite)
        self.assertEqual(len(self.incidents()), 1)

    def test_a_holder_without_hooks_may_have_made_the_change(self):
        change = self.start()
        self.hold(self.file)
        self.assert_told_without_blame(self.bo.shell(self.overwrite))
        self.assertEqual(self.finish(change)["scope_check"]["external_files"], [self.file])

    def test_nobody_is_blamed_if_the_holder_edited_meanwhile(self):
        self.ada.edit(self.file)
        with self.bo.running("make") as outcome:
            self.ada.edit(self.file)
        self.assert_told_without_blame(outcome)

    def test_nobody_is_blamed_if_the_holders_edit_was_under_way(self):
        edit = self.ada.tool_fields(*self.ada.edit_call(self.root / self.file))
        self.ada.fire(self.ada.before_tool, **edit)
        with ThreadPoolExecutor(1) as pool, self.bo.running("make") as outcome:
            self.repository.write(self.file, "edited\n")
            pool.submit(self.ada.fire, self.ada.after_tool, **edit)
        self.assert_told_without_blame(outcome)

    def test_nobody_is_blamed_if_a_third_agent_ran_a_command_meanwhile(self):
        self.ada.edit(self.file)
        with self.bo.running("make") as outcome:
            inner = self.agent().shell(self.overwrite)
        self.assert_told_without_blame(outcome)
        self.assert_told_without_blame(inner)

    def test_a_command_that_never_reported_its_end_stops_counting_with_the_turn(self):
        self.ada.edit(self.file)
        third = self.agent()
        third.fire(third.before_tool, **third.tool_fields("Bash", {"command": "make"}))
        third.prompt()
        self.assert_passes(self.bo.shell(self.overwrite), told="incident")

    def test_a_sub_agents_command_stops_counting_when_its_launcher_exits(self):
        self.ada.edit(self.file)
        launcher = self.agent()
        helper = launcher.sub_agent()
        self.addCleanup(helper.stop)
        helper.fire(helper.before_tool, **helper.tool_fields("Bash", {"command": "make"}))
        launcher.exit()
        self.assert_passes(self.bo.shell(self.overwrite), told="incident")

    def test_a_command_that_codex_turns_into_a_patch_is_over_with_the_patch(self):
        self.ada.edit(self.file)
        codex, patch = self.agent(Codex), patch_of("Update File: app.txt")
        self.addCleanup(codex.exit)
        command = codex.tool_fields("Bash", {"command": f"cd src && apply_patch <<'EOF'\n{patch}EOF"})
        codex.fire(codex.before_tool, **command)
        edit = codex.tool_fields("apply_patch", {"command": patch})
        for event in (codex.before_tool, codex.after_tool):
            codex.fire(event, **edit, cwd=str(self.root / "src"), parent_tool_use_id=command["tool_use_id"])
        self.assert_passes(self.bo.shell(self.overwrite), told="incident")

    def test_a_launchers_and_its_sub_agents_files_are_not_anothers(self):
        helper = self.ada.sub_agent()
        self.ada.edit("a.txt")
        helper.edit(self.file)
        self.assert_passes(self.ada.shell(self.overwrite))
        self.assert_passes(helper.shell("echo more >> a.txt"))
        self.assert_passes(self.ada.sub_agent().shell(self.overwrite), told=self.file)

    def test_an_automatic_claim_is_watched_only_in_its_worktree(self):
        self.ada.edit("a.txt")
        self.assert_passes(self.agent(project=self.worktree("other")).shell("echo more >> a.txt"))
