"""Dumps and base backups give the same answers, and a copy spares the original's objects."""

import psycopg
import pytest
from sample import answers, base_backup, copy_secrets, events, fill, restore, tool
from standby import running_standby

from harness.waiting import wait_until


def by_dump(original, copy):
    roles, dump = tool(original, "pg_dumpall", "--roles-only"), tool(original, "pg_dump")
    copy.up()
    copy.psql("-vON_ERROR_STOP=0", stdin=roles, admin=True)
    restore(copy, dump)


def by_base_backup(original, copy):
    base_backup(original, copy.folder / "postgres/data")
    copy.up()


@pytest.mark.parametrize("way", [by_dump, by_base_backup])
def test_a_copy_answers_alike_and_deletes_nothing_until_it_adopts(
    original, objects, make_heir, way
):
    original.ingest("logs", events(120, 5))
    original.run("tag", "logs", "later")
    original.ingest("logs", events(125, 5))
    copy = make_heir()
    copy_secrets(original, copy)
    way(original, copy)
    assert answers(copy) == answers(original)

    original.ingest("logs", events(130, 1))
    original.seal("logs")
    wanted, epoch = answers(original), original.value("SELECT epoch FROM gobble.instance")
    theirs = {key for key in objects.list_keys() if f"/{epoch}/" in key}
    old_key = {"Authorization": f"Bearer {original.key}"}
    assert copy.post_events("logs", events(130, 1), old_key).status == 200
    ids = [each.value("SELECT event_id FROM logs WHERE n = 130") for each in (original, copy)]
    assert ids[0] < ids[1]

    for tag in ("early", "later"):
        copy.run("tag", "logs", tag, "--drop")
    assert "gc --adopt" in copy.run("purge", "logs").stdout
    copy.run("compact", "logs")
    copy.run("gc", "--grace=0s")
    assert theirs <= objects.list_keys() and answers(original) == wanted

    original.down()
    assert "does not know: " in copy.run("gc", "--adopt", check=False).stderr
    assert copy.report("gc", "--grace=0s", "--adopt", "--dry-run")
    assert not copy.report("gc", "--grace=0s") and theirs <= objects.list_keys()
    copy.run("gc", "--grace=0s", "--adopt", "--force")
    assert not theirs & objects.list_keys()
    assert copy.value("SELECT count(*) FROM logs") == 128
    copy.run("verify")


def test_restarts_keep_the_epoch(make_instance):
    instance = make_instance()
    epoch = instance.value("SELECT epoch FROM gobble.instance")
    instance.kill_everything()
    instance.up()
    assert instance.value("SELECT epoch FROM gobble.instance") == epoch

    instance.query("SELECT gobble.begin_epoch()", admin=True)
    assert instance.value("SELECT inherited_epochs FROM gobble.instance", admin=True) == [epoch]


def test_queries_run_on_a_standby_and_keep_their_objects(make_instance):
    primary = make_instance()
    fill(primary)
    primary.run("tag", "logs", "early", "--drop")
    primary.ingest("logs", events(120, 5))
    query = "SELECT raw FROM logs ORDER BY event_id"
    wanted = primary.query(query)

    with running_standby(primary) as port, primary.connect(port=port) as standby:
        assert standby.execute("SELECT pg_is_in_recovery()").fetchone() == (True,)
        with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
            standby.execute("DELETE FROM logs")

        standby.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        standby.execute("SELECT 1")
        feedback = "SELECT backend_xmin IS NOT NULL FROM pg_stat_replication"
        wait_until(lambda: primary.query(feedback, admin=True) == [(True,)], "feedback has come")
        primary.run("compact", "logs")
        assert "compaction" not in primary.run("gc", "--grace=0s").stdout
        assert standby.execute(query).fetchall() == wanted

        standby.execute("COMMIT")
        wait_until(lambda: "compaction" in primary.run("gc", "--grace=0s").stdout, "they are gone")
        assert standby.execute(query).fetchall() == wanted
