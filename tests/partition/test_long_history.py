"""What the views and queries of recent time read of the catalog does not grow with history."""

from datetime import UTC, datetime

from harness.history import grow_history

CLONED = 5000
LAST_HOUR = "FROM logs WHERE event_time > now() - interval '1 hour'"
QUERIES = [
    f"SELECT count(*) {LAST_HOUR}",
    f"SELECT app, count(*) {LAST_HOUR} AND status = 500 GROUP BY app",
    f"SELECT * {LAST_HOUR} ORDER BY event_time DESC LIMIT 10",
    "SELECT * FROM gobble.datasets",
    "SELECT * FROM gobble.fields",
    "SELECT * FROM gobble.segments"
    " WHERE dataset = 'logs' AND state = 'PUBLISHED' AND max_time > now() - interval '1 hour'",
]

# Rows from tables and entries from indexes, by this session since it last reported them.
TOUCHED = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'i')
"""


def rows_touched(connection, query):
    """In planning and running it, as the tenant."""
    with connection.transaction():
        [(before,)] = connection.execute(TOUCHED)
        assert connection.execute(query, prepare=False).fetchall()
        [(after,)] = connection.execute(TOUCHED)
    return after - before


def test_few_catalog_rows_are_touched(make_instance):
    instance = make_instance()
    now = datetime.now(UTC).isoformat()
    events = [{"timestamp": now, "app": f"app-{n % 3}", "status": 498 + n % 4} for n in range(60)]
    instance.ingest("logs", events)
    instance.query("""SELECT gobble.set_policy('logs', '{"partition_by": "app"}')""")
    instance.seal("logs")

    with instance.connect() as old_session:
        # This session plans its reads of the catalog while the catalog is tiny.
        instance.query("ANALYZE", admin=True)
        assert min(rows_touched(old_session, query) for query in QUERIES) > 0
        grow_history(instance, "logs", 3 + CLONED)

        with instance.connect() as new_session:
            for session in (old_session, new_session):
                for query in QUERIES:
                    assert rows_touched(session, query) < CLONED // 10, query

    assert instance.explain(QUERIES[0])["Segments Removed by Time"] == CLONED
