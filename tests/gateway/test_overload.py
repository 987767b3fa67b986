"""Slow clients, and floods: the gateway stays within its memory and keeps answering queries."""

import gzip
import re
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow
import pytest

from harness.paths import BUILD

MIB = 1024 * 1024
MEMORY = 96 * MIB
REQUEST = 16 * MIB


@pytest.fixture(scope="module")
def gateway(make_module_instance):
    return make_module_instance(
        f"--max-request-size={REQUEST}", f"--gateway-memory={MEMORY}", "--idle-timeout=1s"
    )


def head(gateway, dataset, length):
    return (
        f"POST /v1/datasets/{dataset}/events HTTP/1.1\r\nHost: test\r\n"
        f"Authorization: Bearer {gateway.key}\r\nContent-Length: {length}\r\n\r\n"
    ).encode()


def trickle(gateway, start, piece, count):
    """Sends ten pieces a second. Gives the start of the reply, which is empty if it is cut off."""
    address = urlsplit(gateway.url)
    with socket.create_connection((address.hostname, address.port), timeout=60) as client:
        try:
            client.sendall(start)
            for _ in range(count):
                if select.select([client], [], [], 0.1)[0]:
                    break
                client.sendall(piece)
            else:
                assert piece.startswith(b"{"), "a client that trickles was not cut off"
            return client.recv(12)
        except ConnectionError:
            return b""


def test_a_client_that_trickles_is_cut_off_but_a_steady_one_is_not(gateway, dataset):
    line = b'{"n": 1}'.ljust(4095) + b"\n"
    with ThreadPoolExecutor() as pool:
        slow = [
            pool.submit(trickle, gateway, start, b" ", 300)
            for start in (
                b"POST /v1/sql HTTP/1.1\r\nX-Endless:",
                b"GET /healthz HTTP/1.1\r\nHost: test\r\nContent-Length: 9999\r\n\r\n",
                head(gateway, dataset, 2 * MIB) + line * 256,
            )
        ]
        steady = pool.submit(trickle, gateway, head(gateway, dataset, 30 * len(line)), line, 30)

    assert [client.result() for client in slow] == [b""] * 3
    assert steady.result() == b"HTTP/1.1 200"
    assert gateway.value(f"SELECT count(*) FROM {dataset}") == 30


def memory(gateway, figure):
    status = Path(f"/proc/{gateway.pid('gateway')}/status").read_text()
    return int(re.search(rf"{figure}:\s+(\d+) kB", status)[1]) * 1024


def test_a_flood_stays_within_the_memory_and_loses_nothing(gateway, dataset):
    lines = 4000
    honest = (b'{"message": "%s"}\n' % (b"x" * 2000)) * lines
    bomb = b" " * (16 * REQUEST)
    bodies = {
        honest: (200, 503),
        gzip.compress(honest): (200, 503),
        gzip.compress(bomb, 6): (413, 503),
        pyarrow.compress(bomb, "zstd", asbytes=True): (413, 503),
    }
    gateway.post_events(dataset, [{"message": "first"}])
    before = memory(gateway, "VmRSS")

    def send(body):
        reply = gateway.post_events(dataset, body)
        assert reply.status in bodies[body]
        assert ("Retry-After" in reply.headers) == (reply.status == 503)
        return reply.status

    with ThreadPoolExecutor(96) as pool:
        statuses = pool.map(send, list(bodies) * 24)
        assert gateway.value(f"SELECT count(*) FROM {dataset}") >= 1
        statuses = list(statuses)

    assert {200, 413} <= set(statuses)
    assert gateway.value(f"SELECT count(*) FROM {dataset}") == 1 + statuses.count(200) * lines

    # The sanitizers hold on to freed memory.
    if BUILD.name == "build":
        assert memory(gateway, "VmHWM") - before < 2 * MEMORY
