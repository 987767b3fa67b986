"""Measures PolyGobble and its peers on the same events. Fails if their answers differ."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.advice import measure_advice
from benchmarks.answers import difference
from benchmarks.chart import svg
from benchmarks.cold import measure_cold
from benchmarks.events import Events
from benchmarks.ingest import measure_ingest
from benchmarks.measure import ENGINES, OURS, TITLES, measure, say
from benchmarks.options import common_parser, prepare_events
from benchmarks.report import markdown
from benchmarks.results import Results
from benchmarks.workers import measure_workers
from benchmarks.workload import BY_NAME

PEERS = [name for name in ENGINES if name != OURS]


def make_parser() -> argparse.ArgumentParser:
    parser = common_parser(__doc__)
    parser.add_argument("--queries", nargs="+", choices=BY_NAME, default=BY_NAME.keys())
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument(
        "--reuse",
        nargs="*",
        choices=ENGINES,
        help="keep what an earlier run loaded into these engines, or into all if none is named",
    )
    parser.add_argument("--no-cold", action="store_true", help="skip the runs against MinIO")
    parser.add_argument("--no-ingest", action="store_true", help="skip the rates of ingest")
    parser.add_argument("--no-advice", action="store_true", help="skip following the advice")
    parser.add_argument("--no-workers", action="store_true", help="skip those on several workers")
    parser.add_argument("--output", type=Path, help="a folder for the results, if not the data's")
    return parser


def run(events: Events, options: argparse.Namespace) -> Results:
    queries = [BY_NAME[name] for name in options.queries]
    reused = [] if options.reuse is None else options.reuse or ENGINES
    measured = {
        name: measure(name, events, queries, options.repeats, name in reused)
        for name in [OURS, *options.peers]
    }

    results = Results(events.count, events.path.stat().st_size)
    for name, measurement in measured.items():
        results.warm[name] = measurement.queries
        if measurement.load:
            results.add_load(name, measurement.load)
        for query in queries:
            ours = measured[OURS].answers[query.name]
            if found := difference(query, ours, measurement.answers[query.name]):
                results.disagreements.append(f"{query.name}, {TITLES[name]}: {found}")

    if not options.no_cold:
        results.cold = measure_cold(events, queries)
    if not options.no_workers:
        results.workers = measure_workers(events, options.repeats)
    if not options.no_ingest:
        results.ingest = measure_ingest(events, "clickhouse" in options.peers)
    if not options.no_advice:
        results.advice = measure_advice(events, options.repeats)
    results.add_costs()
    return results


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    events = prepare_events(parser, options, "bench")
    results = run(events, options)

    output = options.output or events.folder
    output.mkdir(parents=True, exist_ok=True)
    (output / "results.json").write_text(json.dumps(asdict(results), indent=2) + "\n")
    (output / "results.svg").write_text(svg(results))
    (output / "results.md").write_text(markdown(results))
    print(markdown(results))
    say(f"Wrote results.md, results.json and results.svg in {output}")
    return 1 if results.disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
