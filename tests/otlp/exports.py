"""Sending OTLP over HTTP, and reading back what one service sent."""

import itertools
import json
from dataclasses import dataclass

from harness.instance import Instance
from harness.otlp import PROTOBUF_TYPE, decode, encode, resource_logs

JSON_TYPE = "application/json"
MIDNIGHT = 1767225600 * 10**9  # of 2026-01-01

service_numbers = itertools.count(1)


@dataclass
class Service:
    """All OTLP ends in the same two datasets, so each test sends as a service of its own."""

    instance: Instance
    content_type: str = PROTOBUF_TYPE
    name: str = ""

    def __post_init__(self):
        self.name = f"service-{next(service_numbers)}"

    def logs(self, *records):
        return {"resourceLogs": [resource_logs(records, {"service.name": self.name})]}

    def encode(self, request):
        if self.content_type == PROTOBUF_TYPE:
            return encode(request)
        return json.dumps(request, ensure_ascii=False).encode(errors="surrogateescape")

    def post(self, body, path="/v1/logs", headers=None):
        sent = self.encode(body) if isinstance(body, dict) else body
        headers = {"Content-Type": self.content_type, **(headers or {})}
        return self.instance.request("POST", path, sent, headers)

    def send(self, *records):
        """Returns how many were rejected, and the reply's message."""
        reply = self.post(self.logs(*records))
        assert reply.status == 200, reply.body
        return self.partial_success(reply)

    def partial_success(self, reply):
        assert reply.headers["Content-Type"] == self.content_type
        if self.content_type == PROTOBUF_TYPE:
            partial = decode(decode(reply.body).get(1, b""))
            return partial.get(1, 0), partial.get(2, b"").decode()
        partial = reply.json().get("partialSuccess", {})
        return int(partial.get("rejectedLogRecords", 0)), partial.get("errorMessage", "")

    def failure(self, reply):
        """The HTTP status, and the message of the google.rpc.Status."""
        assert reply.headers["Content-Type"] == self.content_type
        if self.content_type == PROTOBUF_TYPE:
            return reply.status, decode(reply.body)[2].decode()
        return reply.status, reply.json()["message"]

    def rows(self, columns, dataset="logs"):
        if not self.instance.value("SELECT to_regclass(%s)", [dataset]):
            return []
        sql = f"SELECT {columns} FROM {dataset} WHERE service_name = %s ORDER BY event_id"
        return self.instance.query(sql, [self.name])

    def values(self, column, dataset="logs"):
        return [value for (value,) in self.rows(column, dataset)]
