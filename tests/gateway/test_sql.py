"""POST /v1/sql."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from http.client import IncompleteRead

import pytest

from harness.waiting import wait_until

VALUES = [
    "NULL::text",
    "true",
    "9223372036854775807",
    "-1.50",
    "1e300::float8",
    "'NaN'::float8",
    "'-Infinity'::numeric",
    r"""E'quote " slash \\ line \n né \x01'""",
    "'007'::text",
    """'{"a": [1, null], "n": 18446744073709551615}'::jsonb""",
    r"""E'{"pretty":\r\n  true}'::json""",
    "'2026-01-01 02:00:00.25+02'::timestamptz",
    "'2026-01-01 02:00'::timestamp",
    "'infinity'::timestamptz",
    "'2026-01-01'::date",
    "ARRAY[[1, NULL], [3, 4]]",
    r"""ARRAY['a b', 'NULL', NULL, '', '{"}\', 'x,y']""",
    "'{}'::bigint[]",
    "'[0:1]={t,f}'::boolean[]",
    """ARRAY['{"a": "b"}'::jsonb]""",
    "ARRAY['2026-01-01Z'::timestamptz]",
]


def exact(text):
    return json.loads(text, parse_float=Decimal)


def send(instance, connection, query):
    body = json.dumps({"query": query})
    connection.request("POST", "/v1/sql", body, {"Authorization": f"Bearer {instance.key}"})


def test_values_are_as_postgresql_makes_json_of_them(instance):
    query = "SELECT " + ", ".join(f'{value} AS "c""{i}"' for i, value in enumerate(VALUES))
    reply = instance.post_sql(query)

    assert reply.headers["Content-Type"] == "application/x-ndjson"
    [line] = reply.body.splitlines()
    assert exact(line) == exact(instance.value(f"SELECT to_json(t)::text FROM ({query}) AS t"))


def test_parameters_are_values_and_never_sql(instance):
    query = "SELECT $1::text AS a, $2::bigint AS b, $3::bool AS c, $4::int AS d, $5::jsonb AS e"
    params = ["'; DROP TABLE x; -- \U0001f983", 2**63 - 1, True, None, {"k": [1]}]
    assert instance.post_sql(query, params).rows() == [dict(zip("abcde", params, strict=True))]


def test_an_array_is_passed_as_the_statement_needs_it(instance):
    words = ["a,b", 'c"', None]
    reply = instance.post_sql("SELECT 'a,b' = ANY($1) AS found, $2::jsonb AS same", [words, words])
    assert reply.rows() == [{"found": True, "same": words}]


def test_a_dataset_is_read_and_written(instance, dataset):
    instance.post_events(dataset, [{"n": 1}])
    written = instance.post_sql(f"INSERT INTO {dataset} (raw) VALUES ($1)", [{"n": 2}])
    assert (written.status, written.body) == (200, b"")

    reply = instance.post_sql(f"SELECT n, raw FROM {dataset} WHERE n >= $1", [2])
    assert reply.rows() == [{"n": 2, "raw": {"n": 2}}]


@pytest.mark.parametrize(
    ("body", "status", "complaint"),
    [
        (b"", 400, "cannot read the request"),
        (b"SELECT 1", 400, "cannot read the request"),
        (b'{"query": "\xff"}', 400, "invalid byte sequence"),
        (b'{"sql": "SELECT 1"}', 400, 'needs a "query"'),
        (b'["SELECT 1"]', 400, 'needs a "query"'),
        (b'{"query": "SELECT 1", "params": {}}', 400, '"params" must be an array'),
        (b'{"query": "SELECT $1::int"}', 400, '"params" holds 0'),
        (b'{"query": "SELEC 1"}', 400, "syntax error"),
        (b'{"query": "SELECT 1; SELECT 2"}', 400, "multiple commands"),
        (b'{"query": "SELECT 1 / (9 - n) FROM generate_series(1, 9) n"}', 400, "division by zero"),
        (b'{"query": "COPY (SELECT 1) TO STDOUT"}', 400, "COPY"),
        (b'{"query": "TABLE pg_authid"}', 403, "permission denied"),
    ],
)
def test_a_bad_request_names_its_fault(instance, body, status, complaint):
    reply = instance.request("POST", "/v1/sql", body)
    assert reply.status == status
    assert complaint in reply.json()["error"]


