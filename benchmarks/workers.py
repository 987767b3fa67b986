"""What more workers gain, from what size on, and what the wrapper between them and SQL costs."""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.answers import difference
from benchmarks.cold import copy_to_bucket
from benchmarks.engines import polygobble
from benchmarks.engines.engine import Figures
from benchmarks.engines.polygobble import PolyGobble
from benchmarks.events import Events
from benchmarks.instance import running_instance
from benchmarks.measure import OURS, measure, say
from benchmarks.workload import BY_NAME, Query
from harness.fleet import Fleet, running_fleet
from harness.minio import Minio, running_minio
from harness.relay import running_relay

LOOKUP, FULL_SCAN = BY_NAME["W1"], BY_NAME["W8"]
MANY = 8
THROTTLE_BYTES_PER_SECOND = 4e6
LOOKUPS = 300
SIZES = [2**power for power in range(14, 23)]
WRAPPER_ROWS = 1_000_000
ONE_THREAD = "--worker-threads=1"
CACHE = "workers-cache"


@dataclass
class Scaling:
    """Times are in milliseconds."""

    times: Figures = field(default_factory=dict)
    sizes: list[Figures] = field(default_factory=list)  # rows, and the times on one worker and two


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def race(engine: PolyGobble, runners: Mapping[str, tuple[str, str]], repeats: int) -> Figures:
    """The median of each pair of settings and a query. They take turns, after one warm-up."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(repeats + 1):
        for name, (settings, sql) in runners.items():
            engine.connection.execute(settings.encode())
            times[name].append(milliseconds(partial(engine.connection.execute, sql.encode())))
    engine.connection.execute("RESET gobble.distribute; RESET enable_async_append")
    return {name: statistics.median(own[1:]) for name, own in times.items()}


def distributed(mode: str, sql: str) -> tuple[str, str]:
    return f"SET gobble.distribute = {mode}", sql


def check_same_answer(engine: PolyGobble, query: Query) -> None:
    answers = []
    for mode in ("never", "always"):
        engine.connection.execute(f"SET gobble.distribute = {mode}")
        answers.append(engine.answer(query, "").rows)
    if found := difference(query, *answers):
        raise RuntimeError(f"{query.name} differs when it is distributed: {found}")


def newest(events: Events, rows: int, skipped: int = 0) -> str:
    """A condition that picks so many events."""
    return f"event_id BETWEEN {events.count - skipped - rows + 1} AND {events.count - skipped}"


def scan_where(condition: str) -> str:
    return FULL_SCAN.sql.replace("GROUP BY", f"WHERE {condition} GROUP BY")


def measure_sizes(engine: PolyGobble, events: Events, repeats: int) -> list[Figures]:
    sizes = []
    for rows in (size for size in SIZES if size <= events.count):
        sql = scan_where(newest(events, rows))
        runners = {"one": distributed("never", sql), "two": distributed("always", sql)}
        sizes.append({"rows": rows, **race(engine, runners, repeats)})
    return sizes


def measure_overlap(engine: PolyGobble, events: Events, repeats: int) -> Figures:
    rows = events.count // 40
    union = " UNION ALL ".join(scan_where(newest(events, rows, rows * at)) for at in range(4))
    runners = {
        f"union_async_{state}": (f"SET enable_async_append = {state}", union)
        for state in ("off", "on")
    }
    return race(engine, runners, repeats)


def measure_wrapper(engine: PolyGobble, events: Events, repeats: int) -> Figures:
    """Each query beside the same on a heap table. OFFSET 0 keeps the count in PostgreSQL."""
    rows = min(WRAPPER_ROWS, events.count)
    source = f"SELECT event_id, event_time FROM logs WHERE {newest(events, rows)}"
    engine.connection.execute(f"CREATE TEMPORARY TABLE heap AS {source}".encode())
    engine.connection.execute("CREATE TEMPORARY TABLE empty (LIKE heap)")
    queries = {
        "query_heap": "SELECT event_id FROM empty",
        "query_without_worker": "SELECT event_id FROM logs WHERE event_time < '1970-01-02Z'",
        "query_with_worker": "SELECT event_id FROM logs LIMIT 1",
    }
    counts = {
        "million_rows_heap": "SELECT count(event_id) FROM (SELECT event_id FROM heap OFFSET 0) t",
        "million_rows_wrapper": f"SELECT count(event_id) FROM ({source} OFFSET 0) t",
    }

    def on_one_worker(named: dict[str, str], times: int) -> Figures:
        return race(engine, {name: distributed("never", sql) for name, sql in named.items()}, times)

    by_row = {name: ms * 1e6 / rows for name, ms in on_one_worker(counts, repeats).items()}
    return on_one_worker(queries, 20 * repeats) | by_row


@contextmanager
def cold_start(
    folder: Path, store: str | None = None, environment: Mapping[str, str] | None = None
) -> Iterator[tuple[PolyGobble, Fleet]]:
    """The loaded instance, with one one-thread worker and no cache."""
    for cache in (folder / CACHE, folder / "instance/cache"):
        shutil.rmtree(cache, ignore_errors=True)

    with (
        running_instance(folder, store, CACHE, environment, threads="1") as instance,
        running_fleet(instance) as fleet,
    ):
        engine = PolyGobble(instance)
        with engine.connection:
            yield engine, fleet


def race_lookups(engines: Mapping[str, PolyGobble], events: Events) -> list[tuple[str, float]]:
    """The engines take turns at each trace. The first round only warms their caches."""
    lookups = [
        (name, partial(engine.execute, LOOKUP, trace_id))
        for trace_id in islice(events.trace_ids(), LOOKUPS)
        for name, engine in engines.items()
    ]
    return [(name, milliseconds(lookup)) for name, lookup in lookups * 4][len(lookups) :]


def measure_lookups(events: Events) -> Figures:
    """On two copies of the instance, as the machine's speed drifts by more than is to be found."""
    folder = events.folder / polygobble.FOLDER
    times = []
    with tempfile.TemporaryDirectory(dir=events.folder) as twin:
        subprocess.check_call(["cp", "-aT", folder, twin])
        with cold_start(folder) as first, cold_start(Path(twin)) as second:
            for (alone, _), (joined, fleet) in [(first, second), (second, first)] * 2:
                for _ in range(MANY - 1):
                    fleet.start(ONE_THREAD)
                times += race_lookups({"lookup_one": alone, "lookup_many": joined}, events)
                fleet.close()

    return {
        wanted: statistics.median(taken for name, taken in times if name == wanted)
        for wanted in ("lookup_one", "lookup_many")
    }


