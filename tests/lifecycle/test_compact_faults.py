"""Whatever goes wrong during a compaction, each event stays visible exactly once."""

import subprocess
from pathlib import Path

import pytest
from sealing import (
    add_numbered_segments,
    assert_each_once,
    assert_sums_hold,
    create,
    numbered,
    published,
    segments,
    set_policy,
)

from harness.waiting import wait_until

STEPS = ["claimed", "building", "verified", "sealed", "publishing", "published"]
POINTS = ["build-stored", *(f"compact-{step}" for step in STEPS)]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


@pytest.fixture
def loaded(instance, dataset):
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 3)
    return dataset


def request_compaction(instance, dataset):
    instance.query("SELECT gobble.request_compaction(%s)", [dataset])


def await_rest(instance, dataset):
    """Asks again and again, which spares it the keeper's pause after a failure."""
    wait_until(lambda: instance.run("compact", dataset, check=False).returncode == 0, "it is done")


def faults(instance, dataset):
    query = "SELECT seal_error, compaction_error FROM gobble.datasets WHERE dataset = %s"
    return instance.query(query, [dataset])[0]


@pytest.mark.parametrize("point", POINTS)
def test_a_killed_keeper_loses_nothing(instance, loaded, point):
    instance.failpoints.arm(point, "kill")
    request_compaction(instance, loaded)
    instance.failpoints.wait(point)
    assert_each_once(instance, loaded, 15)

    await_rest(instance, loaded)
    assert published(instance, loaded, "ARRAY[row_count, rewrites]") == [[15, 1]]
    assert faults(instance, loaded) == (None, None)
    assert_each_once(instance, loaded, 15)
    assert_sums_hold(instance, loaded)


def test_a_failure_is_reported_and_does_not_hold_up_sealing(instance, loaded):
    with instance.failpoints.armed("compact-publishing", "fail"):
        assert "compact-publishing" in instance.run("compact", loaded, check=False).stderr
        assert faults(instance, loaded)[0] is None
        instance.ingest(loaded, numbered(5, start=15))
        instance.seal(loaded)
        assert published(instance, loaded, "row_count") == [5] * 4

    await_rest(instance, loaded)
    assert_each_once(instance, loaded, 20)


def test_a_lost_reply_to_the_commit_costs_no_object(instance, loaded):
    with instance.failpoints.armed("compact-published", "fail"):
        instance.run("compact", loaded)
    assert segments(instance, loaded, "state") == ["SUPERSEDED"] * 3 + ["PUBLISHED"]
    assert_each_once(instance, loaded, 15)


def test_a_damaged_segment_is_named_and_the_others_merge(instance, loaded):
    damaged = Path(segments(instance, loaded, "object_uri")[1])
    sound = damaged.read_bytes()
    damaged.write_bytes(sound[::-1])

    failure = instance.run("compact", loaded, check=False).stderr
    assert f"{damaged.name} does not match its SHA-256" in failure
    wait_until(lambda: published(instance, loaded, "row_count") == [10, 5], "the others merge")

    damaged.write_bytes(sound)
    await_rest(instance, loaded)
    assert published(instance, loaded, "row_count") == [15]
    assert_each_once(instance, loaded, 15)


def test_a_dataset_dropped_meanwhile_leaves_no_objects(instance, loaded):
    set_policy(instance, loaded, delete_grace="0 seconds")
    folder = Path(segments(instance, loaded, "object_uri")[0]).parent
    with instance.failpoints.armed("compact-sealed", "pause"):
        request_compaction(instance, loaded)
        instance.failpoints.wait("compact-sealed")
        instance.query("SELECT gobble.drop_dataset(%s)", [loaded])

    wait_until(lambda: not any(folder.iterdir()), "the objects are deleted")


def test_a_second_keeper_takes_over_and_the_first_cannot_publish(instance, loaded):
    with instance.failpoints.armed("compact-sealed", "pause"):
        request_compaction(instance, loaded)
        instance.failpoints.wait("compact-sealed")
        instance.query(
            "SELECT pg_terminate_backend(pid, 10000) FROM gobble.live_sealer", admin=True
        )

        environment = instance.environment | {"GOBBLE_FAILPOINTS": str(instance.folder / "none")}
        second = subprocess.Popen([instance.program, "keeper"], env=environment)
        try:
            await_rest(instance, loaded)
        finally:
            second.terminate()
            second.wait()

    wait_until(lambda: f"{loaded}: " in instance.log("keeper"), "the first has given up")
    assert segments(instance, loaded, "state") == ["SUPERSEDED"] * 3 + ["FAILED", "PUBLISHED"]
    assert_each_once(instance, loaded, 15)
    assert_sums_hold(instance, loaded)


def test_a_request_left_open_during_a_merge_holds_up_only_its_own_dataset(instance, loaded):
    other = f"{loaded}_neighbour"
    with instance.connect(autocommit=False) as idler:
        with instance.failpoints.armed("compact-sealed", "pause"):
            instance.query("SELECT gobble.request_compaction(%s)", [loaded])
            instance.failpoints.wait("compact-sealed")
            idler.execute("SELECT gobble.request_compaction(%s)", [loaded])
            instance.kill("keeper")

        instance.ingest(other, [{"n": 0}])
        instance.seal(other)
        assert_each_once(instance, other, 1)


def test_a_drop_left_open_holds_up_no_other_compaction(instance, loaded):
    other = f"{loaded}_neighbour"
    create(instance, other)
    add_numbered_segments(instance, other, 2)
    with instance.connect(autocommit=False) as idler:
        idler.execute("SELECT gobble.drop_dataset(%s)", [loaded])
        instance.query("SELECT gobble.request_compaction(%s)", [loaded])
        assert "2 before, 1 now" in instance.run("compact", other).stdout
