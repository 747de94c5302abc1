"""What counts as changed, whatever git is asked to do meanwhile."""

import os
import shutil

from support.changes import ChangeCase, write


class EditTest(ChangeCase):
    def test_an_empty_patch_is_accepted(self):
        verdict = self.finish(self.start("a.txt"))
        self.assert_sorted(verdict)
        self.assertIn("receipt", verdict)

    def test_an_edit_that_is_undone_is_none(self):
        change = self.start("a.txt")
        self.commit({"b.txt": "stray\n"})
        self.write({"b.txt": "b\n"})
        self.assert_sorted(self.finish(change))

    def test_commits_made_meanwhile_hide_nothing(self):
        change = self.start("a.txt")
        self.commit({"a.txt": "edited\n", "b.txt": "stray\n"})
        self.commit({"c.txt": None})
        self.assert_sorted(self.finish(change), own=["a.txt"], unexpected=["b.txt", "c.txt"])

    def test_edits_from_before_the_start_are_in_the_baseline(self):
        self.write({"b.txt": "draft\n", "c.txt": None, "new.txt": "draft\n"})
        change = self.start("a.txt")
        self.assert_sorted(self.manage("check", change))
        self.commit()
        self.assert_sorted(self.manage("check", change))
        self.write({"b.txt": "b\n", "new.txt": None})
        self.assert_sorted(self.finish(change), unexpected=["b.txt", "new.txt"])

    def test_the_baseline_survives_an_amend_a_collection_and_a_restart(self):
        self.write({"draft.py": "value = 1\nother = 2\n", "user.py": "from draft import value\n"})
        change = self.start("a.txt", "draft.py")
        self.touch("a.txt", "b.txt")
        self.git("commit", "--all", "--amend", "--message=Amended")
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "--prune=now")
        self.restart()
        self.assert_sorted(self.manage("check", change), own=["a.txt"], unexpected=["b.txt"])
        self.write({"b.txt": "b\n", "draft.py": "other = 2\n"})
        verdict = self.finish(change)
        self.assert_blocks(verdict, "broken_reference", "user.py")
        self.assertEqual(verdict["lines_changed"], 2)

    def test_a_rename_counts_as_both_paths(self):
        change = self.start("a.txt", "y.txt")
        self.git("mv", "a.txt", "x.txt")
        self.git("mv", "b.txt", "y.txt")
        self.assert_sorted(self.finish(change), own=["a.txt", "y.txt"], unexpected=["b.txt", "x.txt"])

    def test_a_change_of_mode_counts(self):
        change = self.start("a.txt")
        (self.root / "b.txt").chmod(0o755)
        self.assert_sorted(self.finish(change), unexpected=["b.txt"])

    def test_a_file_may_become_a_directory(self):
        change = self.start("a.txt")
        self.write({"b.txt": None, "b.txt/inner": "b\n"})
        self.assert_sorted(self.finish(change), unexpected=["b.txt", "b.txt/inner"])

    def test_the_index_does_not_count(self):
        change = self.start("a.txt")
        self.write({"b.txt": "staged\n"})
        self.git("add", "b.txt")
        self.write({"b.txt": "b\n"})
        self.git("rm", "--cached", "c.txt")
        self.assert_sorted(self.finish(change))

    def test_untracked_files_count_unless_they_are_ignored_at_the_end(self):
        self.write({"old.log": "before\n"})
        change = self.start(".gitignore")
        self.write({"deep/new.log": "new\n", "old.log": "after\n"})
        self.assert_sorted(self.manage("check", change), unexpected=["deep/new.log", "old.log"])
        self.write({".gitignore": "*.log\n"})
        self.assert_sorted(self.finish(change), own=[".gitignore"])

    def test_ignoring_a_tracked_file_hides_nothing(self):
        change = self.start(".gitignore")
        self.write({".gitignore": "b.txt\n", "b.txt": "stray\n"})
        self.assert_sorted(self.finish(change), own=[".gitignore"], unexpected=["b.txt"])

    def test_a_symlink_is_its_target_text_and_is_not_followed(self):
        write(self.repository.sandbox, {"outside.py": "a = 1\n"})
        for name, target in (("out.py", "../outside.py"), ("moved", "a.txt")):
            (self.root / name).symlink_to(target)
        self.commit()
        change = self.start("loop.py")
        write(self.repository.sandbox, {"outside.py": "def (\n"})
        (self.root / "moved").unlink()
        for name, target in (("moved", "b.txt"), ("loop.py", "loop.py"), ("up", "..")):
            (self.root / name).symlink_to(target)
        self.assert_sorted(self.finish(change), own=["loop.py"], unexpected=["moved", "up"])

    def test_a_named_pipe_stalls_nothing(self):
        change = self.start("shop/")
        os.mkfifo(self.root / "shop/pipe.py")
        self.assert_passes(self.finish(change))

    def test_a_submodule_is_one_path(self):
        library = self.new_repository().root
        self.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
        self.commit()
        change = self.start("a.txt")
        self.assert_sorted(self.manage("check", change))
        self.touch("lib/a.txt")
        self.assert_sorted(self.manage("check", change), unexpected=["lib"])
        self.commit(directory=self.root / "lib")
        self.assert_sorted(self.finish(change), unexpected=["lib"])

    def test_files_outside_a_sparse_checkout_are_not_deleted(self):
        self.commit({"app/main.py": "import shop\n"})
        change = self.start("app/")
        self.git("sparse-checkout", "set", "app")
        self.assertFalse((self.root / "shop").exists())
        self.write({"app/main.py": "from shop.tax import rate\n"})
        self.assert_sorted(self.manage("check", change), own=["app/main.py"])
        self.write({"shop/tax.py": "rate = 3\n"})
        self.assert_sorted(self.finish(change), own=["app/main.py"], unexpected=["shop/tax.py"])

    def test_index_flags_hide_nothing(self):
        change = self.start("a.txt")
        self.git("update-index", "--assume-unchanged", "b.txt")
        self.git("update-index", "--skip-worktree", "c.txt")
        self.touch("b.txt", "c.txt")
        self.assert_sorted(self.finish(change), unexpected=["b.txt", "c.txt"])

    def test_a_repository_with_no_commit(self):
        self.git("update-ref", "-d", "HEAD")
        (self.root / ".git/index").unlink()
        change = self.start("a.txt")
        self.touch("a.txt")
        self.assert_sorted(self.manage("check", change), own=["a.txt"])
        self.commit({"b.txt": "stray\n"})
        self.assert_sorted(self.finish(change), own=["a.txt"], unexpected=["b.txt"])

    def test_edits_that_keep_the_size_and_the_time_are_seen(self):
        file = self.root / "b.txt"
        times = file.stat()
        change = self.start("a.txt")
        for text in ("x\n", "b\n", "y\n", "b\n", "z\n"):
            file.write_text(text)
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
            self.assert_sorted(self.manage("check", change), unexpected=[] if text == "b\n" else ["b.txt"])

    def test_line_ends_that_git_converts_are_no_edit(self):
        self.commit({".gitattributes": "*.txt text eol=crlf\n"})
        change = self.start("a.txt")
        self.write({"b.txt": None})
        self.git("checkout", "b.txt")
        self.assertEqual((self.root / "b.txt").read_bytes(), b"b\r\n")
        self.assert_sorted(self.finish(change))

    def test_odd_file_names(self):
        names = sorted(["with space.py", "new\nline.py", '"quoted".py', "-dash.py", ":colon.py", "tab\t.py",
                        "naïve 日本.py", "[id].py", "star*.py", "back\\slash.py"])
        change = self.start("odd/")
        self.write({path: "a = 1\n" for name in names for path in (name, f"odd/{name}")})
        own = [f"odd/{name}" for name in names]
        self.assert_sorted(self.manage("check", change), own=own, unexpected=names)
        self.commit()
        self.assert_sorted(self.finish(change), own=own, unexpected=names)

    def test_a_name_that_is_not_utf_8(self):
        change = self.start("a.txt")
        self.write({os.fsdecode(b"caf\xe9.py"): "a = 1\n"})
        (stray,) = self.finish(change)["scope_check"]["unexpected_files"]
        self.assertRegex(stray, r"^caf.+\.py$")

    def test_dibs_changes_no_file_index_ref_or_stash(self):
        self.touch("a.txt")
        self.git("stash")
        self.write({"b.txt": "staged\n"})
        self.git("add", "b.txt")
        self.write({"c.txt": "unstaged\n", "new.py": "open('ran', 'w')\n"})

        def contents():
            return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in self.root.rglob("*")
                    if file.is_file() and not file.is_relative_to(self.store)}

        before = contents()
        self.client.call("analyze_repository")
        self.assert_sorted(self.finish(self.start(".")))
        self.manage("clear", self.start("b.txt"))
        self.assertEqual(contents(), before)


