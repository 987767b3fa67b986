"""The catalog survives pg_dump and a restore."""

from harness.instance import run_program
from harness.paths import TOOLS


def test_a_restored_catalog_is_the_same_and_reuses_no_id(make_instance):
    instance = make_instance()
    instance.ingest("logs", [{"n": 1}, {"n": "misfit"}])
    instance.seal("logs")
    instance.ingest("logs", [{"n": 3}])
    instance.query("SELECT gobble.create_tag('logs', 'whole')")
    instance.query("DELETE FROM logs WHERE n = 1")

    environment = instance.environment | instance.variables(admin=True)
    dump = run_program([TOOLS / "pg_dump"], environment).stdout
    instance.query("CREATE DATABASE restored", admin=True)
    instance.psql("-d", "restored", stdin=dump, admin=True)

    with instance.connect(dbname="restored") as copy:
        for relation in ("datasets", "fields", "segments", "batch", "deletion", "tag"):
            query = f"SELECT * FROM gobble.{relation}"
            assert copy.execute(query).fetchall() == instance.query(query) != []

        copy.execute("INSERT INTO logs (n) VALUES (4)")
        copy.execute("SELECT gobble.create_dataset('more')")
        assert copy.execute("SELECT max(first_event_id) FROM gobble.batch").fetchone() == (4,)
