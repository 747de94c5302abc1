"""JSON-RPC behaviour that must be the same on every transport."""

import json

from mcp_client import LATEST_HANDSHAKE, tool_result_of

from .messages import (
    INVALID_PARAMS, INVALID_REQUEST, MAX_REQUEST_BYTES, METHOD_NOT_FOUND, PARSE_ERROR, STATELESS_REVISION,
    initialize, notification, request, stateless, tool_call,
)


def nested_ping(levels):
    """The message and its params are two of the levels."""
    padding = json.loads("[" * (levels - 2) + "]" * (levels - 2))
    return request("nested", "ping", padding=padding)


def ping_of_size(size):
    overhead = len(json.dumps(request("large", "ping", padding="")))
    return request("large", "ping", padding="x" * (size - overhead))


class ProtocolChecks:
    """Mixed into a case that has `exchange(message or bytes)` and `use_revision(revision)`."""

    def assert_error(self, message, code):
        reply = self.exchange(message)
        self.assertEqual(reply["jsonrpc"], "2.0")
        self.assertNotIn("result", reply)
        self.assertEqual(reply["error"]["code"], code, reply)
        return reply

    def assert_still_serving(self):
        self.assertIn("intents", tool_result_of(self.exchange(tool_call("next", "file_intent_list"))))

    def test_malformed_json_gets_an_error_without_an_id(self):
        for text in (b"{", b"hello", b'{"jsonrpc":"2.0","id":1,"method":"ping"} trailing', b"\x00\x01",
                     b'{"jsonrpc":"2.0","id":1,"method":"\xff\xfe"}'):
            with self.subTest(text=text):
                self.assertNotIn("id", self.assert_error(text, PARSE_ERROR))
        self.assert_still_serving()

    def test_json_that_is_no_request_is_invalid(self):
        ping = request(1, "ping")
        for message in (42, "ping", None, {}, ping | {"method": 7}, ping | {"jsonrpc": "1.0"},
                        ping | {"id": None}, ping | {"id": [1]}, ping | {"id": True}):
            with self.subTest(message=message):
                self.assert_error(message, INVALID_REQUEST)
        self.assert_still_serving()

    def test_ids_are_echoed_with_their_type(self):
        for request_id in (0, -3, 7, "7", "", 'quote " and é', 2**53 + 1):
            for message in (request(request_id, "ping"), tool_call(request_id, "file_intent_list")):
                with self.subTest(message=message):
                    reply = self.exchange(message)
                    self.assertIn("result", reply)
                    self.assertEqual((reply["id"], type(reply["id"])), (request_id, type(request_id)))

    def test_an_unknown_method(self):
        self.assertEqual(self.assert_error(request("m", "no/such"), METHOD_NOT_FOUND)["id"], "m")

    def test_an_unknown_tool_is_named(self):
        reply = self.assert_error(tool_call("t", "file_intent_steal"), INVALID_PARAMS)
        self.assertIn("file_intent_steal", reply["error"]["message"])

    def test_a_tool_call_needs_a_name_but_no_arguments(self):
        self.assert_error(request(1, "tools/call"), INVALID_PARAMS)
        self.assert_error(request(2, "tools/call", name=5), INVALID_PARAMS)
        reply = self.exchange(request(3, "tools/call", name="file_intent_list"))
        self.assertIn("intents", tool_result_of(reply))

    def test_nesting_is_limited_to_64_levels(self):
        self.assertEqual(self.exchange(nested_ping(64))["result"], {})
        for message in (nested_ping(65), b"[" * 100_000):
            self.assertIn("64", self.exchange(message)["error"]["message"])
        self.assert_still_serving()

    def test_a_request_is_limited_to_8_mib(self):
        self.assertEqual(self.exchange(ping_of_size(MAX_REQUEST_BYTES))["result"], {})
        self.assertIn("8 MiB", self.exchange(ping_of_size(MAX_REQUEST_BYTES + 1))["error"]["message"])
        self.assert_still_serving()

    def test_the_handshake_echoes_a_known_revision_and_otherwise_offers_the_latest(self):
        for asked, offered in (("2024-11-05",) * 2, ("2025-03-26",) * 2, ("2025-06-18",) * 2,
                               ("2025-11-25",) * 2, ("1999-01-01", LATEST_HANDSHAKE)):
            with self.subTest(asked=asked):
                self.use_revision(None)
                result = self.exchange(initialize(0, asked))["result"]
                self.assertEqual(result["protocolVersion"], offered)
                self.assertEqual(result["serverInfo"]["name"], "dibs")
                self.assertIn("tools", result["capabilities"])

    def test_the_revision_with_batches_answers_each_request_in_one(self):
        self.use_revision("2025-03-26")
        replies = self.exchange([request(1, "ping"), notification("notifications/initialized"),
                                 tool_call("two", "file_intent_list"), request(3, "no/such")])
        by_id = {reply["id"]: reply for reply in replies}
        self.assertEqual(len(replies), 3)
        self.assertEqual(by_id[1]["result"], {})
        self.assertIn("intents", tool_result_of(by_id["two"]))
        self.assertEqual(by_id[3]["error"]["code"], METHOD_NOT_FOUND)
        self.assert_error([], INVALID_REQUEST)

    def test_other_revisions_refuse_batches(self):
        for revision in ("2024-11-05", "2025-06-18", "2025-11-25"):
            with self.subTest(revision=revision):
                self.use_revision(revision)
                self.assert_error([request(1, "ping")], INVALID_REQUEST)

    def test_the_stateless_revision_needs_no_handshake(self):
        self.use_revision(None)
        discovered = self.exchange(stateless(request(1, "server/discover")))["result"]
        self.assertIn(STATELESS_REVISION, discovered["supportedVersions"])
        refused = self.exchange(stateless(tool_call(2, "file_intent_get", id="unknown")))["result"]
        self.assertEqual((refused["resultType"], refused["isError"]), ("complete", True))
        self.assert_error(stateless(request(3, "ping")), METHOD_NOT_FOUND)

    def test_a_result_is_both_structured_and_one_compact_text(self):
        result = self.exchange(tool_call(1, "file_intent_create", files=["a.ts"], description="Two\nlines",
                                         claimedBy=self.ada, environmentId=self.environment_id))["result"]
        (block,) = result["content"]
        structured = result["structuredContent"]
        self.assertEqual(block["text"], json.dumps(structured, separators=(",", ":"), ensure_ascii=False))
        self.assertNotIn(None, structured.values())
        self.assertRegex(structured["createdAt"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")

    def test_the_tool_list_is_small_and_flat(self):
        tools = self.exchange(request(1, "tools/list"))["result"]["tools"]
        self.assertEqual(sum(tool["name"].startswith("file_intent_") for tool in tools), 12)
        self.assertEqual(sum(tool["name"].startswith("actionPlan_") for tool in tools), 8)
        self.assertEqual(len(tools), 12 + 8 + 7)
        text = json.dumps(tools, separators=(",", ":"), ensure_ascii=False)
        self.assertLessEqual(len(text.encode()), 20_000)
        self.assertNotRegex(text, r'"(\$ref|anyOf|oneOf|allOf|outputSchema)":|"type":\[')
