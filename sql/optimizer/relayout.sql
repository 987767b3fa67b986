-- Relayout: rewriting the segments that an action has made stale, newest first, under the claim that
-- a compaction takes. All its state is here, so a keeper that dies loses one rewrite at most.

INSERT INTO gobble.policy_key VALUES
    ('rewrite_budget', 'integer', '68719476736', 0, 2^60,
     'The bytes of Parquet that automatic actions may rewrite a day; 0 for future segments only.');

CREATE TABLE gobble.relayout (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    day_ends_at timestamptz NOT NULL DEFAULT now(),
    spent_bytes bigint NOT NULL DEFAULT 0, -- of that day's budget; an excess is taken from the next
    -- The dataset's revision when the budget ran out. It waits for another, or for the next day.
    paused_revision bigint
);

CREATE FUNCTION gobble.awaits_budget(target bigint) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT r.paused_revision IS NOT NULL FROM gobble.relayout r WHERE dataset_id = target
$$;

CREATE VIEW gobble.stale_segment AS
SELECT s.id, s.dataset_id, s.bytes, a.id AS action_id, a.is_automatic
FROM gobble.action a
JOIN gobble.unpinned_segment s
  ON s.dataset_id = a.dataset_id AND s.policy_version <@ a.stale_versions
WHERE a.stale_versions IS NOT NULL AND s.state = 'PUBLISHED' AND s.error IS NULL;

CREATE FUNCTION gobble.finish_step(action_id bigint) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.action
    SET state = CASE state WHEN 'applying' THEN 'applied' ELSE 'rolled back' END,
        finished_at = CASE state WHEN 'applying' THEN clock_timestamp() ELSE finished_at END,
        settled_at = clock_timestamp(), stale_versions = NULL, stale_bytes = NULL
    WHERE id = action_id
$$;

-- With no versions, there is nothing to rewrite. Otherwise only the keeper can tell, since a seal
-- under one of them may be under way.
CREATE FUNCTION gobble.order_relayout(action_id bigint, versions int4range) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.finish_step(action_id) WHERE versions IS NULL;

    UPDATE gobble.action a
    SET stale_versions = versions,
        stale_bytes = (SELECT coalesce(sum(s.bytes), 0) FROM gobble.segment s
                       WHERE s.dataset_id = a.dataset_id AND s.state = 'PUBLISHED'
                         AND s.policy_version <@ versions)
    WHERE id = action_id AND versions IS NOT NULL;

    SELECT gobble.wake_keeper();
$$;

CREATE FUNCTION gobble.claim_relayout() RETURNS SETOF gobble.claim_terms
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT claimed.*
    FROM (SELECT c.dataset_id
          FROM gobble.compaction c
          JOIN gobble.seal s USING (dataset_id)
          JOIN gobble.relayout r USING (dataset_id)
          JOIN gobble.dataset d ON d.id = c.dataset_id
          WHERE c.dataset_id IN (SELECT dataset_id FROM gobble.action WHERE stale_versions NOTNULL)
            AND d.dropped_at IS NULL AND s.sealer IS NULL
            AND (c.retry_at IS NULL OR c.retry_at <= now())
            AND (r.paused_revision IS DISTINCT FROM d.revision OR r.day_ends_at <= now())
          ORDER BY c.retry_at NULLS FIRST
          LIMIT 1
          FOR UPDATE OF s, c, r SKIP LOCKED FOR KEY SHARE OF d SKIP LOCKED) AS due,
         gobble.take_compaction_claim(due.dataset_id, 'rearranging') AS claimed
$$;

-- What src/lifecycle/building/relayout_plan.h needs to know of each segment.
CREATE VIEW gobble.laid_segment AS
SELECT s.id, s.row_count, s.memory_bytes, s.min_time, s.max_time,
       s.partition_claims IS NOT NULL AS is_partitioned,
       (built.settings -> 'seal_events') IS DISTINCT FROM
           (gobble.own_settings(s.dataset_id) -> 'seal_events') AS is_resized
FROM gobble.segment s
JOIN gobble.policy built ON (built.dataset_id, built.version) = (s.dataset_id, s.policy_version);

-- The newest stale segments, as far as the budget goes if nobody asked for their rewriting. The last
-- may overdraw it, or one larger than the budget would wait for ever.
CREATE FUNCTION gobble.segments_to_relayout(target bigint) RETURNS SETOF gobble.laid_segment
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    UPDATE gobble.relayout SET paused_revision = NULL WHERE dataset_id = target;
    UPDATE gobble.relayout
    SET day_ends_at = now() + interval '1 day',
        spent_bytes = greatest(spent_bytes - gobble.policy_value(target, 'rewrite_budget')::bigint, 0)
    WHERE dataset_id = target AND day_ends_at <= now();

    WITH stale AS (
        SELECT id, bytes, bool_and(is_automatic) AS is_automatic
        FROM gobble.stale_segment WHERE dataset_id = target GROUP BY id, bytes
    )
    SELECT (laid).*
    FROM (SELECT l AS laid, is_automatic,
                 sum(bytes) OVER (ORDER BY l.max_time DESC, l.id) - bytes AS bytes_before
          FROM stale JOIN gobble.laid_segment l USING (id)
          WHERE is_automatic = (SELECT bool_and(is_automatic) FROM stale)) AS listed
    WHERE NOT is_automatic
       OR bytes_before < gobble.policy_value(target, 'rewrite_budget')::bigint
                           - (SELECT spent_bytes FROM gobble.relayout WHERE dataset_id = target)
    ORDER BY bytes_before
    LIMIT 1024;
