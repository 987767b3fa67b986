import pytest
from planning import EVENTS, create


@pytest.fixture(scope="session")
def logs(instance):
    """Sample events: two segments of ten blocks, a hot tail, and deletes in all three."""
    lines = instance.run("generate", str(EVENTS)).stdout.splitlines()
    create(instance, "for_engines", block_rows=200)
    for part, sealed in [(lines[:2000], True), (lines[2000:4000], True), (lines[4000:], False)]:
        instance.ingest("for_engines", part)
        if sealed:
            instance.seal("for_engines")
    instance.query("DELETE FROM for_engines WHERE event_id % 700 < 3")
    return "for_engines"


@pytest.fixture
def connection(instance):
    with instance.connect() as opened:
        yield opened
