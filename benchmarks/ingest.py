"""Measures acknowledged ingest, with sealing paused: NDJSON, OTLP, and many small senders."""

import json
import selectors
import shutil
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from itertools import cycle, islice
from typing import Any
from urllib.parse import urlsplit

from benchmarks.engines import clickhouse
from benchmarks.engines.engine import Figures
from benchmarks.events import BATCH_LINES, Events
from benchmarks.instance import running_instance
from benchmarks.measure import say
from benchmarks.options import common_parser, prepare_events
from benchmarks.report import ingest_rates
from harness.instance import Instance
from harness.otlp import PROTOBUF_TYPE, any_value, encode, pairs, sized

MAX_BATCHES = 100
MANY_SENDERS = 64
SMALL_REQUESTS_A_BATCH = 50

# No run comes near any of these.
NO_SEALING = {"seal_after": "1 day", "seal_events": 2**26, "seal_bytes": 2**30, "seal_batches": 1e5}

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@lru_cache(maxsize=1 << 16, typed=True)
def encode_attribute(key: str, value: Any) -> bytes:
    return encode({"attributes": pairs({key: value})}, "log")


def encode_record(event: dict[str, Any]) -> bytes:
    """Fields that a log record has no place for become attributes."""
    since_1970 = datetime.fromisoformat(event.pop("timestamp")) - EPOCH
    record = {
        "timeUnixNano": since_1970 // timedelta(microseconds=1) * 1000,
        "severityText": event.pop("severity"),
        "body": any_value(event.pop("message")),
        "traceId": event.pop("trace_id"),
        "spanId": event.pop("span_id"),
    }
    nested = event.pop("attributes", {})
    attributes = (encode_attribute(key, value) for key, value in (event | nested).items())
    return encode(record, "log") + b"".join(attributes)


def as_otlp(batch: bytes) -> bytes:
    """The same events as one request, with a resource for each service, as a Collector sends it."""
    records = defaultdict(list)
    for event in map(json.loads, batch.splitlines()):
        service = event.pop("service_name")
        records[service].append(sized(2, encode_record(event)))

    def group(service: str) -> bytes:
        resource = encode({"attributes": pairs({"service.name": service})}, "resource")
        return sized(1, sized(1, resource) + sized(2, b"".join(records[service])))

    return b"".join(map(group, records))


def batch_rate(send: Callable[[bytes], object], batches: Sequence[bytes]) -> float:
    """Events a second. The first batch, which makes the table or its columns, is not timed."""
    send(batches[0])
    started = time.perf_counter()
    for batch in batches[1:]:
        send(batch)
    return (len(batches) - 1) * BATCH_LINES / (time.perf_counter() - started)


def gateway_rate(instance: Instance, path: str, kind: str, batches: Sequence[bytes]) -> float:
    headers = {"Authorization": f"Bearer {instance.key}", "Content-Type": kind}
    with closing(instance.http()) as connection:

        def send(batch: bytes) -> None:
            connection.request("POST", path, batch, headers)
            reply = connection.getresponse()
            body = reply.read()
            if reply.status != 200:
                raise RuntimeError(f"the gateway replied {reply.status}: {body!r}")

        return batch_rate(send, batches)


def clickhouse_rate(events: Events, batches: Sequence[bytes]) -> float:
    """Its merges are paused, as our sealing is."""
    with clickhouse.start(events) as engine:
        engine.run(clickhouse.TABLE.encode())
        engine.run(b"SYSTEM STOP MERGES logs")
        inserts = [b"INSERT INTO logs FORMAT JSONEachRow\n" + batch for batch in batches]
        return batch_rate(engine.run, inserts)


def one_event_requests(instance: Instance, dataset: str, lines: Iterable[bytes]) -> Iterator[bytes]:
    head = (
        f"POST /v1/datasets/{dataset}/events HTTP/1.1\r\nHost: bench\r\n"
        f"Authorization: Bearer {instance.key}\r\nContent-Length: %d\r\n\r\n"
    ).encode()
    return cycle([head % len(line) + line for line in lines])


def small_sender_rate(
    instance: Instance, requests: Iterator[bytes], senders: int, count: int
) -> float:
    """Each sender awaits its reply. On bare sockets, so that Python is not what is measured."""
    address = urlsplit(instance.url)
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(senders):
            sender = stack.enter_context(socket.create_connection((address.hostname, address.port)))
            selector.register(sender, selectors.EVENT_READ, (sender, bytearray()))
            sender.sendall(next(requests))

        acknowledged = 0
        started = time.perf_counter()
        while acknowledged < count:
            for key, _ in selector.select():
                sender, reply = key.data
                reply += (piece := sender.recv(1 << 16))
                if piece and not reply.endswith(b"}\n"):
                    continue
                if b'"accepted": 1,' not in reply:
                    raise RuntimeError(f"the gateway replied {reply!r}")
                reply.clear()
                acknowledged += 1
                sender.sendall(next(requests))
        return acknowledged / (time.perf_counter() - started)


def create_unsealed(instance: Instance, dataset: str) -> None:
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(NO_SEALING)])


def our_rates(instance: Instance, batches: Sequence[bytes]) -> Figures:
    for dataset in ["plain", "logs", "small"]:
        create_unsealed(instance, dataset)
    exports = [as_otlp(batch) for batch in batches]

    post = partial(gateway_rate, instance)
    rates = {
        "ndjson": post("/v1/datasets/plain/events", "application/x-ndjson", batches),
        "otlp": post("/v1/logs", PROTOBUF_TYPE, exports),
    }
    for dataset in ["plain", "logs"]:
        if instance.value(f"SELECT count(*) FROM {dataset}") != len(batches) * BATCH_LINES:
            raise RuntimeError(f"{dataset} lacks events")

    instance.post_events("small", batches[0])
    requests = one_event_requests(instance, "small", batches[0].splitlines())
    count = len(batches) * SMALL_REQUESTS_A_BATCH
    rates["one_sender"] = small_sender_rate(instance, requests, 1, count)
    rates["many_senders"] = small_sender_rate(instance, requests, MANY_SENDERS, 5 * count)
    if instance.value("SELECT count(*) FROM gobble.segments"):
        raise RuntimeError("sealing was not paused")
    return rates


def measure_ingest(events: Events, with_clickhouse: bool) -> Figures:
    """Events a second, by kind of sender."""
    say("Measuring ingest")
    batches = list(islice(events.batches(), min(MAX_BATCHES, events.count // BATCH_LINES)))
    scratch = Events(events.count, events.seed, events.folder / "ingest")
    shutil.rmtree(scratch.folder, ignore_errors=True)

    with running_instance(scratch.folder / "polygobble") as instance:
        rates = our_rates(instance, batches)
    if with_clickhouse:
        rates["clickhouse"] = clickhouse_rate(scratch, batches)
    shutil.rmtree(scratch.folder)
    return rates


def main() -> int:
    parser = common_parser(__doc__)
    parser.set_defaults(events=MAX_BATCHES * BATCH_LINES)
    parser.add_argument("--no-clickhouse", action="store_true", help="measure only PolyGobble")
    options = parser.parse_args()
    events = prepare_events(parser, options, "ingest")
    print(ingest_rates(measure_ingest(events, not options.no_clickhouse)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
