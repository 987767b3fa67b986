-- Changing which segments are published, and with them all that is summed over segments.
--
-- Whoever does so first locks the dataset's row in dataset_total, and so takes turns.

-- The segments that the keeper may rewrite or expire. Whatever pins a segment belongs here.
CREATE VIEW gobble.unpinned_segment AS
SELECT s.* FROM gobble.segment s
WHERE NOT EXISTS (SELECT FROM gobble.tag t
                  WHERE t.dataset_id = s.dataset_id AND gobble.tag_holds(t, s));

-- Keeps the dataset's published segments as they are until the transaction ends.
CREATE FUNCTION gobble.hold_segments(target bigint) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.hold_dataset(target);
    SELECT FROM gobble.dataset_total WHERE dataset_id = target FOR UPDATE;
$$;

-- Adds segments to the dataset's sums, or with a sign of -1 takes them out. Returns their events.
CREATE FUNCTION gobble.count_segments(target bigint, segment_ids bigint[], sign integer)
RETURNS bigint
LANGUAGE sql AS $$
    INSERT INTO gobble.field_count AS c (dataset_id, field_id, kind, tenant_id, value_count)
    SELECT target, tally.field_id, tally.kind, s.tenant_id, sign * sum(tally.value_count)
    FROM gobble.segment_statistics s,
         unnest(s.tally_fields, s.tally_kinds, s.tally_counts)
             AS tally (field_id, kind, value_count)
    WHERE s.segment_id = ANY (segment_ids)
    GROUP BY tally.field_id, tally.kind, s.tenant_id
    ON CONFLICT (dataset_id, field_id, kind)
    DO UPDATE SET value_count = c.value_count + excluded.value_count;

    UPDATE gobble.dataset_total t
    SET changes = t.changes + 1,
        segment_count = t.segment_count + sign * part.segments,
        row_count = t.row_count + sign * part.events,
        bytes = t.bytes + sign * part.bytes,
        synopsis_bytes = t.synopsis_bytes + sign * part.synopsis_bytes
    FROM (SELECT count(*), coalesce(sum(row_count), 0), coalesce(sum(bytes), 0),
                 coalesce(sum(synopsis_bytes), 0)
          FROM gobble.segment
          WHERE id = ANY (segment_ids)) AS part (segments, events, bytes, synopsis_bytes)
    WHERE t.dataset_id = target
    RETURNING part.events;
$$;

-- Publishes those of the segments that are SEALED, and returns how many events they hold.
CREATE FUNCTION gobble.publish_segments(target bigint, segment_ids bigint[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    published_ids bigint[];
BEGIN
    PERFORM gobble.hold_segments(target);

    WITH published AS (
        UPDATE gobble.segment SET state = 'PUBLISHED', published_at = clock_timestamp()
        WHERE id = ANY (segment_ids) AND dataset_id = target AND state = 'SEALED'
        RETURNING id
    )
    SELECT array_agg(id) INTO published_ids FROM published;

    PERFORM gobble.count_synopses(published_ids);
    RETURN gobble.count_segments(target, published_ids, 1);
END $$;

-- Gives new segments the stamps of those that they were made from.
CREATE FUNCTION gobble.carry_segments_forward(source_ids bigint[], new_ids bigint[]) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO gobble.segment_stamps
    SELECT s.id, s.tenant_id, carried.*
    FROM gobble.segment s,
         (SELECT array_agg(first_id ORDER BY first_id), array_agg(events ORDER BY first_id),
                 array_agg(stamp ORDER BY first_id),
                 range_agg(int8range(first_id, first_id + events))
          FROM (SELECT DISTINCT run.*
                FROM gobble.segment_stamps t,
                     unnest(t.first_event_ids, t.event_counts, t.committed_at)
                         AS run (first_id, events, stamp)
                WHERE t.segment_id = ANY (source_ids)) AS runs) AS carried
    WHERE s.id = ANY (new_ids);

    UPDATE gobble.segment
    SET (rewrites, purged_through) = (SELECT 1 + max(rewrites), min(purged_through)
                                      FROM gobble.segment WHERE id = ANY (source_ids))
    WHERE id = ANY (new_ids);
$$;

-- The one way for published segments to leave a dataset: in exchange for SEALED ones, which may be
-- none, that hold all but `left_out` of their events. It gives up if a source is gone, or is
-- pinned and not being set aside.
CREATE FUNCTION gobble.replace_segments(target bigint, source_ids bigint[], new_ids bigint[],
                                        left_out bigint, reason text) RETURNS void
LANGUAGE plpgsql SET jit = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    retired bigint;
    added_events bigint := gobble.publish_segments(target, new_ids);
    removed_events bigint;
BEGIN
    UPDATE gobble.segment
    SET state = 'SUPERSEDED', retired_at = clock_timestamp(), retired_by = reason,
        retired_in = (SELECT changes + 1 FROM gobble.dataset_total WHERE dataset_id = target),
        suspected_at = NULL
    WHERE id = ANY (source_ids) AND dataset_id = target AND state = 'PUBLISHED'
      AND (reason = 'set aside'
           OR id IN (SELECT u.id FROM gobble.unpinned_segment u WHERE u.id = ANY (source_ids)));

    GET DIAGNOSTICS retired = ROW_COUNT;
    IF retired <> cardinality(source_ids) THEN
        PERFORM gobble.refuse('serialization_failure',
            'a segment was replaced or pinned in the meantime');
    END IF;

    removed_events := gobble.count_segments(target, source_ids, -1);
    IF added_events + left_out <> removed_events THEN
        PERFORM gobble.refuse('serialization_failure',
            format('the new segments hold %s events, but should hold %s',
                   added_events, removed_events - left_out));
    END IF;

    PERFORM gobble.carry_segments_forward(source_ids, new_ids);
    PERFORM gobble.discount_synopses(target, source_ids);
    PERFORM gobble.leave_groups(target, source_ids);

    INSERT INTO gobble.supersession (dataset_id, tenant_id, reason, removed_events, retired, added)
    VALUES (target, gobble.hold_dataset(target), reason, left_out, cardinality(source_ids),
            cardinality(new_ids));
END $$;
