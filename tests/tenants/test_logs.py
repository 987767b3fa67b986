"""The query log and the audit log."""

import os
import signal

import psycopg
import pytest

from harness.tenant import bearing
from harness.waiting import wait_until


def logged(tenant, count):
    query = "SELECT * FROM gobble.query_log WHERE (SELECT count(*) FROM gobble.query_log) >= %s"
    return tenant.await_records(f"{query} ORDER BY number", [count])


def load(tenant):
    """Three segments of a day each, in blocks of 64."""
    tenant.query("""SELECT gobble.set_default_policy('{"block_rows": 64}')""")
    for day in range(3):
        events = [
            {"ts": f"2026-01-0{day + 1}T00:00:00Z", "id": f"{n * 104729:x}-{day}", "day": f"d{day}"}
            for n in range(2000)
        ]
        tenant.ingest("a", events)
        tenant.seal("a")


def test_an_entry_agrees_with_explain(tenant):
    load(tenant)
    query = "SELECT day FROM a WHERE id = '19919-2' AND event_time > '2026-01-02' ORDER BY ts"
    tenant.query(query)
    explained = tenant.explain(query)
    cold, warm = logged(tenant, 2)

    assert cold["query"] == "SELECT day FROM a WHERE id = $1 AND event_time > $2 ORDER BY ts"
    assert (cold["dataset"], cold["login"], cold["status"]) == ("a", tenant.name, "ok")
    assert {(p["field"], p["operator"]) for p in cold["predicates"]} == {
        ("/id", "="),
        ("@event_time", ">"),
    }
    assert set(cold["columns_decoded"]) == {"/id", "/day", "/ts", "@event_time"}
    assert cold["rows"] == 1 and min(cold["planning_ms"], cold["execution_ms"], cold["cpu_ms"]) > 0
    assert cold["cache_misses"] > 0 == warm["cache_misses"] and warm["cache_hits"] > 0

    assert [warm[f"segments_{stage}"] for stage in ("total", "after_time", "opened")] == [3, 1, 1]
    for label in ["Row Groups Total", "Row Groups Opened", "Bytes Read", "Logical Bytes"]:
        assert warm[label.lower().replace(" ", "_")] == explained[label]
    removed = sum(effect["row_groups_removed"] for effect in warm["synopses"].values())
    assert removed == warm["row_groups_total"] - warm["row_groups_opened"] > 25


def test_a_summary_gets_the_credit_for_a_segment(tenant):
    load(tenant)
    tenant.query("SELECT id, count(*) FROM a WHERE day = 'd1' GROUP BY 1")
    [entry] = logged(tenant, 1)
    assert (entry["segments_after_partition"], entry["segments_after_synopsis"]) == (3, 1)
    assert entry["synopses"]["dictionary"]["segments_removed"] == 2
    assert entry["group_by"] == ["/id"]


def test_no_value_is_kept_and_like_queries_read_alike(tenant):
    tenant.ingest("a", [{"n": 1, "s": "x"}])
    with tenant.connect() as connection:
        for values in ["1", "1.5,2e3,\n 0x1F", "%s"]:
            for text in ["'secret'", "$q$secret$q$", r"E'secret\n'", "U&'secret'"]:
                query = f"SELECT n /* secret */ FROM  a WHERE n IN ({values}) AND s = {text}"
                connection.execute(query, [1] if values == "%s" else None)
        connection.execute(f"SELECT 'secret'; {query.replace('%s', '1')}; SELECT 'secret'")
    assert {entry["query"] for entry in logged(tenant, 13)} == {
        "SELECT n FROM a WHERE n IN ($1) AND s = $2"
    }


def test_failed_canceled_and_rolled_back_queries(instance, tenant):
    tenant.ingest("a", [{"n": 0}])
    with tenant.connect() as connection:
        connection.execute("BEGIN READ ONLY; TABLE a; ROLLBACK; EXPLAIN TABLE a")
        for query in [
            "SELECT 1 / n FROM a",
            "SET statement_timeout = 200; SELECT pg_sleep(60) FROM a",
        ]:
            with pytest.raises(psycopg.Error):
                connection.execute(query)
        with pytest.raises(psycopg.OperationalError):
            connection.execute("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60) FROM a")

    assert [(entry["status"], entry["sqlstate"]) for entry in logged(tenant, 4)] == [
        ("ok", None),
        ("failed", "22012"),
        ("canceled", "57014"),
        ("canceled", None),
    ]


