"""Advice follows from the workload, does what it predicts, and can be undone."""

import psycopg
import pytest
from learning import (
    HOURLY,
    ONE_SHOP,
    RARE,
    RUNS,
    actions,
    advise,
    bytes_read,
    draw_events,
    load,
    policy,
    run,
    set_policy,
    stored_bytes,
)

from harness.waiting import wait_until

QUERIES = {"promote field": RARE, "rollup": HOURLY, "cluster key": ONE_SHOP}


def check_the_listing(instance, connection, dataset, queries):
    """Applies all that is recommended, which is one action for each query, and rolls it back."""
    answers = {kind: run(connection, dataset, query) for kind, query in queries.items()}
    listed = advise(instance, dataset)
    assert listed.keys() == queries.keys()

    before = {kind: bytes_read(instance, dataset, query) for kind, query in queries.items()}
    stored, settings = stored_bytes(instance, dataset), policy(instance, dataset)
    ids = [str(row["id"]) for row in listed.values()]
    instance.run("apply", *ids)

    assert stored_bytes(instance, dataset) <= stored * 1.15
    for kind, query in queries.items():
        after = bytes_read(instance, dataset, query)
        assert after <= before[kind] / 4
        assert after / 2 <= listed[kind]["expected"]["bytes_read"] <= after * 2
        assert run(connection, dataset, query, times=1) == answers[kind]
    yield

    instance.run("rollback", *ids)
    assert policy(instance, dataset) == settings
    assert stored_bytes(instance, dataset) == pytest.approx(stored, rel=0.01)
    for kind, query in queries.items():
        assert bytes_read(instance, dataset, query) == pytest.approx(before[kind], rel=0.01)


def follow_and_undo(*arguments):
    for _ in check_the_listing(*arguments):
        pass


def test_a_listing_is_applied_together_measured_explained_and_undone(instance, connection, dataset):
    load(instance, dataset, count=32_000)
    for _ in check_the_listing(instance, connection, dataset, QUERIES):
        assert advise(instance, dataset) == {}
        for expected, measured in actions(instance, dataset, "expected, measured"):
            assert measured["bytes_read"] == pytest.approx(expected["bytes_read"], rel=0.5)
            assert measured["workload_ratio"] < 0.25

        [(storage, reason, [action])] = instance.query(
            """SELECT storage, storage_reason, actions FROM gobble.fields
               WHERE dataset = %s AND path = '/tags/t7'""",
            [dataset],
        )
        assert (storage, reason) == ("column", "the policy says so")
        assert "Store /tags/t7 as a column, so that a query that ran 20 times" in action

        metrics = instance.request("GET", "/metrics").body.decode()
        labels = f'tenant="main",dataset="{dataset}"'
        assert f'gobble_actions{{{labels},state="applied"}} 3' in metrics
        assert f'gobble_synopsis_removed_row_groups_total{{{labels},kind="rollup"}}' in metrics
        assert metrics.count(f"gobble_action_bytes_ratio{{{labels},") == 3

    assert {state for _, state in actions(instance, dataset)} == {"rolled back"}


def test_nineteen_runs_are_too_little_evidence(instance, connection, dataset):
    load(instance, dataset, count=8000)
    run(connection, dataset, HOURLY, times=RUNS - 1)
    assert "Do nothing: no query has run 20 times" in instance.run("advise", dataset).stdout

    run(connection, dataset, HOURLY, times=1)
    first = advise(instance, dataset)["rollup"]
    assert [(seen["runs"], "avg(ms)" in seen["query"]) for seen in first["evidence"]] == [
        (20, True)
    ]
    assert f"gobble apply {first['id']}" in instance.run("advise", dataset).stdout


def test_a_change_that_would_slow_another_query_is_refused(instance, connection, dataset):
    load(instance, dataset, storage_allowance=1)
    for shop in range(RUNS):
        run(connection, dataset, ONE_SHOP.replace("shop-3", f"shop-{shop}"), times=1)
    assert advise(instance, dataset)["cluster key"]["change"] == {
        "cluster_by": [{"field": "/shop"}]
    }

    run(connection, dataset, "SELECT raw FROM {} ORDER BY event_time DESC LIMIT 50", times=1)
    verdict = instance.run("advise", dataset).stdout
    assert "Sort each segment by /shop? No: the pattern" in verdict and "Do nothing" in verdict


def test_all_the_values_that_recur_are_set_apart(instance, dataset):
    load(instance, dataset)
    shops = [f"shop-{number}" for number in range(4)]
    for shop in shops:
        with instance.connect() as own:
            run(own, dataset, ONE_SHOP.replace("shop-3", shop))
    [key] = advise(instance, dataset)["cluster key"]["change"]["cluster_by"]
    assert key == {"field": "/shop", "values": shops}


def test_a_panel_by_the_second_does_not_cost_the_hourly_one_its_rollup(
    instance, connection, dataset
):
    load(instance, dataset, count=8000)
    run(connection, dataset, HOURLY)
    run(connection, dataset, HOURLY.replace("hour", "second"))
    [rollup] = advise(instance, dataset)["rollup"]["change"]["rollups"].values()
    assert rollup["seconds"] == 3600


def test_storage_stays_within_the_allowance(instance, connection, dataset):
    load(instance, dataset, storage_allowance=0.01, field_roles={"/ref": "none"})
    run(connection, dataset, f"SELECT ms FROM {{}} WHERE ref = '{draw_events(1)[0]['ref']}'")
    assert "storage_allowance leaves 1.0%" in instance.run("advise", dataset).stdout


