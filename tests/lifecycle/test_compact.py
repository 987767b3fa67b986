"""Compaction changes which segments there are, and nothing that a query can see."""

import pytest
from sealing import (
    add_numbered_segments,
    add_segments,
    assert_each_once,
    assert_sums_hold,
    create,
    everything,
    numbered,
    published,
    segments,
    set_policy,
)

from harness.waiting import wait_until
from query.nasty import draw_events

FIELDS = """SELECT path, occurrences, nulls, booleans, numbers, strings, arrays, objects, misfits
            FROM gobble.fields WHERE dataset = %s ORDER BY path"""

STAMPS = """SELECT DISTINCT run.*
            FROM gobble.segments JOIN gobble.segment_stamps t USING (segment_id),
                unnest(t.first_event_ids, t.event_counts, t.committed_at) AS run
            WHERE dataset = %s AND state = 'PUBLISHED' ORDER BY 1"""


def at(day, second=0, **fields):
    return {"timestamp": f"2026-03-{day:02}T00:00:{second:02}Z", **fields}


@pytest.mark.parametrize("max_parquet_columns", [0, 256])
def test_every_kind_of_value_comes_through(instance, dataset, max_parquet_columns):
    events = [*draw_events(), "{}", '{"price": 1.50}', '{"ts": 1767225600.50}']
    create(instance, dataset, block_rows=16, max_parquet_columns=max_parquet_columns)
    set_policy(instance, dataset, seal_batches=1)
    for start in range(4):
        instance.post_events(dataset, events[start::4])
    hot = everything(instance, dataset)
    fields = instance.query(FIELDS, [dataset])
    instance.seal(dataset)
    before = len(published(instance, dataset, "state"))
    stamps = instance.query(STAMPS, [dataset], admin=True)

    instance.run("compact", dataset)

    assert len(published(instance, dataset, "state")) < before
    assert everything(instance, dataset) == hot
    assert instance.query(FIELDS, [dataset]) == fields
    assert instance.query(STAMPS, [dataset], admin=True) == stamps
    assert_sums_hold(instance, dataset)


def test_segments_merge_up_to_the_full_size_and_full_ones_are_left_alone(instance, dataset):
    create(instance, dataset, seal_events=20)
    add_segments(instance, dataset, [numbered(10), *(numbered(4, n) for n in range(10, 42, 4))])

    assert "9 before, 3 now" in instance.run("compact", dataset).stdout
    assert published(instance, dataset, "ARRAY[row_count, rewrites]") == [[10, 0], [20, 1], [12, 1]]
    assert "3 before, 3 now" in instance.run("compact", dataset).stdout
    assert_each_once(instance, dataset, 42)


def test_a_merge_takes_no_more_memory_than_a_seal(instance, dataset):
    create(instance, dataset, seal_bytes=350_000)
    add_segments(instance, dataset, [[{"text": letter * 100_000}] for letter in "abcdef"])
    instance.run("compact", dataset)
    assert published(instance, dataset, "row_count") == [3, 3]


def test_late_events_are_sorted_in_and_far_ones_stay_apart(instance, dataset):
    create(instance, dataset, block_rows=2)
    batches = [[at(20, 1), at(20, 3)], [at(20, 0), at(20, 1)], [at(1)], [at(19), at(20, 2)]]
    add_segments(instance, dataset, batches)
    instance.run("compact", dataset)

    assert published(instance, dataset, "row_count") == [1, 6]
    plan = instance.explain(f"SELECT raw FROM {dataset} WHERE event_time = '2026-03-20 00:00:01Z'")
    assert (plan["Actual Rows"], plan["Segments Opened"], plan["Row Groups Opened"]) == (2, 1, 1)


def test_partitions_merge_each_by_itself(instance, dataset):
    create(instance, dataset, partition_by="region")
    add_segments(instance, dataset, [[at(1, region="eu"), at(2, region="us")]] * 3)
    set_policy(instance, dataset, partition_by=None)
    instance.run("compact", dataset)

    assert published(instance, dataset, "partition") == [{"/region": "eu"}, {"/region": "us"}]
    plan = instance.explain(f"SELECT raw FROM {dataset} WHERE region = 'us'")
    assert (plan["Actual Rows"], plan["Segments Removed by Partition"]) == (3, 1)


def test_a_merge_follows_the_present_cluster_keys(instance, dataset):
    create(instance, dataset, block_rows=3)
    add_segments(instance, dataset, [[at(day, app=app) for app in "abc"] for day in (1, 2, 3)])
    set_policy(instance, dataset, cluster_by="app")
    instance.run("compact", dataset)

    plan = instance.explain(f"SELECT raw FROM {dataset} WHERE app = 'b'")
    assert (plan["Actual Rows"], plan["Row Groups Opened"]) == (3, 1)


def test_a_group_goes_with_its_last_member(instance, dataset):
    create(instance, dataset, group_size=2, field_roles={"/n": "identifier"})
    add_numbered_segments(instance, dataset, 4, size=200)
    groups = """SELECT count(*) FROM gobble.filter_group g
                JOIN gobble.dataset d ON d.id = dataset_id
                WHERE d.name = %s AND g.state = 'PUBLISHED'"""
    assert instance.value(groups, [dataset], admin=True) == 1

    instance.run("compact", dataset)
    assert instance.value(groups, [dataset], admin=True) == 0
    assert instance.query(f"SELECT n FROM {dataset} WHERE n = 444") == [(444,)]
    assert_sums_hold(instance, dataset)


def test_the_keeper_merges_by_itself(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, [numbered(100), *(numbered(1, n) for n in range(100, 108))])
    set_policy(instance, dataset, compact_every="1 second")

    wait_until(lambda: "SUPERSEDED" in segments(instance, dataset, "state"), "it has merged")
    assert published(instance, dataset, "row_count") == [100, 8]


def test_a_dataset_that_is_empty_or_unknown(instance, dataset):
    assert "there is no dataset" in instance.run("compact", dataset, check=False).stderr
    create(instance, dataset)
    assert "0 before, 0 now" in instance.run("compact", dataset).stdout
