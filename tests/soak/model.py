"""
What has been sent and deleted, and so what a query may answer.

One sender and one deleter each repeat a step until it is acknowledged. So any snapshot holds the
first so many batches, less the first so many deletes, and an answer must fit such a state exactly.
"""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

KINDS = 5
START = 1_767_225_600

Rows = list[tuple[Any, ...]]


def seconds(n: int) -> int:
    """Ten events a second, of which a few are an hour late."""
    return START + n // 10 - 3600 * (n % 997 == 0)


def event(n: int) -> dict[str, Any]:
    return {
        "n": n,
        "ts": seconds(n),
        "kind": f"kind-{n % KINDS}",
        "ref": f"ref-{n * 2654435761 % 2**32:08x}",
        "note": f"parcel #{n}# has left the depot",
        "extra": {f"key{n % 50}": n},
    }


def totals_of(numbers: range | list[int]) -> Counter[str]:
    return Counter(f"kind-{n % KINDS}" for n in numbers)


@dataclass(frozen=True)
class State:
    batches: int
    deletes: int


@dataclass
class Model:
    """Each list has an entry for each count of steps, from none on."""

    ends: list[int] = field(default_factory=lambda: [0])
    added: list[Counter[str]] = field(default_factory=lambda: [Counter()])
    removed: list[Counter[str]] = field(default_factory=lambda: [Counter()])
    deleted_by: dict[int, int] = field(default_factory=dict)
    acknowledged_batches: int = 0
    acknowledged_deletes: int = 0

    def begin_batch(self, size: int) -> range:
        numbers = range(self.ends[-1], self.ends[-1] + size)
        self.ends.append(numbers.stop)
        self.added.append(self.added[-1] + totals_of(numbers))
        return numbers

    def begin_delete(self, numbers: range) -> None:
        fresh = [n for n in numbers if n not in self.deleted_by]
        self.deleted_by.update(dict.fromkeys(fresh, len(self.removed)))
        self.removed.append(self.removed[-1] + totals_of(fresh))

    def acknowledged(self) -> State:
        return State(self.acknowledged_batches, self.acknowledged_deletes)

    def states_since(self, earliest: State) -> Iterator[State]:
        batches = range(earliest.batches, len(self.added))
        deletes = range(earliest.deletes, len(self.removed))
        return (State(*counts) for counts in product(batches, deletes))

    def visible(self, state: State, numbers: range) -> list[int]:
        sent = numbers[: bisect_right(numbers, self.ends[state.batches] - 1)]
        return [n for n in sent if self.deleted_by.get(n, state.deletes + 1) > state.deletes]

    def draw_number(self, draw: random.Random) -> int:
        """That of an acknowledged event, as often as not a recent one."""
        end = self.ends[self.acknowledged_batches]
        return draw.randrange(draw.choice([0, max(end - 500, 0)]), end)


def draw_query(model: Model, draw: random.Random) -> tuple[str, Callable[[State], Rows]]:
    """Some SQL, and its answer in any state."""
    n = model.draw_number(draw)
    window = range(n, n + draw.randrange(1, 400))
    within = f"n BETWEEN {window.start} AND {window.stop - 1}"

    def totals(state: State) -> Rows:
        return sorted((model.added[state.batches] - model.removed[state.deletes]).items())

    def events(numbers: range) -> Callable[[State], Rows]:
        return lambda state: [(event(n),) for n in model.visible(state, numbers)]

    def newest(state: State) -> Rows:
        ranked = sorted(model.visible(state, window), key=lambda n: (seconds(n), n), reverse=True)
        return [(n,) for n in ranked[:5]]

    one = events(range(n, n + 1))
    return draw.choice(
        [
            ("SELECT kind, count(*) FROM soak GROUP BY 1 ORDER BY 1", totals),
            ("SELECT kind, count(n) FROM soak GROUP BY 1 ORDER BY 1", totals),
            (f"SELECT raw FROM soak WHERE {within} ORDER BY event_id", events(window)),
            (f"SELECT raw FROM soak WHERE ref = '{event(n)['ref']}'", one),
            (f"SELECT raw FROM soak WHERE note LIKE '%#{n}#%'", one),
            (f"SELECT raw FROM soak WHERE raw -> 'extra' ->> 'key{n % 50}' = '{n}'", one),
            (f"SELECT n FROM soak WHERE {within} ORDER BY event_time DESC, n DESC LIMIT 5", newest),
        ]
    )
