"""The commands that are derived from the tools, and how the command line describes itself."""

import contextlib
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import unittest

from support.commands import CONTROLS, CommandCase
from support.plans import task

from binary import DIBS
from mcp_client import PATIENCE_SECONDS

GROUPS = {
    "intent": {"create", "wait", "complete", "cancel", "update", "get", "overlap", "blocked", "list",
               "by-agent", "files", "delete"},
    "plan": {"create", "next", "update-task", "add-task", "get", "list", "update", "delete"},
    "change": {"start", "finish", "manage", "analyze"},
    "memory": {"search", "add"},
}


def paths_of(intent):
    return [file["filePath"] for file in intent["files"]]


class ToolCommandCase(CommandCase):
    def reply(self, line, **options):
        return self.json_of(*shlex.split(line), **options)

    def text(self, line, **options):
        return self.dibs(*shlex.split(line), **options).stdout


class GroupTest(ToolCommandCase):
    def test_intents(self):
        held = self.reply("intent create a.ts b.ts --description Edit --claimed-by ann --priority 7 "
                          "--auto-expire")
        self.assertEqual((paths_of(held), held["priority"], held["autoExpire"]), (["a.ts", "b.ts"], 7, True))
        self.assertIn("queued", self.text("intent create a.ts --description Too --claimed-by bob"))
        self.assertFalse(self.reply("intent overlap b.ts")["canProceed"])
        self.assertEqual(self.reply("intent wait i2 --timeout-seconds 0")["status"], "queued")
        for line, expected in (("blocked i1", "bob"), ("files", "b.ts"), ("by-agent ann", "i1"),
                               ("list --status active queued", "i2"), ("get i1", "Edit")):
            self.assertIn(expected, self.text(f"intent {line}"))

        updated = self.reply("intent update i1 --files a.ts --auto-expire=false")
        self.assertEqual((paths_of(updated), updated["autoExpire"]), (["a.ts"], False))
        self.text("intent complete i1 bob", status=1)
        self.text("intent complete i1 bob --force")
        self.assertEqual(self.reply("intent cancel --id i2 --closed-by bob")["status"], "cancelled")
        self.text("intent delete i2")
        self.assertEqual([intent["id"] for intent in self.reply("intent list")["intents"]], ["i1"])

    def test_plans_and_their_place_in_status(self):
        self.text("plan create 'Build the shop' --plan-id shop")
        self.text("plan add-task shop --id schema --name Schema --files db/")
        self.text("plan add-task shop --id api --name API --dependencies schema --estimated-time 2.5")
        taken = self.reply("plan next shop ann")
        self.assertEqual((taken["task"]["id"], paths_of(taken["intent"])), ("schema", ["db/"]))
        self.assertRegex(self.text("status"),
                         r"Plans in progress \(1\)\n.*\nshop +Build the shop +0 +1 +0 +2\n")
        self.assertEqual([plan["planId"] for plan in self.reply("status")["plans"]], ["shop"])
        self.assertEqual(self.reply("plan next shop bob")["reason"], "waiting")

        self.text("plan update-task shop schema --status completed --result Done --agent-id ann")
        self.assertRegex(self.text("plan get shop"), r"(?m)^schema .*completed")
        self.text("plan update shop --name Store")
        self.assertIn("Store", self.text("plan list"))
        self.text("plan delete shop")
        self.assertEqual(self.text("plan list"), "None.\n")
        self.assertNotIn("Plans", self.text("status"))

    def test_a_change_exits_1_until_it_is_accepted(self):
        self.assertTrue(self.reply("change start src/ --intent Edit --forbidden docs/")["edit_allowed"])
        self.repository.write("src/app.ts", "export const a = 1;\n")
        self.repository.write("stray.txt", "")
        self.assertEqual(self.reply("change manage check --intent-id i1", status=1)["status"], "violated")
        self.assertIn("stray.txt", self.text("change finish i1", status=1))
        receipt = self.reply("change finish i1 --not-mine stray.txt")
        self.assertRegex(receipt["status"], "^accepted")
        self.assertIn("typescript", self.text("change analyze").lower())

    def test_memory(self):
        self.text("memory add 'Keep the router lazy' src/app.ts --record-type decision")
        for query in ("src/", "--query router"):
            self.assertIn("Keep the router lazy", self.text(f"memory search {query}"))
        self.assertNotIn("router", self.text("memory search docs/"))

    def test_the_guide_reads_as_text(self):
        topic = self.reply("guide")["topics"][0]
        self.assertIn(topic, self.text("guide"))
        self.assertNotRegex(self.text(f"guide {topic}"), r"\\n|\\u000a")


