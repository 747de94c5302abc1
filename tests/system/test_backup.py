"""`dibs backup`, restoring what it made, and `dibs check`."""

import itertools
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

from support.cases import all_intents, claim, complete, ids
from support.commands import CommandCase
from support.messages import tool_call
from support.plans import Plan, task
from support.processes import crash_server, eventually


class UpkeepCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.client = self.connect()
        self.copy = self.repository.sandbox / "copy"

    def do_some_of_everything(self):
        held = claim(self.client, "ann", "a.ts", requestId="once")
        for agent in ("bob", "cy"):
            claim(self.client, agent, "a.ts")
        complete(self.client, held)
        self.client.call("file_intent_update", id="i2", files=["a.ts", "b.ts"])
        self.client.call("file_intent_delete", id=claim(self.client, "di", "d.ts")["id"])
        for name in ("shop", "dropped"):
            plan = Plan(self.client, name)
            plan.create(task("schema", files=[f"{name}/"]), task("api", "schema", "later"))
            plan.claim_next("eve")
            plan.add(task("later"))
            plan.finish("schema", "eve")
        plan.call("delete")
        self.client.call("record_memory", statement="Keep it lazy", subject_paths=["src/app.ts"])
        change = self.client.call("start_controlled_change", scope=["src/"], intent="Edit")
        self.repository.write("src/app.ts", "export const a = 1;\n")
        self.client.call("finish_controlled_change", intent_id=change["intent_id"])


class BackupTest(UpkeepCase):
    def state(self):
        commands = ("log", "plan get shop --json", "memory search src --json", "receipt export",
                    "receipt key", "intent files --json")
        return [self.dibs(*command.split()).stdout for command in commands]

    def test_a_restored_backup_has_everything_up_to_it_and_goes_on(self):
        self.do_some_of_everything()
        change = self.client.call("start_controlled_change", scope=["docs/"], intent="Unfinished")
        before = self.state()
        self.assertRegex(self.dibs("backup", "../copy").stdout, r"Copied \d+ events")
        self.assertEqual(self.copy.stat().st_mode & 0o777, 0o700)
        claim(self.client, "late", "late.ts")
        self.client.close()

        self.dibs("stop")
        shutil.rmtree(self.store)
        shutil.copytree(self.copy, self.store)
        self.assertEqual(self.state(), before)
        self.repository.write("docs/guide.md", "# Better\n")
        self.assertEqual(self.json_of("change", "finish", change["intent_id"])["status"], "accepted")
        self.dibs("check")

    def test_a_backup_under_load_is_consistent_and_has_every_answered_call(self):
        answered, is_over = [], threading.Event()

        def work(client, agent):
            for number in itertools.takewhile(lambda _: not is_over.is_set(), range(5000)):
                intent = claim(client, agent, "hot.ts", f"{agent}/{number}.ts")
                answered.append(intent["id"])
                client.call("file_intent_cancel", id=intent["id"], closedBy=agent)

        with ThreadPoolExecutor() as pool:
            workers = [pool.submit(work, self.connect(), agent) for agent in ("ann", "bob", "cy")]
            try:
                eventually(lambda: len(answered) > 50, "the load is on")
                promised = list(answered)
                report = self.json_of("backup", self.copy)
                self.dibs("check")
            finally:
                is_over.set()
            for worker in workers:
                worker.result()

        self.addCleanup(self.dibs, "stop", "--store", self.copy)
        self.assertEqual(self.json_of("check", "--store", self.copy)["events"], report["events"])
        self.repository.environment["DIBS_STORE"] = str(self.copy)
        self.addCleanup(self.repository.environment.pop, "DIBS_STORE")
        intents = all_intents(self.connect(), limit=500)
        self.assertLessEqual(set(promised), set(ids(intents)))
        live = sorted(intent["status"] for intent in intents if intent["status"] != "cancelled")
        self.assertEqual(live, ["active", "queued", "queued"][:len(live)])

    def test_it_takes_an_empty_directory_and_overwrites_nothing(self):
        self.copy.mkdir()
        self.dibs("backup", self.copy)
        for target in (self.copy, self.store, "src", "src/app.ts", "src/app.ts/below"):
            with self.subTest(target=target):
                self.assertIn(str(target), self.dibs("backup", target, status=1).stderr)
        self.assertEqual(self.repository.read("src/app.ts"), "export {};\n")
        self.assertEqual(claim(self.client, "ann", "a.ts")["status"], "active")

    def test_http_does_not_offer_it(self):
        with self.serve().client() as http:
            self.assertIn("error", http.post(tool_call(1, "backup", directory=str(self.copy))).json())
        self.assertFalse(self.copy.exists())


class CheckTest(UpkeepCase):
    def test_a_new_store_agrees_with_its_log(self):
        self.assertEqual(self.json_of("check")["events"], 0)

    def test_a_used_store_agrees_with_its_log_after_a_crash_and_a_stop(self):
        self.do_some_of_everything()
        report = self.json_of("check")
        self.assertEqual(report.keys(), {"events", "records"})
        self.assertGreater(min(report.values()), 5)
        crash_server(self.store)
        self.assertEqual(self.json_of("check"), report)
        self.dibs("stop")
        self.assertIn("agree", self.dibs("check").stdout)
        self.assertFalse((self.store / "check").exists())

    def test_it_finds_a_damaged_table(self):
        for number in range(30):
            claim(self.client, "ann", f"{number}.ts", description=random.Random(number).randbytes(400).hex())
        self.client.close()
        self.dibs("stop")
        self.dibs("check")
        table = max(self.store.glob("db/*.sst"), key=lambda file: file.stat().st_size)
        with table.open("r+b") as file:
            file.seek(table.stat().st_size // 3)
            file.write(b"damage")
        self.assertRegex(self.dibs("check", status=1).stderr, "(?i)corrupt|damage")
