"""Habits of one client that could take it past a guard."""

import subprocess

from support.cases import APP, GUIDE, ClientCase
from support.codex import Codex
from support.gemini import Gemini

COMMIT = "git -c user.name=Scratch -c user.email=scratch@example.invalid commit --all --message=Sweep"


class GeminiQuirksTest(ClientCase):
    def test_a_path_that_it_corrects_after_the_hook_is_guarded(self):
        self.set_up_repository(Gemini)
        self.connect().call("file_intent_create", files=[APP], claimedBy="grace", description="Edit")
        agent = self.start(Gemini)
        for spelling in ("@src/app.ts", "app.ts", "src/%61pp.ts"):
            with self.subTest(spelling):
                self.repository.write(APP, "first\n")
                told = agent.edit(spelling, "first", "second")
                self.assertEqual(self.repository.read(APP), "first\n", told)

    def test_init_finds_the_hooks_folder_though_its_shell_turns_git_hooks_off(self):
        self.set_up_repository()
        told = self.start(Gemini).shell("dibs init --client gemini")
        self.assertTrue((self.repository.root / ".git/hooks/pre-commit").exists(), told)


class CodexQuirksTest(ClientCase):
    def test_a_patch_typed_as_a_command_does_not_count_as_still_running(self):
        self.set_up_repository(Codex)
        patch = "*** Begin Patch\n*** Update File: guide.md\n@@\n-first\n+second\n*** End Patch"
        self.start(Codex).shell(f"cd docs && apply_patch <<'EOF'\n{patch}\nEOF")
        by_a_person = subprocess.run(
            COMMIT.split(), cwd=self.repository.root, env=self.repository.environment,
            capture_output=True, text=True)
        self.assertNotEqual(by_a_person.returncode, 0, by_a_person)
        self.assertIn(GUIDE, by_a_person.stderr)
