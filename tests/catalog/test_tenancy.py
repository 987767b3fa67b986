"""What tenants and the roles may see and do in the catalog."""

import psycopg
import pytest
from psycopg import errors, sql

from harness.actions import apply, recommend
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def neighbour(instance):
    """A second tenant, beside a `main` that has hot and sealed events."""
    instance.query("SELECT gobble.create_tenant('neighbour', 'its password')", admin=True)
    for first in (0, 1000):
        instance.ingest("private", [{"secret": f"key-{first + n}"} for n in range(1000)])
        instance.seal("private")
    instance.run("compact", "private")
    instance.ingest("private", [{"secret": 2}])
    instance.query("DELETE FROM private WHERE secret = 'key-1'")
    instance.query("SELECT gobble.create_tag('private', 'kept'), gobble.create_login('clerk')")
    instance.query("SELECT gobble.set_row_filter('private', 'main.clerk', 'true')")
    instance.query("SELECT gobble.read_plan('private')")
    instance.query("SELECT raw FROM private WHERE secret = 'key-2'")
    wait_until(lambda: instance.query("TABLE gobble.workload"), "the queries are logged")
    recommend(instance, "private", {"block_rows": 9})
    apply(instance, "private", {"block_rows": 8}, "--future-only")
    with instance.connect(user="neighbour", password="its password") as connection:
        connection.execute("SELECT gobble.create_dataset('own')")
        yield connection


def test_a_tenant_reads_only_its_own_rows_of_every_relation(instance, neighbour):
    relations = neighbour.execute("""
        SELECT relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'v')
          AND attname IN ('tenant', 'tenant_id', 'dataset_id')
          AND has_table_privilege(c.oid, 'SELECT')""").fetchall()
    assert {"batch", "segment", "field", "datasets", "fields", "segments"} <= dict(relations).keys()

    [(tenant_id, dataset_id)] = neighbour.execute("SELECT tenant_id, id FROM gobble.dataset")
    own = {"tenant": "neighbour", "tenant_id": tenant_id, "dataset_id": dataset_id}
    for relation, column in relations:
        query = f"SELECT count(*) FROM gobble.{relation} WHERE {column} <> %s"
        assert neighbour.execute(query, [own[column]]).fetchone() == (0,), relation
        if (
            relation not in ("dataset_column", "damaged_batches", "problems", "action_pattern")
            and "kafka" not in relation
        ):
            assert instance.value(query, [own[column]]) > 0, relation

    assert neighbour.execute("SELECT dataset FROM gobble.datasets").fetchall() == [("own",)]


@pytest.mark.parametrize(
    "call",
    [
        "drop_dataset('private')",
        "set_policy('private', '{}')",
        "set_column('private', 'secret', 'text')",
        "request_seal('private')",
        "discard_damaged_batches('private')",
        "create_tag('private', 'mine')",
        "drop_tag('private', 'kept')",
        "manifest('private')",
    ],
)
def test_functions_do_not_find_the_datasets_of_others(neighbour, call):
    with pytest.raises(errors.UndefinedTable, match="there is no dataset"):
        neighbour.execute(f"SELECT gobble.{call}")


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT * FROM main.private",
        "SELECT * FROM gobble.api_key",
        "SELECT * FROM gobble.worker",
        "DELETE FROM gobble.batch",
        "UPDATE gobble.dataset SET tenant_id = 1",
        "ALTER FOREIGN TABLE own OPTIONS (SET dataset_id '1')",
        "DROP FOREIGN TABLE own",
        "CREATE FOREIGN TABLE mine () SERVER gobble OPTIONS (dataset_id '1')",
        "SELECT gobble.append_batch(1, '', '', 1, now(), now(), 1, now())",
        "SELECT gobble.create_tenant('third')",
    ],
)
def test_a_tenant_cannot_go_around_the_functions(neighbour, statement):
    with pytest.raises(errors.InsufficientPrivilege):
        neighbour.execute(statement)


def test_definer_functions_fix_their_path_and_none_is_public(instance):
    functions = instance.query(
        """SELECT proname, prosecdef, proconfig::text,
                  has_function_privilege('public', oid, 'EXECUTE')
           FROM pg_proc WHERE pronamespace = 'gobble'::regnamespace""",
        admin=True,
    )
    assert len(functions) > 40
    for name, is_definer, settings, is_public in functions:
        assert not is_public, name
        assert not is_definer or "search_path=pg_catalog, pg_temp" in settings, name


def test_the_roles_have_only_what_they_need(instance):
    grants = instance.query(
        """SELECT rolname, relname FROM pg_roles, pg_class c
           WHERE rolname IN ('gobble_gateway', 'gobble_keeper', 'gobble_worker')
             AND relnamespace = 'gobble'::regnamespace AND relkind IN ('r', 'v')
             AND has_table_privilege(rolname, c.oid, 'SELECT, INSERT, UPDATE, DELETE')""",
        admin=True,
    )
    assert grants == [("gobble_keeper", "batch")]
    assert instance.query("SELECT rolname FROM pg_roles WHERE rolsuper") == [("gobble_admin",)]


def test_a_key_is_kept_only_as_a_hash(instance):
    rows = instance.query("SELECT k::text FROM gobble.api_key k", admin=True)
    assert rows
    assert instance.key not in str(rows)


@pytest.mark.parametrize("name", ["", "a b", 'a"b', "../x", "a/b", "a\nb", "x" * 64, None])
def test_odd_names_are_refused_clearly(instance, name):
    with pytest.raises(errors.InvalidName, match="cannot name a dataset"):
        instance.query("SELECT gobble.create_dataset(%s)", [name])
    with pytest.raises(errors.InvalidName, match="cannot name a tenant"):
        instance.query("SELECT gobble.create_tenant(%s)", [name], admin=True)


def test_an_existing_role_is_not_taken_over_as_a_tenant(instance):
    instance.query("CREATE ROLE bystander", admin=True)
    with pytest.raises(errors.DuplicateObject):
        instance.query("SELECT gobble.create_tenant('bystander', 'x')", admin=True)


def test_a_dataset_does_not_replace_a_table(instance, dataset):
    with instance.connect() as connection:
        connection.execute(sql.SQL("CREATE TABLE {} ()").format(sql.Identifier(dataset)))
        with pytest.raises(psycopg.Error, match="exists and is not a dataset"):
            connection.execute("SELECT gobble.create_dataset(%s)", [dataset])
