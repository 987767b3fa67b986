"""Runs only the part of the benchmark that takes several workers."""

from benchmarks.options import common_parser, prepare_events
from benchmarks.report import several_workers
from benchmarks.workers import measure_workers


def main() -> None:
    parser = common_parser(__doc__)
    options = parser.parse_args()
    events = prepare_events(parser, options, "bench")
    print("\n".join(several_workers(measure_workers(events, options.repeats))))


if __name__ == "__main__":
    main()
