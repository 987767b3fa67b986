"""Events expire by their own time, never early, and at most a tenth of the retention late."""

import time

import psycopg
import pytest
from sealing import (
    add_segments,
    assert_sums_hold,
    collect,
    create,
    keys,
    published,
    set_policy,
)

from harness.waiting import wait_until


def aged(*hours):
    return [{"ts": int(time.time()) - 3600 * age, "age": age} for age in hours]


def ages(instance, dataset):
    return [age for (age,) in instance.query(f"SELECT age FROM {dataset} ORDER BY 1")]


def await_ages(instance, dataset, wanted):
    wait_until(lambda: ages(instance, dataset) == wanted, f"the ages are {wanted}")


def setting(instance, dataset):
    query = "SELECT policy ->> 'retention' FROM gobble.datasets WHERE dataset = %s"
    return instance.value(query, [dataset])


def test_whole_segments_expire_unread(either, objects, dataset):
    create(either, dataset)
    add_segments(either, dataset, [aged(100, 73), aged(71, 1)])
    old, _ = keys(either, dataset)
    objects.write(old, b"unreadable")

    set_policy(either, dataset, retention="72 hours")
    assert collect(either)[old] == "retention"
    assert ages(either, dataset) == [1, 71]
    assert_sums_hold(either, dataset)
    history = "SELECT events FROM gobble.history WHERE dataset = %s AND change = 'retention'"
    assert either.query(history, [dataset]) == [(2,)]


def test_the_younger_event_and_the_setting_outlast_a_restart(either, dataset):
    create(either, dataset, retention="72 hours")
    add_segments(either, dataset, [aged(71, 73)])
    either.down()
    either.up()

    collect(either)
    assert 71 in ages(either, dataset)
    assert setting(either, dataset) == "72 hours"


def test_a_long_segment_is_trimmed(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, [aged(1, 71, 73, 150)])
    set_policy(instance, dataset, retention="72 hours")
    await_ages(instance, dataset, [1, 71])
    assert_sums_hold(instance, dataset)


def test_merges_keep_segments_short(instance, dataset):
    create(instance, dataset, retention="100 hours")
    add_segments(instance, dataset, [aged(age) for age in (30, 25, 15, 10)])
    instance.run("compact", dataset)
    assert published(instance, dataset, "row_count") == [2, 2]


def test_an_event_that_is_already_too_old_is_stored_with_a_warning(instance, dataset):
    create(instance, dataset, retention="1 day")
    assert instance.post_events(dataset, aged(1)).json()["warnings"] == []
    reply = instance.post_events(dataset, aged(25)).json()
    assert reply["accepted"] == 1 and "past the dataset's retention" in reply["warnings"][0]
    assert "retention" in instance.ingest(dataset, aged(26)).stderr

    insert = f"INSERT INTO {dataset} (event_time, age) VALUES (now() - interval '27 hours', 27)"
    assert "past the retention" in instance.psql("-c", insert).stderr
    assert ages(instance, dataset) == [1, 25, 26, 27]


def test_a_tenant_has_a_default_that_a_dataset_can_override(make_instance):
    instance = make_instance()
    for dataset, retention in [("plain", None), ("audit", "Forever"), ("long", "10 days")]:
        create(instance, dataset, retention=retention)
        add_segments(instance, dataset, [aged(300), aged(100), aged(1)])

    instance.query("SELECT gobble.set_default_retention('2 days')")
    collect(instance)
    assert [ages(instance, name) for name in ("plain", "audit", "long")] == [
        [1],
        [1, 100, 300],
        [1, 100],
    ]
    assert setting(instance, "plain") == "2 days"

    instance.query("SELECT gobble.set_default_retention(NULL)")
    assert setting(instance, "plain") == "forever"


@pytest.mark.parametrize("wrong", ["soon", "0 days", "-1 day", "1000000 years"])
def test_a_wrong_retention_is_refused(instance, dataset, wrong):
    create(instance, dataset)
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        set_policy(instance, dataset, retention=wrong)
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        instance.query("SELECT gobble.set_default_retention(%s)", [wrong])


def test_a_tag_holds_against_compaction_retention_collection_and_a_drop(either, objects, dataset):
    create(either, dataset)
    add_segments(either, dataset, [aged(101), aged(100)])
    either.run("tag", dataset, "kept")
    manifest = either.report("manifest", dataset, "--tag=kept")

    either.run("compact", dataset)
    set_policy(either, dataset, retention="1 day")
    collect(either)
    with pytest.raises(psycopg.errors.DependentObjectsStillExist, match="kept"):
        either.query("SELECT gobble.drop_dataset(%s)", [dataset])
    assert either.report("manifest", dataset, "--tag=kept") == manifest
    assert len(manifest) == 2 and set(keys(either, dataset)) <= objects.list_keys()

    either.run("tag", dataset, "kept", "--drop")
    await_ages(either, dataset, [])


def test_a_delete_is_forgotten_with_its_segment(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, [aged(100, 101), aged(1)])
    instance.query(f"DELETE FROM {dataset} WHERE age = 100")
    set_policy(instance, dataset, retention="1 day")
    await_ages(instance, dataset, [1])
    counts = "SELECT row_count, deleted_rows FROM gobble.datasets WHERE dataset = %s"
    assert instance.query(counts, [dataset]) == [(1, 0)]


def test_a_retention_that_is_raised_stops_a_trim_under_way(make_instance, dataset):
    instance = make_instance()
    create(instance, dataset)
    add_segments(instance, dataset, [aged(1, 100)])
    with instance.failpoints.armed("mend-sealed", "pause"):
        set_policy(instance, dataset, retention="1 day")
        instance.failpoints.wait("mend-sealed")
        set_policy(instance, dataset, retention="forever")

    wait_until(lambda: keys(instance, dataset, "FAILED"), "the trim is given up")
    assert ages(instance, dataset) == [1, 100]


@pytest.mark.parametrize("retention", [30, "90", " 1.5 ", "6M", "6 m", "1y 6m"])
def test_a_retention_without_a_clear_unit_is_refused(instance, dataset, retention):
    create(instance, dataset)
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="does not name its unit"):
        set_policy(instance, dataset, retention=retention)


@pytest.mark.parametrize(
    ("retention", "meant"), [("30d", "30 days"), ("6 mon", "6 mons"), ("P6M", "6 mons")]
)
def test_a_retention_may_shorten_its_unit(instance, dataset, retention, meant):
    create(instance, dataset, retention=retention)
    stored = (
        "SELECT (policy ->> 'retention')::interval::text FROM gobble.datasets WHERE dataset = %s"
    )
    assert instance.value(stored, [dataset]) == meant
