import json

EVENTS = 5000


def create(instance, dataset, **policy):
    """Its events stay hot until they are sealed on purpose."""
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    settings = json.dumps({"seal_after": "1 day", **policy})
    instance.query("SELECT gobble.set_policy(%s, %s)", [dataset, settings])


def add_segments(instance, dataset, *parts):
    for numbers in parts:
        instance.ingest(dataset, [{"n": n} for n in numbers])
        instance.seal(dataset)


def numbers_of(plan):
    return sorted(plan.to_table()["n"].to_pylist())
