"""Stand-ins for the five agent clients. Each runs the hooks that `dibs init` wrote for it."""

import contextlib
import itertools
import json
import re
import subprocess
import uuid
from dataclasses import dataclass

from mcp_client import PATIENCE_SECONDS


@dataclass
class Outcome:
    """What a client makes of its hooks' answers."""

    denied: bool = False
    # All that reaches the model: the reason for a denial, and notes.
    told: str = ""
    # A shell command's exit status and output.
    status: int | None = None
    output: str = ""


def patch_of(*headings):
    return "*** Begin Patch\n" + "".join(f"*** {line}\n+more\n" for line in headings) + "*** End Patch\n"


class AgentClient:
    """One conversation, or one sub-agent in it. The defaults are Claude Code's."""

    name = settings = ""
    before_tool, after_tool, failed_tool = "PreToolUse", "PostToolUse", "PostToolUse"
    prompt_event, stop_event, exit_event = "UserPromptSubmit", "Stop", "SessionEnd"
    # The events on which a note reaches the model.
    noted_events = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
    shell_tool, mcp_prefix = "Bash", "mcp__dibs__"
    project_variables = ()
    byte_order_mark = b""
    _use_numbers = itertools.count(1)

    def __init__(self, project, environment, connect, directory=None):
        self.project, self.directory = project, directory or project
        self.environment = environment | dict.fromkeys(self.project_variables, str(project))
        self.conversation, self.agent_id = str(uuid.uuid4()), None
        self._connect, self._connection = connect, None

    @property
    def connection(self):
        self._connection = self._connection or self._connect(self.project)
        return self._connection

    def sub_agent(self):
        agent = type(self)(self.project, self.environment, lambda _: self.connection, self.directory)
        agent.conversation, agent.agent_id = self.conversation, uuid.uuid4().hex
        return agent

    def edit(self, path):
        """Adds a line to the file, if the guard lets it."""
        file = self.directory / path
        with self.using(*self.edit_call(file)) as outcome:
            if not outcome.denied:
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("a") as stream:
                    stream.write(f"# {uuid.uuid4()}\n")
        return outcome

    def use(self, tool, arguments):
        """Fires a tool's hooks, and does nothing between them."""
        with self.using(tool, arguments) as outcome:
            return outcome

    def running(self, command):
        return self.using(self.shell_tool, {"command": command})

    def shell(self, command, preamble=""):
        with self.running(command) as outcome:
            if not outcome.denied:
                finished = self._run(preamble + command, stdin=subprocess.DEVNULL)
                outcome.status = finished.returncode
                outcome.output = (finished.stdout + finished.stderr).decode()
        return outcome

    def announce(self, tool, **arguments):
        use = self.tool_fields(self.mcp_prefix + tool, arguments)
        assert not self.fire(self.before_tool, **use).denied

    def call(self, tool, **arguments):
        self.announce(tool, **arguments)
        return self.connection.call(tool, **arguments)

    def prompt(self):
        return self.fire(self.prompt_event, prompt="Go on")

    def stop(self):
        return self.fire("SubagentStop" if self.agent_id else self.stop_event)

    def exit(self):
        return self.fire(self.exit_event, reason="other")

    @contextlib.contextmanager
    def using(self, tool, arguments):
        use = self.tool_fields(tool, arguments)
        outcome = self.fire(self.before_tool, **use)
        yield outcome
        if not outcome.denied:
            event = self.failed_tool if outcome.status else self.after_tool
            outcome.told += self.fire(event, **use, tool_response={}).told

    def fire(self, event, **fields):
        payload = {"hook_event_name": event, **self.common_fields(), **fields}
        outcome = Outcome()
        for command in self.commands_for(event, fields.get("tool_name", "")):
            finished = self._run(command, input=self.byte_order_mark + json.dumps(payload).encode())
            if finished.returncode == 0:
                assert not finished.stderr, finished
                note = self.read_pass(event, finished.stdout)
                outcome.told += note if event in self.noted_events else ""
                continue
            # On other events this would erase a prompt or force a turn. Codex ignores a denial that
            # gives no reason, and Gemini CLI one that comes with output.
            assert (finished.returncode, event, finished.stdout) == (2, self.before_tool, b""), finished
            assert finished.stderr.strip(), finished
            outcome.denied = True
            outcome.told += finished.stderr.decode()
        return outcome

    def commands_for(self, event, tool):
        groups = json.loads((self.project / self.settings).read_text())["hooks"].get(event, [])
        return [hook["command"] for group in groups if self.matches(group.get("matcher", ""), tool)
                for hook in group.get("hooks", [group])]

    def matches(self, matcher, tool):
        return re.search(matcher, tool)

    def common_fields(self):
        sub_agent = {"agent_id": self.agent_id} if self.agent_id else {}
        return {"session_id": self.conversation, "cwd": str(self.directory), **sub_agent}

    def tool_fields(self, tool, arguments):
        return {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"use-{next(self._use_numbers)}"}

    def read_pass(self, event, output):
        """Returns the note, if any. Anything more, such as a decision, could skip the user's approval."""
        if not output:
            return ""
        answer = json.loads(output)
        note = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": note}}, answer
        return note

    def _run(self, command, **options):
        return subprocess.run(["sh", "-c", command], cwd=self.directory, env=self.environment,
                              capture_output=True, timeout=PATIENCE_SECONDS, **options)


