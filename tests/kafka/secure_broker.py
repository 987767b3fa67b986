"""TLS and SASL PLAIN in front of a mock broker, which has neither."""

import socket
import socketserver
import ssl
import struct
import subprocess
import threading
from contextlib import suppress

from harness.paths import TOOLS

API_VERSIONS, SASL_HANDSHAKE, SASL_AUTHENTICATE = 18, 17, 36
AUTHENTICATION_FAILED = 58


def make_certificate(folder, name, password=None):
    """A certificate for 127.0.0.1 that is its own authority, and its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    subprocess.run(
        [
            *(TOOLS / "openssl", "req", "-x509", "-days", "2", "-subj", f"/CN={name}"),
            *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key),
            *(["-passout", f"pass:{password}"] if password else ["-noenc"]),
        ],
        check=True,
        capture_output=True,
    )
    return certificate, key


def read_frame(stream):
    header = stream.read(4)
    if len(header) < 4:
        raise ConnectionError
    return stream.read(int.from_bytes(header))


def frame(body):
    return len(body).to_bytes(4) + body


def string(text):
    return len(text).to_bytes(2) + text


def offer_sasl(reply):
    """Adds SASL's requests to a reply of ApiVersions 0 to 2."""
    correlation, error, count = struct.unpack_from(">ihi", reply)
    if error:
        return reply
    offers = struct.pack(">6h", SASL_HANDSHAKE, 0, 1, SASL_AUTHENTICATE, 0, 0)
    return struct.pack(">ihi", correlation, error, count + 2) + offers + reply[10:]


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            self.server.tls.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(self.server.broker) as broker,
        ):
            self.relay(client, broker)

    def relay(self, client, broker):
        requests, replies = client.makefile("rb"), broker.makefile("rb")
        is_known = False
        while True:
            request = read_frame(requests)
            kind, correlation = int.from_bytes(request[:2]), request[4:8]
            if kind == SASL_HANDSHAKE:
                reply = correlation + struct.pack(">hi", 0, 1) + string(b"PLAIN")
            elif kind == SASL_AUTHENTICATE:
                is_known = request.endswith(self.server.credentials)
                error = 0 if is_known else AUTHENTICATION_FAILED
                reply = correlation + error.to_bytes(2) + string(b"wrong password") + frame(b"")
            elif is_known or kind == API_VERSIONS:
                broker.sendall(frame(request))
                reply = read_frame(replies)
            else:
                return
            client.sendall(frame(offer_sasl(reply) if kind == API_VERSIONS else reply))


class SecureBroker(socketserver.ThreadingTCPServer):
    """Takes the place of the cluster's one broker, and demands a client certificate too."""

    daemon_threads = True

    def __init__(self, kafka, identity, client_certificate, user, password):
        super().__init__(("127.0.0.1", 0), Connection)
        host, port = kafka.brokers.split(":")
        self.broker = (host, int(port))
        self.credentials = f"\0{user}\0{password}".encode()
        self.address = f"127.0.0.1:{self.server_address[1]}"

        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=client_certificate)
        self.tls.verify_mode = ssl.CERT_REQUIRED
        self.tls.load_cert_chain(*identity)

        kafka.control("set_apiversion", API_VERSIONS, 0, 2)
        kafka.control("broker_set_host_port", 1, b"127.0.0.1", self.server_address[1])
        threading.Thread(target=self.serve_forever, args=[0.05]).start()

    def close(self):
        self.shutdown()
        self.server_close()
