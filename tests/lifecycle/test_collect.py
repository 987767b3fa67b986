"""Collection deletes what nothing needs, and nothing else, on a folder and on MinIO."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sealing import (
    add_numbered_segments,
    assert_each_once,
    collect,
    create,
    keys,
    numbered,
    segments,
    set_policy,
    sibling,
)

from harness.waiting import wait_until


@pytest.fixture
def replaced(either, dataset):
    """The keys of three segments that have been merged."""
    create(either, dataset)
    add_numbered_segments(either, dataset, 3)
    old = keys(either, dataset)
    either.run("compact", dataset)
    return set(old)


def all_three(parquet_keys):
    return {
        sibling(key, kind) for key in parquet_keys for kind in ("parquet", "synopsis", "record")
    }


def test_replaced_segments_go_after_their_grace(either, objects, dataset, replaced):
    assert not either.report("gc")
    assert collect(either, "--dry-run").items() >= dict.fromkeys(replaced, "compaction").items()
    assert all_three(replaced) <= objects.list_keys()

    assert replaced <= collect(either).keys()
    assert not all_three(replaced) & objects.list_keys()
    assert segments(either, dataset, "state") == ["DELETED"] * 3 + ["PUBLISHED"]
    assert_each_once(either, dataset, 15)


def test_the_keeper_collects_by_itself(either, objects, dataset, replaced):
    set_policy(either, dataset, delete_grace="0 seconds")
    wait_until(lambda: not all_three(replaced) & objects.list_keys(), "the objects are gone")


def test_a_cursor_keeps_its_segments_until_its_snapshot_ends(either, objects, dataset):
    create(either, dataset, delete_grace="0 seconds")
    add_numbered_segments(either, dataset, 3)
    old = set(keys(either, dataset))

    with either.connect(autocommit=False) as connection:
        cursor = connection.cursor("held")
        cursor.execute(f"SELECT n FROM {dataset}")
        either.run("compact", dataset)
        collect(either)
        assert old <= objects.list_keys()
        assert sorted(cursor.fetchall()) == [(n,) for n in range(15)]
        cursor.close()

    wait_until(lambda: not old & objects.list_keys(), "the objects are gone")


def test_nothing_goes_that_the_journal_still_names(either, objects, dataset):
    create(either, dataset)
    add_numbered_segments(either, dataset, 2)
    old = set(keys(either, dataset))

    with either.failpoints.armed("journal-claimed", "fail"):
        either.run("compact", dataset)
        assert either.run("gc", "--grace=0s", check=False).returncode == 1
        assert old <= objects.list_keys()
        assert "journal-claimed" in either.run("status").stdout
    assert old <= collect(either).keys()


@pytest.mark.parametrize("point", ["collect-deleting", "collect-deleted"])
def test_a_killed_collection_is_finished_by_the_next(either, objects, dataset, replaced, point):
    either.failpoints.arm(point, "kill")
    assert either.run("gc", "--grace=0s", check=False).returncode == -9
    collect(either)
    assert not all_three(replaced) & objects.list_keys()
    assert "DELETING" not in segments(either, dataset, "state")


def test_a_sweep_takes_only_its_own_orphans(either, objects, dataset):
    either.ingest(dataset, numbered(5))
    either.seal(dataset)
    [live] = keys(either, dataset)
    tenant, epoch, folder, _ = live.split("/")
    orphan, upload = (f"{tenant}/{epoch}/{folder}/{name}.parquet" for name in ("9-aa", "9-bb"))
    foreign = {
        f"{tenant}/0123abcd/{folder}/9-aa.parquet",
        f"{tenant}/{epoch}/{folder}/notes.txt",
        f"nested/{orphan}",
        "Ré sumé.parquet",
    }
    for key in (orphan, *foreign):
        objects.write(key, b"stray")
    objects.begin_upload(upload)
    neighbour = type(objects)(objects.url + "2", objects.minio)
    neighbour.write(orphan, b"theirs")
    neighbour.begin_upload(upload)

    either.ingest(dataset, numbered(5, 5))
    with either.failpoints.armed("build-stored", "pause"):
        either.query("SELECT gobble.request_seal(%s)", [dataset])
        either.failpoints.wait("build-stored")
        [pending] = keys(either, dataset, "BUILDING")
        objects.begin_upload(sibling(pending, "synopsis"))

        assert not either.report("gc"), "young orphans are left alone"
        assert collect(either).items() >= {orphan: "orphan", upload: "abandoned upload"}.items()
        assert {
            live,
            pending,
        } | foreign <= objects.list_keys() and orphan not in objects.list_keys()
        assert objects.has_upload(sibling(pending, "synopsis")) and not objects.has_upload(upload)
        assert neighbour.list_keys(".parquet") == {orphan} and neighbour.has_upload(upload)

    either.seal(dataset)
    assert_each_once(either, dataset, 10)
    collect(either)
    assert not objects.has_upload(sibling(pending, "synopsis"))


def test_the_keeper_sweeps_by_itself(make_instance, dataset):
    instance = make_instance()
    instance.ingest(dataset, numbered(1))
    instance.seal(dataset)
    orphan = (instance.folder / "store" / keys(instance, dataset)[0]).with_name("9-aa.parquet")
    orphan.touch()
    os.utime(orphan, (0, 0))

    instance.query("UPDATE gobble.instance SET swept_at = '2000-01-01'", admin=True)
    instance.kill("keeper")
    wait_until(lambda: not orphan.exists(), "the orphan is gone")


def test_a_dropped_dataset_leaves_nothing(either, objects, dataset, replaced):
    folder = next(iter(replaced)).rpartition("/")[0] + "/"
    either.query("SELECT gobble.drop_dataset(%s)", [dataset])
    collect(either)
    assert not [key for key in objects.list_keys() if key.startswith(folder)]


def test_a_lost_reply_to_a_publishing_commit_costs_no_object(either, dataset):
    either.ingest(dataset, numbered(5))
    with either.failpoints.armed("seal-published", "fail"):
        either.seal(dataset)
        either.failpoints.wait("seal-published")
    collect(either)
    assert_each_once(either, dataset, 5)
    either.run("verify", dataset)


def test_many_one_event_requests_over_many_days_make_a_handful_of_objects(either, objects, dataset):
    def send(first):
        with closing(either.http()) as connection:
            for n in range(first, 10_000, 16):
                event = json.dumps({"n": n, "ts": 1_600_000_000 + n % 1000 * 86_400})
                connection.request("POST", f"/v1/datasets/{dataset}/events", event, headers)
                assert b'"accepted": 1,' in connection.getresponse().read()

    headers = {"Authorization": f"Bearer {either.key}"}
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(send, range(16)))
    either.seal(dataset)

    [key] = keys(either, dataset)
    assert len([k for k in objects.list_keys() if k.startswith(key.rpartition("/")[0] + "/")]) == 4
    assert_each_once(either, dataset, 10_000)


def test_an_object_that_cannot_be_deleted_keeps_no_others(make_instance, dataset):
    instance = make_instance()
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 3)
    stuck = instance.folder / "store" / keys(instance, dataset)[0]
    instance.run("compact", dataset)
    stuck.unlink()
    stuck.mkdir()

    assert stuck.name in instance.run("gc", "--grace=0s", check=False).stderr
    assert segments(instance, dataset, "state") == ["DELETING", "DELETED", "DELETED", "PUBLISHED"]
