"""However an agent spells a file, it is the same file."""

import unicodedata

from support.cases import SharedServerCase, claim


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
