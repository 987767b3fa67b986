-- Read plans, for other engines. src/postgres/read_plan makes them, with the caller's own rights;
-- the catalog keeps only what a reader will come back for.

CREATE TABLE gobble.plan (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    login text NOT NULL DEFAULT session_user,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz NOT NULL,
    is_presigned boolean NOT NULL,
    segment_ids int8multirange NOT NULL, -- whose objects must stay
    -- The events of each hot piece, wherever they move, and which deletes they are read under.
    hot_ids int8multirange[] NOT NULL,
    last_deletion bigint NOT NULL,
    last_stamp timestamptz NOT NULL
);
CREATE INDEX plan_by_dataset ON gobble.plan (dataset_id, expires_at);

CREATE VIEW gobble.plans WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, p.id, p.login, p.created_at, p.expires_at,
       p.is_presigned, gobble.id_count(p.segment_ids) AS files
FROM gobble.plan p
JOIN gobble.dataset d ON d.id = p.dataset_id
JOIN gobble.tenant t ON t.id = p.tenant_id
WHERE p.expires_at > now();

-- NULL is every column, every event, the present, 15 minutes and no URLs.
CREATE FUNCTION gobble.read_plan(dataset text, columns text[] DEFAULT NULL,
                                 predicate text DEFAULT NULL, as_of text DEFAULT NULL,
                                 lifetime interval DEFAULT NULL, presign boolean DEFAULT NULL)
RETURNS json
LANGUAGE c AS 'MODULE_PATHNAME', 'gobble_read_plan';

-- For POST /v1/plan. A misspelt member would silently widen the plan, so it is refused.
CREATE FUNCTION gobble.requested_plan(request jsonb) RETURNS json
LANGUAGE plpgsql AS $$
DECLARE
    types constant jsonb := '{"dataset": "string", "columns": "array", "where": "string",
                              "as_of": "string", "expires_in": "number", "presign": "boolean"}';
    name text;
    given text;
BEGIN
    IF jsonb_typeof(request -> 'dataset') IS DISTINCT FROM 'string' THEN
        RAISE invalid_parameter_value USING
            MESSAGE = 'the request needs a "dataset" that is a string';
    END IF;

    FOR name, given IN SELECT key, jsonb_typeof(value) FROM jsonb_each(request) LOOP
        IF NOT types ? name THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('the request has an unknown member %s', to_json(left(name, 100))),
                HINT = 'There are dataset, columns, where, as_of, expires_in and presign.';
        ELSIF given NOT IN (types ->> name, 'null') THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('"%s" must be a JSON %s', name, types ->> name);
        END IF;
    END LOOP;

    RETURN gobble.read_plan(
        request ->> 'dataset',
        CASE jsonb_typeof(request -> 'columns')
             WHEN 'array' THEN ARRAY(SELECT jsonb_array_elements_text(request -> 'columns')) END,
        request ->> 'where', request ->> 'as_of',
        make_interval(secs => (request ->> 'expires_in')::float8), (request ->> 'presign')::boolean);
END $$;

-- The next four are for the extension. See scan.sql.

CREATE FUNCTION gobble.may_presign(target bigint) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM gobble.api_key k JOIN gobble.dataset d USING (tenant_id)
               WHERE d.id = target AND k.login = session_user AND 'presign' = ANY (k.scopes));

