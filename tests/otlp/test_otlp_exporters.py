"""OpenTelemetry's own exporters on all three transports, plain and under TLS."""

import os
import socket
import ssl
from datetime import UTC, datetime
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

import grpc_client as grpc
import pytest
from exports import Service

from harness.instance import run_program
from harness.paths import TOOLS

TRANSPORTS = ["proto", "http", "grpc"]


def make_certificate(folder):
    """Returns the paths of a certificate that signs itself, and of its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=localhost"]
    names = ["-addext", "subjectAltName=DNS:localhost"]
    files = ["-out", certificate, "-keyout", key]
    run_program([TOOLS / "openssl", *request, *names, *files], os.environ)
    return certificate, key


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))[0]


@pytest.fixture(scope="module")
def secured(make_module_instance, certificate):
    return make_module_instance(
        f"--tls-certificate={certificate}",
        f"--tls-key={certificate.with_name('key.pem')}",
        "--max-request-size=1MiB",
        "--idle-timeout=2s",
    )


def export(instance, transport, **settings):
    """Runs export.js as a new service, and returns that."""
    service = Service(instance)
    url = instance.variables()["GOBBLE_GRPC_URL" if transport == "grpc" else "GOBBLE_URL"]
    settings |= {
        "ENDPOINT": url.replace("https://127.0.0.1", "https://localhost"),
        "HEADERS": f"Authorization=Bearer%20{instance.key}",
        "TIMEOUT": "30000",
    }
    environment = {f"OTEL_EXPORTER_OTLP_{name}": str(value) for name, value in settings.items()}
    script = Path(__file__).with_name("export.js")
    run_program([TOOLS / "node", script, transport, service.name], environment)
    return service


def check_exported(service):
    [parent, child] = sorted(service.values("raw", "traces"), key=lambda span: span["timestamp"])
    assert (parent["name"], parent["kind"], parent["duration_ms"]) == ("checkout", "SERVER", 1000)
    assert (child["trace_id"], child["parent_span_id"]) == (parent["trace_id"], parent["span_id"])
    assert (child["status"], child["message"]) == ("ERROR", "card declined")
    assert child["duration_ms"] == 12.5
    assert child["events"] == [
        {"name": "declined", "time_unix_nano": 1767225600002000000, "attributes": {"attempt": 2}}
    ]
    [link] = child["links"]
    assert (link["span_id"], link["attributes"]) == (parent["span_id"], {"why": "retry"})

    columns = "event_time, message, severity, trace_id, span_id, attributes, resource, scope"
    assert service.rows(columns) == [
        (
            datetime(2026, 1, 1, 0, 0, 0, 250000, UTC),
            "né: payment failed",
            "WARN",
            parent["trace_id"],
            parent["span_id"],
            {"count": 3, "ratio": 0.25, "paid": False, "tags": ["a", "b"], "cart": {"sku": 7}},
            {"service.name": service.name, "host.name": "web-1"},
            {"name": "shop", "version": "1.2.3"},
        )
    ]


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_exporter(gateway, transport):
    check_exported(export(gateway, transport))


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_exporter_with_tls_and_gzip(secured, certificate, transport):
    check_exported(export(secured, transport, CERTIFICATE=certificate, COMPRESSION="gzip"))


def test_commands_work_with_tls(secured):
    assert "https://127.0.0.1" in secured.run("status").stdout
    assert "https://127.0.0.1" in secured.up().stdout
    assert "Stored 1 event" in secured.ingest("from_files", [{"n": 1}]).stdout


def test_a_refusal_in_mid_body_is_sent_under_tls(secured, certificate):
    context = ssl.create_default_context(cafile=certificate)
    client = HTTPSConnection("localhost", urlsplit(secured.url).port, context=context, timeout=60)
    headers = {"Authorization": f"Bearer {secured.key}"}
    client.request("POST", "/v1/datasets/large/events", iter([b" " * 2**16] * 32), headers)
    assert client.getresponse().status == 413
    client.close()


def test_no_port_speaks_in_the_clear_or_waits_for_a_handshake(secured):
    address = urlsplit(secured.url)
    http = [socket.create_connection((address.hostname, address.port), 60) for _ in range(2)]
    clients = [*http, grpc.connect(secured), grpc.connect(secured)]
    clients[0].sendall(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
    clients[2].sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")

    alert = b"\x15"
    for client in clients:
        with client:
            try:
                assert client.recv(1) in (b"", alert)
            except ConnectionResetError:
                continue


def test_up_names_what_is_wrong_with_a_certificate(make_instance, certificate, tmp_path):
    _, other_key = make_certificate(tmp_path)
    instance = make_instance(start=False)
    for flags, reason in [
        ([], "--tls-key"),
        ([f"--tls-key={tmp_path}/absent.pem"], "absent.pem"),
        ([f"--tls-key={other_key}"], "do not match"),
        ([f"--tls-key={certificate}"], "PEM"),
    ]:
        done = instance.up(f"--tls-certificate={certificate}", *flags, check=False)
        assert done.returncode != 0 and reason in done.stderr, done.stderr
