"""Each quota refuses by name, stops only its own tenant, and can be lifted."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import psycopg
import pytest
from psycopg import errors

from harness.waiting import wait_until


def numbered(count):
    return [{"n": n, "text": f"{n * 7919:x}-{n}"} for n in range(count)]


def assert_audited(tenant, quota):
    query = "SELECT * FROM gobble.audit_log WHERE action = 'refuse' AND detail::text LIKE %s"
    tenant.await_records(query, [f"%{quota}%"])


def test_ingest_rate(instance, tenant):
    tenant.set_quotas(ingest_rate=1)
    assert tenant.post_events("a", numbered(1000)).status == 200

    refused = tenant.post_events("b", numbered(1))
    assert refused.status == 503 and refused.headers["Retry-After"]
    assert "quota ingest_rate, of 1" in refused.json()["error"]
    with pytest.raises(errors.InsufficientResources, match="ingest_rate"):
        tenant.query("INSERT INTO a (n) VALUES (1)")
    assert instance.post_events("a", numbered(1)).status == 200
    assert_audited(tenant, "ingest_rate")

    tenant.set_quotas(ingest_rate=1000)
    tenant.query("INSERT INTO a (n) SELECT generate_series(1, 3000)")
    tenant.ingest("a", numbered(1))
    assert tenant.value("SELECT count(*) FROM a") == 4001
    waited = "SELECT now() - min(ingest_time) FROM a WHERE event_id > 1000"
    assert tenant.value(waited).total_seconds() >= 2


def test_stored_bytes(tenant):
    tenant.set_quotas(stored_bytes="2 KiB")
    assert tenant.post_events("a", numbered(1000)).status == 200
    for _ in ("hot", "sealed"):
        refused = tenant.post_events("a", numbered(1))
        assert refused.status == 403 and "quota stored_bytes" in refused.json()["error"]
        tenant.seal("a")
    assert "stored_bytes" in tenant.run("ingest", "a", stdin="{}", check=False).stderr
    assert "the quota stored_bytes is" in tenant.run("status").stderr

    tenant.query("SELECT gobble.drop_dataset('a')")
    assert tenant.post_events("a", numbered(1)).status == 200


def test_datasets(tenant):
    tenant.set_quotas(datasets=1)
    assert [tenant.post_events(name, numbered(1)).status for name in "aba"] == [200, 403, 200]
    with pytest.raises(errors.ConfigurationLimitExceeded, match="quota datasets, of 1"):
        tenant.query("SELECT gobble.create_dataset('b')")
    assert tenant.query("SELECT amount, used FROM gobble.quotas WHERE amount > 0") == [(1, 1)]

    tenant.set_quotas(datasets="")
    assert tenant.post_events("b", numbered(1)).status == 200


def test_an_old_snapshot_does_not_hide_a_dataset_from_the_count(tenant):
    tenant.set_quotas(datasets=1)
    with tenant.connect() as late:
        late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        tenant.query("SELECT gobble.create_dataset('a')")
        with pytest.raises(errors.SerializationFailure):
            late.execute("SELECT gobble.create_dataset('b')")


def test_scans_with_memory_of_their_own_are_bounded(instance, tenant):
    tenant.ingest("a", numbered(1))
    tenant.set_quotas(query_memory="16MiB")
    with ThreadPoolExecutor(33) as pool, instance.failpoints.armed("worker.task", "pause"):
        replies = [pool.submit(tenant.post_sql, "TABLE a") for _ in range(33)]
        assert "32 scans" in next(as_completed(replies)).result().json()["error"]


def test_concurrent_queries(tenant):
    tenant.ingest("a", numbered(3))
    tenant.set_quotas(concurrent_queries=1)
    for ending in ["CLOSE open", "ROLLBACK", "SELECT 1 / 0; ", None]:
        with tenant.connect() as first:
            first.execute("BEGIN; DECLARE open CURSOR FOR TABLE a; SELECT pg_advisory_unlock_all()")
            first.execute("SELECT * FROM a, a AS b")
            refused = tenant.post_sql("TABLE a")
            assert refused.status == 503 and "concurrent_queries" in refused.json()["error"]

            if ending in ("CLOSE open", "ROLLBACK"):
                first.execute(ending)
                assert tenant.post_sql("TABLE a").status == 200
            elif ending:
                with pytest.raises(errors.DivisionByZero):
                    first.execute(ending)
            first.close()
        wait_until(lambda: tenant.post_sql("TABLE a").status == 200, "its place is free")
    assert_audited(tenant, "concurrent_queries")


def test_query_time(instance, tenant):
    tenant.ingest("a", numbered(3))
    tenant.set_quotas(query_time="200ms")
    with tenant.connect() as connection:
        connection.execute("""SET statement_timeout = 0;
            CREATE FUNCTION stubborn() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
                PERFORM pg_sleep(600);
            EXCEPTION WHEN query_canceled THEN PERFORM pg_sleep(600); END $$""")
        for query in [
            "SELECT pg_sleep(600 + count(*)) FROM a",
            "SELECT stubborn() FROM a",
            "WITH gone AS (DELETE FROM a WHERE pg_sleep(600) IS NULL) SELECT 1",
        ]:
            with pytest.raises(errors.QueryCanceled, match="quota query_time, of 200 ms"):
                connection.execute(query)

        stalled = instance.failpoints.armed("worker.task", "pause")
        with stalled, pytest.raises(errors.QueryCanceled, match="query_time"):
            connection.execute("TABLE a")
        connection.execute("SELECT pg_sleep(0.4)")
    assert_audited(tenant, "query_time")


def test_query_bytes(tenant):
    tenant.ingest("a", numbered(20_000))
    tenant.set_quotas(query_bytes="16KiB")
    for _ in ("hot", "sealed"):
        with pytest.raises(errors.ConfigurationLimitExceeded, match="quota query_bytes, of 16"):
            tenant.query("SELECT max(text) FROM a")
        tenant.seal("a")
    assert tenant.value("SELECT count(*) FROM a") == 20_000
    assert_audited(tenant, "query_bytes")

    tenant.set_quotas(query_bytes="")
    tenant.set_quotas(query_bytes=tenant.explain("SELECT max(text) FROM a")["Bytes Read"] + 1)
    tenant.query("SELECT max(text) FROM a")
    with pytest.raises(errors.ConfigurationLimitExceeded):
        tenant.query("SELECT (SELECT max(text) FROM a), (SELECT min(text) FROM a) FROM a LIMIT 9")


def test_query_memory(tenant):
    tenant.ingest("a", ({"n": n, "text": f"{n:0200}"} for n in range(200_000)))
    hungry = "SELECT count(DISTINCT text) FROM a"
    with tenant.connect() as connection:
        tenant.set_quotas(query_memory="16MiB")
        with pytest.raises(errors.ConfigurationLimitExceeded, match="quota query_memory, of 16"):
            connection.execute(hungry)
        few = "SELECT n % 3, count(*) FROM a GROUP BY 1"
        assert len(connection.execute(few).fetchall()) == 3

        for amount in ("1GiB", ""):
            tenant.set_quotas(query_memory=amount)
            assert connection.execute(hungry).fetchone() == (200_000,)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("speed=1", "The quotas are concurrent_queries"),
        ("datasets=0", "a whole number"),
        ("datasets=1.5", "a whole number"),
        ("stored_bytes=much", "a size such as"),
        ("query_memory=1MiB", "from 16 MB"),
        ("query_time=-1s", "a duration"),
        ("datasets", "QUOTA=AMOUNT"),
    ],
)
def test_bad_amounts_are_refused(instance, given, words):
    assert words in instance.run("tenant", "set", "main", given, check=False).stderr


def test_a_tenant_cannot_lift_its_own(tenant):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        tenant.query("SELECT gobble.set_quotas(%s, '{}')", [tenant.name])
