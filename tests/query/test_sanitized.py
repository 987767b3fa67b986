"""One pass from ingest to queries, with the roles, then the extension, under ASan and UBSan."""

from pathlib import Path

import pytest
from drawing import Drawer
from nasty import draw_events
from twins import Twins, create_twins

from harness.fleet import running_fleet
from harness.paths import SANITIZED_GOBBLE, TOOLS

DIGEST = "SELECT count(*), sum(hashtext(raw::text)) FROM logs"
RUNS = [("mixed", {}), ("mixed", {"distribute": "always"})]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    """Stopping it fails if any role's log holds a sanitizer's report."""
    made = make_module_instance(s3=True, start=False)
    made.program = SANITIZED_GOBBLE
    made.up()
    return made


@pytest.mark.parametrize("role", ["gateway", "keeper", "worker"])
def test_role_runs_the_sanitized_program(instance, role):
    assert SANITIZED_GOBBLE.samefile(f"/proc/{instance.pid(role)}/exe")


def test_events_come_back_the_same_once_sealed(instance):
    lines = instance.run("generate", "4000").stdout.splitlines()
    instance.ingest("logs", lines[:2000])
    assert instance.post_events("logs", lines[2000:]).json()["accepted"] == 2000
    sent = "SELECT count(*), sum(hashtext(line::jsonb::text)) FROM unnest(%s::text[]) line"
    wanted = instance.query(sent, [lines])
    assert instance.query(DIGEST) == wanted

    instance.seal("logs")
    assert instance.query(DIGEST) == wanted
    assert instance.post_sql(DIGEST).rows()[0]["count"] == 4000


def test_advice_is_found_applied_and_undone(instance):
    instance.ingest("studied", instance.run("generate", "20000").stdout)
    instance.query("SELECT gobble.set_policy('studied', %s)", ['{"block_rows": 2000}'])
    instance.seal("studied")
    queries = [
        "SELECT date_trunc('day', event_time), max(duration_ms) FROM studied GROUP BY 1",
        "SELECT message FROM studied WHERE service_name = 'billing' AND event_time > '2026-12-01Z'",
    ]
    with instance.connect() as connection:
        before = [sorted(connection.execute(query)) for query in queries * 20]

    ids = [str(row["id"]) for row in instance.report("advise", "studied")]
    for command in ("apply", "rollback"):
        instance.run(command, *ids)
        assert [sorted(instance.query(query)) for query in queries] == before[:2]
        assert ("Rollups" in instance.explain(queries[0])) == (command == "apply")


def test_drawn_queries_give_a_heap_tables_answers(instance):
    create_twins(instance, draw_events())
    drawer = Drawer("sanitized")
    with instance.connect() as connection, running_fleet(instance) as fleet:
        fleet.start("--advertise=127.0.0.1:0")
        for query in (drawer.query() for _ in range(60)):
            Twins(connection).check_drawn(query, RUNS)


def test_extension_runs_under_the_sanitizers(make_instance):
    """PostgreSQL leaks by design, and measures its stack by the addresses of variables."""
    build = SANITIZED_GOBBLE.parent
    environment = {
        "GOBBLE_EXTENSION_DIR": str(build),
        "LD_PRELOAD": str((TOOLS.parent / "lib/libasan.so").resolve()),
        "ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0",
    }
    instance = make_instance(environment=environment)
    create_twins(instance, draw_events())

    drawer = Drawer("extension")
    with instance.connect() as connection, running_fleet(instance) as fleet:
        fleet.start("--advertise=127.0.0.1:0")
        connection.execute("ANALYZE twin_mixed")
        mapped = Path(f"/proc/{connection.info.backend_pid}/maps").read_text()
        assert f"{build.name}/lib/gobble.so" in mapped

        for query in (drawer.query() for _ in range(60)):
            Twins(connection).check_drawn(query, RUNS)
            assert Twins(connection).nodes(query.sql)
