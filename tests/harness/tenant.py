"""One tenant of an instance, driven as the instance's `main` is."""

import json
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

import psycopg
from psycopg.rows import TupleRow, dict_row

from harness.instance import Completed, Instance, Params
from harness.waiting import wait_until


class Tenant(Instance):
    """Every command gets `--tenant`, and connections and requests are the tenant's."""

    def __init__(self, instance: Instance, name: str) -> None:
        self.__dict__.update(copy(instance.__dict__))
        self.instance = instance
        self.name = name

    def run(
        self, *arguments: str | Path, stdin: bytes | str = b"", check: bool = True
    ) -> Completed:
        return self.instance.run(*arguments, "--tenant", self.name, stdin=stdin, check=check)

    def variables(self, admin: bool = False, tenant: str = "") -> dict[str, str]:
        return self.instance.variables(admin, self.name)

    def records(self, sql: str, params: Params = None) -> list[dict[str, Any]]:
        with self.connect() as connection:
            return connection.cursor(row_factory=dict_row).execute(sql.encode(), params).fetchall()

    def await_records(self, sql: str, params: Params = None) -> list[dict[str, Any]]:
        return wait_until(lambda: self.records(sql, params), f"there is a row in {sql}")

    def set_quotas(self, **quotas: str | int) -> None:
        amounts = (f"{quota}={amount}" for quota, amount in quotas.items())
        self.instance.run("tenant", "set", self.name, *amounts)

    def create_key(self, *flags: str) -> dict[str, str]:
        """Its `id` and its `key`."""
        [key] = self.report("key", "create", *flags)
        return key

    def create_login(self, name: str, *grants: str) -> psycopg.Connection[TupleRow]:
        """A connection of a new login, which has been granted each of `grants`."""
        [(login, password)] = self.query("SELECT * FROM gobble.create_login(%s)", [name])
        for grant in grants:
            self.query(f'GRANT {grant} TO "{login}"')
        return self.connect(user=login, password=password)

    def sql_with(self, key: str, query: str, params: Sequence[Any] = ()) -> Any:
        body = json.dumps({"query": query, "params": params}).encode()
        return self.request("POST", "/v1/sql", body, bearing(key))


def bearing(key: str) -> dict[str, str | None]:
    return {"Authorization": f"Bearer {key}"}


def create_tenant(instance: Instance, name: str, *flags: str) -> Tenant:
    instance.run("tenant", "create", name, *flags)
    return Tenant(instance, name)
