"""A read plan, and the pieces that can be read apart from each other."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from polygobble.block import Block
from polygobble.conditions import evaluate
from polygobble.document import FORMAT, Column, Condition, Document, File, Hot, RowGroup, Test
from polygobble.ranges import sparse_copies
from polygobble.readings import READINGS
from polygobble.transport import Gateway, GobbleError


class Piece(Protocol):
    """A part of a plan. It can be pickled, and read on any machine until the plan expires."""

    def batches(self) -> Iterator[pa.RecordBatch]: ...


def _schema(columns: list[Column]) -> pa.Schema:
    return pa.schema([(column["name"], READINGS[column["reading"]].type) for column in columns])


def _batch(columns: list[Column], arrays: list[pa.Array], row_count: int) -> pa.RecordBatch:
    if not columns:
        return pa.record_batch({"": pa.nulls(row_count)}).select([])
    return pa.record_batch(arrays, schema=_schema(columns))


@dataclass(frozen=True)
class FilePiece:
    columns: list[Column]
    tests: list[Test]
    deleted_ids: list[list[int]]
    file: File = field(repr=False)

    def batches(self) -> Iterator[pa.RecordBatch]:
        opened_copy = parquet = None
        for run, copy in sparse_copies(self.file):
            if parquet is None or copy is not opened_copy:
                parquet = pq.ParquetFile(pa.BufferReader(copy), arrow_extensions_enabled=False)
                opened_copy = copy

            block = self._matching_rows(parquet, run)
            if block.row_count > 0:
                arrays = [block.read(column["path"], column["reading"]) for column in self.columns]
                yield _batch(self.columns, arrays, block.row_count)

    def _matching_rows(self, parquet: pq.ParquetFile, run: list[RowGroup]) -> Block:
        group = run[0]  # the others have the same columns, and need the same tests
        # By number, as pyarrow takes the dots in a name for nesting.
        numbers = [number for number, _, _ in group["chunks"]]
        table = parquet.reader.read_row_groups([g["number"] for g in run], column_indices=numbers)
        stored = [column for column in self.file["columns"] if column["number"] in numbers]
        block = Block(table, stored, sum(g["rows"] for g in run))

        for test in [] if group["all_match"] else self.tests:
            block = block.filter(evaluate(test, block))
        if group["may_hold_deleted"]:
            ids = block.read("@event_id", "bigint").to_pylist()
            block = block.filter(pa.array(map(self._is_kept, ids), pa.bool_()))
        return block

    def _is_kept(self, event_id: int) -> bool:
        following = bisect_right(self.deleted_ids, [event_id + 1])
        return following == 0 or self.deleted_ids[following - 1][1] < event_id


@dataclass(frozen=True)
class HotPiece:
    columns: list[Column]
    hot: Hot
    gateway: Gateway

    def batches(self) -> Iterator[pa.RecordBatch]:
        lines = self.gateway.post("/v1/sql", self.hot["request"]).splitlines()
        rows = [json.loads(line) for line in lines]
        arrays = [
            pa.array([row[str(place)] for row in rows], column.type)
            for place, column in enumerate(_schema(self.columns))
        ]
        if rows:
            yield _batch(self.columns, arrays, len(rows))


class Plan:
    """The rows that one SELECT saw. DuckDB and others take it as they take an Arrow table."""

    def __init__(self, document: Document, gateway: Gateway, exact: bool = True) -> None:
        if document["format"] != FORMAT:
            raise GobbleError(f"the plan has format {document['format']}. Upgrade this package.")
        self.document = document
        self.gateway = gateway
        self.schema = _schema(document["columns"])

        if exact and self.unsupported:
            first = self.unsupported[0]
            raise GobbleError(
                f"cannot test {first['sql']} outside PostgreSQL, as {first['unsupported']}. "
                "Leave it out, and test it in the engine that reads the plan."
            )

    @property
    def unsupported(self) -> list[Condition]:
        """The conditions that rows from files have not been tested against."""
        return [condition for condition in self.document["conditions"] if "test" not in condition]

    def pieces(self) -> list[Piece]:
        columns, deleted = self.document["columns"], self.document["deleted_ids"]
        tests = [c["test"] for c in self.document["conditions"] if "test" in c]

        pieces: list[Piece] = []
        for file in self.document["files"]:
            may_hold_deleted = any(group["may_hold_deleted"] for group in file["row_groups"])
            pieces.append(FilePiece(columns, tests, deleted if may_hold_deleted else [], file))
        return pieces + [HotPiece(columns, hot, self.gateway) for hot in self.document["hot"]]

    def batches(self) -> Iterator[pa.RecordBatch]:
        for piece in self.pieces():
            yield from piece.batches()

    def to_reader(self) -> pa.RecordBatchReader:
        return pa.RecordBatchReader.from_batches(self.schema, self.batches())

    def to_table(self) -> pa.Table:
        return pa.Table.from_batches(self.batches(), self.schema)

    def __arrow_c_schema__(self) -> Any:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.to_reader().__arrow_c_stream__(requested_schema)


def read_plan(
    dataset: str,
    columns: Sequence[str] | None = None,
    where: str | None = None,
    *,
    as_of: str | datetime | None = None,
    expires_in: float | None = None,
    presign: bool = False,
    exact: bool = True,
    gateway: Gateway | None = None,
) -> Plan:
    """Asks for a plan. Unless `exact`, it may give rows that fail its `unsupported` conditions."""
    gateway = gateway or Gateway.from_environment()
    request = {
        "dataset": dataset,
        "columns": columns,
        "where": where,
        "as_of": as_of.astimezone().isoformat() if isinstance(as_of, datetime) else as_of,
        "expires_in": expires_in,
        "presign": presign,
    }
    return Plan(json.loads(gateway.post("/v1/plan", request)), gateway, exact)
