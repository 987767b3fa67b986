"""A long history in the catalog, without the months that it would take to seal one."""

from psycopg import sql

from harness.instance import Instance

# Each clone is a real segment in turn, ending five minutes before the next. It has no objects.
PLAN = """
    CREATE TEMP TABLE clone AS
    WITH real AS (
        SELECT array_agg(segment_id) AS ids, min(min_time) - interval '1 day' AS start
        FROM gobble.segments WHERE dataset = %(dataset)s AND state = 'PUBLISHED'
    )
    SELECT nextval(pg_get_serial_sequence('gobble.segment', 'id')) AS id,
           ids[1 + age %% cardinality(ids)] AS original,
           start - age * interval '5 minutes' AS max_time
    FROM real, generate_series(%(total)s - cardinality(ids), 1, -1) AS age
"""

SEGMENTS = """
    INSERT INTO gobble.segment
    SELECT copy.*
    FROM clone c
    JOIN gobble.segment s ON s.id = c.original
    CROSS JOIN jsonb_populate_record(s, jsonb_build_object(
        'id', c.id, 'max_time', c.max_time, 'min_time', c.max_time - (s.max_time - s.min_time),
        'object_key', s.object_key || c.id, 'synopsis_key', s.synopsis_key || c.id)) AS copy
    ORDER BY c.id
"""

DETAIL_TABLES = ("segment_summary", "segment_statistics", "segment_stamps", "segment_synopses")

OTHER_COLUMNS = """
    SELECT attname FROM pg_attribute
    WHERE attrelid = ('gobble.' || %s)::regclass AND attnum > 0 AND attname <> 'segment_id'
"""

DETAILS = sql.SQL("""
    INSERT INTO {table} (segment_id, {columns})
    SELECT c.id, {columns} FROM clone c JOIN {table} ON segment_id = c.original ORDER BY c.id
""")

# Filters that old have long been merged, into groups too large to be merged again.
GROUPS = """
    WITH member AS (
        SELECT c.id, m.dataset_id, m.tenant_id, m.filter_bytes, ntile(%(groups)s) OVER by_id AS lot
        FROM clone c JOIN gobble.group_member m ON m.segment_id = c.original
        WINDOW by_id AS (ORDER BY c.id)
    ), merged AS (
        INSERT INTO gobble.filter_group (dataset_id, tenant_id, tier, builder, filter_bytes, bytes,
                                         state, object_key, segment_ids)
        SELECT dataset_id, tenant_id, 4, 0, sum(filter_bytes), sum(filter_bytes), 'PUBLISHED',
               lot, array_agg(id)
        FROM member GROUP BY dataset_id, tenant_id, lot
        RETURNING id, object_key
    )
    INSERT INTO gobble.group_member (segment_id, dataset_id, tenant_id, filter_bytes, group_id)
    SELECT m.id, m.dataset_id, m.tenant_id, m.filter_bytes, g.id
    FROM member m JOIN merged g ON g.object_key = m.lot::text
"""

TOTALS = """
    UPDATE gobble.dataset_total t
    SET (segment_count, row_count, bytes, synopsis_bytes) = (
        SELECT count(*), sum(row_count), sum(bytes), sum(synopsis_bytes)
        FROM gobble.segment s WHERE s.dataset_id = t.dataset_id AND s.state = 'PUBLISHED')
"""

GROUP_MEMBERS = 4096


def grow_history(instance: Instance, dataset: str, total: int) -> None:
    """Clones the dataset's segments into the past until it has `total`. Only its last day can be
    read afterwards."""
    with instance.connect(admin=True) as connection:
        with connection.transaction():
            # Checking the foreign keys of millions of rows would only take time.
            connection.execute("SET LOCAL session_replication_role = replica")
            connection.execute(PLAN, {"dataset": dataset, "total": total})
            connection.execute(SEGMENTS)
            for table in DETAIL_TABLES:
                names = [name for (name,) in connection.execute(OTHER_COLUMNS, [table])]
                columns = sql.SQL(", ").join(map(sql.Identifier, names))
                connection.execute(
                    DETAILS.format(table=sql.Identifier("gobble", table), columns=columns)
                )
            connection.execute(GROUPS, {"groups": 1 + total // GROUP_MEMBERS})
            connection.execute(TOTALS)

        # As autovacuum would have, long before.
        connection.execute("VACUUM (ANALYZE)")
