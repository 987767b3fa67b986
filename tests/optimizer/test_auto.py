"""Under `auto` the layout follows the workload, within its budget, and then stays as it is."""

from learning import HOURLY, ONE_SHOP, RARE, actions, advise, load, policy, run, set_policy

from harness.actions import is_settled
from harness.waiting import wait_until

AUTO = {"optimize": "auto", "advise_every": "1 second", "count": 16_000}
OF_DATASET = "dataset_id = (SELECT id FROM gobble.dataset WHERE name = %s)"


def await_actions(instance, dataset, wanted):
    wait_until(lambda: actions(instance, dataset) == wanted, f"the actions are {wanted}")


def let_months_pass(instance, dataset):
    query = f"UPDATE gobble.pattern SET last_at = last_at - interval '60 days' WHERE {OF_DATASET}"
    instance.query(query, [dataset], admin=True)


def assert_it_rests(instance, dataset):
    before = actions(instance, dataset)
    advise(instance, dataset)
    assert is_settled(instance, dataset) and actions(instance, dataset) == before


def test_it_follows_a_shift_drops_what_is_unused_and_settles(instance, connection, dataset):
    load(instance, dataset, **AUTO)
    run(connection, dataset, HOURLY)
    await_actions(instance, dataset, [("rollup", "applied")])
    run(connection, dataset, HOURLY)
    assert_it_rests(instance, dataset)

    run(connection, dataset, RARE)
    await_actions(instance, dataset, [("rollup", "applied"), ("promote field", "applied")])
    let_months_pass(instance, dataset)
    run(connection, dataset, RARE)

    def only_the_new_stands():
        return ("rollup", "withdrawn") in actions(instance, dataset) and is_settled(
            instance, dataset
        )

    wait_until(only_the_new_stands, "the rollup is withdrawn")
    advise(instance, dataset)
    wait_until(lambda: is_settled(instance, dataset), "all is done")
    settings = policy(instance, dataset)
    assert settings["rollups"] == {} and settings["field_storage"]["/tags/t7"] == "column"
    assert_it_rests(instance, dataset)


def test_it_undoes_what_measures_worse_and_does_not_try_again(instance, connection, dataset):
    load(instance, dataset, **AUTO)
    one_shop = ONE_SHOP + " AND event_time >= '2026-01-01Z'"
    run(connection, dataset, one_shop)
    await_actions(instance, dataset, [("cluster key", "applied")])

    # The same pattern, but with values that the action does nothing for, and more of each event.
    worse = "UPDATE gobble.action_pattern SET bytes_before = bytes_before / 2 WHERE action_id = %s"
    instance.query(worse, actions(instance, dataset, "id")[0], admin=True)
    with instance.connect() as other:
        run(other, dataset, one_shop.replace("shop-3", "shop-4"))
    await_actions(instance, dataset, [("cluster key", "rolled back")])
    assert "times as much as before" in actions(instance, dataset, "end_reason")[0][0]


def test_it_does_not_return_to_what_was_rolled_back(instance, connection, dataset):
    load(instance, dataset, **AUTO)
    run(connection, dataset, HOURLY)
    await_actions(instance, dataset, [("rollup", "applied")])
    instance.run("rollback", str(actions(instance, dataset, "id")[0][0]))

    assert advise(instance, dataset).keys() == {"rollup"}
    assert actions(instance, dataset) == [("rollup", "rolled back")]


def test_it_leaves_alone_what_a_person_has_set(instance, connection, dataset):
    load(instance, dataset, field_storage={"/tags/t7": "residual"}, **AUTO)
    run(connection, dataset, RARE)
    assert advise(instance, dataset).keys() == {"promote field"}
    assert actions(instance, dataset) == []


def test_it_keeps_to_the_budget(instance, connection, dataset):
    load(instance, dataset, rewrite_budget=1000, **AUTO)
    run(connection, dataset, HOURLY)
    paused = f"SELECT paused_revision FROM gobble.relayout WHERE {OF_DATASET}"
    wait_until(lambda: instance.value(paused, [dataset], admin=True), "the budget has run out")
    assert actions(instance, dataset, "state, progress") == [("applying", 0)]

    set_policy(instance, dataset, rewrite_budget=10**9)
    await_actions(instance, dataset, [("rollup", "applied")])
    spent = f"SELECT spent_bytes FROM gobble.relayout WHERE {OF_DATASET}"
    assert instance.value(spent, [dataset], admin=True) > 1000
