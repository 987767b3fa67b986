"""Public files load with no option, are sealed to MinIO, and come back through psql."""

import gzip
import json
from datetime import datetime

import pytest


@pytest.fixture(scope="module")
def on_s3(shared, make_module_instance):
    return make_module_instance(s3=True)


def load(instance, dataset, path, column):
    """Gives each event's time and the column, as psql prints them."""
    assert instance.run("ingest", dataset, path).stderr == ""
    instance.seal(dataset)
    uris = instance.query("SELECT object_uri FROM gobble.segments WHERE dataset = %s", [dataset])
    assert uris and all(uri.startswith("s3://") for (uri,) in uris)

    printed = instance.psql("-c", f"SELECT event_time, {column} FROM {dataset} ORDER BY event_id")
    rows = (line.split("|", 1) for line in printed.stdout.splitlines())
    return [(datetime.fromisoformat(time), value) for time, value in rows]


@pytest.mark.parametrize(
    ("name", "count"), [("pg-jsonlog.ndjson.gz", 3544), ("k8s-audit.ndjson", 37)]
)
def test_json_comes_back_as_it_was_sent(on_s3, shared, dataset, name, count):
    path = shared / "data" / name
    data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    lines = data.decode().splitlines()
    assert len(lines) == count

    times = [json.loads(line)["timestamp"].replace(" CEST", "+02:00") for line in lines]
    texts = on_s3.value("SELECT %s::text[]::jsonb[]::text[]", [lines])
    expected = list(zip(map(datetime.fromisoformat, times), texts, strict=True))
    assert load(on_s3, dataset, path, "raw") == expected


@pytest.mark.parametrize(("name", "place"), [("Hadoop_2k.log", 0), ("OpenStack_2k.log", 1)])
def test_text_logs_give_an_event_a_line(on_s3, shared, dataset, name, place):
    path = shared / "data" / name
    expected = []
    for line in path.read_text().splitlines():
        words = line.split(" ")
        time = datetime.fromisoformat(" ".join(words[place : place + 2]) + "Z")
        expected.append((time, " ".join(words[:place] + words[place + 2 :])))

    assert len(expected) == 2000
    assert load(on_s3, dataset, path, "message") == expected
