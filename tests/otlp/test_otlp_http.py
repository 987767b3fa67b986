"""OTLP over HTTP: what becomes of records, and what the sender is told."""

import base64
import gzip
import json
import math
import random
import socket
import struct
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from exports import JSON_TYPE, MIDNIGHT, Service

from harness.otlp import any_value, encode, pairs, resource_logs, sized

TRACE_ID = "5b8efff798038103d269b633813fc60c"
SPAN_ID = "eee19b7ec3c1b174"
HELLO = {"body": any_value("hello")}


def test_the_promised_columns_exist_whatever_comes_first(make_instance):
    service = Service(make_instance())
    service.send({"body": any_value(7)})
    service.send(HELLO)
    columns = "message, severity, trace_id, span_id, attributes"
    assert service.rows(columns) == [("7", None, None, None, None), ("hello", *[None] * 4)]

    service.post({"resourceSpans": [{"scopeSpans": [{"spans": [{}]}]}]}, "/v1/traces")
    columns += ", service_name, resource, name, parent_span_id, duration_ms"
    assert service.instance.query(f"SELECT {columns} FROM traces") == [(None,) * 10]


def test_every_field_of_a_log_record_is_kept(service):
    attributes = {"s": 'é"\n', "b": False, "i": -5, "d": 2.0, "a": [1, [None]], "m": {"x.y": {}}}
    record = {
        "timeUnixNano": MIDNIGHT + 250_000_001,
        "observedTimeUnixNano": MIDNIGHT + 10**9,
        "severityNumber": 10,
        "severityText": "Information",
        "traceId": TRACE_ID,
        "spanId": SPAN_ID,
        "flags": 1,
        "eventName": "login",
        "attributes": pairs(attributes),
        "droppedAttributesCount": 2,
        **HELLO,
    }
    scope = {"name": "lib", "version": "1", "attributes": pairs({"k": 1})}
    resource = {
        "attributes": pairs({"service.name": service.name}),
        "droppedAttributesCount": 3,
        "entityRefs": [{"type": "service", "idKeys": ["service.name"]}],
    }
    scope_logs = {"scope": scope, "logRecords": [record], "schemaUrl": "scope/1"}
    group = {"scopeLogs": [scope_logs], "resource": resource, "schemaUrl": "resource/1"}
    service.post({"resourceLogs": [group]})

    [(time, raw)] = service.rows("event_time, raw")
    assert time == datetime(2026, 1, 1, 0, 0, 0, 250000, UTC)
    assert raw == {
        "timestamp": "2026-01-01T00:00:00.250000001Z",
        "observed_time_unix_nano": MIDNIGHT + 10**9,
        "severity": "Information",
        "severity_number": 10,
        "message": "hello",
        "trace_id": TRACE_ID,
        "span_id": SPAN_ID,
        "flags": 1,
        "event_name": "login",
        "attributes": attributes,
        "dropped_attributes_count": 2,
        "service_name": service.name,
        "resource": {"service.name": service.name},
        "resource_dropped_attributes_count": 3,
        "resource_entity_refs": [{"type": "service", "id_keys": ["service.name"]}],
        "resource_schema_url": "resource/1",
        "scope": {"name": "lib", "version": "1", "attributes": {"k": 1}},
        "scope_schema_url": "scope/1",
    }


