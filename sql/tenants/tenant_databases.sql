-- Giving a tenant a database of its own. `gobble tenant create` takes these steps in order, as the
-- administrator, and may take any of them again.

-- In the first catalog. Returns the tenant's id, and the name of the database to create.
CREATE FUNCTION gobble.reserve_database(tenant text, OUT tenant_id bigint, OUT database_name text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- What the roles keep open to each catalog, and what must be left for people.
    for_each_catalog constant integer := 12;
    for_people constant integer := 40;
    catalogs integer := 2 + (SELECT count(database) FROM gobble.tenant);
BEGIN
    SELECT id, database INTO tenant_id, database_name
    FROM gobble.tenant t WHERE name = tenant AND database IS NOT NULL;
    IF FOUND THEN
        RETURN;
    END IF;

    IF catalogs * for_each_catalog + for_people > current_setting('max_connections')::integer THEN
        PERFORM gobble.refuse('program_limit_exceeded',
            'PostgreSQL has too few connections for another tenant''s database',
            format('Each takes up to %s. Raise max_connections.', for_each_catalog));
    END IF;

    tenant_id := gobble.register_tenant(tenant, NULL);
    database_name := format('%s_tenant_%s', regexp_replace(left(current_database(), 10), '\W', '_', 'g'),
                            tenant_id);
    PERFORM gobble.refuse('duplicate_object', format('the database %s exists already', datname))
    FROM pg_database WHERE datname = database_name;

    UPDATE gobble.tenant SET database = database_name, is_ready = false WHERE id = tenant_id;
END $$;

CREATE FUNCTION gobble.is_private_catalog() RETURNS boolean
LANGUAGE sql STABLE
RETURN (SELECT epoch LIKE '%own' FROM gobble.instance);

-- In the new database. The ending of its epoch tells a recovery where its objects belong.
CREATE FUNCTION gobble.move_in(tenant_id bigint, tenant text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF gobble.is_private_catalog() THEN
        RETURN;
    END IF;

    -- It was open to all for a moment.
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL;

    EXECUTE format('GRANT CONNECT, TEMPORARY ON DATABASE %I TO %I', current_database(), tenant);
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO gobble_gateway, gobble_keeper, gobble_worker',
                   current_database());
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO gobble_owner WITH GRANT OPTION',
                   current_database());

    UPDATE gobble.instance SET epoch = epoch || 'own';
    INSERT INTO gobble.tenant (id, name) VALUES (tenant_id, tenant);
    PERFORM gobble.create_tenant_schema(tenant_id, tenant);
END $$;

-- In the first catalog again. From now on the roles serve the database.
CREATE FUNCTION gobble.open_database(tenant text) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.tenant t SET is_ready = true WHERE name = tenant
$$;

-- One that a restore has not brought back yet is left out.
CREATE FUNCTION gobble.tenant_databases() RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT t.database
    FROM gobble.tenant t
    JOIN pg_database d ON d.datname = t.database
    WHERE t.is_ready
    ORDER BY t.id
$$;
