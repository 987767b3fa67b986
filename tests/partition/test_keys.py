"""Partition and cluster keys in the policy, and the segments that they give."""

import json
from urllib.parse import urlsplit

import psycopg
import pyarrow.parquet
import pytest


def set_policy(instance, dataset, **changes):
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(changes)])


def policy(instance, dataset):
    return instance.value("SELECT policy FROM gobble.datasets WHERE dataset = %s", [dataset])


def segments(instance, dataset, columns):
    return instance.query(
        f"SELECT {columns} FROM gobble.segments WHERE dataset = %s AND state = 'PUBLISHED'"
        " ORDER BY segment_id",
        [dataset],
    )


@pytest.fixture(scope="module")
def known(instance):
    instance.ingest("keyed", [{"app": "a", "user": {"id": 1}, "a/b": 1}])
    instance.query("SELECT gobble.set_column('keyed', 'who', 'text', ARRAY['user', 'name'])")
    return "keyed"


@pytest.mark.parametrize("setting", ["partition_by", "cluster_by"])
def test_keys_are_kept_as_paths(instance, known, setting):
    for given, kept in [
        ("app", [{"field": "/app"}]),
        (["user.id", "who", "a/b"], [{"field": f} for f in ("/user/id", "/user/name", "/a~1b")]),
        ({"field": "app", "buckets": 16}, [{"field": "/app", "buckets": 16}]),
        (["/not/yet", "later"], [{"field": "/not/yet"}, {"field": "/later"}]),
        ([], []),
        ([{"field": "/app", "buckets": "8"}], [{"field": "/app", "buckets": 8}]),
        (None, []),
    ]:
        set_policy(instance, known, **{setting: given})
        assert policy(instance, known)[setting] == kept


def test_time_may_be_named_as_the_last_cluster_key(instance, known):
    set_policy(instance, known, cluster_by=["app", "event_time"])
    assert policy(instance, known)["cluster_by"] == [{"field": "/app"}]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (7, "7 is not a key"),
        ([None], "null is not a key"),
        ([["app"]], "is not a key"),
        ({"buckets": 4}, "is not a key"),
        ({"field": "app", "bucket": 4}, "is not a key"),
        ({"field": "app", "buckets": 1}, "buckets cannot be 1"),
        ({"field": "app", "buckets": 2.5}, "buckets cannot be 2.5"),
        ({"field": "app", "buckets": "many"}, "buckets cannot be"),
        ("", "must have 1 to 2000 bytes"),
        ("/a~2", "not a JSON Pointer"),
        ("/a" * 9, "of 1 to 8 keys"),
        ("event_time", "is not a field"),
        ("not.yet", 'Write "/not/yet" for a nested field'),
        (["app", {"field": "/app", "buckets": 2}], "named twice"),
        (list("abcde"), "at most 4 keys"),
    ],
)
def test_nonsense_is_refused(instance, known, given, message):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
        set_policy(instance, known, partition_by=given)


def test_the_catalog_and_the_footer_show_each_partition(instance, dataset):
    values = ["a", 200, None, "x" * 300, {"inner": 1}]
    events = [{"k": value} for rank, value in enumerate(values) for _ in range(6 - rank)]
    instance.ingest(dataset, [*events, {"other": 1}])
    set_policy(instance, dataset, partition_by="k")
    instance.seal(dataset)

    claims = ["a", 200, None, {"is": "long"}, {"is": "container"}, {"is": "absent"}]
    expected = [({"/k": claim}, 6 - rank) for rank, claim in enumerate(claims)]
    assert segments(instance, dataset, "partition, row_count") == expected
    for partition, uri in segments(instance, dataset, "partition, object_uri"):
        footer = pyarrow.parquet.read_metadata(urlsplit(uri).path).metadata
        assert json.loads(footer[b"gobble.partition"]) == partition


def test_any_value_that_is_ingested_can_name_a_partition(instance, dataset):
    strings = [r'"a\u0000b"', r'"\ud800"', r'"\ud83d\ude00"', r'"\"\\\n\u001f"', '"\'; --"']
    numbers = ["1e200", "1e-200", "-0.0", "18446744073709551616", "0.1000000000000000000001"]
    instance.ingest(dataset, [f'{{"k": {value}}}' for value in strings + numbers])
    hot = instance.query(f"SELECT (raw -> 'k')::text FROM {dataset}")
    set_policy(instance, dataset, partition_by="k")
    instance.seal(dataset)

    assert len(hot) == len(strings + numbers)
    assert sorted(segments(instance, dataset, "(partition -> '/k')::text")) == sorted(hot)


def test_too_many_partitions_overflow(instance, dataset):
    instance.ingest(dataset, [{"k": k} for k in [*range(500), 3, 3, 4]])
    set_policy(instance, dataset, partition_by="k", max_partitions=3)
    instance.seal(dataset)

    expected = [({"/k": 3}, 3), ({"/k": 4}, 2), (None, 498)]
    assert segments(instance, dataset, "partition, row_count") == expected
    instance.ingest(dataset, [{"k": 77}])
    query = f"SELECT k FROM {dataset} WHERE k = 77"
    assert instance.query(query) == [(77,), (77,)]
    assert instance.explain(query)["Segments Removed by Partition"] == 2


def test_a_clustered_segment_is_sorted_by_keys_then_time_then_id(instance, dataset):
    events = [{"timestamp": f"2026-01-01T00:00:{n * 7 % 10:02}Z", "k": -n % 3} for n in range(90)]
    instance.ingest(dataset, events)
    set_policy(instance, dataset, cluster_by="k", block_rows=16)
    instance.seal(dataset)

    [(uri, *span)] = segments(instance, dataset, "object_uri, min_time, max_time")
    table = pyarrow.parquet.read_table(urlsplit(uri).path, columns=["k", "event_time", "event_id"])
    rows = [tuple(row.values()) for row in table.to_pylist()]
    assert len(rows) == len(events) and rows == sorted(rows)
    assert span == [min(row[1] for row in rows), max(row[1] for row in rows)]


def test_partitions_are_published_together_or_not_at_all(make_instance):
    instance = make_instance()
    instance.ingest("logs", [{"k": n % 3} for n in range(30)])
    set_policy(instance, "logs", partition_by="k")

    with instance.failpoints.armed("seal-publishing", "pause"):
        instance.query("SELECT gobble.request_seal('logs')")
        instance.failpoints.wait("seal-publishing")
        assert instance.query("SELECT state FROM gobble.segments") == [("SEALED",)] * 3
        assert instance.explain("SELECT k FROM logs")["Hot Rows"] == 30

    instance.seal("logs")
    assert segments(instance, "logs", "row_count") == [(10,)] * 3
