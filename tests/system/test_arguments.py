"""Arguments as clients really send them."""

import json
from datetime import datetime, timedelta, timezone

from support.cases import SharedServerCase, complete, ids


class LenientArgumentTest(SharedServerCase):
    def create(self, **arguments):
        usual = {"files": ["a.ts"], "description": "Edit", "claimedBy": self.ada}
        return self.client.call("file_intent_create", environmentId=self.environment_id, **usual | arguments)

    def test_values_may_arrive_as_strings_of_json(self):
        entry = {"filePath": "a.ts", "intentLevel": 2, "targetSections": ["render"]}
        for files in (json.dumps([entry]), [json.dumps(entry)],
                      [entry | {"intentLevel": "2", "targetSections": '["render"]'}]):
            with self.subTest(files=files):
                intent = self.create(files=files, priority="7", autoExpire="true", maxAutoExpireMinutes="1.5")
                self.assertEqual(intent["files"], [entry])
                self.assertEqual((intent["priority"], intent["autoExpire"], intent["maxAutoExpireMinutes"]),
                                 (7, True, 1.5))

    def test_one_value_stands_for_a_list_of_one(self):
        self.assertEqual(self.create(files="a.ts")["files"], [{"filePath": "a.ts", "intentLevel": 3}])
        intent = self.create(files={"filePath": "b.ts", "targetSections": "L1-5"})
        self.assertEqual(intent["files"][0]["targetSections"], ["L1-5"])

    def test_text_that_only_looks_like_json_stays_text(self):
        for path in ("[id]/page.tsx", "{a,b}.ts"):
            with self.subTest(path=path):
                self.assertEqual(self.create(files=path)["files"][0]["filePath"], path)
        self.assertEqual(self.create(description='{"a": 1}')["description"], '{"a": 1}')

    def test_null_means_absent(self):
        intent = self.create(priority=None, claimedByName=None,
                             files=[{"filePath": "a.ts", "intentLevel": None}])
        self.assertEqual((intent["priority"], intent["files"][0]["intentLevel"]), (5, 3))
        self.assertNotIn("claimedByName", intent)
        with self.assert_refused("invalid_argument", "description"):
            self.create(description=None)

    def test_a_whole_float_is_an_integer(self):
        self.assertEqual(repr(self.create(priority=3.0)["priority"]), "3")

    def test_a_number_where_an_id_belongs_is_its_text(self):
        self.assertEqual(self.create(claimedBy=4711)["claimedBy"], "4711")
        with self.assert_refused("not_found"):
            self.client.call("file_intent_get", id=987654321)

    def test_keys_may_be_snake_case(self):
        intent = self.client.call(
            "file_intent_create", files=[{"file_path": "a.ts", "intent_level": 4}], description="Edit",
            claimed_by=self.ada, environment_id=self.environment_id)
        self.assertEqual((intent["claimedBy"], intent["environmentId"]), (self.ada, self.environment_id))
        self.assertEqual(intent["files"], [{"filePath": "a.ts", "intentLevel": 4}])
        self.assertNotIn("warnings", intent)

    def test_enum_values_ignore_case(self):
        held = self.create()
        complete(self.client, self.create(files=["b.ts"]))
        self.assertEqual(ids(self.intents(status="ACTIVE")), [held["id"]])
        with self.assert_refused("conflict"):
            self.create(claimedBy=self.bo, onConflict="Fail")

    def test_times_may_have_any_offset_or_be_a_date(self):
        intent = self.create()
        created = datetime.fromisoformat(intent["createdAt"])
        second, day = timedelta(seconds=1), timedelta(days=1)
        east, west = timezone(timedelta(hours=5, minutes=30)), timezone(timedelta(hours=-8))
        for before, after in (((created - second).astimezone(east), (created + second).astimezone(west)),
                              ((created - day).date(), (created + day).date())):
            with self.subTest(before=before):
                between = self.intents(createdAfter=before.isoformat(), createdBefore=after.isoformat())
                self.assertEqual(ids(between), [intent["id"]])
                self.assertEqual(self.intents(createdAfter=after.isoformat()), [])
                self.assertEqual(self.intents(createdBefore=before.isoformat()), [])

    def test_unknown_arguments_are_ignored_and_named(self):
        intent = self.create(colour="red", files=[{"filePath": "a.ts", "flavour": "mint"}])
        self.assertEqual(intent["status"], "active")
        self.assertIn("colour", str(intent["warnings"]))
        self.assertIn("flavour", str(intent["warnings"]))

    def test_an_explanation_is_always_accepted(self):
        self.assertNotIn("warnings", self.create(explanation="Because"))
        self.assertNotIn("warnings", self.client.call("file_intent_list", explanation="Because"))

    def test_wrong_values_are_refused_by_field_and_change_nothing(self):
        for field, arguments in (
            ("files", {"files": []}),
            ("files", {"files": None}),
            ("files[2].intentLevel", {"files": ["a", "b", {"filePath": "c", "intentLevel": 5}]}),
            ("files[0].filePath", {"files": [{"intentLevel": 2}]}),
            ("claimedBy", {"claimedBy": ""}),
            ("claimedBy", {"claimedBy": {"name": "ada"}}),
            ("priority", {"priority": 0}),
            ("priority", {"priority": 11}),
            ("priority", {"priority": 2.5}),
            ("priority", {"priority": 1e300}),
            ("priority", {"priority": "high"}),
            ("autoExpire", {"autoExpire": "perhaps"}),
            ("maxAutoExpireMinutes", {"maxAutoExpireMinutes": 0}),
            ("onConflict", {"onConflict": "steal"}),
        ):
            with self.subTest(arguments=arguments), self.assert_refused("invalid_argument", field):
                self.create(**arguments)
        self.assertEqual(self.intents(), [])

    def test_impossible_times_are_refused(self):
        for time in ("yesterday", "2026-02-30", "2026-01-01T25:00:00Z"):
            with self.subTest(time=time), self.assert_refused("invalid_argument", "createdAfter"):
                self.intents(createdAfter=time)


