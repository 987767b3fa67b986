"""Loading one engine and timing its queries."""

import json
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing import get_context

from benchmarks.answers import Row, shared_part
from benchmarks.engines import clickhouse, duckdb, heap, polygobble
from benchmarks.engines.engine import Engine, Figures
from benchmarks.events import Events
from benchmarks.processes import cpu_seconds, peak_memory
from benchmarks.workload import Query

OURS = "polygobble"
ENGINES = {OURS: polygobble, "clickhouse": clickhouse, "duckdb": duckdb, "heap": heap}
TITLES = {OURS: "PolyGobble", "clickhouse": "ClickHouse", "duckdb": "DuckDB", "heap": "PostgreSQL"}

# A slow query stops repeating once it has had this long, and this many runs.
PATIENCE_SECONDS = 10
FEWEST_RUNS = 3


@dataclass
class Measurement:
    load: Figures = field(default_factory=dict)
    queries: dict[str, Figures] = field(default_factory=dict)
    answers: dict[str, list[Row]] = field(default_factory=dict)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def measure_load(engine: Engine, events: Events) -> Figures:
    cpu_before = cpu_seconds(engine.processes())
    started = time.perf_counter()
    with peak_memory(engine.processes, interval=0.1) as peaks:
        engine.load(events)
        seconds = time.perf_counter() - started

    storage = engine.storage()
    if not storage:
        return {}
    cpu = cpu_seconds(engine.processes()) - cpu_before
    return storage | {"seconds": seconds, "cpu_seconds": cpu, "memory_bytes": sum(peaks.values())}


def time_query(engine: Engine, query: Query, trace_ids: Iterator[str], repeats: int) -> Figures:
    ids = list(islice(trace_ids, repeats))
    processes = engine.processes()
    cpu_before = cpu_seconds(processes)
    times: list[float] = []
    while ids and (len(times) < FEWEST_RUNS or sum(times) < PATIENCE_SECONDS):
        started = time.perf_counter()
        engine.execute(query, ids.pop())
        times.append(time.perf_counter() - started)

    cpu = cpu_seconds(processes) - cpu_before
    return {"latency_ms": statistics.median(times) * 1000, "cpu_ms": cpu / len(times) * 1000}


def measure_query(
    engine: Engine, query: Query, events: Events, repeats: int
) -> tuple[Figures, list[Row]]:
    """The run that gives the answer is also the warm-up, and the one watched for memory."""
    trace_ids = events.trace_ids()
    with peak_memory(engine.processes, interval=0.01) as peaks:
        answer = engine.answer(query, next(trace_ids))

    figures = time_query(engine, query, trace_ids, repeats)
    figures |= engine.details(query, list(islice(trace_ids, 3)))
    return figures | {"memory_bytes": sum(peaks.values())}, shared_part(query, answer)


def _measure_here(
    name: str, events: Events, queries: list[Query], repeats: int, reuse: bool
) -> Measurement:
    record = events.folder / f"{name}-load.json"
    if not (reuse and record.exists()):
        record.unlink(missing_ok=True)
        shutil.rmtree(events.folder / ENGINES[name].FOLDER, ignore_errors=True)

    with ENGINES[name].start(events) as engine:
        if not record.exists():
            say(f"{TITLES[name]}: loading")
            record.write_text(json.dumps(measure_load(engine, events)))

        result = Measurement(load=json.loads(record.read_text()))
        for query in queries:
            figures, result.answers[query.name] = measure_query(engine, query, events, repeats)
            result.queries[query.name] = figures
            say(f"{TITLES[name]}: {query.name} {figures['latency_ms']:.1f} ms")
        return result


def measure(
    name: str, events: Events, queries: list[Query], repeats: int, reuse: bool
) -> Measurement:
    """In a process of its own, so that no engine's threads or memory outlast its turn."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure_here, name, events, queries, repeats, reuse).result()
