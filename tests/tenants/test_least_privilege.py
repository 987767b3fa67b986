"""The bucket policies of the manual suffice and bind, and each role is told only what it needs."""

import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import pytest

from harness.minio import elements
from harness.plans import plan_of

MANUAL = Path(__file__).parents[2] / "docs/security.md"


def credentials(minio, bucket, place):
    """Temporary ones, under the manual's policy at this place."""
    written = re.findall(r"(?s)```json\n(.*?)```", MANUAL.read_text())[place]
    policy = json.dumps(json.loads(written.replace("BUCKET", bucket).replace("PREFIX", "events")))
    form = urlencode({"Action": "AssumeRole", "Version": "2011-06-15", "Policy": policy})
    role = minio.request("POST", "/", body=form.encode(), service="sts")
    names = {
        "AWS_ACCESS_KEY_ID": "AccessKeyId",
        "AWS_SECRET_ACCESS_KEY": "SecretAccessKey",
        "AWS_SESSION_TOKEN": "SessionToken",
    }
    return {variable: elements(role, name)[0] for variable, name in names.items()}


def environment_of(instance, role):
    entries = Path(f"/proc/{instance.pid(role)}/environ").read_text().split("\0")
    return dict(entry.partition("=")[::2] for entry in entries)


def test_each_role_works_with_the_least(minio, make_instance):
    bucket = minio.create_bucket()
    keepers, workers = credentials(minio, bucket, 0), credentials(minio, bucket, 1)
    given = keepers | {f"GOBBLE_WORKER_{name}": value for name, value in workers.items()}
    instance = make_instance(
        f"--store=s3://{bucket}/events", environment=minio.environment() | given
    )

    for n in (1, 2):
        instance.ingest("logs", [{"n": n}])
        instance.seal("logs")
    instance.run("compact", "logs")
    assert "compaction" in instance.run("gc", "--grace=0s").stdout
    assert instance.value("SELECT sum(n) FROM logs") == 3
    instance.run("verify")
    signer = instance.report("key", "create", "--scope=read,presign")[0]["key"]
    assert plan_of(instance, "logs", key=signer, presign=True).to_table().num_rows == 2

    assert environment_of(instance, "worker").items() >= workers.items()
    assert environment_of(instance, "keeper").items() >= keepers.items()
    assert "AWS_" not in str(environment_of(instance, "gateway"))
    instance.query("COPY (SELECT WHERE false) TO PROGRAM '! env | grep -q AWS_'", admin=True)
    shown = instance.query("EXPLAIN (ANALYZE, VERBOSE) TABLE logs") + instance.query(
        "TABLE gobble.segments"
    )
    logs = "".join(path.read_text() for path in instance.folder.glob("logs/*"))
    assert not [secret for secret in given.values() if secret in f"{shown} {logs}"]


def test_the_policies_allow_no_more(minio):
    bucket = minio.create_bucket()
    for key in ("events/a", "elsewhere/a"):
        minio.request("PUT", f"/{bucket}/{key}", body=b"x")

    def client(place):
        own = credentials(minio, bucket, place).values()
        return replace(minio, **dict(zip(("access_key", "secret_key", "token"), own, strict=True)))

    keeper, worker = client(0), client(1)
    assert worker.request("GET", f"/{bucket}/events/a") == b"x"
    for who, method, key in [
        (worker, "PUT", "events/b"),
        (worker, "DELETE", "events/a"),
        (worker, "GET", "elsewhere/a"),
        (keeper, "GET", "elsewhere/a"),
        (keeper, "PUT", "elsewhere/b"),
    ]:
        with pytest.raises(OSError, match="AccessDenied"):
            who.request(method, f"/{bucket}/{key}")
