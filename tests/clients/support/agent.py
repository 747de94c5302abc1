"""One turn of a real client, in which the test plays the model."""

import contextlib
import os
import queue
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from . import network
from .model import ScriptedModel

PROGRAMS = Path(__file__).resolve().parents[1] / "node_modules" / ".bin"

# A client takes seconds to load, and far longer on a busy machine.
PATIENCE_SECONDS = 120


class Agent:
    """A subclass knows one client. Each of its actions returns the text that the client gave the model.

    It supplies `name` (for `dibs init --client`), `hooks_file`, `endpoint`, `configure` and `say`, and the
    actions `dibs_tools`, `call`, `edit`, `create` and `shell`.
    """

    def __init__(self, repository):
        self.repository = repository
        self.home = Path(tempfile.mkdtemp(prefix="home-", dir=repository.sandbox))
        self._log = self.home / "output"

    def __enter__(self):
        network.require_isolation()
        with contextlib.ExitStack() as cleanup:
            self._model = cleanup.enter_context(ScriptedModel(self.endpoint))
            arguments, variables = self.configure(self._model.url)
            with self._log.open("w") as log:
                self._process = subprocess.Popen(
                    [PROGRAMS / self.name, *arguments], cwd=self.repository.root,
                    env=self.repository.environment | {"HOME": str(self.home)} | variables,
                    stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
            cleanup.callback(self._kill)
            self.first_request = self._next_request()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def exchange(self, events):
        """Answers the client's open request, and returns its next one."""
        self._model.replies.put(events)
        return self._next_request()

    def end_turn(self):
        self._model.replies.put(self.say("Done."))
        if self._process.wait(PATIENCE_SECONDS) != 0:
            raise self._failure(f"exited with {self._process.returncode}")

    def _next_request(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                return self._model.requests.get(timeout=0.1)
        raise self._failure("did not ask the model")

    def _failure(self, what):
        return AssertionError(f"{self.name} {what}. Its output:\n{self._log.read_text()}")

    def _kill(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
