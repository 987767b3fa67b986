"""Byte ranges of a planned file: by its presigned URL, or with this machine's own access."""

import os
from functools import cache
from typing import Any
from urllib.request import Request

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from polygobble.document import File
from polygobble.transport import GobbleError, fetch

PARALLEL_REQUESTS = 16

Span = tuple[int, int]  # a start and an end


@cache
def _s3() -> Any:
    """Not pyarrow's client, which would first ask for the size that the plan has told already."""
    return botocore.session.get_session().create_client(
        "s3",
        region_name=os.getenv("AWS_REGION") or None,
        verify=os.getenv("AWS_CA_BUNDLE") or True,
        config=Config(max_pool_connections=PARALLEL_REQUESTS),
    )


class Source:
    """Can be read from several threads at once."""

    def __init__(self, file: File) -> None:
        self.uri = file["uri"]
        self.url = file.get("url")
        self.s3 = _s3() if self.uri.lower().startswith("s3://") and not self.url else None

    def read(self, span: Span) -> bytes:
        start, end = span
        try:
            content = self._fetch(start, end)
        except (OSError, BotoCoreError, ClientError) as fault:
            raise GobbleError(f"cannot read {self.uri}: {fault}") from fault

        if len(content) != end - start:
            raise GobbleError(f"{self.uri} gave {len(content)} bytes for a range of {end - start}")
        return content

    def _fetch(self, start: int, end: int) -> bytes:
        wanted = f"bytes={start}-{end - 1}"
        if self.url:
            return fetch(Request(self.url, headers={"Range": wanted}), f"cannot read {self.uri}")

        if self.s3:
            bucket, key = self.uri[len("s3://") :].split("/", 1)
            return bytes(self.s3.get_object(Bucket=bucket, Key=key, Range=wanted)["Body"].read())

        with open(self.uri.removeprefix("file://"), "rb") as opened:
            opened.seek(start)
            return opened.read(end - start)
