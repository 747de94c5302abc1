"""Two running agents cannot share a name."""

from support.cases import FreshRepositoryCase, all_intents, claim, complete, status_of
from support.processes import crash_server, eventually

from mcp_client import Refusal


def name_is_accepted(client, agent):
    try:
        claim(client, agent, "other.ts")
    except Refusal as refusal:
        if refusal.error["code"] != "name_in_use":
            raise
        return False
    return True


class NameInUseTest(FreshRepositoryCase):
    def setUp(self):
        super().setUp()
        self.first, self.second = self.connect(), self.connect()
        self.held = claim(self.first, "ada", "a.ts")

    def test_a_name_with_live_intents_belongs_to_its_connection(self):
        with self.assert_refused("name_in_use", mentioning="ada"):
            claim(self.second, "ada", "b.ts")
        self.assertEqual(len(all_intents(self.second)), 1)
        self.assertTrue(name_is_accepted(self.first, "ada"))
        self.assertTrue(name_is_accepted(self.second, "bo"))

    def test_the_name_is_free_once_its_intents_are_closed(self):
        complete(self.first, self.held)
        self.assertTrue(name_is_accepted(self.second, "ada"))

    def test_the_name_is_free_once_its_connection_closes_and_its_intents_stay(self):
        self.first.close()
        eventually(lambda: name_is_accepted(self.second, "ada"), "the name is free")
        self.assertEqual(status_of(self.second, self.held), "active")

    def test_the_name_is_free_once_its_bridge_is_killed(self):
        self.first.process.kill()
        eventually(lambda: name_is_accepted(self.second, "ada"), "the name is free")
        self.assertEqual(complete(self.second, self.held)["status"], "completed")

    def test_a_bridge_keeps_its_name_across_a_server_crash(self):
        crash_server(self.store)
        self.assertEqual(status_of(self.first, self.held), "active")
        self.assertFalse(name_is_accepted(self.second, "ada"))
        self.assertTrue(name_is_accepted(self.first, "ada"))

    def test_after_a_restart_a_name_belongs_to_the_connection_of_its_newest_intent(self):
        self.first.close()
        eventually(lambda: name_is_accepted(self.second, "ada"), "the name is free")
        crash_server(self.store)
        self.assertEqual(status_of(self.second, self.held), "active")
        self.assertFalse(name_is_accepted(self.connect(), "ada"))
        # Only the owner's own connection is given its notices by a call that does not name it.
        claim(self.connect(), "bo", "a.ts")
        self.assertIn("notices", self.second.call("file_intent_wait", id=self.held["id"]))

    def test_a_wait_or_update_from_another_connection_leaves_the_owner_its_notices(self):
        claim(self.second, "bo", "a.ts")
        self.assertNotIn("notices", self.second.call("file_intent_wait", id=self.held["id"]))
        self.assertNotIn("notices", self.second.call("file_intent_update", id=self.held["id"], priority=6))
        notices = self.first.call("file_intent_wait", id=self.held["id"])["notices"]
        self.assertEqual([notice["kind"] for notice in notices], ["waited_for"])


class NamesWithoutConnectionsTest(FreshRepositoryCase):
    def test_http_connections_may_share_a_name(self):
        server = self.serve()
        with server.client() as first, server.client() as second:
            claim(first, "ada", "a.ts")
            self.assertEqual(claim(second, "ada", "a.ts")["status"], "active")
