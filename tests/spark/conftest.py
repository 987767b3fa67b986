"""One instance on MinIO, behind a proxy that notes each range that a presigned URL is asked for."""

import json
from urllib.parse import urlsplit

import pytest

from harness.proxy import pass_on, running_proxy
from harness.tenant import Tenant

EVENTS = 400_000
SEGMENTS = 3
HOT_EVENTS = 10_000

# What W7 and W9 look for is so rare that these few events could lack it.
NEEDLES = {"message": "authorization failed", "attributes": {"billing_40": "orders-77"}}


@pytest.fixture(scope="session")
def ranges_read():
    """Each an object's name, a start and an end."""
    return []


@pytest.fixture(scope="module")
def tenant(make_module_instance, minio, ranges_read):
    def note(exchange):
        first, last = exchange.headers["Range"].removeprefix("bytes=").split("-")
        name = urlsplit(exchange.path).path.rpartition("/")[2]
        ranges_read.append((name, int(first), int(last) + 1))
        pass_on(exchange)

    with running_proxy(minio.port) as proxy:
        proxy.inject(note, on="GET X-Amz-Algorithm")
        instance = make_module_instance(s3=True, environment=minio.environment(proxy.server_port))
        yield Tenant(instance, "main")
        instance.close()


@pytest.fixture(scope="module")
def signer(tenant):
    """A key that may presign, once `logs` has segments, a hot tail, and deletes in each."""
    tenant.query("SELECT gobble.create_dataset('logs')")
    policy = json.dumps({"seal_after": "1 day", "block_rows": 4096})
    tenant.query("SELECT gobble.set_policy('logs', %s)", [policy])

    lines = tenant.run("generate", str(EVENTS)).stdout.splitlines()
    lines[EVENTS // 2] = json.dumps(json.loads(lines[EVENTS // 2]) | NEEDLES)
    size = (EVENTS - HOT_EVENTS) // SEGMENTS
    for first in range(0, SEGMENTS * size, size):
        tenant.ingest("logs", lines[first : first + size])
        tenant.seal("logs")
    tenant.ingest("logs", lines[SEGMENTS * size :])
    tenant.query("DELETE FROM logs WHERE user_id = 3 OR event_id BETWEEN 1000 AND 9000")
    return tenant.create_key("--scope=read,presign")["key"]
