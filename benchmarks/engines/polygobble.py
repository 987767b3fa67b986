"""PolyGobble: loaded over HTTP, and queried as any PostgreSQL client would."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from benchmarks.engines.engine import Figures
from benchmarks.engines.postgres_client import PostgresClient, parameters_of
from benchmarks.events import Events
from benchmarks.instance import connect, role_processes, running_instance
from benchmarks.processes import Groups
from benchmarks.workload import Query
from harness.instance import Instance, Reply

FOLDER = "polygobble"

SEGMENTS = """
    SELECT sum(bytes + synopsis_bytes) AS stored_bytes,
           sum(synopsis_bytes) AS synopsis_bytes,
           avg(extract(epoch FROM published_at - created_at)) AS seal_seconds
    FROM gobble.segments WHERE dataset = 'logs' AND state = 'PUBLISHED'
"""

# The hot tail is empty by now, but its table keeps the space.
CATALOG = """
    SELECT sum(pg_total_relation_size(oid)) AS catalog_bytes FROM pg_class
    WHERE relnamespace = 'gobble'::regnamespace AND relkind = 'r' AND relname <> 'batch'
"""


def checked(reply: Reply) -> Reply:
    if reply.status != 200:
        raise RuntimeError(f"the gateway replied {reply.status}: {reply.body.decode()}")
    return reply


class PolyGobble(PostgresClient):
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.connection = connect(instance)

    def set_policy(self, changes: Mapping[str, object]) -> None:
        self.connection.execute("SELECT gobble.set_policy('logs', $1)", [json.dumps(changes)])

    def send(self, batch: bytes) -> None:
        outcome = checked(self.instance.post_events("logs", batch)).json()
        if outcome["rejected"]:
            raise RuntimeError(f"events were rejected: {outcome['errors']}")

    def load(self, events: Events) -> None:
        for batch in events.batches():
            self.send(batch)
        self.instance.seal("logs")

    def storage(self) -> Figures:
        store = self.instance.folder.with_name("store")
        objects = sum(path.is_file() for path in store.rglob("*"))
        with connect(self.instance, admin=True) as administrator:
            catalog = self.figures(CATALOG, administrator)
        return self.figures(SEGMENTS) | catalog | {"objects": objects}

    def explain(self, query: Query, trace_id: str) -> Figures:
        """The scan's own figures, and `latency_ms` of the run that gave them."""
        started = time.perf_counter()
        scan = self.instance.explain(query.sql, parameters_of(query, trace_id), self.connection)
        return {
            "latency_ms": (time.perf_counter() - started) * 1000,
            "segments": scan["Segments Total"],
            "segments_opened": scan["Segments Opened"],
            "blocks": scan["Row Groups Total"],
            "blocks_opened": scan["Row Groups Opened"],
            "logical_bytes": scan["Logical Bytes"],
            "bytes_read": scan["Bytes Read"],
            "requests": scan["Object Requests"],
        }

    def details(self, query: Query, trace_ids: list[str]) -> Figures:
        figures = self.explain(query, trace_ids.pop()) | super().details(query, trace_ids)
        del figures["latency_ms"]

        parameters = parameters_of(query, trace_ids.pop()) or []
        started = time.perf_counter()
        checked(self.instance.post_sql(query.sql, parameters))
        return figures | {"http_ms": (time.perf_counter() - started) * 1000}

    def processes(self) -> Groups:
        return role_processes(self.instance)


@contextmanager
def start(events: Events) -> Iterator[PolyGobble]:
    with running_instance(events.folder / FOLDER) as instance:
        engine = PolyGobble(instance)
        with engine.connection:
            yield engine
