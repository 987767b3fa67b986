"""What a plan says, and that reading it gives the rows of SQL."""

import json
import pickle
import re

import pyarrow as pa
import pytest
from planning import add_segments, create, numbers_of

from harness.paths import ROOT
from harness.plans import arrow_rows, keep_only_ranges, plan_of, post_plan, sql_rows
from polygobble import GobbleError
from polygobble.spelling import ZONES

SAME_FIGURES = {
    "segments_total": "Segments Total",
    "segments_removed_by_time": "Segments Removed by Time",
    "segments_removed_by_synopsis": "Segments Removed by Synopsis",
    "segments_planned": "Segments Opened",
    "row_groups_total": "Row Groups Total",
    "row_groups_planned": "Row Groups Opened",
}


def test_like_row_groups_are_decoded_together(instance, dataset):
    create(instance, dataset, block_rows=200)
    add_segments(instance, dataset, range(4000))
    batches = list(plan_of(instance, dataset, ["n"], "n >= 100").batches())
    assert [batch.num_rows for batch in batches] == [100, 3200, 600]
    assert [n for batch in batches for n in batch["n"].to_pylist()] == list(range(100, 4000))


def test_every_column_as_in_sql(instance, connection, logs):
    plan = plan_of(instance, logs)
    assert len(plan.document["files"]) == 2 and len(plan.document["hot"]) == 1
    assert plan.document["deleted_ids"][:2] == [[1, 2], [700, 702]]
    assert arrow_rows(plan.to_table()) == sql_rows(connection, f"TABLE {logs}")


@pytest.mark.parametrize(
    "where",
    [
        "trace_id = '{trace_id}'",
        "event_time < '{event_time}'",
        "event_time < '{event_time}' AND message ILIKE '%JOB%' AND NOT status_code IN (201, 204)",
        "event_id BETWEEN 650 AND 750",
        "raw -> 'attributes' ->> 'version' = '{version}'",
    ],
)
def test_it_prunes_as_a_query_does(instance, connection, logs, where, tmp_path):
    [(trace_id, event_time, version)] = instance.query(
        f"SELECT trace_id, event_time, raw #>> '{{attributes,version}}' FROM {logs} "
        "WHERE event_id = 500"
    )
    where = where.format(trace_id=trace_id, event_time=event_time, version=version)
    sql = f"SELECT span_id, duration_ms FROM {logs} WHERE {where}"
    plan = plan_of(instance, logs, ["span_id", "duration_ms"], where)

    scan, figures = instance.explain(sql), plan.document["pruning"]
    assert {name: scan[label] for name, label in SAME_FIGURES.items()}.items() <= figures.items()
    listed = [group for file in plan.document["files"] for group in file["row_groups"]]
    assert 0 < len(listed) == figures["row_groups_planned"] < 10

    keep_only_ranges(plan, tmp_path)
    assert arrow_rows(plan.to_table()) == sql_rows(connection, sql) != {}


def test_it_lists_only_the_chunks_needed(instance, logs):
    plan = plan_of(instance, logs, ["host"], "event_id > 300")
    file = plan.document["files"][0]
    names = {column["number"]: column["name"] for column in file["columns"]}

    assert set(names.values()) == {"host", "event_id"}
    for group in file["row_groups"]:
        needs_ids = group["may_hold_deleted"] or not group["all_match"]
        assert {names[chunk[0]] for chunk in group["chunks"]} == {"host", *["event_id"] * needs_ids}
    assert {group["all_match"] for group in file["row_groups"]} == {True, False}
    assert {group["may_hold_deleted"] for group in file["row_groups"]} == {True, False}


def test_what_is_left_of_the_predicate(instance, logs):
    def remaining(where):
        return plan_of(instance, logs, [], where, exact=False).document["remaining"]

    assert remaining("event_id > 0") is None
    assert remaining("event_id > 300") == "(event_id > 300)"
    assert remaining("event_id > 0 AND md5(host) < 'a'") == "(md5(host) < 'a'::text)"


@pytest.mark.parametrize("where", ["md5(host) = 'x'", "length(host) > 99", "random() < 0"])
def test_an_unsupported_predicate_is_reported_and_prunes_nothing(instance, logs, where):
    plan = plan_of(instance, logs, ["span_id"], where, exact=False)
    [condition] = plan.document["conditions"]
    assert condition["unsupported"] and not condition["prunes"]
    assert plan.document["pruning"]["row_groups_planned"] == 20

    listed = {column["name"] for column in plan.document["files"][0]["columns"]}
    assert ("host" in listed) == ("host" in where)
    with pytest.raises(GobbleError, match="outside PostgreSQL"):
        plan_of(instance, logs, ["span_id"], where)


def test_the_clock_is_read_once(instance, logs):
    plan = plan_of(instance, logs, [], "ingest_time <= now() + '1 hour'")
    assert "now" not in plan.document["hot"][0]["request"]["query"]
    assert plan.to_table().num_rows == instance.value(f"SELECT count(*) FROM {logs}")


def test_pieces_travel_and_a_plan_is_an_arrow_stream(instance, logs):
    plan = plan_of(instance, logs, ["event_id", "attributes.region"], "status_code = 404")
    pieces = pickle.loads(pickle.dumps(plan.pieces()))
    batches = [batch for piece in pieces for batch in piece.batches()]
    assert len(pieces) == 3
    assert pa.Table.from_batches(batches).sort_by("event_id") == pa.table(plan).sort_by("event_id")


