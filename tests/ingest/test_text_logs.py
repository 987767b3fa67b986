"""Plain-text logs and logfmt, and the options that say what a time leaves out."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from harness.sending import send_file, send_request
from harness.waiting import wait_until

NOON = datetime(2025, 12, 4, 12, tzinfo=UTC)

JAVA_TRACE = """\
java.lang.IllegalStateException: 2020-01-01 00:00:00 has passed
\tat a.B.c(B.java:1)
\t... 3 more
Caused by: a.Late: 2020-01-01 00:00:00"""

PYTHON_TRACE = """\
Traceback (most recent call last):
  File "a.py", line 1, in <module>

ValueError: no"""


def stored(instance, dataset, columns="event_time, message"):
    return instance.query(f"SELECT {columns} FROM {dataset} ORDER BY event_id")


def test_the_time_is_found_near_the_start_and_the_rest_is_the_message(instance, dataset):
    lines = {
        "2025-12-04 12:00:00,000 - app - INFO - up": "app - INFO - up",
        "2025-12-04 13:00:00.000 CET [12] LOG:  ready": "[12] LOG:  ready",
        "2025-12-04T12:00:00Z stdout F hello": "stdout F hello",
        "[Thu Dec 04 12:00:00 2025] [notice] ok": "[notice] ok",
        '::1 - ann [04/Dec/2025:05:00:00 -0700] "GET /" 200': '::1 - ann "GET /" 200',
        "<34>Dec  4 12:00:00 est su: 2048 bytes": "<34> est su: 2048 bytes",
        "Dec  4 12:00:00 2048 bytes": "2048 bytes",
        "I1204 12:00:00.000000       1 main.go:7] up": "1 main.go:7] up",
        "a.log.2020-01-01_10:00:00 2025-12-04 12:00:00 up": "a.log.2020-01-01_10:00:00 up",
        "WARN  2025/12/04 12:00:00 due at 2030-01-01 00:00": "WARN due at 2030-01-01 00:00",
        "\x1b[90m2025-12-04T12:00:00Z\x1b[0m up": "\x1b[90m\x1b[0m up",
        "1764849600.000 TCP_MISS/200": "TCP_MISS/200",
        "2025-12-04 12:00:00 -12.5 dBm": "-12.5 dBm",
        "2025-12-04 12:00:00 +15% load": "+15% load",
        "Dec  4 12:00:00 EST-DB1 sshd: up": "EST-DB1 sshd: up",
        "2025-12-04 12:00:00": "",
    }
    assert instance.ingest(dataset, "\n".join(lines), "--year=2025").stderr == ""
    assert stored(instance, dataset) == [(NOON, message) for message in lines.values()]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_stack_trace_joins_its_event_wherever_the_file_is_cut(instance, dataset, end):
    messages = [f"ERROR one\n{JAVA_TRACE}", "INFO two", f"ERROR three\n{PYTHON_TRACE}"]
    text = "".join(f"2025-12-04 12:00:00 {message}\n" for message in messages) * 15000
    assert send_file(instance, dataset, text.replace("\n", end).encode()).warnings == ""

    counts = instance.query(f"SELECT event_time, message, count(*) FROM {dataset} GROUP BY 1, 2")
    assert sorted(counts) == sorted((NOON, message, 15000) for message in messages)


def test_lines_without_times_are_events_of_their_own(instance, dataset):
    log = b"one\ntwo\n\tat a.B\nthree\n"
    assert "--input-format text" in instance.run("ingest", dataset, stdin=log, check=False).stderr

    outcome = send_file(instance, dataset, log, format="text")
    assert "3 events, from line 1: no time" in outcome.warnings
    assert stored(instance, dataset, "message") == [("one",), ("two\n\tat a.B",), ("three",)]


@pytest.mark.parametrize("line", [b"2025-12-04 12:00:00 up", b"ts=1764849600 message=up"])
def test_lines_that_end_with_cr_alone_are_refused(instance, dataset, line):
    assert "CR alone" in send_file(instance, dataset, line + b"\r" + line).failure


def test_an_endless_trace_is_split_and_loses_no_line(instance, dataset):
    instance.ingest(dataset, "2025-12-04 12:00:00 x\n" + "\tx\n" * 10000)
    counts = [text.count("x") for (text,) in stored(instance, dataset, "message")]
    assert (len(counts), sum(counts)) == (3, 10001)


def test_a_pipes_last_line_does_not_wait_for_the_next(instance, dataset):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    with instance.spawn("ingest", dataset, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"2025-12-04 12:00:00 up\n")
        process.stdin.flush()
        wait_until(lambda: stored(instance, dataset, "event_time") == [(NOON,)], "it is stored")
    assert process.returncode == 0


def test_syslog_is_of_the_latest_year_that_is_past_unless_one_is_given(instance, dataset):
    now = datetime.now(UTC).replace(microsecond=0)
    times = [now - timedelta(minutes=5), now - timedelta(days=360)]
    instance.ingest(dataset, [f"{time:%b %e %T} db1 cron: tick" for time in times])
    instance.ingest(dataset, "Dec 31 23:58:00 db1 cron: tick", "--year=2019")

    times.append(datetime(2019, 12, 31, 23, 58, tzinfo=UTC))
    assert stored(instance, dataset) == [(time, "db1 cron: tick") for time in times]


@pytest.mark.parametrize("send", [send_file, send_request])
@pytest.mark.parametrize(
    ("name", "line"), [("text", "04/12/2025 13:00 up"), ("json", '{"ts":"04/12/2025 13:00"}')]
)
def test_an_ambiguous_date_asks_for_a_format(instance, dataset, send, name, line):
    warnings = send(instance, dataset, line.encode(), format=name).warnings
    assert "ambiguous" in warnings and "--time-format" in warnings

    options = {"format": name, "time_format": "%d/%m/%Y %H:%M", "time_zone": "Europe/Paris"}
    assert send(instance, dataset, line.encode(), **options).warnings == ""
    [(first, arrival), (second, _)] = stored(instance, dataset, "event_time, ingest_time")
    assert (first, second) == (arrival, NOON)


def test_logfmt_values_get_their_types(instance, dataset):
    lines = [
        r'ts=2025-12-04T12:00:00Z n=7 ms=1.50 tiny=1e-05 ok=true none=null flag empty= q="7"',
        r'time="2025-12-04 12:00:00" zip=01234 id=123e4567 url=/a?b=c m="say \"é\"\n" p="C:\Users"',
        "panic: no\n\tmain.go:1",
        "2025-12-04T12:00:00Z at=info",
        "2025-12-04T12:00:00Z plain words",
        "ts=1764849600",
    ]
    assert instance.ingest(dataset, lines).stderr == ""
    assert stored(instance, dataset, "event_time, raw - 'ts' - 'time' - 'timestamp'") == [
        (NOON, event)
        for event in [
            {"n": 7, "ms": 1.5, "tiny": 1e-5, "ok": True, "none": None}
            | {"flag": True, "empty": "", "q": "7"},
            {"zip": "01234", "id": "123e4567", "url": "/a?b=c", "m": 'say "é"\n'}
            | {"p": r"C:\Users", "stack_trace": "panic: no\n\tmain.go:1"},
            {"at": "info"},
            {"message": "plain words"},
            {},
        ]
    ]


def test_a_request_of_plain_text_has_its_format_detected(instance, dataset):
    bodies = [
        "2025-12-04 12:00:00 up",
        "ts=1764849600 message=up",
        '{"ts":1764849600,"message":"up"}',
    ]
    for body in bodies:
        assert instance.post_events(dataset, body, {"Content-Type": "text/plain"}).status == 200
    assert stored(instance, dataset) == [(NOON, "up")] * 3
