"""`gobble generate` gives the data that docs/benchmarks.md describes."""

import json
import math
import re
import statistics
import subprocess
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from pytest import approx

GOBBLE = Path(__file__).parents[2] / "build/gobble"
COUNT = 100_000
END = datetime(2026, 12, 25, tzinfo=UTC)


def generate(*arguments):
    command = [GOBBLE, "generate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def time_of(event):
    return datetime.fromisoformat(event["timestamp"])


def zipf_share(rank, count):
    return 1 / rank / sum(1 / other for other in range(1, count + 1))


@pytest.fixture(scope="module")
def text():
    return generate(COUNT)


@pytest.fixture(scope="module")
def events(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_seed_settles_the_events():
    assert generate(100, "--seed", 7) == generate(100, "--seed", 7) != generate(100, "--seed", 8)
    assert generate(0) == ""


def test_size_and_spelling(text, events):
    assert len(events) == COUNT
    assert len(text) / COUNT == approx(414, abs=3)
    assert len(re.findall(r'"duration_ms":\d+\.\d[1-9]?,', text)) == COUNT


def test_times_are_even_and_nearly_in_order(events):
    step = timedelta(days=30) / COUNT
    offsets = [
        (time_of(event) - (END - step * (COUNT - index))).total_seconds()
        for index, event in enumerate(events)
    ]
    assert -600 <= min(offsets) < -500
    assert 1.9 < max(offsets) <= 2
    assert sum(offset < 0 for offset in offsets) == approx(COUNT / 1000, rel=0.3)


def test_days_set_the_span():
    days = {json.loads(line)["timestamp"][:10] for line in generate(99, "--days", 2).splitlines()}
    assert days == {"2026-12-23", "2026-12-24"}


def test_skewed_dimensions(events):
    services = Counter(event["service_name"] for event in events).most_common()
    assert len(services) == 20
    assert services[7] == ("billing", approx(COUNT * zipf_share(8, 20), rel=0.05))
    assert len({event["host"] for event in events}) == 500
    assert len({event["endpoint"] for event in events}) == 200

    users = Counter(event["user_id"] for event in events)
    assert users[1] == approx(COUNT * zipf_share(1, 1_000_000), rel=0.05)
    assert 990_000 < max(users) <= 1_000_000


def test_incidents_fail_and_are_slow(events):
    def half_hour(event):
        return (END - time_of(event)) // timedelta(minutes=30)

    incidents = {half_hour(event) for event in events if event["status_code"] >= 500}
    assert len(incidents) == approx(30 * 48 / 50, rel=0.4)
    assert min(incidents) < 48

    during = [event for event in events if half_hour(event) in incidents]
    failed = [event for event in during if event["status_code"] >= 500]
    assert len(failed) / len(during) == approx(0.2, abs=0.03)
    assert all("timeout" in event["message"] and event["severity"] == "ERROR" for event in failed)

    calm = [event for event in events if half_hour(event) not in incidents]
    assert sum(event["status_code"] == 200 for event in calm) / len(calm) == approx(0.9, abs=0.01)
    for group, factor in [(calm, 1), (during, 9)]:
        logs = [math.log(event["duration_ms"] / factor) for event in group]
        assert (statistics.fmean(logs), statistics.stdev(logs)) == approx((3, 0.8), abs=0.05)


def test_nearby_events_share_a_trace(events):
    places = defaultdict(list)
    for index, event in enumerate(events):
        places[event["trace_id"]].append(index)
    assert COUNT / len(places) == approx(4, abs=0.2)
    assert max(indexes[-1] - indexes[0] for indexes in places.values()) < 40
    assert len({event["span_id"] for event in events}) == COUNT


def test_attributes_are_sparse_and_typed(events):
    types = defaultdict(set)
    for event in events:
        for key, value in list(event["attributes"].items())[2:]:
            assert key.startswith(event["service_name"] + "_")
            types[key].add(type(value))

    assert {len(event["attributes"]) - 2 for event in events} == {0, 1, 2, 3, 4}
    assert 1990 <= len(types) <= 2000
    assert types["billing_40"] == {str}
    shares = Counter(kind for (kind,) in types.values())
    assert [shares[kind] for kind in (int, str, bool)] == approx([667] * 3, abs=20)

    versions = [event["attributes"]["version"] for event in events]
    assert versions == sorted(versions)
    assert len({event["attributes"]["region"] for event in events}) == 3
