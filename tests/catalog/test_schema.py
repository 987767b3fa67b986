"""How fields become columns."""

import json
import random

import pytest
from psycopg import errors

from harness.waiting import wait_until

FIXED = ("event_time", "event_id", "ingest_time", "raw")


@pytest.fixture
def send(instance, dataset):
    """Posts events in one request, and returns the reply's warnings about columns."""

    def post(*events):
        reply = instance.post_events(dataset, events)
        assert reply.status == 200, reply.body
        return [warning for warning in reply.json()["warnings"] if "column" in warning]

    return post


def columns(instance, dataset):
    rows = instance.query(
        """SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
           WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum""",
        [dataset],
    )
    return {name: type_name for name, type_name in rows if name not in FIXED}


def field(instance, dataset, path, wanted):
    query = f"SELECT {wanted} FROM gobble.fields WHERE dataset = %s AND path = %s"
    [row] = instance.query(query, [dataset, path])
    return row


def test_fields_are_typed_columns_when_the_ingest_returns(instance, dataset, send):
    assert send({"s": "a", "n": 1, "x": 0.5, "b": True, "l": [1], "o": {"k": 1}, "u": None}) == []
    assert list(columns(instance, dataset).items()) == [
        ("s", "text"),
        ("n", "bigint"),
        ("x", "double precision"),
        ("b", "boolean"),
        ("l", "jsonb"),
        ("o", "jsonb"),
        ("o.k", "bigint"),
    ]

    send({"u": 7})
    assert columns(instance, dataset)["u"] == "bigint"
    assert field(instance, dataset, "/u", "occurrences, nulls, numbers") == (2, 1, 1)


def test_only_common_nested_fields_become_columns(instance, dataset, send):
    send(*({"a": {"always": n, f"rare{n % 50}": n}} for n in range(2000)))
    send({"a": {"once": 1}})
    assert list(columns(instance, dataset)) == ["a", "a.always"]

    for _ in range(5):
        send(*[{"a": {"later": 1}}] * 50)
    assert list(columns(instance, dataset)) == ["a", "a.always", "a.later"]


def test_awkward_names_get_stable_distinct_columns(instance, dataset):
    long = "é" * 35
    keys = ["raw", "xmin", "", "host", "Host", 'q"; --', "net.port", long + "1", long + "2"]
    event = dict.fromkeys(keys, 1) | {"net": {"port": 2}}
    instance.ingest(dataset, [event])
    instance.ingest(f"{dataset}_again", [dict(reversed(event.items()))])

    names = columns(instance, dataset)
    assert len(names) == len(keys) + 2
    assert {"host", "Host", 'q"; --', "net.port"} < names.keys()
    assert names == columns(instance, f"{dataset}_again")
    assert field(instance, dataset, "/net.port", "column_name") == ("net.port",)


def test_a_key_too_long_to_register_is_still_stored_and_sealed(instance, dataset, send):
    key = random.Random(1).randbytes(5000).hex()
    assert "only in raw" in send({key: 1})[0]
    instance.seal(dataset)
    assert instance.value(f"SELECT count(*) FROM {dataset} WHERE raw ->> %s = '1'", [key]) == 1


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("values", "column_type", "misfits"),
    [
        (["1", "1.5"], "double precision", 0),
        (["1", "2.0", '"200"', "null"], "bigint", 0),
        (["9007199254740993", "1.5"], "bigint", 1),
        (['"9007199254740993"', "1.5"], "text", 0),
        (["1", '"9007199254740993"', "1.5"], "bigint", 1),
        (["9007199254740994", "1.5"], "double precision", 0),
        (["1", "18446744073709551615"], "bigint", 1),
        (["1", '"1.5"'], "bigint", 1),
        (["1", "1.5", '"slow"', '{"p": 2}'], "double precision", 2),
        (['"slow"', "1", "true", "[]"], "text", 1),
        (["true", "1"], "boolean", 1),
    ],
)
def test_types_widening_and_misfits(
    instance, dataset, send, together, values, column_type, misfits
):
    events = [f'{{"v": {value}}}' for value in values]
    warnings = send(*events) if together else [w for event in events for w in send(event)]

    assert columns(instance, dataset)["v"] == column_type
    assert sum(int(warning.split()[0]) for warning in warnings) == misfits
    assert field(instance, dataset, "/v", "occurrences, misfits") == (len(values), misfits)


