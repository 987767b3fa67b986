"""`gobble ingest` on files of OTLP's JSON."""

import gzip
import json
from datetime import UTC, datetime

import pytest
from exports import MIDNIGHT

from harness.otlp import any_value, resource_logs


def request(*messages, indent=None):
    records = [{"timeUnixNano": str(MIDNIGHT), "body": any_value(text)} for text in messages]
    logs = {"resourceLogs": [resource_logs(records, {"service.name": "shop"})]}
    return json.dumps(logs, indent=indent, ensure_ascii=False) + "\n"


def messages(instance, dataset):
    return [text for (text,) in instance.query(f"SELECT message FROM {dataset} ORDER BY event_id")]


def test_the_example_of_the_specification(instance, dataset, shared):
    assert instance.run("ingest", dataset, shared / "data/otlp-logs.json").stderr == ""
    assert instance.query(f"SELECT event_time, message, service_name, span_id FROM {dataset}") == [
        (
            datetime(2018, 12, 13, 14, 51, 0, 300000, UTC),
            "Example log record",
            "my.service",
            "eee19b7ec3c1b174",
        )
    ]


LINES = request("né", 'b}"{') + request() + "\n" + request("c")
PRETTY = request("né", 'b}"{', indent=2) + request("c", indent=4)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "").encode(),
        gzip.compress(LINES.encode()),
        PRETTY.replace("\n", "\r\n").encode("utf-8-sig"),
        PRETTY.strip().encode("utf-16"),
    ],
    ids=["lines", "one line", "gzip", "pretty from Windows", "UTF-16"],
)
def test_requests_one_after_another(instance, dataset, content):
    instance.ingest(dataset, content)
    assert messages(instance, dataset) == ["né", 'b}"{', "c"]
    assert instance.query(f"SELECT DISTINCT event_time, trace_id FROM {dataset}") == [
        (datetime(2026, 1, 1, tzinfo=UTC), None)
    ]


def test_spans(instance, dataset):
    span = {"name": "GET /", "startTimeUnixNano": MIDNIGHT, "endTimeUnixNano": MIDNIGHT + 10**6}
    instance.ingest(dataset, [{"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}])
    assert instance.query(f"SELECT name, duration_ms, parent_span_id FROM {dataset}") == [
        ("GET /", 1.0, None)
    ]


def test_a_broken_request_is_named_and_spares_the_others(instance, dataset):
    content = request("a") + request("lost")[:-30] + '\n{"resourceMetrics": []}\n' + request("b")
    done = instance.run("ingest", dataset, stdin=content, check=False)
    assert done.returncode == 1
    assert "line 2: rejected: invalid JSON" in done.stderr
    assert "line 3: rejected: invalid OTLP" in done.stderr
    assert messages(instance, dataset) == ["a", "b"]


def test_a_request_may_be_larger_than_an_event(instance, dataset):
    instance.ingest(dataset, request(*map(str, range(20_000))), "--max-event-size=1KiB")
    assert messages(instance, dataset) == [*map(str, range(20_000))]


def test_a_file_that_is_being_written_goes_on_later(instance, dataset, tmp_path):
    path = tmp_path / "logs.json"
    content = request("a") + request("b")
    path.write_text(content[:-30])
    done = instance.run("ingest", dataset, path, check=False)
    assert done.returncode == 1 and "line 2 is cut short" in done.stderr

    path.write_text(content)
    instance.run("ingest", dataset, path)
    assert messages(instance, dataset) == ["a", "b"]
