import pytest

from harness.objects import Objects


@pytest.fixture(scope="module", params=["folder", "s3"])
def either(request, make_module_instance):
    """A private instance for the file's tests, once on a folder and once on MinIO."""
    return make_module_instance(s3=request.param == "s3")


@pytest.fixture
def objects(either, minio):
    return Objects.of(either, minio)
