"""Every way into a repository leads to the same store."""

import stat

from support.cases import FreshRepositoryCase, claim, ids

from mcp_client import StdioClient


class StoreCase(FreshRepositoryCase):
    def claim_from_shell(self, *options, **where):
        self.addCleanup(self.repository.dibs, "stop", *options, **where)
        arguments = {"files": ["a.ts"], "description": "Edit", "claimedBy": "ada"}
        return self.call_from_shell("file_intent_create", arguments, *options, **where)

    def listed(self, *options, **where):
        return ids(self.call_from_shell("file_intent_list", {}, *options, **where)["intents"])

    def assert_private_store(self, store):
        self.assertTrue((store / "lock").is_file(), f"{store} is not a store")
        self.assertEqual(stat.S_IMODE(store.stat().st_mode), 0o700)


class InsideGitTest(StoreCase):
    def test_every_spelling_of_the_repository_finds_the_store_in_its_git_directory(self):
        root, sandbox = self.repository.root, self.repository.sandbox
        self.repository.git("worktree", "add", "--quiet", str(sandbox / "linked"))
        (sandbox / "alias").symlink_to(root)
        (sandbox / "shortcut").symlink_to(root / "src")

        intent = self.claim_from_shell(directory=sandbox / "linked" / "src")
        self.assert_private_store(self.store)
        for directory in (root, root / "src", root / ".git", sandbox / "linked", sandbox / "alias",
                          sandbox / "shortcut"):
            with self.subTest(directory=directory):
                self.assertEqual(self.listed(directory=directory), [intent["id"]])
        self.assertEqual(list(sandbox.rglob(".dibs")), [])

    def test_a_repository_nested_in_another_has_its_own_store(self):
        inner = self.repository.root / "vendor"
        self.repository.git("init", "--quiet", str(inner))
        self.claim_from_shell(directory=inner)
        self.assert_private_store(inner / ".git" / "dibs")
        self.assertEqual(self.listed(), [])

    def test_a_path_too_long_for_a_socket_address_works(self):
        self.repository = self.new_repository("/".join(["a long folder name " * 5 + "é"] * 6))
        intent = claim(self.connect(), "ada", "a.ts")
        self.assertEqual(self.listed(), [intent["id"]])
        self.assert_private_store(self.repository.root / ".git" / "dibs")


class OutsideGitTest(StoreCase):
    def test_the_store_is_in_the_nearest_parent_that_has_one_or_else_here(self):
        sandbox = self.repository.sandbox
        if any((parent / name).exists() for parent in sandbox.parents for name in (".git", ".dibs")):
            self.skipTest("the temporary folder lies inside a repository or below a store")
        plain = sandbox / "plain"
        below = plain / "deep" / "below"
        below.mkdir(parents=True)

        intent = self.claim_from_shell(directory=plain)
        self.assert_private_store(plain / ".dibs")
        self.assertEqual(self.listed(directory=below), [intent["id"]])
        self.assertFalse((below / ".dibs").exists())


class OverrideTest(StoreCase):
    def test_root_stands_for_the_working_directory(self):
        elsewhere = self.new_repository()
        options = ["--root", str(self.repository.root / "src")]
        with StdioClient(elsewhere.root, elsewhere.environment, options) as client:
            client.initialize()
            intent = claim(client, "ada", str(self.repository.root / "docs"))

        self.assertEqual(intent["files"][0]["filePath"], "docs/")
        self.assertEqual(self.listed(), [intent["id"]])
        self.assertEqual(self.listed(*options, directory=elsewhere.root), [intent["id"]])
        self.assertFalse((elsewhere.root / ".git" / "dibs").exists())

    def test_the_store_option_and_variable_name_another_store(self):
        other = self.repository.sandbox / "other"
        intent = self.claim_from_shell("--store", str(other))
        self.assert_private_store(other)
        self.assertEqual(self.listed(variables={"DIBS_STORE": str(other)}), [intent["id"]])
        self.assertEqual(self.listed("--store", "../other"), [intent["id"]])
        self.assertFalse(self.store.exists())

    def test_the_store_option_beats_the_variable(self):
        chosen, ignored = self.repository.sandbox / "chosen", self.repository.sandbox / "ignored"
        self.claim_from_shell("--store", str(chosen), variables={"DIBS_STORE": str(ignored)})
        self.assert_private_store(chosen)
        self.assertFalse(ignored.exists())

    def test_a_store_that_cannot_be_made_is_named(self):
        impossible = str(self.repository.root / "src" / "app.ts" / "store")
        finished = self.repository.dibs("call", "file_intent_list", "--store", impossible)
        self.assertGreater(finished.returncode, 0)
        self.assertIn(impossible, finished.stdout + finished.stderr)
