"""A store has one server: how it starts, is replaced, and ends."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from support.cases import FreshRepositoryCase, all_intents, claim, complete, ids, status_of
from support.processes import crash_server, eventually, is_running, server_pid, servers_using

from mcp_client import PATIENCE_SECONDS, StdioClient, tool_result_of


class StartTest(FreshRepositoryCase):
    def test_only_a_tool_call_starts_the_server(self):
        client = self.connect()
        tools = client.request("tools/list", {})["tools"]
        self.assertIn("file_intent_create", [tool["name"] for tool in tools])
        self.assertEqual(client.request("ping", {}), {})
        self.assertEqual(servers_using(self.store), set())
        self.assertFalse((self.store / "lock").exists())

        client.call("file_intent_list")
        self.assertEqual(servers_using(self.store), {server_pid(self.store)})

    def test_bridges_that_start_at_once_share_one_server(self):
        clients = [self.connect() for _ in range(16)]
        calls = [client.start_call("file_intent_create", files=["a.ts"], description="A", claimedBy=f"a{n}")
                 for n, client in enumerate(clients)]
        intents = [tool_result_of(client.reply_to(call)) for client, call in zip(clients, calls)]

        self.assertEqual(sorted(intent["status"] for intent in intents), ["active"] + ["queued"] * 15)
        for client in clients:
            self.assertCountEqual(ids(all_intents(client)), ids(intents))
        eventually(lambda: servers_using(self.store) == {server_pid(self.store)}, "one server is left")

    def test_the_server_outlives_the_bridge_that_started_it(self):
        starter = self.connect()
        held = claim(starter, "ada", "a.ts")
        pid = server_pid(self.store)
        self.assertEqual(starter.close(), 0)
        # The output ends only if the server did not inherit it.
        self.assertEqual(starter.unread_messages(), [])

        self.assertEqual(status_of(self.connect(), held), "active")
        self.assertEqual(server_pid(self.store), pid)

    def test_commands_that_start_at_once_share_one_server(self):
        with ThreadPoolExecutor(24) as pool:
            claims = pool.map(lambda n: self.repository.dibs("claim", "a.ts", "--as", f"a{n}"), range(24))
            self.assertEqual(sorted(finished.returncode for finished in claims), [0] + [3] * 23)
        eventually(lambda: servers_using(self.store) == {server_pid(self.store)}, "one server is left")

    def test_a_stale_socket_and_a_recycled_process_id_change_nothing(self):
        client = self.connect()
        held = claim(client, "ada", "a.ts")
        crash_server(self.store)
        self.assertTrue((self.store / "socket").is_socket())
        bystander = self.enterContext(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        (self.store / "lock").write_text(f"{bystander.pid}\n")

        self.assertEqual(self.repository.dibs("stop").stdout, "No server was running.\n")
        self.assertEqual(status_of(self.connect(), held), "active")
        self.assertEqual(status_of(client, held), "active")
        self.assertIsNone(bystander.poll())

    def test_an_empty_environment_starts_the_server_that_all_use(self):
        with StdioClient(self.repository.root, {}) as bare:
            bare.initialize()
            held = claim(bare, "ada", "a.ts")
        client = self.connect()
        self.assertEqual(status_of(client, held), "active")
        self.assertTrue(client.call("start_controlled_change", scope=["src/"], intent="Edit")["edit_allowed"])

    def test_a_very_long_path_survives_a_crash_and_a_take_over(self):
        self.repository = self.new_repository("/".join(["long" * 50] * 15))
        client = self.connect()
        held = claim(client, "ada", "a.ts")
        crash_server(self.repository.root / ".git" / "dibs")
        self.assertEqual(status_of(client, held), "active")
        self.serve()
        self.assertEqual(status_of(client, held), "active")


class StopTest(FreshRepositoryCase):
    def test_stop_ends_the_server_and_the_next_call_finds_its_state(self):
        client = self.connect()
        held = claim(client, "ada", "a.ts")
        pid = server_pid(self.store)

        self.assertEqual(self.repository.dibs("stop").returncode, 0)
        eventually(lambda: not is_running(pid), "the server has stopped")
        self.assertEqual(servers_using(self.store), set())

        self.assertEqual(status_of(client, held), "active")
        self.assertNotEqual(server_pid(self.store), pid)

    def test_stop_with_no_server_starts_none(self):
        self.assertEqual(self.repository.dibs("stop").returncode, 0)
        self.assertFalse((self.store / "lock").exists())

    def test_stop_ends_a_foreground_server_cleanly(self):
        server = self.serve()
        self.assertEqual(self.repository.dibs("stop").returncode, 0)
        self.assertEqual(server.process.wait(PATIENCE_SECONDS), 0)

    def test_a_terminated_server_exits_cleanly_having_printed_only_its_url(self):
        server = self.serve()
        with server.client() as client:
            claim(client, "ada", "a.ts")
            server.process.terminate()
            self.assertEqual(server.process.wait(PATIENCE_SECONDS), 0)
        self.assertRegex(server.url, r"^http://127\.0\.0\.1:[1-9]\d*/mcp$")
        self.assertEqual(server.process.stdout.read(), "")

    def test_the_server_exits_when_its_store_is_deleted(self):
        client = self.connect()
        claim(client, "ada", "a.ts")
        pid = server_pid(self.store)

        shutil.rmtree(self.store)
        eventually(lambda: not is_running(pid), "the server has noticed")
        self.assertEqual(all_intents(client), [])


class ServeTest(FreshRepositoryCase):
    def test_serve_takes_over_from_a_server_that_a_bridge_started(self):
        bridge = self.connect()
        held = claim(bridge, "ada", "a.ts")
        queued = claim(bridge, "bo", "a.ts")
        wait = bridge.start_call("file_intent_wait", id=queued["id"], timeoutSeconds=50)
        background_pid = server_pid(self.store)

        with self.serve().client() as http:
            eventually(lambda: not is_running(background_pid), "the background server has left")
            complete(http, held)
            self.assertEqual(tool_result_of(bridge.reply_to(wait))["status"], "active")
            self.assertEqual(status_of(http, claim(bridge, "bo", "b.ts")), "active")

    def test_serve_refuses_to_run_beside_another_serve(self):
        first = self.serve()
        pid = server_pid(self.store)
        for options in ([], ["--http", "127.0.0.1:0"]):
            with self.subTest(options=options):
                second = self.repository.dibs("serve", *options)
                self.assertGreater(second.returncode, 0)
                self.assertEqual(second.stdout, "")
                self.assertIn("already", second.stderr)

        self.assertEqual(server_pid(self.store), pid)
        with first.client() as http:
            self.assertEqual(claim(http, "ada", "a.ts")["status"], "active")
