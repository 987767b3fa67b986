"""A kill of everything at each named point, and then `gobble up`, loses and duplicates nothing."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from sealing import add_segments, collect, create, keys, sibling

from harness.actions import is_settled, recommend
from harness.failpoints import JOB_STEPS, KEEPER_POINTS
from harness.paths import ROOT
from harness.waiting import wait_until

# These have kill tests of their own, beside the tests of Kafka, tenants, workers, `up` and
# `recover`.
ELSEWHERE = {
    "tenant.moved_in",
    "kafka-storing",
    "up.after_install",
    "up.before_key_saved",
    "recover-committing",
    "worker.merge",
    "worker.scanned",
}
POINTS = ["ingest-committing", "ingest-committed", "worker.task", "sweep-deleting", *KEEPER_POINTS]


def test_every_point_in_the_source_is_listed():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    named = set(re.findall(r'failpoint\("([\w.-]+)"', source))
    jobs = ("seal-", "compact-", "mend-", "relayout-")
    assert named == {point for point in POINTS if not point.startswith(jobs)} | ELSEWHERE
    assert set(re.findall(r'job_reach\(job, "(\w+)"', source)) == {*JOB_STEPS, "repaired"}


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def events(first):
    return [{"n": n, "ref": f"ref-{n}"} for n in range(first, first + 10)]


def send_last(instance, dataset):
    assert instance.post_events(dataset, events(20), {"Idempotency-Key": "last"}).status == 200


def provoke(instance, dataset, point):
    """Starts whatever passes the point. It may never return."""
    stored = instance.folder / "store" / keys(instance, dataset)[0]
    with suppress(OSError, psycopg.Error):
        send_last(instance, dataset)
        if point == "worker.task":
            instance.query(f"SELECT raw FROM {dataset}")
        elif point == "mend-repaired":
            stored.with_name(sibling(stored.name, "synopsis")).unlink()
            instance.run("verify", dataset, check=False)
        elif point == "sweep-deleting":
            stored.with_name("9-aa.parquet").touch()
            instance.failpoints.arm(point, "kill")
            instance.run("gc", "--grace=0s", check=False)
        elif point.startswith(("compact-", "collect-")):
            instance.query("SELECT gobble.request_compaction(%s)", [dataset])
        elif point.startswith("mend-"):
            instance.query("SELECT gobble.request_purge(%s)", [dataset])
        elif point.startswith("relayout-"):
            action = recommend(instance, dataset, {"block_rows": 4})
            instance.query("SELECT gobble.apply(%s)", [action])
        elif point == "advice-found":
            instance.query("SELECT gobble.request_advice(%s)", [dataset])
        elif not point.startswith("ingest-"):
            instance.query("SELECT gobble.request_seal(%s)", [dataset])


@pytest.mark.parametrize("point", POINTS)
def test_a_kill_there_loses_and_duplicates_nothing(instance, dataset, point):
    policy = {"group_size": 3, "field_roles": {"/ref": "identifier"}, "delete_grace": "0 seconds"}
    create(instance, dataset, **policy)
    add_segments(instance, dataset, [events(0), events(10)])
    instance.query(f"DELETE FROM {dataset} WHERE n = 3")
    instance.seal(dataset)

    instance.failpoints.arm(point, "pause")
    with ThreadPoolExecutor() as pool:
        try:
            provoked = pool.submit(provoke, instance, dataset, point)
            instance.failpoints.wait(point)
        finally:
            instance.kill_everything()
            instance.failpoints.disarm(point)
        provoked.result()
    instance.up()

    send_last(instance, dataset)
    wanted = [(n,) for n in range(30) if n != 3]
    assert instance.query(f"SELECT n FROM {dataset} ORDER BY 1") == wanted
    wait_until(
        lambda: instance.run("compact", dataset, check=False).returncode == 0, "it is compacted"
    )
    wait_until(lambda: is_settled(instance, dataset), "advice and actions have finished")
    wait_until(lambda: instance.run("verify", dataset, check=False).returncode == 0, "all is well")
    assert instance.query(f"SELECT n FROM {dataset} ORDER BY 1") == wanted
    instance.query("SELECT gobble.drop_dataset(%s)", [dataset])


def test_nothing_is_left_behind(instance):
    collect(instance)
    assert [path for path in (instance.folder / "store").rglob("*") if path.is_file()] == []
