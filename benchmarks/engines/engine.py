"""What the benchmark needs of a system."""

import os
from abc import ABC, abstractmethod

from benchmarks.answers import Answer
from benchmarks.events import Events
from benchmarks.processes import Groups
from benchmarks.workload import Query

Figures = dict[str, float]


class Engine(ABC):
    @abstractmethod
    def load(self, events: Events) -> None:
        """Returns once the events are durable, indexed and in their final form."""

    @abstractmethod
    def storage(self) -> Figures:
        """`stored_bytes`, and whatever else is known about the loaded data."""

    @abstractmethod
    def execute(self, query: Query, trace_id: str) -> None:
        """The timed part: until the client holds the whole result, not yet as Python values."""

    @abstractmethod
    def answer(self, query: Query, trace_id: str) -> Answer: ...

    def details(self, query: Query, trace_ids: list[str]) -> Figures:
        """Further figures, from further runs that each take a new id from the list."""
        return {}

    def processes(self) -> Groups:
        return {"embedded": [os.getpid()]}
