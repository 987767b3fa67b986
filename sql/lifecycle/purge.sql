-- Purging: taking deleted events out of the segments that hold them. It happens on request, and by
-- itself once a delete is older than the history. mending.sql does the rewriting.

-- The published segments that may hold events of each delete.
CREATE VIEW gobble.deletion_holder AS
SELECT d.dataset_id, d.id AS deletion_id, d.number, s.id AS segment_id
FROM gobble.deletion d
JOIN gobble.segment s ON s.dataset_id = d.dataset_id AND s.state = 'PUBLISHED'
                     AND s.max_time >= d.min_time AND s.min_time <= d.max_time
WHERE d.removed_at IS NULL AND s.purged_through < d.number
  AND d.event_times && tstzrange(s.min_time, s.max_time, '[]')
  AND d.event_ids && gobble.segment_event_ids(s.id);

-- The number of the last delete whose events are due to go.
CREATE FUNCTION gobble.purge_due(target bigint) RETURNS bigint
LANGUAGE sql STABLE AS $$
    SELECT greatest(
        (SELECT purge_through FROM gobble.compaction WHERE dataset_id = target),
        (SELECT max(number) FROM gobble.deletion
         WHERE dataset_id = target AND removed_at IS NULL
           AND committed_at < (SELECT now() - gobble.policy_value(target, 'history')::interval)))
$$;

-- The runs of ids, both ends included, that a purge leaves out of the segment.
CREATE FUNCTION gobble.ids_to_purge(purged_id bigint, through bigint)
RETURNS TABLE (first_id bigint, last_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT lower(run), upper(run) - 1
    FROM gobble.segment s,
         gobble.scan_deletions(s.dataset_id, s.min_time, s.max_time, through, 'infinity') AS d,
         unnest(d.event_ids * gobble.segment_event_ids(s.id)) AS run
    WHERE s.id = purged_id
$$;

-- Frees queries of the deletes whose events are stored nowhere any more. It is one statement, so a
-- seal cannot move events past it. It looks at them all, or at those up to a number.
CREATE FUNCTION gobble.settle_deletions(target bigint, through bigint DEFAULT NULL) RETURNS void
LANGUAGE sql SET jit = off AS $$
    UPDATE gobble.deletion d SET removed_at = clock_timestamp()
    WHERE d.dataset_id = target AND d.removed_at IS NULL AND d.number <= coalesce(through, d.number)
      AND NOT EXISTS (SELECT FROM gobble.deletion_holder h WHERE h.deletion_id = d.id)
      AND NOT EXISTS (SELECT FROM gobble.batch b
                      WHERE b.dataset_id = target
                        AND d.event_ids && int8range(b.first_event_id,
                                                     b.first_event_id + b.row_count))
$$;

-- Asks for the events of every delete so far to be purged, and then for all the dataset's unneeded
-- objects to be deleted with no grace. Events that are hot have to be sealed first.
CREATE FUNCTION gobble.request_purge(dataset text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.compaction
    SET purge_through = gobble.last_deletion(dataset_id), is_purging = true, mend_at = now(),
        retry_at = NULL, error = NULL
    WHERE dataset_id = (SELECT gobble.own_dataset(dataset));

    SELECT gobble.retry_unreadable(gobble.own_dataset(dataset));
    SELECT gobble.audit_dataset(gobble.own_dataset(dataset), 'purge');
    SELECT gobble.wake_keeper();
$$;

-- How far such a request has come, and what stands in its way. Tags are joined by commas.
CREATE FUNCTION gobble.purge_progress(dataset text)
RETURNS TABLE (is_rewriting boolean, segments bigint, error text, tags text, objects bigint,
               inherited_objects bigint, workers bigint, keeper_is_running boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH own AS (
        SELECT * FROM gobble.compaction WHERE dataset_id = (SELECT gobble.own_dataset(dataset))
    ), holder AS (
        SELECT s AS segment FROM gobble.segment s
        WHERE s.id IN (SELECT h.segment_id FROM gobble.deletion_holder h JOIN own USING (dataset_id)
                       WHERE h.number <= own.purge_through)
    ), lingering AS (
        SELECT gobble.owns_object(s.object_key) AS is_owned
        FROM gobble.segment s JOIN own USING (dataset_id)
        WHERE s.state <> 'PUBLISHED' AND s.state <> 'DELETED' AND s.retired_at <= own.purged_at
        UNION ALL
        SELECT g.retired_at IS NULL OR gobble.owns_object(g.object_key)
        FROM gobble.filter_group g JOIN own USING (dataset_id)
        WHERE g.is_stale OR g.retired_at <= own.purged_at
    )
    SELECT own.is_purging, (SELECT count(*) FROM holder),
           coalesce(own.error, (SELECT min((segment).error) FROM holder)),
           (SELECT string_agg(t.name, ', ' ORDER BY t.name) FROM gobble.tag t
            WHERE t.dataset_id = own.dataset_id
              AND EXISTS (SELECT FROM holder WHERE gobble.tag_holds(t, segment))),
           (SELECT count(*) FROM lingering WHERE is_owned),
           (SELECT count(*) FROM lingering WHERE NOT is_owned),
           gobble.unclean_workers(), EXISTS (SELECT FROM gobble.live_sealer)
    FROM own
$$;