class IncomingCommitTest(ChangeCase):
    """Someone else has edited b.txt in the origin, and the change has committed an edit of a.txt."""

    def setUp(self):
        super().setUp()
        self.origin = self.repository.sandbox / "origin"
        self.git("clone", str(self.root), str(self.origin))
        self.git("remote", "add", "origin", str(self.origin))
        self.commit({"b.txt": "theirs\n", "theirs.py": "def (\n"}, self.origin)
        self.change = self.start("a.txt")

    def check_that_only_own_commits_count(self, *command):
        self.commit({"a.txt": "mine\n", "c.txt": "stray\n"})
        self.git("fetch", "origin")
        self.git(*command)
        self.assert_sorted(self.manage("check", self.change), own=["a.txt"], unexpected=["c.txt"])
        self.commit({"c.txt": "c\n"})
        self.assert_sorted(self.finish(self.change), own=["a.txt"])

    def test_a_merge(self):
        self.check_that_only_own_commits_count("merge", "--no-edit", "origin/main")

    def test_a_rebase(self):
        self.check_that_only_own_commits_count("rebase", "origin/main")

    def test_a_pull_that_merges(self):
        self.check_that_only_own_commits_count("pull", "--no-rebase", "--no-edit", "origin", "main")

    def test_a_pull_that_rebases(self):
        self.check_that_only_own_commits_count("pull", "--rebase", "origin", "main")

    def test_a_fast_forward_and_then_a_stray_edit_of_what_it_brought(self):
        self.touch("a.txt")
        self.git("pull", "--ff-only", "origin", "main")
        self.assert_sorted(self.manage("check", self.change), own=["a.txt"])
        self.touch("b.txt")
        self.assert_sorted(self.finish(self.change), own=["a.txt"], unexpected=["b.txt"])

    def test_a_rebase_with_uncommitted_edits(self):
        self.touch("a.txt", "c.txt")
        self.git("pull", "--rebase", "--autostash", "origin", "main")
        self.assert_sorted(self.finish(self.change), own=["a.txt"], unexpected=["c.txt"])

    def test_their_lines_in_a_file_that_both_have_edited_are_not_this_changes(self):
        self.start("shop/tax.py", intent_id=self.change["intent_id"])
        source = self.repository.read("shop/tax.py")
        self.commit({"shop/tax.py": "import shop.absent\n" + source}, self.origin)
        self.commit({"shop/tax.py": source + "# Mine.\n"})
        self.git("pull", "--no-rebase", "--no-edit", "origin", "main")
        self.assert_fields(self.finish(self.change), status="accepted", findings=[], lines_changed=1)

    def test_a_switch(self):
        self.touch("a.txt")
        self.git("fetch", "origin")
        self.git("switch", "--create", "theirs", "origin/main")
        self.assert_sorted(self.finish(self.change), own=["a.txt"])

    def test_an_own_commit_counts_after_a_detour_through_a_branch(self):
        self.git("switch", "--create", "side")
        self.commit({"c.txt": "stray\n"})
        self.git("switch", "main")
        self.git("merge", "side")
        self.assert_sorted(self.finish(self.change), unexpected=["c.txt"])

    def test_an_own_commit_counts_after_a_push(self):
        self.commit({"c.txt": "stray\n"})
        self.git("push", "origin", "main:review")
        self.git("pull", "--no-rebase", "--no-edit", "origin", "main")
        self.assert_sorted(self.finish(self.change), unexpected=["c.txt"])


