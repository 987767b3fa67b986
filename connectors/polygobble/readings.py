"""How a stored JSON value becomes a SQL value. Values come as the text that jsonb prints."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

import pyarrow as pa

NUMBER = re.compile(r'"?((-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)(?:[eE][-+]?[0-9]+)?)"?')
BIGINTS = range(-(2**63), 2**63)


def _double(value: str) -> float | None:
    number = NUMBER.fullmatch(value)
    if not number:
        return None
    real = float(number[1])
    is_out_of_range = math.isinf(real) or (real == 0 and number[2].strip("-0.") != "")
    return None if is_out_of_range else real + 0.0


def _bigint(value: str) -> int | None:
    # The double bounds the exponent, which could otherwise be of any size.
    real = _double(value)
    if not real:
        return None if real is None else 0
    exact = Decimal(value.strip('"'))
    return int(exact) if exact == int(exact) and int(exact) in BIGINTS else None


def _path_text(value: str) -> str | None:
    if value[0] == '"':
        return str(json.loads(value))
    return None if value == "null" else value


def _text(value: str) -> str | None:
    return None if value[0] in "[{" else _path_text(value)


def _scalar(value: str) -> str | None:
    if value[0] in "[{":
        return None
    return value.rstrip("0").rstrip(".") if value[0] != '"' and "." in value else value


@dataclass(frozen=True)
class Reading:
    type: pa.DataType
    read: Callable[[str], object]
    cast_from: frozenset[str]  # the kinds of Parquet column for which a cast gives the same
    sees_objects: bool = False
    absent: object = None


PLAIN = frozenset({"integer", "boolean"})

READINGS = {
    "time": Reading(pa.timestamp("us", "UTC"), int, frozenset({"time"})),
    "bigint": Reading(pa.int64(), _bigint, frozenset({"integer"})),
    "double": Reading(pa.float64(), _double, frozenset({"integer", "double"})),
    "boolean": Reading(pa.bool_(), {"true": True, "false": False}.get, frozenset({"boolean"})),
    "text": Reading(pa.string(), _text, PLAIN | {"string"}),
    "scalar": Reading(pa.string(), _scalar, PLAIN),
    "jsonb": Reading(pa.string(), lambda v: None if v == "null" else v, PLAIN | {"json"}, True),
    "path_json": Reading(pa.string(), str, PLAIN | {"json"}, True),
    "path_text": Reading(pa.string(), _path_text, PLAIN | {"string", "json"}, True),
    "exists": Reading(pa.bool_(), bool, frozenset(), True, absent=False),
}
