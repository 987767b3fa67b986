"""A run's figures, and those that follow from them."""

import os
import re
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.engines.engine import Figures
from benchmarks.measure import OURS
from benchmarks.workers import Scaling

# Assumed prices, near AWS's for S3 Standard and general-purpose machines.
DOLLARS_PER_STORED_TB_MONTH = 23.0
DOLLARS_PER_REQUEST = 0.0004 / 1000
DOLLARS_PER_CPU_SECOND = 0.05 / 3600


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {models[0]}"


@dataclass
class Results:
    events: int
    json_bytes: int
    machine: str = field(default_factory=describe_machine)
    loads: dict[str, Figures] = field(default_factory=dict)  # by engine
    warm: dict[str, dict[str, Figures]] = field(default_factory=dict)  # by engine, then query
    cold: dict[str, Figures] = field(default_factory=dict)  # by query
    ingest: Figures = field(default_factory=dict)  # events a second, by kind of sender
    advice: dict[str, Figures] = field(default_factory=dict)  # by workload
    workers: Scaling | None = None
    disagreements: list[str] = field(default_factory=list)

    def add_load(self, engine: str, load: Figures) -> None:
        ratio = self.json_bytes / load["stored_bytes"]
        self.loads[engine] = load | {
            "events_per_second": self.events / load["seconds"],
            "bytes_per_second": self.json_bytes / load["seconds"],
            "bytes_per_event": load["stored_bytes"] / self.events,
            "compression_ratio": ratio,
            "dollars_per_tb_month": DOLLARS_PER_STORED_TB_MONTH / ratio,
        }

    def add_costs(self) -> None:
        """What a million runs of each query cost. A cold run is taken to need a warm one's CPU."""
        for name, warm in self.warm[OURS].items():
            cpu = warm["cpu_ms"] / 1000 * DOLLARS_PER_CPU_SECOND
            for figures in filter(None, [warm, self.cold.get(name)]):
                requests = figures["requests"] * DOLLARS_PER_REQUEST
                figures["dollars_per_million"] = 1e6 * (cpu + requests)

    def ratios(self) -> dict[str, float]:
        """Our warm latency over ClickHouse's, by query; empty if it did not run."""
        return {
            name: self.warm[OURS][name]["latency_ms"] / theirs["latency_ms"]
            for name, theirs in self.warm.get("clickhouse", {}).items()
        }

    def mean_ratio(self) -> float:
        return statistics.geometric_mean(self.ratios().values())
