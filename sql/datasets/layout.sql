-- The layout: all that a policy says about how segments are built, as src/catalog/layout.h reads it.
--
-- A change is a JSON merge patch on a policy. Each key that it sets is a slot, and so is each member
-- of a key that is an object, so two changes can give different fields a role.

INSERT INTO gobble.policy_key VALUES
    ('field_storage', 'storage', '{}', 0, 0,
     '"column" or "residual" by JSON Pointer, where a field''s share should not decide.'),
    ('rollups', 'rollups', '{}', 0, 16,
     'Aggregates by name, which each segment works out ahead of time.'),
    ('warm_fields', 'fields', '[]', 0, 64,
     'Workers keep these fields of the newest segments in their caches.');

CREATE FUNCTION gobble.checked_fields(target bigint, setting text, given jsonb, most numeric)
RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value',
        format('%s must be a list of at most %s fields', setting, most),
        'For example: ["region", "/user/id"].')
    FROM (SELECT '[]'::jsonb || given) AS g (listed)
    WHERE jsonb_array_length(listed) > most
       OR EXISTS (SELECT FROM jsonb_array_elements(listed) AS entry
                  WHERE jsonb_typeof(entry) <> 'string'
                     OR octet_length(entry #>> '{}') NOT BETWEEN 1 AND 2000);

    SELECT to_jsonb(ARRAY(SELECT DISTINCT gobble.layout_key_path(target, setting, entry) COLLATE "C"
                          FROM jsonb_array_elements_text('[]'::jsonb || given) AS entry
                          ORDER BY 1));
$$;

CREATE FUNCTION gobble.checked_field_storage(target bigint, given jsonb) RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value',
        'field_storage must be an object whose values are "column" or "residual"',
        'For example: {"field_storage": {"/cart/coupon": "column"}}.')
    WHERE CASE jsonb_typeof(given)
        WHEN 'object' THEN EXISTS (SELECT FROM jsonb_each_text(given)
                                   WHERE value NOT IN ('column', 'residual'))
        ELSE true END;

    SELECT coalesce(jsonb_object_agg(gobble.layout_key_path(target, 'field_storage', key), value),
                    '{}')
    FROM jsonb_each(given);
$$;

CREATE FUNCTION gobble.refuse_rollup(problem text) RETURNS void
LANGUAGE sql
RETURN gobble.refuse('invalid_parameter_value', 'rollups: ' || problem,
    'For example: {"hourly": {"by": ["region"], "doubles": ["ms"], "seconds": 3600}}.');

CREATE FUNCTION gobble.checked_rollup(target bigint, name text, given jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    most constant integer := 8; -- GB_MAX_ROLLUP_FIELDS
    checked jsonb;
BEGIN
    IF name !~ '^[A-Za-z0-9_]{1,63}$' THEN
        PERFORM gobble.refuse_rollup('a name has 1 to 63 letters, digits and underscores');
    END IF;
    IF jsonb_typeof(given) <> 'object' THEN
        PERFORM gobble.refuse_rollup(format('"%s" is not an object', name));
    END IF;
    IF given - '{by, bigints, doubles, seconds}'::text[] <> '{}' THEN
        PERFORM gobble.refuse_rollup('the keys of a rollup are by, bigints, doubles and seconds');
    END IF;
    IF given ->> 'seconds' !~ '^[0-9]{1,9}$' THEN
        PERFORM gobble.refuse_rollup(format('seconds cannot be %s', given -> 'seconds'));
    END IF;

    SELECT jsonb_object_agg(list, gobble.checked_fields(target, list, coalesce(given -> list, '[]'),
                                                        most))
    INTO checked
    FROM unnest('{by, bigints, doubles}'::text[]) AS list;
    IF jsonb_array_length((checked -> 'bigints') || (checked -> 'doubles')) > most THEN
        PERFORM gobble.refuse_rollup(format('there can be %s bigints and doubles in all', most));
    END IF;
    RETURN checked || jsonb_build_object('seconds', coalesce((given ->> 'seconds')::integer, 0));
END $$;

CREATE FUNCTION gobble.checked_rollups(target bigint, given jsonb, most numeric) RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse_rollup(format('give an object with at most %s of them', most))
    WHERE CASE jsonb_typeof(given)
        WHEN 'object' THEN (SELECT count(*) FROM jsonb_object_keys(given)) > most
        ELSE true END;

    SELECT coalesce(jsonb_object_agg(key, gobble.checked_rollup(target, key, value)), '{}')
    FROM jsonb_each(jsonb_strip_nulls(given));
$$;

CREATE FUNCTION gobble.change_slots(change jsonb) RETURNS TABLE (slot text[], value jsonb)
LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY[key], value FROM jsonb_each(change) WHERE jsonb_typeof(value) <> 'object'
    UNION ALL
    SELECT ARRAY[setting.key, member.key], member.value
    FROM jsonb_each(change) AS setting,
         jsonb_each(CASE jsonb_typeof(setting.value) WHEN 'object' THEN setting.value END) AS member
$$;

-- The settings with one slot set, even to null.
CREATE FUNCTION gobble.with_slot(settings jsonb, slot text[], value jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN jsonb_set(jsonb_build_object(slot[1], '{}'::jsonb) || settings, slot,
                 coalesce(value, 'null'));

-- The settings after a change, or after each of a list of them.
CREATE FUNCTION gobble.changed_settings(settings jsonb, changes jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    entry record;
BEGIN
    FOR entry IN SELECT slots.* FROM jsonb_array_elements('[]'::jsonb || changes) AS change,
                                     gobble.change_slots(change) AS slots LOOP
        settings := gobble.with_slot(settings, entry.slot, entry.value);
    END LOOP;
    RETURN jsonb_strip_nulls(settings);
END $$;

-- One version of a policy, as it would be after the changes, with the defaults filled in.
CREATE FUNCTION gobble.layout_settings(target bigint, wanted_version integer, changes jsonb)
RETURNS SETOF jsonb
LANGUAGE sql STABLE AS $$
    SELECT (SELECT jsonb_object_agg(name, default_value) FROM gobble.policy_key)
               || t.default_policy || gobble.changed_settings(p.settings, changes)
    FROM gobble.policy p
    JOIN gobble.tenant t ON t.id = p.tenant_id
    WHERE p.dataset_id = target AND p.version = wanted_version
$$;

CREATE FUNCTION gobble.layout_numbers(target bigint, wanted_version integer, changes jsonb)
RETURNS TABLE (name text, value double precision)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT key, value::double precision
    FROM gobble.layout_settings(target, wanted_version, changes) AS settings, jsonb_each(settings)
    WHERE jsonb_typeof(value) = 'number'
$$;

-- What the settings say of single fields. Keys come in their order, each followed by its values,
-- and each rollup as a row with its name and seconds, followed by its fields.
CREATE FUNCTION gobble.layout_fields(target bigint, wanted_version integer, changes jsonb)
RETURNS TABLE (setting text, path text, word text, number integer)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT setting, path, word, number
    FROM gobble.layout_settings(target, wanted_version, changes) AS s,
         LATERAL (
             SELECT setting, key, value, NULL::integer, '', 0::bigint
             FROM unnest('{field_roles, field_storage}'::text[]) AS setting,
                  jsonb_each_text(jsonb_strip_nulls(s -> setting))
             UNION ALL
             SELECT setting, entry ->> 'field', NULL, (entry -> 'buckets')::integer, '', place
             FROM unnest('{partition_by, cluster_by}'::text[]) AS setting,
                  jsonb_array_elements(s -> setting) WITH ORDINALITY AS listed (entry, place)
             UNION ALL
             SELECT 'values', NULL, word, NULL, '', place
             FROM jsonb_array_elements(s -> 'cluster_by') WITH ORDINALITY AS listed (entry, place),
                  jsonb_array_elements_text(entry -> 'values') AS word
             UNION ALL
             SELECT 'warm_fields', path, NULL, NULL, '', 0
             FROM jsonb_array_elements_text(s -> 'warm_fields') AS path
             UNION ALL
             SELECT 'rollups', NULL, key, (value -> 'seconds')::integer, key, 0
             FROM jsonb_each(s -> 'rollups')
             UNION ALL
             SELECT list, path, NULL, NULL, key, place
             FROM jsonb_each(s -> 'rollups'), unnest('{by, bigints, doubles}'::text[]) AS list,
                  jsonb_array_elements_text(value -> list) WITH ORDINALITY AS listed (path, place)
         ) AS entry (setting, path, word, number, rollup, place)
    ORDER BY rollup COLLATE "C", place, setting, path COLLATE "C"
$$;

CREATE VIEW gobble.warm_dataset AS
SELECT d.id, p.settings -> 'warm_fields' AS paths, d.revision + total.changes AS revision
FROM gobble.dataset d
JOIN gobble.policy p ON p.dataset_id = d.id AND p.version = d.policy_version
JOIN gobble.dataset_total total ON total.dataset_id = d.id
WHERE p.settings -> 'warm_fields' <> '[]';

-- For workers. It changes with what they are to keep warm, and is 0 if that is nothing.
CREATE FUNCTION gobble.warm_revision() RETURNS bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(sum(revision), 0) FROM gobble.warm_dataset
$$;

-- A row for each field of each segment. Datasets take turns, each with its newest first.
CREATE FUNCTION gobble.segments_to_warm()
RETURNS TABLE (id bigint, object_key text, index_offset bigint, index_length bigint,
               index_checksum bigint, path text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT s.id, s.object_key, s.index_offset, s.index_length, s.index_checksum, path
    FROM (SELECT s.*, d.paths, row_number() OVER (PARTITION BY d.id ORDER BY s.max_time DESC) AS turn
          FROM gobble.warm_dataset d
          JOIN gobble.segment s ON s.dataset_id = d.id AND s.state = 'PUBLISHED'
          ORDER BY turn
          LIMIT 4096) AS s,
         jsonb_array_elements_text(s.paths) AS path
    ORDER BY s.turn, s.id
$$;
