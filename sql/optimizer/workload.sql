-- The workload model: what the query log says of each dataset, with old queries fading.
--
-- A pattern is the queries that differ only in their values. Its weight is its runs, each halved
-- for every half-life of its age. Its figures are moving means, over about the last twenty runs
-- since an action last changed the layout.

INSERT INTO gobble.policy_key VALUES
    ('workload_half_life', 'duration', '"7 days"', 1, 1e9,
     'A query counts half as much once it is this old.');

-- These have no foreign key to the dataset, which would make the keeper wait for a drop left open.
CREATE TABLE gobble.pattern (
    dataset_id bigint NOT NULL,
    key text NOT NULL,
    tenant_id bigint NOT NULL,
    query text NOT NULL,
    predicates jsonb NOT NULL,
    group_by text[] NOT NULL,
    fields text[] NOT NULL,
    runs bigint NOT NULL,
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL,
    last_weight double precision NOT NULL, -- as it was then
    mean_runs bigint NOT NULL, -- how many the means below stand for
    bytes_read double precision NOT NULL,
    logical_bytes double precision NOT NULL,
    execution_ms double precision NOT NULL,
    rows_matched double precision NOT NULL,
    row_groups_matched double precision NOT NULL,
    skips double precision NOT NULL, -- segments and row groups that synopses ruled out
    miss_share double precision NOT NULL, -- of its reads, in the workers' caches
    PRIMARY KEY (dataset_id, key)
) WITH (fillfactor = 50);

-- The commonest of a pattern's queries, with their values, in the form that workers get. No tenant
-- can read them, a purge deletes them, and as that form may change, no dump holds them.
CREATE TABLE gobble.pattern_example (
    dataset_id bigint NOT NULL,
    key text NOT NULL,
    digest bytea NOT NULL,
    query bytea NOT NULL,
    last_at timestamptz NOT NULL,
    last_weight double precision NOT NULL, -- of the runs that were sampled
    PRIMARY KEY (dataset_id, key, digest),
    FOREIGN KEY (dataset_id, key) REFERENCES gobble.pattern ON DELETE CASCADE
);

CREATE TABLE gobble.synopsis_use (
    dataset_id bigint NOT NULL,
    kind text NOT NULL,
    tenant_id bigint NOT NULL,
    segments_removed bigint NOT NULL,
    row_groups_probed bigint NOT NULL,
    row_groups_removed bigint NOT NULL,
    false_positives bigint NOT NULL,
    bytes_avoided bigint NOT NULL,
    PRIMARY KEY (dataset_id, kind)
) WITH (fillfactor = 50);

CREATE FUNCTION gobble.faded(weight double precision, age interval, half_life interval)
RETURNS double precision
LANGUAGE sql IMMUTABLE
RETURN weight
       * 0.5 ^ least(greatest(date_part('epoch', age), 0) / date_part('epoch', half_life), 99);

CREATE VIEW gobble.weighted_pattern WITH (security_invoker) AS
SELECT w.*, half_life, gobble.faded(w.last_weight, now() - w.last_at, half_life) AS weight
FROM gobble.pattern w
JOIN gobble.current_policy p USING (dataset_id),
     CAST(p.settings ->> 'workload_half_life' AS interval) AS half_life;

CREATE VIEW gobble.weighted_example AS
SELECT e.*, gobble.faded(e.last_weight, now() - e.last_at, w.half_life) AS weight
FROM gobble.pattern_example e
JOIN gobble.weighted_pattern w USING (dataset_id, key);

CREATE FUNCTION gobble.pattern_key(q gobble.query_record) RETURNS text
LANGUAGE sql STABLE
RETURN left(md5(concat(q.query, q.predicates, q.group_by, q.time_grain, q.order_by,
                       q.columns_decoded)), 16);

CREATE FUNCTION gobble.moving_mean(mean double precision, runs bigint, new_mean double precision,
                                   new_runs bigint) RETURNS double precision
LANGUAGE sql IMMUTABLE
RETURN round(((mean * runs + new_mean * new_runs) / (runs + new_runs))::numeric, 3);

