"""Drives tests/unit/store/tool.c, as built with the sanitizers."""

import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[2] / "build-sanitized/tests/unit/store/store_tool"

UNAVAILABLE = "58000"
REFUSED = "58030"
NOT_FOUND = "42704"
CORRUPT = "XX001"
INVALID = "22023"
CANCELED = "57014"


class StoreError(Exception):
    pass


def fails(sqlstate, words):
    return pytest.raises(StoreError, match=f"^{sqlstate} .*{words}")


class Store:
    def __init__(self, url, environment, folder):
        self.file = folder / "content"
        self.process = subprocess.Popen(
            [PROGRAM, url],
            env={"HOME": str(folder), **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def call(self, *fields):
        print(*fields, sep="\t", file=self.process.stdin, flush=True)
        outcome, *rest = self.process.stdout.readline().rstrip("\n").split("\t")
        if outcome != "ok":
            raise StoreError(" ".join(rest))
        return rest[0]

    def put(self, key, content):
        self.file.write_bytes(content)
        self.call("put", key, self.file)

    def size(self, key):
        return int(self.call("size", key))

    def read(self, key, *ranges):
        self.call("read", key, self.file, *(number for pair in ranges for number in pair))
        return self.file.read_bytes()

    def absent(self, key, *ranges):
        flags = self.call("optional", key, self.file, *(n for pair in ranges for n in pair))
        return [flag == "1" for flag in flags]

    def delete(self, key):
        self.call("delete", key)

    def listing(self, *discarded):
        return sorted(self.call("list", *discarded).split(";")[:-1])

    def close(self):
        self.process.communicate(timeout=30)
        assert self.process.returncode == 0
