"""`behind`: a file's last edit sits unmerged in another worktree."""

import shutil

from support.agent_clients import Gemini
from support.cases import claim, complete
from support.guards import LINES, GuardCase


class HandoverTest(GuardCase):
    """An agent has changed a.txt in the worktree `other`, and let go of it. `client` is in the main one."""

    def setUp(self):
        super().setUp()
        self.other = self.worktree("other")
        self.writer = self.connect(self.other)
        held = claim(self.writer, "di", "a.txt", "b.txt", "src/")
        (self.other / "a.txt").write_text(LINES.replace("line 2\n", "theirs\n"))
        self.edit = {"filePath": "a.txt", "agent": "di", "worktree": str(self.other), "branch": "other"}
        complete(self.writer, held)

    def behind(self, path="a.txt", client=None):
        grant = claim(client or self.client, "cy", path)
        complete(client or self.client, grant)
        return grant.get("behind", [])

    def commit(self, directory):
        self.git("commit", "--quiet", "--all", "--message=Edit", directory=directory)

    def test_a_grant_is_behind_until_the_edit_is_merged(self):
        grant = self.hold("a.txt", "b.txt")
        self.assertEqual((grant["canProceed"], grant["behind"]), (True, [self.edit]))
        self.assertIn("merge", grant["message"])
        complete(self.client, grant)
        self.assertEqual(self.behind(client=self.writer), [])
        self.commit(self.other)
        self.assertEqual([edit["filePath"] for edit in self.behind()], ["a.txt"])
        self.git("merge", "other")
        self.assertEqual(self.behind(), [])

    def test_a_grant_from_the_queue_is_behind(self):
        held = claim(self.writer, "di", "a.txt")
        waiter = self.hold("a.txt")
        self.assertNotIn("behind", waiter)
        wait = self.client.start_call("file_intent_wait", id=waiter["id"])
        complete(self.writer, held)
        self.assertEqual(self.client.reply_to(wait)["result"]["structuredContent"]["behind"], [self.edit])
        self.assertEqual(self.client.call("file_intent_get", id=waiter["id"])["behind"], [self.edit])

    def test_a_controlled_change_is_behind(self):
        change = self.client.call("start_controlled_change", scope=["a.txt"], intent="Edit")
        self.assertEqual(change["behind"], [self.edit])
        self.assertIn("merge", change["next_step"])

    def test_the_edit_guard_passes_and_says_so_once(self):
        for agent in (self.ada, self.agent(Gemini)):
            self.assert_passes(agent.edit("a.txt"), told="behind.*di.*a.txt")
            self.assert_passes(agent.edit("a.txt"))
            agent.stop()

    def test_an_automatic_claim_in_the_main_worktree_is_handed_over_too(self):
        agent = self.agent(DIBS_AGENT="ada")
        agent.edit("c.txt")
        agent.stop()
        edit = {"filePath": "c.txt", "agent": "ada", "worktree": str(self.root), "branch": "main"}
        self.assertEqual(self.behind("c.txt", self.writer), [edit])

    def test_patterns_find_new_and_deleted_files_but_none_that_nobody_held(self):
        (self.other / "src/new.txt").write_text("new\n")
        (self.other / "src/app.txt").unlink()
        (self.other / "c.txt").write_text("unclaimed\n")
        self.assertEqual(sorted(edit["filePath"] for edit in self.behind("**/*.txt")),
                         ["a.txt", "src/app.txt", "src/new.txt"])

    def test_a_squashed_edit_is_merged_even_when_its_lines_change_again(self):
        self.repository.write("a.txt", LINES.replace("line 19\n", "ours\n"))
        self.commit(self.root)
        self.commit(self.other)
        self.assertEqual(self.behind(), [self.edit])
        self.git("merge", "--squash", "other")
        self.assertEqual(self.behind(), [])
        self.commit(self.root)
        self.repository.write("a.txt", self.repository.read("a.txt").replace("theirs", "ours again"))
        self.assertEqual(self.behind(), [])

    def test_an_edit_that_was_undone_leaves_nobody_behind(self):
        self.git("restore", "a.txt", directory=self.other)
        self.repository.write("a.txt", "ours\n")
        self.assertEqual(self.behind(), [])

    def test_it_outlasts_a_restart_and_the_worktree_and_ends_with_the_branch(self):
        self.commit(self.other)
        self.restart()
        self.assertEqual(self.behind(), [self.edit])
        self.git("worktree", "remove", str(self.other))
        self.assertEqual(self.behind(), [self.edit])
        self.git("branch", "-D", "other")
        self.assertEqual(self.behind(), [])

    def test_an_uncommitted_edit_goes_with_its_folder(self):
        shutil.rmtree(self.other)
        self.assertEqual(self.behind(), [])

    def test_it_outlasts_a_switch_to_another_branch_in_that_worktree(self):
        self.commit(self.other)
        self.git("switch", "--quiet", "--create", "next", "main", directory=self.other)
        complete(self.writer, claim(self.writer, "di", "c.txt"))
        self.assertEqual(self.behind(), [self.edit])

    def test_a_detached_worktree_has_no_branch(self):
        self.git("switch", "--quiet", "--detach", directory=self.other)
        del self.edit["branch"]
        self.assertEqual(self.behind(), [self.edit])
