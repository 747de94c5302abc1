"""`dibs init`, `dibs uninstall` and `dibs doctor`, on files as people save them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

from support.cases import FreshRepositoryCase
from support.changes import write

from binary import DIBS
from mcp_client import PATIENCE_SECONDS

# Each client's file of servers, of hooks, and of instructions.
CLIENT_FILES = {
    "claude": (".mcp.json", ".claude/settings.json", "CLAUDE.md"),
    "codex": (".codex/config.toml", ".codex/hooks.json", "AGENTS.md"),
    "cursor": (".cursor/mcp.json", ".cursor/hooks.json", "AGENTS.md"),
    "gemini": (".gemini/settings.json", ".gemini/settings.json", "GEMINI.md"),
    "vscode": (".vscode/mcp.json", ".github/hooks/dibs.json", "AGENTS.md"),
}
BEFORE_A_TOOL = {"cursor": "preToolUse", "gemini": "BeforeTool"}
EDIT_TOOLS = {"claude": "Write", "codex": "apply_patch", "cursor": "Write", "gemini": "write_file",
              "vscode": "create_file"}
GEMINI = ".gemini/settings.json"
HOOK = ".git/hooks/pre-commit"

USERS_HOOK = {"matcher": "replace", "hooks": [{"type": "command", "command": "lint"}]}
USERS_SETTINGS = {"theme": "dark", "mcpServers": {"other": {"command": "x"}},
                  "hooks": {"BeforeTool": [USERS_HOOK]}}
PLAIN = json.dumps(USERS_SETTINGS, indent=2) + "\n"
SAVED_AS = {
    "plain": PLAIN,
    "one line": json.dumps(USERS_SETTINGS, separators=(",", ":")),
    "tabs": json.dumps(USERS_SETTINGS, indent="\t"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "BOM": "\ufeff" + PLAIN,
    "comments": "// Mine, {all} of it\n" + PLAIN.replace('"dark",', '"dark", /* "hooks": [, */ // é'),
    "trailing commas": PLAIN.replace('"x"', '"x",').replace("\n  }\n}", ",\n  },\n}"),
    "an empty object": "{}",
    "empty holders": '{"hooks": {}, "mcpServers": {}}\n',
    "only a comment": "// Nothing yet",
    "blank": " \n",
    "empty": "",
}


def parse(content):
    """JSON with a BOM, comments and trailing commas."""
    text = content.decode("utf-8-sig")
    for pattern in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[]}])"):
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{pattern}', lambda found: found[1] or "", text, flags=re.S)
    return json.loads(text)


def contents_of(folder):
    """Every entry but git's own, with its mode, and its bytes or where it leads."""
    found = {}
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if not name.startswith(".git/") or name.startswith(".git/hooks"):
            content = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
            found[name] = (path.lstat().st_mode, content)
    return found


