"""Mixes all kinds of work with all kinds of faults, and checks every answer against a model."""

import argparse
import json
import os
import random
import re
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness.actions import is_settled
from harness.fleet import running_fleet
from harness.instance import Instance
from harness.minio import Minio, running_minio
from harness.objects import Objects
from harness.proxy import running_proxy
from harness.waiting import wait_until
from soak.faults import Faults, small_disk
from soak.load import Load
from soak.model import event

# Everything happens often, and nothing is kept a moment longer than it must be.
POLICY = {
    "seal_after": "1 second",
    "seal_events": 40_000,
    "block_rows": 2048,
    "compact_every": "3 seconds",
    "compact_segments": 4,
    "group_size": 3,
    "history": "30 seconds",
    "delete_grace": "0 seconds",
}
NEEDED_OBJECTS = """
    SELECT gobble.sibling_key(object_key, extension)
    FROM gobble.segment, unnest('{parquet, synopsis, record}'::text[]) AS extension
    WHERE state = 'PUBLISHED'
    UNION ALL SELECT object_key FROM gobble.filter_group WHERE state = 'PUBLISHED'
    UNION ALL SELECT state_key FROM gobble.journal
"""
WATCHED_ROLES = ["gateway", "keeper", "worker"]
JOINED_WORKERS = 2  # beside the instance's own
CALM_SHARE = 1 / 6
MEMORY_SLACK_MIB = 32


def prepare(instance: Instance) -> None:
    instance.up()
    for setting in ("max_wal_size = '128MB'", "min_wal_size = '32MB'"):
        instance.query(f"ALTER SYSTEM SET {setting}", admin=True)
    instance.query("ALTER ROLE main SET gobble.worker_timeout = '1s'", admin=True)
    instance.query("SELECT pg_reload_conf()", admin=True)
    instance.query("SELECT gobble.create_dataset('soak')")
    instance.query("SELECT gobble.set_policy('soak', %s)", [json.dumps(POLICY)])


@contextmanager
def working(load: Load, seed: int) -> Iterator[threading.Event]:
    """Runs the users side by side. The event is set if one of them fails."""
    stop = threading.Event()

    def repeat(step: Callable[[random.Random], None]) -> None:
        draw = random.Random(f"{seed} {step.__name__}")
        try:
            while not stop.is_set():
                step(draw)
        finally:
            stop.set()

    load.send(random.Random(seed))
    with ThreadPoolExecutor(len(load.users())) as pool:
        users = [pool.submit(repeat, step) for step in load.users()]
        try:
            yield stop
        finally:
            stop.set()
        for user in users:
            user.result()


def private_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s+(\d+)", status)[0]) / 1024


def watch_memory(instance: Instance, seconds: float, stop: threading.Event) -> dict[str, str]:
    """A kill would hide a leak, so this is for a while with no faults."""
    samples: list[dict[str, float]] = []
    deadline = time.monotonic() + seconds
    while len(samples) < 3 or (time.monotonic() < deadline and not stop.wait(0.5)):
        samples.append({role: private_mib(instance.pid(role)) for role in WATCHED_ROLES})

    third = len(samples) // 3
    findings = {}
    for role in WATCHED_ROLES:
        middle, last = (
            statistics.median(sample[role] for sample in part)
            for part in (samples[third : 2 * third], samples[2 * third :])
        )
        findings[role] = f"{middle:.0f} MiB, then {last:.0f} MiB"
        assert last <= middle + MEMORY_SLACK_MIB, f"{role} grows: {findings[role]}"
    return findings


def check_the_end(load: Load, minio: Minio) -> None:
    instance, model = load.instance, load.model
    wait_until(lambda: is_settled(instance, "soak"), "the last action has finished", 600)
    instance.run("purge", "soak")
    instance.run("compact", "soak")

    wanted = model.visible(model.acknowledged(), range(model.ends[-1]))
    with instance.connect() as connection:
        rows = connection.cursor().stream("SELECT raw FROM soak ORDER BY event_id", size=1000)
        for n, (raw,) in zip(wanted, rows, strict=True):
            assert raw == event(n), f"{raw} is where {n} should be"
    assert instance.value("SELECT sealed_rows FROM gobble.datasets") == len(wanted)

    def holds_just_what_is_needed() -> bool:
        instance.run("gc", "--grace=0s")
        needed = {key for (key,) in instance.query(NEEDED_OBJECTS, admin=True)}
        return Objects.of(instance, minio).list_keys() == needed

    wait_until(holds_just_what_is_needed, "the store has no orphans")
    instance.run("verify")
    load.counts["events at the end"] = len(wanted)


def soak(
    folder: Path, minio: Minio, seconds: float, seed: int, fills_disk: bool
) -> dict[str, object]:
    """Returns what was done."""
    with ExitStack() as stack:
        proxy = stack.enter_context(running_proxy(minio.port))
        disk = stack.enter_context(small_disk(folder / "disk")) if fills_disk else None
        environment = minio.environment(proxy.server_port) | {"GOBBLE_S3_STALL_SECONDS": "2"}
        flags = [f"--store=s3://{minio.create_bucket()}/soak", "--cache-size=64MiB"]
        instance = Instance(disk or folder, flags, environment)
        stack.callback(instance.close)
        prepare(instance)
        fleet = stack.enter_context(running_fleet(instance, JOINED_WORKERS))

        load = Load(instance)
        draw = random.Random(seed)
        faults = Faults(instance, fleet, proxy, draw, disk).strike()
        struck: Counter[str] = Counter()
        calm_from = time.monotonic() + seconds * (1 - CALM_SHARE)
        with working(load, seed) as stop:
            while (
                not stop.wait(draw.uniform(0, min(seconds / 20, 6)))
                and time.monotonic() < calm_from
            ):
                struck[next(faults)] += 1
            memory = watch_memory(instance, seconds * CALM_SHARE, stop)

        check_the_end(load, minio)
        return {"faults": struck.total(), "by kind": struck, "work": load.counts, "memory": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    fills_disk = os.getuid() == 0
    if not fills_disk:
        print("No disk will be filled, as only root can mount a small one.")
    with tempfile.TemporaryDirectory() as name, running_minio(Path(name) / "minio") as minio:
        done = soak(Path(name), minio, options.minutes * 60, options.seed, fills_disk)
    print(json.dumps(done, indent=2, sort_keys=True))
    print("Nothing was lost, duplicated, brought back or answered wrongly.")


if __name__ == "__main__":
    main()
