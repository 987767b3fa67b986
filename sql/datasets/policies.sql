-- Policies: every size and threshold of a dataset, with its default and its valid range.

CREATE TABLE gobble.policy_key (
    name text PRIMARY KEY,
    type text NOT NULL CHECK (type IN
        ('duration', 'integer', 'share', 'mode', 'roles', 'keys', 'storage', 'rollups', 'fields')),
    default_value jsonb NOT NULL,
    minimum numeric NOT NULL, -- in seconds for a duration
    maximum numeric NOT NULL,
    meaning text NOT NULL
);

INSERT INTO gobble.policy_key VALUES
    ('seal_after', 'duration', '"5 minutes"', 0, 1e10,
     'Seal once the oldest hot event has waited this long.'),
    ('seal_events', 'integer', '1048576', 1, 2^26,
     'Seal once this many events are hot, and take about this many at a time.'),
    ('seal_bytes', 'integer', '671088640', 1, 2^34,
     'The same for the memory that the hot events take once decoded.'),
    ('seal_batches', 'integer', '16384', 1, 1e5,
     'The same for the number of hot batches.'),
    ('hot_tail_bytes', 'integer', '4294967296', 1, 2^50,
     'Refuse ingest for now while the compressed hot tail is this large.'),
    ('block_rows', 'integer', '16384', 1, 2^16,
     'Rows in a block, which is a Parquet row group and the unit of skipping.'),
    ('compression_level', 'integer', '7', 1, 19,
     'The zstd level of Parquet pages.'),
    ('parquet_column_share', 'share', '0.05', 0, 1,
     'A field in this share of a segment''s rows gets a Parquet column.'),
    ('max_parquet_columns', 'integer', '256', 0, 2000,
     'The most fields of a segment that get one. The rest go to the residual.'),
    ('nested_column_share', 'share', '0.2', 0, 1,
     'A nested field in this share of the events becomes a SQL column.'),
    ('max_columns', 'integer', '500', 4, 1500,
     'The most SQL columns, the four fixed ones included.'),
    ('max_fields', 'integer', '10000', 0, 1e5,
     'The most registered fields.'),
    ('delete_grace', 'duration', '"1 hour"', 0, 1e10,
     'How long objects stay in the store once nothing needs them.');

CREATE TABLE gobble.policy (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    version integer NOT NULL,
    tenant_id bigint NOT NULL,
    -- Only the keys that were set. The others follow the defaults.
    settings jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dataset_id, version)
);

-- Each dataset's present policy, with the defaults filled in.
CREATE VIEW gobble.current_policy WITH (security_invoker) AS
SELECT d.id AS dataset_id,
       p.version,
       (SELECT jsonb_object_agg(name, default_value) FROM gobble.policy_key)
           || t.default_policy || p.settings AS settings
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
JOIN gobble.policy p ON p.dataset_id = d.id AND p.version = d.policy_version;

CREATE FUNCTION gobble.policy_value(target bigint, key text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT settings ->> key FROM gobble.current_policy WHERE dataset_id = target
$$;

CREATE FUNCTION gobble.checked_mode(written text) RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value', format('optimize cannot be "%s"', written),
                         'Give "off", "advise" or "auto".')
    WHERE lower(trim(written)) NOT IN ('off', 'advise', 'auto');

    SELECT to_jsonb(lower(trim(written)));
$$;

-- PostgreSQL reads 30 as seconds and 6M as minutes. Whoever meant days or months would lose events.
CREATE FUNCTION gobble.check_retention_unit(written text) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value',
                         format('retention "%s" does not name its unit clearly', written),
                         'Spell it out, as in "30 days", "6 months" or "90 minutes".')
    WHERE written ~* '^[\s+@\d.]+$|\d\s*m\s*$' AND written !~* '^\s*P';
$$;

