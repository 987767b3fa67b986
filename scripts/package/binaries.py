"""Programs and libraries: what they need, and cutting their ties to where they were built."""

import os
import re
import subprocess
from pathlib import Path

# conda-forge builds under a path this long. Installing puts the environment's path in its place,
# and fills each such string up with NULs.
PLACEHOLDER_LENGTH = 255

# What is better taken from the host.
HOST_PATHS = {
    b"/share/zoneinfo": b"/usr/share/zoneinfo",
    b"/share/terminfo": b"/etc/terminfo:/lib/terminfo:/usr/share/terminfo",
}

# For the rest, such as OpenSSL's configuration: a place where only root can put anything.
NEUTRAL_PREFIX = b"/opt/gobble"


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def libraries_of(binary: Path, prefix: Path) -> set[Path]:
    """Those of the environment that it loads, directly or not, by the names that it asks for."""
    listing = subprocess.check_output(["ldd", binary], env={"PATH": os.defpath}, text=True)
    if "not found" in listing:
        raise SystemExit(f"{binary} lacks a library:\n{listing}")

    found = (Path(os.path.normpath(path)) for path in re.findall(r"=> (.*) \(0x", listing))
    return {path for path in found if path.is_relative_to(prefix)}


def refill_placeholders(content: bytes, prefix: bytes) -> bytes:
    """PostgreSQL finds its files from its own place only if its paths have their first length."""

    def refill(found: re.Match[bytes]) -> bytes:
        rest = found[1]
        path = HOST_PATHS.get(rest, NEUTRAL_PREFIX.rjust(PLACEHOLDER_LENGTH, b"/") + rest)
        return path.ljust(len(found[0]), b"\0")

    room = PLACEHOLDER_LENGTH - len(prefix)
    return re.sub(re.escape(prefix) + rb"([^\0]*)\0{%d}(?=\0)" % room, refill, content)


def relocate(binary: Path, prefix: bytes, is_from_conda: bool) -> None:
    """Every binary also looks for its libraries by a path from its own place, which stays."""
    subprocess.check_call(["x86_64-conda-linux-gnu-strip", "--strip-debug", binary])
    content = binary.read_bytes()
    if is_from_conda:
        content = refill_placeholders(content, prefix)

    # Offsets point into the file, so leading slashes keep its length.
    assert len(NEUTRAL_PREFIX) <= len(prefix), f"{prefix!r} is too short to be replaced"
    binary.write_bytes(content.replace(prefix, NEUTRAL_PREFIX.rjust(len(prefix), b"/")))
