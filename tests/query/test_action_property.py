"""Drawn actions and rollbacks, between inserts, deletes and compactions, change no answer."""

import random

import pytest
from drawing import Drawer
from nasty import ZONES, draw_events
from test_delete_property import SEEDS, Pair
from twins import answer_of, create_dataset

from harness.actions import apply, draw_change

ROUNDS = 8
FIELDS = (["/k", "/b", "/s"], ["/k"], ["/n", "/x", "/m", "/j", "/o/a", "/rare7"])
GROUPINGS = [
    "SELECT k, count(*), sum(k) FROM t GROUP BY 1",
    "SELECT b, count(*), max(k), avg(k) FROM t GROUP BY 1",
    "SELECT raw -> 's', min(k), count(k) FROM t WHERE event_time > '2026-01-03Z' GROUP BY 1",
    "SELECT date_trunc('day', event_time), sum(k) FROM t GROUP BY 1",
    "SELECT sum(k), min(k) FROM t",
]


def step(instance, dataset, chance, standing):
    """`standing` has the actions that are in force, the latest last."""
    if standing and chance.random() < 0.35:
        instance.run("rollback", str(standing.pop()))
    else:
        flags = ["--future-only"] * (chance.random() < 0.2)
        standing.append(apply(instance, dataset, draw_change(chance, *FIELDS), *flags))


@pytest.mark.usefixtures("twin_connection")
@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_equals_a_heap_tables(instance, connection, dataset, seed):
    chance, events = random.Random(seed), draw_events()
    size = len(events) // ROUNDS
    create_dataset(connection, dataset, block_rows=size // 4)
    totals = {"by": [], "bigints": ["/k"], "doubles": [], "seconds": 0}
    apply(instance, dataset, {"rollups": {"totals": totals}})

    with instance.connect() as model:
        zone = chance.choice(ZONES)
        for session in (connection, model):
            session.execute(f"SET TimeZone = '{zone}'")

        pair = Pair(connection, model, dataset, Drawer(seed))
        standing, pasts, rolled_up = [], [], 0
        for number in range(ROUNDS):
            pair.insert(events[number * size : (number + 1) * size])
            if chance.random() < 0.5:
                pair.delete(f"event_id - {chance.randrange(pair.added)} BETWEEN 0 AND 5")
            for command in ("seal", "compact"):
                if chance.random() < (0.8 if command == "seal" else 0.3):
                    instance.run(command, dataset)
            step(instance, dataset, chance, standing)

            answers = pair.answers() + [(sql, False, answer_of(model, sql)) for sql in GROUPINGS]
            pair.check(answers)
            scan = instance.explain(GROUPINGS[-1], connection=connection)
            rolled_up += scan["Row Groups from Rollups"]
            [(now,)] = connection.execute("SELECT clock_timestamp()::text")
            pasts.append((answers, now))

        assert rolled_up > 0
        instance.run("verify", dataset)
        for answers, as_of in pasts:
            pair.check(answers, as_of)
