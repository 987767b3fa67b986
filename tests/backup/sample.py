"""A small instance with some of everything that is stored, and what it answers."""

import json
import os
import shutil

from harness.actions import apply
from harness.instance import run_program
from harness.paths import TOOLS

POLICY = {
    "block_rows": 16,
    "group_size": 2,
    "partition_by": "kind",
    "field_roles": {"/ref": "identifier"},
    "seal_after": "100 years",
    "history": "100 years",
    "compact_segments": 0,
}
ROLLUP = {"by": ["/kind"], "bigints": ["/n"], "doubles": ["/price"], "seconds": 60}
ROLLED_UP = "SELECT kind, sum(n), max(price) FROM logs GROUP BY 1 ORDER BY 1"

QUERIES = [
    ROLLED_UP,
    "SELECT event_id, event_time, ingest_time, raw FROM logs ORDER BY 1",
    "SELECT n, ref, kind, price, code FROM logs ORDER BY 1",
    "SELECT kind, count(*) FROM logs GROUP BY 1 ORDER BY 1",
    "SELECT n FROM logs WHERE ref = 'ref-70'",
    "SELECT n FROM logs WHERE note LIKE '%el 4242 %'",
    "SELECT n FROM logs WHERE raw -> 'extra' ->> 'key7' = '47'",
    "SET gobble.as_of = 'early'; SELECT count(*), sum(n) FROM logs",
    "SELECT policy_version, policy -> 'partition_by' FROM gobble.datasets WHERE dataset = 'logs'",
    "SELECT path, occurrences, column_type FROM gobble.fields WHERE dataset = 'logs' ORDER BY 1, 3",
]


def events(first, count):
    return [
        {
            "ts": 1_767_225_600 + n,
            "n": n,
            "ref": f"ref-{n}",
            "kind": "aaab"[n % 4],
            "price": n + 0.25,
            "note": f"parcel {n * 101} has left the dépôt",
            "extra": {f"key{n % 40}": n},
        }
        for n in range(first, first + count)
    ]


def fill(instance):
    """Leaves groups, a delete that is purged and one that is not, a tag and a rollup."""
    instance.query("SELECT gobble.create_dataset('logs')")
    instance.query("SELECT gobble.set_policy('logs', %s)", [json.dumps(POLICY)])
    instance.ingest("logs", events(0, 60))
    instance.query("DELETE FROM logs WHERE n = 5")
    instance.run("purge", "logs")
    instance.run("tag", "logs", "early")

    apply(instance, "logs", {"rollups": {"by_kind": ROLLUP}}, "--future-only")
    instance.ingest("logs", events(60, 60))
    instance.query("SELECT gobble.set_column('logs', 'code', 'text', '{n}')")
    instance.query("DELETE FROM logs WHERE n IN (9, 99)")
    instance.seal("logs")


def answers(instance):
    return {query: instance.psql("-qc", query).stdout.splitlines() for query in QUERIES}


def tool(instance, name, *arguments):
    """A PostgreSQL program, as the instance's administrator."""
    environment = instance.environment | instance.variables(admin=True)
    return run_program([TOOLS / name, *arguments], environment).stdout


def base_backup(instance, data, *options):
    tool(instance, "pg_basebackup", "--checkpoint=fast", "--no-sync", "-D", str(data), *options)
    owner = (instance.folder / "postgres").stat()
    for path in [data.parent, data, *data.rglob("*")]:
        os.chown(path, owner.st_uid, owner.st_gid)


def copy_secrets(original, copy):
    copy.folder.mkdir(mode=0o755)
    shutil.copytree(original.folder / "secrets", copy.folder / "secrets")


def restore(instance, dump):
    """The manual's steps, for a running instance."""
    recreate = ["-c", "DROP DATABASE gobble WITH (FORCE)", "-c", "CREATE DATABASE gobble"]
    instance.psql("-d", "postgres", *recreate, admin=True)
    instance.psql("--single-transaction", "-f-", stdin=dump, admin=True)
    instance.down()
    instance.up()
