"""Running dibs commands as a shell script would."""

import json
import queue
import subprocess
import threading
import unicodedata

from binary import DIBS
from mcp_client import PATIENCE_SECONDS

from .cases import FreshRepositoryCase

CONTROLS = "\x1b[2J\x07\x08\x7f\x9b31m"


class CommandCase(FreshRepositoryCase):
    def dibs(self, *arguments, status=0, **where):
        finished = self.repository.dibs(*map(str, arguments), **where)
        self.assertEqual(finished.returncode, status, finished)
        return finished

    def json_of(self, *arguments, **options):
        return json.loads(self.dibs(*arguments, "--json", **options).stdout)

    def events(self, *arguments, **where):
        printed = self.dibs("log", "--json", *arguments, **where).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def follow(self, *arguments):
        """Starts `dibs log --follow`, and returns a function that waits for its next event."""
        process = self.enterContext(subprocess.Popen(
            [DIBS, "log", "--follow", "--json", *arguments], cwd=self.repository.root,
            env=self.repository.environment, stdout=subprocess.PIPE))
        lines = queue.SimpleQueue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
        reader.start()
        self.addCleanup(reader.join)
        self.addCleanup(process.kill)
        return lambda: json.loads(lines.get(timeout=PATIENCE_SECONDS))

    def assert_printable(self, output):
        self.assertEqual({c for c in output if unicodedata.category(c) == "Cc"}, {"\n"}, output)
        self.assertNotRegex(output, r"(?m)^forged")
