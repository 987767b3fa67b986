"""What the gateway does for every route: keys, limits, errors and health."""

import base64
import itertools
import json
import os
import select
import signal
import socket
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from harness.waiting import wait_until

LIMIT = 1024 * 1024
QUERY = b'{"query": "SELECT 1 AS one"}'


@pytest.fixture(scope="module")
def gateway(make_module_instance):
    return make_module_instance(
        "--max-request-size=1MiB", "--gateway-memory=8MiB", "--idle-timeout=2s"
    )


def start_request(gateway, *headers):
    """A socket on which the head of a POST /v1/sql has been sent."""
    address = urlsplit(gateway.url)
    client = socket.create_connection((address.hostname, address.port), timeout=60)
    lines = [
        "POST /v1/sql HTTP/1.1",
        "Host: test",
        f"Authorization: Bearer {gateway.key}",
        *headers,
    ]
    client.sendall("\r\n".join([*lines, "", ""]).encode())
    return client


def read_reply(client):
    with HTTPResponse(client) as reply:
        reply.begin()
        return reply.status, json.loads(reply.read())


def basic(credentials):
    return f"Basic {base64.b64encode(credentials.encode()).decode()}"


def test_a_key_is_a_bearer_token_or_a_basic_password(gateway):
    key = gateway.key
    for header in (f"Bearer {key}", f"bearer  {key}", basic(f":{key}"), basic(f"anyone:{key}")):
        reply = gateway.request("POST", "/v1/sql", QUERY, {"Authorization": header})
        assert reply.rows() == [{"one": 1}]


def test_anything_else_is_401(gateway):
    key = gateway.key
    for header in (None, "Bearer", f"Bearer {key}x", key, basic(key), basic(f"{key}:"), "Basic !"):
        reply = gateway.request("POST", "/v1/sql", QUERY, {"Authorization": header})
        assert reply.status == 401
        assert "key" in reply.json()["error"]
        assert reply.headers["WWW-Authenticate"]


def test_a_client_that_is_still_sending_gets_its_refusal(gateway):
    body = b" " * (32 * LIMIT)
    assert gateway.request("POST", "/v1/sql", body).status == 413
    assert gateway.request("POST", "/v1/sql", body, {"Authorization": "Bearer no"}).status == 401


@pytest.mark.parametrize("path", ["/v2/sql", "/v1/datasets//events", "/v1/datasets/a/b/events"])
def test_an_unknown_path_is_404(gateway, path):
    reply = gateway.request("POST", path, b"{}")
    assert (reply.status, reply.headers["Content-Type"]) == (404, "application/json")
    assert "no route" in reply.json()["error"]


def test_a_wrong_method_is_405(gateway):
    reply = gateway.request("GET", "/v1/sql")
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


def test_a_body_may_come_in_tiny_chunks(gateway):
    chunks = (QUERY[start : start + 7] for start in range(0, len(QUERY), 7))
    assert gateway.request("POST", "/v1/sql", chunks).rows() == [{"one": 1}]


def test_the_limit_is_exact(gateway):
    for size, status in ((LIMIT, 200), (LIMIT + 1, 413)):
        assert gateway.request("POST", "/v1/sql", QUERY.ljust(size)).status == status
        assert gateway.request("POST", "/v1/sql", iter([QUERY.ljust(size)])).status == status


def test_a_declared_excess_is_refused_before_it_is_sent(gateway):
    with start_request(gateway, f"Content-Length: {10**12}", "Expect: 100-continue") as client:
        status, body = read_reply(client)

    assert status == 413
    assert "1.0 MiB" in body["error"] and "--max-request-size" in body["hint"]


def test_an_endless_body_is_refused_at_the_limit(gateway):
    with start_request(gateway, "Transfer-Encoding: chunked") as client:
        client.sendall(b"%x\r\n" % (100 * LIMIT) + b" " * (LIMIT + 1))
        assert read_reply(client)[0] == 413


def test_bodies_share_a_bounded_memory(gateway):
    with ExitStack() as stack:
        clients = [start_request(gateway, f"Content-Length: {LIMIT}") for _ in range(3)]
        for client in clients:
            stack.enter_context(client).sendall(b" " * (LIMIT - 1))

        answered, _, _ = select.select(clients, [], [], 60)
        refusal = answered[0].recv(4096)

    assert refusal.startswith(b"HTTP/1.1 503 ") and b"\r\nRetry-After: 1\r\n" in refusal
    wait_until(
        lambda: gateway.request("POST", "/v1/sql", QUERY.ljust(LIMIT)).status == 200,
        "the memory is given back",
    )


def test_a_silent_client_is_dropped_but_a_slow_query_is_not(gateway):
    with start_request(gateway, "Content-Length: 100") as silent:
        assert gateway.post_sql("SELECT 1 AS one FROM pg_sleep(2.5)").rows() == [{"one": 1}]
        assert silent.recv(1) == b""


def test_one_connection_takes_many_requests(gateway):
    with closing(gateway.http()) as connection:
        sockets = set()
        for method in itertools.islice(itertools.cycle(["GET", "HEAD"]), 4):
            connection.request(method, "/healthz")
            sockets.add(connection.sock.getsockname())
            with connection.getresponse() as reply:
                assert (reply.status, bool(reply.read())) == (200, method == "GET")
    assert len(sockets) == 1


@pytest.fixture
def unsupervised(gateway):
    """While the test runs, no role is restarted."""
    os.kill(gateway.pid("supervisor"), signal.SIGSTOP)
    yield gateway
    os.kill(gateway.pid("supervisor"), signal.SIGCONT)
    gateway.wait_until_healthy()


def test_health_needs_a_worker(unsupervised):
    os.kill(unsupervised.pid("worker"), signal.SIGKILL)
    wait_until(lambda: not unsupervised.is_healthy(), "the gateway notices")

    assert "no worker" in unsupervised.request("GET", "/healthz").json()["error"]
    assert "no worker" in unsupervised.run("status", check=False).stderr


def test_with_postgres_down_all_is_503(unsupervised, dataset):
    os.kill(unsupervised.pid("postgres"), signal.SIGINT)
    wait_until(lambda: not unsupervised.is_healthy(), "the gateway notices")

    for reply in (
        unsupervised.request("GET", "/healthz"),
        unsupervised.post_sql("SELECT 1"),
        unsupervised.post_events(dataset, [{"n": 1}]),
        unsupervised.post_events(dataset, [{"n": 1}], {"Authorization": "Bearer unchecked"}),
    ):
        assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
