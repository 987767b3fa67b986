"""Times last-hour queries over a short and a long history. Fails if the long one doubles any."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice, product
from pathlib import Path

from benchmarks.instance import Connection, running_instance
from benchmarks.measure import say
from harness.history import grow_history
from harness.instance import Instance

FEW_SEGMENTS = 100
RATIO_LIMIT = 2
WARM_UPS = 10

# Few recent events, so that reading them does not hide what the catalog costs. They stay within
# the last hour while the history is being made.
RECENT_SEGMENTS = 6
SEGMENT_EVENTS = 5_000
RECENT_SPAN = timedelta(minutes=30)

LAST_HOUR = "FROM logs WHERE event_time > now() - interval '1 hour'"
QUERIES = {
    "Count": f"SELECT count(*) {LAST_HOUR}",
    "Filter on a field": f"SELECT avg(duration_ms) {LAST_HOUR} AND status_code = 404",
    "Newest first": f"SELECT event_time, message {LAST_HOUR} ORDER BY event_time DESC LIMIT 100",
    "List the segments": (
        "SELECT segment_id, row_count FROM gobble.segments"
        " WHERE dataset = 'logs' AND state = 'PUBLISHED' AND max_time > now() - interval '1 hour'"
    ),
}


def load_recent(instance: Instance, now: datetime) -> None:
    lines = instance.run("generate", str(RECENT_SEGMENTS * SEGMENT_EVENTS)).stdout.splitlines()
    events = (
        json.loads(line) | {"timestamp": (now - RECENT_SPAN * (1 - n / len(lines))).isoformat()}
        for n, line in enumerate(lines)
    )
    for _ in range(RECENT_SEGMENTS):
        instance.ingest("logs", list(islice(events, SEGMENT_EVENTS)))
        instance.seal("logs")


@contextmanager
def tenant_with_history(home: Path, segments: int, now: datetime) -> Iterator[Connection]:
    say(f"Making a catalog of {segments:,} segments")
    with running_instance(home) as instance:
        load_recent(instance, now)
        grow_history(instance, "logs", segments)
        instance.query("CHECKPOINT", admin=True)

        scan = instance.explain(QUERIES["Count"])
        if scan["Segments Removed by Time"] != segments - RECENT_SEGMENTS:
            raise RuntimeError(f"the history is not as planned: {scan}")
        if not instance.value("SELECT row_security_active('gobble.segment')"):
            raise RuntimeError("the tenant is not under row-level security")

        with instance.connect() as connection:
            yield connection


def median_times(tenants: list[Connection], query: str, prepare: bool, repeats: int) -> list[float]:
    """In milliseconds. The tenants take turns, so that the machine's other work slows all alike."""
    times: list[list[float]] = [[] for _ in tenants]
    for _ in range(WARM_UPS + repeats):
        for tenant, taken in zip(tenants, times, strict=True):
            started = time.perf_counter()
            tenant.execute(query.encode(), prepare=prepare).fetchall()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken[WARM_UPS:]) for taken in times]


def report(tenants: list[Connection], segments: int, repeats: int) -> float:
    """Prints a table, and returns the worst ratio."""
    print(f"| Query | Prepared | {FEW_SEGMENTS} segments | {segments:,} segments | Ratio |")
    print("|---|---|--:|--:|--:|")
    ratios = []
    for (name, query), prepare in product(QUERIES.items(), (False, True)):
        few, many = median_times(tenants, query, prepare, repeats)
        ratios.append(many / few)
        prepared = "yes" if prepare else "no"
        print(f"| {name} | {prepared} | {few:.2f} ms | {many:.2f} ms | {many / few:.2f} |")
    return max(ratios)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--segments", type=int, default=100_000, help="in the long history")
    parser.add_argument("--repeats", type=int, default=301, help="timed runs of each query")
    options = parser.parse_args()
    if options.segments < FEW_SEGMENTS or options.repeats < 1:
        parser.error(f"give at least {FEW_SEGMENTS} segments and one repeat")

    now = datetime.now(UTC)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        tenants = [
            stack.enter_context(tenant_with_history(folder / name, segments, now))
            for name, segments in (("short", FEW_SEGMENTS), ("long", options.segments))
        ]
        return 0 if report(tenants, options.segments, options.repeats) <= RATIO_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
