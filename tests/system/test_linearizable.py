"""Concurrent clients see one order of calls, through kill -9 and resends. DIBS_TEST_KILLS sets how many."""

import contextlib
import itertools
import os
import random
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from support.cases import FreshRepositoryCase, all_intents
from support.histories import EXCLUSIVE, MODERATE, READ, Call, Violation, check_linearizable
from support.http_server import CONNECTION_LOST, HttpServer
from support.processes import crash_server, eventually

from mcp_client import PATIENCE_SECONDS, Refusal

KILLS = int(os.environ.get("DIBS_TEST_KILLS", 10))
SEED = 7
BRIDGES = HTTP_CLIENTS = 4
PATHS = [f"{letter}.ts" for letter in "abcdefgh"]
ROUNDS_BETWEEN_KILLS = 3
# Longer than a client's patience, so that a lost wake-up is an error and not a delay.
WAIT_SECONDS = 50
assert WAIT_SECONDS > PATIENCE_SECONDS


class Run:
    """What the agents share. `era` is odd from just before a kill until the next server is up."""

    def __init__(self, server):
        self.server = server
        self.era = 0
        self.clock = itertools.count()
        self.history = []
        self.claimed = []
        self.is_over = threading.Event()


class ResendingClient(contextlib.ExitStack):
    """Sends a call over HTTP until it is answered, to whichever server is up."""

    def __init__(self, run):
        super().__init__()
        self._run = run
        self._server = self._client = None
        self.resends = 0

    def call(self, tool, **arguments):
        while True:
            if self._server is not self._run.server:
                self.close()
                self._server = self._run.server
                self._client = self.enter_context(self._server.client())
            try:
                return self._client.call(tool, **arguments)
            except CONNECTION_LOST:
                self.resends += 1
                eventually(lambda: self._run.server is not self._server, "a lost server is replaced")


class Agent:
    def __init__(self, run, name, client):
        self.run, self.name, self.client = run, name, client
        self.random = random.Random(f"{SEED} {name}")
        self.rounds = 0

    def work(self):
        while not self.run.is_over.is_set():
            self.claim_and_release(f"{self.name} {self.rounds}")
            self.rounds += 1

    def claim_and_release(self, intent):
        files, queues = self.some_files(), self.random.random() < 0.8
        reply = self.record("claim" if queues else "try", "create", intent, files, description=intent,
                            claimedBy=self.name, onConflict="queue" if queues else "fail")
        if reply["status"] == "conflict":
            return
        self.run.claimed.append((intent, reply["id"]))
        self.look_around()
        while reply["status"] == "queued" and self.random.random() < 0.85:
            reply = self.record("read", "wait", intent, id=reply["id"], timeoutSeconds=WAIT_SECONDS)
        verb = "complete" if reply["status"] == "active" else "cancel"
        self.record("release", verb, intent, id=reply["id"], closedBy=self.name)

    def look_around(self):
        if self.random.random() < 0.5:
            self.record("check", "check_overlap", None, self.some_files())
        else:
            intent, intent_id = self.random.choice(self.run.claimed[-12:])
            self.record("read", "get", intent, id=intent_id)

    def some_files(self):
        return tuple((path, self.random.choice((READ, MODERATE, MODERATE, EXCLUSIVE)))
                     for path in self.random.sample(PATHS, self.random.randint(1, 3)))

    def record(self, kind, verb, intent, files=(), **arguments):
        if files:
            arguments["files"] = [{"filePath": path, "intentLevel": level} for path, level in files]
        if kind in ("claim", "try", "release") and isinstance(self.client, ResendingClient):
            arguments["requestId"] = f"{verb} {intent}"
        era, began = self.run.era, next(self.run.clock)
        try:
            reply = self.client.call(f"file_intent_{verb}", **arguments)
        except Refusal as refusal:
            if (kind, refusal.error["code"]) != ("try", "conflict"):
                raise
            reply = {"status": "conflict"}
        status = reply.get("status") or ("free" if reply["canProceed"] else "conflict")
        self.run.history.append(Call(kind, began, next(self.run.clock), status, intent, files,
                                     reply.get("fence"), era % 2 == 1 or era != self.run.era))
        return reply


