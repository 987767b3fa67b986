"""A plan's byte ranges alone give a heap table's rows, for drawn columns and conditions."""

import pytest
from drawing import Drawer
from nasty import COLUMNS
from test_property import SEEDS

from harness.plans import arrow_rows, keep_only_ranges, plan_of, sql_rows

PLANS_PER_SEED = 40
POINTERS = ["/o", "/o/a", "/o/a~1b", "/o/", "/x", "/rare3", "/timestamp", "/d" * 8, "/d" * 10]


def draw_condition(seed):
    """One that cannot raise an error."""
    drawer = Drawer(seed)
    drawer.can_fail = True
    return drawer.condition()


@pytest.mark.parametrize("arrangement", ["hot", "sealed", "mixed"])
def test_every_column_and_pointer(instance, twins, arrangement, tmp_path):
    twins.choose("heap")
    for name in ["event_time", "raw", *COLUMNS, *POINTERS]:
        plan = plan_of(instance, f"twin_{arrangement}", ["event_id", name])
        keep_only_ranges(plan, tmp_path)
        sql = f"SELECT event_id, {plan.document['columns'][1]['sql']} FROM t"
        assert arrow_rows(plan.to_table()) == sql_rows(twins.connection, sql), name


@pytest.mark.parametrize("seed", SEEDS)
def test_drawn_plans(instance, twins, seed, tmp_path):
    twins.choose("heap")
    drawer = Drawer(seed)
    exact = pruned = 0

    for number in range(PLANS_PER_SEED):
        where = draw_condition(f"{seed}.{number}")
        columns = ["event_id", *drawer.rng.sample(["raw", "event_time", *COLUMNS], 2)]
        dataset = drawer.pick("twin_sealed", "twin_sealed", "twin_mixed")
        plan = plan_of(instance, dataset, columns, where, exact=False)
        keep_only_ranges(plan, tmp_path)

        got = arrow_rows(plan.to_table())
        select = f"SELECT {', '.join(columns)} FROM t WHERE"
        wanted = sql_rows(twins.connection, f"{select} {where}")
        if plan.unsupported:
            left = " AND ".join(condition["sql"] for condition in plan.unsupported)
            got &= sql_rows(twins.connection, f"{select} {left}")
        assert got == wanted, f"{dataset}: {where}"

        figures = plan.document["pruning"]
        exact += not plan.unsupported
        pruned += figures["row_groups_planned"] < figures["row_groups_total"]

    assert exact >= PLANS_PER_SEED / 5
    assert pruned >= PLANS_PER_SEED / 10
