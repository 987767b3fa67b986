"""Whatever goes wrong during a seal, each event stays visible exactly once."""

from pathlib import Path

import pytest
from sealing import assert_each_once, create, existing_objects, hot_rows, numbered, segments

from harness.waiting import wait_until

BEFORE_COMMIT = ["seal-building", "build-stored", "seal-verified", "seal-sealed", "seal-publishing"]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


@pytest.fixture
def loaded(instance, dataset):
    create(instance, dataset, delete_grace="0 seconds")
    instance.ingest(dataset, numbered(20))
    return dataset


def request_seal(instance, dataset):
    instance.query("SELECT gobble.request_seal(%s)", [dataset])


def await_published(instance, dataset):
    wait_until(lambda: hot_rows(instance, dataset) == 0, "the keeper has tried again")
    assert segments(instance, dataset, "state").count("PUBLISHED") == 1
    assert_each_once(instance, dataset, 20)


@pytest.mark.parametrize("point", ["seal-claimed", *BEFORE_COMMIT])
def test_a_failure_is_reported_and_leaves_the_hot_tail_in_charge(instance, loaded, point):
    with instance.failpoints.armed(point, "fail"):
        done = instance.run("seal", loaded, check=False)
        assert done.returncode == 1
        assert point in done.stderr
        assert hot_rows(instance, loaded) == 20
        assert_each_once(instance, loaded, 20)

    instance.seal(loaded)
    await_published(instance, loaded)
    if point in BEFORE_COMMIT:
        assert point in segments(instance, loaded, "error")[0]


@pytest.mark.parametrize("point", ["seal-claimed", *BEFORE_COMMIT, "seal-published"])
def test_a_killed_keeper_loses_nothing(instance, loaded, point):
    instance.failpoints.arm(point, "kill")
    request_seal(instance, loaded)
    instance.failpoints.wait(point)
    assert_each_once(instance, loaded, 20)

    await_published(instance, loaded)
    assert len(segments(instance, loaded, "state")) == (2 if point in BEFORE_COMMIT else 1)


@pytest.mark.parametrize("point", ["collect-deleting", "collect-deleted"])
def test_a_failed_build_is_deleted_even_if_collection_is_killed(instance, loaded, point):
    pending = "SELECT count(*) FROM gobble.segments WHERE state IN ('FAILED', 'DELETING')"
    wait_until(lambda: instance.value(pending) == 0, "earlier failures are collected")

    instance.failpoints.arm(point, "kill")
    with instance.failpoints.armed("seal-sealed", "fail"):
        instance.run("seal", loaded, check=False)
    instance.seal(loaded)

    instance.failpoints.wait(point)
    wait_until(lambda: segments(instance, loaded, "state")[0] == "DELETED", "it is collected")
    objects = existing_objects(instance, loaded)
    assert (objects[0], objects[-1]) == (0, 2)


def test_a_lost_reply_to_the_commit_costs_no_object(instance, loaded):
    with instance.failpoints.armed("seal-published", "fail"):
        instance.seal(loaded)
        wait_until(lambda: f"{loaded}: " in instance.log("keeper"), "the keeper has given up")

    assert segments(instance, loaded, "state") == ["PUBLISHED"]
    assert_each_once(instance, loaded, 20)


def test_a_keeper_that_lost_its_connection_cannot_publish(instance, loaded):
    with instance.failpoints.armed("seal-sealed", "pause"):
        request_seal(instance, loaded)
        instance.failpoints.wait("seal-sealed")
        instance.query(
            "SELECT pg_terminate_backend(pid, 10000) FROM gobble.live_sealer", admin=True
        )

    await_published(instance, loaded)
    assert segments(instance, loaded, "error") == ["the keeper stopped while sealing", None]


def test_a_damaged_upload_is_not_published(instance, loaded):
    with instance.failpoints.armed("build-stored", "pause"):
        request_seal(instance, loaded)
        instance.failpoints.wait("build-stored")
        [stored] = map(Path, segments(instance, loaded, "object_uri"))
        stored.write_bytes(stored.read_bytes()[::-1])

    await_published(instance, loaded)
    assert "is not what was written" in segments(instance, loaded, "error")[0]


def test_a_dataset_dropped_during_its_seal_leaves_no_objects(instance, loaded):
    with instance.failpoints.armed("seal-sealed", "pause"):
        request_seal(instance, loaded)
        instance.failpoints.wait("seal-sealed")
        [stored] = map(Path, segments(instance, loaded, "object_uri"))
        instance.query("SELECT gobble.drop_dataset(%s)", [loaded])

    wait_until(lambda: not stored.exists(), "the object is deleted")


def test_with_the_store_down_ingest_goes_on_and_sealing_waits(instance, dataset):
    instance.ingest(dataset, numbered(10))
    store = instance.folder / "store"
    store.mkdir(exist_ok=True)
    away = store.rename(instance.folder / "away")
    store.touch()
    try:
        assert "sealing failed" in instance.run("seal", dataset, check=False).stderr
        instance.ingest(dataset, numbered(10, start=10))
        assert hot_rows(instance, dataset) == 20
    finally:
        store.unlink()
        away.rename(store)

    await_published(instance, dataset)


def test_a_transaction_left_open_holds_up_only_its_own_dataset(instance, loaded):
    other = f"{loaded}_other"
    instance.ingest(other, numbered(5))

    with instance.connect(autocommit=False) as forgotten:
        with instance.failpoints.armed("seal-claimed", "pause"):
            request_seal(instance, loaded)
            instance.failpoints.wait("seal-claimed")
            forgotten.execute("SELECT gobble.drop_dataset(%s)", [loaded])

        assert instance.post_events(loaded, numbered(1)).status == 503
        instance.seal(other)
        forgotten.rollback()

    await_published(instance, loaded)
