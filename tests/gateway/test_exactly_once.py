"""Idempotency-Key across gateways that race, and that are killed."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException

from harness.gateway import Gateway
from harness.instance import ndjson
from harness.waiting import wait_until

EVENTS_A_REQUEST = 50


def post(instance, gateway, dataset, key, events):
    headers = {"Authorization": f"Bearer {instance.key}", "Idempotency-Key": key}
    with closing(gateway.http()) as connection:
        connection.request("POST", f"/v1/datasets/{dataset}/events", ndjson(events), headers)
        reply = connection.getresponse()
        return reply.status, reply.read()


def test_two_gateways_racing_on_one_key_store_it_once(instance, dataset):
    instance.post_events(dataset, [{"n": 0}])
    waiting = """
        SELECT count(*) FROM pg_stat_activity
        WHERE wait_event_type = 'Lock' AND query LIKE '%take_idempotency_key%'"""

    with (
        closing(Gateway(instance)) as first,
        closing(Gateway(instance)) as second,
        ThreadPoolExecutor() as pool,
    ):
        with instance.failpoints.armed("ingest-committing", "pause"):
            replies = [
                pool.submit(post, instance, gateway, dataset, "k", [{"n": 1}])
                for gateway in (first, second)
            ]
            wait_until(lambda: instance.value(waiting, admin=True), "one waits for the other")

        one, other = (reply.result() for reply in replies)

    assert one == other and one[0] == 200
    assert instance.query(f"SELECT n FROM {dataset} ORDER BY n") == [(0,), (1,)]


class Load:
    """Senders that repeat each request, at whichever gateway is the latest, until it is stored."""

    def __init__(self, instance, dataset):
        self.instance, self.dataset = instance, dataset
        self.gateway = Gateway(instance)
        self.numbers = itertools.count()
        self.stored = []
        self.is_over = threading.Event()

    def send(self, number):
        events = [{"n": number * EVENTS_A_REQUEST + n} for n in range(EVENTS_A_REQUEST)]
        with suppress(OSError, HTTPException):
            status, body = post(self.instance, self.gateway, self.dataset, str(number), events)
            assert status in (200, 503), body
            return status == 200
        return False

    def run_sender(self):
        while not self.is_over.is_set():
            number = next(self.numbers)
            wait_until(lambda number=number: self.send(number), "the request is stored")
            self.stored.append(number)

    def kill_gateway(self, point):
        goal = len(self.stored) + 8
        wait_until(lambda: len(self.stored) >= goal, "the gateway stores requests")
        if point:
            self.instance.failpoints.arm(point, "kill")
        else:
            self.gateway.process.kill()
        self.gateway.wait_until_killed()
        self.gateway = Gateway(self.instance)


def test_ten_kills_during_a_load_with_retries(instance, dataset):
    load = Load(instance, dataset)
    try:
        with ThreadPoolExecutor() as pool:
            senders = [pool.submit(load.run_sender) for _ in range(4)]
            try:
                points = itertools.cycle(["ingest-committed", "ingest-committing", None])
                for point in itertools.islice(points, 10):
                    load.kill_gateway(point)
            finally:
                load.is_over.set()
    finally:
        load.gateway.close()

    for sender in senders:
        sender.result()
    total = len(load.stored) * EVENTS_A_REQUEST
    counts = f"SELECT count(*), count(DISTINCT n), max(n) + 1 FROM {dataset}"
    assert instance.query(counts) == [(total, total, total)]
