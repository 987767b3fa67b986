"""JSON as people have it: arrays, pretty-printed objects and wrappers."""

import gzip
import json

import pyarrow
import pytest

from harness.sending import send_file, send_request

EVENTS = [{"ts": 1767225600 + n, "s": '"]}\\', "list": [{"n": n}]} for n in range(3)]
UNTIMED = [{"n": 1}, {"n": 2}]

SHAPES = {
    "array": json.dumps,
    "pretty array": lambda events: json.dumps(events, indent=2),
    "unindented array": lambda events: json.dumps(events, indent=0),
    "pretty objects": lambda events: "\n".join(json.dumps(event, indent=2) for event in events),
    "objects on one line": lambda events: "".join(map(json.dumps, events)),
    "wrapper": lambda events: json.dumps({"Records": events}),
    "wrapper of any name": lambda events: json.dumps({"n": 3, "x": events, "z": ["]"]}, indent=1),
    "joined wrappers": lambda events: "".join(
        json.dumps({"events": part}) for part in (events[:1], [], events[1:])
    ),
}


def stored(instance, dataset):
    return [raw for (raw,) in instance.query(f"SELECT raw FROM {dataset} ORDER BY event_id")]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_events(instance, dataset, shape):
    assert send_file(instance, dataset, SHAPES[shape](EVENTS).encode()).errors == []
    assert stored(instance, dataset) == EVENTS


@pytest.mark.parametrize(
    ("shape", "compress"),
    [
        ("array", gzip.compress),
        ("pretty objects", bytes),
        ("wrapper of any name", lambda data: pyarrow.compress(data, "zstd", asbytes=True)),
    ],
)
def test_shapes_stream_past_the_size_of_an_event(instance, dataset, shape, compress):
    events = [{"ts": 1767225600, "n": n, "pad": "x" * 4000} for n in range(5000)]
    outcome = send_file(instance, dataset, compress(SHAPES[shape](events).encode()))
    assert (outcome.errors, outcome.failure) == ([], "")
    assert instance.query(f"SELECT n FROM {dataset} ORDER BY event_id") == [
        (n,) for n in range(5000)
    ]


@pytest.mark.parametrize(
    "events",
    [
        [{"tags": UNTIMED}],
        [{"items": []}],
        [{"ts": 1767225600, "events": EVENTS}],
        [{"events": EVENTS, "logs": EVENTS}],
        [{"items": UNTIMED}, {"n": 3}],
        [{"order": 1, "items": UNTIMED}] * 2,
    ],
)
def test_an_event_that_holds_an_array_is_no_wrapper(instance, dataset, events):
    instance.ingest(dataset, events)
    assert stored(instance, dataset) == events


def test_dropping_a_wrappers_other_members_is_warned_of_and_can_be_refused(instance, dataset):
    wrapper = {"total": 2, "data": UNTIMED}
    assert "--records" in instance.ingest(dataset, [wrapper]).stderr
    instance.ingest(dataset, [wrapper], "--records=")
    assert stored(instance, dataset) == [*UNTIMED, wrapper]


@pytest.mark.parametrize("send", [send_file, send_request])
def test_a_named_key_may_be_nested(instance, dataset, send):
    page = {"ts": 1, "hits": {"total": 2, "hits": UNTIMED, "more": [{}]}, "after": {}}
    data = "\n".join(map(json.dumps, [page, {"hits": 0}, page])).encode()
    assert send(instance, dataset, data, records="hits.hits").errors == []
    assert stored(instance, dataset) == [*UNTIMED, {"hits": 0}, *UNTIMED]


def test_a_request_is_never_guessed_to_be_a_wrapper(instance, dataset):
    instance.post_events(dataset, [{"events": EVENTS}])
    assert stored(instance, dataset) == [{"events": EVENTS}]


@pytest.mark.parametrize("shape", ["array", "wrapper"])
def test_a_file_that_is_cut_off_gives_its_whole_events_and_an_error(instance, dataset, shape):
    outcome = send_file(instance, dataset, SHAPES[shape](EVENTS)[:-10].encode())
    assert ["element 3" in reason for _, reason in outcome.errors] == [True]
    assert stored(instance, dataset) == EVENTS[:2]


@pytest.mark.parametrize("shape", ["pretty objects", "pretty array", "unindented array"])
def test_a_banner_above_json_does_not_make_it_a_text_log(instance, dataset, shape):
    events = [{"ts": "2026-01-01 00:00:00", "due": "2027-01-01 00:00:00"}] * 3
    data = "// exported 2026-01-01\n" + SHAPES[shape](events)
    assert [line for line, _ in send_file(instance, dataset, data.encode()).errors] == [1]
    assert stored(instance, dataset) == events


def test_a_line_of_very_many_empty_arrays_is_passed_over(instance, dataset):
    assert instance.post_events(dataset, "[,]" * 2_000_000 + '{"n": 1}').json()["accepted"] == 1
