-- SQL columns and schema versions.
--
-- Discovery first records the column that it wants, which needs no lock on the foreign table. The
-- table follows in a transaction of its own, which gives up quickly if a query holds the table.

CREATE TABLE gobble.dataset_column (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    name text NOT NULL,
    tenant_id bigint NOT NULL,
    place integer NOT NULL,
    path text COLLATE "C" NOT NULL,
    type text NOT NULL CHECK (type IN ('text', 'bigint', 'double precision', 'boolean', 'jsonb')),
    -- What the foreign table has; NULL while it lacks the column.
    applied_type text,
    -- Set by gobble.set_column, and so never widened.
    is_declared boolean NOT NULL DEFAULT false,
    PRIMARY KEY (dataset_id, name)
);
CREATE INDEX dataset_column_pending ON gobble.dataset_column (dataset_id)
    WHERE applied_type IS DISTINCT FROM type;

CREATE TABLE gobble.schema_version (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    version integer NOT NULL,
    tenant_id bigint NOT NULL,
    -- The columns that this version added or changed: [{"name", "path", "type"}].
    changes jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset_id, version)
);

CREATE FUNCTION gobble.record_schema_version(target bigint) RETURNS void
LANGUAGE sql AS $$
    WITH applied AS (
        UPDATE gobble.dataset_column SET applied_type = type
        WHERE dataset_id = target AND applied_type IS DISTINCT FROM type
        RETURNING place, jsonb_build_object('name', name, 'path', path, 'type', type) AS change
    ), advanced AS (
        UPDATE gobble.dataset SET schema_version = schema_version + 1 WHERE id = target
        RETURNING schema_version, tenant_id
    )
    INSERT INTO gobble.schema_version (dataset_id, version, tenant_id, changes)
    SELECT target, schema_version, tenant_id,
           (SELECT coalesce(jsonb_agg(change ORDER BY place), '[]') FROM applied)
    FROM advanced
$$;