def test_every_field_of_a_span_is_kept(service):
    details = {"attributes": pairs({"k": "v"}), "droppedAttributesCount": 1}
    span = {
        "traceId": TRACE_ID,
        "spanId": SPAN_ID,
        "parentSpanId": "01" * 8,
        "traceState": "a=b",
        "name": "GET /",
        "kind": 2,
        "startTimeUnixNano": MIDNIGHT,
        "endTimeUnixNano": MIDNIGHT + 12_500_001,
        "events": [{"timeUnixNano": MIDNIGHT + 1, "name": "retry", **details}, {}],
        "droppedEventsCount": 2,
        "links": [{"traceId": "02" * 16, "spanId": "03" * 8, "traceState": "c=d", "flags": 1}],
        "droppedLinksCount": 3,
        "status": {"code": 2, "message": "broke"},
        "flags": 257,
        **details,
    }
    resource = {"attributes": pairs({"service.name": service.name})}
    request = {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]}
    assert service.partial_success(service.post(request, "/v1/traces")) == (0, "")

    kept = {"attributes": {"k": "v"}, "dropped_attributes_count": 1}
    [(duration, raw)] = service.rows("duration_ms, raw", "traces")
    assert duration == 12.500001
    assert raw == {
        "timestamp": "2026-01-01T00:00:00.000000000Z",
        "duration_ms": 12.500001,
        "trace_id": TRACE_ID,
        "span_id": SPAN_ID,
        "parent_span_id": "01" * 8,
        "trace_state": "a=b",
        "name": "GET /",
        "kind": "SERVER",
        "events": [{"time_unix_nano": MIDNIGHT + 1, "name": "retry", **kept}, {}],
        "dropped_events_count": 2,
        "links": [{"trace_id": "02" * 16, "span_id": "03" * 8, "trace_state": "c=d", "flags": 1}],
        "dropped_links_count": 3,
        "status": "ERROR",
        "severity": "ERROR",
        "message": "broke",
        "flags": 257,
        "service_name": service.name,
        "resource": {"service.name": service.name},
        **kept,
    }


def test_ids_are_lower_case_and_invalid_ones_null(service):
    ids = [TRACE_ID.upper(), TRACE_ID, "0102030405", "00" * 16, ""]
    assert service.send(*({"traceId": each} for each in ids)) == (0, "")
    assert service.values("trace_id") == [TRACE_ID, TRACE_ID, None, None, None]
    assert service.values("raw->>'invalid_trace_id'") == [None, None, "0102030405", None, None]


def test_a_missing_time_is_the_observed_one_or_else_the_ingest_time(service):
    assert service.send({"timeUnixNano": 0, "observedTimeUnixNano": str(MIDNIGHT)}, {}) == (0, "")
    [(observed, _), (neither, ingest_time)] = service.rows("event_time, ingest_time")
    assert observed == datetime(2026, 1, 1, tzinfo=UTC)
    assert neither == ingest_time


def test_times_are_nanoseconds_whatever_their_size(service):
    service.send({"timeUnixNano": 5000}, {"timeUnixNano": str(2**64 - 1)})
    assert service.values("event_time") == [
        datetime(1970, 1, 1, 0, 0, 0, 5, UTC),
        datetime(2554, 7, 21, 23, 34, 33, 709551, UTC),
    ]


def test_severity_is_the_text_or_else_the_name_of_the_number(service):
    service.send({"severityNumber": 17}, {"severityNumber": 6}, {"severityText": "notice"}, {})
    assert service.values("severity") == ["ERROR", "DEBUG2", "notice", None]


def test_a_body_keeps_its_structure(service):
    bodies = [{"a": {"b": [1]}}, [1, "x"], b"\xff\x00\x01\xfb", "", {}, [], 0, False]
    service.send(*({"body": any_value(body)} for body in bodies), {"body": {}}, {})
    bodies[2] = "/wAB+w=="
    assert service.values("raw->'message'") == [*bodies, None, None]
    assert (
        service.values("message")
        == [None, None, bodies[2], "", None, None, "0", "false"] + [None] * 2
    )


def test_numbers_are_exact(service):
    values = [
        {"intValue": 2**63 - 1},
        {"intValue": str(-(2**63))},
        {"intValue": "9007199254740993"},
        {"doubleValue": "NaN"},
        {"doubleValue": "-Infinity"},
        {"doubleValue": 3},
        {"doubleValue": 0.1},
    ]
    records = [{"attributes": [{"key": "n", "value": value}]} for value in values]
    assert service.send(*records)[0] == 0
    assert service.values("(raw->'attributes'->'n')::text") == [
        "9223372036854775807",
        "-9223372036854775808",
        "9007199254740993",
        '"NaN"',
        '"-Infinity"',
        "3.0",
        "0.1",
    ]


def test_any_double_comes_back(service):
    draw = random.Random(1)
    doubles = [*filter(math.isfinite, struct.unpack("200d", draw.randbytes(1600))), 5e-324]
    service.send(*({"attributes": pairs({"double": double})} for double in doubles))
    assert [*map(float, service.values("raw->'attributes'->>'double'"))] == doubles


