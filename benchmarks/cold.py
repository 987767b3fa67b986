"""PolyGobble with an empty cache, against MinIO behind a delay like S3's."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.engines import polygobble
from benchmarks.engines.engine import Figures
from benchmarks.events import Events
from benchmarks.instance import running_instance
from benchmarks.measure import say
from benchmarks.workload import Query
from harness.minio import Minio, running_minio
from harness.proxy import running_proxy

DELAY_SECONDS = 0.03
CACHE = "cold-cache"


def copy_to_bucket(store: Path, minio: Minio) -> str:
    bucket = minio.create_bucket()
    for file in filter(Path.is_file, store.rglob("*")):
        minio.request("PUT", f"/{bucket}/{file.relative_to(store)}", body=file.read_bytes())
    return f"s3://{bucket}"


def measure_cold(events: Events, queries: list[Query]) -> dict[str, Figures]:
    """Restarts the instance for each query, so that nothing is cached in memory either."""
    folder = events.folder / polygobble.FOLDER
    trace_id = next(events.trace_ids())
    results = {}

    with (
        tempfile.TemporaryDirectory(dir=events.folder) as scratch,
        running_minio(Path(scratch)) as minio,
        running_proxy(minio.port, DELAY_SECONDS) as proxy,
    ):
        store = copy_to_bucket(folder / "store", minio)
        variables = minio.environment(proxy.server_port)
        for query in queries:
            shutil.rmtree(folder / CACHE, ignore_errors=True)
            with running_instance(folder, store, CACHE, variables) as instance:
                engine = polygobble.PolyGobble(instance)
                with engine.connection:
                    results[query.name] = engine.explain(query, trace_id)
            say(f"PolyGobble, cold: {query.name} {results[query.name]['latency_ms']:.1f} ms")
    return results
