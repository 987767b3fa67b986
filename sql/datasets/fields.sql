-- The registry of fields, and how many values of each kind they have.
--
-- A kind is finer than a JSON type: it also says which column types can show the value. So misfits
-- follow from the counts, whatever type a column is given later. Batches and segments carry their
-- own counts, and only those of segments are summed here; so ingest touches no row per field.

-- The ids are those of GbValueKind in src/ingest/tally.h.
CREATE TABLE gobble.value_kind (
    id integer PRIMARY KEY,
    name text NOT NULL,
    json_type text NOT NULL,
    fits text[] NOT NULL
);

INSERT INTO gobble.value_kind VALUES
    (0, 'null', 'null', '{jsonb, text, double precision, bigint, boolean}'),
    (1, 'boolean', 'boolean', '{jsonb, text, boolean}'),
    (2, 'integer', 'number', '{jsonb, text, double precision, bigint}'),
    (3, 'wide integer', 'number', '{jsonb, text, double precision, bigint}'),
    (4, 'whole decimal', 'number', '{jsonb, text, double precision, bigint}'),
    (5, 'fraction', 'number', '{jsonb, text, double precision}'),
    (6, 'large integer', 'number', '{jsonb, text, double precision}'),
    (7, 'extreme number', 'number', '{jsonb, text}'),
    (8, 'string', 'string', '{jsonb, text}'),
    (9, 'integer string', 'string', '{jsonb, text, double precision, bigint}'),
    (10, 'wide integer string', 'string', '{jsonb, text, double precision, bigint}'),
    (11, 'number string', 'string', '{jsonb, text, double precision}'),
    (12, 'array', 'array', '{jsonb}'),
    (13, 'object', 'object', '{jsonb}');

CREATE TABLE gobble.field (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    id integer NOT NULL, -- from 1 within the dataset, and permanent
    tenant_id bigint NOT NULL,
    path text COLLATE "C" NOT NULL, -- a JSON Pointer
    kinds integer NOT NULL, -- a bit for each kind of value seen
    first_seen timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset_id, id),
    UNIQUE (dataset_id, path)
);

-- Over sealed events. It has no foreign key to gobble.field: for a dataset that the statistics do
-- not know yet, that check may use the index on paths, and read all the fields for each row.
CREATE TABLE gobble.field_count (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    field_id integer NOT NULL,
    kind integer NOT NULL,
    tenant_id bigint NOT NULL,
    value_count bigint NOT NULL,
    PRIMARY KEY (dataset_id, field_id, kind)
);

CREATE FUNCTION gobble.path_from_keys(keys text[]) RETURNS text
LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT string_agg('/' || replace(replace(key, '~', '~0'), '/', '~1'), '' ORDER BY place)
    FROM unnest(keys) WITH ORDINALITY AS step (key, place)
$$;

CREATE FUNCTION gobble.path_keys(path text) RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_agg(replace(replace(key, '~1', '/'), '~0', '~') ORDER BY place)
    FROM string_to_table(path, '/') WITH ORDINALITY AS step (key, place)
    WHERE place > 1
$$;

-- Registers new paths, in order, while there is room, and adds kinds to the known ones. Returns
-- the ids of those that have one.
CREATE FUNCTION gobble.register_fields(target bigint, paths text[], seen_kinds integer[])
RETURNS TABLE (registered_path text, registered_id integer)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := gobble.revise_dataset(target);
    last_id integer := (SELECT coalesce(max(id), 0) FROM gobble.field WHERE dataset_id = target);
    room integer := greatest(gobble.policy_value(target, 'max_fields')::integer - last_id, 0);
BEGIN
    -- It groups rather than joins: by the statistics of a new dataset, any join can be quadratic.
    RETURN QUERY
    WITH seen AS MATERIALIZED (
        SELECT path, min(kinds) AS kinds, min(place) AS place, min(field_id) AS field_id
        FROM (SELECT given.path COLLATE "C", given.kinds, given.place, NULL::integer
              FROM unnest(paths, seen_kinds) WITH ORDINALITY AS given (path, kinds, place)
              UNION ALL
              SELECT f.path, NULL, NULL, f.id FROM gobble.field f WHERE f.dataset_id = target
             ) AS both_sides (path, kinds, place, field_id)
        GROUP BY path
        HAVING min(place) IS NOT NULL
    ), unknown AS (
        SELECT * FROM seen WHERE field_id IS NULL ORDER BY place LIMIT room
    )
    INSERT INTO gobble.field AS f (dataset_id, id, tenant_id, path, kinds)
    SELECT target, field_id, owner_id, path, kinds FROM seen WHERE field_id IS NOT NULL
    UNION ALL
    SELECT target, last_id + row_number() OVER (ORDER BY place), owner_id, path, kinds FROM unknown
    ON CONFLICT (dataset_id, id) DO UPDATE SET kinds = f.kinds | excluded.kinds
    RETURNING f.path, f.id;
END $$;

