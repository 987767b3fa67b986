"""A plain PostgreSQL table with five B-trees and a GIN index, on a server of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.engines.engine import Figures
from benchmarks.engines.postgres_client import PostgresClient
from benchmarks.events import Events
from benchmarks.instance import connect, role_processes, running_instance
from benchmarks.processes import Groups
from benchmarks.workload import Query
from harness.instance import Instance

FOLDER = "heap"

TABLES = """
    CREATE TABLE logs (
        event_time timestamptz, service_name text COLLATE "C", severity text COLLATE "C",
        status_code bigint, trace_id text COLLATE "C", span_id text, duration_ms float8,
        endpoint text COLLATE "C", host text COLLATE "C", user_id bigint, message text,
        attributes jsonb);
    CREATE TEMPORARY TABLE arrived (event jsonb)
"""

# Control characters as quote and delimiter make each line one field, backslashes and all.
COPY = r"COPY arrived FROM STDIN (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')"

UNPACK = """
    INSERT INTO logs
    SELECT fields.* FROM arrived, jsonb_populate_record(
        NULL::logs, event || jsonb_build_object('event_time', event -> 'timestamp')) AS fields;
    TRUNCATE arrived
"""

INDEXES = [
    "(event_time)",
    "(trace_id)",
    "(service_name, event_time)",
    "(status_code, event_time)",
    "(duration_ms)",
    "USING gin (attributes jsonb_path_ops)",
]

# The spelling that the GIN index can serve.
SPARSE_KEY = (
    "raw -> 'attributes' ->> 'billing_40' = 'orders-77'",
    """attributes @> '{"billing_40": "orders-77"}'""",
)


class Heap(PostgresClient):
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.connection = connect(instance, admin=True)
        self.connection.execute("CREATE SCHEMA IF NOT EXISTS heap; SET search_path = heap")
        self.connection.execute("SET work_mem = '256MB'; SET maintenance_work_mem = '1GB'")

    def spell(self, query: Query) -> str:
        return query.sql.replace(*SPARSE_KEY)

    def load(self, events: Events) -> None:
        self.connection.execute(TABLES)
        for batch in events.batches():
            with self.connection.cursor().copy(COPY) as copy:
                copy.write(batch)
            self.connection.execute(UNPACK)

        for index in INDEXES:
            self.connection.execute(f"CREATE INDEX ON logs {index}")
        self.connection.execute("VACUUM ANALYZE logs")
        self.connection.execute("CHECKPOINT")

    def storage(self) -> Figures:
        return self.figures("SELECT pg_total_relation_size('logs') AS stored_bytes")

    def processes(self) -> Groups:
        return {"postgres": role_processes(self.instance)["postgres"]}


@contextmanager
def start(events: Events) -> Iterator[Heap]:
    with running_instance(events.folder / FOLDER) as instance:
        engine = Heap(instance)
        with engine.connection:
            yield engine
