-- Compaction: merging small segments. It runs under the claim that a seal takes, so a dataset is
-- either being sealed or being compacted. src/lifecycle/building/merge_plan.h chooses what to
-- merge.

INSERT INTO gobble.policy_key VALUES
    ('compact_every', 'duration', '"10 minutes"', 1, 1e10,
     'How often the keeper looks for small segments to merge.'),
    ('compact_segments', 'integer', '8', 0, 1024,
     'It merges once this many are of a like size, or fewer make a full one; under 2 for never.');

CREATE TABLE gobble.compaction (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    claimed_for text, -- 'compacting', 'mending' or 'rearranging', if it has the claim
    -- When it last found nothing to merge. That ends a request.
    rested_at timestamptz NOT NULL DEFAULT now(),
    requested_at timestamptz,
    -- For mending.sql: when to look again if there are deletes or suspects, when to do so anyway,
    -- and under which revision of the policy it last looked.
    mend_at timestamptz NOT NULL DEFAULT now(),
    mend_by timestamptz NOT NULL DEFAULT now(),
    mended_revision bigint NOT NULL DEFAULT 0,
    -- For purge.sql: the last delete that a purge was asked for, and when the last one ended.
    purge_through bigint NOT NULL DEFAULT 0,
    is_purging boolean NOT NULL DEFAULT false,
    purged_at timestamptz NOT NULL DEFAULT '-infinity',
    failures integer NOT NULL DEFAULT 0, -- in a row
    failed_work text, -- what the last of them was claimed for
    retry_at timestamptz,
    error text
);

-- The caller has locked the dataset's rows in gobble.seal and here.
CREATE FUNCTION gobble.take_compaction_claim(target bigint, work text)
RETURNS SETOF gobble.claim_terms
LANGUAGE sql AS $$
    UPDATE gobble.seal SET sealer = pg_backend_pid() WHERE dataset_id = target;
    UPDATE gobble.compaction SET claimed_for = work WHERE dataset_id = target;
    SELECT * FROM gobble.claim_terms WHERE dataset_id = target;
$$;

-- Claims a dataset that is due for a look, if there is one. Requests come first, and datasets with
-- much to merge take turns. Stale claims are left to gobble.claim_seal.
CREATE FUNCTION gobble.claim_compaction() RETURNS SETOF gobble.claim_terms
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT claimed.*
    FROM (SELECT c.dataset_id
          FROM gobble.compaction c
          JOIN gobble.seal s USING (dataset_id)
          JOIN gobble.dataset_total total USING (dataset_id)
          JOIN gobble.current_policy p USING (dataset_id)
          JOIN gobble.dataset d ON d.id = c.dataset_id
          WHERE s.sealer IS NULL AND (c.retry_at IS NULL OR c.retry_at <= now())
            AND (c.requested_at IS NOT NULL
                 OR (total.segment_count > 1 AND (p.settings -> 'compact_segments')::integer > 1
                     AND c.rested_at + (p.settings ->> 'compact_every')::interval <= now()))
          ORDER BY c.requested_at IS NULL, c.retry_at NULLS FIRST
          LIMIT 1
          FOR UPDATE OF s, c SKIP LOCKED FOR KEY SHARE OF d SKIP LOCKED) AS due,
         gobble.take_compaction_claim(due.dataset_id, 'compacting') AS claimed
$$;

