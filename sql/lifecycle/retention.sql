-- Retention. A segment expires whole, and unread, once its newest event is too old. Merges keep
-- segments short enough for that to be soon; mending.sql trims those that are not.

INSERT INTO gobble.policy_key VALUES
    ('retention', 'duration', '"forever"', 1, 1e10,
     'How long events are kept, counted from their event_time.');

-- NULL for ever.
CREATE FUNCTION gobble.retention(target bigint) RETURNS interval
LANGUAGE sql STABLE AS $$
    SELECT nullif(coalesce(p.settings ->> 'retention', t.default_policy ->> 'retention'),
                  'forever')::interval
    FROM gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    JOIN gobble.policy p ON p.dataset_id = d.id AND p.version = d.policy_version
    WHERE d.id = target
$$;

-- How long an event may outstay its retention, for sharing a segment with younger ones.
CREATE FUNCTION gobble.retention_slack(target bigint) RETURNS interval
LANGUAGE sql STABLE AS $$
    SELECT gobble.retention(target) / 10
$$;

-- For every dataset of the tenant that sets none of its own. NULL keeps them for ever.
CREATE FUNCTION gobble.set_default_retention(retention text) RETURNS void
LANGUAGE sql
RETURN gobble.set_default_policy(jsonb_build_object('retention', retention));

-- For INSERT and COPY.
CREATE FUNCTION gobble.warn_of_expiry(target bigint, oldest timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF oldest < now() - gobble.retention(target) THEN
        RAISE WARNING 'some events are already past the retention of %', gobble.table_name(target)
        USING DETAIL = 'They are stored, and will expire soon after they are sealed.';
    END IF;
END $$;

CREATE FUNCTION gobble.expired_segments(target bigint) RETURNS SETOF gobble.unpinned_segment
LANGUAGE sql STABLE AS $$
    SELECT * FROM gobble.unpinned_segment
    WHERE dataset_id = target AND state = 'PUBLISHED'
      AND max_time < (SELECT now() - gobble.retention(target))
$$;

CREATE FUNCTION gobble.datasets_to_expire() RETURNS SETOF bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT dataset_id FROM gobble.dataset_total
    WHERE segment_count > 0 AND EXISTS (SELECT FROM gobble.expired_segments(dataset_id))
$$;

-- It leaves a dataset that is busy for the next time.
CREATE FUNCTION gobble.expire_segments(target bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
SET lock_timeout = '100ms' AS $$
DECLARE
    expired record;
BEGIN
    PERFORM gobble.hold_segments(target);
    SELECT array_agg(id) AS ids, sum(row_count)::bigint AS events INTO expired
    FROM gobble.expired_segments(target);

    IF expired.ids IS NOT NULL THEN
        PERFORM gobble.replace_segments(target, expired.ids, '{}', expired.events, 'retention');
        PERFORM gobble.settle_deletions(target);
    END IF;
EXCEPTION WHEN lock_not_available OR undefined_table THEN
    RETURN;
END $$;
