"""A topic that feeds a dataset."""

import json
from dataclasses import dataclass

from psycopg.rows import dict_row

from harness.instance import Instance
from harness.kafka import Kafka
from harness.waiting import wait_until


def numbered(numbers, **fields):
    return [json.dumps({"n": n, **fields}).encode() for n in numbers]


@dataclass
class Feed:
    instance: Instance
    kafka: Kafka
    dataset: str
    topic: str

    def produce(self, values, **options):
        self.kafka.produce(self.topic, values, **options)

    def set(self, changes):
        self.instance.query(
            "SELECT gobble.set_kafka_source(%s, %s, %s)",
            [self.dataset, self.topic, json.dumps(changes)],
        )

    def start(self, changes=None):
        self.set({"bootstrap.servers": self.kafka.brokers, **(changes or {})})

    def view(self, name, order):
        with self.instance.connect(row_factory=dict_row) as connection:
            query = f"SELECT * FROM gobble.{name} WHERE source = %s ORDER BY {order}"
            return connection.execute(query, [self.topic]).fetchall()

    def status(self):
        [status] = self.view("kafka_sources", "source")
        return status

    def rejections(self):
        return self.view("kafka_rejections", "partition, record_offset")

    def wait(self, **wanted):
        """Returns the source's status once it has these values."""
        seen = {}

        def matches():
            seen.update(self.status())
            return wanted.items() <= seen.items()

        try:
            wait_until(matches, f"the source has {wanted}")
        except TimeoutError as error:
            raise AssertionError(f"{error}: {seen}") from None
        return seen

    def wait_for(self, column, text):
        wait_until(lambda: text in (self.status()[column] or ""), f"{column} tells of {text}")

    def raws(self):
        rows = self.instance.query(f"SELECT raw FROM {self.dataset} ORDER BY event_id")
        return [raw for (raw,) in rows]

    def assert_holds(self, numbers):
        """Once the source has caught up, each of the numbered events is there exactly once."""
        self.wait(events=len(numbers), lag=0)
        assert sorted(raw["n"] for raw in self.raws()) == list(numbers)
