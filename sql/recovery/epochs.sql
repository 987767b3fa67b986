-- Epochs. Every object's key carries the epoch of the catalog that wrote it. A catalog that finds
-- itself to be a copy, by a dump, a base backup or a promotion, takes a new one. It goes on reading
-- the objects that it inherited, but deletes none of them until it is told to adopt them.

CREATE FUNCTION gobble.database_file_id() RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'gobble_database_file_id';

-- Made of just the things that no copy keeps, and so the one place that stores OIDs.
CREATE FUNCTION gobble.present_home() RETURNS text
LANGUAGE sql AS $$
    SELECT gobble.database_file_id() || ' ' || 'gobble.instance'::regclass::oid::text
$$;

-- Passes over the ids that another catalog may have given out since this one last heard of it.
CREATE FUNCTION gobble.skip_event_ids(target bigint, known bigint DEFAULT 0) RETURNS void
LANGUAGE sql AS $$
    SELECT gobble.allocate_event_ids(target, known + (1::bigint << 40))
$$;

-- For the administrator too, after rolling a disk back, which nothing here can notice.
CREATE FUNCTION gobble.begin_epoch() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.instance
    SET inherited_epochs = inherited_epochs || adopted_epochs || epoch, adopted_epochs = '{}',
        epoch = overlay(epoch PLACING left(gen_random_uuid()::text, 8) FROM 1),
        home = gobble.present_home();

    SELECT gobble.skip_event_ids(id) FROM gobble.dataset WHERE dropped_at IS NULL;
    DELETE FROM gobble.worker; -- they may be the original's; ours will announce themselves again
$$;

CREATE FUNCTION gobble.notice_copy() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE gobble.instance SET home = gobble.present_home() WHERE home IS NULL;

    PERFORM FROM gobble.instance WHERE home <> gobble.present_home() FOR UPDATE;
    IF FOUND THEN
        PERFORM gobble.begin_epoch();
    END IF;
END $$;

CREATE FUNCTION gobble.adopt_epochs() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    UPDATE gobble.instance
    SET adopted_epochs = adopted_epochs || inherited_epochs, inherited_epochs = '{}'
$$;

-- What the keys of the dataset's new objects start with.
CREATE FUNCTION gobble.key_prefix(target bigint) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT format('tenant-%s/%s/dataset-%s/', d.tenant_id, i.epoch, d.id)
    FROM gobble.dataset d, gobble.instance i
    WHERE d.id = target
$$;

CREATE FUNCTION gobble.owns_object(key text) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT split_part(key, '/', 2) = ANY (adopted_epochs || epoch) FROM gobble.instance
$$;
