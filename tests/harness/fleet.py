"""Workers that run beside an instance's own, each with a cache, a log and failpoints."""

import random
import re
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.failpoints import Failpoints
from harness.instance import Instance
from harness.waiting import wait_until

POINTS = ["worker.task", "worker.scanned", "worker.merge"]


@dataclass
class Worker:
    process: "subprocess.Popen[bytes]"
    cache: Path
    log: Path
    failpoints: Failpoints

    def port(self) -> int:
        """That on which it listens; 0 until it does."""
        assert self.process.poll() is None, self.log.read_text()
        ports = re.findall(r"serving on \S*:(\d+)", self.log.read_text())
        return int(ports[0]) if ports else 0

    def end(self, number: int = signal.SIGTERM) -> int:
        self.process.send_signal(number)
        self.process.send_signal(signal.SIGCONT)
        return self.process.wait(60)


class Fleet:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.workers: list[Worker] = []

    def spawn(
        self, *flags: str, environment: Mapping[str, str] | None = None, prefix: Sequence[str] = ()
    ) -> Worker:
        """Takes over the cache of one that has ended, if any has."""
        ended = [at for at, worker in enumerate(self.workers) if worker.process.poll() is not None]
        place = ended[0] if ended else len(self.workers)
        home = self.instance.folder / f"cache/fleet-{place}"
        failpoints = Failpoints(home / "failpoints")
        failpoints.folder.mkdir(parents=True, exist_ok=True)
        failpoints.disarm_all()

        variables = {"GOBBLE_FAILPOINTS": str(failpoints.folder), **(environment or {})}
        log = self.instance.folder / f"logs/fleet-{place}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*prefix, self.instance.program, "worker", f"--cache={home}", *flags],
                env=self.instance.environment | variables,
                stderr=output,
            )
        self.workers[place : place + 1] = [Worker(process, home, log, failpoints)]
        return self.workers[place]

    def start(
        self, *flags: str, environment: Mapping[str, str] | None = None, prefix: Sequence[str] = ()
    ) -> Worker:
        """Returns once it has joined."""
        since = self.instance.value("SELECT clock_timestamp()")
        worker = self.spawn(*flags, environment=environment, prefix=prefix)
        joined = "SELECT count(*) FROM gobble.worker WHERE started_at > %s"
        wait_until(
            lambda: worker.port() and self.instance.value(joined, [since], admin=True),
            "the worker has joined",
        )
        return worker

    def ports(self) -> set[int]:
        """Of all the workers that hold a lease."""
        rows = self.instance.query("SELECT port FROM gobble.worker_addresses()", admin=True)
        return {port for (port,) in rows}

    def replace_one(self, draw: random.Random) -> None:
        """Kills it at once or at a step of a task, or lets it drain."""
        victim = draw.choice(self.workers)
        if draw.random() < 0.6:
            victim.failpoints.arm(draw.choice(POINTS), "kill")
            try:
                victim.process.wait(0.5)
            except subprocess.TimeoutExpired:
                victim.end(signal.SIGKILL)
        else:
            victim.end(draw.choice([signal.SIGKILL, signal.SIGTERM]))
        self.start()

    @contextmanager
    def churning(self, seed: str) -> Iterator[None]:
        """Replaces workers, one at a time and at least one, for as long as the block lasts."""
        draw, stop = random.Random(seed), threading.Event()

        def churn() -> None:
            self.replace_one(draw)
            while not stop.wait(0.1):
                self.replace_one(draw)

        with ThreadPoolExecutor(1) as pool:
            churner = pool.submit(churn)
            try:
                yield
            finally:
                stop.set()
            churner.result()

    def close(self) -> None:
        for worker in self.workers:
            worker.failpoints.disarm_all()
            worker.end()


@contextmanager
def running_fleet(instance: Instance, size: int = 0) -> Iterator[Fleet]:
    fleet = Fleet(instance)
    try:
        for _ in range(size):
            fleet.start()
        yield fleet
    finally:
        fleet.close()
