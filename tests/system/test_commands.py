"""`dibs token`, `dibs call` and `dibs status`."""

import json
import unicodedata

from support.cases import FreshRepositoryCase, claim, complete, status_of
from support.messages import request


class TokenTest(FreshRepositoryCase):
    def test_a_token_is_made_once_per_store(self):
        printed = self.repository.dibs("token")
        self.assertEqual(printed.returncode, 0)
        self.assertRegex(printed.stdout, r"\A\S{20,}\n\Z")
        self.assertNotEqual(self.new_repository().dibs("token").stdout, printed.stdout)

        server = self.serve()
        self.assertEqual(server.token, printed.stdout.strip())
        with server.client() as client:
            self.assertEqual(client.post(request(1, "ping")).status, 200)

    def test_the_variable_replaces_the_stores_token(self):
        stored = self.repository.dibs("token").stdout.strip()
        server = self.serve({"DIBS_TOKEN": "chosen-by-the-user"})
        self.assertEqual(server.token, "chosen-by-the-user")
        with server.client() as client:
            self.assertEqual(client.post(request(1, "ping")).status, 200)
            with_stored = client.post(request(2, "ping"), {"Authorization": f"Bearer {stored}"})
            self.assertEqual(with_stored.status, 401)


class CallTest(FreshRepositoryCase):
    def test_it_prints_the_result_of_lenient_arguments(self):
        intent = self.call_from_shell(
            "file_intent_create", {"files": "./src//app.ts", "description": "Edit", "claimed_by": "ada"})
        self.assertEqual(intent["files"][0]["filePath"], "src/app.ts")
        self.assertEqual(status_of(self.connect(), intent), "active")

    def test_arguments_may_be_left_out(self):
        finished = self.repository.dibs("call", "file_intent_list")
        self.assertEqual((finished.returncode, json.loads(finished.stdout)), (0, {"intents": []}))

    def test_a_refusal_is_printed_and_exits_1(self):
        finished = self.repository.dibs("call", "file_intent_get", '{"id": "unknown"}')
        self.assertEqual(finished.returncode, 1)
        self.assertEqual(json.loads(finished.stdout)["error"]["code"], "not_found")

    def test_mistakes_are_explained_on_stderr(self):
        for arguments, explanation in ((["call", "no_such_tool"], "no_such_tool"),
                                       (["call", "file_intent_list", "{"], "JSON"),
                                       (["call"], "(?i)tool"),
                                       (["no-such-command"], "no-such-command")):
            with self.subTest(arguments=arguments):
                finished = self.repository.dibs(*arguments)
                self.assertGreater(finished.returncode, 0)
                self.assertEqual(finished.stdout, "")
                self.assertRegex(finished.stderr, explanation)


class StatusTest(FreshRepositoryCase):
    def status(self, *options):
        finished = self.repository.dibs("status", *options)
        self.assertEqual(finished.returncode, 0, finished)
        return finished.stdout

    def test_it_shows_holders_and_waiters_but_no_closed_intent(self):
        client = self.connect()
        complete(client, claim(client, "finished-agent", "done.ts"))
        held = claim(client, "holding-agent", "src/app.ts", description="Rename the router")
        queued = claim(client, "waiting-agent", "src/app.ts")

        for output in (self.status(), json.dumps(json.loads(self.status("--json")))):
            for expected in (held["id"], queued["id"], "holding-agent", "waiting-agent", "src/app.ts",
                             "Rename the router"):
                self.assertIn(expected, output)
            self.assertNotIn("finished-agent", output)

    def test_it_has_an_answer_when_nothing_is_claimed(self):
        self.assertNotEqual(self.status().strip(), "")
        self.assertIsInstance(json.loads(self.status("--json")), dict)

    def test_a_long_list_is_cut_and_says_so(self):
        client = self.connect()
        for number in range(60):
            claim(client, "ada", f"{number}.ts")
        self.assertIn("10 more", self.status())
        status = json.loads(self.status("--json"))
        self.assertEqual((status["active"], len(status["holders"])), (60, 50))
        self.assertEqual(status.get("shortened"), ["holders"])

    def test_control_characters_never_reach_the_terminal(self):
        controls = "\x1b[2J\x07\x08\x7f\x9b31m"
        client = self.connect()
        for agent in ("holder", "waiter"):
            claim(client, agent + controls, {"filePath": "a.ts", "targetSections": ["part" + controls]},
                  f"file{controls}.ts", description=f"Edit{controls}\nforged line\rforged start",
                  claimedByName="Name" + controls, environmentId="place" + controls)

        for options in ([], ["--json"]):
            with self.subTest(options=options):
                output = self.status(*options)
                self.assertIn("holder", output)
                self.assertEqual({c for c in output if unicodedata.category(c) == "Cc"}, {"\n"})
                self.assertNotRegex(output, r"(?m)^forged")
