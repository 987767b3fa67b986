-- How far each file has been loaded into a dataset. It moves in the transaction of the batches.

CREATE TABLE gobble.file_position (
    dataset_id bigint NOT NULL REFERENCES gobble.dataset,
    path_sha256 bytea NOT NULL,
    tenant_id bigint NOT NULL,
    -- The length and XXH3 of the text that is loaded, once decompressed and decoded.
    length bigint NOT NULL,
    hash bigint NOT NULL,
    -- Random for each move, so that a loader knows its own commit from another's.
    stamp bigint NOT NULL,
    -- That the loader was told to decode from, if any. Another one gives another text.
    encoding text,
    PRIMARY KEY (dataset_id, path_sha256)
);

-- It waits for the last commit of a loader that was killed.
CREATE FUNCTION gobble.read_file_position(owner_id bigint, dataset_name text, path bytea)
RETURNS TABLE (length bigint, hash bigint, stamp bigint, encoding text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT p.length, p.hash, p.stamp, p.encoding
    FROM gobble.file_position p JOIN gobble.dataset d ON d.id = p.dataset_id
    WHERE d.tenant_id = owner_id AND d.name = dataset_name AND p.path_sha256 = sha256(path)
    FOR SHARE OF p
$$;

-- Moves the position if it has the old stamp, or none. Returns the stamp that it had.
CREATE FUNCTION gobble.move_file_position(target bigint, path bytea, old_stamp bigint,
                                          new_length bigint, new_hash bigint, new_stamp bigint,
                                          new_encoding text)
RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO gobble.file_position AS p
        (dataset_id, path_sha256, tenant_id, length, hash, stamp, encoding)
    VALUES (target, sha256(path), gobble.hold_dataset(target), new_length, new_hash, new_stamp,
            new_encoding)
    ON CONFLICT (dataset_id, path_sha256) DO UPDATE
    SET length = excluded.length, hash = excluded.hash, stamp = excluded.stamp,
        encoding = excluded.encoding
    WHERE p.stamp = old_stamp;

    IF FOUND THEN
        RETURN old_stamp;
    END IF;
    RETURN (SELECT stamp FROM gobble.file_position
            WHERE dataset_id = target AND path_sha256 = sha256(path));
END $$;
