"""What becomes of each kind of record."""

import gzip
import json
from datetime import UTC, datetime

from feed import numbered

from harness.waiting import wait_until

NEW_YEAR = datetime(2026, 1, 1, 0, 0, 0, 250_000, UTC)


def test_records_arrive_in_order_under_every_compression(feed):
    codecs = ["none", "gzip", "snappy", "lz4", "zstd"]
    for place, codec in enumerate(codecs):
        values = numbered(range(100 * place, 100 * (place + 1)), message="the same words")
        feed.produce(values, partition=1, compression=codec)
    feed.start()

    status = feed.wait(state="running", events=500, lag=0)
    assert (status["partitions"], status["rejected"], status["last_error"]) == (4, 0, None)
    assert feed.instance.query(f"SELECT n FROM {feed.dataset} ORDER BY event_id") == [
        (n,) for n in range(500)
    ]
    offsets = [row["next_offset"] for row in feed.view("kafka_partitions", "partition")]
    assert offsets == [0, 500, 0, 0]

    group = f"polygobble.main.{feed.dataset}.{feed.topic}"
    wait_until(lambda: feed.kafka.group_offset(group, feed.topic, 1) == 500, "Kafka is told")


def test_an_event_has_its_own_time_or_else_its_records(feed):
    times = [
        "1767225600.25",
        '"1767225600250"',
        "1767225600250000",
        "1.76722560025e9",
        '"2026-01-01 02:00:00.25+02"',
        '"2026-01-01 01:00:00.25"',
    ]
    feed.produce((f'{{"meta": {{"at": {time}}}}}'.encode() for time in times), milliseconds=1)
    feed.produce([b"{}"], milliseconds=1767225600250)
    feed.start({"time_field": "meta.at", "time_zone": "Europe/Paris"})

    feed.wait(events=7)
    assert feed.instance.query(f"SELECT DISTINCT event_time FROM {feed.dataset}") == [(NEW_YEAR,)]


def test_odd_events_come_back_whole(feed):
    texts = [
        '{"v":1}',
        '{"v":1.50}',
        '{"v":"slow"}',
        '{"v":{"p":2}}',
        '{"id":9007199254740995}',
        '{"id":18446744073709551615}',
        '{"env":"a","env":"b"}',
        '{"net.port":1,"net":{"port":2}}',
        '{"host":"a","Host":"b","raw":1,"block":2,"":3}',
        '{"ts":"2001-01-01T00:00:00Z"}',
        '{\n  "ts": "2199-01-01T00:00:00Z"\n}',
    ]
    feed.produce((text.encode() for text in texts), partition=0)
    feed.start()

    feed.wait(events=len(texts))
    feed.wait_for("last_warning", '"v"')
    expected = feed.instance.query("SELECT unnest(%s::text[])::jsonb::text", [texts])
    stored = f"SELECT raw::text FROM {feed.dataset} ORDER BY event_id"
    assert feed.instance.query(stored) == expected
    feed.instance.seal(feed.dataset)
    assert feed.instance.query(stored) == expected


def test_a_record_is_read_as_a_file_would_be(feed):
    first, second = {"m": "né"}, {"m": "b"}
    lines = [json.dumps(event, ensure_ascii=False).encode() for event in (first, second)]
    cases = [
        (b'{"m":"a\xffb"}', [{"m": "a\ufffdb"}]),
        (rb'{"m":"\ud800"}', [{"m": "\ufffd"}]),
        (rb'{"m":"a\u0000b"}', [{"m": "a\ufffdb"}]),
        (b'{"ratio":NaN,"low":-Infinity}', [{"ratio": "NaN", "low": "-Infinity"}]),
        (b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines), [first, second]),
        (b"[" + b",".join(lines) + b"]", [first, second]),
        (lines[0].decode().encode("utf-16"), [first]),
        (gzip.compress(lines[0] + b"\n") + gzip.compress(lines[1]), [first, second]),
        (None, []),
        (b"", []),
        (b" \n", []),
    ]
    feed.produce((value for value, _ in cases), partition=2)
    feed.start()

    expected = [event for _, events in cases for event in events]
    assert feed.wait(events=len(expected), lag=0)["rejected"] == 0
    assert feed.raws() == expected
    feed.wait_for("last_warning", "partition 2, offset 0: ")


def test_an_unreadable_record_is_kept_and_blocks_nothing(feed):
    cases = [
        (b'{"n":', 0, "line 1: invalid JSON"),
        (b"\x00\x00\x00\x00\x07\xfe\xffavro", 0, "line 1: "),
        (b'{"n":1}\n{"n":\n{"n":2}\nmore', 2, "line 2: invalid JSON"),
        (gzip.compress(b'{"n":-1}')[:-6], 0, "truncated"),
        (gzip.compress(b" " * (9 << 20)), 0, "limit"),
        (b'{"n":' + b"[" * 200 + b"]" * 200 + b"}", 0, "nest"),
    ]
    values = [*numbered([0]), *(value for value, _, _ in cases), *numbered([3])]
    feed.produce(values, partition=3)
    feed.start()

    feed.assert_holds(range(4))
    assert feed.status()["rejected"] == len(cases)
    for offset, (kept, case) in enumerate(zip(feed.rejections(), cases, strict=True), start=1):
        value, events, reason = case
        assert (kept["partition"], kept["record_offset"]) == (3, offset)
        assert (kept["value"], kept["events"]) == (value, events)
        assert reason in kept["reason"]


def test_only_the_newest_unreadable_records_are_kept(feed):
    feed.produce([b"x" * 10_000] * 20, partition=0)
    feed.start({"rejection_bytes": 25_000})

    feed.wait(rejected=20, lag=0)
    assert [kept["record_offset"] for kept in feed.rejections()] == [17, 18, 19]


def test_endless_new_keys_leave_the_catalog_bounded(feed):
    feed.produce(b'{"cart":{"sku%d":1}}' % n for n in range(20_000))
    feed.start()

    feed.wait(events=20_000)
    found = f"SELECT count(*) FROM {feed.dataset} WHERE raw->'cart' ? 'sku19999'"
    assert feed.instance.value(found) == 1
    fields = "SELECT count(*) FROM gobble.fields WHERE dataset = %s"
    assert feed.instance.value(fields, [feed.dataset]) <= 10_000
