"""An HTTP proxy on loopback that stands before MinIO to add delay and faults."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEPT_HEADERS = {"etag", "content-range"}


@dataclass
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes


class Exchange(BaseHTTPRequestHandler):
    """One connection, and the request that is under way on it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Proxy"
    body: bytes

    def setup(self) -> None:
        super().setup()
        self.upstream = HTTPConnection("127.0.0.1", self.server.upstream_port)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()
        self.upstream.close()

    def serve(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep(self.server.delay)
        self.server.treatment_of(self)(self)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve

    def forward(self) -> Reply:
        headers = {name: value for name, value in self.headers.items() if name != "Expect"}
        self.upstream.request(self.command, self.path, self.body, headers)
        reply = self.upstream.getresponse()
        kept = {name: text for name, text in reply.headers.items() if name.lower() in KEPT_HEADERS}
        if self.command == "HEAD":
            kept["Content-Length"] = reply.headers["Content-Length"]
        return Reply(reply.status, kept, reply.read())

    def answer(self, reply: Reply, cut_at: int | None = None) -> None:
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body[:cut_at])
        self.close_connection = cut_at is not None

    def log_message(self, format: str, *args: object) -> None:
        """Keeps requests out of the test's output."""


Treatment = Callable[[Exchange], None]


def pass_on(exchange: Exchange) -> None:
    exchange.answer(exchange.forward())


def refuse(status: int, code: str) -> Treatment:
    body = f"<Error><Code>{code}</Code><Message>Injected.</Message></Error>".encode()
    return lambda exchange: exchange.answer(Reply(status, {}, body))


def cut_body(exchange: Exchange) -> None:
    reply = exchange.forward()
    exchange.answer(reply, cut_at=len(reply.body) // 2)


def lose_reply(exchange: Exchange) -> None:
    exchange.forward()
    exchange.close_connection = True


def stall(exchange: Exchange) -> None:
    """Says nothing until the client hangs up."""
    exchange.server.stalled.set()
    exchange.rfile.read()
    exchange.close_connection = True
    exchange.server.abandoned.set()


@dataclass
class Fault:
    treatment: Treatment
    on: str
    times: int


class Proxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, upstream_port: int, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream_port = upstream_port
        self.delay = delay
        self.faults: list[Fault] = []
        self.requests: list[str] = []
        self.client_ports: set[int] = set()
        self.stalled = threading.Event()
        self.abandoned = threading.Event()
        self._lock = threading.Lock()

    def inject(self, treatment: Treatment, on: str = "", times: int = sys.maxsize) -> None:
        """Treats the next requests whose method and query, as in `POST uploadId=`, start so."""
        self.faults.append(Fault(treatment, on, times))

    def treatment_of(self, exchange: Exchange) -> Treatment:
        summary = f"{exchange.command} {exchange.path.partition('?')[2]}".strip()
        with self._lock:
            self.requests.append(summary)
            self.client_ports.add(exchange.client_address[1])
            for fault in self.faults:
                if fault.times > 0 and summary.startswith(fault.on):
                    fault.times -= 1
                    return fault.treatment
        return pass_on


@contextmanager
def running_proxy(upstream_port: int, delay: float = 0) -> Iterator[Proxy]:
    with Proxy(upstream_port, delay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
