"""The same events as datasets and as a heap table, and the comparison of their answers."""

import json
import math
from collections import Counter
from dataclasses import dataclass

import psycopg
from nasty import COLUMNS

from harness.instance import plan_nodes

ARRANGEMENTS = ("hot", "sealed", "mixed")
FLOAT8 = 701

# What a column shows of a value `v`, whose text is `t`, spelled out without the product's help.
NUMBER = r"jsonb_typeof({v}) IN ('number', 'string') AND {t} ~ '^-?(0|[1-9]\d*)(\.\d+)?$'"
WHOLE = "{t}::numeric % 1 = 0 AND {t}::numeric BETWEEN -(2::numeric ^ 63) AND 2::numeric ^ 63 - 1"
READINGS = {
    "bigint": f"CASE WHEN {NUMBER} THEN CASE WHEN {WHOLE} THEN {{t}}::numeric::bigint END END",
    "double precision": f"CASE WHEN {NUMBER} THEN {{t}}::numeric::float8 END",
    "text": "CASE WHEN jsonb_typeof({v}) NOT IN ('array', 'object') THEN {t} END COLLATE pg_c_utf8",
    "boolean": "CASE WHEN jsonb_typeof({v}) = 'boolean' THEN {v}::boolean END",
    "jsonb": "nullif({v}, 'null')",
}


def create_dataset(connection, name, columns=COLUMNS, **policy):
    """Its events stay hot until they are sealed on purpose."""
    connection.execute("SELECT gobble.create_dataset(%s)", [name])
    connection.execute(
        "SELECT gobble.set_policy(%s, %s)", [name, json.dumps({"seal_after": "1 day", **policy})]
    )
    for column, kind in columns.items():
        connection.execute("SELECT gobble.set_column(%s, %s, %s)", [name, column, kind])


def copy_events(connection, table, events):
    with connection.cursor().copy(f"COPY {table} (raw) FROM STDIN") as copy:
        for event in events:
            copy.write_row([event])


def create_heap(connection, events):
    columns = ", ".join(
        READINGS[kind].format(v=f"(raw -> '{name}')", t=f"(raw ->> '{name}')") + f" AS {name}"
        for name, kind in COLUMNS.items()
    )
    connection.execute("CREATE TEMPORARY TABLE sent (event_id bigserial, raw jsonb)")
    copy_events(connection, "sent", events)
    connection.execute(
        "CREATE TABLE twins_heap.t AS SELECT (raw ->> 'timestamp')::timestamptz AS event_time, "
        f"event_id, raw, {columns} FROM sent"
    )


def create_twins(instance, events):
    """Makes twins_heap.t, and a view `t` of a dataset in a schema for each arrangement."""
    with instance.connect(admin=True) as admin:
        for arrangement in ("heap", *ARRANGEMENTS):
            admin.execute(f"CREATE SCHEMA twins_{arrangement} AUTHORIZATION main")

    quarters = [events[i * len(events) // 4 : (i + 1) * len(events) // 4] for i in range(4)]
    seals = {"hot": (), "sealed": (2, 3), "mixed": (0, 1)}
    with instance.connect() as connection:
        create_heap(connection, events)
        for arrangement in ARRANGEMENTS:
            name = f"twin_{arrangement}"
            blocks = 50 if arrangement == "sealed" else 6
            create_dataset(connection, name, block_rows=len(events) // blocks)
            for index, quarter in enumerate(quarters):
                copy_events(connection, name, quarter)
                if index in seals[arrangement]:
                    instance.seal(name)
            connection.execute(
                f"CREATE VIEW twins_{arrangement}.t AS "
                f"SELECT event_time, event_id, raw, {', '.join(COLUMNS)} FROM {name}"
            )


@dataclass
class Answer:
    types: list[int]
    rows: list[tuple]
    sqlstate: str | None = None


def answer_of(connection, sql):
    """Every value as the text that the server sent."""
    try:
        result = connection.execute(sql.encode(), prepare=False).pgresult
    except psycopg.DatabaseError as error:
        if error.sqlstate is None or error.sqlstate[:2] in ("42", "XX"):
            raise AssertionError(sql) from error
        return Answer([], [], error.sqlstate)

    columns = range(result.nfields)
    rows = [tuple(result.get_value(row, i) for i in columns) for row in range(result.ntuples)]
    return Answer([result.ftype(i) for i in columns], rows)


def rows_are_close(types, left, right):
    return all(
        a == b or (kind == FLOAT8 and a and b and math.isclose(float(a), float(b), abs_tol=1e-9))
        for kind, a, b in zip(types, left, right, strict=True)
    )


def difference(got, wanted, is_ordered):
    """None if they are the same, but for the rounding of doubles."""
    if (got.sqlstate, got.types) != (wanted.sqlstate, wanted.types):
        return f"{got.sqlstate or got.types} instead of {wanted.sqlstate or wanted.types}"

    def doubles_last(row):
        cells = list(zip(got.types, map(repr, row), strict=True))
        return sorted(cells, key=lambda cell: cell[0] == FLOAT8)

    def arranged(rows):
        return rows if is_ordered else sorted(rows, key=doubles_last)

    pairs = zip(arranged(got.rows), arranged(wanted.rows), strict=False)
    if len(got.rows) == len(wanted.rows) and all(rows_are_close(got.types, *p) for p in pairs):
        return None
    extra = list(Counter(got.rows) - Counter(wanted.rows))[:3]
    missing = list(Counter(wanted.rows) - Counter(got.rows))[:3]
    return f"extra {extra}, missing {missing}" if extra or missing else "another order"


class Twins:
    """One session, in which `t` is whichever of the twins was chosen last."""

    def __init__(self, connection):
        self.connection = connection

    def choose(self, arrangement, pruning=True, pushdown=True, distribute="DEFAULT"):
        self.connection.execute(
            f"SET search_path = twins_{arrangement}, main; "
            f"SET gobble.pruning = {pruning}; SET gobble.pushdown = {pushdown}; "
            f"SET gobble.distribute = {distribute}"
        )

    def answer(self, sql, arrangement, **settings):
        self.choose(arrangement, **settings)
        return answer_of(self.connection, sql)

    def check(self, sql, arrangements=ARRANGEMENTS, is_ordered=False):
        """Returns the heap's answer, once each dataset has given the same."""
        wanted = self.answer(sql, "heap")
        for arrangement in arrangements:
            fault = difference(self.answer(sql, arrangement), wanted, is_ordered)
            assert not fault, f"{arrangement}: {fault}: {sql}"
        return wanted

    def check_drawn(self, query, runs):
        """The same for a query of drawing.py, in each pair of an arrangement and its settings."""
        wanted = self.answer(query.sql, "heap")
        assert query.can_fail or not wanted.sqlstate, query.sql

        for arrangement, settings in runs:
            got = self.answer(query.sql, arrangement, **settings)
            skipped_the_failing_row = wanted.sqlstate and not got.sqlstate
            fault = not skipped_the_failing_row and difference(got, wanted, query.is_ordered)
            assert not fault, f"{arrangement} {settings}: {fault}: {query.sql}"
        return wanted

    def nodes(self, sql):
        self.choose("mixed")
        [(plans,)] = self.connection.execute(f"EXPLAIN (FORMAT JSON) {sql}".encode()).fetchall()
        return list(plan_nodes(plans[0]["Plan"]))

    def scan(self, sql):
        [scan] = [node for node in self.nodes(sql) if node["Node Type"] == "Foreign Scan"]
        return scan

    def is_pushed_whole(self, sql):
        top = self.nodes(sql)[0]
        return top["Node Type"] == "Foreign Scan" and "Not Pushed" not in top
