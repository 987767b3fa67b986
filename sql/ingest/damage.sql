-- Hot batches that cannot be read. The keeper marks them and seals around them. They stay in the
-- hot tail, so a query that needs one fails rather than miss events, until its tenant gives it up.

CREATE VIEW gobble.damaged_batches WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, b.first_event_id, b.row_count, b.min_time, b.max_time,
       b.ingest_time, b.damage
FROM gobble.batch b
JOIN gobble.dataset d ON d.id = b.dataset_id
JOIN gobble.tenant t ON t.id = d.tenant_id
WHERE b.damage IS NOT NULL;

-- NULL if the dataset has none.
CREATE FUNCTION gobble.describe_damage(target bigint) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT sum(row_count) || ' hot events are damaged: see gobble.damaged_batches'
    FROM gobble.batch
    WHERE dataset_id = target AND damage IS NOT NULL
$$;

CREATE FUNCTION gobble.mark_damaged(target bigint, first_id bigint, reason text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.batch SET damage = reason WHERE dataset_id = target AND first_event_id = first_id
$$;

-- Returns the number of events that are lost.
CREATE FUNCTION gobble.discard_damaged_batches(dataset text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.audit_dataset(gobble.own_dataset(dataset), 'discard damaged batches');

    WITH discarded AS (
        DELETE FROM gobble.batch
        WHERE dataset_id = (SELECT gobble.own_dataset(dataset)) AND damage IS NOT NULL
        RETURNING row_count
    )
    SELECT coalesce(sum(row_count), 0) FROM discarded
$$;
