-- Collection: deleting what nothing needs any more.
--
-- The segments and groups are the queue. A segment's objects are deleted only once its row says
-- DELETING, which no published one can reach directly, so a commit of unknown outcome never costs
-- an object.

-- Whether every snapshot, now and to come, sees the row that this transaction wrote.
CREATE FUNCTION gobble.is_seen_by_all(of_table oid, writer xid) RETURNS boolean
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'gobble_is_seen_by_all';

-- What may go now: this catalog's own, past its grace, and visible to no snapshot. A NULL grace is
-- each dataset's own; what was retired before a purge ended has none. A NULL tenant is any.
CREATE FUNCTION gobble.collectable(grace interval, tenant text DEFAULT NULL)
RETURNS TABLE (id bigint, is_group boolean, object_key text, bytes bigint, reason text,
               awaits_journal boolean)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH due AS (
        SELECT c.dataset_id,
               greatest(c.purged_at,
                        now() - coalesce(grace, (p.settings ->> 'delete_grace')::interval)) AS until
        FROM gobble.compaction c
        JOIN gobble.current_policy p USING (dataset_id)
        WHERE tenant IS NULL OR c.tenant_id = (SELECT id FROM gobble.tenant t WHERE name = tenant)
    )
    SELECT s.id, false, s.object_key, s.bytes + s.synopsis_bytes,
           coalesce(s.retired_by, 'failed build'),
           s.state = 'SUPERSEDED' AND NOT gobble.journal_has_let_go(s)
    FROM gobble.segment s
    JOIN due USING (dataset_id)
    WHERE s.state <> 'PUBLISHED'
      AND CASE WHEN s.state = 'DELETED' OR s.retired_at IS NULL THEN false
               WHEN s.state <> 'DELETING' AND s.retired_at > due.until THEN false
               WHEN NOT gobble.owns_object(s.object_key) THEN false
               WHEN s.state <> 'SUPERSEDED' THEN true
               WHEN NOT gobble.is_seen_by_all(s.tableoid, s.xmin) THEN false
               ELSE NOT gobble.is_held_by_plan(s.dataset_id, s.id) END
    UNION ALL
    SELECT g.id, true, g.object_key, g.bytes, 'replaced filters', false
    FROM gobble.filter_group g
    JOIN due USING (dataset_id)
    WHERE g.retired_at IS NOT NULL AND (g.is_stale OR g.retired_at <= due.until)
      AND gobble.owns_object(g.object_key) AND gobble.is_seen_by_all(g.tableoid, g.xmin)
$$;

