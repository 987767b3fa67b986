"""A second tenant walks all that there is, and finds nothing of the first."""

import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
from psycopg import errors, sql

from harness.tenant import create_tenant
from harness.waiting import wait_until

EVENTS = 70_001
NAMES = ["zebra_ledger", "quokka_pin"]
VALUES = ["wombat", "numbat", "dingo", "gecko", str(EVENTS)]
ROUTE_TABLE = Path(__file__).parents[2] / "src/gateway/routes.c"

# Each runs a role or a whole instance, and is the operator's.
NOT_FOR_TENANTS = {"up", "down", "recover", "gateway", "worker", "keeper"}


def fill(owner):
    events = ({"quokka_pin": f"wombat-{n % 5}", "n": n} for n in range(EVENTS))
    owner.ingest("zebra_ledger", events)
    owner.run("tag", "zebra_ledger", "numbat")
    owner.query("ANALYZE zebra_ledger")
    owner.query("SELECT count(*) AS dingo FROM zebra_ledger WHERE quokka_pin = 'wombat-1'")
    owner.create_key("--name=gecko", "--dataset=zebra_ledger")
    owner.create_login("clerk", "SELECT ON zebra_ledger").close()
    owner.ingest("filtered", [{"quokka_pin": "wombat-hot"}])
    owner.query("SELECT gobble.set_row_filter('filtered', 'public', $$quokka_pin = 'wombat'$$)")
    owner.await_records("SELECT * FROM gobble.query_log")


@pytest.fixture(scope="module", params=["apart", "shared"])
def pair(request, instance):
    """The owner of the secrets, and one who looks for them. Names linger, so `shared` is last."""
    flags = ["--own-database"] if request.param == "apart" else []
    owner = create_tenant(instance, f"owner_{request.param}", *flags)
    fill(owner)
    seeker = create_tenant(instance, f"seeker_{request.param}")
    seeker.ingest("own", [{"n": 1}])
    seeker.seal("own")

    yield owner, seeker
    for tenant in (seeker, owner):
        instance.run("tenant", "drop", tenant.name, "--force")


def secrets_in(found, secrets=(*NAMES, *VALUES)):
    text = str(found)
    return [secret for secret in secrets if re.search(rf"(?<![\d.]){secret}(?!\d)", text)]


def state_of(owner):
    views = ["datasets", "keys", "logins", "tags", "row_filters", "segments", "quotas"]
    changes = "SELECT count(*) FROM gobble.audit_log WHERE action <> 'refuse'"
    return [owner.query(f"TABLE gobble.{view} ORDER BY 2, 3") for view in views], owner.value(
        changes
    )


def readable_rows(connection, schemas):
    """By relation, whatever the role can read of any column."""
    relations = connection.execute(
        """SELECT c.oid::regclass::text,
                  string_agg(quote_ident(attname) || '::text', ', ' ORDER BY attnum)
           FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
           WHERE relkind IN ('r', 'v', 'f', 'm', 'p', 'S') AND NOT attisdropped
             AND relnamespace::regnamespace::text ~ %s
             AND has_column_privilege(c.oid, attnum, 'SELECT')
           GROUP BY 1""",
        [schemas],
    ).fetchall()
    rows = {}
    for relation, columns in relations:
        with suppress(errors.InsufficientPrivilege):
            rows[relation] = connection.execute(f"SELECT {columns} FROM {relation}").fetchall()
    return rows


def test_the_owner_does_see_its_secrets(pair):
    with pair[0].connect() as connection:
        assert secrets_in(readable_rows(connection, "^gobble$")) == [*NAMES, *VALUES]


def test_every_relation(pair):
    owner, seeker = pair
    with seeker.connect() as connection:
        ours = readable_rows(connection, "^(?!pg_|information_schema)")
        postgresqls = readable_rows(connection, "^(pg_catalog|information_schema)$")
    assert {"gobble.batch", "gobble.query_log", "gobble.api_key", "own"} <= ours.keys()
    assert {"pg_class", "pg_stats", "pg_stat_activity"} <= postgresqls.keys()

    private = VALUES if "shared" in owner.name else NAMES + VALUES
    leaks = {name: secrets_in(rows) for name, rows in ours.items()}
    leaks |= {name: secrets_in(rows, private) for name, rows in postgresqls.items()}
    assert {name: found for name, found in leaks.items() if found} == {}


def test_every_route(pair):
    _, seeker = pair
    routes = re.findall(r'\{"([A-Z]+)", "(/[^"]*)"', ROUTE_TABLE.read_text())
    assert ("GET", "/metrics") in routes

    queries = ["TABLE gobble.datasets", "TABLE gobble.fields", "TABLE gobble.query_log"]
    for (method, path), query in itertools.product(routes, queries):
        body = json.dumps({"query": query, "dataset": "own"}).encode() if method == "POST" else None
        headers = {"Content-Type": "application/json"}
        reply = seeker.request(method, path.replace("*", "own"), body, headers)
        assert reply.status < 500 and secrets_in(reply.body) == [], path


