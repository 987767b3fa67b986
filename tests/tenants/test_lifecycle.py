"""Creating, suspending and dropping tenants, in the shared database and in their own."""

import shutil
from contextlib import closing

import psycopg
import pytest

from harness.instance import run_program
from harness.tenant import Tenant, create_tenant
from harness.waiting import wait_until

KINDS = {"shared": [], "apart": ["--own-database"]}


@pytest.fixture(params=KINDS)
def tenant(request, make_tenant):
    made = make_tenant(*KINDS[request.param])
    made.ingest("logs", [{"n": 1}])
    made.seal("logs")
    return made


def objects_of(tenant):
    [listed] = tenant.report("tenant", "list")
    folder = tenant.folder / "store" / listed["namespace"]
    return lambda: [path for path in folder.rglob("*") if path.is_file()]


def test_all_works_for_a_tenant(tenant):
    assert tenant.post_events("logs", [{"n": 2}, {"n": 4}]).status == 200
    tenant.seal("logs")
    tenant.run("compact", "logs")
    tenant.query("DELETE FROM logs WHERE n = 2")
    tenant.run("purge", "logs")
    tenant.run("gc", "--grace=0s")

    assert tenant.post_sql("SELECT sum(n), current_user FROM logs").rows() == [
        {"sum": 5, "current_user": tenant.name}
    ]
    assert "Datasets: 1, segments: 1, sealed events: 2" in tenant.run("verify").stdout
    assert len([path for path in objects_of(tenant)() if path.suffix == ".parquet"]) == 1
    assert "already exists" in tenant.run("tenant", "create", tenant.name, check=False).stderr


def test_env_switches_the_commands_to_a_tenant(instance, tenant):
    def user(*flags):
        command = [instance.program, "sql", "SELECT current_user", *flags]
        return run_program(command, instance.environment | tenant.variables()).stdout.split()[-1]

    assert user() == tenant.name
    assert user("--tenant=main") == "main"


def test_a_suspended_tenant_is_shut_out_until_it_resumes(instance, tenant):
    key = tenant.create_key()["key"]
    with tenant.create_login("ana", "SELECT ON logs") as ana, closing(tenant.connect()) as own:
        password = ana.info.password
        own.execute("BEGIN; SELECT gobble.create_dataset('b'), gobble.set_default_policy('{}')")
        instance.run("tenant", "suspend", tenant.name)
        with pytest.raises(psycopg.OperationalError):
            ana.execute("SELECT pg_sleep(60)")

    refused = tenant.post_events("logs", [{"n": 2}])
    assert refused.status == 403 and "is suspended" in refused.json()["error"]
    assert "is suspended" in tenant.run("ingest", "logs", stdin="{}", check=False).stderr
    for command in (["search", "logs"], ["sql", "TABLE logs"], ["export", "logs"], ["status"]):
        assert f"gobble tenant resume {tenant.name}" in tenant.run(*command, check=False).stderr
    with pytest.raises(psycopg.OperationalError, match="not permitted to log in"):
        tenant.connect()
    with pytest.raises(psycopg.Error, match="suspended"):
        tenant.query(f"TABLE {tenant.name}.logs", admin=True)
    assert tenant.report("tenant", "list")[0]["state"] == "suspended"

    instance.run("tenant", "resume", tenant.name)
    assert tenant.sql_with(key, "SELECT n FROM logs").rows() == [{"n": 1}]
    tenant.connect(user=f"{tenant.name}.ana", password=password).close()


def test_a_drop_leaves_nothing(instance, tenant):
    def roles_and_databases():
        query = "SELECT (SELECT count(*) FROM pg_roles), (SELECT count(*) FROM pg_database)"
        return instance.query(query)[0]

    objects, old_key, (roles, databases) = objects_of(tenant), tenant.key, roles_and_databases()
    is_apart = tenant.variables()["PGDATABASE"] != "gobble"
    tenant.run("tag", "logs", "kept")
    tenant.create_key()
    tenant.set_quotas(ingest_rate=10)
    tenant.query("CREATE TABLE notes (); CREATE VIEW latest AS TABLE logs")
    assert "--force" in instance.run("tenant", "drop", tenant.name, check=False).stderr
    assert objects()

    with tenant.create_login("ana", "SELECT ON logs") as ana:
        ana.execute("BEGIN; TABLE logs")
        instance.run("tenant", "drop", tenant.name, "--force")
        ana.close()
    assert objects() == [] and list((tenant.folder / "secrets").glob(f"{tenant.name}.*")) == []
    assert roles_and_databases() == (roles - 2, databases - is_apart)
    wait_until(lambda: tenant.sql_with(old_key, "SELECT 1").status == 401, "its key is unknown")

    instance.run("tenant", "create", tenant.name)
    assert tenant.run(
        "sql", "--format=csv", "SELECT count(*) FROM gobble.datasets"
    ).stdout.endswith("\n0\n")