-- Our four fixed columns, and PostgreSQL's system columns.
CREATE FUNCTION gobble.is_reserved_column(name text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
    SELECT name IN ('event_time', 'event_id', 'ingest_time', 'raw',
                    'tableoid', 'ctid', 'xmin', 'xmax', 'cmin', 'cmax')
$$;

-- How many more columns the policy allows.
CREATE FUNCTION gobble.column_room(target bigint) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT gobble.policy_value(target, 'max_columns')::integer - 4 - count(*)
    FROM gobble.dataset_column
    WHERE dataset_id = target
$$;

-- The path's keys joined by dots. If that is empty, too long or taken, it ends in a hash of the
-- path, so the same field gets the same suffix in every dataset.
CREATE FUNCTION gobble.free_column_name(target bigint, field_path text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    plain text := array_to_string(gobble.path_keys(field_path), '.');
    stem text := left(plain, 54);
    candidate text := plain;
    digest bytea := convert_to(field_path, 'UTF8');
BEGIN
    WHILE octet_length(stem) > 54 LOOP
        stem := left(stem, -1);
    END LOOP;

    WHILE octet_length(candidate) NOT BETWEEN 1 AND 63 OR gobble.is_reserved_column(candidate)
          OR EXISTS (SELECT FROM gobble.dataset_column
                     WHERE dataset_id = target AND name = candidate)
    LOOP
        digest := sha256(digest);
        candidate := stem || '_' || left(encode(digest, 'hex'), 8);
    END LOOP;
    RETURN candidate;
END $$;

-- Whether something, such as a view, keeps PostgreSQL from changing the column's type.
CREATE FUNCTION gobble.column_has_dependents(target bigint, column_name text) RETURNS boolean
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (
        SELECT FROM pg_attribute a
        JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass
                        AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
        WHERE a.attrelid = (SELECT to_regclass(gobble.table_name(target)))
          AND a.attname = column_name::name
          AND (d.classid, d.objid) IS DISTINCT FROM
              ('pg_rewrite'::regclass::oid, (SELECT gobble.replaceable_view_rule(target))))
    -- Or something, such as a table's column, is built on the type of its whole row.
    OR EXISTS (
        SELECT FROM pg_type t
        JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray)
        WHERE t.oid = (SELECT to_regtype(gobble.table_name(target)))
          AND d.classid IN ('pg_class'::regclass, 'pg_type'::regclass) AND d.deptype = 'n')
$$;

-- Records the columns that discovery wants: a new one for a path that has none, or a wider one.
CREATE FUNCTION gobble.want_columns(target bigint, paths text[], types text[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := gobble.revise_dataset(target);
    room integer := gobble.column_room(target);
    last_place integer := (SELECT count(*) FROM gobble.dataset_column WHERE dataset_id = target);
    wanted record;
BEGIN
    FOR wanted IN SELECT * FROM unnest(paths, types) AS given (path, type) LOOP
        IF EXISTS (SELECT FROM gobble.dataset_column
                   WHERE dataset_id = target AND path = wanted.path) THEN
            UPDATE gobble.dataset_column SET type = wanted.type
            WHERE dataset_id = target AND path = wanted.path AND NOT is_declared
              AND type = 'bigint' AND wanted.type = 'double precision';
        ELSIF room > 0 THEN
            room := room - 1;
            last_place := last_place + 1;
            INSERT INTO gobble.dataset_column (dataset_id, name, tenant_id, place, path, type)
            VALUES (target, gobble.free_column_name(target, wanted.path), owner_id, last_place,
                    wanted.path, wanted.type);
        END IF;
    END LOOP;
END $$;

-- Locks the foreign table, which LOCK cannot do, and then the dataset's row: a drop's order.
CREATE FUNCTION gobble.lock_columns(target bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM gobble.lock_view(target);
    EXECUTE format('ALTER FOREIGN TABLE %s OWNER TO gobble_owner', gobble.table_name(target));
    RETURN gobble.revise_dataset(target);
END $$;

-- Makes the foreign table match gobble.dataset_column. The caller has called gobble.lock_columns.
CREATE FUNCTION gobble.alter_columns(target bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    actions text;
    is_retyping boolean;
BEGIN
    -- A widening is called off if a view, or an integer that it would round, has come since.
    UPDATE gobble.dataset_column c SET type = applied_type
    WHERE dataset_id = target AND applied_type <> type AND NOT is_declared
      AND (gobble.column_has_dependents(target, name)
           OR EXISTS (SELECT FROM gobble.field f
                      JOIN gobble.value_kind k ON f.kinds & (1 << k.id) <> 0
                      WHERE f.dataset_id = target AND f.path = c.path
                        AND k.name IN ('wide integer', 'large integer', 'wide integer string')));

    SELECT string_agg(
               format(CASE WHEN applied_type IS NULL THEN 'ADD %1$I %2$s OPTIONS (path %3$L) %4$s'
                           ELSE 'ALTER %1$I TYPE %2$s %4$s, ALTER %1$I OPTIONS (SET path %3$L)' END,
                      name, type, path, CASE type WHEN 'text' THEN 'COLLATE pg_c_utf8' END),
               ', ' ORDER BY place),
           bool_or(applied_type IS NOT NULL)
    INTO actions, is_retyping
    FROM gobble.dataset_column
    WHERE dataset_id = target AND applied_type IS DISTINCT FROM type;

    IF actions IS NOT NULL THEN
        PERFORM gobble.alter_table(target, actions, is_retyping);
        PERFORM gobble.record_schema_version(target);
    END IF;
END $$;

-- A row that is only ever locked. Gateways and keepers soon give up waiting for a user, but must
-- wait for each other, or an ingest could return before its columns are there.
CREATE TABLE gobble.discovery_lock (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL
);

CREATE FUNCTION gobble.take_discovery_turn(target bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT FROM gobble.discovery_lock WHERE dataset_id = target FOR UPDATE
$$;

CREATE FUNCTION gobble.try_columns(target bigint) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
BEGIN
    IF EXISTS (SELECT FROM gobble.dataset_column
               WHERE dataset_id = target AND applied_type IS DISTINCT FROM type) THEN
        PERFORM gobble.lock_columns(target);
        PERFORM gobble.alter_columns(target);
    END IF;
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

-- Applies the wanted columns. Returns false if a query holds the table, for the keeper to retry.
CREATE FUNCTION gobble.apply_columns(target bigint) RETURNS boolean
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.take_discovery_turn(target);
    SELECT gobble.try_columns(target);
$$;

-- The canonical name of a column's type, given any of its spellings.
CREATE FUNCTION gobble.checked_column_type(spelling text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    canonical text := to_regtype(spelling)::text;
BEGIN
    IF canonical IN ('text', 'bigint', 'double precision', 'boolean', 'jsonb') THEN
        RETURN canonical;
    END IF;
    PERFORM gobble.refuse('invalid_parameter_value',
        format('a column cannot have the type "%s"', spelling),
        'Use text, bigint, double precision, boolean or jsonb.');
END $$;

-- Without a path, an existing column keeps its own, and a new one shows the field that discovery
-- would give this name, or else the top-level key of this name.
CREATE FUNCTION gobble.set_column(dataset text, name text, type text, path text[] DEFAULT NULL)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    new_type text := gobble.checked_column_type(type);
    owner_id bigint;
    old gobble.dataset_column;
    new_path text;
BEGIN
    IF name IS NULL OR octet_length(name) NOT BETWEEN 1 AND 63
       OR gobble.is_reserved_column(name) THEN
        PERFORM gobble.refuse('invalid_name', format('%s cannot name a column', to_json(name)),
            'Use 1 to 63 bytes, and not the name of a fixed or system column.');
    END IF;
    IF cardinality(path) NOT BETWEEN 1 AND 8 OR array_position(path, NULL) IS NOT NULL THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'a path needs 1 to 8 keys, none NULL',
            'For example: ARRAY[''http'', ''status''].');
    END IF;

    owner_id := gobble.lock_columns(target);
    SELECT * INTO old FROM gobble.dataset_column c
    WHERE c.dataset_id = target AND c.name = set_column.name;
    IF NOT FOUND AND gobble.column_room(target) <= 0 THEN
        PERFORM gobble.refuse('too_many_columns',
            format('dataset "%s" has all the columns that its policy allows', dataset),
            'Raise max_columns with gobble.set_policy, or reach the field through raw.');
    END IF;

    new_path := coalesce(
        gobble.path_from_keys(path),
        old.path,
        (SELECT f.path FROM gobble.field f
         WHERE f.dataset_id = target AND array_to_string(gobble.path_keys(f.path), '.') = name
         ORDER BY cardinality(gobble.path_keys(f.path)), f.id
         LIMIT 1),
        gobble.path_from_keys(ARRAY[name]));

    -- An empty applied type makes the column pending when only its path changes.
    INSERT INTO gobble.dataset_column AS c
        (dataset_id, name, tenant_id, place, path, type, is_declared)
    VALUES (target, name, owner_id,
            (SELECT count(*) + 1 FROM gobble.dataset_column WHERE dataset_id = target),
            new_path, new_type, true)
    ON CONFLICT ON CONSTRAINT dataset_column_pkey DO UPDATE
    SET path = excluded.path, type = excluded.type, is_declared = true,
        applied_type = CASE WHEN c.path <> excluded.path AND c.applied_type IS NOT NULL THEN ''
                            ELSE c.applied_type END;

    PERFORM gobble.alter_columns(target);
    PERFORM gobble.audit_dataset(target, 'set column',
        jsonb_build_object('name', name, 'type', new_type, 'path', new_path));
END $$;

-- For writers: every field, and every column with what they need to know of it.
CREATE FUNCTION gobble.read_schema(target bigint)
RETURNS TABLE (path text, field_id integer, kinds integer, column_name text, type text,
               is_declared boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.path, f.id, f.kinds, NULL, NULL, NULL
    FROM gobble.field f
    WHERE f.dataset_id = target
    UNION ALL
    SELECT c.path, NULL, NULL, c.name, c.type, c.is_declared
    FROM gobble.dataset_column c
    WHERE c.dataset_id = target
$$;

-- For writers: the policy on fields and columns, and how many events the dataset has been given.
CREATE FUNCTION gobble.read_schema_limits(target bigint)
RETURNS TABLE (revision bigint, max_fields integer, column_room integer,
               nested_column_share double precision, hot_tail_bytes bigint, event_count bigint,
               retention_microseconds bigint)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT d.revision, (p.settings -> 'max_fields')::integer, gobble.column_room(target),
           (p.settings -> 'nested_column_share')::double precision,
           (p.settings -> 'hot_tail_bytes')::bigint, gobble.last_event_id(target),
           (extract(epoch FROM gobble.retention(target)) * 1e6)::bigint
    FROM gobble.dataset d
    JOIN gobble.current_policy p ON p.dataset_id = d.id
    WHERE d.id = target AND d.dropped_at IS NULL
$$;

