"""With the catalog lost, `gobble recover` rebuilds it from the store alone."""

import pyarrow
import pytest
from sample import answers, events

from harness.waiting import wait_until


def recover(heir, *flags, check=True):
    return heir.run("recover", *heir.flags, *flags, check=check)


def test_all_that_was_sealed_comes_back(original, objects, make_heir):
    original.query("SELECT gobble.set_default_retention('90 years')")
    original.ingest("dropped", [{"n": 1}])
    original.seal("dropped")
    original.query("SELECT gobble.drop_dataset('dropped')")
    original.query("SELECT gobble.create_tenant('other', 'secret')", admin=True)
    with original.connect(user="other", password="secret") as other:
        other.execute("SELECT gobble.create_dataset('theirs')")
        other.execute("""INSERT INTO theirs (raw) VALUES ('{"n": 7}')""")
        other.execute("SELECT gobble.request_seal('theirs')")

    # Nothing waits for the journal here: the keeper must get to these by itself.
    original.query("DELETE FROM logs WHERE n = 100")
    is_quiet = "SELECT NOT EXISTS (TABLE gobble.journal_due) AND NOT EXISTS (TABLE gobble.batch)"
    wait_until(lambda: original.value(is_quiet, admin=True), "the journal is up to date")
    wanted = answers(original)
    original.ingest("logs", events(120, 1))
    lost_id = original.value("SELECT max(event_id) FROM logs")
    original.kill_everything()
    before = objects.list_keys()

    heir = make_heir()
    heir.failpoints.arm("recover-committing", "kill")
    assert recover(heir, check=False).returncode == -9
    said = recover(heir).stdout
    assert "Recovered main.logs" in said and "events: 116" in said and "still hot" in said

    assert answers(heir) == wanted
    assert heir.query("SELECT dataset, policy ->> 'retention' FROM gobble.datasets") == [
        ("logs", "90 years")
    ]
    assert (
        heir.run("sql", "--tenant=other", "--format=csv", "SELECT n FROM theirs").stdout == "n\n7\n"
    )
    assert "Left main.logs alone" in recover(heir).stdout

    heir.ingest("logs", events(120, 1))
    assert heir.value("SELECT max(event_id) FROM logs") > lost_id
    heir.seal("logs")
    assert heir.explain("SELECT n FROM logs WHERE ref = 'ref-70'")["Unusable Synopses"] == 0
    heir.run("gc", "--grace=0s")
    assert before <= objects.list_keys()
    # The dropped dataset's segment is one that this catalog has never known.
    assert "does not know: 1" in heir.run("gc", "--grace=0s", "--adopt", check=False).stderr
    heir.run("gc", "--grace=0s", "--adopt", "--force")
    heir.run("verify")


on_a_folder = pytest.mark.parametrize("original", ["folder"], indirect=True)


@on_a_folder
def test_it_names_what_the_journal_lacks_or_has_lost(original, objects, make_heir):
    lost = sorted(objects.list_keys(".record"))[0]
    objects.write(lost, b"damaged")
    before = objects.list_keys(".parquet")
    original.failpoints.arm("journal-claimed", "fail")
    original.ingest("logs", events(120, 1))
    original.seal("logs")
    original.kill_everything()
    [unknown] = objects.list_keys(".parquet") - before

    done = recover(make_heir(), check=False)
    assert done.returncode == 1
    assert f"lacks the events of {lost.replace('.record', '.parquet')}" in done.stdout
    assert f"  {objects.url}/{unknown}\n" in done.stdout


@on_a_folder
def test_between_two_catalogs_it_asks(original, make_heir):
    epoch = original.value("SELECT epoch FROM gobble.instance")
    original.query("SELECT gobble.begin_epoch()", admin=True)
    original.query("DELETE FROM logs")
    original.seal("logs")

    heir = make_heir()
    refusal = recover(heir, check=False).stderr
    assert epoch in refusal and "--epoch" in refusal
    recover(heir, f"--epoch={epoch}")
    assert heir.value("SELECT count(*) FROM logs") == 117


@on_a_folder
def test_a_newer_journal_is_refused(original, objects, make_heir):
    original.down()
    [state] = objects.list_keys(".state")
    objects.write(state, pyarrow.compress(b'{"format": 2}', "zstd", asbytes=True))
    assert "the journal has format 2" in recover(make_heir(), check=False).stderr


def test_an_empty_store_is_named_as_such(make_instance):
    assert "holds no journal" in recover(make_instance(), check=False).stderr
