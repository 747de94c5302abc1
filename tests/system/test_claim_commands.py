"""`dibs claim`, `dibs release` and `dibs run`, as a shell script would use them."""

import signal
import subprocess

from support.cases import FreshRepositoryCase, all_intents

from binary import DIBS


class ClaimCommandTest(FreshRepositoryCase):
    def dibs(self, *arguments, **where):
        return self.repository.dibs(*arguments, **where)

    def in_background(self, *arguments):
        process = self.enterContext(subprocess.Popen(
            [DIBS, *arguments], cwd=self.repository.root, env=self.repository.environment, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def live(self):
        intents = all_intents(self.connect(), status=["active", "queued"])
        return [(intent["status"], intent["files"][0]["filePath"]) for intent in intents]

    def test_a_word_spelled_like_the_run_command_loses_no_path(self):
        self.assertEqual(self.dibs("claim", "--as", "ann", "-m", "run", "--", "a.txt").returncode, 0)
        self.assertEqual(self.live(), [("active", "a.txt")])
        self.assertEqual(self.dibs("--root", ".", "run", "b.txt", "--", "echo", "--as").stdout, "--as\n")

    def test_a_refusal_names_each_key_once(self):
        self.dibs("claim", "a.txt", "--as", "ann")
        call = '{"files": ["a.txt"], "claimedBy": "bob", "description": "Edit", "onConflict": "fail"}'
        self.assertEqual(self.dibs("call", "file_intent_create", call).stdout.count('"message":'), 1)

    def test_taken_files_exit_with_3_and_leave_nothing_queued(self):
        held = self.dibs("claim", "src/app.ts", "--as", "ann")
        refused = self.dibs("claim", "src", variables={"DIBS_AGENT": "bob"})
        self.assertEqual((held.returncode, refused.returncode, refused.stdout), (0, 3, ""))
        self.assertIn("ann", refused.stderr)
        self.assertEqual(self.live(), [("active", "src/app.ts")])
        self.assertEqual(self.dibs("release", held.stdout.strip()).returncode, 0)
        self.assertEqual(self.live(), [])

    def test_paths_are_relative_to_the_working_directory(self):
        for path in ("app.ts", "../docs", str(self.repository.root / "new.txt"), "*.css"):
            self.dibs("claim", path, "--as", "ann", directory=self.repository.root / "src")
        self.assertCountEqual([path for _, path in self.live()],
                              ["src/app.ts", "docs/", "new.txt", "src/*.css"])

    def test_the_whole_worktree_can_be_claimed(self):
        self.assertEqual(self.dibs("claim", ".", "--as", "ann").returncode, 0)
        self.assertEqual(self.dibs("claim", "src/app.ts", "--as", "bob").returncode, 3)

    def test_a_wait_ends_with_the_grant(self):
        held = self.dibs("claim", "src/", "--as", "ann").stdout.strip()
        waiter = self.in_background("claim", "src/app.ts", "--as", "bob", "--wait")
        self.assertEqual(waiter.stderr.readline(), "dibs: waiting for ann\n")
        self.dibs("release", held)
        self.assertEqual((waiter.wait(), waiter.stdout.read()), (0, "i2\n"))

    def test_an_interrupted_wait_leaves_the_queue(self):
        self.dibs("claim", "src/", "--as", "ann")
        waiter = self.in_background("run", "src/app.ts", "--", "touch", "ran")
        waiter.stderr.readline()
        waiter.terminate()
        self.assertEqual(waiter.wait(), 128 + signal.SIGTERM)
        self.assertEqual(self.live(), [("active", "src/")])
        self.assertFalse((self.repository.root / "ran").exists())

    def test_run_frees_the_files_however_the_command_ends(self):
        for command, status in ((["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -9 $$"], 137),
                                (["no-such-program"], 127), (["echo", "--help", "--", "run"], 0)):
            with self.subTest(command):
                self.assertEqual(self.dibs("run", "src/", "--", *command).returncode, status)
                self.assertEqual(self.live(), [])

    def test_run_holds_the_files_and_passes_on_a_signal(self):
        runner = self.in_background("run", "src/", "--", "sh", "-c", "echo started; read -r line")
        self.assertEqual(runner.stdout.readline(), "started\n")
        self.assertEqual(self.live(), [("active", "src/")])
        runner.terminate()
        self.assertEqual(runner.wait(), 128 + signal.SIGTERM)
        self.assertEqual(self.live(), [])

    def test_runs_on_one_file_take_turns(self):
        self.repository.write("count", "0\n")
        increment = "n=$(cat count); sleep 0.02; echo $((n + 1)) > count"
        runners = [self.in_background("run", "count", "--", "sh", "-c", increment) for _ in range(8)]
        self.assertEqual([runner.wait() for runner in runners], [0] * 8)
        self.assertEqual(self.repository.read("count"), "8\n")

    def test_bad_usage_and_bad_values_claim_nothing(self):
        for arguments, status in ((["run", "src/"], 2), (["run", "src/", "--"], 2),
                                  (["run", "--", "true"], 2), (["claim", "src/"], 2),
                                  (["claim", "", "--as", "ann"], 1),
                                  (["claim", "../outside", "--as", "ann"], 1), (["release", "i9"], 1)):
            with self.subTest(arguments):
                self.assertEqual(self.dibs(*arguments).returncode, status)
        self.assertEqual(self.live(), [])
