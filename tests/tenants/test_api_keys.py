"""Keys and further logins: what each may do, and how soon that ends."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
from psycopg import errors

from harness.tenant import bearing
from harness.waiting import wait_until


def post(tenant, key, dataset):
    return tenant.post_events(dataset, [{"n": 1}], bearing(key)).status


def connect_with(tenant, key):
    return tenant.connect(user=f"gobble_key_{key['id']}", password=key["key"])


def has_ended(connection):
    try:
        connection.execute("SELECT 1")
    except psycopg.OperationalError:
        return True
    return False


@pytest.mark.parametrize(
    ("flags", "statuses"),
    [
        (["--scope=ingest"], [200, 200, 403, 403, 403, 403, 403]),
        (["--scope=read"], [403, 403, 200, 200, 403, 403, 200]),
        ([], [200, 200, 200, 200, 403, 403, 200]),
        (["--scope=Read, INGEST", "--dataset=a,later"], [200, 403, 200, 403, 403, 403, 200]),
        (["--scope=admin"], [200] * 7),
    ],
)
def test_scopes(tenant, flags, statuses):
    tenant.ingest("a", [{"n": 1}])
    key = tenant.create_key(*flags)["key"]
    tenant.ingest("b", [{"n": 1}])

    queries = ["TABLE a", "TABLE b", "DELETE FROM a", "SELECT gobble.create_key('{admin}')"]
    assert statuses == [
        post(tenant, key, "a"),
        post(tenant, key, "b"),
        *(tenant.sql_with(key, query).status for query in queries),
        tenant.request("GET", "/metrics", headers=bearing(key)).status,
    ]


def test_a_limited_key_reaches_no_other_dataset_by_any_route(tenant):
    key = tenant.create_key("--dataset=logs", "--dataset=ab")["key"]
    headers = bearing(key) | {"Content-Type": "application/json"}
    assert tenant.request("POST", "/v1/logs", b"{}", headers).status == 200
    assert tenant.request("POST", "/v1/traces", b"{}", headers).status == 403
    assert [post(tenant, key, name) for name in ("a", "abc", "ab")] == [403, 403, 200]
    assert tenant.sql_with(key, "SELECT n FROM ab").rows() == [{"n": 1}]


def test_a_key_is_shown_once_and_kept_nowhere(tenant):
    made = tenant.run("key", "create", "--name=for the shipper")
    key = made.stdout.strip()
    assert post(tenant, key, "a") == 200 and key not in made.stderr
    assert [row["name"] for row in tenant.report("key", "list")] == [
        "gobble env",
        "for the shipper",
    ]

    tenant.query("CHECKPOINT", admin=True)
    for path in filter(Path.is_file, tenant.folder.rglob("*")):
        with suppress(FileNotFoundError):  # the server is still at work
            assert key.encode() not in path.read_bytes(), path


@pytest.mark.parametrize("scope", ["ingest,read", "admin"])
def test_revoking_ends_requests_and_sessions(tenant, scope):
    key = tenant.create_key(f"--scope={scope}")
    assert post(tenant, key["key"], "a") == 200
    with connect_with(tenant, key) as session:
        session.execute("CREATE TEMPORARY TABLE mine ()")
        session.execute("BEGIN; ALTER ROLE CURRENT_USER PASSWORD 'a lock in the way'")
        tenant.run("key", "revoke", key["id"])
        wait_until(lambda: has_ended(session), "the session has ended")

    wait_until(lambda: post(tenant, key["key"], "a") == 401, "the key is refused")
    assert "revoked" in tenant.sql_with(key["key"], "SELECT 1").json()["error"]
    with pytest.raises(psycopg.OperationalError):
        connect_with(tenant, key)


def test_expiry_does_the_same(tenant):
    key = tenant.create_key("--expires=3s")
    with connect_with(tenant, key) as session:
        wait_until(lambda: has_ended(session), "the session has ended")
    wait_until(lambda: post(tenant, key["key"], "a") == 401, "the key is refused")
    assert tenant.report("key", "list")[-1]["state"] == "expired"
    with pytest.raises(psycopg.OperationalError):
        connect_with(tenant, key)


def test_a_lapsed_key_reads_nothing_even_with_no_keeper(instance, tenant):
    tenant.ingest("a", [{"n": 1}])
    key, keeper = tenant.create_key(), instance.pid("keeper")
    os.kill(keeper, signal.SIGSTOP)
    try:
        with connect_with(tenant, key) as session:
            tenant.query(f"ALTER ROLE {session.info.user} VALID UNTIL 'yesterday'", admin=True)
            with pytest.raises(errors.InsufficientPrivilege, match="withdrawn"):
                session.execute("TABLE a")
    finally:
        os.kill(keeper, signal.SIGCONT)


def test_revoking_the_kept_key_replaces_it(tenant):
    old = tenant.key
    tenant.run("key", "revoke", old)
    assert old not in tenant.run("env").stdout
    tenant.ingest("a", [{"n": 1}])
    assert post(tenant, old, "a") == 401


def test_a_key_is_only_its_tenants_to_revoke(tenant, make_tenant):
    key = tenant.create_key()
    assert "no such key" in make_tenant().run("key", "revoke", key["id"], check=False).stderr
    assert post(tenant, key["key"], "a") == 200


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--scope=write"], "one or more of ingest, read, presign and admin"),
        (["--scope=metrics"], "one or more of"),
        (["--scope=admin", "--dataset=a"], "cannot be limited"),
        (["--dataset=a/b"], "cannot name a dataset"),
        (["--expires=0s"], "more than zero"),
        (["--expires=soon"], "--expires"),
    ],
)
def test_bad_terms_are_refused(instance, flags, words):
    assert words in instance.run("key", "create", *flags, check=False).stderr


def test_a_login_has_what_it_is_granted_until_it_is_dropped(tenant):
    tenant.ingest("a", [{"n": 1}])
    tenant.ingest("b", [{"n": 1}])
    with tenant.create_login("ana", "SELECT, INSERT ON a") as ana:
        ana.execute("INSERT INTO a (n) VALUES (2)")
        assert ana.execute("SELECT sum(n) FROM a").fetchone() == (3,)
        for statement in ["TABLE b", "DELETE FROM a", "SELECT gobble.drop_dataset('a')"]:
            with pytest.raises(errors.InsufficientPrivilege):
                ana.execute(statement)

        tenant.query("SELECT gobble.drop_login('ana')")
        wait_until(lambda: has_ended(ana), "the session has ended")

    with tenant.create_login("ana") as again, pytest.raises(errors.InsufficientPrivilege):
        again.execute("TABLE a")


@pytest.mark.parametrize("name", ["", "a.b", 'a"b', "../x", "a\nb", "x" * 60])
def test_odd_names_of_logins_are_refused(instance, name):
    with pytest.raises(errors.InvalidName, match="cannot name a login"):
        instance.query("SELECT gobble.create_login(%s)", [name])
