-- API keys. The catalog keeps only their hashes.
--
-- A key that may read is also the password of a login of its own, with just that key's rights. So
-- the gateway runs a key's SQL in a real session without holding any tenant's secret.

CREATE TABLE gobble.api_key (
    id text PRIMARY KEY,
    sha256 bytea NOT NULL UNIQUE,
    -- NULL for an operator's key, which reads every tenant's metrics and does nothing else.
    tenant_id bigint REFERENCES gobble.tenant ON DELETE CASCADE,
    login text NOT NULL GENERATED ALWAYS AS ('gobble_key_' || id) STORED,
    name text,
    scopes text[] NOT NULL,
    datasets text[], -- NULL for all, those to come included
    created_at timestamptz NOT NULL DEFAULT now(),
    created_by text NOT NULL DEFAULT session_user,
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE INDEX api_key_by_tenant ON gobble.api_key (tenant_id);

CREATE VIEW gobble.keys WITH (security_invoker) AS
SELECT t.name AS tenant, k.id, k.name, k.scopes, k.datasets,
       CASE WHEN k.revoked_at IS NOT NULL THEN 'revoked'
            WHEN k.expires_at <= now() THEN 'expired'
            ELSE 'active' END AS state,
       k.login, k.created_at, k.created_by, k.expires_at, k.revoked_at
FROM gobble.api_key k
LEFT JOIN gobble.tenant t ON t.id = k.tenant_id;

CREATE FUNCTION gobble.check_key_terms(name text, scopes text[], datasets text[],
                                       expires_at timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT coalesce(cardinality(scopes) > 0 AND scopes <@ '{ingest, read, presign, admin}',
                    false) THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            'a key''s scopes are one or more of ingest, read, presign and admin');
    END IF;
    IF 'presign' = ANY (scopes) AND NOT scopes && '{read, admin}' THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'the scope presign needs read or admin');
    END IF;
    IF datasets IS NOT NULL AND 'admin' = ANY (scopes) THEN
        PERFORM gobble.refuse('invalid_parameter_value',
            'an admin key cannot be limited to some datasets', 'Give it ingest and read instead.');
    END IF;
    IF cardinality(datasets) NOT BETWEEN 1 AND 32 THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'a key names 1 to 32 datasets, or all');
    END IF;
    IF expires_at <= now() THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'the key would have expired already');
    END IF;
    IF length(name) > 200 THEN
        PERFORM gobble.refuse('invalid_parameter_value', 'a key''s name has up to 200 characters');
    END IF;
    PERFORM gobble.check_dataset_name(dataset) FROM unnest(datasets) AS dataset;
END $$;

-- The datasets that each key with the scope `read` reads. An admin key reads as the tenant.
CREATE VIEW gobble.key_reading AS
SELECT k.id AS key_id, k.login, d.id AS dataset_id
FROM gobble.api_key k
JOIN gobble.dataset d ON d.tenant_id = k.tenant_id AND coalesce(d.name = ANY (k.datasets), true)
WHERE 'read' = ANY (k.scopes) AND 'admin' <> ALL (k.scopes)
  AND k.revoked_at IS NULL AND d.dropped_at IS NULL;

CREATE FUNCTION gobble.set_reading(reading gobble.key_reading, is_granted boolean) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    -- A catalog that was restored without its roles still has the keys.
    IF to_regrole(reading.login) IS NOT NULL THEN
        EXECUTE format(CASE WHEN is_granted THEN 'GRANT SELECT ON %s TO %I'
                            ELSE 'REVOKE SELECT ON %s FROM %I' END,
                       gobble.table_name(reading.dataset_id), reading.login);
    END IF;
END $$;

CREATE FUNCTION gobble.add_key_login(new_key gobble.api_key, secret text) RETURNS void
LANGUAGE plpgsql SET datestyle = iso AS $$
DECLARE
    tenant text := (SELECT name FROM gobble.tenant WHERE id = new_key.tenant_id);
BEGIN
    PERFORM gobble.add_login(tenant, new_key.login, secret, 'admin' = ANY (new_key.scopes));
    EXECUTE format('ALTER ROLE %I VALID UNTIL %L', new_key.login,
                   coalesce(new_key.expires_at, 'infinity'));

    PERFORM gobble.set_reading(r, true) FROM gobble.key_reading r WHERE r.key_id = new_key.id;
    PERFORM gobble.allow_login(new_key.login, false) FROM gobble.tenant
    WHERE id = new_key.tenant_id AND suspended_at IS NOT NULL;
END $$;

