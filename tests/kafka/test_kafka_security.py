"""TLS, SASL, and the secrets that they take."""

from contextlib import closing

import pytest
from feed import numbered
from secure_broker import SecureBroker, make_certificate

from harness.kafka import Kafka

PASSWORD = 'pass\'word \\ "né"'
WRONG_PASSWORD = "an earlier password"
KEY_PASSWORD = "the key's password"


@pytest.fixture
def kafka():
    with closing(Kafka(broker_count=1)) as cluster:
        yield cluster


def test_tls_and_sasl_are_passed_through_and_secrets_stay_hidden(feed, tmp_path):
    def change(*settings):
        feed.instance.run("kafka", "set", feed.dataset, feed.topic, *settings)

    identity = make_certificate(tmp_path, "broker")
    certificate, key = make_certificate(tmp_path, "client", KEY_PASSWORD)
    (tmp_path / "password").write_text(f"{PASSWORD}\n")
    feed.produce(numbered(range(10)))

    with closing(SecureBroker(feed.kafka, identity, certificate, "reader", PASSWORD)) as broker:
        change(
            f"bootstrap.servers={broker.address}",
            "security.protocol=SASL_SSL",
            f"ssl.certificate.pem=@{certificate}",
            f"ssl.key.pem=@{key}",
            f"ssl.key.password={KEY_PASSWORD}",
            "sasl.username=reader",
            f"sasl.password={WRONG_PASSWORD}",
        )
        feed.wait_for("last_error", "certificate verify failed")

        change(f"ssl.ca.pem=@{identity[0]}")
        feed.wait_for("last_error", "wrong password")
        assert feed.wait(state="failing")["events"] == 0

        change(f"sasl.password=@{tmp_path / 'password'}")
        feed.assert_holds(range(10))
        assert feed.wait(state="running")["settings"]["sasl.password"] == "********"

    shown = [feed.instance.log(role) for role in ("gateway", "postgres")]
    for (relation,) in feed.instance.query("""
            SELECT oid::regclass::text FROM pg_class
            WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'v')
              AND has_table_privilege(oid, 'SELECT')"""):
        shown += [row for (row,) in feed.instance.query(f"SELECT r::text FROM {relation} r")]

    assert any("wrong password" in text for text in shown)
    for secret in ("pass'word", WRONG_PASSWORD, KEY_PASSWORD, key.read_text().splitlines()[1]):
        assert not any(secret in text for text in shown)
