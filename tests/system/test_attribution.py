"""Whose edit a changed file is, when agents, links and git all act on one worktree."""

import time

from support.changes import ChangeCase

LINES = "".join(f"line {number}\n" for number in range(40))


def past_a_clock_tick():
    time.sleep(0.05)


class AttributionTest(ChangeCase):
    def test_edits_between_the_grant_and_promote_are_checked(self):
        first = self.start("a.txt", agent="ann")
        second = self.start("a.txt", agent="bob")
        self.finish(first)
        past_a_clock_tick()
        self.touch("a.txt", "b.txt")
        self.manage("promote", second)
        self.assert_sorted(self.finish(second), own=["a.txt"], unexpected=["b.txt"])

    def test_the_previous_holders_edits_are_in_the_baseline(self):
        first = self.start("a.txt", agent="ann")
        second = self.start("a.txt", agent="bob")
        self.touch("a.txt")
        self.finish(first)
        self.manage("promote", second)
        self.assert_sorted(self.finish(second))

    def test_an_accepted_edit_stays_theirs_through_a_stash(self):
        mine = self.start("a.txt", agent="ann")
        theirs = self.start("b.txt", agent="bob")
        self.touch("b.txt")
        self.finish(theirs)
        past_a_clock_tick()
        self.git("stash")
        self.git("stash", "pop")
        self.assert_sorted(self.manage("check", mine), external=["b.txt"])
        self.touch("b.txt")
        self.assert_sorted(self.finish(mine), unexpected=["b.txt"])

    def test_widening_onto_anothers_edit_counts_only_later_lines(self):
        mine = self.start("a.txt", agent="ann")
        theirs = self.start("b.txt", agent="bob")
        self.write({"b.txt": LINES})
        self.finish(theirs)
        self.start("b.txt", intent_id=mine["intent_id"])
        self.touch("b.txt")
        self.assert_fields(self.finish(mine), status="accepted", lines_changed=1)

    def test_a_rebase_over_the_same_file_counts_only_own_lines(self):
        self.commit({"a.txt": LINES})
        self.git("switch", "--quiet", "--create", "upstream")
        self.commit({"a.txt": LINES + LINES.upper()})
        self.git("switch", "--quiet", "-")
        change = self.start("a.txt")
        self.commit({"a.txt": "first\n" + LINES})
        self.git("rebase", "upstream")
        self.assert_fields(self.finish(change), status="accepted", lines_changed=1)

    def test_a_link_in_the_scope_may_be_pointed_elsewhere(self):
        link = self.root / "current"
        link.symlink_to("a.txt")
        self.commit()
        change = self.start("current")
        link.unlink()
        link.symlink_to("b.txt")
        self.assert_sorted(self.finish(change), own=["current"])
