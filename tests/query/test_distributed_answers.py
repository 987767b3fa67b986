"""Spread over three workers that come and go, queries give a heap table's answers."""

import pytest
import test_cases
import test_delete_property
from drawing import Drawer
from nasty import draw_events
from test_property import SEEDS
from twins import Twins, create_twins

from harness.fleet import running_fleet

RUNS = [("hot", {}), ("sealed", {}), ("mixed", {}), ("mixed", {"pruning": False})]
MERGED = [
    "SELECT avg(x), avg(n), sum(n), count(DISTINCT s), count(DISTINCT k), count(*) FROM t",
    "SELECT count(*), sum(n), avg(x), count(DISTINCT s), min(s) FROM t WHERE n % 1000 = 999",
    "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY x) FROM t WHERE n % 1000 = 999",
    "SELECT k, count(DISTINCT k), sum(k), max(k) FROM t GROUP BY k ORDER BY k",
    "SELECT s, count(*) FROM t GROUP BY s HAVING count(*) > 9 ORDER BY 2 DESC, 1 LIMIT 4 OFFSET 1",
    "SELECT event_id, raw FROM t ORDER BY x DESC NULLS LAST, event_id LIMIT 7 OFFSET 30",
    "SELECT event_id FROM t ORDER BY event_time DESC, event_id LIMIT 5",
    "SELECT count(*) FROM (SELECT FROM t LIMIT 250 OFFSET 200) AS last_rows",
    "SELECT count(DISTINCT event_id) FROM (SELECT event_id FROM t LIMIT 333) AS some_rows",
    *(
        f"SELECT b, avg(x), percentile_cont({fraction}) WITHIN GROUP (ORDER BY x), "
        f"percentile_disc({fraction}) WITHIN GROUP (ORDER BY s), count(DISTINCT n) "
        "FROM t GROUP BY b ORDER BY b"
        for fraction in (0, 0.07, 0.5, 0.99, 1)
    ),
]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    made = make_module_instance()
    create_twins(made, draw_events())
    made.query("ALTER ROLE main SET gobble.distribute = always", admin=True)
    return made


@pytest.fixture(scope="module")
def fleet(instance):
    with running_fleet(instance, 2) as running:
        yield running


@pytest.mark.usefixtures("fleet")
@pytest.mark.parametrize("sql", MERGED)
def test_partial_results_merge_exactly(connection, sql):
    Twins(connection).check(sql, is_ordered=True)


@pytest.mark.usefixtures("fleet")
def test_all_three_take_part(instance, connection):
    twins = Twins(connection)
    twins.choose("sealed")
    for sql in (MERGED[0], MERGED[5], MERGED[-1], "SELECT * FROM t"):
        assert twins.is_pushed_whole(sql)
        twins.choose("sealed")
        assert instance.explain(sql, connection=connection)["Workers"] == 3


@pytest.mark.parametrize("seed", SEEDS)
def test_drawn_queries(connection, fleet, seed):
    drawer = Drawer(f"distributed {seed}")
    with fleet.churning(seed):
        for _ in range(80):
            Twins(connection).check_drawn(drawer.query(), RUNS)


def test_deletes_and_the_past(instance, connection, fleet, dataset):
    check = test_delete_property.test_present_and_past_equal_a_heap_tables
    with fleet.churning("deletes"):
        check(instance, connection, dataset, 0, SEEDS[0])


@pytest.mark.parametrize("arrangement", ["hot", "sealed one to a segment"])
def test_shared_cases(instance, fleet, shared, arrangement):
    with fleet.churning(arrangement):
        test_cases.test_cases(instance, shared, arrangement)
