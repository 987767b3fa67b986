"""Spark, with two executors, gives PostgreSQL's answers and reads only the plan."""

import os
import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from benchmarks.workload import QUERIES, respell
from harness.paths import ROOT
from harness.plans import arrow_rows, plan_of, sql_rows
from polygobble.spark import GobbleSource, push_down

FIELD = "/attributes/billing_40"
DIALECT = {
    "raw -> 'attributes' ->> 'billing_40'": f"`{FIELD}`",
    "avg(duration_ms)::numeric": "avg(duration_ms)::decimal(38, 12)",
    "'2026-12-24Z'": "'2026-12-24 00:00:00Z'",
}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    variables = {
        "JAVA_HOME": f"{sys.prefix}/lib/jvm",
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONPATH": str(ROOT / "connectors"),
    }
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": 4,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.cores.max": 2,
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with session.getOrCreate() as started:
            started.dataSource.register(GobbleSource)
            yield started


@pytest.fixture
def load(spark, tenant, signer):
    def loaded(dataset="logs", schema=None, **options):
        reader = spark.read.options(url=tenant.url, token=signer, presign=True, **options)
        return reader.load(dataset, format="gobble", schema=schema)

    return loaded


@pytest.fixture
def connection(tenant):
    with tenant.connect() as opened:
        opened.execute("SET TimeZone = UTC")
        yield opened


def rows_of(frame):
    return arrow_rows(frame.toArrow())


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query.name)
def test_the_workload(spark, load, tenant, connection, query):
    trace_id = tenant.value("SELECT trace_id FROM logs WHERE event_id = 200000")
    load(**{"columns": f"host,{FIELD}"} if query.name == "W9" else {}).createOrReplaceTempView(
        "logs"
    )

    wanted = sql_rows(connection, respell(query, trace_id, {}))
    assert rows_of(push_down(spark.sql(respell(query, trace_id, DIALECT)))) == wanted
    assert wanted and (0,) not in wanted


@pytest.mark.parametrize(
    "query",
    [
        """SELECT a.service_name, b.service_name AS other, count(*)
           FROM logs a JOIN logs b ON a.trace_id = b.trace_id
           WHERE a.status_code >= 500 AND b.status_code = 200 GROUP BY 1, 2""",
        """SELECT count(*) FROM logs WHERE status_code = 404 UNION ALL SELECT count(*) FROM logs
           UNION ALL SELECT max(user_id) FROM logs WHERE event_id < 500""",
        """WITH slow AS (SELECT * FROM logs WHERE duration_ms > 900)
           SELECT host, rank() OVER (ORDER BY duration_ms) FROM slow
           WHERE trace_id IN (SELECT trace_id FROM slow WHERE status_code = 200)""",
    ],
    ids=["self-join", "union", "with"],
)
def test_one_frame_scanned_in_several_ways(spark, load, connection, query):
    load().createOrReplaceTempView("logs")
    assert rows_of(push_down(spark.sql(query))) == sql_rows(connection, query) != {}


def test_frames_can_be_used_again_with_other_filters(load, tenant):
    plain = load(columns="event_id,status_code")
    for frame in (plain, push_down(plain)):
        for where in ("status_code = 404", "true"):
            wanted = tenant.value(f"SELECT count(*) FROM logs WHERE {where}")
            assert frame.where(where).count() == wanted


def test_both_executors_read_a_partition_for_each_piece(spark, load, tenant):
    pieces = plan_of(tenant, "logs", ["host"]).pieces()
    jvms = load(columns="host").rdd.mapPartitions(lambda rows: [os.getcwd()]).collect()
    assert len(jvms) == len(pieces) == 4
    assert len(set(jvms)) == 2


