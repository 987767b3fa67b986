-- Advice. A keeper claims a dataset, src/optimizer tries changes on a sample of it, and what they
-- find replaces its recommendations. Under `auto`, those are then applied.

INSERT INTO gobble.policy_key VALUES
    ('optimize', 'mode', '"advise"', 0, 0,
     '"off", "advise" to recommend changes of the layout, or "auto" to make them too.'),
    ('advise_every', 'duration', '"1 hour"', 1, 1e9,
     'How often the keeper looks at whether the workload has changed.'),
    ('advice_runs', 'integer', '20', 2, 1e9,
     'The runs of a query that are evidence enough to change the layout for it.'),
    ('storage_allowance', 'share', '0.15', 0, 1,
     'The share by which all actions together may grow the dataset.');

CREATE TABLE gobble.adviser (
    dataset_id bigint PRIMARY KEY REFERENCES gobble.dataset ON DELETE CASCADE,
    tenant_id bigint NOT NULL,
    claimant integer, -- the process id of a keeper's session
    claimed_at timestamptz,
    requested_at timestamptz,
    looked_at timestamptz NOT NULL DEFAULT now(),
    -- When to look again, as worked out under this revision of the dataset.
    due_at timestamptz NOT NULL DEFAULT now(),
    revision bigint NOT NULL DEFAULT 0,
    basis text, -- of the last advice
    verdict text,
    error text
);

CREATE VIEW gobble.live_adviser AS
SELECT pid FROM gobble.keeper_session WHERE duty = 'gobble adviser';

-- A frequent pattern is evidence for a change. One that is not may still forbid it. Fading must not
-- take away what the last of its runs has just reached.
CREATE VIEW gobble.live_pattern AS
SELECT w.*, w.runs >= needed AND w.weight >= needed * 0.75 AS is_frequent
FROM gobble.weighted_pattern w
JOIN gobble.current_policy p USING (dataset_id),
     CAST(p.settings -> 'advice_runs' AS bigint) AS needed
WHERE w.weight >= 0.5;

-- The actions that were for queries which nobody runs any more.
CREATE VIEW gobble.unused_action AS
SELECT a.* FROM gobble.action a
WHERE a.state = 'applied' AND gobble.is_in_force(a.dataset_id, a.change)
  AND (SELECT bool_and(NOT EXISTS (SELECT FROM gobble.live_pattern w
                                   WHERE (w.dataset_id, w.key) = (a.dataset_id, p.key)))
       FROM gobble.action_pattern p WHERE p.action_id = a.id AND p.is_target);

-- While this stays the same, so would the advice. NULL if there is nothing to advise on.
CREATE FUNCTION gobble.advice_basis(target bigint) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT md5(concat_ws(' ', string_agg(part, ' ' ORDER BY part), current_date,
        gobble.lacks_examples(target),
        (SELECT (d.policy_version, floor(ln(total.row_count + 1)))::text
         FROM gobble.dataset d JOIN gobble.dataset_total total ON total.dataset_id = d.id
         WHERE d.id = target)))
    FROM (SELECT concat(key, is_frequent, floor(log(4, bytes_read::numeric + 65536))), is_frequent
          FROM gobble.live_pattern
          WHERE dataset_id = target AND weight >= 2
          UNION ALL
          -- The values that a pattern keeps asking for.
          SELECT concat(key, digest), false FROM gobble.weighted_example
          WHERE dataset_id = target AND weight >= 3.5
          UNION ALL
          SELECT id::text, true FROM gobble.unused_action WHERE dataset_id = target
         ) AS parts (part, calls_for_advice)
    HAVING bool_or(calls_for_advice)
$$;

