-- The manifest: the files that make up a dataset, now or at a tag, and what each holds.

-- By path: how many values a registered field has, its bytes in Parquet, and its profile.
CREATE FUNCTION gobble.manifest_columns(target bigint, segment bigint) RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_object_agg(f.path, jsonb_build_object(
               'field_id', f.id, 'values', c.value_count, 'bytes', c.bytes,
               'profile', y.profile::jsonb)), '{}')
    FROM gobble.segment_statistics s
    CROSS JOIN unnest(s.field_ids, s.value_counts, s.column_bytes)
        AS c (field_id, value_count, bytes)
    JOIN gobble.field f ON f.dataset_id = target AND f.id = c.field_id
    LEFT JOIN (SELECT unnest(paths) AS path, unnest(profiles) AS profile
               FROM gobble.segment_synopses WHERE segment_id = segment) AS y USING (path)
    WHERE s.segment_id = segment
$$;

CREATE FUNCTION gobble.manifest_synopses(segment bigint) RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_object_agg(y.path, jsonb_build_object(
               'role', y.role, 'kinds', y.kinds, 'bytes', y.bytes)), '{}')
    FROM gobble.segment_synopses s
    CROSS JOIN unnest(s.paths, s.roles, s.kinds, s.bytes) AS y (path, role, kinds, bytes)
    WHERE s.segment_id = segment
$$;

-- As [[first, last], ...], both included.
CREATE FUNCTION gobble.ids_as_json(ids int8multirange) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(jsonb_agg(jsonb_build_array(lower(run), upper(run) - 1)), '[]')
    FROM unnest(ids) AS run
$$;

CREATE FUNCTION gobble.manifest(dataset text, tag text DEFAULT NULL)
RETURNS TABLE (object_uri text, sha256 text, bytes bigint, row_count bigint, row_groups bigint,
               min_time timestamptz, max_time timestamptz, partition jsonb,
               excluded_event_ids jsonb, synopsis_uri text, synopsis_sha256 text, synopses jsonb,
               columns jsonb)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    last_number bigint := gobble.last_deletion(target);
    known_ids int8multirange := '{(,)}';
BEGIN
    IF tag IS NOT NULL THEN
        SELECT last_deletion, event_ids INTO last_number, known_ids
        FROM gobble.own_tag(dataset, tag);
    END IF;

    RETURN QUERY
    SELECT i.store_url || '/' || s.object_key, encode(s.sha256, 'hex'), s.bytes, s.row_count,
           s.block_count, s.min_time, s.max_time, s.partition,
           gobble.ids_as_json(ids - (known_ids - deleted.event_ids)),
           i.store_url || '/' || s.synopsis_key, encode(s.synopsis_sha256, 'hex'),
           gobble.manifest_synopses(s.id), gobble.manifest_columns(target, s.id)
    FROM gobble.instance i,
         gobble.segment s,
         gobble.segment_event_ids(s.id) AS ids,
         LATERAL (SELECT coalesce(range_agg(d.event_ids), '{}') AS event_ids
                  FROM gobble.scan_deletions(target, s.min_time, s.max_time, last_number,
                                             'infinity') AS d) AS deleted
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED' AND ids && known_ids
    ORDER BY s.min_time, s.id;
END $$;

-- Whether the manifest lacks events, as they are not sealed yet.
CREATE FUNCTION gobble.has_hot_events(dataset text, tag text) RETURNS boolean
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (
        SELECT FROM gobble.batch b
        WHERE b.dataset_id = (SELECT gobble.own_dataset(dataset))
          AND (tag IS NULL OR b.first_event_id <@ (gobble.own_tag(dataset, tag)).event_ids))
$$;
