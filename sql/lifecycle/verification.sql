-- What `gobble verify` compares the store with, and what can be done about its findings.

-- Those of a tenant and a name, either of which may be NULL for any.
-- It also says whether their sums are right.
CREATE FUNCTION gobble.datasets_to_verify(tenant_name text, dataset_name text)
RETURNS TABLE (id bigint, tenant text, dataset text, segments bigint, sums_hold boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT d.id, t.name, d.name, total.segment_count,
           (total.segment_count, total.row_count, total.bytes) =
           (SELECT count(*), coalesce(sum(s.row_count), 0), coalesce(sum(s.bytes), 0)
            FROM gobble.segment s WHERE s.dataset_id = d.id AND s.state = 'PUBLISHED')
    FROM gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    JOIN gobble.dataset_total total ON total.dataset_id = d.id
    WHERE t.name = coalesce(tenant_name, t.name) AND d.name = coalesce(dataset_name, d.name)
    ORDER BY t.name, d.name
$$;

-- Its hot batches, segments and groups as of one moment, at which each event was in one of them.
CREATE FUNCTION gobble.parts_to_verify(target bigint)
RETURNS TABLE (kind "char", id bigint, row_count bigint, min_time timestamptz,
               max_time timestamptz, key text, bytes bigint, sha256 bytea)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT 'b'::"char", first_event_id, row_count, min_time, max_time, NULL, NULL, hash
    FROM gobble.batch WHERE dataset_id = target
    UNION ALL
    SELECT 's', id, row_count, min_time, max_time, synopsis_key, synopsis_bytes, synopsis_sha256
    FROM gobble.segment WHERE dataset_id = target AND state = 'PUBLISHED'
    UNION ALL
    SELECT 'g', id, 0, now(), now(), object_key, bytes, sha256
    FROM gobble.filter_group WHERE dataset_id = target AND state = 'PUBLISHED' AND NOT is_stale
    ORDER BY 1 DESC, 2
$$;

CREATE FUNCTION gobble.segment_to_verify(checked_id bigint)
RETURNS TABLE (block_count bigint, is_in_time_order boolean, record_key text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT s.block_count, coalesce(p.settings -> 'cluster_by', '[]') = '[]',
           CASE WHEN s.is_recorded THEN gobble.sibling_key(s.object_key, 'record') END
    FROM gobble.segment s
    JOIN gobble.policy p ON p.dataset_id = s.dataset_id AND p.version = s.policy_version
    WHERE s.id = checked_id
$$;

-- The ids that are both in the segment's runs and in their recorded sum.
CREATE FUNCTION gobble.stamped_ids(checked_id bigint)
RETURNS TABLE (first_id bigint, last_id bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT lower(run), upper(run) - 1
    FROM (SELECT range_agg(event_ids) FROM gobble.segment_run
          WHERE segment_id = checked_id) AS runs (ids),
         unnest(runs.ids * gobble.segment_event_ids(checked_id)) AS run
$$;

CREATE FUNCTION gobble.counted_values(checked_id bigint)
RETURNS TABLE (path text, value_count bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.path, counted.value_count
    FROM gobble.segment s
    JOIN gobble.segment_statistics t ON t.segment_id = s.id
    CROSS JOIN unnest(t.field_ids, t.value_counts) AS counted (field_id, value_count)
    JOIN gobble.field f ON f.dataset_id = s.dataset_id AND f.id = counted.field_id
    WHERE s.id = checked_id
$$;

-- Each path that was given a summary, and that summary. It is empty if it is missing.
CREATE FUNCTION gobble.summaries_to_verify(checked_id bigint)
RETURNS TABLE (path text, summary bytea)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT given.path, coalesce(m.summary, '')
    FROM gobble.segment_synopses y
    CROSS JOIN unnest(y.paths) AS given (path)
    LEFT JOIN gobble.segment_summary m ON m.segment_id = y.segment_id AND m.path = given.path
    WHERE y.segment_id = checked_id
$$;

-- Notes what was found of a segment, and has what can be rebuilt rebuilt. Returns false, as the
-- findings then mean nothing, if it has been replaced meanwhile.
CREATE FUNCTION gobble.note_verdict(checked_id bigint, damage text, synopses_are_whole boolean,
                                    record_is_whole boolean) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint :=
        (SELECT dataset_id FROM gobble.segment WHERE id = checked_id AND state = 'PUBLISHED');
BEGIN
    IF NOT synopses_are_whole THEN
        PERFORM gobble.order_repair(checked_id);
    END IF;
    IF NOT record_is_whole THEN
        UPDATE gobble.dataset_total SET changes = changes + 1 WHERE dataset_id = target;
    END IF;

    UPDATE gobble.segment SET error = damage, is_recorded = is_recorded AND record_is_whole
    WHERE id = checked_id AND state = 'PUBLISHED'
      AND (error IS DISTINCT FROM damage OR NOT record_is_whole);
    RETURN target IS NOT NULL;
END $$;

-- The same for a damaged group.
CREATE FUNCTION gobble.note_damaged_group(damaged_id bigint) RETURNS boolean
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.wake_keeper();
    UPDATE gobble.filter_group SET is_stale = true WHERE id = damaged_id AND state = 'PUBLISHED'
    RETURNING true;
$$;

-- The key of the dataset's state, unless it is being replaced. `is_damaged` has it written again.
CREATE FUNCTION gobble.state_to_verify(target bigint, is_damaged boolean) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.journal SET version = NULL WHERE dataset_id = target AND is_damaged;
    SELECT state_key FROM gobble.journal WHERE dataset_id = target AND begun_keys = '{}';
$$;

-- Gives up a segment's events, tagged or not, so that queries work without its object. That is
-- named by its key or its URI. Returns how many events are lost.
CREATE FUNCTION gobble.set_aside(object text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller bigint := gobble.calling_tenant();
    lost gobble.segment;
BEGIN
    SELECT * INTO lost FROM gobble.segment
    WHERE object_key = substring(object FROM '(?:[^/]+/){3}[^/]+$') AND state = 'PUBLISHED'
      AND tenant_id = caller;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('undefined_object',
            format('no published segment has the object %s', to_json(object)),
            'Give an object_uri of gobble.segments.');
    END IF;

    PERFORM gobble.replace_segments(lost.dataset_id, ARRAY[lost.id], '{}', lost.row_count,
                                    'set aside');
    PERFORM gobble.settle_deletions(lost.dataset_id);
    PERFORM gobble.audit_dataset(lost.dataset_id, 'set aside',
        jsonb_build_object('object', lost.object_key, 'events', lost.row_count));
    RETURN lost.row_count;
END $$;
