"""`record_memory` and `get_relevant_memory`."""

from support.cases import ids
from support.changes import SHOP, ChangeCase


class MemoryTest(ChangeCase):
    def remember(self, statement, *paths, **arguments):
        return self.client.call("record_memory", statement=statement, subject_paths=list(paths), **arguments)

    def recall(self, *paths, **arguments):
        return self.client.call("get_relevant_memory", scope=list(paths) or None, **arguments)["records"]

    def test_a_record_survives_a_restart_and_its_retry_adds_none(self):
        arguments = {"record_type": "decision", "agent": "ada", "requestId": "once"}
        record = self.remember("Rates are whole", "./shop/tax.py", **arguments)
        self.assert_fields(record, type="decision", statement="Rates are whole", subjects=["shop/tax.py"],
                           agent="ada", stale=False)
        self.restart()
        self.assertEqual(self.remember("Rates are whole", "./shop/tax.py", **arguments), record)
        self.assertEqual(self.recall("shop/tax.py"), [record])
        self.assertEqual(self.recall("a.txt"), [])

    def test_the_order_is_symbol_file_directory_blast_radius_then_newest(self):
        symbol = self.remember("Symbol", "shop/tax.py", symbols=["rate"])
        older, newer = self.remember("Older", "shop/tax.py"), self.remember("Newer", "shop/tax.py")
        directory, dependent = self.remember("Directory", "shop"), self.remember("Dependent", "shop/cart.py")
        self.assertEqual(ids(self.recall("shop/tax.py", symbols=["rate"])),
                         ids([symbol, newer, older, directory, dependent]))

    def test_a_record_is_stale_while_its_file_differs_and_then_comes_last(self):
        fresh, about_b = self.remember("A", "a.txt"), self.remember("B", "b.txt")
        for content in ("edited\n", None):
            self.write({"b.txt": content})
            records = self.recall("a.txt", "b.txt")
            self.assertEqual([(record["id"], record["stale"]) for record in records],
                             [(fresh["id"], False), (about_b["id"], True)])
            self.assertIn("b.txt", records[1]["stale_reason"])
        self.write({"b.txt": "b\n"})
        self.assertEqual(self.recall("b.txt"), [about_b])

    def test_a_record_on_an_edited_or_new_file_is_of_that_content(self):
        self.serve({"GIT_LITERAL_PATHSPECS": "1"})
        self.write({"a.txt": "edited\n", "new/[id].txt": "new\n", "b.txt": "edited too\n"})
        record = self.remember("Both", "a.txt", "new/[id].txt")
        self.assertEqual(self.recall("a.txt"), [record])
        self.write({"a.txt": "a\n"})
        self.assertTrue(self.recall("a.txt")[0]["stale"])

    def test_a_record_on_a_symbol_follows_its_body_alone(self):
        self.remember("Whole", "shop/tax.py", symbols=["rate"])
        source = SHOP["shop/tax.py"]
        for text, is_stale in (("\n" + source.replace("north", "south"), False),
                               (source.replace("\n", "\r\n"), False), (source.replace("2", "3"), True),
                               (source.replace("rate", "levy"), True)):
            with self.subTest(text):
                self.write({"shop/tax.py": text})
                self.assertEqual([record["stale"] for record in self.recall(symbols=["rate"])], [is_stale])

    def test_a_record_follows_its_file_through_an_accepted_rename(self):
        record = self.remember("Keep it short", "a.txt")
        change = self.start("a.txt", "moved.txt")
        self.git("mv", "a.txt", "moved.txt")
        self.assert_passes(self.finish(change))
        self.assertIn(record | {"subjects": ["moved.txt"]}, self.recall("moved.txt"))

    def test_superseding_hides_and_contradicting_shows_both(self):
        first = self.remember("Tabs", "a.txt")
        second = self.remember("Spaces", "a.txt", supersedes=first["id"])
        third = self.remember("Neither", "a.txt", contradicts=second["id"])
        self.assertEqual([(record["id"], ids(record["contradiction_notes"]))
                          for record in self.recall("a.txt")],
                         [(third["id"], [second["id"]]), (second["id"], [third["id"]])])

    def test_a_query_matches_words(self):
        record = self.remember("Rounding happens last", "a.txt")
        self.remember("Something else", "a.txt")
        self.assertEqual(self.recall(query="ROUNDING"), [record])

    def test_a_start_gives_the_best_five_and_a_recall_says_when_it_is_cut(self):
        newest_first = [self.remember(f"Note {number}", "a.txt") for number in range(7)][::-1]
        change = self.start("a.txt")
        self.assertEqual(change["memory"], newest_first[:5])
        for most in (6, 7):
            reply = self.client.call("get_relevant_memory", intent_id=change["intent_id"], max_records=most)
            self.assert_fields(reply, records=newest_first[:most], truncated=most < 7)

    def test_dibs_records_one_incident_and_one_decision_for_a_change(self):
        change = self.start("a.txt", agent="ada", intent="Shorten the text")
        self.touch("a.txt", "b.txt")
        for not_mine in ([], [], ["b.txt"], ["b.txt"]):
            self.finish(change, not_mine=not_mine, review_text="Mind the last line")
        decision, incident = self.recall("a.txt")
        self.assert_fields(decision, type="decision", agent="ada", stale=False)
        self.assertRegex(decision["statement"], r"Shorten the text\sMind the last line")
        self.assertEqual(incident["type"], "incident")

    def test_refusals(self):
        with self.assert_refused("invalid_argument"):
            self.recall()
        with self.assert_refused("invalid_argument", "subject_paths"):
            self.remember("About nothing")
        for field in ("supersedes", "contradicts"):
            with self.subTest(field), self.assert_refused("not_found"):
                self.remember("Linked", "a.txt", **{field: "unknown"})
        self.assertEqual(self.recall("a.txt"), [])
