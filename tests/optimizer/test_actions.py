"""Applying and rolling back: in which order, for which segments, under faults, and for whom."""

from pathlib import Path

import psycopg
import pyarrow.parquet as pq
import pytest
from learning import (
    HOURLY,
    ONE_SHOP,
    START,
    actions,
    advise,
    draw_events,
    load,
    policy,
    run,
    set_policy,
)

from harness.actions import apply, is_settled, recommend
from harness.waiting import wait_until


def segments(instance, dataset, column):
    query = f"""SELECT {column} FROM gobble.segments
                WHERE dataset = %s AND state = 'PUBLISHED' ORDER BY min_time, max_time"""
    return [value for (value,) in instance.query(query, [dataset])]


def add_segment(instance, dataset, number):
    instance.ingest(dataset, [e | {"ts": e["ts"] + 1000 * number} for e in draw_events(200)])
    instance.seal(dataset)


@pytest.fixture
def two_segments(instance, dataset):
    load(instance, dataset, count=200)
    add_segment(instance, dataset, 1)


@pytest.mark.usefixtures("two_segments")
def test_partitions_are_made_of_old_segments_and_merged_again(instance, dataset):
    before = segments(instance, dataset, "(row_count, min_time, max_time)::text")
    action = apply(instance, dataset, {"partition_by": [{"field": "/level"}]})
    assert sorted(segments(instance, dataset, "partition ->> '/level'")) == sorted(
        ["info", "warn", "error"] * 2
    )

    instance.run("rollback", str(action))
    assert segments(instance, dataset, "(row_count, min_time, max_time)::text") == before
    instance.run("verify", dataset)


@pytest.mark.usefixtures("two_segments")
def test_future_only_leaves_old_segments_and_so_does_its_rollback(instance, dataset):
    old = segments(instance, dataset, "segment_id")
    action = apply(instance, dataset, {"block_rows": 50}, "--future-only")
    add_segment(instance, dataset, 2)
    assert segments(instance, dataset, "block_count") == [1, 1, 4]

    instance.run("rollback", str(action))
    assert segments(instance, dataset, "block_count") == [1, 1, 1]
    assert segments(instance, dataset, "segment_id")[:2] == old


def test_a_tagged_segment_keeps_its_layout(instance, dataset):
    load(instance, dataset, count=200)
    instance.run("tag", dataset, "kept")
    add_segment(instance, dataset, 1)
    apply(instance, dataset, {"block_rows": 50})
    assert segments(instance, dataset, "block_count") == [1, 4]


@pytest.mark.usefixtures("two_segments")
def test_a_slot_is_given_back_in_the_reverse_order(instance, dataset):
    first = apply(instance, dataset, {"block_rows": 50, "field_roles": {"/ref": "none"}})
    other = apply(instance, dataset, {"field_roles": {"/note": "none"}})
    second = apply(instance, dataset, {"block_rows": 25})
    assert (
        f"Roll back action {second} first"
        in instance.run("rollback", str(first), check=False).stderr
    )

    instance.run("rollback", str(first), str(second))
    settings = policy(instance, dataset)
    assert (settings["block_rows"], settings["field_roles"]) == (1000, {"/note": "none"})

    set_policy(instance, dataset, field_roles={"/note": "text"})
    assert "gobble.set_policy" in instance.run("rollback", str(other), check=False).stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["apply", "x"], '"x" is not an id'),
        (["apply", "987654"], "there is no recommendation or action 987654"),
        (["rollback", "987654"], "there is no recommendation or action 987654"),
        (["advise", "nowhere"], 'there is no dataset "nowhere"'),
    ],
)
def test_a_wrong_operand_is_named(instance, arguments, complaint):
    done = instance.run(*arguments, check=False)
    assert done.returncode != 0 and complaint in done.stderr


@pytest.fixture(scope="module")
def own_instance(make_module_instance):
    return make_module_instance()