class ArgumentTest(ToolCommandCase):
    def test_paths_are_relative_to_the_working_directory(self):
        source = self.repository.root / "src"
        held = self.reply(f"intent create app.ts ../docs '*.css' {source}/b.ts "
                          "--description E --claimed-by a", directory=source)
        self.assertCountEqual(paths_of(held), ["src/app.ts", "docs/", "src/*.css", "src/b.ts"])
        self.assertFalse(self.reply("intent overlap app.ts --root src")["canProceed"])
        self.text("memory add Lazy app.ts", directory=source)
        self.assertIn("Lazy", self.text("memory search src/app.ts"))
        self.reply("change start new.ts --intent Add", directory=source)
        self.assertEqual(paths_of(self.reply("intent get i2")), ["src/new.ts"])

    def test_an_item_of_a_list_may_be_json(self):
        held = self.reply("""intent create '{"filePath":"a,b.ts","intentLevel":1}' '[id].ts' c,d.ts """
                          "--description Read --claimed-by ann")
        self.assertEqual({file["filePath"]: file["intentLevel"] for file in held["files"]},
                         {"a,b.ts": 1, "[id].ts": 3, "c,d.ts": 3})

    def test_text_that_looks_like_a_number_or_a_command_stays_text(self):
        held = self.reply("intent create plan status --description 007 --claimed-by run")
        self.assertEqual((paths_of(held), held["description"], held["claimedBy"]),
                         (["plan", "status"], "007", "run"))

    def test_the_variable_names_the_agent_but_filters_nothing(self):
        ann, bob = {"variables": {"DIBS_AGENT": "ann"}}, {"variables": {"DIBS_AGENT": "bob"}}
        self.assertEqual(self.reply("intent create a.ts --description E", **ann)["claimedBy"], "ann")
        self.assertEqual(self.reply("intent create b.ts --description E --claimed-by cy", **ann)["claimedBy"],
                         "cy")
        self.assertEqual(len(self.reply("intent list", **bob)["intents"]), 2)
        self.text("intent complete i1", status=1, **bob)
        self.text("intent complete i1", **ann)

    def test_input_gives_more_arguments_and_flags_beat_it(self):
        plan = json.dumps({"name": "Filed", "planId": "filed", "tasks": [task("a"), task("b", "a")]})
        self.repository.write("plan.json", plan)
        self.text("plan create Flagged --input plan.json")
        found = self.reply("plan get filed")
        self.assertEqual((found["name"], len(found["tasks"])), ("Flagged", 2))
        subprocess.run([DIBS, "plan", "create", "--plan-id", "piped", "--input", "-"], input=plan.encode(),
                       cwd=self.repository.root, env=self.repository.environment, capture_output=True,
                       check=True, timeout=PATIENCE_SECONDS)
        self.assertEqual(self.reply("plan get piped")["name"], "Filed")

    def test_mistakes_are_explained_on_stderr(self):
        self.repository.write("list.json", "[]")
        for line, status, explanation in (
                ("intent", 2, "subcommand"), ("intent get i1 --colour", 2, "--colour"),
                ("intent get", 2, "id"), ("intent get i9", 1, "No intent"),
                ("intent create a --description E --claimed-by a --priority 11", 1, "priority"),
                ("intent create ../out --description E --claimed-by a", 1, "out"),
                ("plan create P --input absent.json", 1, "absent.json"),
                ("plan create P --input list.json", 1, "object"),
                ("plan create P --input src/app.ts", 1, "JSON")):
            with self.subTest(line):
                finished = self.dibs(*line.split(), status=status)
                self.assertEqual(finished.stdout, "")
                self.assertIn(explanation, finished.stderr)

    def test_json_is_the_tools_own_reply_even_for_a_refusal(self):
        self.assertEqual(self.reply("claim a.ts --as ann")["id"], "i1")
        self.assertEqual(self.reply("intent get i1"), self.connect().call("file_intent_get", id="i1"))
        self.assertEqual(self.reply("release i1")["status"], "completed")
        self.assertEqual(self.reply("intent get i9", status=1)["error"]["code"], "not_found")


