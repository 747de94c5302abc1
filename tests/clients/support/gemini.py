"""Gemini CLI, and the part of the Gemini API that it needs."""

import json

from .agent import Agent

PREFIX = "mcp_dibs_"

USER_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class Gemini(Agent):
    name = "gemini"
    hooks_file = ".gemini/settings.json"
    endpoint = ":streamGenerateContent"

    def configure(self, url):
        folder = self.home / ".gemini"
        folder.mkdir()
        (folder / "settings.json").write_text(json.dumps(USER_SETTINGS))
        # What the user's answer to "Do you trust this folder?" leaves behind.
        (folder / "trustedFolders.json").write_text(json.dumps({str(self.repository.root): "TRUST_FOLDER"}))
        # Naming a model saves the request that would choose one.
        arguments = ["--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt=Work."]
        return arguments, {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "unused"}

    def say(self, text):
        return _response({"text": text})

    def dibs_tools(self):
        names = [tool["name"] for tool in self.first_request["tools"][0]["functionDeclarations"]]
        return {name.removeprefix(PREFIX) for name in names if name.startswith(PREFIX)}

    def call(self, tool, **arguments):
        return self._use(PREFIX + tool, **arguments)

    def edit(self, path, old, new):
        return self._use("replace", file_path=path, old_string=old, new_string=new, instruction="Edit")

    def create(self, path, line):
        return self._use("write_file", file_path=path, content=line + "\n")

    def shell(self, command):
        return self._use("run_shell_command", command=command)

    def _use(self, tool, **arguments):
        request = self.exchange(_response({"functionCall": {"name": tool, "args": arguments}}))
        response = request["contents"][-1]["parts"][0]["functionResponse"]["response"]
        return "\n".join(response.values())


def _response(part):
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
