"""On service logs: what is pushed down, what is estimated, and what EXPLAIN reports."""

import pytest
from twins import create_dataset

from harness.instance import plan_nodes

EVENTS = 40000
FIGURES = [
    *("Hot Rows", "Segments Total", "Segments Removed by Time", "Segments Removed by Partition"),
    *("Segments Removed by Synopsis", "Segments Settled", "Segments Opened", "Row Groups Total"),
    *("Row Groups Opened", "Unusable Synopses", "Logical Bytes", "Bytes Read", "Object Requests"),
    "Workers",
]
TYPICAL = [
    "SELECT * FROM planned WHERE trace_id = 'c2544b29b9325ebaa70ac5302e71cb57'",
    "SELECT * FROM planned WHERE service_name = 'billing' ORDER BY event_time DESC LIMIT 100",
    "SELECT count(*), max(duration_ms) FROM planned WHERE duration_ms > 1000",
    "SELECT service_name, count(*) FROM planned "
    "WHERE event_time >= '2026-12-24Z' AND status_code >= 500 GROUP BY 1",
    "SELECT service_name, count(*) FROM planned GROUP BY 1",
    "SELECT endpoint, count(*) FROM planned WHERE status_code >= 500 "
    "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
    "SELECT event_time, message FROM planned WHERE message LIKE '%authorization%'",
    "SELECT host, round(avg(duration_ms)::numeric, 3), sum(length(message)) "
    "FROM planned GROUP BY 1",
    "SELECT count(*) FROM planned WHERE raw -> 'attributes' ->> 'billing_40' = 'orders-77'",
    "SELECT date_trunc('hour', event_time), severity, count(*) FROM planned GROUP BY 1, 2",
    "SELECT max(event_time) FROM planned",
    "SELECT message FROM planned LIMIT 5",
]


@pytest.fixture(scope="module", autouse=True)
def planned(instance):
    """Four segments, and a thousand hot events."""
    lines = instance.run("generate", str(EVENTS + 1000)).stdout.splitlines()
    with instance.connect() as connection:
        create_dataset(connection, "planned", {}, block_rows=1000)
    for start in range(0, len(lines), EVENTS // 4):
        instance.ingest("planned", lines[start : start + EVENTS // 4])
        if start < EVENTS:
            instance.seal("planned")


def plan_of(connection, sql):
    [(plans,)] = connection.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}".encode()).fetchall()
    return plans[0]["Plan"]


@pytest.mark.parametrize("sql", TYPICAL)
def test_typical_query_is_pushed_whole(connection, sql):
    plan = plan_of(connection, sql)
    assert plan["Node Type"] == "Foreign Scan"
    assert not {"Not Pushed", "Filter", "Plans"} & plan.keys()
    assert all(type(plan[figure]) is int for figure in FIGURES)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1 FROM planned",
        "SELECT 1 FROM planned WHERE event_time >= '2026-12-22Z'",
        "SELECT 1 FROM planned WHERE event_time > timestamptz '2026-12-25Z' - interval '9 days'",
        "SELECT 1 FROM planned WHERE service_name = 'billing'",
        "SELECT 1 FROM planned WHERE status_code <> 200 AND event_time < '2026-12-10Z'",
        "SELECT 1 FROM planned WHERE duration_ms > 50",
        "SELECT 1 FROM planned GROUP BY service_name",
        "SELECT 1 FROM planned GROUP BY span_id",
        "SELECT 1 FROM planned GROUP BY date_trunc('hour', event_time)",
    ],
)
def test_estimate_is_within_a_factor_of_two(connection, sql):
    plan = plan_of(connection, sql)
    assert plan["Actual Rows"] / 2 <= plan["Plan Rows"] <= plan["Actual Rows"] * 2


def test_figures_account_for_every_segment(instance):
    first_trace = instance.value("SELECT trace_id FROM planned ORDER BY event_id LIMIT 1")
    scan = instance.explain(
        f"SELECT message FROM planned WHERE trace_id = '{first_trace}' "
        "AND event_time < '2026-12-15Z'"
    )
    outcomes = ("Total", "Removed by Time", "Removed by Synopsis", "Settled", "Opened")

    assert [scan[f"Segments {outcome}"] for outcome in outcomes] == [4, 1, 2, 0, 1]
    assert scan["Row Groups Opened"] < scan["Row Groups Total"] == 10
    assert 0 < scan["Bytes Read"] < scan["Logical Bytes"] / 10
    assert scan["Logical Bytes"] == instance.value(
        "SELECT sum(bytes) FROM gobble.segments WHERE dataset = 'planned'"
    )
    assert sorted(scan["Columns Read"]) == ["event_time", "message", "trace_id"]
    assert (scan["Hot Rows"], scan["Workers"]) == (0, 1)
    assert instance.explain("SELECT max(length(message)) FROM planned")["Hot Rows"] == 1000


def test_join_passes_keys_in_only_from_a_small_table(connection):
    def scan_and_count(keys):
        connection.execute(
            "DROP TABLE IF EXISTS pg_temp.wanted; CREATE TEMPORARY TABLE wanted AS "
            f"SELECT span_id FROM planned ORDER BY event_id LIMIT {keys}; ANALYZE wanted"
        )
        plan = plan_of(connection, "SELECT p.raw FROM wanted JOIN planned p USING (span_id)")
        assert plan["Actual Rows"] == keys
        return next(node for node in plan_nodes(plan) if "Segments Total" in node)

    few = scan_and_count(3)
    assert few["Actual Loops"] == 3
    assert "wanted.span_id" in few["Pushed Filter"][0]
    assert scan_and_count(5000)["Actual Loops"] == 1


def test_analyze_samples_the_events(connection):
    connection.execute("SET default_statistics_target = 10; ANALYZE planned")
    [(commonest, share)] = connection.execute(
        "SELECT (most_common_vals::text::text[])[1], most_common_freqs[1] "
        "FROM pg_stats WHERE tablename = 'planned' AND attname = 'status_code'"
    )
    assert commonest == "200"
    assert 0.85 < share < 0.95
