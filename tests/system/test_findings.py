"""Each kind of finding in each language, beside an honest edit that must pass."""

import re

from support.cases import claim
from support.changes import ChangeCase, kinds
from support.sources import LANGUAGES

PYTHON = LANGUAGES["python"]
UNCLOSED = "x = (1 +"


def long_function(language, name, callee="step", constant=1):
    return language.function(name, language.steps(callee, 10, constant))


class EveryLanguageTest(ChangeCase):
    def assert_only_strict_blocks(self, language, kind, before, faulty, honest):
        verdict = self.trial(before, faulty, strictness="strict")
        self.assertIn(kind, kinds(verdict))
        if kind == "block_clone" or not language.has_macros:
            self.assert_blocks(verdict, kind)
        else:
            self.assertNotIn(kind, kinds(verdict, only_blocking=True))
        self.assert_passes(self.trial(before, faulty))
        self.assertNotIn(kind, kinds(self.trial(before, honest, strictness="strict")))

    def test_syntax_error(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                old, new = language.path("old"), language.path("new")
                before = {old: language.file(language.function("one"))}
                broken = language.file(language.function("one", [language.statement(UNCLOSED)]))
                for path in (old, new):
                    verdict = self.trial(before, {path: broken})
                    if language.has_macros:
                        self.assertNotIn("syntax_error", kinds(verdict))
                    else:
                        self.assert_blocks(verdict, "syntax_error", path)
                self.assert_passes(self.trial(before, {old: language.file(long_function(language, "one"))}))
                self.assert_passes(self.trial({old: broken}, {old: "\n" + broken}))

    def test_clone(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                old, new = language.path("old"), language.path("new")
                original = language.file(long_function(language, "one"))
                copy = language.file(re.sub(r"\bx\b", "sum", long_function(language, "two", constant=7)))
                short = language.file(language.function("one", language.steps("step", 5)))
                self.assert_blocks(self.trial({old: original}, {new: copy}), "clone", new)
                for before, edits in (
                        ({old: original}, {new: language.file(long_function(language, "two", "other"))}),
                        ({old: original}, {old: language.file(), new: copy}),
                        ({old: original}, {f"tests/new.{language.extension}": copy}),
                        ({old: original, new: copy}, {new: "\n" + copy}),
                        ({old: short}, {new: short})):
                    self.assert_passes(self.trial(before, edits))

    def test_block_clone(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                old, partly, barely = (
                    language.file(language.function(own, language.steps("both", n) + language.steps(own, 20)))
                    for own, n in (("one", 4), ("two", 4), ("two", 3)))
                new = language.path("new")
                self.assert_only_strict_blocks(language, "block_clone", {language.path("old"): old},
                                               {new: partly}, {new: barely})

    def test_dead_code(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                path, helper = language.path("old"), language.function("helper")
                idle = language.function("main")
                calling = language.function("main", [language.statement("x = helper(x)")])
                unused, used = {path: language.file(idle, helper)}, {path: language.file(calling, helper)}
                self.assert_only_strict_blocks(language, "dead_code", {path: language.file(idle)},
                                               unused, used)
                self.assertIn("dead_code", kinds(self.trial(used, unused)))

    def test_complexity(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                simple, at_limit, over = (
                    {language.path("old"): language.file(language.function("main", language.branches(count)))}
                    for count in (0, 19, 20))
                self.assert_only_strict_blocks(language, "complexity", simple, over, at_limit)

    def test_coupling(self):
        for name, language in LANGUAGES.items():
            if not language.class_form:
                continue
            with self.subTest(name):
                parts = [f"Part{number}" for number in range(11)]
                uses = [f"{part}()" for part in parts]
                declared = "".join(map(language.empty_class_form.format, parts))
                simple, at_limit, over = (
                    {language.path("old"): declared + language.type_with(*uses[:count])}
                    for count in (1, 10, 11))
                self.assert_only_strict_blocks(language, "coupling", simple, over, at_limit)

    def test_cohesion(self):
        for name, language in LANGUAGES.items():
            if not language.class_form:
                continue
            with self.subTest(name):
                simple, joined, apart = (
                    {language.path("old"): language.type_with(*values)}
                    for values in (["SELF.a"], ["SELF.a", "SELF.b", "SELF.c", "SELF.d + SELF.a"],
                                   ["SELF.a", "SELF.b", "SELF.c", "SELF.d"]))
                self.assert_only_strict_blocks(language, "cohesion", simple, apart, joined)

    def test_crlf_and_a_byte_order_mark_change_no_finding(self):
        for name, language in LANGUAGES.items():
            with self.subTest(name):
                before = {language.path("old"): language.file(long_function(language, "one"))}
                edits = {language.path("copy"): language.file(long_function(language, "two")),
                         language.path("broken"): language.file(
                             language.function("three", [language.statement(UNCLOSED)]))}
                windows = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in edits.items()}
                plain = self.trial(before, edits)
                self.assert_blocks(plain, "clone")
                self.assertEqual(self.trial(before, windows)["findings"], plain["findings"])


GRAMMAR_GAPS = {
    "py": ["def f[T = int](x: T):\n    return x", "class A[T = int]:\n    pass", "type A[T = int] = list[T]",
           'greeting = t"hello {name}"', "pattern = rt'{name}+'", 'title = f"{name:=^10}"',
           "total = (1 +\n         2) + \\\n    3",
           "from os import *\npair = 1,\nrest = ...\nsign = '-'\nx = 1"],
    "js": ["import data from 'data' assert { type: 'json' };",
           "export { a } from 'data' with { type: 'json' };",
           "import defer * as lazy from 'lazy';", "import source wasm from 'wasm';",
           "const view = <b>salt & pepper</b>;", 'const link = <a href="/x?a=1&b=2">R&D {a} & {b}</a>;',
           "function f() { using file = open(); }"],
    "ts": ["export type * from 'types';", "export type * as types from 'types';",
           "import data from 'data' assert { type: 'json' };", "import defer * as lazy from 'lazy';",
           "interface Pipe<in A, out B, in out C> { run(a: A, c: C): B }",
           "interface Call {\n  name: string\n  <T>(value: T): T\n}",
           "interface Call {\n  (): void\n  /** Generic. */\n  <T extends object>(value: T): T\n}",
           "let list: import('types').List<string>;", "const all = load<typeof import('types')>();",
           "export type * from 'types';\ntype C = A & B;", "const Box = styled.div<{\n  a: number\n}>`x`;",
           "interface A { abstract: boolean }", "interface A { [symbol: string]: number }",
           "let f: (any) => void;", "let all: import('types').item[];", "class A { static accessor a = 1; }",
           "export default function (): void;", '<?xml version="1.0"?>\n<TS version="2.1"></TS>'],
    "tsx": ["export type * from 'types';", "const view = <b>salt & pepper</b>;"],
    "go": ["package a\n\ntype Set[T comparable] = map[T]bool", "package a\n\nvar answer = new(6 * 7)"],
    "java": ["import module java.base;\nclass A {}", "class A { void f(String @Nullable ... names) {} }",
             "class A { boolean f(Object o) { return o instanceof Shapes.Point(int x, int y); } }",
             "class A { void f(Object o) { switch (o) { case Shapes.Dot(int x) -> g(x); } } }"],
    "rs": ["fn f() { let g = async || 1; }", "fn f() { let g = async move |x| x; }",
           'unsafe extern "C" { pub safe fn f(); pub safe static A: i32; pub unsafe static B: i32; }',
           "#[unsafe(no_mangle)]\nfn f() {}", "fn f<'a>(x: &'a u8) -> impl Sized + use<'a> { x }",
           "fn f(mut x: u8) { let a = &raw const x; let b = &raw mut x; }", "fn f(raw: u8) { g(&raw); }",
           "fn f() { rule!(a ~ b); }", 'fn f() { let a = str!("a"); let b = try!(g()); }'],
    "c": ["#define EACH(i) for (i = 0; i < 3; i++)\nAPI(int) f(void) { int i; EACH(i) { g(i); } }",
          "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return 0;\n}"],
    "cpp": ["class EXPORT Widget FINAL : public Base { Q_OBJECT public slots: void f(); };"],
}


class SyntaxTest(ChangeCase):
    def test_valid_code_that_a_grammar_rejects_passes(self):
        for extension, samples in GRAMMAR_GAPS.items():
            for sample in samples:
                with self.subTest(extension, sample=sample):
                    self.assertNotIn("syntax_error", kinds(self.trial({}, {f"a.{extension}": sample + "\n"})))

    def test_a_gap_hides_no_real_error_in_the_same_file(self):
        for extension in GRAMMAR_GAPS.keys() - {"c", "cpp"}:
            with self.subTest(extension):
                text = f"{GRAMMAR_GAPS[extension][0]}\n{UNCLOSED}\n"
                self.assert_blocks(self.trial({}, {f"a.{extension}": text}), "syntax_error")

    def test_bad_python_indentation_blocks(self):
        for text in ("def f():\nreturn 1\n", "a = 1\n    b = 2\n", "  a = 1\n", "if a:\n",
                     "def f():\n    a = 1\n      b = 2\n", "def f():\n    a = 1\n  b = 2\n",
                     "if a:\n    b = 1\n  else:\n    b = 2\n", "class A:\n    # nothing\nb = 1\n",
                     "if a:\n\tb = 1\n        c = 2\n"):
            with self.subTest(text):
                self.assert_blocks(self.trial({}, {"a.py": text}), "syntax_error")

    def test_unusual_python_indentation_passes(self):
        for text in ("if a: b = 1; c = 2\n", "a = [\n        1,\n  2,\n]\n", "a = 1 + \\\n      2\n",
                     "def f():\n\tif a:\n\t\treturn 1\n", "def f():\n    a = 1\n  # note\n    return a\n",
                     'def f():\n    a = """\nleft\n  """\n    return a\n',
                     "if a:\n b = 1\nelse:\n      b = 2\n",
                     "\fa = 1\n", "def f(\n  a,\n):\n    ...", 'a = f"""{\n    1\n}"""\n',
                     "match a:\n    case 1:\n        pass\n",
                     "@wrap\nclass A:\n\n    @wrap\n    def f(self): ...\n"):
            with self.subTest(text):
                self.assertNotIn("syntax_error", kinds(self.trial({}, {"a.py": text})))


class UnanalysedFileTest(ChangeCase):
    def test_such_a_file_gets_the_scope_check_and_the_reply_says_so(self):
        for content, reason in ((b"def (\x00\x01", "binary"), (b"def ( # caf\xe9\n", "UTF-8"),
                                (b"def (\n" * 400_000, "MiB"), (b"# @generated\ndef (\n", "generated"),
                                (b"# Made by a tool. DO NOT EDIT.\ndef (\n", "generated"),
                                (b"a=1;" * 10_000, "generated"),
                                (b"a = " + b"[\n" * 20_000 + b"]\n" * 20_000, "deep")):
            with self.subTest(reason):
                verdict = self.trial({}, {"a.py": content})
                self.assert_sorted(verdict, own=["a.py"])
                (skipped,) = verdict["not_analysed"]
                self.assertEqual(skipped["file"], "a.py")
                self.assertIn(reason, skipped["reason"])

    def test_its_importers_are_not_blamed(self):
        before = {"lib.py": "# @generated\nvalue = 1\n"}
        self.assert_passes(self.trial(before, {"app.py": "from lib import value\n"}))

    def test_other_languages_get_the_scope_check_alone(self):
        verdict = self.trial({}, {"a.rb": "def (\n", "b.json": "{"})
        self.assert_sorted(verdict, own=["a.rb", "b.json"])
        self.assertEqual(verdict["findings"], [])


class BlameTest(ChangeCase):
    files = {
        "pkg/__init__.py": "", "pkg/broken.py": "def (\n", "pkg/lost.py": "from pkg.gone import a\n",
        "pkg/hen.py": "import pkg.egg\n", "pkg/egg.py": "import pkg.hen\n",
        "pkg/one.py": long_function(PYTHON, "one"), "pkg/two.py": long_function(PYTHON, "two"),
        "pkg/tangle.py": PYTHON.function("tangle", PYTHON.branches(25)),
    }

    def test_old_debt_is_counted_by_an_analysis(self):
        analysis = self.client.call("analyze_repository")
        self.assertEqual((analysis["files"], analysis["languages"]["python"]), (8, 8))
        self.assert_fields(analysis["findings"]["counts"], syntax_error=1, broken_reference=1, import_cycle=1,
                           clone=1, complexity=1)

    def test_old_debt_does_not_count_against_an_edit_of_its_file(self):
        change = self.start("pkg/", strictness="strict")
        self.write({path: "# Moves each line down.\n" + text for path, text in self.files.items()})
        self.assert_fields(self.finish(change), status="accepted", findings=[])

    def test_old_debt_moves_with_its_file(self):
        change = self.start("pkg/", strictness="strict")
        for stem in ("broken", "lost", "two", "tangle"):
            self.git("mv", f"pkg/{stem}.py", f"pkg/{stem}_moved.py")
        self.touch("pkg/two_moved.py", "pkg/tangle_moved.py")
        self.assert_fields(self.finish(change), status="accepted", findings=[])

    def test_new_debt_beside_the_old_counts(self):
        change = self.start("pkg/")
        self.write({"pkg/lost.py": "from pkg.gone import a\nfrom pkg.one import absent\n",
                    "pkg/three.py": long_function(PYTHON, "three")})
        blocking = [(found["kind"], found["file"], found["line"])
                    for found in self.finish(change)["findings"] if found["blocking"]]
        self.assertEqual(blocking, [("broken_reference", "pkg/lost.py", 2), ("clone", "pkg/three.py", 1)])

    def test_another_agents_half_done_edit_does_not_count(self):
        change = self.start("pkg/one.py")
        claim(self.client, "bo", "pkg/hen.py")
        self.write({"pkg/hen.py": "from pkg.one import absent\ndef (\n"})
        self.touch("pkg/one.py")
        self.assert_fields(self.finish(change), status="accepted", findings=[])


class SectionTest(ChangeCase):
    files = {
        "ui.py": "class Button:\n    def render(self): ...\nclass Menu:\n    def show(self): ...\n",
        "ui.ts": "class Button { render() {} }\nclass Menu { show() {} }\n",
        "ui.jsx": "class Button { render() { return <b/>; } }\nclass Menu { show() {} }\n",
        "ui.go": "package ui\ntype Button struct{}\nfunc (b *Button) render() {}\nfunc (m Menu) show() {}\n",
        "ui.rs": "struct Button;\nimpl Button { fn render(&self) {} }\nimpl Menu { fn show(&self) {} }\n",
        "Ui.java": "class Button { void render() {} }\nclass Menu { void show() {} }\n",
        "ui.cpp": "class Button { void render(); };\nvoid Button::render() {}\nvoid Menu::show() {}\n",
    }

    def test_a_class_meets_its_own_methods_only(self):
        for path in self.files:
            with self.subTest(path):
                claim(self.client, "ada", {"filePath": path, "targetSections": ["Button"]})
                for section, status in (("show", "active"), ("absent", "active"), ("render()", "queued")):
                    intent = claim(self.client, f"on-{section}",
                                   {"filePath": path, "targetSections": [section]})
                    self.assertEqual(intent["status"], status, section)

    def test_a_check_and_an_update_qualify_names_too(self):
        claim(self.client, "ada", {"filePath": "ui.py", "targetSections": ["render"]})
        files = [{"filePath": "ui.py", "targetSections": ["Button"]}]
        self.assertFalse(self.client.call("file_intent_check_overlap", files=files)["canProceed"])
        held = claim(self.client, "bo", "other.py")
        with self.assert_refused("conflict"):
            self.client.call("file_intent_update", id=held["id"], files=files)


class LookalikeTest(ChangeCase):
    def test_a_package_that_imports_a_removed_module_of_its_own_blocks(self):
        verdict = self.trial({"p/__init__.py": "from . import a\n", "p/a.py": ""}, {"p/a.py": None})
        self.assert_blocks(verdict, "broken_reference", "p/__init__.py")

    def test_a_name_removed_from_a_module_with_getattr_blocks_unless_it_is_served(self):
        fallback = "def __getattr__(name):\n    return SERVED[name]\n"
        before = {"a.py": "from b import f\n", "b.py": "def f():\n    pass\n" + fallback}
        self.assert_blocks(self.trial(before, {"b.py": fallback}), "broken_reference", "a.py")
        self.assert_passes(self.trial(before, {"b.py": "SERVED = {'f': 1}\n" + fallback}))

    def test_a_local_name_that_a_library_has_too_passes(self):
        self.assert_passes(self.trial({"app/main.py": "from types import SimpleNamespace\n"},
                                      {"app/types.py": "Id = int\n"}))
        self.assert_passes(self.trial({"main.py": "import docker\n", "docker/Dockerfile": "FROM scratch\n"},
                                      {"docker/Dockerfile": None}))

    def test_a_python_line_that_ends_in_an_operator_blocks(self):
        for text in ("x =\ny = 2\n", "x = 1 +\ny\n", "x = a and  # more\nb\n"):
            with self.subTest(text):
                self.assert_blocks(self.trial({}, {"a.py": text}), "syntax_error")

    def test_rust_tests_and_modules_with_a_path_raise_nothing(self):
        body = "".join(f"    check(value({number}));\n" for number in range(12))
        tests = "".join(f"#[test]\nfn {name}() {{\n{body}}}\n" for name in ("one", "two"))
        verdict = self.trial({"Cargo.toml": '[package]\nname = "a"\n'},
                             {"src/lib.rs": '#[path = "x.rs"]\nmod imp;\n' + tests, "src/x.rs": ""})
        self.assertEqual(kinds(verdict), [])

    def test_a_copy_whose_lines_are_mostly_one_message_blocks(self):
        message = "".join(f"            'part {number}'\n" for number in range(6))
        body = ("(name, quiet):\n    found = look_up(name, quiet, 1)\n    if not found and not quiet:\n"
                f"        raise KeyError(\n{message}        )\n    return load(found, quiet=quiet)\n")
        self.assert_blocks(self.trial({"a.py": "def one" + body}, {"b.py": "def two" + body}), "clone")

    def test_an_imported_file_that_becomes_ignored_passes(self):
        self.commit({"shop/made.py": "A = 1\n", "shop/user.py": "from shop.made import A\n"})
        change = self.start("shop/made.py", ".gitignore")
        self.write({".gitignore": "made.py\n"})
        self.git("rm", "--quiet", "--cached", "shop/made.py")
        self.assert_passes(self.finish(change))
