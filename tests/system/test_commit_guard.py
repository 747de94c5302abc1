"""The pre-commit hook that `dibs init` installs."""

from support.agent_clients import CLIENTS, Gemini
from support.cases import claim
from support.guards import GuardCase, SharedGuardCase, git

COMMIT_ALL = "git add --all && git commit --quiet --message=Edit"


class CommitChecks:
    def commit(self, *arguments, directory=None, **variables):
        """As a person does, in a terminal."""
        arguments = ("commit", "--quiet", "--message=Edit", *(arguments or ["--all"]))
        return git(self.repository, *arguments, directory=directory, variables=variables)

    def assert_commits(self, finished):
        self.assertEqual((finished.returncode, finished.stderr), (0, ""))

    def assert_stopped(self, finished, *words):
        self.assertEqual(finished.returncode, 1, finished)
        for word in ("DIBS_GUARD=off", *words):
            self.assertIn(word, finished.stderr)

    def assert_agent_commits(self, agent, command=COMMIT_ALL):
        outcome = agent.shell(command)
        self.assertEqual(outcome.status, 0, outcome)


class CommitGuardTest(CommitChecks, SharedGuardCase):
    def test_each_client_commits_its_own_files_and_no_others(self):
        self.ada.edit("a.txt")
        for kind in CLIENTS:
            with self.subTest(client=kind.name):
                agent, own = self.agent(kind), f"{kind.name}.txt"
                agent.edit(own)
                refused = agent.shell(COMMIT_ALL)
                self.assertTrue(refused.denied if kind is Gemini else refused.status == 1, refused)
                self.assertIn("a.txt", refused.told + refused.output)
                self.assertNotIn(own, refused.told + refused.output)
                self.git("restore", "--staged", "a.txt")
                self.assert_agent_commits(agent, f"git add {own} && git commit --message=Mine")

    def test_a_person_is_refused_until_the_turn_ends(self):
        self.ada.edit("a.txt")
        self.ada.edit("b.txt")
        self.ada.shell("true")
        self.assert_stopped(self.commit(), "a.txt", "b.txt")
        self.ada.stop()
        self.assert_commits(self.commit())

    def test_a_person_who_means_it_can_commit(self):
        self.ada.edit("a.txt")
        self.assert_commits(self.commit(DIBS_GUARD="off"))

    def test_only_what_the_commit_includes_counts(self):
        self.ada.edit("a.txt")
        self.git("add", "a.txt")
        self.repository.write("b.txt", "changed\n")
        self.assert_commits(self.commit("--", "b.txt"))
        self.assert_stopped(self.commit("--amend"), "a.txt")

    def test_deletions_renames_and_odd_names_count(self):
        self.hold("a.txt", "b.txt", "src/")
        self.git("rm", "--quiet", "a.txt")
        self.git("mv", "b.txt", "moved.txt")
        self.repository.write("src/é \"x\".txt", "new\n")
        self.git("add", "--all")
        self.assert_stopped(self.commit(directory=self.root / "src"), "a.txt", "b.txt", "src/é \"x\".txt")

    def test_a_held_file_is_found_in_a_large_commit(self):
        self.hold("z.txt")
        for path in (*(f"many/{number}" for number in range(1100)), "z.txt"):
            self.repository.write(path, "")
        self.git("add", "--all")
        self.assert_stopped(self.commit(), "z.txt")

    def test_readers_and_waiters_refuse_nothing(self):
        self.hold({"filePath": "a.txt", "intentLevel": 1}, "c.txt")
        claim(self.client, "di", "b.txt", "c.txt")
        self.repository.write("a.txt", "changed\n")
        self.repository.write("b.txt", "changed\n")
        self.assert_commits(self.commit())

    def test_a_holder_in_another_environment_refuses(self):
        self.hold("a.txt", environmentId="trial")
        self.repository.write("a.txt", "changed\n")
        self.assert_stopped(self.commit(), "a.txt", "cy")

    def test_dibs_agent_is_the_committer_whoever_runs_a_command(self):
        self.hold("a.txt")
        self.repository.write("a.txt", "changed\n")
        self.ada.edit("b.txt")
        self.assert_stopped(self.commit("a.txt", DIBS_AGENT="di"), "a.txt")
        with self.ada.running("make"):
            self.assert_stopped(self.commit(DIBS_AGENT="cy"), "b.txt")
        self.assert_commits(self.commit("a.txt", DIBS_AGENT="cy"))

    def test_an_agent_commits_what_it_holds_under_any_name(self):
        claim(self.ada, "any name", "a.txt")
        self.ada.edit("a.txt")
        self.ada.shell("dibs claim b.txt --as script && echo more >> b.txt")
        self.assert_agent_commits(self.ada)

    def test_any_running_command_may_be_the_committer(self):
        self.ada.edit("a.txt")
        with self.ada.running("./release.sh"):
            self.assert_commits(self.commit())

    def test_a_command_that_speaks_of_committing_rules_out_the_others(self):
        self.ada.edit("a.txt")
        with self.ada.running("make"):
            self.assertEqual(self.bo.shell(COMMIT_ALL).status, 1)

    def test_a_sub_agents_file_stops_its_sibling_but_not_its_launcher(self):
        self.ada.sub_agent().edit("a.txt")
        self.assertEqual(self.ada.sub_agent().shell(COMMIT_ALL).status, 1)
        self.assert_agent_commits(self.ada)

    def test_control_characters_do_not_reach_the_terminal(self):
        self.hold("a.txt", description="Tidy\x1b[2J")
        self.repository.write("a.txt", "changed\n")
        refused = self.commit()
        self.assert_stopped(refused, "Tidy")
        self.assertNotIn("\x1b", refused.stderr)


class BranchesTest(CommitChecks, GuardCase):
    def branch_that_changes(self, path):
        other = self.worktree("other")
        (other / path).write_text("theirs\n")
        self.assert_commits(self.commit(directory=other))

    def test_only_holders_in_this_worktree_count(self):
        self.hold("a.txt")
        self.branch_that_changes("a.txt")
        other = self.repository.sandbox / "other"
        self.agent(project=other).edit("b.txt")
        self.assert_stopped(self.commit(directory=other), "b.txt")

    def test_a_commit_in_another_worktree_rules_out_nobody(self):
        self.ada.edit("a.txt")
        with self.agent(project=self.worktree("other")).running("git commit"), self.ada.running("./save.sh"):
            self.assert_commits(self.commit())

    def test_files_that_a_merge_brings_in_pass_and_no_others(self):
        self.branch_that_changes("a.txt")
        self.hold("a.txt")
        self.git("merge", "--no-ff", "--no-commit", "other")
        self.ada.edit("b.txt")
        refused = self.commit()
        self.assert_stopped(refused, "b.txt")
        self.assertNotIn("a.txt", refused.stderr)
        self.assert_commits(self.commit("--no-edit"))

    def test_files_that_a_squashed_merge_brings_in_pass(self):
        self.branch_that_changes("a.txt")
        self.hold("a.txt")
        self.git("merge", "--squash", "other")
        self.assert_commits(self.commit())

    def test_the_guard_starts_the_server(self):
        self.ada.edit("a.txt")
        self.restart()
        self.assert_stopped(self.commit(), "a.txt")
