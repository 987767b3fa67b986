"""DELETE as a statement, and what it does to the shortcuts of later queries."""

import pytest
from psycopg import errors
from timeline import without


@pytest.fixture
def mixed(timeline):
    """0 to 29 are sealed, and 30 to 39 hot."""
    timeline.add(30, seal=True)
    timeline.add(10)
    return timeline


def test_it_is_transactional(mixed):
    with mixed.connection.transaction(force_rollback=True):
        assert mixed.run("DELETE FROM {t} WHERE n IN (3, 33)") == 2
        with mixed.connection.transaction(force_rollback=True):
            assert mixed.run("DELETE FROM {t}") == 38
            assert mixed.numbers() == []
        assert mixed.numbers() == without(40, 3, 33)
        assert mixed.instance.value(f"SELECT count(*) FROM {mixed.name}") == 40
    assert mixed.numbers() == without(40)

    with mixed.connection.transaction():
        mixed.run("INSERT INTO {t} (n) VALUES (40), (41)")
        assert mixed.run("DELETE FROM {t} WHERE n IN (5, 40)") == 2
    assert mixed.numbers() == without(42, 5, 40)
    assert (mixed.counter("row_count"), mixed.counter("deleted_rows")) == (40, 2)


def test_returning_gives_the_rows_as_a_query_did(mixed):
    for n, columns in enumerate(["*", "{t}::text", "raw ->> 'kind', n + 1", "(SELECT kind)"]):
        condition = f"raw ->> 'n' IN ('{n}', '3{n}')"
        wanted = mixed.run(f"SELECT {columns} FROM {{t}} WHERE {condition}")
        returned = mixed.run(f"DELETE FROM {{t}} WHERE {condition} RETURNING {columns}")
        assert len(returned) == 2
        assert sorted(returned) == sorted(wanted)


def test_a_join_deletes_each_event_once(mixed):
    mixed.run("CREATE TEMPORARY TABLE leavers AS SELECT unnest('{1, 1, 31, 31, 99}'::int[]) AS id")
    returned = mixed.run("DELETE FROM {t} USING leavers WHERE n = id RETURNING n, id")
    assert sorted(returned) == [(1, 1), (31, 31)]

    assert mixed.run("DELETE FROM {t} a USING {t} b WHERE a.kind = b.kind AND a.n > b.n") == 36
    assert mixed.numbers() == [0, 3]


def test_two_deletes_in_one_statement_count_an_event_once(mixed):
    mixed.run("WITH first AS (DELETE FROM {t} WHERE n < 10) DELETE FROM {t} WHERE n < 20")
    assert len(mixed.numbers()) == mixed.counter("row_count") == 20


def test_a_large_delete_holds_whole(timeline):
    timeline.run("INSERT INTO {t} (n) SELECT generate_series(1, 60000)")
    assert timeline.run("DELETE FROM {t} WHERE n % 3 <> 0") == 40000
    assert timeline.numbers() == list(range(3, 60001, 3))
    changes = "SELECT events FROM gobble.history WHERE dataset = '{t}' AND change = 'delete'"
    assert timeline.run(changes) == [(40000,)]


def test_only_the_segments_and_blocks_of_deleted_events_lose_their_shortcuts(timeline):
    for _ in range(3):
        timeline.add(30, seal=True)
    count, groups = "SELECT count(*) FROM {t}", "SELECT kind, count(*) FROM {t} GROUP BY 1"
    assert timeline.explain(count)["Segments Settled"] == 3

    assert timeline.explain("DELETE FROM {t} WHERE n IN (0, 89)")["Segments Opened"] == 2
    scan = timeline.explain(count)
    assert (scan["Segments Settled"], scan["Row Groups Opened"]) == (1, 2)
    assert timeline.explain(groups)["Segments Settled"] == 1
    assert timeline.value(count) == 88
    assert sorted(timeline.run(groups)) == [("a", 44), ("b", 44)]


def test_limits_look_past_deleted_events(mixed):
    mixed.run("DELETE FROM {t} WHERE n >= 18")
    newest = "SELECT n FROM {t} ORDER BY event_time DESC LIMIT 3"
    assert mixed.run(newest) == [(17,), (16,), (15,)]
    scan = mixed.explain(newest)
    assert "Pushed Limit" in scan and scan["Hot Rows"] == 0
    assert len(mixed.run("SELECT n FROM {t} LIMIT 18")) == 18


def test_a_deleted_event_raises_no_error_and_is_not_sampled(mixed):
    mixed.run("DELETE FROM {t} WHERE n IN (7, 37)")
    assert mixed.value("SELECT count(*) FROM {t} WHERE 1 / ((n - 7) * (n - 37)) = 0") == 38

    mixed.run("ANALYZE {t}")
    bounds = "SELECT histogram_bounds::text::int[] FROM pg_stats WHERE tablename = '{t}'"
    assert mixed.value(f"{bounds} AND attname = 'n'") == without(40, 7, 37)


def test_it_needs_the_privilege_and_a_transaction_that_may_write(mixed):
    with pytest.raises(errors.ReadOnlySqlTransaction), mixed.connection.transaction():
        mixed.run("SET TRANSACTION READ ONLY")
        mixed.run("DELETE FROM {t}")

    mixed.instance.query(f"REVOKE DELETE ON main.{mixed.name} FROM main", admin=True)
    with pytest.raises(errors.InsufficientPrivilege):
        mixed.run("DELETE FROM {t}")
    assert mixed.numbers() == without(40)
