-- What GET /metrics shows. Counters live here, so they outlast restarts and cover every role.

CREATE TABLE gobble.metric (
    name text PRIMARY KEY,
    type text NOT NULL CHECK (type IN ('counter', 'gauge', 'histogram')),
    help text NOT NULL
);

INSERT INTO gobble.metric VALUES
    ('ingested_events_total', 'counter', 'Events stored.'),
    ('ingested_bytes_total', 'counter', 'Bytes of the compressed batches that they came in.'),
    ('hot_events', 'gauge', 'Events in the hot tail.'),
    ('hot_bytes', 'gauge', 'Bytes of the hot tail.'),
    ('hot_age_seconds', 'gauge', 'How long the oldest hot event has waited.'),
    ('seal_queue_batches', 'gauge', 'Hot batches that are due, or are being sealed.'),
    ('seal_failures', 'gauge', 'Seals that have failed in a row.'),
    ('segment_build_seconds', 'histogram', 'From beginning a segment to publishing it.'),
    ('segments', 'gauge', 'Published segments.'),
    ('sealed_events', 'gauge', 'Events in them, with deleted ones until a purge.'),
    ('parquet_bytes', 'gauge', 'Bytes of their Parquet.'),
    ('synopsis_bytes', 'gauge', 'Bytes of their synopses.'),
    ('compression_ratio', 'gauge', 'Decoded bytes for each stored byte, over all segments built.'),
    ('objects', 'gauge', 'Objects of published segments and of merged filters.'),
    ('retired_segments', 'gauge', 'Segments whose objects are yet to be deleted.'),
    ('orphans_total', 'counter', 'Orphans and abandoned uploads found and deleted.'),
    ('queries_total', 'counter', 'Queries, by how they ended.'),
    ('query_seconds', 'histogram', 'Planning and execution.'),
    ('query_cpu_seconds_total', 'counter', 'CPU of PostgreSQL and the workers.'),
    ('query_segments_total', 'counter', 'Segments that queries had before them.'),
    ('query_segments_skipped_total', 'counter', 'Those that they did not open.'),
    ('query_read_bytes_total', 'counter', 'Data and synopses read, cached or not.'),
    ('query_avoided_bytes_total', 'counter', 'Parquet that they did not need to read.'),
    ('query_object_requests_total', 'counter', 'Requests sent to the store.'),
    ('synopsis_probed_row_groups_total', 'counter', 'Row groups that a kind was asked about.'),
    ('synopsis_removed_row_groups_total', 'counter', 'Those that it spared queries.'),
    ('synopsis_false_positives_total', 'counter', 'Those that it let through, with no match.'),
    ('policy_version', 'gauge', 'The version of the policy.'),
    ('actions', 'gauge', 'Recommendations and actions, by state.'),
    ('action_bytes_ratio', 'gauge', 'What the queries of an action read, over what they did.'),
    ('advice_failures_total', 'counter', 'Attempts at advice that failed.'),
    ('relayout_failures_total', 'counter', 'Rewrites for an action that failed, to be tried again.');

-- It has no foreign key, which would make the keeper wait for a drop left open.
CREATE TABLE gobble.counter (
    dataset_id bigint NOT NULL,
    name text NOT NULL,
    label text NOT NULL, -- a status, or the upper bound of a histogram's bucket
    value double precision NOT NULL,
    PRIMARY KEY (dataset_id, name, label)
) WITH (fillfactor = 50);

CREATE FUNCTION gobble.add_to_counter(target bigint, counter text, amount double precision,
                                      counter_label text DEFAULT '') RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO gobble.counter AS c VALUES (target, counter, counter_label, coalesce(amount, 0))
    ON CONFLICT (dataset_id, name, label) DO UPDATE SET value = c.value + excluded.value;
END $$;

CREATE FUNCTION gobble.histogram_bounds() RETURNS double precision[]
LANGUAGE sql IMMUTABLE
RETURN '{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, Infinity}'::double precision[];

CREATE FUNCTION gobble.observe(target bigint, histogram text, seconds double precision[])
RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.add_to_counter(target, histogram || '_sum', sum(s)) FROM unnest(seconds) AS s;

    SELECT gobble.add_to_counter(target, histogram || '_bucket', count(*), bound::text)
    FROM unnest(gobble.histogram_bounds()) AS bound
    JOIN unnest(seconds) AS s ON s <= bound
    GROUP BY bound;
$$;

