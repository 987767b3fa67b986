"""Fetching the planned byte ranges of a file into a sparse copy of it, in memory."""

import mmap
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby

import pyarrow as pa

from polygobble.document import File, RowGroup
from polygobble.store import PARALLEL_REQUESTS, Source, Span

MIB = 1 << 20
WINDOW_BYTES = 32 * MIB  # on their way, ahead of the row group that is being decoded
REQUEST_BYTES = 2 * MIB  # a request takes in no further row group beyond this
GAP_BYTES = MIB // 8  # between two chunks, cheaper to read than to ask twice
RUN_BYTES = 4 * MIB  # of row groups that are decoded together, while later ones arrive
RUN_GROUPS = 16  # which bounds what a run decodes to, however well it is compressed


def _spans(groups: list[RowGroup]) -> list[Span]:
    """Neighbours are joined, but never across any part of a row group that is not planned."""
    spans: list[Span] = []
    planned = {group["number"] for group in groups}
    for group in groups:
        for place, (_, offset, length) in enumerate(group["chunks"]):
            start, end = spans[-1] if spans else (0, 0)
            follows = bool(spans) and group["number"] - 1 in planned and end - start < REQUEST_BYTES
            if (place > 0 or follows) and offset - end <= GAP_BYTES:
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


def _copy(source: Source, span: Span, into: mmap.mmap) -> None:
    into[span[0] : span[1]] = source.read(span)


def sparse_copies(file: File) -> Iterator[tuple[list[RowGroup], pa.Buffer]]:
    """Each run of like row groups once it has arrived, in a copy that also holds the footer."""
    source = Source(file)
    footer = (file["footer"][0], file["bytes"])

    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        for window in _split(file["row_groups"], WINDOW_BYTES):
            copy = mmap.mmap(-1, file["bytes"])
            buffer = pa.py_buffer(copy)
            awaited: list[tuple[int, Future[None]]] = [
                (0, pool.submit(_copy, source, footer, copy))
            ]
            awaited += [
                (span[0], pool.submit(_copy, source, span, copy)) for span in _spans(window)
            ]
            awaited.reverse()

            for run in _runs(window):
                last = max((offset for _, offset, _ in run[-1]["chunks"]), default=0)
                while awaited and awaited[-1][0] <= last:
                    awaited.pop()[1].result()
                yield run, buffer