def test_a_default_policy_yields_to_a_datasets_own(make_tenant):
    tenant = make_tenant()
    tenant.query("""SELECT gobble.set_default_policy('{"block_rows": 7, "history": "1 day"}')""")
    tenant.ingest("logs", [{"n": n} for n in range(20)])
    tenant.query("""SELECT gobble.set_policy('logs', '{"history": "2 days"}')""")
    tenant.seal("logs")
    assert tenant.value("SELECT block_count FROM gobble.segments") == 3
    assert tenant.value("SELECT policy ->> 'history' FROM gobble.datasets") == "2 days"
    with pytest.raises(psycopg.Error, match="has no default"):
        tenant.query("""SELECT gobble.set_default_policy('{"cluster_by": "n"}')""")


@pytest.mark.parametrize(
    "name", ["", "A", "a.b", 'a"b', "a'b", "..", "../x", "a/b", "a\nb", "public", "gobble_admin"]
)
@pytest.mark.parametrize("kind", KINDS)
def test_odd_names_are_refused_before_any_file_is_made(instance, name, kind):
    before = sorted((instance.folder / "secrets").iterdir())
    done = instance.run("tenant", "create", name, *KINDS[kind], check=False)
    assert "cannot name a tenant" in done.stderr
    assert instance.run("sql", "SELECT 1", "--tenant", name, check=False).returncode != 0
    assert sorted((instance.folder / "secrets").iterdir()) == before


def test_an_interrupted_creation_can_be_finished_or_dropped(instance):
    for name in ("finished", "given-up"):
        instance.failpoints.arm("tenant.moved_in", "kill")
        assert (
            instance.run("tenant", "create", name, "--own-database", check=False).returncode == -9
        )
        instance.failpoints.disarm_all()

    create_tenant(instance, "finished").ingest("logs", [{"n": 1}])
    instance.run("tenant", "drop", "given-up")


def test_restart_and_recovery_keep_each_tenant_in_its_place(make_instance):
    original = make_instance()
    create_tenant(original, "unused")
    for kind, flags in KINDS.items():
        create_tenant(original, kind, *flags).ingest("logs", [{"kind": kind}])
    original.down()
    original.up()
    for kind in KINDS:
        Tenant(original, kind).seal("logs")
    original.down()

    heir = make_instance(start=False)
    shutil.copytree(original.folder / "store", heir.folder.parent / "store")
    flags = [*heir.flags, f"--store={heir.folder.parent / 'store'}"]
    assert heir.run("recover", *flags).stdout.count("Recovered") == 2
    for kind in KINDS:
        tenant = Tenant(heir, kind)
        tenant.ingest("logs", [{"kind": "new"}])
        tenant.seal("logs")
        assert tenant.query("SELECT kind FROM logs ORDER BY event_id") == [(kind,), ("new",)]
        assert (tenant.variables()["PGDATABASE"] == "gobble") == (kind == "shared")

    assert heir.run("recover", *flags).stdout.count("alone") == 2
    heir.run("gc", "--adopt", "--grace=0s")
    assert "Datasets: 2, segments: 4" in heir.run("verify").stdout


def test_analyze_leaves_a_true_count_only_while_a_tenant_is_alone(make_instance):
    instance = make_instance()
    instance.ingest("logs", [{"n": 1}] * 123)
    count = "SELECT reltuples FROM pg_class WHERE relname = 'logs'"
    instance.query("ANALYZE logs")
    assert instance.value(count) == 123

    newcomer = create_tenant(instance, "newcomer")
    assert newcomer.value(count) == -1
    instance.query("ANALYZE logs")
    assert newcomer.value(count) == 30_000
