"""`dibs receipt` and `dibs audit`."""

import json
import unicodedata

from support.cases import claim
from support.changes import ChangeCase
from support.processes import servers_using


class ReceiptCase(ChangeCase):
    def accept(self, edits, **arguments):
        change = self.start(*edits, **arguments)
        self.write(edits)
        return self.finish(change)["receipt"]

    def printed(self, *arguments, status=0, **where):
        finished = self.repository.dibs(*arguments, **where)
        self.assertEqual(finished.returncode, status, finished)
        return finished.stdout

    def exported(self):
        return self.printed("receipt", "export").splitlines()

    def saved(self, lines):
        file = self.repository.sandbox / "receipts.jsonl"
        file.write_text("".join(f"{line}\n" for line in lines))
        return str(file)


class ReceiptTest(ReceiptCase):
    def test_what_a_receipt_holds(self):
        self.write({"a.txt": "draft\n"})
        draft = self.git("hash-object", "a.txt")
        change = self.start("a.txt", "new.py", agent="ada", intent="Add a sample")
        claim(self.client, "bo", "b.txt")
        self.write({"a.txt": "one\ntwo\n", "new.py": "def (\n", "b.txt": "theirs\n", "c.txt": "a person's\n"})
        (finding,) = self.manage("check", change)["findings"]
        reference = self.finish(change, not_mine=["c.txt"], waive=[{"id": finding["id"], "reason": "Meant"}])

        (receipt,) = map(json.loads, self.exported())
        self.assert_fields(receipt, **reference["receipt"], agent="ada", intent="Add a sample",
                           scope=change["scope"], base_commit=self.git("rev-parse", "HEAD"),
                           not_mine=["c.txt"], modified_at_start=["a.txt"], previous_digest=None)
        self.assertEqual(receipt["files"], [
            {"path": "a.txt", "before": draft, "after": self.git("hash-object", "a.txt"), "lines_added": 2,
             "lines_removed": 1},
            {"path": "new.py", "after": self.git("hash-object", "new.py"), "lines_added": 1,
             "lines_removed": 0}])
        self.assert_fields(receipt["findings"][0], id=finding["id"], waived="Meant")
        self.assert_fields(receipt["external_files"][0], path="b.txt", agent="bo")
        self.assertLessEqual(receipt["started_at"], receipt["finished_at"])
        shown = self.printed("receipt", "show", receipt["receipt_id"])
        for expected in ("ada", "Add a sample", "a.txt", "Meant", "b.txt: bo", "c.txt", receipt["digest"]):
            self.assertIn(expected, shown)

    def test_the_chain_and_the_key_go_on_after_a_restart(self):
        first = self.accept({"a.txt": "one\n"})
        key = self.printed("receipt", "key").strip()
        self.restart()
        self.accept({"a.txt": "two\n"})
        lines = self.exported()
        self.assertEqual(json.loads(lines[1])["previous_digest"], first["digest"])
        self.assertNotIn("unchecked", self.printed("receipt", "verify", self.saved(lines), "--key", key))

    def test_verifying_needs_no_server_or_store(self):
        self.accept({"a.txt": "one\n"})
        file = self.saved(self.exported())
        self.restart()
        self.assertIn("unchecked", self.printed("receipt", "verify", file, directory=self.repository.sandbox))
        self.assertFalse((self.repository.sandbox / ".dibs").exists())
        self.assertEqual(servers_using(self.store), set())

    def test_verifying_fails_on_any_damage(self):
        for text in ("one\n", "two\n", "three\n"):
            self.accept({"a.txt": text}, agent="ada")
        first, second, third = self.exported()
        resigned = json.dumps(json.loads(third) | {"signature": json.loads(first)["signature"]})
        for damage, lines in {"altered": [first, second.replace('"ada"', '"eve"'), third],
                              "reordered": [first, third, second], "first removed": [second, third],
                              "middle removed": [first, third], "repeated": [first, first],
                              "signature": [first, second, resigned], "cut": [first, second[:-9]],
                              "no receipt": ["{}"], "empty": []}.items():
            with self.subTest(damage):
                self.printed("receipt", "verify", self.saved(lines), status=1)
        self.printed("receipt", "verify", self.saved([first, second]))

    def test_verifying_fails_with_another_key(self):
        self.accept({"a.txt": "one\n"})
        other = self.new_repository().dibs("receipt", "key").stdout.strip()
        self.printed("receipt", "verify", self.saved(self.exported()), "--key", other, status=1)

    def test_control_characters_never_reach_the_terminal_and_the_export_still_verifies(self):
        receipt = self.accept({"a.txt": "one\n"}, intent="Edit\x1b[2J\x7f\x9b31m é\u202e\nnext")
        for output in (self.printed("receipt", "show", receipt["receipt_id"]),
                       self.printed("receipt", "export")):
            self.assertEqual({c for c in output if unicodedata.category(c) == "Cc"}, {"\n"})
        self.printed("receipt", "verify", self.saved(self.exported()))

    def test_an_export_runs_past_one_page(self):
        issued = [self.accept({"a.txt": f"{number}\n"}, intent="x" * 10_000) for number in range(5)]
        self.assertEqual([json.loads(line)["digest"] for line in self.exported()],
                         [receipt["digest"] for receipt in issued])

    def test_an_unknown_receipt_is_not_shown(self):
        self.accept({"a.txt": "one\n"})
        for receipt_id in ("unknown", "r99"):
            self.assertEqual(self.printed("receipt", "show", receipt_id, status=1), "")


