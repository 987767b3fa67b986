import pytest


@pytest.fixture(scope="module")
def instance(make_module_instance):
    """`logs` has two sealed days and a hot one, up to 2026-12-25. `heap` is a plain copy."""
    made = make_module_instance()
    events = made.run("generate", "6000", "--days=3").stdout.splitlines()
    made.query("SELECT gobble.create_dataset('logs')")
    made.query("""SELECT gobble.set_policy('logs', '{"seal_after": "1 day"}')""")
    for day in ("22", "23", "24"):
        made.ingest("logs", [event for event in events if f'"2026-12-{day}T' in event])
        if day != "24":
            made.seal("logs")
    made.query("CREATE TABLE heap AS TABLE logs")
    return made
