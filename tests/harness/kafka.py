"""A Kafka cluster and a producer for it, both from librdkafka.

The cluster is the library's own mock, unless GOBBLE_TEST_KAFKA names real brokers.
"""

import ctypes
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p
from typing import Any

import pytest

from harness.paths import TOOLS

PRODUCER, CONSUMER = 0, 1
COPY_PAYLOAD = 2
PATIENCE_MS = 60_000
# The tags of rd_kafka_producev's arguments.
END, TOPIC, PARTITION, VALUE, FLAGS, TIMESTAMP = 0, 1, 3, 4, 7, 8
PARTITIONS = 4

library = ctypes.CDLL(str(TOOLS.parent / "lib/librdkafka.so.1"))


def call(name: str, *arguments: Any, returns: Any = c_int) -> Any:
    function = library[f"rd_kafka_{name}"]
    function.restype = returns
    return function(*arguments)


def make(name: str, *arguments: Any) -> c_void_p:
    address = call(name, *arguments, returns=c_void_p)
    assert address, f"rd_kafka_{name} failed"
    return c_void_p(address)


def check(name: str, *arguments: Any) -> None:
    code = call(name, *arguments)
    assert code == 0, f"rd_kafka_{name}: {call('err2str', code, returns=c_char_p)}"


class Position(ctypes.Structure):
    """The start of an rd_kafka_topic_partition_t."""

    _fields_ = (("topic", c_char_p), ("partition", c_int32), ("offset", c_int64))


def create_client(kind: int, settings: dict[str, str]) -> c_void_p:
    configuration = make("conf_new")
    for name, value in {"log_level": "0", **settings}.items():
        check("conf_set", configuration, name.encode(), value.encode(), None, c_size_t(0))
    return make("new", kind, configuration, None, c_size_t(0))


class Kafka:
    def __init__(self, brokers: str | None = None, broker_count: int = 2) -> None:
        self.broker_ids = range(1, broker_count + 1)
        self._host = self._mock = None
        if not brokers:
            self._host = create_client(PRODUCER, {})
            self._mock = make("mock_cluster_new", self._host, broker_count)
            brokers = call("mock_cluster_bootstraps", self._mock, returns=c_char_p).decode()

        self.brokers = str(brokers)
        self._producers: dict[str, c_void_p] = {}

    @staticmethod
    def from_environment() -> "Kafka":
        return Kafka(os.environ.get("GOBBLE_TEST_KAFKA"))

    def close(self) -> None:
        for producer in self._producers.values():
            call("destroy", producer)
        if self._mock:
            call("mock_cluster_destroy", self._mock)
            call("destroy", self._host)

    def _producer(self, compression: str = "none") -> c_void_p:
        if compression not in self._producers:
            self._producers[compression] = create_client(
                PRODUCER,
                {
                    "bootstrap.servers": self.brokers,
                    "compression.codec": compression,
                    "max.in.flight": "1",
                    "queue.buffering.max.messages": "0",
                },
            )
        return self._producers[compression]

    def create_topic(self) -> str:
        """A new topic of PARTITIONS partitions."""
        topic = f"gobble-test-{secrets.token_hex(6)}"
        if self._mock:
            check("mock_topic_create", self._mock, topic.encode(), PARTITIONS, 1)
            return topic

        request = make("NewTopic_new", topic.encode(), PARTITIONS, -1, None, c_size_t(0))
        queue = make("queue_new", self._producer())
        call("CreateTopics", self._producer(), ctypes.byref(request), c_size_t(1), None, queue)
        reply = make("queue_poll", queue, PATIENCE_MS)
        check("event_error", reply)
        call("event_destroy", reply)
        call("queue_destroy", queue)
        call("NewTopic_destroy", request)
        return topic

    def produce(
        self,
        topic: str,
        values: Iterable[bytes | None],
        partition: int | None = None,
        milliseconds: int = 0,
        compression: str = "none",
    ) -> None:
        """Returns once all are sent. Without a partition, they take turns."""
        producer = self._producer(compression)
        for number, value in enumerate(values):
            check(
                "producev",
                producer,
                *(TOPIC, topic.encode()),
                *(PARTITION, c_int32(number % PARTITIONS if partition is None else partition)),
                *(FLAGS, COPY_PAYLOAD),
                *(VALUE, value, c_size_t(len(value or b""))),
                *(TIMESTAMP, c_int64(milliseconds)),
                END,
            )
        check("flush", producer, PATIENCE_MS)

    def group_offset(self, group: str, topic: str, partition: int) -> int:
        consumer = create_client(CONSUMER, {"bootstrap.servers": self.brokers, "group.id": group})
        positions = make("topic_partition_list_new", 1)
        position = make("topic_partition_list_add", positions, topic.encode(), partition)
        check("committed", consumer, positions, PATIENCE_MS)
        offset = int(ctypes.cast(position, ctypes.POINTER(Position)).contents.offset)
        call("topic_partition_list_destroy", positions)
        call("destroy", consumer)
        return offset

    def control(self, name: str, *arguments: Any) -> None:
        """Calls one of the mock's functions. With real brokers, it skips the test."""
        if not self._mock:
            pytest.skip("only the mock cluster can be made to fail")
        call(f"mock_{name}", self._mock, *arguments)

    @contextmanager
    def down(self) -> Iterator[None]:
        for broker in self.broker_ids:
            self.control("broker_set_down", broker)
        try:
            yield
        finally:
            for broker in self.broker_ids:
                self.control("broker_set_up", broker)
