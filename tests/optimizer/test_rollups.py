"""A rollup gives a heap table's answer, and is left aside wherever it could not."""

import json
import math
import random

import psycopg
import pytest
from learning import START, set_policy

from harness.waiting import wait_until

COUNT = 3000
ROLLUPS = {
    "fine": {"by": ["level", "code"], "doubles": ["ms"], "bigints": ["size"], "seconds": 1800},
    "coarse": {"by": ["level"], "doubles": ["ms"]},
}
BLOCKS = 10

SERVED = [
    ("coarse", "SELECT level, avg(ms), min(ms), max(ms), count(ms) FROM t GROUP BY 1"),
    ("coarse", "SELECT sum(ms) FROM t WHERE level LIKE 'w%' OR level IS NULL"),
    ("coarse", "SELECT raw ->> 'level', sum(ms) FROM t WHERE raw ? 'level' GROUP BY 1"),
    ("fine", "SELECT code / 100, count(DISTINCT level), min(level) FROM t GROUP BY 1"),
    ("fine", "SELECT sum(size), avg(size), max(size) FILTER (WHERE code = 500) FROM t"),
    ("fine", "SELECT sum(CASE WHEN code >= 500 THEN 2 ELSE -1 END), sum(size) FROM t"),
    ("fine", "SELECT level FROM t GROUP BY 1 HAVING sum(size) > 0 ORDER BY max(ms), 1 LIMIT 2"),
    ("fine", "SELECT date_trunc('hour', event_time), code, sum(ms) FROM t GROUP BY 1, 2"),
    ("fine", "SELECT date_trunc('day', event_time, 'Asia/Kolkata'), sum(ms) FROM t GROUP BY 1"),
    (
        "fine",
        "SELECT date_bin('90 min', event_time, '2026-01-01 00:30Z'), count(*) FROM t GROUP BY 1",
    ),
    (
        "fine",
        "SELECT floor(extract(epoch FROM event_time) / 3600) * 3600, max(ms) FROM t GROUP BY 1",
    ),
]
NOT_SERVED = [
    "SELECT date_trunc('minute', event_time), sum(ms) FROM t GROUP BY 1",
    "SELECT date_trunc('hour', event_time, 'Asia/Kathmandu'), sum(ms) FROM t GROUP BY 1",
    "SELECT level, max(event_time) FROM t GROUP BY 1",
    "SELECT level, sum(ms) FROM t WHERE ms > 5 GROUP BY 1",
    "SELECT level, sum(ms * 2), sum(code) FROM t GROUP BY 1",
    "SELECT level, count(DISTINCT ms) FROM t GROUP BY 1",
    "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) FROM t",
]
BY_LEVEL = "SELECT level, count(*), sum(ms) FROM t GROUP BY 1"


def draw_events(first, count):
    draw = random.Random(first)
    events = []
    for number in range(first, first + count):
        event = {
            "ts": START + 7 * number,
            "level": draw.choice(["info"] * 9 + ["warn", None]),
            "code": draw.choice([200] * 9 + [500, "500"]),
            "ms": draw.choice([draw.randrange(1000) / 8] * 20 + ["slow"]),
            "size": draw.randrange(-(10**12), 10**12),
        }
        events.append(
            {key: value for key, value in event.items() if draw.random() < 0.99}
            | {"ts": event["ts"]}
        )
    return events


