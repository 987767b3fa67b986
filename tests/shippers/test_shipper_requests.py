"""Requests as Fluent Bit, Fluentd and Vector make them, none of which is packaged to run here."""

import base64
import gzip
import json
import struct
from datetime import UTC, datetime

import pyarrow
import pytest
from msgpack import ExtType, packb

SECONDS = 1767225600
NEW_YEAR = datetime(2026, 1, 1, 0, 0, 0, 250_000, UTC)
EVENT_TIME = ExtType(0, struct.pack(">II", SECONDS, 250_000_000))
RECORDS = [
    {"log": 'né "1"\n', "kubernetes": {"pod": "a"}},
    {"log": "2", "kubernetes": {"pod": "b"}},
]

JSON, NDJSON = "application/json", "application/x-ndjson"


def as_json(before, between, after, **time):
    texts = (json.dumps(time | record, separators=(",", ":")) for record in RECORDS)
    return (before + between.join(texts) + after).encode()


def as_msgpack(wrap, **options):
    return b"".join(packb(wrap(record), **options) for record in RECORDS)


FLUENT_BIT = {"date": SECONDS + 0.25}
FLUENTD = {"@timestamp": "2026-01-01T09:00:00.250000000+09:00"}
VECTOR = {"timestamp": "2026-01-01T00:00:00.250Z"}

REQUESTS = {
    "fluent-bit": ("application/msgpack", as_msgpack(lambda record: [[EVENT_TIME, {}], record])),
    "fluent-bit-1": ("application/msgpack", as_msgpack(lambda record: [EVENT_TIME, record])),
    "fluent-bit-json": (JSON, as_json("[", ",", "]", **FLUENT_BIT)),
    "fluent-bit-json_stream": (JSON, as_json("", "", "", **FLUENT_BIT)),
    "fluent-bit-json_lines": (NDJSON, as_json("", "\n", "\n", **FLUENT_BIT)),
    "fluent-bit-iso8601": (JSON, as_json("[", ",", "]", date="2026-01-01T00:00:00.250000Z")),
    "fluent-bit-sql-time": (JSON, as_json("[", ",", "]", date="2026-01-01 00:00:00.250000")),
    "fluentd": (NDJSON, as_json("", "\n", "\n", **FLUENTD)),
    "fluentd-json_array": (JSON, as_json("[", "\n,", "\n]", **FLUENTD)),
    "fluentd-msgpack": ("application/x-msgpack", as_msgpack(lambda record: FLUENTD | record)),
    "vector": (JSON, as_json("[", ",", "]", **VECTOR)),
    "vector-newline_delimited": (NDJSON, as_json("", "\n", "", **VECTOR)),
}

COMPRESSIONS = {
    None: bytes,
    "gzip": gzip.compress,
    "zstd": lambda body: pyarrow.compress(body, "zstd", asbytes=True),
}


@pytest.mark.parametrize("shipper", REQUESTS)
def test_a_shippers_request_gives_its_records_at_their_time(instance, dataset, shipper):
    content_type, body = REQUESTS[shipper]
    basic = base64.b64encode(f"shipper:{instance.key}".encode()).decode()
    for encoding, compress in COMPRESSIONS.items():
        headers = {
            "Content-Type": content_type,
            "Content-Encoding": encoding,
            "Authorization": f"Basic {basic}",
        }
        reply = instance.post_events(dataset, compress(body), headers)
        assert reply.json() == {"accepted": 2, "rejected": 0, "errors": [], "warnings": []}

    stored = instance.query(f"""
        SELECT event_time, raw - '{{date, @timestamp, timestamp}}'::text[]
        FROM {dataset} ORDER BY event_id""")
    assert stored == [(NEW_YEAR, record) for record in RECORDS] * len(COMPRESSIONS)