def test_unknown_fields_are_ignored(service):
    request = service.logs({"novel": "x", "body": {"novel": "x", "stringValue": "hello"}})
    reply = service.post({"novel": "x", **request})
    assert service.partial_success(reply) == (0, "")
    assert service.values("message") == ["hello"]


def test_json_as_protobuf_libraries_print_it(gateway):
    service = Service(gateway, JSON_TYPE)
    record = {
        "trace_id": base64.b64encode(bytes.fromhex(TRACE_ID)).decode(),
        "severity_number": "SEVERITY_NUMBER_WARN",
        "body": {"bytes_value": "_wAB-w"},
        "spanId": "not an id",
        "attributes": None,
        "novel": [{"deep": {}}],
    }
    body = json.dumps(service.logs(record), indent=1).replace("resourceLogs", "resource_logs")
    headers = {"Content-Type": "Application/JSON; charset=utf-8"}
    for encoding in ["utf-8-sig", "utf-16"]:
        assert service.post(body.encode(encoding), headers=headers).body == b"{}"
    assert service.rows("trace_id, span_id, severity, message") == (
        [(TRACE_ID, None, "WARN", "/wAB+w==")] * 2
    )


def test_protobuf_fields_may_come_in_any_order(gateway):
    service = Service(gateway)
    first, second = (encode({"attributes": pairs({key: 1})}, "log") for key in "ab")
    record = first + encode(HELLO, "log") + second
    resource = encode({"attributes": pairs({"service.name": service.name})}, "resource")
    service.post(sized(1, sized(2, sized(2, record)) + sized(1, resource)))
    assert service.rows("message, attributes") == [("hello", {"a": 1, "b": 1})]


def test_a_repeated_key_has_its_last_value(service):
    service.send({"attributes": pairs({"env": {"x": 1}}) + pairs({"env": "b", "Env": "c"})})
    assert service.values("attributes") == [{"env": "b", "Env": "c"}]


@pytest.mark.parametrize("text", ["a\udcffb", "a\0b"], ids=["not UTF-8", "NUL"])
def test_a_bad_character_is_replaced_with_a_warning(service, text):
    rejected, message = service.send({"body": any_value(text)})
    assert rejected == 0 and "U+FFFD" in message
    assert service.values("message") == ["a\ufffdb"]


def test_a_misfit_is_warned_of(service):
    rejected, message = service.send({"body": any_value([1])})
    assert rejected == 0 and 'column "message"' in message


def test_success_leaves_partial_success_unset(service):
    nothing = b"{}" if service.content_type == JSON_TYPE else b""
    for body in [service.logs(HELLO), service.logs(), {}, b""]:
        reply = service.post(body)
        assert (reply.status, reply.body) == (200, nothing)
        assert reply.headers["Content-Type"] == service.content_type
    assert service.values("message") == ["hello"]


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    ("body", "reason"),
    [("x" * 70_000, "larger than"), ("\1" * 20_000, "larger than"), (nested(22), "nested deeper")],
    ids=["size", "size once escaped", "nesting"],
)
def test_a_record_past_a_limit_is_rejected_alone(service, body, reason):
    rejected, message = service.send(HELLO, {"body": any_value(body)})
    assert rejected == 1 and "element 2" in message and reason in message
    assert service.values("message") == ["hello"]


def test_an_oversized_resource_rejects_only_its_records(service):
    request = service.logs(HELLO)
    request["resourceLogs"].insert(0, resource_logs([HELLO] * 3, {"blob": "x" * 70_000}))
    assert service.partial_success(service.post(request))[0] == 3
    assert service.values("message") == ["hello"]


def test_an_oversized_schema_url_rejects_only_its_records(service):
    request = service.logs(HELLO)
    request["resourceLogs"].insert(0, resource_logs([HELLO], {}) | {"schemaUrl": "x" * 70_000})
    assert service.partial_success(service.post(request))[0] == 1
    assert service.values("message") == ["hello"]


def test_json_of_too_many_values_is_refused(instance):
    body = b'{"x": [' + b"0," * 9_000_000 + b"0]}"
    reply = instance.request("POST", "/v1/logs", body, {"Content-Type": JSON_TYPE})
    assert reply.status == 413 and b"JSON values" in reply.body