-- The value as it is stored, if it is valid for the key.
CREATE FUNCTION gobble.checked_policy_value(target bigint, key text, value jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET intervalstyle = postgres AS $$
DECLARE
    rule gobble.policy_key;
    written text := value #>> '{}';
    amount numeric;
BEGIN
    SELECT * INTO rule FROM gobble.policy_key WHERE name = key;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('invalid_parameter_value', format('"%s" is not a policy key', key),
            (SELECT format('The keys are %s.', string_agg(name, ', ' ORDER BY name))
             FROM gobble.policy_key));
    END IF;
    IF written IS NULL THEN
        RETURN value;
    END IF;
    IF key = 'retention' AND lower(trim(written)) IN ('forever', 'infinity') THEN
        RETURN '"forever"';
    ELSIF key = 'retention' THEN
        PERFORM gobble.check_retention_unit(written);
    END IF;
    CASE rule.type
        WHEN 'mode' THEN RETURN gobble.checked_mode(written);
        WHEN 'roles' THEN RETURN gobble.checked_field_roles(value);
        WHEN 'keys' THEN RETURN gobble.checked_layout_keys(target, rule, value);
        WHEN 'storage' THEN RETURN gobble.checked_field_storage(target, value);
        WHEN 'rollups' THEN RETURN gobble.checked_rollups(target, value, rule.maximum);
        WHEN 'fields' THEN RETURN gobble.checked_fields(target, key, value, rule.maximum);
        ELSE NULL;
    END CASE;

    IF rule.type = 'duration' AND pg_input_is_valid(written, 'interval') THEN
        -- Parts that cancel out could each still overflow a time, in a query over all datasets.
        amount := (SELECT extract(epoch FROM span) FROM CAST(written AS interval) AS span
                   WHERE span::text NOT LIKE '%-%');
    ELSIF rule.type <> 'duration' AND pg_input_is_valid(written, 'numeric') THEN
        amount := trim_scale(written::numeric);
    END IF;

    IF amount IS NULL OR amount NOT BETWEEN rule.minimum AND rule.maximum
       OR (rule.type = 'integer' AND scale(amount) > 0) THEN
        PERFORM gobble.refuse('invalid_parameter_value', format('%s cannot be %s', key, value),
            CASE rule.type
                WHEN 'duration' THEN 'Give a duration such as "30 seconds" or "2 hours".'
                WHEN 'integer' THEN
                    format('Give a whole number from %s to %s.', rule.minimum, rule.maximum)
                ELSE 'Give a number from 0 to 1.'
            END);
    END IF;
    RETURN CASE rule.type WHEN 'duration' THEN to_jsonb(written) ELSE to_jsonb(amount) END;
END $$;

CREATE FUNCTION gobble.checked_policy(target bigint, changes jsonb) RETURNS jsonb
LANGUAGE sql AS $$
    SELECT gobble.refuse('invalid_parameter_value', 'the changes must be a JSON object',
                         'For example: {"seal_after": "30 seconds"}.')
    WHERE jsonb_typeof(changes) IS DISTINCT FROM 'object';

    SELECT coalesce(jsonb_object_agg(key, gobble.checked_policy_value(target, key, value)), '{}')
    FROM jsonb_each(changes);
$$;

CREATE FUNCTION gobble.revise_policy(target bigint, checked jsonb) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    new_version integer;
BEGIN
    PERFORM gobble.revise_dataset(target);
    UPDATE gobble.dataset SET policy_version = policy_version + 1 WHERE id = target
    RETURNING policy_version INTO new_version;

    INSERT INTO gobble.policy (dataset_id, version, tenant_id, settings)
    SELECT dataset_id, new_version, tenant_id, jsonb_strip_nulls(settings || checked)
    FROM gobble.policy
    WHERE dataset_id = target AND version = new_version - 1;

    PERFORM gobble.audit_dataset(target, 'set policy', checked);
    PERFORM gobble.wake_keeper();
    RETURN new_version;
END $$;

-- Makes and returns a new policy version. A null puts a key back to its default.
CREATE FUNCTION gobble.set_policy(dataset text, changes jsonb) RETURNS integer
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.revise_policy(target, gobble.checked_policy(target, changes))
    FROM gobble.own_dataset(dataset) AS target
$$;

-- For every dataset of the tenant that does not set the key itself.
CREATE FUNCTION gobble.set_default_policy(changes jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller bigint := gobble.calling_tenant();
    checked jsonb;
BEGIN
    PERFORM gobble.refuse('invalid_parameter_value', format('%s has no default', name),
                          'It names fields, so set it for each dataset.')
    FROM gobble.policy_key WHERE type IN ('keys', 'roles', 'storage', 'rollups', 'fields')
      AND changes ? name;
    checked := gobble.checked_policy(NULL, changes);

    UPDATE gobble.tenant SET default_policy = jsonb_strip_nulls(default_policy || checked)
    WHERE id = caller;
    UPDATE gobble.dataset SET revision = revision + 1 WHERE tenant_id = caller;

    PERFORM gobble.audit(caller, 'set default policy', checked);
    PERFORM gobble.wake_keeper();
END $$;
