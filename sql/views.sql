-- The views for users. They run with the reader's rights, so row-level security applies.

CREATE VIEW gobble.datasets WITH (security_invoker) AS
SELECT t.name AS tenant,
       d.name AS dataset,
       greatest(total.row_count + hot.row_count - deleted.row_count, 0) AS row_count,
       deleted.row_count AS deleted_rows,
       hot.row_count AS hot_rows,
       hot.batches AS hot_batches,
       hot.bytes AS hot_bytes,
       total.row_count AS sealed_rows,
       total.segment_count AS segments,
       total.bytes,
       total.synopsis_bytes,
       d.schema_version,
       d.policy_version,
       p.settings AS policy,
       coalesce(s.error, gobble.describe_damage(d.id)) AS seal_error,
       c.error AS compaction_error,
       j.error AS journal_error,
       d.created_at
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
JOIN gobble.dataset_total total ON total.dataset_id = d.id
JOIN gobble.current_policy p ON p.dataset_id = d.id
JOIN gobble.seal s ON s.dataset_id = d.id
JOIN gobble.compaction c ON c.dataset_id = d.id
JOIN gobble.journal j ON j.dataset_id = d.id
CROSS JOIN LATERAL (
    SELECT coalesce(sum(b.row_count), 0)::bigint AS row_count, count(*) AS batches,
           coalesce(sum(octet_length(b.blob)), 0) AS bytes
    FROM gobble.batch b
    WHERE b.dataset_id = d.id) AS hot
CROSS JOIN LATERAL (
    SELECT coalesce(sum(x.event_count), 0)::bigint AS row_count
    FROM gobble.deletion x
    WHERE x.dataset_id = d.id AND x.removed_at IS NULL) AS deleted
WHERE d.dropped_at IS NULL;

-- Where each field lies in the segment whose synopses are shown, and why.
CREATE VIEW gobble.field_storage WITH (security_invoker) AS
SELECT total.dataset_id, f.id AS field_id,
       CASE WHEN placed.bytes > 0 THEN 'column' ELSE 'residual' END AS storage,
       CASE WHEN built.settings -> 'field_storage' ? f.path THEN 'the policy says so'
            ELSE format('it is in %s%% of the rows, and %s', trim_scale(round(share * 100, 2)),
                CASE WHEN share < needed THEN format('a column needs %s%%', trim_scale(needed * 100))
                     WHEN placed.bytes > 0
                         THEN format('%s%% earn a column', trim_scale(needed * 100))
                     ELSE 'it has only nulls, or commoner fields took all the columns' END)
       END AS reason
FROM gobble.synopsis_total total
JOIN gobble.segment s ON s.id = total.shown[3]
JOIN gobble.segment_statistics y ON y.segment_id = s.id
JOIN gobble.tenant t ON t.id = s.tenant_id
JOIN gobble.policy built ON (built.dataset_id, built.version) = (s.dataset_id, s.policy_version)
JOIN gobble.policy_key k ON k.name = 'parquet_column_share'
CROSS JOIN unnest(y.field_ids, y.value_counts, y.column_bytes) AS placed (id, n, bytes)
JOIN gobble.field f ON (f.dataset_id, f.id) = (s.dataset_id, placed.id),
     CAST(n::numeric / s.row_count AS numeric) AS share,
     CAST(coalesce((t.default_policy || built.settings) -> k.name, k.default_value) AS numeric)
         AS needed
WHERE total.path = '@event_time';

-- One row for each field, or for each of its columns if it has several. It groups rather than
-- joins, as the planner cannot estimate the tallies.
CREATE VIEW gobble.fields WITH (security_invoker) AS
SELECT t.name AS tenant,
       d.name AS dataset,
       f.field_id,
       f.path,
       c.name AS column_name,
       c.applied_type AS column_type,
       counts.*,
       f.first_seen,
       coalesce(own.role, shared.role) AS role,
       coalesce(own.synopses, shared.synopses) AS synopses,
       own.bytes AS synopsis_bytes,
       coalesce(own.reason, shared.reason) AS reason,
       own.profile,
       CASE WHEN f.is_sealed THEN coalesce(f.storage, 'residual') END AS storage,
       CASE WHEN NOT f.is_sealed THEN NULL
            WHEN f.storage_reason IS NOT NULL THEN f.storage_reason
            WHEN counts.objects > 0 THEN 'it is an object, whose fields are stored one by one'
            ELSE 'it is absent from the largest of the newest segments'
       END AS storage_reason,
       ARRAY(SELECT format('%s: %s', a.id, a.summary) FROM gobble.action a
             WHERE a.dataset_id = d.id AND a.state IN ('applying', 'applied') AND a.withdraws IS NULL
               AND strpos(a.change::text, to_jsonb(f.path)::text) > 0
             ORDER BY a.id) AS actions
