-- Who may do what. All of the above belongs to gobble_owner, which cannot log in and is no
-- superuser. Every change goes through a definer function; no other role can write to a table.

GRANT USAGE, CREATE ON SCHEMA gobble TO gobble_owner;
GRANT USAGE ON FOREIGN SERVER gobble TO gobble_owner;
GRANT USAGE ON SCHEMA gobble TO gobble_gateway, gobble_keeper, gobble_worker, gobble_tenant;
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA gobble FROM PUBLIC;

DO $$
DECLARE
    relation regclass;
    routine regprocedure;
BEGIN
    FOR relation IN SELECT oid FROM pg_class
                    WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'v') LOOP
        EXECUTE format('ALTER TABLE %s OWNER TO gobble_owner', relation);
    END LOOP;

    FOR routine IN SELECT oid FROM pg_proc WHERE pronamespace = 'gobble'::regnamespace LOOP
        EXECUTE format('ALTER FUNCTION %s OWNER TO gobble_owner', routine);
    END LOOP;

    -- A dump holds everything but the tables that this script fills, and the roles' leases.
    FOR relation IN SELECT oid FROM pg_class
                    WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'S')
                      AND relname NOT IN ('policy_key', 'value_kind', 'worker', 'kafka_setting',
                                          'kafka_gateway', 'quota_key', 'metric', 'drain_lock',
                                          'pattern_example') LOOP
        PERFORM pg_extension_config_dump(relation, '');
    END LOOP;

    -- A role sees the tenants whose rights it has, and through those the rows that carry them.
    FOR relation IN SELECT c.oid FROM pg_class c
                    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'tenant_id'
                    WHERE c.relnamespace = 'gobble'::regnamespace AND c.relkind = 'r' LOOP
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', relation);
        EXECUTE format('CREATE POLICY own_rows ON %s FOR SELECT TO gobble_tenant '
                       'USING (tenant_id IN (SELECT id FROM gobble.tenant))', relation);
    END LOOP;
END $$;

ALTER TABLE gobble.tenant ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON gobble.tenant FOR SELECT TO gobble_tenant
    USING (pg_has_role(to_regrole(quote_ident(name)), 'USAGE'));

-- Tenants.
GRANT SELECT (store_url, epoch, format_version) ON gobble.instance TO gobble_tenant;
GRANT SELECT ON
    gobble.datasets, gobble.fields, gobble.segments, gobble.damaged_batches,
    gobble.policy_key, gobble.value_kind, gobble.tenant, gobble.dataset,
    gobble.dataset_total, gobble.policy, gobble.current_policy, gobble.field, gobble.field_count,
    gobble.dataset_column, gobble.schema_version, gobble.batch, gobble.batch_tally, gobble.segment,
    gobble.synopses, gobble.segment_synopses, gobble.synopsis_total, gobble.group_member,
    gobble.segment_statistics, gobble.seal, gobble.compaction, gobble.journal
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.create_dataset, gobble.drop_dataset, gobble.set_column, gobble.set_policy,
    gobble.request_seal, gobble.seal_progress, gobble.request_merge, gobble.path_keys,
    gobble.describe_damage, gobble.discard_damaged_batches, gobble.request_compaction,
    gobble.compaction_progress, gobble.request_purge, gobble.purge_progress, gobble.request_journal,
    gobble.set_default_retention, gobble.set_aside
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION gobble.create_view, gobble.drop_view TO gobble_tenant;

-- Keys, logins, filters, quotas and logs.
GRANT SELECT ON
    gobble.tenants, gobble.keys, gobble.logins, gobble.login, gobble.row_filters, gobble.row_filter,
    gobble.quotas, gobble.quota_key, gobble.audit_log, gobble.audit_record, gobble.query_log,
    gobble.query_record, gobble.problems
TO gobble_tenant;
GRANT SELECT (id, tenant_id, login, name, scopes, datasets, created_at, created_by, expires_at,
              revoked_at) ON gobble.api_key TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.create_key, gobble.revoke_key, gobble.create_login, gobble.drop_login,
    gobble.withdraw_login, gobble.set_row_filter, gobble.store_row_filter, gobble.own_table,
    gobble.canonical_predicate, gobble.set_default_policy, gobble.stored_bytes
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION gobble.spool_refusal, gobble.metrics TO gobble_gateway;
GRANT EXECUTE ON FUNCTION gobble.drain_spool, gobble.end_lapsed_sessions, gobble.count_orphan
TO gobble_keeper;

-- Search is for every login. Its two definer functions check the caller's grants.
GRANT USAGE ON SCHEMA gobble_search TO PUBLIC;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA gobble_search TO PUBLIC;
GRANT CREATE ON SCHEMA gobble_search TO gobble_owner;
ALTER FUNCTION gobble_search.other_paths OWNER TO gobble_owner;
ALTER FUNCTION gobble_search.arrivals OWNER TO gobble_owner;

-- Deletes and history.
GRANT SELECT ON
    gobble.history, gobble.tags, gobble.tag, gobble.deletion, gobble.segment_stamps,
    gobble.segment_run, gobble.supersession
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.create_tag, gobble.drop_tag, gobble.manifest, gobble.has_hot_events, gobble.id_count
TO gobble_tenant;