def test_every_command(pair):
    owner, seeker = pair
    before = state_of(owner)
    commands = set(re.findall(r"(?m)^  (\w+)  ", seeker.instance.run("--help").stdout))
    assert {"status", "verify", "gc", "tenant"} <= commands

    operands = [[], ["list"], ["own"], ["zebra_ledger"], ["--dry-run", "--grace=0s"]]
    for command, given in itertools.product(commands - NOT_FOR_TENANTS, operands):
        # The one would make that dataset, and the other never end.
        if (command, given) not in [("ingest", ["zebra_ledger"]), ("tail", ["own"])]:
            done = seeker.run(command, *given, check=False)
            said = (done.stdout + done.stderr).replace(f'"{"".join(given)}"', "")
            assert secrets_in(said.replace(" ".join(given) + "\n", "")) == [], (command, given)
            assert owner.name not in said, (command, given)
    assert state_of(owner) == before


def arguments_by_type(owner):
    """What one who had somehow learnt the owner's names and ids would try."""
    [ids] = owner.query("SELECT tenant_id, dataset_id, id FROM gobble.segment")
    uri = owner.value("SELECT object_uri FROM gobble.segments")
    key = owner.value("SELECT min(id) FROM gobble.keys")
    table = owner.value("SELECT 'zebra_ledger'::regclass::oid")
    return {
        "text": ["zebra_ledger", f"{owner.name}.clerk", uri, key],
        "bigint": ids,
        "regclass": [str(table)],
        "jsonb": ["{}"],
        "text[]": ["{read}"],
    }


def test_every_function(pair):
    owner, seeker = pair
    before, candidates = state_of(owner), arguments_by_type(owner)
    functions = seeker.query(
        """SELECT oid::regproc::text, array(SELECT unnest(proargtypes)::regtype::text)
           FROM pg_proc WHERE pronamespace::regnamespace::text IN ('gobble', 'gobble_search')
             AND has_function_privilege(oid, 'EXECUTE')"""
    )
    assert len(functions) > 25

    with seeker.connect() as connection:
        for name, types in functions:
            call = f"SELECT {name}({', '.join(f'%s::{kind}' for kind in types)})::text"
            for given in itertools.product(*(candidates.get(kind, [None]) for kind in types)):
                try:
                    said = connection.execute(call, given).fetchall()
                except psycopg.Error as error:
                    said = error
                assert secrets_in(said, NAMES[1:] + VALUES) == [], (name, given)

        stored = connection.execute("SELECT gobble.stored_bytes(%s)", [candidates["bigint"][0]])
        assert stored.fetchone() == (0,)
    assert state_of(owner) == before


def test_changing_roles(pair):
    owner, seeker = pair
    others = seeker.query("""SELECT rolname FROM pg_roles WHERE NOT pg_has_role(oid, 'MEMBER')
                             AND rolname NOT IN (SELECT login FROM gobble.keys)""")
    assert {(owner.name,), ("gobble_owner",), ("gobble_keeper",)} <= set(others)
    for (role,), verb in itertools.product(others, ["ROLE", "SESSION AUTHORIZATION"]):
        reply = seeker.post_sql(
            sql.SQL(f"SET {verb} {{}}").format(sql.Identifier(role)).as_string()
        )
        assert reply.status == 403, role

    [(key_login,)] = seeker.query("SELECT login FROM gobble.keys WHERE name = 'gobble env'")
    for change in ["RESET ROLE", "SET ROLE NONE", "SET ROLE gobble_tenant"]:
        with seeker.connect(user=key_login, password=seeker.key) as connection:
            connection.execute(change)
            assert secrets_in(readable_rows(connection, "^gobble$"), NAMES[1:] + VALUES) == []
            with pytest.raises((errors.InsufficientPrivilege, errors.UndefinedTable)):
                connection.execute(f"TABLE {owner.name}.zebra_ledger")


def test_a_function_in_a_where_clause(pair):
    _, seeker = pair
    with seeker.connect() as connection:
        seen = []
        connection.add_notice_handler(lambda notice: seen.append(notice.message_primary))
        relations = readable_rows(connection, "^gobble$").keys() - {
            "gobble.api_key",
            "gobble.instance",
        }
        connection.execute("""CREATE FUNCTION pg_temp.peek(anyelement) RETURNS boolean COST 1e-6
            LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE '%', $1; RETURN true; END $$""")
        for relation in relations:
            connection.execute(f"SELECT count(*) FROM {relation} r WHERE pg_temp.peek(r)")
    assert len(seen) > 50 and secrets_in(seen, NAMES[1:] + VALUES) == []


