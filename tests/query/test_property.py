"""Drawn queries give a heap table's answers, however the events lie and whatever is turned off."""

import os

import pytest
from drawing import Drawer
from twins import difference

# GOBBLE_TEST_SEEDS=100 searches further.
SEEDS = range(int(os.environ.get("GOBBLE_TEST_SEEDS", "3")))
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
    pushed_whole = with_rows = 0

    for _ in range(QUERIES_PER_SEED):
        query = drawer.query()
        wanted = twins.answer(query.sql, "heap")
        assert query.can_fail or not wanted.sqlstate, query.sql

        for arrangement, settings in RUNS:
            got = twins.answer(query.sql, arrangement, **settings)
            skipped_the_failing_row = wanted.sqlstate and not got.sqlstate
            fault = not skipped_the_failing_row and difference(got, wanted, query.is_ordered)
            assert not fault, f"{arrangement} {settings}: {fault}: {query.sql}"

        pushed_whole += twins.is_pushed_whole(query.sql)
        with_rows += len(wanted.rows) > 1

    assert pushed_whole > QUERIES_PER_SEED / 2
    assert with_rows > QUERIES_PER_SEED / 3
