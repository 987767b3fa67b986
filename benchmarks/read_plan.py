"""What a plan that prunes nothing adds to reading one segment from a store with a delay."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import S3FileSystem

from benchmarks.cold import DELAY_SECONDS
from benchmarks.instance import running_instance
from harness.instance import Instance
from harness.minio import REGION, running_minio
from harness.plans import plan_of
from harness.proxy import running_proxy
from polygobble import Plan

TARGET = 1.10
TRIAL_EVENTS = 50_000
MIB = 1 << 20


def add_segment(instance: Instance, dataset: str, events: int) -> tuple[str, int]:
    """Its URI and its size."""
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("""SELECT gobble.set_policy(%s, '{"seal_after": "1 day"}')""", [dataset])
    instance.ingest(dataset, instance.run("generate", str(events)).stdout)
    instance.seal(dataset)
    query = "SELECT object_uri, bytes FROM gobble.segments WHERE dataset = %s"
    [(uri, size)] = instance.query(query, [dataset])
    return uri, size


def median_seconds(ways: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """The ways take turns, after a round that warms them."""
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(1 + repeats):
        for name, way in ways.items():
            started = time.perf_counter()
            way()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def measure(instance: Instance, mebibytes: float, repeats: int) -> float:
    _, trial_size = add_segment(instance, "trial", TRIAL_EVENTS)
    events = round(TRIAL_EVENTS * mebibytes * MIB / trial_size)
    uri, size = add_segment(instance, "logs", events)

    s3 = S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT_URL"], region=REGION)
    open_file = partial(s3.open_input_file, uri.removeprefix("s3://"))

    # Every way gives the same columns: all that the file and the table have in common.
    stored = pq.read_schema(open_file()).names
    columns = [name for name in plan_of(instance, "logs").schema.names if name in stored]

    def directly() -> pa.Table:
        with open_file() as file:
            return pq.ParquetFile(file, pre_buffer=True).read(columns)

    def downloaded() -> pa.Table:
        with open_file() as file:
            return pq.ParquetFile(pa.BufferReader(file.read_buffer())).read(columns)

    def plan(**options: Any) -> Plan:
        return plan_of(instance, "logs", columns, **options)

    planned = plan().to_table()
    if not planned.equals(directly().cast(planned.schema)):
        raise SystemExit("The plan gives other rows than the file.")

    signer = instance.report("key", "create", "--scope=read,presign")[0]["key"]
    ways = {
        "pyarrow on the file": directly,
        "the file in one request": downloaded,
        "the plan, then its ranges": lambda: plan().to_table(),
        "the same by presigned URLs": lambda: plan(key=signer, presign=True).to_table(),
        "the plan alone": plan,
    }
    seconds = median_seconds(ways, repeats)
    print(f"{size / MIB:.1f} MiB, {events:,} events, {len(columns)} columns")
    for name, taken in seconds.items():
        print(f"{name:<28}{taken * 1000:8.1f} ms")
    fastest = min(seconds["pyarrow on the file"], seconds["the file in one request"])
    return seconds["the plan, then its ranges"] / fastest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mebibytes", type=float, default=10, help="the segment's size")
    parser.add_argument("--repeats", type=int, default=21, help="timed runs of each way")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as scratch,
        running_minio(Path(scratch) / "minio") as minio,
        running_proxy(minio.port, DELAY_SECONDS) as proxy,
    ):
        variables = minio.environment(proxy.server_port)
        os.environ.update(variables, AWS_EC2_METADATA_DISABLED="true")
        store = f"s3://{minio.create_bucket()}"
        with running_instance(Path(scratch), store, environment=variables) as instance:
            ratio = measure(instance, options.mebibytes, options.repeats)

    print(f"Ratio {ratio:.2f}, against a target of at most {TARGET:.2f}.")
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
