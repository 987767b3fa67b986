-- Synopses: their policy, and what each segment's fields were given. src/synopsis builds them.

INSERT INTO gobble.policy_key VALUES
    ('synopsis_fields', 'integer', '64', 0, 1000,
     'The most fields of a segment with synopses of their own. The rest share one filter.'),
    ('synopsis_nested_share', 'share', '0.2', 0, 1,
     'A nested field must be in this share of a segment''s rows to have its own.'),
    ('dictionary_values', 'integer', '1024', 0, 65536,
     'The most distinct values in a dictionary.'),
    ('dictionary_bytes', 'integer', '4096', 0, 2^20,
     'About the most that a dictionary may take in the catalog.'),
    ('identifier_share', 'share', '0.05', 0, 1,
     'Integers are identifiers if this share of them are distinct.'),
    ('identifier_bits', 'integer', '28', 8, 32,
     'The bits of a fingerprint in an equality filter. Each one more halves the false matches.'),
    ('sparse_bits', 'integer', '25', 0, 32,
     'The same for the filter that sparse fields share; 0 for no such filter.'),
    ('gram_bits', 'integer', '4', 0, 64,
     'The bits for each distinct n-gram of a block; 0 for no n-gram filters.'),
    ('gram_share', 'share', '0.2', 0, 1,
     'An n-gram filter takes at most this share of the bytes of its text.'),
    ('group_size', 'integer', '8', 0, 16,
     'Merge the equality filters of this many segments, or groups of them; under 2 for never.'),
    ('group_bytes', 'integer', '268435456', 0, 2^30,
     'The most bytes of equality filters that one group is merged from.'),
    ('field_roles', 'roles', '{}', 0, 0,
     'Roles by JSON Pointer, for fields whose profile should not decide.');

CREATE FUNCTION gobble.checked_field_roles(roles jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    known constant text[] :=
        '{timestamp, identifier, dimension, metric, text, payload, sparse, none}';
    example constant text := 'For example: {"field_roles": {"/order/id": "identifier"}}.';
    entry record;
BEGIN
    IF jsonb_typeof(roles) <> 'object' THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'field_roles must be an object', example);
    END IF;

    FOR entry IN SELECT * FROM jsonb_each_text(roles) LOOP
        IF entry.key !~ '^/([^~]|~[01])*$' THEN
            PERFORM gobble.refuse('invalid_parameter_value',
                format('"%s" is not a JSON Pointer', entry.key), example);
        END IF;
        IF entry.value <> ALL (known) THEN
            PERFORM gobble.refuse('invalid_parameter_value',
                format('"%s" is not a role', entry.value),
                format('The roles are %s.', array_to_string(known, ', ')));
        END IF;
    END LOOP;
    RETURN roles;
END $$;

-- For each summary of a segment, side by side: what its path was given, and why.
CREATE TABLE gobble.segment_synopses (
    segment_id bigint PRIMARY KEY REFERENCES gobble.segment ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    paths text[] COLLATE "C" NOT NULL,
    roles text[] NOT NULL,
    kinds text[] NOT NULL,
    reasons text[] NOT NULL,
    profiles text[] NOT NULL, -- JSON
    bytes bigint[] NOT NULL, -- in the catalog and the synopsis object together
    mergeable_bytes bigint[] NOT NULL -- of its equality filter
);

CREATE FUNCTION gobble.describe_synopses(
    described_id bigint, paths text[], roles text[], kinds text[], reasons text[],
    profiles text[], bytes bigint[], mergeable_bytes bigint[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := (SELECT dataset_id FROM gobble.segment WHERE id = described_id);
    owner_id bigint := gobble.hold_claim(target);
BEGIN
    INSERT INTO gobble.segment_synopses
    VALUES (described_id, owner_id, paths, roles, kinds, reasons, profiles, bytes, mergeable_bytes);

    INSERT INTO gobble.group_member (segment_id, dataset_id, tenant_id, filter_bytes)
    SELECT described_id, target, owner_id, sum(size)
    FROM unnest(mergeable_bytes) AS size
    HAVING sum(size) > 0;
END $$;

-- Counters for each path, so that the views need not read every segment. Roles are chosen segment
-- by segment; the one shown is that of the largest segment of the latest policy.
CREATE TABLE gobble.synopsis_total (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    path text COLLATE "C" NOT NULL,
    tenant_id bigint NOT NULL,
    bytes bigint NOT NULL,
    shown bigint[] NOT NULL, -- that segment's policy version, row count and id
    PRIMARY KEY (dataset_id, path)
);

CREATE FUNCTION gobble.count_synopses(published_ids bigint[]) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO gobble.synopsis_total AS total (dataset_id, path, tenant_id, bytes, shown)
    SELECT s.dataset_id, field.path, s.tenant_id, sum(field.bytes),
           max(ARRAY[s.policy_version, s.row_count, s.id])
    FROM gobble.segment s
    JOIN gobble.segment_synopses y ON y.segment_id = s.id
    CROSS JOIN unnest(y.paths, y.bytes) AS field (path, bytes)
    WHERE s.id = ANY (published_ids) AND y.segment_id = ANY (published_ids)
    GROUP BY s.dataset_id, field.path, s.tenant_id
    ON CONFLICT (dataset_id, path) DO UPDATE
    SET bytes = total.bytes + excluded.bytes, shown = greatest(total.shown, excluded.shown)
$$;

-- The reverse, for segments that are published no longer. A path that showed one of them finds the
-- next best, and goes if there is none.
CREATE FUNCTION gobble.discount_synopses(target bigint, retired_ids bigint[]) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.synopsis_total total SET bytes = total.bytes - gone.bytes
    FROM (SELECT field.path, sum(field.bytes) AS bytes
          FROM gobble.segment_synopses y, unnest(y.paths, y.bytes) AS field (path, bytes)
          WHERE y.segment_id = ANY (retired_ids)
          GROUP BY field.path) AS gone
    WHERE total.dataset_id = target AND total.path = gone.path;

    WITH best_first AS MATERIALIZED (
        SELECT id, ARRAY[policy_version, row_count, id] AS shown
        FROM gobble.segment
        WHERE dataset_id = target AND state = 'PUBLISHED'
        ORDER BY policy_version DESC, row_count DESC, id DESC
    )
    UPDATE gobble.synopsis_total total
    SET shown = coalesce(
        (SELECT s.shown FROM best_first s
         WHERE total.path = ANY ((SELECT y.paths FROM gobble.segment_synopses y
                                  WHERE y.segment_id = s.id)::text[])
         LIMIT 1),
        total.shown)
    WHERE total.dataset_id = target AND total.shown[3] = ANY (retired_ids) AND total.bytes > 0;

    DELETE FROM gobble.synopsis_total WHERE dataset_id = target AND shown[3] = ANY (retired_ids);
$$;

CREATE VIEW gobble.synopses WITH (security_invoker) AS
SELECT t.name AS tenant,
       d.name AS dataset,
       total.path,
       y.roles[place] AS role,
       y.kinds[place] AS synopses,
       total.bytes,
       y.reasons[place] AS reason,
       y.profiles[place]::jsonb AS profile,
       y.segment_id,
       total.shown[1]::integer AS policy_version
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
JOIN gobble.synopsis_total total ON total.dataset_id = d.id
JOIN gobble.segment_synopses y ON y.segment_id = total.shown[3]
CROSS JOIN array_position(y.paths, total.path) AS place
WHERE d.dropped_at IS NULL;

