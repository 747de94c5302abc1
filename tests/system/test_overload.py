"""Past each limit the server refuses, goes on serving the others, and recovers.

The deadlines of 30 and 300 seconds are too slow for this file; siege.py checks them.
"""

import contextlib
import fcntl
import json
import os
import resource
import select
import shutil
import unittest

from support.cases import FILES, FreshRepositoryCase, claim, complete
from support.http_server import CONNECTION_LOST, HttpServer
from support.messages import INVALID_REQUEST, MAX_REQUEST_BYTES, PARSE_ERROR, request, tool_call
from support.processes import crash_server, eventually
from support.sockets import (FRAME_HEADER, MIB, PAYLOAD, allow_descriptors, frame, memory_of, open_http,
                             open_link, post, post_header, status_from)

from mcp_client import PATIENCE_SECONDS, Refusal, tool_result_of
from scratch import ScratchRepository

MOST_CONNECTIONS = 4096
MOST_WAITS = 12_000
MOST_CALLS = 16_384
LARGEST_REQUESTS_AT_ONCE = 128 * MIB // MAX_REQUEST_BYTES
BATCH = 1000


class Latecomers:
    """Connections that stall before the first test, so that their ten seconds pass during the others."""

    @classmethod
    def start(cls):
        repository = unittest.enterModuleContext(ScratchRepository(FILES))
        cls.server = unittest.enterModuleContext(HttpServer(repository))
        cls.idle = unittest.enterModuleContext(cls.server.client())
        cls.idle.call("file_intent_list")
        cls.stalled = {}
        for name, sent in (("silent", b""), ("half a header", b"POST /mcp HTTP/1.1\r\nHo"),
                           ("no token", b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")):
            cls.stalled[name] = unittest.enterModuleContext(open_http(cls.server))
            cls.stalled[name].sendall(sent)


def setUpModule():
    Latecomers.start()


def await_end(connection):
    with contextlib.suppress(ConnectionResetError):
        while connection.recv(MIB):
            pass


def is_served(server, message=request(1, "ping")):
    with server.client() as client, contextlib.suppress(*CONNECTION_LOST):
        return client.post(message).status == 200


class ConnectionTest(FreshRepositoryCase):
    def test_one_too_many_gets_503_while_the_others_and_commands_are_served(self):
        if not allow_descriptors(MOST_CONNECTIONS + 200):
            self.skipTest("the limit on open files is too low")
        server = self.serve()
        admitted = []
        for _ in range(MOST_CONNECTIONS + 1):
            connection = self.enterContext(open_http(server))
            connection.sendall(post(server, request(1, "ping")))
            admitted += [connection] if status_from(connection) == 200 else []
        # The command that fetched the token may have counted as one.
        self.assertIn(len(admitted), (MOST_CONNECTIONS - 1, MOST_CONNECTIONS))
        with open_http(server) as refused:
            self.assertRegex(refused.recv(4096), rb"(?s)^HTTP/1.1 503 .*Retry-After")

        admitted[0].sendall(post(server, request(1, "ping")))
        self.assertEqual(status_from(admitted[0]), 200)
        self.assertEqual(self.repository.dibs("claim", "a.ts", "--as", "ann").returncode, 0)
        admitted[0].close()
        eventually(lambda: is_served(server), "a freed place is given to a newcomer")


class LargeBufferTest(FreshRepositoryCase):
    def setUp(self):
        super().setUp()
        self.server = self.serve()

    def announce(self, length):
        connection = self.enterContext(open_http(self.server))
        connection.sendall(post_header(self.server, length, "Expect: 100-continue"))
        return connection, status_from(connection)

    def use_up_the_room(self):
        connections, statuses = zip(*(self.announce(MAX_REQUEST_BYTES)
                                      for _ in range(LARGEST_REQUESTS_AT_ONCE)))
        self.assertEqual(set(statuses), {100})
        return connections

    def test_large_requests_get_503_until_there_is_room_and_small_ones_are_served(self):
        holders = self.use_up_the_room()
        self.assertEqual(self.announce(MIB)[1], 503)
        self.assertTrue(is_served(self.server))
        holders[0].close()
        eventually(lambda: is_served(self.server, request(1, "ping", padding="x" * MIB)), "there is room")

    def test_a_chunked_body_counts_too(self):
        self.use_up_the_room()
        connection, _ = self.announce(None)
        connection.sendall(b"%x\r\n%s\r\n" % (MIB // 4, b" " * (MIB // 4)))
        self.assertEqual(status_from(connection), 503)

    def test_a_large_call_from_a_bridge_is_served_or_busy(self):
        self.use_up_the_room()
        client = self.connect()
        try:
            claim(client, "ann", *(f"folder/{number}.ts" for number in range(10_000)))
        except Refusal as refusal:
            self.assertEqual(refusal.error["code"], "busy", refusal)

    def test_a_link_that_sends_an_oversized_frame_is_dropped(self):
        with open_link(self.store) as link:
            with contextlib.suppress(ConnectionError):
                link.sendall(FRAME_HEADER.pack(2**32 - 1, PAYLOAD, 0, 1) + bytes(MAX_REQUEST_BYTES + MIB))
            await_end(link)
        self.assertTrue(is_served(self.server))

    def test_a_link_that_never_reads_is_dropped(self):
        with self.server.client() as client:
            intent = claim(client, "ann", "a.ts", description="x" * 60_000)
        call = json.dumps(tool_call(1, "file_intent_get", id=intent["id"])).encode()
        with open_link(self.store) as link:
            with contextlib.suppress(ConnectionError):
                link.sendall(b"".join(frame(PAYLOAD, call, slot, slot + 1) for slot in range(700)))
            hang_up = select.poll()
            hang_up.register(link, select.POLLHUP)
            self.assertTrue(hang_up.poll(PATIENCE_SECONDS * 1000))
        self.assertTrue(is_served(self.server))


class CallsInFlightTest(FreshRepositoryCase):
    def start_many(self, count, tool, **arguments):
        """Returns a bridge whose calls the server has all read."""
        client = self.connect(revision="2025-03-26")
        calls = [tool_call(f"call {number}", tool, **arguments) for number in range(count)]
        for start in range(0, count, BATCH):
            client.send(calls[start:start + BATCH])
        with contextlib.suppress(Refusal):
            client.call("file_intent_get", id="i1")
        return client

    def queue_up(self):
        self.client = self.connect()
        self.held, self.queued = (claim(self.client, agent, "a.ts") for agent in ("ann", "bob"))
        return self.start_many(MOST_WAITS, "file_intent_wait", id=self.queued["id"], timeoutSeconds=50)

    def may_wait(self):
        try:
            return bool(self.client.call("file_intent_wait", id=self.held["id"]))
        except Refusal as refusal:
            self.assertEqual(refusal.error["code"], "busy")
            return False

    def test_one_wait_too_many_is_busy_and_a_release_wakes_all_the_others(self):
        waiter = self.queue_up()
        with self.assert_refused("busy", mentioning="12,?000"):
            self.client.call("file_intent_wait", id=self.queued["id"])
        complete(self.client, self.held)
        statuses = [tool_result_of(reply)["status"] for _ in range(MOST_WAITS // BATCH)
                    for reply in waiter.receive()]
        self.assertEqual(statuses, ["active"] * MOST_WAITS)
        self.assertTrue(self.may_wait())

    def test_the_waits_of_a_dead_client_give_up_their_places(self):
        self.queue_up().process.kill()
        eventually(self.may_wait, "a wait gets in")

    def test_one_call_too_many_is_busy_and_changes_nothing(self):
        gate = self.serve_with_a_gate_before_git()
        waiter = self.queue_up()
        fcntl.flock(gate, fcntl.LOCK_EX)
        stuck = self.start_many(MOST_CALLS - MOST_WAITS, "analyze_repository")
        try:
            with self.assert_refused("busy", mentioning="16,?384"):
                claim(self.client, "cy", "c.ts")
        finally:
            # Far quicker than letting thousands of analyses run.
            for bridge in (waiter, stuck):
                bridge.process.kill()
                bridge.process.wait()
            crash_server(self.store)
        self.assertEqual(self.client.call("file_intent_list", claimedBy="cy")["intents"], [])

    def serve_with_a_gate_before_git(self):
        """While the returned file is locked, the server's git commands hang."""
        folder = self.repository.sandbox / "slow"
        folder.mkdir()
        gate = self.enterContext((folder / "gate").open("w"))
        (folder / "git").write_text(f'#!/bin/sh\nflock -s "{gate.name}" true\n'
                                    f'exec "{shutil.which("git")}" "$@"\n')
        (folder / "git").chmod(0o755)
        self.serve({"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"})
        return gate


class MemoryCapTest(FreshRepositoryCase):
    """Each limit is passed by as much as one request can hold, with little memory to spare."""

    HEADROOM = 256 * MIB
    FILLING = MAX_REQUEST_BYTES - 1024

    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.client = self.enterContext(self.server.client())
        pid = self.server.process.pid
        cap = memory_of(pid, "VmData") + self.HEADROOM
        resource.prlimit(pid, resource.RLIMIT_DATA, (cap, cap))

    def tearDown(self):
        self.assertEqual(claim(self.client, "ann", "a.ts")["status"], "active")

    def many(self, item):
        return [item] * (self.FILLING // len(json.dumps([item])))

    def assert_past_limit(self, tool="file_intent_create", **arguments):
        if tool == "file_intent_create":
            arguments = {"files": ["a.ts"], "description": "Edit", "claimedBy": "ann", **arguments}
        with self.assert_refused("limit"):
            self.client.call(tool, **arguments)

    def test_bytes_in_a_request(self):
        for length in (MAX_REQUEST_BYTES + 1, 2**60):
            with open_http(self.server) as connection:
                connection.sendall(post_header(self.server, length))
                self.assertEqual(status_from(connection), 413)

    def test_nesting(self):
        for opening in (b"[", b'{"a":'):
            response = self.client.post(opening * (self.FILLING // len(opening)))
            self.assertEqual(response.json()["error"]["code"], PARSE_ERROR)

    def test_messages_in_a_batch(self):
        response = self.client.post(self.many({}), {"MCP-Protocol-Version": "2025-03-26"})
        self.assertEqual(response.json()["error"]["code"], INVALID_REQUEST)

    def test_entries_in_an_intent(self):
        self.assert_past_limit(files=self.many("a"))

    def test_entries_in_a_string_that_holds_their_json(self):
        self.assert_past_limit(files=json.dumps(["a"] * (self.FILLING // 8)))

    def test_entries_in_a_scope(self):
        self.assert_past_limit("start_controlled_change", intent="Edit", scope=self.many("a"))

    def test_sections_in_an_entry(self):
        self.assert_past_limit(files=[{"filePath": "a.ts", "targetSections": self.many("a")}])

    def test_bytes_wildcards_and_expansions_of_a_path(self):
        for path in ("a/" * (self.FILLING // 2), "a*" * 2048, "{a,b}" * 819):
            self.assert_past_limit(files=[path])

    def test_expansions_of_all_paths(self):
        for padding, count in ((1, 10_000), (4000, 2000)):
            self.assert_past_limit(files=[f"{n}/{'x' * padding}{'{a,b}' * 8}" for n in range(count)])

    def test_names_and_texts(self):
        for field in ("claimedBy", "environmentId", "requestId", "description"):
            self.assert_past_limit(**{field: "x" * self.FILLING})
        self.assert_past_limit("record_memory", statement="x" * self.FILLING, subject_paths=["a.ts"])

    def test_tasks_in_a_plan(self):
        self.assert_past_limit("actionPlan_create", name="Plan", tasks=self.many({"name": "a"}))

    def test_dependencies_of_a_task(self):
        tasks = [{"name": "b", "dependencies": self.many("a")}]
        self.assert_past_limit("actionPlan_create", name="Plan", tasks=tasks)

    def test_seconds_of_a_wait(self):
        self.assert_past_limit("file_intent_wait", id="i1", timeoutSeconds=1e300)


class StalledConnectionTest(unittest.TestCase):
    def test_those_without_a_first_request_are_closed_and_an_idle_client_is_kept(self):
        for name, connection in Latecomers.stalled.items():
            with self.subTest(name):
                await_end(connection)
        self.assertEqual(Latecomers.idle.call("file_intent_list")["intents"], [])
