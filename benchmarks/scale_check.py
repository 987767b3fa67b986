"""Checks answers, bytes read, scan speed and memory at full size. Fails if any check does."""

import math
import shutil
import sys
from collections.abc import Iterator
from itertools import islice

from benchmarks.answers import difference
from benchmarks.engines import polygobble
from benchmarks.engines.engine import Figures
from benchmarks.engines.polygobble import PolyGobble
from benchmarks.events import BATCH_LINES, Events
from benchmarks.measure import measure, measure_query, say
from benchmarks.options import common_parser, prepare_events
from benchmarks.processes import peak_memory
from benchmarks.workload import BY_NAME, QUERIES

HOT_SHARE = 0.05
KEEP_HOT = {"seal_after": "1 day", "seal_events": 2**26, "seal_bytes": 2**30}
READ_SHARE_LIMIT = 0.1
FULL_SCANS = [BY_NAME["W8"], BY_NAME["W10"]]
DUCKDB_RATIO_LIMIT = 1.3
MEMORY_LIMIT = 2 << 30

# Whether it passed, and what was found.
Check = tuple[bool, str]


def load_partly_hot(engine: PolyGobble, events: Events) -> None:
    batch_count = math.ceil(events.count / BATCH_LINES)
    batches = events.batches()
    for batch in islice(batches, batch_count - math.ceil(batch_count * HOT_SHARE)):
        engine.send(batch)
    engine.instance.seal("logs")

    engine.set_policy(KEEP_HOT)
    for batch in batches:
        engine.send(batch)


def check_answers(engine: PolyGobble, events: Events) -> Iterator[Check]:
    trace_id = next(events.trace_ids())
    for query in QUERIES:
        fast = engine.answer(query, trace_id).rows
        with engine.connection.transaction():
            engine.connection.execute("SET LOCAL gobble.pruning = off")
            engine.connection.execute("SET LOCAL gobble.pushdown = off")
            plain = engine.answer(query, trace_id).rows

        found = difference(query, fast, plain)
        yield not found, f"{query.name} against a plain scan: {found or f'{len(fast)} equal rows'}"

    rows = engine.figures("SELECT hot_rows, sealed_rows FROM gobble.datasets")
    hot, sealed = int(rows["hot_rows"]), int(rows["sealed_rows"])
    yield 0 < hot == events.count - sealed < events.count, f"{hot:,} were hot and {sealed:,} sealed"


def check_bytes_read(engine: PolyGobble) -> Check:
    scan = engine.explain(BY_NAME["W4"], "")
    share = scan["bytes_read"] / scan["logical_bytes"]
    return share < READ_SHARE_LIMIT, f"W4 reads {share:.2%} of the logical bytes"


def check_against_duckdb(ours: dict[str, Figures], events: Events, repeats: int) -> Iterator[Check]:
    theirs = measure("duckdb", events, FULL_SCANS, repeats, reuse=False).queries
    for name, figures in ours.items():
        ratio = figures["latency_ms"] / theirs[name]["latency_ms"]
        yield (
            ratio <= DUCKDB_RATIO_LIMIT,
            f"{name} takes {figures['latency_ms']:.1f} ms, {ratio:.2f} times DuckDB's time",
        )


def run_checks(events: Events, repeats: int) -> Iterator[Check]:
    shutil.rmtree(events.folder / polygobble.FOLDER, ignore_errors=True)
    with polygobble.start(events) as engine, peak_memory(engine.processes, 0.05) as peaks:
        say("Loading")
        load_partly_hot(engine, events)
        yield from check_answers(engine, events)

        engine.set_policy(dict.fromkeys(KEEP_HOT))
        engine.instance.seal("logs")
        yield check_bytes_read(engine)
        scans = {scan.name: measure_query(engine, scan, events, repeats)[0] for scan in FULL_SCANS}

    yield from check_against_duckdb(scans, events, repeats)
    for role, peak in peaks.items():
        yield 0 < peak <= MEMORY_LIMIT, f"{role} peaks at {peak >> 20:,} MiB of private memory"


def tell(checks: Iterator[Check]) -> int:
    """Prints each, and counts those that failed."""
    failures = 0
    for passed, finding in checks:
        print("ok    " if passed else "FAILED", finding, flush=True)
        failures += not passed
    return failures


def main() -> int:
    parser = common_parser(__doc__)
    options = parser.parse_args()
    events = prepare_events(parser, options, "scale")
    return 1 if tell(run_checks(events, options.repeats)) else 0


if __name__ == "__main__":
    sys.exit(main())
