"""The tests' instance, as the benchmark needs it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg.rows import TupleRow

from benchmarks.processes import Groups, family
from harness.instance import ROLES, Instance

Connection = psycopg.Connection[TupleRow]


@contextmanager
def running_instance(
    home: Path,
    store: str | None = None,
    cache: str = "cache",
    environment: Mapping[str, str] | None = None,
    threads: str = "",
) -> Iterator[Instance]:
    # An instance remembers its settings, so the usual places are named too.
    flags = [
        f"--store={store or home / 'store'}",
        f"--cache={home / cache}",
        f"--worker-threads={threads}",
    ]
    instance = Instance(home, flags, environment)
    try:
        instance.up()
        yield instance
    finally:
        instance.close()


def connect(instance: Instance, admin: bool = False) -> Connection:
    """Takes $1 for a parameter, and plans every statement afresh."""
    connection = instance.connect(admin, prepare_threshold=None, cursor_factory=psycopg.RawCursor)
    connection.execute("SET TimeZone = UTC")
    return connection


def role_processes(instance: Instance) -> Groups:
    """PostgreSQL's group holds all its backends."""
    return {role: family(instance.pid(role)) for role in ROLES if role != "supervisor"}
