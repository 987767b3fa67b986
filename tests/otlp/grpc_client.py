"""A gRPC client on bare HTTP/2, which can also send what a real one would not."""

import socket
import struct
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection

LOGS = "/opentelemetry.proto.collector.logs.v1.LogsService/Export"
TRACES = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"

OK = 0
INVALID_ARGUMENT = 3
RESOURCE_EXHAUSTED = 8
UNIMPLEMENTED = 12
UNAVAILABLE = 14
UNAUTHENTICATED = 16


def frame(message, compressed=False):
    return struct.pack(">?I", compressed, len(message)) + message


def connect(instance):
    address = urlsplit(instance.variables()["GOBBLE_GRPC_URL"])
    return socket.create_connection((address.hostname, address.port), timeout=60)


@dataclass
class Answer:
    headers: dict = field(default_factory=dict)
    data: bytes = b""
    has_ended: bool = False

    @property
    def status(self):
        return int(self.headers["grpc-status"])

    @property
    def message(self):
        return unquote(self.headers["grpc-message"])


class Channel:
    def __init__(self, instance):
        self.key = instance.key
        self.socket = connect(instance)
        self.http = H2Connection(H2Configuration(header_encoding="utf-8"))
        self.http.initiate_connection()
        self.answers = {}
        self.was_sent_away = False
        self.flush()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def flush(self):
        self.socket.sendall(self.http.data_to_send())

    def receive(self):
        received = self.socket.recv(1 << 16)
        if not received:
            raise ConnectionResetError

        for event in self.http.receive_data(received):
            self.was_sent_away |= isinstance(event, events.ConnectionTerminated)
            if isinstance(event, events.ResponseReceived | events.TrailersReceived):
                self.answers[event.stream_id].headers.update(event.headers)
            elif isinstance(event, events.DataReceived):
                self.answers[event.stream_id].data += event.data
            elif isinstance(event, events.StreamEnded | events.StreamReset):
                self.answers[event.stream_id].has_ended = True
        self.flush()

    def start(self, path=LOGS, headers=None):
        """Returns the stream's id. A header of None is left out."""
        wanted = {
            ":method": "POST",
            ":scheme": "http",
            ":authority": "test",
            ":path": path,
            "content-type": "application/grpc",
            "authorization": f"Bearer {self.key}",
            **(headers or {}),
        }
        stream = self.http.get_next_available_stream_id()
        self.http.send_headers(stream, [pair for pair in wanted.items() if pair[1] is not None])
        self.answers[stream] = Answer()
        return stream

    def send(self, stream, data, end=True):
        """Stops if the server answers early."""
        while data and not self.answers[stream].has_ended:
            size = min(self.http.local_flow_control_window(stream), 16384)
            if size == 0:
                self.receive()
                continue
            self.http.send_data(stream, data[:size])
            self.flush()
            data = data[size:]

        if end and not self.answers[stream].has_ended:
            self.http.end_stream(stream)
        self.flush()

    def answer(self, stream):
        while not self.answers[stream].has_ended:
            self.receive()
        return self.answers[stream]

    def call(self, data, path=LOGS, headers=None):
        stream = self.start(path, headers)
        self.send(stream, data)
        return self.answer(stream)