CREATE FUNCTION gobble.plan_files(segment_ids bigint[])
RETURNS TABLE (uri text, footer_offset bigint, bytes bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT i.store_url || '/' || s.object_key, s.index_offset + s.index_length, s.bytes
    FROM unnest(segment_ids) WITH ORDINALITY AS wanted (id, place)
    JOIN gobble.segment s USING (id)
    CROSS JOIN gobble.instance i
    ORDER BY wanted.place;
END;

CREATE FUNCTION gobble.plan_state(target bigint, as_of text, OUT last_deletion bigint,
                                  OUT last_stamp timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT gobble.last_deletion(target), 'infinity'::timestamptz WHERE as_of = ''
    UNION ALL
    SELECT past.last_deletion, past.last_stamp FROM gobble.resolve_as_of(target, as_of) AS past
    WHERE as_of <> '';
END;

CREATE FUNCTION gobble.hold_plan(target bigint, lifetime_seconds bigint, is_presigned boolean,
                                 segment_ids bigint[], hot_ids text, last_deletion bigint,
                                 last_stamp timestamptz, OUT plan_id text, OUT expiry text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    most constant integer := 10000;
    most_of_login constant integer := 1000;
BEGIN
    IF EXISTS (SELECT FROM gobble.plan
               WHERE dataset_id = target AND expires_at > now() AND login = session_user
               OFFSET most_of_login - 1) THEN
        PERFORM gobble.refuse('insufficient_resources',
            format('a login can have at most %s read plans of a dataset that have not expired',
                   most_of_login),
            'Ask for plans that expire sooner.');
    END IF;
    IF EXISTS (SELECT FROM gobble.plan WHERE dataset_id = target AND expires_at > now()
               OFFSET most - 1) THEN
        PERFORM gobble.refuse('insufficient_resources',
            format('a dataset can have at most %s read plans that have not expired', most),
            'Ask for plans that expire sooner.');
    END IF;

    INSERT INTO gobble.plan (dataset_id, tenant_id, expires_at, is_presigned, segment_ids, hot_ids,
                             last_deletion, last_stamp)
    SELECT target, d.tenant_id, clock_timestamp() + make_interval(secs => lifetime_seconds),
           is_presigned,
           (SELECT coalesce(range_agg(int8range(s, s + 1)), '{}') FROM unnest(segment_ids) AS s),
           hot_ids::int8multirange[], last_deletion, last_stamp
    FROM gobble.dataset d WHERE d.id = target
    RETURNING id, to_json(expires_at) INTO plan_id, expiry;

    IF is_presigned THEN
        PERFORM gobble.audit_dataset(target, 'presign',
            jsonb_build_object('plan', plan_id, 'files', cardinality(segment_ids),
                               'seconds', lifetime_seconds));
    END IF;
END $$;

-- What plan:ID:PIECE means as a value of gobble.as_of: that piece of the plan's hot events.
CREATE FUNCTION gobble.resolve_plan(target bigint, as_of text, OUT last_deletion bigint,
                                    OUT last_stamp timestamptz, OUT event_ids int8multirange)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    parts text[] := regexp_match(as_of, '^plan:([0-9a-f-]+):([0-9]{1,9})$');
BEGIN
    SELECT p.last_deletion, p.last_stamp, p.hot_ids[parts[2]::integer]
    INTO last_deletion, last_stamp, event_ids
    FROM gobble.plan p
    WHERE p.dataset_id = target AND p.id::text = parts[1] AND p.expires_at > now();

    IF event_ids IS NULL THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            format('the read plan has expired, or is none of %s', gobble.table_name(target)),
            'Make a new plan, with a longer life if need be.');
    END IF;

    -- The events were hot, so any segment with their ids was retired after the plan was made.
    IF EXISTS (SELECT FROM gobble.segment s JOIN gobble.segment_stamps t ON t.segment_id = s.id
               WHERE s.dataset_id = target AND s.state <> 'PUBLISHED'
                 AND s.retired_by NOT IN ('compaction', 'layout')
                 AND t.event_ids && resolve_plan.event_ids) THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            format('the read plan is out of date: a purge, retention or repair of %s has removed '
                   'a segment that held its hot events', gobble.table_name(target)),
            'Make a new plan.');
    END IF;
END $$;

-- Whether resolve_plan may yet ask which events a deleted segment held.
CREATE FUNCTION gobble.is_hot_in_plan(segment bigint) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM gobble.segment s JOIN gobble.plan p USING (dataset_id)
                   WHERE s.id = segment AND p.expires_at > now()
                     AND (SELECT gobble.segment_event_ids(segment)) && ANY (p.hot_ids));
END $$;

-- Volatile, for a snapshot of its own. Whoever makes a plan keeps its snapshot until it commits, so
-- once every snapshot sees that a segment is retired, this sees every plan that lists the segment.
CREATE FUNCTION gobble.is_held_by_plan(target bigint, segment bigint) RETURNS boolean
LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM gobble.plan
                   WHERE dataset_id = target AND expires_at > now() AND segment <@ segment_ids);
END $$;

-- Ends the dataset's plans, or one of them, ahead of time. Returns how many there were.
CREATE FUNCTION gobble.release_plans(dataset text, id uuid DEFAULT NULL) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.audit_dataset(gobble.own_dataset(dataset), 'release plans',
                                jsonb_build_object('plan', id));

    WITH released AS (
        DELETE FROM gobble.plan p
        WHERE p.dataset_id = (SELECT gobble.own_dataset(dataset)) AND p.expires_at > now()
          AND p.id = coalesce(release_plans.id, p.id)
        RETURNING p.id
    )
    SELECT count(*) FROM released;
$$;
