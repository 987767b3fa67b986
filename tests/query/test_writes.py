"""INSERT and COPY add events in their own transaction; nothing else changes a dataset."""

from datetime import UTC, datetime

import psycopg
import pytest
from twins import copy_events, create_dataset

from harness.waiting import wait_until

NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture
def run(connection, dataset):
    """Runs a statement in which {t} is a new dataset, and returns its rows."""
    create_dataset(connection, dataset)
    connection.execute("SELECT gobble.set_column(%s, 'j.a', 'text', '{j,a}')", [dataset])
    connection.execute("SELECT gobble.set_column(%s, 'deep', 'bigint', '{o,0,p}')", [dataset])

    def run_statement(sql):
        cursor = connection.execute(sql.replace("{t}", dataset).encode())
        return cursor.fetchall() if cursor.description else cursor.rowcount

    return run_statement


@pytest.mark.parametrize(
    ("values", "raw"),
    [
        ("DEFAULT VALUES", "{}"),
        ("""(raw) VALUES ('{"x": 1.50, "z": [null, {}]}')""", '{"x": 1.50, "z": [null, {}]}'),
        (
            "(n, s, b, j) VALUES (-1, 'é\"', true, '[1]')",
            r'{"b": true, "j": [1], "n": -1, "s": "é\""}',
        ),
        ("(x) VALUES (0.1::float8 + 0.2)", '{"x": 0.30000000000000004}'),
        ("""(raw, n, s) VALUES ('{"n": 1, "s": "a"}', 2, NULL)""", '{"n": 2, "s": "a"}'),
        ("""(raw, deep) VALUES ('{"o": {"k": 1}}', 5)""", '{"o": {"0": {"p": 5}, "k": 1}}'),
        ("""(raw, deep) VALUES ('{"o": [7]}', 5)""", '{"o": {"0": {"p": 5}}}'),
        ("""(j, "j.a") VALUES ('{"a": 1, "b": 2}', 'x')""", '{"j": {"a": "x", "b": 2}}'),
    ],
)
def test_event_is_raw_with_the_columns_set_over_it(run, values, raw):
    assert run(f"INSERT INTO {{t}} {values}") == 1
    assert run("SELECT raw::text FROM {t}") == [(raw,)]


def test_event_time_is_given_or_read_or_now(run):
    run(
        """INSERT INTO {t} (event_time, raw) VALUES ('2026-01-01Z', '{"ts": 5}'),
           (NULL, '{"ts": "2026-01-01T00:00:00Z"}'), (NULL, '{}')"""
    )
    [given, read, now] = run("SELECT event_time, ingest_time FROM {t} ORDER BY event_id")
    assert given[0] == read[0] == NEW_YEAR
    assert now[0] == now[1]


def test_returning_gives_what_a_query_will(run):
    columns = 'event_time, event_id, ingest_time, raw, n, x, s, b, j, "j.a", deep'
    returned = run(
        """INSERT INTO {t} (raw, x) VALUES ('{"n": "200", "s": 1.50, "j": null}', 2),
           ('{"n": "slow", "j": {"a": true}}', NULL) RETURNING """
        + columns
    )
    assert returned == run(f"SELECT {columns} FROM {{t}} ORDER BY event_id")
    assert returned[0][4:7] == (200, 2.0, "1.50")


def test_writes_are_transactional(run, instance, dataset):
    run("BEGIN")
    run("INSERT INTO {t} (n) VALUES (1)")
    run("SAVEPOINT s")
    run("INSERT INTO {t} (n) SELECT n + 1 FROM {t}")
    assert run("SELECT n FROM {t} ORDER BY event_id") == [(1,), (2,)]
    assert instance.value(f"SELECT count(*) FROM {dataset}") == 0

    run("ROLLBACK TO s")
    assert run("SELECT n FROM {t}") == [(1,)]
    run("ROLLBACK")
    assert run("SELECT n FROM {t}") == []


def test_copy_is_transactional(run, instance, connection, dataset):
    with connection.transaction(force_rollback=True):
        copy_events(connection, dataset, ['{"n": 1}', '{"n": 2}'])
        assert run("SELECT sum(n) FROM {t}") == [(3,)]
        assert instance.value(f"SELECT count(*) FROM {dataset}") == 0
    assert run("SELECT count(*) FROM {t}") == [(0,)]


def test_large_copy_is_stored_in_batches_or_not_at_all(run, instance, dataset):
    rows = "".join(f"{i},{'x' * 500}\n" for i in range(20000))
    command = f"COPY {dataset} (n, m) FROM STDIN (FORMAT csv)"

    assert instance.psql("-c", command, stdin=rows + "oops,\n", check=False).returncode != 0
    assert run("SELECT count(*) FROM {t}") == [(0,)]

    assert instance.psql("-c", command, stdin=rows).stdout == "COPY 20000\n"
    [(count, offsets, batches)] = run(
        "SELECT count(*), count(DISTINCT event_id - n), count(DISTINCT ingest_time) FROM {t}"
    )
    assert (count, offsets) == (20000, 1)
    assert batches > 1


def test_new_field_becomes_a_column_after_the_commit(run):
    run("""INSERT INTO {t} (raw) VALUES ('{"fresh": 7}')""")
    wait_until(lambda: run("SELECT to_jsonb(e) ? 'fresh' FROM {t} e")[0][0], "the column appears")
    assert run("SELECT fresh FROM {t}") == [(7,)]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("INSERT INTO {t} (event_id) VALUES (1)", '"event_id" cannot be supplied'),
        ("INSERT INTO {t} (ingest_time) VALUES (now())", '"ingest_time" cannot be supplied'),
        ("INSERT INTO {t} (x) VALUES (1), ('NaN')", '"x" cannot hold NaN'),
        ("INSERT INTO {t} (x) VALUES ('-Infinity')", "or an infinity"),
        ("INSERT INTO {t} (event_time) VALUES ('infinity')", "years 1 to 9999"),
        ("INSERT INTO {t} (raw) VALUES ('[1]')", "must be a JSON object"),
        ("INSERT INTO {t} (m) VALUES (repeat('x', 9000000))", "limit"),
        ("INSERT INTO {t} (j) VALUES ((repeat('[', 200) || repeat(']', 200))::jsonb)", "nest"),
        ("UPDATE {t} SET n = 1", "Insert a new event"),
    ],
)
def test_refusal_names_its_cause(run, sql, message):
    with pytest.raises(psycopg.DatabaseError, match=message):
        run(sql)
    assert run("SELECT count(*) FROM {t}") == [(0,)]


def test_truncate_is_refused(run, instance, dataset):
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="TRUNCATE is not supported"):
        instance.query(f"TRUNCATE main.{dataset}", admin=True)
