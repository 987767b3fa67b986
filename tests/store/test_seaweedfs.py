"""The main job, and the upkeep that lists the bucket, on SeaweedFS's S3 gateway."""

import json
import subprocess
from contextlib import suppress

import pytest

from harness.minio import Minio, free_port
from harness.objects import Objects
from harness.paths import TOOLS
from harness.waiting import wait_until


def writable_bucket(server):
    with suppress(OSError):
        bucket = server.create_bucket()
        server.request("PUT", f"/{bucket}/probe", body=b"probe")
        return bucket


@pytest.fixture
def seaweed(tmp_path):
    """The client is MinIO's, as it speaks only S3."""
    server = Minio(free_port(), None)
    keys = {"accessKey": server.access_key, "secretKey": server.secret_key}
    identity = {"name": "test", "credentials": [keys], "actions": ["Admin"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))

    parts = ("master", "volume", "filer")
    ports = [f"-{part}.port{kind}={free_port()}" for part in parts for kind in ("", ".grpc")]
    ports += [f"-s3.port={server.port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
    local = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-s3.ip.bind=127.0.0.1",
        "-master.telemetry=false",
    ]
    small = ["-master.volumeSizeLimitMB=64", "-volume.max=64", "-volume.minFreeSpace=0"]
    command = [
        TOOLS / "weed",
        "server",
        "-dir=.",
        "-s3",
        "-s3.config=s3.json",
        *ports,
        *local,
        *small,
    ]
    with (
        (tmp_path / "weed.log").open("w") as log,
        subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log) as process,
    ):
        try:
            yield server, wait_until(lambda: writable_bucket(server), "SeaweedFS takes objects")
        finally:
            process.kill()


def test_events_are_sealed_queried_merged_collected_and_recovered(seaweed, make_instance):
    server, bucket = seaweed
    options = {"environment": server.environment()}
    instance = make_instance(f"--store=s3://{bucket}/events", **options)
    query = "SELECT count(*), md5(string_agg(raw::text, '' ORDER BY event_id)) FROM logs"

    # Together they make an object of several parts.
    for seed in (1, 2):
        instance.ingest("logs", instance.run("generate", "120000", f"--seed={seed}").stdout)
        hot = instance.query(query)
        instance.seal("logs")
    instance.run("compact", "logs")
    assert instance.value("SELECT bytes FROM gobble.datasets") > 8 << 20
    assert instance.query(query) == hot

    objects = Objects.of(instance, server)
    abandoned = min(objects.list_keys(".parquet")).rpartition("/")[0] + "/9-aa.parquet"
    objects.begin_upload(abandoned)
    instance.run("gc", "--grace=0s")
    assert len(objects.list_keys(".parquet")) == 1 and not objects.has_upload(abandoned)
    instance.run("verify")

    heir = make_instance(f"--store={objects.url}", **options)
    heir.run("recover")
    assert heir.query(query) == hot
