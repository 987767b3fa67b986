"""Checks that loading a file scales with its size, and that limits are enforced quickly."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.file_samples import WRITERS, generate, past_limits
from benchmarks.instance import running_instance
from benchmarks.processes import peak_memory
from benchmarks.scale_check import KEEP_HOT, Check, tell
from harness.instance import Instance

GROWTH = 10
TIME_RATIO_LIMIT = 12
MEMORY_RATIO_LIMIT = 1.25
REFUSAL_SECONDS = 1
ADDRESS_SPACE = 1 << 30


@dataclass
class Load:
    seconds: float
    memory: int
    output: str
    status: int


def load(instance: Instance, path: Path, address_space: int = resource.RLIM_INFINITY) -> Load:
    """Into a new dataset that is not sealed meanwhile."""
    instance.query("SELECT gobble.create_dataset('logs')")
    instance.query("SELECT gobble.set_policy('logs', %s)", [json.dumps(KEEP_HOT)])

    started = time.perf_counter()
    process = instance.spawn(
        *("ingest", "logs", path),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space)),
    )
    with peak_memory(lambda: {"load": [process.pid]}, 0.01) as peaks:
        output = process.communicate()[0].decode()
        seconds = time.perf_counter() - started

    instance.query("SELECT gobble.drop_dataset('logs')")
    return Load(seconds, peaks["load"], output, process.returncode)


def load_events(instance: Instance, name: str, lines: Path, count: int) -> Load:
    path = lines.with_name(name)
    WRITERS[name](lines, path)
    done = load(instance, path)
    path.unlink()
    if done.status != 0 or f"Stored {count} events" not in done.output:
        raise RuntimeError(f"{name} did not load: {done.output}")
    return done


def check_growth(instance: Instance, folder: Path, count: int, names: list[str]) -> Iterator[Check]:
    sources = {size: generate(folder / str(size), size) for size in (count, count * GROWTH)}
    for name in names:
        small, large = (load_events(instance, name, lines, size) for size, lines in sources.items())
        time_ratio, memory_ratio = large.seconds / small.seconds, large.memory / small.memory
        yield (
            time_ratio <= TIME_RATIO_LIMIT and memory_ratio <= MEMORY_RATIO_LIMIT,
            f"{name}: {small.seconds:.2f} to {large.seconds:.2f} s ({time_ratio:.1f} times), "
            f"{small.memory >> 20} to {large.memory >> 20} MiB ({memory_ratio:.2f} times)",
        )


def check_limits(instance: Instance, folder: Path) -> Iterator[Check]:
    for name, content in past_limits():
        path = folder / name
        path.write_bytes(content)
        done = load(instance, path, ADDRESS_SPACE)
        path.unlink()

        is_refused = done.status == 1 and "limit" in done.output.replace(str(path), "")
        outcome = "is refused" if is_refused else f"gives {done.status} and {done.output!r}"
        yield (
            is_refused and done.seconds <= REFUSAL_SECONDS,
            f"{name} {outcome} in {done.seconds:.2f} s",
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000, help="in the smaller file")
    parser.add_argument("--files", nargs="*", choices=WRITERS, default=list(WRITERS))
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home, running_instance(Path(home)) as instance:
        failures = tell(check_growth(instance, Path(home), options.events, options.files))
        failures += tell(check_limits(instance, Path(home)))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
