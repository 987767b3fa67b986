"""What a conda environment records of its packages."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    files: tuple[Path, ...]
    # Where the client unpacked it. Only there does it keep its licence's text.
    unpacked: Path


def read_packages(prefix: Path) -> dict[str, Package]:
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    return {
        record["name"]: Package(
            name=record["name"],
            version=record["version"],
            licence=record.get("license", ""),
            files=tuple(prefix / file for file in record["files"]),
            unpacked=Path(record["extracted_package_dir"]),
        )
        for record in records
    }
