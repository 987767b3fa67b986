"""Drawn queries give a heap table's answers, however the events lie and whatever is turned off."""

import os

import pytest
from drawing import Drawer
from nasty import SEED, ZONES

# GOBBLE_TEST_SEEDS=100 searches further.
SEEDS = [f"{SEED}.{i}" for i in range(int(os.environ.get("GOBBLE_TEST_SEEDS", "3")))]
QUERIES_PER_SEED = 100
RUNS = [
    ("hot", {}),
    ("sealed", {}),
    ("mixed", {}),
    ("mixed", {"pruning": False}),
    ("mixed", {"pushdown": False}),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_equal_a_heap_tables(twins, seed):
    drawer = Drawer(seed)
    twins.connection.execute(f"SET TimeZone = '{drawer.pick(*ZONES)}'")
    pushed_whole = with_rows = 0

    for _ in range(QUERIES_PER_SEED):
        query = drawer.query()
        wanted = twins.check_drawn(query, RUNS)
        pushed_whole += twins.is_pushed_whole(query.sql)
        with_rows += len(wanted.rows) > 1

    assert pushed_whole > QUERIES_PER_SEED / 3
    assert with_rows > QUERIES_PER_SEED / 3