class PeerSpellingTest(SharedServerCase):
    def test_check_overlap_takes_file_paths(self):
        self.claim(self.ada, "a.ts")
        overlap = self.check_overlap(filePaths=["a.ts", "b.ts"], priority=5)
        self.assertEqual((overlap["canProceed"], overlap["blockedFiles"]), (False, ["a.ts"]))
        self.assertNotIn("warnings", overlap)

    def test_cancel_takes_cancelled_by(self):
        intent = self.client.call("file_intent_cancel", id=self.claim(self.ada, "a.ts")["id"],
                                  cancelledBy=self.ada)
        self.assertEqual((intent["status"], intent["closedBy"]), ("cancelled", self.ada))
        self.assertNotIn("warnings", intent)

    def test_peer_spellings_are_not_advertised(self):
        tools = self.client.request("tools/list", {})["tools"]
        advertised = {name for tool in tools for name in tool["inputSchema"]["properties"]}
        self.assertLessEqual({"files", "closedBy"}, advertised)
        self.assertEqual(advertised & {"filePaths", "cancelledBy"}, set())


class MinutesTest(SharedServerCase):
    def test_minutes_may_have_units(self):
        for spelling, minutes in (("2h", 120), ("1h 30m", 90), ("1.5 Hours", 90), ("30s", 0.5), ("45", 45)):
            with self.subTest(spelling=spelling):
                intent = self.claim(self.ada, "a.ts", estimatedDuration=spelling, autoExpire=True,
                                    maxAutoExpireMinutes=spelling)
                self.assertEqual((intent["estimatedDuration"], intent["maxAutoExpireMinutes"]),
                                 (minutes, minutes))

    def test_other_text_is_refused(self):
        for spelling in ("soon", "2 weeks", "1h 30", "-2h", "500ms"):
            with self.subTest(spelling), self.assert_refused("invalid_argument", "estimatedDuration"):
                self.claim(self.ada, "a.ts", estimatedDuration=spelling)