$$;

-- Finishes the actions that have no stale segment left. The caller's claim shows that none is
-- being built. One that is being rolled back just now is left for the next look.
CREATE FUNCTION gobble.finish_steps(target bigint) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.finish_step(id)
    FROM (SELECT a.id FROM gobble.action a
          WHERE a.dataset_id = target AND a.stale_versions IS NOT NULL
            AND NOT EXISTS (SELECT FROM gobble.stale_segment s WHERE s.action_id = a.id)
          FOR UPDATE SKIP LOCKED) AS done
$$;

-- Ends the claim, in the transaction that took it, because nothing may be rewritten now.
CREATE FUNCTION gobble.rest_relayout(target bigint, seen_version integer) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.finish_steps(target);
    SELECT gobble.release_compaction(target);

    UPDATE gobble.relayout SET paused_revision = d.revision
    FROM gobble.dataset d
    WHERE dataset_id = target AND d.id = target AND d.policy_version = seen_version
      AND EXISTS (SELECT FROM gobble.stale_segment WHERE dataset_id = target);
$$;

-- Ends the claim by swapping segments for those made of them.
CREATE FUNCTION gobble.publish_relayout(target bigint, source_ids bigint[], new_ids bigint[])
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT gobble.hold_claim(target);

    UPDATE gobble.relayout
    SET spent_bytes = spent_bytes + (SELECT sum(bytes) FROM gobble.segment
                                     WHERE id = ANY (source_ids))
    WHERE dataset_id = target
      AND (SELECT bool_and(is_automatic) FROM gobble.stale_segment WHERE id = ANY (source_ids));

    UPDATE gobble.action
    SET storage_change = storage_change + (
        SELECT sum((bytes + synopsis_bytes) * CASE WHEN id = ANY (new_ids) THEN 1 ELSE -1 END)
        FROM gobble.segment WHERE id = ANY (source_ids || new_ids))
    WHERE id IN (SELECT a.id FROM gobble.action a JOIN gobble.segment s ON s.id = new_ids[1]
                 WHERE a.dataset_id = target AND a.state = 'applying'
                   AND a.policy_version <= s.policy_version
                 FOR UPDATE OF a SKIP LOCKED);

    SELECT gobble.replace_segments(target, source_ids, new_ids, 0, 'layout');
    SELECT gobble.finish_steps(target);
    SELECT gobble.release_compaction(target);
$$;

CREATE VIEW gobble.actions WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, a.id, a.kind, a.summary, a.state,
       CASE WHEN a.stale_versions IS NULL THEN 1
            ELSE greatest(1 - (SELECT coalesce(sum(s.bytes), 0) FROM gobble.segment s
                               WHERE s.dataset_id = d.id AND s.state = 'PUBLISHED'
                                 AND s.policy_version <@ a.stale_versions)
                              / greatest(a.stale_bytes, 1), 0)
       END::double precision AS progress,
       CASE WHEN a.stale_versions IS NULL THEN NULL
            WHEN a.is_automatic AND l.paused_revision IS NOT NULL THEN 'it waits for rewrite_budget'
            WHEN c.failed_work = 'rearranging' THEN c.error
       END AS error,
       a.is_automatic, a.policy_version, a.change, a.way_back, a.evidence, a.expected,
       CASE WHEN a.finished_at IS NOT NULL
            THEN jsonb_build_object('storage_bytes', a.storage_change)
                 || coalesce(jsonb_strip_nulls(to_jsonb(r)) - 'action_id', '{}')
       END AS measured,
       a.applied_at, a.finished_at, a.ended_at, a.end_reason
FROM gobble.action a
JOIN gobble.dataset d ON d.id = a.dataset_id
JOIN gobble.tenant t ON t.id = a.tenant_id
JOIN gobble.compaction c ON c.dataset_id = d.id
JOIN gobble.relayout l ON l.dataset_id = d.id
LEFT JOIN gobble.action_result r ON r.action_id = a.id
WHERE a.state <> 'recommended' AND d.dropped_at IS NULL;

-- For `gobble apply` and `gobble rollback`.
CREATE FUNCTION gobble.action_progress(action_id bigint)
RETURNS TABLE (dataset text, state text, progress double precision, error text,
               keeper_is_running boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT a.dataset, a.state, a.progress, a.error, EXISTS (SELECT FROM gobble.live_sealer)
    FROM gobble.actions a
    WHERE a.id = action_id
      AND a.tenant = (SELECT name FROM gobble.tenant WHERE id = (SELECT gobble.calling_tenant()))
$$;
