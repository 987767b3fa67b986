"""Versioned policies."""

import json

import pytest
from psycopg import errors


def set_policy(instance, dataset, changes):
    return instance.value("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(changes)])


def policy(instance, dataset):
    return instance.value("SELECT policy FROM gobble.datasets WHERE dataset = %s", [dataset])


def test_changes_add_up_and_null_restores_a_default(instance, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    defaults = policy(instance, dataset)

    assert set_policy(instance, dataset, {"seal_after": "2 hours"}) == 2
    assert set_policy(instance, dataset, {"block_rows": "1e3"}) == 3
    assert policy(instance, dataset) == defaults | {"seal_after": "2 hours", "block_rows": 1000}

    assert set_policy(instance, dataset, {"seal_after": None}) == 4
    assert policy(instance, dataset) == defaults | {"block_rows": 1000}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seal_afterwards": "1s"}, "is not a policy key"),
        ({"seal_after": "soon"}, "seal_after cannot be"),
        ({"seal_after": "-1 hour"}, "seal_after cannot be"),
        ({"seal_after": "1000000 years -365250000 days"}, "seal_after cannot be"),
        ({"block_rows": 0}, "block_rows cannot be"),
        ({"block_rows": 1.5}, "block_rows cannot be"),
        ({"block_rows": "NaN"}, "block_rows cannot be"),
        ({"nested_column_share": [1]}, "nested_column_share cannot be"),
        ([], "must be a JSON object"),
    ],
)
def test_a_bad_change_is_refused(instance, dataset, changes, message):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    with pytest.raises(errors.InvalidParameterValue, match=message):
        set_policy(instance, dataset, changes)


def test_a_segment_follows_and_records_its_policy(instance, dataset):
    instance.ingest(dataset, [{"n": n} for n in range(25)])
    version = set_policy(instance, dataset, {"block_rows": 10})
    instance.seal(dataset)

    assert instance.query(
        "SELECT block_count, policy_version FROM gobble.segments WHERE dataset = %s", [dataset]
    ) == [(3, version)]
