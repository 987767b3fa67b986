"""Lays out an installation that works from any place: `stage DEPENDENCIES BUILD TREE`.

bin/                 gobble and gobble-install-extension
lib/gobble/          PostgreSQL with the extension in it, every library, certificate authorities
share/gobble/        the console, and deploy/
share/doc/gobble/    the manual and the licences
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.package.binaries import is_binary, libraries_of, relocate
from scripts.package.conda import Package, read_packages
from scripts.package.notices import notices

ROOT = Path(__file__).parents[2]
HOME = Path("lib/gobble")

# Where each file goes, and where it comes from.
Plan = dict[Path, Path]


def files_under(source: Path, target: Path) -> Plan:
    """Without hidden ones, such as a .env that holds a password."""
    paths = filter(Path.is_file, source.rglob("[!.]*"))
    return {target / path.relative_to(source): path for path in paths}


def own_files(build: Path) -> Plan:
    manual = Path("share/doc/gobble")
    return {
        Path("bin/gobble"): build / "gobble",
        Path("bin/gobble-install-extension"): ROOT / "scripts/package/gobble-install-extension",
        **{HOME / "lib" / name: build / "lib" / name for name in ("gobble.so", "gobble-17.so")},
        **files_under(build / "share/extension", HOME / "share/extension"),
        **files_under(build / "share/gobble", Path("share/gobble")),
        **files_under(ROOT / "deploy", Path("share/gobble/deploy")),
        **files_under(ROOT / "docs", manual / "docs"),
        **{manual / name: ROOT / name for name in ("README.md", "LICENSE", "NOTICE")},
    }


def server_files(packages: dict[str, Package], prefix: Path) -> Iterator[Path]:
    """PostgreSQL's programs, modules and data, without what only building against it needs."""
    for path in packages["postgresql"].files + packages["libpq"].files:
        place = path.relative_to(prefix)
        is_module = place.match("lib/*.so") and not path.is_symlink()
        is_data = place.parts[0] == "share" and place.parts[1] not in ("doc", "locale")
        if is_module or is_data or place.parts[0] == "bin":
            yield path


def copy(source: Path, target: Path, prefix: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(0o755 if source.stat().st_mode & 0o100 else 0o644)
    if is_binary(target):
        relocate(target, bytes(prefix), source.is_relative_to(prefix))


def link_extension_libraries(module: Path, prefix: Path, folder: Path) -> None:
    """These go with the module into a user's own server."""
    folder.mkdir()
    for library in libraries_of(module, prefix):
        (folder / library.name).symlink_to(f"../{library.name}")


def stage(prefix: Path, build: Path, tree: Path) -> None:
    packages = read_packages(prefix)
    plan = own_files(build)

    borrowed = {*server_files(packages, prefix), prefix / "ssl/cacert.pem"}
    for binary in filter(is_binary, [*plan.values(), *borrowed]):
        borrowed |= libraries_of(binary, prefix)
    plan |= {HOME / path.relative_to(prefix): path for path in borrowed}

    for place, source in plan.items():
        copy(source, tree / place, prefix)
    link_extension_libraries(build / "lib/gobble.so", prefix, tree / HOME / "lib/gobble-libs")

    # A library's name may be a link in one package to a file in another.
    contents = {path.resolve() for path in borrowed}
    used = (package for package in packages.values() if contents.intersection(package.files))
    (tree / "share/doc/gobble/THIRD-PARTY-NOTICES").write_text(notices(used, ROOT / "web"))


if __name__ == "__main__":
    stage(*(Path(argument).resolve() for argument in sys.argv[1:]))
