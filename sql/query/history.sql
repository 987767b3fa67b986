-- The past. It is read from the batches and segments of now, by hiding the events that came later
-- and ignoring the deletes that did.

INSERT INTO gobble.policy_key VALUES
    ('history', 'duration', '"7 days"', 0, 1e10,
     'How far back gobble.as_of may name a time, and gobble.history shows changes.');

-- A tag is what one snapshot saw. Unlike a time, that leaves no doubt about a commit under way.
CREATE TABLE gobble.tag (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    name text NOT NULL,
    tenant_id bigint NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    created_by text NOT NULL DEFAULT session_user,
    last_deletion bigint NOT NULL,
    event_ids int8multirange NOT NULL, -- deleted ones included
    PRIMARY KEY (dataset_id, name)
);

-- The stamps of segments, in a row for each run.
CREATE VIEW gobble.segment_run WITH (security_invoker) AS
SELECT s.segment_id, int8range(run.first_id, run.first_id + run.events) AS event_ids,
       run.committed_at
FROM gobble.segment_stamps s,
     unnest(s.first_event_ids, s.event_counts, s.committed_at)
         AS run (first_id, events, committed_at);

-- The ids of all the segment's events, and perhaps of others that came with them.
CREATE FUNCTION gobble.segment_event_ids(segment bigint) RETURNS int8multirange
LANGUAGE sql STABLE
RETURN (SELECT t.event_ids FROM gobble.segment_stamps t WHERE t.segment_id = segment);

-- Whether the tag keeps a published segment of its dataset from being rewritten or expired. Whoever
-- retires a segment first locks the dataset's row in dataset_total, as a new tag does.
CREATE FUNCTION gobble.tag_holds(tag gobble.tag, segment gobble.segment) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT segment.published_at <= tag.created_at
           OR gobble.segment_event_ids(segment.id) && tag.event_ids
$$;

-- Each exchange of published segments, for as long as the history goes back.
CREATE TABLE gobble.supersession (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    happened_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    login text NOT NULL DEFAULT session_user,
    reason text NOT NULL,
    removed_events bigint NOT NULL,
    retired integer NOT NULL,
    added integer NOT NULL
);
CREATE INDEX supersession_by_time ON gobble.supersession (dataset_id, happened_at);

CREATE FUNCTION gobble.create_tag(dataset text, name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    owner_id bigint := gobble.hold_dataset(target);
BEGIN
    IF name IS NULL OR octet_length(name) > 63
       OR name COLLATE pg_c_utf8 !~ '^[[:alnum:]_][[:alnum:]_.-]*$' THEN
        PERFORM gobble.refuse('invalid_name',
            format('%s cannot name a tag', to_json(left(name, 100))),
            'Use up to 63 bytes of letters, digits, _, . and -, not starting with . or -.');
    END IF;
    IF pg_input_is_valid(name, 'timestamptz') THEN
        PERFORM gobble.refuse('invalid_name',
            format('"%s" cannot name a tag, as gobble.as_of would read it as a time', name),
            format('Add a word, as in "audit-%s".', name));
    END IF;

    UPDATE gobble.dataset_total SET changes = changes + 1 WHERE dataset_id = target;
    INSERT INTO gobble.tag (dataset_id, name, tenant_id, last_deletion, event_ids)
    SELECT target, name, owner_id, gobble.last_deletion(target), coalesce(range_agg(ids), '{}')
    FROM (SELECT gobble.segment_event_ids(s.id)
          FROM gobble.segment s WHERE s.dataset_id = target AND s.state = 'PUBLISHED'
          UNION ALL
          SELECT multirange(int8range(b.first_event_id, b.first_event_id + b.row_count))
          FROM gobble.batch b WHERE b.dataset_id = target) AS stored (ids)
    ON CONFLICT DO NOTHING;

    IF NOT FOUND THEN
        PERFORM gobble.refuse('duplicate_object',
            format('the dataset "%s" already has a tag "%s"', dataset, name),
            'A tag never moves. Choose another name, or drop it first.');
    END IF;
    PERFORM gobble.audit_dataset(target, 'create tag', jsonb_build_object('tag', name));
END $$;

CREATE FUNCTION gobble.own_tag(dataset text, tag_name text) RETURNS gobble.tag
LANGUAGE plpgsql STABLE AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    found_tag gobble.tag;
BEGIN
    SELECT * INTO found_tag FROM gobble.tag WHERE dataset_id = target AND name = tag_name;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('undefined_object',
            format('the dataset "%s" has no tag %s', dataset, to_json(tag_name)),
            'The view gobble.tags lists them.');
    END IF;
    RETURN found_tag;
END $$;

CREATE FUNCTION gobble.drop_tag(dataset text, name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    own gobble.tag := gobble.own_tag(dataset, name);
BEGIN
    UPDATE gobble.dataset_total SET changes = changes + 1 WHERE dataset_id = own.dataset_id;
    DELETE FROM gobble.tag t WHERE t.dataset_id = own.dataset_id AND t.name = own.name;
    PERFORM gobble.audit_dataset(own.dataset_id, 'drop tag', jsonb_build_object('tag', name));
END $$;

-- What a value of gobble.as_of means for a dataset: which events, and which deletes, count.
CREATE FUNCTION gobble.resolve_as_of(target bigint, as_of text, OUT last_deletion bigint,
                                     OUT last_stamp timestamptz, OUT event_ids int8multirange)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    history text := gobble.policy_value(target, 'history');
BEGIN
    SELECT t.last_deletion, 'infinity', t.event_ids INTO last_deletion, last_stamp, event_ids
    FROM gobble.tag t
    WHERE t.dataset_id = target AND t.name = as_of;
    IF FOUND THEN
        RETURN;
    END IF;

    IF starts_with(as_of, 'plan:') THEN
        SELECT * INTO last_deletion, last_stamp, event_ids FROM gobble.resolve_plan(target, as_of);
        RETURN;
    END IF;

    IF NOT pg_input_is_valid(as_of, 'timestamptz') THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            format('%s is neither a time nor a tag of %s', to_json(as_of),
                   gobble.table_name(target)),
            'The view gobble.tags lists the tags. RESET gobble.as_of returns to the present.');
    END IF;
    IF as_of::timestamptz < now() - history::interval THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            format('%s lies before the history of %s, which goes back %s',
                   as_of::timestamptz, gobble.table_name(target), history),
            'Raise the policy''s "history". A tag can be read however old it is.');
    END IF;
    SELECT gobble.last_deletion(target), as_of::timestamptz, '{(,)}'
    INTO last_deletion, last_stamp, event_ids;
