from contextlib import closing

import pytest
from feed import Feed

from harness.kafka import Kafka


@pytest.fixture(scope="session")
def kafka():
    with closing(Kafka.from_environment()) as cluster:
        yield cluster


@pytest.fixture
def feed(instance, kafka, dataset):
    """Its source is yet to be started."""
    yield Feed(instance, kafka, dataset, kafka.create_topic())
    instance.query("SELECT gobble.drop_kafka_source(dataset, source) FROM gobble.kafka_sources")
