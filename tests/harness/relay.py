"""A TCP forwarder, which can keep what passes through it or limit how fast replies come."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

PIECE_BYTES = 1 << 16


class Passage(BaseRequestHandler):
    server: "Relay"

    def handle(self) -> None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            for end in (self.request, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            requests = threading.Thread(target=self.pump, args=(self.request, far), daemon=True)
            requests.start()
            self.pump(far, self.request)
            requests.join()

    def pump(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while piece := source.recv(PIECE_BYTES):
                self.server.note(piece, is_reply=sink is self.request)
                sink.sendall(piece)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class Relay(ThreadingTCPServer):
    """Forwards to the port `target` on loopback."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 256

    def __init__(self, host: str, target: int) -> None:
        super().__init__((host, 0), Passage)
        self.target = target
        self.port = self.server_address[1]
        self.traffic: list[bytes] | None = None
        self.bytes_per_second: float | None = None  # of all replies together
        self._lock = threading.Lock()
        self._free_at = 0.0

    def note(self, piece: bytes, is_reply: bool) -> None:
        if self.traffic is not None:
            self.traffic.append(piece)
        if is_reply and self.bytes_per_second:
            with self._lock:
                now = time.monotonic()
                due = self._free_at = max(self._free_at, now) + len(piece) / self.bytes_per_second
            time.sleep(due - now)


@contextmanager
def running_relay(target: int = 0, host: str = "127.0.0.1") -> Iterator[Relay]:
    with Relay(host, target) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
