"""gobble.as_of, tags, the view of changes, and manifests."""

import hashlib
import json
from pathlib import Path

import pyarrow.parquet
import pytest
from psycopg import errors
from timeline import without


def tag(timeline, name, *flags, check=True):
    return timeline.instance.run("tag", timeline.name, name, *flags, check=check)


def manifest(timeline, *flags):
    done = timeline.instance.run("manifest", timeline.name, "--format=json", *flags)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_change_is_listed_and_the_state_after_it_can_be_read(timeline):
    timeline.add(10)
    timeline.run("DELETE FROM {t} WHERE n < 2")
    timeline.add(10)
    timeline.run("DELETE FROM {t} WHERE n IN (5, 15, 16)")
    states = [without(10), without(10, 0, 1), without(20, 0, 1), without(20, 0, 1, 5, 15, 16)]

    for _ in ("hot", "sealed"):
        changes = timeline.run(
            "SELECT changed_at, change, events, changed_by FROM gobble.history "
            "WHERE dataset = '{t}' AND events IS NOT NULL ORDER BY 1"
        )
        assert [change[1:] for change in changes] == [
            *(("insert", 10, None), ("delete", 2, "main")),
            *(("insert", 10, None), ("delete", 3, "main")),
        ]
        assert [timeline.numbers(change[0]) for change in changes] == states
        timeline.instance.seal(timeline.name)

    tag(timeline, "v1")
    kinds = timeline.run("SELECT DISTINCT change FROM gobble.history WHERE dataset = '{t}'")
    assert {kind for (kind,) in kinds} == {"insert", "delete", "tag", "columns", "policy"}


def test_a_transaction_enters_the_past_whole_and_at_its_commit(timeline):
    timeline.add(2)
    with timeline.instance.connect(autocommit=False) as writer:
        timeline.run("INSERT INTO {t} (n) VALUES (2)", connection=writer)
        timeline.run("DELETE FROM {t} WHERE n = 0", connection=writer)
        timeline.run("INSERT INTO {t} (n) VALUES (3)", connection=writer)
        timeline.add(1)
        tag(timeline, "meanwhile")
        meanwhile = timeline.now()
    timeline.instance.seal(timeline.name)

    assert timeline.numbers(meanwhile) == timeline.numbers("meanwhile") == [0, 1, 2]
    stamp = "SELECT changed_at FROM gobble.history WHERE dataset = '{t}' AND change = 'delete'"
    assert timeline.numbers(timeline.value(stamp)) == [1, 2, 2, 3]


def test_later_segments_are_not_opened_and_earlier_ones_still_settle(timeline):
    timeline.add(20, seal=True)
    tag(timeline, "first")
    then = timeline.now()
    timeline.add(20, seal=True)
    timeline.run("DELETE FROM {t} WHERE n = 1")

    for as_of in ("first", then):
        timeline.run(f"SET gobble.as_of = '{as_of}'")
        scan = timeline.explain("SELECT count(*) FROM {t}")
        assert (scan["Segments Settled"], scan["Segments Opened"]) == (1, 0)
        assert timeline.value("SELECT count(*) FROM {t}") == 20


def test_deleted_events_can_be_copied_back_but_the_past_cannot_be_deleted_from(timeline):
    timeline.add(5)
    then = timeline.now()
    timeline.run("DELETE FROM {t} WHERE n < 3")

    timeline.run(f"SET gobble.as_of = '{then}'")
    timeline.run("INSERT INTO {t} (event_time, raw) SELECT event_time, raw FROM {t} WHERE n = 1")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match=r"while gobble\.as_of is set"):
        timeline.run("DELETE FROM {t}")
    assert timeline.numbers() == [1, 3, 4]


def test_a_cursor_keeps_the_state_that_it_was_opened_under(timeline):
    timeline.add(2)
    tag(timeline, "two")
    timeline.add(2)
    with timeline.connection.transaction():
        timeline.run("SET gobble.as_of = two; DECLARE past CURSOR FOR SELECT n FROM {t}")
        timeline.run("RESET gobble.as_of")
        assert timeline.run("FETCH ALL past") == [(0,), (1,)]


def test_a_time_must_lie_within_the_history_but_a_tag_need_not(timeline):
    timeline.add(3)
    tag(timeline, "kept")
    then = timeline.now()
    assert timeline.numbers("yesterday") == []

    timeline.set_policy(history="0 seconds")
    with pytest.raises(errors.InvalidParameterValue, match="lies before the history"):
        timeline.numbers(then)
    with pytest.raises(errors.InvalidParameterValue, match="neither a time nor a tag"):
        timeline.numbers("lost")
    assert timeline.numbers("kept") == [0, 1, 2]
    assert timeline.value("SELECT count(*) FROM gobble.history WHERE dataset = '{t}'") == 0


def test_tags_are_listed_never_move_and_can_be_dropped(timeline):
    tag(timeline, "empty")
    timeline.add(3)
    assert "already has a tag" in tag(timeline, "empty", check=False).stderr
    assert "would read it as a time" in tag(timeline, "2026-01-05", check=False).stderr
    assert "cannot name a tag" in tag(timeline, "it's", check=False).stderr
    assert timeline.numbers("empty") == []
    assert timeline.run("SELECT tag FROM gobble.tags WHERE dataset = '{t}'") == [("empty",)]

    tag(timeline, "empty", "--drop")
    assert "has no tag" in tag(timeline, "empty", "--drop", check=False).stderr


def read_as_another_engine(files):
    numbers = []
    for file in files:
        for uri, digest in (("object_uri", "sha256"), ("synopsis_uri", "synopsis_sha256")):
            assert hashlib.sha256(Path(file[uri]).read_bytes()).hexdigest() == file[digest]

        parquet = pyarrow.parquet.ParquetFile(file["object_uri"])
        assert parquet.num_row_groups == file["row_groups"]
        assert parquet.metadata.num_rows == file["row_count"] == file["columns"]["/n"]["values"]
        assert file["synopses"]["/n"]["kinds"]
        numbers += [
            row["n"]
            for row in parquet.read().to_pylist()
            if not any(a <= row["event_id"] <= b for a, b in file["excluded_event_ids"])
        ]
    return sorted(numbers)


def test_a_manifest_lets_another_engine_read_the_same_events(timeline):
    timeline.set_policy(partition_by="kind")
    timeline.add(30, seal=True)
    timeline.add(10)
    timeline.run("DELETE FROM {t} WHERE n IN (4, 35)")
    timeline.run("SELECT gobble.create_tag('{t}', 'then')")
    timeline.add(10)
    timeline.run("DELETE FROM {t} WHERE n = 5")
    assert "in no file yet" in timeline.instance.run("manifest", timeline.name).stderr
    timeline.instance.seal(timeline.name)
    timeline.add(10, seal=True)

    then, now = manifest(timeline, "--tag=then"), manifest(timeline)
    assert sorted(file["partition"]["/kind"] for file in then) == ["a", "a", "b", "b"]
    assert read_as_another_engine(then) == timeline.numbers("then") == without(40, 4, 35)
    assert read_as_another_engine(now) == timeline.numbers() == without(60, 4, 5, 35)