def test_a_lookup_gets_a_filter(instance, connection, dataset):
    load(instance, dataset, field_roles={"/ref": "none"})
    lookup = f"SELECT ms FROM {{}} WHERE ref = '{draw_events(1)[0]['ref']}'"
    follow_and_undo(instance, connection, dataset, {"add synopsis": lookup})


def test_a_lookup_outside_the_sample_is_predicted_too(instance, connection, dataset):
    load(instance, dataset, count=8000, field_roles={"/ref": "none"}, block_rows=500)
    for seed in (2, 3):
        later = [event | {"ts": event["ts"] + seed * 10_000} for event in draw_events(8000, seed)]
        instance.ingest(dataset, later)
        instance.seal(dataset)
    set_policy(instance, dataset, seal_bytes=3_000_000, compact_segments=0)

    lookup = f"SELECT raw FROM {{}} WHERE ref = '{draw_events(1)[0]['ref']}'"
    follow_and_undo(instance, connection, dataset, {"add synopsis": lookup})
    assert "on 8000 events" in instance.run("advise", dataset).stdout


def test_lookups_get_smaller_blocks(instance, connection, dataset):
    load(instance, dataset, count=32_000, block_rows=16_000)
    run(connection, dataset, f"SELECT raw FROM {{}} WHERE ref = '{draw_events(1)[0]['ref']}'")
    assert advise(instance, dataset)["block size"]["change"] == {"block_rows": 4000}


def test_many_small_segments_are_merged_and_parted_again(instance, connection, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    set_policy(instance, dataset, seal_events=20, compact_segments=0)
    events = draw_events(800)
    for first in range(0, len(events), 20):
        instance.post_events(dataset, events[first : first + 20])
    instance.seal(dataset)
    segments = "SELECT segments FROM gobble.datasets WHERE dataset = %s"
    assert instance.value(segments, [dataset]) == 40

    run(connection, dataset, "SELECT max(length(note)) FROM {}")
    action = str(advise(instance, dataset)["segment size"]["id"])
    instance.run("apply", action)
    assert instance.value(segments, [dataset]) == 1
    instance.run("rollback", action)
    assert instance.value(segments, [dataset]) == 40


def test_filters_and_columns_that_nothing_uses_go_once_that_is_clear(instance, connection, dataset):
    load(instance, dataset, count=4000, block_rows=100, parquet_column_share=0.01)
    run(connection, dataset, "SELECT ms FROM {} WHERE note LIKE '%123456%'")
    assert not advise(instance, dataset).keys() & {"drop synopsis", "demote field"}

    instance.query("UPDATE gobble.pattern SET first_at = first_at - interval '8 days'", admin=True)
    listed = advise(instance, dataset)
    assert listed["drop synopsis"]["change"] == {"field_roles": {"/ref": "metric"}}
    assert listed["demote field"]["change"]["field_storage"]["/tags/t7"] == "residual"

    stored = stored_bytes(instance, dataset)
    instance.run("apply", *(str(listed[kind]["id"]) for kind in ("drop synopsis", "demote field")))
    assert stored_bytes(instance, dataset) < stored * 0.95


def test_the_model_knows_how_fields_and_synopses_are_used(instance, connection, dataset):
    load(instance, dataset, count=4000, block_rows=20)
    run(connection, dataset, "SELECT level, sum(ms) FROM {} WHERE shop = 'shop-3' GROUP BY 1", 3)
    run(connection, dataset, "SELECT note FROM {} WHERE ms BETWEEN 500 AND 501", 2)
    advise(instance, dataset)

    usage = """SELECT path, round(reads), round(filters), round(groupings), operators
               FROM gobble.field_usage WHERE dataset = %s ORDER BY 1"""
    assert instance.query(usage, [dataset]) == [
        ("/level", 3, 0, 3, []),
        ("/ms", 5, 2, 0, ["<=", ">="]),
        ("/note", 2, 0, 0, []),
        ("/shop", 3, 3, 0, ["="]),
    ]
    selectivity = "SELECT selectivity FROM gobble.field_usage WHERE dataset = %s AND path = '/shop'"
    assert instance.value(selectivity, [dataset]) == pytest.approx(1 / 40, rel=0.3)

    kinds = """SELECT kind, bytes_avoided > 0, false_positives > 0 FROM gobble.synopsis_usage
               WHERE dataset = %s ORDER BY 1"""
    assert instance.query(kinds, [dataset]) == [
        ("dictionary", True, False),
        ("min/max", False, True),
    ]


def test_a_purge_forgets_the_values_of_queries(instance, connection, dataset):
    load(instance, dataset, count=100)
    run(connection, dataset, ONE_SHOP, times=1)
    advise(instance, dataset)
    examples = """SELECT count(*) FROM gobble.pattern_example
                  JOIN gobble.dataset d ON d.id = dataset_id
                  WHERE name = %s"""
    assert instance.value(examples, [dataset], admin=True) == 1
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        instance.query(examples, [dataset])

    instance.run("purge", dataset)
    assert instance.value(examples, [dataset], admin=True) == 0
    assert "not run since the last purge" in instance.run("advise", dataset).stdout


def test_off_studies_nothing(instance, connection, dataset):
    load(instance, dataset, count=100, optimize="off")
    run(connection, dataset, HOURLY)
    logged = "SELECT count(*) FROM gobble.query_log WHERE dataset = %s"
    wait_until(lambda: instance.value(logged, [dataset]) == RUNS, "the queries are logged")

    assert instance.query("SELECT FROM gobble.workload WHERE dataset = %s", [dataset]) == []
    assert "optimize is off" in instance.run("advise", dataset, check=False).stderr
