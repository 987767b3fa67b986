"""A filtered role gets the answers of a heap table that has only its rows, and learns no more."""

import json

import psycopg
import pytest
from psycopg import errors

from harness.instance import plan_nodes
from harness.tenant import create_tenant

FILTERS = {
    "pushed": "team = 'red'",
    "raw": """raw @> '{"team": "red"}'""",
    "local": "md5(raw ->> 'team') = md5('red')",
}
QUERIES = [
    "SELECT count(*) FROM {}",
    "SELECT team, count(*) FROM {} GROUP BY 1 ORDER BY 1",
    "SELECT count(*) FROM {} WHERE team = 'blue' OR true",
    "SELECT count(DISTINCT n), sum(n), max(n) FROM {}",
    "SELECT raw FROM {} ORDER BY n DESC LIMIT 3",
    "SELECT raw ->> 'note' FROM {} WHERE raw ? 'note' ORDER BY 1",
    "SELECT count(*) FROM {} WHERE 100 / (n - 7) <> 0 AND 100 / (n - 307) >= 0",
    "SELECT count(*) FROM {} WHERE (raw ->> 'code')::int > 0",
    "SELECT a.n FROM {0} a JOIN {0} b ON a.n = b.n + 2 ORDER BY 1 LIMIT 5",
    "SELECT t.n FROM unnest('{{6, 7}}'::bigint[]) AS k, LATERAL (SELECT n FROM {} WHERE n = k) t",
]


def events(first, count):
    """The odd ones are blue, and would make some of the queries fail."""
    return [
        {"n": n, "team": ("red", "blue")[n % 2], "note": f"note {n}", "code": ("1", "x")[n % 2]}
        for n in range(first, first + count)
    ]


def fill(tenant, dataset):
    tenant.ingest(dataset, events(0, 300))
    tenant.seal(dataset)
    tenant.ingest(dataset, events(300, 20))


def set_filter(tenant, dataset, role, predicate):
    tenant.query("SELECT gobble.set_row_filter(%s, %s, %s)", [dataset, role, predicate])


def count(connection, relation):
    return connection.execute(f"SELECT count(*) FROM {relation}").fetchone()[0]


@pytest.fixture(scope="module")
def shop(instance):
    return create_tenant(instance, "shop")


@pytest.fixture
def reader(shop, dataset):
    """A login that sees the red half of the dataset."""
    fill(shop, dataset)
    with shop.create_login(dataset, f"SELECT, DELETE ON {dataset}") as connection:
        set_filter(shop, dataset, connection.info.user, FILTERS["pushed"])
        yield connection


@pytest.mark.parametrize("kind", FILTERS)
def test_answers_are_those_of_a_heap_table(shop, dataset, reader, kind):
    set_filter(shop, dataset, reader.info.user, FILTERS[kind])
    shop.query(f"CREATE TABLE {dataset}_red AS SELECT * FROM {dataset} WHERE n % 2 = 0")
    for setting in ["pruning = on", "pruning = off", "pushdown = off"]:
        reader.execute(f"SET gobble.{setting}")
        for query in QUERIES:
            found = reader.execute(query.format(dataset)).fetchall()
            assert found == shop.query(query.format(f"{dataset}_red")), (setting, query)


def test_a_count_is_still_settled_from_synopses(shop, dataset, reader):
    assert count(reader, dataset) == 160
    [logged] = shop.await_records("SELECT * FROM gobble.query_log WHERE dataset = %s", [dataset])
    assert (logged["segments_settled"], logged["segments_opened"]) == (1, 0)