class AuditTest(ReceiptCase):
    def setUp(self):
        super().setUp()
        self.range = f"{self.git('rev-parse', 'HEAD')}..HEAD"

    def unreceipted(self, *options, **where):
        listed = self.printed("audit", self.range, *options, status=1, **where)
        return [line.split()[1] for line in listed.splitlines()]

    def test_several_receipts_may_lead_to_one_commit(self):
        self.accept({"a.txt": "one\n", "b.txt": None, "new.txt": "new\n"})
        self.accept({"a.txt": "two\n"})
        self.commit()
        self.printed("audit", self.range)

    def test_edits_before_after_and_beside_a_change_are_listed(self):
        self.touch("a.txt")
        self.accept({"a.txt": "one\n", "b.txt": "one\n", "new.txt": "new\n"})
        self.commit({"b.txt": "two\n", "c.txt": None})
        self.assertEqual(self.unreceipted(), ["a.txt", "b.txt", "c.txt"])

    def test_a_change_of_mode_needs_a_receipt(self):
        (self.root / "a.txt").chmod(0o755)
        self.commit()
        self.assertEqual(self.unreceipted(), ["a.txt"])

    def test_a_merge_answers_only_for_what_it_adds(self):
        self.git("switch", "--create", "side")
        self.accept({"a.txt": "side\n"})
        self.commit()
        self.git("switch", "main")
        self.git("merge", "--no-ff", "--no-commit", "side")
        self.commit({"c.txt": "slipped in\n"})
        self.assertEqual(self.unreceipted(), ["c.txt"])

    def test_a_clone_is_audited_from_an_export(self):
        self.accept({"a.txt": "one\n"})
        self.commit()
        clone = self.repository.sandbox / "clone"
        self.git("clone", str(self.root), str(clone))
        (line,) = self.exported()
        options = ["--receipts", self.saved([line]), "--key", self.printed("receipt", "key").strip()]
        self.printed("audit", self.range, *options, directory=clone)
        self.commit({"b.txt": "stray\n"}, clone)
        self.assertEqual(self.unreceipted(*options, directory=clone), ["b.txt"])
        self.assertFalse((clone / ".git/dibs").exists())

        self.saved([line.replace("Edit", "Other")])
        self.printed("audit", self.range, *options, status=1)

    def test_a_bad_range_is_explained(self):
        finished = self.repository.dibs("audit", "no-such..HEAD")
        self.assertGreater(finished.returncode, 0)
        self.assertIn("no-such", finished.stderr)
