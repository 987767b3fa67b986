"""DuckDB takes a plan as a table."""

import duckdb

from harness.plans import counted, plan_of


def test_a_plan_can_be_scanned_many_times_and_joined(tenant, signer):
    where = "status_code >= 400"
    columns = ["trace_id", "host", "status_code"]
    query = """SELECT a.host, b.status_code, count(*)
               FROM errors a JOIN errors b USING (trace_id) WHERE a.status_code = 404
               GROUP BY 1, 2"""
    wanted = counted(tenant.query(f"WITH errors AS (SELECT * FROM logs WHERE {where}) {query}"))

    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.register(
            "errors", plan_of(tenant, "logs", columns, where, key=signer, presign=True)
        )
        for _ in range(2):
            assert counted(connection.sql(query).fetchall()) == wanted != {}
