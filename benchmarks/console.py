"""Times Explore in Chromium: its first screen against its queries, and a long list's reactions."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.engines import polygobble
from benchmarks.engines.polygobble import PolyGobble
from benchmarks.events import Events
from benchmarks.measure import say
from benchmarks.options import common_parser, prepare_events
from benchmarks.scale_check import Check, tell
from harness.paths import ROOT

VIEWS = {
    "the latest day": "dataset=logs",
    "all time": "dataset=logs&range=all",
    "a search of all time": "dataset=logs&range=all&q=timeout+status_code>=500",
}
ALLOWANCE_MS = 500
LOADED_ROWS = 100_000
REACTION_LIMIT_MS = 100


def browse(engine: PolyGobble, chromium: str, rows: int, repeats: int) -> Any:
    instance = engine.instance
    command = ["node", "web/bench/explore.ts", str(rows), str(repeats), *VIEWS.values()]
    environment = instance.environment | instance.variables() | {"CHROMIUM": chromium}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))


def replay(engine: PolyGobble, requests: list[Any]) -> float:
    """The milliseconds that the page's queries take one by one, on a connection that is open."""
    started = time.perf_counter()
    for request in requests:
        engine.connection.execute(request["query"].encode(), request["params"]).fetchall()
    return (time.perf_counter() - started) * 1000


def run_checks(events: Events, chromium: str, repeats: int) -> Iterator[Check]:
    rows = min(events.count, LOADED_ROWS)
    shutil.rmtree(events.folder / polygobble.FOLDER, ignore_errors=True)
    with polygobble.start(events) as engine:
        say("Loading")
        engine.load(events)
        say("Browsing")
        figures = browse(engine, chromium, rows, repeats)

        for name, view in VIEWS.items():
            screens = [screen for screen in figures["screens"] if screen["view"] == view]
            page = statistics.median(screen["milliseconds"] for screen in screens)
            queries = statistics.median(replay(engine, screen["requests"]) for screen in screens)
            limit = 2 * queries + ALLOWANCE_MS
            finding = (
                f"{page:.0f} ms, its queries {queries:.0f} ms, and so the limit {limit:.0f} ms"
            )
            yield page <= limit, f"the first screen of {name} takes {finding}"

    slow = statistics.quantiles(figures["reactions"], n=20)[-1]
    finding = f"95% of scrolls and clicks are drawn in {slow:.0f} ms"
    worst = f"and the slowest in {max(figures['reactions']):.0f} ms"
    yield slow <= REACTION_LIMIT_MS, f"with {rows:,} rows loaded, {finding}, {worst}"


def main() -> int:
    parser = common_parser(__doc__)
    options = parser.parse_args()
    chromium = shutil.which("chromium") or parser.error("chromium is not installed")
    events = prepare_events(parser, options, "console")
    return 1 if tell(run_checks(events, chromium, options.repeats)) else 0


if __name__ == "__main__":
    sys.exit(main())
