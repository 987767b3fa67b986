"""Fetching the planned byte ranges of a file into a sparse copy of it, in memory."""

import mmap
import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import groupby
from urllib.request import Request

import pyarrow as pa
from pyarrow import fs

from polygobble.document import File, RowGroup
from polygobble.transport import GobbleError, fetch

MIB = 1 << 20
WINDOW_BYTES = 32 * MIB  # on their way, ahead of the row group that is being decoded
REQUEST_BYTES = MIB  # a request takes in no further row group beyond this
GAP_BYTES = MIB // 8  # between two chunks of a row group, cheaper to read than to ask twice
PARALLEL_REQUESTS = 16
RUN_BYTES = 4 * MIB  # of row groups that are decoded together, while later ones arrive
RUN_GROUPS = 16  # which bounds what a run decodes to, however well it is compressed

Span = tuple[int, int]  # a start and an end


@cache
def _s3() -> fs.FileSystem:
    return fs.S3FileSystem(
        endpoint_override=os.getenv("AWS_ENDPOINT_URL_S3") or os.getenv("AWS_ENDPOINT_URL") or None,
        region=os.getenv("AWS_REGION") or os.getenv("AWS_DEFAULT_REGION") or "us-east-1",
    )


def open_in_s3(uri: str) -> pa.NativeFile:
    """With the usual AWS_* variables."""
    return _s3().open_input_file(uri[len("s3://") :])


class Source:
    """A file by its presigned URL if it has one, or else with this machine's own access."""

    def __init__(self, file: File) -> None:
        self.uri = file["uri"]
        self.url = file.get("url")
        if self.url:
            return
        if self.uri.lower().startswith("s3://"):
            self.opened = open_in_s3(self.uri)
        else:
            self.opened = pa.OSFile(self.uri.removeprefix("file://"))

    def copy(self, span: Span, into: mmap.mmap) -> None:
        start, end = span
        if self.url:
            request = Request(self.url, headers={"Range": f"bytes={start}-{end - 1}"})
            content = fetch(request, f"cannot read {self.uri}")
        else:
            content = self.opened.read_at(end - start, start)

        if len(content) != end - start:
            raise GobbleError(f"{self.uri} gave {len(content)} bytes for a range of {end - start}")
        into[start:end] = content


def _spans(groups: list[RowGroup]) -> list[Span]:
    """Neighbours are joined, but never across any part of a row group that is not planned."""
    spans: list[Span] = []
    for group in groups:
        for place, (_, offset, length) in enumerate(group["chunks"]):
            start, end = spans[-1] if spans else (0, 0)
            follows = offset == end and end - start < REQUEST_BYTES
            if follows or (place > 0 and offset - end <= GAP_BYTES):
                spans[-1] = (start, offset + length)
            else:
                spans.append((offset, offset + length))
    return spans


def _split(
    groups: list[RowGroup], most_bytes: int, most_groups: int | None = None
) -> Iterator[list[RowGroup]]:
    part: list[RowGroup] = []
    size = 0
    for group in groups:
        part.append(group)
        size += sum(length for _, _, length in group["chunks"])
        if size >= most_bytes or len(part) == most_groups:
            yield part
            part, size = [], 0
    if part:
        yield part


def _treatment(group: RowGroup) -> tuple[list[int], bool, bool]:
    numbers = [number for number, _, _ in group["chunks"]]
    return numbers, group["all_match"], group["may_hold_deleted"]


def _runs(groups: list[RowGroup]) -> Iterator[list[RowGroup]]:
    for _, alike in groupby(groups, _treatment):
        yield from _split(list(alike), RUN_BYTES, RUN_GROUPS)


def sparse_copies(file: File) -> Iterator[tuple[list[RowGroup], pa.Buffer]]:
    """Each run of like row groups once it has arrived, in a copy that also holds the footer."""
    source = Source(file)
    footer = (file["footer"][0], file["bytes"])

    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        for window in _split(file["row_groups"], WINDOW_BYTES):
            copy = mmap.mmap(-1, file["bytes"])
            buffer = pa.py_buffer(copy)
            awaited: list[tuple[int, Future[None]]] = [(0, pool.submit(source.copy, footer, copy))]
            awaited += [(span[0], pool.submit(source.copy, span, copy)) for span in _spans(window)]
            awaited.reverse()

            for run in _runs(window):
                last = max((offset for _, offset, _ in run[-1]["chunks"]), default=0)
                while awaited and awaited[-1][0] <= last:
                    awaited.pop()[1].result()
                yield run, buffer
