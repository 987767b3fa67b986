"""ClickHouse, embedded: the library in its makers' npm package `chdb`, through its C calls."""

import ctypes
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

from benchmarks.answers import Answer
from benchmarks.engines.engine import Engine, Figures
from benchmarks.engines.library import load_library
from benchmarks.events import Events
from benchmarks.workload import Query, respell
from harness.paths import ROOT

FOLDER = "clickhouse"
PACKAGE = "chdb@3.4.0"

SIGNATURES = {
    "chdb_connect": (POINTER(c_void_p), c_int, POINTER(c_char_p)),
    "chdb_close_conn": (None, POINTER(c_void_p)),
    "chdb_query": (c_void_p, c_void_p, c_char_p, c_char_p),
    "chdb_result_error": (c_char_p, c_void_p),
    "chdb_result_buffer": (c_void_p, c_void_p),
    "chdb_result_length": (c_size_t, c_void_p),
    "chdb_destroy_query_result": (None, c_void_p),
}

SETTINGS = """
    SET use_query_condition_cache = 0, use_query_cache = 0, async_insert = 0,
        date_time_input_format = 'best_effort'
"""

TABLE = """
    CREATE TABLE logs (
        timestamp DateTime64(6, 'UTC') CODEC(Delta, ZSTD(1)),
        service_name LowCardinality(String) CODEC(ZSTD(1)),
        severity LowCardinality(String) CODEC(ZSTD(1)),
        status_code UInt16 CODEC(ZSTD(1)),
        trace_id String CODEC(ZSTD(1)),
        span_id String CODEC(ZSTD(1)),
        duration_ms Float64 CODEC(ZSTD(1)),
        endpoint LowCardinality(String) CODEC(ZSTD(1)),
        host LowCardinality(String) CODEC(ZSTD(1)),
        user_id UInt32 CODEC(ZSTD(1)),
        message String CODEC(ZSTD(1)),
        attributes Map(LowCardinality(String), String) CODEC(ZSTD(1)),
        INDEX by_trace trace_id TYPE bloom_filter(0.001) GRANULARITY 1,
        INDEX by_status status_code TYPE minmax GRANULARITY 1,
        INDEX by_duration duration_ms TYPE minmax GRANULARITY 1,
        INDEX by_message message TYPE ngrambf_v1(4, 32768, 3, 0) GRANULARITY 1,
        INDEX by_key mapKeys(attributes) TYPE bloom_filter(0.01) GRANULARITY 1,
        INDEX by_value mapValues(attributes) TYPE bloom_filter(0.01) GRANULARITY 1)
    ENGINE = MergeTree PARTITION BY toDate(timestamp) ORDER BY timestamp
    SETTINGS fsync_after_insert = 1, fsync_part_directory = 1
"""

DIALECT = {
    "event_time": "timestamp",
    "'2026-12-24Z'": "'2026-12-24 00:00:00'",
    "::numeric": "",
    "max(": "maxOrNull(",
    "raw -> 'attributes' ->> 'billing_40'": "attributes['billing_40']",
}


def installed_library() -> Path:
    folder = ROOT / ".deps" / PACKAGE
    library = folder / "node_modules/@chdb/lib-linux-x64-gnu/libchdb.so"
    if not library.exists():
        options = ["--no-save", "--no-package-lock", "--no-audit", "--ignore-scripts", "--silent"]
        subprocess.run(["npm", "install", "--prefix", str(folder), *options, PACKAGE], check=True)
    return library


class ClickHouse(Engine):
    def __init__(self, folder: Path) -> None:
        self.library = load_library(installed_library(), SIGNATURES)
        arguments = (c_char_p * 2)(b"clickhouse", b"--path=" + bytes(folder))
        self.connection = self.library.chdb_connect(len(arguments), arguments)
        if not self.connection:
            raise RuntimeError(f"ClickHouse cannot open {folder}")

        for statement in [SETTINGS, "CREATE DATABASE IF NOT EXISTS bench", "USE bench"]:
            self.run(statement.encode())

    def run(self, sql: bytes, output_format: bytes = b"TabSeparated") -> bytes:
        result = self.library.chdb_query(self.connection[0], sql, output_format)
        try:
            if error := self.library.chdb_result_error(result):
                raise RuntimeError(error.decode())
            length = self.library.chdb_result_length(result)
            return ctypes.string_at(self.library.chdb_result_buffer(result), length)
        finally:
            self.library.chdb_destroy_query_result(result)

    def load(self, events: Events) -> None:
        self.run(TABLE.encode())
        for batch in events.batches():
            self.run(b"INSERT INTO logs FORMAT JSONEachRow\n" + batch)
        self.run(b"OPTIMIZE TABLE logs FINAL SETTINGS optimize_skip_merged_partitions = 1")

    def storage(self) -> Figures:
        parts = b"SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND table = 'logs'"
        return {"stored_bytes": int(self.run(parts))}

    def execute(self, query: Query, trace_id: str) -> None:
        self.run(respell(query, trace_id, DIALECT).encode())

    def answer(self, query: Query, trace_id: str) -> Answer:
        sql = respell(query, trace_id, DIALECT).encode()
        lines = self.run(sql, b"JSONCompactEachRowWithNames").splitlines()
        names, *rows = [json.loads(line, parse_int=str, parse_float=str) for line in lines]
        return Answer([name.replace("timestamp", "event_time") for name in names], rows)


@contextmanager
def start(events: Events) -> Iterator[ClickHouse]:
    engine = ClickHouse(events.folder / FOLDER)
    try:
        yield engine
    finally:
        engine.library.chdb_close_conn(engine.connection)