class LinkedWorktreeTest(ChangeCase):
    def setUp(self):
        super().setUp()
        self.linked = self.repository.sandbox / "linked"
        self.git("worktree", "add", str(self.linked))

    def test_a_change_remembers_its_root(self):
        change = self.start("a.txt", root=str(self.linked))
        self.touch("b.txt")
        write(self.linked, {"a.txt": "edited\n"})
        self.assert_sorted(self.finish(change), own=["a.txt"])

    def test_the_root_defaults_to_the_callers_worktree(self):
        client = self.connect(self.linked / "shop")
        change = client.call("start_controlled_change", scope=["a.txt"], intent="Edit")
        write(self.linked, {"c.txt": "stray\n"})
        self.assert_sorted(self.finish(change), unexpected=["c.txt"])

    def test_worktrees_share_one_queue(self):
        self.start("a.txt")
        self.assertEqual(self.start("a.txt", root=str(self.linked))["status"], "queued")

    def test_a_claim_in_another_worktree_excuses_nothing(self):
        change = self.start("a.txt")
        self.start("b.txt", root=str(self.linked))
        self.touch("b.txt")
        self.assert_sorted(self.finish(change), unexpected=["b.txt"])

    def test_a_commit_merged_from_another_worktree_is_not_this_changes(self):
        change = self.start("a.txt")
        self.commit({"b.txt": "theirs\n"}, self.linked)
        self.git("merge", "linked")
        self.assert_sorted(self.finish(change))

    def test_a_change_whose_worktree_is_gone_can_be_cleared(self):
        change = self.start("a.txt", root=str(self.linked))
        shutil.rmtree(self.linked)
        self.assertEqual(self.manage("clear", change)["status"], "cancelled")

    def test_any_other_root_is_refused(self):
        for root in (self.repository.sandbox, self.root / "shop", self.root / "absent",
                     self.new_repository().root):
            with self.subTest(root), self.assert_refused("invalid_argument", "root"):
                self.start("a.txt", root=str(root))
