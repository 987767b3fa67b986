"""Setting sources, and what a tenant can and cannot do with them."""

import json

import psycopg
import pytest
from feed import numbered
from psycopg import errors


def test_the_command_sets_lists_pauses_and_drops(feed):
    def kafka(action, *settings):
        feed.instance.run("kafka", action, feed.dataset, feed.topic, *settings)

    def listing():
        lines = feed.instance.run("kafka", "list", "--format=json").stdout.splitlines()
        return [(row["source"], row["state"], row["events"]) for row in map(json.loads, lines)]

    feed.produce(numbered(range(5)))
    kafka("set", f"bootstrap.servers={feed.kafka.brokers}")
    feed.wait(state="running", events=5)
    assert listing() == [(feed.topic, "running", 5)]

    kafka("set", "paused=true")
    assert listing() == [(feed.topic, "paused", 5)]
    feed.produce(numbered(range(5, 9)))
    kafka("set", "paused=")
    feed.assert_holds(range(9))

    kafka("drop")
    assert listing() == []
    assert len(feed.raws()) == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stop", "logs", "topic"], "kafka takes list"),
        (["set", "logs", "topic", "localhost:9092"], "NAME=VALUE"),
        (["set", "logs", "topic", "ssl.ca.pem=@absent.pem"], "absent.pem"),
        (["set", "logs", "topic", "start=latest"], "needs bootstrap.servers"),
        (["set", "logs", "a topic", "start=latest"], "cannot name a Kafka source"),
    ],
)
def test_the_command_says_what_is_wrong(instance, arguments, message):
    done = instance.run("kafka", *arguments, check=False)
    assert done.returncode != 0 and message in done.stderr


def test_a_source_may_start_at_the_end_but_only_once(feed):
    feed.produce(numbered(range(-8, 0)))
    feed.start({"start": "latest"})
    feed.wait(state="running", lag=0)

    feed.set({"paused": True})
    feed.produce(numbered(range(6)))
    feed.set({"paused": False})
    feed.assert_holds(range(6))


def test_dropping_the_dataset_drops_its_sources_for_good(feed):
    feed.produce(numbered(range(4)))
    feed.start()
    feed.wait(events=4)

    feed.instance.query("SELECT gobble.drop_dataset(%s)", [feed.dataset])
    feed.produce(numbered(range(4, 8)))
    assert feed.view("kafka_sources", "source") == []

    feed.start()
    feed.assert_holds(range(8))


@pytest.mark.parametrize(
    "changes",
    [
        {"plugin.library.paths": "plugin.so"},
        {"ssl.engine.location": "engine.so"},
        {"ssl.providers": "legacy"},
        {"sasl.kerberos.kinit.cmd": "true"},
        {"sasl.mechanism": "GSSAPI"},
        {"sasl.mechanism": "PLAIN,GSSAPI"},
        {"sasl.mechanism": "OAUTHBEARER"},
        {"sasl.mechanisms": "GSSAPI"},
        {"ssl.ca.location": "ca.pem"},
        {"ssl.key.location": "key.pem"},
        {"ssl.keystore.location": "keys.p12"},
        {"debug": "all"},
        {"auto.offset.reset": "latest"},
        {"queued.max.messages.kbytes": 2_000_000},
        {"topic": "^.*"},
        {"start": "yesterday"},
    ],
)
def test_settings_that_reach_beyond_the_topic_are_refused(feed, changes):
    with pytest.raises(errors.InvalidParameterValue, match=next(iter(changes))):
        feed.start(changes)
    assert feed.view("kafka_sources", "source") == []


def test_the_mechanism_is_never_left_to_default_to_kerberos(feed):
    feed.start({"paused": True, "security.protocol": "SASL_SSL", "sasl.mechanism": None})
    settings = feed.instance.query(
        "SELECT s.* FROM gobble.kafka_source, gobble.kafka_client_settings(id) s", admin=True
    )
    assert dict(settings)["sasl.mechanism"] == "PLAIN"


def test_a_topic_is_fixed_and_sources_are_limited(feed):
    feed.start({"paused": True})
    with pytest.raises(errors.InvalidParameterValue, match="topic cannot change"):
        feed.set({"topic": "another"})

    settings = json.dumps({"bootstrap.servers": feed.kafka.brokers, "paused": True})
    add = "SELECT gobble.set_kafka_source(%s, 's' || n, %s) FROM generate_series(1, %s) n"
    with pytest.raises(errors.ProgramLimitExceeded, match="at most 32"):
        feed.instance.query(add, [feed.dataset, settings, 32])
    feed.instance.query(add, [feed.dataset, settings, 31])


def test_a_source_belongs_to_its_tenant(feed):
    feed.produce([b"unreadable"])
    feed.start()
    feed.wait(state="running", rejected=1)

    instance = feed.instance
    instance.query("SELECT gobble.create_tenant('onlooker', 'its password')", admin=True)
    with instance.connect(user="onlooker", password="its password") as onlooker:
        relations = onlooker.execute("""
            SELECT oid::regclass::text FROM pg_class
            WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'v')
              AND relname ~ 'kafka_(?!setting)' AND has_table_privilege(oid, 'SELECT')
            """).fetchall()
        assert len(relations) >= 3
        for (relation,) in relations:
            assert instance.value(f"SELECT count(*) FROM {relation}") > 0
            assert onlooker.execute(f"SELECT * FROM {relation}").fetchall() == []

        with pytest.raises(psycopg.Error, match="there is no dataset"):
            onlooker.execute("SELECT gobble.drop_kafka_source(%s, %s)", [feed.dataset, feed.topic])

    for private in ("kafka_secret", "kafka_client_settings(1)", "join_kafka_gateways()"):
        with pytest.raises(errors.InsufficientPrivilege):
            instance.query(f"SELECT * FROM gobble.{private}")


def test_a_wrong_zone_is_shown_and_consumes_nothing(feed):
    feed.produce(numbered(range(3)))
    feed.start({"time_zone": "Mars/Olympus"})
    status = feed.wait(state="failing")
    assert "Mars/Olympus" in status["last_error"] and status["events"] == 0
