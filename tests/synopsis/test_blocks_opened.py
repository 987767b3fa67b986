"""How little of a million generated events a query opens, and what that costs in bytes."""

import subprocess

import pytest

EVENTS = 1_000_000


@pytest.fixture(scope="module")
def logs(make_module_instance):
    instance = make_module_instance()
    with instance.spawn("generate", str(EVENTS), "--seed=5", stdout=subprocess.PIPE) as generator:
        assert instance.spawn("ingest", "logs", stdin=generator.stdout).wait() == 0
    instance.seal("logs")
    return instance


def checked_plan(logs, query):
    """Also compares the rows with those of a scan that skips nothing."""
    with logs.connect() as unpruned:
        unpruned.execute("SET gobble.pruning = off")
        assert sorted(logs.query(query)) == sorted(unpruned.execute(query).fetchall())
    return logs.explain(query)


def blocks_opened(logs, condition):
    plan = checked_plan(logs, f"SELECT event_id, host FROM logs WHERE {condition}")
    return plan["Row Groups Opened"]


def blocks_holding(logs, condition):
    """Counted from the rows' places, as the events make one segment in order of time."""
    return logs.value(
        f"""SELECT count(DISTINCT place / 16384)
            FROM (SELECT row_number() OVER (ORDER BY event_time, event_id) - 1 AS place,
                         {condition} AS matches
                  FROM logs) AS placed
            WHERE matches"""
    )


def test_a_trace(logs):
    trace = logs.value("SELECT trace_id FROM logs WHERE event_id >= 600000 LIMIT 1")
    assert 1 <= blocks_opened(logs, f"trace_id = '{trace}'") <= 3


def test_the_newest_events_of_a_service(logs):
    query = """SELECT event_time, raw::text FROM logs WHERE service_name = 'billing'
               ORDER BY event_time DESC LIMIT 100"""
    assert 1 <= checked_plan(logs, query)["Row Groups Opened"] <= 3


def test_a_rare_word(logs):
    assert 1 <= blocks_opened(logs, "message LIKE '%authorization%'") <= 12
    assert 1 <= blocks_opened(logs, "message ILIKE '%AUTHORIZATION f%'") <= 12


def test_an_order_inside_a_message(logs):
    message = logs.value("SELECT message FROM logs WHERE message LIKE '%ORD-%' LIMIT 1")
    order = message[message.index("ORD-") :][:12]
    assert 1 <= blocks_opened(logs, f"message LIKE '%{order}%'") <= 6
    assert 1 <= blocks_opened(logs, f"message ~ '{order}'") <= 6


def test_a_phrase_that_occurs_nowhere(logs):
    assert blocks_opened(logs, "message LIKE '%kernel panic%'") <= 3


def test_a_sparse_key(logs):
    assert blocks_opened(logs, "raw -> 'attributes' ->> 'billing_40' = 'orders-77'") <= 8
    assert blocks_opened(logs, """raw @> '{"attributes": {"billing_40": "orders-77"}}'""") <= 8

    key = "raw -> 'attributes' ->> 'billing_40'"
    present = logs.value(f"SELECT min({key}) FROM logs")
    assert 1 <= blocks_opened(logs, f"{key} = '{present}'") <= 8
    assert blocks_opened(logs, "raw -> 'attributes' ? 'billing_400'") <= 1


@pytest.mark.parametrize("condition", ["duration_ms > 1000", "status_code >= 500"])
def test_incidents(logs, condition):
    assert blocks_opened(logs, condition) == blocks_holding(logs, condition) < 45


def test_a_grouped_count_reads_nothing(logs):
    plan = checked_plan(logs, "SELECT service_name, count(*) FROM logs GROUP BY 1")
    assert plan["Row Groups Opened"] == plan["Bytes Read"] == plan["Object Requests"] == 0


def test_parquet_and_synopses_take_at_most_46_4_bytes_an_event(logs):
    objects = [path for path in (logs.folder / "store").rglob("*") if path.is_file()]
    assert {".parquet", ".synopsis"} <= {path.suffix for path in objects}

    summaries = logs.value("SELECT sum(length(summary)) FROM gobble.segment_summary", admin=True)
    assert sum(path.stat().st_size for path in objects) + summaries <= 46.4 * EVENTS
