"""A synopsis that is missing, damaged or too new slows a query, which says so. Its rows stay."""

import json
import random

import pytest

QUERIES = [
    "SELECT note FROM {} WHERE ref = 'ref-1500-x'",
    "SELECT ref FROM {} WHERE note LIKE '%refused by%'",
    "SELECT ref FROM {} WHERE shop = 'shop 2'",
    "SELECT ref FROM {} WHERE weight < 100",
    "SELECT ref FROM {} WHERE raw -> 'extra' ->> 'key7' = '1507'",
]
GROUPED_COUNT = "SELECT shop, count(*) FROM {} GROUP BY 1"


def seal_parcels(instance, dataset):
    draw = random.Random(2)
    events = [
        {
            "ref": f"ref-{number}-x",
            "shop": f"shop {number // 1000}",
            "weight": number + 0.5,
            "note": f"parcel {draw.randrange(10**8)} {'left' if number else 'refused by'} a depot",
            "extra": {f"key{number % 100}": number},
        }
        for number in range(4096)
    ]
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps({"block_rows": 1024})])
    instance.ingest(dataset, events)
    instance.seal(dataset)
    return dataset


@pytest.fixture
def parcels(instance, dataset):
    """Not yet queried, so that no cache holds a sound copy, and not due for another repair."""
    seal_parcels(instance, dataset)
    hold_off = "UPDATE gobble.segment SET repaired_at = now() WHERE id = %s"
    instance.query(hold_off, [segment_column(instance, dataset, "id")], admin=True)
    return dataset


@pytest.fixture(scope="module")
def sound(instance):
    return seal_parcels(instance, "sound_parcels")


def assert_only_slower(instance, sound, spoiled, templates):
    for template in templates:
        queries = [template.format(dataset) for dataset in (sound, spoiled)]
        rows, same_rows = (sorted(instance.query(query)) for query in queries)
        assert rows and same_rows == rows, template

        plan, slower = map(instance.explain, queries)
        assert (plan["Unusable Synopses"], slower["Unusable Synopses"]) == (0, 1), template
        assert plan["Row Groups Opened"] < slower["Row Groups Opened"], template

    key = segment_column(instance, spoiled, "object_key")
    assert f"a synopsis of {key} is missing, damaged or too new" in instance.log("worker")


def segment_column(instance, dataset, column):
    return instance.value(
        f"""SELECT s.{column} FROM gobble.segment s JOIN gobble.dataset d ON d.id = s.dataset_id
            WHERE d.name = %s""",
        [dataset],
    )


OBJECT_FAULTS = {
    "missing": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
}


@pytest.mark.parametrize("fault", OBJECT_FAULTS)
def test_an_unusable_object(instance, sound, parcels, fault):
    path = instance.folder / "store" / segment_column(instance, parcels, "synopsis_key")
    OBJECT_FAULTS[fault](path)
    assert_only_slower(instance, sound, parcels, QUERIES)


SUMMARY_FAULTS = {
    "missing": "DELETE FROM {}",
    "damaged": "UPDATE {} SET summary = set_byte(summary, 12, get_byte(summary, 12) # 1)",
    "too new": "UPDATE {} SET summary = set_byte(summary, 0, 2)",
}


@pytest.mark.parametrize("fault", SUMMARY_FAULTS)
def test_unusable_summaries(instance, sound, parcels, fault):
    change = SUMMARY_FAULTS[fault].format("gobble.segment_summary") + " WHERE segment_id = %s"
    instance.query(change, [segment_column(instance, parcels, "id")], admin=True)
    assert_only_slower(instance, sound, parcels, [*QUERIES, GROUPED_COUNT])