CREATE FUNCTION gobble.merge_policy(target bigint)
RETURNS TABLE (full_events bigint, full_bytes bigint, least_segments integer, is_requested boolean,
               longest_span_microseconds bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT (p.settings -> 'seal_events')::bigint, (p.settings -> 'seal_bytes')::bigint,
           (p.settings -> 'compact_segments')::integer, c.requested_at IS NOT NULL,
           (extract(epoch FROM gobble.retention_slack(target)) * 1e6)::bigint
    FROM gobble.compaction c
    JOIN gobble.current_policy p USING (dataset_id)
    WHERE c.dataset_id = target
$$;

-- The segments of under half the full size, by family and then by time. Only those of one family
-- may merge. A request leaves out what was sealed after it, so that it comes to an end.
-- Stale ones wait for their relayout, which may give them other partitions, unless that waits too.
CREATE FUNCTION gobble.small_segments(target bigint)
RETURNS TABLE (id bigint, family bigint, row_count bigint, memory_bytes bigint,
               min_time timestamptz, max_time timestamptz)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT s.id,
           dense_rank() OVER (ORDER BY s.partition_claims) AS family,
           s.row_count, s.memory_bytes, s.min_time, s.max_time
    FROM gobble.merge_policy(target) AS policy,
         gobble.unpinned_segment s
    JOIN gobble.compaction c USING (dataset_id)
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED' AND s.error IS NULL
      AND s.row_count * 2 < policy.full_events AND s.memory_bytes * 2 < policy.full_bytes
      AND s.id NOT IN (SELECT id FROM gobble.stale_segment
                       WHERE dataset_id = target AND NOT gobble.awaits_budget(target))
      AND (c.requested_at IS NULL OR s.published_at <= c.requested_at OR s.rewrites > 0)
    ORDER BY family, s.min_time, s.id
$$;

-- What it takes to read published segments back.
CREATE FUNCTION gobble.segments_to_rewrite(source_ids bigint[])
RETURNS TABLE (id bigint, object_key text, bytes bigint, sha256 bytea, index_offset bigint,
               index_length bigint, index_checksum bigint, partition bytea)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT id, object_key, bytes, sha256, index_offset, index_length, index_checksum,
           coalesce(partition_claims, '')
    FROM gobble.segment
    WHERE id = ANY (source_ids) AND state = 'PUBLISHED'
    ORDER BY min_time, id
$$;

-- Keeps a segment that cannot be read from holding up the others, until the next request.
CREATE FUNCTION gobble.pass_over_segment(unreadable_id bigint, reason text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.segment SET error = reason WHERE id = unreadable_id AND state = 'PUBLISHED'
$$;

CREATE FUNCTION gobble.retry_unreadable(target bigint) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.segment SET error = NULL
    WHERE dataset_id = target AND state = 'PUBLISHED' AND error IS NOT NULL
$$;

-- Ends the caller's claim after work that succeeded, which makes good only a failure of its kind.
CREATE FUNCTION gobble.release_compaction(target bigint) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.hold_claim(target);
    UPDATE gobble.seal SET sealer = NULL WHERE dataset_id = target;
    UPDATE gobble.compaction SET failures = 0, error = NULL
    WHERE dataset_id = target AND failed_work = claimed_for;
    UPDATE gobble.compaction SET claimed_for = NULL, retry_at = now() WHERE dataset_id = target;
$$;

-- Ends the claim, in the transaction that took it, because there is nothing to merge.
CREATE FUNCTION gobble.rest_compaction(target bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.release_compaction(target);
    UPDATE gobble.compaction SET rested_at = now(), requested_at = NULL WHERE dataset_id = target;
$$;

-- Ends the claim by swapping segments for those made of them.
CREATE FUNCTION gobble.publish_compaction(target bigint, source_ids bigint[], new_ids bigint[])
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.release_compaction(target);
    SELECT gobble.replace_segments(target, source_ids, new_ids, 0, 'compaction');
$$;

-- Asks the keeper to merge all that can be merged.
CREATE FUNCTION gobble.request_compaction(dataset text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
BEGIN
    UPDATE gobble.compaction SET requested_at = clock_timestamp(), retry_at = NULL, error = NULL
    WHERE dataset_id = target;

    PERFORM gobble.retry_unreadable(target);
    PERFORM gobble.wake_keeper();
END $$;

-- How far such a request has come. The error is that of a merge that failed since the request.
CREATE FUNCTION gobble.compaction_progress(dataset text)
RETURNS TABLE (is_pending boolean, segments bigint, error text, keeper_is_running boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT c.requested_at IS NOT NULL, total.segment_count, c.error,
           EXISTS (SELECT FROM gobble.live_sealer)
    FROM gobble.compaction c
    JOIN gobble.dataset_total total USING (dataset_id)
    WHERE c.dataset_id = (SELECT gobble.own_dataset(dataset))
$$;
