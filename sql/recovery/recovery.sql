-- Rebuilding a dataset from the journal, for the administrator. Datasets and segments get new ids,
-- which nothing in the store depends on. Rows are given as journal.sql wrote them.

CREATE FUNCTION gobble.check_journal_format(entry jsonb) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.refuse('feature_not_supported',
        format('the journal has format %s, and this build knows only 1', entry -> 'format'),
        'Use a newer PolyGobble.')
    WHERE entry -> 'format' IS DISTINCT FROM '1'
$$;

-- Whose state it is, and in a row each, the segments that it accounts for.
CREATE FUNCTION gobble.describe_state(state jsonb)
RETURNS TABLE (tenant text, dataset text, taken_at timestamptz, object_key text,
               is_published boolean)
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.check_journal_format(state);

    SELECT state #>> '{tenant, name}', state #>> '{dataset, name}',
           (state ->> 'taken_at')::timestamptz, named.*
    FROM (SELECT) AS always
    LEFT JOIN (SELECT jsonb_array_elements_text(state -> 'segments'), true
               UNION ALL
               SELECT jsonb_array_elements_text(state -> 'retired'), false) AS named ON true;
$$;

-- Inserts journal rows into a table of the catalog, with the ids that they lack.
CREATE FUNCTION gobble.insert_journal_rows(relation regclass, entries jsonb, ids jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO %1$s SELECT filled.* FROM jsonb_array_elements($1) AS entry, '
                   'jsonb_populate_record(NULL::%1$s, entry || $2) AS filled', relation)
    USING '[]'::jsonb || entries, ids;
END $$;

-- Makes the dataset with all but its segments. Returns its id, or NULL if the name is taken.
CREATE FUNCTION gobble.recover_dataset(state jsonb) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := (SELECT id FROM gobble.tenant WHERE name = state #>> '{tenant, name}');
    target bigint := gobble.add_dataset(owner_id, state #>> '{dataset, name}');
    ids jsonb := jsonb_build_object('tenant_id', owner_id, 'dataset_id', target);
BEGIN
    IF target IS NULL THEN
        RETURN NULL;
    END IF;

    UPDATE gobble.instance
    SET inherited_epochs = ARRAY(SELECT unnest(inherited_epochs)
                                 UNION SELECT jsonb_array_elements_text(state -> 'epochs')
                                 EXCEPT SELECT unnest(adopted_epochs || epoch));
    UPDATE gobble.dataset
    SET policy_version = (state #> '{dataset, policy_version}')::integer,
        created_at = (state #>> '{dataset, created_at}')::timestamptz
    WHERE id = target;

    DELETE FROM gobble.policy WHERE dataset_id = target;
    PERFORM gobble.insert_journal_rows('gobble.policy', state -> 'policies', ids);
    PERFORM gobble.recover_default_policy(owner_id, state #> '{tenant, default_policy}');
    PERFORM gobble.insert_journal_rows('gobble.field', state -> 'fields', ids);
    PERFORM gobble.insert_journal_rows('gobble.dataset_column', state -> 'columns',
                                       ids || '{"applied_type": null}');
    PERFORM gobble.alter_columns(target);

    PERFORM gobble.insert_journal_rows('gobble.tag', state -> 'tags', ids);
    PERFORM gobble.insert_journal_rows('gobble.deletion', entry, ids || jsonb_build_object(
        'id', nextval(pg_get_serial_sequence('gobble.deletion', 'id'))))
    FROM jsonb_array_elements(state -> 'deletions') AS entry;
    INSERT INTO gobble.deletion_turn VALUES (target, owner_id, (state -> 'last_deletion')::bigint);

    PERFORM gobble.skip_event_ids(target, (state -> 'last_event_id')::bigint);
    RETURN target;
END $$;

-- Only for a tenant's first dataset: the default must not expire what has been sent since the loss.
CREATE FUNCTION gobble.recover_default_policy(owner_id bigint, recovered jsonb) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.tenant SET default_policy = recovered
    WHERE id = owner_id AND (SELECT count(*) FROM gobble.dataset WHERE tenant_id = owner_id) = 1
$$;

CREATE FUNCTION gobble.recover_segment(target bigint, entry jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    new_id bigint := nextval(pg_get_serial_sequence('gobble.segment', 'id'));
    owner_id bigint := gobble.hold_dataset(target);
    ids jsonb := jsonb_build_object('tenant_id', owner_id, 'dataset_id', target,
                                    'segment_id', new_id);
BEGIN
    PERFORM gobble.check_journal_format(entry);
    PERFORM gobble.insert_journal_rows('gobble.segment', entry -> 'segment',
        ids || jsonb_build_object('id', new_id, 'state', 'PUBLISHED', 'is_recorded', true,
                                  'retired_at', NULL, 'retired_by', NULL, 'retired_in', NULL));
    PERFORM gobble.insert_journal_rows('gobble.segment_summary', entry -> 'summaries', ids);
    PERFORM gobble.insert_journal_rows('gobble.segment_statistics', entry -> 'statistics', ids);
    PERFORM gobble.insert_journal_rows('gobble.segment_stamps', entry -> 'stamps', ids);
    PERFORM gobble.insert_journal_rows('gobble.segment_synopses', entry -> 'synopses', ids);

    UPDATE gobble.tenant SET former_ids = former_ids || former
    FROM CAST(substring(entry #>> '{segment, object_key}' FROM '\d+') AS bigint) AS former
    WHERE id = owner_id AND former <> ALL (former_ids || id);

    INSERT INTO gobble.group_member (segment_id, dataset_id, tenant_id, filter_bytes)
    SELECT new_id, target, owner_id, sum(size)
    FROM gobble.segment_synopses y, unnest(y.mergeable_bytes) AS size
    WHERE y.segment_id = new_id
    HAVING sum(size) > 0;
END $$;

-- Adds the segments up, and returns the dataset's events. A record may point to a group of any age,
-- so each group is built again.
CREATE FUNCTION gobble.finish_recovery(target bigint, state jsonb) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH recovered AS (
        INSERT INTO gobble.filter_group (dataset_id, tenant_id, tier, builder, filter_bytes, state,
                                         is_stale, object_key, segment_ids)
        SELECT target, m.tenant_id, g.tier, 0, sum(m.filter_bytes), 'PUBLISHED', true, g.object_key,
               array_agg(s.id)
        FROM jsonb_to_recordset(finish_recovery.state -> 'groups')
             AS g (object_key text, tier integer, segments text[])
        JOIN gobble.segment s ON s.object_key = ANY (g.segments) AND s.dataset_id = target
        JOIN gobble.group_member m ON m.segment_id = s.id
        GROUP BY g.object_key, g.tier, m.tenant_id
        RETURNING id, segment_ids
    )
    UPDATE gobble.group_member SET group_id = recovered.id
    FROM recovered
    WHERE segment_id = ANY (recovered.segment_ids);

    SELECT gobble.count_synopses(array_agg(id)) FROM gobble.segment WHERE dataset_id = target;
    SELECT gobble.count_segments(target, array_agg(id), 1) FROM gobble.segment
    WHERE dataset_id = target;

    SELECT gobble.settle_deletions(target);
    SELECT row_count - (SELECT coalesce(sum(event_count), 0) FROM gobble.deletion
                        WHERE dataset_id = target AND removed_at IS NULL)
    FROM gobble.dataset_total
    WHERE dataset_id = target;
$$;
