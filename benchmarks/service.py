"""The HTTP service under load, on loopback. It exits 1 if a target is missed. Linux only.

    python -m benchmarks.service [--seconds 60]

The questions are the trading example's gold cases, refusals included. The baseline is this process
asking them in a loop, which also gives the bytes that each reply must have.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import median, quantiles

import askgraph
from askgraph.eval.cases import read_suite

SOURCE = Path(__file__).parent.parent / "examples" / "trading"
TODAY = date(2025, 6, 30)
CLIENTS = 32
CHEAP = "How many customers are there?"
COSTLY = "List the customers " + " or ".join(["with orders of products of suppliers in Italy"] * 7)
GROWTH = 1.05  # of memory, from a third of the way through to the end

Expected = dict[str, bytes]


class Client:
    """One kept-alive connection. A full HTTP library would take a core from the workers."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, question: str | None) -> bytes | None:
        """The body of a 200 to the question, or else to `/health`; None for any failure."""
        body = json.dumps({"question": question}) if question is not None else ""
        request = (
            f"{'POST /ask' if body else 'GET /health'} HTTP/1.1\r\nhost: localhost\r\n"
            f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n{body}"
        )
        try:
            self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
            reader, writer = self._streams
            writer.write(request.encode())
            head = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        except (OSError, EOFError):
            self.close()
            return None
        return reply if head.split()[1] == b"200" else None

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)  # that each reply took
    failed: list[tuple[int, float]] = field(default_factory=list)  # the client, and when it asked
    different: int = 0


async def load(port: int, expected: Expected, seconds: float, clients: int = CLIENTS) -> Tally:
    tally, end = Tally(), time.monotonic() + seconds

    async def keep_asking(number: int) -> None:
        client, chance, questions = Client(port), random.Random(number), list(expected)
        while (start := time.monotonic()) < end:
            reply = await client.send(question := chance.choice(questions))
            if reply is None:
                tally.failed.append((number, start))
            else:
                tally.seconds.append(time.monotonic() - start)
                tally.different += reply != expected[question]
        client.close()

    await asyncio.gather(*map(keep_asking, range(clients)))
    return tally


@contextmanager
def serving(workers: int) -> Iterator[tuple[int, int]]:
    """The service's process id and port."""
    flags = ["--port", "0", "--workers", str(workers), "--today", str(TODAY)]
    command = [sys.executable, "-m", "askgraph.cli", "serve", str(SOURCE), *flags]
    variables = {name: value for name, value in os.environ.items() if name != "ASKGRAPH_TOKEN"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            assert process.stderr
            yield process.pid, int(process.stderr.readline().rpartition(":")[2])
        finally:
            process.terminate()


def workers_of(pid: int) -> list[int]:
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(x) for x in children if b"spawn_main" in Path(f"/proc/{x}/cmdline").read_bytes()]


def usage(pids: list[int]) -> tuple[float, float]:
    """Resident megabytes, and CPU seconds so far."""
    stats = [Path(f"/proc/{x}/stat").read_text().rpartition(")")[2].split() for x in pids]
    return (
        sum(int(each[21]) for each in stats) * os.sysconf("SC_PAGE_SIZE") / 1e6,
        sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK"),
    )


def alone(seconds: float) -> tuple[Expected, float, float]:
    """Each reply; then questions a second, and CPU seconds a question, once caches are warm."""
    knowledge = askgraph.load(SOURCE)
    gc.set_threshold(100_000)  # as the command line does
    gc.freeze()
    questions = [case.question for _, case in read_suite(SOURCE / "cases.yaml").cases]
    expected = {x: knowledge.ask(x, today=TODAY).to_json().encode() for x in (*questions, COSTLY)}
    asked, start, cpu = 0, time.monotonic(), time.process_time()
    while time.monotonic() < start + seconds:
        for question in questions:
            knowledge.ask(question, today=TODAY).to_json()
        asked += len(questions)
    return expected, asked / (time.monotonic() - start), (time.process_time() - cpu) / asked


