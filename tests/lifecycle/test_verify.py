"""`gobble verify` finds damage, the keeper rebuilds what it can, and no query hides the rest."""

import psycopg
import pytest
from sealing import add_segments, assert_each_once, assert_sums_hold, create, keys, sibling

from harness.waiting import wait_until


def load(instance, dataset, **policy):
    create(instance, dataset, field_roles={"/ref": "identifier"}, block_rows=16, **policy)
    events = [{"n": n, "ref": f"ref-{n}", "ts": 1_700_000_000 + n} for n in range(100)]
    add_segments(instance, dataset, [events[:50], events[50:]])
    return keys(instance, dataset)


def findings(instance, dataset):
    done = instance.report("verify", dataset, check=False)
    return {row["object"]: row["problem"] for row in done}


def await_clean(instance, dataset):
    wait_until(lambda: not findings(instance, dataset), "verify finds nothing")


def flip(objects, key):
    content = bytearray(objects.read(key))
    content[len(content) // 2] ^= 1
    objects.write(key, bytes(content))


def test_a_sound_dataset_passes(either, dataset):
    load(either, dataset, group_size=2, cluster_by={"field": "/ref", "buckets": 4})
    either.ingest(dataset, [{"n": 100}])
    assert "segments: 2, sealed events: 100" in either.run("verify", dataset).stdout
    assert "no dataset" in either.run("verify", "absent", check=False).stderr


@pytest.mark.parametrize(
    "spoil", [flip, lambda objects, key: objects.delete(key)], ids=["flip", "loss"]
)
def test_what_can_be_rebuilt_is(either, objects, dataset, spoil):
    first, second = load(either, dataset, group_size=2)
    either.run("tag", dataset, "kept")
    manifest = either.report("manifest", dataset)
    folder = first.rpartition("/")[0] + "/"
    spoiled = {sibling(first, "synopsis"), sibling(second, "record")}
    spoiled |= {
        k for k in objects.list_keys() if k.startswith(folder) and k.endswith((".group", ".state"))
    }
    for key in spoiled:
        spoil(objects, key)

    with (
        either.failpoints.armed("journal-claimed", "pause"),
        either.failpoints.armed("mend-claimed", "pause"),
    ):
        found = findings(either, dataset)
    assert len(spoiled) == 4 and len(spoiled - found.keys()) <= 1 and found.keys() <= spoiled

    await_clean(either, dataset)
    assert either.report("manifest", dataset) == manifest
    assert either.explain(f"SELECT n FROM {dataset} WHERE ref = 'ref-7'")["Unusable Synopses"] == 0
    assert_sums_hold(either, dataset)


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def tamper(instance, key, table, change):
    column = "id" if table == "segment" else "segment_id"
    chosen = "(SELECT id FROM gobble.segment WHERE object_key = %s)"
    instance.query(
        f"UPDATE gobble.{table} SET {change} WHERE {column} = {chosen}", [key], admin=True
    )


def test_a_query_alone_has_a_synopsis_rebuilt(instance, dataset):
    first, _ = load(instance, dataset)
    tamper(
        instance,
        first,
        "segment_summary",
        "summary = set_byte(summary, 3, get_byte(summary, 3) # 1)",
    )
    lookup = f"SELECT n FROM {dataset} WHERE ref = 'ref-7'"
    assert instance.explain(lookup)["Unusable Synopses"] == 1
    wait_until(lambda: instance.explain(lookup)["Unusable Synopses"] == 0, "it is rebuilt")


def test_a_synopsis_that_this_build_would_write_otherwise_costs_a_rewrite(instance, dataset):
    first, _ = load(instance, dataset)
    tamper(instance, first, "segment", "synopsis_sha256 = sha256('another build')")
    assert findings(instance, dataset).keys() == {sibling(first, "synopsis")}
    await_clean(instance, dataset)
    assert first not in keys(instance, dataset)
    assert_each_once(instance, dataset, 100)


@pytest.mark.parametrize(
    ("table", "change", "words"),
    [
        ("segment", "block_count = 9", "50 rows in 4 blocks"),
        ("segment", "max_time = max_time - interval '1 s'", "first and last times"),
        ("segment", "index_offset = index_offset - 1", "misplaces the index"),
        ("segment_statistics", "value_counts[1] = 7", "but the catalog says 7"),
        ("segment_stamps", "event_counts[1] = 49", "no commit stamp"),
        ("segment_stamps", "event_ids = '{}'", "no commit stamp"),
    ],
)
def test_a_catalog_that_disagrees_with_the_rows(instance, dataset, table, change, words):
    first, _ = load(instance, dataset)
    tamper(instance, first, table, change)
    assert words in findings(instance, dataset)[first]


def test_rows_out_of_order(instance, dataset):
    first, _ = load(instance, dataset, cluster_by={"field": "/ref", "buckets": 4})
    forget = "UPDATE gobble.policy SET settings = settings - 'cluster_by'"
    instance.query(forget, admin=True)
    assert "not in order of time" in findings(instance, dataset)[first]


def test_hot_batches_are_checked_and_ids_must_be_unique(instance, dataset):
    load(instance, dataset)
    for n in (100, 101):
        instance.ingest(dataset, [{"n": n}])
    of_dataset = "dataset_id = (SELECT id FROM gobble.dataset WHERE name = %s)"
    own = f"{of_dataset} AND first_event_id = %s"

    # Or the keeper would take the lowered id for one that it has been asked to seal.
    forget = f"UPDATE gobble.seal SET requested_through = 0 WHERE {of_dataset}"
    instance.query(forget, [dataset], admin=True)
    instance.query(
        f"UPDATE gobble.batch SET first_event_id = 3 WHERE {own}", [dataset, 101], admin=True
    )
    instance.query(
        f"UPDATE gobble.batch SET blob = blob || 'x' WHERE {own}", [dataset, 102], admin=True
    )
    assert findings(instance, dataset) == {
        "hot batch from event 3": "some of its event ids are also elsewhere",
        "hot batch from event 102": "it does not match its SHA-256",
    }


@pytest.mark.parametrize("fault", ["missing", "zeroed"])
def test_a_lost_segment_fails_queries_until_it_is_back_or_set_aside(
    either, objects, dataset, fault
):
    first, second = load(either, dataset)
    either.run("tag", dataset, "kept")
    contents = {key: objects.read(key) for key in (first, second)}
    for key, content in contents.items():
        objects.delete(key) if fault == "missing" else objects.write(key, bytes(len(content)))

    with pytest.raises(psycopg.errors.DataCorrupted, match=r"(?s)\.parquet.*gobble\.set_aside"):
        either.query(f"SELECT sum(n) FROM {dataset}")
    assert findings(either, dataset).keys() == {first, second}

    objects.write(first, contents[first])
    assert findings(either, dataset).keys() == {second}
    assert either.value("SELECT gobble.set_aside(%s)", [f"{objects.url}/{second}"]) == 50
    assert_each_once(either, dataset, 50)
    assert not findings(either, dataset)
    with pytest.raises(psycopg.errors.UndefinedObject):
        either.query("SELECT gobble.set_aside(%s)", [second])
