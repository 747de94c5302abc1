#!/usr/bin/env python3
"""Besieges a scratch server on loopback with many HTTP connections, a fifth of which misbehave.

Fails if the server ends, a good client gets an error, a stalled connection outlives its deadline,
or resident memory grows after the warm-up.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from support.http_server import HttpServer
from support.messages import MAX_REQUEST_BYTES, request, tool_call
from support.sockets import MIB, address_of, allow_descriptors, memory_of, post, post_header

from mcp_client import PATIENCE_SECONDS, Json, ProtocolError, Refusal, tool_result_of
from scratch import ScratchRepository

SEED = 7
CALLS_PER_SECOND = 200
CALLS_PER_ROUND = 3
FILES = 5000
WARM_UP_SECONDS = 60
ALLOWED_GROWTH = 1.25
# The server's deadlines, and how late it may be in keeping them.
HEADER_SECONDS, TRANSFER_SECONDS, IDLE_SECONDS, GRACE_SECONDS = 10, 30, 300, 15


@dataclass
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def send(self, data: bytes) -> None:
        self.writer.write(data)
        await self.writer.drain()

    async def response(self) -> bytes:
        header = await self.reader.readuntil(b"\r\n\r\n")
        if not header.startswith(b"HTTP/1.1 200"):
            raise ProtocolError(header.splitlines()[0].decode())
        return await self.reader.readexactly(int(header.partition(b"Content-Length:")[2].split()[0]))

    async def end(self) -> None:
        while await self.reader.read(MIB):
            pass


Vice = Callable[[Connection], Awaitable[None]]


class Siege:
    def __init__(self, server: HttpServer) -> None:
        self.server = server
        self.random = random.Random(SEED)
        self.served = 0
        self.errors: Counter[str] = Counter()
        self.misdeeds = 0
        self.overstays: Counter[str] = Counter()
        self.memory: list[int] = []

    async def run(self, connections: int, seconds: int) -> None:
        """Samples memory once a second, and ends early if the server does."""
        bad = connections // 5
        pause = (connections - bad) * CALLS_PER_ROUND / CALLS_PER_SECOND
        vices = itertools.cycle([
            (self.stay_silent, HEADER_SECONDS), (self.trickle_a_header, HEADER_SECONDS),
            (self.trickle_a_body, TRANSFER_SECONDS), (self.never_read, TRANSFER_SECONDS),
            (self.fall_idle, IDLE_SECONDS), (self.send_garbage, HEADER_SECONDS),
            (self.send_too_much, HEADER_SECONDS), (self.half_close, HEADER_SECONDS), (self.vanish, 0)])
        clients = [asyncio.create_task(self.misbehave(*next(vices)) if number < bad
                                       else self.behave(f"agent-{number}", min(pause, IDLE_SECONDS / 3)))
                   for number in range(connections)]
        end = time.monotonic() + seconds
        while time.monotonic() < end and self.server.process.poll() is None:
            with contextlib.suppress(TypeError):  # A process that has just died shows no memory.
                self.memory.append(memory_of(self.server.process.pid))
            await asyncio.sleep(1)
        for client in clients:
            client.cancel()
        for outcome in await asyncio.gather(*clients, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    @contextlib.asynccontextmanager
    async def connect(self) -> AsyncIterator[Connection]:
        connection = Connection(*await asyncio.open_connection(*address_of(self.server), limit=4096))
        try:
            yield connection
        finally:
            connection.writer.transport.abort()

    async def behave(self, agent: str, pause: float) -> None:
        while True:
            await asyncio.sleep(self.random.uniform(0, 3))
            try:
                async with self.connect() as connection:
                    await self.call(connection, "file_intent_check_overlap", files=["first.ts"])
                    while True:
                        await asyncio.sleep(self.random.uniform(0, 2 * pause))
                        await self.claim_and_release(connection, agent)
            except (OSError, EOFError, ProtocolError, Refusal) as error:
                self.errors[repr(error)[:100]] += 1

    async def claim_and_release(self, connection: Connection, agent: str) -> None:
        files = [f"src/{number}.ts" for number in self.random.sample(range(FILES), 3)]
        intent = await self.call(connection, "file_intent_create", files=files, description="Edit",
                                 claimedBy=agent)
        await self.call(connection, "file_intent_wait", id=intent["id"], timeoutSeconds=10)
        await self.call(connection, "file_intent_cancel", id=intent["id"], closedBy=agent)

    async def call(self, connection: Connection, tool: str, **arguments: object) -> Json:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await connection.send(post(self.server, tool_call(1, tool, **arguments)))
            result = tool_result_of(json.loads(await connection.response()))
        self.served += 1
        return result

    async def misbehave(self, vice: Vice, deadline: int) -> None:
        while True:
            await asyncio.sleep(self.random.uniform(0, 6))
            self.misdeeds += 1
            try:
                async with asyncio.timeout(deadline + GRACE_SECONDS), self.connect() as connection:
                    await vice(connection)
            except TimeoutError:
                self.overstays[vice.__name__] += 1
            except (OSError, EOFError):
                pass

    async def stay_silent(self, connection: Connection) -> None:
        await connection.end()

    async def trickle_a_header(self, connection: Connection) -> None:
        await self.trickle(connection, b"POST /mcp HTTP/1.1\r\nX-Slow: ")

    async def trickle_a_body(self, connection: Connection) -> None:
        await self.trickle(connection, post_header(self.server, 100_000))

    async def trickle(self, connection: Connection, opening: bytes) -> None:
        await connection.send(opening)
        while not connection.reader.at_eof():
            await connection.send(b"x")
            await asyncio.sleep(1)

    async def never_read(self, connection: Connection) -> None:
        """Asks for more than the kernel's buffers hold."""
        await self.trickle(connection, post(self.server, request(1, "tools/list")) * 500)

    async def fall_idle(self, connection: Connection) -> None:
        await connection.send(post(self.server, request(1, "ping")))
        await connection.end()

    async def send_garbage(self, connection: Connection) -> None:
        garbage = self.random.randbytes(self.random.randint(1, 20_000))
        header = post_header(self.server, len(garbage), "Connection: close")
        await connection.send(self.random.choice((b"", header)) + garbage)
        await connection.end()

    async def send_too_much(self, connection: Connection) -> None:
        opening = self.random.choice((post_header(self.server, MAX_REQUEST_BYTES + 1), b"GET /"))
        await connection.send(opening + b"x" * 100_000)
        await connection.end()

    async def half_close(self, connection: Connection) -> None:
        await connection.send(self.part_or_all_of_a_call())
        connection.writer.write_eof()
        await connection.end()

    async def vanish(self, connection: Connection) -> None:
        await connection.send(self.part_or_all_of_a_call())

    def part_or_all_of_a_call(self) -> bytes:
        whole = post(self.server, tool_call(1, "file_intent_list", limit=5))
        return bytes(whole[:self.random.choice((len(whole), self.random.randrange(len(whole))))])


