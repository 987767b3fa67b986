"""Reaching a bucket: addresses, TLS, keys, and what is said when one of them is wrong."""

import pytest
from store_tool import INVALID, REFUSED, fails

from harness.minio import elements, running_minio
from harness.proxy import pass_on

NO_KEYS = {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}


@pytest.mark.parametrize(("suffix", "key"), [("", "a"), ("/", "a"), ("/p q/r/", "p q/r/a")])
def test_objects_lie_under_the_prefix(open_store, minio, bucket, suffix, key):
    open_store(f"s3://{bucket}{suffix}").put("a", b"content")
    assert minio.keys(bucket) == [key]
    assert minio.request("GET", f"/{bucket}/{key}") == b"content"


def test_virtual_host_addressing(open_store, minio, bucket, proxy):
    seen = []

    def note_address(exchange):
        seen.append(exchange.headers["Host"] + exchange.path)
        pass_on(exchange)

    proxy.inject(note_address)
    host = f"localhost:{proxy.server_port}"
    open_store(AWS_ENDPOINT_URL=f"http://{host}/", GOBBLE_S3_ADDRESSING="virtual").put("a", b"x")
    assert seen == [f"{bucket}.{host}/prefix/a"]
    assert minio.keys(bucket) == ["prefix/a"]


def test_tls_needs_a_trusted_certificate(open_store, tmp_path):
    with running_minio(tmp_path / "minio", tls=True) as server:
        url = f"s3://{server.create_bucket()}"
        store = open_store(url, **server.environment())
        store.put("a", b"content")
        assert store.read("a", (3, 4)) == b"tent"

        with fails(REFUSED, "certificate.*AWS_CA_BUNDLE"):
            open_store(url, **server.environment() | {"AWS_CA_BUNDLE": ""}).size("a")


def test_a_session_token_is_sent(open_store, minio):
    form = b"Action=AssumeRole&Version=2011-06-15"
    role = minio.request("POST", "/", body=form, service="sts")
    keys = {
        "AWS_ACCESS_KEY_ID": elements(role, "AccessKeyId")[0],
        "AWS_SECRET_ACCESS_KEY": elements(role, "SecretAccessKey")[0],
    }
    open_store(**keys, AWS_SESSION_TOKEN=elements(role, "SessionToken")[0]).put("a", b"x")
    with fails(REFUSED, "access denied"):
        open_store(**keys).size("a")


def test_the_credentials_file_is_read_again_when_it_changes(open_store, minio, tmp_path):
    def save(secret):
        lines = [
            "\ufeff[ logs ] # ours",
            f"AWS_ACCESS_KEY_ID={minio.access_key}",
            f"  aws_secret_access_key = {secret}  ; rotated daily",
            "# aws_secret_access_key = older",
            "[default]",
            "aws_secret_access_key = another",
        ]
        (tmp_path / ".aws/credentials").write_bytes("\r\n".join(lines).encode())

    (tmp_path / ".aws").mkdir()
    save("stale")
    store = open_store(**NO_KEYS, AWS_PROFILE="logs")
    with fails(REFUSED, "wrong secret key"):
        store.put("a", b"x")

    save(minio.secret_key)
    store.put("a", b"x")
    assert store.size("a") == 1


@pytest.mark.parametrize(
    ("variables", "sqlstate", "words"),
    [
        ({"url": "s3://not-there"}, REFUSED, "s3://not-there/a.*no such bucket"),
        ({"AWS_ACCESS_KEY_ID": "hidden"}, REFUSED, "access denied: unknown access key"),
        ({"AWS_SECRET_ACCESS_KEY": "hidden"}, REFUSED, "access denied: wrong secret key"),
        ({"AWS_SESSION_TOKEN": "hidden"}, REFUSED, "access denied: wrong session token"),
        ({"AWS_REGION": "us-west-2"}, REFUSED, "wrong region.*AWS_REGION"),
        (NO_KEYS, REFUSED, "no AWS credentials"),
        ({"AWS_ACCESS_KEY_ID": ""}, INVALID, "only one of"),
        ({"AWS_SESSION_TOKEN": "hidden\r\n"}, INVALID, "line break"),
        ({"AWS_ENDPOINT_URL": "127.0.0.1"}, INVALID, "AWS_ENDPOINT_URL must look like"),
        ({"AWS_MAX_ATTEMPTS": "many"}, INVALID, "AWS_MAX_ATTEMPTS"),
        ({"GOBBLE_S3_ADDRESSING": "both"}, INVALID, "path or virtual"),
        ({"url": "s3://key:hidden@bucket"}, INVALID, "no valid bucket name"),
        ({"url": "s3://bucket/a/../b"}, INVALID, "not a valid prefix"),
        ({"url": "tape://bucket"}, INVALID, "unknown kind of store"),
    ],
)
def test_a_wrong_setting_is_explained_without_secrets(
    open_store, minio, variables, sqlstate, words
):
    store = open_store(**variables)
    for call in [lambda: store.put("a", b"x"), lambda: store.size("a"), lambda: store.delete("a")]:
        with fails(sqlstate, words) as failure:
            call()
        for secret in ["hidden", minio.access_key, minio.secret_key]:
            assert secret not in str(failure.value)
