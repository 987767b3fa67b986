-- Collection: deleting what nothing needs any more.
--
-- The segments are the queue. An object is deleted only once its row says DELETING, which no
-- published segment can reach directly, so a commit of unknown outcome never costs an object.

-- Returns some segments whose objects are to be deleted now, those of an interrupted run included.
-- No snapshot can need them: a FAILED segment was never visible, and dropping a dataset waits for
-- its queries.
CREATE FUNCTION gobble.segments_to_delete()
RETURNS TABLE (id bigint, object_key text, synopsis_key text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.segment SET state = 'DELETING'
    WHERE id IN (
        SELECT s.id
        FROM gobble.segment s
        JOIN gobble.dataset d ON d.id = s.dataset_id
        JOIN gobble.current_policy p USING (dataset_id)
        WHERE (s.state = 'FAILED' OR (s.state = 'SUPERSEDED' AND d.dropped_at IS NOT NULL))
          AND s.state <> 'PUBLISHED'
          AND s.retired_at + (p.settings ->> 'delete_grace')::interval <= now()
        FOR UPDATE OF s SKIP LOCKED);

    SELECT id, object_key, synopsis_key FROM gobble.segment WHERE state = 'DELETING' LIMIT 100;
$$;

CREATE FUNCTION gobble.finish_deleting(deleted_id bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.segment SET state = 'DELETED' WHERE id = deleted_id;
    DELETE FROM gobble.segment_summary WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_statistics WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_synopses WHERE segment_id = deleted_id;
    DELETE FROM gobble.group_member WHERE segment_id = deleted_id;
    DELETE FROM gobble.segment_stamps WHERE segment_id = deleted_id;
$$;

-- Forgets rows that have served their purpose. A DELETED segment is shown for a day.
CREATE FUNCTION gobble.tidy_catalog() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    DELETE FROM gobble.idempotency_key WHERE expires_at <= now();
    DELETE FROM gobble.worker WHERE lease_until < now() - interval '1 hour';
    DELETE FROM gobble.segment WHERE state = 'DELETED' AND retired_at < now() - interval '1 day';

    DELETE FROM gobble.dataset d
    WHERE dropped_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM gobble.segment s WHERE s.dataset_id = d.id)
      AND NOT EXISTS (SELECT FROM gobble.filter_group g WHERE g.dataset_id = d.id);
$$;

