"""Who gets a plan and presigned URLs, and how long a plan's files stay. On MinIO."""

from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from planning import add_segments, create, numbers_of
from psycopg import errors

from harness.plans import plan_of, post_plan
from harness.tenant import Tenant, create_tenant
from harness.waiting import wait_until
from polygobble import GobbleError


@pytest.fixture(scope="module")
def tenant(make_module_instance):
    return Tenant(make_module_instance(s3=True), "main")


@pytest.fixture(scope="module")
def signer(tenant):
    return tenant.create_key("--scope=read,presign")["key"]


@pytest.fixture
def filled(tenant, dataset):
    create(tenant, dataset)
    tenant.ingest(dataset, [{"n": 1, "secret": "a"}, {"n": 2, "secret": "b"}])
    tenant.seal(dataset)
    tenant.ingest(dataset, [{"n": 3, "secret": "c"}])
    return dataset


def key_granted(tenant, grant, scopes="read"):
    """A key that reads nothing but what the grant gives, and its login."""
    key = tenant.create_key(f"--scope={scopes}", "--dataset=none")
    login = f"gobble_key_{key['id']}"
    tenant.query(f"GRANT {grant} TO {login}")
    return key["key"], login


def refusal(tenant, key, **members):
    reply = post_plan(tenant, key, **members)
    assert reply.status == 403
    return reply.json()["error"]


def test_presigned_urls_need_no_credentials(tenant, signer, filled):
    plan = plan_of(tenant, filled, ["n"], key=signer, presign=True, expires_in=120)
    assert numbers_of(plan) == [1, 2, 3]

    url = plan.document["files"][0]["url"]
    assert "X-Amz-Expires=120&" in url
    with pytest.raises(HTTPError, match="403"):
        urlopen(url.replace("Expires=120", "Expires=9999"))

    audited = (
        "SELECT detail ->> 'plan' FROM gobble.audit_log WHERE action = 'presign' AND dataset = %s"
    )
    assert tenant.value(audited, [filled]) == plan.document["id"]
    assert "url" not in plan_of(tenant, filled, key=signer).document["files"][0]


def test_a_reader_with_credentials_needs_no_urls(tenant, filled, minio, monkeypatch):
    for name, value in {**minio.environment(), "AWS_EC2_METADATA_DISABLED": "true"}.items():
        monkeypatch.setenv(name, value)
    plan = plan_of(tenant, filled, ["n"])
    assert plan.document["files"][0]["uri"].startswith("s3://")
    assert numbers_of(plan) == [1, 2, 3]

    plan.document["files"][0]["uri"] += ".gone"
    with pytest.raises(GobbleError, match=r"cannot read s3://.*\.gone: .*NoSuchKey"):
        plan.to_table()


def test_presigning_has_a_scope_of_its_own(tenant, filled):
    for key in (tenant.key, tenant.create_key("--scope=read")["key"]):
        assert "scope presign" in refusal(tenant, key, dataset=filled, presign=True)
    with pytest.raises(errors.InsufficientPrivilege, match="scope presign"):
        tenant.query("SELECT gobble.read_plan(%s, presign => true)", [filled])

    assert "needs read" in tenant.run("key", "create", "--scope=presign", check=False).stderr
    assert "scope read" in refusal(tenant, tenant.create_key("--scope=ingest")["key"])


def test_a_folder_has_no_urls(instance, logs):
    key = Tenant(instance, "main").create_key("--scope=read,presign")["key"]
    reply = post_plan(instance, key, dataset=logs, presign=True)
    assert reply.status == 400 and "only a store on S3" in reply.json()["error"]


def test_column_grants_hold(tenant, filled):
    key, _ = key_granted(tenant, f"SELECT (n) ON {filled}", "read,presign")
    plan = plan_of(tenant, filled, ["n"], "n > 1", key=key)
    assert "secret" not in str(plan.document)
    assert [batch.to_pydict() for batch in plan.pieces()[-1].batches()] == [{"n": [3]}]

    for members in (
        {},
        {"columns": ["secret"]},
        {"columns": ["/secret"]},
        {"columns": ["n"], "where": "secret = 'a'"},
        {"columns": ["n"], "where": "false AND raw ? 'secret'"},
        {"columns": ["n"], "where": f"{filled} IS NOT NULL"},
    ):
        assert "permission denied" in refusal(tenant, key, dataset=filled, **members)
    assert "every column" in refusal(tenant, key, dataset=filled, columns=["n"], presign=True)


def test_a_filtered_role_gets_no_plan(tenant, filled):
    key, login = key_granted(tenant, f"SELECT ON {filled}")
    plan = plan_of(tenant, filled, ["n"], key=key)
    tenant.query("SELECT gobble.set_row_filter(%s, %s, 'n = 1')", [filled, login])

    assert "row filter" in refusal(tenant, key, dataset=filled)
    assert list(plan.pieces()[-1].batches()) == []
    tenant.await_records("SELECT * FROM gobble.audit_log WHERE login = %s", [login])


def test_other_datasets_and_tenants_are_out_of_reach(tenant, filled):
    limited = tenant.create_key("--scope=read", "--dataset=none")["key"]
    assert "permission denied" in refusal(tenant, limited, dataset=filled, columns=[])

    other = create_tenant(tenant.instance, "other")
    for name in (filled, f"main.{filled}"):
        assert "no dataset" in post_plan(other, dataset=name).json()["error"]

    hot = plan_of(tenant, filled, ["n"]).document["hot"][0]["request"]
    other.ingest(filled, [{"n": 9}])
    with other.connect() as connection, pytest.raises(errors.InvalidParameterValue, match="none"):
        connection.execute("SELECT set_config('gobble.as_of', %s, false)", [hot["as_of"]])
        connection.execute(f"TABLE {filled}")
    assert other.query("TABLE gobble.plans") == []


