-- Quotas. The administrator sets them for a tenant, which has none at first. Those on writing are
-- enforced here; those on queries by the wrapper, in src/postgres/access/allowance.h.

CREATE TABLE gobble.quota_key (
    name text PRIMARY KEY,
    unit text NOT NULL CHECK (unit IN ('count', 'bytes', 'milliseconds')),
    minimum bigint NOT NULL,
    meaning text NOT NULL
);

INSERT INTO gobble.quota_key VALUES
    ('ingest_rate', 'count', 1, 'Events a second, by all ways of writing together.'),
    ('stored_bytes', 'bytes', 1, 'Parquet, synopses and hot batches together.'),
    ('datasets', 'count', 1, 'Datasets that exist.'),
    ('concurrent_queries', 'count', 1, 'Sessions that are reading its datasets.'),
    ('query_time', 'milliseconds', 1, 'How long one query may run.'),
    ('query_memory', 'bytes', 2 ^ 24, 'For one query''s grouping and sorting in a worker.'),
    ('query_bytes', 'bytes', 1, 'What one query may read of a dataset, cached or not.');

-- In the quota's unit. NULL if the text is no such amount.
CREATE FUNCTION gobble.quota_amount(unit text, written text) RETURNS numeric
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN CASE unit
        WHEN 'count' THEN written::bigint
        WHEN 'bytes' THEN pg_size_bytes(regexp_replace(written, 'iB\s*$', 'B', 'i'))
        ELSE ceil(extract(epoch FROM written::interval) * 1000) END;
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

CREATE FUNCTION gobble.checked_quota(key text, written text) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
    rule gobble.quota_key;
    amount numeric;
BEGIN
    SELECT * INTO rule FROM gobble.quota_key WHERE name = key;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('invalid_parameter_value', format('%s is not a quota', to_json(key)),
            (SELECT format('The quotas are %s.', string_agg(name, ', ' ORDER BY name))
             FROM gobble.quota_key));
    END IF;

    amount := gobble.quota_amount(rule.unit, written);
    IF written IS NOT NULL AND NOT coalesce(amount BETWEEN rule.minimum AND 2 ^ 52, false) THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            format('%s cannot be %s', key, to_json(written)),
            CASE rule.unit
                WHEN 'count' THEN 'Give a whole number, from 1.'
                WHEN 'bytes' THEN format('Give a size such as "10GiB", from %s.',
                                         pg_size_pretty(rule.minimum))
                ELSE 'Give a duration such as "30 seconds".'
            END);
    END IF;
    RETURN amount;
END $$;

-- The time, in microseconds, at which all that the tenant has written so far will have been due. It
-- is a sequence so that writers neither wait for each other nor take their charges back; of two
-- charges in the same microsecond, one may be lost.
CREATE FUNCTION gobble.ingest_clock(owner_id bigint) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN 'gobble.ingest_clock_' || owner_id::text;

