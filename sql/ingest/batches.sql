-- The hot tail, one row for each batch, and the idempotency keys that commit with batches.

CREATE TABLE gobble.batch (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset,
    first_event_id bigint NOT NULL,
    tenant_id bigint NOT NULL,
    ingest_time timestamptz NOT NULL,
    min_time timestamptz NOT NULL,
    max_time timestamptz NOT NULL,
    -- Set just before commit, so NULL only to the transaction that wrote the batch.
    committed_at timestamptz,
    row_count bigint NOT NULL CHECK (row_count > 0),
    memory_bytes bigint NOT NULL,
    -- Its fields are yet to be registered and counted. Until then it is not sealed.
    needs_schema boolean NOT NULL,
    damage text, -- why the keeper cannot read it; see damage.sql
    hash bytea STORAGE PLAIN NOT NULL, -- SHA-256 of the blob
    -- Side by side: how many values of which kind each field has.
    tally_fields integer[] STORAGE EXTERNAL,
    tally_kinds integer[] STORAGE EXTERNAL,
    tally_counts integer[] STORAGE EXTERNAL,
    blob bytea STORAGE EXTERNAL NOT NULL, -- compressed already
    PRIMARY KEY (dataset_id, first_event_id)
) WITH (
    -- Every row dies young. Truncating would lock out ingest for space that it soon needs again.
    autovacuum_vacuum_scale_factor = 0,
    autovacuum_vacuum_threshold = 200,
    autovacuum_vacuum_cost_delay = 0,
    vacuum_truncate = false
);
CREATE INDEX batch_needing_schema ON gobble.batch (dataset_id) WHERE needs_schema;

CREATE VIEW gobble.batch_tally WITH (security_invoker) AS
SELECT dataset_id, first_event_id, unnest(tally_fields) AS field_id, unnest(tally_kinds) AS kind,
       unnest(tally_counts) AS value_count
FROM gobble.batch;

-- The time at which the transaction first asked, so that all its changes have one stamp.
CREATE FUNCTION gobble.commit_stamp() RETURNS timestamptz
LANGUAGE c AS 'MODULE_PATHNAME', 'gobble_commit_stamp';

CREATE FUNCTION gobble.stamp_batch() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    UPDATE gobble.batch SET committed_at = gobble.commit_stamp()
    WHERE dataset_id = NEW.dataset_id AND first_event_id = NEW.first_event_id;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER stamp_at_commit AFTER INSERT ON gobble.batch
DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.committed_at IS NULL) EXECUTE FUNCTION gobble.stamp_batch();

-- For the gateway, as the last step before its commit: stores batches and returns their first event
-- id. Their ids, blobs, hashes and tallies each lie end to end; `*_starts` count from 0, and have
-- one entry more, for the end.
CREATE FUNCTION gobble.store_batches(
    target bigint, id_starts bigint[], blob_starts integer[], tally_starts integer[],
    needs_schema boolean[], min_times timestamptz[], max_times timestamptz[],
    ingest_times timestamptz[], memory_sizes bigint[], blobs bytea, hashes bytea,
    fields integer[], kinds integer[], counts integer[]) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    batch_count integer := cardinality(needs_schema);
    owner_id bigint := gobble.hold_dataset(target);
    first_id bigint := gobble.allocate_event_ids(target, id_starts[batch_count + 1]);
BEGIN
    INSERT INTO gobble.batch (dataset_id, first_event_id, tenant_id, ingest_time, min_time,
                              max_time, committed_at, row_count, memory_bytes, needs_schema, hash,
                              tally_fields, tally_kinds, tally_counts, blob)
    SELECT target, first_id + id_starts[i], owner_id, ingest_times[i], min_times[i], max_times[i],
           gobble.commit_stamp(), id_starts[i + 1] - id_starts[i], memory_sizes[i], needs_schema[i],
           substr(hashes, 32 * i - 31, 32),
           fields[tally_starts[i] + 1 : tally_starts[i + 1]],
           kinds[tally_starts[i] + 1 : tally_starts[i + 1]],
           counts[tally_starts[i] + 1 : tally_starts[i + 1]],
           substr(blobs, blob_starts[i] + 1, blob_starts[i + 1] - blob_starts[i])
    FROM generate_series(1, batch_count) AS i;

    PERFORM gobble.charge_write(owner_id, id_starts[batch_count + 1]);
    RETURN first_id;
END $$;

CREATE FUNCTION gobble.hot_bytes(target bigint) RETURNS bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(sum(octet_length(blob)), 0) FROM gobble.batch WHERE dataset_id = target
$$;

-- For INSERT and COPY, before a statement's first batch.
CREATE FUNCTION gobble.begin_insert(target bigint) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM gobble.admit_write(gobble.hold_dataset(target));
    PERFORM gobble.audit_insert(target);
END $$;

-- For INSERT and COPY: how many more bytes the hot tail takes. It refuses if that is none.
CREATE FUNCTION gobble.hot_tail_room(target bigint) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    room bigint := gobble.policy_value(target, 'hot_tail_bytes')::bigint - gobble.hot_bytes(target);
BEGIN
    IF room <= 0 THEN
        PERFORM gobble.refuse('insufficient_resources',
            format('the hot tail of %s is full', gobble.table_name(target)),
            'Try again once sealing has caught up, or write less in one transaction. The policy''s '
            'hot_tail_bytes bounds it.');
    END IF;
    RETURN room;
