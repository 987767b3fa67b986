-- The query log.
--
-- A query may fail, be read-only, or take less time than a commit. So it only leaves a line of JSON
-- in a spool in shared memory (src/postgres/observe/spool.h), which the keeper drains into here.

CREATE TABLE gobble.query_record (
    tenant_id bigint NOT NULL,
    number bigint NOT NULL, -- counts the tenant's queries
    dataset_id bigint NOT NULL,
    started_at timestamptz NOT NULL,
    login text NOT NULL,
    query text,
    status text NOT NULL CHECK (status IN ('ok', 'failed', 'canceled')),
    sqlstate text,
    error text,
    predicates jsonb,
    group_by text[],
    time_grain bigint, -- of the buckets that it groups by, in microseconds
    order_by text[],
    columns_decoded text[],
    planning_ms double precision,
    execution_ms double precision,
    cpu_ms double precision,
    rows bigint,
    hot_rows bigint,
    segments_total bigint,
    segments_after_time bigint,
    segments_after_partition bigint,
    segments_after_synopsis bigint,
    segments_settled bigint,
    segments_opened bigint,
    row_groups_total bigint,
    row_groups_opened bigint,
    row_groups_matched bigint,
    rows_matched bigint,
    logical_bytes bigint,
    bytes_read bigint,
    object_requests bigint,
    cache_hits bigint,
    cache_misses bigint,
    synopses jsonb,
    workers integer,
    task_retries bigint,
    worker_shares jsonb,
    PRIMARY KEY (tenant_id, number)
);
CREATE INDEX query_record_by_time ON gobble.query_record (started_at);

CREATE VIEW gobble.query_log WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, q.number, q.started_at, q.login, q.query,
       left(md5(q.query), 16) AS fingerprint, q.status, q.sqlstate, q.error,
       q.predicates, q.group_by, q.order_by, q.columns_decoded,
       q.planning_ms, q.execution_ms, q.cpu_ms, q.rows, q.hot_rows,
       q.segments_total, q.segments_after_time, q.segments_after_partition,
       q.segments_after_synopsis, q.segments_settled, q.segments_opened,
       q.row_groups_total, q.row_groups_opened, q.row_groups_matched, q.rows_matched,
       q.logical_bytes, q.bytes_read, q.object_requests, q.cache_hits, q.cache_misses, q.synopses,
       q.workers, q.task_retries, q.worker_shares
FROM gobble.query_record q
JOIN gobble.tenant t ON t.id = q.tenant_id
LEFT JOIN gobble.dataset d ON d.id = q.dataset_id;

-- It is only ever locked, so that a drain ends after any that took entries before it.
CREATE TABLE gobble.drain_lock ();

CREATE FUNCTION gobble.take_spooled() RETURNS SETOF text
LANGUAGE c AS 'MODULE_PATHNAME', 'gobble_take_spooled';

-- The text of another tenant's query, which was granted this one's dataset, is withheld.
CREATE FUNCTION gobble.record_queries(entries jsonb[]) RETURNS SETOF gobble.query_record
LANGUAGE sql AS $$
    INSERT INTO gobble.query_record
    SELECT filled.*
    FROM (SELECT entry, tenant_id,
                 row_number() OVER (PARTITION BY tenant_id ORDER BY place) AS place
          FROM unnest(entries) WITH ORDINALITY AS spooled (entry, place),
               CAST(entry -> 'tenant_id' AS bigint) AS tenant_id
          WHERE entry ? 'status') AS logged
    JOIN gobble.tenant t ON t.id = logged.tenant_id
    LEFT JOIN gobble.tenant_role stranger
           ON stranger.login = entry ->> 'login' AND stranger.tenant_id <> t.id
    CROSS JOIN LATERAL jsonb_populate_record(
        NULL::gobble.query_record,
        entry - CASE WHEN stranger.login IS NULL THEN '{}' ELSE '{query, error}'::text[] END
        || jsonb_build_object(
            'started_at', to_timestamp((entry -> 'started_at')::bigint / 1e6),
            'number', place + (SELECT coalesce(max(number), 0) FROM gobble.query_record
                               WHERE tenant_id = t.id))) AS filled
    RETURNING *
$$;

-- For the keeper. Returns how many entries a full spool has had to drop.
CREATE FUNCTION gobble.drain_spool() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    kept constant integer := 10000; -- for each tenant
    entries jsonb[];
    queries gobble.query_record[];
BEGIN
    LOCK TABLE gobble.drain_lock IN EXCLUSIVE MODE;
    entries := ARRAY(SELECT line::jsonb FROM gobble.take_spooled() AS line);
    IF entries = '{}' THEN
        RETURN 0;
    END IF;

    PERFORM gobble.record_refusals(entries);
    queries := ARRAY(SELECT q FROM gobble.record_queries(entries) AS q);
    PERFORM gobble.count_queries(queries);
    PERFORM gobble.learn_workload(queries, entries);

    DELETE FROM gobble.query_record q
    USING (SELECT tenant_id, max(number) AS number FROM unnest(queries) GROUP BY 1) AS newest
    WHERE q.tenant_id = newest.tenant_id AND q.number <= newest.number - kept;
    RETURN (SELECT sum((entry -> 'dropped')::bigint) FROM unnest(entries) AS entry);
END $$;

-- Only age removes a change from the audit log, so no flood of others can push it out.
CREATE FUNCTION gobble.trim_logs() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM gobble.query_record WHERE started_at < now() - interval '30 days';
    DELETE FROM gobble.audit_record WHERE happened_at < now() - interval '400 days';
END $$;
