"""Loads the same events under other block and segment sizes, and prints what each costs."""

import shutil
import statistics
import sys

from benchmarks.engines import polygobble
from benchmarks.events import Events
from benchmarks.measure import measure_load, measure_query
from benchmarks.options import common_parser, prepare_events
from benchmarks.workload import QUERIES

ANY_MEMORY = {"seal_bytes": 2**34, "seal_after": "1 day"}
LAYOUTS: dict[str, dict[str, object]] = {
    "default": {},
    "4,096-row blocks": {"block_rows": 2**12},
    "65,536-row blocks": {"block_rows": 2**16},
    "262,144-event segments": {"seal_events": 2**18},
    "4,194,304-event segments": {"seal_events": 2**22} | ANY_MEMORY,
    "one segment": {"seal_events": 2**26} | ANY_MEMORY,
    "zstd level 3": {"compression_level": 3},
}
SHOWN = ["W1", "W2", "W7", "W8"]
HEADINGS = ["Layout", "Bytes an event", "Load, s", "Memory, MB", *SHOWN, "Mean of ten"]


def measure_layout(events: Events, policy: dict[str, object], repeats: int) -> list[float]:
    shutil.rmtree(events.folder / polygobble.FOLDER, ignore_errors=True)
    with polygobble.start(events) as engine:
        engine.connection.execute("SELECT gobble.create_dataset('logs')")
        engine.set_policy(policy)
        load = measure_load(engine, events)
        times = {
            query.name: measure_query(engine, query, events, repeats)[0]["latency_ms"]
            for query in QUERIES
        }

    return [
        load["stored_bytes"] / events.count,
        load["seconds"],
        load["memory_bytes"] / 1e6,
        *(times[name] for name in SHOWN),
        statistics.geometric_mean(times.values()),
    ]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = common_parser(__doc__)
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=LAYOUTS.keys())
    options = parser.parse_args()
    events = prepare_events(parser, options, "layouts")

    print_row(HEADINGS)
    print_row(["---"] + ["---:"] * (len(HEADINGS) - 1))
    for name in options.layouts:
        figures = measure_layout(events, LAYOUTS[name], options.repeats)
        print_row([name, *(f"{figure:,.{0 if figure >= 100 else 1}f}" for figure in figures)])
    return 0


if __name__ == "__main__":
    sys.exit(main())
