"""psql and the drivers list and query a dataset, and their queries keep pushdown and pruning."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from harness.instance import run_program
from harness.paths import TOOLS
from harness.waiting import wait_until

HERE = Path(__file__).parent
SINCE = "2026-12-23T12:00:00Z"
# Enough for a driver to prepare its statement, and for PostgreSQL to turn to a generic plan.
RUNS = 12

DRIVERS = {
    "psycopg": [sys.executable, HERE / "with_psycopg.py"],
    "node-postgres": [TOOLS / "node", HERE / "with_node.js"],
}
if jar := os.environ.get("GOBBLE_TEST_JDBC"):
    DRIVERS["jdbc"] = ["java", "--class-path", jar, HERE / "WithJdbc.java"]


def drive(instance, driver, table):
    command = [*DRIVERS[driver], table, SINCE, str(RUNS)]
    answer = json.loads(run_program(command, instance.environment | instance.variables()).stdout)
    return answer | {"tables": sorted(answer["tables"])}


def logged_scans(instance, began, count):
    sql = """SELECT jsonb_array_length(predicates), segments_total, segments_after_time, rows
             FROM gobble.query_log WHERE started_at >= %s AND query ~ 'WHERE' ORDER BY started_at"""
    wait_until(lambda: len(instance.query(sql, [began])) >= count, "the queries are logged")
    return instance.query(sql, [began])


@pytest.mark.parametrize("driver", DRIVERS)
def test_parameters_and_a_cursor(instance, driver):
    wanted = drive(instance, driver, "heap")
    assert wanted["tables"] == ["heap", "logs"]
    assert len(set(wanted["counts"])) > RUNS / 2
    assert len(wanted["events"]) > 2000

    began = instance.value("SELECT clock_timestamp()")
    assert drive(instance, driver, "logs") == wanted

    counting, reading = (4, 2, 1, 1), (1, 2, 1, len(wanted["events"]))
    assert logged_scans(instance, began, RUNS + 1) == [counting] * RUNS + [reading]


def test_a_cursor_that_scrolls_and_outlives_its_transaction(instance):
    def browse(table):
        with instance.connect() as connection:
            cursor = connection.cursor("pages", scrollable=True, withhold=True)
            with cursor:
                cursor.execute(f"SELECT event_id FROM {table} ORDER BY 1")
                cursor.scroll(5000)
                later = cursor.fetchmany(3)
                cursor.scroll(-4000)
                return later + cursor.fetchmany(3)

    assert browse("logs") == browse("heap")
    assert len(browse("logs")) == 6


def test_psql_lists_and_describes(instance):
    for listing in (r"\d", r"\d+", r"\dE"):
        assert "main|logs|foreign table|" in instance.psql("-c", listing).stdout

    for description in (r"\d logs", r"\d+ logs"):
        columns = dict(re.findall(r"(?m)^(.+?)\|(.+?)\|", instance.psql("-c", description).stdout))
        assert columns["event_time"] == "timestamp with time zone"
        assert columns["status_code"] == "bigint"
        assert columns["attributes.region"] == "text"


def test_psql_with_a_parameter_and_in_chunks(instance):
    def read(table):
        script = rf"SELECT event_id, raw FROM {table} WHERE severity = $1 ORDER BY 1 \bind INFO \g"
        return instance.psql("-vFETCH_COUNT=100", stdin=script).stdout.splitlines()

    assert read("logs") == read("heap")
    assert len(read("logs")) > 1000
