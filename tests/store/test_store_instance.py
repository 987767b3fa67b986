"""A whole instance on S3: sealing to it, the cache before it, and queries while it misbehaves."""

import psycopg
import pytest

from harness.proxy import refuse, stall

EVENT_COUNT = 60_000
CACHE_BYTES = 1 << 20
EVERYTHING = "SELECT count(*), sum(hashtext(raw::text)) FROM logs"
ONE_COLUMN = "SELECT sum(length(endpoint)) FROM logs"


@pytest.fixture
def on_s3(make_instance, minio, bucket, proxy):
    patience = {"AWS_MAX_ATTEMPTS": "2", "GOBBLE_S3_STALL_SECONDS": "3600"}
    return make_instance(
        f"--store=s3://{bucket}/events",
        f"--cache-size={CACHE_BYTES}",
        environment=minio.environment(proxy.server_port) | patience,
    )


def load(instance, count=1000):
    instance.ingest("logs", instance.run("generate", str(count)).stdout)


def cached_bytes(instance):
    return sum(file.stat().st_blocks * 512 for file in (instance.folder / "cache").iterdir())


def test_sealed_events_come_back_through_a_bounded_cache(on_s3, minio, bucket):
    load(on_s3, EVENT_COUNT)
    while_hot = on_s3.query(EVERYTHING)
    on_s3.seal("logs")

    [(uri, size)] = on_s3.query("SELECT object_uri, bytes FROM gobble.segments")
    assert uri.removeprefix(f"s3://{bucket}/") in minio.keys(bucket)
    assert size > 2 * CACHE_BYTES

    assert on_s3.query(EVERYTHING) == while_hot
    assert while_hot[0][0] == EVENT_COUNT
    assert 0 < cached_bytes(on_s3) <= CACHE_BYTES


def test_the_cache_outlives_a_restart(on_s3, proxy):
    load(on_s3)
    on_s3.seal("logs")
    proxy.requests.clear()
    assert on_s3.explain(ONE_COLUMN)["Object Requests"] == len(proxy.requests) > 0

    on_s3.down()
    on_s3.up()
    scan = on_s3.explain(ONE_COLUMN)
    assert scan["Object Requests"] == 0
    assert scan["Bytes Read"] > 0


def test_a_timeout_ends_a_query_on_a_stalled_store(on_s3, proxy):
    load(on_s3)
    while_hot = on_s3.query(ONE_COLUMN)
    on_s3.seal("logs")

    proxy.inject(stall, on="GET")
    with on_s3.connect() as connection:
        connection.execute("SET statement_timeout = '1s'")
        with pytest.raises(psycopg.Error) as failure:
            connection.execute(ONE_COLUMN)
        assert failure.value.sqlstate == "57014"
        assert proxy.abandoned.wait(timeout=30)

        proxy.faults.clear()
        connection.execute("RESET statement_timeout")
        assert connection.execute(ONE_COLUMN).fetchall() == while_hot


def test_with_the_store_down_ingest_goes_on_and_sealing_waits(on_s3, proxy):
    proxy.inject(refuse(503, "SlowDown"))
    load(on_s3)
    refused = on_s3.run("seal", "logs", check=False)
    assert refused.returncode != 0
    assert "overloaded" in refused.stderr

    load(on_s3)
    while_hot = on_s3.query(EVERYTHING)
    proxy.faults.clear()
    on_s3.seal("logs")
    assert on_s3.query("SELECT hot_rows, sealed_rows FROM gobble.datasets") == [(0, 2000)]

    proxy.inject(refuse(503, "SlowDown"))
    with pytest.raises(psycopg.Error, match="overloaded") as failure:
        on_s3.query(EVERYTHING)
    assert failure.value.sqlstate == "58000"

    proxy.faults.clear()
    assert on_s3.query(EVERYTHING) == while_hot


def test_lapsed_credentials_are_shown_and_outlived(make_instance, minio, bucket, tmp_path):
    def write_keys(secret):
        lines = f"aws_access_key_id = {minio.access_key}\naws_secret_access_key = {secret}"
        (tmp_path / "credentials").write_text(f"[default]\n{lines}\n")

    write_keys(minio.secret_key)
    from_file = {
        "AWS_ACCESS_KEY_ID": "",
        "AWS_SECRET_ACCESS_KEY": "",
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "credentials"),
    }
    instance = make_instance(f"--store=s3://{bucket}", environment=minio.environment() | from_file)
    instance.ingest("logs", [{"n": 1}])
    instance.seal("logs")
    roles = [instance.pid("keeper"), instance.pid("worker")]

    write_keys("lapsed")
    instance.ingest("logs", [{"n": 2}])
    assert "access denied" in instance.run("seal", "logs", check=False).stderr
    assert "access denied" in instance.run("status").stdout
    assert "access denied" in instance.run("sql", "SELECT raw FROM logs", check=False).stderr

    write_keys(minio.secret_key)
    instance.seal("logs")
    assert instance.query("SELECT raw FROM logs ORDER BY n") == [({"n": 1},), ({"n": 2},)]
    assert [instance.pid("keeper"), instance.pid("worker")] == roles
