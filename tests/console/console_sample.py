"""What the browser's tests, in web/tests, expect to find."""

import json
import random
from datetime import UTC, datetime, timedelta

START = datetime(2026, 1, 5, tzinfo=UTC)
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"

# Each span: its id, its parent's, service, name, start and duration in milliseconds, and failure.
SPANS = [
    (1, 0, "gateway", "POST /checkout", 0, 400, True),
    (2, 1, "auth", "verify token", 5, 20, False),
    (3, 1, "billing", "charge card", 100, 200, True),
    (4, 3, "ledger", "INSERT payments", 120, 30, False),
    (5, 1, "cart", "load cart", 30, 60, False),
]

HOSTILE = {
    "message": "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>",
    "<img src=y onerror='window.ran = 1'>": "=HYPERLINK(1)",
    "level": "<b>bold</b>",
    "__proto__": {"ran": 1},
    "big": 12345678901234567890,
}


def shop_events():
    """One a minute for ten hours. Every tenth is an error, and three services take turns."""
    for n in range(600):
        failed = n % 10 == 0
        yield {
            "timestamp": (START + timedelta(minutes=n)).isoformat(),
            "level": "error" if failed else "info",
            "service": ["web", "api", "db"][n % 3],
            "message": f"request {n} {'timed out' if failed else 'served'}",
            "status": 504 if failed else 200,
        }


def nanoseconds(milliseconds):
    return str(int(START.timestamp()) * 10**9 + milliseconds * 10**6)


def resource(service):
    return {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}


def resource_spans(number, parent, service, name, start, duration, failed):
    span = {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "startTimeUnixNano": nanoseconds(start),
        "endTimeUnixNano": nanoseconds(start + duration),
        "status": {"code": 2 if failed else 1},
    }
    return {"resource": resource(service), "scopeSpans": [{"spans": [span]}]}


def send_trace(instance):
    log = {
        "traceId": TRACE,
        "spanId": f"{3:016x}",
        "timeUnixNano": nanoseconds(290),
        "severityText": "ERROR",
        "body": {"stringValue": "card was declined"},
    }
    logs = {"resource": resource("billing"), "scopeLogs": [{"logRecords": [log]}]}
    for path, body in [
        ("/v1/traces", {"resourceSpans": [resource_spans(*span) for span in SPANS]}),
        ("/v1/logs", {"resourceLogs": [logs]}),
    ]:
        headers = {"Content-Type": "application/json"}
        assert instance.request("POST", path, json.dumps(body).encode(), headers).status == 200


def load(instance):
    events = list(shop_events())
    for start in range(0, len(events), 200):
        instance.ingest("shop", events[start : start + 200])
        instance.seal("shop")
    instance.ingest("hostile", [HOSTILE])
    instance.ingest("live", [{"message": "already there"}])
    instance.ingest("notes", [{"n": 1}])
    send_trace(instance)


def load_a_workload(instance):
    """A dataset whose one frequent query calls for a rollup."""
    draw = random.Random(1)
    events = ({"ts": START.timestamp() + n, "ms": draw.random()} for n in range(100_000))
    instance.ingest("orders", events)
    instance.seal("orders")
    with instance.connect() as connection:
        for _ in range(20):
            connection.execute(
                "SELECT date_trunc('hour', event_time), avg(ms) FROM orders GROUP BY 1"
            )
