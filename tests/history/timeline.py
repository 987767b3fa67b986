"""A dataset of numbered events, one a minute, for the tests of deletes and history."""

import json
from datetime import UTC, datetime, timedelta

START = datetime(2026, 1, 1, tzinfo=UTC)


class Timeline:
    def __init__(self, instance, connection, name):
        self.instance, self.connection, self.name = instance, connection, name
        self.count = 0
        self.run("SELECT gobble.create_dataset('{t}')")
        self.run("SELECT gobble.set_column('{t}', 'n', 'bigint')")
        self.run("SELECT gobble.set_column('{t}', 'kind', 'text')")
        self.set_policy(seal_after="1 day", block_rows=10)

    def execute(self, sql, params=None, connection=None):
        """{t} stands for the dataset."""
        return (connection or self.connection).execute(sql.replace("{t}", self.name), params)

    def run(self, sql, params=None, connection=None):
        cursor = self.execute(sql, params, connection)
        return cursor.fetchall() if cursor.description else cursor.rowcount

    def value(self, sql, params=None):
        [(value,)] = self.run(sql, params)
        return value

    def set_policy(self, **changes):
        self.run("SELECT gobble.set_policy('{t}', %s)", [json.dumps(changes)])

    def add(self, count, seal=False):
        numbers = range(self.count, self.count + count)
        self.count += count
        events = [
            {"time": (START + timedelta(minutes=n)).isoformat(), "n": n, "kind": "ab"[n % 2]}
            for n in numbers
        ]
        assert self.instance.post_events(self.name, events).json()["accepted"] == count
        if seal:
            self.instance.seal(self.name)

    def numbers(self, as_of=""):
        """Those of the visible events, which a count must agree with."""
        with self.connection.transaction(force_rollback=True):
            self.run("SELECT set_config('gobble.as_of', %s, true)", [str(as_of)])
            numbers = [n for (n,) in self.run("SELECT n FROM {t} ORDER BY n")]
            assert self.value("SELECT count(*) FROM {t}") == len(numbers)
        return numbers

    def now(self):
        return self.value("SELECT clock_timestamp()")

    def explain(self, sql):
        return self.instance.explain(sql.replace("{t}", self.name), connection=self.connection)

    def counter(self, column):
        return self.value(f"SELECT {column} FROM gobble.datasets WHERE dataset = '{{t}}'")


def without(count, *gone):
    return [n for n in range(count) if n not in gone]