def test_endless_nesting_is_refused(gateway):
    value = b""
    for _ in range(5000):
        value = sized(5, sized(1, value))
    service = Service(gateway)
    reply = service.post(sized(1, sized(2, sized(2, sized(5, value)))))
    assert "nested deeper" in service.partial_success(reply)[1]

    service = Service(gateway, JSON_TYPE)
    assert service.failure(service.post(b'{"a":' + b"[" * 99_999 + b"]" * 99_999 + b"}"))[0] == 413


def test_a_request_may_not_multiply_its_resource_without_bound(service):
    group = resource_logs([{}] * 20_000, {"service.name": service.name, "blob": "x" * 60_000})
    status, message = service.failure(service.post({"resourceLogs": [group]}))
    assert status == 413 and "for each record" in message
    assert service.values("1") == []


def test_a_request_of_many_chunks_keeps_its_order(gateway):
    service = Service(gateway)
    service.send(*({"body": any_value(str(number))} for number in range(17_000)))
    assert service.values("message::int") == [*range(17_000)]


def test_failures_are_a_status_in_the_encoding_of_the_request(service):
    body = service.encode(service.logs(HELLO))
    status, message = service.failure(service.post(body[:-3]))
    assert status == 400 and "invalid" in message
    assert service.failure(service.post(body, headers={"Authorization": None}))[0] == 401
    assert service.failure(service.post(b" " * (2**20 + 1)))[0] == 413
    assert service.failure(service.post(gzip.compress(b" " * 2**24)))[0] == 413
    assert service.post(body, headers={"Content-Type": "text/plain"}).status == 415
    assert service.values("1") == []


def test_a_value_of_the_wrong_type_is_named(gateway):
    service = Service(gateway, JSON_TYPE)
    for value in [{"intValue": "1.5"}, {"stringValue": 1}, {"arrayValue": []}, {"bytesValue": "*"}]:
        status, message = service.failure(service.post(service.logs({"body": value})))
        assert status == 400 and next(iter(value)) in message


def test_a_passing_fault_is_worth_retrying(service):
    with service.instance.failpoints.armed("ingest-committing", "fail"):
        reply = service.post(service.logs(HELLO))
    assert service.failure(reply)[0] == 503 and reply.headers["Retry-After"]
    assert service.values("1") == []


def test_a_full_hot_tail_is_worth_retrying(service):
    service.send(HELLO)
    set_limit = "SELECT gobble.set_policy('logs', jsonb_build_object('hot_tail_bytes', %s))"
    with service.instance.failpoints.armed("seal-building", "fail"):
        service.instance.query(set_limit, [1])
        reply = service.post(service.logs(HELLO))
        service.instance.query(set_limit, [2**32])
    assert service.failure(reply)[0] == 503 and reply.headers["Retry-After"]
    assert service.values("message") == ["hello"]


def test_an_idempotency_key_stores_a_request_once(service):
    for _ in range(2):
        reply = service.post(service.logs(HELLO), headers={"Idempotency-Key": service.name})
        assert service.partial_success(reply) == (0, "")
    assert service.values("message") == ["hello"]


def test_gzip_in_small_chunks_and_cut_short(service):
    packed = gzip.compress(service.encode(service.logs(HELLO)))
    chunks = [packed[start : start + 7] for start in range(0, len(packed), 7)]
    headers = {"Content-Encoding": "gzip"}

    status, message = service.failure(service.post(iter(chunks[:-1]), headers=headers))
    assert status == 400 and "truncated" in message

    address = urlsplit(service.instance.url)
    with socket.create_connection((address.hostname, address.port), timeout=60) as client:
        head = (
            f"POST /v1/logs HTTP/1.1\r\nHost: test\r\nContent-Type: {service.content_type}\r\n"
            f"Authorization: Bearer {service.instance.key}\r\nTransfer-Encoding: chunked\r\n\r\n"
        )
        client.sendall(head.encode() + b"%x\r\n%s\r\n" % (len(packed), packed))
        client.shutdown(socket.SHUT_WR)
        assert b" 200 " not in client.recv(1000)
    assert service.values("1") == []

    assert service.post(iter(chunks), headers=headers).status == 200
    assert service.values("message") == ["hello"]