-- For the administrator. A null lifts a quota.
CREATE FUNCTION gobble.set_quotas(tenant text, changes jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET client_min_messages = warning AS $$
DECLARE
    owner_id bigint := (gobble.named_tenant(tenant)).id;
    checked jsonb;
BEGIN
    SELECT coalesce(jsonb_object_agg(key, gobble.checked_quota(key, value)), '{}') INTO checked
    FROM jsonb_each_text(changes);

    IF checked ? 'ingest_rate' THEN
        EXECUTE format('CREATE UNLOGGED SEQUENCE IF NOT EXISTS %s', gobble.ingest_clock(owner_id));
        PERFORM setval(gobble.ingest_clock(owner_id), 1);
    END IF;
    UPDATE gobble.tenant SET quotas = jsonb_strip_nulls(quotas || checked) WHERE id = owner_id;
    PERFORM gobble.audit(owner_id, 'set quotas', checked);
END $$;

CREATE FUNCTION gobble.stored_bytes(owner_id bigint) RETURNS bigint
LANGUAGE sql STABLE
RETURN (SELECT coalesce(sum(total.bytes + total.synopsis_bytes
                            + (SELECT coalesce(sum(octet_length(b.blob)), 0) FROM gobble.batch b
                               WHERE b.dataset_id = total.dataset_id)), 0)
        FROM gobble.dataset_total total
        WHERE total.tenant_id = owner_id);

CREATE FUNCTION gobble.refuse_quota(tenant gobble.tenant, quota text, condition text, hint text)
RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.refuse_and_audit(tenant.id, session_user, condition,
        format('the tenant has reached its quota %s, of %s', quota,
               CASE unit WHEN 'bytes' THEN pg_size_pretty((tenant.quotas -> quota)::bigint)
                         ELSE tenant.quotas ->> quota END),
        hint)
    FROM gobble.quota_key
    WHERE name = quota
$$;

-- How far its writing is ahead of its rate, in microseconds.
CREATE FUNCTION gobble.ingest_lead(owner_id bigint) RETURNS bigint
LANGUAGE sql AS $$
    SELECT greatest(pg_sequence_last_value(gobble.ingest_clock(owner_id)::regclass)
                    - extract(epoch FROM clock_timestamp()) * 1e6, 0)
$$;

-- Before a request or a statement. One that is let in is taken whole, and paid for afterwards.
CREATE FUNCTION gobble.admit_write(owner_id bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    tenant gobble.tenant;
BEGIN
    SELECT * INTO tenant FROM gobble.tenant
    WHERE id = owner_id AND (suspended_at IS NOT NULL OR quotas <> '{}');
    IF NOT FOUND THEN
        RETURN;
    END IF;

    PERFORM gobble.check_not_suspended(tenant);
    IF tenant.quotas ? 'ingest_rate' AND gobble.ingest_lead(owner_id) > 1e6 THEN
        PERFORM gobble.refuse_quota(tenant, 'ingest_rate', 'insufficient_resources',
            'That is in events a second. Send these again shortly.');
    END IF;
    IF tenant.quotas ? 'stored_bytes'
       AND gobble.stored_bytes(owner_id) >= (tenant.quotas -> 'stored_bytes')::bigint THEN
        PERFORM gobble.refuse_quota(tenant, 'stored_bytes', 'configuration_limit_exceeded',
            'Drop a dataset, delete and purge, or shorten a retention; or ask the operator.');
    END IF;
END $$;

CREATE FUNCTION gobble.charge_write(owner_id bigint, events bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM setval(gobble.ingest_clock(owner_id),
                   (extract(epoch FROM clock_timestamp()) * 1e6 + gobble.ingest_lead(owner_id)
                    + events * 1e6 / (quotas -> 'ingest_rate')::bigint)::bigint)
    FROM gobble.tenant
    WHERE id = owner_id AND quotas ? 'ingest_rate';
END $$;

-- After a new dataset's row.
CREATE FUNCTION gobble.admit_dataset(owner_id bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    tenant gobble.tenant;
BEGIN
    PERFORM gobble.take_tenant_turn(owner_id);
    SELECT * INTO tenant FROM gobble.tenant WHERE id = owner_id;
    PERFORM gobble.check_not_suspended(tenant);

    IF (SELECT count(*) FROM gobble.dataset WHERE tenant_id = owner_id AND dropped_at IS NULL)
       > (tenant.quotas -> 'datasets')::bigint THEN
        PERFORM gobble.refuse_quota(tenant, 'datasets', 'configuration_limit_exceeded',
            'Drop one, or ask the operator for more.');
    END IF;
END $$;

CREATE VIEW gobble.quotas WITH (security_invoker) AS
SELECT t.name AS tenant, q.name AS quota, (t.quotas -> q.name)::bigint AS amount, q.unit,
       CASE q.name
           WHEN 'stored_bytes' THEN gobble.stored_bytes(t.id)
           WHEN 'datasets' THEN (SELECT count(*) FROM gobble.dataset d
                                 WHERE d.tenant_id = t.id AND d.dropped_at IS NULL)
       END AS used,
       q.meaning
FROM gobble.tenant t, gobble.quota_key q
WHERE t.database IS NULL;

-- For the wrapper: whose dataset it is, and what a query of it may do. 0 is no limit. See
-- sql/query/scan.sql.
CREATE FUNCTION gobble.scan_terms(target bigint)
RETURNS TABLE (tenant_id bigint, is_suspended boolean, former_ids bigint[], max_queries bigint,
               max_milliseconds bigint, max_memory bigint, max_bytes bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT t.id, t.suspended_at IS NOT NULL, t.former_ids,
           coalesce((t.quotas -> 'concurrent_queries')::bigint, 0),
           coalesce((t.quotas -> 'query_time')::bigint, 0),
           coalesce((t.quotas -> 'query_memory')::bigint, 0),
           coalesce((t.quotas -> 'query_bytes')::bigint, 0)
    FROM gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    WHERE d.id = target;
END;
