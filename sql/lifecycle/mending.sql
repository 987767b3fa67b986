-- Mending: the work on one segment at a time, under the claim that a compaction takes. A chore
-- purges deleted events from it, trims expired ones, or repairs its synopses.

CREATE VIEW gobble.unmended AS
SELECT dataset_id FROM gobble.deletion WHERE removed_at IS NULL
UNION ALL
SELECT dataset_id FROM gobble.segment WHERE suspected_at IS NOT NULL;

-- Claims a dataset that is due for a look, if there is one. Those with much to mend take turns.
CREATE FUNCTION gobble.claim_mending() RETURNS SETOF gobble.claim_terms
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT claimed.*
    FROM (SELECT c.dataset_id
          FROM gobble.compaction c
          JOIN gobble.seal s USING (dataset_id)
          JOIN gobble.dataset_total total USING (dataset_id)
          JOIN gobble.dataset d ON d.id = c.dataset_id
          WHERE s.sealer IS NULL AND (c.retry_at IS NULL OR c.retry_at <= now())
            AND (c.is_purging
                 OR (total.segment_count > 0
                     AND (c.mend_by <= now() OR c.mended_revision <> d.revision
                          OR (c.mend_at <= now() AND c.dataset_id IN (TABLE gobble.unmended)))))
          ORDER BY c.retry_at NULLS FIRST
          LIMIT 1
          FOR UPDATE OF s, c, total SKIP LOCKED FOR KEY SHARE OF d SKIP LOCKED) AS due,
         gobble.take_compaction_claim(due.dataset_id, 'mending') AS claimed
$$;

-- The next chore, if there is one. Whatever its reason, a rewrite leaves out all that is due to go.
CREATE FUNCTION gobble.next_chore(target bigint)
RETURNS TABLE (segment_id bigint, reason text, purge_through bigint, expired_before timestamptz)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH due AS MATERIALIZED (
        SELECT gobble.purge_due(target) AS through, now() - gobble.retention(target) AS cutoff
    ), mendable AS NOT MATERIALIZED (
        SELECT * FROM gobble.unpinned_segment
        WHERE dataset_id = target AND state = 'PUBLISHED' AND error IS NULL
    )
    SELECT chore.*, due.through, coalesce(due.cutoff, '0001-01-01 00:00Z BC')
    FROM due,
         LATERAL (SELECT h.segment_id, 'purge' FROM gobble.deletion_holder h
                  WHERE h.dataset_id = target AND h.number <= due.through
                    AND (SELECT true FROM mendable WHERE id = h.segment_id)
                  UNION ALL
                  SELECT id, 'retention' FROM mendable
                  WHERE max_time >= due.cutoff
                    AND min_time < (SELECT due.cutoff - gobble.retention_slack(target))
                  UNION ALL
                  SELECT id, 'repair' FROM gobble.segment
                  WHERE dataset_id = target AND state = 'PUBLISHED' AND error IS NULL
                    AND suspected_at IS NOT NULL) AS chore
    LIMIT 1
$$;

-- Ends the claim, in the transaction that took it, because there is no chore. That ends a purge.
CREATE FUNCTION gobble.rest_mending(target bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.release_compaction(target);
    SELECT gobble.settle_deletions(target, gobble.purge_due(target));
    SELECT gobble.renew_outgrown_groups(target)
    FROM gobble.compaction WHERE dataset_id = target AND is_purging;
    DELETE FROM gobble.pattern_example e USING gobble.compaction c
    WHERE e.dataset_id = target AND c.dataset_id = target AND c.is_purging;

    UPDATE gobble.compaction
    SET mend_at = now() + interval '1 minute',
        mend_by = now() + greatest(least(gobble.retention_slack(target) / 10, '6 hours'), '1 minute'),
        mended_revision = (SELECT revision FROM gobble.dataset WHERE id = target),
        purged_at = CASE WHEN is_purging THEN clock_timestamp() ELSE purged_at END,
        is_purging = false
    WHERE dataset_id = target;
$$;

-- Ends the claim by swapping a segment for what is left of it, if anything was left out or built.
CREATE FUNCTION gobble.publish_mending(target bigint, source_id bigint, new_ids bigint[],
                                       left_out bigint, reason text, through bigint,
                                       expired_before timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM gobble.release_compaction(target);
    PERFORM gobble.refuse('serialization_failure', 'the retention was raised in the meantime')
    FROM gobble.segment
    WHERE id = source_id AND min_time < expired_before
      AND (expired_before <= now() - gobble.retention(target)) IS NOT TRUE;

    IF left_out > 0 OR new_ids <> '{}' THEN
        PERFORM gobble.replace_segments(target, ARRAY[source_id], new_ids, left_out, reason);
    END IF;

    UPDATE gobble.segment SET purged_through = greatest(purged_through, through)
    WHERE id = ANY (new_ids || source_id);
    IF reason = 'purge' THEN
        PERFORM gobble.renew_outgrown_groups(target);
        PERFORM gobble.settle_deletions(target, through);
    END IF;
END $$;

CREATE FUNCTION gobble.order_repair(damaged_id bigint) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.compaction SET mend_at = now()
    WHERE dataset_id = (SELECT dataset_id FROM gobble.segment WHERE id = damaged_id);

    UPDATE gobble.segment SET suspected_at = now() WHERE id = damaged_id AND state = 'PUBLISHED';
    SELECT gobble.wake_keeper();
$$;

-- For workers. Their word costs a segment one repair an hour at most.
CREATE FUNCTION gobble.suspect_synopsis(owner_id bigint, suspect_id bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.order_repair(id) FROM gobble.segment
    WHERE id = suspect_id AND tenant_id = owner_id AND suspected_at IS NULL
      AND (repaired_at IS NULL OR repaired_at < now() - interval '1 hour')
$$;

-- What the segment's synopses were built by and what they came to, so as to build the same again.
CREATE FUNCTION gobble.synopsis_recipe(damaged_id bigint)
RETURNS TABLE (policy_version integer, synopsis_key text, synopsis_bytes bigint,
               synopsis_sha256 bytea, is_pinned boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT policy_version, synopsis_key, synopsis_bytes, synopsis_sha256,
           NOT EXISTS (SELECT FROM gobble.unpinned_segment WHERE id = damaged_id)
    FROM gobble.segment
    WHERE id = damaged_id
$$;

-- Ends the claim once the synopsis object is whole again. The fault may have been its group's.
CREATE FUNCTION gobble.finish_repair(target bigint, repaired_id bigint, paths text[],
                                     summaries bytea[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.release_compaction(target);
    SELECT gobble.hold_segments(target);

    UPDATE gobble.segment SET suspected_at = NULL, repaired_at = now() WHERE id = repaired_id;

    INSERT INTO gobble.segment_summary (segment_id, tenant_id, path, summary)
    SELECT s.id, s.tenant_id, rebuilt.*
    FROM gobble.segment s, unnest(paths, summaries) AS rebuilt
    WHERE s.id = repaired_id AND s.state = 'PUBLISHED'
    ON CONFLICT (segment_id, path) DO UPDATE SET summary = excluded.summary;

    UPDATE gobble.filter_group SET is_stale = true
    WHERE dataset_id = target AND retired_at IS NULL AND repaired_id = ANY (segment_ids);
$$;
