"""Programs and libraries: what they need, and cutting their ties to where they were built."""

import os
import re
import subprocess
from pathlib import Path

# conda-forge compiles the environment's path into some files. These are better taken from the host.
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


def without_prefix(content: bytes, prefix: bytes) -> bytes:
    """Of the same length, as offsets point into it."""

    def fill(place: bytes, room: bytes) -> bytes:
        assert len(place) < len(room), f"no room for {place!r}"
        return place.ljust(len(room), b"\0")

    # conda leaves NULs after each such string, up to the length of its placeholder.
    for suffix, place in HOST_PATHS.items():
        for room in re.findall(re.escape(prefix + suffix) + b"\0+", content):
            content = content.replace(room, fill(place, room), 1)

    assert len(NEUTRAL_PREFIX) <= len(prefix), f"{prefix!r} is too short to be replaced"
    return content.replace(prefix, NEUTRAL_PREFIX.rjust(len(prefix), b"/"))


def relocate(binary: Path, prefix: Path) -> None:
    """Every binary also looks for its libraries by a path from its own place, which stays."""
    subprocess.check_call(["x86_64-conda-linux-gnu-strip", "--strip-debug", binary])
    binary.write_bytes(without_prefix(binary.read_bytes(), bytes(prefix)))
