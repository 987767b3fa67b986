"""After a purge, a deleted event is nowhere that PolyGobble keeps it."""

import io
import re
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest
from sealing import (
    add_numbered_segments,
    add_segments,
    assert_sums_hold,
    create,
    keys,
    numbered,
    published,
    set_policy,
)

from harness.waiting import wait_until

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def readings(content):
    """The bytes as they are, as Parquet, and whatever a zstd frame anywhere in them holds."""
    yield content
    with suppress(pyarrow.ArrowException, OSError):
        yield str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()).encode()
    for frame in re.finditer(re.escape(ZSTD_MAGIC), content):
        stream = pyarrow.CompressedInputStream(
            pyarrow.BufferReader(content[frame.start() :]), "zstd"
        )
        text = bytearray()
        with suppress(OSError):
            while byte := stream.read(1):
                text += byte
        yield bytes(text)


def places_with(instance, objects, secret):
    spellings = [secret.encode(), secret.encode().hex().encode()]
    contents = {"cache": [p.read_bytes() for p in (instance.folder / "cache/ranges").iterdir()]}
    for key in objects.list_keys():
        contents.setdefault(key.rpartition(".")[2], []).append(objects.read(key))
    for table, column in [("batch", "blob"), ("segment_summary", "summary")]:
        rows = instance.query(f"SELECT {column} FROM gobble.{table}", admin=True)
        contents[table] = [content for (content,) in rows]

    def holds(content):
        return any(spelling in text for text in readings(content) for spelling in spellings)

    return {place for place, found in contents.items() if any(map(holds, found))}


def numbers(instance, dataset):
    return [n for (n,) in instance.query(f"SELECT n FROM {dataset} ORDER BY 1")]


def test_a_deleted_value_is_in_no_object_and_no_cache(either, objects, dataset):
    create(either, dataset)
    secrets = [{"n": -1, "who": "Quixotic-7f3a"}, {"n": -2, "who": "Quixotic-91bc"}]
    add_segments(either, dataset, [[*numbered(5), secrets[0]], numbered(5, 5)])
    either.query(f"SELECT raw FROM {dataset}")
    either.run("compact", dataset)
    either.ingest(dataset, [secrets[1], {"n": 10}])
    either.query(f"SELECT raw FROM {dataset}")
    before = places_with(either, objects, "Quixotic")
    assert before >= {"parquet", "record", "cache", "batch", "segment_summary"}

    either.query(f"DELETE FROM {dataset} WHERE n < 0")
    assert either.run("purge", dataset).stdout == f"The dataset {dataset} is purged.\n"

    assert places_with(either, objects, "Quixotic") == set()
    assert numbers(either, dataset) == list(range(11))
    counts = "SELECT sealed_rows, deleted_rows FROM gobble.datasets WHERE dataset = %s"
    assert either.query(counts, [dataset]) == [(11, 0)]
    assert either.explain(f"SELECT count(*) FROM {dataset}")["Row Groups Opened"] == 0
    assert_sums_hold(either, dataset)
    either.run("verify", dataset)


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def test_only_segments_with_deleted_events_are_rewritten(instance, dataset):
    create(instance, dataset, partition_by="kind")
    events = [{"n": n, "kind": "abc"[n % 3], "ts": 1_700_000_000} for n in range(9)]
    add_segments(instance, dataset, [events])
    instance.query(f"DELETE FROM {dataset} WHERE kind = 'a' OR n = 1")

    instance.run("purge", dataset)
    assert sorted(published(instance, dataset, "ARRAY[row_count, rewrites]")) == [[2, 1], [3, 0]]
    assert numbers(instance, dataset) == [2, 4, 5, 7, 8]


def test_a_tag_that_still_holds_them_is_named(instance, dataset):
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 1)
    instance.run("tag", dataset, "audit")
    add_segments(instance, dataset, [numbered(5, 5)])
    instance.query(f"DELETE FROM {dataset} WHERE n IN (1, 6)")

    assert "files of these tags: audit." in instance.run("purge", dataset).stdout
    assert published(instance, dataset, "row_count") == [5, 4]
    assert numbers(instance, dataset) == [0, 2, 3, 4, 5, 7, 8, 9]

    instance.run("tag", dataset, "audit", "--drop")
    assert "tags" not in instance.run("purge", dataset).stdout
    assert published(instance, dataset, "row_count") == [4, 4]


def test_a_group_is_built_again_without_them(instance, dataset):
    create(instance, dataset, group_size=3, field_roles={"/ref": "identifier"})
    batches = [[{"n": n, "ref": f"ref-{n}"} for n in range(i, i + 50)] for i in (0, 50, 100)]
    add_segments(instance, dataset, batches)
    folder = (instance.folder / "store" / keys(instance, dataset)[0]).parent
    [old_group] = folder.glob("*.group")

    instance.query(f"DELETE FROM {dataset} WHERE n = 7")
    instance.run("purge", dataset)
    [new_group] = folder.glob("*.group")
    assert new_group != old_group
    lookup = f"SELECT n FROM {dataset} WHERE ref = 'ref-120'"
    assert instance.value(lookup) == 120 and instance.explain(lookup)["Unusable Synopses"] == 0
    assert_sums_hold(instance, dataset)


def test_deletes_older_than_the_history_are_purged_unasked(instance, dataset):
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 1)
    instance.query(f"DELETE FROM {dataset} WHERE n = 2")
    set_policy(instance, dataset, history="0 seconds")
    wait_until(lambda: published(instance, dataset, "row_count") == [4], "it is purged")
    assert numbers(instance, dataset) == [0, 1, 3, 4]


def test_a_segment_that_cannot_be_read_fails_the_purge(instance, dataset):
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 1)
    instance.query(f"DELETE FROM {dataset} WHERE n = 2")
    [key] = keys(instance, dataset)
    (instance.folder / "store" / key).unlink()

    failed = instance.run("purge", dataset, check=False)
    assert failed.returncode == 1 and key in failed.stderr


def test_a_worker_that_was_down_cleans_its_cache_when_it_returns(instance, dataset):
    create(instance, dataset)
    add_numbered_segments(instance, dataset, 1)
    cache = instance.folder / "cache/ranges"
    before = set(cache.iterdir())
    instance.query(f"DELETE FROM {dataset} WHERE n = 2 RETURNING raw")
    stale = {path: path.read_bytes() for path in set(cache.iterdir()) - before}
    instance.run("purge", dataset)

    instance.down()
    for path, content in stale.items():
        path.write_bytes(content)
    instance.up()
    assert stale
    wait_until(lambda: not any(path.exists() for path in stale), "the copies are gone")
