"""A real instance, driven as users drive it: by the program, PostgreSQL clients and HTTP."""

import json
import os
import shlex
import signal
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from glob import glob
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import psycopg
from psycopg.rows import TupleRow

from harness.failpoints import Failpoints
from harness.paths import EXTENSION, GOBBLE, OTHER_POSTGRES, TOOLS
from harness.waiting import wait_until

ROLES = ("supervisor", "postgres", "worker", "keeper", "gateway")
TIMEOUT_SECONDS = 300

Params = Sequence[Any] | Mapping[str, Any] | None
Events = bytes | str | Iterable[Mapping[str, Any] | str]
Completed = subprocess.CompletedProcess[str]


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def rows(self) -> list[Any]:
        return [json.loads(line) for line in self.body.splitlines()]


def ndjson(events: Events) -> bytes:
    """Bytes and text stay as they are; of other events, each becomes a line."""
    if isinstance(events, bytes):
        return events
    if isinstance(events, str):
        return events.encode()
    lines = (event if isinstance(event, str) else json.dumps(event) for event in events)
    return "".join(f"{line}\n" for line in lines).encode()


def run_program(
    command: Sequence[str | Path],
    environment: Mapping[str, str],
    stdin: bytes | str = b"",
    check: bool = True,
) -> Completed:
    done = subprocess.run(
        command,
        input=ndjson(stdin),
        env=environment,
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    stdout, stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    if check and done.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))} gave {done.returncode}:\n{stderr}")
    return Completed(command, done.returncode, stdout, stderr)


