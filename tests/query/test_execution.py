"""A dataset behaves as any table does: in joins, subqueries, cursors and locking reads."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from twins import copy_events, create_dataset

from harness.instance import plan_nodes
from harness.waiting import wait_until

QUERIES = [
    "SELECT a.event_id, b.event_id FROM t a JOIN t b ON a.s = b.m AND a.k < b.k",
    "SELECT a.k, count(b.n) FROM t a LEFT JOIN t b ON a.n = b.k AND b.b GROUP BY 1",
    "SELECT i, (SELECT count(*) FROM t WHERE k = i) FROM generate_series(-1, 3) i",
    "SELECT i, (SELECT max(s) FROM t WHERE k > i HAVING count(*) > i * 50) "
    "FROM generate_series(0, 5) i",
    "SELECT i, e.* FROM generate_series(1, 4) i, "
    "LATERAL (SELECT event_id FROM t WHERE k = i ORDER BY 1 DESC LIMIT i) e",
    "SELECT i FROM generate_series(-5, 12) i WHERE EXISTS (SELECT FROM t WHERE k = i OFFSET 0)",
    "SELECT event_id FROM t WHERE k IN (SELECT n FROM t) "
    "AND n NOT IN (SELECT k FROM t WHERE k > 0)",
    "SELECT s FROM t WHERE k = 1 UNION ALL SELECT raw ->> 'm' FROM t WHERE k = 2",
    "SELECT r ->> 's' FROM (SELECT raw r, k FROM t UNION ALL SELECT raw, n FROM t) u WHERE k = 2",
    "SELECT k, rank() OVER (ORDER BY count(*), k) FROM t GROUP BY k ORDER BY 2 LIMIT 3",
    "SELECT k, generate_series(1, count(*) / 20) FROM t GROUP BY k",
    "SELECT DISTINCT count(*) FROM t GROUP BY s",
    "SELECT max(event_time), min(event_id) FROM t",
    "SELECT t::text FROM t WHERE k = 3",
    "SELECT raw ->> 's', e.key FROM t, jsonb_each(raw) e WHERE k = 3",
    "SELECT raw ->> 's', (SELECT count(*) FROM jsonb_object_keys(raw)) FROM t WHERE k = 3",
    "WITH RECURSIVE r(i) AS (SELECT 0::bigint UNION SELECT k FROM r JOIN t ON k = i + 1) TABLE r",
]


@pytest.mark.parametrize("sql", QUERIES)
def test_any_sql(twins, sql):
    assert twins.check(sql, ["mixed"]).rows


@pytest.mark.parametrize(
    ("sql", "columns"),
    [
        ("SELECT raw -> 'o' ->> 'a', raw #> '{o,~}' FROM t", ["raw/o/a", "raw/o/~0"]),
        ("SELECT raw -> 'o' -> 'a', raw -> 'o', raw ? 'd' FROM t", ["raw/o", "raw/d"]),
        ("SELECT raw -> 'j' ->> 0, md5(raw ->> 's') FROM t", ["raw/j", "raw/s"]),
        ("""SELECT 1 FROM t WHERE raw @> '{"j": ["k"]}'""", ["raw/j"]),
        ("SELECT jsonb_agg(raw -> 'x' ORDER BY raw ->> 'x', raw -> 'x') FROM t", ["raw/x"]),
        ("SELECT raw -> 'o', raw FROM t", ["raw"]),
    ],
)
def test_only_the_used_paths_of_raw_are_read(twins, sql, columns):
    assert twins.check(sql).rows
    assert twins.scan(sql)["Columns Read"] == columns


def test_inner_side_of_a_nested_loop_gives_all_its_rows_each_time(twins):
    for setting in ("hashjoin", "mergejoin", "material", "memoize"):
        twins.connection.execute(f"SET enable_{setting} = off")
    sql = (
        "SELECT i, count(k) FROM generate_series(1, 3) i LEFT JOIN t ON sign(k + i) > 0 GROUP BY 1"
    )
    twins.check(sql)

    [(plans,)] = twins.connection.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}").fetchall()
    assert (400, 3) in [(n["Actual Rows"], n["Actual Loops"]) for n in plan_nodes(plans[0]["Plan"])]


def test_cursors_interleave_scroll_and_outlive_their_transaction(twins):
    twins.choose("mixed")
    run = twins.connection.execute
    with twins.connection.transaction():
        for index in range(8):
            run(f"DECLARE c{index} CURSOR FOR SELECT event_id FROM t ORDER BY 1 OFFSET {index}")
        run("DECLARE back SCROLL CURSOR FOR SELECT event_id FROM t ORDER BY 1")
        run("DECLARE held CURSOR WITH HOLD FOR SELECT event_id FROM t ORDER BY 1")

        for step in (1, 2):
            fetched = [run(f"FETCH c{i}").fetchone()[0] for i in range(8)]
            assert fetched == list(range(step, step + 8))
        assert run("FETCH LAST FROM back").fetchall() == [(400,)]
        assert run("FETCH BACKWARD 2 FROM back").fetchall() == [(399,), (398,)]
        assert run("FETCH held").fetchall() == [(1,)]

    assert run("FETCH ALL FROM held").fetchall() == [(i,) for i in range(2, 401)]


def test_snapshot_sees_each_event_once_across_a_seal(instance, connection, dataset):
    create_dataset(connection, dataset)
    copy_events(connection, dataset, ['{"n": 1}', '{"n": 2}'])

    with instance.connect() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1")
        copy_events(connection, dataset, ['{"n": 4}'])
        instance.seal(dataset)

        assert reader.execute(f"SELECT sum(n) FROM {dataset}").fetchall() == [(3,)]
        assert reader.execute("SELECT pg_current_xact_id_if_assigned()").fetchall() == [(None,)]
    assert instance.value(f"SELECT sum(n) FROM {dataset}") == 7


def test_recheck_after_a_concurrent_update(instance, connection, dataset):
    """Of the two updated rows, the one that no longer joins must be left alone."""
    create_dataset(connection, dataset)
    copy_events(connection, dataset, ['{"n": 1, "s": "a"}', '{"n": 2, "s": "b"}'])
    table = f"{dataset}_notes"
    connection.execute(
        f"CREATE TABLE {table} AS SELECT i AS n, '' AS s FROM generate_series(1, 2) i"
    )
    update = f"UPDATE {table} o SET s = o.s || e.s FROM {dataset} e WHERE e.n = o.n AND e.s <> 'z'"
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'transactionid'"

    with ThreadPoolExecutor() as pool, connection.transaction():
        connection.execute(f"UPDATE {table} SET s = 'x', n = n * n")
        pool.submit(instance.query, update)
        wait_until(lambda: instance.value(waiting), "the second update waits")

    assert instance.query(f"SELECT * FROM {table} ORDER BY 1") == [(1, "xa"), (4, "x")]


def test_dropped_and_system_columns(instance, connection, dataset):
    create_dataset(connection, dataset, {"a": "bigint", "b": "text"})
    instance.query(f"ALTER FOREIGN TABLE main.{dataset} DROP COLUMN a", admin=True)
    connection.execute(f"INSERT INTO {dataset} (b) VALUES ('x')")

    row = "to_jsonb(e) - 'event_time' - 'ingest_time'"
    sql = f"SELECT {row}, tableoid::regclass::text FROM {dataset} e"
    assert instance.query(sql) == [({"event_id": 1, "raw": {"b": "x"}, "b": "x"}, dataset)]


def test_privileges_are_those_of_the_table(instance, connection, dataset):
    create_dataset(connection, dataset)
    copy_events(connection, dataset, ['{"n": 1, "s": "secret"}'])

    with instance.connect(admin=True) as admin:
        admin.execute(
            f"CREATE ROLE {dataset}_reader; GRANT USAGE ON SCHEMA main TO {dataset}_reader"
        )
        connection.execute(f"GRANT SELECT (n) ON {dataset} TO {dataset}_reader")
        admin.execute(f"SET ROLE {dataset}_reader")

        assert admin.execute(f"SELECT sum(n), current_user FROM main.{dataset}").fetchall() == [
            (1, f"{dataset}_reader")
        ]
        for sql in ("SELECT max(s) FROM {}", "SELECT n FROM {} WHERE raw ? 's'"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                admin.execute(sql.format(f"main.{dataset}"))

    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute("SELECT * FROM gobble.scan_workers(now())")


def test_scan_beside_a_parallel_plan(twins, instance):
    with instance.connect() as fresh:
        fresh.execute(
            "SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; "
            "SET min_parallel_table_scan_size = 0"
        )
        sql = (
            "SELECT (SELECT count(*) FROM twins_heap.t WHERE md5(raw::text) <> ''), count(*) "
            "FROM twin_mixed WHERE event_time < now() + interval '9000 years'"
        )
        assert fresh.execute(sql).fetchall() == [(400, 400)]
        assert "Gather" in str(fresh.execute(f"EXPLAIN {sql}").fetchall())


def test_database_in_another_encoding_is_refused(instance):
    instance.query(
        "CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1 LOCALE 'C' LOCALE_PROVIDER libc",
        admin=True,
    )
    with instance.connect(admin=True, dbname="latin") as latin:
        latin.execute("CREATE EXTENSION gobble")
        latin.execute("CREATE FOREIGN TABLE t () SERVER gobble OPTIONS (dataset_id '1')")
        with pytest.raises(
            psycopg.errors.FeatureNotSupported, match="UTF8, and this one is in LATIN1"
        ):
            latin.execute("SELECT FROM t")