def report(siege: Siege) -> bool:
    """Prints the summary, and says whether the server stood. Medians of five samples smooth the memory."""
    warm_up = min(WARM_UP_SECONDS, len(siege.memory) // 2)
    settled = statistics.median(siege.memory[warm_up:warm_up + 5])
    last = statistics.median(siege.memory[-5:])
    print(f"good clients: {siege.served:,} calls served, {siege.errors.total():,} errors")
    print(f"bad clients: {siege.misdeeds:,} connections, {siege.overstays.total():,} kept past a deadline")
    print(f"resident memory: {settled / MIB:.1f} MiB after {warm_up} s, "
          f"{max(siege.memory) / MIB:.1f} at the peak, {last / MIB:.1f} at the end")
    failures = [f"{count} times: {what}" for what, count in (siege.errors + siege.overstays).most_common(8)]
    if siege.server.process.poll() is not None:
        failures.append(f"the server ended with status {siege.server.process.returncode}")
    if siege.served == 0:
        failures.append("no call was served")
    if warm_up < WARM_UP_SECONDS:
        print("The run was too short to judge growth.")
    elif last > settled * ALLOWED_GROWTH:
        failures.append(f"memory grew by {last / settled - 1:.0%}")
    for failure in failures:
        print(f"FAILED: {failure}")
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=2000, metavar="N", help="2000 unless given")
    parser.add_argument("--seconds", type=int, default=600, metavar="S", help="600 unless given")
    options = parser.parse_args()
    if min(options.connections, options.seconds) < 1:
        parser.error("both numbers must be at least 1")
    if not allow_descriptors(options.connections + 200):
        parser.error("the limit on open files is too low for that many connections")
    with ScratchRepository({}) as repository, HttpServer(repository) as server:
        siege = Siege(server)
        asyncio.run(siege.run(options.connections, options.seconds))
        return 0 if report(siege) else 1


if __name__ == "__main__":
    sys.exit(main())
