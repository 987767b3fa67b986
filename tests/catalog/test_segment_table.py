"""The states of a segment, and finding segments among very many."""

import itertools

import pytest
from psycopg import errors

from harness.instance import plan_nodes

STATES = ["BUILDING", "SEALED", "PUBLISHED", "SUPERSEDED", "DELETING", "DELETED", "FAILED"]
LEGAL = {*itertools.pairwise(STATES[:6])} | {
    ("BUILDING", "FAILED"),
    ("SEALED", "FAILED"),
    ("FAILED", "DELETING"),
}

ADD_SEGMENTS = """
    INSERT INTO gobble.segment (dataset_id, tenant_id, row_count, block_count, min_time, max_time,
        bytes, synopsis_bytes, index_offset, index_length, index_checksum, policy_version, state,
        object_key, synopsis_key, sha256, synopsis_sha256)
    SELECT id, tenant_id, 1, 1, now() - n * interval '1 hour', now() - (n - 1) * interval '1 hour',
           1, 1, 0, 1, 0, 1, %s, 'none', 'none', '', ''
    FROM gobble.dataset, generate_series(1, %s) n WHERE name = %s
    RETURNING id, dataset_id"""


@pytest.fixture
def admin(instance, dataset):
    """In a transaction that is rolled back, so the keeper never meets its made-up segments."""
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    with instance.connect(admin=True) as connection, connection.transaction(force_rollback=True):
        yield connection


def test_only_legal_transitions_are_allowed(admin, dataset):
    allowed = set()
    for old, new in itertools.permutations(STATES, 2):
        segment, _ = admin.execute(ADD_SEGMENTS, [old, 1, dataset]).fetchone()
        try:
            with admin.transaction():
                admin.execute("UPDATE gobble.segment SET state = %s WHERE id = %s", [new, segment])
            allowed.add((old, new))
        except errors.ObjectNotInPrerequisiteState:
            pass
    assert allowed == LEGAL


def test_the_last_hour_is_found_without_visiting_the_rest(admin, dataset):
    _, dataset_id = admin.execute(ADD_SEGMENTS, ["PUBLISHED", 20_000, dataset]).fetchone()
    admin.execute("SET LOCAL ROLE main")
    [(plans,)] = admin.execute(f"""
        EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT * FROM gobble.segment
        WHERE dataset_id = {dataset_id} AND state = 'PUBLISHED'
          AND max_time >= now() - interval '1 hour' AND min_time <= now()""")

    plan = plans[0]["Plan"]
    assert plan["Actual Rows"] == 2
    assert "segment_by_time" in [node.get("Index Name") for node in plan_nodes(plan)]
    assert plan["Shared Hit Blocks"] + plan["Shared Read Blocks"] < 30
