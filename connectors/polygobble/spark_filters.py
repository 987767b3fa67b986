"""Spark's filters as SQL that is true for just the same rows."""

import re
from collections.abc import Mapping
from datetime import datetime

from pyspark.sql import datasource as spark

from polygobble.document import Column

OPERATORS = {
    spark.EqualTo: "=",
    spark.EqualNullSafe: "IS NOT DISTINCT FROM",
    spark.LessThan: "<",
    spark.LessThanOrEqual: "<=",
    spark.GreaterThan: ">",
    spark.GreaterThanOrEqual: ">=",
}
NULL_TESTS = {spark.IsNull: "IS NULL", spark.IsNotNull: "IS NOT NULL"}
PATTERNS = {
    spark.StringStartsWith: "{}%",
    spark.StringEndsWith: "%{}",
    spark.StringContains: "%{}%",
}


class _Untranslatable(Exception):
    pass


def _literal(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case bool() | int():
            return str(value)
        case float():
            return f"'{value!r}'::float8"
        case datetime(tzinfo=zone) if zone:
            return f"'{value.isoformat()}'::timestamptz"
        case str() if "\0" not in value:
            return "E'" + re.sub(r"['\\]", r"\g<0>\g<0>", value) + "'"
    raise _Untranslatable


def _operand(column: Column) -> str:
    """Spark compares text by its bytes, and sees jsonb as text, which PostgreSQL does not."""
    if column["reading"] in ("jsonb", "path_json"):
        raise _Untranslatable
    return column["sql"] + (' COLLATE "C"' if column["reading"] == "path_text" else "")


def _translate(test: spark.Filter, columns: Mapping[tuple[str, ...], Column]) -> str:
    kind = type(test)
    if kind is spark.Not:
        return f"NOT ({_translate(test.child, columns)})"
    if test.attribute not in columns:
        raise _Untranslatable

    column = columns[test.attribute]
    if kind in NULL_TESTS:
        return f"{column['sql']} {NULL_TESTS[kind]}"
    if kind in OPERATORS:
        return f"{_operand(column)} {OPERATORS[kind]} {_literal(test.value)}"
    if kind is spark.In and test.value:
        return f"{_operand(column)} IN ({', '.join(map(_literal, test.value))})"
    if kind in PATTERNS:
        pattern = PATTERNS[kind].format(re.sub(r"[%_\\]", r"\\\g<0>", test.value))
        return f"{_operand(column)} LIKE {_literal(pattern)}"
    raise _Untranslatable


def filter_as_sql(test: spark.Filter, columns: list[Column]) -> str | None:
    try:
        return _translate(test, {(column["name"],): column for column in columns})
    except _Untranslatable:
        return None