class SetupCase(FreshRepositoryCase):
    """The home is empty, and PATH has only a shell, git and dibs."""

    def setUp(self):
        super().setUp()
        self.root, self.sandbox = self.repository.root, self.repository.sandbox
        self.home, self.bin = self.sandbox / "home", self.sandbox / "bin"
        self.home.mkdir()
        self.bin.mkdir()
        for name, program in (("sh", shutil.which("sh")), ("git", shutil.which("git")), ("dibs", DIBS)):
            (self.bin / name).symlink_to(program)
        self.repository.environment |= {"HOME": str(self.home), "PATH": str(self.bin)}

    def dibs(self, *arguments, status=0, **where):
        finished = self.repository.dibs(*arguments, **where)
        self.assertEqual(finished.returncode, status, finished)
        return finished

    def init(self, *clients, **options):
        return self.dibs("init", *(f"--client={client}" for client in clients), **options)

    def read(self, path):
        return (self.root / path).read_bytes()

    def write(self, files):
        write(self.root, files)

    def write_program(self, path, text):
        self.write({path: text})
        (self.root / path).chmod(0o755)

    def shell(self, command, given=""):
        return subprocess.run(["sh", "-c", command], cwd=self.root, env=self.repository.environment,
                              input=given, text=True, capture_output=True, timeout=PATIENCE_SECONDS)

    def commit(self, path):
        with (self.root / path).open("a") as file:
            file.write("more\n")
        return self.shell(f"git add {path} && git -c user.name=A -c user.email=a@example.invalid "
                          f"commit --quiet --message=Edit {path}")

    def assert_commits_are_guarded(self):
        self.dibs("claim", "src/app.ts", "--as", "ann")
        refused = self.commit("src/app.ts")
        self.assertEqual(refused.returncode, 1, refused)
        self.assertIn("src/app.ts", refused.stderr)
        allowed = self.commit("docs/guide.md")
        self.assertEqual(allowed.returncode, 0, allowed)
        return allowed

    def assert_uninstall_restores(self, before):
        self.dibs("uninstall")
        self.assertEqual(contents_of(self.root), before)

    def edit_hook_of(self, client):
        hooks = parse(self.read(CLIENT_FILES[client][1]))["hooks"]
        (entry,) = hooks[BEFORE_A_TOOL.get(client, "PreToolUse")]
        self.assertRegex(EDIT_TOOLS[client], entry.get("matcher", "."))
        return entry["hooks"][0] if "hooks" in entry else entry

    def edit_as(self, client):
        """Runs the client's hook, as the client would before it edits src/app.ts."""
        path = str(self.root / "src/app.ts")
        tool_input = {"codex": {"command": f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"},
                      "vscode": {"filePath": path}}.get(client, {"file_path": path})
        who = {"conversation_id": "c", "cursor_version": "2"} if client == "cursor" else {"session_id": "c"}
        payload = {"hook_event_name": BEFORE_A_TOOL.get(client, "PreToolUse"), "cwd": str(self.root),
                   "tool_name": EDIT_TOOLS[client], "tool_input": tool_input, **who}
        return self.shell(self.edit_hook_of(client)["command"], json.dumps(payload))


class InitTest(SetupCase):
    def test_each_client_gets_its_own_files_and_they_are_named(self):
        before = contents_of(self.root)
        for client, files in CLIENT_FILES.items():
            with self.subTest(client=client):
                printed = self.init(client).stdout
                made = {name for name in contents_of(self.root).keys() - before.keys()
                        if (self.root / name).is_file()}
                self.assertEqual(made, {*files, HOOK})
                self.assertCountEqual(re.findall(r"(?m)^created (.*)", printed), made)

                text = self.read(files[0]).decode()
                settings = tomllib.loads(text) if client == "codex" else json.loads(text)
                servers = settings[{"codex": "mcp_servers", "vscode": "servers"}.get(client, "mcpServers")]
                self.assertEqual((servers["dibs"]["command"], servers["dibs"]["args"]), ("dibs", ["mcp"]))
                self.assert_uninstall_restores(before)
        self.assertEqual(contents_of(self.home), {})

    def test_each_clients_hook_denies_an_edit_of_a_held_file(self):
        self.init(*CLIENT_FILES)
        self.dibs("claim", "src/", "--as", "ann")
        for client in CLIENT_FILES:
            with self.subTest(client=client):
                denied = self.edit_as(client)
                self.assertEqual(denied.returncode, 2, denied)
                self.assertIn("ann", denied.stderr)
        seconds, milliseconds = (self.edit_hook_of(client)["timeout"] for client in ("claude", "gemini"))
        self.assertEqual(milliseconds, seconds * 1000)

    def test_a_teammate_without_dibs_can_edit_and_commit(self):
        self.init(*CLIENT_FILES)
        (self.bin / "dibs").unlink()
        for client in CLIENT_FILES:
            with self.subTest(client=client):
                passed = self.edit_as(client)
                self.assertEqual((passed.returncode, passed.stderr), (0, ""))
                if client == "cursor":
                    self.assertEqual(json.loads(passed.stdout)["permission"], "allow")
                else:
                    self.assertEqual(passed.stdout, "")
        self.assertEqual(self.commit("src/app.ts").returncode, 0)
        self.assertIn("PATH", self.init("claude").stderr)

    def test_it_finds_clients_in_the_repository_the_home_and_the_path(self):
        self.assertIn("--client", self.init(status=1).stderr)
        (self.root / ".cursor").mkdir()
        (self.home / ".gemini").mkdir()
        self.write_program(self.bin / "codex", "#!/bin/sh\n")
        self.init()
        found = {client for client, files in CLIENT_FILES.items() if (self.root / files[0]).exists()}
        self.assertEqual(found, {"cursor", "gemini", "codex"})
        self.assertEqual(list(contents_of(self.home)), [".gemini"])

    def test_an_unknown_client_or_a_folder_outside_git_is_refused(self):
        self.assertIn("claude", self.init("emacs", status=2).stderr)
        self.assertIn("git", self.init("claude", directory=self.home, status=1).stderr)
        self.assertEqual(contents_of(self.home), {})

    def test_a_dry_run_shows_the_diff_and_writes_nothing(self):
        self.write({GEMINI: PLAIN})
        before = contents_of(self.root)
        diff = self.dibs("init", "--client", "gemini", "--dry-run").stdout
        self.assertIn(f"--- a/{GEMINI}\n+++ b/{GEMINI}\n@@", diff)
        self.assertIn("--- /dev/null\n+++ b/GEMINI.md\n@@", diff)
        self.assertEqual(contents_of(self.root), before)
        self.assertFalse(self.store.exists())

        self.init("gemini")
        installed = contents_of(self.root)
        self.assertRegex(self.dibs("uninstall", "--dry-run").stdout, r'(?m)^- +"dibs"')
        self.assertEqual(contents_of(self.root), installed)

    def test_a_repeat_from_a_subdirectory_changes_nothing(self):
        self.init(*CLIENT_FILES)
        installed = contents_of(self.root)
        self.assertEqual(self.init(*CLIENT_FILES, directory=self.root / "src").stdout, "Nothing to change.\n")
        self.assertEqual(contents_of(self.root), installed)
        self.assertEqual(self.read("AGENTS.md").count(b"dibs: begin"), 1)

    def test_a_linked_worktree_gets_settings_and_shares_the_commit_guard(self):
        self.repository.git("worktree", "add", "--quiet", str(self.sandbox / "linked"))
        self.init("claude", directory=self.sandbox / "linked")
        self.assertTrue((self.sandbox / "linked" / ".mcp.json").exists())
        self.assertFalse((self.root / ".mcp.json").exists())
        self.assert_commits_are_guarded()


class SavedFilesTest(SetupCase):
    def test_settings_keep_their_bytes_and_their_meaning(self):
        for name, text in SAVED_AS.items():
            with self.subTest(name):
                self.write({GEMINI: text})
                (self.root / GEMINI).chmod(0o640)
                before = contents_of(self.root)
                self.init("gemini")

                merged = self.read(GEMINI)
                rest = iter(merged)
                self.assertTrue(all(byte in rest for byte in text.encode()), "it may only insert")
                self.assertEqual(merged.startswith(b"\xef\xbb\xbf"), name == "BOM")
                self.assertNotRegex(merged, rb"[^\r]\n" if name == "CRLF" else rb"\r")
                if name == "tabs":
                    self.assertNotIn(b"\n ", merged)
                settings = parse(merged)
                self.assertIn("dibs", settings["mcpServers"])
                if "theme" in text:
                    self.assertEqual((settings["theme"], settings["mcpServers"]["other"]),
                                     ("dark", {"command": "x"}))
                    self.assertIn(USERS_HOOK, settings["hooks"]["BeforeTool"])
                self.assertEqual((self.root / GEMINI).stat().st_mode & 0o777, 0o640)

                self.init("gemini")
                self.assertEqual(self.read(GEMINI), merged)
                self.assert_uninstall_restores(before)

    def test_instructions_and_toml_come_back_byte_for_byte(self):
        for text in ("", "# Mine\n", "# Mine", "# Mine\n\n\n", "\ufeff# Mine\r\n# Also\r\n"):
            with self.subTest(text=text):
                self.write({"AGENTS.md": text, ".codex/config.toml": text.replace("# Mine", 'model = "m"')})
                before = contents_of(self.root)
                self.init("codex")
                self.assertTrue(self.read("AGENTS.md").startswith(text.encode()))
                config = tomllib.loads(self.read(".codex/config.toml").decode("utf-8-sig"))
                self.assertEqual((config.get("model"), list(config["mcp_servers"])),
                                 ("m" if text else None, ["dibs"]))
                self.assert_uninstall_restores(before)

    def test_a_file_that_cannot_be_parsed_is_named_and_left_alone(self):
        for path, content in (
                (GEMINI, '{"theme": '), (GEMINI, "[]"), (GEMINI, '{"hooks": []}'), (GEMINI, "{} {}"),
                (GEMINI, '{"hooks": {"BeforeTool": 1}}'), (GEMINI, '{"a": 1, "a": 2}'),
                (GEMINI, PLAIN.encode("utf-16")), (GEMINI, "{}".encode("utf-16-le")), (GEMINI, "[" * 100_000),
                ("GEMINI.md", "# Mine\n".encode("utf-16")), (".codex/config.toml", "model = \n"),
                (".codex/config.toml", "mcp_servers = { other = { command = 'x' } }\n")):
            with self.subTest(path=path, content=content[:40]):
                self.write({path: content})
                before = contents_of(self.root)
                try:
                    self.assertIn(path, self.init("gemini", "codex", status=1).stderr)
                    self.assertEqual(contents_of(self.root)[path], before[path])
                    self.assertTrue((self.root / "AGENTS.md").exists())
                    self.assert_uninstall_restores(before)
                finally:
                    self.repository.git("clean", "-dfq")

    def test_a_symlink_within_the_repository_stays_one(self):
        self.write({"shared/mcp.json": "{}\n", "AGENTS.md": "# Mine\n"})
        (self.root / ".mcp.json").symlink_to("shared/mcp.json")
        (self.root / "CLAUDE.md").symlink_to("AGENTS.md")
        (self.root / "GEMINI.md").symlink_to("shared/absent.md")
        before = contents_of(self.root)
        self.init("claude", "codex", "gemini")
        for link in (".mcp.json", "CLAUDE.md", "GEMINI.md"):
            self.assertTrue((self.root / link).is_symlink(), link)
            self.assertIn(b"dibs", self.read(link))
        self.assertEqual(self.read("AGENTS.md").count(b"dibs: begin"), 1)
        self.assert_uninstall_restores(before)

    def test_nothing_is_written_through_a_symlink_that_leads_outside(self):
        write(self.home, {"mcp.json": "{}\n", "claude/notes": ""})
        links = {".mcp.json": "mcp.json", ".claude": "claude", "CLAUDE.md": "absent.md"}
        for link, target in links.items():
            (self.root / link).symlink_to(self.home / target)
        before, outside = contents_of(self.root), contents_of(self.home)
        complaints = self.init("claude", status=1).stderr
        for link in links:
            self.assertIn(link, complaints)
        self.assertEqual(contents_of(self.home), outside)
        self.assert_uninstall_restores(before)
        self.assertEqual(contents_of(self.home), outside)


class UninstallTest(SetupCase):
    def test_it_keeps_the_store_and_may_be_repeated(self):
        self.init("claude")
        self.dibs("claim", "src/", "--as", "ann")
        self.dibs("uninstall")
        self.assertIn("ann", self.dibs("status").stdout)
        self.assertEqual(self.dibs("uninstall").stdout, "Nothing to take out.\n")

    def test_it_keeps_what_the_user_has_changed_since(self):
        for name, text in SAVED_AS.items():
            if "dark" not in text:
                continue
            with self.subTest(name):
                self.write({GEMINI: text, "GEMINI.md": "# Mine\n"})
                self.init("gemini")
                self.write({GEMINI: self.read(GEMINI).replace(b"dark", b"light"),
                            "GEMINI.md": self.read("GEMINI.md") + b"Later\n"})
                self.dibs("uninstall")
                self.assertEqual(self.read(GEMINI).decode(), text.replace("dark", "light"))
                self.assertEqual(self.read("GEMINI.md"), b"# Mine\nLater\n")

    def test_it_keeps_what_was_added_beside_its_own_in_a_file_that_it_made(self):
        self.init("gemini")
        settings = parse(self.read(GEMINI))
        settings["mcpServers"]["other"] = {"command": "x"}
        settings["hooks"]["AfterAgent"][0]["hooks"].append({"command": "lint"})
        self.write({GEMINI: json.dumps(settings, sort_keys=True)})
        self.dibs("uninstall")
        self.assertEqual(parse(self.read(GEMINI)), {
            "mcpServers": {"other": {"command": "x"}},
            "hooks": {"AfterAgent": [{"hooks": [{"command": "lint"}]}]}})

    def test_it_keeps_comments_next_to_its_entry(self):
        self.init("claude")
        entry = '"dibs": ' + json.dumps(parse(self.read(".mcp.json"))["mcpServers"]["dibs"])
        for servers, comment in (('"other": {} /* a, b */, DIBS', "/* a, b */"),
                                 ('DIBS /* why */, "other": {}', "/* why */"),
                                 ('// why\nDIBS, "other": {}\n', "// why\n")):
            with self.subTest(servers):
                self.write({".mcp.json": '{"mcpServers": {' + servers.replace("DIBS", entry) + "}}"})
                self.dibs("uninstall")
                self.assertEqual(parse(self.read(".mcp.json")), {"mcpServers": {"other": {}}})
                self.assertIn(comment.encode(), self.read(".mcp.json"))

    def test_it_keeps_a_dibs_server_that_the_user_had_registered(self):
        own = '{"mcpServers": {"dibs": {"command": "/opt/dibs", "args": ["mcp"]}}}\n'
        self.write({".mcp.json": own, GEMINI: own,
                    ".codex/config.toml": '[mcp_servers.dibs]\ncommand = "/opt/dibs"\n'})
        before = contents_of(self.root)
        self.init("claude", "codex", "gemini")
        self.assertEqual(self.read(".mcp.json").decode(), own)
        self.assert_uninstall_restores(before)

    def test_it_works_in_a_fresh_clone(self):
        self.write({GEMINI: SAVED_AS["comments"], "AGENTS.md": "# Mine\n"})
        before = contents_of(self.root)
        self.init(*CLIENT_FILES)
        self.repository.git("add", "--all")
        self.repository.git("commit", "--quiet", "--message=Set up dibs")
        clone = self.sandbox / "clone"
        self.repository.git("clone", "--quiet", "--template=", ".", str(clone))
        self.dibs("uninstall", directory=clone)
        self.assertEqual(contents_of(clone), before)


class CommitHookTest(SetupCase):
    def assert_both_run(self):
        """The user's hook prints `mine`, and refuses if there is a file named `veto`."""
        before = contents_of(self.root)
        self.init("claude")
        self.assertEqual(self.init("claude").stdout, "Nothing to change.\n")
        installed = contents_of(self.root)
        self.assertIn("mine", self.assert_commits_are_guarded().stderr)
        self.write({"veto": ""})
        self.assertEqual(self.commit("docs/guide.md").returncode, 1)
        self.write({"veto": None} | {path: installed[path][1] for path in ("src/app.ts", "docs/guide.md")})
        self.assert_uninstall_restores(before)

    def test_a_shell_hook_that_ends_in_exit(self):
        self.write_program(HOOK, "#!/bin/sh -e\necho mine\n[ ! -e veto ]\nexit")
        self.assert_both_run()

    def test_a_hook_with_no_first_line_to_name_its_shell(self):
        self.write_program(HOOK, "echo mine\n[ ! -e veto ]\n")
        self.assert_both_run()

    def test_a_shell_hook_with_a_stray_carriage_return(self):
        self.write_program(HOOK, "#!/bin/sh\n# Pasted\r\necho mine\n[ ! -e veto ]\n")
        self.assert_both_run()

    def test_a_hook_in_another_language(self):
        self.write_program(HOOK, f"#!{sys.executable}\nimport os\nprint('mine')\n"
                                 "raise SystemExit(os.path.exists('veto'))\n")
        self.assert_both_run()

    def test_a_hook_that_links_to_a_script_in_the_repository(self):
        self.write_program("check.sh", "#!/bin/sh\necho mine\n[ ! -e veto ]\n")
        (self.root / HOOK).parent.mkdir()
        (self.root / HOOK).symlink_to("../../check.sh")
        self.assert_both_run()

    def test_a_hook_that_links_outside_and_goes_by_its_own_name(self):
        self.write_program(self.home / "any-hook",
                           '#!/bin/sh\n[ "${0##*/}" = pre-commit ] || exit 0\necho mine\n[ ! -e veto ]\n')
        (self.root / HOOK).parent.mkdir()
        (self.root / HOOK).symlink_to(self.home / "any-hook")
        outside = contents_of(self.home)
        self.assert_both_run()
        self.assertEqual(contents_of(self.home), outside)

    def test_a_hook_that_was_switched_off_stays_off(self):
        self.write({HOOK: "#!/bin/sh\nexit 1\n"})
        self.init("claude")
        self.assert_commits_are_guarded()
        self.dibs("uninstall")
        self.assertEqual(self.read(HOOK), b"#!/bin/sh\nexit 1\n")
        self.assertFalse(os.access(self.root / HOOK, os.X_OK))

    def test_a_hooks_path_in_the_repository(self):
        self.write_program(".githooks/pre-commit", "#!/bin/sh\necho mine\n[ ! -e veto ]\n")
        self.repository.git("config", "core.hooksPath", ".githooks")
        self.assert_both_run()

    def test_a_hooks_path_outside_is_left_to_the_user_with_lines_that_work(self):
        self.repository.git("config", "core.hooksPath", str(self.home))
        advice = self.init("claude").stderr
        self.assertIn("core.hooksPath", advice)
        self.assertEqual(contents_of(self.home), {})
        self.write_program(self.home / "pre-commit", "#!/bin/sh\n" + advice[advice.index("# dibs: begin"):])
        self.assert_commits_are_guarded()
        self.dibs("doctor")


class DoctorTest(SetupCase):
    def setUp(self):
        super().setUp()
        self.init(*CLIENT_FILES)

    def assert_broken(self, link, remedy, **where):
        report = self.dibs("doctor", status=1, **where).stdout
        self.assertRegex(report, rf"(?m)^BROKEN +{link}: .*{re.escape(remedy)}")

    def test_a_sound_chain_passes_and_leaves_no_claim(self):
        before = contents_of(self.root)
        self.assertEqual(re.findall(r"(?m)^ok +([\w ]+):", self.dibs("doctor").stdout),
                         ["dibs", "repository", *CLIENT_FILES, "commit guard", "server", "edit guard"])
        self.assertEqual(json.loads(self.dibs("status", "--json").stdout)["holders"], [])
        self.assertEqual(contents_of(self.root), before)

    def test_a_repository_that_ignores_all_unlisted_files_is_sound(self):
        self.write({".gitignore": "/*\n!/src\n!/docs\n"})
        self.dibs("doctor")

    def test_dibs_is_not_on_the_path_or_another_is(self):
        (self.bin / "dibs").unlink()
        self.assert_broken("dibs", "PATH")
        self.write_program(self.bin / "dibs", "#!/bin/sh\necho dibs 0.0.1\n")
        self.assert_broken("dibs", "0.0.1")

    def test_there_is_no_repository_or_no_client(self):
        self.assert_broken("repository", "git init", directory=self.home)
        self.dibs("uninstall")
        self.assert_broken("clients", "dibs init")

    def test_a_missing_file_is_mended_as_it_says(self):
        for client, files in CLIENT_FILES.items():
            with self.subTest(client=client):
                self.write({files[2 if client == "gemini" else 1]: None})
                self.assert_broken(client, f"dibs init --client {client}")
                self.init(client)
        self.dibs("doctor")

    def test_settings_do_not_parse(self):
        self.write({GEMINI: self.read(GEMINI)[:-5]})
        self.assert_broken("gemini", "not valid JSON")

    def test_settings_name_a_program_that_is_not_there(self):
        self.write({".mcp.json": '{"mcpServers": {"dibs": {"command": "/moved/dibs", "args": ["mcp"]}}}'})
        self.assert_broken("claude", "/moved/dibs")

    def test_hooks_or_the_guard_are_switched_off(self):
        self.assert_broken("edit guard", "DIBS_GUARD", variables={"DIBS_GUARD": "off"})
        self.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
        self.assert_broken("claude", "disableAllHooks")

    def test_the_commit_hook_is_not_executable_or_was_overwritten(self):
        (self.root / HOOK).chmod(0o644)
        self.assert_broken("commit guard", "chmod")
        self.write_program(HOOK, "#!/bin/sh\n")
        self.assert_broken("commit guard", "dibs init")

    def test_the_server_cannot_start(self):
        write(self.store, {"format": "99\n"})
        self.assert_broken("server", "format 99")
