"""Under every kind of key, a dataset answers as a heap table does, and skips what it can."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

START = datetime(2026, 1, 1, tzinfo=UTC)
APPS = ["api", "web", "db", "cron"]
MIXED = [
    *("200", "200.0", '"200"', '"2e2"', "404", "1", "1.0", "-0.0", "1.5", "9007199254740993"),
    *('"ok"', '""', '"null"', "true", '"true"', "null", "[200]", "{}", '{"a": 1}'),
    *(f'"{"x" * 300}"', f'"{"x" * 301}"', None),
]

BY_VALUE = {"partition_by": "/k"}
BY_BUCKET = {"partition_by": {"field": "/k", "buckets": 8}}
CLUSTERED = {"cluster_by": ["/k", {"field": "/user", "buckets": 4}]}

# A dataset's name, and the policy under which each part of its events is sealed.
LAYOUTS = {
    "by_value": [BY_VALUE],
    "by_bucket": [BY_BUCKET],
    "by_two": [{"partition_by": ["/app", {"field": "/user", "buckets": 4}]}],
    "overflowing": [BY_VALUE | {"max_partitions": 5}],
    "clustered": [CLUSTERED],
    "by_app_clustered": [CLUSTERED | {"partition_by": "/app"}],
    "changing": [{}, BY_VALUE, BY_BUCKET, {"partition_by": "/app"}, {"partition_by": None}],
}

COLUMNS = {"k_text": "text", "k_int": "bigint", "k_real": "double precision", "k_bool": "boolean"}

# The heap's columns, worked out by PostgreSQL from the events' text.
HEAP = r"""
    CREATE TEMP TABLE heap AS
    SELECT raw, (raw ->> 'n')::bigint AS n, (raw ->> 'timestamp')::timestamptz AS event_time,
           raw ->> 'app' AS app, (raw ->> 'user')::bigint AS "user",
           CASE WHEN jsonb_typeof(k) NOT IN ('array', 'object') THEN k #>> '{}' END
               COLLATE pg_c_utf8 AS k_text,
           CASE WHEN number = trunc(number) THEN number::bigint END AS k_int,
           number::double precision AS k_real,
           CASE WHEN jsonb_typeof(k) = 'boolean' THEN k::boolean END AS k_bool
    FROM unnest(%s::jsonb[]) AS raw, jsonb_extract_path(raw, 'k') AS k,
         LATERAL (SELECT substring(k #>> '{}' FROM '^-?\d[\d.e]*$')::numeric) AS n (number)
"""

CONDITIONS = [
    *("k_text = '200'", "k_text <> '200'", "k_text IN ('ok', 'true', '')", "k_text = 'null'"),
    *("k_text LIKE '2%'", "k_text > 'o'", "k_text = repeat('x', 300)", "k_text IS NULL"),
    *("k_int = 200", "k_int IN (0, 1)", "k_int NOT IN (200, NULL)", "k_int = 9007199254740993"),
    *("k_int BETWEEN 1 AND 300", "k_int IS NOT NULL", "(k_int = 200) IS NOT TRUE"),
    *("k_real = 1.5", "k_real = 9007199254740992", "k_real = '-0'", "k_bool", "NOT k_bool"),
    *("raw ? 'k'", "NOT raw ? 'k'", "raw -> 'k' IS NULL", "raw ->> 'k' IS NULL"),
    *("raw ->> 'k' = '[200]'", "raw ->> 'k' = '{}'", """raw ->> 'k' = '{"a": 1}'"""),
    *("""raw @> '{"k": 1}'""", """raw @> '{"k": null}'""", """raw @> '{"k": "200"}'"""),
    *("""raw @> '{"k": [200]}'""", """raw @> '{"k": {}}'""", "raw #>> '{k,a}' = '1'"),
    *("app = 'api' OR k_int = 404", """app = 'db' AND "user" IN (3, 4)""", "app <> 'web'"),
    "event_time >= '2026-01-01 00:10Z' AND event_time < '2026-01-01 00:11Z'",
    "event_time < '2026-01-01 00:00:20Z' OR k_int = 1",
]

QUERIES = [
    *(f"SELECT n FROM @ WHERE {condition} ORDER BY n" for condition in CONDITIONS),
    "SELECT n FROM @ ORDER BY event_time DESC, n LIMIT 7",
    "SELECT n FROM @ ORDER BY event_time, n LIMIT 7",
    "SELECT n, raw FROM @ WHERE k_int = 200 ORDER BY event_time DESC, n LIMIT 5",
    "SELECT min(event_time), max(event_time), count(*) FROM @",
    "SELECT count(*) FROM @ WHERE event_time > '2026-01-01 00:15Z'",
    "SELECT k_text, count(*) FROM @ GROUP BY 1 ORDER BY 1",
    "SELECT date_trunc('minute', event_time), count(*) FROM @ GROUP BY 1 ORDER BY 1",
]


def make_events(count):
    draw = random.Random(1)
    for n in range(count):
        time = START + timedelta(seconds=n + draw.randrange(30))
        plain = {"timestamp": time.isoformat(), "n": n, "app": APPS[n % 4], "user": n % 50}
        value = draw.choice(MIXED)
        yield json.dumps(plain) if value is None else f'{json.dumps(plain)[:-1]}, "k": {value}}}'


EVENTS = list(make_events(1500))


def load(instance, name, policies):
    instance.query("SELECT gobble.create_dataset(%s)", [name])
    for column, column_type in COLUMNS.items():
        instance.query("SELECT gobble.set_column(%s, %s, %s, '{k}')", [name, column, column_type])

    share = len(EVENTS) // len(policies)
    for part, policy in enumerate(policies):
        changes = json.dumps(policy | {"block_rows": 32})
        instance.query("SELECT gobble.set_policy(%s, %s)", [name, changes])
        instance.ingest(name, EVENTS[part * share : (part + 1) * share])
        instance.seal(name)


@pytest.fixture(scope="module")
def connection(instance):
    for name, policies in LAYOUTS.items():
        load(instance, name, policies)
    with instance.connect(admin=True) as connection:
        connection.execute("SET search_path = main")
        connection.execute(HEAP, [EVENTS])
        yield connection


@pytest.fixture
def explain(instance, connection):
    return lambda query: instance.explain(query, connection=connection)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_answers_are_those_of_a_heap_table(connection, layout):
    for query in QUERIES:
        ours, theirs = (query.replace("FROM @", f"FROM {table}") for table in (layout, "heap"))
        assert connection.execute(ours).fetchall() == connection.execute(theirs).fetchall(), query


@pytest.mark.parametrize(
    ("layout", "condition", "total", "left"),
    [
        # Two long strings share a partition, and so do three containers.
        ("by_value", "k_int = 200", 19, 5),  # four spellings, and the long values
        ("by_value", "k_text LIKE 'o%'", 19, 2),
        ("by_value", """raw @> '{"k": 1}'""", 19, 3),
        ("by_value", "NOT raw ? 'k'", 19, 1),
        ("by_value", "k_text IS NULL", 19, 3),
        ("by_value", "k_int = 200 OR n = 5", 19, 19),
        ("by_two", "app = 'api'", 16, 4),
        ("by_two", """app IN ('api', 'db') AND "user" = 4""", 16, 2),
        ("by_two", """raw ->> 'user' = '4'""", 16, 4),
        ("by_two", '"user" < 4', 16, 16),
        ("by_app_clustered", "app <> 'api'", 4, 3),
    ],
)
def test_partitions_are_removed(explain, layout, condition, total, left):
    scan = explain(f"SELECT n FROM {layout} WHERE {condition}")
    assert scan["Segments Total"] == total
    assert scan["Segments Removed by Partition"] == total - left
    assert scan["Segments Removed by Synopsis"] + scan["Segments Opened"] == left


@pytest.mark.parametrize("layout", ["by_value", "by_bucket"])
def test_a_retyped_column_is_pruned_by_its_new_type(instance, connection, explain, layout):
    for column, condition in [
        ("k_int", "= 200"),
        ("k_text", "= '200'"),
        ("k_real", "= 1.5"),
        ("k_bool", "= true"),
    ]:
        instance.query("SELECT gobble.set_column(%s, 'k', %s)", [layout, COLUMNS[column]])
        query = f"SELECT n FROM {layout} WHERE k {condition} ORDER BY n"
        expected = connection.execute(f"SELECT n FROM heap WHERE {column} {condition} ORDER BY n")
        assert connection.execute(query).fetchall() == expected.fetchall() != []
        assert explain(query)["Segments Removed by Partition"] > 0


def test_a_generic_plan_prunes_by_each_value(connection, explain):
    with connection.transaction():
        connection.execute("SET LOCAL plan_cache_mode = force_generic_plan")
        connection.execute("PREPARE of_app AS SELECT n FROM by_two WHERE app = $1 ORDER BY n")
        for app, removed in [("'api'", 12), ("'db'", 12), ("'none'", 16)]:
            expected = connection.execute(f"SELECT n FROM heap WHERE app = {app} ORDER BY n")
            assert connection.execute(f"EXECUTE of_app({app})").fetchall() == expected.fetchall()
            assert explain(f"EXECUTE of_app({app})")["Segments Removed by Partition"] == removed


def test_one_bucket_holds_every_spelling_of_a_number(explain):
    scan = explain("SELECT n FROM by_bucket WHERE k_int = 200")
    assert scan["Segments Removed by Partition"] == scan["Segments Total"] - 1 > 1


def test_each_segment_keeps_its_own_partitioning(connection, explain):
    listed = connection.execute(
        "SELECT (SELECT jsonb_object_keys(partition)) FROM gobble.segments"
        " WHERE dataset = 'changing' AND state = 'PUBLISHED'"
    )
    keys = Counter(key for (key,) in listed)
    assert (keys[None], keys["/app"]) == (2, 4)
    assert explain("SELECT n FROM changing WHERE app = 'db'")["Segments Removed by Partition"] == 3


def test_time_is_counted_before_partitions(explain):
    scan = explain("SELECT n FROM changing WHERE app = 'db' AND event_time > '2026-01-01 00:21Z'")
    assert scan["Segments Removed by Time"] == scan["Segments Total"] - 1
    assert scan["Segments Removed by Partition"] == 0


def test_pruning_can_be_turned_off(connection, explain):
    with connection.transaction():
        connection.execute("SET LOCAL gobble.pruning = off")
        scan = explain("SELECT n FROM by_two WHERE app = 'api'")
    assert (scan["Segments Removed by Partition"], scan["Segments Opened"]) == (0, 16)


def test_clustering_puts_a_value_in_few_blocks(explain):
    scan = explain("SELECT n FROM clustered WHERE k_text = 'ok'")
    assert scan["Row Groups Total"] == 47
    assert scan["Row Groups Opened"] <= scan["Actual Rows"] // 32 + 2


@pytest.mark.parametrize("app", APPS)
def test_the_planner_estimates_from_the_partitions_asked_for(explain, app):
    scan = explain(f"SELECT n FROM by_two WHERE app = '{app}'")
    assert scan["Plan Rows"] == scan["Actual Rows"] == len(EVENTS) // len(APPS)
