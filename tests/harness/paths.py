"""Where the tests find the build, the tools and the optional sample data."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".deps/env/bin"
SHARED = ROOT.parent / "shared"

# GOBBLE_BUILD=build-sanitized runs the program and its roles under the sanitizers. PostgreSQL
# cannot load a sanitized library, so the extension always comes from the plain build.
BUILD = ROOT / os.environ.get("GOBBLE_BUILD", "build")
EXTENSION = ROOT / "build"
GOBBLE = BUILD / "gobble"
SANITIZED_GOBBLE = ROOT / "build-sanitized/gobble"
