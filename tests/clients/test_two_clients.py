"""Two makers' clients in one worktree, neither of which calls a dibs tool."""

from support.cases import APP, GUIDE, ClientCase
from support.codex import Codex
from support.gemini import Gemini


class TwoClientsTest(ClientCase):
    def test_each_is_kept_from_the_file_of_the_other_and_they_do_not_stall(self):
        self.set_up_repository(Gemini, Codex)
        gemini, codex = self.start(Gemini), self.start(Codex)
        self.assert_edits(gemini, APP, "first", "by gemini")
        self.assert_edits(codex, GUIDE, "first", "by codex")

        self.assert_denied(codex.edit, APP, "by gemini", "by codex", mentioning=self.holders(APP))
        # Being denied in its turn, Gemini gives up the file that Codex wants.
        self.assert_denied(gemini.edit, GUIDE, "by codex", "by gemini", mentioning=self.holders(GUIDE))
        self.assert_edits(codex, APP, "by gemini", "by codex")

        codex.end_turn()
        self.assert_edits(gemini, GUIDE, "by codex", "by gemini")
