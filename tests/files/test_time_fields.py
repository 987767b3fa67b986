"""Times that are split over two fields, or lie in a field that is not found."""

import json

import pytest


@pytest.mark.parametrize(
    ("date", "time", "flags", "expected"),
    [
        ("2026-01-31", "14:05:09", [], "14:05:09"),
        ("2026-01-31", "2:05 PM", [], "14:05:00"),
        ("31.01.2026", "14:05:09,25", [], "14:05:09.25"),
        ("2026-01-31", "14:05:09+02:00", [], "12:05:09"),
        (20260131, 140509, [], "14:05:09"),
        ("2026-01-31T00:00:00", "14:05:09", [], "14:05:09"),
        ("Jan 31", "14:05:09", ["--year=2026"], "14:05:09"),
        ("2026-01-31", "14:05:09", ["--time-zone=Europe/Paris"], "13:05:09"),
        ("2026-01-31", "14:05:09", ["--time-field=date"], "14:05:09"),
        ("2026-01-31", "14:05:09", ["--time-field=time"], "14:05:09"),
        ("26/01/31", "14:05:09", ["--time-format=%y/%m/%d"], "14:05:09"),
        ("260131", "14.05.09", ["--time-format=%y%m%d %H.%M.%S"], "14:05:09"),
        ("2020-02-02", "2026-01-31T14:05:09Z", [], "14:05:09"),
        ("2026-01-31T14:05:09Z", "15:05:09", [], "14:05:09"),
        ("2026-01-31T14:05:09Z", 12.5, [], "14:05:09"),
        ("2026-01-31", 12.5, ["--time-field=date"], "00:00:00"),
    ],
)
def test_a_date_and_a_time_are_joined(loader, date, time, flags, expected):
    event = json.dumps({"TIME": time, "Date": date})
    assert loader.load("a.json", event, *flags).stderr == ""
    assert loader.load("a.tsv", f"date\ttime\n{date}\t{time}\n", *flags).stderr == ""
    assert loader.times() == [f"2026-01-31 {expected}"] * 2


def test_a_better_field_is_not_displaced_by_the_pair(loader):
    loader.load("a.log", "date=2020-02-02 time=01:02:03 ts=2026-01-31T14:05:09Z\n")
    assert loader.times() == ["2026-01-31 14:05:09"]


@pytest.mark.parametrize("time", ["noon", "25:61:00", 12.5])
def test_a_time_that_cannot_be_joined_is_warned_of(loader, time):
    done = loader.load("a.json", json.dumps({"date": "2026-01-31", "time": time}))
    assert "the date alone" in done.stderr
    assert loader.times() == ["2026-01-31 00:00:00"]


def test_the_date_column_settles_its_order_or_stops_the_load(loader):
    start = "Date,Time\n02/01/2026,10:00\n"
    assert "ambiguous" in loader.load("a.csv", start, check=False).stderr
    loader.load("a.csv", f"{start}01/31/2026,11:00\n")
    assert loader.times() == ["2026-02-01 10:00:00", "2026-01-31 11:00:00"]


@pytest.mark.parametrize(
    ("name", "content", "typed", "meant"),
    [
        ("a.json", '{"created_at": "2026-01-31"}', "craeted_at", "created_at"),
        ("a.json", '{"meta": {"at": 1769817600}}', "meta.ta", "meta.at"),
        ("a.csv", "n,Order date\n1,2026-01-31\n", "order_date", "Order date"),
        ("a.log", "n=1 seen=2026-01-31\n", "timestamp", "seen"),
    ],
)
def test_a_mistyped_time_field_stops_the_load(loader, name, content, typed, meant):
    done = loader.load(name, content, "--time-field", typed, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"--time-field '{meant}'" in done.stderr
    assert loader.times() == []

    loader.load(name, content, "--time-field", meant)
    assert loader.times() == ["2026-01-31 00:00:00"]


def test_only_some_events_need_the_named_field(loader):
    start = '{"n": 1}\n{"at": 1769817600}\n'
    for content in (start, start + '{"n": 3}\n'):
        assert "no time field" in loader.load("a.json", content, "--time-field=at").stderr
    assert len(loader.times()) == 3


@pytest.mark.parametrize(
    ("event", "advice"),
    [
        ({"id": 1769817600, "seen": "2026-01-31 10:00"}, "--time-field 'seen'"),
        ({"born": "1990-01-31", "seen": "2026-01-31 10:00"}, "--time-field 'seen'"),
        ({"response_time": 12, "meta": {"createdAt": 1769817600}}, "--time-field 'meta.createdAt'"),
        ({"id": 1769817600, "response_time": 12}, "--time-field names"),
    ],
)
def test_a_field_that_looks_like_the_time_is_named(loader, event, advice):
    assert advice in loader.load("a.json", json.dumps(event)).stderr
