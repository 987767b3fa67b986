-- The journal: what the store must hold for a lost catalog to be rebuilt from it alone.
--
-- Each published segment gets a *record* of its rows here, written once. Each dataset has a *state*
-- that names its segments and holds all else; a new one, under a higher number, replaces the last.
-- A segment's objects stay for as long as the state names it. docs/formats.md describes both.

CREATE TABLE gobble.journal (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    -- The last state that was written: its key, and when and at which version it was taken.
    state_key text,
    taken_at timestamptz NOT NULL DEFAULT '-infinity',
    version text,
    changes bigint NOT NULL DEFAULT 0, -- as in dataset_total
    -- Those that have been begun since, and the process id of the session that claims the last.
    number bigint NOT NULL DEFAULT 0,
    begun_keys text[] NOT NULL DEFAULT '{}',
    writer integer,
    rest_until timestamptz NOT NULL DEFAULT '-infinity',
    error text
);

-- The datasets that have changed since their last state. One that never had a segment needs none.
CREATE VIEW gobble.journal_due AS
SELECT j.dataset_id, present.version, total.changes, d.dropped_at IS NOT NULL AS is_dropped
FROM gobble.journal j
JOIN gobble.dataset d ON d.id = j.dataset_id
LEFT JOIN gobble.dataset_total total USING (dataset_id)
LEFT JOIN gobble.deletion_turn turn USING (dataset_id)
CROSS JOIN gobble.instance i
CROSS JOIN concat_ws(' ', i.epoch, d.revision, coalesce(total.changes::text, 'dropped'),
                     turn.last_number) AS present (version)
WHERE coalesce(total.changes, j.number) > 0 AND present.version IS DISTINCT FROM j.version;

CREATE FUNCTION gobble.journal_has_let_go(retired gobble.segment) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT coalesce(j.changes >= retired.retired_in, false)
           OR (d.dropped_at IS NOT NULL AND j.state_key IS NULL AND j.begun_keys = '{}')
    FROM gobble.journal j
    JOIN gobble.dataset d ON d.id = j.dataset_id
    WHERE j.dataset_id = retired.dataset_id
$$;

-- A catalog row as the journal keeps it: without the ids that only this catalog knows.
CREATE FUNCTION gobble.journal_row(catalog_row anyelement) RETURNS jsonb
LANGUAGE sql STABLE SET datestyle = iso SET timezone = utc SET bytea_output = hex AS $$
    SELECT to_jsonb(catalog_row) - '{tenant_id, dataset_id, segment_id}'::text[]
$$;

CREATE FUNCTION gobble.segment_record(recorded_id bigint) RETURNS text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_build_object(
        'format', 1,
        'segment', gobble.journal_row(s) - 'id',
        'summaries', ARRAY(SELECT gobble.journal_row(r) FROM gobble.segment_summary r
                           WHERE r.segment_id = s.id),
        'statistics', (SELECT gobble.journal_row(r) FROM gobble.segment_statistics r
                       WHERE r.segment_id = s.id),
        'stamps', (SELECT gobble.journal_row(r) FROM gobble.segment_stamps r
                   WHERE r.segment_id = s.id),
        'synopses', (SELECT gobble.journal_row(r) FROM gobble.segment_synopses r
                     WHERE r.segment_id = s.id))::text
    FROM gobble.segment s
    WHERE s.id = recorded_id
$$;

CREATE FUNCTION gobble.dataset_state(target bigint) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'format', 1,
        'taken_at', clock_timestamp(),
        'epochs', i.inherited_epochs || i.adopted_epochs || i.epoch,
        'tenant', gobble.journal_row(t) - 'id',
        'dataset', gobble.journal_row(d) - 'id',
        'last_event_id', coalesce(
            pg_sequence_last_value(to_regclass(gobble.event_id_sequence(target))), 0),
        'last_deletion', gobble.last_deletion(target),
        'policies', ARRAY(SELECT gobble.journal_row(r) FROM gobble.policy r
                          WHERE r.dataset_id = target),
        'fields', ARRAY(SELECT gobble.journal_row(r) FROM gobble.field r
                        WHERE r.dataset_id = target),
        'columns', ARRAY(SELECT gobble.journal_row(r) FROM gobble.dataset_column r
                         WHERE r.dataset_id = target),
        'deletions', ARRAY(SELECT gobble.journal_row(r) - 'id' FROM gobble.deletion r
                           WHERE r.dataset_id = target AND r.removed_at IS NULL),
        'tags', ARRAY(SELECT gobble.journal_row(r) FROM gobble.tag r WHERE r.dataset_id = target),
        'segments', ARRAY(SELECT object_key FROM gobble.segment
                          WHERE dataset_id = target AND state = 'PUBLISHED' ORDER BY id),
        'retired', ARRAY(SELECT object_key FROM gobble.segment
                         WHERE dataset_id = target AND state <> 'PUBLISHED'
                           AND state IN ('SUPERSEDED', 'FAILED', 'DELETING')),
        'groups', ARRAY(SELECT jsonb_build_object('object_key', g.object_key, 'tier', g.tier,
                                                  'segments', array_agg(s.object_key))
                        FROM gobble.filter_group g
                        JOIN gobble.group_member m ON m.group_id = g.id
                        JOIN gobble.segment s ON s.id = m.segment_id
                        WHERE g.dataset_id = target
                        GROUP BY g.id))::text
    FROM gobble.instance i, gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    WHERE d.id = target
