"""MessagePack bodies, made by the format's own Python library."""

import json
import struct
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgpack import ExtType, Timestamp, packb

MSGPACK = {"Content-Type": "application/msgpack"}

TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats(-1e15, 1e15) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
)


def event_time(seconds, nanoseconds=0):
    return ExtType(0, struct.pack(">II", seconds, nanoseconds))


def send(instance, dataset, *records, **options):
    body = b"".join(packb(record, **options) for record in records)
    reply = instance.post_events(dataset, body, MSGPACK)
    assert reply.status == 200, reply.body
    return reply.json()


def raws(instance, dataset):
    rows = instance.query(f"SELECT raw::text FROM {dataset} ORDER BY event_id")
    return [json.loads(text, parse_float=Decimal) for (text,) in rows]


def test_every_value_is_stored_as_its_json_would_be(instance, dataset):
    edges = [sign * (2**bits + near) for bits in range(63) for near in (-1, 0) for sign in (1, -1)]
    sized = [
        value
        for size in (15, 16, 31, 32, 255, 256, 65535, 65536)
        for value in ("x" * size, [None] * size, dict.fromkeys(map(str, range(size)), True))
    ]
    values = [*edges, 2**64 - 1, -(2**63), 1.5e300, 5e-324, *sized]

    @settings(max_examples=100, derandomize=True, database=None, deadline=None)
    @given(VALUES)
    def collect(value):
        values.append(value)

    collect()
    records = [{"v": [value]} for value in values]
    send(instance, dataset, *records)
    assert raws(instance, dataset) == json.loads(json.dumps(records), parse_float=Decimal)


def test_what_json_lacks_is_kept_as_near_as_can_be(instance, dataset):
    record = {
        "binary": "né".encode(),
        "broken": b"a\xffb",
        "single": 1.5,
        "odd": [float("nan"), float("-inf")],
        "extension": ExtType(7, b"\x01\xab"),
        "times": [Timestamp(5), Timestamp(5, 7), Timestamp(-5, 250_000_000), event_time(5, 7)],
        1: "a",
        None: "b",
    }
    assert send(instance, dataset, record, use_single_float=True)["warnings"]
    assert raws(instance, dataset) == [
        {
            "binary": "né",
            "broken": "a\ufffdb",
            "single": 1.5,
            "odd": ["NaN", "-Infinity"],
            "extension": "01ab",
            "times": [5, Decimal("5.000000007"), -4.75, Decimal("5.000000007")],
            "1": "a",
            "null": "b",
        }
    ]


def test_fluent_bits_metadata_and_groups_are_kept(instance, dataset):
    resource = {"resource": {"attributes": {"service.name": "cart" * 100}}}
    reply = send(
        instance,
        dataset,
        [[event_time(2**32 - 1), {"schema": "otlp"}], resource],
        [[event_time(10), {"otlp": {"severity_text": "WARN"}}], {"n": 1}],
        *[[[event_time(11), {}], {}]] * 100,
        [[event_time(2**32 - 2), {}], {}],
        [12, {"n": 3}],
    )
    assert reply["accepted"] == 102
    metadata = {"otlp": {"severity_text": "WARN"}}
    assert raws(instance, dataset) == [
        {"date": 10, "n": 1, "fluent_group": resource, "fluent_metadata": metadata},
        *[{"date": 11, "fluent_group": resource}] * 100,
        {"date": 12, "n": 3},
    ]


def test_a_record_nested_past_the_limit_is_rejected_alone(instance, dataset):
    deep = packb({"v": None})[:-1] + b"\x91" * 200 + b"\xc0"
    reply = instance.post_events(dataset, packb({"n": 1}) + deep + packb({"n": 3}), MSGPACK).json()
    assert (reply["accepted"], [error["line"] for error in reply["errors"]]) == (2, [2])


@pytest.mark.parametrize(
    ("second", "status", "reason"),
    [
        (packb({"message": "cut off"})[:-2], 400, "record 2: invalid MessagePack: it is cut off"),
        (b"\xdf\xff\xff\xff\xff", 400, "cut off"),
        (b"\xc1", 400, "damaged"),
        (b'{"n": 2}', 400, "neither a map nor"),
        (packb([1, "text"]), 400, "not followed by a map"),
        (packb({(1,): 2}), 400, "a key is an array"),
        (b"\x81\xa1v" + b"\x91" * 100_000, 400, "nested too deep"),
        (packb([-1, {"v": "x" * 2**20}]) + packb([1, {}]) * 100_000, 413, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_whole(instance, dataset, second, status, reason):
    reply = instance.post_events(dataset, packb({"n": 1}) + second, MSGPACK)
    assert reply.status == status and reason in reply.json()["error"]
    assert instance.value("SELECT to_regclass(%s)", [dataset]) is None