def test_deletes_and_the_past(shop, dataset, reader):
    shop.query("SELECT gobble.create_tag(%s, 'before')", [dataset])
    moment = shop.value("SELECT now()::text")
    deleted = reader.execute(f"DELETE FROM {dataset} WHERE n < 10 OR n > 315 RETURNING n")
    assert sorted(deleted) == [(0,), (2,), (4,), (6,), (8,), (316,), (318,)]
    assert reader.execute(f"DELETE FROM {dataset}").rowcount == 153
    assert shop.query(f"SELECT team, count(*) FROM {dataset} GROUP BY 1") == [("blue", 160)]

    for past in ("before", moment):
        reader.execute("SELECT set_config('gobble.as_of', %s, false)", [past])
        found = reader.execute(f"SELECT team, count(*) FROM {dataset} GROUP BY 1").fetchall()
        assert found == [("red", 160)]


@pytest.mark.parametrize("kind", FILTERS)
def test_no_function_of_the_readers_sees_a_hidden_row(shop, dataset, reader, kind):
    set_filter(shop, dataset, reader.info.user, FILTERS[kind])
    seen = []
    reader.add_notice_handler(lambda notice: seen.append(notice.message_primary))
    reader.execute("""CREATE FUNCTION pg_temp.peek(text) RETURNS boolean COST 1e-6
        LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE '%', $1; RETURN true; END $$""")
    count(reader, f"{dataset} WHERE pg_temp.peek(team)")
    assert seen == ["red"] * 160


@pytest.mark.parametrize("kind", FILTERS)
def test_explain_and_statistics_tell_nothing(shop, dataset, reader, kind):
    def explained(n):
        query = f"SELECT * FROM {dataset} WHERE n = {n}"
        options = "ANALYZE, FORMAT JSON, TIMING off, SUMMARY off, BUFFERS off"
        [(plans,)] = reader.execute(f"EXPLAIN ({options}) {query}")
        return json.dumps(list(plan_nodes(plans[0]["Plan"]))).replace(str(n), "N")

    set_filter(shop, dataset, reader.info.user, None)
    shop.query(f"ANALYZE {dataset}")
    statistics = f"pg_stats WHERE tablename = '{dataset}'"
    assert count(reader, statistics) > 0 and "Segments Total" in explained(291)

    set_filter(shop, dataset, reader.info.user, FILTERS[kind])
    assert count(reader, statistics) == 0
    assert count(reader, f"pg_class WHERE relname = '{dataset}' AND reltuples = -1") == 1
    shop.query(f"ANALYZE {dataset}")
    assert count(reader, statistics) == 0
    assert explained(291) == explained(99991) and "Segments" not in explained(291)
    with pytest.raises(errors.InsufficientPrivilege):
        reader.execute("TABLE gobble.segments")


def test_saved_plans_and_old_snapshots_follow_a_change(shop, dataset, reader):
    reader.execute(f"PREPARE counting AS SELECT count(*) FROM {dataset}")
    assert reader.execute("EXECUTE counting").fetchone() == (160,)
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    set_filter(shop, dataset, reader.info.user, "n < 5")
    assert reader.execute("EXECUTE counting").fetchone() == (5,)
    reader.execute("COMMIT")
    set_filter(shop, dataset, reader.info.user, None)
    assert reader.execute("EXECUTE counting").fetchone() == (320,)


def test_groups_and_set_role(shop, dataset, reader):
    user, group = reader.info.user, f"group_{dataset}"
    shop.query(f"CREATE ROLE {group}", admin=True)
    shop.query(f"GRANT USAGE ON SCHEMA shop TO {group}; GRANT SELECT ON {dataset} TO {group}")
    set_filter(shop, dataset, group, "n < 100")
    reader.execute(f"PREPARE counting AS SELECT count(*) FROM {dataset}")
    assert reader.execute("EXECUTE counting").fetchone() == (160,)

    shop.query(f'GRANT {group} TO "{user}"', admin=True)
    assert reader.execute("EXECUTE counting").fetchone() == (50,)
    reader.execute(f"SET ROLE {group}")
    assert count(reader, dataset) == 50


