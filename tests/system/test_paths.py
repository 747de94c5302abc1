"""However an agent spells a file, it is the same file."""

import shutil
import unicodedata

from support.cases import FreshRepositoryCase, SharedServerCase, claim


class PathTest(SharedServerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.root, sandbox = cls.repository.root, cls.repository.sandbox
        cls.linked, cls.alias = sandbox / "linked", sandbox / "alias"
        cls.nested = cls.root / "trees" / "inner"
        for worktree in (cls.linked, cls.nested):
            cls.repository.git("worktree", "add", "--quiet", str(worktree))
        cls.alias.symlink_to(cls.root)
        (cls.root / "source").symlink_to("src")
        (cls.root / "entry.ts").symlink_to("src/app.ts")
        (cls.root / "latest.log").symlink_to("logs/today.log")
        (cls.root / "output").symlink_to("build/out")
        (cls.linked / "generated").mkdir()

    def assert_understood_as(self, expected, *spellings, client=None):
        for spelling in map(str, spellings):
            with self.subTest(spelling=spelling):
                intent = claim(client or self.client, self.ada, spelling, environmentId=self.environment_id)
                self.assertEqual([entry["filePath"] for entry in intent["files"]], [expected])

    def is_free(self, path):
        return self.check_overlap(files=[path])["canProceed"]

    def test_relative_spellings(self):
        self.assert_understood_as(
            "src/app.ts", "src/app.ts", "/src/app.ts", "./src//app.ts", "src\\app.ts", "lib/../src/app.ts")

    def test_relative_paths_start_at_the_root_wherever_the_agent_runs(self):
        self.assert_understood_as("app.ts", "app.ts", client=self.connect(self.root / "src"))

    def test_absolute_paths_in_any_worktree(self):
        self.assert_understood_as("src/app.ts", self.root / "src/app.ts", self.linked / "src/app.ts")
        self.assert_understood_as("new/file.ts", self.root / "new/file.ts", self.linked / "new/file.ts")

    def test_the_innermost_worktree_counts(self):
        self.assert_understood_as("src/app.ts", self.nested / "src/app.ts")

    def test_a_worktree_added_while_the_server_runs_is_known(self):
        self.assert_understood_as("src/app.ts", self.root / "src/app.ts")
        late = self.repository.sandbox / "late"
        self.repository.git("worktree", "add", "--quiet", str(late))
        self.assert_understood_as("src/app.ts", late / "src/app.ts")

    def test_a_neighbour_whose_name_extends_the_roots_is_not_inside_it(self):
        neighbour = f"{self.root}-two/a.ts"
        self.assert_understood_as(neighbour.lstrip("/"), neighbour)

    def test_file_urls(self):
        self.assert_understood_as("src/app.ts", (self.root / "src/app.ts").as_uri(),
                                  (self.linked / "src/app.ts").as_uri())
        self.assert_understood_as("docs/café 100%.md", (self.root / "docs/café 100%.md").as_uri())

    def test_percent_escapes_belong_to_urls_only(self):
        self.assert_understood_as("a%20b.md", "a%20b.md", self.root / "a%20b.md")

    def test_symlinks(self):
        self.assert_understood_as("src/app.ts", self.alias / "src/app.ts",
                                  (self.alias / "src/app.ts").as_uri(),
                                  self.root / "source/app.ts", self.root / "entry.ts")
        self.assert_understood_as("src/new/file.ts", self.alias / "source/new/file.ts")

    def test_relative_paths_through_symlinks(self):
        self.assert_understood_as("src/app.ts", "source/app.ts", "entry.ts")

    def test_symlinks_whose_targets_are_still_to_be_made(self):
        self.assert_understood_as("logs/today.log", "latest.log", self.root / "latest.log")
        self.assert_understood_as("build/out/a.o", "output/a.o")

    def test_braces_that_hold_a_symlink_or_a_directory_are_split(self):
        for spelling, expected in (("{entry.ts,b.ts}", ["b.ts", "src/app.ts"]),
                                   ("{source,lib}/c.ts", ["lib/c.ts", "src/c.ts"]),
                                   ("{docs,d.ts}", ["d.ts", "docs/"]), ("{e,f}.ts", ["{e,f}.ts"])):
            with self.subTest(spelling=spelling):
                intent = self.claim(self.ada, {"filePath": spelling, "intentLevel": 4})
                self.assertCountEqual(intent["files"],
                                      [{"filePath": path, "intentLevel": 4} for path in expected])
        self.assertFalse(self.is_free("src/app.ts"))

    def test_absolute_patterns(self):
        self.assert_understood_as("src/**/*.ts", self.root / "src/**/*.ts", self.alias / "src/**/*.ts")

    def test_directories(self):
        self.assert_understood_as("src/", "src", "src/", self.root / "src")
        self.assertFalse(self.is_free("src/deep/new.ts"))
        self.assertTrue(self.is_free("src2/app.ts"))

    def test_the_callers_worktree_decides_what_is_a_directory(self):
        self.assert_understood_as("generated", "generated")
        self.ada = self.bo
        self.assert_understood_as("generated/", "generated", client=self.connect(self.linked))

    def test_the_root_is_everything(self):
        self.assert_understood_as("**", ".", "/", self.root)
        self.assertFalse(self.is_free(".github/any/file"))

    def test_brackets_are_plain_characters(self):
        self.assert_understood_as("app/[id]/(shop)/{x}.tsx", "app/[id]/(shop)/{x}.tsx")
        self.assertTrue(self.is_free("app/i/(shop)/{x}.tsx"))
        self.assertFalse(self.is_free("app/[id]/(shop)/{x}.tsx"))

    def test_case_and_normal_form_are_ignored(self):
        self.assert_understood_as("Docs/Résumé.md", "Docs/Résumé.md")
        for spelling in ("docs/résumé.md", "DOCS/RÉSUMÉ.MD", "docs/RÉ*.md"):
            for form in ("NFC", "NFD"):
                with self.subTest(spelling=spelling, form=form):
                    self.assertFalse(self.is_free(unicodedata.normalize(form, spelling)))
        self.assertTrue(self.is_free("docs/resume.md"))

    def test_empty_and_escaping_paths_are_refused(self):
        for path in ("", "..", "../a.ts", "src/../../a.ts", "..\\a.ts"):
            with self.subTest(path=path), self.assert_refused("invalid_argument", "files[1].filePath"):
                self.claim(self.ada, "fine.ts", {"filePath": path})
        self.assertEqual(self.intents(), [])


class RecreatedWorktreeTest(FreshRepositoryCase):
    def test_symlinks_are_still_resolved(self):
        worktree = self.repository.sandbox / "linked"
        self.repository.git("worktree", "add", "--quiet", "--detach", str(worktree))
        client = self.connect(worktree)
        claim(client, "ada", "a.ts")

        shutil.rmtree(worktree)
        self.repository.git("worktree", "add", "--quiet", "--detach", "--force", str(worktree))
        (worktree / "entry.ts").symlink_to("src/app.ts")
        self.assertEqual(claim(client, "ada", "entry.ts")["files"][0]["filePath"], "src/app.ts")


class SectionTest(SharedServerCase):
    def assert_spans(self, spelling, inside, outside):
        path = f"{len(self.intents())}.ts"
        self.claim(self.ada, {"filePath": path, "targetSections": [spelling]})
        for section in inside + outside:
            with self.subTest(spelling=spelling, section=section):
                overlap = self.check_overlap(files=[{"filePath": path, "targetSections": [section]}])
                self.assertEqual(overlap["canProceed"], section in outside)

    def test_spellings_of_a_range(self):
        for spelling in ("L10-40", "lines 10-40", "10:40", "10\N{EN DASH}40", "L10-L40"):
            self.assert_spans(spelling, inside=["L10", "lines 20-30", "40"], outside=["L9", "41:50"])

    def test_a_range_with_no_end(self):
        self.assert_spans("L10-", inside=["L10", "L99999"], outside=["L9"])

    def test_a_list_of_lines_spans_those_between(self):
        self.assert_spans("L3,L70", inside=["L3", "L30", "L70"], outside=["L2", "L71"])

    def test_a_star_meets_everything(self):
        self.assert_spans("*", inside=["L1", "L500-600", "Cart::total", "*"], outside=[])