class Table:
    """`t` is the dataset in one session, and in the other a copy that no worker has computed."""

    def __init__(self, instance, dataset):
        self.instance, self.dataset = instance, dataset
        self.real, self.heap = instance.connect(), instance.connect()
        self.real.execute("SELECT gobble.create_dataset(%s)", [dataset])
        for name, kind in [("code", "bigint"), ("ms", "double precision"), ("level", "text")]:
            self.real.execute("SELECT gobble.set_column(%s, %s, %s)", [dataset, name, kind])
        set_policy(instance, dataset, block_rows=COUNT // BLOCKS, rollups=ROLLUPS)

    def add(self, events, seal=True):
        self.instance.ingest(self.dataset, events)
        if seal:
            self.instance.seal(self.dataset)
        self.copy()

    def copy(self):
        self.heap.execute("DROP TABLE IF EXISTS t")
        self.heap.execute(f"CREATE TEMPORARY TABLE t AS SELECT * FROM {self.dataset}")

    def check(self, sql):
        """Returns the scan's figures."""
        own = sql.replace("FROM t", f"FROM {self.dataset}")
        got = sorted(self.real.execute(own.encode()).fetchall(), key=repr)
        wanted = sorted(self.heap.execute(sql.encode()).fetchall(), key=repr)
        assert len(got) == len(wanted) > 0
        for ours, theirs in zip(sum(got, ()), sum(wanted, ()), strict=True):
            assert ours == theirs or (isinstance(ours, float) and math.isclose(ours, theirs)), sql
        return self.instance.explain(own, connection=self.real)

    def blocks(self, sql=BY_LEVEL):
        scan = self.check(sql)
        return scan["Row Groups from Rollups"], scan["Row Groups Opened"]


def make_table(instance, dataset):
    table = Table(instance, dataset)
    with table.real, table.heap:
        table.add(draw_events(0, COUNT))
        yield table


@pytest.fixture(scope="module")
def fixed(instance):
    yield from make_table(instance, "rolled_up")


@pytest.fixture
def table(instance, dataset):
    yield from make_table(instance, dataset)


@pytest.mark.parametrize(("name", "sql"), SERVED)
def test_the_smallest_rollup_that_serves_is_used_and_named(fixed, name, sql):
    scan = fixed.check(sql)
    assert (scan["Rollups"], scan["Row Groups Opened"]) == ([name], 0)

    plan = fixed.real.execute(f"EXPLAIN {sql.replace('FROM t', 'FROM rolled_up')}".encode())
    assert f"Rollups: {name}" in str(plan.fetchall())


@pytest.mark.parametrize("sql", NOT_SERVED)
def test_what_cells_cannot_tell_is_read(fixed, sql):
    scan = fixed.check(sql)
    assert "Rollups" not in scan and scan["Row Groups Opened"] == BLOCKS


def test_only_the_blocks_that_a_bound_of_time_cuts_are_read(fixed):
    span = "event_time >= '2026-01-01 00:41:10Z' AND event_time < '2026-01-01 05:01:01Z'"
    assert fixed.blocks(f"SELECT level, sum(ms) FROM t WHERE {span} GROUP BY 1") == (6, 2)
    assert fixed.blocks(f"SELECT sum(ms) FILTER (WHERE {span}) FROM t") == (8, 2)


def test_an_error_is_raised_as_without_it(fixed):
    with pytest.raises(psycopg.errors.DivisionByZero):
        fixed.real.execute("SELECT 1 / (code - 500), sum(ms) FROM rolled_up GROUP BY 1")


def test_turning_pruning_off_turns_it_off(fixed):
    with fixed.real.transaction():
        fixed.real.execute("SET LOCAL gobble.pruning = off")
        assert fixed.blocks() == (0, BLOCKS)


def test_hot_and_late_events_count(table):
    table.add(draw_events(5, 40))
    table.add(draw_events(9, 40), seal=False)
    assert table.blocks() == (BLOCKS + 1, 0)


def test_deletes_and_the_past_cost_only_their_blocks(table):
    [(before,)] = table.real.execute("SELECT clock_timestamp()::text")
    table.real.execute(f"DELETE FROM {table.dataset} WHERE event_id BETWEEN 400 AND 410")
    table.real.execute("SELECT set_config('gobble.as_of', %s, false)", [before])
    assert table.blocks() == (BLOCKS, 0)

    table.real.execute("RESET gobble.as_of")
    table.copy()
    assert table.blocks() == (BLOCKS - 1, 1)

    table.instance.run("purge", table.dataset)
    assert table.blocks() == (BLOCKS, 0)


def test_the_past_leaves_out_later_events_of_a_merged_segment(table):
    [(before,)] = table.real.execute("SELECT clock_timestamp()::text")
    table.instance.ingest(table.dataset, draw_events(COUNT, 50))
    table.instance.seal(table.dataset)
    table.instance.run("compact", table.dataset)

    table.real.execute("SELECT set_config('gobble.as_of', %s, false)", [before])
    table.check(BY_LEVEL)


def test_expired_events_leave_it(table):
    table.add([{"level": "info", "ms": 1.5}])
    set_policy(table.instance, table.dataset, retention="1 day")
    count = f"SELECT count(*) FROM {table.dataset}"
    wait_until(lambda: table.instance.value(count) == 1, "the old events have expired")

    table.copy()
    assert table.blocks() == (1, 0)


def test_a_retyped_dimension_still_serves_but_a_retyped_measure_does_not(table):
    table.real.execute("SELECT gobble.set_column(%s, 'code', 'text')", [table.dataset])
    table.copy()
    assert table.blocks("SELECT code, sum(ms) FROM t GROUP BY 1") == (BLOCKS, 0)

    table.real.execute("SELECT gobble.set_column(%s, 'ms', 'bigint')", [table.dataset])
    table.copy()
    assert table.blocks() == (0, BLOCKS)


@pytest.mark.parametrize("predicate", ["level = 'warn'", "size > 0"])
def test_a_row_filter_holds(table, predicate):
    name = f"reader_of_{table.dataset}"
    [(login, password)] = table.real.execute("SELECT * FROM gobble.create_login(%s)", [name])
    table.real.execute(f'GRANT SELECT ON {table.dataset} TO "{login}"')
    table.real.execute(
        "SELECT gobble.set_row_filter(%s, %s, %s)", [table.dataset, login, predicate]
    )

    sql = "SELECT count(*), sum(size), max(ms) FROM {}"
    wanted = table.heap.execute(sql.format(f"t WHERE {predicate}")).fetchall()
    with table.instance.connect(user=login, password=password) as reader:
        own = sql.format(f"main.{table.dataset}")
        assert reader.execute(own).fetchall() == wanted
        assert "Rollups" not in str(reader.execute(f"EXPLAIN ANALYZE {own}").fetchall())


@pytest.mark.parametrize(
    "odd", [{"level": {"a": 1}}, {"size": 2**63 - 1}], ids=["object", "overflow"]
)
def test_a_segment_that_it_cannot_hold_exactly_goes_without(table, odd):
    table.add([{"ts": START, "level": "info", "size": 1} | odd] * 2)
    assert table.blocks("SELECT raw ->> 'level', sum(size) FROM t GROUP BY 1") == (BLOCKS, 1)


def test_a_lost_rollup_is_read_around_and_rebuilt(table):
    query = "SELECT synopsis_uri FROM gobble.segments WHERE dataset = %s"
    with open(table.instance.value(query, [table.dataset]), "r+b") as synopses:
        synopses.truncate(0)

    assert table.check(BY_LEVEL)["Unusable Synopses"] == 1
    table.instance.run("verify", table.dataset, check=False)
    wait_until(lambda: table.blocks() == (BLOCKS, 0), "the rollup is rebuilt")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"rollups": []}, "give an object"),
        ({"rollups": {"a b": {}}}, "a name has"),
        ({"rollups": {"a": {"of": []}}}, "the keys of a rollup"),
        ({"rollups": {"a": {"seconds": -1}}}, "seconds cannot be -1"),
        ({"rollups": {"a": {"by": [1]}}}, "by must be a list"),
        ({"rollups": {"a": {"by": ["event_id"]}}}, "is not a field"),
        ({"rollups": {"a": {"by": [f"/f{i}" for i in range(9)]}}}, "at most 8"),
        ({"field_storage": {"level": "row"}}, '"column" or "residual"'),
        ({"partition_by": {"field": "level", "values": ["a"]}}, "only a cluster key"),
        ({"cluster_by": {"field": "level", "values": [[]]}}, "1 to 16 scalars"),
        ({"optimize": "always"}, "optimize cannot be"),
    ],
)
def test_a_wrong_policy_is_refused_with_the_reason(fixed, change, complaint):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=complaint):
        fixed.real.execute("SELECT gobble.set_policy('rolled_up', %s)", [json.dumps(change)])
