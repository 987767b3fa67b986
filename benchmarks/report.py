"""The results as Markdown."""

from benchmarks.cold import DELAY_SECONDS
from benchmarks.engines.engine import Figures
from benchmarks.measure import OURS, TITLES
from benchmarks.results import Results
from benchmarks.workers import Scaling
from benchmarks.workload import BY_NAME, LOAD_TARGET, MEAN_TARGET, SIZE_TARGET

# A heading, the figure under it, and the unit that divides it.
Column = tuple[str, str, float]

SCAN_COLUMNS: list[Column] = [
    ("Segments", "segments", 1),
    ("opened", "segments_opened", 1),
    ("Blocks in those", "blocks", 1),
    ("opened", "blocks_opened", 1),
    ("Logical MB", "logical_bytes", 1e6),
    ("MB read", "bytes_read", 1e6),
    ("Store requests", "requests", 1),
    ("$ a million", "dollars_per_million", 1),
]
WARM_COLUMNS: list[Column] = [
    ("First row, ms", "first_row_ms", 1),
    ("Over HTTP, ms", "http_ms", 1),
    *SCAN_COLUMNS,
]
COLD_COLUMNS: list[Column] = [("ms", "latency_ms", 1), *SCAN_COLUMNS[-3:]]
LOAD_ROWS: list[Column] = [
    ("Seconds", "seconds", 1),
    ("Events a second", "events_per_second", 1),
    ("MB of JSON a second", "bytes_per_second", 1e6),
    ("CPU seconds", "cpu_seconds", 1),
    ("Peak private memory, MB", "memory_bytes", 1e6),
    ("Seconds to seal a segment", "seal_seconds", 1),
    ("Stored MB, with indexes or synopses", "stored_bytes", 1e6),
    ("Stored bytes an event", "bytes_per_event", 1),
    ("Compression ratio", "compression_ratio", 1),
    ("Objects", "objects", 1),
    ("Synopsis MB", "synopsis_bytes", 1e6),
    ("Catalog MB", "catalog_bytes", 1e6),
    ("$ a month for a TB of JSON, at S3's price", "dollars_per_tb_month", 1),
]
ADVICE_COLUMNS: list[Column] = [
    ("Bytes read", "bytes", 1),
    ("Times as fast", "speed", 1),
    ("Storage", "storage", 1),
    ("Slowest other query", "slowest_beside", 1),
    ("Prediction off by", "prediction", 1),
    ("Bytes, undone", "bytes_undone", 1),
    ("Storage, undone", "storage_undone", 1),
    ("Run and advise, s", "advise_seconds", 1),
    ("Apply, s", "apply_seconds", 1),
]

# A title, a rate, the rate that it is compared with, and the least ratio that is wanted.
INGEST_GOALS = [
    ("NDJSON, against ClickHouse", "ndjson", "clickhouse", 4),
    ("OTLP protobuf, against NDJSON", "otlp", "ndjson", 0.5),
    ("64 senders of one event, against one", "many_senders", "one_sender", 5),
]

# A title, the time without, the time with, and the least speed-up that is wanted.
WORKER_GOALS = [
    ("W8, two one-thread workers against one", "scan_one", "scan_two", 1.7),
    ("W8, eight throttled workers against one", "throttled_one", "throttled_many", 6),
    ("W1, eight workers against one, within 3%", "lookup_one", "lookup_many", 0.97),
    ("Four scans in a union, overlapping or not", "union_async_off", "union_async_on", 1),
]
WRAPPER_ROWS = [
    ("A query of an empty heap table", "query_heap"),
    ("One of a dataset that the catalog answers", "query_without_worker"),
    ("One that takes a row from a worker", "query_with_worker"),
    ("A million rows from a heap table", "million_rows_heap"),
    ("A million rows from a worker", "million_rows_wrapper"),
]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cell(figures: Figures, key: str, unit: float = 1) -> str:
    return number(figures[key] / unit) if key in figures else ""


def table(title: str, headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] + ["---:"] * (len(headings) - 1), *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def label(name: str) -> str:
    return f"{name} {BY_NAME[name].title}"


def across_engines(title: str, results: Results, key: str, unit: float = 1) -> str:
    rows = [
        [label(name), *(cell(queries[name], key, unit) for queries in results.warm.values())]
        for name in results.warm[OURS]
    ]
    return table(title, ["Query", *(TITLES[engine] for engine in results.warm)], rows)


