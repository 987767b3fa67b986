import pytest
from exports import JSON_TYPE, Service

from harness.otlp import PROTOBUF_TYPE


@pytest.fixture(scope="module")
def gateway(make_module_instance):
    """An instance whose limits are easy to reach."""
    return make_module_instance(
        "--max-request-size=1MiB",
        "--max-event-size=64KiB",
        "--max-nesting=20",
        "--gateway-memory=8MiB",
        "--idle-timeout=4s",
    )


@pytest.fixture(params=[PROTOBUF_TYPE, JSON_TYPE], ids=["protobuf", "json"])
def service(gateway, request):
    return Service(gateway, request.param)