END $$;

-- For INSERT and COPY: stores a batch, returns its first event id, and has the keeper discover its
-- fields after the commit. It trusts the blob, so the wrapper calls it as the table's owner, once
-- PostgreSQL has checked the user's right to insert.
CREATE FUNCTION gobble.append_batch(
    dataset_id bigint, blob bytea, hash bytea, row_count bigint, min_time timestamptz,
    max_time timestamptz, memory_bytes bigint, ingest_time timestamptz) RETURNS bigint
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.wake_keeper();
    SELECT gobble.warn_of_expiry(dataset_id, min_time);
    SELECT gobble.charge_write(gobble.hold_dataset(dataset_id), row_count);

    INSERT INTO gobble.batch (tenant_id, first_event_id, dataset_id, ingest_time, min_time,
                              max_time, row_count, memory_bytes, needs_schema, hash, blob)
    SELECT owner_id, gobble.allocate_event_ids(dataset_id, row_count), dataset_id, ingest_time,
           min_time, max_time, row_count, memory_bytes, true, hash, blob
    FROM gobble.hold_dataset(dataset_id) AS owner_id
    RETURNING first_event_id;
$$;

-- Finds or creates the dataset, and holds it until the transaction ends.
CREATE FUNCTION gobble.ensure_dataset(owner_id bigint, dataset_name text,
                                      OUT dataset_id bigint, OUT revision bigint)
LANGUAGE plpgsql AS $$
BEGIN
    LOOP
        SELECT d.id, d.revision INTO dataset_id, revision
        FROM gobble.dataset d
        WHERE d.tenant_id = owner_id AND d.name = dataset_name AND d.dropped_at IS NULL
        FOR KEY SHARE;
        EXIT WHEN FOUND;

        PERFORM gobble.add_dataset(owner_id, dataset_name);
    END LOOP;
END $$;

-- The same for the gateway, before each commit, if the tenant may write.
CREATE FUNCTION gobble.open_dataset(owner_id bigint, dataset_name text,
                                    OUT dataset_id bigint, OUT revision bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM gobble.admit_write(owner_id);
    SELECT * INTO dataset_id, revision FROM gobble.ensure_dataset(owner_id, dataset_name);
END $$;

-- For the keeper: where there are batches to discover the fields of, or columns to apply.
CREATE FUNCTION gobble.datasets_needing_schema() RETURNS SETOF bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT dataset_id FROM gobble.batch WHERE needs_schema AND damage IS NULL
    UNION
    SELECT dataset_id FROM gobble.dataset_column WHERE applied_type IS DISTINCT FROM type
$$;

-- The oldest of those batches, up to about 64 MiB of decoded events.
CREATE FUNCTION gobble.batches_needing_schema(target bigint)
RETURNS TABLE (first_event_id bigint, ingest_time timestamptz, blob bytea)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT first_event_id, ingest_time, blob
    FROM (SELECT *, sum(memory_bytes) OVER (ORDER BY first_event_id) - memory_bytes AS memory_before
          FROM gobble.batch
          WHERE dataset_id = target AND needs_schema AND damage IS NULL) AS waiting
    WHERE memory_before < 2 ^ 26
    ORDER BY first_event_id
$$;

-- Ends a batch's schema work. Doing it twice is harmless.
CREATE FUNCTION gobble.set_tally(target bigint, first_id bigint, fields integer[], kinds integer[],
                                 counts integer[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.batch
    SET needs_schema = false, tally_fields = fields, tally_kinds = kinds, tally_counts = counts
    WHERE dataset_id = target AND first_event_id = first_id AND needs_schema
$$;

CREATE TABLE gobble.idempotency_key (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset,
    key_sha256 bytea NOT NULL,
    tenant_id bigint NOT NULL,
    body_sha256 bytea NOT NULL,
    reply bytea NOT NULL,
    expires_at timestamptz NOT NULL DEFAULT now() + interval '24 hours',
    PRIMARY KEY (dataset_id, key_sha256)
);
CREATE INDEX idempotency_key_by_expiry ON gobble.idempotency_key (expires_at);

-- What an earlier request with this key left, if there was one.
CREATE FUNCTION gobble.find_idempotency_key(target bigint, key bytea)
RETURNS TABLE (body_sha256 bytea, reply bytea)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT body_sha256, reply FROM gobble.idempotency_key
    WHERE dataset_id = target AND key_sha256 = key AND expires_at > now()
$$;

-- Takes the key and returns no row, or returns what an earlier request left. If that request is
-- still committing, this waits for its outcome.
CREATE FUNCTION gobble.take_idempotency_key(target bigint, key bytea, body bytea, new_reply bytea)
RETURNS TABLE (body_sha256 bytea, reply bytea)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO gobble.idempotency_key AS k (dataset_id, key_sha256, tenant_id, body_sha256, reply)
    VALUES (target, key, gobble.hold_dataset(target), body, new_reply)
    ON CONFLICT (dataset_id, key_sha256) DO UPDATE
    SET body_sha256 = excluded.body_sha256, reply = excluded.reply, expires_at = excluded.expires_at
    WHERE k.expires_at <= now();

    IF NOT FOUND THEN
        RETURN QUERY SELECT * FROM gobble.find_idempotency_key(target, key);
    END IF;
END $$;

