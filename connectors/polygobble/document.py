"""The JSON of a read plan, as the manual describes it."""

from typing import Any, NotRequired, TypedDict

FORMAT = 1


class Column(TypedDict):
    name: str
    sql: str
    path: str
    reading: str


class Test(TypedDict, total=False):
    op: str
    of: list["Test"]
    path: str
    reading: str
    value: Any
    values: list[Any]
    regex: str


class Condition(TypedDict):
    sql: str
    prunes: bool
    test: NotRequired[Test]
    unsupported: NotRequired[str]


class StoredColumn(TypedDict):
    number: int
    kind: str
    name: str
    path: str
    least_scale: NotRequired[int]


class RowGroup(TypedDict):
    number: int
    rows: int
    all_match: bool
    may_hold_deleted: bool
    chunks: list[list[int]]  # each a column's number, an offset and a length


class File(TypedDict):
    uri: str
    url: NotRequired[str]
    bytes: int
    footer: list[int]  # an offset and a length
    columns: list[StoredColumn]
    row_groups: list[RowGroup]


class Hot(TypedDict):
    rows: int
    request: dict[str, str]


class Document(TypedDict):
    format: int
    id: str
    expires_at: str
    dataset: str
    as_of: str | None
    columns: list[Column]
    conditions: list[Condition]
    remaining: str | None
    pruning: dict[str, int]
    hot: list[Hot]
    deleted_ids: list[list[int]]  # each a first and a last
    files: list[File]