@pytest.mark.parametrize("column_type", ["text", "bigint", "double precision", "boolean", "jsonb"])
def test_counted_misfits_are_what_the_column_shows(instance, dataset, send, column_type):
    numbers = ["1", "9007199254740993", "2.0", "0.5", "1e30", "1e999", "1e-999"]
    values = [*numbers, *map(json.dumps, numbers), '"a"', "true", "null", "[1]", "{}", '{"p": 1}']
    events = [f'{{"v": {value}}}' for value in values]
    send(*events)
    instance.seal(dataset)
    instance.query("SELECT gobble.set_column(%s, 'v', %s)", [dataset, column_type])
    warned = sum(int(warning.split()[0]) for warning in send(*events))

    shown = instance.value(f"SELECT count(*) FROM {dataset} WHERE v IS NULL AND raw->'v' <> 'null'")
    assert field(instance, dataset, "/v", "misfits") == (shown,)
    assert 2 * warned == shown


def test_a_view_or_a_declaration_keeps_a_column_from_widening(instance, dataset, send):
    send({"viewed": 1, "declared": 1})
    send({"viewed": 2, "declared": 2})
    instance.query(f"CREATE VIEW {dataset}_view AS SELECT viewed FROM {dataset}")
    instance.query("SELECT gobble.set_column(%s, 'declared', 'int8')", [dataset])

    assert len(send({"viewed": 0.5, "declared": 0.5})) == 2
    assert columns(instance, dataset) == {"viewed": "bigint", "declared": "bigint"}

    instance.query(f"DROP VIEW {dataset}_view")
    assert send({"viewed": 0.5}) == []
    assert columns(instance, dataset)["viewed"] == "double precision"


def test_a_table_of_whole_rows_keeps_no_new_column_out(instance, dataset, send):
    send({"n": 1})
    instance.query(f"CREATE TABLE {dataset}_kept AS SELECT e FROM {dataset} e")
    send({"n": 1.5, "more": "x"})

    rows = instance.query(f"SELECT n, more FROM {dataset} ORDER BY event_id")
    assert rows == [(1, None), (None, "x")]


def test_set_column_declares_exposes_and_retypes(instance, dataset, send):
    send({"code": "200", "a/b": {"c": 5}})
    instance.query("SELECT gobble.set_column(%s, 'code', 'bigint')", [dataset])
    instance.query("SELECT gobble.set_column(%s, 'c', 'text', '{a/b,c}')", [dataset])
    instance.query("SELECT gobble.set_column(%s, 'later', 'text')", [dataset])
    send({"later": 1})

    rows = instance.query(f"SELECT code, c, later FROM {dataset} ORDER BY event_id")
    assert rows == [(200, "5", None), (None, None, "1")]
    with pytest.raises(errors.InvalidName):
        instance.query("SELECT gobble.set_column(%s, 'raw', 'text')", [dataset])
    with pytest.raises(errors.InvalidParameterValue):
        instance.query("SELECT gobble.set_column(%s, 'code', 'date')", [dataset])


def test_columns_and_fields_are_bounded(instance, dataset, send):
    [warning] = send(*({"cart": {f"sku{n}": 1}, f"k{n % 600}": 1} for n in range(12_000)))

    assert "only in raw" in warning
    assert len(columns(instance, dataset)) + len(FIXED) == 500
    count = "SELECT count(*) FROM gobble.fields WHERE dataset = %s"
    assert instance.value(count, [dataset]) == 10_000


def test_a_running_query_delays_the_column_but_not_the_ingest(instance, dataset, send):
    send({"old": 1})
    with instance.connect(autocommit=False) as reader:
        reader.execute(f"SELECT count(*) FROM {dataset}")
        send({"new": 1})
        assert "new" not in columns(instance, dataset)

    wait_until(lambda: "new" in columns(instance, dataset), "the keeper adds the column")


def test_the_keeper_discovers_the_fields_of_sql_writes(instance, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query(f"""INSERT INTO {dataset} (raw) VALUES ('{{"n": 1}}'), ('{{"n": "x"}}')""")

    wait_until(lambda: columns(instance, dataset) == {"n": "bigint"}, "the column appears")
    assert field(instance, dataset, "/n", "occurrences, misfits") == (2, 1)


def test_a_batch_that_brings_nothing_new_leaves_the_schema_alone(instance, dataset, send):
    events = [{"n": n, "a": {f"k{n}": True}} for n in range(100)]
    revision = "SELECT revision FROM gobble.dataset WHERE name = %s"
    send(*events)
    before = instance.value(revision, [dataset])

    send(*events)
    assert instance.value(revision, [dataset]) == before
    assert field(instance, dataset, "/a", "objects") == (200,)
