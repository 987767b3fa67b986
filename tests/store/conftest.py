import pytest
from store_tool import Store

from harness.proxy import running_proxy


@pytest.fixture
def bucket(minio):
    return minio.create_bucket()


@pytest.fixture
def proxy(minio):
    with running_proxy(minio.port) as running:
        yield running


@pytest.fixture
def open_store(tmp_path, minio, bucket):
    """Opens a store whose endpoint is MinIO or, with `port`, a proxy before it."""
    opened = []

    def open_one(url=f"s3://{bucket}/prefix", port=None, **variables):
        opened.append(Store(url, minio.environment(port) | variables, tmp_path))
        return opened[-1]

    yield open_one
    for store in opened:
        store.close()
