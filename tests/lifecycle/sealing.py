"""What the tests of sealing ask of an instance."""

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
