"""The gRPC port: keys, limits, overload and clients that stall."""

import gzip
import json
import os
import select
import signal
import socket
import struct

import grpc_client as grpc
import pytest
from exports import Service
from grpc_client import Channel, frame

from harness.otlp import any_value, decode, encode
from harness.waiting import wait_until

HELLO = {"body": any_value("hello")}
GZIP = {"grpc-encoding": "gzip"}
LIMIT = 1024 * 1024
BOMB = gzip.compress(bytes(16 * LIMIT))


@pytest.fixture
def service(gateway):
    return Service(gateway)


@pytest.fixture
def channel(gateway):
    with Channel(gateway) as opened:
        yield opened


@pytest.fixture
def hello(service):
    return encode(service.logs(HELLO))


def test_messages_plain_compressed_and_empty(channel, service, hello):
    for data in [frame(hello), frame(gzip.compress(hello), compressed=True), frame(b"")]:
        answer = channel.call(data, headers=GZIP)
        assert (answer.status, answer.data) == (grpc.OK, frame(b""))
    assert service.values("message") == ["hello"] * 2


def test_partial_success(channel, service):
    answer = channel.call(frame(encode(service.logs({"body": any_value("x" * 70_000)}, HELLO))))
    partial = decode(decode(answer.data[5:])[1])
    assert (answer.status, partial[1]) == (grpc.OK, 1) and b"larger than" in partial[2]
    assert service.values("message") == ["hello"]


def test_refusals_leave_the_connection_usable(channel, service, hello):
    cases = [
        (frame(hello), {"authorization": None}, grpc.UNAUTHENTICATED, "no API key"),
        (frame(hello), {"authorization": "Bearer wrong"}, grpc.UNAUTHENTICATED, "key"),
        (frame(hello), {":path": "/metrics.Service/Export"}, grpc.UNIMPLEMENTED, "logs and traces"),
        (frame(hello, True), {"grpc-encoding": "snappy"}, grpc.UNIMPLEMENTED, "gzip"),
        (frame(hello, True), GZIP, grpc.INVALID_ARGUMENT, "said to be gzip"),
        (b"", {}, grpc.INVALID_ARGUMENT, "missing"),
        (frame(hello)[:-1], {}, grpc.INVALID_ARGUMENT, "cut short"),
        (frame(hello) * 2, {}, grpc.INVALID_ARGUMENT, "more than one"),
        (frame(hello[:-1]), {}, grpc.INVALID_ARGUMENT, "damaged"),
        (frame(bytes(2 * LIMIT)), {}, grpc.RESOURCE_EXHAUSTED, "limit of 1.0 MiB"),
        (frame(b"") + bytes(2 * LIMIT), {}, grpc.RESOURCE_EXHAUSTED, "limit of 1.0 MiB"),
        (frame(BOMB, True), GZIP, grpc.RESOURCE_EXHAUSTED, "once decompressed"),
    ]
    for data, headers, status, reason in cases:
        answer = channel.call(data, headers=headers)
        assert answer.status == status and reason in answer.message, answer

    assert channel.call(frame(hello)).status == grpc.OK
    assert service.values("message") == ["hello"]


def test_a_declared_size_is_refused_before_the_message_arrives(channel):
    stream = channel.start()
    channel.send(stream, struct.pack(">?I", False, LIMIT + 1), end=False)
    assert channel.answer(stream).status == grpc.RESOURCE_EXHAUSTED


def test_a_passing_fault_is_unavailable(gateway, channel, service, hello):
    with gateway.failpoints.armed("ingest-committing", "fail"):
        assert channel.call(frame(hello)).status == grpc.UNAVAILABLE
    assert service.values("1") == []


def test_an_idempotency_key_stores_a_call_once(channel, service, hello):
    for _ in range(2):
        assert channel.call(frame(hello), headers={"idempotency-key": "once"}).status == grpc.OK
    assert service.values("message") == ["hello"]


