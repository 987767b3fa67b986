"""Wrong keys, wrong options, and input past the limits."""

import bz2
import gzip
import lzma

import pytest

from harness.sending import send_file, send_request

MIB = 1 << 20
either_way = pytest.mark.parametrize("send", [send_file, send_request])


def exists(instance, dataset):
    return instance.value("SELECT count(*) FROM gobble.datasets WHERE dataset = %s", [dataset]) > 0


@pytest.mark.parametrize("authorization", [None, "Bearer wrong", "Bearer "])
def test_a_wrong_key_stores_nothing(instance, dataset, authorization):
    assert instance.post_events(dataset, [{"n": 1}], {"Authorization": authorization}).status == 401
    assert not exists(instance, dataset)


def test_an_idempotency_key_belongs_to_its_dataset(instance, dataset):
    for name, event in ((dataset, {"n": 1}), (f"{dataset}_other", {"n": 2})):
        assert instance.post_events(name, [event], {"Idempotency-Key": "same"}).status == 200
        assert instance.query(f"SELECT raw FROM {name}") == [(event,)]
    assert instance.post_events(dataset, [{}], {"Idempotency-Key": "k" * 256}).status == 400


def test_a_body_that_inflates_past_the_limit_is_refused_whole(instance, dataset):
    bomb = gzip.compress(b'{"n":1}\n') + gzip.compress(b"\n" * MIB) * 1000
    assert instance.post_events(dataset, bomb).status == 413
    assert not exists(instance, dataset)


@either_way
@pytest.mark.parametrize(
    ("name", "line"),
    [("json", '{"m":"%s"}'), ("ndjson", '{"m":"%s"}'), ("logfmt", "m=%s"), ("text", "%s")],
)
def test_an_oversized_event_is_rejected_alone(instance, dataset, send, name, line):
    data = "\n".join(line % text for text in ("a", "x" * (13 * MIB), "b"))
    outcome = send(instance, dataset, data.encode(), format=name)
    assert outcome.accepted == 2
    assert outcome.errors == [(2, f"the event is larger than the limit of {8 * MIB} bytes")]


@either_way
def test_nesting_is_refused_from_one_past_the_limit(instance, dataset, send):
    lines = ['{"a":' + "[" * depth + "]" * depth + "}" for depth in (127, 128, 1000000)]
    outcome = send(instance, dataset, "\n".join(lines).encode())
    assert outcome.accepted == 1
    reason = "the event is nested deeper than the limit of 128"
    assert outcome.errors == [(2, reason), (3, reason)]


@either_way
def test_what_is_no_event_is_rejected(instance, dataset, send):
    outcome = send(instance, dataset, b'7\n"text"\n{"n":\n')
    assert outcome.accepted == 0
    assert [line for line, _ in outcome.errors] == [1, 2, 3]


@either_way
@pytest.mark.parametrize(
    ("option", "value"), [("time_zone", "Mars/Olympus"), ("year", "26"), ("format", "yaml")]
)
def test_a_wrong_option_is_named(instance, dataset, send, option, value):
    assert value in send(instance, dataset, b"{}", **{option: value}).failure
    assert not exists(instance, dataset)


@either_way
@pytest.mark.parametrize(("name", "module"), [("bzip2", bz2), ("xz", lzma)])
def test_another_compression_is_named(instance, dataset, send, name, module):
    assert f"compressed with {name}" in send(instance, dataset, module.compress(b"{}")).failure


@pytest.mark.parametrize(
    ("body", "has_hint"),
    [
        (b"2026-01-31 10:00:00 started\n", True),
        (b"[main] started\n", True),
        (b"name,count\na,1\n", True),
        (b'{"n": \n', False),
    ],
)
def test_text_that_is_posted_as_json_gets_a_hint(instance, dataset, body, has_hint):
    reply = instance.post_events(dataset, body)
    hint = reply.json().get("hint", "")
    assert reply.status == 400
    assert ("?format=text" in hint and "gobble ingest" in hint) == has_hint
