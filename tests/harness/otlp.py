"""OTLP requests, built in the form of its JSON and encoded as protobuf from that."""

import base64
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Message = dict[str, Any]

PROTOBUF_TYPE = "application/x-protobuf"


def varint(number: int) -> bytes:
    number %= 1 << 64
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def sized(number: int, content: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(content)) + content


SCALARS: dict[str, Callable[[int, Any], bytes]] = {
    "string": lambda number, text: sized(number, text.encode(errors="surrogateescape")),
    "hex": lambda number, digits: sized(number, bytes.fromhex(digits)),
    "base64": lambda number, text: sized(number, base64.b64decode(text)),
    "varint": lambda number, value: varint(number << 3) + varint(int(value)),
    "fixed32": lambda number, value: varint(number << 3 | 5) + struct.pack("<I", int(value)),
    "fixed64": lambda number, value: varint(number << 3 | 1) + struct.pack("<Q", int(value)),
    "double": lambda number, value: varint(number << 3 | 1) + struct.pack("<d", float(value)),
}


def attributes_at(number: int) -> dict[str, tuple[int, str]]:
    return {"attributes": (number, "pair"), "droppedAttributesCount": (number + 1, "varint")}


# Each message's fields, with their numbers and types.
MESSAGES: dict[str, dict[str, tuple[int, str]]] = {
    "request": {"resourceLogs": (1, "resource group"), "resourceSpans": (1, "resource group")},
    "resource group": {
        "resource": (1, "resource"),
        "scopeLogs": (2, "scope group"),
        "scopeSpans": (2, "scope group"),
        "schemaUrl": (3, "string"),
    },
    "scope group": {
        "scope": (1, "scope"),
        "logRecords": (2, "log"),
        "spans": (2, "span"),
        "schemaUrl": (3, "string"),
    },
    "resource": {**attributes_at(1), "entityRefs": (3, "entity")},
    "entity": {"type": (2, "string"), "idKeys": (3, "string")},
    "scope": {"name": (1, "string"), "version": (2, "string"), **attributes_at(3)},
    "log": {
        "timeUnixNano": (1, "fixed64"),
        "severityNumber": (2, "varint"),
        "severityText": (3, "string"),
        "body": (5, "value"),
        **attributes_at(6),
        "flags": (8, "fixed32"),
        "traceId": (9, "hex"),
        "spanId": (10, "hex"),
        "observedTimeUnixNano": (11, "fixed64"),
        "eventName": (12, "string"),
    },
    "span": {
        "traceId": (1, "hex"),
        "spanId": (2, "hex"),
        "traceState": (3, "string"),
        "parentSpanId": (4, "hex"),
        "name": (5, "string"),
        "kind": (6, "varint"),
        "startTimeUnixNano": (7, "fixed64"),
        "endTimeUnixNano": (8, "fixed64"),
        **attributes_at(9),
        "events": (11, "event"),
        "droppedEventsCount": (12, "varint"),
        "links": (13, "link"),
        "droppedLinksCount": (14, "varint"),
        "status": (15, "status"),
        "flags": (16, "fixed32"),
    },
    "event": {"timeUnixNano": (1, "fixed64"), "name": (2, "string"), **attributes_at(3)},
    "link": {
        "traceId": (1, "hex"),
        "spanId": (2, "hex"),
        "traceState": (3, "string"),
        **attributes_at(4),
        "flags": (6, "fixed32"),
    },
    "status": {"message": (2, "string"), "code": (3, "varint")},
    "pair": {"key": (1, "string"), "value": (2, "value")},
    "value": {
        "stringValue": (1, "string"),
        "boolValue": (2, "varint"),
        "intValue": (3, "varint"),
        "doubleValue": (4, "double"),
        "arrayValue": (5, "array"),
        "kvlistValue": (6, "map"),
        "bytesValue": (7, "base64"),
    },
    "array": {"values": (1, "value")},
    "map": {"values": (1, "pair")},
}

UNKNOWN_FIELD = (99, "string")


def encode(message: Mapping[str, Any], kind: str = "request") -> bytes:
    """A name that OTLP lacks becomes a field of a number that it lacks."""
    parts = []
    for name, content in message.items():
        number, field_kind = MESSAGES[kind].get(name, UNKNOWN_FIELD)
        for item in content if isinstance(content, list) else [content]:
            if field_kind in SCALARS:
                parts.append(SCALARS[field_kind](number, item))
            else:
                parts.append(sized(number, encode(item, field_kind)))
    return b"".join(parts)


def decode(encoded: bytes) -> dict[int, Any]:
    """One level of a message of varints and sized fields, by number."""
    stream = iter(encoded)

    def take_varint(first: int) -> int:
        return first if first < 0x80 else first & 0x7F | take_varint(next(stream)) << 7

    fields: dict[int, Any] = {}
    for tag in stream:
        number = take_varint(next(stream))
        fields[tag >> 3] = bytes(next(stream) for _ in range(number)) if tag & 7 else number
    return fields


def any_value(value: Any) -> Message:
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(item) for item in value]}}
    if isinstance(value, bytes):
        return {"bytesValue": base64.b64encode(value).decode()}
    names = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}
    return {} if value is None else {names[type(value)]: value}


def pairs(attributes: Mapping[str, Any]) -> list[Message]:
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def resource_logs(records: Sequence[Message], resource: Mapping[str, Any]) -> Message:
    return {"resource": {"attributes": pairs(resource)}, "scopeLogs": [{"logRecords": [*records]}]}