CREATE FUNCTION gobble.count_builds(target bigint, segment_ids bigint[]) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.observe(target, 'segment_build_seconds',
                          array_agg(date_part('epoch', clock_timestamp() - created_at))),
           gobble.add_to_counter(target, 'built_memory', sum(memory_bytes)),
           gobble.add_to_counter(target, 'built_bytes', sum(bytes + synopsis_bytes))
    FROM gobble.segment
    WHERE id = ANY (segment_ids)
$$;

CREATE FUNCTION gobble.count_queries(queries gobble.query_record[]) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.add_to_counter(dataset_id, 'queries_total', count(*), status)
    FROM unnest(queries)
    GROUP BY dataset_id, status;

    SELECT gobble.observe(dataset_id, 'query_seconds',
                          array_agg((planning_ms + execution_ms) / 1000)),
           gobble.add_to_counter(dataset_id, 'query_cpu_seconds_total', sum(cpu_ms) / 1000),
           gobble.add_to_counter(dataset_id, 'query_segments_total', sum(segments_total)),
           gobble.add_to_counter(dataset_id, 'query_segments_skipped_total',
                                 sum(segments_total - segments_opened) FILTER (WHERE status = 'ok')),
           gobble.add_to_counter(dataset_id, 'query_read_bytes_total', sum(bytes_read)),
           gobble.add_to_counter(dataset_id, 'query_avoided_bytes_total',
                                 sum(greatest(logical_bytes - bytes_read, 0))
                                     FILTER (WHERE status = 'ok')),
           gobble.add_to_counter(dataset_id, 'query_object_requests_total', sum(object_requests))
    FROM unnest(queries)
    GROUP BY dataset_id;
$$;