-- The workload, advice and actions.
GRANT SELECT ON
    gobble.workload, gobble.field_usage, gobble.synopsis_usage, gobble.recommendations,
    gobble.actions, gobble.pattern, gobble.weighted_pattern, gobble.synopsis_use, gobble.action,
    gobble.action_pattern, gobble.action_result, gobble.field_storage, gobble.relayout
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.request_advice, gobble.advice_progress, gobble.apply, gobble.rollback,
    gobble.action_progress, gobble.faded
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.claim_advice, gobble.advice_terms, gobble.patterns_to_study, gobble.fields_to_study,
    gobble.actions_to_withdraw, gobble.segments_to_sample, gobble.rows_between, gobble.hold_advice,
    gobble.recommend, gobble.finish_advice, gobble.fail_advice, gobble.claim_relayout,
    gobble.segments_to_relayout, gobble.rest_relayout, gobble.publish_relayout
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION gobble.warm_revision, gobble.segments_to_warm TO gobble_worker;

-- Read plans. The logins that lack their tenant's rights are members of gobble_reader.
GRANT USAGE ON SCHEMA gobble TO gobble_reader;
GRANT EXECUTE ON FUNCTION gobble.read_plan, gobble.requested_plan TO gobble_tenant, gobble_reader;
GRANT SELECT ON gobble.plans, gobble.plan TO gobble_tenant;
GRANT EXECUTE ON FUNCTION gobble.release_plans TO gobble_tenant;

-- The gateway adds events, but cannot read any.
GRANT EXECUTE ON FUNCTION
    gobble.authenticate, gobble.open_dataset, gobble.store_batches, gobble.hot_bytes,
    gobble.read_file_position, gobble.move_file_position,
    gobble.find_idempotency_key, gobble.take_idempotency_key, gobble.worker_addresses
TO gobble_gateway;

-- Both it and the keeper discover schemas.
GRANT EXECUTE ON FUNCTION
    gobble.read_schema, gobble.read_schema_limits, gobble.register_fields, gobble.want_columns,
    gobble.column_has_dependents, gobble.apply_columns, gobble.set_tally, gobble.take_discovery_turn
TO gobble_gateway, gobble_keeper;

-- Tenants set Kafka sources, and the gateway consumes them.
GRANT SELECT ON
    gobble.kafka_sources, gobble.kafka_partitions, gobble.kafka_rejections, gobble.kafka_setting,
    gobble.named_kafka_source, gobble.kafka_source, gobble.kafka_partition, gobble.kafka_rejection,
    gobble.kafka_report
TO gobble_tenant;
GRANT EXECUTE ON FUNCTION gobble.set_kafka_source, gobble.drop_kafka_source TO gobble_tenant;
GRANT EXECUTE ON FUNCTION
    gobble.join_kafka_gateways, gobble.kafka_client_settings, gobble.open_kafka_partitions,
    gobble.move_kafka_offsets, gobble.keep_kafka_rejections, gobble.report_kafka_source
TO gobble_gateway;

-- The keeper reads every hot tail.
GRANT SELECT ON gobble.batch TO gobble_keeper;
CREATE POLICY all_rows ON gobble.batch FOR SELECT TO gobble_keeper USING (true);
GRANT EXECUTE ON FUNCTION
    gobble.claim_seal, gobble.batches_to_seal, gobble.begin_segment, gobble.seal_segment,
    gobble.layout_numbers, gobble.layout_fields, gobble.mark_damaged, gobble.check_store,
    gobble.publish_seal, gobble.fail_claim, gobble.datasets_needing_schema,
    gobble.batches_needing_schema
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION
    gobble.describe_synopses, gobble.claim_group, gobble.summaries_to_merge, gobble.publish_group
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION
    gobble.claim_compaction, gobble.merge_policy, gobble.small_segments, gobble.segments_to_rewrite,
    gobble.pass_over_segment, gobble.rest_compaction, gobble.publish_compaction,
    gobble.claim_mending, gobble.next_chore, gobble.rest_mending, gobble.ids_to_purge,
    gobble.publish_mending, gobble.synopsis_recipe, gobble.finish_repair
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION
    gobble.datasets_to_expire, gobble.expire_segments, gobble.collectable, gobble.begin_deleting,
    gobble.forget_segment, gobble.forget_group, gobble.claim_sweep, gobble.orphans,
    gobble.abandoned_uploads, gobble.adopt_epochs, gobble.unclean_workers, gobble.tidy_catalog
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION
    gobble.claim_journal, gobble.unrecorded_segments, gobble.segment_record, gobble.mark_recorded,
    gobble.finish_journal, gobble.fail_journal
TO gobble_keeper;
GRANT EXECUTE ON FUNCTION
    gobble.datasets_to_verify, gobble.parts_to_verify, gobble.segment_to_verify, gobble.stamped_ids,
    gobble.counted_values, gobble.summaries_to_verify, gobble.note_verdict,
    gobble.note_damaged_group, gobble.state_to_verify
TO gobble_keeper;

-- A worker learns all else from its tasks.
GRANT EXECUTE ON FUNCTION
    gobble.announce_worker, gobble.retire_worker, gobble.cacheable_keys, gobble.suspect_synopsis
TO gobble_worker;
GRANT EXECUTE ON FUNCTION gobble.tenant_databases TO gobble_gateway, gobble_keeper, gobble_worker;

-- Last, so that it sees none of the above.
CREATE EVENT TRIGGER gobble_audit_privileges ON ddl_command_end WHEN TAG IN ('GRANT', 'REVOKE')
EXECUTE FUNCTION gobble.audit_privileges();
