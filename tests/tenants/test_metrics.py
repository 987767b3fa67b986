"""What an operator can see: /metrics, /livez, the roles' logs and `gobble status`."""

import json
import os
import signal

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.tenant import bearing, create_tenant
from harness.waiting import wait_until

ODD_FIELDS = ['a"b', "a'b", "a.b", "../a", "a/b", "a\nb", "a\\", '"} 1\ngobble_x{y="']


def scrape(instance, key=None):
    reply = instance.request("GET", "/metrics", headers=bearing(key) if key else None)
    assert reply.status == 200 and reply.headers["Content-Type"].startswith("text/plain")
    families = list(text_string_to_metric_families(reply.body.decode()))
    assert len({family.name for family in families}) == len(families)
    return [sample for family in families for sample in family.samples]


def figures(tenant):
    """Of its one dataset, by name and any further label."""
    return {
        " ".join(
            [sample.name.removeprefix("gobble_"), *list(sample.labels.values())[2:]]
        ): sample.value
        for sample in scrape(tenant)
    }


def test_the_figures_are_the_catalogs(tenant):
    tenant.ingest("a", [{"n": n, "text": "the same words"} for n in range(5000)])
    tenant.seal("a")
    tenant.ingest("a", [{"n": 0}] * 7)
    tenant.query("SELECT sum(n) FROM a")
    tenant.query("SELECT * FROM a WHERE n < 0")
    assert tenant.post_sql("SELECT 1 / n FROM a").status == 400
    wait_until(lambda: figures(tenant)["query_seconds_count"] == 3, "the queries are counted")

    found, [dataset] = figures(tenant), tenant.records("TABLE gobble.datasets")
    wanted = {
        "ingested_events_total": 5007,
        "hot_events": 7,
        "hot_bytes": dataset["hot_bytes"],
        "seal_queue_batches": 0,
        "segments": 1,
        "objects": 3,
        "parquet_bytes": dataset["bytes"],
        "segment_build_seconds_count": 1,
        "queries_total ok": 2,
        "queries_total failed": 1,
        "query_seconds_bucket +Inf": 3,
        "query_segments_skipped_total": 1,
    }
    assert {name: found[name] for name in wanted} == wanted
    assert found["compression_ratio"] > 2 and found["query_avoided_bytes_total"] > 0
    assert (
        found["ingested_bytes_total"] > found["hot_bytes"] and found["query_cpu_seconds_total"] > 0
    )

    [uri] = tenant.query("SELECT object_uri FROM gobble.segments")[0]
    with open(f"{os.path.dirname(uri)}/999-abcdef12.parquet", "w"):
        tenant.run("gc", "--grace=0s")
    assert figures(tenant)["orphans_total"] == 1


def test_each_key_sees_its_own(make_instance):
    def shown(key):
        return {(s.labels["tenant"], s.labels["dataset"]) for s in scrape(instance, key)}

    instance = make_instance()
    shop, bank = create_tenant(instance, "shop"), create_tenant(instance, "bank", "--own-database")
    for tenant, dataset in [(shop, "a"), (shop, "b.é-1"), (bank, "c")]:
        tenant.ingest(dataset, [{"n": 1}])

    assert instance.request("GET", "/metrics", headers={"Authorization": None}).status == 401
    assert shown(shop.key) == {("shop", "a"), ("shop", "b.é-1")}
    assert shown(bank.key) == {("bank", "c")}
    reader = shop.create_key("--dataset=a")
    assert shown(reader["key"]) == {("shop", "a")}
    shop.query("SELECT gobble.set_row_filter('a', %s, 'n = 2')", [f"gobble_key_{reader['id']}"])
    assert shown(reader["key"]) == set()

    [operator] = instance.report("key", "create", "--operator")
    assert shown(operator["key"]) == shown(shop.key) | shown(bank.key)
    assert shop.sql_with(operator["key"], "SELECT 1").status == 403
    assert instance.post_events("a", [{}], bearing(operator["key"])).status == 403
    assert operator["id"] not in instance.run("key", "list").stdout
    assert operator["id"] in instance.run("key", "list", "--operator").stdout

    instance.run("key", "revoke", "--operator", operator["id"])
    wait_until(lambda: shop.sql_with(operator["key"], "").status == 401, "it is revoked")


def test_odd_field_names_stay_text_everywhere(tenant):
    tenant.ingest("a", [dict.fromkeys(ODD_FIELDS, 1)])
    tenant.seal("a")
    for field in ODD_FIELDS:
        column = field.replace('"', '""')
        assert tenant.value(f'SELECT count(*) FROM a WHERE "{column}" = 1') == 1

    entries = f"SELECT predicates FROM gobble.query_log WHERE number >= {len(ODD_FIELDS)}"
    tenant.await_records(entries)
    tested = tenant.query(
        "SELECT predicates -> 0 ->> 'field' FROM gobble.query_log ORDER BY number"
    )
    assert [path for (path,) in tested] == ["/" + field.replace("/", "~1") for field in ODD_FIELDS]
    assert {sample.labels["dataset"] for sample in scrape(tenant)} == {"a"}
    for path in (tenant.folder / "store").rglob("*"):
        assert path.name.replace("-", "").replace(".", "").replace("_", "").isalnum()


@pytest.mark.parametrize("name", ['a"b', "a'b", "..", "a/b", "a\nb", "a b"])
def test_odd_dataset_names_are_refused_over_http(instance, name):
    assert instance.post_events(name, [{}]).status in (400, 404)


def test_the_roles_logs_can_be_ingested(instance, tenant):
    tenant.ingest("a", [{"n": 1}])
    tenant.seal("a")
    for role in ("supervisor", "gateway", "keeper", "worker"):
        lines = instance.log(role).splitlines()
        tenant.ingest(role, lines)
        first = json.loads(lines[0])
        query = f"SELECT count(*), min(event_time) = %s FROM {role} WHERE role = %s"
        assert tenant.query(query, [first["timestamp"], role]) == [(len(lines), True)]


def test_alive_but_not_healthy_and_status_says_why(make_instance):
    instance = make_instance()
    instance.ingest("a", [{"n": 1}])
    with instance.failpoints.armed("seal-claimed", "fail"):
        instance.run("seal", "a", check=False)
        said = instance.run("status").stderr
    assert "a: sealing fails" in said and "keeper's log" in said

    supervisor = instance.pid("supervisor")
    os.kill(supervisor, signal.SIGSTOP)
    try:
        os.kill(instance.pid("worker"), signal.SIGKILL)
        wait_until(lambda: not instance.is_healthy(), "it is unhealthy")
        assert instance.request("GET", "/livez", headers={"Authorization": None}).status == 200
        status = instance.run("status", check=False)
        assert status.returncode == 1 and "logs/worker.log" in status.stderr
    finally:
        os.kill(supervisor, signal.SIGCONT)
