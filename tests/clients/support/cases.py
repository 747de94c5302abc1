"""A base class that gives a test a repository, set up by `dibs init`, and a rival to the client."""

import os
import shutil
import unittest
from pathlib import Path

from binary import DIBS
from mcp_client import StdioClient
from scratch import ScratchRepository

from . import network

APP = "src/app.ts"
GUIDE = "docs/guide.md"
FILES = {APP: "first\n", GUIDE: "first\n"}


def search_path(*folders):
    return os.pathsep.join([*map(str, folders), str(Path(shutil.which("node")).parent), os.defpath])


class ClientCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        network.isolate()

    def set_up_repository(self, *clients):
        self.repository = self.enterContext(ScratchRepository(FILES))
        # None of the caller's keys, proxies or settings may reach a client.
        self.repository.environment = {
            "PATH": search_path(DIBS.parent), "HOME": str(self.repository.sandbox), "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1"}
        for client in clients:
            finished = self.repository.dibs("init", "--client", client.name)
            self.assertEqual(finished.returncode, 0, finished)

    def start(self, client):
        return self.enterContext(client(self.repository))

    def connect(self):
        connection = self.enterContext(StdioClient(self.repository.root, self.repository.environment))
        connection.initialize()
        return connection

    def holders(self, path):
        intents = self.connect().call("file_intent_list", status="active")["intents"]
        return [intent["claimedBy"] for intent in intents
                if any(file["filePath"] == path for file in intent["files"])]

    def assert_edits(self, agent, path, old, new):
        told = agent.edit(path, old, new)
        self.assertEqual(self.repository.read(path), new + "\n", told)

    def assert_denied(self, action, path, *arguments, mentioning):
        before = self.repository.read(path)
        told = action(path, *arguments)
        self.assertEqual(self.repository.read(path), before, told)
        for words in (path, *mentioning):
            self.assertIn(words, told)
