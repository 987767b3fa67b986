"""Actions of the tests' own choosing, which take the same way as those that advice finds."""

import json
import random
from collections.abc import Mapping, Sequence
from typing import Any

from harness.instance import Instance

RECOMMEND = """
    SELECT gobble.recommend(id, 'drawn', 'A change for a test.', %s, 0, '{}', '[]')
    FROM gobble.dataset WHERE name = %s AND dropped_at IS NULL
"""
ROLES = ["identifier", "dimension", "metric", "text", "payload", "sparse", "none"]


def recommend(instance: Instance, dataset: str, change: Mapping[str, Any]) -> int:
    action: int = instance.value(RECOMMEND, [json.dumps(change), dataset], admin=True)
    return action


def apply(instance: Instance, dataset: str, change: Mapping[str, Any], *flags: str) -> int:
    action = recommend(instance, dataset, change)
    instance.run("apply", str(action), *flags)
    return action


def is_settled(instance: Instance, dataset: str) -> bool:
    """No advice is awaited, and no action is under way."""
    query = """SELECT NOT is_pending AND NOT EXISTS (
                   SELECT FROM gobble.actions
                   WHERE dataset = %(name)s AND state IN ('applying', 'rolling back'))
               FROM gobble.advice_progress(%(name)s)"""
    return bool(instance.value(query, {"name": dataset}))


def draw_change(
    draw: random.Random,
    dimensions: Sequence[str],
    bigints: Sequence[str],
    others: Sequence[str],
    scale: int = 1,
) -> dict[str, Any]:
    """One of any kind of action. Fields are given as pointers, and `scale` multiplies sizes."""
    dimension, field = draw.choice(dimensions), draw.choice([*dimensions, *bigints, *others])
    rollup = {
        "by": sorted(draw.sample(dimensions, draw.randint(1, min(len(dimensions), 2)))),
        "bigints": sorted(bigints),
        "doubles": [],
        "seconds": draw.choice([0, 0, 900, 3600, 86400]),
    }
    forms: list[dict[str, Any]] = [{}, {"buckets": 3}, {"values": ["1", "a", "true"]}]
    changes: list[dict[str, Any]] = [
        {"rollups": {f"drawn_{draw.randrange(4)}": rollup}},
        {"rollups": {f"drawn_{draw.randrange(4)}": rollup}},
        {"field_storage": {field: draw.choice(["column", "residual"])}},
        {"field_roles": {field: draw.choice(ROLES)}},
        {"block_rows": scale * draw.choice([7, 32, 500])},
        {"seal_events": scale * draw.choice([60, 300, 600])},
        {"partition_by": [{"field": dimension, "buckets": 2}]},
        {"cluster_by": [{"field": dimension, **draw.choice(forms)}]},
        {"warm_fields": [field]},
    ]
    return draw.choice(changes)
