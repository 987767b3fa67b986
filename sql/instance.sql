-- The instance: its roles and the one row that describes it.
--
-- Throughout the catalog, tables have singular names and the views for users plural ones. Nothing
-- stored holds a transaction id or an OID, and no trigger acts on a row that a restore inserts.
-- A function is private to the owner unless privileges.sql grants it.

\echo Use "CREATE EXTENSION gobble" to load this file. \quit

-- Roles belong to the cluster, so the catalog of another database may have made them already.
DO $$
DECLARE
    role_name text;
BEGIN
    FOREACH role_name IN ARRAY
        '{gobble_owner, gobble_gateway, gobble_keeper, gobble_worker, gobble_tenant,
          gobble_reader}'::text[]
    LOOP
        IF to_regrole(role_name) IS NULL THEN
            EXECUTE format('CREATE ROLE %I NOLOGIN', role_name);
        END IF;
    END LOOP;
END $$;

-- Through the owner's functions, tenants make logins and end their sessions. It can alter no role
-- but those that it has made, and the tenants' own.
ALTER ROLE gobble_owner CREATEROLE;
GRANT pg_signal_backend TO gobble_owner;
GRANT gobble_reader TO gobble_owner WITH ADMIN true, INHERIT false, SET false;
GRANT pg_use_reserved_connections TO gobble_gateway, gobble_keeper, gobble_worker;

CREATE TABLE gobble.instance (
    is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
    -- Part of every object key, so that two catalogs never write the same object.
    epoch text NOT NULL DEFAULT left(gen_random_uuid()::text, 8),
    -- The rest about epochs is for sql/recovery/epochs.sql.
    home text,
    inherited_epochs text[] NOT NULL DEFAULT '{}',
    adopted_epochs text[] NOT NULL DEFAULT '{}',
    format_version integer NOT NULL DEFAULT 1,
    -- Where keepers must write. The catalog's keys are relative to it, so the store can move.
    store_url text NOT NULL,
    -- Rises whenever objects go whose events must not linger in the workers' caches.
    erasures bigint NOT NULL DEFAULT 0,
    swept_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Raises an error, from SQL as well as from PL/pgSQL.
CREATE FUNCTION gobble.refuse(condition text, message text, hint text DEFAULT NULL) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF hint IS NULL THEN
        RAISE USING ERRCODE = condition, MESSAGE = message;
    END IF;
    RAISE USING ERRCODE = condition, MESSAGE = message, HINT = hint;
END $$;

-- Makes the instance's row, or records that its store has moved. Returns the format version.
CREATE FUNCTION gobble.set_store(url text) RETURNS integer
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO gobble.instance (store_url) VALUES (rtrim(url, '/'))
    ON CONFLICT (is_only_row) DO UPDATE SET store_url = excluded.store_url;

    SELECT gobble.notice_copy();
    SELECT format_version FROM gobble.instance;
$$;

-- For the keeper, before any work. Events sealed to another store would be lost to every query.
CREATE FUNCTION gobble.check_store(url text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.refuse('invalid_parameter_value',
        format('the instance''s store is %s, not %s', store_url, url),
        'Give the keeper the same --store as `gobble up`.')
    FROM gobble.instance
    WHERE store_url <> rtrim(url, '/');

    SELECT gobble.notice_copy();
$$;

-- Makes a login that is a member of `member_of`, or gives such a login a new password.
CREATE FUNCTION gobble.set_login(login text, password text, member_of text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = login) THEN
        EXECUTE format('CREATE ROLE %I IN ROLE %I', login, member_of);
    ELSIF NOT EXISTS (SELECT FROM pg_auth_members
                      WHERE member = quote_ident(login)::regrole
                        AND roleid = quote_ident(member_of)::regrole) THEN
        PERFORM gobble.refuse('duplicate_object',
            format('the role "%s" already exists for another purpose', login),
            'Choose another name.');
    END IF;

    EXECUTE format('ALTER ROLE %I LOGIN PASSWORD %L', login, password);
END $$;

CREATE FUNCTION gobble.wake_keeper() RETURNS void
LANGUAGE sql AS $$
    SELECT pg_notify('gobble_keeper', '')
$$;