-- Returns some whose objects are to be deleted now, those of an interrupted run included.
CREATE FUNCTION gobble.begin_deleting(grace interval, tenant text)
RETURNS TABLE (id bigint, is_group boolean, object_key text, bytes bigint, reason text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH doomed AS MATERIALIZED (
        SELECT * FROM gobble.collectable(grace, tenant) WHERE NOT awaits_journal
        ORDER BY random() -- so that some which cannot be deleted keep out no others
        LIMIT 100
    ), marked AS (
        UPDATE gobble.segment s SET state = 'DELETING'
        WHERE s.id IN (SELECT id FROM doomed WHERE NOT is_group)
          AND s.state IN ('SUPERSEDED', 'FAILED')
    )
    SELECT id, is_group, object_key, bytes, reason FROM doomed ORDER BY id
$$;

CREATE FUNCTION gobble.forget_segment(deleted_id bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH deleted AS (
        UPDATE gobble.segment SET state = 'DELETED', partition = NULL, partition_claims = NULL
        WHERE id = deleted_id
        RETURNING *
    )
    UPDATE gobble.instance SET erasures = erasures + 1
    FROM deleted JOIN gobble.compaction c USING (dataset_id)
    WHERE deleted.retired_by <> 'compaction' OR deleted.retired_at <= c.purged_at;

    DELETE FROM gobble.segment_summary WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_statistics WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_synopses WHERE segment_id = deleted_id;
    DELETE FROM gobble.group_member WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_stamps
    WHERE segment_id = deleted_id AND NOT gobble.is_hot_in_plan(deleted_id);
$$;

CREATE FUNCTION gobble.forget_group(deleted_id bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH deleted AS (
        DELETE FROM gobble.filter_group WHERE id = deleted_id AND retired_at IS NOT NULL
        RETURNING is_stale
    )
    UPDATE gobble.instance SET erasures = erasures + 1 FROM deleted WHERE deleted.is_stale
$$;

-- Whether the caller is the one to sweep the store now.
CREATE FUNCTION gobble.claim_sweep() RETURNS boolean
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.instance SET swept_at = now() WHERE swept_at < now() - interval '6 hours'
    RETURNING true
$$;

CREATE FUNCTION gobble.is_tenants_object(key text, tenant text) RETURNS boolean
LANGUAGE sql STABLE
RETURN tenant IS NULL OR EXISTS (SELECT FROM gobble.tenant t, unnest(t.former_ids || t.id) AS used
                                 WHERE t.name = tenant
                                   AND starts_with(key, 'tenant-' || used::text || '/'));

-- The places, from 1, of those listed keys that are ours and that no row accounts for. A row is
-- committed before its object is begun, so a listing taken earlier cannot be ahead of the catalog.
CREATE FUNCTION gobble.orphans(keys text[], tenant text) RETURNS SETOF bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT place
    FROM unnest(keys) WITH ORDINALITY AS listed (key, place)
    WHERE key ~ '^tenant-\d+/\w+/dataset-\d+/[0-9a-f-]+\.(parquet|synopsis|record|group|state)$'
      AND gobble.owns_object(key) AND gobble.is_tenants_object(key, tenant)
      AND NOT EXISTS (SELECT FROM gobble.segment s
                      WHERE s.object_key = gobble.sibling_key(key, 'parquet')
                        AND s.state <> 'DELETED')
      AND NOT EXISTS (SELECT FROM gobble.filter_group g WHERE g.object_key = key)
      AND NOT EXISTS (SELECT FROM gobble.journal j WHERE j.state_key = key)
      AND NOT EXISTS (SELECT FROM gobble.journal j, unnest(j.begun_keys) AS begun WHERE begun = key)
$$;

-- The same for unfinished uploads, which only a segment or a group still being built can need.
CREATE FUNCTION gobble.abandoned_uploads(keys text[], tenant text) RETURNS SETOF bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT * FROM gobble.orphans(keys, tenant)
    UNION
    SELECT place
    FROM unnest(keys) WITH ORDINALITY AS listed (key, place)
    JOIN gobble.segment s ON key IN (s.object_key, s.synopsis_key)
                         AND s.object_key = gobble.sibling_key(key, 'parquet')
    WHERE s.state <> 'BUILDING' AND s.suspected_at IS NULL
      AND gobble.owns_object(key) AND gobble.is_tenants_object(key, tenant)
$$;

-- Forgets rows that have served their purpose. A DELETED segment is shown for a day.
CREATE FUNCTION gobble.tidy_catalog() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    DELETE FROM gobble.idempotency_key WHERE expires_at <= now();
    DELETE FROM gobble.plan WHERE expires_at <= now();
    DELETE FROM gobble.worker WHERE lease_until < now() - interval '1 hour';
    DELETE FROM gobble.segment WHERE state = 'DELETED' AND retired_at < now() - interval '1 day';

    DELETE FROM gobble.supersession s USING gobble.current_policy p
    WHERE p.dataset_id = s.dataset_id
      AND s.happened_at < now() - (p.settings ->> 'history')::interval;

    -- A DELETE that began before the purge may still look for its rivals.
    DELETE FROM gobble.deletion d USING gobble.current_policy p
    WHERE p.dataset_id = d.dataset_id AND d.removed_at IS NOT NULL
      AND d.committed_at < now() - (p.settings ->> 'history')::interval
      AND gobble.is_seen_by_all(d.tableoid, d.xmin);

    SELECT gobble.trim_logs();
    DELETE FROM gobble.counter c USING gobble.dataset d
    WHERE d.id = c.dataset_id AND d.dropped_at IS NOT NULL;
    DELETE FROM gobble.pattern p USING gobble.dataset d
    WHERE d.id = p.dataset_id AND d.dropped_at IS NOT NULL;
    DELETE FROM gobble.synopsis_use u USING gobble.dataset d
    WHERE d.id = u.dataset_id AND d.dropped_at IS NOT NULL;

    DELETE FROM gobble.dataset d
    WHERE dropped_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM gobble.segment s WHERE s.dataset_id = d.id)
      AND NOT EXISTS (SELECT FROM gobble.filter_group g WHERE g.dataset_id = d.id)
      AND d.id NOT IN (SELECT dataset_id FROM gobble.journal_due);
$$;
