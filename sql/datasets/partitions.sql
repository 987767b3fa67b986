-- Partition and cluster keys. A policy keeps them as [{"field": POINTER, "buckets": N}], so that
-- they stay with their field whatever becomes of its columns. src/partition applies them.

INSERT INTO gobble.policy_key VALUES
    ('partition_by', 'keys', '[]', 0, 4,
     'Each seal makes a segment for each value or hash bucket of these fields.'),
    ('cluster_by', 'keys', '[]', 0, 4,
     'A segment is sorted by the values or hash buckets of these fields, and then by time.'),
    ('max_partitions', 'integer', '64', 1, 1024,
     'The most partitions in a seal. If there are more, the smallest share the last.');

CREATE FUNCTION gobble.refuse_layout_key(setting text, problem text, hint text DEFAULT NULL)
RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value', format('%s: %s', setting, problem),
        coalesce(hint, 'For example: ["region", {"field": "/user/id", "buckets": 16}].'))
$$;

-- The path that a JSON Pointer, a column's name or a field's name stands for.
CREATE FUNCTION gobble.layout_key_path(target bigint, setting text, given text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    paths text[];
BEGIN
    IF starts_with(given, '/') THEN
        IF given !~ '^(/([^~/]|~[01])*){1,8}$' THEN
            PERFORM gobble.refuse_layout_key(setting,
                format('"%s" is not a JSON Pointer of 1 to 8 keys', given),
                'Within a key, write ~ as ~0 and / as ~1.');
        END IF;
        RETURN given;
    END IF;

    IF gobble.is_reserved_column(given) THEN
        PERFORM gobble.refuse_layout_key(setting, format('"%s" is not a field', given),
            format('Time is pruned without a key. For a field of that name, write "/%s".', given));
    END IF;

    SELECT coalesce(
        (SELECT array_agg(c.path) FROM gobble.dataset_column c
         WHERE c.dataset_id = target AND c.name = given),
        (SELECT array_agg(f.path) FROM gobble.field f
         WHERE f.dataset_id = target AND array_to_string(gobble.path_keys(f.path), '.') = given))
    INTO paths;
    IF cardinality(paths) = 1 THEN
        RETURN paths[1];
    END IF;

    IF strpos(given, '.') > 0 THEN
        PERFORM gobble.refuse_layout_key(setting,
            format('there is no column "%s", and it could be one key or several', given),
            format('Write "%s" for a nested field, or "%s" for a top-level one.',
                   gobble.path_from_keys(string_to_array(given, '.')),
                   gobble.path_from_keys(ARRAY[given])));
    END IF;
    RAISE NOTICE '%: there is no column "%" yet, so it stands for the top-level field of that name',
        setting, given;
    RETURN gobble.path_from_keys(ARRAY[given]);
END $$;

-- The values that a cluster key sets apart, as text. NULL if it names none.
CREATE FUNCTION gobble.checked_key_values(setting text, key jsonb) RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse_layout_key(setting,
        'only a cluster key without buckets takes values, 1 to 16 scalars of up to 256 bytes',
        'For example: {"field": "customer", "values": ["acme", 7]}.')
    FROM (SELECT '[]'::jsonb || (key -> 'values')) AS given (listed)
    WHERE key ? 'values'
      AND (setting <> 'cluster_by' OR key ? 'buckets'
           OR jsonb_array_length(listed) NOT BETWEEN 1 AND 16
           OR EXISTS (SELECT FROM jsonb_array_elements(listed) AS value
                      WHERE jsonb_typeof(value) IN ('array', 'object', 'null')
                         OR octet_length(value #>> '{}') > 256));

    SELECT jsonb_agg(value)
    FROM jsonb_array_elements_text('[]'::jsonb || (key -> 'values')) AS value;
$$;

CREATE FUNCTION gobble.checked_layout_key(target bigint, setting text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    spelled jsonb := CASE jsonb_typeof(given)
        WHEN 'object' THEN jsonb_strip_nulls(given) ELSE jsonb_build_object('field', given) END;
    written text := spelled ->> 'buckets';
    buckets integer := CASE WHEN pg_input_is_valid(written, 'integer') THEN written::integer END;
BEGIN
    IF jsonb_typeof(spelled -> 'field') IS DISTINCT FROM 'string'
       OR spelled - '{field, buckets, values}'::text[] <> '{}' THEN
        PERFORM gobble.refuse_layout_key(setting, format('%s is not a key', given));
    END IF;
    IF octet_length(spelled ->> 'field') NOT BETWEEN 1 AND 2000 THEN
        PERFORM gobble.refuse_layout_key(setting, 'a field''s name must have 1 to 2000 bytes');
    END IF;
    IF written IS NOT NULL AND (buckets BETWEEN 2 AND 65536) IS NOT TRUE THEN
        PERFORM gobble.refuse_layout_key(setting,
            format('buckets cannot be %s', spelled -> 'buckets'),
            'Give a whole number from 2 to 65536, or leave it out for a key by value.');
    END IF;

    RETURN jsonb_strip_nulls(jsonb_build_object(
        'field', gobble.layout_key_path(target, setting, spelled ->> 'field'), 'buckets', buckets,
        'values', gobble.checked_key_values(setting, spelled)));
END $$;

-- A key or a list of keys, as it is stored.
CREATE FUNCTION gobble.checked_layout_keys(target bigint, rule gobble.policy_key, given jsonb)
RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    listed jsonb := '[]'::jsonb || given;
    checked jsonb := '[]';
    entry jsonb;
BEGIN
    -- Time follows the cluster keys whether or not that is said.
    IF rule.name = 'cluster_by' AND listed -> -1 = '"event_time"' THEN
        listed := listed - (-1);
    END IF;
    IF jsonb_array_length(listed) > rule.maximum THEN
        PERFORM gobble.refuse_layout_key(rule.name,
            format('there can be at most %s keys', rule.maximum));
    END IF;

    FOR entry IN SELECT gobble.checked_layout_key(target, rule.name, value)
                 FROM jsonb_array_elements(listed) LOOP
        IF checked @> jsonb_build_array(entry - 'buckets' - 'values') THEN
            PERFORM gobble.refuse_layout_key(rule.name,
                format('the field %s is named twice', entry -> 'field'));
        END IF;
        checked := checked || entry;
    END LOOP;
    RETURN checked;
END $$;