def test_it_works_online_shows_progress_and_can_be_turned_back_midway(own_instance, dataset):
    instance = own_instance
    load(instance, dataset, count=200)
    add_segment(instance, dataset, 1)
    action = recommend(instance, dataset, {"block_rows": 50})

    with instance.failpoints.armed("relayout-published", "pause"):
        instance.query("SELECT gobble.apply(%s)", [action])
        instance.failpoints.wait("relayout-published")
        [(state, progress)] = actions(instance, dataset, "state, progress")
        assert (state, round(progress, 1)) == ("applying", 0.5)
        assert instance.value(f"SELECT count(ms) FROM {dataset}") == 400
        instance.query("SELECT gobble.rollback(%s)", [action])

    wait_until(lambda: is_settled(instance, dataset), "it is rolled back")
    assert segments(instance, dataset, "(block_count, rewrites)::text") == ["(1,0)", "(1,2)"]


def test_a_failure_is_reported_and_then_overcome(own_instance, dataset):
    instance = own_instance
    load(instance, dataset, count=200)
    action = recommend(instance, dataset, {"block_rows": 50})
    with instance.failpoints.armed("relayout-building", "fail"):
        assert "rewriting failed" in instance.run("apply", str(action), check=False).stderr

    wait_until(lambda: is_settled(instance, dataset), "it is applied")
    assert segments(instance, dataset, "block_count") == [4]
    metrics = instance.request("GET", "/metrics").body.decode()
    series = f'gobble_relayout_failures_total{{tenant="main",dataset="{dataset}"}} '
    assert int(metrics.partition(series)[2].split()[0]) > 0


def test_another_tenant_neither_shapes_nor_sees_nor_applies(own_instance, dataset):
    instance = own_instance
    load(instance, dataset, count=8000)
    instance.run("tenant", "create", "guest")
    instance.query(f"GRANT USAGE ON SCHEMA main TO guest; GRANT SELECT ON {dataset} TO guest")

    password = instance.variables(tenant="guest")["PGPASSWORD"]
    with instance.connect(user="guest", password=password) as guest, instance.connect() as own:
        run(guest, f"main.{dataset}", ONE_SHOP)
        run(own, dataset, HOURLY)
        listed = advise(instance, dataset)
        assert listed.keys() == {"rollup"}

        for view in ("workload", "field_usage", "synopsis_usage", "recommendations", "action"):
            assert guest.execute(f"SELECT FROM gobble.{view}").fetchall() == []
        with pytest.raises(psycopg.errors.UndefinedObject):
            guest.execute("SELECT gobble.apply(%s)", [listed["rollup"]["id"]])


def test_fields_that_keep_missing_the_cache_are_fetched_ahead(own_instance, dataset):
    instance = own_instance
    query = "SELECT max(length(note)) FROM {}"
    load(instance, dataset, count=2000, advice_runs=3)
    with instance.connect() as connection:
        for number in range(1, 4):
            add_segment(instance, dataset, number + 2)
            newest = f" WHERE event_time >= to_timestamp({START + 1000 * (number + 2)})"
            run(connection, dataset, query + newest, times=1)

    listed = advise(instance, dataset)["warm cache"]
    assert listed["change"] == {"warm_fields": ["/note"]}
    instance.run("apply", str(listed["id"]))

    add_segment(instance, dataset, 9)
    stored = Path(segments(instance, dataset, "object_uri")[-1])
    [chunk] = [
        column
        for column in pq.read_metadata(stored).to_dict()["row_groups"][0]["columns"]
        if column["path_in_schema"] == "note"
    ]
    start = chunk["dictionary_page_offset"] or chunk["data_page_offset"]
    notes = stored.read_bytes()[start : start + chunk["total_compressed_size"]]

    def is_cached():
        copies = (instance.folder / "cache").rglob("*")
        return any(notes in copy.read_bytes() for copy in copies if copy.is_file())

    wait_until(is_cached, "the new segment's notes are fetched with no query")