class Claude(AgentClient):
    name, settings = "claude", ".claude/settings.json"
    failed_tool = "PostToolUseFailure"
    project_variables = ("CLAUDE_PROJECT_DIR",)

    def edit_call(self, file):
        return "Edit", {"file_path": str(file), "old_string": "a", "new_string": "b"}


class Codex(AgentClient):
    name, settings = "codex", ".codex/hooks.json"
    noted_events = ("PostToolUse",)

    def edit_call(self, file):
        return "apply_patch", {"command": patch_of(f"Update File: {file.relative_to(self.directory)}")}

    def fire(self, event, **fields):
        return super().fire(event, **fields, **({} if event == self.exit_event else {"turn_id": "turn"}))


class Cursor(AgentClient):
    name, settings = "cursor", ".cursor/hooks.json"
    before_tool, after_tool, failed_tool = "preToolUse", "postToolUse", "postToolUseFailure"
    prompt_event, stop_event, exit_event = "beforeSubmitPrompt", "stop", "sessionEnd"
    noted_events = (after_tool, failed_tool)
    shell_tool, mcp_prefix = "Shell", "MCP:"
    project_variables = ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    byte_order_mark = b"\xef\xbb\xbf"

    def edit_call(self, file):
        return "Write", {"file_path": str(file), "content": "b"}

    def common_fields(self):
        return {"conversation_id": self.conversation, "cursor_version": "2.4.0", "cwd": "",
                "workspace_roots": [str(self.directory)]}

    def read_pass(self, event, output):
        answer = json.loads(output)
        note = answer.pop("additional_context", "")
        expected = {self.before_tool: {"permission": "allow"}, self.prompt_event: {"continue": True}}
        assert answer == expected.get(event, {}), answer
        return note


class Gemini(AgentClient):
    name, settings = "gemini", ".gemini/settings.json"
    before_tool, after_tool, failed_tool = "BeforeTool", "AfterTool", "AfterTool"
    prompt_event, stop_event = "BeforeAgent", "AfterAgent"
    noted_events = (after_tool,)
    shell_tool, mcp_prefix = "run_shell_command", "mcp_dibs_"
    project_variables = ("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")

    def edit_call(self, file):
        return "write_file", {"file_path": str(file.relative_to(self.directory)), "content": "b"}

    def common_fields(self):
        return super().common_fields() | {"timestamp": "2026-01-01T00:00:00.000Z"}

    def tool_fields(self, tool, arguments):
        return {"tool_name": tool, "tool_input": arguments}

    def shell(self, command):
        """Its shell turns git's hooks off."""
        no_hooks = "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=; "
        return super().shell(command, no_hooks)

    def call(self, tool, **arguments):
        return super().call(tool, wait_for_previous=True, **arguments)


class VsCode(AgentClient):
    name, settings = "vscode", ".github/hooks/dibs.json"
    exit_event = None
    shell_tool, mcp_prefix = "run_in_terminal", "mcp_dibs_"

    def edit_call(self, file):
        return "replace_string_in_file", {"filePath": str(file), "oldString": "a", "newString": "b"}

    def matches(self, matcher, tool):
        return True

    def common_fields(self):
        return super().common_fields() | {"timestamp": "2026-01-01T00:00:00.000Z"}


CLIENTS = (Claude, Codex, Cursor, Gemini, VsCode)
