"""What `dibs init` promises, in each real client."""

import json
import shutil

from support.cases import APP, GUIDE, ClientCase, search_path
from support.codex import Codex
from support.gemini import Gemini


class Promises:
    def setUp(self):
        self.set_up_repository(self.client)

    def rival_claims(self, path):
        return self.connect().call(
            "file_intent_create", files=[path], claimedBy="grace", description="Rename the entry point")

    def test_it_is_offered_every_tool(self):
        offered = self.start(self.client).dibs_tools()
        served = self.connect().request("tools/list", {})["tools"]
        self.assertEqual(offered, {tool["name"] for tool in served})

    def test_it_edits_what_it_claimed_under_a_name_of_its_own(self):
        agent = self.start(self.client)
        told = agent.call(
            "file_intent_create", files=[{"filePath": APP}], claimedBy="my-own-name", description="Edit")
        self.assertEqual(self.holders(APP), ["my-own-name"], told)
        self.assert_edits(agent, APP, "first", "second")
        agent.end_turn()
        self.assertEqual(self.holders(APP), ["my-own-name"])

    def test_it_is_kept_from_a_held_file_until_that_is_free(self):
        intent = self.rival_claims(APP)
        reason = ["grace", "Rename the entry point"]
        agent = self.start(self.client)
        self.assert_denied(agent.edit, APP, "first", "second", mentioning=reason)
        self.assert_denied(agent.create, APP, "second", mentioning=reason)
        self.connect().call("file_intent_complete", id=intent["id"], closedBy="grace")
        self.assert_edits(agent, APP, "first", "second")

    def test_it_is_told_when_its_command_changes_a_held_file(self):
        self.rival_claims(APP)
        agent = self.start(self.client)
        self.assertNotIn("grace", agent.shell(f"echo second > {GUIDE}"))
        told = agent.shell(f"echo second > {APP}")
        self.assertIn(APP, told)
        self.assertIn("grace", told)

    def test_automatic_claims_end_with_the_turn(self):
        # A headless client exits after its one turn, and the hook for that would end the claims too.
        settings = json.loads(self.repository.read(self.client.hooks_file))
        del settings["hooks"]["SessionEnd"]
        self.repository.write(self.client.hooks_file, json.dumps(settings))

        agent = self.start(self.client)
        self.assert_edits(agent, GUIDE, "first", "second")
        self.assertEqual(len(self.holders(GUIDE)), 1)
        agent.end_turn()
        self.assertEqual(self.holders(GUIDE), [])

    def test_a_teammate_without_dibs_can_still_edit(self):
        self.repository.environment["PATH"] = search_path()
        if shutil.which("dibs", path=search_path()):
            self.skipTest("dibs is installed beside node or the system's programs")
        agent = self.start(self.client)
        self.assert_edits(agent, APP, "first", "second")
        agent.end_turn()


class GeminiTest(Promises, ClientCase):
    client = Gemini


class CodexTest(Promises, ClientCase):
    client = Codex
