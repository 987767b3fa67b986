"""The level above the segment: the keeper merges equality filters, and id lookups use them."""

import hashlib
import json
from pathlib import Path

import pytest

from harness.waiting import wait_until

ROWS = 200


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def reference(segment, row):
    return hashlib.sha256(f"{segment}/{row}".encode()).hexdigest()[:24]


def create(instance, dataset, **policy):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(policy)])


def add_segments(instance, dataset, numbers):
    for segment in numbers:
        instance.ingest(dataset, [{"ref": reference(segment, row)} for row in range(ROWS)])
        instance.seal(dataset)


def groups(instance, dataset):
    """The size and the object of each that is published."""
    rows = instance.query(
        """SELECT cardinality(segment_ids), object_key FROM gobble.filter_group g
           JOIN gobble.dataset d ON d.id = g.dataset_id
           WHERE d.name = %s AND g.state = 'PUBLISHED' ORDER BY 1 DESC""",
        [dataset],
        admin=True,
    )
    return [(size, instance.folder / "store" / key) for size, key in rows]


def assert_groups(instance, dataset, sizes):
    """Gives their objects. It need not wait, since `gobble seal` does."""
    published = groups(instance, dataset)
    assert [size for size, _ in published] == sizes
    return [path for _, path in published]


def cold_lookup(instance, dataset, sought):
    """The cache is empty only for a dataset's first."""
    query = f"SELECT ref FROM {dataset} WHERE ref = '{sought}'"
    plan = instance.explain(query)
    assert plan["Segments Opened"] == 1
    assert instance.query(query) == [(sought,)]
    return plan


def test_groups_merge_by_tiers_and_replaced_ones_are_deleted(instance, dataset):
    create(instance, dataset, group_size=2, delete_grace="0 seconds")
    add_segments(instance, dataset, range(7))
    objects = assert_groups(instance, dataset, [4, 2])
    folder = objects[0].parent
    wait_until(lambda: set(folder.glob("*.group")) == set(objects), "replaced groups are deleted")

    stored = sum(path.stat().st_size for path in [*objects, *folder.glob("*.synopsis")])
    for view in ("datasets", "segments"):
        shown = instance.value(
            f"SELECT sum(synopsis_bytes) FROM gobble.{view} WHERE dataset = %s", [dataset]
        )
        assert stored - 7 <= shown <= stored

    instance.query("SELECT gobble.drop_dataset(%s)", [dataset])
    wait_until(lambda: not any(folder.glob("*.group")), "a dropped dataset's groups are deleted")


def test_a_group_stops_at_its_limit_of_bytes(instance, dataset):
    create(instance, dataset, group_size=4, group_bytes=ROWS * 7)
    add_segments(instance, dataset, range(4))
    assert_groups(instance, dataset, [2])


def test_a_merge_that_is_killed_is_done_again(instance, dataset):
    create(instance, dataset, group_size=2, delete_grace="0 seconds")
    instance.failpoints.arm("group-stored", "kill")
    add_segments(instance, dataset, range(2))

    wait_until(lambda: groups(instance, dataset), "the merge is done again")
    [published] = assert_groups(instance, dataset, [2])
    assert instance.failpoints.reached("group-stored")
    wait_until(lambda: list(published.parent.glob("*.group")) == [published], "the orphan is gone")


def test_a_seal_does_not_wait_for_merges_that_fail(instance, dataset):
    create(instance, dataset, group_size=2)
    with instance.failpoints.armed("group-stored", "fail"):
        add_segments(instance, dataset, range(2))
        assert_groups(instance, dataset, [])
        assert cold_lookup(instance, dataset, reference(1, 9))["Unusable Synopses"] == 0


@pytest.mark.parametrize("segments", [4, 16])
def test_a_lookup_costs_as_few_requests_among_more_segments(instance, dataset, segments):
    create(instance, dataset, group_size=4)
    add_segments(instance, dataset, range(segments))
    assert_groups(instance, dataset, [segments])

    # The group, and the segment's filter, index and column.
    assert cold_lookup(instance, dataset, reference(2, 9))["Object Requests"] == 4


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"GBSG\2" * 9999)])
def test_a_lost_or_damaged_group_costs_only_requests(instance, dataset, spoil):
    create(instance, dataset, group_size=3)
    add_segments(instance, dataset, range(3))
    spoil(*assert_groups(instance, dataset, [3]))

    plan = cold_lookup(instance, dataset, reference(1, 9))
    assert plan["Object Requests"] > 4
    assert plan["Unusable Synopses"] == 3
