-- The foreign data wrapper, and what it reads of the catalog. It calls these functions as the owner
-- of a dataset's table, under the query's snapshot. Each is one SELECT with no settings of its own,
-- so that it is inlined into the wrapper's saved plan; its names are bound when it is created.

CREATE FUNCTION gobble.wrapper_handler() RETURNS fdw_handler
LANGUAGE c AS 'MODULE_PATHNAME', 'gobble_wrapper_handler';

CREATE FOREIGN DATA WRAPPER gobble HANDLER gobble.wrapper_handler;
CREATE SERVER gobble FOREIGN DATA WRAPPER gobble;

CREATE FUNCTION gobble.scan_totals(target bigint)
RETURNS TABLE (segment_count bigint, row_count bigint, bytes bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT t.segment_count, t.row_count, t.bytes
    FROM gobble.dataset_total t
    WHERE t.dataset_id = target;
END;

-- The newest `most` of the segments that overlap a span of time.
CREATE FUNCTION gobble.scan_segments(target bigint, first_time timestamptz, last_time timestamptz,
                                     most bigint)
RETURNS TABLE (id bigint, object_key text, synopsis_key text, index_offset bigint,
               index_length bigint, index_checksum bigint, row_count bigint, block_count bigint,
               min_time timestamptz, max_time timestamptz, partition bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT s.id, s.object_key, s.synopsis_key, s.index_offset, s.index_length, s.index_checksum,
           s.row_count, s.block_count, s.min_time, s.max_time, coalesce(s.partition_claims, '')
    FROM gobble.segment s
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED'
      AND s.max_time >= first_time AND s.min_time <= last_time
    ORDER BY s.max_time DESC
    LIMIT most;
END;

CREATE FUNCTION gobble.scan_summaries(segment_ids bigint[], paths text[])
RETURNS TABLE (segment_id bigint, path text, summary bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT s.segment_id, s.path, s.summary
    FROM gobble.segment_summary s
    WHERE s.segment_id = ANY (segment_ids) AND s.path = ANY (paths)
    ORDER BY s.segment_id;
END;

CREATE FUNCTION gobble.scan_batches(target bigint, first_time timestamptz, last_time timestamptz)
RETURNS TABLE (hash bytea, first_event_id bigint, ingest_time timestamptz, row_count bigint,
               min_time timestamptz, max_time timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT b.hash, b.first_event_id, b.ingest_time, b.row_count, b.min_time, b.max_time
    FROM gobble.batch b
    WHERE b.dataset_id = target AND b.max_time >= first_time AND b.min_time <= last_time
    ORDER BY b.first_event_id;
END;

CREATE FUNCTION gobble.scan_blob(target bigint, first_id bigint) RETURNS TABLE (blob bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT b.blob FROM gobble.batch b WHERE b.dataset_id = target AND b.first_event_id = first_id;
END;

CREATE FUNCTION gobble.scan_workers(at_time timestamptz)
RETURNS TABLE (host text, port integer, secret text, uses_tls boolean, threads integer,
               cache_id bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT w.host, w.port, w.secret, w.uses_tls, w.threads, w.cache_id
    FROM gobble.worker w
    WHERE w.lease_until > at_time
    ORDER BY w.started_at DESC;
END;
