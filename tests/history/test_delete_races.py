"""A DELETE holds, and counts each event once, however its steps fall among those of others."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import combinations_with_replacement

import pytest
from psycopg import errors
from timeline import without

from harness.waiting import wait_until

# Waits for an advisory lock after it has read its sources, and before it records anything.
GATED_DELETE = (
    "DELETE FROM {t} WHERE n IN (3, 13) AND pg_advisory_xact_lock_shared(n * 0)::text = ''"
)

SEAL_POINTS = ["seal-claimed", "seal-sealed", "seal-publishing"]
COMPACT_POINTS = ["compact-claimed", "compact-sealed", "compact-publishing"]
PURGE_POINTS = ["mend-claimed", "mend-sealed", "mend-publishing"]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def await_blocked(timeline, connection):
    blockers, pid = "SELECT pg_blocking_pids(%s)", connection.info.backend_pid
    wait_until(lambda: timeline.value(blockers, [pid]), "the DELETE waits")


@contextmanager
def session(timeline):
    with ThreadPoolExecutor() as pool, timeline.instance.connect(autocommit=False) as connection:
        yield connection, lambda sql: pool.submit(timeline.run, sql, connection=connection)


def delete_steps(timeline):
    """Yields once it has scanned, once it has recorded, and once it has committed."""
    with session(timeline) as (connection, start):
        timeline.run("SELECT pg_advisory_lock(0)")
        deleting = start(GATED_DELETE)
        try:
            await_blocked(timeline, connection)
            yield
        finally:
            timeline.run("SELECT pg_advisory_unlock(0)")
        assert deleting.result() == 2
        yield
    yield


def keeper_steps(timeline, request, points, is_done):
    """Yields with the keeper paused at each point, and once it is done."""
    failpoints = timeline.instance.failpoints
    try:
        for point in points:
            failpoints.arm(point, "pause")
        timeline.run(request)
        for point in points:
            failpoints.wait(point)
            yield
            failpoints.disarm(point)
    finally:
        failpoints.disarm_all()
    wait_until(is_done, "the keeper is done")
    yield


def orders(points):
    """For each of a DELETE's three steps, how many of the keeper's come before it."""
    return list(combinations_with_replacement(range(len(points) + 2), 3))


def interleave(timeline, keeper, order):
    deleter = delete_steps(timeline)
    taken = 0
    for before in order:
        assert timeline.numbers() == without(20)
        for _ in range(before - taken):
            next(keeper)
        taken = before
        next(deleter)

    assert timeline.numbers() == without(20, 3, 13)
    for _ in keeper:
        assert timeline.numbers() == without(20, 3, 13)
    assert timeline.counter("row_count") == 18


@pytest.mark.parametrize("order", orders(SEAL_POINTS), ids=str)
def test_against_a_seal(timeline, order):
    timeline.add(20)
    request = "SELECT gobble.request_seal('{t}')"
    seal = keeper_steps(timeline, request, SEAL_POINTS, lambda: timeline.counter("hot_rows") == 0)
    interleave(timeline, seal, order)


@pytest.mark.parametrize("order", orders(COMPACT_POINTS), ids=str)
def test_against_a_compaction(timeline, order):
    timeline.add(10, seal=True)
    timeline.add(10, seal=True)
    request = "SELECT gobble.request_compaction('{t}')"
    merge = keeper_steps(
        timeline, request, COMPACT_POINTS, lambda: timeline.counter("segments") == 1
    )
    interleave(timeline, merge, order)


@pytest.mark.parametrize("order", orders(PURGE_POINTS), ids=str)
def test_against_the_purge_of_an_earlier_delete(timeline, order):
    timeline.add(21, seal=True)
    timeline.run("DELETE FROM {t} WHERE n = 20")
    request = "SELECT gobble.request_purge('{t}')"
    purge = keeper_steps(
        timeline, request, PURGE_POINTS, lambda: timeline.counter("sealed_rows") < 21
    )
    interleave(timeline, purge, order)


@pytest.mark.parametrize(("ending", "wanted"), [("commit", [5, 6]), ("rollback", [3, 4, 5, 6])])
def test_against_an_open_delete(timeline, ending, wanted):
    timeline.add(20, seal=True)
    with session(timeline) as (second, start), session(timeline) as (first, _):
        timeline.run("DELETE FROM {t} WHERE n BETWEEN 1 AND 4", connection=first)
        deleting = start("DELETE FROM {t} WHERE n BETWEEN 3 AND 6 RETURNING n")
        await_blocked(timeline, second)
        getattr(first, ending)()
        assert sorted(n for (n,) in deleting.result()) == wanted

    assert timeline.numbers() == without(20, *range(1 if ending == "commit" else 3, 7))
    assert timeline.counter("row_count") == len(timeline.numbers())


def test_against_a_delete_that_commits_after_its_scan(timeline):
    timeline.add(20)
    with session(timeline) as (connection, start):
        timeline.run("SELECT pg_advisory_lock(0)")
        deleting = start(f"{GATED_DELETE} RETURNING n")
        await_blocked(timeline, connection)
        assert timeline.run("DELETE FROM {t} WHERE n = 3") == 1
        timeline.run("SELECT pg_advisory_unlock(0)")
        assert deleting.result() == [(13,)]
    assert timeline.numbers() == without(20, 3, 13)


def test_an_older_snapshot_keeps_its_events_and_cannot_delete_them_again(timeline):
    timeline.add(20)
    with session(timeline) as (old, _):
        old.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        assert timeline.run("SELECT count(*) FROM {t}", connection=old) == [(20,)]
        timeline.run("DELETE FROM {t} WHERE n = 3")
        assert timeline.run("SELECT count(*) FROM {t}", connection=old) == [(20,)]
        with pytest.raises(errors.SerializationFailure):
            timeline.run("DELETE FROM {t} WHERE n = 3", connection=old)
