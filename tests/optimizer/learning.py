"""Events that the default layout serves badly, and what the optimizer's tests do with them."""

import json
import random

START = 1_767_225_600  # 2026-01-01
RUNS = 20

RARE = "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY raw -> 'tags' ->> 't7') FROM {}"
HOURLY = "SELECT date_trunc('hour', event_time), level, avg(ms) FROM {} GROUP BY 1, 2"
ONE_SHOP = "SELECT event_time, note FROM {} WHERE shop = 'shop-3'"


def draw_events(count, seed=1):
    draw = random.Random(seed)
    return [
        {
            "ts": START + number + draw.random(),
            "level": draw.choice(["info", "info", "warn", "error"]),
            "shop": f"shop-{draw.randrange(40)}",
            "ms": draw.randrange(100_000) / 100,
            "ref": f"{draw.getrandbits(64):016x}",
            "note": f"order {draw.randrange(10**9)} took the long way",
            "tags": {f"t{draw.randrange(100)}": f"v{draw.randrange(10**6)}" for _ in range(2)},
        }
        for number in range(count)
    ]


def set_policy(instance, dataset, **changes):
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(changes)])


def policy(instance, dataset):
    return instance.value("SELECT policy FROM gobble.datasets WHERE dataset = %s", [dataset])


def load(instance, dataset, count=16_000, **changes):
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    set_policy(instance, dataset, **({"block_rows": 1000} | changes))
    instance.ingest(dataset, draw_events(count))
    instance.seal(dataset)


def run(connection, dataset, query, times=RUNS):
    """Returns the rows in order, with doubles rounded."""
    for _ in range(times):
        rows = connection.execute(query.format(dataset)).fetchall()
    return sorted(
        (
            tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in row)
            for row in rows
        ),
        key=repr,
    )


def bytes_read(instance, dataset, query):
    return instance.explain(query.format(dataset))["Bytes Read"]


def stored_bytes(instance, dataset):
    query = "SELECT bytes + synopsis_bytes FROM gobble.datasets WHERE dataset = %s"
    return instance.value(query, [dataset])


def advise(instance, dataset):
    """The recommendations by kind. The verdict shows in the report of a test that fails."""
    done = instance.run("advise", dataset, "--format=json")
    print(done.stdout, done.stderr)
    return {row["kind"]: row for row in map(json.loads, done.stdout.splitlines())}


def actions(instance, dataset, columns="kind, state"):
    query = f"SELECT {columns} FROM gobble.actions WHERE dataset = %s ORDER BY id"
    return instance.query(query, [dataset])
