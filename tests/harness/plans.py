"""Read plans through the Python package, and their rows beside those of SQL."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC
from pathlib import Path
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.rows import TupleRow
from psycopg.types.string import TextLoader

from harness.instance import Instance, Reply
from harness.tenant import bearing
from polygobble import Gateway, Plan, read_plan

Rows = Counter[tuple[Any, ...]]


def plan_of(instance: Instance, *arguments: Any, key: str | None = None, **options: Any) -> Plan:
    return read_plan(*arguments, gateway=Gateway(instance.url, key or instance.key), **options)


def post_plan(instance: Instance, key: str | None = None, **members: Any) -> Reply:
    body = json.dumps(members).encode()
    return instance.request("POST", "/v1/plan", body, bearing(key or instance.key))


def counted(rows: Iterable[Sequence[Any]]) -> Rows:
    return Counter(tuple(row) for row in rows)


def arrow_rows(table: pa.Table) -> Rows:
    return counted(zip(*(column.to_pylist() for column in table.columns), strict=True))


def sql_rows(connection: psycopg.Connection[TupleRow], sql: str) -> Rows:
    """jsonb stays the text that the server prints."""
    cursor = connection.cursor()
    cursor.adapters.register_loader("jsonb", TextLoader)
    return counted(
        [cell.astimezone(UTC) if hasattr(cell, "tzinfo") else cell for cell in row]
        for row in cursor.execute(sql.encode(), prepare=False)
    )


def keep_only_ranges(plan: Plan, folder: Path) -> None:
    """Points the plan at copies of its files, in which every byte that it does not list is junk."""
    for number, file in enumerate(plan.document["files"]):
        whole = Path(file["uri"]).read_bytes()
        copy = bytearray(b"\xa5" * file["bytes"])
        chunks = [chunk[1:] for group in file["row_groups"] for chunk in group["chunks"]]
        for offset, length in [file["footer"], *chunks]:
            copy[offset : offset + length] = whole[offset : offset + length]

        file["uri"] = str(folder / f"{number}.parquet")
        Path(file["uri"]).write_bytes(copy)
