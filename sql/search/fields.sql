-- What the console and the terminal know of datasets and fields.
--
-- A key that only reads cannot enter the schema gobble. So all of search is in a schema that is
-- open to every login, and each function there shows only what the caller's grants would.

CREATE SCHEMA gobble_search;

-- The candidate that was probably meant, or NULL.
CREATE FUNCTION gobble_search.nearest(typed text, candidates text[]) RETURNS text
LANGUAGE c IMMUTABLE STRICT AS 'MODULE_PATHNAME', 'gobble_nearest';

-- Those on the caller's search path that the caller may read.
CREATE FUNCTION gobble_search.datasets() RETURNS SETOF text
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT c.relname::text
    FROM pg_foreign_table f
    JOIN pg_foreign_server s ON s.oid = f.ftserver
    JOIN pg_class c ON c.oid = f.ftrelid
    WHERE s.srvname = 'gobble' AND pg_table_is_visible(c.oid)
      AND has_any_column_privilege(c.oid, 'SELECT')
    ORDER BY c.relname;
END;

CREATE FUNCTION gobble_search.relation(dataset text) RETURNS regclass
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    most_listed constant integer := 8;
    known text[] := ARRAY(SELECT gobble_search.datasets());
    listing text := CASE WHEN cardinality(known) <= most_listed THEN 'There are: '
                         ELSE format('There are %s, among them: ', cardinality(known)) END
                    || nullif(array_to_string(known[:most_listed], ', '), '') || '.';
BEGIN
    IF dataset <> ALL (known) THEN
        RAISE undefined_table USING
            MESSAGE = format('there is no dataset %s', to_json(left(dataset, 100))),
            HINT = coalesce('Did you mean "' || gobble_search.nearest(dataset, known) || '"?',
                            listing, 'The first events that are sent to one create it.');
    END IF;
    RETURN quote_ident(dataset)::regclass;
END $$;