$$;

-- Claims a dataset that is due, and takes its state: none if it has been dropped. `old_keys` are
-- the states to delete afterwards, between spaces.
CREATE FUNCTION gobble.claim_journal(is_urgent boolean)
RETURNS TABLE (dataset_id bigint, key text, state text, old_keys text, version text, changes bigint,
               taken_at timestamptz)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    old gobble.journal;
    claimed_at timestamptz;
BEGIN
    SELECT j.* INTO old
    FROM gobble.journal j
    WHERE j.dataset_id IN (SELECT due.dataset_id FROM gobble.journal_due due)
      AND (is_urgent OR j.rest_until <= now())
      AND (j.writer IS NULL OR j.writer = pg_backend_pid()
           OR j.writer NOT IN (SELECT pid FROM gobble.keeper_session
                               WHERE duty IN ('gobble journalist', 'gobble gc')))
    ORDER BY j.rest_until
    LIMIT 1
    FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    key := format('%s%s.state', gobble.key_prefix(old.dataset_id), old.number + 1);
    UPDATE gobble.journal j
    SET writer = pg_backend_pid(), number = old.number + 1, begun_keys = old.begun_keys || key
    WHERE j.dataset_id = old.dataset_id;

    claimed_at := clock_timestamp();
    BEGIN
        RETURN QUERY
        SELECT due.dataset_id, key,
               CASE WHEN NOT due.is_dropped THEN gobble.dataset_state(due.dataset_id) END,
               (SELECT string_agg(k, ' ') FROM unnest(old.begun_keys || old.state_key) AS k
                WHERE gobble.owns_object(k)),
               due.version, due.changes, claimed_at
        FROM gobble.journal_due due
        WHERE due.dataset_id = old.dataset_id;
    EXCEPTION WHEN program_limit_exceeded OR out_of_memory OR internal_error THEN
        -- The other datasets must get their turns.
        PERFORM gobble.fail_journal(old.dataset_id,
            format('the state is too large for the journal; purge the dataset (%s)', SQLERRM));
    END;
END $$;

-- Those with no record yet among all that a state can name which was taken after so many changes.
CREATE FUNCTION gobble.unrecorded_segments(target bigint, changes bigint)
RETURNS TABLE (id bigint, key text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT s.id, gobble.sibling_key(s.object_key, 'record')
    FROM gobble.segment s
    WHERE s.dataset_id = target AND NOT s.is_recorded
      AND (s.state = 'PUBLISHED' OR (s.state = 'SUPERSEDED' AND s.retired_in > changes))
$$;

CREATE FUNCTION gobble.mark_recorded(recorded_id bigint) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.segment SET is_recorded = true WHERE id = recorded_id
$$;

-- Ends the claim. A large state is written less often, so that it takes a twentieth of the time.
CREATE FUNCTION gobble.finish_journal(target bigint, written_key text, written_version text,
                                      written_changes bigint, written_taken_at timestamptz)
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.journal
    SET state_key = written_key, version = written_version, changes = written_changes,
        taken_at = written_taken_at, begun_keys = '{}', writer = NULL, error = NULL,
        rest_until = now() + least((now() - written_taken_at) * 20, interval '30 seconds')
    WHERE dataset_id = target AND writer = pg_backend_pid()
$$;

CREATE FUNCTION gobble.fail_journal(target bigint, reason text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.journal
    SET writer = NULL, error = reason,
        rest_until = clock_timestamp() + least(cardinality(begun_keys), 30) * interval '1 second'
    WHERE dataset_id = target AND writer = pg_backend_pid()
$$;

-- Calls the keeper if the journal lacks a change from before `since`, and says whether to wait for
-- that. Nobody waits for a keeper that is gone, or that cannot write it.
CREATE FUNCTION gobble.request_journal(dataset text, since timestamptz) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    UPDATE gobble.journal SET rest_until = '-infinity'
    WHERE dataset_id = (SELECT gobble.own_dataset(dataset)) AND taken_at < since AND error IS NULL
      AND dataset_id IN (SELECT dataset_id FROM gobble.journal_due)
      AND EXISTS (SELECT FROM gobble.live_sealer);
    IF NOT FOUND THEN
        RETURN false;
    END IF;

    PERFORM gobble.wake_keeper();
    RETURN true;
END $$;
