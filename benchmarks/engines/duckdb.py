"""DuckDB straight on PolyGobble's Parquet files, which shows what the synopses add."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_uint64, c_void_p

from benchmarks.answers import Answer
from benchmarks.engines import polygobble
from benchmarks.engines.engine import Engine, Figures
from benchmarks.engines.library import load_library
from benchmarks.events import Events
from benchmarks.workload import Query, respell
from harness.paths import ROOT

FOLDER = "duckdb"

SIGNATURES = {
    "duckdb_open": (c_int, c_char_p, c_void_p),
    "duckdb_connect": (c_int, c_void_p, c_void_p),
    "duckdb_disconnect": (None, c_void_p),
    "duckdb_close": (None, c_void_p),
    "duckdb_query": (c_int, c_void_p, c_char_p, c_void_p),
    "duckdb_result_error": (c_char_p, c_void_p),
    "duckdb_column_count": (c_uint64, c_void_p),
    "duckdb_column_name": (c_char_p, c_void_p, c_uint64),
    "duckdb_row_count": (c_uint64, c_void_p),
    "duckdb_value_varchar_internal": (c_char_p, c_void_p, c_uint64, c_uint64),
    "duckdb_destroy_result": (None, c_void_p),
}

# The words of a duckdb_result.
Result = c_void_p * 6

SETTINGS = """
    SET autoinstall_known_extensions = false;
    SET parquet_metadata_cache = true;
    SET TimeZone = 'UTC'
"""

DIALECT = {
    "'2026-12-24Z'": "'2026-12-24 00:00:00+00'",
    "::numeric": "",
    # With a time zone, DuckDB would go through ICU's calendar and be several times slower.
    "'hour', event_time": "'hour', make_timestamp(epoch_us(event_time))",
    "raw -> 'attributes' ->> 'billing_40'": "residual['/attributes/billing_40']",
    "'orders-77'": """'"orders-77"'""",
}


class DuckDB(Engine):
    def __init__(self, files: list[str]) -> None:
        self.library = load_library(ROOT / ".deps/env/lib/libduckdb.so", SIGNATURES)
        self.database = c_void_p()
        self.connection = c_void_p()
        self.library.duckdb_open(None, byref(self.database))
        self.library.duckdb_connect(self.database, byref(self.connection))

        quoted = ", ".join("'{}'".format(file.replace("'", "''")) for file in files)
        view = f"CREATE VIEW logs AS FROM read_parquet([{quoted}], union_by_name = true)"
        with self.result_of(f"{SETTINGS}; {view}"):
            pass

    @contextmanager
    def result_of(self, sql: str) -> Iterator[ctypes.Array[c_void_p]]:
        result = Result()
        try:
            if self.library.duckdb_query(self.connection, sql.encode(), result) != 0:
                raise RuntimeError(self.library.duckdb_result_error(result).decode())
            yield result
        finally:
            self.library.duckdb_destroy_result(result)

    def load(self, events: Events) -> None:
        """The files are PolyGobble's."""

    def storage(self) -> Figures:
        return {}

    def execute(self, query: Query, trace_id: str) -> None:
        with self.result_of(respell(query, trace_id, DIALECT)):
            pass

    def answer(self, query: Query, trace_id: str) -> Answer:
        as_text = f"SELECT COLUMNS(*)::VARCHAR FROM ({respell(query, trace_id, DIALECT)})"
        with self.result_of(as_text) as result:

            def text(row: int, column: int) -> str | None:
                value = self.library.duckdb_value_varchar_internal(result, column, row)
                return None if value is None else str(value.decode())

            columns = range(self.library.duckdb_column_count(result))
            rows = range(self.library.duckdb_row_count(result))
            return Answer(
                [self.library.duckdb_column_name(result, column).decode() for column in columns],
                [[text(row, column) for column in columns] for row in rows],
            )


@contextmanager
def start(events: Events) -> Iterator[DuckDB]:
    with polygobble.start(events) as ours:
        published = "SELECT object_uri FROM gobble.segments WHERE state = 'PUBLISHED'"
        files = [uri for (uri,) in ours.connection.execute(f"{published} ORDER BY min_time")]

    engine = DuckDB(files)
    try:
        yield engine
    finally:
        engine.library.duckdb_disconnect(byref(engine.connection))
        engine.library.duckdb_close(byref(engine.database))
