"""Drawn inserts, deletes and seals leave a dataset, and each of its pasts, as a heap table."""

import os
import random

import pytest
from drawing import Drawer
from nasty import COLUMNS, SEED, draw_events
from twins import answer_of, copy_events, create_dataset, difference

SEEDS = [f"{SEED}.{i}" for i in range(int(os.environ.get("GOBBLE_TEST_SEEDS", "3")))]
LAYOUTS = [{}, {"partition_by": "b"}, {"cluster_by": "k"}]
ROUNDS = 8
SHORTCUTS = [
    "SELECT count(*) FROM t",
    "SELECT b, count(*) FROM t GROUP BY b",
    "SELECT event_id FROM t ORDER BY event_time DESC, event_id LIMIT 5",
]


class Pair:
    """`t` is a view of the dataset in one session, and a heap table in the other."""

    def __init__(self, real, model, dataset, drawer):
        self.real, self.model, self.dataset, self.drawer = real, model, dataset, drawer
        columns = f"event_time, event_id, raw, {', '.join(COLUMNS)}"
        real.execute(f"CREATE TEMPORARY VIEW t AS SELECT {columns} FROM {dataset}")
        model.execute("CREATE TEMPORARY TABLE t (LIKE twins_heap.t)")
        self.added = self.deleted = 0

    def insert(self, events):
        copy_events(self.real, self.dataset, events)
        self.model.execute(
            "INSERT INTO t SELECT * FROM twins_heap.t WHERE event_id BETWEEN %s AND %s",
            [self.added + 1, self.added + len(events)],
        )
        self.added += len(events)

    def delete(self, narrowing):
        sql = f"DELETE FROM t WHERE {narrowing} AND {self.drawer.condition()} RETURNING *"
        with self.model.transaction(force_rollback=True):
            if answer_of(self.model, sql).sqlstate:
                return
        got, wanted = answer_of(self.real, sql), answer_of(self.model, sql)
        assert not difference(got, wanted, is_ordered=False), sql
        self.deleted += len(wanted.rows)

    def answers(self):
        """The heap table's, to each shortcut and to some drawn queries that do not fail."""
        drawn = [self.drawer.query() for _ in range(6)]
        queries = [(sql, False) for sql in SHORTCUTS] + [(q.sql, q.is_ordered) for q in drawn]
        answers = [(sql, is_ordered, answer_of(self.model, sql)) for sql, is_ordered in queries]
        return [answer for answer in answers if not answer[2].sqlstate]

    def check(self, answers, as_of=""):
        self.real.execute("SELECT set_config('gobble.as_of', %s, false)", [as_of])
        for sql, is_ordered, wanted in answers:
            fault = difference(answer_of(self.real, sql), wanted, is_ordered)
            assert not fault, f"as of {as_of or 'now'}: {fault}: {sql}"


@pytest.mark.usefixtures("twin_connection")
@pytest.mark.parametrize(("index", "seed"), list(enumerate(SEEDS)))
def test_present_and_past_equal_a_heap_tables(instance, connection, dataset, index, seed):
    chance, events = random.Random(seed), draw_events()
    size = len(events) // ROUNDS
    create_dataset(connection, dataset, block_rows=size // 4, **LAYOUTS[index % len(LAYOUTS)])

    with instance.connect() as model:
        pair = Pair(connection, model, dataset, Drawer(seed))
        pasts = []
        for number in range(ROUNDS):
            pair.insert(events[number * size : (number + 1) * size])
            for _ in range(3):
                first = chance.randrange(pair.added)
                narrowings = [f"event_id % 7 = {first % 7}", f"event_id - {first} BETWEEN 0 AND 20"]
                pair.delete(chance.choice(narrowings))
            if chance.random() < 0.6:
                instance.seal(dataset)

            answers = pair.answers()
            pair.check(answers)
            [(now,)] = connection.execute("SELECT clock_timestamp()::text")
            connection.execute("SELECT gobble.create_tag(%s, %s)", [dataset, f"round-{number}"])
            pasts += [(answers, now), (answers, f"round-{number}")]

        assert 0 < pair.deleted < pair.added
        for answers, as_of in pasts:
            pair.check(answers, as_of)
