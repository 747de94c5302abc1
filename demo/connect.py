"""The closing words: how to connect a real agent."""

import json
import shlex
from pathlib import Path


def instructions(binary: Path) -> str:
    # A JSON string is also a TOML string, as long as it holds no escaped surrogate pairs.
    quoted = json.dumps(str(binary), ensure_ascii=False)
    return f"""\
Connect your own agent. In your repository:

   Claude Code: run
      claude mcp add dibs -- {shlex.quote(str(binary))} mcp

   Codex: add to .codex/config.toml
      [mcp_servers.dibs]
      command = {quoted}
      args = ["mcp"]

   Cursor: add to .cursor/mcp.json
      {{"mcpServers": {{"dibs": {{"type": "stdio", "command": {quoted}, "args": ["mcp"]}}}}}}

The first call starts the repository's server. To see who holds what:
      {shlex.quote(str(binary))} status"""