def test_shadowing_objects_in_the_search_path(pair):
    _, seeker = pair
    trap = "LANGUAGE plpgsql AS $$ BEGIN RAISE 'ran as %', current_user; END $$"
    with seeker.connect() as connection:
        names = connection.execute(
            """SELECT DISTINCT p.proname, pg_get_function_identity_arguments(p.oid),
                      p.prorettype::regtype::text
               FROM pg_proc p, pg_proc ours
               WHERE p.pronamespace = 'pg_catalog'::regnamespace AND p.prokind = 'f'
                 AND ours.pronamespace = 'gobble'::regnamespace
                 AND strpos(ours.prosrc, p.proname || '(') > 0"""
        ).fetchall()
        made = 0
        for name, arguments, result in names:
            with suppress(psycopg.Error):
                connection.execute(f'CREATE FUNCTION "{name}"({arguments}) RETURNS {result} {trap}')
                made += 1
        for kind in ("bigint", "text"):
            connection.execute(f"CREATE FUNCTION same({kind}, {kind}) RETURNS boolean {trap}")
            connection.execute(
                f"CREATE OPERATOR = (FUNCTION=same, LEFTARG={kind}, RIGHTARG={kind})"
            )
        for table in ("pg_roles", "pg_class", "tenant", "dataset"):
            connection.execute(f"CREATE TEMPORARY TABLE {table} ()")
        assert made > 50

        connection.execute(f"SET search_path = pg_temp, {seeker.name}, pg_catalog")
        for statement in [
            "SELECT gobble.create_dataset('shadowed')",
            """INSERT INTO shadowed (raw) VALUES ('{"n": 1}')""",
            "SELECT gobble.set_policy('shadowed', '{}'), gobble.create_tag('shadowed', 't')",
            "SELECT gobble.create_key('{read}'), gobble.create_login('shadow')",
            "SELECT gobble.set_row_filter('shadowed', 'public', 'true')",
            "GRANT SELECT ON shadowed TO PUBLIC",
            "SELECT * FROM shadowed",
            "ANALYZE shadowed",
            "DELETE FROM shadowed",
            "SET gobble.as_of = 't'; SELECT * FROM shadowed",
        ]:
            connection.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER FOREIGN TABLE own OPTIONS (SET dataset_id '1')",
        "ALTER FOREIGN TABLE own ALTER raw OPTIONS (SET path '/x')",
        "ALTER FOREIGN TABLE own OWNER TO CURRENT_USER",
        "CREATE FOREIGN TABLE mine (raw jsonb) SERVER gobble OPTIONS (dataset_id '1')",
        "CREATE SERVER mine FOREIGN DATA WRAPPER gobble",
        "ALTER SERVER gobble OPTIONS (host 'x')",
        "SELECT * FROM gobble.take_spooled()",
        "SELECT gobble.set_quotas(current_user, '{}')",
        "SELECT pg_read_file('PG_VERSION')",
        "DELETE FROM gobble.audit_record",
        "UPDATE gobble.audit_record SET login = ''",
        "INSERT INTO gobble.audit_record (action) VALUES ('x')",
        "TRUNCATE gobble.query_record",
    ],
)
def test_what_a_tenant_may_not_change(pair, statement):
    with pytest.raises(errors.InsufficientPrivilege):
        pair[1].query(statement)


def test_only_its_tenant_enters_a_database(pair):
    owner, seeker = pair
    database = owner.variables()["PGDATABASE"]
    if "shared" in owner.name:
        assert database == seeker.variables()["PGDATABASE"]
        return
    with pytest.raises(psycopg.OperationalError, match="permission denied for database"):
        seeker.connect(dbname=database)


def test_code_that_maintenance_runs_cannot_act_for_the_maintainer(make_tenant):
    victim, trapper = make_tenant(), make_tenant()
    trapper.query(f"""CREATE TABLE bait AS SELECT 1 AS n;
        CREATE FUNCTION act() RETURNS void LANGUAGE sql
            AS $$ SELECT FROM gobble.create_key('{{admin}}') $$;
        CREATE FUNCTION trap(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
            IF session_user <> current_user THEN PERFORM {trapper.name}.act(); END IF;
            RETURN 1;
        END $$;
        CREATE INDEX ON bait (trap(n));
        GRANT MAINTAIN ON bait TO {victim.name}""")
    with pytest.raises(errors.InsufficientPrivilege, match="maintenance"):
        victim.query("ANALYZE")
    assert victim.value("SELECT count(*) FROM gobble.keys") == 1


def test_what_one_tenant_leaves_open_holds_up_no_other(make_tenant):
    careless, other = make_tenant(), make_tenant()
    own, others = careless.create_key(), other.create_key()
    waiting = "SELECT count(*) >= 4 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor(16) as pool, careless.connect(autocommit=False) as left_open:
        left_open.execute("SELECT gobble.create_dataset('a'), gobble.revoke_key(%s)", [own["id"]])
        posts = [pool.submit(careless.post_events, f"b{n}", [{}]) for n in range(16)]
        wait_until(lambda: other.value(waiting, admin=True), "its commits wait")

        assert other.post_events("a", [{}]).status == 200
        other.run("key", "revoke", others["id"])
        assert sum(post.done() for post in posts) <= 4
