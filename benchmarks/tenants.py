"""Checks what tenants cost each other: a flood beside W1, many that idle, and the query log."""

import os
import shutil
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import psycopg

from benchmarks.events import Events
from benchmarks.instance import running_instance
from benchmarks.measure import say
from benchmarks.options import common_parser, prepare_events
from benchmarks.scale_check import Check, tell
from benchmarks.workload import QUERIES
from harness.instance import Instance
from harness.tenant import Tenant, create_tenant
from harness.waiting import wait_until

SLOWDOWN_LIMIT = 5
FLOOD_SENDERS = 4
FLOOD_SCANNERS = 8
PAUSE_SECONDS = 0.05
TRACES = 50

TENANTS = 200
DATASETS = 5
DEFAULT_CONNECTIONS = 100
IDLE_SECONDS = 60
IDLE_LIMIT = 0.05

LOG_LIMIT = 0.02
LOG_REPEATS = 3000

SQL = {query.name: query.sql for query in QUERIES}


def one_trace_queries(events: Events) -> Iterator[bytes]:
    traces = islice(events.trace_ids(), TRACES)
    return cycle([SQL["W1"].replace("$1", f"'{trace}'").encode() for trace in traces])


def milliseconds(connection: psycopg.Connection, query: bytes) -> float:
    started = time.perf_counter()
    connection.execute(query, prepare=False).fetchall()
    return (time.perf_counter() - started) * 1000


def load(tenant: Tenant, events: Events) -> None:
    tenant.run("ingest", "logs", events.path)
    tenant.seal("logs")


def measure_victim(tenant: Tenant, events: Events, repeats: int) -> tuple[float, int]:
    """W1's 95th percentile, and how many of the writes between the queries were refused."""
    times, refused = [], 0
    with tenant.connect() as connection:
        for query in islice(one_trace_queries(events), TRACES + repeats):
            times.append(milliseconds(connection, query))
            refused += tenant.post_events("notes", [{"n": 1}] * 10).status != 200
            time.sleep(PAUSE_SECONDS)
    return statistics.quantiles(times[TRACES:], n=20)[-1], refused


@contextmanager
def flood(tenant: Tenant, events: Events) -> Iterator[list[str]]:
    """Gives a list that gains a word for each request that it finishes."""
    batch = next(iter(events.batches()))
    done: list[str] = []
    stop = threading.Event()

    def send(dataset: str) -> None:
        while not stop.is_set():
            done.append(str(tenant.post_events(dataset, batch).status))

    def scan() -> None:
        with tenant.connect() as connection:
            while not stop.is_set():
                connection.execute(SQL["W8"].encode())
                done.append("scan")

    jobs: list[Callable[[], None]] = [scan] * FLOOD_SCANNERS
    threads = [threading.Thread(target=job) for job in jobs]
    threads += [threading.Thread(target=send, args=[f"flood_{n}"]) for n in range(FLOOD_SENDERS)]
    for thread in threads:
        thread.start()
    try:
        yield done
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def check_flood(instance: Instance, events: Events, repeats: int) -> Iterator[Check]:
    quiet, noisy = create_tenant(instance, "quiet"), create_tenant(instance, "noisy")
    load(quiet, events)
    load(noisy, events)
    yield check_query_log(quiet, events)

    alone, _ = measure_victim(quiet, events, repeats)
    with flood(noisy, events) as done:
        beside, refused = measure_victim(quiet, events, repeats)

    say(f"The flood made {done.count('scan')} full scans and stored {done.count('200')} batches")
    finding = f"W1's 95th percentile is {beside:.1f} ms in a flood, and {alone:.1f} ms without"
    yield beside <= SLOWDOWN_LIMIT * alone, f"{finding}: {beside / alone:.2f} times"
    yield refused == 0, f"{refused} of the quiet tenant's {TRACES + repeats} writes were refused"


def check_query_log(tenant: Tenant, events: Events) -> Check:
    """One session runs each query twice, with the log on and off, in alternating order."""
    times: dict[str, list[float]] = {"on": [], "off": []}
    with tenant.connect(admin=True) as connection:
        connection.execute(f"SET search_path = {tenant.name}".encode())
        for number, query in enumerate(islice(one_trace_queries(events), LOG_REPEATS)):
            for setting in sorted(times, reverse=number // TRACES % 2 == 0):
                connection.execute(f"SET gobble.query_log = {setting}".encode())
                times[setting].append(milliseconds(connection, query))

    on, off = map(statistics.median, times.values())
    finding = f"the query log adds {(on - off) * 1000:.0f} µs to W1's {off:.2f} ms"
    return on / off - 1 < LOG_LIMIT, f"{finding}: {on / off - 1:.1%}"


def cpu_seconds(instance: Instance) -> float:
    """Of its processes, with the children that they have waited for, such as autovacuum's."""
    ticks = 0
    for pid in instance.processes():
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def check_many(instance: Instance) -> Iterator[Check]:
    instance.query(f"ALTER SYSTEM SET max_connections = {DEFAULT_CONNECTIONS}", admin=True)
    instance.down()
    instance.up()

    tenants = [create_tenant(instance, f"team{number}") for number in range(TENANTS)]
    answers = 0
    for tenant in tenants:
        tenant.query("""SELECT gobble.set_default_policy('{"seal_after": "1 second"}')""")
        for dataset in range(DATASETS):
            tenant.post_events(f"logs_{dataset}", [{"n": n} for n in range(100)])
    settled = "SELECT NOT EXISTS (TABLE gobble.batch) AND NOT EXISTS (TABLE gobble.journal_due)"
    wait_until(lambda: instance.value(settled, admin=True), "all is sealed", seconds=600)
    for tenant in tenants:
        answers += tenant.value(f"SELECT count(*) FROM logs_{DATASETS - 1}") == 100

    used = instance.value("SELECT count(usename) - 1 FROM pg_stat_activity", admin=True)
    yield answers == TENANTS, f"{answers} tenants answer, and the roles hold {used} connections"

    time.sleep(IDLE_SECONDS / 2)
    before = cpu_seconds(instance)
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds(instance) - before) / IDLE_SECONDS
    yield share < IDLE_LIMIT, f"{TENANTS * DATASETS:,} idle datasets take {share:.1%} of a core"


def run_checks(events: Events, repeats: int, parts: list[str]) -> Iterator[Check]:
    for part in parts:
        home = events.folder / part
        shutil.rmtree(home, ignore_errors=True)
        with running_instance(home) as instance:
            yield from (
                check_many(instance) if part == "many" else check_flood(instance, events, repeats)
            )


def main() -> int:
    parser = common_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=["flood", "many"], default=["flood", "many"])
    parser.set_defaults(events=2_000_000, repeats=400)
    options = parser.parse_args()
    events = prepare_events(parser, options, "tenants")
    return 1 if tell(run_checks(events, options.repeats, options.parts)) else 0


if __name__ == "__main__":
    sys.exit(main())
