"""A hot batch that cannot be read holds up no other, and goes only when its tenant says so."""

import psycopg
import pytest
from sealing import assert_each_once, hot_rows, numbered

from harness.waiting import wait_until


def change_batch(instance, dataset, first_id, change):
    instance.query(
        f"""UPDATE gobble.batch SET {change} WHERE first_event_id = %s
            AND dataset_id = (SELECT id FROM gobble.dataset WHERE name = %s)""",
        [first_id, dataset],
        admin=True,
    )


FLIP_A_BIT = "blob = set_bit(blob, 200, 1 - get_bit(blob, 200))"


def damaged(instance, dataset):
    query = "SELECT first_event_id, row_count FROM gobble.damaged_batches WHERE dataset = %s"
    return instance.query(query, [dataset])


@pytest.fixture
def three_batches(instance, dataset):
    for events in (numbered(10), numbered(5, start=20), numbered(10, start=10)):
        instance.ingest(dataset, events)
    return dataset


@pytest.mark.parametrize("needs_schema", [False, True])
def test_the_rest_is_sealed_and_the_batch_can_be_given_up(instance, three_batches, needs_schema):
    dataset = three_batches
    change_batch(instance, dataset, 11, f"{FLIP_A_BIT}, needs_schema = {needs_schema}")

    done = instance.run("seal", dataset, check=False)
    assert done.returncode == 1
    assert "5 hot events are damaged" in done.stderr
    assert "5 hot events are damaged" in instance.run("status").stdout
    assert hot_rows(instance, dataset) == 5
    assert damaged(instance, dataset) == [(11, 5)]
    with pytest.raises(psycopg.errors.DataCorrupted):
        instance.query(f"SELECT n FROM {dataset}")

    instance.ingest(dataset, numbered(10, start=20))
    assert instance.value("SELECT gobble.discard_damaged_batches(%s)", [dataset]) == 5
    instance.seal(dataset)
    assert_each_once(instance, dataset, 30)


def test_a_batch_that_is_mended_is_sealed_on_request(instance, three_batches):
    dataset = three_batches
    change_batch(instance, dataset, 11, FLIP_A_BIT)
    instance.query("SELECT gobble.request_seal(%s)", [dataset])
    wait_until(lambda: hot_rows(instance, dataset) == 5, "the whole batches are sealed")

    change_batch(instance, dataset, 11, FLIP_A_BIT)
    instance.seal(dataset)
    assert damaged(instance, dataset) == []
    assert_each_once(instance, dataset, 25)