def told(met: bool, figures: str) -> bool:
    print(f"{'ok    ' if met else 'MISSED'} {figures}", flush=True)
    return met


async def steady(
    pid: int, port: int, expected: Expected, seconds: float, rate: float, cpu: float
) -> list[bool]:
    workers = workers_of(pid)
    await load(port, expected, seconds / 6)  # fills the workers' caches
    start, samples = time.monotonic(), [usage(workers)]
    running = asyncio.create_task(load(port, expected, seconds))
    for _ in range(6):
        await asyncio.sleep(seconds / 6)
        samples.append(usage(workers))
    tally = await running
    count, elapsed = len(tally.seconds), time.monotonic() - start
    memory, each = [x for x, _ in samples], (usage(workers)[1] - samples[0][1]) / count
    cuts = quantiles(tally.seconds, n=100)
    return [
        told(
            not tally.failed and not tally.different,
            f"{CLIENTS} clients, {len(expected)} questions, {seconds:.0f} s: {count} replies, "
            f"{len(tally.failed)} errors, {tally.different} unlike the reply alone; "
            f"median {cuts[49] * 1e3:.0f} ms, 99% {cuts[98] * 1e3:.0f} ms",
        ),
        told(
            memory[-1] <= GROWTH * memory[2],
            f"both workers' memory, MB: {' '.join(f'{x:.0f}' for x in memory)}",
        ),
        told(
            count / elapsed >= rate,
            f"two workers {count / elapsed:.0f} a second, one loop {rate:.0f}: "
            f"{count / elapsed / rate:.2f} times; "
            f"CPU ms a question {each * 1e3:.1f} against {cpu * 1e3:.1f}",
        ),
    ]


async def killed(pid: int, port: int, expected: Expected) -> bool:
    """A client whose reply had just arrived learns of the death with its next request."""
    running = asyncio.create_task(load(port, expected, 12))
    await asyncio.sleep(2)
    os.kill(workers_of(pid)[0], signal.SIGKILL)
    death, tally = time.monotonic(), await running
    clients = [client for client, _ in tally.failed]
    late = sum(asked > death + 0.5 for _, asked in tally.failed)
    return told(
        len(set(clients)) == len(clients)
        and not late + tally.different
        and len(workers_of(pid)) == 2,
        f"a worker killed: {len(clients)} requests lost, of {len(set(clients))} clients, "
        f"{late} of them sent later; {len(tally.seconds)} replies; "
        f"{len(workers_of(pid))} workers after",
    )


async def beside_costly(port: int, costly: Expected) -> bool:
    client, times = Client(port), {CHEAP: list[float](), None: list[float]()}
    await client.send(CHEAP)
    running = asyncio.create_task(load(port, costly, 6, clients=1))
    while not running.done():
        for question, taken in times.items():
            start = time.monotonic()
            assert await client.send(question)
            taken.append(time.monotonic() - start)
            await asyncio.sleep(0.05)
    client.close()
    long, (cheap, health) = median(running.result().seconds), times.values()
    return told(
        max(cheap + health) < long / 2,
        f"one worker, beside a question of {long * 1e3:.0f} ms: "
        f"another takes {median(cheap) * 1e3:.0f} ms (at most {max(cheap) * 1e3:.0f}), "
        f"/health {median(health) * 1e3:.0f} ms (at most {max(health) * 1e3:.0f})",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.service", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of steady load")
    seconds = parser.parse_args().seconds
    expected, rate, cpu = alone(seconds / 4)
    costly = {COSTLY: expected.pop(COSTLY)}
    with serving(2) as (pid, port):
        met = asyncio.run(steady(pid, port, expected, seconds, rate, cpu))
        met.append(asyncio.run(killed(pid, port, expected)))
    with serving(1) as (_, port):
        met.append(asyncio.run(beside_costly(port, costly)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