def across_figures(title: str, queries: dict[str, Figures], columns: list[Column]) -> str:
    rows = [
        [name, *(cell(figures, key, unit) for _, key, unit in columns)]
        for name, figures in queries.items()
    ]
    return table(title, ["Query", *(heading for heading, _, _ in columns)], rows)


def targets(results: Results) -> str:
    ours, theirs = results.loads[OURS], results.loads["clickhouse"]
    goals = [(label(name), ratio, BY_NAME[name].target) for name, ratio in results.ratios().items()]
    if len(goals) == len(BY_NAME):
        goals.append(("Geometric mean", results.mean_ratio(), MEAN_TARGET))
    goals.append(("Load time", ours["seconds"] / theirs["seconds"], LOAD_TARGET))
    goals.append(("Stored bytes", ours["stored_bytes"] / theirs["stored_bytes"], SIZE_TARGET))

    rows = [
        [title, f"{ratio:.3f}", f"{target:g}", "met" if ratio <= target else "**missed**"]
        for title, ratio, target in goals
    ]
    return table("Ratio to ClickHouse", ["", "Ratio", "Target", ""], rows)


def loads(results: Results) -> str:
    rows = [
        [heading, *(cell(load, key, unit) for load in results.loads.values())]
        for heading, key, unit in LOAD_ROWS
    ]
    return table("Load", ["", *(TITLES[engine] for engine in results.loads)], rows)


def ingest_rates(rates: Figures) -> str:
    def row(title: str, ours: str, baseline: str, target: float) -> list[str]:
        ratio = rates[ours] / rates[baseline]
        outcome = "met" if ratio >= target else "**missed**"
        figures = [cell(rates, ours), cell(rates, baseline), f"{ratio:.2f}", f"{target:g}"]
        return [title, *figures, outcome]

    rows = [row(*goal) for goal in INGEST_GOALS if goal[2] in rates]
    headings = ["", "Events a second", "against", "Ratio", "Target", ""]
    return table("Acknowledged ingest, with sealing paused", headings, rows)


def advice_effects(workloads: dict[str, Figures]) -> str:
    return across_figures("After advice, as ratios to before", workloads, ADVICE_COLUMNS)


def several_workers(scaling: Scaling) -> list[str]:
    times = scaling.times

    def goal(title: str, before: str, after: str, target: float) -> list[str]:
        gain = times[before] / times[after]
        outcome = "met" if gain >= target else "**missed**"
        figures = [cell(times, before), cell(times, after), f"{gain:.2f}", f"{target:g}"]
        return [title, *figures, outcome]

    goals = [goal(*wanted) for wanted in WORKER_GOALS]
    sizes = [
        [*(cell(size, key) for key in ("rows", "one", "two")), f"{size['one'] / size['two']:.2f}"]
        for size in scaling.sizes
    ]
    costs = [[title, cell(times, key)] for title, key in WRAPPER_ROWS]
    return [
        table("Several workers", ["", "Without, ms", "With, ms", "Speed-up", "Target", ""], goals),
        table("W8 by size", ["Rows", "One worker, ms", "Two, ms", "Speed-up"], sizes),
        table("The wrapper's cost", ["", "ms"], costs),
    ]


def verdict(results: Results) -> str:
    if results.disagreements:
        return "**Answers differ:**\n\n" + "".join(f"- {line}\n" for line in results.disagreements)
    return "All answers agree.\n" if len(results.warm) > 1 else "No peer checked the answers.\n"


def markdown(results: Results) -> str:
    size = number(results.json_bytes / 1e6)
    sections = [
        f"{results.events:,} events, {size} MB of JSON, on {results.machine}.\n",
        verdict(results),
        across_engines("Warm latency, ms", results, "latency_ms"),
    ]
    if results.ratios():
        sections.append(targets(results))
    sections += [
        across_engines("CPU a query, ms", results, "cpu_ms"),
        across_engines("Peak private memory, MB", results, "memory_bytes", 1e6),
        across_figures("PolyGobble's work, warm", results.warm[OURS], WARM_COLUMNS),
    ]
    if results.cold:
        title = f"PolyGobble with an empty cache, {DELAY_SECONDS * 1000:g} ms from the store"
        sections.append(across_figures(title, results.cold, COLD_COLUMNS))
    if results.workers:
        sections += several_workers(results.workers)
    if results.ingest:
        sections.append(ingest_rates(results.ingest))
    if results.advice:
        sections.append(advice_effects(results.advice))
    return "\n".join([*sections, loads(results)])
