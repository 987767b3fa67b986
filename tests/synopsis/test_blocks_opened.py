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


def blocks_opened(logs, condition):
    """Also compares the rows with those of a scan that skips nothing."""
    query = f"SELECT event_id, host FROM logs WHERE {condition}"
    with logs.connect() as unpruned:
        unpruned.execute("SET gobble.pruning = off")
        assert sorted(logs.query(query)) == sorted(unpruned.execute(query).fetchall())
    return logs.explain(query)["Row Groups Opened"]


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
    assert blocks_opened(logs, "raw -> 'attributes' ? 'billing_400'") <= 1


@pytest.mark.parametrize("condition", ["duration_ms > 1000", "status_code >= 500"])
def test_incidents(logs, condition):
    assert blocks_opened(logs, condition) == blocks_holding(logs, condition) < 45


def test_a_grouped_count_opens_nothing(logs):
    plan = logs.explain("SELECT service_name, count(*) FROM logs GROUP BY 1")
    assert plan["Row Groups Opened"] == 0


def test_the_synopses_take_under_eight_bytes_an_event(logs):
    assert logs.value("SELECT sum(bytes) FROM gobble.synopses") < 8 * EVENTS
