"""HTTP, to the gateway and to presigned URLs."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.25
PASSING_STATUSES = {429, 502, 503, 504}
TIMEOUT_SECONDS = 300


class GobbleError(Exception):
    """The gateway or the store refused, or a plan cannot be read."""


def _explain(refusal: HTTPError) -> str:
    """Only the gateway's JSON is quoted, as a store's XML may repeat a signature."""
    try:
        said = json.load(refusal)
        return f"{said['error']}. {said.get('hint', '')}".strip()
    except (ValueError, LookupError):
        return f"HTTP {refusal.code} {refusal.reason}"


def fetch(request: Request, subject: str) -> bytes:
    """The whole reply, after retrying passing faults. Errors name `subject`, never the URL."""
    for attempt in range(ATTEMPTS):
        if attempt > 0:
            time.sleep(FIRST_PAUSE_SECONDS * 2**attempt)
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
                return bytes(reply.read())
        except HTTPError as refusal:
            with refusal:
                cause = _explain(refusal)
            if refusal.code not in PASSING_STATUSES:
                break
        except (OSError, HTTPException) as fault:
            cause = str(fault)
    raise GobbleError(f"{subject}: {cause}")


@dataclass(frozen=True)
class Gateway:
    url: str
    key: str = field(repr=False)

    @classmethod
    def from_environment(cls, url: str | None = None, key: str | None = None) -> "Gateway":
        """What is not given comes from the variables that `gobble env` prints."""
        try:
            return cls(url or os.environ["GOBBLE_URL"], key or os.environ["GOBBLE_KEY"])
        except KeyError as missing:
            raise GobbleError(f"{missing.args[0]} is not set. `gobble env` prints it.") from None

    def post(self, path: str, body: Mapping[str, object]) -> bytes:
        request = Request(self.url.rstrip("/") + path, json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        return fetch(request, f"POST {path}")