def test_views_and_definer_functions_are_no_way_around(shop, dataset, reader):
    user = reader.info.user
    shop.query(f"""CREATE VIEW {dataset}_all AS TABLE {dataset};
        GRANT SELECT ON {dataset}_all TO "{user}"; GRANT CREATE ON SCHEMA shop TO "{user}" """)
    assert count(reader, f"{dataset}_all") == 160

    reader.execute(f"""CREATE VIEW {dataset}_lent AS TABLE {dataset};
        GRANT SELECT ON {dataset}_lent TO PUBLIC;
        CREATE FUNCTION {dataset}_count() RETURNS bigint SECURITY DEFINER
        RETURN (SELECT count(*) FROM {dataset})""")
    with shop.create_login(f"{dataset}_friend") as friend:
        assert count(friend, f"{dataset}_lent") == 160
        assert friend.execute(f"SELECT {dataset}_count()").fetchone() == (160,)


def test_a_readers_settings_do_not_bend_the_filter(shop, dataset, reader):
    predicate = r"team = 'red' AND note <> 'a\' AND (n = NULL) IS NULL"
    set_filter(shop, dataset, reader.info.user, predicate)
    shop.query(f'GRANT CREATE ON SCHEMA shop TO "{reader.info.user}"')
    reader.execute("""CREATE FUNCTION always(text, text) RETURNS boolean RETURN true;
        CREATE OPERATOR = (FUNCTION = always, LEFTARG = text, RIGHTARG = text);
        SET search_path = shop, pg_catalog; SET standard_conforming_strings = off;
        SET transform_null_equals = on; SET datestyle = 'SQL, DMY'""")
    assert count(reader, dataset) == 160
    reader.execute("DROP FUNCTION always CASCADE")


def test_public_and_the_current_user(shop, dataset):
    shop.ingest(dataset, [{"who": f"shop.{dataset}"}, {"who": "another"}])
    set_filter(shop, dataset, "public", "who = current_user")
    with shop.create_login(dataset, f"SELECT ON {dataset}") as connection:
        assert count(connection, dataset) == 1
    assert shop.value(f"SELECT count(*) FROM {dataset}") == 2


def test_column_grants(shop, dataset):
    fill(shop, dataset)
    with shop.create_login(dataset, f"SELECT (n) ON {dataset}") as connection:
        set_filter(shop, dataset, connection.info.user, "team = 'red'")
        assert connection.execute(f"SELECT max(n) FROM {dataset}").fetchone() == (318,)
        for query in ["SELECT raw FROM {}", "EXPLAIN SELECT n FROM {} WHERE team = 'red'"]:
            with pytest.raises(errors.InsufficientPrivilege):
                connection.execute(query.format(dataset))


def test_a_filter_that_no_longer_fits_lets_nothing_through(shop, dataset, reader):
    shop.query("SELECT gobble.set_column(%s, 'team', 'bigint')", [dataset])
    with pytest.raises(errors.UndefinedFunction, match="a row filter"):
        count(reader, dataset)


def test_bad_filters_are_refused(shop, dataset, reader):
    for role, predicate, words in [
        ("public", "true) OR (true", "syntax error"),
        ("public", "true; DROP TABLE x", "syntax error"),
        ("public", "true FROM pg_class", "one expression"),
        ("public", "true, false", "one expression"),
        ("public", "", "one expression"),
        ("public", "n IN (SELECT 1)", "subquery"),
        ("public", "random() < 1", "volatile"),
        ("public", "count(*) > 0", "aggregate"),
        ("public", "n", "boolean"),
        ("public", "absent = 1", "does not exist"),
        ("nobody", "true", "there is no role"),
        ("shop", "true", "rights of the tenant"),
    ]:
        with pytest.raises(psycopg.Error, match=words):
            set_filter(shop, dataset, role, predicate)
    with pytest.raises(errors.InsufficientPrivilege):
        reader.execute("SELECT gobble.set_row_filter(%s, current_user, NULL)", [dataset])
