"""Under `auto` the layout follows the workload, within its budget, and then stays as it is."""

from learning import (
    HOURLY,
    ONE_SHOP,
    RARE,
    actions,
    advise,
    draw_events,
    load,
    policy,
    run,
    set_policy,
)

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


def test_it_undoes_what_measures_worse(instance, connection, dataset):
    load(instance, dataset, **AUTO)
    since = "SELECT max(length(note)) FROM {} WHERE event_time >= '%s'"
    run(connection, dataset, since % "2026-01-01 04:25Z", times=3)
    run(connection, dataset, HOURLY)
    await_actions(instance, dataset, [("rollup", "applied")])

    run(connection, dataset, since % "2026-01-01Z")
    wait_until(lambda: actions(instance, dataset)[0] == ("rollup", "rolled back"), "it is undone")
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
    load(instance, dataset, rewrite_budget=1000, compact_segments=0, **AUTO)
    instance.ingest(dataset, draw_events(AUTO["count"], seed=2))
    instance.seal(dataset)
    run(connection, dataset, HOURLY)

    def waits():
        return actions(instance, dataset, "error") == [("it waits for rewrite_budget",)]

    wait_until(waits, "the budget has run out")
    assert actions(instance, dataset, "state, round(progress::numeric, 1)::float8") == [
        ("applying", 0.5)
    ]

    set_policy(instance, dataset, rewrite_budget=10**9)
    await_actions(instance, dataset, [("rollup", "applied")])


def test_it_follows_the_value_that_is_asked_for(instance, connection, dataset):
    def values():
        return [key["values"] for key in policy(instance, dataset)["cluster_by"]]

    load(instance, dataset, **AUTO)
    run(connection, dataset, ONE_SHOP)
    await_actions(instance, dataset, [("cluster key", "applied")])

    # Advice that saw only the first run must not be the last word.
    another_shop = ONE_SHOP.replace("shop-3", "shop-4")
    with instance.connect() as other:
        run(other, dataset, another_shop, times=1)
        assert_it_rests(instance, dataset)
        run(other, dataset, another_shop)
    wait_until(lambda: values() == [["shop-3", "shop-4"]], "both values are set apart")
