"""What gobble-install-extension refuses. `make package-check` has it succeed."""

import os

import pytest

from harness.instance import run_program
from harness.paths import ROOT

SCRIPT = ROOT / "scripts/package/gobble-install-extension"


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ("echo 'PostgreSQL 16.9'", "PostgreSQL 16.9 is not supported"),
        ("echo 'PostgreSQL 19beta1'", "needs PostgreSQL 17 or 18"),
        ("echo 'PostgreSQL 17.5 (Debian 17.5-1)'", "17.6 or later"),
        ("echo 'PostgreSQL 17.0'", "17.6 or later"),
        ("exit 1", "cannot run"),
    ],
)
def test_a_server_that_will_not_do(tmp_path, answer, complaint):
    pg_config = tmp_path / "pg_config"
    pg_config.write_text(f"#!/bin/sh\n{answer}\n")
    pg_config.chmod(0o755)

    done = run_program([SCRIPT, pg_config], os.environ, check=False)
    assert done.returncode == 1
    assert complaint in done.stderr
