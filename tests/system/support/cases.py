"""Base classes that give a test a repository and clean up after it."""

import contextlib
import itertools
import json
import unittest

from mcp_client import LATEST_HANDSHAKE, Refusal, StdioClient
from scratch import ScratchRepository

from .http_server import HttpServer

FILES = {"src/app.ts": "export {};\n", "docs/guide.md": "# Guide\n"}


def claim(client, agent, *files, **arguments):
    arguments = {"description": "Edit", **arguments}
    return client.call("file_intent_create", files=list(files), claimedBy=agent, **arguments)


def complete(client, intent):
    return client.call("file_intent_complete", id=intent["id"], closedBy=intent["claimedBy"])


def status_of(client, intent):
    return client.call("file_intent_get", id=intent["id"])["status"]


def pages(client, tool, **arguments):
    page = client.call(tool, **arguments)
    yield page
    while "nextCursor" in page:
        page = client.call(tool, cursor=page["nextCursor"], **arguments)
        yield page


def all_intents(client, **filters):
    return [intent for page in pages(client, "file_intent_list", **filters) for intent in page["intents"]]


def ids(intents):
    return [intent["id"] for intent in intents]


class DibsCase(unittest.TestCase):
    def connect(self, directory=None, revision=LATEST_HANDSHAKE):
        """A new `dibs mcp`; with no revision, it is left before the handshake."""
        directory = directory or self.repository.root
        client = self.enterContext(StdioClient(directory, self.repository.environment))
        if revision:
            client.initialize(revision)
        return client

    @contextlib.contextmanager
    def assert_refused(self, code, field=None, mentioning=None):
        with self.assertRaises(Refusal) as caught:
            yield
        error = caught.exception.error
        self.assertEqual(error["code"], code, error)
        if field:
            self.assertEqual(error.get("field"), field, error)
        if mentioning:
            self.assertRegex(error["message"], mentioning)


class FreshRepositoryCase(DibsCase):
    """Each test has a repository of its own, in which no server runs yet."""

    def setUp(self):
        self.repository = self.new_repository()
        self.store = self.repository.root / ".git" / "dibs"

    def new_repository(self, location="project"):
        return self.enterContext(ScratchRepository(FILES, location))

    def serve(self, variables=None):
        return self.enterContext(HttpServer(self.repository, variables))

    def call_from_shell(self, tool, arguments, *options, **where):
        finished = self.repository.dibs("call", tool, json.dumps(arguments), *options, **where)
        self.assertEqual(finished.returncode, 0, finished)
        return json.loads(finished.stdout)


class SharedServerCase(DibsCase):
    """The tests of a class share one server. Each has its own environment and agent names."""

    _test_numbers = itertools.count(1)

    @classmethod
    def setUpClass(cls):
        cls.repository = cls.enterClassContext(ScratchRepository(FILES))
        cls.server = cls.enterClassContext(HttpServer(cls.repository))

    def setUp(self):
        number = next(self._test_numbers)
        self.environment_id = f"environment-{number}"
        self.ada, self.bo = f"ada-{number}", f"bo-{number}"
        self.client = self.new_client()

    def new_client(self):
        return self.connect()

    def claim(self, agent, *files, **arguments):
        return claim(self.client, agent, *files, environmentId=self.environment_id, **arguments)

    def check_overlap(self, **arguments):
        return self.client.call("file_intent_check_overlap", environmentId=self.environment_id, **arguments)

    def intents(self, **filters):
        return all_intents(self.client, environmentId=self.environment_id, **filters)
