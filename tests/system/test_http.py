"""The raw protocol on `dibs serve --http`, and who may use it."""

from support.cases import SharedServerCase, complete, status_of
from support.messages import STATELESS_REVISION, notification, request, stateless, tool_call
from support.protocol_checks import ProtocolChecks

from mcp_client import tool_result_of

HEADER_MISMATCH = -32020
UNSUPPORTED_REVISION = -32022


def stateless_headers(message):
    return {"MCP-Protocol-Version": STATELESS_REVISION, "Mcp-Method": message["method"],
            "Mcp-Name": message["params"].get("name")}


class HttpCase(SharedServerCase):
    def new_client(self):
        return self.enterContext(self.server.client())


class HttpProtocolTest(ProtocolChecks, HttpCase):
    revision_header = {}

    def exchange(self, message):
        is_stateless = isinstance(message, dict) and "_meta" in message.get("params", {})
        headers = stateless_headers(message) if is_stateless else self.revision_header
        return self.client.post(message, headers).json()

    def use_revision(self, revision):
        self.revision_header = {"MCP-Protocol-Version": revision}

    def start_blocked_wait(self, waiter):
        self.held = self.claim(self.ada, "a.ts")
        self.queued = self.claim(self.bo, "a.ts")
        waiter.start_post(tool_call("wait", "file_intent_wait", id=self.queued["id"], timeoutSeconds=50))

    def test_a_reply_is_json(self):
        response = self.client.post(request(1, "ping"))
        self.assertEqual((response.status, response.headers.get_content_type()), (200, "application/json"))

    def test_only_unreadable_requests_get_status_400(self):
        for message, status in ((b"{", 400), (b"", 400), ({}, 400), (request(1, "no/such"), 200),
                                (tool_call(1, "no_such"), 200)):
            with self.subTest(message=message):
                self.assertEqual(self.client.post(message).status, status)

    def test_notifications_are_accepted_with_no_body(self):
        for message in (notification("notifications/initialized"), notification("no/such"),
                        notification("notifications/cancelled", requestId=999)):
            with self.subTest(message=message):
                response = self.client.post(message)
                self.assertEqual((response.status, response.body), (202, b""))

    def test_with_no_revision_header_batches_are_accepted(self):
        self.use_revision(None)
        self.assertEqual(self.exchange([request(1, "ping")]), [{"jsonrpc": "2.0", "id": 1, "result": {}}])
        self.assertEqual(self.client.post([notification("no/such")], self.revision_header).status, 202)

    def test_an_unsupported_revision_is_refused(self):
        header = {"MCP-Protocol-Version": "2099-01-01"}
        self.assertEqual(self.client.post(request(1, "ping"), header).status, 400)
        message = stateless(request(2, "tools/list"), "2099-01-01")
        response = self.client.post(message, stateless_headers(message) | header)
        self.assertEqual((response.status, response.json()["error"]["code"]), (400, UNSUPPORTED_REVISION))

    def test_stateless_headers_must_match_the_body(self):
        message = stateless(tool_call(1, "file_intent_list"))
        for change in ({"Mcp-Method": None}, {"Mcp-Method": "tools/list"}, {"Mcp-Name": "file_intent_get"},
                       {"MCP-Protocol-Version": "2025-11-25"}):
            with self.subTest(change=change):
                response = self.client.post(message, stateless_headers(message) | change)
                self.assertEqual((response.status, response.json()["error"]["code"]), (400, HEADER_MISMATCH))

    def test_requests_are_served_while_a_wait_blocks(self):
        waiter = self.new_client()
        self.start_blocked_wait(waiter)
        self.assertEqual(status_of(self.client, self.queued), "queued")
        complete(self.client, self.held)
        self.assertEqual(tool_result_of(waiter.response().json())["status"], "active")

    def test_a_waiter_that_hangs_up_keeps_its_place(self):
        with self.server.client() as waiter:
            self.start_blocked_wait(waiter)
        complete(self.client, self.held)
        self.assertEqual(status_of(self.client, self.queued), "active")


class HttpAdmissionTest(HttpCase):
    def assert_statuses(self, header, expected):
        """Sends a claim with each value of the header: only those answered with 200 may take effect."""
        for value, status in expected.items():
            with self.subTest(header=header, value=value):
                claim = tool_call(1, "file_intent_create", files=["a.ts"], description="Edit",
                                  claimedBy=self.ada, environmentId=self.environment_id)
                self.assertEqual(self.new_client().post(claim, {header: value}).status, status)
        self.assertEqual(len(self.intents()), list(expected.values()).count(200))

    def test_the_token_is_required(self):
        token = self.server.token
        self.assert_statuses("Authorization", {
            f"Bearer {token}": 200, None: 401, "Bearer ": 401, f"Bearer {token[:-1]}": 401,
            f"Bearer {token}0": 401, f"Basic {token}": 401})

    def test_only_local_origins_are_allowed(self):
        self.assert_statuses("Origin", {
            None: 200, self.server.url.removesuffix("/mcp"): 200, "http://site.example": 403, "null": 403,
            "http://localhost.example": 403, "http://127.0.0.1.example": 403})

    def test_only_local_hosts_are_allowed(self):
        self.assert_statuses("Host", {
            "localhost": 200, "localhost:8080": 200, "127.0.0.1": 200, "[::1]:8080": 200,
            "site.example": 403, "localhost.example": 403, "127.0.0.1.example:80": 403})

    def test_the_client_must_accept_json(self):
        self.assert_statuses("Accept", {None: 200, "*/*": 200, "application/json": 200, "text/html": 406})

    def test_the_body_must_be_declared_as_json(self):
        self.assert_statuses("Content-Type", {
            "application/json; charset=utf-8": 200, "text/plain": 415,
            "application/x-www-form-urlencoded": 415})

    def test_only_post_is_allowed(self):
        for method in ("GET", "DELETE", "PUT"):
            with self.subTest(method=method):
                response = self.client.fetch(method, "/mcp")
                self.assertEqual(response.status, 405)
                self.assertIn("POST", response.headers.get("Allow", ""))

    def test_an_unknown_path_is_not_found(self):
        self.assertEqual(self.client.fetch("GET", "/no-such-page").status, 404)

    def test_the_health_check_needs_no_token(self):
        self.assertEqual(self.client.fetch("GET", "/healthz", {"Authorization": None}).status, 200)
