"""The part that PolyGobble and the heap table share: queries through psycopg."""

import time

from benchmarks.answers import Answer
from benchmarks.engines.engine import Engine, Figures
from benchmarks.instance import Connection
from benchmarks.workload import Query


def parameters_of(query: Query, trace_id: str) -> list[str] | None:
    return [trace_id] if "$1" in query.sql else None


class PostgresClient(Engine):
    connection: Connection

    def spell(self, query: Query) -> str:
        return query.sql

    def execute(self, query: Query, trace_id: str) -> None:
        self.connection.execute(self.spell(query), parameters_of(query, trace_id))

    def answer(self, query: Query, trace_id: str) -> Answer:
        cursor = self.connection.execute(self.spell(query), parameters_of(query, trace_id))
        result = cursor.pgresult
        assert result is not None and cursor.description is not None

        def text(row: int, column: int) -> str | None:
            value = result.get_value(row, column)
            return None if value is None else value.decode()

        return Answer(
            [column.name for column in cursor.description],
            [[text(row, at) for at in range(result.nfields)] for row in range(result.ntuples)],
        )

    def details(self, query: Query, trace_ids: list[str]) -> Figures:
        parameters = parameters_of(query, trace_ids.pop())
        started = time.perf_counter()
        rows = self.connection.cursor().stream(self.spell(query), parameters)
        next(rows, None)
        first_row = time.perf_counter() - started
        list(rows)
        return {"first_row_ms": first_row * 1000}

    def figures(self, sql: str, connection: Connection | None = None) -> Figures:
        """A query's one row, by column name."""
        cursor = (connection or self.connection).execute(sql)
        (row,) = cursor.fetchall()
        names = [column.name for column in cursor.description or []]
        return {name: float(value) for name, value in zip(names, row, strict=True)}