class LinearizabilityTest(FreshRepositoryCase):
    def test_a_history_with_kills_and_resends(self):
        run = Run(HttpServer(self.repository))
        self.addCleanup(lambda: run.server.close())
        resending = [self.enterContext(ResendingClient(run)) for _ in range(HTTP_CLIENTS)]
        clients = resending + [self.connect() for _ in range(BRIDGES)]
        self.kill_under_load(run, [Agent(run, f"agent-{n}", client) for n, client in enumerate(clients)])

        check_linearizable(run.history)
        self.kill(run)
        self.assert_all_is_stored(run)
        self.assertEqual(self.repository.dibs("check").returncode, 0)
        queued = sum(call.kind == "claim" and call.status == "queued" for call in run.history)
        resends = sum(client.resends for client in resending)
        self.assertGreater(min(queued, resends), 0, "the load proved nothing")
        print(f"\n{KILLS} kills, {len(run.history)} calls, {len(run.claimed)} claims, {queued} queued, "
              f"{sum(call.may_be_resent for call in run.history)} calls across a restart: linearizable")

    def kill_under_load(self, run, agents):
        pauses = random.Random(SEED)
        with ThreadPoolExecutor(len(agents)) as pool:
            workers = [pool.submit(agent.work) for agent in agents]
            try:
                for _ in range(KILLS):
                    self.await_progress(agents, workers)
                    time.sleep(pauses.uniform(0, 0.05))
                    self.kill(run)
                self.await_progress(agents, workers)
            finally:
                run.is_over.set()
        for worker in workers:
            worker.result()

    def await_progress(self, agents, workers):
        """Of every agent, or else the resend after the next kill would hide a forgotten waiter."""
        targets = {agent: agent.rounds + ROUNDS_BETWEEN_KILLS for agent in agents}
        eventually(lambda: all(agent.rounds >= target for agent, target in targets.items())
                   or any(worker.done() for worker in workers), "every agent has had its turn")
        for worker in workers:
            if worker.done():
                worker.result()

    def kill(self, run):
        """The bridges start a background server, which the next `dibs serve` then takes over from."""
        run.era += 1
        crash_server(self.store)
        run.server.close()
        run.server = HttpServer(self.repository)
        run.era += 1

    def assert_all_is_stored(self, run):
        ids = dict(run.claimed)
        self.assertEqual(len(set(ids.values())), len(ids), "an id was given twice")
        released = [(ids[call.intent], call.intent, call.status, call.fence)
                    for call in run.history if call.kind == "release"]
        self.assertEqual(len(released), len(ids), "an agent did not finish")
        stored = [(intent["id"], intent["description"], intent["status"], intent.get("fence"))
                  for intent in all_intents(self.connect(), limit=500)]
        self.assertCountEqual(stored, released)


def claim(intent, paths, status, fence=None, level=MODERATE, kind="claim"):
    return Call(kind, 0, 0, status, intent, tuple((path, level) for path in paths), fence)


def read(intent, status, fence=None):
    return Call("read", 0, 0, status, intent, fence=fence)


def release(intent, fence=None):
    return Call("release", 0, 0, "completed" if fence else "cancelled", intent, fence=fence)


def check(paths, status):
    return claim(None, paths, status, kind="check")


def in_turn(*steps):
    """A history in which the calls of a list overlap, and nothing else does."""
    return [replace(call, began=2 * number, ended=2 * number + 1) for number, step in enumerate(steps)
            for call in (step if isinstance(step, list) else [step])]


class CheckerTest(unittest.TestCase):
    held, queued = claim("ann", "ab", "active", 1), claim("bob", "bc", "queued")

    def assert_rejected(self, *steps):
        self.assertRaises(Violation, check_linearizable, in_turn(*steps))

    def test_a_hand_over(self):
        check_linearizable(in_turn(self.held, self.queued, check("c", "conflict"), release("ann", 1),
                                   read("bob", "active", 5), release("bob", 5), check("abc", "free")))

    def test_overlapping_calls_take_whichever_order_fits(self):
        calls = [self.held, self.queued, read("bob", "queued"), release("ann", 1), read("bob", "active", 2)]
        for order in itertools.permutations(calls):
            check_linearizable(in_turn(list(order)))

    def test_conflicting_grants(self):
        self.assert_rejected([self.held, claim("bob", "bc", "active", 2)])
        self.assert_rejected(self.held, self.queued, read("bob", "active", 2), release("ann", 1))

    def test_a_reader_conflicts_only_with_an_exclusive_claim(self):
        reader = claim("bob", "a", "active", 2, READ)
        check_linearizable(in_turn(self.held, reader))
        self.assert_rejected(claim("ann", "a", "active", 1, EXCLUSIVE), reader)

    def test_a_lost_claim(self):
        self.assert_rejected(self.held, check("a", "free"))

    def test_a_lost_release(self):
        self.assert_rejected(self.held, release("ann", 1), read("ann", "active", 1))

    def test_a_forgotten_waiter(self):
        self.assert_rejected(self.held, self.queued, release("ann", 1), read("bob", "queued"),
                             read("bob", "active", 2))

    def test_a_jumped_queue(self):
        self.assert_rejected(self.held, self.queued, claim("cy", "c", "active", 2))

    def test_a_conflict_with_nobody(self):
        self.assert_rejected(self.held, claim("bob", "c", "conflict", kind="try"))

    def test_a_fence_that_is_reused_falls_or_changes(self):
        self.assert_rejected(self.held, release("ann", 1), claim("bob", "c", "active", 1))
        self.assert_rejected(claim("bob", "c", "active", 2), self.held)
        self.assert_rejected(self.held, read("ann", "active", 2))

    def test_reads_that_go_back_in_time_during_one_release(self):
        history = in_turn(self.held, self.queued, read("bob", "active", 2), read("ann", "active", 1))
        slow_release = replace(release("ann", 1), began=4, ended=9)
        check_linearizable([*history[:-1], slow_release])
        self.assertRaises(Violation, check_linearizable, [*history, slow_release])

    def test_only_a_resent_claim_may_report_a_later_grant(self):
        others = in_turn(self.held, check("c", "conflict"), release("ann", 1))
        granted = replace(claim("bob", "bc", "active", 2), began=2, ended=9)
        check_linearizable([*others, replace(granted, may_be_resent=True)])
        self.assertRaises(Violation, check_linearizable, [*others, granted])