-- For the administrator too. The key is shown this once.
CREATE FUNCTION gobble.issue_key(owner_id bigint, key_name text, key_scopes text[],
                                 key_datasets text[] DEFAULT NULL, expiry timestamptz DEFAULT NULL,
                                 OUT id text, OUT key text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most constant integer := 1000;
    new_key gobble.api_key;
BEGIN
    -- Taking turns with new datasets means that each key is granted each of them.
    PERFORM gobble.take_tenant_turn(owner_id);
    IF (SELECT count(*) FROM gobble.api_key
        WHERE tenant_id = owner_id AND revoked_at IS NULL) >= most THEN
        PERFORM gobble.refuse('program_limit_exceeded',
            format('a tenant can have at most %s keys', most), 'Revoke those that have expired.');
    END IF;

    id := left(gobble.random_secret(), 16);
    key := 'gbk_' || gobble.random_secret();
    INSERT INTO gobble.api_key (id, sha256, tenant_id, name, scopes, datasets, expires_at)
    VALUES (id, sha256(key::bytea), owner_id, key_name, key_scopes, key_datasets, expiry)
    RETURNING * INTO new_key;

    IF key_scopes && '{read, admin}' THEN
        PERFORM gobble.add_key_login(new_key, key);
    END IF;
    PERFORM gobble.audit(owner_id, 'create key',
                         to_jsonb(new_key) - '{sha256, tenant_id, created_at, created_by}'::text[]);
END $$;

CREATE FUNCTION gobble.create_key(scopes text[], datasets text[] DEFAULT NULL,
                                  expires_at timestamptz DEFAULT NULL, name text DEFAULT NULL,
                                  OUT id text, OUT key text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.check_key_terms(name, scopes, datasets, expires_at);
    SELECT * FROM gobble.issue_key(gobble.calling_tenant(), name, scopes, datasets, expires_at);
$$;

CREATE FUNCTION gobble.remove_key(key_id text) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.set_reading(r, false) FROM gobble.key_reading r WHERE r.key_id = remove_key.key_id;
    UPDATE gobble.api_key SET revoked_at = now() WHERE id = key_id;

    SELECT gobble.remove_login(t.name, k.login)
    FROM gobble.api_key k
    JOIN gobble.tenant t ON t.id = k.tenant_id
    WHERE k.id = key_id;
$$;

-- For the administrator too. It takes an id or the key itself. Doing it twice is harmless.
CREATE FUNCTION gobble.withdraw_key(owner_id bigint, given text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    old_key gobble.api_key;
BEGIN
    SELECT * INTO old_key FROM gobble.api_key
    WHERE (id = given OR sha256 = sha256(convert_to(given, 'UTF8')))
      AND tenant_id IS NOT DISTINCT FROM owner_id;
    IF NOT FOUND THEN
        PERFORM gobble.refuse('undefined_object', 'there is no such key',
            'Give an id from `gobble key list`, or from the view gobble.keys.');
    ELSIF old_key.revoked_at IS NOT NULL THEN
        RETURN;
    END IF;

    PERFORM gobble.run_despite(ARRAY[old_key.login],
                               format('SELECT gobble.remove_key(%L)', old_key.id));
    PERFORM gobble.audit(owner_id, 'revoke key', jsonb_build_object('id', old_key.id));
END $$;

CREATE FUNCTION gobble.revoke_key(id text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.withdraw_key(gobble.calling_tenant(), id)
$$;

-- For the administrator.
CREATE FUNCTION gobble.is_live_key(key_sha256 bytea) RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (SELECT FROM gobble.api_key WHERE sha256 = key_sha256 AND revoked_at IS NULL)
$$;

-- For the gateway. No row means that this catalog has never known the key. The datasets lie
-- between slashes.
CREATE FUNCTION gobble.authenticate(key_sha256 bytea)
RETURNS TABLE (tenant_id bigint, may_ingest boolean, may_read boolean, has_neighbours boolean,
               login text, role text, datasets text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    known gobble.api_key;
BEGIN
    SELECT * INTO known FROM gobble.api_key WHERE sha256 = key_sha256;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    IF known.revoked_at IS NOT NULL OR known.expires_at <= now() THEN
        PERFORM gobble.refuse_and_audit(known.tenant_id, known.login,
            'invalid_authorization_specification',
            CASE WHEN known.revoked_at IS NULL THEN 'the API key has expired'
                 ELSE 'the API key has been revoked' END,
            '`gobble key create` makes a new one.');
    END IF;
    PERFORM gobble.check_not_suspended(t, known.login) FROM gobble.tenant t
    WHERE t.id = known.tenant_id;

    RETURN QUERY
    SELECT known.tenant_id, known.scopes && '{ingest, admin}', known.scopes && '{read, admin}',
           gobble.is_private_catalog() OR EXISTS (SELECT FROM gobble.tenant OFFSET 1), known.login,
           (SELECT name FROM gobble.tenant WHERE id = known.tenant_id AND 'admin' = ANY (known.scopes)),
           '/' || array_to_string(known.datasets, '/') || '/';
END $$;
