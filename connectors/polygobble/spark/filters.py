"""Spark's conditions, as Catalyst holds them, in SQL that is true for at least the same rows."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from polygobble.document import Column

Java = Any
Columns = Mapping[str, Column]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CONNECTIVES = {"And": " AND ", "Or": " OR "}
NULL_TESTS = {"IsNull": "IS NULL", "IsNotNull": "IS NOT NULL"}
COMPARISONS = {
    "EqualTo": "=",
    "EqualNullSafe": "IS NOT DISTINCT FROM",
    "LessThan": "<",
    "LessThanOrEqual": "<=",
    "GreaterThan": ">",
    "GreaterThanOrEqual": ">=",
}
PATTERNS = {"StartsWith": "{}%", "EndsWith": "%{}", "Contains": "%{}%"}


class _Untranslatable(Exception):
    pass


def items(collection: Java) -> Iterator[Java]:
    """Of a Scala collection."""
    iterator = collection.iterator()
    while iterator.hasNext():
        yield iterator.next()


def _text(text: str) -> str:
    if "\0" in text or "\ufffd" in text:  # the second may stand for bytes that are no UTF-8
        raise _Untranslatable
    return "E'" + re.sub(r"['\\]", r"\g<0>\g<0>", text) + "'"


def _time(microseconds: int) -> str:
    try:
        return f"'{EPOCH + timedelta(microseconds=microseconds)}'::timestamptz"
    except OverflowError:
        raise _Untranslatable from None


def _constant(value: Java, kind: str) -> str:
    if value is None:
        return "NULL"
    match kind:
        case "bigint" | "boolean":
            return str(value)
        case "double":
            return f"'{value!r}'::float8"
        case "timestamp":
            return _time(value)
        case "string":
            return _text(value.toString())
    raise _Untranslatable


def _operand(node: Java, columns: Columns) -> str:
    if node.nodeName() == "Literal":
        return _constant(node.value(), node.dataType().simpleString())
    if node.nodeName() != "AttributeReference":
        raise _Untranslatable

    # Spark compares text by its bytes, and sees jsonb as text, which PostgreSQL does not.
    column = columns[node.name()]
    if column["reading"] in ("jsonb", "path_json"):
        raise _Untranslatable
    return column["sql"] + (' COLLATE "C"' if column["reading"] == "path_text" else "")


def _pattern(node: Java, shape: str) -> str:
    if node.nodeName() != "Literal" or node.value() is None:
        raise _Untranslatable
    return _text(shape.format(re.sub(r"[%_\\]", r"\\\g<0>", node.value().toString())))


def _test(node: Java, columns: Columns) -> str:
    name, children = node.nodeName(), list(items(node.children()))
    if not children:
        return _operand(node, columns)

    first = _operand(children[0], columns)
    if name in NULL_TESTS:
        return f"{first} {NULL_TESTS[name]}"
    if name in COMPARISONS:
        return f"{first} {COMPARISONS[name]} {_operand(children[1], columns)}"
    if name in PATTERNS:
        return f"{first} LIKE {_pattern(children[1], PATTERNS[name])}"
    if name == "In" and children[1:]:
        return f"{first} IN ({', '.join(_operand(item, columns) for item in children[1:])})"
    if name == "InSet":
        kind = children[0].dataType().simpleString()
        return f"{first} IN ({', '.join(_constant(item, kind) for item in items(node.hset()))})"
    raise _Untranslatable


def implied_sql(node: Java, columns: Columns, is_negated: bool = False) -> str:
    """A part that cannot be translated becomes whichever constant keeps every row."""
    name = node.nodeName()
    if name in CONNECTIVES:
        parts = (implied_sql(child, columns, is_negated) for child in items(node.children()))
        return f"({CONNECTIVES[name].join(parts)})"
    if name == "Not":
        return f"(NOT {implied_sql(node.child(), columns, not is_negated)})"

    try:
        return f"({_test(node, columns)})"
    except _Untranslatable:
        return "false" if is_negated else "true"
