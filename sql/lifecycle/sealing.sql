-- Sealing: claim batches, record segments, publish them in place of the batches.
--
-- A claim only saves work. Safety comes from publishing, which fails unless it deletes exactly the
-- events that its segments hold.

CREATE TABLE gobble.seal (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    -- The process id of the keeper's session that has the claim. The claim ends with the session.
    sealer integer,
    -- Events up to this id are to be sealed now.
    requested_through bigint NOT NULL DEFAULT 0,
    failures integer NOT NULL DEFAULT 0, -- in a row
    failed_at timestamptz,
    retry_at timestamptz,
    error text
);

-- A claim names its session by a process id, which alone could be anybody's after a restart.
CREATE VIEW gobble.keeper_session AS
SELECT pid, application_name AS duty
FROM pg_stat_activity
WHERE datname = current_database() AND pg_has_role(usesysid, 'gobble_keeper', 'USAGE');

CREATE VIEW gobble.live_sealer AS
SELECT pid FROM gobble.keeper_session WHERE duty = 'gobble sealer';

-- Ends a claim without publishing. Segments that were published after all are not touched. A failed
-- compaction is recorded apart, so that it never delays a seal. No reason means a keeper that died.
CREATE FUNCTION gobble.end_failed_claim(target bigint, reason text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    work text := (SELECT claimed_for FROM gobble.compaction WHERE dataset_id = target);
    cause text := coalesce(reason, 'the keeper stopped while ' || coalesce(work, 'sealing'));
BEGIN
    IF work IS NOT NULL THEN
        UPDATE gobble.compaction
        SET claimed_for = NULL, failed_work = work, failures = failures + 1, error = cause,
            retry_at = clock_timestamp() + 2 ^ least(failures, 10) * interval '1 second'
        WHERE dataset_id = target;
        UPDATE gobble.seal SET sealer = NULL WHERE dataset_id = target;
        PERFORM gobble.add_to_counter(target, 'relayout_failures_total', 1)
        WHERE work = 'rearranging';
    ELSE
        -- One update: a second would check the foreign key, and so wait for a drop left open.
        UPDATE gobble.seal
        SET sealer = NULL, failures = failures + 1, failed_at = clock_timestamp(), error = cause,
            retry_at = clock_timestamp() + least(2 ^ least(failures, 5), 30) * interval '1 second'
        WHERE dataset_id = target;
    END IF;

    UPDATE gobble.segment SET state = 'FAILED', retired_at = now(), error = cause
    WHERE dataset_id = target AND state IN ('BUILDING', 'SEALED');
END $$;

CREATE FUNCTION gobble.fail_claim(target bigint, reason text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.end_failed_claim(dataset_id, reason)
    FROM (SELECT dataset_id FROM gobble.seal
          WHERE dataset_id = target AND sealer = pg_backend_pid()
          FOR UPDATE) AS own
$$;

-- What the holder of a claim goes by. sql/datasets/layout.sql has the rest of that policy version.
CREATE VIEW gobble.claim_terms AS
SELECT d.id AS dataset_id, t.name AS tenant, d.name AS dataset, p.version AS policy_version,
       (p.settings -> 'seal_bytes')::bigint AS seal_bytes
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
JOIN gobble.current_policy p ON p.dataset_id = d.id;

-- The datasets whose hot tails are due. A request waits until all its batches can be taken, or it
-- would be cut into more segments than it needs.
CREATE VIEW gobble.seal_due AS
SELECT s.dataset_id, hot.oldest
FROM (SELECT dataset_id, min(first_event_id) AS first_id, min(committed_at) AS oldest,
             sum(row_count) AS events, sum(memory_bytes) AS memory, count(*) AS batches,
             sum(octet_length(blob)) AS bytes
      FROM gobble.batch
      WHERE NOT needs_schema AND damage IS NULL
      GROUP BY dataset_id) AS hot
JOIN gobble.seal s USING (dataset_id)
JOIN gobble.current_policy p USING (dataset_id)
WHERE s.sealer IS NULL AND (s.retry_at IS NULL OR s.retry_at <= now())
  AND ((hot.first_id <= s.requested_through
        AND NOT EXISTS (SELECT FROM gobble.batch b
                        WHERE b.dataset_id = s.dataset_id AND b.needs_schema AND b.damage IS NULL
                          AND b.first_event_id <= s.requested_through))
       OR hot.oldest + (p.settings ->> 'seal_after')::interval <= now()
       OR hot.events >= (p.settings -> 'seal_events')::bigint
       OR hot.memory >= (p.settings -> 'seal_bytes')::bigint
       OR hot.batches >= (p.settings -> 'seal_batches')::bigint
       OR hot.bytes * 2 >= (p.settings -> 'hot_tail_bytes')::bigint);

-- Fails the claims of sessions that are gone, then claims a dataset that is due, if there is one.
CREATE FUNCTION gobble.claim_seal() RETURNS SETOF gobble.claim_terms
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    target bigint;
BEGIN
    -- A session seals one dataset at a time, so a claim in the caller's name is stale too.
    PERFORM gobble.end_failed_claim(stale.dataset_id, NULL)
    FROM (SELECT s.dataset_id FROM gobble.seal s
          JOIN gobble.compaction c USING (dataset_id)
          JOIN gobble.dataset d ON d.id = s.dataset_id
          WHERE s.sealer IS NOT NULL
            AND (s.sealer = pg_backend_pid()
                 OR s.sealer NOT IN (SELECT pid FROM gobble.live_sealer))
          FOR UPDATE OF s, c SKIP LOCKED FOR KEY SHARE OF d SKIP LOCKED) AS stale;

    SELECT s.dataset_id INTO target
    FROM gobble.seal s
    JOIN gobble.seal_due due USING (dataset_id)
    JOIN gobble.dataset d ON d.id = s.dataset_id
    WHERE s.sealer IS NULL
    ORDER BY greatest(due.oldest, s.failed_at) -- so those that keep failing starve no others
    LIMIT 1
    FOR UPDATE OF s SKIP LOCKED FOR KEY SHARE OF d SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    UPDATE gobble.seal s SET sealer = pg_backend_pid() WHERE s.dataset_id = target;
    RETURN QUERY SELECT * FROM gobble.claim_terms WHERE dataset_id = target;
END $$;

-- The oldest batches, as many as the policy lets one seal take, and always at least one.
CREATE FUNCTION gobble.batches_to_seal(target bigint)
RETURNS SETOF bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT hot.first_event_id
    FROM (SELECT b.first_event_id,
                 row_number() OVER by_id AS batches,
                 sum(b.row_count) OVER by_id - b.row_count AS events_before,
                 sum(b.memory_bytes) OVER by_id AS memory
          FROM gobble.batch b
          WHERE b.dataset_id = target AND NOT b.needs_schema AND b.damage IS NULL
          WINDOW by_id AS (ORDER BY b.first_event_id)) AS hot
    WHERE hot.batches = 1
       OR (hot.batches <= (SELECT gobble.policy_value(target, 'seal_batches')::bigint)
           AND hot.events_before < (SELECT gobble.policy_value(target, 'seal_events')::bigint)
           AND hot.memory <= (SELECT gobble.policy_value(target, 'seal_bytes')::bigint))
    ORDER BY hot.first_event_id
$$;

-- Holds the dataset and the caller's claim on it until the transaction ends. Returns the tenant.
CREATE FUNCTION gobble.hold_claim(target bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    owner_id bigint := gobble.hold_dataset(target);
BEGIN
    PERFORM FROM gobble.seal WHERE dataset_id = target AND sealer = pg_backend_pid() FOR UPDATE;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('serialization_failure', 'the claim on the dataset was lost');
    END IF;
    RETURN owner_id;
END $$;

-- Records a segment as BUILDING, before any of its objects exists. The random part keeps its keys
-- unique even if the catalog is restored to an earlier time and hands out an id again.
CREATE FUNCTION gobble.begin_segment(target bigint, policy integer, events bigint, blocks bigint,
                                     earliest timestamptz, latest timestamptz,
                                     claims bytea DEFAULT NULL, claims_json text DEFAULT NULL)
RETURNS TABLE (id bigint, object_key text, synopsis_key text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH fresh AS (
        SELECT nextval(pg_get_serial_sequence('gobble.segment', 'id')) AS id,
               gobble.hold_claim(target) AS tenant_id,
               left(gen_random_uuid()::text, 8) AS nonce
    )
    INSERT INTO gobble.segment (id, dataset_id, tenant_id, row_count, block_count, min_time,
                                max_time, policy_version, object_key, synopsis_key,
                                partition_claims, partition)
    SELECT id, target, tenant_id, events, blocks, earliest, latest, policy,
           stem || '.parquet', stem || '.synopsis', nullif(claims, ''), claims_json::jsonb
    FROM fresh, format('%s%s-%s', gobble.key_prefix(target), id, nonce) AS stem
    RETURNING id, object_key, synopsis_key
$$;

-- Records a segment whose objects are stored and verified as SEALED.
CREATE FUNCTION gobble.seal_segment(
    sealed_id bigint, object_bytes bigint, object_sha256 bytea, synopses_bytes bigint,
    synopses_sha256 bytea, index_at bigint, index_bytes bigint, index_hash bigint,
    summary_paths text[], summaries bytea[],
    field_ids integer[], value_counts bigint[], column_bytes bigint[],
    tally_fields integer[], tally_kinds integer[], tally_counts integer[],
    decoded_bytes bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := gobble.hold_claim((SELECT dataset_id FROM gobble.segment
                                          WHERE id = sealed_id));
BEGIN
    UPDATE gobble.segment
    SET state = 'SEALED', bytes = object_bytes, sha256 = object_sha256,
        synopsis_bytes = synopses_bytes, synopsis_sha256 = synopses_sha256,
        index_offset = index_at, index_length = index_bytes, index_checksum = index_hash,
        memory_bytes = decoded_bytes
    WHERE id = sealed_id;

    INSERT INTO gobble.segment_summary (segment_id, tenant_id, path, summary)
    SELECT sealed_id, owner_id, * FROM unnest(summary_paths, summaries);

    INSERT INTO gobble.segment_statistics
    VALUES (sealed_id, owner_id, field_ids, value_counts, column_bytes,
            tally_fields, tally_kinds, tally_counts);
END $$;

-- Gives segments the stamps of the batches that they were made from.
CREATE FUNCTION gobble.carry_batches_forward(target bigint, owner_id bigint, segment_ids bigint[],
                                             first_ids bigint[]) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO gobble.segment_stamps
    SELECT s.id, owner_id, array_agg(b.first_event_id ORDER BY b.first_event_id),
           array_agg(b.row_count ORDER BY b.first_event_id),
           array_agg(b.committed_at ORDER BY b.first_event_id),
           range_agg(int8range(b.first_event_id, b.first_event_id + b.row_count))
    FROM gobble.segment s
    JOIN gobble.batch b ON b.min_time <= s.max_time AND b.max_time >= s.min_time
    WHERE s.id = ANY (segment_ids) AND b.dataset_id = target AND b.first_event_id = ANY (first_ids)
    GROUP BY s.id;
$$;

-- Swaps batches for the SEALED segments made of them. Any snapshot sees each event exactly once.
CREATE FUNCTION gobble.publish_seal(target bigint, segment_ids bigint[], first_ids bigint[])
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    owner_id bigint := gobble.hold_claim(target);
    added_events bigint := gobble.publish_segments(target, segment_ids);
    removed_events bigint;
    removed_bytes bigint;
BEGIN
    PERFORM gobble.carry_batches_forward(target, owner_id, segment_ids, first_ids);

    WITH removed AS (
        DELETE FROM gobble.batch WHERE dataset_id = target AND first_event_id = ANY (first_ids)
        RETURNING row_count, octet_length(blob) AS bytes
    )
    SELECT coalesce(sum(row_count), 0), sum(bytes) INTO removed_events, removed_bytes FROM removed;

    IF added_events <> removed_events THEN
        PERFORM gobble.refuse('serialization_failure',
            format('the segments hold %s events, but their batches %s',
                   added_events, removed_events));
    END IF;

    PERFORM gobble.add_to_counter(target, 'sealed_events', removed_events);
    PERFORM gobble.add_to_counter(target, 'sealed_bytes', removed_bytes);
    PERFORM gobble.count_builds(target, segment_ids);

    UPDATE gobble.seal SET sealer = NULL, failures = 0, retry_at = NULL, error = NULL
    WHERE dataset_id = target;
END $$;

-- Asks the keeper to seal all that is hot now, and returns the last event id that this covers.
-- Damaged batches are tried once more. It waits for a seal that is being published.
CREATE FUNCTION gobble.request_seal(dataset text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = 0 AS $$
    SELECT gobble.wake_keeper();

    UPDATE gobble.batch SET damage = NULL
    WHERE dataset_id = (SELECT gobble.own_dataset(dataset)) AND damage IS NOT NULL;

    UPDATE gobble.seal
    SET requested_through = gobble.last_event_id(dataset_id), retry_at = NULL, error = NULL
    WHERE dataset_id = (SELECT gobble.own_dataset(dataset))
    RETURNING requested_through;
$$;

-- How far such a request has come. The error is that of a seal that failed since the request.
CREATE FUNCTION gobble.seal_progress(dataset text, through bigint)
RETURNS TABLE (hot_events bigint, error text, keeper_is_running boolean, damage text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT (SELECT coalesce(sum(b.row_count), 0) FROM gobble.batch b
            WHERE b.dataset_id = s.dataset_id AND b.first_event_id <= through AND b.damage IS NULL),
           s.error,
           EXISTS (SELECT FROM gobble.live_sealer),
           gobble.describe_damage(s.dataset_id)
    FROM gobble.seal s
    WHERE s.dataset_id = (SELECT gobble.own_dataset(dataset))
$$;

