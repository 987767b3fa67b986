import pytest
from sample import fill

from harness.objects import Objects


@pytest.fixture(params=["folder", "s3"])
def original(request, make_instance):
    instance = make_instance(s3=request.param == "s3")
    fill(instance)
    return instance


@pytest.fixture
def objects(original, minio):
    return Objects.of(original, minio)


@pytest.fixture
def make_heir(make_instance, objects, minio):
    """Makes an instance on the original's store, and does not start it."""
    flags = [f"--store={objects.url}"]
    return lambda: make_instance(*flags, environment=minio.environment(), start=False)
