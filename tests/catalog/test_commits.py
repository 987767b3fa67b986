"""Event ids, shared commits, idempotency and the bound on the hot tail."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

BATCHES = """SELECT {} FROM gobble.batch b JOIN gobble.dataset d ON d.id = dataset_id
             WHERE name = %s"""


def stored(instance, dataset):
    return instance.value("SELECT row_count FROM gobble.datasets WHERE dataset = %s", [dataset])


def post_at_once(instance, count, dataset, events, headers=None):
    with ThreadPoolExecutor(count) as pool:
        return list(
            pool.map(lambda _: instance.post_events(dataset, events, headers), range(count))
        )


def test_concurrent_requests_get_dense_ids_and_share_commits(instance, dataset):
    replies = post_at_once(instance, 40, dataset, [{"n": 1}] * 3)

    assert {reply.status for reply in replies} == {200}
    first_ids = BATCHES.format("array_agg(first_event_id ORDER BY first_event_id)")
    assert instance.value(first_ids, [dataset]) == list(range(1, 121, 3))
    assert instance.value(BATCHES.format("count(committed_at)"), [dataset]) == 40
    assert instance.value(BATCHES.format("count(DISTINCT b.xmin::text)"), [dataset]) < 40


def test_an_open_sql_write_holds_up_neither_ingest_nor_sealing(instance, dataset):
    instance.ingest(dataset, [{"n": 1}])
    with instance.connect(autocommit=False) as slow:
        slow.execute(f"INSERT INTO {dataset} (n) VALUES (2)")
        instance.ingest(dataset, [{"n": 3}])
        instance.seal(dataset)
        assert stored(instance, dataset) == 2

    instance.seal(dataset)
    assert instance.query(f"SELECT event_id, n FROM {dataset} ORDER BY 1") == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]


def test_a_key_replays_its_reply_and_refuses_another_body(instance, dataset):
    key = {"Idempotency-Key": "k"}
    events = [{"n": 1}, {"n": "misfit"}]
    replies = post_at_once(instance, 8, dataset, events, key)
    instance.query("SELECT gobble.set_column(%s, 'n', 'text')", [dataset])
    replies.append(instance.post_events(dataset, events, key))

    assert {(reply.status, reply.body) for reply in replies} == {(200, replies[0].body)}
    assert instance.post_events(dataset, [{"other": 1}], key).status == 422
    assert stored(instance, dataset) == 2
    assert instance.query("SELECT path FROM gobble.fields WHERE dataset = %s", [dataset]) == [
        ("/n",)
    ]
    assert instance.post_events(f"{dataset}_other", [{"other": 1}], key).status == 200


def test_a_key_expires(instance, dataset):
    key = {"Idempotency-Key": "k"}
    instance.post_events(dataset, [{"n": 1}], key)
    instance.query(
        """UPDATE gobble.idempotency_key SET expires_at = expires_at - interval '24 hours'
           WHERE dataset_id = (SELECT id FROM gobble.dataset WHERE name = %s)""",
        [dataset],
        admin=True,
    )

    assert instance.post_events(dataset, [{"n": 2}], key).status == 200
    assert stored(instance, dataset) == 2


@pytest.mark.parametrize("point", ["ingest-committing", "ingest-committed"])
def test_a_retry_after_a_failure_stores_the_events_once(instance, dataset, point):
    key = {"Idempotency-Key": "k"}
    with instance.failpoints.armed(point, "fail"):
        assert instance.post_events(dataset, [{"n": 1}], key).status == 503

    assert instance.post_events(dataset, [{"n": 1}], key).status == 200
    instance.seal(dataset)
    assert instance.query(f"SELECT n FROM {dataset}") == [(1,)]


def test_a_full_hot_tail_refuses_until_it_is_sealed(instance, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("""SELECT gobble.set_policy(%s, '{"hot_tail_bytes": 1}')""", [dataset])
    with instance.failpoints.armed("seal-claimed", "pause"):
        assert instance.post_events(dataset, [{"n": 1}]).status == 200
        refused = instance.post_events(dataset, [{"n": 2}])
        assert refused.status == 503
        assert "Retry-After" in refused.headers
        assert b"hot tail" in refused.body

    instance.seal(dataset)
    assert instance.post_events(dataset, [{"n": 2}]).status == 200
    assert stored(instance, dataset) == 2


def test_a_full_hot_tail_refuses_sql_too(instance, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("""SELECT gobble.set_policy(%s, '{"hot_tail_bytes": 1000}')""", [dataset])
    insert = f"""
        INSERT INTO {dataset} (raw)
        SELECT jsonb_build_object('v', repeat(md5(n::text), 100)) FROM generate_series(1, %s) n"""

    # No seal can make room within one transaction.
    with pytest.raises(errors.InsufficientResources, match=r"hot tail of .* is full"):
        instance.query(insert, [3000])

    with instance.failpoints.armed("seal-claimed", "pause"):
        instance.query(insert, [500])
        copy = instance.psql("-c", f"COPY {dataset} (raw) FROM STDIN", stdin="{}\n", check=False)
        assert "hot_tail_bytes" in copy.stderr
        assert instance.value(f"SELECT count(*) FROM {dataset}") == 500

    instance.seal(dataset)
    instance.query(insert, [1])
    assert stored(instance, dataset) == 501


def test_a_dropped_dataset_starts_afresh(instance, dataset):
    instance.post_events(dataset, [{"n": 1}], {"Idempotency-Key": "k"})
    instance.query("SELECT gobble.drop_dataset(%s)", [dataset])

    assert instance.post_events(dataset, [{"n": "a"}], {"Idempotency-Key": "k"}).status == 200
    assert instance.query(f"SELECT event_id, n FROM {dataset}") == [(1, "a")]
