"""What an operator looks at: /metrics, /healthz, server.log, and the listener of `dibs board`."""

import re
import socket
import stat
import subprocess
from urllib.parse import parse_qs, urlsplit

from support.cases import claim
from support.commands import CommandCase
from support.http_server import HttpClient
from support.processes import crash_server, eventually

from mcp_client import PATIENCE_SECONDS

NO_TOKEN = {"Authorization": None}
MEBIBYTE = 1024 * 1024


class MetricsTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.client = self.enterContext(self.server.client())

    def samples(self):
        lines = self.client.fetch("GET", "/metrics").body.decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in pairs}

    def do_some_work(self):
        claim(self.client, "ann", "a.ts")
        claim(self.connect(), "bob", "a.ts")
        self.dibs("claim", "b.ts", "--as", "cy")
        with self.assert_refused("not_found"):
            self.client.call("file_intent_get", id="i99")

    def assert_promtool_accepts(self):
        response = self.client.fetch("GET", "/metrics")
        self.assertEqual(response.headers["Content-Type"], "text/plain; version=0.0.4; charset=utf-8")
        checked = subprocess.run(["promtool", "check", "metrics"], input=response.body, capture_output=True,
                                 timeout=PATIENCE_SECONDS)
        self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, b""))

    def test_promtool_accepts_them_before_and_after_work(self):
        self.assert_promtool_accepts()
        self.do_some_work()
        self.assert_promtool_accepts()

    def test_they_count_the_calls_of_every_transport(self):
        self.do_some_work()
        samples = self.samples()
        expected = {
            f'dibs_build_info{{version="{self.dibs("--version").stdout.split()[1]}"}}': 1,
            'dibs_intents{status="active"}': 2,
            'dibs_intents{status="queued"}': 1,
            'dibs_call_duration_seconds_count{tool="file_intent_create"}': 3,
            'dibs_call_duration_seconds_bucket{tool="file_intent_create",le="+Inf"}': 3,
            'dibs_refusals_total{tool="file_intent_get",code="not_found"}': 1,
        }
        self.assertEqual({name: samples.get(name) for name in expected}, expected)
        buckets = [count for name, count in samples.items() if '_bucket{tool="file_intent_create"' in name]
        self.assertEqual(buckets, sorted(buckets))
        self.assertGreater(samples["process_resident_memory_bytes"], MEBIBYTE)

    def test_connections_are_counted_in_and_out(self):
        bridge = self.connect()
        bridge.call("file_intent_list")
        self.assertEqual(self.samples()["dibs_connections"], 2)
        bridge.close()
        eventually(lambda: self.samples()["dibs_connections"] == 1, "only the scraper is connected")

    def test_what_agents_send_makes_no_new_series(self):
        self.do_some_work()
        names = self.samples().keys()
        claim(self.client, 'di"}\n', "c.ts", environmentId="other")
        self.dibs("call", "no_such_tool", status=1)
        self.assertEqual(self.samples().keys(), names)

    def test_metrics_need_the_token_and_health_does_not(self):
        for headers in (NO_TOKEN, {"Authorization": "Bearer wrong"}):
            self.assertEqual(self.client.fetch("GET", "/metrics", headers).status, 401)
        for method, body in (("GET", b"ok\n"), ("HEAD", b"")):
            response = self.client.fetch(method, "/healthz", NO_TOKEN)
            self.assertEqual((response.status, response.body), (200, body))


class ServerLogTest(CommandCase):
    def run_a_server(self):
        self.dibs("status")
        self.dibs("stop")

    def test_it_tells_of_starts_and_stops(self):
        self.run_a_server()
        line = r"\d{4}-\d\d-\d\dT[\d:.]+Z \d+ info: "
        self.assertRegex((self.store / "server.log").read_text(),
                         rf"\A{line}dibs \S+ serves {re.escape(str(self.repository.root))}\n{line}stopped\n")

    def test_it_keeps_three_files_of_a_mebibyte(self):
        self.run_a_server()
        for filler in b"abcd":
            (self.store / "server.log").write_bytes(bytes([filler]) * (MEBIBYTE - 1))
            self.run_a_server()
        logs = {file.name: file.read_bytes() for file in self.store.glob("server*.log*")}
        self.assertEqual(logs.keys(), {"server.log", "server.1.log", "server.2.log"})
        self.assertLessEqual(max(map(len, logs.values())), MEBIBYTE)
        self.assertEqual((logs["server.1.log"][:1], logs["server.2.log"][:1]), (b"d", b"c"))
        self.assertIn(b"serves", logs["server.log"])


class BoardListenerTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.address = self.board()
        self.url = urlsplit(self.address)
        (self.token,) = parse_qs(self.url.fragment)["token"]

    def board(self):
        return self.dibs("board", "--no-open").stdout.removesuffix("\n")

    def fetch(self, path, headers=None, method="GET"):
        with HttpClient(self.url.port, self.token) as client:
            return client.fetch(method, path, headers)

    def test_the_printed_address_answers_with_a_strict_policy(self):
        self.assertRegex(self.address, r"\Ahttp://127\.0\.0\.1:\d+/#token=\S+\Z")
        page = self.fetch("/", NO_TOKEN)
        self.assertEqual((page.status, page.headers.get_content_type()), (200, "text/html"))
        policy = page.headers["Content-Security-Policy"]
        self.assertRegex(policy, "default-src '(none|self)'")
        self.assertIn("frame-ancestors 'none'", policy)
        self.assertNotRegex(policy, r"unsafe-|https?:|\*")
        self.assertEqual(page.headers["X-Content-Type-Options"], "nosniff")
        self.assertNotIn(self.token.encode(), page.body)

    def test_its_data_needs_the_token(self):
        self.assertEqual(self.token, self.dibs("token").stdout.strip())
        self.assertEqual(self.fetch("/api/about", method="POST").json()["repository"], "project")
        for path in ("/api/about", "/api/overview", "/api/log", "/mcp", "/metrics",
                     f"/api/overview?token={self.token}"):
            with self.subTest(path=path):
                self.assertEqual(self.fetch(path, NO_TOKEN, "POST").status, 401)

    def test_another_host_or_origin_is_refused_even_with_the_token(self):
        for headers in ({"Host": "example.invalid"}, {"Host": "127.0.0.1.example.invalid"},
                        {"Origin": "https://example.invalid"}, {"Origin": "null"}):
            for method, path in (("GET", "/"), ("POST", "/api/about")):
                with self.subTest(headers=headers, path=path):
                    self.assertEqual(self.fetch(path, headers, method).status, 403)
        own = {"Origin": f"http://{self.url.netloc}"}
        self.assertEqual(self.fetch("/api/about", own, "POST").status, 200)

    def test_it_offers_neither_the_stores_files_nor_the_tools_for_the_servers_disk(self):
        for method, path in (("GET", "/token"), ("GET", "/../token"), ("POST", "/api/backup"),
                             ("POST", "/api/check")):
            with self.subTest(path=path):
                self.assertEqual(self.fetch(path, method=method).status, 404)

    def test_the_next_server_has_the_same_address_without_being_asked(self):
        for end in (lambda: self.dibs("stop"), lambda: crash_server(self.store)):
            end()
            self.dibs("status")
            self.assertEqual(self.fetch("/api/about", method="POST").status, 200)
        self.serve()
        self.assertEqual(self.fetch("/api/about", method="POST").status, 200)
        self.assertEqual(self.board(), self.address)

    def test_a_port_that_was_taken_meanwhile_is_logged_and_replaced(self):
        self.dibs("stop")
        self.enterContext(socket.create_server(("127.0.0.1", self.url.port)))
        taken, self.url = self.url.port, urlsplit(self.board())
        self.assertNotEqual(self.url.port, taken)
        self.assertEqual(self.fetch("/").status, 200)
        self.dibs("stop")
        self.assertIn("the board cannot listen", (self.store / "server.log").read_text())

    def test_the_browser_gets_the_token_through_a_private_file(self):
        opener, arguments = (self.repository.sandbox / name for name in ("xdg-open", "arguments"))
        opener.write_text(f'#!/bin/sh\necho "$@" > {arguments}.new && mv {arguments}.new {arguments}\n')
        opener.chmod(0o755)
        path = f"{opener.parent}:{self.repository.environment['PATH']}"
        self.dibs("board", variables={"BROWSER": "any", "PATH": path})
        eventually(arguments.exists, "the browser is opened")
        page = self.store / "board.html"
        self.assertEqual(arguments.read_text(), f"{page}\n")
        self.assertIn(self.address, page.read_text())
        self.assertEqual(stat.S_IMODE(self.store.stat().st_mode), 0o700)
