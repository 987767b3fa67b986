"""Results as text, and comparing them across engines that print values differently."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from benchmarks.workload import Query

# What `SELECT *` gives in every engine. Each has its own form of the attributes.
SHARED_COLUMNS = [
    "event_time",
    "service_name",
    "severity",
    "status_code",
    "trace_id",
    "span_id",
    "duration_ms",
    "endpoint",
    "host",
    "user_id",
    "message",
]

# An average that is summed in another order may round to the neighbouring thousandth.
TOLERANCE = Decimal("0.001")

TIME = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?)(?:\+00)?")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")

Row = list[str | None]
Value = str | Decimal | datetime | None


@dataclass
class Answer:
    columns: list[str]
    rows: list[Row]


def shared_part(query: Query, answer: Answer) -> list[Row]:
    if not query.sql.startswith("SELECT * "):
        return answer.rows
    places = [answer.columns.index(column) for column in SHARED_COLUMNS]
    return [[row[place] for place in places] for row in answer.rows]


def _parse(text: str | None) -> Value:
    if text is None:
        return None
    if time := TIME.fullmatch(text):
        return datetime.fromisoformat(time[1])
    return Decimal(text) if NUMBER.fullmatch(text) else text


def _parse_rows(query: Query, rows: list[Row]) -> list[list[Value]]:
    parsed = [[_parse(text) for text in row] for row in rows]
    if not query.is_ordered:
        parsed.sort(key=lambda row: [str(value) for value in row if not isinstance(value, Decimal)])
    return parsed


def _agree(left: Value, right: Value) -> bool:
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        return abs(left - right) <= TOLERANCE
    return left == right


def difference(query: Query, left: list[Row], right: list[Row]) -> str | None:
    """Where two answers first differ, or None if they agree."""
    if len(left) != len(right):
        return f"{len(left)} rows against {len(right)}"
    for one, other in zip(_parse_rows(query, left), _parse_rows(query, right), strict=True):
        if len(one) != len(other) or not all(map(_agree, one, other)):
            return f"{one} against {other}"
    return None
