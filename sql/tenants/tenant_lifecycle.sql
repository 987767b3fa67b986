-- Suspending and dropping tenants, for the administrator.

CREATE FUNCTION gobble.set_suspension(owner_id bigint, suspended boolean) RETURNS void
LANGUAGE sql AS $$
    UPDATE gobble.tenant SET suspended_at = CASE WHEN suspended THEN now() END WHERE id = owner_id;

    SELECT gobble.allow_login(login, NOT suspended) FROM gobble.tenant_role
    WHERE tenant_id = owner_id AND NOT is_withdrawn;
$$;

-- A suspended tenant can neither log in, write nor be read. Its data is kept and looked after.
CREATE FUNCTION gobble.suspend_tenant(name text, suspended boolean DEFAULT true) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    named gobble.tenant := gobble.named_tenant(name);
BEGIN
    IF named.dropped_at IS NOT NULL AND NOT suspended THEN
        PERFORM gobble.refuse('undefined_object', format('the tenant "%s" is being dropped', name),
            'Finish that with `gobble tenant drop`.');
    END IF;

    PERFORM gobble.run_despite(
        ARRAY(SELECT login FROM gobble.tenant_role WHERE tenant_id = named.id AND suspended),
        format('SELECT gobble.set_suspension(%s, %L)', named.id, suspended));
    PERFORM gobble.audit(named.id, CASE WHEN suspended THEN 'suspend' ELSE 'resume' END);
END $$;

-- The first step of a drop: it removes the tenant's datasets, and has their objects deleted at once.
CREATE FUNCTION gobble.drop_tenant(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := (gobble.named_tenant(name)).id;
    logins text[] := ARRAY(SELECT login FROM gobble.tenant_role
                           WHERE tenant_id = owner_id AND login <> name);
BEGIN
    PERFORM gobble.suspend_tenant(name);
    UPDATE gobble.tenant SET dropped_at = coalesce(dropped_at, now()) WHERE id = owner_id;
    PERFORM gobble.remove_login(name, login) FROM unnest(logins) AS login;
    EXECUTE format('DROP SCHEMA IF EXISTS %I CASCADE', name);
    PERFORM gobble.drop_roles(logins);

    DELETE FROM gobble.tag WHERE tenant_id = owner_id;
    PERFORM gobble.remove_dataset(id) FROM gobble.dataset
    WHERE tenant_id = owner_id AND dropped_at IS NULL;

    -- As after a purge, nothing has a grace.
    UPDATE gobble.compaction SET purged_at = 'infinity' WHERE tenant_id = owner_id;
END $$;

-- How many of its objects the keeper has yet to delete.
CREATE FUNCTION gobble.remaining_objects(tenant text) RETURNS bigint
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT count(*)
    FROM gobble.named_tenant(tenant) AS t,
         LATERAL (SELECT object_key FROM gobble.segment
                  WHERE tenant_id = t.id AND state <> 'DELETED'
                  UNION ALL
                  SELECT object_key FROM gobble.filter_group WHERE tenant_id = t.id
                  UNION ALL
                  SELECT unnest(begun_keys || state_key) FROM gobble.journal
                  WHERE tenant_id = t.id) AS left_over (key)
    WHERE gobble.owns_object(key)
$$;

-- What other tenants granted to a role is theirs to revoke, so such a role stays, without a login.
CREATE FUNCTION gobble.drop_roles(role_names text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    role_name text;
BEGIN
    FOR role_name IN SELECT rolname FROM pg_roles WHERE rolname = ANY (role_names) LOOP
        EXECUTE format('DROP OWNED BY %I CASCADE', role_name);
        IF NOT gobble.try_to_drop_role(role_name) THEN
            -- Or else a later tenant of this name would inherit the grants.
            EXECUTE format('ALTER ROLE %I NOLOGIN PASSWORD NULL', role_name);
            EXECUTE format('ALTER ROLE %I RENAME TO %I', role_name,
                           'gobble_dropped_' || quote_ident(role_name)::regrole::oid);
        END IF;
    END LOOP;
END $$;

-- The last step, in the first catalog, once the objects and any database of its own are gone.
CREATE FUNCTION gobble.forget_tenant(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := (SELECT id FROM gobble.tenant t WHERE t.name = forget_tenant.name);
BEGIN
    PERFORM gobble.drop_roles(ARRAY[name]);
    EXECUTE format('DROP SEQUENCE IF EXISTS %s', gobble.ingest_clock(owner_id));

    DELETE FROM gobble.segment WHERE tenant_id = owner_id;
    DELETE FROM gobble.filter_group WHERE tenant_id = owner_id;
    DELETE FROM gobble.dataset WHERE tenant_id = owner_id;
    DELETE FROM gobble.query_record WHERE tenant_id = owner_id;
    DELETE FROM gobble.audit_record WHERE tenant_id = owner_id;
    DELETE FROM gobble.tenant WHERE id = owner_id;
    PERFORM gobble.audit(NULL, 'drop tenant', jsonb_build_object('tenant', name));
END $$;

CREATE VIEW gobble.tenants WITH (security_invoker) AS
SELECT t.name AS tenant,
       CASE WHEN t.dropped_at IS NOT NULL THEN 'dropping'
            WHEN t.suspended_at IS NOT NULL THEN 'suspended'
            ELSE 'active' END AS state,
       current_database()::text AS database,
       'tenant-' || t.id || '/' AS namespace,
       (SELECT count(*) FROM gobble.dataset d WHERE d.tenant_id = t.id AND d.dropped_at IS NULL)
           AS datasets,
       gobble.stored_bytes(t.id) AS stored_bytes,
       t.quotas,
       t.default_policy,
       t.created_at
FROM gobble.tenant t
WHERE t.database IS NULL;
