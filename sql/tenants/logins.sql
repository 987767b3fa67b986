-- A tenant's further logins, and ending the sessions of any login that has lapsed.

CREATE TABLE gobble.login (
    name text PRIMARY KEY,
    tenant_id bigint NOT NULL REFERENCES gobble.tenant ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE VIEW gobble.logins WITH (security_invoker) AS
SELECT t.name AS tenant, l.name AS login, l.created_at
FROM gobble.login l
JOIN gobble.tenant t ON t.id = l.tenant_id;

-- Every role that belongs to a tenant.
CREATE VIEW gobble.tenant_role AS
SELECT own.*
FROM (SELECT name, id, false FROM gobble.tenant
      UNION ALL
      SELECT name, tenant_id, false FROM gobble.login
      UNION ALL
      SELECT login, tenant_id, revoked_at IS NOT NULL OR coalesce(expires_at <= now(), false)
      FROM gobble.api_key) AS own (login, tenant_id, is_withdrawn)
JOIN pg_roles r ON r.rolname = own.login;

CREATE FUNCTION gobble.scram_verifier(password text) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'gobble_scram_verifier';

CREATE FUNCTION gobble.random_secret() RETURNS text
LANGUAGE sql
RETURN left(encode(sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())), 'hex'), 48);

-- A login with the tenant's rights, or else one that can only find its tables. The password is in
-- no statement, so it reaches no log.
CREATE FUNCTION gobble.add_login(tenant text, login text, password text, is_admin boolean)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L', login, gobble.scram_verifier(password));
    EXECUTE format('ALTER ROLE %I SET search_path = %I, public', login, tenant);
    IF is_admin THEN
        EXECUTE format('GRANT %I TO %I', tenant, login);
        RETURN;
    END IF;

    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', tenant, login);
    EXECUTE format('GRANT gobble_reader TO %I', login);
    IF gobble.is_private_catalog() THEN
        EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), login);
    END IF;
END $$;

CREATE FUNCTION gobble.allow_login(login text, is_allowed boolean) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER ROLE %I %s', login, CASE WHEN is_allowed THEN 'LOGIN' ELSE 'NOLOGIN' END);
END $$;

-- False if it still owns something, or has been granted something.
CREATE FUNCTION gobble.try_to_drop_role(role_name text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DROP ROLE %I', role_name);
    RETURN true;
EXCEPTION WHEN dependent_objects_still_exist OR object_in_use THEN
    RETURN false;
END $$;

-- Whether or not the role can be dropped, nobody can use it afterwards.
CREATE FUNCTION gobble.remove_login(tenant text, login text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET client_min_messages = error AS $$
BEGIN
    IF to_regrole(quote_ident(login)) IS NULL THEN
        RETURN;
    END IF;

    EXECUTE format('ALTER ROLE %I NOLOGIN PASSWORD NULL', login);
    EXECUTE format('REVOKE %I FROM %I', tenant, login);
    EXECUTE format('REVOKE ALL ON SCHEMA %I FROM %I', tenant, login);
    IF gobble.is_private_catalog() THEN
        EXECUTE format('REVOKE CONNECT ON DATABASE %I FROM %I', current_database(), login);
    END IF;
    PERFORM gobble.try_to_drop_role(login);
END $$;

-- Roles belong to the whole server, so the login is named TENANT.NAME. The password is shown once.
CREATE FUNCTION gobble.create_login(name text, OUT login text, OUT password text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most constant integer := 1000;
    owner_id bigint := gobble.calling_tenant();
    tenant text := (SELECT t.name FROM gobble.tenant t WHERE t.id = owner_id);
BEGIN
    login := tenant || '.' || name;
    IF name IS NULL OR name !~ '^[a-z][a-z0-9_-]*$' OR length(login) > 63 THEN
        PERFORM gobble.refuse('invalid_name',
            format('%s cannot name a login', to_json(left(name, 100))),
            format('Use up to %s lower-case letters, digits, _ and -, starting with a letter.',
                   62 - length(tenant)));
    END IF;
    IF (SELECT count(*) FROM gobble.login WHERE tenant_id = owner_id) >= most THEN
        PERFORM gobble.refuse('program_limit_exceeded',
            format('a tenant can have at most %s logins', most));
    END IF;

    password := gobble.random_secret();
    PERFORM gobble.add_login(tenant, login, password, false);
    INSERT INTO gobble.login (name, tenant_id) VALUES (login, owner_id);
    PERFORM gobble.audit(owner_id, 'create login', jsonb_build_object('login', login));
END $$;

CREATE FUNCTION gobble.withdraw_login(login text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner_id bigint := gobble.calling_tenant();
BEGIN
    DELETE FROM gobble.login l WHERE tenant_id = owner_id AND name = login;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('undefined_object',
            format('there is no login %s', to_json(left(login, 100))),
            'The view gobble.logins lists them.');
    END IF;

    DELETE FROM gobble.row_filter WHERE tenant_id = owner_id AND role_name = login;
    PERFORM gobble.run_despite(ARRAY[login],
        format('SELECT gobble.remove_login(%L, %L)', split_part(login, '.', 1), login));
    PERFORM gobble.audit(owner_id, 'drop login', jsonb_build_object('login', login));
END $$;

-- Runs with the tenant's rights, as only the tenant can revoke what it has granted.
CREATE FUNCTION gobble.drop_login(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    own record;
BEGIN
    SELECT * INTO own FROM gobble.logins WHERE name IN (login, split_part(login, '.', 2));
    IF FOUND THEN
        EXECUTE format('REVOKE ALL ON ALL TABLES IN SCHEMA %1$I FROM %2$I CASCADE; '
                       'REVOKE ALL ON ALL ROUTINES IN SCHEMA %1$I FROM %2$I CASCADE; '
                       'REVOKE ALL ON SCHEMA %1$I FROM %2$I CASCADE', own.tenant, own.login);
    END IF;
    PERFORM gobble.withdraw_login(coalesce(own.login, name));
END $$;

-- Runs a statement that withdraws some logins. Their sessions are ended first, and again for as
-- long as they come back to hold a lock in its way.
CREATE FUNCTION gobble.run_despite(logins text[], statement text) RETURNS void
LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
DECLARE
    attempts constant integer := 50;
BEGIN
    FOR attempt IN 1 .. attempts LOOP
        PERFORM pg_stat_clear_snapshot();
        PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE usename = ANY (logins) AND pid <> pg_backend_pid();

        BEGIN
            EXECUTE statement;
            RETURN;
        EXCEPTION WHEN lock_not_available OR internal_error THEN -- "tuple concurrently updated"
            IF attempt = attempts THEN
                RAISE;
            END IF;
        END;
    END LOOP;
END $$;

-- The keeper does this every second, for keys that expire, and for a session that began just
-- before its login was withdrawn.
CREATE FUNCTION gobble.end_lapsed_sessions() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_terminate_backend(a.pid)
    FROM pg_stat_get_activity(NULL) a
    LEFT JOIN pg_roles r ON r.oid = a.usesysid
    WHERE a.pid <> pg_backend_pid() AND a.usesysid IS NOT NULL
      AND CASE WHEN r.oid IS NULL THEN a.datid = (SELECT oid FROM pg_database
                                                  WHERE datname = current_database())
               WHEN NOT r.rolcanlogin OR r.rolvaliduntil <= now()
               THEN r.rolname LIKE 'gobble\_key\_%'
                    OR split_part(r.rolname, '.', 1) IN (SELECT name FROM gobble.tenant) END;
END $$;
