"""Runs each cmocka program, as built plain and with AddressSanitizer and UBSan."""

import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = json.loads((ROOT / "build/meson-info/intro-tests.json").read_text())


@pytest.mark.parametrize("build", ["build", "build-sanitized"])
@pytest.mark.parametrize("name", [program["name"] for program in PROGRAMS])
def test_program(name, build):
    result = subprocess.run(
        [ROOT / build / "tests/unit" / name],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stdout
    assert "[  PASSED  ]" in result.stdout
