"""Codex, and the part of the Responses API that it needs.

Its default model has one tool, `exec`, and reaches the others from the JavaScript that it passes.
"""

import json
import uuid

from .agent import Agent

PREFIX = "mcp__dibs__"

USER_SETTINGS = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.daemon_updates = false

[model_providers.scripted]
name = "Scripted"
base_url = "{url}"

# What the user's answer to "Do you trust this directory?" leaves behind.
[projects."{root}"]
trust_level = "trusted"
"""


class Codex(Agent):
    name = "codex"
    hooks_file = ".codex/hooks.json"
    endpoint = "/responses"

    def configure(self, url):
        folder = self.home / ".codex"
        folder.mkdir()
        (folder / "config.toml").write_text(USER_SETTINGS.format(url=url, root=self.repository.root))
        # The long flag stands in for the user's approval of each hook in /hooks.
        return ["exec", "--dangerously-bypass-hook-trust", "--sandbox=workspace-write", "Work."], {}

    def say(self, text):
        content = [{"type": "output_text", "text": text}]
        return _response({"type": "message", "role": "assistant", "content": content})

    def dibs_tools(self):
        names = self._run("text(ALL_TOOLS.map(tool => tool.name).join(' '))").split()
        return {name.removeprefix(PREFIX) for name in names if name.startswith(PREFIX)}

    def call(self, tool, **arguments):
        return self._use(PREFIX + tool, arguments)

    def edit(self, path, old, new):
        return self._patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}")

    def create(self, path, line):
        return self._patch(f"*** Add File: {path}\n+{line}")

    def shell(self, command):
        return self._use("exec_command", {"cmd": command, "login": False})

    def _patch(self, body):
        return self._use("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch")

    def _use(self, tool, argument):
        return self._run(f"text(await tools.{tool}({json.dumps(argument)}))")

    def _run(self, script):
        call = {"type": "custom_tool_call", "call_id": uuid.uuid4().hex, "name": "exec", "input": script}
        items = self.exchange(_response(call))["input"]
        position = [item.get("call_id") for item in items].index(call["call_id"])
        return "\n".join(_text_of(item) for item in items[position + 1:])


def _text_of(item):
    """A tool's result has `output`; the context that a hook adds is a message, with `content`."""
    parts = item.get("output") or item.get("content") or ""
    return parts if isinstance(parts, str) else "\n".join(part["text"] for part in parts)


def _response(item):
    return [{"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": uuid.uuid4().hex}}]
