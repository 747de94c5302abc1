"""kill -9 loses nothing that was acknowledged, and repeats nothing."""

import contextlib
import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from support.cases import FreshRepositoryCase, all_intents, claim, complete, ids, status_of
from support.http_server import CONNECTION_LOST
from support.processes import crash_server, eventually, server_pid, signal_server

from mcp_client import tool_result_of

ROUNDS = 4
WORKERS = 6
CLAIMS_BETWEEN_CRASHES = 100


def await_more_claims(acknowledged, workers):
    """Returns early if a worker has ended, so that its error is the one reported."""
    target = len(acknowledged) + CLAIMS_BETWEEN_CRASHES
    eventually(lambda: len(acknowledged) >= target or any(worker.done() for worker in workers),
               "the load has made progress")


class HttpCrashTest(FreshRepositoryCase):
    def setUp(self):
        super().setUp()
        self.created = []
        self.completed = set()
        self.grants = set()

    def test_acknowledged_calls_survive_and_ids_and_fences_are_never_reused(self):
        server = self.serve()
        for round_number in range(ROUNDS):
            self.crash_under_load(server, round_number)
            server = self.serve()
            with server.client() as client:
                self.check_recovery(client)

    def crash_under_load(self, server, round_number):
        contested_file = f"contested-{round_number}.ts"
        with ThreadPoolExecutor(WORKERS) as pool:
            workers = [pool.submit(self.work, server, f"agent-{round_number}-{number}", contested_file)
                       for number in range(WORKERS)]
            try:
                await_more_claims(self.created, workers)
                ended_early = [worker for worker in workers if worker.done()]
            finally:
                crash_server(self.store)
        for worker in workers:
            worker.result()
        self.assertEqual(ended_early, [], "a connection was lost before the crash")

    def work(self, server, agent, contested_file):
        """In turn: keeps a claim, completes a claim, and queues with the others for one file."""
        with server.client() as client, contextlib.suppress(*CONNECTION_LOST):
            for step in itertools.count():
                path = contested_file if step % 3 == 2 else f"{agent}/{step}.ts"
                intent = claim(client, agent, path, description=f"{agent} step {step}")
                self.created.append(intent)
                while intent["status"] == "queued":
                    intent = client.call("file_intent_wait", id=intent["id"])
                self.grants.add((intent["id"], intent["fence"]))
                if step % 3:
                    self.completed.add(complete(client, intent)["id"])

    def check_recovery(self, client):
        self.assertEqual(len(set(ids(self.created))), len(self.created), "an id was given twice")
        stored = {intent["id"]: intent for intent in all_intents(client, limit=500)}
        for intent in self.created:
            for field in ("description", "claimedBy", "files", "createdAt"):
                self.assertEqual(stored[intent["id"]][field], intent[field])
        for intent_id in self.completed:
            self.assertEqual(stored[intent_id]["status"], "completed")
        for intent_id, fence in self.grants:
            self.assertEqual(stored[intent_id]["fence"], fence)

        held = [intent["files"][0]["filePath"] for intent in stored.values() if intent["status"] == "active"]
        self.assertEqual(len(set(held)), len(held), "a file has two holders")
        fences = [intent["fence"] for intent in stored.values() if "fence" in intent]
        self.assertEqual(len(set(fences)), len(fences), "a fence was given twice")

        first = claim(client, "newcomer", f"new-{len(stored)}.ts")
        self.assertNotIn(first["id"], stored)
        self.assertGreater(first["fence"], max(fences))


class BridgeCrashTest(FreshRepositoryCase):
    def test_bridges_under_load_carry_on_with_no_error_and_no_duplicate(self):
        created = []
        enough = threading.Event()

        def work(client, agent):
            for step in itertools.takewhile(lambda _: not enough.is_set(), itertools.count()):
                intent = claim(client, agent, f"{agent}/{step}.ts")
                complete(client, intent)
                created.append(intent)

        with ThreadPoolExecutor(WORKERS) as pool:
            workers = [pool.submit(work, self.connect(), f"agent-{number}") for number in range(WORKERS)]
            try:
                for _ in range(ROUNDS):
                    await_more_claims(created, workers)
                    crash_server(self.store)
                await_more_claims(created, workers)
            finally:
                enough.set()
                for worker in workers:
                    worker.result()

        stored = all_intents(self.connect(), limit=500)
        self.assertEqual(sorted(ids(stored)), sorted(ids(created)))
        self.assertEqual({intent["status"] for intent in stored}, {"completed"})

    def test_a_call_that_the_dead_server_never_read_is_sent_again(self):
        client = self.connect()
        first = claim(client, "ada", "a.ts")
        signal_server(self.store, signal.SIGSTOP)
        try:
            pending = client.start_call(
                "file_intent_create", files=["b.ts"], description="B", claimedBy="ada")
        finally:
            crashed = crash_server(self.store)

        second = tool_result_of(client.reply_to(pending))
        self.assertNotEqual(server_pid(self.store), crashed)
        self.assertEqual(ids(all_intents(client)), ids([second, first]))

    def test_a_wait_outlives_the_server(self):
        holder, waiter = self.connect(), self.connect()
        held = claim(holder, "ada", "a.ts")
        queued = claim(waiter, "bo", "a.ts")
        wait = waiter.start_call("file_intent_wait", id=queued["id"], timeoutSeconds=50)
        self.assertEqual(status_of(waiter, queued), "queued")

        crash_server(self.store)
        complete(holder, held)

        granted = tool_result_of(waiter.reply_to(wait))
        self.assertEqual(granted["status"], "active")
        self.assertGreater(granted["fence"], held["fence"])

    def test_a_request_id_is_remembered_across_a_crash(self):
        client = self.connect()
        first = claim(client, "ada", "a.ts", requestId="once")
        complete(client, first)
        crash_server(self.store)

        again = claim(client, "ada", "a.ts", requestId="once")
        self.assertEqual((again["id"], again["status"]), (first["id"], "completed"))
        self.assertEqual(len(all_intents(client)), 1)

    def test_an_intent_that_fell_due_while_no_server_ran_expires(self):
        client = self.connect()
        held = claim(client, "ada", "a.ts")
        queued = claim(client, "bo", "a.ts")
        client.call("file_intent_update", id=held["id"], autoExpire=True, maxAutoExpireMinutes=0.003)
        crash_server(self.store)

        self.assertEqual(client.call("file_intent_wait", id=queued["id"])["status"], "active")
        self.assertEqual(status_of(client, held), "expired")
