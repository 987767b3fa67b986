"""Exactly once, whatever fails."""

import itertools
import os
import signal
from contextlib import closing

import pytest
from feed import numbered

from harness.gateway import Gateway
from harness.kafka import PARTITIONS, Kafka
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


@pytest.fixture
def second_gateway(instance):
    with closing(Gateway(instance)) as gateway:
        yield gateway.process


@pytest.fixture
def no_gateway(instance):
    os.kill(instance.pid("supervisor"), signal.SIGSTOP)
    os.kill(instance.pid("gateway"), signal.SIGKILL)
    yield
    os.kill(instance.pid("supervisor"), signal.SIGCONT)
    instance.wait_until_healthy()


def wait_for_gateways(feed, count):
    """Until that many gateways have each reported on their share since this was called."""
    since = feed.instance.value("SELECT now()")
    query = """
        SELECT (SELECT count(*) FROM gobble.kafka_gateway), count(*)
        FROM gobble.kafka_report WHERE reported_at > %s"""
    wait_until(
        lambda: feed.instance.query(query, [since], admin=True) == [(count, count)],
        f"{count} gateways consume",
    )


@pytest.mark.usefixtures("no_gateway")
def test_ten_kills_during_a_load(feed):
    """Just before a commit, just after one, and wherever it happens to be."""
    feed.start()
    numbers = itertools.count()

    def produce():
        feed.produce([*numbered(itertools.islice(numbers, 1000)), b"unreadable"])

    points = itertools.cycle(["ingest-committing", "ingest-committed", None])
    for point in itertools.islice(points, 10):
        stored = feed.status()["events"]
        if point:
            feed.instance.failpoints.arm(point, "kill")
        produce()
        with closing(Gateway(feed.instance)) as gateway:
            if not point:
                wait_until(lambda stored=stored: feed.status()["events"] > stored, "it stores")
            produce()
            if not point:
                gateway.process.kill()
            gateway.wait_until_killed()

    with closing(Gateway(feed.instance)):
        feed.assert_holds(range(20_000))
        feed.wait(rejected=20)
    assert len(feed.rejections()) == 20


def test_a_commit_whose_outcome_is_unknown_is_not_repeated(feed):
    feed.produce(numbered(range(100)))
    with feed.instance.failpoints.armed("ingest-committed", "fail"):
        feed.start()
        feed.wait(state="blocked")

    feed.produce(numbered(range(100, 200)))
    feed.assert_holds(range(200))


def test_gateways_share_the_partitions_and_take_over(feed, second_gateway):
    feed.start()
    wait_for_gateways(feed, 2)

    # Until its place lapses, the share of a gateway that is frozen stays unread.
    second_gateway.send_signal(signal.SIGSTOP)
    feed.produce(numbered(range(400)))
    feed.wait(events=200)

    second_gateway.kill()
    feed.assert_holds(range(400))


def test_a_gateway_that_wakes_late_is_fenced_off(feed, second_gateway):
    instance = feed.instance
    feed.start()
    wait_for_gateways(feed, 2)

    with instance.failpoints.armed("kafka-storing", "pause"):
        feed.produce(numbered(range(400)))
        instance.failpoints.wait("kafka-storing")
        second_gateway.send_signal(signal.SIGSTOP)

    lapse = "UPDATE gobble.kafka_gateway SET seen_at = now() - interval '1 minute'"
    instance.query(lapse, admin=True)
    feed.assert_holds(range(400))

    second_gateway.send_signal(signal.SIGCONT)
    wait_for_gateways(feed, 2)
    feed.produce(numbered(range(400, 800)))
    feed.assert_holds(range(800))


def test_a_full_hot_tail_pauses_the_source(feed):
    instance = feed.instance
    feed.start()
    with instance.failpoints.armed("seal-claimed", "pause"):
        instance.query("""SELECT gobble.set_policy(%s, '{"hot_tail_bytes": 1}')""", [feed.dataset])
        feed.produce(numbered([0]))
        feed.wait(events=1)

        feed.produce(numbered(range(1, 50)))
        assert "hot tail" in feed.wait(state="blocked", lag=49)["last_error"]
        assert feed.raws() == [{"n": 0}]

    feed.assert_holds(range(50))


def test_an_outage_of_kafka_is_shown_and_outlived(feed):
    feed.produce(numbered(range(40)))
    feed.start()
    feed.wait(events=40)

    with feed.kafka.down():
        assert "cannot reach Kafka" in feed.wait(state="failing")["last_error"]

    for partition in range(PARTITIONS):
        feed.kafka.control("partition_set_leader", feed.topic.encode(), partition, 2)
    feed.produce(numbered(range(40, 80)))
    feed.assert_holds(range(80))
    feed.wait(state="running")


def test_a_restart_of_postgres_is_outlived(feed):
    feed.start()
    feed.produce(numbered(range(4000)))
    feed.wait(state="running")
    feed.produce(numbered(range(4000, 8000)))
    feed.instance.kill("postgres")
    feed.assert_holds(range(8000))


def test_records_that_kafka_deleted_unread_are_told_of(feed):
    feed.kafka.control("cluster_handle")  # only the mock forgets all but a partition's last 5 MB
    feed.produce(numbered([0]), partition=0)
    feed.start()
    feed.wait(events=1)
    feed.set({"paused": True})
    feed.instance.kill("gateway")

    feed.produce(numbered(range(1, 21), padding="x" * 600_000), partition=0)
    feed.set({"paused": False})
    feed.wait(rejected=1, lag=0)

    [_, *kept] = feed.instance.query(f"SELECT n FROM {feed.dataset} ORDER BY n")
    oldest = kept[0][0]
    assert oldest > 1 and kept == [(n,) for n in range(oldest, 21)]
    assert f"deleted offsets 1 to {oldest - 1} of partition 0" in feed.rejections()[0]["reason"]


def test_offsets_are_never_applied_to_another_log(feed):
    feed.produce(numbered(range(8)))
    feed.start()
    feed.wait(events=8)

    with closing(Kafka()) as other:
        other.produce(feed.topic, numbered(range(8, 40)))
        feed.set({"bootstrap.servers": other.brokers})
        feed.wait_for("last_error", "another cluster")

    ahead = "UPDATE gobble.kafka_partition SET next_offset = 1000"
    feed.instance.query(ahead, admin=True)
    feed.start()
    feed.wait_for("last_error", "no longer reaches offset 1000")
    assert len(feed.raws()) == 8
