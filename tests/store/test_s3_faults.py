"""S3 through a proxy that breaks requests on their way to MinIO."""

import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from store_tool import CANCELED, REFUSED, UNAVAILABLE, fails

from harness.proxy import Reply, cut_body, lose_reply, pass_on, refuse, stall

SMALL = random.Random(1).randbytes(100_000)
LARGE = SMALL * 90


@pytest.fixture
def store(open_store, proxy):
    return open_store(port=proxy.server_port, AWS_MAX_ATTEMPTS="3")


def test_connections_are_kept_alive(store, proxy):
    store.put("a", SMALL)
    for _ in range(5):
        store.read("a", (0, 10))
    assert len(proxy.requests) == 6
    assert len(proxy.client_ports) == 1


def test_ranges_are_read_side_by_side(store, proxy):
    together = threading.Barrier(20)

    def wait_for_the_rest(exchange):
        together.wait(timeout=30)
        pass_on(exchange)

    store.put("a", SMALL)
    proxy.inject(wait_for_the_rest)
    assert store.read("a", *((at, 1) for at in range(20))) == SMALL[:20]


@pytest.mark.parametrize(
    "fault",
    [refuse(503, "SlowDown"), refuse(500, "InternalError"), refuse(429, ""), cut_body, lose_reply],
    ids=["slow down", "500", "429", "cut body", "lost reply"],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_reported(store, proxy, fault):
    store.put("a", SMALL)
    proxy.inject(fault, times=2)
    assert store.read("a", (5, 90_000)) == SMALL[5:90_005]
    assert proxy.requests.count("GET") == 3

    proxy.inject(fault)
    with fails(UNAVAILABLE, "prefix/a.*after 3 attempts"):
        store.absent("a", (0, 10))


def test_a_refusal_is_not_retried(store, proxy):
    proxy.inject(refuse(403, "AccessDenied"))
    with fails(REFUSED, "access denied"):
        store.delete("a")
    assert proxy.requests == ["DELETE"]


def test_a_stalled_request_is_sent_again(open_store, proxy):
    store = open_store(port=proxy.server_port, GOBBLE_S3_STALL_SECONDS="1")
    proxy.inject(stall, on="GET", times=1)
    store.put("a", SMALL)
    assert store.read("a", (0, 10)) == SMALL[:10]
    assert proxy.stalled.is_set()


@pytest.mark.parametrize("body", [SMALL, SMALL[:10]], ids=["whole object", "other bytes"])
def test_a_reply_that_ignores_the_range_is_refused(store, proxy, body):
    proxy.inject(lambda exchange: exchange.answer(Reply(200, {}, body)))
    with fails(REFUSED, "did not send the range"):
        store.read("a", (10, 10))


def test_an_upload_damaged_on_its_way_is_sent_again(store, proxy):
    def damage(exchange):
        exchange.body = exchange.body[::-1]
        pass_on(exchange)

    proxy.inject(damage, times=1)
    store.put("a", SMALL)
    assert proxy.requests == ["PUT", "PUT"]
    assert store.read("a", (0, len(SMALL))) == SMALL


@pytest.mark.parametrize(
    ("fault", "on"),
    [
        (refuse(503, "SlowDown"), "POST uploads"),
        (lose_reply, "PUT partNumber=2"),
        (refuse(200, "InternalError"), "POST uploadId"),
        (lambda exchange: exchange.answer(Reply(200, {}, b"  ")), "POST uploadId"),
        (lose_reply, "POST uploadId"),
    ],
    ids=["start", "part", "error inside 200", "blank 200", "lost completion"],
)
def test_a_multipart_upload_survives_a_fault(store, proxy, minio, bucket, fault, on):
    proxy.inject(fault, on, times=1)
    store.put("a", LARGE)
    assert sum(request.startswith(on) for request in proxy.requests) == 2
    assert minio.request("GET", f"/{bucket}/prefix/a") == LARGE


# Every part is refused, as one that is still on its way may revive the upload for a while.
@pytest.mark.parametrize(
    ("fault", "on"),
    [(refuse(500, "InternalError"), "PUT partNumber="), (refuse(200, "Oops"), "POST uploadId")],
    ids=["part", "error inside 200"],
)
def test_a_failed_multipart_upload_is_aborted(store, proxy, minio, bucket, fault, on):
    proxy.inject(fault, on)
    with fails(UNAVAILABLE, "prefix/a"):
        store.put("a", LARGE)
    assert proxy.requests[-1].startswith("DELETE uploadId=")
    assert minio.keys(bucket) == []
    assert minio.open_uploads(bucket, "prefix/a") == []


def test_an_etag_goes_back_as_it_came(store, proxy):
    lists = []

    def complete(exchange):
        lists.append(exchange.body)
        exchange.answer(Reply(200, {}, b"<Result><ETag>x</ETag></Result>"))

    proxy.inject(lambda exchange: exchange.answer(Reply(200, {"etag": 'W/"<&>"'}, b"")), "PUT")
    proxy.inject(complete, "POST uploadId")
    store.put("a", LARGE)
    assert lists[0].count(b'<ETag>W/"&#60;&#38;&#62;"</ETag>') == 2


@pytest.mark.parametrize("on", ["GET", "PUT partNumber=2"])
def test_a_cancel_ends_the_wait_and_the_store_goes_on(open_store, proxy, minio, bucket, on):
    store = open_store(port=proxy.server_port, GOBBLE_S3_STALL_SECONDS="3600")
    store.put("a", SMALL)
    proxy.inject(stall, on, times=1)

    with ThreadPoolExecutor() as pool:
        call = pool.submit(lambda: store.size("a") if on == "GET" else store.put("b", LARGE))
        assert proxy.stalled.wait(timeout=30)
        store.process.send_signal(signal.SIGUSR1)
        with fails(CANCELED, "canceled"):
            call.result(timeout=30)

    assert store.size("a") == len(SMALL)
    assert any(request.startswith("DELETE") for request in proxy.requests) == (on != "GET")
