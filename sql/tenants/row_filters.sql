-- Row filters. PostgreSQL has no row-level security on foreign tables, so the wrapper applies them:
-- see src/postgres/access/row_filter.h.

CREATE TABLE gobble.row_filter (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset ON DELETE CASCADE,
    role_name text NOT NULL, -- or 'public'
    tenant_id bigint NOT NULL,
    predicate text NOT NULL, -- with every name qualified
    PRIMARY KEY (dataset_id, role_name)
);

CREATE VIEW gobble.row_filters WITH (security_invoker) AS
SELECT t.name AS tenant, d.name AS dataset, f.role_name AS role, f.predicate
FROM gobble.row_filter f
JOIN gobble.dataset d ON d.id = f.dataset_id
JOIN gobble.tenant t ON t.id = f.tenant_id;

-- Checks a predicate on a table, and writes it so that it means the same in every session.
CREATE FUNCTION gobble.canonical_predicate(relation regclass, predicate text) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'gobble_canonical_predicate';

-- Drops the table's statistics, which pg_stats and pg_class would show, and every saved plan for it.
CREATE FUNCTION gobble.reset_planning(relation regclass) RETURNS void
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'gobble_reset_planning';

CREATE FUNCTION gobble.own_table(dataset text) RETURNS regclass
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT gobble.table_name(gobble.own_dataset(dataset))::regclass
$$;

CREATE FUNCTION gobble.check_filtered_role(owner_id bigint, role_name text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF role_name = 'public' THEN
        RETURN;
    END IF;
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = role_name) THEN
        PERFORM gobble.refuse('undefined_object',
            format('there is no role %s', to_json(left(role_name, 100))),
            'The views gobble.logins and gobble.keys list the tenant''s logins.');
    END IF;
    PERFORM gobble.refuse('invalid_parameter_value',
        format('the role "%s" has the rights of the tenant, so no filter could hold it', role_name),
        'Filter a login from gobble.create_login, or that of a key with the scope read.')
    FROM gobble.tenant t
    WHERE t.id = owner_id AND pg_has_role(role_name, t.name, 'MEMBER');
END $$;

-- A predicate that does not parse fails every query of the role, so this need not trust it.
CREATE FUNCTION gobble.store_row_filter(dataset text, role text, canonical text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    owner_id bigint := gobble.lock_columns(target);
BEGIN
    DELETE FROM gobble.row_filter WHERE dataset_id = target AND role_name = role;
    IF canonical IS NOT NULL OR NOT FOUND THEN
        PERFORM gobble.check_filtered_role(owner_id, role);
    END IF;

    INSERT INTO gobble.row_filter SELECT target, role, owner_id, canonical WHERE canonical NOTNULL;
    PERFORM gobble.reset_planning(gobble.table_name(target)::regclass);
    PERFORM gobble.audit_dataset(target, 'set row filter',
                                 jsonb_build_object('role', role, 'predicate', canonical));
END $$;

-- NULL removes the filter. Parsing can run the tenant's code, so it has only the caller's rights.
CREATE FUNCTION gobble.set_row_filter(dataset text, role text, predicate text) RETURNS void
LANGUAGE sql
RETURN gobble.store_row_filter(dataset, role,
                               gobble.canonical_predicate(gobble.own_table(dataset), predicate));

-- For the wrapper. See sql/query/scan.sql.
CREATE FUNCTION gobble.scan_row_filters(target bigint)
RETURNS TABLE (tenant text, role_name text, predicate text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT t.name, f.role_name, f.predicate
    FROM gobble.row_filter f
    JOIN gobble.tenant t ON t.id = f.tenant_id
    WHERE f.dataset_id = target;
END;
