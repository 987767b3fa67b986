"""A real MinIO on loopback, and a client that signs its own requests to look into it."""

import hashlib
import hmac
import os
import secrets
import socket
import ssl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import pytest

TOOLS = Path(__file__).parents[2] / ".deps/env/bin"
REGION = "eu-central-1"
START_SECONDS = 60


@dataclass
class Minio:
    port: int
    certificate: Path | None
    access_key: str = field(default_factory=lambda: secrets.token_hex(8))
    secret_key: str = field(default_factory=lambda: secrets.token_hex(16))
    token: str | None = None  # of temporary credentials

    def environment(self, port: int | None = None) -> dict[str, str]:
        """The variables that lead a store here, or to a proxy in front on `port`."""
        scheme = "https" if self.certificate else "http"
        endpoint = f"{scheme}://127.0.0.1:{port or self.port}"
        return {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ENDPOINT_URL_S3": "",
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_SESSION_TOKEN": "",
            "AWS_CA_BUNDLE": str(self.certificate or ""),
            "no_proxy": "127.0.0.1,localhost",
        }

    def request(
        self,
        method: str,
        path: str,
        query: dict[str, str] | None = None,
        body: bytes = b"",
        service: str = "s3",
    ) -> bytes:
        """Sends a signed request and returns the body of its reply, which must be a success."""
        path = quote(path)
        query_text = urlencode(sorted((query or {}).items()), quote_via=quote)
        headers = {
            "content-type": "application/x-www-form-urlencoded",
            "host": f"127.0.0.1:{self.port}",
            "x-amz-content-sha256": hashlib.sha256(body).hexdigest(),
            "x-amz-date": datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ"),
        }
        if self.token:
            headers["x-amz-security-token"] = self.token
        headers["authorization"] = self._sign(f"{method}\n{path}\n{query_text}", headers, service)

        connection = HTTPConnection("127.0.0.1", self.port)
        if self.certificate:
            context = ssl.create_default_context(cafile=self.certificate)
            connection = HTTPSConnection("127.0.0.1", self.port, context=context)
        try:
            connection.request(method, f"{path}?{query_text}", body, headers)
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise OSError(f"MinIO replied {reply.status}: {content!r}")
        return content

    def _sign(self, target: str, headers: dict[str, str], service: str) -> str:
        names = ";".join(headers)
        lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
        canonical = f"{target}\n{lines}\n{names}\n{headers['x-amz-content-sha256']}"
        scope = f"{headers['x-amz-date'][:8]}/{REGION}/{service}/aws4_request"
        digest = hashlib.sha256(canonical.encode()).hexdigest()
        text = f"AWS4-HMAC-SHA256\n{headers['x-amz-date']}\n{scope}\n{digest}"

        key = f"AWS4{self.secret_key}".encode()
        for part in [*scope.split("/"), text]:
            key = hmac.digest(key, part.encode(), "sha256")
        return (
            f"AWS4-HMAC-SHA256 Credential={self.access_key}/{scope}, "
            f"SignedHeaders={names}, Signature={key.hex()}"
        )

    def create_bucket(self) -> str:
        bucket = f"bucket-{secrets.token_hex(4)}"
        self.request("PUT", f"/{bucket}")
        return bucket

    def keys(self, bucket: str) -> list[str]:
        return elements(self.request("GET", f"/{bucket}", {"list-type": "2"}), "Key")

    def open_uploads(self, bucket: str, key: str) -> list[str]:
        reply = self.request("GET", f"/{bucket}", {"uploads": "", "prefix": key})
        return elements(reply, "UploadId")


def elements(xml: bytes, name: str) -> list[str]:
    return [found.text or "" for found in ElementTree.fromstring(xml).iterfind(f".//{{*}}{name}")]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _make_certificate(folder: Path) -> Path:
    certificate = folder / "public.crt"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=minio"
    files = ["-keyout", str(folder / "private.key"), "-out", str(certificate)]
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [TOOLS / "openssl", *request.split(), *files, *names], check=True, capture_output=True
    )
    return certificate


def _wait_until_ready(server: Minio, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.create_bucket()
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise RuntimeError(f"MinIO did not start:\n{log.read_text()}")


@contextmanager
def running_minio(folder: Path, tls: bool = False) -> Iterator[Minio]:
    """Serves `folder`, by path and as BUCKET.localhost, with nothing that calls out."""
    certificates = folder / "certificates"
    certificates.mkdir(parents=True, exist_ok=True)
    server = Minio(free_port(), _make_certificate(certificates) if tls else None)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "MINIO_ROOT_USER": server.access_key,
        "MINIO_ROOT_PASSWORD": server.secret_key,
        "MINIO_SITE_REGION": REGION,
        "MINIO_DOMAIN": "localhost",
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_CALLHOME_ENABLE": "off",
    }
    options = [f"--address=127.0.0.1:{server.port}", f"--certs-dir={certificates}", "--quiet"]

    log = folder / "minio.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [TOOLS / "minio", "server", *options, folder / "data"],
            env=environment,
            stdout=output,
            stderr=output,
        )
    try:
        _wait_until_ready(server, process, log)
        yield server
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def minio(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Minio]:
    with running_minio(tmp_path_factory.mktemp("minio")) as server:
        yield server
