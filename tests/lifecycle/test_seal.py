"""When the keeper seals, and what it makes."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sealing import assert_each_once, create, hot_rows, numbered, segments, set_policy

from harness.waiting import wait_until


def test_a_seal_publishes_verified_objects_in_place_of_the_batches(instance, dataset):
    instance.ingest(dataset, numbered(10))
    instance.ingest(dataset, numbered(5, start=10))
    instance.seal(dataset)
    instance.seal(dataset)

    [(state, rows, size, sha256, uri)] = instance.query(
        """SELECT state, row_count, bytes, sha256, object_uri FROM gobble.segments
           WHERE dataset = %s""",
        [dataset],
    )
    content = Path(uri).read_bytes()
    assert (state, rows, size) == ("PUBLISHED", 15, len(content))
    assert hashlib.sha256(content).hexdigest() == sha256
    assert instance.query(
        "SELECT hot_rows, sealed_rows, segments, bytes FROM gobble.datasets WHERE dataset = %s",
        [dataset],
    ) == [(0, 15, 1, size)]

    [segment] = segments(instance, dataset, "segment_id")
    assert instance.query(
        """SELECT first_event_ids, event_counts, committed_at[1] < committed_at[2]
           FROM gobble.segment_stamps WHERE segment_id = %s""",
        [segment],
        admin=True,
    ) == [([1, 11], [10, 5], True)]
    assert_each_once(instance, dataset, 15)


@pytest.mark.parametrize(
    ("policy", "sizes"),
    [
        ({"seal_after": "0.1 seconds"}, [30]),
        ({"seal_events": 20}, [20]),
        ({"seal_batches": 2}, [20]),
        ({"seal_bytes": 1}, [10, 10, 10]),
    ],
)
def test_the_keeper_seals_by_age_and_size(instance, dataset, policy, sizes):
    for start in (0, 10, 20):
        instance.ingest(dataset, numbered(10, start))
    assert hot_rows(instance, dataset) == 30

    set_policy(instance, dataset, **policy)
    wait_until(lambda: hot_rows(instance, dataset) == 30 - sum(sizes), "the keeper has sealed")
    assert segments(instance, dataset, "row_count") == sizes
    assert_each_once(instance, dataset, 30)


def test_far_outliers_get_segments_of_their_own(instance, dataset):
    years = [2026, 2199, 2026, 2001, 2026]
    instance.ingest(dataset, [{"time": f"{year}-01-01T00:00:00Z"} for year in years])
    instance.seal(dataset)

    assert segments(instance, dataset, "row_count") == [1, 3, 1]
    scan = instance.explain(f"SELECT * FROM {dataset} WHERE event_time > '2100-01-01'")
    assert scan["Segments Removed by Time"] == 2


def test_a_thousand_days_make_one_segment(instance, dataset):
    start = datetime(2023, 1, 1, tzinfo=UTC)
    days = [(n * 7) % 1000 for n in range(1000)]
    instance.ingest(dataset, [{"time": (start + timedelta(days=day)).isoformat()} for day in days])
    instance.seal(dataset)

    assert segments(instance, dataset, "max_time - min_time") == [timedelta(days=999)]


def test_a_reader_sees_no_gap_or_duplicate_while_two_keepers_seal_and_merge(instance, dataset):
    create(instance, dataset, seal_after="0 seconds")
    instance.post_events(dataset, numbered(10))

    def write():
        for start in range(10, 400, 10):
            assert instance.post_events(dataset, numbered(10, start)).status == 200
            instance.query("SELECT gobble.request_seal(%s)", [dataset])
            instance.query("SELECT gobble.request_compaction(%s)", [dataset])
        instance.seal(dataset)
        instance.run("compact", dataset)

    totals = f"SELECT count(*), count(DISTINCT n), max(n) + 1 FROM {dataset}"
    second_keeper = instance.spawn("keeper")
    try:
        with ThreadPoolExecutor(1) as pool, instance.connect() as reader:
            writing = pool.submit(write)
            seen = 0
            while not writing.done():
                rows, distinct, expected = reader.execute(totals).fetchone()
                assert rows == distinct == expected >= seen
                seen = rows
            writing.result()
        assert second_keeper.poll() is None
    finally:
        second_keeper.terminate()
        second_keeper.wait()

    states = segments(instance, dataset, "state")
    assert len(states) > 3
    assert set(states) == {"PUBLISHED", "SUPERSEDED"}
    assert_each_once(instance, dataset, 400)


def test_a_dropped_dataset_keeps_its_objects_for_the_grace_period(instance, dataset):
    objects = {}
    for name, grace in ((f"{dataset}_kept", "1 hour"), (dataset, "0 seconds")):
        create(instance, name, delete_grace=grace)
        instance.ingest(name, numbered(1))
        instance.seal(name)
        [objects[name]] = map(Path, segments(instance, name, "object_uri"))
        instance.query("SELECT gobble.drop_dataset(%s)", [name])

    wait_until(lambda: not any(objects[dataset].parent.glob("*.*")), "the objects are deleted")
    assert objects[f"{dataset}_kept"].exists()


def test_sealing_an_unknown_dataset_says_so(instance):
    done = instance.run("seal", "unheard_of", check=False)
    assert done.returncode == 1
    assert 'there is no dataset "unheard_of"' in done.stderr


def test_a_block_ends_early_if_its_events_are_large(instance, dataset):
    instance.ingest(dataset, [{"n": n, "text": "x" * (1 << 20)} for n in range(33)])
    instance.seal(dataset)

    assert segments(instance, dataset, "block_count") == [3]
    found = instance.query(f"SELECT n, length(text) FROM {dataset} WHERE n IN (15, 16, 32)")
    assert sorted(found) == [(n, 1 << 20) for n in (15, 16, 32)]


def test_tiny_blocks_are_bounded_in_number(instance, dataset):
    create(instance, dataset, block_rows=1)
    instance.ingest(dataset, numbered(4100))
    instance.seal(dataset)

    assert segments(instance, dataset, "block_count") == [2050]
    assert_each_once(instance, dataset, 4100)


def test_a_seal_takes_fewer_batches_if_their_keys_are_many(instance, dataset):
    for n in range(4):
        instance.ingest(dataset, [{"n": n, "by_id": {f"{n}-{key}": 1 for key in range(100)}}])
    decoded = instance.value(
        """SELECT sum(memory_bytes)::bigint FROM gobble.batch
           WHERE dataset_id = (SELECT id FROM gobble.dataset WHERE name = %s)""",
        [dataset],
    )
    set_policy(instance, dataset, seal_bytes=decoded + 1)
    instance.seal(dataset)

    assert segments(instance, dataset, "row_count") == [3, 1]
    assert_each_once(instance, dataset, 4)


def test_a_request_waits_for_batches_whose_fields_are_still_being_discovered(instance, dataset):
    instance.ingest(dataset, numbered(10))
    instance.ingest(dataset, numbered(5, start=10))

    with instance.connect(admin=True) as admin, admin.transaction(force_rollback=True):
        found = admin.execute("SELECT id FROM gobble.dataset WHERE name = %s", [dataset]).fetchone()
        due = "SELECT count(*) FROM gobble.seal_due WHERE dataset_id = %s"
        admin.execute("UPDATE gobble.seal SET requested_through = 15 WHERE dataset_id = %s", found)
        assert admin.execute(due, found).fetchone() == (1,)

        admin.execute(
            """UPDATE gobble.batch SET needs_schema = true
               WHERE dataset_id = %s AND first_event_id > 10""",
            found,
        )
        assert admin.execute(due, found).fetchone() == (0,)
