"""THIRD-PARTY-NOTICES: the licence of everything in a package that is not PolyGobble's own."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from scripts.package.conda import Package

PREFACE = """\
PolyGobble is distributed with the software below, each under its own licence.

The programs and shared libraries are conda-forge's builds, less their debugging information and
with the path of the build replaced. Those under the GPL or LGPL are separate files in
lib/gobble/lib, which you may replace, but for GCC's C++ runtime in the extension. The recipe of
each package, at https://github.com/conda-forge, names its source. The JavaScript libraries are
bundled into the console.
"""
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def notice(name: str, version: str, licence: str, paths: Iterable[Path]) -> str:
    texts = [path.read_text(errors="replace").strip() for path in sorted(paths) if path.is_file()]
    heading = f"{'=' * 100}\n{name} {version}\nLicence: {licence}"
    return "\n\n".join([heading, *(texts or ["Its text is at https://spdx.org/licenses/."])])


def conda_notice(package: Package) -> str:
    if not package.unpacked.is_dir():
        print(f"warning: the licence of {package.name} has left conda's cache", file=sys.stderr)

    installed = (path for path in package.files if "share/licenses" in str(path))
    paths = [*(package.unpacked / "info/licenses").rglob("*"), *installed]
    return notice(package.name, package.version, package.licence, paths)


def npm_notices(project: Path) -> Iterator[str]:
    """Of its production dependencies, and theirs."""
    command = ["npm", "ls", "--omit=dev", "--all", "--parseable"]
    _, *folders = subprocess.check_output(command, cwd=project, text=True).splitlines()
    for folder in map(Path, sorted(set(folders))):
        package = json.loads((folder / "package.json").read_text())
        paths = (path for path in folder.iterdir() if LICENCE_FILE.match(path.name))
        yield notice(package["name"], package["version"], package["license"], paths)


def notices(packages: Iterable[Package], console: Path) -> str:
    parts = [PREFACE, *map(conda_notice, sorted(packages, key=lambda package: package.name))]
    if (console / "package.json").exists():
        parts += npm_notices(console)
    return "\n\n".join(parts) + "\n"
