"""The command line that the benchmark and the scale check share."""

import argparse
from pathlib import Path

from benchmarks.events import BATCH_LINES, Events
from harness.paths import ROOT


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--events", type=int, default=10_000_000, help="how many to load")
    parser.add_argument("--seed", type=int, default=1, help="of the events")
    parser.add_argument("--repeats", type=int, default=11, help="timed runs of each query")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-bench", help="for the data")
    return parser


def prepare_events(
    parser: argparse.ArgumentParser, options: argparse.Namespace, name: str
) -> Events:
    if options.events < 2 * BATCH_LINES or options.repeats < 1:
        parser.error(f"give at least {2 * BATCH_LINES} events and one repeat")

    folder = options.folder.resolve() / f"{name}-{options.events}-{options.seed}"
    events = Events(options.events, options.seed, folder)
    events.generate()
    return events
