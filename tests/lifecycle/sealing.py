"""What the tests of sealing, compaction, retention and collection ask of an instance."""

import json
from pathlib import Path


def set_policy(instance, dataset, **changes):
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(changes)])


def create(instance, dataset, **policy):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    set_policy(instance, dataset, **policy)


def numbered(count, start=0):
    return [{"n": n} for n in range(start, start + count)]


def hot_rows(instance, dataset):
    return instance.value("SELECT hot_rows FROM gobble.datasets WHERE dataset = %s", [dataset])


def segments(instance, dataset, column):
    query = f"SELECT {column} FROM gobble.segments WHERE dataset = %s ORDER BY segment_id"
    return [value for (value,) in instance.query(query, [dataset])]


def existing_objects(instance, dataset):
    """How many of each segment's two objects are in the folder store."""
    pairs = segments(instance, dataset, "ARRAY[object_uri, synopsis_uri]")
    return [sum(Path(uri).exists() for uri in pair) for pair in pairs]


def assert_each_once(instance, dataset, count):
    numbers = instance.query(f"SELECT n FROM {dataset} ORDER BY n")
    assert numbers == [(n,) for n in range(count)]


def add_segments(instance, dataset, batches):
    """A segment for each list of events, or several if the policy or their times part them."""
    set_policy(instance, dataset, seal_batches=1)
    for events in batches:
        assert instance.post_events(dataset, events).status == 200
    instance.seal(dataset)
    set_policy(instance, dataset, seal_batches=None)


def add_numbered_segments(instance, dataset, count, size=5):
    add_segments(instance, dataset, [numbered(size, size * i) for i in range(count)])


def published(instance, dataset, column):
    query = f"""SELECT {column} FROM gobble.segments
                WHERE dataset = %s AND state = 'PUBLISHED' ORDER BY min_time, segment_id"""
    return [value for (value,) in instance.query(query, [dataset])]


def everything(instance, dataset):
    columns = "event_id, event_time::text, ingest_time, raw::text"
    return instance.query(f"SELECT {columns} FROM {dataset} ORDER BY event_id")


# What the catalog keeps summed, and the same worked out afresh from the published segments.
SUMS = [
    (
        "SELECT segments, sealed_rows, bytes, synopsis_bytes FROM gobble.datasets "
        "WHERE dataset = %(name)s",
        """SELECT count(*), coalesce(sum(row_count), 0), coalesce(sum(bytes), 0),
                  coalesce(sum(synopsis_bytes), 0)
           FROM gobble.segments WHERE dataset = %(name)s AND state = 'PUBLISHED'""",
    ),
    (
        "SELECT path, bytes, segment_id FROM gobble.synopses WHERE dataset = %(name)s ORDER BY 1",
        """SELECT f.path, sum(f.bytes),
                  (max(ARRAY[policy_version, row_count, segment_id]))[3]
           FROM gobble.segments JOIN gobble.segment_synopses y USING (segment_id),
                unnest(y.paths, y.bytes) AS f (path, bytes)
           WHERE dataset = %(name)s AND state = 'PUBLISHED' GROUP BY 1 ORDER BY 1""",
    ),
]


def assert_sums_hold(instance, dataset):
    for kept, afresh in SUMS:
        assert instance.query(kept, {"name": dataset}) == instance.query(afresh, {"name": dataset})


def keys(instance, dataset, state="PUBLISHED"):
    """Those of the Parquet objects, in order of time."""
    query = """SELECT object_key FROM gobble.segment s JOIN gobble.dataset d ON d.id = dataset_id
               WHERE d.name = %s AND state = %s ORDER BY min_time, s.id"""
    return [key for (key,) in instance.query(query, [dataset, state])]


def sibling(key, extension):
    return key.replace(".parquet", f".{extension}")


def collect(instance, *flags):
    """Runs `gobble gc` with no grace, and returns the reason for each object that it names."""
    return {row["object"]: row["reason"] for row in instance.report("gc", "--grace=0s", *flags)}
