"""The synopsis policy, and what gobble.fields says of its choices."""

import json
import random

import psycopg
import pytest


def orders(count=3000):
    draw = random.Random(1)
    return [
        {
            "time": f"2026-01-01T00:{number // 60 % 60:02}:{number % 60:02}Z",
            "ref": f"{draw.getrandbits(64):016x}",
            "shop": draw.choice(["north", "south"]),
            "price": round(draw.uniform(1, 500), 2) + 0.001,
            "note": f"parcel {draw.randrange(10**8)} left the depot",
            "items": [draw.randrange(10**6)],
            "extra": {f"key{draw.randrange(200)}": number},
        }
        for number in range(count)
    ]


def set_policy(instance, dataset, **changes):
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(changes)])


def load(instance, dataset):
    instance.ingest(dataset, orders())
    instance.seal(dataset)


def fields(instance, dataset, columns):
    rows = instance.query(
        f"SELECT path, {columns} FROM gobble.fields WHERE dataset = %s", [dataset]
    )
    return {path: tuple(rest) for path, *rest in rows}


def test_each_field_shows_its_role_synopses_and_reason(instance, dataset):
    load(instance, dataset)

    given = fields(instance, dataset, "role, synopses")
    assert given["/time"] == ("timestamp", "distinct sketch, min/max")
    assert given["/ref"] == ("identifier", "equality filter, distinct sketch, min/max")
    assert given["/shop"] == ("dimension", "dictionary")
    assert given["/price"] == ("metric", "histogram, distinct sketch, min/max")
    assert given["/note"] == ("text", "n-gram filter, distinct sketch, min/max")
    assert given["/items"] == ("payload", "min/max")
    assert given["/extra/key7"] == ("sparse", "shared key and value filter")

    reason, profile = fields(instance, dataset, "reason, profile")["/shop"]
    assert reason == "only 2 distinct values"
    assert profile["rows"] == {"string": 3000}
    assert profile["width"] == 5


def test_the_bytes_add_up_to_what_is_stored(instance, dataset):
    load(instance, dataset)
    load(instance, dataset)

    shown = instance.value("SELECT sum(bytes) FROM gobble.synopses WHERE dataset = %s", [dataset])
    objects = instance.value(
        "SELECT synopsis_bytes FROM gobble.datasets WHERE dataset = %s", [dataset]
    )
    summaries = instance.value(
        """SELECT sum(length(summary)) FROM gobble.segment_summary
           JOIN gobble.segments USING (segment_id) WHERE dataset = %s""",
        [dataset],
        admin=True,
    )
    header = 5
    assert shown == objects - 2 * header + summaries
    assert 6000 < fields(instance, dataset, "synopsis_bytes")["/ref"][0] < 6000 * 3


def test_a_new_policy_holds_for_later_segments(instance, dataset):
    load(instance, dataset)
    roles = {"/ref": "none", "/price": "identifier", "/extra/key7": "metric"}
    set_policy(instance, dataset, field_roles=roles, gram_bits=0, dictionary_values=1)
    load(instance, dataset)

    given = fields(instance, dataset, "role, synopses, reason")
    assert given["/ref"] == ("none", "", "the policy says so")
    assert given["/price"][0] == "identifier"
    assert given["/extra/key7"][0] == "metric"
    assert given["/note"][1] == "distinct sketch, min/max"
    assert given["/shop"][0] == "identifier"


def test_a_field_that_is_only_hot_has_no_role_yet(instance, dataset):
    instance.ingest(dataset, orders(5))
    assert fields(instance, dataset, "role")["/ref"] == (None,)

    instance.seal(dataset)
    instance.ingest(dataset, [{"fresh": 1}])
    assert fields(instance, dataset, "role")["/fresh"] == (None,)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"field_roles": ["text"]}, "field_roles must be an object"),
        ({"field_roles": {"ref": "text"}}, '"ref" is not a JSON Pointer'),
        ({"field_roles": {"/a~2": "text"}}, '"/a~2" is not a JSON Pointer'),
        ({"field_roles": {"/ref": "bloom"}}, '"bloom" is not a role'),
        ({"identifier_bits": 64}, "identifier_bits cannot be 64"),
    ],
)
def test_a_bad_policy_is_refused(instance, dataset, changes, message):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
        set_policy(instance, dataset, **changes)
