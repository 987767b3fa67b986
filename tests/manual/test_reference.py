"""docs/reference.md is true."""

import re

import pytest
from psycopg import errors

from manual.reference import MARK, PAGE, render


def test_the_generated_part_is_current(instance):
    assert PAGE.read_text() == render(instance), "run `make reference`"


def takes_request(instance, dataset, size):
    return instance.post_events(dataset, b"{}".ljust(size, b"\n")).status != 413


def takes_event(instance, dataset, size):
    event = '{"m":"' + "x" * (size - len('{"m":""}')) + '"}'
    return instance.post_events(dataset, [event]).status == 200


def takes_nesting(instance, dataset, depth):
    return instance.post_events(dataset, ['{"a":' * depth + "1" + "}" * depth]).status == 200


def allows_policy(key):
    sql = f"SELECT (default_value)::int FROM gobble.policy_key WHERE name = '{key}'"
    return lambda instance, _, count: count <= instance.value(sql)


def takes_name(instance, dataset, length):
    return instance.post_events(dataset.ljust(length, "x"), [{}]).status == 200


def takes_path(instance, dataset, depth):
    instance.ingest(dataset, [{}])
    try:
        instance.query("SELECT gobble.set_column(%s, 'c', 'text', %s)", [dataset, ["k"] * depth])
    except errors.InvalidParameterValue:
        return False
    return True


def takes_csv(instance, dataset, width):
    text = ",".join(f"c{i}" for i in range(width)) + "\n" + "1" + "," * (width - 1) + "\n"
    done = instance.run("ingest", dataset, "--input-format=csv", stdin=text, check=False)
    return done.returncode == 0


def takes_idempotency_key(instance, dataset, length):
    return instance.post_events(dataset, [{}], {"Idempotency-Key": "k" * length}).status == 200


TRIALS = {
    "A request, decompressed": takes_request,
    "An event": takes_event,
    "Nesting": takes_nesting,
    "SQL columns of a dataset": allows_policy("max_columns"),
    "Registered fields of a dataset": allows_policy("max_fields"),
    "Bytes in a dataset's name": takes_name,
    "Keys in a column's path": takes_path,
    "Columns of a CSV file": takes_csv,
    "Characters in an idempotency key": takes_idempotency_key,
}
LIMITS = re.findall(r"(?m)^\| (.*?) \| ([\d,]+)( MiB)? \|", PAGE.read_text().split(MARK)[0])


def test_every_limit_is_tried():
    assert [name for name, _, _ in LIMITS] == list(TRIALS)


@pytest.mark.parametrize(("name", "digits", "unit"), LIMITS)
def test_a_limit_is_where_the_page_says(instance, dataset, name, digits, unit):
    limit = int(digits.replace(",", "")) * (2**20 if unit else 1)
    assert TRIALS[name](instance, dataset, limit)
    assert not TRIALS[name](instance, dataset, limit + 1)