def test_calls_on_one_connection_do_not_wait_for_each_other(gateway, channel, service, hello):
    with gateway.failpoints.armed("ingest-committing", "pause"):
        streams = [channel.start() for _ in range(10)]
        for stream in streams:
            channel.send(stream, frame(hello))
        gateway.failpoints.wait("ingest-committing")
        assert channel.call(frame(b""), grpc.TRACES).status == grpc.OK
        assert not any(channel.answers[stream].has_ended for stream in streams)

    assert [channel.answer(stream).status for stream in streams] == [grpc.OK] * 10
    assert service.values("message") == ["hello"] * 10


def test_a_client_may_cancel_or_leave_while_its_call_runs(gateway, service, hello):
    with gateway.failpoints.armed("ingest-committing", "pause"), Channel(gateway) as channel:
        canceled, abandoned = channel.start(), channel.start()
        channel.send(canceled, frame(hello))
        channel.send(abandoned, frame(hello))
        gateway.failpoints.wait("ingest-committing")
        channel.http.reset_stream(canceled)
        assert channel.call(frame(b"")).status == grpc.OK
    wait_until(lambda: len(service.values("1")) == 2, "both calls are stored")


def test_memory_is_shared_with_http_and_given_back(gateway, service):
    large = encode({"novel": "x" * 500_000})
    with Channel(gateway) as channel:
        for _ in range(2):
            channel.send(channel.start(), frame(bytes(LIMIT))[:900_000], end=False)
        assert channel.call(frame(large)).status == grpc.UNAVAILABLE
        assert service.post(large).status == 503
    wait_until(lambda: service.post(large).status == 200, "the memory is free again")


def test_clients_that_stall_are_dropped(gateway, channel, service, hello):
    silent = grpc.connect(gateway)
    stalled, trickling = channel.start(), channel.start()
    channel.send(stalled, frame(hello)[:-1], end=False)

    with silent, Channel(gateway) as idle:
        for byte in frame(bytes(1000))[:200]:
            channel.send(trickling, bytes([byte]), end=False)
            if select.select([channel.socket], [], [], 0.2)[0]:
                channel.receive()
            if channel.answers[trickling].has_ended:
                break
        else:
            pytest.fail("a trickle kept its call alive")

        for stream in (stalled, trickling):
            assert channel.answer(stream).status == grpc.UNAVAILABLE
        while not idle.was_sent_away:
            idle.receive()
        while silent.recv(1000):
            pass
    assert service.values("1") == []


def test_other_protocols_are_dropped(gateway):
    with grpc.connect(gateway) as client:
        client.sendall(b"POST /v1/logs HTTP/1.1\r\nHost: test\r\n\r\n")
        while client.recv(1000):
            pass
    assert gateway.is_healthy()


def test_the_port_outlasts_a_gateway_which_finishes_its_calls(gateway, channel, service, hello):
    before = gateway.pid("gateway")
    with gateway.failpoints.armed("ingest-committing", "pause"):
        stream = channel.start()
        channel.send(stream, frame(hello))
        gateway.failpoints.wait("ingest-committing")
        os.kill(before, signal.SIGTERM)

        # The client library takes no frame after GOAWAY, so the rest is read as bytes.
        while not channel.was_sent_away:
            channel.receive()
    rest = b"".join(iter(lambda: channel.socket.recv(1000), b""))
    assert frame(b"") in rest

    wait_until(lambda: gateway.pid("gateway") != before, "the gateway is restarted")
    with Channel(gateway) as later:
        assert later.call(frame(hello)).status == grpc.OK
    assert service.values("message") == ["hello"] * 2


def test_status_shows_the_port(gateway):
    rows = map(json.loads, gateway.run("status", "--format=json").stdout.splitlines())
    [location] = [row["location"] for row in rows if row.get("role") == "gateway"]
    assert gateway.variables()["GOBBLE_GRPC_URL"] in location


def test_a_port_that_is_asked_for_must_be_free(make_instance):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flag = f"--grpc=127.0.0.1:{taken.getsockname()[1]}"
        done = make_instance(start=False).up(flag, check=False)
    assert done.returncode == 1 and "--grpc" in done.stderr