-- The dataset of a table that the caller may read some of, whether that includes event_id, and
-- whether nothing of it is hidden from them.
CREATE FUNCTION gobble.readable_dataset(relation regclass, OUT id bigint, OUT sees_ids boolean,
                                        OUT sees_all boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    caller name := coalesce(nullif(current_setting('role'), 'none'), session_user);
BEGIN
    SELECT d.id INTO id
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN gobble.tenant t ON t.name = n.nspname::text COLLATE "default"
    JOIN gobble.dataset d ON d.tenant_id = t.id AND d.name = c.relname::text COLLATE "default"
    WHERE c.oid = relation AND d.dropped_at IS NULL AND t.suspended_at IS NULL
      AND has_any_column_privilege(caller, c.oid, 'SELECT');
    IF NOT FOUND THEN
        PERFORM gobble.refuse('insufficient_privilege', 'permission denied for the dataset');
    END IF;

    sees_ids := has_column_privilege(caller, relation, 'event_id', 'SELECT');
    sees_all := has_table_privilege(caller, relation, 'SELECT') AND NOT EXISTS (
        SELECT FROM gobble.row_filter f
        LEFT JOIN pg_roles r ON r.rolname::text = f.role_name COLLATE "C"
        WHERE f.dataset_id = id
          AND (f.role_name = 'public' OR pg_has_role(caller, r.oid, 'MEMBER')
                                      OR pg_has_role(session_user, r.oid, 'MEMBER')));
END $$;

CREATE TYPE gobble_search.field AS (
    name text,
    expression text, -- the SQL that reads it
    -- The expression's type, or 'digits' for text that has only ever been a number.
    type text,
    path text, -- a JSON Pointer; NULL for event_time, event_id and ingest_time
    role text -- 'level', 'service' or 'message', by the names that loggers commonly use
);

CREATE FUNCTION gobble_search.unescaped(steps text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN replace(replace(steps, '~1', '/'), '~0', '~');

CREATE FUNCTION gobble_search.dotted(path text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN gobble_search.unescaped(replace(substr(path, 2), '/', '.'));

-- A field that has no column. It is a set of one so that it is inlined, as there may be thousands.
CREATE FUNCTION gobble_search.under_raw(path text, type text) RETURNS SETOF gobble_search.field
LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT gobble_search.dotted(path),
           'raw' || array_to_string(ARRAY(
               SELECT CASE WHEN place = cardinality(string_to_array(path, '/')) AND type <> 'jsonb'
                           THEN ' ->> ' ELSE ' -> ' END
                      || quote_literal(gobble_search.unescaped(escaped))
               FROM string_to_table(path, '/') WITH ORDINALITY AS step (escaped, place)
               WHERE place > 1
               ORDER BY place), ''),
           type, path, NULL::text;
END;

CREATE FUNCTION gobble_search.columns(relation regclass) RETURNS SETOF gobble_search.field
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT a.attname::text, quote_ident(a.attname), a.atttypid::regtype::text,
           CASE WHEN o.option_value NOT LIKE '@%' THEN o.option_value END,
           CASE WHEN a.atttypid <> 'text'::regtype THEN NULL
                WHEN name IN ('severity', 'level', 'log.level', 'loglevel', 'levelname', 'lvl',
                              'severity_text', 'error_severity') THEN 'level'
                WHEN name IN ('service_name', 'service.name', 'service', 'app') THEN 'service'
                WHEN name IN ('message', 'msg', 'log', 'body') THEN 'message' END
    FROM pg_attribute a, pg_options_to_table(a.attfdwoptions) AS o, lower(a.attname) AS name
    WHERE a.attrelid = relation AND NOT a.attisdropped AND o.option_name = 'path'
      AND has_column_privilege(relation, a.attnum, 'SELECT')
    ORDER BY a.attnum;
END;

-- The registered fields that have no column. Their names come from events, so a caller who may not
-- read every event gets none.
CREATE FUNCTION gobble_search.other_paths(relation regclass) RETURNS TABLE (path text, type text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.path, CASE WHEN f.kinds & unfit.for_text <> 0 THEN 'jsonb'
                        WHEN f.kinds & unfit.for_numbers <> 0 THEN 'text'
                        ELSE 'digits' END
    FROM gobble.readable_dataset(relation) AS d
    JOIN gobble.field f ON f.dataset_id = d.id
    CROSS JOIN (SELECT bit_or(1 << id) FILTER (WHERE 'text' <> ALL (fits)),
                       bit_or(1 << id) FILTER (WHERE 'double precision' <> ALL (fits))
                FROM gobble.value_kind) AS unfit (for_text, for_numbers)
    WHERE d.sees_all
      AND NOT EXISTS (SELECT FROM gobble.dataset_column c
                      WHERE (c.dataset_id, c.path) = (d.id, f.path) AND c.applied_type IS NOT NULL)
    ORDER BY f.path
$$;

-- The columns, and then the other fields.
CREATE FUNCTION gobble_search.fields(dataset text) RETURNS SETOF gobble_search.field
LANGUAGE sql STABLE SET jit = off
BEGIN ATOMIC
    SELECT c.*
    FROM gobble_search.relation(dataset) AS relation, gobble_search.columns(relation) AS c
    UNION ALL
    SELECT f.*
    FROM gobble_search.other_paths(gobble_search.relation(dataset)) AS other,
         gobble_search.under_raw(other.path, other.type) AS f;
END;

-- `raw.a.b` names a path whether or not it is known.
CREATE FUNCTION gobble_search.find_field(relation regclass, wanted text) RETURNS gobble_search.field
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    result gobble_search.field;
    known text[];
BEGIN
    SELECT * INTO result FROM gobble_search.columns(relation) AS c WHERE c.name = wanted;
    IF FOUND THEN
        RETURN result;
    END IF;
    IF wanted LIKE 'raw._%' THEN
        RETURN gobble_search.under_raw(
            replace(replace(replace(substr(wanted, 4), '~', '~0'), '/', '~1'), '.', '/'), 'text');
    END IF;

    known := ARRAY(SELECT c.name FROM gobble_search.columns(relation) AS c);
    SELECT known || array_agg(dotted), min(o.path) FILTER (WHERE dotted = wanted),
           (array_agg(o.type ORDER BY o.path) FILTER (WHERE dotted = wanted))[1]
    INTO known, result.path, result.type
    FROM gobble_search.other_paths(relation) AS o, gobble_search.dotted(o.path) AS dotted;
    IF result.path IS NULL THEN
        RAISE undefined_column USING
            MESSAGE = format('there is no field %s', to_json(left(wanted, 100))),
            HINT = coalesce('Did you mean ' || to_json(gobble_search.nearest(wanted, known)) || '?',
                            'To search for it as text, put the whole term in double quotes.');
    END IF;
    RETURN gobble_search.under_raw(result.path, result.type);
END $$;

-- The columns that sum an event up, or NULL if there is no message among them. The last message
-- column shows the whole of an event that has no message.
CREATE FUNCTION gobble_search.summary_list(relation regclass) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    shown text[];
    messages text[];
BEGIN
    SELECT array_agg(c.expression ORDER BY array_position('{level, service, message}', c.role),
                                           c.ordinality),
           array_agg(c.expression ORDER BY c.ordinality) FILTER (WHERE c.role = 'message')
    INTO shown, messages
    FROM gobble_search.columns(relation) WITH ORDINALITY AS c
    WHERE c.role IS NOT NULL;
    IF messages IS NULL THEN
        RETURN NULL;
    END IF;

    shown[cardinality(shown)] := format(
        'CASE WHEN %s IS NULL THEN raw::text ELSE %2$s END AS %2$s',
        array_to_string(messages, ' IS NULL AND '), messages[cardinality(messages)]);
    RETURN array_to_string(shown, ', ');
END $$;

-- What the terminal shows of an event: the named fields, or else those that sum it up.
CREATE FUNCTION gobble_search.select_list(dataset text, names text[]) RETURNS text
LANGUAGE sql STABLE SET jit = off
BEGIN ATOMIC
    SELECT coalesce(
        (SELECT string_agg(format('%s AS %I', f.expression, given.name), ', ' ORDER BY place)
         FROM unnest(names) WITH ORDINALITY AS given (name, place),
              gobble_search.find_field(relation, given.name) AS f),
        (SELECT 'event_time, ' || gobble_search.summary_list(relation)
         WHERE NOT EXISTS (
             SELECT FROM gobble_search.columns(relation) AS s WHERE s.name = 'parent_span_id')),
        'event_time, raw')
    FROM gobble_search.relation(dataset) AS relation;
END;