def test_the_log_is_bounded(tenant):
    tenant.query("SELECT gobble.create_dataset('a')")
    last = "SELECT min(number), max(number) FROM gobble.query_log HAVING max(number) = %s"
    for done in range(3500, 10_501, 3500):
        tenant.query("DO $$ BEGIN FOR i IN 1..3500 LOOP PERFORM FROM a LIMIT 0; END LOOP; END $$")
        [kept] = tenant.await_records(last, [done])
    assert kept == {"min": 501, "max": 10_500}


def test_a_flood_costs_only_its_own_entries(instance, tenant, make_tenant):
    other, keeper = make_tenant(), instance.pid("keeper")
    for each in (tenant, other):
        each.ingest("a", [{"n": 1}])

    os.kill(keeper, signal.SIGSTOP)
    try:
        tenant.query("DO $$ BEGIN FOR i IN 1..20000 LOOP PERFORM FROM a LIMIT 0; END LOOP; END $$")
        other.query("TABLE a")
    finally:
        os.kill(keeper, signal.SIGCONT)
    assert logged(other, 1)[0]["rows"] == 1
    wait_until(lambda: "have missed" in instance.log("keeper"), "the loss is reported")


def test_a_guests_text_is_not_shown_to_its_host(tenant, make_tenant):
    guest = make_tenant()
    tenant.ingest("a", [{"n": 1}])
    tenant.query(f"GRANT USAGE ON SCHEMA {tenant.name} TO {guest.name}")
    tenant.query(f"GRANT SELECT ON a TO {guest.name}")
    guest.query(f"SELECT n AS private FROM {tenant.name}.a")
    [entry] = logged(tenant, 1)
    assert (entry["login"], entry["query"], entry["rows"]) == (guest.name, None, 1)


def test_changes_are_audited_with_who_made_them(tenant):
    key = tenant.create_key("--scope=admin")
    for statement in [
        "SELECT gobble.create_dataset('a')",
        """SELECT gobble.set_policy('a', '{"retention": "1 year"}')""",
        "SELECT gobble.set_column('a', 'n', 'bigint')",
        "INSERT INTO a (n) VALUES (1), (2)",
        "INSERT INTO a (n) VALUES (3)",
        "DELETE FROM a WHERE n > 1",
        "SELECT gobble.create_login('ana')",
        f'GRANT SELECT (n) ON a TO "{tenant.name}.ana"',
        f"SELECT gobble.set_row_filter('a', '{tenant.name}.ana', 'n > 0')",
        f'REVOKE ALL ON a FROM "{tenant.name}.ana"',
        "SELECT gobble.drop_dataset('a')",
    ]:
        assert tenant.sql_with(key["key"], statement).status == 200
    tenant.query("BEGIN; SELECT gobble.create_dataset('never'); ROLLBACK")

    query = "SELECT action, detail FROM gobble.audit_log WHERE login LIKE %s ORDER BY id"
    done = tenant.query(query, [f"%{key['id']}"])
    assert ", ".join(action for action, _ in done) == (
        "create dataset, set policy, set column, insert, delete, create login, grant, "
        "set row filter, revoke, drop dataset"
    )
    assert dict(done)["delete"]["events"] == 2
    assert dict(done)["grant"]["privileges"] == [
        {"role": f'"{tenant.name}.ana"', "column": "n", "privilege": "SELECT"}
    ]
    whole = str(tenant.query("TABLE gobble.audit_log"))
    assert key["id"] in whole and key["key"] not in whole and "never" not in whole


def test_refusals_are_audited_and_like_ones_share_a_row(tenant):
    tenant.ingest("a", [{"n": 1}])
    key = tenant.create_key("--scope=read", "--dataset=b")
    for _ in range(5):
        assert tenant.post_events("a", [{}], bearing(key["key"])).status == 403
    assert tenant.sql_with(key["key"], "TABLE a").status == 403
    assert tenant.post_events("a", [{}], bearing("wrong")).status == 401

    refusals = "SELECT detail ->> 'reason', times FROM gobble.audit_log WHERE action = 'refuse'"
    tenant.await_records(f"{refusals} AND detail::text LIKE '%%permission%%'")
    assert sorted(tenant.query(refusals)) == [
        ("permission denied for the dataset a", 1),
        ("the API key lacks the scope ingest", 5),
    ]
    assert "lacks the scope ingest" in tenant.run("status").stderr
