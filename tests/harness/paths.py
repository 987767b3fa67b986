"""Where the tests find the build, the tools and the optional sample data."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".deps/env/bin"
SHARED = ROOT.parent / "shared"

# GOBBLE_BUILD=build-sanitized runs the program and its roles under the sanitizers. PostgreSQL loads
# a sanitized library only with their runtime preloaded, so the extension is the plain one.
BUILD = ROOT / os.environ.get("GOBBLE_BUILD", "build")
EXTENSION = ROOT / "build"
GOBBLE = BUILD / "gobble"
SANITIZED_GOBBLE = ROOT / "build-sanitized/gobble"

# The programs of a PostgreSQL that has the extension installed, for `make test-pg17`.
OTHER_POSTGRES = os.environ.get("GOBBLE_TEST_POSTGRES")
