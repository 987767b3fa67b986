"""Follows the advice for three workloads that the default layout serves badly, then undoes it."""

import os
import statistics
import sys
import time
from dataclasses import dataclass
from itertools import islice
from typing import Any

from benchmarks.answers import difference
from benchmarks.engines import polygobble
from benchmarks.engines.engine import Figures
from benchmarks.engines.polygobble import PolyGobble
from benchmarks.events import Events
from benchmarks.measure import say
from benchmarks.options import common_parser, prepare_events
from benchmarks.report import advice_effects
from benchmarks.workload import BY_NAME, Query

RUNS = 20
RUNS_BESIDE = 5

# A round of timing ends at the first of these.
ROUND_RUNS = 21
ROUND_MILLISECONDS = 100

DASHBOARD = [
    "SELECT date_trunc('day', event_time), severity, count(*) FROM logs GROUP BY 1, 2",
    """SELECT date_trunc('hour', event_time), avg(duration_ms), max(duration_ms) FROM logs
       GROUP BY 1""",
    """SELECT service_name, count(*) FILTER (WHERE severity = 'ERROR'), avg(duration_ms) FROM logs
       GROUP BY 1""",
    """SELECT raw -> 'attributes' ->> 'region', date_trunc('day', event_time), avg(duration_ms)
       FROM logs WHERE event_time >= '2026-12-11 09:30Z' GROUP BY 1, 2""",
]


@dataclass
class Workload:
    name: str
    targets: list[str]
    beside: list[str]  # what it also runs, less often


WORKLOADS = [
    Workload(
        "A rare attribute",
        ["SELECT raw -> 'attributes' ->> 'billing_40', count(*) FROM logs GROUP BY 1"],
        ["W1", "W2", "W7", "W9"],
    ),
    Workload("A dashboard", DASHBOARD, ["W1", "W2", "W4", "W8"]),
    Workload(
        "A scattered value",
        ["SELECT event_time, status_code, message FROM logs WHERE host = 'billing-07'"],
        ["W1", "W5", "W7", "W8"],
    ),
]


class Trial:
    def __init__(self, engine: PolyGobble, events: Events, workload: Workload, repeats: int):
        self.engine, self.repeats = engine, repeats
        self.targets = [Query(workload.name, "", 0, sql) for sql in workload.targets]
        self.beside = [BY_NAME[name] for name in workload.beside]
        self.trace_ids = list(islice(events.trace_ids(), ROUND_RUNS))

    def time_round(self, query: Query) -> list[float]:
        times = []
        for trace_id in self.trace_ids:
            started = time.perf_counter()
            self.engine.execute(query, trace_id)
            times.append((time.perf_counter() - started) * 1000)
            if sum(times) > ROUND_MILLISECONDS:
                break
        return times

    def milliseconds(self, queries: list[Query]) -> list[float]:
        """The median of each one's best round. Queries take turns, and the first round warms."""
        rounds = [[self.time_round(query) for query in queries] for _ in range(self.repeats + 1)]
        return [min(map(statistics.median, own[1:])) for own in zip(*rounds, strict=True)]

    def state(self) -> dict[str, Any]:
        os.sync()
        trace_id = self.trace_ids[0]
        times = self.milliseconds(self.targets + self.beside)
        beside = times[len(self.targets) :]
        say(", ".join(f"{q.name} {ms:.3g} ms" for q, ms in zip(self.beside, beside, strict=True)))
        return {
            "stored": self.engine.figures(polygobble.SEGMENTS)["stored_bytes"],
            "bytes": sum(self.engine.explain(q, trace_id)["bytes_read"] for q in self.targets),
            "ms": sum(times[: len(self.targets)]),
            "beside_ms": beside,
            "answers": [self.engine.answer(query, trace_id).rows for query in self.targets],
        }

    def advice(self) -> list[str]:
        """The ids, for this workload alone: the queries that were timed are forgotten."""
        instance = self.engine.instance
        instance.query("SELECT gobble.drain_spool(); DELETE FROM gobble.pattern", admin=True)
        with instance.connect(prepare_threshold=None) as connection:
            for query in self.targets * RUNS:
                connection.execute(query.sql.encode())
            for trace_id in self.trace_ids[:RUNS_BESIDE]:
                for query in self.beside:
                    connection.execute(query.sql.replace("$1", f"'{trace_id}'").encode())

        listed = instance.report("advise", "logs")
        for row in listed:
            say(row["summary"])
        if not listed:
            raise RuntimeError(instance.run("advise", "logs").stdout)
        return [str(row["id"]) for row in listed]

    def check_answers(self, before: dict[str, Any], after: dict[str, Any]) -> None:
        for query, was, now in zip(self.targets, before["answers"], after["answers"], strict=True):
            if found := difference(query, was, now):
                raise RuntimeError(f"an action changed the answer to {query.sql}: {found}")

    def worst_prediction(self, ids: list[str]) -> float:
        """The largest factor between what an action predicted and what it measured."""
        for query in self.targets:
            self.engine.instance.query(query.sql)
        self.engine.instance.query("SELECT gobble.drain_spool()", admin=True)
        ratios = self.engine.instance.query(
            """SELECT (expected -> 'bytes_read')::float8 / (measured -> 'bytes_read')::float8
               FROM gobble.actions WHERE id = ANY (%s::bigint[])""",
            [ids],
        )
        return max(float(max(ratio, 1 / ratio)) for (ratio,) in ratios)

    def run(self) -> Figures:
        instance = self.engine.instance
        before = self.state()
        started = time.perf_counter()
        ids = self.advice()
        advised = time.perf_counter()
        instance.run("apply", *ids)
        applied = time.perf_counter()
        after = self.state()
        prediction = self.worst_prediction(ids)
        self.check_answers(before, after)

        instance.run("rollback", *ids)
        undone = self.state()
        self.check_answers(before, undone)

        # The mean of before and undone, so that a machine that drifts is not taken for harm.
        sides = zip(before["beside_ms"], after["beside_ms"], undone["beside_ms"], strict=True)
        return {
            "bytes": after["bytes"] / before["bytes"],
            "speed": before["ms"] / after["ms"],
            "storage": after["stored"] / before["stored"],
            "slowest_beside": max(now / ((was + again) / 2) for was, now, again in sides),
            "prediction": prediction,
            "bytes_undone": undone["bytes"] / before["bytes"],
            "storage_undone": undone["stored"] / before["stored"],
            "advise_seconds": advised - started,
            "apply_seconds": applied - advised,
        }


def measure_advice(events: Events, repeats: int) -> dict[str, Figures]:
    """On the instance that the benchmark has loaded, or else on a new one."""
    is_loaded = (events.folder / polygobble.FOLDER).exists()
    with polygobble.start(events) as engine:
        if not is_loaded:
            engine.load(events)
        return {load.name: Trial(engine, events, load, repeats).run() for load in WORKLOADS}


def main() -> int:
    parser = common_parser(__doc__)
    options = parser.parse_args()
    print(advice_effects(measure_advice(prepare_events(parser, options, "bench"), options.repeats)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