def test_a_plan_is_one_snapshot(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, [1, 2, 3])
    instance.ingest(dataset, [{"n": n} for n in (4, 5, 6)])
    instance.query(f"DELETE FROM {dataset} WHERE n IN (1, 4)")
    plan = plan_of(instance, dataset, ["n"])

    instance.query(f"DELETE FROM {dataset} WHERE n IN (2, 5)")
    instance.ingest(dataset, [{"n": 7}])
    assert numbers_of(plan) == [2, 3, 5, 6]
    instance.seal(dataset)
    assert numbers_of(plan) == [2, 3, 5, 6]
    instance.run("compact", dataset)
    assert numbers_of(plan) == [2, 3, 5, 6]
    assert numbers_of(plan_of(instance, dataset, ["n"])) == [3, 6, 7]


def test_the_past(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, [1, 2])
    instance.ingest(dataset, [{"n": 3}, {"n": 4}])
    instance.query(f"DELETE FROM {dataset} WHERE n = 4")
    then = instance.value("SELECT clock_timestamp()")
    instance.run("tag", dataset, "then")
    instance.query(f"DELETE FROM {dataset} WHERE n IN (1, 3)")
    instance.ingest(dataset, [{"n": 5}])

    for _ in ("partly hot", "all sealed"):
        for as_of in (then, "then"):
            assert numbers_of(plan_of(instance, dataset, ["n"], as_of=as_of)) == [1, 2, 3]
        instance.seal(dataset)


def test_a_long_hot_tail_comes_in_pieces(instance, dataset):
    create(instance, dataset)
    for first in (0, 30000, 60000):
        instance.ingest(dataset, [{"n": n} for n in range(first, first + 30000)])

    plan = plan_of(instance, dataset, ["n"], "n < 9 OR n > 49990")
    assert len(plan.document["hot"]) == 2
    assert numbers_of(plan) == [*range(9), *range(49991, 90000)]


SPELLINGS = {
    "times": [
        *(f'"2026-03-01 10:00:00 {zone}"' for zone, _ in ZONES),
        *('"2026-03-01T10:00:00.123456789+05:30"', '"2026-03-01 10:00:00,120-0800"'),
        *('"2026-03-01T10:00:00-00:00"', '"2026-03-01T10:00:00+02"', '"1969-12-31T23:59:59.5"'),
        *("1772359200", "1772359200.250", "1772359200123", '"1772359200123456789"', "-1.5"),
    ],
    "doubles": ["1.50", "2.00", "0.125", "3", "-7.10", "1125899906842624.3", "0.30000000000000004"],
    "texts": ['"1e3"', '"2.0"', '"1e400"', '"1e-400"', '"0e999999999999999999999"', '"01"', '"-0"'],
}


@pytest.mark.parametrize("values", SPELLINGS.values(), ids=SPELLINGS)
def test_values_come_back_as_they_were_sent(instance, connection, dataset, values):
    field = "timestamp" if values is SPELLINGS["times"] else "v"
    create(instance, dataset)
    instance.ingest(dataset, [f'{{"{field}": {value}}}' for value in values] + ["{}"])
    instance.seal(dataset)
    for kind in ("bigint", "double precision", "text"):
        instance.query("SELECT gobble.set_column(%s, %s, %s, %s)", [dataset, kind, kind, [field]])

    plan = plan_of(instance, dataset)
    assert arrow_rows(plan.to_table()) == sql_rows(connection, f"TABLE {dataset}")


def test_the_package_knows_every_zone():
    table = (ROOT / "src/event/datetime.c").read_text()
    named = re.findall(r'\{"([A-Z]+)", (-?\d+)\}', table)
    assert [(name, int(minutes)) for name, minutes in named] == list(ZONES)


def test_the_command(instance, logs):
    flags = ["--columns=host, status_code", "--where=event_id > 2500"]
    [plan] = instance.report("plan", logs, *flags)
    over_http = plan_of(instance, logs, ["host", "status_code"], "event_id > 2500").document
    assert plan["files"] == over_http["files"]

    [file] = plan["files"]
    _, _, sealed, hot = map(str.split, instance.run("plan", logs, *flags).stdout.splitlines())
    assert sealed[:3] == [file["uri"], "1600", "8"]
    assert hot[1] == "1000"


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"dataset": None}, 'needs a "dataset"'),
        ({"dataset": "nowhere"}, 'no dataset "nowhere"'),
        ({"dataset": "pg_class"}, 'no dataset "pg_class"'),
        ({"files": ["a.parquet"]}, 'unknown member "files"'),
        ({"columns": "host"}, '"columns" must be a JSON array'),
        ({"columns": ["hots"]}, 'column "hots" does not exist'),
        ({"columns": ["ctid"]}, 'column "ctid" does not exist'),
        ({"columns": [None]}, "null array element"),
        ({"columns": ["host"] * 2000}, "at most 1600 columns"),
        ({"where": "true; SELECT 1"}, "syntax error"),
        ({"where": "true ORDER BY 1"}, "one expression"),
        ({"where": "host"}, "must be type boolean"),
        ({"where": "host IN (SELECT 'a')"}, "subquery"),
        ({"as_of": "no-such-tag"}, "neither a time nor a tag"),
        ({"expires_in": 0}, "from a second to 12 hours"),
        ({"expires_in": 1e6}, "from a second to 12 hours"),
    ],
)
def test_bad_requests(instance, logs, members, cause):
    reply = post_plan(instance, **{"dataset": logs} | members)
    assert reply.status == 400 and cause in reply.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'"x"', b'{"dataset": "\xff"}', b"\0"])
def test_bodies_that_are_no_request(instance, body):
    reply = instance.request("POST", "/v1/plan", body)
    assert reply.status == 400 and json.loads(reply.body)["error"]
