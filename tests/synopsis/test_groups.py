"""The level above the segment: the keeper merges equality filters, and id lookups use them."""

import hashlib
import json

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


def groups(instance, dataset, state):
    """The size and the object of each."""
    rows = instance.query(
        """SELECT cardinality(segment_ids), object_key FROM gobble.filter_group g
           JOIN gobble.dataset d ON d.id = g.dataset_id
           WHERE d.name = %s AND g.state = %s ORDER BY 1 DESC""",
        [dataset, state],
        admin=True,
    )
    return [(size, instance.folder / "store" / key) for size, key in rows]


def wait_for_groups(instance, dataset, sizes):
    wait_until(
        lambda: [size for size, _ in groups(instance, dataset, "PUBLISHED")] == sizes,
        f"the groups have {sizes} segments",
    )
    return [path for _, path in groups(instance, dataset, "PUBLISHED")]


def test_groups_merge_by_tiers_and_replaced_ones_are_deleted(instance, dataset):
    create(instance, dataset, group_size=2, delete_grace="0 seconds")
    add_segments(instance, dataset, range(7))
    objects = wait_for_groups(instance, dataset, [4, 2])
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
    wait_for_groups(instance, dataset, [2])


def test_a_merge_that_is_killed_is_done_again(instance, dataset):
    create(instance, dataset, group_size=2, delete_grace="0 seconds")
    instance.failpoints.arm("group-stored", "kill")
    add_segments(instance, dataset, range(2))

    [published] = wait_for_groups(instance, dataset, [2])
    assert instance.failpoints.reached("group-stored")
    wait_until(lambda: list(published.parent.glob("*.group")) == [published], "the orphan is gone")


def test_a_lookup_reads_the_group_and_not_every_segment(instance, dataset):
    create(instance, dataset, group_size=4)
    add_segments(instance, dataset, range(16))
    wait_for_groups(instance, dataset, [16])

    query = f"SELECT ref FROM {dataset} WHERE ref = '{reference(5, 9)}'"
    plan = instance.explain(query)
    assert plan["Segments Opened"] == 1
    assert plan["Object Requests"] <= 6
    assert instance.query(query) == [(reference(5, 9),)]


def test_a_lost_group_costs_only_requests(instance, dataset):
    create(instance, dataset)
    add_segments(instance, dataset, range(8))
    [path] = wait_for_groups(instance, dataset, [8])
    path.unlink()

    query = f"SELECT ref FROM {dataset} WHERE ref = '{reference(5, 9)}'"
    plan = instance.explain(query)
    assert plan["Segments Opened"] == 1
    assert plan["Object Requests"] > 8
    assert plan["Unusable Synopses"] == 8
    assert instance.query(query) == [(reference(5, 9),)]