CREATE FUNCTION gobble.undo_harmful_actions(target bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    harmful record;
BEGIN
    FOR harmful IN SELECT a.id, a.change, r.workload_ratio
                   FROM gobble.action a
                   JOIN gobble.action_result r ON r.action_id = a.id
                   WHERE a.dataset_id = target AND a.state = 'applied' AND a.is_automatic
                     AND r.runs >= gobble.policy_value(target, 'advice_runs')::bigint
                     AND r.workload_ratio > 1.2
                   ORDER BY a.policy_version DESC LOOP
        PERFORM gobble.revise_dataset(target);
        CONTINUE WHEN NOT gobble.is_in_force(target, harmful.change);
        PERFORM gobble.begin_rollback(harmful.id,
            format('queries read %s times as much as before', round(harmful.workload_ratio, 1)),
            true);
    END LOOP;
END $$;

-- Takes the regular look at a dataset, and says whether it needs new advice.
CREATE FUNCTION gobble.look_for_advice(target bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    mode text := gobble.policy_value(target, 'optimize');
    basis text := CASE WHEN mode <> 'off' THEN gobble.advice_basis(target) END;
BEGIN
    UPDATE gobble.adviser SET looked_at = now(), revision = 0 WHERE dataset_id = target;
    PERFORM gobble.trim_patterns(target);
    IF mode = 'auto' THEN
        PERFORM gobble.undo_harmful_actions(target);
    END IF;
    IF basis IS NULL THEN
        DELETE FROM gobble.action
        WHERE dataset_id = target AND state = 'recommended'
          AND (mode = 'off' OR recommended_at < now() - interval '1 day');
        RETURN false;
    END IF;

    RETURN (gobble.awaits_budget(target)
            OR NOT EXISTS (SELECT FROM gobble.action
                           WHERE dataset_id = target AND stale_versions IS NOT NULL))
       AND basis IS DISTINCT FROM (SELECT a.basis FROM gobble.adviser a WHERE dataset_id = target);
END $$;

-- A dataset that was due, if any, and whether the caller has now claimed it.
CREATE FUNCTION gobble.claim_advice(OUT target bigint, OUT is_claimed boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    UPDATE gobble.adviser a
    SET revision = revised.revision,
        due_at = a.looked_at + gobble.policy_value(a.dataset_id, 'advise_every')::interval
    FROM (SELECT d.id, d.revision FROM gobble.adviser r JOIN gobble.dataset d ON d.id = r.dataset_id
          WHERE r.revision <> d.revision
          FOR NO KEY UPDATE OF r SKIP LOCKED) AS revised
    WHERE a.dataset_id = revised.id;

    SELECT a.dataset_id, a.requested_at IS NOT NULL INTO target, is_claimed
    FROM gobble.adviser a
    JOIN gobble.dataset d ON d.id = a.dataset_id
    WHERE d.dropped_at IS NULL AND (a.requested_at IS NOT NULL OR a.due_at <= now())
      AND (a.claimant IS NULL OR a.claimant = pg_backend_pid()
           OR a.claimant NOT IN (TABLE gobble.live_adviser))
    ORDER BY a.requested_at, a.due_at
    LIMIT 1
    FOR NO KEY UPDATE OF a, d SKIP LOCKED;

    IF FOUND AND NOT is_claimed THEN
        is_claimed := gobble.look_for_advice(target);
    END IF;
    UPDATE gobble.adviser SET claimant = pg_backend_pid(), claimed_at = now()
    WHERE dataset_id = target AND is_claimed;
END $$;

-- A field that no query has named says little until the workload has been watched for a half-life.
CREATE FUNCTION gobble.advice_terms(target bigint)
RETURNS TABLE (policy_version integer, basis text, advice_runs bigint, row_count bigint,
               segment_count bigint, stored_bytes bigint, first_time timestamptz,
               last_time timestamptz, storage_allowance double precision, is_seasoned boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT p.version, gobble.advice_basis(target), (p.settings -> 'advice_runs')::bigint,
           total.row_count, total.segment_count, total.bytes + total.synopsis_bytes,
           span.*,
           (p.settings -> 'storage_allowance')::double precision
               - (SELECT coalesce(sum((expected -> 'storage_share')::double precision), 0)
                  FROM gobble.action
                  WHERE dataset_id = target AND state IN ('applying', 'applied') AND withdraws ISNULL
                    AND gobble.is_in_force(target, change)),
           EXISTS (SELECT FROM gobble.live_pattern
                   WHERE dataset_id = target AND is_frequent AND first_at + half_life <= now())
    FROM gobble.current_policy p
    JOIN gobble.dataset_total total USING (dataset_id),
         (SELECT coalesce(min(min_time), now()), coalesce(max(max_time), now())
          FROM gobble.segment WHERE dataset_id = target AND state = 'PUBLISHED') AS span
    WHERE p.dataset_id = target
$$;

-- A row for each distinct example of the heaviest patterns. Any layout has one cold run, so
-- the share of misses leaves that out.
CREATE FUNCTION gobble.patterns_to_study(target bigint)
RETURNS TABLE (key text, is_frequent boolean, runs bigint, daily_runs double precision,
               bytes_read double precision, rows_matched double precision,
               row_groups_matched double precision, skips double precision,
               miss_share double precision, example bytea, example_weight double precision)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT w.key, w.is_frequent, w.runs,
           w.weight * 86400 / least(greatest(date_part('epoch', now() - w.first_at), 3600),
                                    date_part('epoch', w.half_life) / ln(2)),
           w.bytes_read, w.rows_matched, w.row_groups_matched, w.skips,
           greatest(w.miss_share - 1.0 / least(w.mean_runs, 20), 0), e.query, e.weight
    FROM (SELECT * FROM gobble.live_pattern p
          WHERE dataset_id = target
            AND key IN (SELECT key FROM gobble.pattern_example WHERE dataset_id = target)
          ORDER BY weight DESC LIMIT 64) AS w
    JOIN (SELECT *, max(weight) OVER (PARTITION BY key) AS heaviest
          FROM gobble.weighted_example WHERE dataset_id = target) AS e USING (key)
    WHERE e.weight >= e.heaviest / 50
    ORDER BY w.weight * w.bytes_read DESC, w.key, e.weight DESC
$$;

CREATE FUNCTION gobble.fields_to_study(target bigint)
RETURNS TABLE (path text, role text, is_column boolean, occurrences bigint, synopsis_bytes bigint,
               distinct_values double precision, is_read boolean, is_filtered boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH live AS MATERIALIZED (SELECT * FROM gobble.live_pattern WHERE dataset_id = target)
    SELECT DISTINCT f.path, f.role, f.storage = 'column', f.occurrences, f.synopsis_bytes,
           coalesce((f.profile ->> 'distinct')::double precision, 0),
           f.path IN (SELECT unnest(fields) FROM live),
           f.path IN (SELECT jsonb_array_elements(predicates) ->> 'field' FROM live)
    FROM gobble.dataset d
    JOIN gobble.tenant t ON t.id = d.tenant_id
    JOIN gobble.fields f ON (f.tenant, f.dataset) = (t.name, d.name)
    WHERE d.id = target AND f.role IS NOT NULL
    ORDER BY f.path
$$;

-- A row for each slot of each.
CREATE FUNCTION gobble.actions_to_withdraw(target bigint)
RETURNS TABLE (id bigint, kind text, way_back text, needs_rewriting boolean, slot text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT id, kind, way_back::text, gobble.needs_rewriting(change), array_to_string(slot, ' ')
    FROM gobble.unused_action, gobble.change_slots(change)
    WHERE dataset_id = target
    ORDER BY id
$$;

CREATE FUNCTION gobble.segments_to_sample(target bigint) RETURNS SETOF gobble.laid_segment
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT l.* FROM gobble.segment s JOIN gobble.laid_segment l USING (id)
    WHERE s.dataset_id = target AND s.state = 'PUBLISHED' AND s.error IS NULL
    ORDER BY s.max_time DESC, s.id
    LIMIT 512
$$;

-- As if each segment's rows were spread evenly over its time.
CREATE FUNCTION gobble.rows_between(target bigint, first_time timestamptz, last_time timestamptz)
RETURNS bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT sum(row_count * (date_part('epoch', shared) + 1e-6)
                         / (date_part('epoch', max_time - min_time) + 1e-6))
    FROM gobble.segment,
         CAST(least(max_time, last_time) - greatest(min_time, first_time) AS interval) AS shared
    WHERE dataset_id = target AND state = 'PUBLISHED'
      AND max_time >= first_time AND min_time <= last_time
$$;

-- A change that was recommended before keeps its id. Each of `tried` has the `pattern`, whether it
-- `is_target`, and its `predicted_bytes`.
CREATE FUNCTION gobble.recommend(target bigint, new_kind text, new_summary text, new_change jsonb,
                                 withdrawn bigint, new_expected jsonb, tried jsonb) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := gobble.hold_dataset(target);
    new_id bigint;
BEGIN
    DELETE FROM gobble.action
    WHERE dataset_id = target AND state = 'recommended' AND change = new_change
    RETURNING id INTO new_id;

    INSERT INTO gobble.action (id, dataset_id, tenant_id, kind, summary, change, withdraws, expected,
                               evidence)
    SELECT coalesce(new_id, nextval(pg_get_serial_sequence('gobble.action', 'id'))), target,
           owner_id, new_kind, new_summary, new_change, nullif(withdrawn, 0), new_expected,
           coalesce(jsonb_agg(entry - 'is_target' || jsonb_build_object(
               'query', p.query, 'runs', p.runs, 'bytes_read', p.bytes_read::bigint,
               'execution_ms', p.execution_ms)), '[]')
    FROM jsonb_array_elements(tried) AS entry
    JOIN gobble.pattern p ON (p.dataset_id, p.key) = (target, entry ->> 'pattern')
    WHERE (entry -> 'is_target')::boolean
    RETURNING id INTO new_id;

    INSERT INTO gobble.action_pattern
    SELECT new_id, p.key, owner_id, (entry -> 'is_target')::boolean, p.bytes_read, p.logical_bytes
    FROM jsonb_array_elements(tried) AS entry
    JOIN gobble.pattern p ON (p.dataset_id, p.key) = (target, entry ->> 'pattern');
    RETURN new_id;
END $$;

-- Whether a purge has taken the examples of a query that has not run since. Harm to it cannot be
-- foreseen.
CREATE FUNCTION gobble.lacks_examples(target bigint) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM gobble.live_pattern w
                   JOIN gobble.compaction c USING (dataset_id)
                   WHERE dataset_id = target AND w.last_at <= c.purged_at)
$$;

-- It leaves alone what a person has set, and does not return for 30 days to what was rolled back.
CREATE FUNCTION gobble.may_apply_unasked(wanted gobble.action) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT NOT EXISTS (
        SELECT FROM gobble.change_slots(wanted.change) AS touched,
                    gobble.tenant t,
                    CAST(t.default_policy || gobble.own_settings(wanted.dataset_id) AS jsonb)
                        AS settings
        WHERE t.id = wanted.tenant_id AND settings #> touched.slot IS NOT NULL
          AND NOT EXISTS (SELECT FROM gobble.action a
                          WHERE a.dataset_id = wanted.dataset_id AND a.state = 'applied'
                            AND a.change #> touched.slot = settings #> touched.slot))
    AND NOT EXISTS (
        SELECT FROM gobble.action a
        WHERE a.dataset_id = wanted.dataset_id AND a.change = wanted.change
          AND a.state IN ('rolling back', 'rolled back') AND a.ended_at > now() - interval '30 days')
$$;

-- Before a keeper lists its recommendations. They are void if the policy has changed meanwhile.
CREATE FUNCTION gobble.hold_advice(target bigint, studied_version integer) RETURNS boolean
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT policy_version = studied_version FROM gobble.dataset
    WHERE id = target AND dropped_at IS NULL
    FOR NO KEY UPDATE
$$;

-- Ends the claim, in the transaction that listed the recommendations.
CREATE FUNCTION gobble.finish_advice(target bigint, listed_ids bigint[], new_basis text,
                                     new_verdict text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    DELETE FROM gobble.action
    WHERE dataset_id = target AND state = 'recommended' AND id <> ALL (listed_ids);

    UPDATE gobble.adviser
    SET claimant = NULL, basis = new_basis, error = NULL,
        verdict = concat_ws(E'\n', new_verdict, CASE WHEN gobble.lacks_examples(target) THEN
            'Queries that have not run since the last purge are left out.' END),
        requested_at = CASE WHEN requested_at > claimed_at THEN requested_at END
    WHERE dataset_id = target;

    SELECT gobble.begin_action(id, gobble.policy_value(target, 'rewrite_budget')::bigint > 0, true)
    FROM unnest(ARRAY(SELECT id FROM gobble.action a
                      WHERE id = ANY (listed_ids) AND gobble.may_apply_unasked(a))) AS id
    WHERE gobble.policy_value(target, 'optimize') = 'auto' AND NOT gobble.lacks_examples(target);
$$;

CREATE FUNCTION gobble.fail_advice(target bigint, reason text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.adviser SET claimant = NULL, requested_at = NULL, error = reason
    WHERE dataset_id = target;
    SELECT gobble.add_to_counter(target, 'advice_failures_total', 1);
$$;

-- Asks the keeper for new advice, on the queries up to this moment.
CREATE FUNCTION gobble.request_advice(dataset text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
BEGIN
    IF gobble.policy_value(target, 'optimize') = 'off' THEN
        PERFORM gobble.refuse('object_not_in_prerequisite_state',
            format('optimize is off for "%s", so its queries are not studied', dataset),
            'Set its policy to {"optimize": "advise"}.');
    END IF;

    UPDATE gobble.adviser SET requested_at = clock_timestamp(), error = NULL
    WHERE dataset_id = target;
    PERFORM gobble.wake_keeper();
END $$;

-- The verdict says in a sentence what the last advice came to.
CREATE FUNCTION gobble.advice_progress(dataset text)
RETURNS TABLE (is_pending boolean, verdict text, error text, keeper_is_running boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT a.requested_at IS NOT NULL, a.verdict, a.error, EXISTS (SELECT FROM gobble.live_adviser)
    FROM gobble.adviser a
    WHERE a.dataset_id = (SELECT gobble.own_dataset(dataset))
$$;