CREATE FUNCTION gobble.learn_patterns(queries gobble.query_record[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO gobble.pattern AS p
    SELECT q.dataset_id, gobble.pattern_key(q), q.tenant_id, q.query, q.predicates, q.group_by,
           q.columns_decoded, count(*), min(q.started_at), now(), count(*), count(*),
           avg(q.bytes_read), avg(q.logical_bytes), avg(q.execution_ms), avg(q.rows_matched),
           avg(q.row_groups_matched),
           avg(q.segments_after_partition - q.segments_after_synopsis
               + q.row_groups_total - q.row_groups_opened),
           avg(q.cache_misses::double precision / greatest(q.cache_hits + q.cache_misses, 1))
    FROM unnest(queries) AS q
    GROUP BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT (dataset_id, key) DO UPDATE SET
        runs = p.runs + excluded.runs,
        last_at = now(),
        last_weight = excluded.runs + gobble.faded(p.last_weight, now() - p.last_at,
            gobble.policy_value(p.dataset_id, 'workload_half_life')::interval),
        (mean_runs, bytes_read, logical_bytes, execution_ms, rows_matched, row_groups_matched,
         skips, miss_share) = (
            SELECT held + added,
                   gobble.moving_mean(p.bytes_read, held, excluded.bytes_read, added),
                   gobble.moving_mean(p.logical_bytes, held, excluded.logical_bytes, added),
                   gobble.moving_mean(p.execution_ms, held, excluded.execution_ms, added),
                   gobble.moving_mean(p.rows_matched, held, excluded.rows_matched, added),
                   gobble.moving_mean(p.row_groups_matched, held, excluded.row_groups_matched, added),
                   gobble.moving_mean(p.skips, held, excluded.skips, added),
                   gobble.moving_mean(p.miss_share, held, excluded.miss_share, added)
            FROM (SELECT CASE WHEN max(a.settled_at) > p.last_at THEN 0
                              ELSE least(p.mean_runs, 19) END, excluded.runs
                  FROM gobble.action a WHERE a.dataset_id = p.dataset_id) AS runs (held, added));
END $$;

CREATE FUNCTION gobble.keep_examples(queries gobble.query_record[], entries jsonb[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    kept constant integer := 12; -- GB_MAX_EXAMPLES
BEGIN
    INSERT INTO gobble.pattern_example AS e
    SELECT p.dataset_id, p.key, sha256(example), example, now(), count(*)
    FROM unnest(entries) AS entry
    CROSS JOIN decode(entry ->> 'example', 'hex') AS example
    CROSS JOIN jsonb_populate_record(NULL::gobble.query_record, entry - 'started_at') AS q
    JOIN gobble.pattern p ON (p.dataset_id, p.key) = (q.dataset_id, gobble.pattern_key(q))
    WHERE example IS NOT NULL AND q.status = 'ok'
      AND p.dataset_id IN (SELECT dataset_id FROM unnest(queries))
      AND NOT EXISTS (SELECT FROM gobble.tenant_role stranger
                      WHERE stranger.login = q.login AND stranger.tenant_id <> q.tenant_id)
    GROUP BY p.dataset_id, p.key, example
    ON CONFLICT (dataset_id, key, digest) DO UPDATE SET
        last_at = now(),
        last_weight = excluded.last_weight + gobble.faded(e.last_weight, now() - e.last_at,
            gobble.policy_value(e.dataset_id, 'workload_half_life')::interval);

    DELETE FROM gobble.pattern_example e
    USING (SELECT dataset_id, key, digest,
                  row_number() OVER (PARTITION BY dataset_id, key ORDER BY weight DESC) AS place
           FROM gobble.weighted_example
           WHERE (dataset_id, key) IN (SELECT q.dataset_id, gobble.pattern_key(q)
                                       FROM unnest(queries) AS q)) AS ranked
    WHERE (e.dataset_id, e.key, e.digest) = (ranked.dataset_id, ranked.key, ranked.digest)
      AND ranked.place > kept;
END $$;

-- A false positive is a row group that a kind let through, and that then had no matching row.
-- What was not read is priced at the dataset's mean segment and row group.
CREATE FUNCTION gobble.learn_synopses(queries gobble.query_record[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO gobble.synopsis_use AS u
    SELECT q.dataset_id, used.key, q.tenant_id,
           sum(e.segments_removed), sum(e.row_groups_probed), sum(e.row_groups_removed),
           sum(least(e.row_groups_probed - e.row_groups_removed,
                     q.row_groups_opened - q.row_groups_matched) * (used.key <> 'rollup')::integer),
           sum(least(q.logical_bytes, (e.segments_removed + e.row_groups_removed / mean.blocks)
                                      * q.logical_bytes / greatest(q.segments_total, 1)))
    FROM unnest(queries) AS q
    JOIN (SELECT dataset_id, greatest(total.row_count / greatest(total.segment_count, 1)
                                      / gobble.policy_value(dataset_id, 'block_rows')::numeric, 1)
          FROM gobble.dataset_total total
          WHERE dataset_id IN (SELECT dataset_id FROM unnest(queries))
          OFFSET 0) AS mean (dataset_id, blocks) USING (dataset_id),
         jsonb_each(q.synopses) AS used,
         jsonb_to_record(used.value)
             AS e (segments_removed bigint, row_groups_probed bigint, row_groups_removed bigint)
    GROUP BY 1, 2, 3
    ON CONFLICT (dataset_id, kind) DO UPDATE SET
        segments_removed = u.segments_removed + excluded.segments_removed,
        row_groups_probed = u.row_groups_probed + excluded.row_groups_probed,
        row_groups_removed = u.row_groups_removed + excluded.row_groups_removed,
        false_positives = u.false_positives + excluded.false_positives,
        bytes_avoided = u.bytes_avoided + excluded.bytes_avoided;
END $$;

-- Another tenant's queries have no text in the log, and so no say here.
CREATE FUNCTION gobble.learn_workload(logged gobble.query_record[], entries jsonb[]) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    watched bigint[] := ARRAY(
        SELECT id FROM (SELECT DISTINCT dataset_id FROM unnest(logged) OFFSET 0) AS d (id)
        WHERE gobble.policy_value(id, 'optimize') <> 'off');
    queries gobble.query_record[] := ARRAY(
        SELECT q FROM unnest(logged) AS q
        WHERE q.dataset_id = ANY (watched) AND q.status = 'ok' AND q.query IS NOT NULL
          AND q.predicates IS NOT NULL);
BEGIN
    PERFORM gobble.learn_patterns(queries);
    PERFORM gobble.trim_patterns(dataset_id) FROM gobble.pattern WHERE dataset_id = ANY (watched)
    GROUP BY dataset_id HAVING count(*) > 1100;
    PERFORM gobble.keep_examples(queries, entries);
    PERFORM gobble.learn_synopses(queries);
    PERFORM gobble.measure_actions(queries);
END $$;

-- A dataset keeps its thousand heaviest patterns, until they have all but faded.
CREATE FUNCTION gobble.trim_patterns(target bigint) RETURNS void
LANGUAGE sql AS $$
    WITH kept AS (
        SELECT key FROM gobble.weighted_pattern
        WHERE dataset_id = target AND weight >= 0.01
        ORDER BY weight DESC
        LIMIT 1000
    )
    DELETE FROM gobble.pattern
    WHERE dataset_id = target
      AND key IN (SELECT key FROM gobble.pattern
                  WHERE dataset_id = target AND key NOT IN (TABLE kept)
                  FOR UPDATE SKIP LOCKED)
$$;

CREATE VIEW gobble.workload WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, p.key AS pattern, p.query, p.runs, p.weight, p.last_at,
       p.predicates, p.group_by, p.fields, p.bytes_read::bigint, p.execution_ms,
       least(p.rows_matched / nullif(total.row_count, 0), 1) AS selectivity, p.miss_share
FROM gobble.weighted_pattern p
JOIN gobble.dataset d ON d.id = p.dataset_id
JOIN gobble.dataset_total total ON total.dataset_id = d.id
JOIN gobble.tenant t ON t.id = d.tenant_id
WHERE d.dropped_at IS NULL;

CREATE VIEW gobble.field_usage WITH (security_invoker) AS
SELECT w.tenant, w.dataset, path,
       sum(w.weight) AS reads,
       coalesce(sum(w.weight) FILTER (WHERE tests.operators <> '[]'), 0) AS filters,
       coalesce(sum(w.weight) FILTER (WHERE path = ANY (w.group_by)), 0) AS groupings,
       ARRAY(SELECT DISTINCT jsonb_array_elements_text(listed)
             FROM unnest(array_agg(tests.operators)) AS listed ORDER BY 1) AS operators,
       sum(w.weight * w.selectivity) FILTER (WHERE tests.operators <> '[]')
           / sum(w.weight) FILTER (WHERE tests.operators <> '[]') AS selectivity
FROM gobble.workload w,
     unnest(w.fields) AS path,
     jsonb_path_query_array(w.predicates, '$[*] ? (@.field == $path).operator',
                            jsonb_build_object('path', path)) AS tests (operators)
GROUP BY w.tenant, w.dataset, path;

CREATE VIEW gobble.synopsis_usage WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, u.kind, u.segments_removed, u.row_groups_probed,
       u.row_groups_removed, u.false_positives, u.bytes_avoided
FROM gobble.synopsis_use u
JOIN gobble.dataset d ON d.id = u.dataset_id
JOIN gobble.tenant t ON t.id = d.tenant_id
WHERE d.dropped_at IS NULL;
