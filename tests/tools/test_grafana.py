"""What Grafana sends, for our dashboards and for anyone's. Grafana itself is not run."""

import re

import pytest
from grafana import FROM, dashboard, panel_queries, with_macros, with_variables
from prometheus_client.parser import text_string_to_metric_families

from harness.instance import plan_nodes

CHOICES = {
    "all": {"service": "'*'", "search": "''"},
    "some": {"service": "'payments','search'", "search": "'Request'"},
}


def comparable(rows):
    return sorted(repr([round(v, 6) if isinstance(v, float) else v for v in row]) for row in rows)


def check(instance, template, seconds="300", **values):
    """It is one scan, which prunes by time, and it gives a heap table's answer."""
    sql, on_heap = (
        with_macros(with_variables(template, dataset=table, **values), seconds)
        for table in ("logs", "heap")
    )
    wanted = instance.query(on_heap)
    assert wanted
    assert comparable(instance.query(sql)) == comparable(wanted)

    [scan] = plan_nodes(instance.value(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}")[0]["Plan"])
    assert not {"Not Pushed", "Pushed in Part"} & set(scan), scan
    assert (scan["Segments Total"], scan["Segments Removed by Time"]) == (2, 1)


@pytest.mark.parametrize("choice", CHOICES)
def test_the_panels(instance, choice):
    for sql in panel_queries("events", "rawSql"):
        check(instance, sql, **CHOICES[choice])


def test_the_variables(instance):
    queries = {v["name"]: v["query"] for v in dashboard("events")["templating"]["list"]}
    check(instance, queries["service"])

    instance.ingest("Odd.name", [{"n": 1}])
    [(login, password)] = instance.query("SELECT * FROM gobble.create_login('grafana')")
    instance.query(f'GRANT SELECT ON "Odd.name" TO "{login}"')
    with instance.connect(user=login, password=password) as grafana:
        [(name,)] = grafana.execute(queries["dataset"]).fetchall()
        # It has none of the fields that the panels name.
        for sql in panel_queries("events", "rawSql"):
            grafana.execute(with_macros(with_variables(sql, dataset=name, **CHOICES["all"])))


def test_a_dataset_from_a_link_stays_a_name():
    """Percent-encoding leaves no quote with which to end the identifier."""
    variables = [v["query"] for v in dashboard("events")["templating"]["list"]]
    for sql in panel_queries("events", "rawSql") + variables:
        assert "dataset" not in sql.replace('"${dataset:percentencode}"', "")


def test_durations_that_are_not_numbers_are_left_out(instance):
    durations = [10, 20.5, "30", "n/a", "12ms", "1.2.3", "", ".", "9" * 400, [1]]
    instance.ingest("mixed", ({"timestamp": FROM, "duration_ms": ms} for ms in durations))
    [sql] = [sql for sql in panel_queries("events", "rawSql") if "p50" in sql]
    [row] = instance.query(with_macros(with_variables(sql, dataset="mixed", **CHOICES["all"])))
    assert row[1] == 20.5


@pytest.mark.parametrize("seconds", ["0.001", "0.2", "1", "60", "86400", "2.592e+06"])
def test_time_groups_of_every_size(instance, seconds):
    check(
        instance,
        """SELECT $__timeGroupAlias(event_time, $__interval), host, avg(duration_ms) FROM $dataset
           WHERE $__timeFilter(event_time) GROUP BY 1, 2 ORDER BY 1""",
        seconds,
    )


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT $__timeEpoch(event_time), user_id FROM $dataset WHERE {} ORDER BY 1 LIMIT 50",
        "SELECT $__time(event_time), user_id FROM $dataset WHERE {} ORDER BY 1 LIMIT 50",
        "SELECT count(*) FROM $dataset WHERE {} GROUP BY $__timeGroup(event_time, '5m')",
    ],
)
def test_the_other_macros(instance, sql):
    check(instance, sql.format("event_time >= $__timeFrom() AND event_time < $__timeTo()"))


def test_the_query_builder_finds_datasets_and_columns(instance):
    """It asks information_schema, for the tables of the schemas on the search path."""
    version = instance.value("SELECT current_setting('server_version_num')::int/100 as version")
    assert version // 100 in (17, 18)

    on_path = "table_name = 'logs' AND table_schema = ANY (current_schemas(false))"
    assert instance.value(f"SELECT count(*) FROM information_schema.tables WHERE {on_path}") == 1
    assert ("event_time", "timestamp with time zone") in instance.query(
        f"SELECT column_name, data_type FROM information_schema.columns WHERE {on_path}"
    )


def test_the_metrics_of_the_other_dashboard_exist(instance):
    families = text_string_to_metric_families(instance.request("GET", "/metrics").body.decode())
    labels = {sample.name: set(sample.labels) for family in families for sample in family.samples}

    for query in panel_queries("metrics", "expr"):
        grouped = set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query))))
        for metric in re.findall(r"gobble_\w+", query):
            assert labels[metric] == grouped, query
