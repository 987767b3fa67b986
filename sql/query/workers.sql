-- Workers. One counts as alive while its lease lasts. No tenant can read this table.

CREATE TABLE gobble.worker (
    host text NOT NULL,
    port integer NOT NULL,
    secret text NOT NULL, -- signs each task, and keys TLS
    uses_tls boolean NOT NULL,
    threads integer NOT NULL CHECK (threads > 0),
    cache_id bigint NOT NULL, -- decides which segments it is given
    started_at timestamptz NOT NULL DEFAULT now(),
    lease_until timestamptz NOT NULL,
    erasures bigint NOT NULL, -- the instance's count when the worker last cleaned its caches
    PRIMARY KEY (host, port)
);

-- Returns the instance's count of erasures. A worker that names no host is where it calls from.
CREATE FUNCTION gobble.announce_worker(own_host text, own_port integer, own_secret text,
                                       own_tls boolean, own_threads integer, own_cache_id bigint,
                                       own_erasures bigint) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO gobble.worker AS w (host, port, secret, uses_tls, threads, cache_id, lease_until,
                                    erasures)
    VALUES (coalesce(nullif(own_host, ''), host(inet_client_addr()), '127.0.0.1'), own_port,
            own_secret, own_tls, own_threads, own_cache_id, now() + interval '15 seconds',
            own_erasures)
    ON CONFLICT (host, port) DO UPDATE
    SET secret = excluded.secret, uses_tls = excluded.uses_tls, threads = excluded.threads,
        cache_id = excluded.cache_id, lease_until = excluded.lease_until,
        erasures = excluded.erasures,
        started_at = CASE WHEN w.secret = excluded.secret THEN w.started_at ELSE now() END;

    -- Its own earlier life, on another port, need not wait for its lease to lapse.
    DELETE FROM gobble.worker old USING gobble.worker own
    WHERE own.secret = own_secret AND old.cache_id = own.cache_id AND old.host = own.host
      AND old.started_at < own.started_at;

    SELECT erasures FROM gobble.instance;
$$;

CREATE FUNCTION gobble.retire_worker(own_secret text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    DELETE FROM gobble.worker WHERE secret = own_secret
$$;

-- Where the workers are, without their secrets, so that the gateway can tell whether any answers.
CREATE FUNCTION gobble.worker_addresses() RETURNS TABLE (host text, port integer)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT host, port FROM gobble.worker WHERE lease_until > now() ORDER BY lease_until DESC
$$;


CREATE FUNCTION gobble.cacheable_keys() RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT unnest(ARRAY[object_key, synopsis_key]) FROM gobble.segment WHERE state <> 'DELETED'
    UNION ALL
    SELECT object_key FROM gobble.filter_group
$$;

-- How many live workers have yet to clean their caches.
CREATE FUNCTION gobble.unclean_workers() RETURNS bigint
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT count(*) FROM gobble.worker w, gobble.instance i
    WHERE w.lease_until > now() AND w.erasures < i.erasures
$$;
