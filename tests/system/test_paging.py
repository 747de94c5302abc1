"""Long answers come in pages, and long items are shortened."""

import json

from support.cases import SharedServerCase, complete, ids, pages

PAGE_BYTES = 24 * 1024


def size_on_the_wire(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


class PagingTest(SharedServerCase):
    def claim_many(self, count, **arguments):
        return [self.claim(self.ada, f"{number:03}.ts", **arguments) for number in range(count)]

    def list_page(self, **arguments):
        return self.client.call("file_intent_list", environmentId=self.environment_id, **arguments)

    def test_a_page_holds_50_by_default(self):
        self.claim_many(51)
        first = self.list_page()
        last = self.list_page(cursor=first["nextCursor"])
        self.assertEqual((len(first["intents"]), len(last["intents"])), (50, 1))
        self.assertNotIn("nextCursor", last)

    def test_pages_run_newest_first_through_live_and_closed_intents(self):
        created = self.claim_many(9)
        for intent in created[::2]:
            complete(self.client, intent)
        for tool, arguments in (("file_intent_list", {"environmentId": self.environment_id}),
                                ("file_intent_get_by_agent", {"agentId": self.ada})):
            with self.subTest(tool=tool):
                found = [ids(page["intents"]) for page in pages(self.client, tool, limit=3, **arguments)]
                newest_first = ids(reversed(created))
                self.assertEqual(found, [newest_first[:3], newest_first[3:6], newest_first[6:]])

    def test_changes_between_pages_skip_and_repeat_nothing(self):
        created = self.claim_many(4)
        first = self.list_page(limit=2)
        self.claim(self.ada, "late.ts")
        complete(self.client, created[1])
        self.client.call("file_intent_delete", id=created[2]["id"])
        rest = self.list_page(cursor=first["nextCursor"])
        self.assertEqual(ids(first["intents"] + rest["intents"]), ids(reversed(created)))

    def test_held_files_are_paged_by_path(self):
        self.claim(self.ada, "e.ts", "a.ts", "c.ts")
        self.claim(self.bo, "d.ts", "b.ts")
        found = pages(self.client, "file_intent_get_files_with_intents",
                      environmentId=self.environment_id, limit=2)
        self.assertEqual([[file["filePath"] for file in page["files"]] for page in found],
                         [["a.ts", "b.ts"], ["c.ts", "d.ts"], ["e.ts"]])

    def test_blocked_intents_are_paged_in_queue_order(self):
        held = self.claim(self.ada, "a.ts")
        low, high, middle = (self.claim(f"{self.bo}-{rank}", "a.ts", priority=rank) for rank in (1, 9, 5))
        found = pages(self.client, "file_intent_get_blocked", id=held["id"], limit=2)
        self.assertEqual([ids(page["intents"]) for page in found], [ids([high, middle]), ids([low])])

    def test_a_page_ends_once_it_passes_24_kb(self):
        created = self.claim_many(120, description="x" * 150)
        found = [page["intents"] for page in
                 pages(self.client, "file_intent_list", environmentId=self.environment_id, limit=500)]
        self.assertGreater(len(found), 1)
        self.assertEqual(ids(sum(found, [])), ids(reversed(created)))
        for intents in found:
            self.assertLessEqual(sum(map(size_on_the_wire, intents[:-1])), PAGE_BYTES)

    def test_a_made_up_cursor_is_refused(self):
        with self.assert_refused("invalid_argument", "cursor"):
            self.list_page(cursor="not a cursor")


class ShorteningTest(SharedServerCase):
    def test_long_text_in_a_list_is_cut_between_characters(self):
        # Whatever the length of the cut, some of these offsets put it inside a character.
        for offset in range(4):
            with self.subTest(offset=offset):
                description = "x" * offset + "🔒" * 10_000
                intent = self.claim(self.ada, "a.ts", description=description)
                listed = self.intents()[0]
                self.assertEqual(listed["shortened"], ["description"])
                self.assertRegex(listed["description"], r"^x*🔒+(…|\.\.\.)?$")
                self.assertLess(len(listed["description"]), len(description))
                whole = self.client.call("file_intent_get", id=intent["id"])
                self.assertEqual(whole["description"], description)

    def test_a_long_file_list_in_a_list_is_cut(self):
        self.claim(self.ada, *map("{}.ts".format, range(200)))
        (listed,) = self.intents()
        self.assertEqual(listed["shortened"], ["files"])
        self.assertIn(len(listed["files"]), range(1, 51))

    def test_a_few_long_paths_in_a_list_are_cut(self):
        intent = self.claim(self.ada, *(f"{number}/".ljust(250, "x") for number in range(10)))
        (listed,) = self.intents()
        self.assertEqual((listed["shortened"], listed["files"]), (["files"], intent["files"][:3]))
        self.assertEqual(len(self.client.call("file_intent_get", id=intent["id"])["files"]), 10)

    def test_short_items_are_whole(self):
        self.claim(self.ada, "a.ts")
        self.assertNotIn("shortened", self.intents()[0])

    def test_a_list_with_no_cursor_stops_at_50(self):
        self.claim(self.ada, "lib/")
        overlap = self.check_overlap(files=[f"lib/{number}.ts" for number in range(60)])
        self.assertEqual(len(overlap["blockedFiles"]), 50)
        self.assertIn("blockedFiles", overlap["shortened"])

    def test_overlaps_stop_at_20_with_blockers_first(self):
        for number in range(25):
            self.claim(f"{self.bo}-{number}", {"filePath": "a.ts", "intentLevel": 1})
        writer = self.claim(self.ada, "a.ts")
        overlap = self.check_overlap(files=["a.ts"])
        self.assertEqual((len(overlap["overlappingIntents"]), overlap["moreOverlaps"]), (20, True))
        self.assertEqual(overlap["overlappingIntents"][0]["intentId"], writer["id"])
