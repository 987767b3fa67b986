-- A query's pruning, as the console and `gobble explain` show it.

CREATE FUNCTION gobble_search.dataset_scans(plan jsonb) RETURNS SETOF jsonb
LANGUAGE sql IMMUTABLE
RETURN jsonb_path_query(plan, 'strict $.** ? (exists (@."Columns Read"))');

-- For each scan of a dataset, the steps from all its segments down to the bytes read: an `amount`
-- that is left of a `total`, in a `unit`. Then come figures with no total, and notes with no amount.
--
-- It runs the query, unless that reads no dataset. The transaction is read-only from then on.
CREATE FUNCTION gobble_search.funnel(query text)
RETURNS TABLE (scan bigint, dataset text, step text, amount bigint, total bigint, unit text)
LANGUAGE plpgsql STRICT AS $$
DECLARE
    plan jsonb;
    planned refcursor;
BEGIN
    SET LOCAL transaction_read_only = on;

    -- Unlike EXECUTE, a cursor refuses several statements before it runs any.
    OPEN planned FOR EXECUTE 'EXPLAIN (FORMAT JSON) ' || query;
    FETCH planned INTO plan;
    CLOSE planned;

    -- EXPLAIN ANALYZE would run CREATE TABLE AS even now. DECLARE takes nothing but a query.
    BEGIN
        EXECUTE 'EXPLAIN DECLARE only_reading CURSOR FOR ' || query;
    EXCEPTION WHEN syntax_error OR feature_not_supported THEN
        PERFORM gobble_search.refuse('only a query that reads can be explained',
            'Explain a SELECT with the same WHERE.');
    END;
    IF NOT EXISTS (SELECT FROM gobble_search.dataset_scans(plan)) THEN
        RETURN;
    END IF;
    EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;

    RETURN QUERY
    SELECT s.place, coalesce(s.node ->> 'Relation Name', s.node ->> 'Dataset'),
           line.step, line.amount, line.total, line.unit
    FROM gobble_search.dataset_scans(plan) WITH ORDINALITY AS s (node, place),
         jsonb_to_record(s.node) AS f (
             "Segments Total" bigint, "Segments Removed by Time" bigint,
             "Segments Removed by Partition" bigint, "Segments Removed by Synopsis" bigint,
             "Segments Settled" bigint, "Segments Opened" bigint, "Row Groups Total" bigint,
             "Row Groups Opened" bigint, "Logical Bytes" bigint, "Bytes Read" bigint,
             "Row Groups from Rollups" bigint, "Hot Rows" bigint, "Object Requests" bigint,
             "Not Pushed" text[]),
         int8("Segments Total") AS segments,
         int8(segments - "Segments Removed by Time") AS in_time,
         int8(in_time - "Segments Removed by Partition") AS in_partitions,
         LATERAL (
             SELECT * FROM (VALUES
                 (1, 'All segments', segments, segments, 'segments'),
                 (2, 'Left by time', in_time, segments, 'segments'),
                 (3, 'Left by partition', in_partitions, segments, 'segments'),
                 (4, 'Left by synopses', in_partitions - "Segments Removed by Synopsis", segments,
                  'segments'),
                 (5, 'Segments opened', "Segments Opened", segments, 'segments'),
                 (6, 'Row groups opened', "Row Groups Opened", "Row Groups Total", 'row groups'),
                 (7, 'Bytes read', "Bytes Read", "Logical Bytes", 'bytes'),
                 (8, 'Segments settled', nullif("Segments Settled", 0), NULL, 'segments'),
                 (9, 'Row groups from rollups', nullif("Row Groups from Rollups", 0), NULL,
                  'row groups'),
                 (10, 'Hot rows read', "Hot Rows", NULL, 'rows'),
                 (11, 'Requests to the store', "Object Requests", NULL, 'requests')
             ) AS figure (place, step, amount, total, unit)
             WHERE figure.amount IS NOT NULL
             UNION ALL
             SELECT 12, 'Not pushed down: ' || reason, NULL, NULL, NULL
             FROM unnest("Not Pushed") AS reason
             UNION ALL
             SELECT 13, 'A row filter hides the figures from this login', NULL, NULL, NULL
             WHERE segments IS NULL
         ) AS line
    ORDER BY s.place, line.place;
END $$;