END $$;

-- For each segment and batch in a span of event time that has any, the events that came after a
-- stamp or are not among some ids. If these are all it has, it is named. See scan.sql.
CREATE FUNCTION gobble.scan_later(target bigint, first_time timestamptz, last_time timestamptz,
                                  last_stamp timestamptz, known_ids int8multirange)
RETURNS TABLE (event_ids int8multirange, event_times tstzmultirange, whole_segment bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT later.ids, multirange(tstzrange(s.min_time, s.max_time, '[]')),
           CASE WHEN later.ids = later.all_ids THEN s.id ELSE 0 END
    FROM gobble.segment s,
         LATERAL (SELECT range_agg(r.event_ids),
                         range_agg(r.event_ids) - known_ids * coalesce(
                             range_agg(r.event_ids) FILTER (WHERE r.committed_at <= last_stamp),
                             '{}')
                  FROM gobble.segment_run r WHERE r.segment_id = s.id) AS later (all_ids, ids)
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED'
      AND s.max_time >= first_time AND s.min_time <= last_time
      AND (s.published_at > last_stamp OR NOT upper_inf(known_ids))
      AND NOT isempty(later.ids)
    UNION ALL
    SELECT multirange(ids), '{}', 0
    FROM gobble.batch b, int8range(b.first_event_id, b.first_event_id + b.row_count) AS ids
    WHERE b.dataset_id = target AND b.max_time >= first_time AND b.min_time <= last_time
      AND NOT (coalesce(b.committed_at, 'infinity') <= last_stamp AND ids <@ known_ids);
END;

CREATE VIEW gobble.tags WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, tag.name AS tag, tag.created_at, tag.created_by
FROM gobble.tag
JOIN gobble.dataset d ON d.id = tag.dataset_id
JOIN gobble.tenant t ON t.id = d.tenant_id;

-- What changed and when, as far back as each dataset's history goes.
CREATE VIEW gobble.history WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, change.*
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
JOIN gobble.current_policy p ON p.dataset_id = d.id
CROSS JOIN LATERAL (SELECT now() - (p.settings ->> 'history')::interval) AS horizon (since)
CROSS JOIN LATERAL (
    SELECT committed_at, 'insert', gobble.id_count(range_agg(event_ids)), NULL::text, NULL::jsonb
    FROM (SELECT r.committed_at, r.event_ids
          FROM gobble.segment s
          JOIN gobble.segment_run r ON r.segment_id = s.id
          WHERE s.dataset_id = d.id AND s.state = 'PUBLISHED' AND s.published_at >= since
          UNION ALL
          SELECT committed_at, int8range(first_event_id, first_event_id + row_count)
          FROM gobble.batch WHERE dataset_id = d.id) AS run
    GROUP BY committed_at
    UNION ALL
    SELECT committed_at, 'delete', sum(event_count)::bigint, deleted_by, NULL
    FROM gobble.deletion WHERE dataset_id = d.id
    GROUP BY committed_at, deleted_by
    UNION ALL
    SELECT happened_at, reason, removed_events, login,
           jsonb_build_object('retired', retired, 'added', added)
    FROM gobble.supersession WHERE dataset_id = d.id
    UNION ALL
    SELECT created_at, 'tag', NULL, created_by, to_jsonb(name)
    FROM gobble.tag WHERE dataset_id = d.id
    UNION ALL
    SELECT created_at, 'columns', NULL, NULL, changes
    FROM gobble.schema_version WHERE dataset_id = d.id AND changes <> '[]'
    UNION ALL
    SELECT created_at, 'policy', NULL, NULL, settings
    FROM gobble.policy WHERE dataset_id = d.id AND version > 1
) AS change (changed_at, change, events, changed_by, detail)
WHERE d.dropped_at IS NULL AND change.changed_at >= since;
