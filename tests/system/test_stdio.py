"""The raw protocol on `dibs mcp`."""

import json
import signal
import subprocess

from support.cases import FreshRepositoryCase, SharedServerCase, claim, complete, status_of
from support.messages import initialize, notification, request, tool_call
from support.processes import signal_server
from support.protocol_checks import ProtocolChecks

from binary import DIBS
from mcp_client import LATEST_HANDSHAKE, PATIENCE_SECONDS, tool_result_of


def encoded(message):
    return json.dumps(message).encode()


class StdioProtocolTest(ProtocolChecks, SharedServerCase):
    def exchange(self, message):
        self.client.send_bytes((message if isinstance(message, bytes) else encoded(message)) + b"\n")
        return self.client.receive()

    def use_revision(self, revision):
        self.client = self.connect(revision=revision)

    def assert_nothing_more_is_sent(self):
        self.assertEqual(self.client.close(), 0)
        self.assertEqual(self.client.unread_messages(), [])

    def start_blocked_wait(self):
        self.held = self.claim(self.ada, "a.ts")
        self.queued = self.claim(self.bo, "a.ts")
        return self.client.start_call("file_intent_wait", id=self.queued["id"], timeoutSeconds=50)

    def test_a_byte_order_mark_crlf_and_blank_lines_are_tolerated(self):
        self.use_revision(None)
        self.client.send_bytes(b"\xef\xbb\xbf" + encoded(initialize(1, LATEST_HANDSHAKE)) + b"\r\n\r\n\n")
        self.assertIn("serverInfo", self.client.reply_to(1)["result"])
        self.client.send_bytes(encoded(tool_call(2, "file_intent_list")) + b"\r\n")
        self.assertIn("intents", tool_result_of(self.client.reply_to(2)))
        self.assert_nothing_more_is_sent()

    def test_a_line_may_arrive_in_pieces(self):
        for byte in json.dumps(request("é", "ping"), ensure_ascii=False).encode() + b"\n":
            self.client.send_bytes(bytes([byte]))
        self.assertEqual(self.client.receive(), {"jsonrpc": "2.0", "id": "é", "result": {}})

    def test_notifications_get_no_reply(self):
        self.use_revision("2025-03-26")
        self.client.notify("no/such", {})
        self.client.notify("notifications/cancelled", {"requestId": 999})
        self.client.notify("notifications/cancelled", {})
        self.client.send([notification("notifications/initialized"), notification("no/such")])
        self.assert_still_serving()
        self.assert_nothing_more_is_sent()

    def test_requests_are_served_while_a_wait_blocks(self):
        wait = self.start_blocked_wait()
        self.assertEqual(self.exchange(request("ping", "ping"))["id"], "ping")
        self.assertEqual(self.exchange(tool_call("list", "file_intent_list"))["id"], "list")
        complete(self.client, self.held)
        self.assertEqual(tool_result_of(self.client.reply_to(wait))["status"], "active")

    def test_a_wait_whose_time_is_up_reports_the_queued_intent(self):
        self.claim(self.ada, "a.ts")
        queued = self.claim(self.bo, "a.ts")
        for seconds in (0, 1):
            reply = self.client.call("file_intent_wait", id=queued["id"], timeoutSeconds=seconds)
            self.assertEqual((reply["status"], reply["canProceed"]), ("queued", False))

    def test_a_cancelled_wait_is_never_answered_and_keeps_its_place(self):
        wait = self.start_blocked_wait()
        self.client.notify("notifications/cancelled", {"requestId": wait})
        complete(self.client, self.held)
        self.assertEqual(status_of(self.client, self.queued), "active")
        self.assert_nothing_more_is_sent()

    def test_a_cancellation_matches_the_type_of_the_id(self):
        wait = self.start_blocked_wait()
        self.client.notify("notifications/cancelled", {"requestId": str(wait)})
        complete(self.client, self.held)
        self.assertEqual(tool_result_of(self.client.reply_to(wait))["status"], "active")

    def test_a_blocked_wait_does_not_keep_the_bridge_alive(self):
        self.start_blocked_wait()
        self.assertEqual(self.client.close(), 0)
        self.assertEqual(status_of(self.connect(), self.queued), "queued")


class PipedInputTest(FreshRepositoryCase):
    def test_all_piped_requests_are_answered_and_stdout_holds_nothing_else(self):
        claims = [tool_call(number, "file_intent_create", files=[f"{number}.ts"], description="A\nB",
                            claimedBy="ada") for number in range(1, 201)]
        # The last line has no line end, as with printf.
        piped = b"\n".join(map(encoded, [initialize(0, LATEST_HANDSHAKE), *claims]))
        finished = subprocess.run([DIBS, "mcp"], input=piped, cwd=self.repository.root, capture_output=True,
                                  env=self.repository.environment, timeout=PATIENCE_SECONDS)

        self.assertEqual(finished.returncode, 0, finished.stderr)
        self.assertTrue(finished.stdout.endswith(b"\n"))
        replies = sorted(map(json.loads, finished.stdout.splitlines()), key=lambda reply: reply["id"])
        self.assertEqual([reply["id"] for reply in replies], list(range(201)))
        self.assertEqual({reply["jsonrpc"] for reply in replies}, {"2.0"})
        self.assertEqual({tool_result_of(reply)["status"] for reply in replies[1:]}, {"active"})

    def test_a_call_is_answered_however_slow_the_server_is_after_the_input_ends(self):
        client = self.connect()
        held = claim(client, "ada", "a.ts")
        signal_server(self.store, signal.SIGSTOP)
        try:
            pending = client.start_call("file_intent_get", id=held["id"])
            client.process.stdin.close()
            with self.assertRaises(subprocess.TimeoutExpired):
                client.process.wait(1.5)  # Longer than the bridge stays for a wait.
        finally:
            signal_server(self.store, signal.SIGCONT)
        self.assertEqual(tool_result_of(client.reply_to(pending))["id"], held["id"])
        self.assertEqual(client.close(), 0)

    def test_empty_input_ends_the_bridge_in_silence(self):
        finished = self.repository.dibs("mcp")
        self.assertEqual((finished.returncode, finished.stdout), (0, ""))