FROM gobble.dataset d
JOIN gobble.tenant t ON t.id = d.tenant_id
CROSS JOIN LATERAL (
    SELECT field_id, min(path) AS path, min(first_seen) AS first_seen,
           bool_or(is_sealed) AS is_sealed, min(storage) AS storage, min(reason) AS storage_reason,
           array_agg(kind) AS kinds, array_agg(value_count) AS value_counts
    FROM (SELECT field_id, kind, sum(value_count) AS value_count, min(path) AS path,
                 min(first_seen) AS first_seen, bool_or(is_sealed) AS is_sealed,
                 min(storage) AS storage, min(reason) AS reason
          FROM (SELECT id, NULL::integer, 0::bigint, path, first_seen, false, NULL::text, NULL::text
                FROM gobble.field WHERE dataset_id = d.id
                UNION ALL
                SELECT field_id, NULL, 0, NULL, NULL, false, storage, reason
                FROM gobble.field_storage WHERE dataset_id = d.id
                UNION ALL
                SELECT field_id, kind, value_count, NULL, NULL, true, NULL, NULL
                FROM gobble.field_count WHERE dataset_id = d.id
                UNION ALL
                SELECT field_id, kind, value_count, NULL, NULL, false, NULL, NULL
                FROM gobble.batch_tally WHERE dataset_id = d.id
               ) AS part (field_id, kind, value_count, path, first_seen, is_sealed, storage, reason)
          GROUP BY field_id, kind) AS by_kind
    GROUP BY field_id) AS f
LEFT JOIN gobble.dataset_column c
       ON c.dataset_id = d.id AND c.path = f.path AND c.applied_type IS NOT NULL
CROSS JOIN LATERAL (
    SELECT coalesce(sum(n), 0)::bigint AS occurrences,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'null'), 0)::bigint AS nulls,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'boolean'), 0)::bigint AS booleans,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'number'), 0)::bigint AS numbers,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'string'), 0)::bigint AS strings,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'array'), 0)::bigint AS arrays,
           coalesce(sum(n) FILTER (WHERE k.json_type = 'object'), 0)::bigint AS objects,
           coalesce(sum(n) FILTER (WHERE c.applied_type <> ALL (k.fits)), 0)::bigint AS misfits
    FROM unnest(f.kinds, f.value_counts) AS counted (kind, n)
    JOIN gobble.value_kind k ON k.id = counted.kind) AS counts
LEFT JOIN gobble.synopses shared
       ON shared.tenant = t.name AND shared.dataset = d.name AND shared.path = '@sparse'
      AND f.is_sealed
LEFT JOIN gobble.synopses own
       ON own.tenant = t.name AND own.dataset = d.name AND own.path = f.path
WHERE d.dropped_at IS NULL;

CREATE VIEW gobble.segments WITH (security_invoker) AS
SELECT t.name AS tenant,
       d.name AS dataset,
       s.id AS segment_id,
       s.state,
       s.row_count,
       s.block_count,
       s.min_time,
       s.max_time,
       s.partition,
       s.bytes,
       s.synopsis_bytes + coalesce(m.group_bytes, 0) AS synopsis_bytes,
       i.store_url || '/' || s.object_key AS object_uri,
       i.store_url || '/' || s.synopsis_key AS synopsis_uri,
       encode(s.sha256, 'hex') AS sha256,
       s.policy_version,
       s.created_at,
       s.published_at,
       s.rewrites,
       s.retired_at,
       s.retired_by,
       s.error
FROM gobble.segment s
JOIN gobble.dataset d ON d.id = s.dataset_id
JOIN gobble.tenant t ON t.id = s.tenant_id
LEFT JOIN gobble.group_member m ON m.segment_id = s.id
CROSS JOIN gobble.instance i
WHERE d.dropped_at IS NULL;