@pytest.mark.parametrize(
    ("column", "where"),
    [
        ("trace_id", "trace_id = '{trace_id}'"),
        ("message", "message LIKE '%authorization%'"),
        ("event_time", "event_time < '2026-11-25 12:00:00Z'"),
        ("duration_ms", "duration_ms > 2000 OR duration_ms IN (0.01, 0.02)"),
    ],
)
def test_only_planned_chunks_are_opened(load, tenant, ranges_read, column, where):
    where = where.format(trace_id=tenant.value("SELECT min(trace_id) FROM logs"))
    plan = plan_of(tenant, "logs", [column], where).document
    planned = {
        (file["uri"].rpartition("/")[2], offset, offset + length)
        for file in plan["files"]
        for offset, length in [
            file["footer"],
            *(chunk[1:] for group in file["row_groups"] for chunk in group["chunks"][-1:]),
        ]
    }
    groups = {
        (file["uri"].rpartition("/")[2], group["chunks"][0][1], sum(group["chunks"][-1][1:]))
        for file in plan["files"]
        for group in file["row_groups"]
    }
    assert 0 < len(groups) < tenant.value("SELECT sum(block_count) FROM gobble.segment") / 2

    ranges_read.clear()
    [(count,)] = push_down(load().where(where).groupBy().count()).collect()
    assert count == tenant.value(f"SELECT count(*) FROM logs WHERE {where}") > 0

    def lie_within(inner, outer):
        return all(
            any(name == other and low <= start and end <= high for other, low, high in outer)
            for name, start, end in inner
        )

    assert lie_within(ranges_read, planned | groups) and lie_within(planned, ranges_read)


@pytest.fixture(scope="module")
def awkward(tenant, signer):
    texts = ["it's", "a\\b", "100%", "a_b", "axb", "", "Zebra", "é", None]
    events = [
        {"s": text, "a": {"b": n}, "x": n / 2, "ok": n % 2 == 0, "j": [n]}
        for n, text in enumerate(texts)
    ]
    tenant.ingest("awkward", events)
    tenant.seal("awkward")
    tenant.ingest("awkward", events)
    return "awkward"


@pytest.mark.parametrize(
    "where",
    [
        r"s = 'it\'s' AND NOT (s <=> 'é')",
        r"s IN ('a\\b', '', NULL)",
        r"contains(s, '\\') AND s > 'Zebra'",
        "startswith(s, 'a_') AND endswith(s, 'b')",
        "NOT contains(s, '%') AND `/s` < 'a'",
        "`a.b` > 3 AND x < double('NaN') AND ok",
        "s IS NULL AND j = '[8]' OR NOT (length(s) = 3 AND ok)",
        f"`a.b` NOT IN {tuple(range(2, 30))} OR 'é' <= s",
    ],
)
def test_pushed_filters_mean_what_they_do_in_spark(spark, load, tenant, signer, awkward, where):
    columns = ["s", "/s", "a.b", "x", "ok", "j"]
    everything = plan_of(tenant, awkward, columns, key=signer, presign=True).to_table()
    wanted = rows_of(spark.createDataFrame(everything).where(where))
    frame = load(awkward, columns=",".join(columns))
    assert rows_of(push_down(frame.where(where))) == wanted != {}


def test_options(load, tenant, connection):
    tenant.run("tag", "logs", "before")
    where = "raw -> 'attributes' ->> 'region' LIKE 'eu%' AND event_id > 389990"
    wanted = sql_rows(connection, f"SELECT event_id, host FROM logs WHERE {where}")
    tenant.query(f"DELETE FROM logs WHERE {where}")

    schema = "event_id long, host string"
    assert rows_of(load(schema=schema, where=where, as_of="before")) == wanted != {}
    assert load(schema=schema, where=where + " AND event_id < 0").count() == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "md5(host) = 'x'"}, "outside PostgreSQL"),
        ({"columns": "hots"}, 'column "hots" does not exist'),
        ({"schema": "host long"}, "these columns are struct<host:string>"),
    ],
)
def test_refusals(load, options, cause):
    with pytest.raises(PySparkException, match=cause):
        load(**options).count()
