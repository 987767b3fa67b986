"""Loading a file, and seeing what it left."""

import gzip
import json
import re
from decimal import Decimal

import pyarrow as pa

COMPRESSORS = {
    "": lambda data: data,
    ".gz": lambda data: gzip.compress(data, 1),
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


class Loader:
    """One dataset, and a folder for its files."""

    def __init__(self, instance, dataset, folder):
        self.instance = instance
        self.dataset = dataset
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments, **options):
        return self.instance.run("ingest", self.dataset, *arguments, **options)

    def load(self, name, content, *flags, check=True):
        return self.run(self.write(name, content), *flags, check=check)

    def select(self, expression):
        """In the order of the input. Empty if the dataset was never made."""
        if not self.instance.value("SELECT to_regclass(%s)", [self.dataset]):
            return []
        rows = self.instance.query(f"SELECT {expression} FROM {self.dataset} ORDER BY event_id")
        return [value for (value,) in rows]

    def events(self):
        """With every digit."""
        return [json.loads(text, parse_float=Decimal) for text in self.select("raw::text")]

    def times(self):
        return self.select("(event_time AT TIME ZONE 'UTC')::text")


def rejections(done):
    """Each rejected line's number, with its reason."""
    found = re.findall(r"line (\d+): rejected: (.*)", done.stderr)
    return {int(line): reason for line, reason in found}
