"""Compacts a thousand tiny segments, and compares them with a bulk load of the same events."""

import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.answers import difference, shared_part
from benchmarks.engines import polygobble
from benchmarks.engines.polygobble import PolyGobble
from benchmarks.events import Events
from benchmarks.measure import say
from benchmarks.options import common_parser, prepare_events
from benchmarks.scale_check import Check, tell
from benchmarks.workload import QUERIES, Query

TINY_SEGMENTS = 1000
HANDFUL = 5
RATIO_LIMIT = 1.2


def segment_count(engine: PolyGobble) -> int:
    return int(engine.figures("SELECT segments FROM gobble.datasets")["segments"])


def load_tiny(engine: PolyGobble, events: Events) -> None:
    engine.connection.execute("SELECT gobble.create_dataset('logs')")
    engine.set_policy({"seal_batches": 1, "compact_segments": 0})
    with events.path.open("rb") as file:
        while lines := b"".join(islice(file, events.count // TINY_SEGMENTS)):
            engine.send(lines)
    engine.instance.seal("logs")
    engine.set_policy({"seal_batches": None})


def compare(query: Query, engines: list[PolyGobble], events: Events, repeats: int) -> Check:
    """The two take turns, so that the machine's moods fall on both."""
    times: list[list[float]] = [[] for _ in engines]
    for trace_id in islice(events.trace_ids(), repeats):
        answers = []
        for engine, own_times in zip(engines, times, strict=True):
            started = time.perf_counter()
            answer = engine.answer(query, trace_id)
            own_times.append((time.perf_counter() - started) * 1000)
            answers.append(shared_part(query, answer))
        if found := difference(query, answers[0], answers[1]):
            return False, f"{query.name}: {found}"

    merged, bulk = map(statistics.median, times)
    finding = f"{query.name} takes {merged:.1f} ms, {merged / bulk:.2f} times a bulk load's time"
    return merged <= RATIO_LIMIT * bulk, finding


def run_checks(events: Events, repeats: int) -> Iterator[Check]:
    places = [Events(events.count, events.seed, events.folder / name) for name in ("tiny", "bulk")]
    for place in places:
        shutil.rmtree(place.folder, ignore_errors=True)

    with polygobble.start(places[0]) as merged, polygobble.start(places[1]) as bulk:
        say("Loading")
        bulk.load(events)
        load_tiny(merged, events)
        before, started = segment_count(merged), time.perf_counter()
        merged.instance.run("compact", "logs")
        after, seconds = segment_count(merged), time.perf_counter() - started
        finding = f"{before:,} segments became {after} in {seconds:.1f} s"
        yield before >= TINY_SEGMENTS and after <= HANDFUL, finding

        for query in QUERIES:
            yield compare(query, [merged, bulk], events, repeats)


def main() -> int:
    parser = common_parser(__doc__)
    parser.set_defaults(events=2_000_000, repeats=51)
    options = parser.parse_args()
    events = prepare_events(parser, options, "compaction")
    return 1 if tell(run_checks(events, options.repeats)) else 0


if __name__ == "__main__":
    sys.exit(main())
