"""Workers on other hosts, which share nothing but the catalog and the store."""

import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from twins import create_dataset

from harness.fleet import running_fleet
from harness.relay import running_relay

ROWS = 6000
TOTALS = "SELECT count(*), sum(n), max(m) FROM t WHERE m LIKE 'confidential%'"
RIGHT_TOTALS = [(ROWS, ROWS * (ROWS + 1) // 2, "confidential 999")]


@dataclass
class Host:
    namespace: str
    address: str
    gateway: str  # this machine, as seen from there


@pytest.fixture
def far_host():
    """A network namespace, on a cable with addresses from the range set aside for tests."""
    if os.geteuid() != 0 or not shutil.which("ip"):
        pytest.skip("a network namespace takes root and iproute2")

    name, network = f"gb{secrets.token_hex(4)}", f"198.18.{secrets.randbelow(256)}"
    host = Host(name, f"{network}.2", f"{network}.1")
    if subprocess.run(["ip", "netns", "add", name], check=False).returncode != 0:
        pytest.skip("this machine does not allow network namespaces")
    try:
        for command in (
            f"link add {name} type veth peer name cable netns {name}",
            f"address add {host.gateway}/30 dev {name}",
            f"link set {name} up",
            f"-netns {name} address add {host.address}/30 dev cable",
            f"-netns {name} link set cable up",
        ):
            subprocess.run(["ip", *command.split()], check=True)
        yield host
    finally:
        subprocess.run(["ip", "netns", "delete", name], check=True)


@pytest.fixture(scope="module")
def instance(make_module_instance):
    made = make_module_instance(s3=True)
    with made.connect() as connection:
        create_dataset(connection, "t", {"n": "bigint", "m": "text"}, block_rows=200)
        for first in range(1, ROWS, 500):
            connection.execute(
                "INSERT INTO t (n, m) SELECT i, 'confidential ' || i "
                "FROM generate_series(%s::int, %s::int) i",
                [first, first + 499],
            )
            if first == ROWS - 1999:
                made.seal("t")
    made.query("ALTER ROLE main SET gobble.distribute = always", admin=True)
    return made


def check_it_takes_part(instance, address):
    scan = instance.explain(TOTALS)
    assert scan["Task Retries"] == 0
    [share] = [share for share in scan["Worker Shares"] if share["Worker"] == address]
    assert share["Rows Read"] > 0 and share["Bytes Read"] > 0
    assert instance.query(TOTALS) == RIGHT_TOTALS
    assert len(instance.query("SELECT m FROM t")) == ROWS

    under_tls = "SELECT host || ':' || port FROM gobble.worker WHERE uses_tls"
    assert instance.query(under_tls, admin=True) == [(address,)]


def login(instance, host, port):
    database = instance.variables()["PGDATABASE"]
    password = (instance.folder / "secrets/gobble_worker_login.password").read_text().strip()
    return f"host={host} port={port} dbname={database} user=gobble_worker_login password={password}"


def test_worker_on_loopback_is_refused_only_on_another_host(instance, far_host):
    subprocess.run(["ip", "-netns", far_host.namespace, "link", "set", "lo", "up"], check=True)
    with (
        running_relay(int(instance.variables()["PGPORT"]), far_host.gateway) as catalog,
        running_fleet(instance) as fleet,
    ):
        environment = {"GOBBLE_CATALOG": login(instance, far_host.gateway, catalog.port)}
        far = fleet.spawn(
            environment=environment, prefix=["ip", "netns", "exec", far_host.namespace]
        )
        assert far.process.wait(60) == 2
        assert "PostgreSQL is on another host" in far.log.read_text()
        assert len(fleet.ports()) <= 1

        assert fleet.start(environment=environment).port() in fleet.ports()


def test_worker_in_a_network_namespace(instance, minio, far_host, tmp_path):
    variables = instance.variables()
    store = next(flag for flag in instance.flags if flag.startswith("--store="))

    with ExitStack() as stack:
        catalog = stack.enter_context(running_relay(int(variables["PGPORT"]), far_host.gateway))
        bucket = stack.enter_context(running_relay(minio.port, far_host.gateway))
        bucket.traffic = []
        environment = {
            "GOBBLE_DIR": str(tmp_path / "no-instance"),
            "GOBBLE_CATALOG": login(instance, far_host.gateway, catalog.port),
            "AWS_ENDPOINT_URL": f"http://{far_host.gateway}:{bucket.port}",
            "no_proxy": far_host.gateway,
        }
        worker = stack.enter_context(running_fleet(instance)).start(
            store,
            f"--listen={far_host.address}:0",
            f"--cache={tmp_path / 'cache'}",
            environment=environment,
            prefix=["ip", "netns", "exec", far_host.namespace],
        )

        check_it_takes_part(instance, f"{far_host.address}:{worker.port()}")
        assert any(b".parquet" in piece for piece in bucket.traffic)


def test_nothing_crosses_the_network_in_the_clear(instance):
    with running_relay() as relay, running_fleet(instance) as fleet:
        relay.traffic = []
        relay.target = fleet.start(f"--advertise=localhost:{relay.port}").port()
        check_it_takes_part(instance, f"localhost:{relay.port}")

    traffic = b"".join(relay.traffic)
    assert len(traffic) > ROWS and b"confidential" not in traffic and b"tenant-" not in traffic


def test_worker_that_listens_everywhere_is_found_where_it_calls_from(instance):
    with running_fleet(instance) as fleet:
        check_it_takes_part(instance, f"127.0.0.1:{fleet.start('--listen=0.0.0.0:0').port()}")
