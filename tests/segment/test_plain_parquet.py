"""A sealed segment is plain Parquet: pyarrow and DuckDB read it with no help from us."""

import ctypes
import json
import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.paths import TOOLS

START = datetime(2026, 1, 1, tzinfo=UTC)
BLOCK_ROWS = 16384
COUNT = BLOCK_ROWS + 3000


def event_time(number):
    return START + timedelta(microseconds=1001 * number)


def draw_event(draw, number):
    """Has fields for every encoding, each with and without nulls, and some for the residual."""
    event = {
        "timestamp": event_time(number).isoformat(timespec="microseconds"),
        "level": draw.choice(["info", "warn", "échec"]),
        "Level": "constant",
        "residual": number % 700,
        "token": f"{draw.getrandbits(64):016x}",
        "text": f"{draw.choice(['shipped the order', 'no such user'])} {draw.randrange(10**9)}",
        "wide": draw.randint(-(2**63), 2**63 - 1),
        "price": draw.randrange(100, 5000) / 100,
        "ratio": draw.uniform(1, 2),
        "ok": draw.random() < 0.5,
        "net": {"port": draw.choice([80, 443, "unknown", None, 8080, 8443])},
        "net.port": draw.randrange(3),
        "tags": [number % 3, "é"],
        "rare": {f"k{draw.randrange(3000)}/": draw.choice([1, "a\n", True, {}, None])},
    }
    for key in ("level", "token", "text", "wide", "ratio", "ok"):
        if draw.random() < 0.7:
            event[f"some_{key}"] = event[key]
        if number < 2000:
            event[f"early_{key}"] = event[key]
    if number % 5 == 0:
        del event["rare"], event["net"]
    return event


@pytest.fixture(scope="module")
def events():
    draw = random.Random(1)
    return [draw_event(draw, number) for number in range(COUNT)]


@pytest.fixture(scope="module")
def segment(instance, events):
    instance.ingest("plain_parquet", events)
    instance.seal("plain_parquet")
    uri = instance.value(
        "SELECT object_uri FROM gobble.segments"
        " WHERE dataset = 'plain_parquet' AND state = 'PUBLISHED'"
    )
    return Path(uri.removeprefix("file://"))


def properties(segment):
    return {
        key.decode(): value.decode() for key, value in pq.read_metadata(segment).metadata.items()
    }


def leaves(value, path=""):
    if not isinstance(value, dict) or not value:
        return {path: value}
    found = {}
    for key, member in value.items():
        found |= leaves(member, f"{path}/{key.replace('~', '~0').replace('/', '~1')}")
    return found


def stored_leaves(row, columns):
    """Follows docs/formats.md, but leaves out a field that only spells the time."""
    found = {path: json.loads(text) for path, text in row["residual"]}
    for name, column in columns.items():
        if row[name] is not None and column["kind"] != "time_style":
            assert column["path"] not in found
            found[column["path"]] = json.loads(row[name]) if column["kind"] == "json" else row[name]
    return found


def assert_holds(table, events, columns):
    table.validate(full=True)
    times = table["event_time"]
    assert times.equals(pa.chunked_array([[event_time(i) for i in range(COUNT)]], times.type))

    rows = table.drop_columns(["event_time", "ingest_time"]).to_pylist()
    assert len({row["event_id"] for row in rows}) == COUNT

    for row, event in zip(rows, events, strict=True):
        expected = leaves(event)
        del expected["/timestamp"]
        assert stored_leaves(row, columns) == expected


def test_pyarrow_reads_every_value(segment, events):
    columns = json.loads(properties(segment)["gobble.columns"])
    assert_holds(pq.read_table(segment), events, columns)


def run_duckdb(sql):
    library = ctypes.CDLL(str(TOOLS.parent / "lib/libduckdb.so"))
    database, connection = ctypes.c_void_p(), ctypes.c_void_p()
    assert library.duckdb_open(None, ctypes.byref(database)) == 0
    try:
        assert library.duckdb_connect(database, ctypes.byref(connection)) == 0
        settings = "SET autoinstall_known_extensions = false; "
        assert library.duckdb_query(connection, (settings + sql).encode(), None) == 0, sql
    finally:
        library.duckdb_disconnect(ctypes.byref(connection))
        library.duckdb_close(ctypes.byref(database))


def test_duckdb_reads_every_value(segment, events, tmp_path):
    copy = tmp_path / "copy.parquet"
    run_duckdb(f"COPY (SELECT * FROM read_parquet('{segment}')) TO '{copy}'")
    assert_holds(pq.read_table(copy), events, json.loads(properties(segment)["gobble.columns"]))


def test_those_values_take_every_encoding(segment):
    metadata = pq.read_metadata(segment)
    assert [metadata.row_group(i).num_rows for i in range(2)] == [BLOCK_ROWS, COUNT - BLOCK_ROWS]

    chunks = [metadata.row_group(0).column(i) for i in range(metadata.num_columns)]
    assert {chunk.compression for chunk in chunks} == {"ZSTD"}
    assert {chunk.encodings[-1] for chunk in chunks} == {
        "PLAIN",
        "RLE_DICTIONARY",
        "DELTA_BINARY_PACKED",
        "DELTA_LENGTH_BYTE_ARRAY",
    }


def test_columns_have_readable_names_that_differ_in_more_than_case(segment):
    schema = pq.read_schema(segment)
    assert len({name.casefold() for name in schema.names}) == len(schema.names)
    assert schema.names[:3] == ["event_time", "event_id", "ingest_time"]
    assert str(schema.field("event_time").type) == "timestamp[us, tz=UTC]"
    assert int(schema.field("price").metadata[b"PARQUET:field_id"]) > 0

    columns = json.loads(properties(segment)["gobble.columns"])
    names = {column["path"]: name for name, column in columns.items()}
    assert (names["/net/port"], names["/net.port"]) == ("net.port", "net.port_2")
    assert (names["/Level"], names["/level"]) == ("Level", "level_2")
    assert names["/residual"] == "residual_2"
    assert names["/timestamp"] == "timestamp:style"


def test_a_scale_column_exists_only_where_doubles_need_one(segment, events):
    table = pq.read_table(segment)
    assert "price:scale" not in table.column_names

    for event, scale in zip(events, table["ratio:scale"].to_pylist(), strict=True):
        digits = Decimal(repr(event["ratio"])).as_tuple()
        assert scale == (-digits.exponent if len(digits.digits) > 15 else None)


@pytest.mark.parametrize("name", ["some_level", "some_token", "some_wide", "some_ratio", "some_ok"])
def test_statistics_bound_each_chunk(segment, events, name):
    metadata = pq.read_metadata(segment)
    statistics = metadata.row_group(0).column(metadata.schema.names.index(name)).statistics

    values = [event[name] for event in events[:BLOCK_ROWS] if name in event]
    assert (statistics.min, statistics.max) == (min(values), max(values))
    assert statistics.null_count == BLOCK_ROWS - len(values)


def test_the_footer_names_the_segment_and_its_index(segment):
    found = properties(segment)
    assert found["gobble.format"] == "1"
    assert (found["gobble.tenant"], found["gobble.dataset"]) == ("main", "plain_parquet")

    index = json.loads(found["gobble.index"])
    content = segment.read_bytes()
    footer_start = len(content) - 8 - pq.read_metadata(segment).serialized_size
    assert content[index["offset"] :].startswith(b"GBSI")
    assert index["offset"] + index["length"] == footer_start
