-- Workers. One counts as alive while its lease lasts. No tenant can read this table.

CREATE TABLE gobble.worker (
    host text NOT NULL,
    port integer NOT NULL,
    secret text NOT NULL, -- which a backend must send with each task
    started_at timestamptz NOT NULL DEFAULT now(),
    lease_until timestamptz NOT NULL,
    PRIMARY KEY (host, port)
);

CREATE FUNCTION gobble.announce_worker(own_host text, own_port integer, own_secret text)
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO gobble.worker AS w (host, port, secret, lease_until)
    VALUES (own_host, own_port, own_secret, now() + interval '15 seconds')
    ON CONFLICT (host, port) DO UPDATE
    SET secret = excluded.secret, lease_until = excluded.lease_until,
        started_at = CASE WHEN w.secret = excluded.secret THEN w.started_at ELSE now() END
$$;

CREATE FUNCTION gobble.retire_worker(own_host text, own_port integer, own_secret text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    DELETE FROM gobble.worker WHERE (host, port, secret) = (own_host, own_port, own_secret)
$$;

-- Where the workers are, without their secrets, so that the gateway can tell whether any answers.
CREATE FUNCTION gobble.worker_addresses() RETURNS TABLE (host text, port integer)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT host, port FROM gobble.worker WHERE lease_until > now() ORDER BY lease_until DESC
$$;

