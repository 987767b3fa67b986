"""Parquet files as pyarrow writes them."""

import io
import math
import uuid
from datetime import date, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from loading import COMPRESSORS, rejections

INSTANT = 1767225600_250000


def parquet(table, **options):
    out = io.BytesIO()
    pq.write_table(pa.table(table), out, **options)
    return out.getvalue()


def test_each_type_keeps_its_value(loader):
    identifier = uuid.UUID(int=12345)
    wide = Decimal("1234567890123456789012345678.0123456780")
    columns = {
        "flag": (pa.bool_(), True, True),
        "small": (pa.int8(), -128, -128),
        "big": (pa.int64(), 9007199254740995, 9007199254740995),
        "unsigned": (pa.uint64(), 2**64 - 1, 2**64 - 1),
        "single": (pa.float32(), 1.1, Decimal("1.1")),
        "double": (pa.float64(), 0.1 + 0.2, Decimal("0.30000000000000004")),
        "large": (pa.float64(), 1e22, 10**22),
        "wide": (pa.decimal128(38, 10), wide, wide),
        "share": (pa.decimal128(2, 2), Decimal("-0.50"), Decimal("-0.50")),
        "text": (pa.string(), 'né "q"\n', 'né "q"\n'),
        "zip": (pa.dictionary(pa.int8(), pa.string()), "01234", "01234"),
        "bytes": (pa.binary(), b"\xff\0a", "/wBh"),
        "fixed": (pa.binary(1), b"a", "YQ=="),
        "day": (pa.date32(), date(2026, 1, 2), "2026-01-02"),
        "hour": (pa.time64("us"), time(1, 2, 3), "01:02:03"),
        "nanos": (pa.timestamp("ns"), INSTANT * 1000 + 7, "2026-01-01T00:00:00.250000007"),
        "zoned": (pa.timestamp("ms", "Asia/Tokyo"), INSTANT // 1000, "2026-01-01T00:00:00.25Z"),
        "uuid": (pa.uuid(), identifier.bytes, str(identifier)),
        "json": (pa.json_(), '{\n"a": [1.50]}', {"a": [Decimal("1.50")]}),
        "nothing": (pa.null(), None, None),
    }
    table = {name: pa.array([value, None], kind) for name, (kind, value, _) in columns.items()}
    loader.load("t.parquet", parquet(table))

    assert loader.events() == [
        {name: expected for name, (_, _, expected) in columns.items()},
        dict.fromkeys(columns),
    ]
    assert loader.select("raw->>'share'") == ["-0.50", None]


def test_nested_values_keep_their_shape(loader):
    item = pa.struct(
        [("sku", pa.string()), ("price", pa.decimal128(5, 2)), ("tags", pa.list_(pa.int8()))]
    )
    kind = pa.struct([("items", pa.list_(item)), ("grid", pa.list_(pa.list_(pa.int8(), 2)))])
    orders = [
        {
            "items": [{"sku": "a", "price": Decimal("1.50"), "tags": [1, None]}, None],
            "grid": [[1, 2]],
        },
        {"items": [], "grid": None},
        None,
    ]
    labels = pa.array([[(1, b"a"), (2, None)], [], None], pa.map_(pa.int32(), pa.binary()))
    loader.load("t.parquet", parquet({"order": pa.array(orders, kind), "labels": labels}))

    assert [event["order"] for event in loader.events()] == orders
    assert [event["labels"] for event in loader.events()] == [{"1": "YQ==", "2": None}, {}, None]


@pytest.mark.parametrize("options", [{}, {"use_deprecated_int96_timestamps": True}])
@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_timestamp_column_gives_the_time_whatever_the_local_zone(
    loader, monkeypatch, zone, options
):
    monkeypatch.setitem(loader.instance.environment, "TZ", "Asia/Kolkata")
    column = pa.array([INSTANT], pa.timestamp("us", zone))
    loader.load("t.parquet", parquet({"timestamp": column}, **options))
    assert loader.times() == ["2026-01-01 00:00:00.25"]


def test_what_json_cannot_hold_is_kept_and_warned_of(loader):
    ratios = [math.nan, -math.nan, math.inf, -math.inf]
    done = loader.load("t.parquet", parquet({"ratio": ratios, "m": ["a\0b"] * 4}))
    assert loader.select("raw->'ratio'") == ["NaN", "NaN", "Infinity", "-Infinity"]
    assert loader.select("m") == ["a\ufffdb"] * 4
    assert "NaN or Infinity" in done.stderr and "U+FFFD" in done.stderr


def test_names_are_kept_as_they_are(loader):
    inner = {"a": 1, "A": 2, "": 3}
    event = {"host": "a", "Host": "b", "Host_1": "c", "": "d", "raw": "e", "x'); --\"": "f"}
    event |= {"net.port": 1, "net": {"port": 2}, "list": [{"only": [inner]}], "inner": inner}
    loader.load("t [*]'.parquet", parquet(pa.Table.from_pylist([event])))
    assert loader.events() == [event]


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_rows_keep_their_order_from_files_and_pipes(loader, ending):
    data = COMPRESSORS[ending](parquet({"n": range(20_000)}, row_group_size=3000))
    loader.load(f"rows{ending}", data)
    loader.run(stdin=data)
    assert loader.select("n") == [*range(20_000)] * 2


def test_a_file_without_rows_stores_nothing(loader):
    assert "Stored 0" in loader.load("t.parquet", parquet({"n": pa.array([], pa.int8())})).stdout


def test_a_line_that_starts_like_parquet_is_text(loader):
    loader.load("app.log", "PAR1 2026-01-01T00:00:00Z up\n")
    assert loader.times() == ["2026-01-01 00:00:00"]


def test_a_row_past_the_limit_is_rejected_alone(loader):
    table = {"n": [1, 2, 3, 4], "m": ["a", "x" * 5000, "b", "c"], "l": [[], [], [7] * 5000, []]}
    done = loader.load("t.parquet", parquet(table), "--max-event-size=1000", check=False)
    assert loader.select("n") == [1, 4]
    assert list(rejections(done)) == [2, 3] and "limit of 1000 bytes" in rejections(done)[3]


def nested(depth):
    value = 1
    for _ in range(depth):
        value = {"a": value}
    return value


def test_nesting_up_to_the_limit_is_kept(loader):
    loader.load("t.parquet", parquet({"a": [nested(127)]}, store_schema=False))
    assert loader.events() == [nested(128)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (parquet({"n": range(1000)})[:-20], "cannot read it as Parquet"),
        (parquet({"d": pa.array([1], pa.decimal256(50, 2))}), '"d" is a decimal of more than 38'),
        (parquet({"a": [nested(128)]}, store_schema=False), "deeper than the limit of 128"),
        (parquet({f"c{i}": [1] for i in range(4097)}), "limit of 4096 columns"),
        (b"PAR1" + b"\xff" * 50 + parquet({"n": range(1000)})[54:], "cannot read it as Parquet"),
        (b"n\n1\n", "cannot read it as Parquet"),
    ],
    ids=["cut off", "wide decimal", "deep", "wide", "damaged", "not Parquet"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(loader, content, reason):
    done = loader.load("t.parquet", content, "--input-format=parquet", check=False)
    assert done.returncode == 1 and reason in done.stderr and "/proc" not in done.stderr
    assert loader.events() == []
