"""The test's side of src/common/failpoint.h."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.waiting import wait_until

Action = Literal["fail", "pause", "kill"]

JOB_STEPS = ["claimed", "building", "verified", "sealed", "publishing", "published"]
KEEPER_POINTS = [
    *(f"{job}-{step}" for job in ("seal", "compact", "mend", "relayout") for step in JOB_STEPS),
    "mend-repaired",
    "advice-found",
    "build-stored",
    "group-stored",
    "journal-claimed",
    "journal-recorded",
    "journal-stored",
    "collect-deleting",
    "collect-deleted",
]


@dataclass
class Failpoints:
    folder: Path

    def arm(self, name: str, action: Action) -> None:
        (self.folder / f"{name}.reached").unlink(missing_ok=True)
        draft = self.folder / f"{name}.draft"
        draft.write_text(action)
        draft.rename(self.folder / name)

    def disarm(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def disarm_all(self) -> None:
        for path in self.folder.iterdir():
            path.unlink(missing_ok=True)

    @contextmanager
    def armed(self, name: str, action: Action) -> Iterator[None]:
        self.arm(name, action)
        try:
            yield
        finally:
            self.disarm(name)

    def reached(self, name: str) -> bool:
        return (self.folder / f"{name}.reached").exists()

    def wait(self, name: str) -> None:
        """Returns once some role has reached the armed point."""
        wait_until(lambda: self.reached(name), f"the failpoint {name} is reached")