def time_throttled(events: Events, minio: Minio, store: str, workers: int) -> float:
    with ExitStack() as stack:
        endpoints = []
        for _ in range(workers):
            relay = stack.enter_context(running_relay(minio.port))
            relay.bytes_per_second = THROTTLE_BYTES_PER_SECOND
            endpoints.append(f"http://127.0.0.1:{relay.port}")

        variables = minio.environment() | {"GOBBLE_WORKER_AWS_ENDPOINT_URL": endpoints.pop()}
        folder = events.folder / polygobble.FOLDER
        engine, fleet = stack.enter_context(cold_start(folder, store, variables))
        for endpoint in endpoints:
            fleet.start(ONE_THREAD, environment={"AWS_ENDPOINT_URL": endpoint})
        return milliseconds(partial(engine.execute, FULL_SCAN, ""))


def measure_throttled(events: Events) -> Figures:
    with (
        tempfile.TemporaryDirectory(dir=events.folder) as scratch,
        running_minio(Path(scratch)) as minio,
    ):
        store = copy_to_bucket(events.folder / polygobble.FOLDER / "store", minio)
        return {
            "throttled_one": time_throttled(events, minio, store, 1),
            "throttled_many": time_throttled(events, minio, store, MANY),
        }


def measure_workers(events: Events, repeats: int) -> Scaling:
    """Loads the events, unless an earlier run has."""
    measure(OURS, events, [], repeats, reuse=True)
    say("PolyGobble: several workers")

    scaling = Scaling()
    with cold_start(events.folder / polygobble.FOLDER) as (engine, fleet):
        fleet.start(ONE_THREAD)
        check_same_answer(engine, FULL_SCAN)
        modes = {"scan_one": "never", "scan_two": "auto"}
        runners = {name: distributed(mode, FULL_SCAN.sql) for name, mode in modes.items()}
        scaling.times |= race(engine, runners, repeats)
        scaling.sizes = measure_sizes(engine, events, repeats)
        scaling.times |= measure_overlap(engine, events, repeats)
        scaling.times |= measure_wrapper(engine, events, repeats)

    scaling.times |= measure_lookups(events)
    scaling.times |= measure_throttled(events)
    return scaling