def plan_nodes(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("Plans", []):
        yield from plan_nodes(child)


class Instance:
    """Keeps everything under `home`. `flags` are for `gobble up`, `environment` for every run."""

    def __init__(
        self, home: Path, flags: Sequence[str] = (), environment: Mapping[str, str] | None = None
    ) -> None:
        self.program = GOBBLE
        self.folder = home / "instance"
        self.flags = ["--http=127.0.0.1:0", "--pg-port=0", *flags]
        self.failpoints = Failpoints(home / "failpoints")
        self.failpoints.folder.mkdir(parents=True, exist_ok=True)

        foreign = ("PG", "GOBBLE_", "AWS_")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(foreign)},
            "GOBBLE_DIR": str(self.folder),
            "GOBBLE_EXTENSION_DIR": str(EXTENSION),
            "GOBBLE_FAILPOINTS": str(self.failpoints.folder),
            **({"GOBBLE_POSTGRES_BIN": OTHER_POSTGRES} if OTHER_POSTGRES else {}),
            **(environment or {}),
        }
        self._variables: dict[tuple[bool, str], dict[str, str]] = {}

    # The program

    def run(
        self, *arguments: str | Path, stdin: bytes | str = b"", check: bool = True
    ) -> Completed:
        return run_program([self.program, *arguments], self.environment, stdin, check)

    def spawn(self, *arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
        """Starts the program without waiting for it. The caller must end it."""
        return subprocess.Popen([self.program, *arguments], env=self.environment, **options)

    def up(self, *flags: str, check: bool = True) -> Completed:
        """Flags given here are kept for later calls, as the instance itself keeps them."""
        self._variables.clear()
        done = self.run("up", "--detach", *self.flags, *flags, check=check)
        if done.returncode == 0:
            self.flags += flags
        return done

    def down(self) -> None:
        self.run("down")

    def ingest(self, dataset: str, events: Events, *flags: str) -> Completed:
        return self.run("ingest", dataset, *flags, stdin=ndjson(events))

    def seal(self, dataset: str) -> None:
        self.run("seal", dataset)

    def report(self, *arguments: str, check: bool = True) -> list[dict[str, Any]]:
        """The rows that a command prints."""
        printed = self.run(*arguments, "--format=json", check=check).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def variables(self, admin: bool = False, tenant: str = "main") -> dict[str, str]:
        """What `gobble env` exports."""
        if (admin, tenant) not in self._variables:
            words = shlex.split(self.run("env", "--tenant", tenant, *["--admin"] * admin).stdout)
            pairs = (word.partition("=") for word in words if word != "export")
            self._variables[admin, tenant] = {name: value for name, _, value in pairs}
        return self._variables[admin, tenant]

    # SQL

    def connect(
        self, admin: bool = False, autocommit: bool = True, **options: Any
    ) -> psycopg.Connection[TupleRow]:
        """As the tenant `main` or the administrator, unless `user` and `password` are given."""
        variables = self.variables(admin)
        login: dict[str, Any] = {
            "host": variables["PGHOST"],
            "port": variables["PGPORT"],
            "user": variables["PGUSER"],
            "password": variables["PGPASSWORD"],
            "dbname": variables["PGDATABASE"],
        }
        return psycopg.connect(autocommit=autocommit, **(login | options))

    def query(self, sql: str, params: Params = None, admin: bool = False) -> list[TupleRow]:
        """Runs in a connection of its own. A statement that gives no rows returns []."""
        with self.connect(admin) as connection:
            cursor = connection.execute(sql.encode(), params)
            return cursor.fetchall() if cursor.description is not None else []

    def value(self, sql: str, params: Params = None, admin: bool = False) -> Any:
        [(value,)] = self.query(sql, params, admin)
        return value

    def psql(
        self, *arguments: str, stdin: bytes | str = b"", admin: bool = False, check: bool = True
    ) -> Completed:
        """The environment's own psql, as `psql -XAt` that stops at the first error."""
        command: list[str | Path] = [TOOLS / "psql", "-XAt", "-vON_ERROR_STOP=1", *arguments]
        return run_program(command, self.environment | self.variables(admin), stdin, check)

    def explain(
        self,
        sql: str,
        params: Params = None,
        connection: psycopg.Connection[TupleRow] | None = None,
    ) -> dict[str, Any]:
        """Runs the query under EXPLAIN ANALYZE, and returns the node of its one dataset scan."""
        statement = f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}"
        if connection:
            [(plans,)] = connection.execute(statement.encode(), params).fetchall()
        else:
            plans = self.value(statement, params)

        scans = [node for node in plan_nodes(plans[0]["Plan"]) if "Segments Total" in node]
        assert len(scans) == 1, f"expected one dataset scan in {json.dumps(plans, indent=1)}"
        return scans[0]

    # HTTP

    @property
    def url(self) -> str:
        return self.variables()["GOBBLE_URL"]

    @property
    def key(self) -> str:
        return self.variables()["GOBBLE_KEY"]

    def http(self) -> HTTPConnection:
        return HTTPConnection(urlsplit(self.url).netloc, timeout=TIMEOUT_SECONDS)

    def request(
        self,
        method: str,
        path: str,
        body: bytes | Iterable[bytes] | None = None,
        headers: Mapping[str, str | None] | None = None,
    ) -> Reply:
        """Bears the tenant's key. A header of None is left out; an iterable body is chunked."""
        wanted = {"Authorization": f"Bearer {self.key}", **(headers or {})}
        sent = {name: value for name, value in wanted.items() if value is not None}
        with closing(self.http()) as connection:
            connection.request(method, path, body, sent)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())

    def post_events(
        self, dataset: str, events: Events, headers: Mapping[str, str | None] | None = None
    ) -> Reply:
        path = f"/v1/datasets/{quote(dataset, safe='')}/events"
        sent = {"Content-Type": "application/x-ndjson", **(headers or {})}
        return self.request("POST", path, ndjson(events), sent)

    def post_sql(self, query: str, params: Sequence[Any] = ()) -> Reply:
        body = json.dumps({"query": query, "params": params}).encode()
        return self.request("POST", "/v1/sql", body, {"Content-Type": "application/json"})

    # Roles

    def pid(self, role: str) -> int:
        """The role's latest process."""
        return int((self.folder / f"run/{role}.pid").read_text())

    def log(self, role: str) -> str:
        return (self.folder / f"logs/{role}.log").read_text(errors="replace")

    def is_healthy(self) -> bool:
        try:
            return self.request("GET", "/healthz").status == 200
        except ConnectionError:
            return False

    def wait_until_healthy(self) -> None:
        wait_until(self.is_healthy, "the instance is healthy")

    def kill(self, role: str) -> None:
        """kill -9, then waits until the supervisor has replaced the role and all is well again."""
        victim = self.pid(role)
        os.kill(victim, signal.SIGKILL)
        wait_until(lambda: self.pid(role) != victim, f"{role} is restarted")
        self.wait_until_healthy()

    def processes(self) -> list[int]:
        """Every process of the instance, supervisor first: each holds its role's pid file open."""
        holders = {}
        for link in map(Path, glob("/proc/[0-9]*/fd/*")):
            with suppress(OSError):
                target = link.readlink()
                if target.parent == self.folder / "run" and target.suffix == ".pid":
                    holders[int(link.parts[2])] = ROLES.index(target.stem)
        return sorted(holders, key=holders.__getitem__)

    def kill_everything(self) -> None:
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def close(self) -> None:
        """Stops whatever runs, and fails if a sanitizer reported anything."""
        self.failpoints.disarm_all()
        if self.run("down", check=False).returncode != 0:
            self.kill_everything()

        for log in self.folder.glob("logs/*.log"):
            text = self.log(log.stem)
            assert "Sanitizer" not in text and "runtime error:" not in text, text
