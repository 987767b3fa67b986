"""Warm latencies as an SVG chart: a row for each query and a dot for each engine."""

import math
from html import escape

from benchmarks.measure import OURS, TITLES
from benchmarks.report import label, number
from benchmarks.results import Results

COLOURS = {OURS: "#0072b2", "clickhouse": "#e69f00", "duckdb": "#009e73", "heap": "#999999"}
WIDTH = 860
LEFT = 220
RIGHT = 40
TOP = 70
ROW_HEIGHT = 30


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="#e4e4e4"/>'


def dot(x: float, y: float, engine: str) -> str:
    radius = 7 if engine == OURS else 5
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="{radius}" fill="{COLOURS[engine]}"/>'


def svg(results: Results) -> str:
    times = [one["latency_ms"] for queries in results.warm.values() for one in queries.values()]
    lowest = math.floor(math.log10(min(times)))
    highest = math.floor(math.log10(max(times))) + 1
    bottom = TOP + ROW_HEIGHT * len(results.warm[OURS])

    def x_of(milliseconds: float) -> float:
        share = (math.log10(milliseconds) - lowest) / (highest - lowest)
        return LEFT + share * (WIDTH - LEFT - RIGHT)

    shapes = [
        text(20, 22, f"Warm latency on {results.events:,} events (log scale; left is faster)")
    ]
    for place, engine in enumerate(results.warm):
        x = LEFT + 120.0 * place
        shapes += [dot(x, 50, engine), text(x + 12, 50, TITLES[engine])]

    for power in range(lowest, highest + 1):
        x = x_of(10.0**power)
        shapes += [
            line(x, TOP, x, bottom),
            text(x, bottom + 14, f"{number(10**power)} ms", "middle"),
        ]

    for row, name in enumerate(results.warm[OURS]):
        y = TOP + ROW_HEIGHT * (row + 0.5)
        shapes += [text(20, y, label(name)), line(LEFT, y, WIDTH - RIGHT, y)]
        for engine, queries in results.warm.items():
            shapes.append(dot(x_of(queries[name]["latency_ms"]), y, engine))

    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 34}" '
        'font-family="sans-serif" font-size="13">'
    )
    return "\n".join(
        [opening, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>\n"]
    )
