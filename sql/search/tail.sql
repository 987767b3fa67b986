-- Following a dataset as events arrive.
--
-- Ids are taken before the commit, so a slow writer's events may appear after some with higher ids,
-- and with any event time. A tail therefore remembers the whole set of ids that it has been given,
-- which has gaps only where a write is under way or was rolled back.

-- The committed runs of ids that were stamped since a time. A segment that holds only seen ids need
-- not be looked into.
CREATE FUNCTION gobble.runs_since(target bigint, since timestamptz, seen int8multirange)
RETURNS TABLE (event_ids int8range, min_time timestamptz, max_time timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT int8range(b.first_event_id, b.first_event_id + b.row_count), b.min_time, b.max_time
    FROM gobble.batch b
    WHERE b.dataset_id = target AND b.committed_at >= since
    UNION ALL
    SELECT r.event_ids, s.min_time, s.max_time
    FROM gobble.segment s
    JOIN gobble.segment_run r ON r.segment_id = s.id
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED' AND s.published_at >= since
      AND NOT gobble.segment_event_ids(s.id) <@ seen AND r.committed_at >= since;
END;

-- A condition for the events committed since the call that gave `place`, or NULL if there are none,
-- and the place for the next call. The first call passes NULL, and gets no events.
CREATE FUNCTION gobble_search.arrivals(relation regclass, INOUT place text, OUT condition text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET datestyle = iso SET jit = off AS $$
DECLARE
    -- A commit follows its stamp at once. This allows for one that is stalled as the tail starts.
    longest_commit constant interval := '10 minutes';
    longest_restricted_pause constant interval := '1 hour';
    most_ranges constant integer := 100;
    dataset record := gobble.readable_dataset(relation);
    since timestamptz := coalesce((place::jsonb ->> 'since')::timestamptz, now() - longest_commit);
    seen int8multirange := coalesce(place::jsonb ->> 'seen', '{}');
    fresh int8multirange;
    times text;
BEGIN
    IF NOT dataset.sees_ids THEN
        RAISE insufficient_privilege USING MESSAGE = 'a tail needs the right to read event_id';
    END IF;
    -- The caller writes the place, and must not use it to date events that are hidden from them.
    IF NOT dataset.sees_all THEN
        since := greatest(since, now() - longest_restricted_pause);
    END IF;
    -- A dataset that has taken the name of a dropped one has ids of its own.
    IF (place::jsonb ->> 'dataset')::bigint <> dataset.id THEN
        seen := '{}';
    END IF;

    SELECT coalesce(range_agg(r.event_ids), '{}') - seen,
           format('event_time BETWEEN %L AND %L AND ', min(r.min_time), max(r.max_time))
    INTO fresh, times
    FROM gobble.runs_since(dataset.id, since, seen) AS r
    WHERE NOT r.event_ids <@ seen;

    -- The times only help to prune, and would tell of events that the caller may not read.
    IF place IS NOT NULL THEN
        SELECT coalesce(range_agg(ids), '{}'),
               CASE WHEN dataset.sees_all THEN times ELSE '' END || gobble_search.combine(
                   array_agg(format('event_id BETWEEN %s AND %s', lower(ids), upper(ids) - 1)), 'OR')
        INTO fresh, condition
        FROM (SELECT unnest(fresh) LIMIT most_ranges) AS taken (ids);
    END IF;
    place := jsonb_build_object('dataset', dataset.id, 'since', since, 'seen', (seen + fresh)::text);
END $$;