-- For the keeper, once it has deleted one.
CREATE FUNCTION gobble.count_orphan(key text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.add_to_counter(id, 'orphans_total', 1) FROM gobble.dataset
    WHERE starts_with(key, gobble.key_prefix(id))
$$;

CREATE FUNCTION gobble.counter_value(target bigint, counter text, counter_label text DEFAULT '')
RETURNS double precision
LANGUAGE sql STABLE
RETURN coalesce((SELECT c.value FROM gobble.counter c
                 WHERE (c.dataset_id, c.name, c.label) = (target, counter, counter_label)), 0);

-- What is measured rather than counted. Events are counted as they are sealed.
CREATE FUNCTION gobble.measured_samples(target bigint, is_due boolean)
RETURNS TABLE (name text, value double precision)
LANGUAGE sql STABLE AS $$
    SELECT sample.*
    FROM gobble.dataset_total total
    JOIN gobble.seal s USING (dataset_id)
    JOIN gobble.compaction c USING (dataset_id),
         LATERAL (SELECT coalesce(sum(row_count), 0) AS events, count(*) AS batches,
                         coalesce(sum(octet_length(blob)), 0) AS bytes, min(committed_at) AS oldest
                  FROM gobble.batch WHERE dataset_id = target) AS hot,
         LATERAL (VALUES
             ('ingested_events_total', hot.events + gobble.counter_value(target, 'sealed_events')),
             ('ingested_bytes_total', hot.bytes + gobble.counter_value(target, 'sealed_bytes')),
             ('hot_events', hot.events),
             ('hot_bytes', hot.bytes),
             ('hot_age_seconds', greatest(date_part('epoch', now() - hot.oldest), 0)),
             ('seal_queue_batches',
              CASE WHEN is_due OR s.failures > 0 OR (s.sealer NOTNULL AND c.claimed_for ISNULL)
                   THEN hot.batches ELSE 0 END),
             ('seal_failures', s.failures),
             ('segments', total.segment_count),
             ('sealed_events', total.row_count),
             ('parquet_bytes', total.bytes),
             ('synopsis_bytes', total.synopsis_bytes),
             ('compression_ratio', gobble.counter_value(target, 'built_memory')
                                   / greatest(gobble.counter_value(target, 'built_bytes'), 1)),
             ('objects', 3 * total.segment_count
                         + (SELECT count(*) FROM gobble.filter_group
                            WHERE dataset_id = target AND state = 'PUBLISHED')),
             ('retired_segments', (SELECT count(*) FROM gobble.segment
                                   WHERE dataset_id = target AND state <> 'PUBLISHED'
                                     AND state IN ('SUPERSEDED', 'FAILED', 'DELETING')))
         ) AS sample
    WHERE total.dataset_id = target
$$;

CREATE FUNCTION gobble.optimizer_samples(target bigint)
RETURNS TABLE (name text, labels text, value double precision)
LANGUAGE sql STABLE AS $$
    SELECT 'policy_version', '', policy_version::double precision
    FROM gobble.dataset WHERE id = target
    UNION ALL
    SELECT sample.name, format(',kind="%s"', u.kind), sample.value
    FROM gobble.synopsis_use u,
         LATERAL (VALUES ('synopsis_probed_row_groups_total', u.row_groups_probed),
                         ('synopsis_removed_row_groups_total', u.row_groups_removed),
                         ('synopsis_false_positives_total', u.false_positives)
                 ) AS sample (name, value)
    WHERE u.dataset_id = target
    UNION ALL
    SELECT 'actions', format(',state="%s"', state), count(*)
    FROM gobble.action WHERE dataset_id = target GROUP BY state
    UNION ALL
    SELECT 'action_bytes_ratio', format(',action="%s",kind="%s"', a.id, a.kind),
           r.bytes_read::double precision / r.bytes_before
    FROM gobble.action a
    JOIN gobble.action_result r ON r.action_id = a.id
    WHERE a.dataset_id = target AND a.state = 'applied' AND r.bytes_before > 0
$$;

-- Every series that a dataset has in gobble.counter, in the order to show them.
CREATE VIEW gobble.counted_series (metric, series, labels, counter, label, place) AS
SELECT name, name, '', name, '', 0 FROM gobble.metric
WHERE type = 'counter' AND name !~ '^(ingested|synopsis)_' AND name <> 'queries_total'
UNION ALL
SELECT name, name, format(',status="%s"', status), name, status, 0
FROM gobble.metric, unnest('{ok, failed, canceled}'::text[]) AS status
WHERE name = 'queries_total'
UNION ALL
SELECT name, name || part.series, part.labels, name || part.counter, part.label, part.place
FROM gobble.metric,
     (SELECT '_bucket', format(',le="%s"', replace(bound::text, 'Infinity', '+Inf')), '_bucket',
             bound::text, place
      FROM unnest(gobble.histogram_bounds()) WITH ORDINALITY AS b (bound, place)
      UNION ALL
      VALUES ('_sum', '', '_sum', '', 100), ('_count', '', '_bucket', 'Infinity', 101)
     ) AS part (series, labels, counter, label, place)
WHERE type = 'histogram';

-- A key sees the datasets that it may read whole; with no key named, that is all of them.
CREATE FUNCTION gobble.datasets_to_measure(key_login text) RETURNS TABLE (id bigint, labels text)
LANGUAGE sql STABLE AS $$
    SELECT d.id, format('tenant=%s,dataset=%s', to_json(t.name), to_json(d.name))
    FROM gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    LEFT JOIN gobble.api_key k ON k.login = key_login
    WHERE d.dropped_at IS NULL
      AND (key_login IS NULL
           OR (k.tenant_id = t.id AND 'admin' = ANY (k.scopes))
           OR (d.id IN (SELECT dataset_id FROM gobble.key_reading WHERE login = key_login)
               AND NOT EXISTS (SELECT FROM gobble.row_filter f
                               WHERE f.dataset_id = d.id AND f.role_name IN (key_login, 'public'))))
$$;

-- For the gateway: every metric, by name, with its samples as Prometheus reads them.
CREATE FUNCTION gobble.metrics(key_login text) RETURNS TABLE (heading text, samples text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH shown AS MATERIALIZED (
        SELECT *, id IN (SELECT dataset_id FROM gobble.seal_due) AS is_due
        FROM gobble.datasets_to_measure(key_login)
    ), sample (metric, series, labels, value, dataset_id, place) AS (
        SELECT s.name, s.name, d.labels, s.value, d.id, 0
        FROM shown d, gobble.measured_samples(d.id, d.is_due) AS s
        UNION ALL
        SELECT s.name, s.name, d.labels || s.labels, s.value, d.id, 0
        FROM shown d, gobble.optimizer_samples(d.id) AS s
        UNION ALL
        SELECT s.metric, s.series, d.labels || s.labels, coalesce(c.value, 0), d.id, s.place
        FROM shown d
        CROSS JOIN gobble.counted_series s
        LEFT JOIN gobble.counter c ON (c.dataset_id, c.name, c.label) = (d.id, s.counter, s.label)
    )
    SELECT format(E'# HELP gobble_%1$s %2$s\n# TYPE gobble_%1$s %3$s\n', m.name, m.help, m.type),
           coalesce(string_agg('gobble_' || s.series || '{' || s.labels || '} ' || s.value || E'\n',
                               '' ORDER BY s.dataset_id, s.place), '')
    FROM gobble.metric m
    LEFT JOIN sample s ON s.metric = m.name
    GROUP BY m.name
    ORDER BY m.name COLLATE "C"
$$;
