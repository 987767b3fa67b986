-- Kafka sources as gateways consume them.
--
-- The living gateways share each topic's partitions by rank. That only spares them work: what makes
-- a record land once is that an offset moves, with its batch, only from where the batch starts.

CREATE TABLE gobble.kafka_gateway (
    backend_pid integer PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- Counts the session as a gateway until it ends or falls silent. Returns the sources to consume.
CREATE FUNCTION gobble.join_kafka_gateways()
RETURNS TABLE (source_id bigint, version integer, gateway_rank bigint, gateway_count bigint,
               tenant_id bigint, dataset_id bigint, dataset text, source text, topic text,
               starts_at_end boolean, time_field text, time_format text, time_zone text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM gobble.kafka_source) THEN
        RETURN;
    END IF;

    INSERT INTO gobble.kafka_gateway
    SELECT pg_backend_pid(), now()
    WHERE NOT EXISTS (SELECT FROM gobble.kafka_gateway
                      WHERE backend_pid = pg_backend_pid()
                        AND seen_at > now() - interval '2 seconds')
    ON CONFLICT (backend_pid) DO UPDATE SET seen_at = excluded.seen_at;

    DELETE FROM gobble.kafka_gateway
    WHERE backend_pid IN (SELECT backend_pid FROM gobble.kafka_gateway
                          WHERE seen_at < now() - interval '10 seconds'
                             OR NOT EXISTS (SELECT FROM pg_stat_get_activity(backend_pid))
                          FOR UPDATE SKIP LOCKED);

    RETURN QUERY
    SELECT s.id, s.version, others.before_us, others.total + 1, s.tenant_id, d.id, d.name, s.name,
           s.settings ->> 'topic',
           gobble.kafka_value(s.settings, 'start') = 'latest'
               AND NOT EXISTS (SELECT FROM gobble.kafka_partition p WHERE p.source_id = s.id),
           s.settings ->> 'time_field', s.settings ->> 'time_format', s.settings ->> 'time_zone'
    FROM gobble.kafka_source s
    JOIN gobble.dataset d ON d.id = s.dataset_id
    CROSS JOIN (SELECT count(*) FILTER (WHERE backend_pid < pg_backend_pid()), count(*)
                FROM gobble.kafka_gateway
                WHERE backend_pid <> pg_backend_pid()) AS others (before_us, total)
    WHERE gobble.kafka_value(s.settings, 'paused') = 'false';
END $$;

CREATE FUNCTION gobble.kafka_client_settings(target bigint) RETURNS TABLE (name text, value text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT *
    FROM (SELECT k.name,
                 CASE WHEN k.kind = 'secret' THEN secret.value
                      WHEN k.name = 'group.id' AND NOT s.settings ? k.name
                          THEN concat_ws('.', 'polygobble', s.tenant, s.dataset, s.source)
                      ELSE gobble.kafka_value(s.settings, k.name)
                 END AS value
          FROM gobble.named_kafka_source s
          CROSS JOIN gobble.kafka_setting k
          LEFT JOIN gobble.kafka_secret secret ON secret.source_id = s.id AND secret.name = k.name
          WHERE s.id = target AND k.kind <> 'source') AS setting
    WHERE value IS NOT NULL
$$;

-- Text that came from outside, with escapes if it is not UTF-8.
CREATE FUNCTION gobble.readable_text(bytes bytea) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN convert_from(bytes, 'UTF8');
EXCEPTION WHEN character_not_in_repertoire THEN
    RETURN encode(bytes, 'escape');
END $$;

-- Records the topic's partitions and returns their offsets, with -1 for the earliest. Only a
-- source's first partitions start at `first_offsets`: all of a later one is new.
CREATE FUNCTION gobble.open_kafka_partitions(target bigint, cluster bytea, partition_count integer,
                                             first_offsets bigint[])
RETURNS TABLE (number integer, start_offset bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '2s' AS $$
BEGIN
    INSERT INTO gobble.kafka_partition (source_id, partition, tenant_id, cluster_id, next_offset)
    SELECT s.id, p, s.tenant_id, gobble.readable_text(cluster),
           CASE WHEN NOT EXISTS (SELECT FROM gobble.kafka_partition WHERE source_id = target)
                THEN nullif(first_offsets[p + 1], -1)
           END
    FROM gobble.kafka_source s, generate_series(0, partition_count - 1) AS p
    WHERE s.id = target
    ON CONFLICT DO NOTHING;

    IF EXISTS (SELECT FROM gobble.kafka_partition
               WHERE source_id = target AND cluster_id <> gobble.readable_text(cluster)) THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            'the brokers belong to another cluster than the source''s offsets',
            'Correct bootstrap.servers, or add another source for this cluster.');
    END IF;

    RETURN QUERY SELECT partition, coalesce(next_offset, -1)
                 FROM gobble.kafka_partition
                 WHERE source_id = target AND partition < partition_count;
END $$;

-- Moves all of the offsets, or none if any is not where it is said to be.
CREATE FUNCTION gobble.move_kafka_offsets(target bigint, partitions integer[], starts bigint[],
                                          ends bigint[], event_counts bigint[]) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '2s' AS $$
BEGIN
    -- If another gateway is committing, this waits, and then compares with what that left.
    IF cardinality(partitions) <> (
        SELECT count(*)
        FROM (SELECT FROM gobble.kafka_partition p
              JOIN unnest(partitions, starts) AS move (partition, start) USING (partition)
              WHERE p.source_id = target AND coalesce(p.next_offset, -1) = move.start
              ORDER BY partition
              FOR NO KEY UPDATE OF p) AS unmoved) THEN
        RETURN false;
    END IF;

    UPDATE gobble.kafka_partition p
    SET next_offset = move.next_offset, end_offset = greatest(p.end_offset, move.next_offset),
        events = p.events + move.events, advanced_at = now()
    FROM unnest(partitions, ends, event_counts) AS move (partition, next_offset, events)
    WHERE p.source_id = target AND p.partition = move.partition;
    RETURN true;
END $$;

-- Follows move_kafka_offsets in its transaction. Past rejection_bytes, the oldest are dropped.
CREATE FUNCTION gobble.keep_kafka_rejections(target bigint, partitions integer[], offsets bigint[],
                                             event_counts bigint[], reasons bytea[],
                                             records bytea[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH kept AS (
        INSERT INTO gobble.kafka_rejection (source_id, partition, bytes_through, tenant_id,
                                            record_offset, events, reason, value)
        SELECT target, partition,
               -- The constant is about what a row and its index entry take.
               p.rejected_bytes + sum(128 + length(r.reason) + length(r.value))
                                      OVER (PARTITION BY partition ORDER BY r.place),
               p.tenant_id, r.record_offset, r.events, gobble.readable_text(r.reason), r.value
        FROM unnest(partitions, offsets, event_counts, reasons, records) WITH ORDINALITY
                 AS r (partition, record_offset, events, reason, value, place)
        JOIN gobble.kafka_partition p USING (partition)
        WHERE p.source_id = target
        RETURNING partition, bytes_through)
    UPDATE gobble.kafka_partition p
    SET rejected = p.rejected + added.records, rejected_bytes = added.bytes_through
    FROM (SELECT partition, count(*) AS records, max(bytes_through) AS bytes_through
          FROM kept GROUP BY partition) AS added
    WHERE p.source_id = target AND p.partition = added.partition;

    DELETE FROM gobble.kafka_rejection r
    USING gobble.kafka_partition p
    WHERE p.source_id = target AND p.partition = ANY (partitions)
      AND r.source_id = target AND r.partition = p.partition
      AND r.bytes_through <= p.rejected_bytes - (
          SELECT gobble.kafka_value(settings, 'rejection_bytes')::bigint
          FROM gobble.kafka_source WHERE id = target);
$$;

-- An error or a warning stays on show until there is a newer one.
CREATE FUNCTION gobble.report_kafka_source(target bigint, source_version integer, reporter integer,
                                           new_state text, new_error bytea, new_warning bytea,
                                           partitions integer[], end_offsets bigint[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '2s' AS $$
    INSERT INTO gobble.kafka_report AS r
    SELECT id, reporter, tenant_id, source_version, new_state, now(),
           gobble.readable_text(new_error), CASE WHEN new_error IS NOT NULL THEN now() END,
           gobble.readable_text(new_warning)
    FROM gobble.kafka_source
    WHERE id = target
    ON CONFLICT (source_id, gateway_rank) DO UPDATE
    SET version = excluded.version, state = excluded.state, reported_at = excluded.reported_at,
        error = coalesce(excluded.error, r.error),
        error_at = coalesce(excluded.error_at, r.error_at),
        warning = coalesce(excluded.warning, r.warning);

    UPDATE gobble.kafka_partition p
    SET end_offset = seen.end_offset
    FROM (SELECT partition, latest.end_offset
          FROM gobble.kafka_partition stored
          JOIN unnest(partitions, end_offsets) AS latest (partition, end_offset) USING (partition)
          WHERE stored.source_id = target AND latest.end_offset > coalesce(stored.end_offset, -1)
          FOR NO KEY UPDATE OF stored SKIP LOCKED) AS seen
    WHERE p.source_id = target AND p.partition = seen.partition;
$$;