def test_a_body_saved_with_a_byte_order_mark_is_read(instance):
    body = '{"query": "SELECT 1 AS one"}\r\n'.encode("utf-8-sig")
    assert instance.request("POST", "/v1/sql", body).rows() == [{"one": 1}]


def test_a_long_result_arrives_whole(instance):
    reply = instance.post_sql("SELECT generate_series(1, 50000) AS n")
    assert reply.headers["Transfer-Encoding"] == "chunked"
    assert [row["n"] for row in reply.rows()] == list(range(1, 50001))


def test_a_late_error_ends_the_stream_with_itself_and_breaks_it(instance):
    with pytest.raises(IncompleteRead) as broken:
        instance.post_sql("SELECT n, 1 / (50000 - n) AS x FROM generate_series(1, 50000) AS n")

    *rows, last = broken.value.partial.splitlines()
    assert len(rows) == 49999
    assert json.loads(last) == {"error": "division by zero", "sqlstate": "22012"}


@pytest.mark.parametrize(
    "query", ["SELECT pg_sleep(600) AS abandoned", "SELECT generate_series(1, 1e12::bigint)"]
)
def test_a_query_ends_when_its_client_leaves(instance, query):
    def running():
        active = "SELECT count(*) FROM pg_stat_activity WHERE query = %s"
        return instance.value(active, [query], admin=True)

    with closing(instance.http()) as connection:
        send(instance, connection, query)
        wait_until(running, "the query runs")
    wait_until(lambda: not running(), "the query has gone")


def test_so_does_one_that_waits_for_a_lock(instance, dataset):
    def waiting():
        return instance.value("SELECT count(*) FROM pg_locks WHERE NOT granted")

    instance.query(f"CREATE TABLE {dataset} ()")
    with instance.connect(autocommit=False) as holder:
        holder.execute(f"LOCK TABLE {dataset}")
        with closing(instance.http()) as connection:
            send(instance, connection, f"TABLE {dataset}")
            wait_until(waiting, "the query waits")
        wait_until(lambda: not waiting(), "the query has gone")


def test_it_runs_in_a_login_with_no_more_rights_than_the_tenant(instance):
    [session] = instance.post_sql("SELECT current_user, session_user").rows()
    assert session["current_user"] == "main"

    reachable = "SELECT array_agg(rolname) FROM pg_roles WHERE pg_has_role(%s, oid, 'MEMBER')"
    roles = instance.value(reachable, [session["session_user"]], admin=True)
    assert set(roles) == {session["session_user"], *instance.value(reachable, ["main"])}
    assert instance.post_sql("SET ROLE gobble_gateway").status == 403


def test_nothing_carries_over_to_the_next_request(instance):
    def run(query):
        send(instance, connection, query)
        return connection.getresponse().read()

    with closing(instance.http()) as connection:
        for statement in (
            "SET timezone = 'Asia/Tokyo'",
            "CREATE TEMP TABLE left_behind ()",
            "BEGIN",
        ):
            assert run(statement) == b""
        state = run("SELECT current_setting('timezone') AS zone, to_regclass('left_behind') AS t")
    assert json.loads(state) == {"zone": "UTC", "t": None}


def test_more_queries_than_sessions_wait_their_turn(instance):
    def ask(number):
        return instance.post_sql("SELECT $1::int AS n FROM pg_sleep(0.3)", [number]).rows()

    with ThreadPoolExecutor(80) as pool:
        assert list(pool.map(ask, range(80))) == [[{"n": number}] for number in range(80)]
