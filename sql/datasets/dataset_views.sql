-- A view of a dataset, for table browsers that list no foreign tables.
--
-- A view that a tenant makes by hand misses later columns, and keeps those that it has from
-- widening. This one follows the dataset. It runs with its reader's rights, so the dataset's grants
-- and row filters hold, and the planner sees through it.

-- NULL if it has none. No row records it: it is the owner's one view of that table.
CREATE FUNCTION gobble.view_of(target bigint) RETURNS regclass
LANGUAGE sql STABLE AS $$
    SELECT v.oid::regclass
    FROM pg_class t
    JOIN pg_depend d ON (d.refclassid, d.refobjid, d.classid)
                      = ('pg_class'::regclass, t.oid, 'pg_rewrite'::regclass)
    JOIN pg_rewrite r ON r.oid = d.objid
    JOIN pg_class v ON (v.oid, v.relowner, v.relnamespace) = (r.ev_class, t.relowner, t.relnamespace)
    WHERE t.oid = (SELECT to_regclass(gobble.table_name(target)))
    LIMIT 1
$$;

-- The view's rule, if nothing else is built on the view, so that it can be dropped and made again.
CREATE FUNCTION gobble.replaceable_view_rule(target bigint) RETURNS oid
LANGUAGE sql STABLE AS $$
    SELECT r.oid
    FROM pg_rewrite r
    JOIN pg_type t ON t.typrelid = r.ev_class
    WHERE r.ev_class = (SELECT gobble.view_of(target))
      AND NOT EXISTS (
          SELECT FROM pg_depend d
          WHERE (d.refclassid, d.refobjid) IN (('pg_class'::regclass, r.ev_class),
                                               ('pg_type'::regclass, t.oid),
                                               ('pg_type'::regclass, t.typarray))
            AND d.deptype = 'n' AND (d.classid, d.objid) <> ('pg_rewrite'::regclass, r.oid))
$$;

-- Makes the view, or gives it the table's new columns.
CREATE FUNCTION gobble.define_view(target bigint, view_name text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW %s WITH (security_invoker) AS TABLE %s',
                   view_name, gobble.table_name(target));
    EXECUTE format('GRANT SELECT ON %s TO PUBLIC', view_name);
END $$;

-- Runs ALTER FOREIGN TABLE, and has any view follow. A view's columns cannot change their types.
CREATE FUNCTION gobble.alter_table(target bigint, actions text, is_retyping boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    view_name text := gobble.view_of(target);
BEGIN
    IF view_name IS NOT NULL AND is_retyping THEN
        EXECUTE format('DROP VIEW %s', view_name);
    END IF;
    EXECUTE format('ALTER FOREIGN TABLE %s %s', gobble.table_name(target), actions);
    PERFORM gobble.define_view(target, view_name) WHERE view_name IS NOT NULL;
END $$;

-- A query locks the view before the table, so whoever changes them does too.
CREATE FUNCTION gobble.lock_view(target bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    view_name text := gobble.view_of(target);
BEGIN
    IF view_name IS NOT NULL THEN
        EXECUTE format('ALTER VIEW IF EXISTS %s OWNER TO gobble_owner', view_name);
    END IF;
END $$;

-- False if it has none.
CREATE FUNCTION gobble.remove_view(target bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    view_name text := gobble.view_of(target);
BEGIN
    IF view_name IS NOT NULL THEN
        EXECUTE format('DROP VIEW %s', view_name);
    END IF;
    RETURN view_name IS NOT NULL;
END $$;

CREATE FUNCTION gobble.create_view(dataset text, name text DEFAULT NULL) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
    owner_id bigint := gobble.lock_columns(target);
    chosen text := coalesce(name, dataset || '_view');
    view_name text;
BEGIN
    IF octet_length(chosen) NOT BETWEEN 1 AND 63 THEN
        PERFORM gobble.refuse('invalid_name',
            format('%s cannot name a view', to_json(left(chosen, 100))),
            'Give a name of 1 to 63 bytes as the second argument.');
    END IF;
    IF gobble.view_of(target) IS NOT NULL THEN
        PERFORM gobble.refuse('duplicate_table',
            format('dataset "%s" already has the view %s', dataset, gobble.view_of(target)));
    END IF;

    SELECT format('%I.%I', t.name, chosen) INTO view_name FROM gobble.tenant t WHERE id = owner_id;
    -- Fails if the name is taken, where replacing would take over another view.
    EXECUTE format('CREATE VIEW %s AS SELECT', view_name);
    PERFORM gobble.define_view(target, view_name);
    PERFORM gobble.audit_dataset(target, 'create view', jsonb_build_object('name', chosen));
END $$;

CREATE FUNCTION gobble.drop_view(dataset text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target bigint := gobble.own_dataset(dataset);
BEGIN
    PERFORM gobble.lock_columns(target);
    IF NOT gobble.remove_view(target) THEN
        PERFORM gobble.refuse('undefined_table', format('dataset "%s" has no view', dataset));
    END IF;
    PERFORM gobble.audit_dataset(target, 'drop view');
END $$;
