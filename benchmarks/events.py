"""The generated events, kept in a file so that every engine loads the same bytes."""

import json
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harness.paths import GOBBLE

BATCH_LINES = 10_000


@dataclass(frozen=True)
class Events:
    count: int
    seed: int
    folder: Path  # holds the file, and what each engine makes of it

    @property
    def path(self) -> Path:
        return self.folder / "events.ndjson"

    def generate(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.path.open("wb") as file:
            command = [str(GOBBLE), "generate", str(self.count), "--seed", str(self.seed)]
            subprocess.run(command, stdout=file, check=True)

    def batches(self) -> Iterator[bytes]:
        with self.path.open("rb", buffering=1 << 22) as file:
            while batch := b"".join(islice(file, BATCH_LINES)):
                yield batch

    def trace_ids(self) -> Iterator[str]:
        """Ids from all over the file, in the same order for every engine."""
        draw = random.Random(self.seed)
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            while True:
                file.seek(draw.randrange(size))
                file.readline()
                if line := file.readline():
                    yield json.loads(line)["trace_id"]