class TerminalTest(ToolCommandCase):
    def on_a_terminal(self, *arguments, **variables):
        environment = self.repository.environment | {"TERM": "xterm", "NO_COLOR": ""} | variables
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as output:
            with open(terminal, "wb") as stream:
                subprocess.run([DIBS, *arguments], cwd=self.repository.root, stdout=stream, check=True,
                               env=environment, timeout=PATIENCE_SECONDS)
            shown = b""
            with contextlib.suppress(OSError):  # A terminal ends with an error.
                while more := output.read(4096):
                    shown += more
        return shown.decode()

    def test_headings_are_bold_only_on_a_terminal_that_wants_it(self):
        self.text("claim a.ts --as ann")
        self.assertIn("\x1b[1mHeld", self.on_a_terminal("status"))
        for plain in (self.on_a_terminal("status", NO_COLOR="1"), self.on_a_terminal("status", TERM="dumb"),
                      self.on_a_terminal("status", "--json"), self.text("status")):
            self.assertIn("ann", plain)
            self.assertNotIn("\x1b", plain)

    def test_control_characters_are_escaped_everywhere(self):
        text, name = f"Text{CONTROLS}\nforged line\rforged start", "name" + CONTROLS
        client = self.connect()
        client.call("actionPlan_create", planId="p", name=name, description=text,
                    tasks=[task("t", description=text, files=[name])])
        client.call("actionPlan_claim_next", planId="p", agentId=name)
        client.call("record_memory", statement=text, subject_paths=["src/app.ts"], agent=name)
        for line in ("intent get i1", "intent list", "intent files", "plan get p", "plan list", "status",
                     "memory search src/", "log"):
            for option in ("", "--json"):
                with self.subTest(line, option=option):
                    self.assert_printable(self.text(f"{line} {option}"))
        self.assertEqual(self.reply("plan get p")["description"], text)
        self.assert_printable(self.dibs("intent", "complete", "i1", "bob", status=1).stderr)
        self.assert_printable(self.dibs(name, status=2).stderr)


class SelfDescriptionTest(ToolCommandCase):
    def offers(self, line):
        """What bash offers for a Tab at the end of this line."""
        script = ('source <(dibs completion bash); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  'spec=($(complete -p dibs)); "${spec[-2]}"; printf "%s\\n" "${COMPREPLY[@]}"')
        path = {"PATH": f"{DIBS.parent}:{os.environ['PATH']}"}
        finished = subprocess.run(["bash", "-c", script, "bash", *line.split(" ")], cwd=self.repository.root,
                                  env=self.repository.environment | path, text=True, capture_output=True)
        self.assertEqual(finished.stderr, "")
        return set(finished.stdout.split())

    def test_bash_completes_commands_and_options(self):
        self.assertLessEqual({"init", "guide", "log", *GROUPS}, self.offers("dibs "))
        self.assertEqual(self.offers("dibs comp"), {"completion"})
        for group, commands in GROUPS.items():
            self.assertEqual(self.offers(f"dibs {group} "), commands)
        self.assertEqual(self.offers("dibs --root . plan next shop --wa"), {"--wait-seconds"})
        self.assertEqual(self.offers("dibs --ver"), {"--version"})
        self.assertEqual(self.offers("dibs claim sr"), set(), "bash falls back on file names")
        self.assertFalse(self.store.exists())

    def test_each_shell_has_a_script(self):
        for shell in ("bash", "zsh", "fish"):
            self.assertIn("dibs complete --", self.text(f"completion {shell}"))
        self.text("completion csh", status=2)

    def test_every_tool_has_a_command_with_help_and_a_place_in_the_manual(self):
        commands = [f"{group} {name}" for group, names in GROUPS.items() for name in names] + ["guide"]
        self.assertEqual(len(commands), len(self.connect().request("tools/list", {})["tools"]))
        manual = self.text("manual").replace("\\&", "").replace("\\-", "-")
        for command in commands:
            self.assertIn("--json", self.text(f"{command} --help"))
        for command in commands + re.findall(r"(?m)^  ([a-z]+)  ", self.text("--help")):
            self.assertRegex(manual, rf"(?m)^\.SS dibs {command}( <|$)")
        self.assertFalse(self.store.exists())

    @unittest.skipUnless(shutil.which("groff"), "there is no groff")
    def test_the_manual_is_valid_roff(self):
        typeset = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-z"], input=self.text("manual"),
                                 text=True, capture_output=True)
        self.assertEqual((typeset.returncode, typeset.stderr), (0, ""))
