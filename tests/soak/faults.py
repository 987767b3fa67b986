"""What the soak does to an instance. Each fault is over, and the instance up, when it returns."""

import os
import random
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.failpoints import KEEPER_POINTS
from harness.fleet import POINTS, Fleet, Worker
from harness.instance import Instance
from harness.proxy import Proxy, Treatment, cut_body, lose_reply, refuse, stall
from harness.waiting import wait_until

STORE_FAULTS = {
    "store stalls": stall,
    "store is overloaded": refuse(503, "SlowDown"),
    "store errs": refuse(500, "InternalError"),
    "store cuts replies short": cut_body,
    "store loses replies": lose_reply,
}


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    """A file system of its own, which can be filled without harm. It takes root."""
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g,mode=755", "soak", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@dataclass
class Faults:
    instance: Instance
    fleet: Fleet
    proxy: Proxy
    draw: random.Random
    disk: Path | None

    def last_a_while(self) -> None:
        time.sleep(self.draw.uniform(0.5, 2.5))

    def signal_role(self, role: str, number: int) -> None:
        """The role may be between two lives, and its last process id then anybody's."""
        pid = self.instance.pid(role)
        if pid in self.instance.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill_keeper_at_a_point(self) -> None:
        failpoints = self.instance.failpoints
        for point in self.draw.sample(KEEPER_POINTS, 3):
            failpoints.arm(point, "kill")
        self.last_a_while()
        failpoints.disarm_all()

    def joined_worker(self) -> Worker:
        return self.draw.choice(self.fleet.workers)

    def end_joined_worker(self, number: int) -> None:
        self.joined_worker().end(number)
        self.last_a_while()

    def kill_joined_worker_at_a_point(self) -> None:
        with self.joined_worker().failpoints.armed(self.draw.choice(POINTS), "kill"):
            self.last_a_while()

    def stall_joined_worker(self) -> None:
        process = self.joined_worker().process
        process.send_signal(signal.SIGSTOP)
        self.last_a_while()
        process.send_signal(signal.SIGCONT)

    def replace_ended_workers(self) -> None:
        for worker in list(self.fleet.workers):
            if worker.process.poll() is not None:
                self.fleet.spawn()

    def spoil_store(self, treatment: Treatment) -> None:
        self.proxy.inject(treatment, on=self.draw.choice(["", "GET", "PUT", "DELETE"]))
        self.last_a_while()
        self.proxy.faults.clear()

    def fill_disk(self, disk: Path) -> None:
        with (disk / "ballast").open("wb", buffering=0) as ballast:
            deadline = time.monotonic() + self.draw.uniform(1, 4)
            while time.monotonic() < deadline:
                try:
                    ballast.write(bytes(1 << 20))
                except OSError:
                    time.sleep(0.01)
        (disk / "ballast").unlink()

    def kinds(self) -> dict[str, Callable[[], None]]:
        kinds: dict[str, Callable[[], None]] = {
            "kill -9 of everything": self.instance.kill_everything,
            "PostgreSQL restarts": partial(self.signal_role, "postgres", signal.SIGINT),
            "keeper killed at a named point": self.kill_keeper_at_a_point,
            "kill -9 of a joined worker": partial(self.end_joined_worker, signal.SIGKILL),
            "a joined worker drains": partial(self.end_joined_worker, signal.SIGTERM),
            "a joined worker killed at a named point": self.kill_joined_worker_at_a_point,
            "a joined worker stalls": self.stall_joined_worker,
        }
        for role in ("postgres", "gateway", "keeper", "worker"):
            kinds[f"kill -9 of {role}"] = partial(self.signal_role, role, signal.SIGKILL)
        for name, treatment in STORE_FAULTS.items():
            kinds[name] = partial(self.spoil_store, treatment)
        if self.disk:
            kinds["disk is full"] = partial(self.fill_disk, self.disk)
        return kinds

    def strike(self) -> Iterator[str]:
        """Names each fault once it is over. Every kind comes once before any comes again."""
        kinds = self.kinds()
        while True:
            for name in self.draw.sample(sorted(kinds), len(kinds)):
                kinds[name]()
                wait_until(self.is_up, f"the instance is up after: {name}", 120)
                self.replace_ended_workers()
                yield name

    def is_up(self) -> bool:
        return self.instance.run("up", "--detach", check=False).returncode == 0
