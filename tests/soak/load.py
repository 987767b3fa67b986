"""The soak's users: each does one step, and fails only for what no fault can excuse."""

import random
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException

import psycopg

from harness.actions import draw_change, recommend
from harness.instance import Instance
from harness.waiting import wait_until
from soak.model import Model, Rows, draw_query, event

# Connection, resources, operator intervention and system errors. Damage is none of them.
PASSING_SQLSTATES = ("08", "53", "57", "58")
PATIENCE_SECONDS = 180
COMMANDS = ["seal soak", "compact soak", "purge soak", "gc --grace=0s", "verify"]
LATEST = """SELECT id FROM gobble.actions WHERE state IN ('applying', 'applied')
            ORDER BY policy_version DESC LIMIT 1"""


@dataclass
class Load:
    instance: Instance
    model: Model = field(default_factory=Model)
    counts: Counter[str] = field(default_factory=Counter)

    def excuse(self, error: psycopg.Error) -> None:
        if error.sqlstate and not error.sqlstate.startswith(PASSING_SQLSTATES):
            raise error
        self.counts["statements that met a fault"] += 1

    def attempt(self, sql: str, draw: random.Random) -> Rows | None:
        distribution = draw.choice(["always", "always", "auto"])
        try:
            with self.instance.connect(options=f"-c gobble.distribute={distribution}") as session:
                cursor = session.execute(sql.encode())
                self.counts[f"statements under distribute = {distribution}"] += 1
                return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            self.excuse(error)
            return None

    def send(self, draw: random.Random) -> None:
        numbers = self.model.begin_batch(draw.randrange(1, 80))
        key = {"Idempotency-Key": str(numbers.start)}

        def is_acknowledged() -> bool:
            with suppress(OSError, HTTPException):
                reply = self.instance.post_events("soak", map(event, numbers), key)
                assert reply.status in (200, 503), reply
                return reply.status == 200
            return False

        wait_until(is_acknowledged, "a batch is acknowledged", PATIENCE_SECONDS)
        self.model.acknowledged_batches += 1
        self.counts["events sent"] += len(numbers)
        time.sleep(0.05)

    def delete(self, draw: random.Random) -> None:
        last, step = self.model.draw_number(draw), draw.choice([1, 3, 50])
        first = max(last - draw.randrange(200), 0)
        self.model.begin_delete(range(first, last + 1, step))

        sql = f"DELETE FROM soak WHERE n BETWEEN {first} AND {last} AND (n - {first}) % {step} = 0"
        wait_until(
            lambda: self.attempt(sql, draw) is not None, "a delete commits", PATIENCE_SECONDS
        )
        self.model.acknowledged_deletes += 1
        self.counts["deletes"] += 1
        time.sleep(draw.uniform(0, 2))

    def read(self, draw: random.Random) -> None:
        earliest = self.model.acknowledged()
        sql, answer = draw_query(self.model, draw)
        rows = self.attempt(sql, draw)
        if rows is not None:
            fits = any(rows == answer(state) for state in self.model.states_since(earliest))
            assert fits, f"{sql} gave {rows}, where {earliest} has {answer(earliest)}"
            self.counts["answers checked"] += 1
        time.sleep(0.05)

    def maintain(self, draw: random.Random) -> None:
        command = draw.choice(COMMANDS).split()
        done = self.instance.run(*command, check=False)

        # `gc` passes the keeper's named points, and can be killed at one in its place.
        allowed = (0, 1, -signal.SIGKILL) if command[0] == "gc" else (0, 1)
        assert done.returncode in allowed and "problems found" not in done.stderr, done
        self.counts[f"runs of {command[0]}"] += done.returncode == 0
        time.sleep(draw.uniform(0, 2))

    def adapt(self, draw: random.Random) -> None:
        """Applies a drawn action or what advice finds, or rolls back the latest that stands."""
        step = draw.choice(["drawn", "drawn", "advice", "rollback", "rollback"])
        try:
            if step == "drawn":
                change = draw_change(draw, ["/kind"], ["/n"], ["/ref", "/note", "/extra/key7"], 64)
                command, ids = "apply", [recommend(self.instance, "soak", change)]
            elif step == "advice":
                listed = self.instance.report("advise", "soak", check=False)
                command, ids = "apply", [row["id"] for row in listed]
            else:
                command, ids = "rollback", [number for (number,) in self.instance.query(LATEST)]
        except psycopg.Error as error:
            self.excuse(error)
            return

        if ids:
            done = self.instance.run(command, *map(str, ids), check=False)
            assert done.returncode in (0, 1), done
            self.counts[f"actions: {step}"] += done.returncode == 0
        time.sleep(draw.uniform(0, 4))

    def users(self) -> list[Callable[[random.Random], None]]:
        return [self.send, self.delete, self.read, self.maintain, self.adapt]