def test_a_login_plans_in_sql_and_is_logged(tenant, filled):
    with tenant.create_login("analyst", f"SELECT ON {filled}") as connection:
        [(plan,)] = connection.execute("SELECT gobble.read_plan(%s, '{n}', 'n = 2')", [filled])
        with pytest.raises(errors.InsufficientPrivilege):
            connection.execute("SELECT gobble.release_plans(%s)", [filled])

    assert len(plan["files"]) == 1
    [entry] = tenant.await_records("SELECT * FROM gobble.query_log WHERE dataset = %s", [filled])
    assert entry["query"].startswith("read plan: SELECT n") and entry["status"] == "ok"
    tenant.query("SELECT gobble.drop_login('analyst')")


def stored_files(tenant, dataset):
    tenant.run("gc", "--grace=0s")
    query = "SELECT count(*) FROM gobble.segments WHERE dataset = %s AND state <> 'DELETED'"
    return tenant.value(query, [dataset])


EXPIRE = "UPDATE gobble.plan SET expires_at = now() WHERE id = '{id}'"
RELEASE = "SELECT gobble.release_plans('{dataset}', '{id}')"


@pytest.mark.parametrize("ending", [EXPIRE, RELEASE], ids=["expiry", "release"])
def test_files_are_held_until_the_plan_ends(tenant, signer, dataset, ending):
    create(tenant, dataset)
    add_segments(tenant, dataset, [1], [2], [3])
    tenant.ingest(dataset, [{"n": 4}])
    plan = plan_of(tenant, dataset, ["n"], "n > 1", key=signer, presign=True)
    assert tenant.value("SELECT files FROM gobble.plans WHERE dataset = %s", [dataset]) == 2

    tenant.run("compact", dataset)
    wait_until(lambda: stored_files(tenant, dataset) == 3, "the unplanned file is collected")
    assert numbers_of(plan) == [2, 3, 4]

    tenant.query(ending.format(**plan.document), admin=ending is EXPIRE)
    assert stored_files(tenant, dataset) == 1
    with pytest.raises(GobbleError, match="404"):
        plan.to_table()
    with pytest.raises(GobbleError, match="has expired"):
        list(plan.pieces()[-1].batches())


def test_files_are_held_before_the_plan_commits(tenant, dataset):
    create(tenant, dataset)
    add_segments(tenant, dataset, [1], [2])
    with tenant.connect(autocommit=False) as connection:
        connection.execute("SELECT gobble.read_plan(%s)", [dataset])
        holder = "SELECT backend_xmin IS NOT NULL FROM pg_stat_activity WHERE pid = %s"
        assert tenant.value(holder, [connection.info.backend_pid])

        connection.rollback()
        assert not tenant.value(holder, [connection.info.backend_pid])
        connection.execute("SELECT gobble.read_plan(%s)", [dataset])
        tenant.run("compact", dataset)
        assert stored_files(tenant, dataset) == 3
    assert stored_files(tenant, dataset) == 3

    tenant.query("SELECT gobble.drop_dataset(%s)", [dataset])
    assert tenant.query("SELECT * FROM gobble.plans WHERE dataset = %s", [dataset]) == []


@pytest.mark.parametrize("removal", ["purge", "retention"])
def test_a_piece_that_has_lost_events_is_refused(tenant, dataset, removal):
    create(tenant, dataset)
    tenant.ingest(dataset, [{"n": n, "ts": "2001-01-01"} for n in (1, 2)])
    plan = plan_of(tenant, dataset, ["n"])
    tenant.seal(dataset)
    tenant.query(f"DELETE FROM {dataset} WHERE n = 1")
    tenant.ingest(dataset, [{"n": 3}])
    spared = plan_of(tenant, dataset, ["n"], "event_time > '2002-01-01'")
    tenant.seal(dataset)
    assert numbers_of(plan) == [1, 2]

    if removal == "purge":
        tenant.run("purge", dataset)
    else:
        tenant.query("""SELECT gobble.set_policy(%s, '{"retention": "1 year"}')""", [dataset])
        wait_until(lambda: stored_files(tenant, dataset) == 1, "the old segment is collected")

    with pytest.raises(GobbleError, match="out of date"):
        plan.to_table()
    assert numbers_of(spared) == [3]


def test_one_login_cannot_take_all_the_plans(tenant, filled):
    key, _ = key_granted(tenant, f"SELECT ON {filled}")
    tenant.query(
        """INSERT INTO gobble.plan
           SELECT gen_random_uuid(), dataset_id, tenant_id, login, created_at, expires_at,
                  is_presigned, segment_ids, hot_ids, last_deletion, last_stamp
           FROM gobble.plan, generate_series(1, 998) WHERE id = %s""",
        [plan_of(tenant, filled, key=key).document["id"]],
        admin=True,
    )
    last = plan_of(tenant, filled, key=key).document["id"]
    assert "a login can have at most 1000" in post_plan(tenant, key, dataset=filled).json()["error"]
    assert post_plan(tenant, dataset=filled).status == 200

    tenant.query("SELECT gobble.release_plans(%s, %s)", [filled, last])
    assert post_plan(tenant, key, dataset=filled).status == 200
